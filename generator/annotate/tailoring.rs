//! What a user asks of `sys` beyond its C meaning: types of other crates, newtypes and derives.

use foldhash::{HashMap, HashSet};

use super::Annotated;
use crate::diagnostic::{Error, Note, NoteKind, Origin, Result};
use crate::ir::{
    Api, Constant, Item, Record, RecordKind, Reference, Type, TypeDef, TypeKind, Value,
};
use crate::pattern::Pattern;

/// The options, as the user wrote them.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// Each is `GLOB=RUST_PATH`. The last that matches a type wins.
    pub externs: Vec<String>,
    /// Globs of enums.
    pub newtypes: Vec<String>,
    /// Each is `GLOB=Trait,Trait`.
    pub derives: Vec<String>,
    pub omits_link: bool,
    pub requires_target: bool,
}

/// The wishes, resolved against an API.
#[derive(Default)]
pub struct Tailoring {
    /// The Rust path of each type that another crate defines.
    pub externs: HashMap<String, String>,
    /// Items that get no code: the types that only the definitions of `externs` use, and the
    /// constants that would need those definitions.
    pub unneeded: HashSet<String>,
    /// The paths of the traits to derive for each type.
    pub derives: HashMap<String, Vec<String>>,
    pub omits_link: bool,
    pub requires_target: bool,
}

/// Traits that every struct of the bindings has already.
const ALWAYS_IMPLEMENTED: [&str; 4] = ["Clone", "Copy", "Debug", "Default"];
/// Traits that a type can have only if its fields can be compared.
const COMPARISONS: [&str; 5] = ["PartialEq", "PartialOrd", "Eq", "Ord", "Hash"];

pub fn tailor(annotated: &mut Annotated, wishes: &Wishes, notes: &mut Vec<Note>) -> Result<()> {
    let api = &mut annotated.api;
    let mut externs = HashMap::default();
    for rule in &wishes.externs {
        externs.extend(extern_paths(api, rule)?);
    }
    for glob in &wishes.newtypes {
        let mut enums = enums_matching(api, glob)?;
        enums.retain(|name| !externs.contains_key(name));
        api.import.iter_mut().for_each(|import| import.distinct_enums.extend(enums.clone()));
    }
    if wishes.requires_target && api.import.is_none() {
        return Err(Error::new("--require-target needs an imported header")
            .with_help("a registry's bindings hold on every target"));
    }
    let mut tailoring = Tailoring {
        unneeded: unneeded_items(api, &externs, notes),
        externs,
        derives: HashMap::default(),
        omits_link: wishes.omits_link,
        requires_target: wishes.requires_target,
    };
    tailoring.derives = derives(api, &tailoring, &wishes.derives, notes)?;
    annotated.facts.tailoring = tailoring;
    Ok(())
}

fn split<'r>(rule: &'r str, example: &str) -> Result<(&'r str, &'r str)> {
    let parts = rule.split_once('=').map(|(glob, rest)| (glob.trim(), rest.trim()));
    parts.ok_or_else(|| {
        Error::new(format!("`{rule}` has no `=`")).with_help(format!("write it as in {example}"))
    })
}

fn check_path(path: &str) -> Result<()> {
    let is_plain = path.trim_start_matches("::").split("::").all(crate::read::is_identifier);
    match is_plain && syn::parse_str::<syn::Path>(path).is_ok() {
        true => Ok(()),
        false => Err(Error::new(format!("`{path}` is not a Rust path such as `libc::FILE`"))),
    }
}

fn types_matching<'a>(
    api: &'a Api,
    glob: &str,
    what: &str,
    is_eligible: impl Fn(&TypeDef) -> bool,
) -> Result<Vec<&'a TypeDef>> {
    let nowhere = Origin::default();
    let mut found = Pattern::new(glob, &nowhere)?.find(&api.types);
    found.retain(|definition| is_eligible(definition));
    if found.is_empty() {
        let eligible = api.types.iter().filter(|definition| is_eligible(definition));
        return Err(Error::unknown(&nowhere, what, glob, eligible.map(|own| own.name.as_str())));
    }
    Ok(found)
}

