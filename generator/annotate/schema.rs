//! The format of an annotation file; `docs/annotations.md` describes it for users.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::texts::TextTable;
use super::topics::TopicRule;
pub use super::word::Word;

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tables {
    pub library: Option<Library>,
    pub reference: Option<ReferencePages>,
    pub errors: Option<Errors>,
    pub commands: Commands,
    pub extensions: IndexMap<Word, super::extensions::ExtensionRule>,
    pub types: Types,
    pub constants: Vec<ConstantRule>,
    pub macros: Vec<MacroRule>,
    pub companions: Vec<Companion>,
    pub docs: TextTable,
    pub instead: TextTable,
    pub topics: Vec<TopicRule>,
    pub safe: Option<super::safe_schema::Safe>,
}

/// What the library is called.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    /// In prose.
    pub title: Word,
    /// The files that the loader tries, in order.
    pub open: PerSystem<Vec<String>>,
    /// What the static style links against.
    pub link: PerSystem<Link>,
    pub gateway: Option<Gateway>,
}

/// Two functions through which some builds of the library give their commands.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gateway {
    /// `void start(void)`, which is called first.
    pub start: Word,
    /// `void *lookup(const char *name)`.
    pub lookup: Word,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerSystem<T> {
    pub windows: T,
    pub apple: T,
    pub android: T,
    /// Linux, and every other system.
    pub unix: T,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// As with `-lNAME`.
    Library(String),
    /// A shared object by its whole name, which needs no development package.
    File(String),
    /// A DLL, with no import library.
    Dll(String),
    Framework(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReferencePages {
    /// A page's address is this, its name, and `.html`.
    pub url: Word,
    /// The versions and extensions whose commands have pages. Each such extension has one too.
    pub providers: Vec<Word>,
    /// Their commands that have none.
    #[serde(default)]
    pub except: Vec<Word>,
    /// Other commands that have pages.
    #[serde(default)]
    pub commands: Vec<Word>,
    /// The types that have pages.
    #[serde(default)]
    pub types: Vec<Word>,
}

/// How commands report failure.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Errors {
    #[serde(rename = "type")]
    pub ty: Word,
    /// The parameter through which a command that returns something else gives its code.
    pub out_parameter: String,
    /// The code for calling a command that the library lacks.
    pub missing_command: Word,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Commands {
    /// The commands that look an extension's command up by name, best first.
    pub extension_lookup: Vec<Word>,
    /// Commands of extensions that every library exports.
    pub exported: Vec<Word>,
    /// Core commands that libraries in common use do not export yet.
    pub recent: Vec<Word>,
    /// The major and minor number of the latest version whose commands every library exports.
    pub baseline: Option<[u32; 2]>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Types {
    /// The C type of each name that another header defines.
    pub external: IndexMap<Word, Word>,
    /// Names from other headers that are only pointed to.
    pub opaque: Vec<Word>,
    /// Typedefs for numbers of any meaning. Their constants form no enumeration.
    pub general: Vec<Word>,
    pub vectors: Option<Vectors>,
}

/// Adds a type for each element and count, named by the two: `cl_float4`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vectors {
    pub elements: Vec<Word>,
    pub lanes: Vec<Spanned<u8>>,
}

/// Gives constants a type. A later rule overrides an earlier one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConstantRule {
    #[serde(rename = "type")]
    pub ty: Word,
    #[serde(default)]
    pub names: Vec<Word>,
    #[serde(default)]
    pub groups: Vec<Word>,
    /// The type is one more that takes the constants, and they keep their own.
    #[serde(default)]
    pub also: bool,
    /// The constants are error codes.
    #[serde(default)]
    pub error_codes: bool,
}

/// Gives macros the type of their parameters and result.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MacroRule {
    #[serde(rename = "type")]
    pub ty: Word,
    pub names: Vec<Word>,
}

/// Items that a command needs although its signature does not show it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Companion {
    pub commands: Vec<Word>,
    pub items: Vec<Word>,
}
