//! The cache of binaries on disk.

use std::fs;
use std::path::{Path, PathBuf};

use clbind_opencl::safe::*;

use crate::rig::Rig;

const ANSWER: &str = "kernel void answer(global int *out, long base) { *out = base + VALUE; }";

#[derive(Debug, PartialEq)]
enum Outcome {
    Built(i32),
    Loaded(i32),
}

use Outcome::{Built, Loaded};

/// Builds in a new context, and runs the kernel `answer` by its names and types.
fn answer(source: &str, options: &str, folder: &Path) -> Result<Outcome> {
    let rig = Rig::real()?;
    // SAFETY: the folder is this test's own.
    let program = unsafe { rig.context.build_source_cached(source, options, folder)? };
    let kernel = program.create_kernel("answer")?;
    assert_eq!(
        (kernel.arg_index("base")?, program.create_kernels()?[0].arg_index("base")?),
        (1, 1)
    );
    let out = rig.context.zeroed_buffer(1)?;
    // SAFETY: the kernel writes one element.
    unsafe { kernel.typed::<(GlobalPtr<i32>, i64)>()?.launch(&rig.queue, (&out, 0), [1])? };
    let value = rig.read(&out)?[0];
    Ok(if program.source()?.contains("answer") { Built(value) } else { Loaded(value) })
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_program_is_built_once_for_each_source_and_options() -> Result<()> {
    let parent = tempfile::tempdir().unwrap();
    let folder = &parent.path().join("not/there/yet");
    assert_eq!(answer(ANSWER, "-DVALUE=1", folder)?, Built(1));
    assert_eq!(answer(ANSWER, "-DVALUE=2", folder)?, Built(2));
    assert_eq!(answer(&ANSWER.replace('+', "-"), "-DVALUE=1", folder)?, Built(-1));
    assert_eq!(answer(ANSWER, "-DVALUE=1", folder)?, Loaded(1));
    assert_eq!(answer(ANSWER, "-DVALUE=2", folder)?, Loaded(2));

    let error = answer(ANSWER, "-DVALUE=nonesuch", folder).unwrap_err();
    assert!(error.build_log().unwrap().contains("nonesuch"), "{error}");
    assert_eq!(files(folder).len(), 3);
    Ok(())
}

#[test]
fn a_damaged_entry_is_built_again() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    answer(ANSWER, "-DVALUE=1", folder.path())?;
    let entry = files(folder.path()).remove(0);
    let whole = fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() / 2]] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(answer(ANSWER, "-DVALUE=1", folder.path())?, Built(1));
        assert_eq!(answer(ANSWER, "-DVALUE=1", folder.path())?, Loaded(1));
    }
    Ok(())
}

#[test]
fn a_change_to_an_included_file_builds_again() -> Result<()> {
    let (folder, headers) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let source = format!("#include \"outer.h\"\n{ANSWER}");
    let options = format!("-I {}", headers.path().display());
    fs::write(headers.path().join("outer.h"), "#include \"inner.h\"\n").unwrap();
    for value in [1, 2] {
        fs::write(headers.path().join("inner.h"), format!("#define VALUE {value}\n")).unwrap();
        assert_eq!(answer(&source, &options, folder.path())?, Built(value));
        assert_eq!(answer(&source, &options, folder.path())?, Loaded(value));
    }
    Ok(())
}
