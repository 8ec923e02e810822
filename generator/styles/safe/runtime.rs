//! The hand-written mechanisms, what they need of the API, and how they are cut to a selection.
//!
//! A template marks what not every selection has with `#[cfg(selected = "NAME")]` or its `not`.
//! The generator settles these, so the output has neither the attribute nor what it rules out.

use std::collections::HashSet;

pub struct Template {
    pub name: &'static str,
    pub title: &'static str,
    /// The items without which the whole of it is left out.
    pub needs: &'static [&'static str],
    text: &'static str,
}

macro_rules! templates {
    ($($name:literal $title:literal $([$($need:literal),*])?,)*) => {
        &[$(Template {
            name: $name,
            title: $title,
            needs: &[$($($need),*)?],
            text: include_str!(concat!("../../../templates/opencl/", $name, ".rs")),
        }),*]
    };
}

pub const PRELUDE: &str = include_str!("../../../templates/core/prelude.rs");

/// A macro stands before its uses.
pub const TEMPLATES: &[Template] = templates![
    "error" "Errors",
    "query" "The query protocol",
    "values" "Flags, enumerations and versions",
    "object" "Owned handles",
    "call" "Arguments and results",
    "platform" "The library and its platforms",
    "support" "What a platform supports",
    "properties" "Property lists",
    "callback" "Closures as callbacks",
    "event" "Waiting, and transfers under way",
    "future" "Events as futures" ["clSetEventCallback"],
    "user_event" "Events that the host completes" ["clCreateUserEvent", "clSetUserEventStatus"],
    "queue" "Queues",
    "usage" "Who is using an allocation",
    "bounds" "Ranges and rectangles",
    "memory" "Memory objects and buffers",
    "image" "Images",
    "mapping" "Mappings",
    "kernel" "Kernels and their arguments",
    "launch" "Launching kernels",
    "program" "Build logs and binaries",
    "shared" "Memory that is named by its address",
    "svm" "Shared virtual memory" ["Svm"],
    "usm" "Unified shared memory" [
        "Usm", "clGetMemAllocInfoINTEL", "CL_MEM_ALLOC_TYPE_INTEL", "CL_MEM_TYPE_HOST_INTEL",
        "CL_MEM_TYPE_SHARED_INTEL"
    ],
];

/// What the templates use unconditionally. All of it is in OpenCL 1.0.
const REQUIRED: &str = "
    clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo
    clRetainContext clReleaseContext clRetainCommandQueue clReleaseCommandQueue
    clRetainMemObject clReleaseMemObject clRetainProgram clReleaseProgram
    clRetainKernel clReleaseKernel clRetainEvent clReleaseEvent
    clGetCommandQueueInfo clGetMemObjectInfo clGetImageInfo clGetProgramInfo clGetProgramBuildInfo
    clGetKernelInfo clGetEventInfo clSetKernelArg clWaitForEvents clEnqueueUnmapMemObject
    CL_DEVICE_NOT_FOUND CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY CL_INVALID_VALUE
    CL_INVALID_PLATFORM CL_INVALID_ARG_INDEX CL_INVALID_ARG_VALUE CL_INVALID_OPERATION
    CL_PLATFORM_VERSION CL_PLATFORM_NAME CL_PLATFORM_EXTENSIONS CL_DEVICE_EXTENSIONS
    CL_DEVICE_TYPE_GPU CL_DEVICE_TYPE_ALL CL_QUEUE_CONTEXT CL_QUEUE_DEVICE
    CL_QUEUE_PROPERTIES CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
    CL_MEM_TYPE CL_MEM_SIZE CL_MEM_USE_HOST_PTR CL_MEM_COPY_HOST_PTR CL_MAP_READ CL_MAP_WRITE
    CL_MEM_OBJECT_BUFFER CL_MEM_OBJECT_IMAGE2D CL_MEM_OBJECT_IMAGE3D
    CL_IMAGE_FORMAT CL_IMAGE_ELEMENT_SIZE CL_IMAGE_WIDTH CL_IMAGE_HEIGHT CL_IMAGE_DEPTH
    cl_mem_flags cl_image_format CL_RGBA CL_UNORM_INT8
    CL_PROGRAM_DEVICES CL_PROGRAM_BUILD_LOG CL_KERNEL_NUM_ARGS CL_KERNEL_CONTEXT
    CL_EVENT_COMMAND_QUEUE CL_EVENT_COMMAND_EXECUTION_STATUS CL_COMPLETE";

