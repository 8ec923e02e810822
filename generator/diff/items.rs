//! Compares the declarations of two items.

use std::mem::discriminant;

use super::change::{Findings, Impact, code};
use super::types::{Comparer, Shape, in_rust};
use crate::ir::{
    Api, Constant, DataModel, Expr, Item, Macro, Primitive, Signature, Type, TypeDef, TypeKind,
    Value, Variable, c_value,
};

impl<'a> Comparer<'a> {
    /// Leaves aside their names, and what provides them.
    pub fn items(&self, old: Item<'a>, new: Item<'a>) -> Findings {
        let mut findings = match (old, new) {
            (Item::Type(old), Item::Type(new)) => self.definitions(old, new),
            (Item::Constant(old), Item::Constant(new)) => self.constants(old, new),
            (Item::Macro(old), Item::Macro(new)) => self.macros(old, new),
            (Item::Command(old), Item::Command(new)) => {
                let mut findings = self.signatures(&old.signature, &new.signature);
                match (&old.forward, &new.forward) {
                    (None, Some(_)) => {
                        findings.add(Impact::Abi, "becomes a macro, and has no symbol")
                    }
                    (Some(_), None) => findings.add(Impact::Compatible, "is no longer a macro"),
                    (old, new) if old != new => findings.add(Impact::Abi, "it makes another call"),
                    _ => {}
                }
                findings
            }
            (Item::Variable(old), Item::Variable(new)) => self.variables(old, new),
            _ => Findings::of(Impact::Abi),
        };
        let (before, after) = (self.old.symbol(old.name()), self.new.symbol(new.name()));
        let is_linked = matches!(old, Item::Command(_) | Item::Variable(_));
        if is_linked && old.name() == new.name() && before != after {
            let detail = format!("its symbol changes from {} to {}", code(before), code(after));
            findings.add(Impact::Abi, detail);
        }
        findings
    }

    fn definitions(&self, old: &'a TypeDef, new: &'a TypeDef) -> Findings {
        let before = Shape::of_definition(self.old, &old.kind);
        let after = Shape::of_definition(self.new, &new.kind);
        let mut findings = Findings::default();
        match (&old.kind, &new.kind, before, after) {
            (TypeKind::Alias(old), TypeKind::Alias(new), ..) => {
                match (self.types(old, new), callback(old).zip(callback(new))) {
                    (Some(_), Some((old, new))) => findings = self.signatures(old, new),
                    _ => self.note_type(&mut findings, "what it stands for", old, new),
                }
            }
            (.., Shape::Record(old), Shape::Record(new)) => findings = self.records(old, new),
            (.., Shape::Handle(old), Shape::Handle(new)) if old != new => {
                let detail = format!("points to {}, no longer to {}", code(new), code(old));
                findings.add(Impact::Source, detail);
            }
            _ => findings.impact = self.shapes(before, after),
        }
        if discriminant(&old.kind) != discriminant(&new.kind) {
            let detail = format!("was {}, and is now {}", describe(old), describe(new));
            findings.add(Impact::Compatible, detail);
        }
        findings
    }

    fn variables(&self, old: &'a Variable, new: &'a Variable) -> Findings {
        let mut findings = Findings::default();
        self.note_type(&mut findings, "its type", &old.ty, &new.ty);
        match (old.is_const, new.is_const) {
            (false, true) => findings.add(Impact::Abi, "becomes read-only"),
            (true, false) => findings.add(Impact::Source, "is no longer `const`"),
            _ => {}
        }
        findings
    }

    fn constants(&self, old: &'a Constant, new: &'a Constant) -> Findings {
        let mut findings = Findings::default();
        if !self.same_value(old, new) {
            let (before, after) = (code(c_value(old)), code(c_value(new)));
            findings.add(Impact::Abi, format!("its value changes from {before} to {after}"));
        }
        let (before, after) = (self.rust_types(self.old, old), self.rust_types(self.new, new));
        // Hints come and go with comments, so only a contradiction between them is a change.
        if !before.is_empty() && !after.is_empty() && !before.iter().any(|ty| after.contains(ty)) {
            let name =
                |own: &Constant| code(own.types.first().map_or(own.c_type.c_name(), |ty| ty));
            let detail = match (name(old), name(new)) {
                (before, after) if before == after => format!("its type {after} has changed"),
                (before, after) => format!("its type changes from {before} to {after}"),
            };
            findings.add(Impact::Source, detail);
        }
        findings
    }

