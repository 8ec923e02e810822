//! The facts that are taken from the spec's chapters: what queries return, and how commands fail.

use clbind::Note;
use clbind::internals::annotate::CommandErrors;
use clbind::internals::read::{self, spec};
use clbind_tests::fixture;

fn chapters(notes: &mut Vec<Note>) -> Vec<spec::Chapter> {
    spec::read(&spec::chapter_paths(&fixture("spec")).unwrap(), &[], |_| true, notes).unwrap()
}

#[test]
fn tables_give_the_types_of_queries_and_each_loss_is_noted() {
    let (api, mut notes) = (read::embedded().unwrap(), Vec::new());
    let types = spec::query_types(&chapters(&mut notes), &api, &mut notes);
    let types: Vec<_> = types.iter().map(|(name, ty)| api.c_declarator(ty, name)).collect();
    assert_eq!(
        types,
        [
            "unsigned char *CL_DEVICE_ADDRESS_BITS[]",
            "unsigned char *CL_DEVICE_MAX_SAMPLERS[]",
            "char CL_DEVICE_NAME[]",
            "cl_device_fp_config CL_DEVICE_SINGLE_FP_CONFIG",
            "char CL_DEVICE_VENDOR[]",
            "char CL_DRIVER_VERSION[]",
        ]
    );
    let after_file =
        |note: &Note| note.to_string().split_once("vendor.asciidoc:").unwrap().1.to_owned();
    assert_eq!(
        notes.iter().map(after_file).collect::<Vec<_>>(),
        [
            "26:1: closing marker for delimited block not found",
            "11:1: `CL_DEVICE_NAME` returns `int` here, but `char []` in an earlier table, which is kept",
            "12:1: the result of `CL_DEVICE_PROFILE`, `some text, perhaps`, is no C type",
            "13:1: the registry has no query `CL_DEVICE_MOOD`",
        ]
    );
}

#[test]
fn lists_give_the_error_codes_of_the_commands_that_they_are_about() {
    let codes = spec::error_codes(&chapters(&mut Vec::new()), &read::embedded().unwrap());
    let lines: Vec<_> =
        codes.iter().map(|(name, codes)| format!("{name}: {}", codes.join(" "))).collect();
    assert_eq!(
        lines,
        [
            "clEnqueueBarrier: CL_INVALID_EVENT CL_OUT_OF_HOST_MEMORY",
            "clFinish: CL_INVALID_COMMAND_QUEUE CL_OUT_OF_HOST_MEMORY",
            "clFlush: CL_INVALID_COMMAND_QUEUE CL_OUT_OF_HOST_MEMORY",
            "clReleaseEvent: CL_INVALID_EVENT",
            "clRetainEvent: CL_INVALID_EVENT",
        ]
    );
}

#[test]
fn every_core_command_that_can_give_an_error_code_has_its_list() {
    let (api, errors) = (read::embedded().unwrap(), CommandErrors::embedded().unwrap());
    let core = api.providers().filter(|provider| provider.name().starts_with("CL_VERSION"));
    let mut names: Vec<_> = core.flat_map(|version| version.items()).collect();
    names.retain(|name| api.commands.contains(name) && errors.of(name).is_empty());
    names.sort_unstable();
    assert_eq!(
        names,
        [
            "clGetExtensionFunctionAddress",
            "clGetExtensionFunctionAddressForPlatform",
            "clSVMAlloc",
            "clSVMFree",
            "clUnloadCompiler",
        ]
    );
}

#[test]
fn an_underlined_title_opens_no_block() {
    let project = clbind_tests::Project::empty();
    let chapter =
        project.write("a.asciidoc", "cl_acme_fans\n============\n\nName\n----\n\nText.\n");
    let mut notes = Vec::new();
    spec::read(&[chapter], &[], |_| true, &mut notes).unwrap();
    assert!(notes.is_empty(), "{notes:?}");
}
