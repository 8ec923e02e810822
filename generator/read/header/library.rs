//! The library's names: the one that the linker takes, and the file that a program opens.

use std::fs::File;
use std::path::{Path, PathBuf};

use elf::endian::AnyEndian;
use elf::{ElfStream, abi};

use crate::ir::Recipe;

pub struct Library {
    /// As the linker's `-l` takes it.
    pub name: String,
    pub soname: Option<String>,
}

impl Library {
    /// Paths in the recipe are relative to `folder`.
    pub fn find(recipe: &Recipe, folder: &Path, target: &str) -> Self {
        let stem = stem_of_file(&recipe.library);
        let name = stem.unwrap_or(&recipe.library).to_owned();
        let development_link = format!("lib{name}.so");
        let given = stem.map(|_| recipe.library.clone()).filter(|file| *file != development_link);
        let soname = recipe.soname.clone().or(given).or_else(|| {
            let mut files =
                folders(recipe, target).map(|own| folder.join(own).join(&development_link));
            soname_in(&files.find(|file| uses_sonames(target) && file.is_file())?)
        });
        Self { name, soname }
    }
}

/// Whether the target's libraries have versions in their file names that the bindings must know.
pub fn uses_sonames(target: &str) -> bool {
    !["windows", "apple", "android", "wasm"].iter().any(|system| target.contains(system))
}

/// `zstd` for `libzstd.so.1`, `libzstd.1.dylib` and `zstd.dll`. `None` for what is no file's name.
fn stem_of_file(file: &str) -> Option<&str> {
    let without_numbers =
        |name| str::trim_end_matches(name, |c: char| c.is_ascii_digit() || c == '.');
    if let Some(stem) = file.strip_suffix(".dll") {
        return Some(stem.strip_prefix("lib").unwrap_or(stem));
    }
    let stem = match file.strip_suffix(".dylib") {
        Some(versioned) => versioned.rsplit_once('.').map_or(versioned, |(stem, _)| stem),
        None => without_numbers(file).strip_suffix(".so")?,
    };
    Some(stem.strip_prefix("lib").unwrap_or(stem))
}

/// Where a linker would look, and beside each folder of headers.
fn folders(recipe: &Recipe, target: &str) -> impl Iterator<Item = PathBuf> {
    let mut folders: Vec<PathBuf> = Vec::new();
    let mut arguments = recipe.clang_args.iter();
    while let Some(argument) = arguments.next() {
        match argument.strip_prefix("-L") {
            Some("") => folders.extend(arguments.next().map(PathBuf::from)),
            path => folders.extend(path.map(PathBuf::from)),
        }
    }
    for variable in ["LIBRARY_PATH", "LD_LIBRARY_PATH"] {
        folders.extend(std::env::var_os(variable).iter().flat_map(std::env::split_paths));
    }
    let headers = recipe.headers.iter().map(Path::new);
    folders.extend(headers.clone().filter_map(Path::parent).map(Path::to_owned));
    let includes = headers.flat_map(Path::ancestors).filter(|folder| folder.ends_with("include"));
    let prefixes = includes.filter_map(Path::parent).chain(["/usr/local", "/usr"].map(Path::new));
    let (arch, _) = target.split_once('-').unwrap_or_default();
    let (_, environment) = target.rsplit_once('-').unwrap_or_default();
    let subfolders =
        [format!("lib/{arch}-linux-{environment}"), "lib64".to_owned(), "lib".to_owned()];
    folders.extend(prefixes.flat_map(|prefix| subfolders.iter().map(|own| prefix.join(own))));
    folders.into_iter()
}

/// `None` too for a file that is no ELF, as `libc.so` is a script for the linker.
fn soname_in(path: &Path) -> Option<String> {
    let mut file = ElfStream::<AnyEndian, _>::open_stream(File::open(path).ok()?).ok()?;
    let offset = file.dynamic().ok()??.iter().find(|entry| entry.d_tag == abi::DT_SONAME)?.d_val();
    let (_, strings) = file.dynamic_symbol_table().ok()??;
    strings.get(offset.try_into().ok()?).ok().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::stem_of_file;

    #[test]
    fn a_files_name_gives_the_linkers() {
        for file in
            ["libzstd.so.1", "libzstd.so", "libzstd.so.1.5.4", "libzstd.1.dylib", "zstd.dll"]
        {
            assert_eq!(stem_of_file(file), Some("zstd"), "{file}");
        }
        assert_eq!(stem_of_file("liblua5.4.so.0"), Some("lua5.4"));
        assert_eq!(["lua5.4", "z", "glib-2.0"].map(stem_of_file), [None; 3]);
    }
}
