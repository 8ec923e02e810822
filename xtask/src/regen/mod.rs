//! `cargo xtask regen`: writes all that the repository derives from the spec, or checks it.

mod files;
mod review;
mod spec;
mod version;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clbind::internals::cli::{
    Outcome, compare_with_pending, print_changes, print_notes, print_status, print_styled,
};
use clbind::internals::diagnostic::NoteKind;
use clbind::internals::diff::rust::{self, ApiDiff, Bump, Output};
use clbind::internals::report::{Format, Report};
use clbind::internals::write::{self, Place};
use clbind::{Bindings, Builder, Change};

use crate::fetch::Cache;
use files::CRATE;
use spec::{SNAPSHOT, Spec};

const CONFIG: &str = "generated/clbind.toml";
const DESCRIPTION: &str = ".cache/pull-request.md";

const EXAMPLES: &str = "\
Examples:
  cargo xtask regen                          After a change to the generator or the annotations
  cargo xtask regen --from v3.1.2            Download a release and update to it
  cargo xtask regen --from ../OpenCL-Docs    Update to a checkout of the spec
  cargo xtask regen --check                  In CI";

/// Regenerate generated/src from the snapshot, or update everything to another release of the spec
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A release to download, a cl.xml, or a checkout of the spec [default: the committed snapshot]
    #[arg(long, value_name = "TAG|FILE|DIR")]
    from: Option<String>,
    /// Write nothing; if a file is stale, missing or left over, show it and exit with 1
    #[arg(long)]
    check: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Compare the Rust API with this crate, such as the last release [default: generated/ as it is]
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Give the crate the baseline's version, with the bump that is due
    #[arg(long, conflicts_with = "check")]
    set_version: bool,
    #[command(flatten)]
    cache: Cache,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let root = &arguments.cache.root;
    let committed = Spec::committed(root)?;
    let builder = read_config(root)?;
    let update =
        arguments.from.as_ref().map(|from| committed.update(from, &arguments.cache, &builder));
    let update = update.transpose()?;
    let spec = update.as_ref().unwrap_or(&committed);

    let bindings = spec.generate(&builder);
    if let (Err(_), Some(update)) = (&bindings, &update) {
        // The changes are what explains the error.
        print_styled(&review::changes(&committed, update)?.render(arguments.format))?;
    }
    let bindings = bindings?;
    if spec.pin.sha256 == committed.pin.sha256 {
        refuse_stale_annotations(&bindings)?;
    }
    if arguments.check {
        return check(&arguments, &files::changes(root, spec, &bindings)?);
    }

    let mut report = match &update {
        None => {
            print_notes(bindings.notes().iter().filter(|note| !review::is_backlog(note)));
            rust_report(&arguments)
        }
        Some(update) => review::report(&builder, &committed, update, &bindings)?,
    };
    let mut summary = String::new();
    write::update(Place::Crate(&root.join(CRATE)), || -> Result<_> {
        let mut changes = files::changes(root, spec, &bindings)?;
        report.rust = compare_rust(&arguments, &changes)?;
        print_report(&report, arguments.format)?;
        if arguments.set_version {
            changes.extend(version_changes(&arguments, &report, &bindings)?);
        }
        summary = files::summary(root, &changes);
        if update.is_some() {
            changes.extend(Change::to(root.join(DESCRIPTION), Some(&report.description()))?);
            summary += &format!("\nthe description for a pull request is in {DESCRIPTION}");
        }
        Ok(changes)
    })?;
    print_status(summary);
    Ok(Outcome::Success)
}

/// A report for when the registry stays as it is.
fn rust_report(arguments: &Arguments) -> Report {
    Report::new(arguments.baseline.as_deref().unwrap_or(Path::new(CRATE)).display(), "regenerated")
}

/// How the crate's API after `changes` differs from the baseline's, or from what it is now.
fn compare_rust(arguments: &Arguments, changes: &[Change]) -> Result<Option<ApiDiff>> {
    let root = &arguments.cache.root;
    let folder = root.join(CRATE);
    let new = Output::after(Place::Crate(&folder), changes);
    Ok(match &arguments.baseline {
        Some(baseline) => Some(rust::compare(&Output::on_disk(Place::Crate(baseline)), &new)?),
        None if !changes.iter().any(|change| files::is_source(root, change)) => {
            Some(ApiDiff::default())
        }
        None => compare_with_pending(&Output::on_disk(Place::Crate(&folder)), &new),
    })
}

/// A terminal gets no report that has nothing to say, but a program always gets one.
fn print_report(report: &Report, format: Format) -> Result<()> {
    let has_news = report.changes.is_some()
        || report.rust.as_ref().is_some_and(|rust| rust.bump() > Bump::None);
    if has_news || format != Format::Text {
        print_styled(&report.render(format))?;
    }
    Ok(())
}

fn version_changes(
    arguments: &Arguments,
    report: &Report,
    bindings: &Bindings,
) -> Result<Vec<Change>> {
    let Some(rust) = &report.rust else {
        bail!(
            "no version can be set without a comparison\nhelp: name a sound crate with --baseline"
        );
    };
    if bindings.crate_files().is_some_and(|files| files.contains_key(Path::new("Cargo.toml"))) {
        bail!(
            "the manifest is generated, and would lose its version\nhelp: set `manifest = false` in {CONFIG}"
        );
    }
    let root = &arguments.cache.root;
    let folder = root.join(CRATE);
    version::changes(root, &folder, arguments.baseline.as_ref().unwrap_or(&folder), rust.bump())
}

fn read_config(root: &Path) -> Result<Builder> {
    let builder = Builder::from_config(root.join(CONFIG))?;
    if let Some(registry) = builder.registry_path()
        && registry.canonicalize().ok() != root.join(SNAPSHOT).canonicalize().ok()
    {
        bail!(
            "{CONFIG} names a registry, but regen generates from {SNAPSHOT}\n\
             help: remove the key, and run `cargo xtask regen --from {}`",
            registry.display()
        );
    }
    Ok(builder)
}

/// With another registry they are only reported: it cannot be judged before it is generated.
fn refuse_stale_annotations(bindings: &Bindings) -> Result<()> {
    let stale = bindings.all_notes().iter().filter(|note| note.kind == NoteKind::StaleAnnotation);
    let stale: Vec<_> = stale.map(|note| format!("  {note}\n")).collect();
    if !stale.is_empty() {
        bail!(
            "annotations match nothing in the pinned registry:\n{}help: correct or remove them",
            stale.concat()
        );
    }
    Ok(())
}

fn check(arguments: &Arguments, changes: &[Change]) -> Result<Outcome> {
    if changes.is_empty() {
        return Ok(Outcome::Success);
    }
    let rust = compare_rust(arguments, changes)?;
    print_report(&Report { rust, ..rust_report(arguments) }, arguments.format)?;
    if arguments.format == Format::Text {
        print_changes(changes)?;
    }
    for change in changes {
        let state = match (&change.old, &change.new) {
            (None, _) => "missing",
            (_, None) => "orphaned",
            _ => "stale",
        };
        print_status(format_args!("{state}: {}", change.path.display()));
    }
    let from = arguments.from.as_ref().map_or(String::new(), |from| format!(" --from {from}"));
    print_status(format_args!("run `cargo xtask regen{from}`"));
    Ok(Outcome::Difference)
}
