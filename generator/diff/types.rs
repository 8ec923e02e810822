//! Compares two types by what they stand for, through any typedefs.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::change::{Findings, Impact, code};
use crate::ir::{Api, DataModel, Length, Primitive, Record, Signature, Type, TypeKind};

/// How far names are followed. What lies deeper is still compared, under its own name.
const MAX_DEPTH: usize = 100;

/// Each comparison gives `None` if there is no difference.
pub struct Comparer<'a> {
    pub old: &'a Api,
    pub new: &'a Api,
    /// Where the ABI must hold: a registry is for every target, and an imported header for one.
    pub models: Vec<DataModel>,
    renamed: HashMap<&'a str, &'a str>,
    known: RefCell<HashMap<Pair<'a>, Option<Impact>>>,
    depth: Cell<usize>,
}

/// An old name, a new name, and how they are used.
type Pair<'a> = (&'a str, &'a str, Place);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    ByValue,
    BehindPointer,
}

/// A type with its typedefs followed.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Void,
    Number(Primitive),
    /// A pointer to the opaque type of this name.
    Handle(&'a str),
    Pointer {
        to: &'a Type,
        is_const: bool,
    },
    Array {
        of: &'a Type,
        length: &'a Length,
    },
    Function(&'a Signature),
    Record(&'a Record),
    Vector {
        element: &'a Type,
        lanes: u64,
    },
    Unknown,
}

impl<'a> Shape<'a> {
    fn of(api: &'a Api, ty: &'a Type) -> Self {
        match api.resolve(ty) {
            Type::Void => Self::Void,
            Type::Primitive(primitive) => Self::Number(*primitive),
            Type::Pointer { to, is_const } => match api.resolve(to) {
                pointee @ Type::Named(tag)
                    if !is_const && api.definition(pointee) == Some(&TypeKind::Opaque) =>
                {
                    Self::Handle(tag)
                }
                _ => Self::Pointer { to, is_const: *is_const },
            },
            Type::Array { of, length } => Self::Array { of, length },
            Type::Function(signature) => Self::Function(signature),
            Type::Record(record) => Self::Record(record),
            named @ Type::Named(_) => {
                api.definition(named).map_or(Self::Unknown, |kind| Self::of_definition(api, kind))
            }
        }
    }

    pub fn of_definition(api: &'a Api, kind: &'a TypeKind) -> Self {
        match kind {
            TypeKind::Alias(ty) => Self::of(api, ty),
            TypeKind::Handle { tag } => Self::Handle(tag),
            TypeKind::Record(record) => Self::Record(record),
            TypeKind::Vector { element, lanes } => Self::Vector { element, lanes: *lanes },
            TypeKind::Opaque | TypeKind::External => Self::Unknown,
        }
    }

    /// Whether Rust tells such types apart by name.
    fn is_nominal(self) -> bool {
        matches!(self, Self::Record(_) | Self::Vector { .. } | Self::Unknown)
    }
}

impl<'a> Comparer<'a> {
    /// `renamed` gives the new name of each type that has one.
    pub fn new(old: &'a Api, new: &'a Api, renamed: HashMap<&'a str, &'a str>) -> Self {
        let mut models: Vec<_> =
            [old, new].iter().flat_map(|api| &api.import).map(|import| import.model).collect();
        if models.is_empty() {
            models = DataModel::ALL.to_vec();
        }
        Self { old, new, models, renamed, known: RefCell::default(), depth: Cell::new(0) }
    }

    pub fn types(&self, old: &'a Type, new: &'a Type) -> Option<Impact> {
        self.types_in(Place::ByValue, old, new)
    }

    /// Adds a finding if the type of `what`, such as a field, differs.
    pub fn note_type(&self, findings: &mut Findings, what: &str, old: &'a Type, new: &'a Type) {
        let Some(impact) = self.types(old, new) else { return };
        let (before, after) = (self.old.c_declarator(old, ""), self.new.c_declarator(new, ""));
        let was = spelled_out(self.old, old);
        let is = spelled_out(self.new, new);
        let detail = if before != after {
            format!("{what} changes from {} to {}", code(before), code(after))
        } else if was != is {
            format!(
                "{what} is still {}, which goes from {} to {}",
                code(after),
                code(was),
                code(is)
            )
        } else {
            format!("{what} is still {}, whose definition has changed", code(after))
        };
        findings.add(impact, detail);
    }

    fn types_in(&self, place: Place, old: &'a Type, new: &'a Type) -> Option<Impact> {
        let (Some(old_name), Some(new_name)) = (old.name(), new.name()) else {
            let respelled = (old.name().or(new.name())).map(|_| Impact::Compatible);
            return self.meanings(place, old, new).max(respelled);
        };
        let impact =
            self.remembering((old_name, new_name, place), || self.meanings(place, old, new));
        if self.new_name(old_name) == new_name {
            // What is harmless is reported once, for the type itself.
            impact.filter(|&impact| impact != Impact::Compatible)
        } else {
            impact.max(Some(Impact::Compatible))
        }
    }

    /// Compares each pair of names once, which also ends the recursion of linked records.
    fn remembering(
        &self,
        key: Pair<'a>,
        compare: impl FnOnce() -> Option<Impact>,
    ) -> Option<Impact> {
        if let Some(&impact) = self.known.borrow().get(&key) {
            return impact;
        }
        if self.depth.get() == MAX_DEPTH {
            return (self.new_name(key.0) != key.1).then_some(Impact::Abi);
        }
        self.known.borrow_mut().insert(key, None);
        self.depth.update(|depth| depth + 1);
        let impact = compare();
        self.depth.update(|depth| depth - 1);
        self.known.borrow_mut().insert(key, impact);
        impact
    }

    fn meanings(&self, place: Place, old: &'a Type, new: &'a Type) -> Option<Impact> {
        let (old_shape, new_shape) = (Shape::of(self.old, old), Shape::of(self.new, new));
        let names = self.old.resolve(old).name().zip(self.new.resolve(new).name());
        let Some((old_name, new_name)) =
            names.filter(|_| old_shape.is_nominal() && new_shape.is_nominal())
        else {
            return self.shapes(old_shape, new_shape);
        };
        if !self.is_one_type(old_name, new_name) {
            return match (old_shape, new_shape) {
                (Shape::Unknown, _) | (_, Shape::Unknown) => Some(Impact::Abi),
                _ => self.shapes(old_shape, new_shape).max(Some(Impact::Source)),
            };
        }
        // The type has its own entry. Its users change only if they hold it by value.
        match place {
            Place::ByValue => self.shapes(old_shape, new_shape).filter(|&i| i == Impact::Abi),
            Place::BehindPointer => None,
        }
    }

    fn new_name<'n>(&'n self, old_name: &'n str) -> &'n str {
        self.renamed.get(old_name).copied().unwrap_or(old_name)
    }

    /// Whether two names are of one type, also if one of them is a typedef on the other side.
    fn is_one_type(&self, old_name: &str, new_name: &str) -> bool {
        let leads_to =
            |api: &Api, from: &str, to: &str| api.resolve(&Type::named(from)).name() == Some(to);
        leads_to(self.new, self.new_name(old_name), new_name)
            || leads_to(self.old, new_name, old_name)
    }

    pub fn shapes(&self, old: Shape<'a>, new: Shape<'a>) -> Option<Impact> {
        use Shape::*;
        match (old, new) {
            (Void, Void) | (Unknown, Unknown) => None,
            (Number(old), Number(new)) => self.numbers(old, new),
            (Handle(old), Handle(new)) => self.handles(old, new),
            (Pointer { to: old, is_const: was_const }, Pointer { to: new, is_const }) => {
                self.pointees(old, new).max((was_const != is_const).then_some(Impact::Source))
            }
            (Handle(tag), Pointer { to, is_const }) => {
                handle_as_pointer(self.new.resolve(to), is_const, |name| {
                    self.is_one_type(tag, name)
                })
            }
            (Pointer { to, is_const }, Handle(tag)) => {
                handle_as_pointer(self.old.resolve(to), is_const, |name| {
                    self.is_one_type(name, tag)
                })
            }
            (Handle(_) | Pointer { .. }, Number(number))
            | (Number(number), Handle(_) | Pointer { .. }) => {
                self.numbers(Primitive::Uintptr, number).max(Some(Impact::Source))
            }
            (Array { of: old, length: old_length }, Array { of: new, length }) => {
                self.types(old, new).max(self.lengths(old_length, length))
            }
            (Function(old), Function(new)) => self.signatures(old, new).impact,
            (Record(old), Record(new)) => self.records(old, new).impact,
            (Vector { element: old, lanes: old_lanes }, Vector { element: new, lanes }) => {
                self.types(old, new).max((old_lanes != lanes).then_some(Impact::Abi))
            }
            (Vector { element, lanes }, Record(record)) => {
                Some(self.vector_as_record((self.old, element, lanes), (self.new, record)))
            }
            (Record(record), Vector { element, lanes }) => {
                Some(self.vector_as_record((self.new, element, lanes), (self.old, record)))
            }
            // Programs could only point to it, and still can.
            (Unknown, _) => Some(Impact::Compatible),
            (_, Unknown) => Some(Impact::Source),
            _ => Some(Impact::Abi),
        }
    }

    fn pointees(&self, old: &'a Type, new: &'a Type) -> Option<Impact> {
        if (*self.old.resolve(old) == Type::Void) != (*self.new.resolve(new) == Type::Void) {
            return Some(Impact::Source);
        }
        self.types_in(Place::BehindPointer, old, new)
    }

    /// A library that expects one kind of object cannot use another.
    fn handles(&self, old_tag: &str, new_tag: &str) -> Option<Impact> {
        let has_tag = |api: &Api, name: &str, tag: &str| {
            matches!(api.definition(api.resolve(&Type::named(name))),
                Some(TypeKind::Handle { tag: own }) if own == tag)
        };
        let only_the_tag_changed = || {
            self.old.types.names().any(|name| {
                has_tag(self.old, name, old_tag) && has_tag(self.new, self.new_name(name), new_tag)
            })
        };
        (self.new_name(old_tag) != new_tag && !only_the_tag_changed()).then_some(Impact::Abi)
    }

    pub fn numbers(&self, old: Primitive, new: Primitive) -> Option<Impact> {
        let resized = self.models.iter().any(|&model| old.size(model) != new.size(model));
        if old == new {
            None
        } else if resized || old.is_float() != new.is_float() {
            Some(Impact::Abi)
        } else if in_rust(old) != in_rust(new) {
            Some(Impact::Source)
        } else {
            Some(Impact::Compatible)
        }
    }

    fn lengths(&self, old: &Length, new: &Length) -> Option<Impact> {
        let count = |api: &Api, length: &Length, model| match length {
            Length::Fixed(count) => Some(i128::from(*count)),
            Length::Constant(name) => api.constants.get(name)?.value.integer(model),
            Length::Unspecified => Some(0),
        };
        if self.models.iter().any(|&m| count(self.old, old, m) != count(self.new, new, m)) {
            return Some(Impact::Abi);
        }
        // A header's lengths reach the IR as numbers.
        (old != new && self.old.import.is_none() && self.new.import.is_none())
            .then_some(Impact::Compatible)
    }
}

/// As C text, with the typedefs of the type and of what it points to or holds looked up.
fn spelled_out(api: &Api, ty: &Type) -> String {
    let mut ty = api.resolve(ty).clone();
    if let Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } = &mut ty {
        **inner = api.resolve(inner).clone();
    }
    api.c_declarator(&ty, "")
}

/// A handle stays what it is when the type that it points to gains or loses its definition.
fn handle_as_pointer(
    pointee: &Type,
    is_const: bool,
    is_tag: impl Fn(&str) -> bool,
) -> Option<Impact> {
    match pointee {
        Type::Named(name) if is_tag(name) => is_const.then_some(Impact::Source),
        Type::Void => Some(Impact::Source),
        _ => Some(Impact::Abi),
    }
}

/// One of the C types that are the same Rust type on every target.
pub fn in_rust(primitive: Primitive) -> Primitive {
    use Primitive::*;
    match primitive {
        SignedChar => I8,
        UnsignedChar => U8,
        Short => I16,
        UnsignedShort => U16,
        Int => I32,
        UnsignedInt => U32,
        LongLong => I64,
        UnsignedLongLong => U64,
        Uintptr => Size,
        Ssize | Ptrdiff => Intptr,
        other => other,
    }
}
