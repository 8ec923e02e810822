//! The headers that the import and ABI suites read.

use std::path::Path;

use clbind::internals::ir::{Api, Recipe};
use clbind::internals::read::Reading;
use clbind::internals::read::header::{self, Imported};
use clbind::{Builder, Style};

pub const MOJOSHADER_HEADER: &str = "/usr/include/mojoshader/mojoshader.h";
pub const ZLIB_HEADER: &str = "/usr/include/zlib.h";

/// Imports all that `header` declares.
pub fn import(header: impl AsRef<Path>, library: &str) -> Imported {
    let headers = vec![header.as_ref().to_str().unwrap().to_owned()];
    let recipe = Recipe { headers, library: library.to_owned(), ..Recipe::default() };
    header::read(&recipe, Path::new("")).unwrap()
}

/// The static and loader styles of all of `api`, as one file.
pub fn raw_bindings(api: &Api) -> String {
    let builder = Builder::new().style(Style::Static).style(Style::Loader).experimental(true);
    let reading = Reading { api: api.clone(), notes: Vec::new() };
    let bindings =
        builder.generate_from(reading, || unreachable!("only the safe style has queries"));
    bindings.unwrap().source().unwrap().to_owned()
}
