//! What a real driver says when it builds an embedded source.

use std::fs;

use clbind_opencl::safe::*;

use crate::basics::{Program, SaxpyArgs};
use crate::{Rig, assert_has};

fn message(options: &str) -> String {
    Program::build(&Rig::new().unwrap().context, options).unwrap_err().to_string()
}

/// What `saxpy` adds to zero, besides its product.
fn bonus(Rig { context, queue }: &Rig, program: &Program) -> Result<f32> {
    let y = context.buffer_from(&[0.0])?;
    // SAFETY: one work-item uses one element.
    let done =
        unsafe { program.saxpy()?.launch(queue, SaxpyArgs { y: &y, x: Null, a: 0.0 }, [1])? };
    Ok(queue.read_to_vec(&y, &[&done])?[0])
}

#[test]
fn an_option_that_changes_the_interface_is_named_by_what_it_breaks() {
    for (options, complaint) in [
        ("-DREAL=int", "struct `Particle`, kernel `saxpy` no longer match"),
        // This member fits into the padding, so no size or offset changes.
        ("-DWITH_CHARGE", ", struct `Particle` no longer matches"),
        ("-DMULTIPLY_CODE=5", ", enum `Mode` no longer matches"),
        ("-DWITHOUT_SAMPLE", "kernel `sample` no longer matches"),
    ] {
        assert_has(&message(options), complaint);
    }
}

#[test]
fn an_include_that_an_option_turns_on_is_there() -> Result<()> {
    let rig = Rig::new()?;
    assert_eq!(bonus(&rig, &Program::build(&rig.context, "-DWITH_BONUS")?)?, 100.0);
    Ok(())
}

#[test]
fn a_build_log_has_the_users_files_and_lines() {
    for (options, place) in [
        ("-DBREAK_FILE", "basics.cl:54:"),
        ("-DBREAK_FILE -DWITH_BONUS", "basics.cl:54:"),
        ("-DBREAK_HEADER -DWITH_BONUS", "include/optional.h:5:"),
    ] {
        let message = message(options);
        assert_has(&message, place);
        assert!(!message.contains("no longer"), "{message}");
    }
}

#[test]
fn the_cache_is_keyed_by_the_options_and_survives_damage() -> Result<()> {
    let rig = Rig::new()?;
    let folder = tempfile::tempdir().unwrap();
    let entries =
        || -> Vec<_> { fs::read_dir(&folder).unwrap().map(|at| at.unwrap().path()).collect() };
    // SAFETY: the folder is this test's own.
    let build = |options| unsafe { Program::build_cached(&rig.context, options, folder.path()) };

    assert_eq!(bonus(&rig, &build("")?)?, 0.0);
    assert_eq!(bonus(&rig, &build("")?)?, 0.0);
    let [entry] = &entries()[..] else { panic!("{:?}", entries()) };
    fs::write(entry, "damaged").unwrap();
    assert_eq!(bonus(&rig, &build("")?)?, 0.0);
    assert_ne!(fs::read(entry).unwrap(), b"damaged");

    assert_eq!(bonus(&rig, &build("-DWITH_BONUS")?)?, 100.0);
    assert_has(&build("-DREAL=int").unwrap_err().to_string(), "kernel `saxpy`");
    assert_eq!(entries().len(), 2);
    Ok(())
}
