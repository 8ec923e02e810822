//! What becomes of generated text: it is printed, written, or compared with what is on disk.

use super::{Outcome, print, print_changes, print_notes, print_status, print_styled};
use crate::Bindings;
use crate::diagnostic::{Result, printable};
use crate::diff::rust::{self, ApiDiff, Output};
use crate::report::{Format, Report};
use crate::write::Change;

/// Prints the warnings, and then checks, writes or prints the bindings.
pub fn deliver(bindings: &Bindings, check: bool) -> Result<Outcome> {
    print_notes(bindings.notes());
    if check {
        return report_staleness(bindings);
    }
    match bindings.source().filter(|_| !bindings.has_destination()) {
        Some(source) => print(source)?,
        None => print_notices(&bindings.write()?),
    }
    Ok(Outcome::Success)
}

fn report_staleness(bindings: &Bindings) -> Result<Outcome> {
    let changes = bindings.check()?;
    if changes.is_empty() {
        return Ok(Outcome::Success);
    }
    let place = bindings.place()?;
    if let Some(rust) =
        compare_with_pending(&Output::on_disk(place), &Output::after(place, &changes))
    {
        let report = Report { rust: Some(rust), ..Report::new("on disk", "regenerated") };
        print_styled(&(report.render(Format::Text) + "\n"))?;
    }
    print_changes(&changes)?;
    print_status("the bindings are stale; run the same command without --check");
    Ok(Outcome::Difference)
}

/// How the Rust API would change. The old output may be missing or damaged, which must not stand in
/// the way of regenerating it, so a failure is only a warning.
pub fn compare_with_pending(old: &Output, new: &Output) -> Option<ApiDiff> {
    match old.exists().then(|| rust::compare(old, new))? {
        Ok(diff) => {
            print_notes(&diff.notes);
            Some(diff)
        }
        Err(error) => {
            print_status(format_args!("the Rust API is not compared: {error}"));
            None
        }
    }
}

/// Names each file that was removed, and each that was kept under another name.
pub fn print_notices(changes: &[Change]) {
    changes.iter().filter_map(Change::notice).for_each(|notice| print_status(printable(&notice)));
}
