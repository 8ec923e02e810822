//! Libraries that differ from Linux's usual ICD loader.

use std::fs;
use std::process::Command;

use clbind_opencl::safe::*;
use clbind_tests::Run;
use clbind_tests::stub::Stub;

use crate::rig::{Rig, open_path};

/// `libOpenCL-pixel.so` exports only two functions, and gives nothing until the first is called.
#[test]
fn a_library_gives_its_commands_through_a_gateway() -> Result<()> {
    let stub = Stub::new();
    let folder = tempfile::tempdir().unwrap();
    let source = format!(
        "#include <dlfcn.h>\n\
         static void *driver;\n\
         void enableOpenCL(void) {{ driver = dlopen({:?}, RTLD_NOW); }}\n\
         void *loadOpenCLPointer(const char *name) {{ return driver ? dlsym(driver, name) : 0; }}",
        stub.path()
    );
    fs::write(folder.path().join("gateway.c"), source).unwrap();
    Command::new("cc")
        .args(["-shared", "-fPIC", "gateway.c", "-o", "gateway.so", "-ldl"])
        .current_dir(folder.path())
        .succeeds();
    assert_eq!(open_path(folder.path().join("gateway.so")).platforms()?[0].name()?, "Stub");
    Ok(())
}

/// This program's symbols are all bound at its start, so one that the library lacks would stop it.
#[test]
fn the_linked_table_needs_only_the_commands_of_1_2() {
    Stub::builder().exporting(1, 2).as_system_library(|_| {
        let library = OpenCl::linked().unwrap();
        assert_eq!(library.platforms().unwrap()[0].name().unwrap(), "Stub");
        assert!(library.api().has("clCreateImage") && !library.api().has("clSVMAlloc"));
    });
}

#[test]
fn the_linked_table_has_the_later_commands_of_a_library_that_has_them() {
    Stub::builder().as_system_library(|stub| {
        let rig = Rig::on(OpenCl::linked().unwrap().find_platform("").unwrap()).unwrap();
        rig.queue.svm_from(&[0u8]).unwrap();
        assert_eq!(stub.count("clSVMAlloc"), 1);
    });
}
