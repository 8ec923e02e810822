//! `show`, `list`, `completions` and the help.

use clbind_tests::{Run, assert_golden, clbind};

use clbind_tests::edited::base;

fn show(name: &str) -> String {
    clbind!("show", name).succeeds().stdout
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is not next in\n{text}")).1;
    }
}

#[test]
fn a_command_is_shown_in_c_and_in_each_style() {
    assert_golden("inspect/show_command.txt", &show("clCreateBuffer"));
    assert_in_order(
        &show("clFinalizeCommandBufferKHR"),
        &[
            "cl_khr_command_buffer (experimental)",
            "Static style",
            "impl Extensions",
            "Loader style",
        ],
    );
    assert!(show("clCreateCommandQueue").contains("deprecated since 2.0"));
}

#[test]
fn the_safe_style_says_why_a_shim_is_safe_or_not() {
    assert_in_order(
        &show("clFinish"),
        &["Safe style", "pub fn finish(", "Verdict: safe", "reviewed"],
    );
    assert_in_order(
        &show("clEnqueueNativeKernel"),
        &["pub unsafe fn native_kernel(", "Verdict: unsafe"],
    );
    assert_in_order(&show("clRetainEvent"), &["Verdict: safe", "`Event::clone`"]);
    assert!(show("clIcdGetPlatformIDsKHR").contains("Verdict: no shim"));
    assert!(
        show("CL_DEVICE_MAX_COMPUTE_UNITS").contains("max_compute_units(&self) -> Result<u32>;")
    );

    let foreign = clbind!("show", "clFireKiln", "--registry", base()).succeeds().stdout;
    assert_in_order(&foreign, &["Loader style", "Safe style", "Not for this registry"]);
}

#[test]
fn types_constants_macros_and_extensions_are_shown() {
    assert_in_order(
        &show("cl_image_desc"),
        &["union {", "pub struct", "fn buffer(&self) -> cl_mem;"],
    );
    assert!(
        show("CL_MEM_READ_ONLY").contains("pub const CL_MEM_READ_ONLY: cl_mem_flags = 1 << 2;")
    );
    assert!(show("CL_MAKE_VERSION").contains("pub const fn CL_MAKE_VERSION("));
    assert_in_order(
        &show("cl_khr_semaphore"),
        &["depends on CL_VERSION_1_2", "clRetainSemaphoreKHR"],
    );
}

#[test]
fn a_number_names_its_constants() {
    let names = |number| {
        show(number)
            .lines()
            .filter(|line| !line.starts_with(' '))
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    for number in ["-54", "-0x36", "0xFFFFFFCA"] {
        assert_eq!(names(number), ["CL_INVALID_WORK_GROUP_SIZE"]);
    }
    for number in ["0x1002", "0X1002", "4098"] {
        assert_eq!(names(number), ["CL_DEVICE_MAX_COMPUTE_UNITS"]);
    }
    assert!(names("-1010").len() > 1);
}

#[test]
fn what_cannot_be_found_is_bad_input() {
    for (name, message) in [
        ("clcreatebufer", "did you mean `clCreateBuffer`?"),
        ("-987654", "no constant has the value -987654"),
        ("0x12g", "`0x12g` is no number"),
    ] {
        let error = clbind!("show", name).exits(2).stderr;
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn lists_have_a_line_for_each_entry() {
    let list = |what| clbind!("list", what, "--registry", base()).succeeds().stdout;
    assert_eq!(
        list("versions"),
        "1.0  CL_VERSION_1_0  adds 1 command\n1.1  CL_VERSION_1_1  adds 1 command\n"
    );
    assert_eq!(
        list("extensions"),
        "cl_acme_glaze    0.9.0  experimental\ncl_acme_shelves  1.0.0\n"
    );
    assert_eq!(
        list("commands"),
        "clFireKiln      CL_VERSION_1_0\nclGlazePotACME  cl_acme_glaze\nclMovePot       CL_VERSION_1_1\n"
    );
}

#[test]
fn each_shell_completes_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            clbind!("completions", shell).succeeds().stdout.contains("deny-breaking"),
            "{shell}"
        );
    }
}

#[test]
fn each_help_has_examples() {
    for command in ["generate", "diff", "show", "list", "annotate", "completions"] {
        let help = clbind!(command, "--help").succeeds().stdout;
        assert!(help.contains(&format!("Examples:\n  clbind {command} ")), "{help}");
    }
    assert!(clbind!().exits(2).stderr.contains("Examples:"));
}

#[test]
fn a_name_that_only_rust_has_leads_to_its_item() {
    assert_eq!(show("PFN_clFinish"), show("clFinish"));
    assert_eq!(show("CL_QUEUE_SIZE_U64"), show("CL_QUEUE_SIZE"));
    clbind!("show", "CL_QUEUE_SIZE_U8").exits(2);
}

#[test]
fn a_huge_name_is_quoted_in_part() {
    let message = clbind!("show", format!("first{}last", "é".repeat(50_000))).exits(2).stderr;
    assert_in_order(&message, &["there is no item", "`firsté", "é…é", "élast`"]);
    assert!(message.chars().count() < 500);
}

#[test]
fn show_and_list_take_a_layer_and_annotations() {
    let project = clbind_tests::Project::empty();
    let layer = project.write(
        "acme.xml",
        "<registry><enums><enum name='CL_DEVICE_FANS_ACME' value='0x7F00'/></enums><extensions>\
         <extension name='cl_acme_fans'><require comment='cl_device_info'>\
         <enum name='CL_DEVICE_FANS_ACME'/></require></extension></extensions></registry>",
    );
    let annotations = project
        .write("acme.toml", "format = 1\n[safe.queries.types]\ncl_uint = ['CL_DEVICE_FANS_ACME']");
    let run = |command: &str, subject: &str| {
        clbind!(command, subject, "--layer", &layer, "--annotations", &annotations)
            .succeeds()
            .stdout
    };
    assert!(run("show", "CL_DEVICE_FANS_ACME").contains("fn fans_acme(&self) -> Result<u32>;"));
    assert!(run("list", "extensions").contains("cl_acme_fans"));
}
