//! Proposes a role for each parameter, from its type, its name and its neighbours.

use super::Inputs;
use super::group::{Group, Outcome, Position};
use super::types::Types;
use super::value::{Class, RuntimeStruct, Value};
use crate::annotate::safe_schema::{CommandRule, MemoryKind};
use crate::annotate::schema::Word;
use crate::ir::{Command, Primitive, Type, TypeKind};
use crate::read;

pub struct Shape {
    pub receiver: Class,
    pub groups: Vec<Group>,
    pub outcome: Outcome,
}

/// The parameters of one command, as they are given roles.
pub struct Shaper<'p, 'a> {
    pub inputs: &'p Inputs<'a>,
    pub types: &'p Types<'a>,
    pub command: &'a Command,
    pub rule: &'p CommandRule,
    pub groups: Vec<Group>,
    /// Set by the shapes that say more than the C result does.
    pub outcome: Option<Outcome>,
    /// The memory objects that are used as arrays.
    pub buffers: Vec<Position>,
    is_free: Vec<bool>,
}

impl<'p, 'a> Shaper<'p, 'a> {
    pub fn shape(
        inputs: &'p Inputs<'a>,
        types: &'p Types<'a>,
        command: &'a Command,
        rule: &'p CommandRule,
    ) -> Shape {
        let is_free = vec![true; command.signature.parameters.len()];
        let (groups, buffers) = (Vec::new(), Vec::new());
        let mut shaper =
            Self { inputs, types, command, rule, groups, outcome: None, buffers, is_free };
        shaper.annotated();
        shaper.groups();
        let receiver = shaper.receiver();
        while let Some(at) = shaper.take_where(|_, _| true) {
            shaper.groups.push(shaper.single(at));
        }
        let outcome = shaper.outcome.take().unwrap_or_else(|| shaper.plain_outcome());
        Shape { receiver, groups: shaper.groups, outcome }
    }

    /// Keeps what `shape` does only if the whole of it fits.
    pub fn attempt(&mut self, shape: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before =
            (self.is_free.clone(), self.groups.len(), self.buffers.len(), self.outcome.clone());
        let fits = shape(self).is_some();
        if !fits {
            self.groups.truncate(before.1);
            self.buffers.truncate(before.2);
            (self.is_free, self.outcome) = (before.0, before.3);
        }
        fits
    }

    /// Tries `shape` at each parameter that has no role yet.
    pub fn attempt_at_each(&mut self, shape: fn(&mut Self, Position) -> Option<()>) {
        for at in 0..self.count() {
            if self.is_free[at] {
                self.attempt(|shaper| shape(shaper, at));
            }
        }
    }

    /// How many parameters there are.
    pub fn count(&self) -> usize {
        self.is_free.len()
    }

