//! The names of releases.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// Such as `v3.1.1` or `V2.2-11`. It is safe in a URL, in a path and in quotes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Tag(String);

impl FromStr for Tag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_tag = text.strip_prefix(['v', 'V']).is_some_and(|number| {
            number.starts_with(|c: char| c.is_ascii_digit())
                && number.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c))
                && !number.ends_with(".xml")
        });
        is_tag.then(|| Self(text.to_owned())).ok_or(format!("`{text}` is no tag such as v3.1.1"))
    }
}

impl TryFrom<String> for Tag {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
