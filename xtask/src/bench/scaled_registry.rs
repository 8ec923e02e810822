//! A registry several times the size of the real one, and of the same make-up.

use anyhow::{Context, Result};

/// Names that belong to C's side of the registry, or to all of it, and stay as they are.
const SHARED: [&str; 3] = ["CL_API_", "CL_CALLBACK", "CL_VERSION_"];

/// The registry followed by renamed copies of its contents. A copy's versions become extensions.
pub fn repeat(registry: &str, times: usize) -> Result<String> {
    let (start, rest) = registry.split_once("<registry>").context("cl.xml has no <registry>")?;
    let (contents, _) = rest.rsplit_once("</registry>").context("cl.xml has no </registry>")?;
    let copies: String =
        (1..times).map(|copy| renamed(&versions_as_extensions(contents), copy)).collect();
    Ok(format!("{start}<registry>{contents}{copies}</registry>\n"))
}

fn versions_as_extensions(contents: &str) -> String {
    let line = |line: &str| match line.split_once("name=\"CL_VERSION_") {
        Some((before, after)) if before.contains("<feature") => {
            let number = after.split('"').next().unwrap_or_default();
            format!("<extensions><extension name=\"cl_core_{number}\" supported=\"opencl\">\n")
        }
        _ => line.replace("</feature>", "</extension></extensions>"),
    };
    contents.split_inclusive('\n').map(line).collect()
}

fn renamed(contents: &str, copy: usize) -> String {
    let words = contents.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.map(|word| rename(word, copy).unwrap_or_else(|| word.to_owned())).collect()
}

fn rename(word: &str, copy: usize) -> Option<String> {
    if SHARED.iter().any(|prefix| word.starts_with(prefix)) {
        return None;
    }
    let after = |prefix, mark| Some(format!("{prefix}{mark}{copy}_{}", word.strip_prefix(prefix)?));
    let command = || {
        let rest = word.strip_prefix("cl").filter(|rest| rest.starts_with(char::is_uppercase))?;
        Some(format!("clCopy{copy}{rest}"))
    };
    after("cl_", "copy")
        .or_else(|| after("_cl_", "copy"))
        .or_else(|| after("CL_", "COPY"))
        .or_else(command)
}