    pub fn name(&self, at: Position) -> &'a str {
        self.command.signature.parameters[at].name.as_deref().unwrap_or("")
    }

    pub fn ty(&self, at: Position) -> &'a Type {
        &self.command.signature.parameters[at].ty
    }

    /// The first parameter with no role for which `fits` holds.
    pub fn find(&self, fits: impl Fn(&Self, Position) -> bool) -> Option<Position> {
        (0..self.is_free.len()).find(|&at| self.is_free[at] && fits(self, at))
    }

    pub fn take_where(&mut self, fits: impl Fn(&Self, Position) -> bool) -> Option<Position> {
        self.find(fits).inspect(|&at| self.is_free[at] = false)
    }

    pub fn take(&mut self, name: &str, fits: impl Fn(&Self, Position) -> bool) -> Option<Position> {
        self.take_where(|shaper, at| shaper.name(at) == name && fits(shaper, at))
    }

    pub fn take_at(
        &mut self,
        position: Position,
        fits: impl Fn(&Self, Position) -> bool,
    ) -> Option<Position> {
        self.take_where(|shaper, at| at == position && fits(shaper, at))
    }

    pub fn add(&mut self, group: Group) -> Option<()> {
        self.groups.push(group);
        Some(())
    }

    pub fn has(&self, is_wanted: impl Fn(&Group) -> bool) -> bool {
        self.groups.iter().any(is_wanted)
    }

    /// What the parameter points to, if it is a pointer with this constness.
    pub fn pointee(&self, at: Position, wanted_const: bool) -> Option<&'a Type> {
        match self.ty(at) {
            Type::Pointer { to, is_const } if *is_const == wanted_const => Some(to),
            _ => None,
        }
    }

    pub fn any_pointee(&self, at: Position) -> Option<&'a Type> {
        self.pointee(at, true).or_else(|| self.pointee(at, false))
    }

    pub fn is_size(&self, at: Position) -> bool {
        *self.ty(at) == Type::Primitive(Primitive::Size)
    }

    pub fn is_sizes(&self, at: Position) -> bool {
        self.pointee(at, true) == Some(&Type::Primitive(Primitive::Size))
    }

    pub fn is_size_out(&self, at: Position) -> bool {
        self.pointee(at, false) == Some(&Type::Primitive(Primitive::Size))
    }

    pub fn is_address(&self, at: Position) -> bool {
        self.any_pointee(at) == Some(&Type::Void)
    }

    pub fn is_u32(&self, ty: &Type) -> bool {
        self.value(ty) == Some(Value::Number(Primitive::U32))
    }

    pub fn is_count(&self, at: Position) -> bool {
        (self.name(at).starts_with("num_") || self.name(at) == "count")
            && (self.is_u32(self.ty(at)) || self.is_size(at))
    }

    pub fn is_object(&self, ty: &Type, class: &Class) -> bool {
        self.types.object(ty).is_some_and(|object| object.class == *class)
    }

    pub fn value(&self, ty: &Type) -> Option<Value> {
        self.types.value(self.inputs, ty, &self.command.name)
    }

    pub fn is_listed(&self, words: &[Word], at: Position) -> bool {
        words.iter().any(|word| word.get_ref() == self.name(at))
    }

    /// The type that the annotations give to what the parameter carries.
    pub fn annotated_value(&self, at: Position) -> Option<Value> {
        let (_, ty) = self.rule.types.iter().find(|(word, _)| word.get_ref() == self.name(at))?;
        self.value(&read::c::type_name(ty.get_ref()).ok()?).filter(Value::is_scalar)
    }

    fn annotated(&mut self) {
        while let Some(at) = self.take_where(|shaper, at| shaper.is_listed(&shaper.rule.raw, at)) {
            self.groups.push(Group::Raw { at });
        }
        let is_unused = |shaper: &Self, at| {
            shaper.is_listed(&shaper.rule.unused, at) && shaper.any_pointee(at).is_some()
        };
        while let Some(at) = self.take_where(is_unused) {
            self.groups.push(Group::Unused { at });
        }
    }

    pub fn has_code(&self) -> bool {
        self.inputs.returns_status(self.command)
            || self.has(|group| matches!(group, Group::ErrorOut { .. }))
    }

    fn class(&self, at: Position) -> Option<Class> {
        let object = self.types.object(self.ty(at))?;
        Some(match self.name(at) {
            _ if object.class != Class::Memory(None) => object.class.clone(),
            _ if self.buffers.contains(&at) => Class::Memory(Some(MemoryKind::Buffer)),
            name if name.ends_with("image") => Class::Memory(Some(MemoryKind::Image)),
            name if name.ends_with("pipe") => Class::Memory(Some(MemoryKind::Pipe)),
            _ => object.class.clone(),
        })
    }

    /// The first object that must be given. A command with none belongs to the platform.
    fn receiver(&mut self) -> Class {
        let is_required = |shaper: &Self, at| {
            shaper.class(at).is_some() && !shaper.is_listed(&shaper.rule.optional, at)
        };
        let at = self.take_where(is_required);
        self.groups.extend(at.map(|at| Group::Receiver { at }));
        at.and_then(|at| self.class(at)).unwrap_or(Class::Platform)
    }

    fn single(&self, at: Position) -> Group {
        if let (Some(class), Some(object)) = (self.class(at), self.types.object(self.ty(at))) {
            let is_optional = self.is_listed(&self.rule.optional, at)
                && !class.is_memory()
                && !object.is_exclusive;
            return Group::Object { at, class, is_optional, is_exclusive: object.is_exclusive };
        }
        let value = |ty: Option<&Type>| ty.and_then(|ty| self.value(ty));
        let has_own_result = self
            .has(|group| matches!(group, Group::Query { .. } | Group::ListOut { .. }))
            || self.outcome.is_some()
            || !self.has_code();
        match (
            self.annotated_value(at).or_else(|| self.value(self.ty(at))),
            value(self.pointee(at, true)),
            value(self.pointee(at, false)),
        ) {
            (Some(value), ..) if value.is_scalar() && self.any_pointee(at).is_none() => {
                Group::Value { at, value }
            }
            (_, Some(Value::Number(Primitive::Char)), _) => Group::Text { at },
            (_, Some(Value::Runtime(name @ RuntimeStruct::ImageFormat)), _) => {
                Group::Reference { at, value: Value::Runtime(name) }
            }
            (_, Some(Value::Raw(ty)), _) if self.is_plain_struct(&ty) => {
                Group::Reference { at, value: Value::Raw(ty) }
            }
            (_, _, Some(value))
                if value.is_scalar()
                    && value != Value::Number(Primitive::Char)
                    && !has_own_result =>
            {
                Group::Out { at, value }
            }
            _ => Group::Raw { at },
        }
    }

    /// Whether it is a struct of numbers alone.
    fn is_plain_struct(&self, ty: &Type) -> bool {
        let Some(TypeKind::Record(record)) = self.inputs.api.definition(ty) else {
            return false;
        };
        record.fields.iter().all(|field| self.inputs.api.primitive(&field.ty).is_some())
    }

    fn plain_outcome(&self) -> Outcome {
        let returns = &self.command.signature.returns;
        match self.types.object(returns) {
            _ if self.inputs.returns_status(self.command) => Outcome::Status,
            Some(object) if self.has_code() && object.class != Class::Platform => {
                Outcome::Created(match self.rule.creates {
                    Some(kind) if object.class == Class::Memory(None) => Class::Memory(Some(kind)),
                    _ => object.class.clone(),
                })
            }
            _ if *returns == Type::Void => Outcome::Nothing,
            _ => Outcome::Raw,
        }
    }
}
