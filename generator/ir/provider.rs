//! Versions and extensions: what provides the items.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{is_default, serde_as_text};
use crate::diagnostic::Origin;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    /// Such as `CL_VERSION_1_2`.
    pub name: String,
    pub number: VersionNumber,
    /// What this version adds to the one before.
    pub provides: Vec<Provision>,
    #[serde(skip)]
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: Option<Revision>,
    /// Its ABI may still change between revisions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub experimental: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub depends: Option<Condition>,
    /// The version or extension that took it over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub promoted_to: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub obsoleted_by: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub provides: Vec<Provision>,
    #[serde(skip)]
    pub origin: Origin,
}

/// Items that are provided under one condition. Each name is an item of the API.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provision {
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Condition>,
    pub items: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// A version, an extension, or a macro of the platform such as `_WIN32`.
    Has(String),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider<'a> {
    Version(&'a Version),
    Extension(&'a Extension),
}

impl<'a> Provider<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Version(version) => &version.name,
            Self::Extension(extension) => &extension.name,
        }
    }

    pub fn provisions(self) -> &'a [Provision] {
        match self {
            Self::Version(version) => &version.provides,
            Self::Extension(extension) => &extension.provides,
        }
    }

    /// The names of its items, under whatever condition.
    pub fn items(self) -> impl Iterator<Item = &'a str> {
        self.provisions().iter().flat_map(|provision| &provision.items).map(String::as_str)
    }

    pub fn is_experimental(self) -> bool {
        matches!(self, Self::Extension(extension) if extension.experimental)
    }
}

/// Such as 1.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionNumber {
    pub major: u32,
    pub minor: u32,
}

/// An extension's own version, such as 0.9.8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

fn dotted_numbers<const N: usize>(text: &str) -> Option<[u32; N]> {
    let numbers: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}

impl FromStr for VersionNumber {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [major, minor] =
            dotted_numbers(text).ok_or_else(|| format!("`{text}` is not a version such as 1.2"))?;
        Ok(Self { major, minor })
    }
}

impl FromStr for Revision {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [major, minor, patch] = dotted_numbers(text)
            .ok_or_else(|| format!("`{text}` is not a revision such as 1.0.0"))?;
        Ok(Self { major, minor, patch })
    }
}

impl fmt::Display for VersionNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

serde_as_text!(VersionNumber);
serde_as_text!(Revision);
