//! Bindings for the kernels of darktable and hashcat, on a real driver.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use clbind_tests::{Project, Run, clbind, fixture, repository};
use syn::{Fields, Item};

/// What hashcat itself would pass for a CPU.
const HASHCAT_OPTIONS: &str = "-I. -DKERNEL_STATIC -DINCLUDE_PATH=. -DXM2S(x)=#x -DM2S(x)=XM2S(x) \
    -DLOCAL_MEM_TYPE=2 -DVENDOR_ID=64 -DDEVICE_TYPE=2 -DVECT_SIZE=1 -DDGST_R0=0 -DDGST_R1=3 \
    -DDGST_R2=2 -DDGST_R3=1 -DDGST_ELEM=4 -DKERN_TYPE=0 -DATTACK_EXEC=11 -DATTACK_KERN=0 -DATTACK_MODE=0";

/// For each module, the names of each kernel's parameters.
type Signatures = BTreeMap<String, Vec<Vec<String>>>;

fn corpus(path: &str) -> PathBuf {
    let folder = repository().join(".cache/corpora").join(path);
    assert!(folder.is_dir(), "`cargo xtask test --exhaustive` downloads {}", folder.display());
    folder
}

/// The names of the parameters in the bindings: the fields of each struct of arguments.
fn bound_signatures(bindings: &str) -> Signatures {
    let mut signatures = Signatures::new();
    for item in syn::parse_file(bindings).unwrap().items {
        let Item::Mod(module) = item else { continue };
        let kernels = signatures.entry(module.ident.to_string()).or_default();
        for item in module.content.unwrap().1 {
            if let Item::Struct(syn::ItemStruct { ident, fields: Fields::Named(fields), .. }) = item
                && ident.to_string().ends_with("Args")
            {
                let name = |field: &syn::Field| field.ident.as_ref().unwrap().to_string();
                kernels.push(fields.named.iter().map(name).map(|it| plain_name(&it)).collect());
            }
        }
        kernels.sort();
    }
    signatures
}

/// Rust marks a name that is a keyword, and PoCL one that a built-in function has.
fn plain_name(name: &str) -> String {
    name.trim_start_matches("r#").trim_start_matches("_cl_").trim_end_matches('_').to_owned()
}

/// Generates bindings, builds each program, and gives the signatures, on which both sides agree.
///
/// The driver compares the types of the parameters when it builds. This compares their names.
fn bind_and_build(
    name: &str,
    folder: &Path,
    files: &[String],
    options: &str,
    checks: &str,
) -> Signatures {
    let mut generate = clbind!("kernels", "--deny-warnings");
    generate.args(files).arg("--").args(options.split_whitespace());
    let bindings = generate.current_dir(folder).succeeds().stdout;
    let bound = bound_signatures(&bindings);

    let runtime = repository().join("generated");
    let project = Project::new(name, "2024", &format!("clbind-opencl = {{ path = {runtime:?} }}"));
    let modules: Vec<_> = bound.keys().map(String::as_str).collect();
    project.write("src/kernels.rs", bindings);
    project.write("src/modules.rs", format!("report!({})", modules.join(", ")));
    project.write("src/checks.rs", checks);
    project.write("src/main.rs", fs::read(fixture("kernels/corpus/main.rs")).unwrap());
    let mut run = project.cargo("run");
    let printed =
        run.env("POCL_CACHE_DIR", repository().join("target/pocl-cache")).succeeds().stdout;

    let mut reported: Signatures = modules.iter().map(|name| (name.to_string(), vec![])).collect();
    for line in printed.lines() {
        let mut words = line.split(' ');
        let kernels = reported.get_mut(words.next().unwrap()).unwrap();
        kernels.push(words.map(plain_name).collect());
        kernels.sort();
    }
    assert_eq!(bound, reported);
    bound
}

#[test]
fn all_of_darktables_kernels_are_bound_and_one_is_run() {
    let folder = corpus("darktable/usr/share/darktable/kernels");
    let names =
        fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let files: Vec<_> = names.filter(|name| name.ends_with(".cl")).collect();
    let checks = fs::read_to_string(fixture("kernels/corpus/darktable.rs")).unwrap();
    let signatures = bind_and_build("darktable-kernels", &folder, &files, "-I.", &checks);
    assert!(signatures.values().map(Vec::len).sum::<usize>() >= 289);
}

#[test]
fn a_sample_of_hashcats_kernels_is_bound() {
    let folder = corpus("hashcat-data/usr/share/hashcat/OpenCL");
    let files = ["m00000_a0-pure.cl", "m00100_a3-optimized.cl"].map(str::to_owned);
    let checks =
        "pub fn run(_: &clbind_opencl::safe::Queue) -> clbind_opencl::safe::Result<()> { Ok(()) }";
    let signatures = bind_and_build("hashcat-kernels", &folder, &files, HASHCAT_OPTIONS, checks);
    assert!(signatures.values().flatten().any(|parameters| parameters.len() > 20));
}
