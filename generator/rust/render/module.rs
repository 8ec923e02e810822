//! Lays a module out, inline for one-file output or as the files of a crate.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Code, Docs, push_indented};
use crate::diagnostic::{Error, Result};

pub struct Module {
    pub name: String,
    /// As it stands before `mod`, with its space.
    pub visibility: &'static str,
    pub docs: Docs,
    /// The cargo feature that turns the module on, in a crate.
    pub feature: Option<&'static str>,
    /// The code after it may use the macros that it defines.
    pub exports_macros: bool,
    /// Lints that are allowed within it.
    pub allow: Vec<&'static str>,
    /// Imports, and whatever else the parts share.
    pub head: Code,
    pub parts: Vec<Part>,
    pub submodules: Vec<Module>,
}

/// A run of a module's items. In a crate it is a file that the module includes, so that items have
/// the same paths and the same scope in both layouts, and rustc has no glob imports to resolve.
pub struct Part {
    pub file_stem: String,
    /// In a crate, the folder beside the module's own that has the file, if other modules include it too.
    pub shared_folder: Option<&'static str>,
    /// What it holds, in a few words.
    pub title: String,
    pub feature: Option<&'static str>,
    pub code: Code,
}

impl Part {
    pub fn new(file_stem: impl Into<String>, title: impl Into<String>, code: Code) -> Self {
        Self {
            file_stem: file_stem.into(),
            shared_folder: None,
            title: title.into(),
            feature: None,
            code,
        }
    }
}

impl Module {
    pub fn public(name: &str, docs: Docs) -> Self {
        Self {
            name: name.to_owned(),
            visibility: "pub ",
            docs,
            feature: None,
            exports_macros: false,
            allow: Vec::new(),
            head: Code::new(),
            parts: Vec::new(),
            submodules: Vec::new(),
        }
    }

    pub fn private(name: &str, docs: Docs, head: Code) -> Self {
        Self { visibility: "", head, ..Self::public(name, docs) }
    }

    pub fn crate_wide(name: &str, docs: Docs, head: Code) -> Self {
        Self { visibility: "pub(crate) ", ..Self::private(name, docs, head) }
    }

    /// `mod name { … }`, with no inner attribute and no feature, so that it works under `include!`.
    pub fn into_inline(self) -> Result<String> {
        let mut text = String::new();
        let mut inner_docs = String::new();
        // Rustdoc looks up the links of a `///` comment outside the module.
        match self.docs.as_str().contains("[`") {
            true => self.docs.write(&mut inner_docs, "//!"),
            false => self.docs.write(&mut text, "///"),
        }
        text += &self.allowed_lints("#");
        text += &format!("{} {{\n", self.keywords());

        let mut body = Code::new();
        body.verbatim(&inner_docs);
        body.append(self.head);
        for submodule in self.submodules {
            body.verbatim(&submodule.into_inline()?);
        }
        for part in self.parts {
            body.verbatim(&format!("// {}", part.title));
            body.append(part.code);
        }
        push_indented(&mut text, &body.finish()?);
        Ok(text + "}\n")
    }

    /// `mod name;`, for the parent of [`Self::into_files`].
    pub fn declaration(&self) -> String {
        format!("{}{};\n", feature_gate(self.feature), self.keywords())
    }

    /// Adds the module's files below `folder`, each starting with `header`.
    pub fn into_files(
        self,
        folder: &Path,
        header: &str,
        files: &mut BTreeMap<PathBuf, String>,
    ) -> Result<()> {
        let own_folder = folder.join(&self.name);
        let own_file = match self.parts.is_empty() && self.submodules.is_empty() {
            true => own_folder.with_extension("rs"),
            false => own_folder.join("mod.rs"),
        };
        let mut docs = String::new();
        self.docs.write(&mut docs, "//!");

        let mut text = Code::new();
        text.verbatim(header);
        text.verbatim(&docs);
        text.verbatim(&self.allowed_lints("#!"));
        text.verbatim(&self.submodules.iter().map(Self::declaration).collect::<String>());
        text.append(self.head);
        let include = |part: &Part| {
            let folder = part.shared_folder.map_or(String::new(), |name| format!("../{name}/"));
            format!("{}include!(\"{folder}{}.rs\");\n", feature_gate(part.feature), part.file_stem)
        };
        text.verbatim(&self.parts.iter().map(include).collect::<String>());
        add_file(files, own_file, text.finish()?)?;

        for part in self.parts {
            let text = format!("{header}\n// {}\n\n{}", part.title, part.code.finish()?);
            let part_folder =
                part.shared_folder.map_or(own_folder.clone(), |name| folder.join(name));
            let path = part_folder.join(format!("{}.rs", part.file_stem));
            if part.shared_folder.is_none() || files.get(&path) != Some(&text) {
                add_file(files, path, text)?;
            }
        }
        self.submodules
            .into_iter()
            .try_for_each(|module| module.into_files(&own_folder, header, files))
    }

    fn keywords(&self) -> String {
        let attribute = if self.exports_macros { "#[macro_use]\n" } else { "" };
        format!("{attribute}{}mod {}", self.visibility, self.name)
    }

    fn allowed_lints(&self, opener: &str) -> String {
        match self.allow.len() {
            0 => String::new(),
            1..=3 => format!("{opener}[allow({})]\n", self.allow.join(", ")),
            _ => {
                let rows: Vec<_> = self.allow.chunks(3).map(|row| row.join(", ")).collect();
                format!("{opener}[allow(\n    {}\n)]\n", rows.join(",\n    "))
            }
        }
    }
}

fn feature_gate(feature: Option<&str>) -> String {
    feature.map(|feature| format!("#[cfg(feature = \"{feature}\")]\n")).unwrap_or_default()
}

fn add_file(files: &mut BTreeMap<PathBuf, String>, path: PathBuf, text: String) -> Result<()> {
    if files.contains_key(&path) {
        let message =
            format!("two versions or extensions would both be written to {}", path.display());
        return Err(Error::new(message).with_help("rename one of them, or generate one file"));
    }
    files.insert(path, text);
    Ok(())
}