/// What the templates do better with, and use where the selected version has it.
const WANTED: &str = "
    clFlush clRetainDevice clReleaseDevice clSetEventCallback
    CL_IMAGE_ARRAY_SIZE CL_MEM_OBJECT_IMAGE1D_ARRAY CL_MEM_OBJECT_IMAGE2D_ARRAY";

/// Wanted too, and of use only together: a template tests for them as `argument_info`.
pub const ARGUMENT_INFO: &str = "
    clGetKernelArgInfo CL_KERNEL_ARG_ADDRESS_QUALIFIER CL_KERNEL_ARG_ADDRESS_LOCAL
    CL_KERNEL_ARG_ACCESS_QUALIFIER CL_KERNEL_ARG_ACCESS_NONE CL_KERNEL_ARG_TYPE_NAME";

/// The handles that the templates wrap. They call the target of each by its name behind a `_`.
pub const HANDLES: &str = "
    cl_platform_id cl_device_id cl_context cl_command_queue cl_mem cl_program cl_kernel cl_event";

/// A C struct that the templates mirror or fill in.
pub struct KnownStruct {
    pub names: &'static [&'static str],
    /// In bytes, with 64-bit pointers.
    pub size: u64,
    /// The fields that it starts with.
    pub fields: &'static str,
}

pub const STRUCTS: [KnownStruct; 4] = [
    KnownStruct {
        names: &["cl_image_format"],
        size: 8,
        fields: "image_channel_order image_channel_data_type",
    },
    KnownStruct {
        names: &["cl_image_desc"],
        size: 72,
        fields: "image_type image_width image_height image_depth image_array_size image_row_pitch \
                 image_slice_pitch num_mip_levels num_samples",
    },
    KnownStruct { names: &["cl_buffer_region"], size: 16, fields: "origin size" },
    KnownStruct {
        names: &["cl_name_version", "cl_name_version_khr"],
        size: 68,
        fields: "version name",
    },
];

/// The items without which there is no safe style.
pub fn required_items() -> impl Iterator<Item = &'static str> {
    REQUIRED.split_whitespace()
}

/// The items that a selection with the safe style includes, if its version has them.
pub fn runtime_items() -> Vec<&'static str> {
    [REQUIRED, WANTED, ARGUMENT_INFO].into_iter().flat_map(str::split_whitespace).collect()
}

