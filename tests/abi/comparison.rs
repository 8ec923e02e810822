//! Puts the same questions to both compilers, and compares the answers.

use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, fs};

use clbind::internals::ir::Api;
use clbind_tests::{Project, Run, fixture, raw_bindings};

use crate::c_probe::CProbe;
use crate::facts::{Aspect, Fact, Questions};

/// An API and its generated code.
pub struct Subject {
    /// Unique among the tests.
    pub name: &'static str,
    pub api: Api,
    /// Both raw styles, in one file.
    pub bindings: String,
    /// The commands that the static style reaches through a table.
    pub per_platform: BTreeSet<String>,
}

pub struct Difference {
    pub name: String,
    pub aspect: Aspect,
    pub rust: String,
    pub c: String,
}

pub struct Comparison {
    pub agreed: BTreeMap<Aspect, usize>,
    pub differences: Vec<Difference>,
    /// The items that the headers do not declare.
    pub absent: BTreeSet<String>,
}

/// rustc is slow on one huge function.
const ANSWERS_PER_FUNCTION: usize = 100;

impl Subject {
    pub fn imported(name: &'static str, api: Api) -> Self {
        Self { name, bindings: raw_bindings(&api), api, per_platform: BTreeSet::new() }
    }

    pub fn compare_with(&self, headers: &CProbe) -> Comparison {
        let absent = headers.absent(&self.api);
        let facts = Questions::ask(self, &absent);
        let in_c = headers.answers(&facts.iter().map(|fact| fact.c.clone()).collect::<Vec<_>>());
        let in_rust = self.answers(&facts);
        assert_eq!(in_rust.len(), facts.len());

        let mut comparison =
            Comparison { agreed: BTreeMap::new(), differences: Vec::new(), absent };
        for ((Fact { name, aspect, .. }, rust), c) in facts.into_iter().zip(in_rust).zip(in_c) {
            if rust == c {
                *comparison.agreed.entry(aspect).or_default() += 1;
            } else {
                comparison.differences.push(Difference { name, aspect, rust, c });
            }
        }
        println!("{}: {comparison}", self.name);
        comparison
    }

    fn answers(&self, facts: &[Fact]) -> Vec<String> {
        let mut main = "#![allow(dead_code, deprecated, unused_unsafe)]\n\
            include!(\"bindings.rs\");\nmod probe;\nuse probe::*;\nfn main() {\n"
            .to_owned();
        for (number, chunk) in facts.chunks(ANSWERS_PER_FUNCTION).enumerate() {
            let lines: String =
                chunk.iter().map(|fact| format!("answer({});\n", fact.rust)).collect();
            main += &format!("fn part{number}() {{\n{lines}}}\npart{number}();\n");
        }
        let project = Project::new(&format!("abi_{}", self.name), "2024", "libloading = \"0.8\"");
        project.write("src/main.rs", main + "}\n");
        project.write("src/bindings.rs", &self.bindings);
        project.write("src/probe.rs", fs::read(fixture("abi/probe.rs")).unwrap());
        let finished = project.cargo("run").succeeds();
        finished.stdout.lines().map(str::to_owned).collect()
    }
}

impl Comparison {
    pub fn count(&self, aspect: Aspect) -> usize {
        self.agreed.get(&aspect).copied().unwrap_or(0)
    }

    pub fn differing(&self) -> Vec<(&str, Aspect)> {
        self.differences.iter().map(|found| (found.name.as_str(), found.aspect)).collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?}): Rust has {}, C has {}", self.name, self.aspect, self.rust, self.c)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} facts agree: {:?}", self.agreed.values().sum::<usize>(), self.agreed)?;
        writeln!(f, "{} items are not in the headers: {:?}", self.absent.len(), self.absent)?;
        write!(f, "{} facts differ", self.differences.len())?;
        self.differences.iter().try_for_each(|difference| write!(f, "\n  {difference}"))
    }
}
