//! Every selection compiles, with no warning.

use clbind::internals::ir::Provider;
use clbind::internals::read;
use clbind::{Builder, Style};
use clbind_tests::{Batch, RELEASES, fixture, khronos_registry};

const STYLES: [Style; 3] = [Style::Static, Style::Loader, Style::Safe];

fn every_style() -> Builder {
    STYLES.into_iter().fold(Builder::new(), Builder::style)
}

fn raw_styles() -> Builder {
    Builder::new().style(Style::Static).style(Style::Loader)
}

#[test]
fn each_version_in_each_style() {
    let mut batch = Batch::default();
    for version in &read::embedded().unwrap().versions {
        for style in STYLES {
            let builder =
                Builder::new().style(style).api(version.number.to_string()).extension("none");
            batch.add(&format!("{} {style:?}", version.name), builder);
        }
    }
    batch.assert_no_warnings("versions");
}

#[test]
fn each_extension_on_its_own() {
    let api = read::embedded().unwrap();
    let mut batch = Batch::default();
    for extension in api.extensions.names() {
        // One command in place of a version: the less of the core there is, the more a missing
        // dependency shows.
        batch.add(extension, raw_styles().extension(extension).command("clGetPlatformIDs"));
    }
    batch.assert_no_warnings("extensions");
}

/// Each module has the whole runtime, so the extensions that have no command share one.
#[test]
fn each_extension_in_the_safe_style() {
    let api = read::embedded().unwrap();
    let least = || Builder::new().style(Style::Safe).command("clGetPlatformIDs");
    let (mut batch, mut without_commands) = (Batch::default(), least());
    for extension in &api.extensions {
        if Provider::Extension(extension).items().any(|name| api.commands.contains(name)) {
            batch.add(&extension.name, least().extension(&extension.name));
        } else {
            without_commands = without_commands.extension(&extension.name);
        }
    }
    batch.add("without commands", without_commands);
    batch.assert_no_lints("safe-extensions");
}

#[test]
fn the_oldest_versions_with_their_extensions() {
    let mut batch = Batch::default();
    for version in ["1.0", "1.2"] {
        batch.add(version, every_style().api(version).experimental(true));
    }
    batch.assert_no_warnings("oldest");
}

#[test]
fn single_commands_and_tracing() {
    let mut batch = Batch::default();
    for command in ["clUnloadCompiler", "clCreateImage", "clSVMFree", "clCommandNDRangeKernelKHR"] {
        batch.add(command, every_style().command(command));
        batch.add(&format!("{command} traced"), every_style().command(command).trace(true));
    }
    // Only when it is selected without its retain does a release have a shim.
    batch.add("lone release", every_style().command("clReleaseDeviceEXT"));
    batch.add("whole traced", every_style().experimental(true).trace(true));
    batch.add(
        "fixture traced",
        raw_styles().registry(fixture("registry.xml")).experimental(true).trace(true),
    );
    batch.assert_no_warnings("commands");
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn each_release_of_the_registry() {
    let mut batch = Batch::default();
    for tag in RELEASES {
        batch.add(tag, every_style().registry(khronos_registry(tag)).experimental(true));
    }
    batch.assert_no_warnings("releases");
}
