//! Results go to standard output, and all else to standard error.
//!
//! anstream drops the colours unless a terminal shows them, and obeys `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::TextDiff;

use crate::diagnostic::{Error, Note, Result, printable};
use crate::write::Change;

/// After this long, a diff settles for a result that is right but not the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Writes `text` to standard output, byte for byte.
pub fn print(text: &str) -> Result<()> {
    write_result(io::stdout().lock(), text)
}

/// Writes `text`, which may hold colours, to standard output.
pub fn print_styled(text: &str) -> Result<()> {
    write_result(anstream::stdout().lock(), text)
}

/// A closed pipe is no failure: the reader, such as `head`, has all that it wants.
fn write_result(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub fn print_status(line: impl Display) {
    // If standard error fails, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn print_notes<'a>(notes: impl IntoIterator<Item = &'a Note>) {
    for note in notes {
        print_status(format_args!("{WARNING}warning:{WARNING:#} {note}"));
    }
}

pub fn print_error(error: impl Display) {
    print_status(format_args!("{ERROR}error:{ERROR:#} {error:#}"));
}

/// Writes a unified diff of each change to standard output.
pub fn print_changes(changes: &[Change]) -> Result<()> {
    let mut report = String::new();
    for Change { path, old, new, .. } in changes {
        let path = path.display().to_string();
        match (old, new) {
            (Some(old), Some(new)) => {
                let diff = TextDiff::configure()
                    .timeout(DIFF_PATIENCE)
                    .diff_lines(old.as_str(), new.as_str());
                report += &diff.unified_diff().header(&path, &path).to_string();
            }
            (None, _) => report += &format!("missing: {path}\n"),
            (_, None) => report += &format!("no longer needed: {path}\n"),
        }
    }
    print(&printable(&report))
}
