//! What each query returns. cl.xml does not say: `cargo xtask regen` takes it from the spec's tables.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::{Error, Result, Source};
use crate::ir::Type;

const FORMAT: u32 = 1;

/// Result types by the name of the query's constant, as the spec writes them: text is `char[]`.
/// A type may be one that the registry does not define, such as `GLenum`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct QueryTypes(pub BTreeMap<String, Type>);

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Deserialize)]
struct Body {
    queries: BTreeMap<String, Type>,
}

impl QueryTypes {
    /// Those of the pinned release.
    pub fn embedded() -> Result<Self> {
        let text = include_str!("../../registry/queries.json");
        Self::parse(&Source::new("registry/queries.json", text))
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Source::read(path)?)
    }

    fn parse(source: &Arc<Source>) -> Result<Self> {
        let invalid = |cause| Error::new(format!("{}: {cause}", source.name));
        let Header { format } = serde_json::from_str(&source.text).map_err(invalid)?;
        if format != FORMAT {
            let name = &source.name;
            return Err(Error::new(format!("{name} has format {format}, and not {FORMAT}")));
        }
        let Body { queries } = serde_json::from_str(&source.text).map_err(invalid)?;
        Ok(Self(queries))
    }

    /// The text of the file: a query on each line, in the order of their names.
    pub fn to_json(&self) -> String {
        let line =
            |(name, ty)| format!("    {}: {}", serde_json::json!(name), serde_json::json!(ty));
        let lines = self.iter().map(line).collect::<Vec<_>>().join(",\n");
        format!("{{\n  \"format\": {FORMAT},\n  \"queries\": {{\n{lines}\n  }}\n}}\n")
    }

    pub fn get(&self, query: &str) -> Option<&Type> {
        self.0.get(query)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Type)> {
        self.0.iter().map(|(name, ty)| (name.as_str(), ty))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_file_is_what_the_writer_writes() {
        let written = QueryTypes::embedded().unwrap().to_json();
        assert_eq!(written, include_str!("../../registry/queries.json"));
    }

    #[test]
    fn a_newer_format_is_refused_before_its_contents_are_read() {
        let source = Source::new("new.json", r#"{"format": 2, "queries": []}"#);
        let error = QueryTypes::parse(&source).unwrap_err();
        assert_eq!(error.to_string(), "new.json has format 2, and not 1");
    }
}
