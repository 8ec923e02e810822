//! Reads the TOML files that users keep: annotations and configuration.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::diagnostic::{Error, Result, Source};

/// Parses a file whose `format` key must be `format`. `T` does not see that key.
pub fn parse_toml<T: DeserializeOwned>(source: &Arc<Source>, format: u32) -> Result<T> {
    let located = |cause: toml::de::Error| {
        let span = cause.span().unwrap_or_default();
        let error = Error::at(&source.at(span.start), cause.message());
        match source.text.get(span).and_then(|written| correction(cause.message(), written)) {
            Some(meant) => error.with_help(format!("write `{meant}`")),
            None => error,
        }
    };
    let mut table = DeTable::parse(&source.text).map_err(located)?;
    let Some(value) = table.get_mut().remove("format") else {
        return Err(Error::at(&source.at(0), "the file does not say which format it has")
            .with_help(format!("start it with `format = {format}`")));
    };
    let found =
        Spanned::<u32>::deserialize(toml::de::ValueDeserializer::from(value)).map_err(located)?;
    if *found.get_ref() != format {
        let message = format!(
            "the file has format {}, and this clbind reads format {format}",
            found.get_ref()
        );
        let error = Error::at(&source.at(found.span().start), message);
        return Err(if *found.get_ref() > format {
            error.with_help("update clbind")
        } else {
            error
        });
    }
    T::deserialize(Deserializer::from(table)).map_err(located)
}

/// What a value that lacks its quotes or brackets, such as `api = 1.2`, was meant to be.
fn correction(complaint: &str, written: &str) -> Option<String> {
    match complaint.rsplit_once(", expected ")?.1 {
        "a string" if written.parse::<f64>().is_ok() => Some(format!("\"{written}\"")),
        "a sequence" if written.starts_with(['"', '\'']) => Some(format!("[{written}]")),
        _ => None,
    }
}
