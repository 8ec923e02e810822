//! Which auto traits a type has. Private fields decide that, so no signature shows a change.
//!
//! Generic parameters are taken to have every trait, and a type of another crate those of its
//! arguments, unless the table below knows it.

use std::collections::HashMap;

use syn::{GenericArgument, GenericParam, Item, PathArguments, Type, TypeParamBound};

use super::canonical::parameter_name;
use super::external::external_name;
use super::resolve::{MAX_CHAIN, Namespace, Resolver, Target};
use super::tree::{DefinitionId, ModuleId, Placed, head};

const NAMES: [&str; 4] = ["Send", "Sync", "UnwindSafe", "RefUnwindSafe"];

/// A bit for each of [`NAMES`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Traits(u8);

const SEND: u8 = 1;
const SYNC: u8 = 2;
const UNWIND_SAFE: u8 = 4;
const REF_UNWIND_SAFE: u8 = 8;
const THREADS: u8 = SEND | SYNC;
const UNWINDING: u8 = UNWIND_SAFE | REF_UNWIND_SAFE;

impl Traits {
    const ALL: Self = Self(THREADS | UNWINDING);

    fn named(path: &syn::Path) -> u8 {
        let last = path.segments.last();
        let index = NAMES.iter().position(|name| last.is_some_and(|last| last.ident == name));
        index.map_or(0, |index| 1 << index)
    }

    fn common(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::ALL, |all, part| Self(all.0 & part.0))
    }

    /// `gives` if this has all of `needs`, and otherwise nothing.
    fn grant(self, needs: u8, gives: u8) -> u8 {
        if self.0 & needs == needs { gives } else { 0 }
    }

    /// Those of a type of the standard library that holds a type with these.
    fn within(self, holder: &str) -> Self {
        let by_reference = self.grant(REF_UNWIND_SAFE, UNWINDING);
        Self(match holder {
            "&" => self.grant(SYNC, THREADS) | by_reference,
            "&mut" => self.0 & !UNWIND_SAFE,
            "*" | "NonNull" | "Rc" => by_reference,
            "Arc" | "Weak" => self.grant(THREADS, THREADS) | by_reference,
            "AtomicPtr" => THREADS | REF_UNWIND_SAFE | by_reference,
            "Mutex" | "Sender" | "SyncSender" => self.grant(SEND, THREADS) | UNWINDING,
            "RwLock" => self.grant(SEND, SEND) | self.grant(THREADS, SYNC) | UNWINDING,
            "Receiver" => self.grant(SEND, SEND) | UNWINDING,
            "Cell" | "RefCell" | "OnceCell" | "UnsafeCell" => self.0 & (SEND | UNWIND_SAFE),
            "MutexGuard" | "RwLockReadGuard" | "RwLockWriteGuard" => {
                self.grant(SYNC, SYNC) | UNWINDING
            }
            _ => self.0,
        })
    }
}

pub struct AutoTraits<'a> {
    resolver: &'a Resolver<'a>,
    /// What an `impl` gives a type, whatever its fields are.
    declared: HashMap<DefinitionId, u8>,
}

/// The search for the traits of one type.
struct Search<'a> {
    all: &'a AutoTraits<'a>,
    /// A type that is still being looked at counts as having every trait, as it does for rustc.
    known: HashMap<(DefinitionId, Vec<Traits>), Traits>,
    depth: usize,
}

struct Place {
    module: ModuleId,
    parameters: HashMap<String, Traits>,
}

impl<'a> AutoTraits<'a> {
    pub fn new(resolver: &'a Resolver<'a>) -> Self {
        let mut declared = HashMap::new();
        for Placed { item, module, .. } in &resolver.tree.impls {
            if let Some((path, _)) = &item.trait_
                && let Some(id) = resolver.definition(*module, &item.self_ty)
            {
                *declared.entry(id).or_default() |= Traits::named(path);
            }
        }
        Self { resolver, declared }
    }

