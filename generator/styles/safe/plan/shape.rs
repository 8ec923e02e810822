//! Proposes a role for each parameter, from its type, its name and its neighbours.

use super::Inputs;
use super::role::{At, Class, Outcome, Role};
use super::types::{Types, Value, well_known};
use crate::annotate::safe_schema::{CommandRule, MemoryKind};
use crate::annotate::schema::Word;
use crate::ir::{Command, Primitive, Type, TypeKind};
use crate::read;

pub struct Shape {
    pub receiver: Class,
    pub roles: Vec<Role>,
    pub outcome: Outcome,
}

/// The parameters of one command, as they are given roles.
pub struct Shaper<'p, 'a> {
    pub inputs: &'p Inputs<'a>,
    pub types: &'p Types<'a>,
    pub command: &'a Command,
    pub rule: &'p CommandRule,
    pub roles: Vec<Role>,
    /// Set by the shapes that say more than the C result does.
    pub outcome: Option<Outcome>,
    /// The memory objects that are used as arrays.
    pub buffers: Vec<At>,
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
        let (roles, buffers) = (Vec::new(), Vec::new());
        let mut shaper =
            Self { inputs, types, command, rule, roles, outcome: None, buffers, is_free };
        shaper.annotated();
        shaper.groups();
        let receiver = shaper.receiver();
        while let Some(at) = shaper.take_where(|_, _| true) {
            shaper.roles.push(shaper.single(at));
        }
        let outcome = shaper.outcome.take().unwrap_or_else(|| shaper.plain_outcome());
        Shape { receiver, roles: shaper.roles, outcome }
    }

    /// Keeps what `shape` does only if the whole of it fits.
    pub fn attempt(&mut self, shape: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before =
            (self.is_free.clone(), self.roles.len(), self.buffers.len(), self.outcome.clone());
        let fits = shape(self).is_some();
        if !fits {
            self.roles.truncate(before.1);
            self.buffers.truncate(before.2);
            (self.is_free, self.outcome) = (before.0, before.3);
        }
        fits
    }

    /// Tries `shape` at each parameter that has no role yet.
    pub fn attempt_at_each(&mut self, shape: fn(&mut Self, At) -> Option<()>) {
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

    pub fn name(&self, at: At) -> &'a str {
        self.command.signature.parameters[at].name.as_deref().unwrap_or("")
    }

    pub fn ty(&self, at: At) -> &'a Type {
        &self.command.signature.parameters[at].ty
    }

    /// The first parameter with no role for which `fits` holds.
    pub fn find(&self, fits: impl Fn(&Self, At) -> bool) -> Option<At> {
        (0..self.is_free.len()).find(|&at| self.is_free[at] && fits(self, at))
    }

    pub fn take_where(&mut self, fits: impl Fn(&Self, At) -> bool) -> Option<At> {
        self.find(fits).inspect(|&at| self.is_free[at] = false)
    }

    pub fn take(&mut self, name: &str, fits: impl Fn(&Self, At) -> bool) -> Option<At> {
        self.take_where(|shaper, at| shaper.name(at) == name && fits(shaper, at))
    }

    pub fn take_at(&mut self, position: At, fits: impl Fn(&Self, At) -> bool) -> Option<At> {
        self.take_where(|shaper, at| at == position && fits(shaper, at))
    }

    pub fn add(&mut self, role: Role) -> Option<()> {
        self.roles.push(role);
        Some(())
    }

    pub fn has(&self, is_role: impl Fn(&Role) -> bool) -> bool {
        self.roles.iter().any(is_role)
    }

    /// What the parameter points to, if it is a pointer with this constness.
    pub fn pointee(&self, at: At, wanted_const: bool) -> Option<&'a Type> {
        match self.ty(at) {
            Type::Pointer { to, is_const } if *is_const == wanted_const => Some(to),
            _ => None,
        }
    }

    pub fn any_pointee(&self, at: At) -> Option<&'a Type> {
        self.pointee(at, true).or_else(|| self.pointee(at, false))
    }

    pub fn is_size(&self, at: At) -> bool {
        *self.ty(at) == Type::Primitive(Primitive::Size)
    }

    pub fn is_sizes(&self, at: At) -> bool {
        self.pointee(at, true) == Some(&Type::Primitive(Primitive::Size))
    }

    pub fn is_size_out(&self, at: At) -> bool {
        self.pointee(at, false) == Some(&Type::Primitive(Primitive::Size))
    }

    pub fn is_address(&self, at: At) -> bool {
        self.any_pointee(at) == Some(&Type::Void)
    }

    pub fn is_u32(&self, ty: &Type) -> bool {
        self.value(ty) == Some(Value::Number(Primitive::U32))
    }

    pub fn is_count(&self, at: At) -> bool {
        (self.name(at).starts_with("num_") || self.name(at) == "count")
            && (self.is_u32(self.ty(at)) || self.is_size(at))
    }

    pub fn is_object(&self, ty: &Type, name: &str) -> bool {
        self.types.object(ty).is_some_and(|object| object.name == name)
    }

    pub fn value(&self, ty: &Type) -> Option<Value> {
        self.types.value(self.inputs, ty, &self.command.name)
    }

    pub fn is_listed(&self, words: &[Word], at: At) -> bool {
        words.iter().any(|word| word.get_ref() == self.name(at))
    }

    /// The type that the annotations give to what the parameter carries.
    pub fn annotated_value(&self, at: At) -> Option<Value> {
        let (_, ty) = self.rule.types.iter().find(|(word, _)| word.get_ref() == self.name(at))?;
        self.value(&read::c::type_name(ty.get_ref()).ok()?).filter(Value::is_scalar)
    }

    fn annotated(&mut self) {
        while let Some(at) = self.take_where(|shaper, at| shaper.is_listed(&shaper.rule.raw, at)) {
            self.roles.push(Role::Raw { at });
        }
        let is_unused = |shaper: &Self, at| {
            shaper.is_listed(&shaper.rule.unused, at) && shaper.any_pointee(at).is_some()
        };
        while let Some(at) = self.take_where(is_unused) {
            self.roles.push(Role::Unused { at });
        }
    }

    pub fn has_code(&self) -> bool {
        self.inputs.returns_status(self.command)
            || self.has(|role| matches!(role, Role::ErrorOut { .. }))
    }

    fn class(&self, at: At) -> Option<Class> {
        let object = self.types.object(self.ty(at))?;
        Some(match self.name(at) {
            _ if object.name != well_known::MEM => Class::Object(object.name.clone()),
            _ if self.buffers.contains(&at) => Class::Memory(MemoryKind::Buffer),
            name if name.ends_with("image") => Class::Memory(MemoryKind::Image),
            name if name.ends_with("pipe") => Class::Memory(MemoryKind::Pipe),
            _ => Class::Object(object.name.clone()),
        })
    }

    /// The first object that must be given. A command with none belongs to the platform.
    fn receiver(&mut self) -> Class {
        let is_required = |shaper: &Self, at| {
            shaper.class(at).is_some() && !shaper.is_listed(&shaper.rule.optional, at)
        };
        let at = self.take_where(is_required);
        self.roles.extend(at.map(|at| Role::Receiver { at }));
        at.and_then(|at| self.class(at))
            .unwrap_or_else(|| Class::Object(well_known::PLATFORM.to_owned()))
    }

    fn single(&self, at: At) -> Role {
        if let (Some(class), Some(object)) = (self.class(at), self.types.object(self.ty(at))) {
            let is_optional = self.is_listed(&self.rule.optional, at)
                && !class.is_memory()
                && !object.is_exclusive;
            return Role::Object { at, class, is_optional, is_exclusive: object.is_exclusive };
        }
        let value = |ty: Option<&Type>| ty.and_then(|ty| self.value(ty));
        let has_own_result = self
            .has(|role| matches!(role, Role::Query { .. } | Role::ListOut { .. }))
            || self.outcome.is_some()
            || !self.has_code();
        match (
            self.annotated_value(at).or_else(|| self.value(self.ty(at))),
            value(self.pointee(at, true)),
            value(self.pointee(at, false)),
        ) {
            (Some(value), ..) if value.is_scalar() && self.any_pointee(at).is_none() => {
                Role::Value { at, value }
            }
            (_, Some(Value::Number(Primitive::Char)), _) => Role::Text { at },
            (_, Some(Value::Runtime(name)), _) if name == well_known::IMAGE_FORMAT => {
                Role::Reference { at, value: Value::Runtime(name) }
            }
            (_, Some(Value::Raw(ty)), _) if self.is_plain_struct(&ty) => {
                Role::Reference { at, value: Value::Raw(ty) }
            }
            (_, _, Some(value))
                if value.is_scalar()
                    && value != Value::Number(Primitive::Char)
                    && !has_own_result =>
            {
                Role::Out { at, value }
            }
            _ => Role::Raw { at },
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
            Some(object) if self.has_code() && object.name != well_known::PLATFORM => {
                Outcome::Created(match self.rule.creates {
                    Some(kind) if object.name == well_known::MEM => Class::Memory(kind),
                    _ => Class::Object(object.name.clone()),
                })
            }
            _ if *returns == Type::Void => Outcome::Nothing,
            _ => Outcome::Raw,
        }
    }
}

/// A memory object that came with no word of what it overlaps could be mapped twice.
pub fn is_unshareable(value: &Value) -> bool {
    match value {
        Value::Object(name) => name == well_known::MEM,
        Value::List(inner) | Value::Optional(inner) => is_unshareable(inner),
        _ => false,
    }
}
