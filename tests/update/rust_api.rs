//! What `cargo xtask regen` says of the Rust API, and what it takes from the crate's options.

use clbind_tests::Run;
use clbind_tests::scratch::Scratch;

fn configure(scratch: &Scratch, line: &str) {
    let config = "generated/clbind.toml";
    scratch.project.write(config, format!("{}{line}\n", scratch.read(config)));
}

fn version(scratch: &Scratch) -> Vec<u32> {
    let manifest = scratch.read("generated/Cargo.toml");
    let version = manifest.split("\nversion = \"").nth(1).unwrap().split('"').next().unwrap();
    version.split('.').map(|number| number.parse().unwrap()).collect()
}

#[test]
fn a_change_to_annotations_alone_is_reported_and_sets_the_version_when_asked() {
    let scratch = Scratch::with_options("styles = ['safe']\ncommands = ['clCreateSampler']");
    scratch.xtask("regen").succeeds();
    let before = version(&scratch);
    let names = "format = 1\n[safe.names]\ncl_sampler = 'Texture'\n";
    scratch.project.write("generated/names.toml", names);
    configure(&scratch, "annotations = ['names.toml']");

    let report = scratch.xtask("regen").arg("--set-version").succeeds().stdout;
    assert!(report.contains("removed type safe::Sampler\n"), "{report}");
    assert!(report.contains("added type safe::Texture\n"), "{report}");
    assert!(report.ends_with("Version bump: major\n"), "{report}");
    assert_eq!(version(&scratch), [0, before[1] + 1, 0]);
    let locked = format!("name = \"clbind-opencl\"\nversion = \"0.{}.0\"", before[1] + 1);
    assert!(scratch.read("Cargo.lock").contains(&locked));
}

#[test]
fn regen_gives_what_generate_does_with_the_same_layers() {
    let scratch = Scratch::with_options(crate::STATIC);
    let layer = "<registry><enums><enum name='CL_FANS_ACME' value='3'/></enums><extensions>\
        <extension name='cl_acme_fans'><require comment='cl_uint'><enum name='CL_FANS_ACME'/></require>\
        </extension></extensions></registry>";
    scratch.project.write("generated/acme.xml", layer);
    configure(&scratch, "layers = ['acme.xml']");
    let config = scratch.path("generated/clbind.toml");
    clbind::Builder::from_config(config).unwrap().generate().unwrap().write().unwrap();
    assert!(scratch.read("generated/src/sys/cl_acme_fans.rs").contains("CL_FANS_ACME"));
    scratch.xtask("regen").arg("--check").succeeds();
}
