//! The templates that make up the safe style's runtime for OpenCL, and its testing harness.

use crate::diagnostic::Result;
use crate::styles::safe::runtime::{Runtime, TemplateFile, template_files};

/// Order matters: a file that defines a macro must come before the files that use it.
const TEMPLATES: &[TemplateFile] = template_files![
    "core/prelude.rs",
    "core/lists.rs",
    "core/values.rs",
    "core/number_map.rs",
    "core/closures.rs",
    "opencl/error.rs",
    "opencl/query.rs",
    "opencl/version.rs",
    "opencl/owned.rs",
    "opencl/object.rs",
    "opencl/family.rs",
    "opencl/parents.rs",
    "opencl/call.rs",
    "opencl/wait_list.rs",
    "opencl/results.rs",
    "opencl/platform.rs",
    "opencl/support.rs",
    "opencl/needs.rs",
    "opencl/device_support.rs",
    "opencl/properties.rs",
    "opencl/callback.rs",
    "opencl/event.rs",
    "opencl/future.rs",
    "opencl/user_event.rs",
    "opencl/unset_events.rs",
    "opencl/watched_commands.rs",
    "opencl/queue.rs",
    "opencl/queue_fallback.rs",
    "opencl/area.rs",
    "opencl/bounds.rs",
    "opencl/usage.rs",
    "opencl/memory.rs",
    "opencl/buffer.rs",
    "opencl/contents.rs",
    "opencl/pixel.rs",
    "opencl/image.rs",
    "opencl/mapped.rs",
    "opencl/mapping.rs",
    "opencl/pinned.rs",
    "opencl/transfer.rs",
    "opencl/parameters.rs",
    "opencl/held.rs",
    "opencl/kernel.rs",
    "opencl/kernel_errors.rs",
    "opencl/binding.rs",
    "opencl/arguments.rs",
    "opencl/typed_arguments.rs",
    "opencl/signature.rs",
    "opencl/typed_kernel.rs",
    "opencl/launch.rs",
    "opencl/program.rs",
    "opencl/includes.rs",
    "opencl/program_cache.rs",
    "opencl/allocation.rs",
    "opencl/embedded.rs",
    "opencl/launcher.rs",
    "opencl/half.rs",
    "opencl/shared.rs",
    "opencl/shared_copy.rs",
    "opencl/recording.rs",
    "opencl/semaphore.rs",
    "opencl/svm.rs",
    "opencl/usm.rs",
    "opencl/acquired.rs",
    "opencl/adoption.rs",
    "opencl/unregistered.rs",
];

const EXAMPLES: &TemplateFile = &template_files!["examples/opencl.toml"][0];

/// The testing harness. Here too, a macro must come before its uses.
const HARNESS: &[TemplateFile] = template_files![
    "opencl/testing/prelude.rs",
    "opencl/testing/contract.rs",
    "opencl/testing/relay.rs",
    "opencl/testing/watcher.rs",
    "opencl/testing/calls.rs",
    "opencl/testing/failures.rs",
    "opencl/testing/ledger.rs",
    "opencl/testing/hidden.rs",
    "opencl/testing/harness.rs",
];

pub fn runtime() -> Result<Runtime> {
    Runtime::parse(TEMPLATES)?.with_examples(EXAMPLES)
}

pub fn harness() -> Result<Runtime> {
    Runtime::parse(HARNESS)
}

#[cfg(test)]
mod tests {
    use super::{HARNESS, TEMPLATES};

    #[test]
    fn every_template_is_listed() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/templates/opencl");
        for entry in walkdir::WalkDir::new(folder) {
            let path = entry.unwrap().into_path();
            let is_listed = TEMPLATES.iter().chain(HARNESS).any(|file| path.ends_with(file.path));
            assert!(is_listed || path.is_dir(), "{}", path.display());
        }
    }
}
