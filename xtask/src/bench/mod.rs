//! `cargo xtask bench`: clbind beside C and its peers, in one run. `docs/performance.md` has the method.

mod build_time;
mod calls;
mod device;
mod generation;
mod programs;
mod report;
mod scaled_registry;
mod timing;

use std::path::PathBuf;

use anyhow::Result;
use clbind::internals::cli::Outcome;

use crate::packages;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Section {
    /// Time to generate from cl.xml, beside bindgen
    Generation,
    /// Time and memory for a registry ten times the size
    Scaling,
    /// Clean builds of a user of each style, beside opencl3 and opencl-sys
    Build,
    /// Instructions of a raw call and of opening the library, beside C and cl3
    Loader,
    /// Instructions and allocations of safe calls, beside C, opencl3 and ocl
    Safe,
    /// Launches and transfers on the platform that CLBIND_PLATFORM names, beside C
    Device,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure
    #[arg(default_values = ["generation", "scaling", "build", "loader", "safe"])]
    sections: Vec<Section>,

    /// Leave out opencl3, cl3 and ocl where the target is set against C
    #[arg(long)]
    no_peers: bool,

    /// For `device` on a machine with no compilers: take both programs from this folder
    #[arg(long, value_name = "DIR")]
    prebuilt: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    if arguments.prebuilt.is_none() {
        packages::install_missing()?;
    }
    let mut rows = Vec::new();
    for section in arguments.sections {
        rows.extend(match section {
            Section::Generation => generation::beside_bindgen()?,
            Section::Scaling => generation::scaling()?,
            Section::Build => build_time::measure()?,
            Section::Loader => calls::loader(!arguments.no_peers)?,
            Section::Safe => calls::safe(!arguments.no_peers)?,
            Section::Device => device::measure(arguments.prebuilt.as_deref())?,
        });
    }
    print!("{}", report::table(&rows));
    Ok(if rows.iter().all(report::Row::is_met) { Outcome::Success } else { Outcome::Difference })
}
