//! The docs of the safe style: texts, errors, deprecations, topics and examples.

use std::fs;
use std::sync::LazyLock;

use clbind::{Builder, Style};
use clbind_tests::{Project, Run, clbind, fixture, repository};

use crate::{assert_says, docs_of};

/// The committed safe module, with all its files joined.
static COMMITTED: LazyLock<String> = LazyLock::new(|| {
    let files = fs::read_dir(repository().join("generated/src/safe")).unwrap();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
});

#[test]
fn getters_flags_and_codes_have_the_text_of_sys_with_rust_names() {
    for (declaration, expected) in [
        ("pub fn max_clock_frequency(", "The device's clock rate, in MHz."),
        ("pub fn max_work_group_size(", "see [`Kernel::work_group_size`]"),
        ("pub const PROFILING_ENABLE:", "Each command's event records when"),
        ("pub const INVALID_BUFFER_SIZE:", "exceeds [`Device::max_mem_alloc_size`]"),
        ("pub struct MemFlags(", "Who may read and write a new buffer"),
    ] {
        assert_says(&COMMITTED, declaration, expected);
    }
    assert!(!COMMITTED.contains("/// Asks for `"));
}

#[test]
fn a_shim_lists_its_own_refusals_and_the_codes_of_the_spec() {
    for (declaration, expected) in [
        ("pub fn read_buffer<", "if the elements do not all lie within the buffer"),
        ("pub fn read_buffer<", "it would block within a callback"),
        ("pub fn read_buffer<", "[`ErrorKind::InUse`]"),
        ("pub fn read_buffer<", "(ErrorCode::MISALIGNED_SUB_BUFFER_OFFSET)"),
        ("pub fn fill_buffer<", "[`ErrorKind::Unsupported`] if the driver lacks OpenCL 1.2."),
        ("pub fn create_kernel(", "if `kernel_name` contains a NUL"),
        ("pub fn create_buffer<", "(such as `USE_HOST_PTR`)"),
        ("pub fn create_user_event(", "`clCreateUserEvent` can fail with [`INVALID_CONTEXT`]"),
    ] {
        assert_says(&COMMITTED, declaration, expected);
    }
    assert!(!docs_of(&COMMITTED, "pub fn read_buffer_async<").contains("callback"));
    let flush = docs_of(&COMMITTED, "pub fn flush(");
    assert!(flush.contains("# Errors * [`ErrorKind::Driver`] with"), "{flush}");
}

#[test]
fn a_deprecation_names_the_method_to_use() {
    assert_says(&COMMITTED, "pub fn create_image_2d(", "Use `Context::create_image`.");
    assert_says(&COMMITTED, "pub fn opencl_c_version(", "Use `Device::opencl_c_all_versions`.");
}

#[test]
fn every_method_of_the_core_has_a_topic() {
    for file in fs::read_dir(repository().join("generated/src/safe")).unwrap() {
        let path = file.unwrap().path();
        if path.file_name().unwrap().to_string_lossy().starts_with("cl_version") {
            // The setters of property lists return `Self`, and stay with their version.
            let source = fs::read_to_string(&path).unwrap();
            assert!(!source.contains("-> Result<"), "{} has a method", path.display());
        }
    }
}

#[test]
fn every_example_is_a_doctest_of_the_committed_crate() {
    let file = fs::read_to_string(repository().join("templates/examples/opencl.toml")).unwrap();
    let examples = file.matches(" = '''").count();
    assert!(examples >= 30);
    assert_eq!(COMMITTED.matches("/// # use clbind_opencl::safe::*;").count(), examples);
}

#[test]
fn a_users_files_and_the_spec_reach_the_safe_style() {
    let project = Project::empty();
    let annotations = r#"format = 1
        [docs]
        clFlush = "Slow on the Acme 9, unlike `clFinish`."
        CL_DEVICE_VENDOR = "Always Acme."
        [[topics]]
        title = "Acme's favourites"
        names = ["CL_DEVICE_VENDOR"]
    "#;
    let builder = Builder::new().style(Style::Safe).api("1.2").extension("none");
    let builder = builder.annotations(project.write("acme.toml", annotations));
    let bindings = builder.spec(fixture("spec")).generate().unwrap();
    let source = bindings.source().unwrap();
    let safe = &source[source.find("pub mod safe").unwrap()..];
    assert_says(safe, "pub fn flush(", "Slow on the Acme 9, unlike [`Queue::finish`].");
    assert_says(safe, "pub fn finish(", "drain a queue, call [`clFlush`](Queue::flush)");
    assert_says(safe, "pub fn finish(", "© The Khronos Group Inc.");
    assert_says(safe, "pub const FMA:", "two for one");
    assert_says(safe, "pub fn buffer_from<", "# Example ```ignore");
    let topic = safe.split_once("/// # Acme's favourites\n").unwrap().1;
    assert!(topic.lines().nth(1).unwrap().ends_with("/// Always Acme."));
    assert!(safe.contains("What friends call it."));
}

#[test]
fn a_title_or_a_crate_name_that_is_markup_is_refused_with_its_place() {
    let project = Project::empty();
    let topic = project.write("a.toml", "format = 1\n[[topics]]\ntitle = '<b>'\nnames = []");
    let refused = clbind!("generate", "--style", "safe", "--annotations", topic).exits(2);
    assert!(refused.stderr.contains("a.toml:3:9"), "{refused:?}");
    let config = project.write("b.toml", "format = 1\nstyles = ['safe']\ndoctest-crate = 'a;b'");
    let refused = clbind!("generate", "--config", config).exits(2);
    assert!(refused.stderr.contains("b.toml:3") && refused.stderr.contains("no name of a crate"));
}
