//! C names as Rust identifiers. A name changes only where Rust or the generated code has taken it.

use std::sync::LazyLock;

use foldhash::HashMap;

use proc_macro2::{Ident, Span};

use crate::diagnostic::{Error, Origin, Result};
use crate::ir::{Api, Item, Signature, Type, TypeKind};
use crate::select::Selection;

/// Keywords of any edition that may be written `r#name`.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// What no identifier may be, and the variants that a binding would be taken to match.
const TAKEN_EVERYWHERE: &[&str] =
    &["_", "self", "Self", "super", "crate", "None", "Some", "Ok", "Err"];

/// The types, traits and modules that generated code names without a path.
const TAKEN_TYPES: &[&str] = &[
    "bool",
    "str",
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "isize",
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "usize",
    "f32",
    "f64",
    "c_void",
    "c_char",
    "c_schar",
    "c_uchar",
    "c_short",
    "c_ushort",
    "c_int",
    "c_uint",
    "c_long",
    "c_ulong",
    "c_longlong",
    "c_ulonglong",
    "CStr",
    "Option",
    "Result",
    "String",
    "Vec",
    "AsRef",
    "Default",
    "From",
    "FnMut",
    "Send",
    "Sync",
    "Api",
    "Extensions",
    "OpenError",
    "Attempt",
    "Resolver",
    "CharArray",
    "BitFields",
    "BYTE_COUNT",
    "Unaligned",
    "core",
    "std",
    "libloading",
    "Record",
    "linked",
    "untraced",
    "trace",
];

/// The functions and variables of generated code. A constant of such a name would turn a binding
/// into a pattern.
const TAKEN_VALUES: &[&str] = &[
    "size_of",
    "align_of",
    "transmute",
    "by_pointer_width",
    "by_data_model",
    "error_name",
    "CharArray",
    "Unaligned",
    "first_bit",
    "bit_count",
    "nth_bit",
    "bit_place",
    "bit_mask",
    "LIBRARY_NAMES",
    "open_library",
    "address",
    "attempt",
    "attempts",
    "byte",
    "c",
    "cause",
    "code",
    "exported",
    "f",
    "function",
    "library",
    "name",
    "names",
    "path",
    "per_platform",
    "resolve",
    "result",
    "s",
    "value",
    "on_64_bit",
    "on_32_bit",
    "unix_64",
    "windows_64",
    "other_32",
    "x86_unix_32",
];

/// The methods that a table of commands has of its own.
const TAKEN_METHODS: &[&str] = &[
    "open",
    "open_path",
    "open_library",
    "from_resolver",
    "for_platform",
    "linked",
    "has",
    "load",
    "address",
];

/// All of the above. Nearly every name is in none, and one look tells.
static RESERVED: LazyLock<foldhash::HashSet<&str>> = LazyLock::new(|| {
    [KEYWORDS, TAKEN_EVERYWHERE, TAKEN_TYPES, TAKEN_VALUES, TAKEN_METHODS]
        .concat()
        .into_iter()
        .collect()
});

