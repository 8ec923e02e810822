//! Projects made from the pages of the manual, and from `examples/`.

use std::fs;

use crate::{Project, repository};

/// The contents of the code blocks between `heading` and the next one.
pub fn blocks(page: &str, heading: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let section = text.split_once(&format!("# {heading}\n")).expect(heading).1;
    let pieces = section.split("\n## ").next().unwrap().split("```");
    pieces.skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1.to_owned()).collect()
}

/// A project with the files of a section. Each block starts with a comment that names its file.
pub fn project(name: &str, page: &str, heading: &str) -> Project {
    let project = Project::empty();
    for block in blocks(page, heading) {
        let (comment, contents) = block.split_once('\n').unwrap();
        match comment.trim_start_matches(['#', '/', ' ']) {
            "Cargo.toml" => project.write("Cargo.toml", manifest(name, contents)),
            path => project.write(path, contents),
        };
    }
    project
}

/// What `cargo new` writes, and the page's dependencies with this checkout in place of a clone.
fn manifest(name: &str, dependencies: &str) -> String {
    let local =
        [("clbind-opencl", repository().join("generated")), ("clbind", repository().into())];
    let dependencies = local.iter().fold(dependencies.to_owned(), |text, (package, folder)| {
        let remote = format!("{package} = {{ git = \"<this repository>\"");
        text.replace(&remote, &format!("{package} = {{ path = {folder:?}"))
    });
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n{dependencies}")
}

/// A copy of an example outside the checkout, which finds clbind by its full path.
pub fn copy_of(example: &str) -> Project {
    let (project, folder) = (Project::empty(), repository().join("examples").join(example));
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "target");
    for entry in files
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file() && entry.file_name() != "Cargo.lock")
    {
        let text = fs::read_to_string(entry.path()).unwrap();
        let relative = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        project.write(
            relative,
            text.replace("path = \"../..", &format!("path = \"{}", repository().display())),
        );
    }
    project
}
