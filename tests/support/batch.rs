//! Compiles many outputs in few runs of the compiler.

use std::collections::BTreeMap;

use clbind::Builder;

use crate::{Project, Run};

/// A batch has up to this many crates, so that cargo can use the cores and rustc's memory stays small.
const CRATES: usize = 4;

const EDITIONS: [&str; 2] = ["2021", "2024"];

/// One-file outputs, each to be included in a module of its own.
#[derive(Default)]
pub struct Batch {
    /// By the code after the header, so that selections with the same code are compiled once.
    module_names: BTreeMap<String, String>,
}

impl Batch {
    /// `label` names the module, and so the file that an error points to.
    #[track_caller]
    pub fn add(&mut self, label: &str, builder: Builder) {
        let bindings = builder.generate().unwrap_or_else(|error| panic!("{label}: {error}"));
        let (_header, code) = bindings.source().unwrap().split_once("\n\n").unwrap();
        let name = label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
        self.module_names.entry(code.to_owned()).or_insert(format!("of_{name}"));
    }

    /// Fails on any warning from rustc, clippy or rustdoc.
    #[track_caller]
    pub fn assert_no_warnings(&self, name: &str) {
        let (project, members) = self.workspace(name);
        project.cargo("clippy").succeeds();
        let newest = members.iter().filter(|member| member.ends_with(EDITIONS[1]));
        let mut rustdoc = project.cargo("doc");
        rustdoc.arg("--no-deps").args(newest.flat_map(|member| ["--package", member])).succeeds();
    }

    /// The same without rustdoc, which takes longest. Clippy runs all of rustc's lints too.
    #[track_caller]
    pub fn assert_no_lints(&self, name: &str) {
        self.workspace(name).0.cargo("clippy").succeeds();
    }

    /// A project with the outputs, and the names of its crates.
    fn workspace(&self, name: &str) -> (Project, Vec<String>) {
        assert!(!self.module_names.is_empty());
        let project = Project::empty();
        let mut roots = vec![String::new(); CRATES.min(self.module_names.len())];
        for (index, (code, module)) in self.module_names.iter().enumerate() {
            project.write(&format!("{module}.rs"), code);
            roots[index % CRATES] +=
                &format!("pub mod {module} {{ include!(\"../{module}.rs\"); }}\n");
        }
        let mut members = Vec::new();
        for (index, root) in roots.iter().enumerate() {
            // The outputs of a large batch have most of their code in common, so they take turns.
            let editions =
                if roots.len() < CRATES { &EDITIONS[..] } else { &EDITIONS[index % 2..][..1] };
            for edition in editions {
                let member = format!("{name}-{index}-{edition}");
                project.write(&format!("{member}/lib.rs"), root);
                project.write(&format!("{member}/Cargo.toml"), manifest(&member, edition));
                members.push(member);
            }
        }
        project
            .write("Cargo.toml", format!("[workspace]\nmembers = {members:?}\nresolver = \"3\"\n"));
        (project, members)
    }
}

fn manifest(name: &str, edition: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n\n[lib]\npath = \"lib.rs\"\n\n\
         [dependencies]\nbytemuck = \"1.14\"\nlibloading = \"0.8\"\n"
    )
}