/// What a condition in a template comes to.
pub enum Outcome {
    Holds,
    Fails,
    /// It is up to this cargo feature.
    Feature(&'static str),
}

impl Template {
    /// The text, with each condition settled by `test`, which is given the name in it.
    pub fn cut(&self, test: &dyn Fn(&str) -> Outcome) -> String {
        let mut kept: Vec<String> = Vec::new();
        let mut lines = self.text.lines();
        while let Some(line) = lines.next() {
            let Some((name, is_negated)) = condition(line) else {
                // Leaving out an item must not leave a gap.
                let follows_gap =
                    kept.last().is_some_and(|last| last.is_empty() || last.ends_with('{'));
                if line.trim() == "}" && kept.last().is_some_and(String::is_empty) {
                    kept.pop();
                }
                kept.extend((!line.is_empty() || !follows_gap).then(|| line.to_owned()));
                continue;
            };
            let indent = indentation(line);
            match (test(name), is_negated) {
                (Outcome::Holds, false) | (Outcome::Fails, true) => {}
                (Outcome::Feature(name), false) => {
                    kept.push(format!("{indent}#[cfg(feature = {name:?})]"))
                }
                (Outcome::Feature(name), true) => {
                    kept.push(format!("{indent}#[cfg(not(feature = {name:?}))]"));
                }
                (Outcome::Fails, false) | (Outcome::Holds, true) => {
                    while kept.pop_if(|line| is_preamble(line)).is_some() {}
                    lines.find(|line| ends_item(line, indent));
                }
            }
        }
        kept.join("\n")
    }
}

fn condition(line: &str) -> Option<(&str, bool)> {
    let predicate = line.trim_start().strip_prefix("#[cfg(")?;
    let (predicate, is_negated) =
        predicate.strip_prefix("not(").map_or((predicate, false), |p| (p, true));
    Some((predicate.strip_prefix("selected = \"")?.split('"').next()?, is_negated))
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn is_preamble(line: &str) -> bool {
    ["//", "#["].iter().any(|start| line.trim_start().starts_with(start))
}

/// Templates are formatted by rustfmt, so an item ends on a line that is indented as its first.
fn ends_item(line: &str, indent: &str) -> bool {
    indentation(line) == indent && !is_preamble(line) && line.ends_with([';', ',', '}'])
}

/// The words of the prelude's `use` declarations.
pub fn imported_names() -> impl Iterator<Item = &'static str> {
    let declarations = PRELUDE.match_indices("use ").filter_map(|(at, _)| {
        let starts_line = PRELUDE[..at].trim_end_matches("pub ").ends_with('\n');
        PRELUDE[at..].split(';').next().filter(|_| starts_line)
    });
    declarations.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

/// The names that the templates have taken.
pub struct Reserved {
    pub types: HashSet<&'static str>,
    /// Each with the type that has it.
    pub methods: HashSet<(&'static str, &'static str)>,
}

impl Reserved {
    pub fn find() -> Self {
        let mut reserved = Self { types: HashSet::new(), methods: HashSet::new() };
        let mut owner = "";
        let identifier = |text: &'static str| {
            text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("")
        };
        for line in TEMPLATES.iter().flat_map(|template| template.text.lines()) {
            let declaration = line.strip_prefix("pub ").unwrap_or(line);
            match declaration.split_once(' ') {
                Some(("struct" | "enum" | "trait" | "type", rest)) => {
                    reserved.types.insert(identifier(rest));
                }
                Some((keyword, rest)) if keyword.starts_with("impl") => {
                    let mut words = rest.split(' ').map(identifier);
                    owner = words.rfind(|word| word.len() > 1 && *word != "MUTABLE").unwrap_or("");
                }
                Some(("", member)) if indentation(line).len() == 4 => {
                    let name = member.split_once("fn ").filter(|_| !is_preamble(line));
                    reserved.methods.extend(name.map(|(_, rest)| (owner, identifier(rest))));
                }
                _ => {}
            }
        }
        reserved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &'static str) -> String {
        Template { name: "", title: "", needs: &[], text }.cut(&|name| match name {
            "yes" => Outcome::Holds,
            "no" => Outcome::Fails,
            _ => Outcome::Feature("maybe"),
        })
    }

    #[test]
    fn an_item_goes_with_its_docs_and_its_gap() {
        let text = "impl A {\n    fn a() {}\n\n    /// B,\n    #[cfg(selected = \"maybe\")]\n    \
                    #[cfg(selected = \"no\")]\n    #[inline]\n    fn b(\n        x: u8,\n    ) {\n        \
                    c();\n    }\n}";
        assert_eq!(cut(text), "impl A {\n    fn a() {}\n}");
    }

    #[test]
    fn what_stays_loses_its_condition_or_gets_a_feature() {
        let text = "#[cfg(selected = \"yes\")]\na!();\n#[cfg(not(selected = \"yes\"))]\nb!();\n\
                    #[cfg(selected = \"maybe\")]\nc!();";
        assert_eq!(cut(text), "a!();\n#[cfg(feature = \"maybe\")]\nc!();");
    }

    #[test]
    fn the_names_in_the_templates_are_reserved() {
        let reserved = Reserved::find();
        assert!(reserved.types.contains("Buffer") && reserved.types.contains("Call"));
        assert!(reserved.methods.contains(&("Queue", "launch")));
        assert!(reserved.methods.contains(&("Buffer", "len")));
    }
}
