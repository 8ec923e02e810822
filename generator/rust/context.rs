//! What every style works from.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::render::{Code, Part};
use super::{Route, docs};
use crate::annotate::{Annotated, CommandErrors, Facts};
use crate::ir::{Api, Command, Excerpts, Provider, Reference};
use crate::parallel;
use crate::select::{Section, Selection};

/// The cargo feature behind which a crate keeps experimental extensions.
pub const EXPERIMENTAL_FEATURE: &str = "experimental";

/// Lints that C's names and signatures cannot keep to, and those that any one user's code sets off.
pub const C_LINTS: [&str; 9] = [
    "dead_code",
    "deprecated",
    "non_camel_case_types",
    "non_snake_case",
    "non_upper_case_globals",
    "unused_imports",
    "clippy::too_many_arguments",
    "clippy::type_complexity",
    "clippy::upper_case_acronyms",
];

/// Lints that a header's own names set off once they are methods and parameters.
const HEADER_NAME_LINTS: [&str; 7] = [
    "clippy::disallowed_names",
    "clippy::just_underscores_and_digits",
    "clippy::len_without_is_empty",
    "clippy::misnamed_getters",
    "clippy::new_ret_no_self",
    "clippy::should_implement_trait",
    "clippy::wrong_self_convention",
];

/// What every emitter works from.
pub struct Context<'a> {
    pub api: &'a Api,
    pub facts: &'a Facts,
    pub selection: &'a Selection<'a>,
    pub options: Options,
    /// Empty unless the safe style is wanted.
    pub command_errors: CommandErrors,
    /// Empty unless the spec's prose was asked for.
    pub excerpts: Excerpts,
    /// The name under which doctests find the output. Without it, examples are not tested.
    pub doctest_crate: Option<String>,
    pub(super) pages_by_type: docs::PagesByType<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The output is a crate, whose cargo features choose among what was generated.
    pub has_features: bool,
    /// The output has the `linked` module.
    pub has_linked: bool,
    /// The output has the `loader` module.
    pub has_loader: bool,
    /// The output has the `testing` module, whose harness sees the calls of each table.
    pub has_testing: bool,
    /// Each call is reported to the `trace` module.
    pub trace: bool,
    /// Docs take one line where they can, and constants stand close: a few commands make a short file.
    pub is_compact: bool,
}

impl<'a> Context<'a> {
    pub fn new(annotated: &'a Annotated, selection: &'a Selection<'a>, options: Options) -> Self {
        let Annotated { api, facts, .. } = annotated;
        Self {
            api,
            facts,
            selection,
            options,
            command_errors: CommandErrors::default(),
            excerpts: Excerpts::new(),
            doctest_crate: None,
            pages_by_type: docs::PagesByType::new(api, facts),
        }
    }

    /// The lints to allow for this API's names, besides [`C_LINTS`].
    pub fn name_lints(&self) -> &'static [&'static str] {
        if self.api.import.is_some() { &HEADER_NAME_LINTS } else { &[] }
    }

    pub fn route(&self, command: &Command) -> Route {
        Route::of(command, self.selection, self.facts)
    }

    /// `#[cfg(feature = …)]` in a crate, and nothing in one file.
    pub fn feature_gate(&self, feature: &str) -> TokenStream {
        if self.options.has_features { quote!(#[cfg(feature = #feature)]) } else { quote!() }
    }

    /// The gate for code that uses `item` and stands outside the item's own part.
    pub fn gate(&self, item: Reference<'_>) -> TokenStream {
        match self.selection.section(item).is_some_and(Section::is_experimental) {
            true => self.feature_gate(EXPERIMENTAL_FEATURE),
            false => quote!(),
        }
    }

    /// A part for each section for which `emit` makes any code. They are made in parallel.
    pub fn parts(&self, emit: impl Fn(&Section<'a>) -> Code + Sync) -> Vec<Part> {
        let parts =
            parallel::map(&self.selection.sections, |section| self.part(section, emit(section)));
        parts.into_iter().filter(|part| !part.code.is_empty()).collect()
    }

    fn part(&self, section: &Section<'_>, code: Code) -> Part {
        let (file_stem, title) = match section.provider {
            Some(provider) => (provider.name().to_lowercase(), self.provider_title(provider)),
            None if self.api.versions.is_empty() => {
                ("declarations".to_owned(), self.facts.title.clone())
            }
            None => ("unassigned".to_owned(), "Items of no version or extension".to_owned()),
        };
        Part {
            feature: section.is_experimental().then_some(EXPERIMENTAL_FEATURE),
            ..Part::new(file_stem, title, code)
        }
    }

    /// Such as `OpenCL 1.2` or `cl_khr_fp16`.
    pub fn provider_title(&self, provider: Provider<'_>) -> String {
        match provider {
            Provider::Version(version) => format!("{} {}", self.facts.title, version.number),
            Provider::Extension(extension) => extension.name.clone(),
        }
    }
}

/// A `c"…"` literal. It ends at the first NUL, as C's view of it would.
pub fn c_string(bytes: &[u8]) -> Literal {
    let terminated = [bytes, b"\0"].concat();
    Literal::c_string(std::ffi::CStr::from_bytes_until_nul(&terminated).unwrap_or_default())
}