    /// The types that a constant may have. In a registry, that of an integer literal is notation.
    fn rust_types(&self, api: &Api, constant: &Constant) -> Vec<Primitive> {
        let mut types: Vec<_> = declared_types(api, constant).collect();
        let both_imported = self.old.import.is_some() && self.new.import.is_some();
        if types.is_empty() && (both_imported || constant.c_type.is_float()) {
            types.push(constant.c_type);
        }
        types.into_iter().map(in_rust).collect()
    }

    /// As a `uint32_t`, -1 is 0xFFFFFFFF.
    pub fn same_value(&self, old: &Constant, new: &Constant) -> bool {
        let size = |model| {
            let types = declared_types(self.old, old).chain(declared_types(self.new, new));
            types.map(|ty| ty.size(model)).max().unwrap_or(8)
        };
        let same_on =
            |&model: &DataModel| match (old.value.integer(model), new.value.integer(model)) {
                (Some(a), Some(b)) => {
                    a == b || a.abs_diff(b) == 1 << (8 * size(model)) && a.min(b) < 0
                }
                _ => old.value == new.value,
            };
        self.models.iter().all(same_on)
    }

    fn macros(&self, old: &'a Macro, new: &'a Macro) -> Findings {
        let mut findings = Findings::default();
        if old.parameters.len() != new.parameters.len() {
            let (before, after) = (old.parameters.len(), new.parameters.len());
            findings.add(Impact::Source, format!("takes {after} arguments, no longer {before}"));
        } else if old.parameters != new.parameters {
            findings.add(Impact::Compatible, "its parameters are renamed");
        }
        if steps(self.old, &old.body) != steps(self.new, &new.body) {
            findings.add(Impact::Abi, "it computes something else");
        }
        findings
    }
}

fn declared_types(api: &Api, constant: &Constant) -> impl Iterator<Item = Primitive> {
    constant.types.iter().filter_map(|name| api.primitive(&Type::named(name)))
}

fn callback(ty: &Type) -> Option<&Signature> {
    match ty {
        Type::Function(signature) => Some(signature),
        Type::Pointer { to, .. } => match &**to {
            Type::Function(signature) => Some(signature),
            _ => None,
        },
        _ => None,
    }
}

fn describe(definition: &TypeDef) -> &'static str {
    match definition.kind {
        TypeKind::Alias(_) => "a typedef",
        TypeKind::Handle { .. } => "a handle",
        TypeKind::Record(_) => "a struct or union",
        TypeKind::Opaque => "opaque",
        TypeKind::External => "defined elsewhere",
        TypeKind::Vector { .. } => "a vector",
    }
}

/// An operator or operand of a macro's body, with constants and typedefs looked up.
#[derive(PartialEq)]
enum Step<'a> {
    Value(Value),
    Parameter(usize),
    Unary(&'static str),
    Binary(&'static str),
    Cast(Option<Primitive>),
    Conditional,
    Use(&'a str),
}

fn steps<'a>(api: &'a Api, body: &'a Expr) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    let mut parts_to_skip = 0;
    body.walk(&mut |expr| {
        if parts_to_skip > 0 {
            parts_to_skip -= 1;
            return;
        }
        // A header spells out the constants that a registry names.
        if let Some(value) = crate::read::c::constant_value(expr, api) {
            expr.walk(&mut |_| parts_to_skip += 1);
            parts_to_skip -= 1;
            return steps.push(Step::Value(value));
        }
        steps.push(match expr {
            Expr::Integer(value, _) => Step::Value(Value::Integer((*value).into())),
            Expr::Float(value, _) => Step::Value(Value::Float(*value)),
            Expr::Constant(name) => match api.constants.get(name) {
                Some(constant) => Step::Value(constant.value.clone()),
                None => Step::Use(name),
            },
            Expr::Parameter(position) => Step::Parameter(*position),
            Expr::Unary(operator, _) => Step::Unary(operator.symbol()),
            Expr::Binary(_, operator, _) => Step::Binary(operator.symbol()),
            Expr::Cast(ty, _) => Step::Cast(api.primitive(ty).map(in_rust)),
            Expr::Conditional { .. } => Step::Conditional,
            Expr::Call(name, _) => Step::Use(name),
        });
    });
    steps
}
