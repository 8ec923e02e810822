//! Asks a C compiler many questions at once, each in a function of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clbind::internals::ir::Api;
use clbind_tests::{Run, fixture};

use crate::facts::presence_test;

#[derive(Clone)]
pub struct CProbe {
    pub compiler: &'static str,
    pub header: PathBuf,
    pub arguments: Vec<String>,
}

impl CProbe {
    /// gcc, because it had no part in importing the header.
    pub fn gcc(header: impl Into<PathBuf>, mut arguments: Vec<String>) -> Self {
        // Rust has no volatile types.
        arguments.push("-Dvolatile=".to_owned());
        Self { compiler: "gcc", header: header.into(), arguments }
    }

    /// The names of the items that the headers do not declare.
    pub fn absent(&self, api: &Api) -> BTreeSet<String> {
        let items: Vec<_> = api.items().collect();
        let tests: Vec<_> = items.iter().map(|&item| presence_test(item)).collect();
        let prelude = "#include <stdarg.h>";
        self.rejected(prelude, &tests).into_keys().map(|at| items[at].name().to_owned()).collect()
    }

    /// The first error in each body that does not compile, by its position.
    pub fn rejected(&self, prelude: &str, bodies: &[String]) -> BTreeMap<usize, String> {
        let folder = tempfile::tempdir().unwrap();
        let source = functions(prelude, bodies.iter().enumerate());
        let finished = self.compile(folder.path(), &source).arg("-fsyntax-only").finish();
        let mut rejected = BTreeMap::new();
        let mut lines = finished.stderr.lines();
        while let Some(line) = lines.next() {
            let Some((_, message)) = line.split_once("error: ") else { continue };
            // For an error within a macro, gcc names the place of its use in a later note.
            let in_question =
                |line: &str| line.strip_prefix("question")?.split_once(':')?.0.parse().ok();
            let at = in_question(line).or_else(|| lines.clone().find_map(in_question));
            let at =
                at.unwrap_or_else(|| panic!("the headers do not compile:\n{}", finished.stderr));
            rejected.entry(at).or_insert_with(|| message.to_owned());
        }
        assert_eq!(finished.code == Some(0), rejected.is_empty(), "{}", finished.stderr);
        rejected
    }

    /// The line that each body prints, or the compiler's complaint about it.
    pub fn answers(&self, bodies: &[String]) -> Vec<String> {
        let prelude = fs::read_to_string(fixture("abi/probe.h")).unwrap();
        let rejected = self.rejected(&prelude, bodies);
        let accepted = || bodies.iter().enumerate().filter(|(at, _)| !rejected.contains_key(at));
        let calls: String =
            accepted().map(|(at, _)| format!("ask{at}(); show_text(\"\\n\");\n")).collect();
        let source = format!("{}int main(void) {{\n{calls}}}\n", functions(&prelude, accepted()));

        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("probe");
        self.compile(folder.path(), &source).arg("-o").arg(&program).succeeds();
        let output = Command::new(program).succeeds().stdout;
        let mut lines = output.lines();
        let answer = |at| match rejected.get(&at) {
            Some(error) => format!("an error: {error}"),
            None => lines.next().expect("each question prints a line").to_owned(),
        };
        (0..bodies.len()).map(answer).collect()
    }

    fn compile(&self, folder: &Path, source: &str) -> Command {
        let file = folder.join("probe.c");
        fs::write(&file, source).unwrap();
        let mut command = Command::new(self.compiler);
        command.env("LC_ALL", "C").arg("-w").args(&self.arguments);
        command.arg("-include").arg(&self.header).arg(file);
        command
    }
}

fn functions<'a>(prelude: &str, bodies: impl Iterator<Item = (usize, &'a String)>) -> String {
    let function =
        |(at, body)| format!("#line 1 \"question{at}\"\nstatic void ask{at}(void) {{ {body} }}\n");
    format!("{prelude}\n{}", bodies.map(function).collect::<String>())
}
