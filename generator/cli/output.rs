//! What becomes of generated text: it is printed, written, or compared with what is on disk.

use super::{Outcome, print, print_changes, print_notes, print_status};
use crate::Bindings;
use crate::diagnostic::{Result, printable};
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
    print_changes(&changes)?;
    print_status("the bindings are stale; run the same command without --check");
    Ok(Outcome::Difference)
}

/// Names each file that was removed, and each that was kept under another name.
pub fn print_notices(changes: &[Change]) {
    changes.iter().filter_map(Change::notice).for_each(|notice| print_status(printable(&notice)));
}
