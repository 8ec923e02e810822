//! Proposes a role for each parameter, from its type, its name and its neighbours.

use super::Inputs;
use super::role::{At, Callback, Class, Count, Outcome, Role};
use super::types::{Types, Value, well_known};
use crate::annotate::schema::Word;
use crate::ir::{Command, Primitive, Type};
use crate::read;
use crate::safe::schema::{CommandRule, MemoryKind};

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
        for shape in
            [Self::error_out, Self::event_out, Self::wait_list, Self::query, Self::nd_range]
        {
            shaper.attempt(shape);
        }
        shaper.memory();
        for shape in [
            Self::callback,
            Self::list_out,
            Self::properties,
            Self::chunks,
            Self::counted,
            Self::sized,
        ] {
            for at in 0..shaper.is_free.len() {
                if shaper.is_free[at] {
                    shaper.attempt(|shaper| shape(shaper, at));
                }
            }
        }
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

    fn take_at(&mut self, position: At, fits: impl Fn(&Self, At) -> bool) -> Option<At> {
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

    fn is_u32(&self, ty: &Type) -> bool {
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

    fn is_listed(&self, words: &[Word], at: At) -> bool {
        words.iter().any(|word| word.get_ref() == self.name(at))
    }

    /// The type that the annotations give to what the parameter carries.
    fn annotated_value(&self, at: At) -> Option<Value> {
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

    fn error_out(&mut self) -> Option<()> {
        let errors = self
            .inputs
            .facts
            .errors
            .as_ref()
            .filter(|_| !self.inputs.returns_status(self.command))?;
        let at = self.take(&errors.out_parameter, |shaper, at| {
            shaper.pointee(at, false) == Some(&errors.ty)
        })?;
        self.add(Role::ErrorOut { at })
    }

    pub fn has_code(&self) -> bool {
        self.inputs.returns_status(self.command)
            || self.has(|role| matches!(role, Role::ErrorOut { .. }))
    }

    fn points_to_events(&self, at: At, is_const: bool) -> bool {
        self.pointee(at, is_const).is_some_and(|to| self.is_object(to, well_known::EVENT))
    }

    fn event_out(&mut self) -> Option<()> {
        let at = self
            .take("event", |shaper, at| shaper.has_code() && shaper.points_to_events(at, false))?;
        self.add(Role::EventOut { at })
    }

    fn wait_list(&mut self) -> Option<()> {
        let at = self.take("event_wait_list", |shaper, at| shaper.points_to_events(at, true))?;
        let count = self.take_at(at.checked_sub(1)?, Self::is_count)?;
        self.add(Role::WaitList { count, at })
    }

    /// Whether the command's only result would be the one that is being looked at.
    fn is_plain(&self) -> bool {
        self.inputs.returns_status(self.command)
            && !self.has(|role| {
                matches!(role, Role::EventOut { .. } | Role::Query { .. } | Role::Callback { .. })
            })
    }

    fn query(&mut self) -> Option<()> {
        let name = self.take("param_name", |shaper, at| {
            shaper.is_plain() && shaper.is_u32(shaper.inputs.api.resolve(shaper.ty(at)))
        })?;
        let size = self.take("param_value_size", Self::is_size)?;
        self.take_at(size + 1, |shaper, at| shaper.pointee(at, false) == Some(&Type::Void))?;
        self.take_at(size + 2, Self::is_size_out)?;
        (size + 3 == self.is_free.len()).then_some(())?;
        self.add(Role::Query { name })
    }

    fn list_out(&mut self, at: At) -> Option<()> {
        let capacity = self.take_at(at, |shaper, at| {
            shaper.is_plain() && shaper.is_count(at) && !shaper.is_size(at)
        })?;
        let list = self.take_at(at + 1, |_, _| true)?;
        self.take_at(at + 2, |shaper, at| {
            shaper.pointee(at, false).is_some_and(|to| shaper.is_u32(to))
        })?;
        let ty = self.pointee(list, false).filter(|_| at + 3 == self.is_free.len())?;
        let is_owned = self.command.name.contains("Create");
        let element = match self.types.object(ty) {
            Some(object) if is_owned && object.name != well_known::PLATFORM => {
                Value::Object(object.name.clone())
            }
            _ => self.value(ty).filter(|value| !is_unshareable(value))?,
        };
        self.add(Role::ListOut {
            capacity,
            is_owned: is_owned && matches!(element, Value::Object(_)),
            element,
        })
    }

    fn nd_range(&mut self) -> Option<()> {
        let dimensions = self.take("work_dim", |shaper, at| shaper.is_u32(shaper.ty(at)))?;
        let offset = self.take("global_work_offset", Self::is_sizes)?;
        let global = self.take("global_work_size", Self::is_sizes)?;
        let local = self.take("local_work_size", Self::is_sizes);
        if let Some(at) = self.take_where(|shaper, at| {
            shaper.name(at).ends_with("work_size") && shaper.is_size_out(at)
        }) {
            self.roles.push(Role::SizesOut { at });
        }
        self.add(Role::NdRange { dimensions, offset, global, local })
    }

    fn callback(&mut self, at: At) -> Option<()> {
        let Type::Function(signature) = self.any_pointee(at)? else { return None };
        let void_pointer = Type::pointer(Type::Void, false);
        let message = [
            Type::pointer(Type::Primitive(Primitive::Char), true),
            Type::pointer(Type::Void, true),
            Type::Primitive(Primitive::Size),
        ];
        let types: Vec<_> = signature.parameters.iter().map(|parameter| &parameter.ty).collect();
        let (_, leading) = types
            .split_last()
            .filter(|(last, _)| **last == &void_pointer && signature.returns == Type::Void)?;
        let is_status = |ty: &Type| self.inputs.api.primitive(ty) == Some(Primitive::I32);
        let kind = match leading {
            _ if !self.has_code() || self.has(|role| matches!(role, Role::Callback { .. })) => {
                return None;
            }
            [object] if self.types.object(object).is_some() => Callback::Once,
            [object, status] if self.types.object(object).is_some() && is_status(status) => {
                Callback::OnceWithStatus(
                    self.annotated_value(at).unwrap_or(Value::Number(Primitive::I32)),
                )
            }
            _ if leading.iter().copied().eq(&message)
                && self.is_object(&self.command.signature.returns, well_known::CONTEXT) =>
            {
                Callback::Messages
            }
            _ => return None,
        };
        self.take_at(at, |_, _| true)?;
        let user_data = self.take_at(at + 1, |shaper, at| *shaper.ty(at) == void_pointer)?;
        self.add(Role::Callback { at, user_data, kind })
    }

    fn properties(&mut self, at: At) -> Option<()> {
        let list = self.types.lists.get(self.any_pointee(at)?.name()?)?.name.clone();
        self.take_at(at, |_, _| true)?;
        self.add(Role::Properties { at, list })
    }

    /// For a list of pointers to bytes: whether they are text.
    fn points_to_chunks(&self, at: At) -> Option<bool> {
        let Type::Pointer { to, is_const: true } = self.any_pointee(at)? else { return None };
        match **to {
            Type::Primitive(Primitive::Char) => Some(true),
            Type::Primitive(Primitive::UnsignedChar) => Some(false),
            _ => None,
        }
    }

    fn chunks(&mut self, at: At) -> Option<()> {
        let is_text = self.points_to_chunks(at)?;
        let lengths = self.take("lengths", Self::is_sizes)?;
        self.take_at(at, |_, _| true)?;
        let before = at.min(lengths).checked_sub(1)?;
        let count = match self.take_at(before, Self::is_count) {
            Some(count) => Count::Own(count),
            None => self.counted(before.checked_sub(1)?).map(|()| Count::SharedWith(before))?,
        };
        self.add(Role::Chunks { count, lengths, at, is_text })
    }

    /// A count, its list, and the list after that if it can share the count.
    fn counted(&mut self, count: At) -> Option<()> {
        self.take_at(count, Self::is_count)?;
        let is_pointer = |shaper: &Self, at| shaper.any_pointee(at).is_some();
        let at = self
            .take_at(count + 1, is_pointer)
            .or_else(|| self.take_at(count.checked_sub(1)?, is_pointer))?;
        let role = match self.types.object(self.any_pointee(at)?) {
            // A list that is not `const` may be there for the driver to fill.
            Some(_)
                if self.pointee(at, false).is_some()
                    && !self.has(|role| matches!(role, Role::EventOut { .. })) =>
            {
                None
            }
            Some(object) if !object.is_exclusive => {
                Some(Role::Objects { count, at, class: Class::Object(object.name.clone()) })
            }
            Some(_) => None,
            None => {
                self.element(at).map(|element| Role::Slice { count, at, element, is_sized: false })
            }
        };
        let Some(role) = role else {
            self.roles.extend([Role::Raw { at: count }, Role::Raw { at }]);
            return Some(());
        };
        self.roles.push(role);
        self.attempt(|shaper| {
            let next = shaper.take_at(at + 1, |_, _| at > count)?;
            let element = if shaper.points_to_chunks(next) == Some(true) {
                Value::Text
            } else {
                shaper.element(next)?
            };
            shaper.add(Role::Parallel {
                at: next,
                with: at,
                element,
                is_optional: shaper.is_listed(&shaper.rule.optional, next),
            })
        });
        Some(())
    }

    /// The elements of a `const` list that has the same form in Rust.
    fn element(&self, at: At) -> Option<Value> {
        match self.value(self.pointee(at, true)?)? {
            Value::Number(Primitive::Char) => None,
            value => matches!(value, Value::Number(_) | Value::Wrapped(_)).then_some(value),
        }
    }

    /// Bytes with their size, which the driver has read when the command returns.
    fn sized(&mut self, at: At) -> Option<()> {
        let may_be_kept = self.name(at).ends_with("ptr")
            || self.has(|role| matches!(role, Role::EventOut { .. }));
        self.take_at(at, |shaper, at| {
            !may_be_kept && shaper.pointee(at, true) == Some(&Type::Void)
        })?;
        let is_its_size = |shaper: &Self, at| {
            shaper.is_size(at)
                && ["size", "length"].iter().any(|end| shaper.name(at).ends_with(end))
        };
        let count = self
            .take_at(at.wrapping_sub(1), is_its_size)
            .or_else(|| self.take_at(at + 1, is_its_size))?;
        let element = self.annotated_value(at).unwrap_or(Value::Number(Primitive::U8));
        self.add(Role::Slice { count, at, element, is_sized: true })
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
        let Some(crate::ir::TypeKind::Record(record)) = self.inputs.api.definition(ty) else {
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