/// After a glob, the path is a module's. After one name it is the type's, unless it can only be a
/// module: a crate's name alone, or the `sys` of other bindings.
fn extern_paths(api: &Api, rule: &str) -> Result<Vec<(String, String)>> {
    let (glob, path) =
        split(rule, "--extern 'cl_*=clbind_opencl::sys' or --extern FILE=libc::FILE")?;
    check_path(path)?;
    let names_type = path.rsplit_once("::").is_some_and(|(_, last)| last != "sys");
    let entry = |definition: &TypeDef| {
        let name = definition.name.clone();
        let path =
            if names_type && name == glob { path.to_owned() } else { format!("{path}::{name}") };
        check_path(&path).map(|()| (name, path))
    };
    types_matching(api, glob, "type matching", |_| true)?.into_iter().map(entry).collect()
}

/// The type's own name, then each name that its typedefs lead to.
fn alias_chain<'a>(api: &'a Api, name: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::successors(Some(name), |name| match &api.types.get(name)?.kind {
        TypeKind::Alias(target) => target.name(),
        _ => None,
    })
}

/// The enums that `glob` names, by their tags or by typedefs.
fn enums_matching(api: &Api, glob: &str) -> Result<Vec<String>> {
    let enum_of = |definition: &TypeDef| {
        let mut chain = alias_chain(api, &definition.name).filter(|_| api.import.is_some());
        chain.find(|name| api.groups.contains(name)).map(str::to_owned)
    };
    let found = types_matching(api, glob, "enum matching", |own| enum_of(own).is_some())?;
    Ok(found.into_iter().filter_map(enum_of).collect())
}

fn unneeded_items(
    api: &Api,
    externs: &HashMap<String, String>,
    notes: &mut Vec<Note>,
) -> HashSet<String> {
    if externs.is_empty() {
        return HashSet::default();
    }
    let extern_types = api.types.iter().filter(|own| externs.contains_key(&own.name));
    let mut behind = reachable(api, extern_types.map(Item::Type).collect(), |_| true);
    behind.retain(|name| !externs.contains_key(name));

    let mut unneeded = HashSet::default();
    for Constant { name, value, about, .. } in &api.constants {
        let Value::Typed { ty, initializer } = value else { continue };
        let is_extern_record =
            |name: &String| externs.contains_key(name) && api.record(&Type::named(name)).is_some();
        let used = reachable_by_value(api, ty);
        if !initializer.is_zero() && used.iter().any(is_extern_record) {
            let message = format!("`{name}` is left out: it fills in a struct of another crate");
            notes.push(Note::new(NoteKind::LeftOut, &about.origin, message));
            unneeded.insert(name.clone());
        }
    }
    let is_root = |item: &Item<'_>| match item {
        Item::Type(own) => !behind.contains(&own.name) && !externs.contains_key(&own.name),
        _ => true,
    };
    let needed =
        reachable(api, api.items().filter(is_root).collect(), |name| !externs.contains_key(name));
    // A type and a value may share a name, so only names that are no value's are listed.
    unneeded.extend(
        behind.into_iter().filter(|name| !needed.contains(name) && !api.constants.contains(name)),
    );
    unneeded
}

/// The names of the types that `pending` use, looking into those that `enters` allows.
fn reachable<'a>(
    api: &'a Api,
    mut pending: Vec<Item<'a>>,
    enters: impl Fn(&str) -> bool,
) -> HashSet<String> {
    let mut found = HashSet::default();
    while let Some(item) = pending.pop() {
        item.for_each_reference(&mut |reference| {
            if let Reference::Type(name) = reference
                && found.insert(name.to_owned())
                && enters(name)
            {
                pending.extend(api.types.get(name).map(Item::Type));
            }
        });
    }
    found
}

/// The names of the types that an object of type `ty` holds, not behind a pointer.
pub fn reachable_by_value(api: &Api, ty: &Type) -> HashSet<String> {
    let mut found = HashSet::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Named(name) if found.insert(name.clone()) => {
                pending.extend(
                    api.types.get(name).into_iter().flat_map(|own| Item::Type(own).types()),
                );
            }
            Type::Array { of, .. } => pending.push(of),
            Type::Record(record) => pending.extend(record.fields.iter().map(|field| &field.ty)),
            _ => {}
        }
    }
    found
}

