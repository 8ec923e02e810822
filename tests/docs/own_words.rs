//! The repository holds the spec's facts, and none of its sentences.

use std::collections::HashSet;
use std::fs;

use clbind::internals::ir::Api;
use clbind::internals::read::{self, spec};
use clbind_tests::{fixture, khronos_checkout, repository};
use walkdir::WalkDir;

const RUN: usize = 10;

/// Every run of ten words in some chapters.
struct Runs {
    api: Api,
    known: HashSet<String>,
}

impl Runs {
    fn of(checkout: &std::path::Path) -> Self {
        let mut runs = Self { api: read::embedded().unwrap(), known: HashSet::new() };
        for path in spec::chapter_paths(checkout).unwrap() {
            let text =
                fs::read_to_string(path).unwrap().replace("_TYPE}", "").replace("_anchor}", "");
            runs.known.extend(runs.in_text(&text));
        }
        runs
    }

    /// Markup, case and line breaks make no difference. A run that is mostly names and numbers is a
    /// declaration or a list, and no sentence.
    fn in_text(&self, text: &str) -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<_> =
            words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()).collect();
        let is_name = |word: &&str| {
            word.contains('_')
                || !word.starts_with(char::is_alphabetic)
                || self.api.item(word).is_some()
        };
        let names: Vec<_> = words.iter().map(is_name).collect();
        let runs = words.windows(RUN).zip(names.windows(RUN));
        let prose = runs.filter(|(_, names)| names.iter().filter(|&&is_name| is_name).count() <= 3);
        prose.map(|(run, _)| run.join(" ").to_lowercase()).collect()
    }

    fn copied_in(&self, text: &str) -> Vec<String> {
        self.in_text(text).into_iter().filter(|run| self.known.contains(run)).collect()
    }
}

#[test]
fn a_copied_sentence_is_found_whatever_its_markup() {
    let runs = Runs::of(&fixture("spec"));
    assert_eq!(
        runs.copied_in("/// `origin` is WHERE the knife goes in.\n/// size is how").len(),
        1
    );
    assert_eq!(runs.copied_in("origin is where the knife goes in. size is").len(), 0);
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn no_ten_words_of_the_spec_are_committed() {
    let runs = Runs::of(&khronos_checkout("v3.1.1"));
    let tops = ["README.md", "docs", "generated/src", "registry/annotations", "templates"];
    let entries = tops.iter().flat_map(|top| WalkDir::new(repository().join(top)));
    let mut copied = Vec::new();
    for file in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let found = runs.copied_in(&prose_of(file.path()));
        copied.extend(found.first().map(|run| format!("{}: {run}", file.path().display())));
    }
    assert!(copied.is_empty(), "{}", copied.join("\n"));
}

/// Of Rust, the comments outside their blocks of code. Of any other file, all.
fn prose_of(path: &std::path::Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    if path.extension().is_none_or(|extension| extension != "rs") {
        return text;
    }
    let comments: Vec<_> =
        text.lines().filter(|line| line.trim_start().starts_with("//")).collect();
    comments.join("\n").split("```").step_by(2).collect()
}
