//! Runs the tests that use a real driver on drivers from conda-forge.

use anyhow::Result;

use super::cache;
use crate::packages;
use crate::process::{Run, cargo, with_time_limit};

pub struct Driver {
    package: &'static str,
    version: &'static str,
    /// A part of its platform's name, so that the tests fail if they get another driver.
    platform: &'static str,
    /// What it must list, so that the tests for these extensions cannot pass without them.
    extensions: &'static str,
}

impl Driver {
    pub const POCL_7: Self = Self {
        package: "pocl-cpu",
        version: "7.1",
        platform: "Portable",
        extensions: "cl_khr_command_buffer cl_khr_il_program",
    };

    pub const INTEL: Self = Self {
        package: "intel-opencl-rt",
        version: "2026.2",
        platform: "Intel",
        extensions: "cl_intel_unified_shared_memory cl_khr_il_program",
    };

    pub fn run_tests(&self) -> Result<()> {
        packages::install_missing()?;
        let prefix = cache::conda_prefix(&[self.package], self.version)?;
        // These flags are those of `cargo xtask test`, so that nothing is built twice.
        let selection = ["--workspace", "--all-features", "--locked"].into_iter().chain([
            "--test", "driver", "--test", "shims", "--test", "safety", "--test", "kernels",
        ]);
        cargo("test").args(selection.clone()).args(["--quiet", "--no-run"]).run()?;
        with_time_limit(cargo("test").get_program())
            .arg("test")
            .args(selection)
            .args(["--quiet", "--no-fail-fast", "--", "real::", "real_driver::"])
            .args(["checks::", "launches::", "every_form_works_on_a_driver"])
            .current_dir(crate::repository())
            .env("OCL_ICD_VENDORS", prefix.join("etc/OpenCL/vendors/"))
            .env("CLBIND_PLATFORM", self.platform)
            .env("CLBIND_EXPECTED_EXTENSIONS", self.extensions)
            .run()
    }
}