    pub fn of(&self, id: DefinitionId) -> impl Iterator<Item = &'static str> {
        let traits =
            Search { all: self, known: HashMap::new(), depth: 0 }.definition(id, Vec::new());
        NAMES
            .into_iter()
            .enumerate()
            .filter(move |(bit, _)| traits.0 >> bit & 1 == 1)
            .map(|(_, name)| name)
    }
}

impl Search<'_> {
    fn definition(&mut self, id: DefinitionId, arguments: Vec<Traits>) -> Traits {
        let key = (id, arguments);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        self.known.insert(key.clone(), Traits::ALL);
        let Placed { item, module, .. } = &self.all.resolver.tree.definitions[id];
        let parameters =
            head(item).and_then(|head| head.generics).into_iter().flat_map(|own| &own.params);
        let names =
            parameters.filter(|own| !matches!(own, GenericParam::Lifetime(_))).map(parameter_name);
        let arguments = key.1.iter().copied().chain(std::iter::repeat(Traits::ALL));
        let place = Place { module: *module, parameters: names.zip(arguments).collect() };
        let parts: Vec<&Type> = match item {
            Item::Struct(own) => own.fields.iter().map(|field| &field.ty).collect(),
            Item::Union(own) => own.fields.named.iter().map(|field| &field.ty).collect(),
            Item::Enum(own) => {
                own.variants.iter().flat_map(|own| &own.fields).map(|field| &field.ty).collect()
            }
            Item::Type(own) => vec![&own.ty],
            _ => Vec::new(),
        };
        let of_parts = Traits::common(parts.into_iter().map(|ty| self.ty(ty, &place)));
        let traits = Traits(of_parts.0 | self.all.declared.get(&id).copied().unwrap_or(0));
        self.known.insert(key, traits);
        traits
    }

    fn ty(&mut self, ty: &Type, place: &Place) -> Traits {
        if self.depth == MAX_CHAIN {
            return Traits::ALL;
        }
        self.depth += 1;
        let traits = self.by_kind(ty, place);
        self.depth -= 1;
        traits
    }

    fn by_kind(&mut self, ty: &Type, place: &Place) -> Traits {
        match ty {
            Type::Array(syn::TypeArray { elem, .. })
            | Type::Slice(syn::TypeSlice { elem, .. })
            | Type::Group(syn::TypeGroup { elem, .. })
            | Type::Paren(syn::TypeParen { elem, .. }) => self.ty(elem, place),
            Type::Ptr(pointer) => self.ty(&pointer.elem, place).within("*"),
            Type::Reference(own) => self.ty(&own.elem, place).within(if own.mutability.is_some() {
                "&mut"
            } else {
                "&"
            }),
            Type::Tuple(tuple) => Traits::common(tuple.elems.iter().map(|ty| self.ty(ty, place))),
            Type::TraitObject(object) => {
                Traits(object.bounds.iter().fold(0, |all, bound| match bound {
                    TypeParamBound::Trait(bound) => all | Traits::named(&bound.path),
                    _ => all,
                }))
            }
            Type::Path(ty) => self.path(&ty.path, place),
            _ => Traits::ALL,
        }
    }

    fn path(&mut self, path: &syn::Path, place: &Place) -> Traits {
        if let Some(&traits) =
            path.get_ident().and_then(|name| place.parameters.get(&name.to_string()))
        {
            return traits;
        }
        let mut arguments = Vec::new();
        if let Some(PathArguments::AngleBracketed(list)) =
            path.segments.last().map(|last| &last.arguments)
        {
            arguments.extend(list.args.iter().filter_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(self.ty(ty, place)),
                GenericArgument::Lifetime(_) => None,
                _ => Some(Traits::ALL),
            }));
        }
        match self.all.resolver.path(place.module, path, Namespace::Types) {
            Some((Target::Definition(id), _)) => self.definition(id, arguments),
            Some((Target::External(segments), _)) => {
                Traits::common(arguments).within(&external_name(&segments))
            }
            _ => Traits::ALL,
        }
    }
}