fn derives(
    api: &Api,
    tailoring: &Tailoring,
    rules: &[String],
    notes: &mut Vec<Note>,
) -> Result<HashMap<String, Vec<String>>> {
    let is_newtype =
        |name: &str| api.import.iter().any(|import| import.distinct_enums.contains(name));
    let bearer_of = |definition: &TypeDef| {
        let mut chain = alias_chain(api, &definition.name);
        let is_record =
            |name| matches!(api.definition(&Type::named(name)), Some(TypeKind::Record(_)));
        let name = chain.find(|&name| is_newtype(name) || is_record(name))?;
        (!tailoring.externs.contains_key(name) && !tailoring.unneeded.contains(name))
            .then(|| name.to_owned())
    };
    let mut wanted = HashMap::<String, Vec<String>>::default();
    for rule in rules {
        let (glob, traits) = split(rule, "--derive 'point*=PartialEq,Eq,Hash'")?;
        let traits: Vec<_> = traits.split(',').map(str::trim).collect();
        traits.iter().try_for_each(|path| check_path(path))?;
        let found = types_matching(api, glob, "struct, union or newtype matching", |own| {
            bearer_of(own).is_some()
        })?;
        for name in found.into_iter().filter_map(bearer_of) {
            let is_built_in = |path: &str| {
                ALWAYS_IMPLEMENTED.contains(&path)
                    || (is_newtype(&name) && COMPARISONS.contains(&path))
            };
            let new: Vec<_> = traits.iter().filter(|path| !is_built_in(path)).collect();
            let list = wanted.entry(name).or_default();
            for &path in new {
                list.extend((!list.iter().any(|own| own == path)).then(|| path.to_owned()));
            }
        }
    }

    let mut granted = wanted.clone();
    for name in COMPARISONS {
        let comparer = Comparer { api, wanted: &wanted, name };
        let asked = api.types.names().filter(|ty| comparer.is_wanted(ty));
        let refused: Vec<_> = asked.filter(|ty| !comparer.can_compare(&Type::named(*ty))).collect();
        for ty in &refused {
            granted.entry((*ty).to_owned()).or_default().retain(|own| own != name);
        }
        if !refused.is_empty() {
            let message = format!(
                "these have fields that `{name}` cannot be derived for: {}",
                refused.join(", ")
            );
            notes.push(Note::new(NoteKind::LeftOut, &Origin::default(), message));
        }
    }
    Ok(granted)
}

/// Decides which types can derive one of [`COMPARISONS`].
struct Comparer<'a> {
    api: &'a Api,
    wanted: &'a HashMap<String, Vec<String>>,
    name: &'a str,
}

impl Comparer<'_> {
    fn is_wanted(&self, ty: &str) -> bool {
        self.wanted.get(ty).is_some_and(|traits| traits.iter().any(|own| own == self.name))
    }

    fn can_compare(&self, ty: &Type) -> bool {
        match (ty, self.api.definition(ty)) {
            (Type::Primitive(primitive), _) => {
                !primitive.is_float() || self.name.starts_with("Partial")
            }
            (Type::Array { of, .. }, _) => self.can_compare(of),
            (_, Some(TypeKind::Alias(target))) => self.can_compare(target),
            (Type::Record(record), _) => self.can_compare_fields(record),
            (Type::Named(name), Some(TypeKind::Record(record))) => {
                self.is_wanted(name) && self.can_compare_fields(record)
            }
            (Type::Pointer { .. }, _) | (_, Some(TypeKind::Handle { .. })) => true,
            _ => false,
        }
    }

    /// Bit-fields and explicit padding are bytes in Rust, whose unused bits must not count.
    fn can_compare_fields(&self, record: &Record) -> bool {
        record.kind == RecordKind::Struct
            && crate::layout::is_naturally_laid_out(self.api, record)
            && record.fields.iter().all(|field| self.can_compare(&field.ty))
    }
}
