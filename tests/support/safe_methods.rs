//! The public methods of the safe style, read from the generated sources.

use std::fs;
use std::mem::take;
use std::path::Path;

#[derive(Debug, Default)]
pub struct SafeMethod {
    /// The type, without its parameters.
    pub owner: String,
    pub name: String,
    /// The lines of the doc comment.
    pub doc: Vec<String>,
    pub aliases: Vec<String>,
    pub takes_only_self: bool,
}

impl SafeMethod {
    /// The constant that it asks for, if it is a getter.
    pub fn query(&self) -> Option<&str> {
        self.aliases.first().map(String::as_str).filter(|alias| alias.starts_with("CL_"))
    }
}

pub fn safe_methods(folder: &Path) -> Vec<SafeMethod> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().flat_map(|path| methods_in(&fs::read_to_string(path).unwrap())).collect()
}

fn methods_in(source: &str) -> Vec<SafeMethod> {
    let (mut methods, mut owner, mut next) = (Vec::new(), "", SafeMethod::default());
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let text = line.trim_start();
        if line.starts_with("impl") {
            let named = line.split_once("> ").map_or(&line["impl ".len()..], |split| split.1);
            (owner, next) = (first_word(named), SafeMethod::default());
        } else if let Some(doc) = text.strip_prefix("///") {
            next.doc.push(doc.trim().to_owned());
        } else if text.starts_with("#[") {
            let attribute = through(']', text, &mut lines);
            if attribute.contains("alias") {
                next.aliases.extend(attribute.split('"').skip(1).step_by(2).map(str::to_owned));
            }
        } else if let Some(rest) =
            text.strip_prefix("pub fn ").or(text.strip_prefix("pub unsafe fn "))
        {
            let signature = through('{', rest, &mut lines);
            next.takes_only_self = signature.contains("(&self)") || signature.contains("(&self,)");
            (next.owner, next.name) = (owner.to_owned(), first_word(rest).to_owned());
            methods.push(take(&mut next));
        } else {
            next = SafeMethod::default();
        }
    }
    methods
}

/// Joins lines to `start` until it has the character `end`.
fn through<'a>(end: char, start: &str, lines: &mut impl Iterator<Item = &'a str>) -> String {
    let mut text = start.to_owned();
    while !text.contains(end) {
        text += lines.next().expect("the source is well formed").trim();
    }
    text
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}
