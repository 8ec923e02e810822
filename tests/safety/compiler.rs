//! Compiles misuses and their corrections, each lot in one run of the compiler.

use std::collections::HashMap;

use clbind_tests::{Project, Run, repository};
use serde_json::Value;

/// Statements with a `$` in them. They compile with `right` there, and not with `wrong`.
pub struct Case {
    pub name: &'static str,
    pub statements: &'static str,
    pub wrong: &'static str,
    pub right: &'static str,
    /// The code of each error, and words that it must have.
    pub reason: (&'static str, &'static [&'static str]),
}

struct Diagnostic {
    code: String,
    /// The message with its labels and notes, but not the source that it quotes.
    text: String,
}

/// The errors in each source file.
pub struct Errors(HashMap<String, Vec<Diagnostic>>);

impl Case {
    fn source(&self, filling: &str) -> String {
        format!(
            "use clbind_opencl::{{safe::*, sys}};
            fn case(
                platform: Platform, device: Device, context: Context, queue: Queue, event: Event,
                buffer: Buffer<u32>, svm: Svm<u32>, usm: Usm<u32>, mut kernel: Kernel,
            ) -> Result<()> {{ {} Ok(()) }}",
            self.statements.replace('$', filling)
        )
    }
}

fn text_of(diagnostic: &Value) -> String {
    let list = |key: &str| diagnostic[key].as_array().into_iter().flatten();
    let labels = list("spans").filter_map(|span| span["label"].as_str().map(str::to_owned));
    let own = diagnostic["message"].as_str().map(str::to_owned);
    let parts: Vec<_> =
        own.into_iter().chain(labels).chain(list("children").map(text_of)).collect();
    parts.join("\n")
}

impl Errors {
    pub fn of(cases: &[Case]) -> Self {
        let dependency =
            format!("clbind-opencl = {{ path = {:?} }}", repository().join("generated"));
        let project = Project::new("misuses", "2021", &dependency);
        let mut main = "#![allow(unused)]\nfn main() {}\n".to_owned();
        for case @ Case { name, .. } in cases {
            project.write(&format!("src/bin/wrong/{name}.rs"), case.source(case.wrong));
            project.write(&format!("src/bin/right/{name}.rs"), case.source(case.right));
            main += &format!("mod {name};\n");
        }
        project.write("src/bin/wrong/main.rs", &main);
        project.write("src/bin/right/main.rs", &main);

        project.cargo("check").args(["--bin", "right"]).succeeds();
        let output = project.cargo("check").args(["--bin=wrong", "--message-format=json"]).finish();
        let mut errors = HashMap::<_, Vec<_>>::new();
        for line in output.stdout.lines() {
            let message = &serde_json::from_str::<Value>(line).unwrap()["message"];
            let mut spans = message["spans"].as_array().into_iter().flatten();
            let Some(span) = spans.find(|span| span["is_primary"] == true) else { continue };
            let code = message["code"]["code"].as_str().unwrap_or_default().to_owned();
            let file = span["file_name"].as_str().unwrap().to_owned();
            errors.entry(file).or_default().push(Diagnostic { code, text: text_of(message) });
        }
        Self(errors)
    }

    #[track_caller]
    pub fn check(&self, case: &Case) {
        let (code, words) = case.reason;
        let errors = self.0.get(&format!("src/bin/wrong/{}.rs", case.name));
        for error in errors.expect("the misuse compiles") {
            let has_words = words.iter().all(|word| error.text.contains(word));
            assert!(error.code == code && has_words, "{}: {}", error.code, error.text);
        }
    }
}
