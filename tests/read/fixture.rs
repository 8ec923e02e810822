//! The small registry that holds every irregular form.

use std::fs;

use clbind::internals::read::snapshot;
use clbind_tests::{assert_golden, fixture};

use crate::{notes, try_read};

fn text() -> String {
    fs::read_to_string(fixture("registry.xml")).unwrap()
}

#[test]
fn gives_the_golden_snapshot() {
    assert_golden("registry.json", &snapshot::write(&try_read(&text()).unwrap().api));
}

#[test]
fn notes_each_irregularity() {
    assert_eq!(
        notes(&try_read(&text()).unwrap()),
        [
            "`Reserved for later` is left out: its name is not a C identifier",
            "`cl_tick` is defined twice; this definition, whose size and alignment disagree, is ignored",
            "`CL_VERSION_1_2` is listed twice, and is taken to provide both lists",
        ]
    );
}

/// The text with the first attribute of each tag moved to its end.
fn rotate_attributes(text: &str) -> String {
    let rotate = |tag: &str| {
        let (name, rest) = tag.split_once(' ').filter(|(name, _)| !name.contains(['>', '?']))?;
        let end = rest.find("\"/>").into_iter().chain(rest.find("\">")).min()? + 1;
        let (first, others) = rest[..end].split_once("\" ")?;
        Some(format!("{name} {others} {first}\"{}", &rest[end..]))
    };
    let tags = text.split('<').map(|tag| rotate(tag).unwrap_or_else(|| tag.to_owned()));
    tags.collect::<Vec<_>>().join("<")
}

#[test]
fn how_the_file_is_saved_changes_nothing() {
    let text = text();
    let clean = try_read(&text).unwrap();
    for (form, saved) in [
        ("byte-order mark", format!("\u{feff}{text}")),
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("tabs", text.replace("    ", "\t")),
        ("trailing spaces", text.replace('\n', "  \n")),
        ("no declaration", text.split_once('\n').unwrap().1.to_owned()),
        ("blank lines first", format!("\n\n{text}")),
        ("attribute order", rotate_attributes(&text)),
        ("attributes on lines", text.replace("\" value=", "\"\n  value = ")),
        ("single quotes", text.replace("name=\"CL_SUCCESS\"", "name='CL_SUCCESS'")),
        ("numeric entities", text.replace("&lt;", "&#x3C;")),
        ("CDATA", text.replace("((1 &lt;&lt; ", "<![CDATA[((1 << ]]>")),
        ("comments", text.replace("<name>", "<!-- <name>x</name> --><name>")),
        ("namespace", text.replace("<registry>", "<registry xmlns=\"urn:registry\">")),
    ] {
        assert_ne!(saved, text, "{form}");
        let reading = try_read(&saved).unwrap();
        assert_eq!(snapshot::write(&reading.api), snapshot::write(&clean.api), "{form}");
        assert_eq!(notes(&reading), notes(&clean), "{form}");
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    for name in ["registry.xml", "registry.json"] {
        let text = fs::read_to_string(fixture(name)).unwrap();
        for length in (0..text.trim_end().len()).step_by(97) {
            let message = try_read(&text[..length]).unwrap_err().to_string();
            let names_cause = message.contains(if length == 0 { "empty" } else { "cut off" });
            assert!(message.starts_with("input:") && names_cause, "{message}");
        }
    }
}
