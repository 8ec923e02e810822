//! Compiling the stub driver, and linking a copy that exports chosen commands.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::{Run, repository};

/// Which commands a copy of the stub exports.
#[derive(Default)]
pub(super) struct Exports {
    /// Only what Khronos' `cl.h` and `cl_gl.h` declare for this `CL_TARGET_OPENCL_VERSION`.
    pub header_version: Option<u32>,
    pub hidden: Vec<String>,
}

impl Exports {
    fn version_script(&self) -> String {
        let commands = match self.header_version {
            Some(version) => declared_commands(version),
            None => vec!["cl[A-Z]*".to_owned()],
        };
        let shown: Vec<_> = commands.into_iter().filter(|it| !self.hidden.contains(it)).collect();
        let hidden: String = self.hidden.iter().map(|name| format!("{name}; ")).collect();
        format!("{{ global: stub_*; {}; local: {hidden}*; }};", shown.join("; "))
    }
}

fn declared_commands(version: u32) -> Vec<String> {
    let header = Command::new("cc")
        .args(["-E", "-P", "-include", "CL/cl_gl.h", "-xc", "/dev/null"])
        .args(["-DCL_USE_DEPRECATED_OPENCL_1_0_APIS"])
        .arg(format!("-DCL_TARGET_OPENCL_VERSION={version}"))
        .succeeds();
    let is_command = |word: &&str| {
        word.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let words = header.stdout.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(is_command).map(str::to_owned).collect()
}

/// The whole driver as one object file, which is kept between runs under a hash of the sources.
fn compile() -> PathBuf {
    let entries = fs::read_dir(repository().join("tests/stub")).unwrap();
    let mut sources: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    sources.sort();
    let mut hasher = DefaultHasher::new();
    for source in &sources {
        fs::read(source).unwrap().hash(&mut hasher);
    }

    let folder = repository().join("target/stub");
    let object = folder.join(format!("{:016x}.o", hasher.finish()));
    if !object.exists() {
        fs::create_dir_all(&folder).unwrap();
        let unfinished = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
        Command::new("cc")
            .args(["-std=gnu11", "-g", "-Wall", "-Wextra", "-fPIC", "-r", "-nostdlib", "-o"])
            .arg(&unfinished)
            .args(sources.iter().filter(|path| path.extension().is_some_and(|it| it == "c")))
            .succeeds();
        unfinished.persist(&object).unwrap();
    }
    object
}

/// The library has no soname, so opening `libOpenCL.so.1` by name never finds a loaded stub.
pub(super) fn link(library: &Path, exports: &Exports) {
    static OBJECT: OnceLock<PathBuf> = OnceLock::new();
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, exports.version_script()).unwrap();
    Command::new("cc")
        .args(["-shared", "-pthread", "-Wl,-Bsymbolic", "-o"])
        .arg(library)
        .arg(OBJECT.get_or_init(compile))
        .arg(format!("-Wl,--version-script={}", script.path().display()))
        .succeeds();
}
