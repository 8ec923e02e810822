//! Sets the generated crate's version to the one that its changes call for.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clbind::Change;
use clbind::internals::cli::print_status;
use clbind::internals::diff::rust::Bump;
use serde::Deserialize;
use toml::Spanned;

/// They record the version too, and CI builds with `--locked`.
const LOCK_FILES: [&str; 2] = ["Cargo.lock", "xtask/bench/Cargo.lock"];

#[derive(Deserialize)]
struct Manifest {
    package: Package,
}

#[derive(Deserialize)]
struct LockFile {
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: Spanned<String>,
}

/// The changes that give the crate in `folder` the version of the one in `baseline`, bumped.
pub fn changes(root: &Path, folder: &Path, baseline: &Path, bump: Bump) -> Result<Vec<Change>> {
    let (_, released) = read::<Manifest>(&baseline.join("Cargo.toml"))?;
    let version = bumped(released.package.version.get_ref(), bump)?;
    print_status(format_args!("the crate's version is {version}"));
    let set = |path: &Path, mut text: String, span: Range<usize>| {
        text.replace_range(span, &format!("\"{version}\""));
        Change::to(path.to_owned(), Some(&text))
    };

    let path = folder.join("Cargo.toml");
    let (text, Manifest { package }) = read(&path)?;
    let mut changes = Vec::from_iter(set(&path, text, package.version.span())?);
    for path in LOCK_FILES.iter().map(|path| root.join(path)).filter(|path| path.exists()) {
        let (text, lock_file) = read::<LockFile>(&path)?;
        if let Some(locked) = lock_file.package.iter().find(|locked| locked.name == package.name) {
            changes.extend(set(&path, text, locked.version.span())?);
        }
    }
    Ok(changes)
}

fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<(String, T)> {
    let context = || format!("cannot read {}", path.display());
    let text = std::fs::read_to_string(path).with_context(context)?;
    let parsed = toml::from_str(&text).with_context(context)?;
    Ok((text, parsed))
}

/// By Cargo's rule, under which the first number that is not zero marks a break.
fn bumped(version: &str, bump: Bump) -> Result<String> {
    let numbers: Result<Vec<u64>, _> = version.split('.').map(str::parse).collect();
    let Ok(&[major, minor, patch]) = numbers.as_deref() else {
        bail!("the version {version} is not three numbers; set the next one by hand");
    };
    let [major, minor, patch] = match (bump, major, minor) {
        (Bump::None, _, _) => [major, minor, patch],
        (Bump::Major, 1.., _) => [major + 1, 0, 0],
        (Bump::Major, 0, 1..) | (Bump::Minor, 1.., _) => [major, minor + 1, 0],
        _ => [major, minor, patch + 1],
    };
    Ok(format!("{major}.{minor}.{patch}"))
}

#[cfg(test)]
mod tests {
    use super::{Bump, bumped};

    #[test]
    fn a_version_before_one_bumps_a_place_further_right() {
        let all = |version| {
            [Bump::Major, Bump::Minor, Bump::Patch, Bump::None]
                .map(|bump| bumped(version, bump).unwrap())
        };
        assert_eq!(all("1.2.3"), ["2.0.0", "1.3.0", "1.2.4", "1.2.3"]);
        assert_eq!(all("0.2.3"), ["0.3.0", "0.2.4", "0.2.4", "0.2.3"]);
        assert_eq!(all("0.0.3"), ["0.0.4", "0.0.4", "0.0.4", "0.0.3"]);
        assert!(bumped("1.0.0-rc.1", Bump::Patch).is_err());
    }
}