fn escape(name: &str, taken: &[&str]) -> Ident {
    if !RESERVED.contains(name) {
        Ident::new(name, Span::call_site())
    } else if TAKEN_EVERYWHERE.contains(&name) || taken.contains(&name) {
        Ident::new(&format!("{name}_"), Span::call_site())
    } else if KEYWORDS.contains(&name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

/// The identifier of a field, or of anything else with a scope to itself. `name` is a C identifier.
pub fn member(name: &str) -> Ident {
    escape(name, &[])
}

pub fn type_name(name: &str) -> Ident {
    escape(name, TAKEN_TYPES)
}

/// The identifier of a constant, macro or variable.
pub fn value(name: &str) -> Ident {
    escape(name, TAKEN_VALUES)
}

/// The identifier of a command's `extern` declaration.
pub fn function(name: &str) -> Ident {
    escape(name, &["transmute"])
}

/// The identifier of a command's field and method in a table.
pub fn method(name: &str) -> Ident {
    escape(name, TAKEN_METHODS)
}

/// `wanted`, with as many underscores behind it as it takes for `is_taken` to say no.
pub fn unique(mut wanted: String, is_taken: impl Fn(&str) -> bool) -> String {
    while is_taken(&wanted) {
        wanted.push('_');
    }
    wanted
}

/// The name of the type of a pointer to a command.
pub fn function_type(api: &Api, command: &str) -> Ident {
    type_name(&unique(format!("PFN_{command}"), |name| api.types.contains(name)))
}

/// The name of the opaque type that a handle points to.
pub fn handle_target(api: &Api, tag: &str) -> Ident {
    type_name(&unique(tag.to_owned(), |name| api.types.contains(name)))
}

/// An identifier for each of `names`, that differs from the others and shadows no constant.
pub fn parameters<'n>(api: &Api, names: impl Iterator<Item = Option<&'n str>>) -> Vec<Ident> {
    let is_newtype = |name: &str| api.import.iter().any(|own| own.distinct_enums.contains(name));
    let is_value = |name: &str| {
        api.constants.contains(name) || api.variables.contains(name) || is_newtype(name)
    };
    let mut idents: Vec<Ident> = Vec::new();
    for (position, name) in names.enumerate() {
        let wanted = name.map_or_else(|| format!("arg{}", position + 1), str::to_owned);
        let is_taken = |name: &str| {
            ["function", "result", "exported", "per_platform"].contains(&name)
                || is_value(name)
                || name.strip_suffix('_').is_some_and(|stem| is_value(stem) && value(stem) == name)
                || idents.contains(&member(name))
        };
        idents.push(member(&unique(wanted, is_taken)));
    }
    idents
}

pub fn signature_parameters(api: &Api, signature: &Signature) -> Vec<Ident> {
    parameters(api, signature.parameters.iter().map(|parameter| parameter.name.as_deref()))
}

/// Fails if two C names would become one in Rust.
pub fn check_collisions(selection: &Selection<'_>) -> Result<()> {
    let mut types = Scope::default();
    let mut values = Scope::default();
    let mut methods = Scope::default();
    for item in selection.items() {
        let name = item.name();
        let origin = &item.about().origin;
        match item {
            Item::Type(_) => types.claim(type_name(name), name, origin)?,
            Item::Constant(_) | Item::Macro(_) => values.claim(value(name), name, origin)?,
            Item::Variable(_) | Item::Command(_) => {
                values.claim(
                    if let Item::Command(_) = item { function(name) } else { value(name) },
                    name,
                    origin,
                )?;
                methods.claim(method(name), name, origin)?;
            }
        }
        check_fields(item)?;
    }
    Ok(())
}

fn check_fields(item: Item<'_>) -> Result<()> {
    let mut records = Vec::new();
    if let Item::Type(definition) = item
        && let TypeKind::Record(record) = &definition.kind
    {
        records.push(record);
    }
    for ty in item.types() {
        ty.walk(&mut |ty| {
            if let Type::Record(record) = ty {
                records.push(record);
            }
        });
    }
    for record in records {
        let mut fields = Scope::default();
        for name in record.fields.iter().filter_map(|field| field.name.as_deref()) {
            fields.claim(member(name), name, &item.about().origin)?;
        }
    }
    Ok(())
}

/// The Rust identifiers of one namespace, each with the C name that it stands for.
#[derive(Default)]
pub struct Scope<'a>(HashMap<String, &'a str>);

impl<'a> Scope<'a> {
    pub fn claim(&mut self, ident: Ident, c_name: &'a str, origin: &Origin) -> Result<()> {
        match self.0.insert(ident.to_string(), c_name) {
            None => Ok(()),
            Some(other) => Err(Error::at(
                origin,
                format!("`{c_name}` and `{other}` would both be `{ident}` in Rust"),
            )
            .with_help("rename one of them, or leave it out of the selection")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_changes_only_where_it_is_taken() {
        assert_eq!(member("type"), "r#type");
        assert_eq!(member("self"), "self_");
        assert_eq!(member("u8"), "u8");
        assert_eq!(type_name("u8"), "u8_");
        assert_eq!(value("None"), "None_");
        assert_eq!(function("open"), "open");
        assert_eq!(method("open"), "open_");
    }

    #[test]
    fn parameters_all_differ() {
        let names = [Some("arg2"), None, Some("self"), Some("self_"), Some("function")];
        let idents = parameters(&Api::default(), names.into_iter());
        assert_eq!(idents, ["arg2", "arg2_", "self_", "self__", "function_"]);
    }
}
