//! `cargo xtask regen`: writes all that the repository derives from the spec, or checks it.

mod files;
mod review;
mod spec;

use std::path::Path;

use anyhow::{Result, bail};
use clbind::internals::cli::{Outcome, print_changes, print_notes, print_status, print_styled};
use clbind::internals::diagnostic::NoteKind;
use clbind::internals::report::Format;
use clbind::internals::write;
use clbind::{Bindings, Builder, Change};

use crate::fetch::Cache;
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
    /// The form of the report on an update
    #[arg(long, value_enum, default_value_t, requires = "from")]
    format: Format,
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
    let mut changes = files::changes(root, spec, &bindings)?;
    if arguments.check {
        return check(&changes, arguments.from.as_deref());
    }

    let summary = files::summary(root, &changes);
    match &update {
        None => print_notes(bindings.notes().iter().filter(|note| !review::is_backlog(note))),
        Some(update) => {
            let report =
                review::report((&committed, &committed.generate(&builder)?), (update, &bindings))?;
            print_styled(&report.render(arguments.format))?;
            changes.extend(Change::to(
                root.join(DESCRIPTION),
                Some(&report.render(Format::Markdown)),
            )?);
        }
    }
    write::apply(&changes)?;
    print_status(summary);
    if update.is_some() {
        print_status(format_args!("the description for a pull request is in {DESCRIPTION}"));
    }
    Ok(Outcome::Success)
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

fn check(changes: &[Change], from: Option<&str>) -> Result<Outcome> {
    if changes.is_empty() {
        return Ok(Outcome::Success);
    }
    print_changes(changes)?;
    for change in changes {
        let state = match (&change.old, &change.new) {
            (None, _) => "missing",
            (_, None) => "orphaned",
            _ => "stale",
        };
        print_status(format_args!("{state}: {}", change.path.display()));
    }
    let from = from.map_or(String::new(), |from| format!(" --from {from}"));
    print_status(format_args!("run `cargo xtask regen{from}`"));
    Ok(Outcome::Difference)
}
