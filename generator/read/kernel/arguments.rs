//! Sorts the user's options for clang by what becomes of each.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;

use crate::diagnostic::{Error, Result};

#[derive(Debug, Default)]
pub struct Arguments {
    /// The folder that relative paths start from.
    base: PathBuf,
    /// By name, what follows `#define` for a `-D` option, or nothing for `-U`. The last option wins.
    macros: IndexMap<String, Option<String>>,
    /// From `-iquote`.
    pub(super) quote_folders: Vec<PathBuf>,
    /// From `-I` and `-isystem`.
    pub(super) folders: Vec<PathBuf>,
    /// From `-include`, as written.
    forced_includes: Vec<PathBuf>,
    /// The options that start with `-cl-`, which the driver gets too.
    pub(super) build_options: Vec<String>,
    /// The rest, which only clang gets.
    pub(super) others: Vec<String>,
}

impl Arguments {
    pub fn new<'a>(base: &Path, words: impl IntoIterator<Item = &'a String>) -> Result<Self> {
        const WITH_VALUE: [&str; 7] =
            ["-D", "-U", "-I", "-isystem", "-iquote", "-include", "-Xclang"];
        let mut sorted = Self { base: base.to_owned(), ..Self::default() };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let Some(flag) = WITH_VALUE.into_iter().find(|flag| word.starts_with(flag)) else {
                sorted.add_switch(word);
                continue;
            };
            let value = match &word[flag.len()..] {
                "" => words.next().ok_or_else(|| Error::new(format!("`{flag}` needs a value")))?,
                joined => joined,
            };
            match flag {
                "-D" | "-U" => sorted.add_macro(flag, value)?,
                "-iquote" => sorted.quote_folders.push(base.join(value)),
                "-include" => sorted.forced_includes.push(value.into()),
                "-Xclang" => sorted.others.extend([flag, value].map(str::to_owned)),
                _ => sorted.folders.push(base.join(value)),
            }
        }
        Ok(sorted)
    }

    fn add_switch(&mut self, word: &str) {
        if word.starts_with("-cl-std=") {
            self.build_options.retain(|earlier| !earlier.starts_with("-cl-std="));
        }
        let is_for_driver = word.starts_with("-cl-") && !word.starts_with("-cl-ext=");
        if is_for_driver { &mut self.build_options } else { &mut self.others }
            .push(word.to_owned());
    }

    fn add_macro(&mut self, flag: &str, text: &str) -> Result<()> {
        let (head, body) = text.split_once('=').unwrap_or((text, "1"));
        let name = head.split('(').next().unwrap_or(head);
        let is_one_line = !text.contains(['\n', '\r', '\0']) && !text.trim_end().ends_with('\\');
        if !crate::read::is_identifier(name) || !is_one_line {
            return Err(Error::new(format!("`{flag}{text}` does not name a macro on one line")));
        }
        self.macros.insert(name.to_owned(), (flag == "-D").then(|| format!("{head} {body}")));
        Ok(())
    }

    /// The `-D` and `-U` options as directives. A `-D` option for the driver overrides a definition.
    pub(super) fn defaults(&self) -> String {
        let directives = |(name, definition): (&String, &Option<String>)| match definition {
            Some(definition) => format!("#ifndef {name}\n#define {definition}\n#endif\n"),
            None => format!("#undef {name}\n"),
        };
        self.macros.iter().map(directives).collect()
    }

    pub(super) fn macro_names(&self) -> impl Iterator<Item = &str> {
        self.macros.keys().map(String::as_str)
    }

    /// The version that `-cl-std` gives, such as `CL2.0`.
    pub(super) fn standard(&self) -> Option<&str> {
        self.build_options.iter().find_map(|option| option.strip_prefix("-cl-std="))
    }

    /// The files that are read, in order: those of `-include`, then `file`.
    pub(super) fn roots(&self, file: &Path) -> Vec<PathBuf> {
        let find = |name: &PathBuf| {
            self.find(name, Some(&self.base)).unwrap_or_else(|| self.base.join(name))
        };
        self.forced_includes.iter().map(find).chain([file.to_owned()]).collect()
    }

    /// The file that an `#include` names. One in quotes has the folder of the file that holds it.
    pub(super) fn find(&self, name: &Path, own_folder: Option<&Path>) -> Option<PathBuf> {
        let quote_folders = self.quote_folders.iter().filter(|_| own_folder.is_some());
        (own_folder.into_iter().chain(quote_folders.chain(&self.folders).map(PathBuf::as_path)))
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
    }

    /// A path as a build log shows it: the same on every system, and from whichever folder clbind runs.
    pub(super) fn shown(&self, path: &Path) -> String {
        let without_dots = |path: &Path| -> PathBuf {
            path.components().filter(|part| *part != Component::CurDir).collect()
        };
        let path = without_dots(path);
        let mut short = PathBuf::new();
        for part in path.strip_prefix(without_dots(&self.base)).unwrap_or(&path).components() {
            match part {
                Component::ParentDir if short.file_name().is_some() => drop(short.pop()),
                _ => short.push(part),
            }
        }
        short.to_string_lossy().replace('\\', "/")
    }
}
