//! The `[safe]` table of an annotation file; `docs/contracts.md` and `docs/safe-annotations.md` describe it.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::contract_schema::{Failure, StatedFacts, Threads};
use super::library_schema::{CallbackRule, Chain, StatusRule, StructRule};
use super::word::Word;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Safe {
    /// The first paragraphs of the module's docs.
    pub introduction: Option<String>,
    /// The word that C names start with, and that Rust names leave out.
    pub prefix: Option<String>,
    /// The words that end the names of extensions' items, such as `khr`.
    pub vendors: Vec<String>,
    pub typedefs: Typedefs,
    /// Extensions of the library itself, which no platform lists.
    pub unlisted_extensions: Vec<Word>,
    /// The Rust name of a type or of a flag, where the one made from its C name will not do.
    pub names: IndexMap<Word, Word>,
    pub objects: IndexMap<Word, ObjectRule>,
    /// By Rust name: enumerations that have no typedef.
    pub enumerations: IndexMap<Word, EnumerationRule>,
    /// For a type of flags, the only ones that a safe shim passes on.
    pub harmless_flags: IndexMap<Word, Vec<Word>>,
    pub properties: IndexMap<Word, PropertiesRule>,
    /// By Rust name: the kinds of memory that is named by its address.
    pub allocators: IndexMap<Word, AllocatorRule>,
    pub pixels: Pixels,
    pub queries: Queries,
    pub commands: IndexMap<Word, CommandRule>,
    pub structs: IndexMap<Word, StructRule>,
    pub statuses: IndexMap<Word, StatusRule>,
    /// How to get the text of the library's last error.
    pub message: Option<Spanned<Chain>>,
}

/// What the typedefs of integers become.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Typedefs {
    /// Each typedef of this one is a set of flags.
    pub flags: Option<Word>,
    /// Each typedef of this one is a list of properties.
    pub properties: Option<Word>,
    /// The flags of a new queue, which its device checks.
    pub queue_flags: Option<Word>,
    /// These stay numbers, whatever constants they get.
    pub numbers: Vec<Word>,
    /// These are enumerations, wherever their constants come from.
    pub enumerations: Vec<Word>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectRule {
    pub summary: Option<String>,
    /// What the names of commands call it, if not what its type does.
    pub noun: Option<String>,
    /// Where there are no commands to retain and release it, it lives for good.
    pub permanent: bool,
    /// It is not thread-safe: commands take it as `&mut`, and queries do not give a second owner.
    pub exclusive: bool,
    /// A command that takes it, and has no event, is recorded in it to run later.
    pub records: bool,
    /// Commands take it as `&`, even through a pointer that is not `const`.
    pub shared: bool,
    /// The command that destroys it.
    pub freed_by: Option<Word>,
    pub threads: Threads,
    /// How to get the text of its last error.
    pub message: Option<Spanned<Chain>>,
    /// The command that sets the one pointer to user data that all its callbacks get.
    pub user_data_setter: Option<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnumerationRule {
    #[serde(rename = "type")]
    pub ty: Word,
    pub summary: String,
    pub constants: Vec<Word>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PropertiesRule {
    /// The key that names the platform, which every list is given.
    pub platform_key: Option<Word>,
    /// The C type of each key's value; `T[]` is a list that ends in zero. No pointers or handles.
    pub keys: IndexMap<Word, Word>,
    pub handles: Vec<HandleKeys>,
}

/// Keys whose values are handles of one kind. Their setters are unsafe.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HandleKeys {
    /// A pointer, an integer, or a list of objects.
    #[serde(rename = "type")]
    pub ty: Word,
    /// What the caller must hold to.
    #[serde(rename = "unsafe")]
    pub condition: String,
    /// For each key, the name of its setter.
    pub setters: IndexMap<Word, Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AllocatorRule {
    pub summary: String,
    pub free: Word,
    pub copy: Word,
    pub set_argument: Word,
    /// Without it, the memory cannot be mapped.
    pub unmap: Option<Word>,
}

/// The size of a pixel is its channels times their size, unless its type is packed.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pixels {
    pub channels: IndexMap<Word, u8>,
    pub channel_size: IndexMap<Word, u8>,
    pub packed_size: IndexMap<Word, u8>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Queries {
    /// For a C type or an enumeration, the queries that return it, whatever the spec's tables say.
    pub types: IndexMap<Word, Vec<Word>>,
    /// Their handle may be null.
    pub optional: Vec<Word>,
    /// They return a queue, which the driver may have destroyed since it was last used.
    pub weak: Vec<Word>,
    /// The driver reads their buffer, so the runtime answers them, through the method named.
    pub runtime: IndexMap<Word, String>,
    /// They get no getter: they are no queries, or their result has no one type.
    pub untyped: Vec<Word>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandRule {
    /// The fingerprints of the contracts that were reviewed.
    pub reviewed: Vec<String>,
    pub summary: Option<Spanned<String>>,
    /// The method's name.
    pub name: Option<Word>,
    /// What the caller must hold to, if the command cannot be made safe.
    #[serde(rename = "unsafe")]
    pub condition: Option<Spanned<String>>,
    /// What in the runtime calls the command, in place of a shim.
    pub runtime: Option<String>,
    /// The method of the runtime that takes the shim's arguments where a platform lacks the command.
    pub fallback: Option<Word>,
    /// The method of the runtime that is given the shim's arguments first, and may refuse them.
    pub check: Option<Word>,
    /// Why no application calls the command.
    pub no_shim: Option<String>,
    /// Parameters that keep their C types, whatever their shape suggests.
    pub raw: Vec<Word>,
    /// Parameters that are always null.
    pub unused: Vec<Word>,
    /// Parameters that may be null.
    pub optional: Vec<Word>,
    /// For a parameter, the enumeration or C type of its value, of its elements or of its status.
    pub types: IndexMap<Word, Word>,
    /// The allocator that the command's pointers belong to.
    pub memory: Option<Word>,
    /// The kind of memory object that it creates, if its parameters do not show it.
    pub creates: Option<MemoryKind>,
    /// The error code that means an empty list.
    pub empty: Option<Word>,
    /// It waits, which a callback must not.
    pub blocks: bool,
    /// It builds a program, and its errors carry the log.
    pub builds: bool,
    /// Facts about its parameters, by name.
    pub parameters: IndexMap<Word, StatedFacts>,
    pub result: StatedFacts,
    pub failure: Option<Failure>,
    /// The entry of `[safe.statuses]` by which its status is read.
    pub status: Option<Word>,
    /// The contracts of its callbacks, by the parameter's name.
    pub callbacks: IndexMap<Word, CallbackRule>,
    /// A second shim, with a name and a contract of its own. The first can then stay as it is.
    pub also: Option<Box<CommandRule>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MemoryKind {
    Buffer,
    Image,
    Pipe,
}
