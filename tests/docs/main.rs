//! The docs of generated code: our own texts, the spec's prose, and what rustdoc makes of them.

mod annotated;
mod architecture;
mod coverage;
mod manual;
mod own_words;
mod safe;
mod spec;
mod spec_facts;

/// The doc comment above the first line that starts with `declaration`, on one line.
fn docs_of(source: &str, declaration: &str) -> String {
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let position = lines.iter().position(|line| line.starts_with(declaration));
    let above = lines[..position.unwrap_or_else(|| panic!("no `{declaration}`"))].iter().rev();
    let is_other_item = |line: &str| line.is_empty() || line.ends_with(['{', '}', ';', ',']);
    let above = above.take_while(|line| line.starts_with("///") || !is_other_item(line));
    let mut docs: Vec<_> = above.map(|line| line.trim_start_matches("///").trim()).collect();
    docs.retain(|line| !line.is_empty());
    docs.reverse();
    docs.join(" ")
}

#[track_caller]
fn assert_says(source: &str, declaration: &str, expected: &str) {
    let docs = docs_of(source, declaration);
    assert!(docs.contains(expected), "no `{expected}` in:\n{docs}");
}
