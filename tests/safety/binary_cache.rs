//! A stale or damaged binary never reaches a driver. `shims` runs cached programs on a real one.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;

use clbind_opencl::sys;
use clbind_tests::stub::Reply;

use crate::fixture::*;

/// Builds through the cache, and tells whether the driver was given the source.
fn compiles(f: &Fixture, source: &str, options: &str, folder: &Path) -> bool {
    let before = f.stub.count("clCreateProgramWithSource");
    // SAFETY: the folder is the test's own.
    let program = unsafe { f.context.build_source_cached(source, options, folder) };
    program.unwrap().create_kernel("scale").unwrap();
    f.stub.count("clCreateProgramWithSource") > before
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn another_device_or_driver_has_an_entry_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    on_stub(|f| {
        assert!(compiles(f, SOURCE, "", folder.path()));
        for (command, query) in [
            ("clGetDeviceInfo", sys::CL_DRIVER_VERSION),
            ("clGetDeviceInfo", sys::CL_DEVICE_NAME),
            ("clGetDeviceInfo", sys::CL_DEVICE_VERSION),
            ("clGetPlatformInfo", sys::CL_PLATFORM_NAME),
            ("clGetPlatformInfo", sys::CL_PLATFORM_VERSION),
        ] {
            assert!(!compiles(f, SOURCE, "", folder.path()));
            f.stub.reply(command, query, Reply::bytes(b"another\0"));
            assert!(compiles(f, SOURCE, "", folder.path()), "{query:#x}");
        }
        Ok(())
    });
}

#[test]
fn no_damage_reaches_the_driver() {
    let folder = tempfile::tempdir().unwrap();
    on_stub(|f| {
        compiles(f, SOURCE, "-DOTHER", folder.path());
        let of_other_key = fs::read(&files(folder.path())[0]).unwrap();
        fs::remove_file(&files(folder.path())[0]).unwrap();
        compiles(f, SOURCE, "", folder.path());
        let entry = files(folder.path()).remove(0);
        let whole = fs::read(&entry).unwrap();

        let mut damaged = vec![of_other_key, [&whole[..], b"more"].concat()];
        for position in (0..whole.len()).step_by(37) {
            let mut flipped = whole.clone();
            flipped[position] ^= 0x80;
            damaged.extend([flipped, whole[..position].to_vec()]);
        }
        for contents in damaged {
            fs::write(&entry, contents).unwrap();
            assert!(compiles(f, SOURCE, "", folder.path()));
            assert_eq!(fs::read(&entry).unwrap(), whole);
        }
        assert_eq!(f.stub.count("clCreateProgramWithBinary"), 0);
        Ok(())
    });
}

#[test]
fn a_binary_that_the_driver_rejects_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    on_stub(|f| {
        compiles(f, SOURCE, "", folder.path());
        for command in ["clCreateProgramWithBinary", "clBuildProgram"] {
            f.stub.fail_once_after(0, command, sys::CL_INVALID_BINARY);
            assert!(compiles(f, SOURCE, "", folder.path()));
            assert!(!compiles(f, SOURCE, "", folder.path()));
        }
        Ok(())
    });
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_the_build() {
    let file = tempfile::NamedTempFile::new().unwrap();
    on_stub(|f| {
        assert!(compiles(f, SOURCE, "", file.path()) && compiles(f, SOURCE, "", file.path()));
        Ok(())
    });
}

#[test]
fn threads_that_share_a_folder_leave_one_whole_entry() {
    let folder = tempfile::tempdir().unwrap();
    on_stub(|f| {
        let (context, path) = (&f.context, folder.path());
        thread::scope(|scope| {
            for _ in 0..8 {
                // SAFETY: the folder is the test's own.
                scope.spawn(|| unsafe { context.build_source_cached(SOURCE, "", path) }.unwrap());
            }
        });
        assert_eq!(files(path).len(), 1);
        assert!(!compiles(f, SOURCE, "", path));
        Ok(())
    });
}

#[test]
fn an_included_file_is_followed_however_it_is_written() {
    let parent = tempfile::tempdir().unwrap();
    let headers = parent.path().join("my headers");
    fs::create_dir_all(headers.join("nested")).unwrap();
    fs::write(
        headers.join("nested/cycle.h"),
        "#include \"../nested/cycle.h\"\n#include \"../a.h\"",
    )
    .unwrap();
    let options = format!("-DX -I\"{}\" -w", headers.display());
    on_stub(|f| {
        for directive in [
            "#include <a.h>",
            "\u{feff}  #\tinclude\"a.h\"\r",
            "/* a */ # /* b */ inc\\\nlude /* c */ \"a.h\"",
            "#include \"nested/cycle.h\"",
            &format!("#include \"{}/a.h\"", headers.display()),
        ] {
            let (source, folder) = (format!("{directive}\n{SOURCE}"), parent.path().join("cache"));
            for contents in ["// one", "// two"] {
                fs::write(headers.join("a.h"), contents).unwrap();
                assert!(compiles(f, &source, &options, &folder), "{directive}");
                assert!(!compiles(f, &source, &options, &folder), "{directive}");
            }
        }
        Ok(())
    });
}

#[test]
fn nothing_is_cached_if_the_included_files_cannot_be_known() {
    let folder = tempfile::tempdir().unwrap();
    on_stub(|f| {
        for (directive, options) in
            [("#include HEADER", ""), ("", "-w -include a.h"), ("", "@more"), ("", "-I 'a b'")]
        {
            assert!(compiles(f, &format!("{directive}\n{SOURCE}"), options, folder.path()));
        }
        assert_eq!(files(folder.path()).len(), 0);
        Ok(())
    });
}
