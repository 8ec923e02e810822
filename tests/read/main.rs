//! Reading registries and snapshots.

mod bad_input;
mod declarators;
mod evaluator;
mod fixture;
mod forms;
mod layers;
mod limits;
mod reflowed;
mod releases;
mod slips;
mod snapshots;

use clbind::internals::diagnostic::Source;
use clbind::internals::ir::{Api, Value};
use clbind::internals::read::{self, Reading};

/// A registry with `body` on its second line, and little else.
fn registry(body: &str) -> String {
    format!(
        "<registry>\n{body}\n\
         <types><type>typedef int32_t <name>cl_int</name>;</type></types>\n\
         <feature api=\"opencl\" name=\"V1\" number=\"1.0\"/>\n</registry>\n"
    )
}

fn escape(c_text: &str) -> String {
    c_text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn constant(name: &str, value: &str) -> String {
    format!(r#"<enums><enum name="{name}" value="{}"/></enums>"#, escape(value))
}

/// A `<type>` whose C text is `c_text`.
fn c_type(name: &str, c_text: &str) -> String {
    format!(r#"<types><type name="{name}">{}</type></types>"#, escape(c_text))
}

fn structure(name: &str, members: &str) -> String {
    format!(
        r#"<types><type category="struct" name="{name}"><member>{members}</member></type></types>"#
    )
}

fn command(name: &str, parameters: &[&str]) -> String {
    let parameters: String =
        parameters.iter().map(|text| format!("<param>{text}</param>")).collect();
    format!(
        "<commands><command><proto>void <name>{name}</name></proto>{parameters}</command></commands>"
    )
}

fn try_read(text: &str) -> Result<Reading, clbind::Error> {
    read::source(&Source::new("input", text))
}

#[track_caller]
fn read_body(body: &str) -> Reading {
    try_read(&registry(body)).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let Err(error) = try_read(text) else { panic!("no `{cause}` for {text:.300}") };
    let message = error.to_string();
    let first_line = message.lines().next().unwrap();
    assert!(
        first_line.starts_with("input:") && first_line.contains(cause),
        "no `{cause}` in {message}"
    );
}

fn notes(reading: &Reading) -> Vec<&str> {
    reading.notes.iter().map(|note| note.message.as_str()).collect()
}

#[track_caller]
fn declaration(api: &Api, name: &str) -> String {
    let text = api.c_declaration(api.item(name).unwrap());
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(")
}

#[track_caller]
fn value<'a>(api: &'a Api, name: &str) -> &'a Value {
    &api.constants.get(name).unwrap().value
}

fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}
