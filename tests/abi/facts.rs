//! The questions that both compilers are asked.

use std::collections::BTreeSet;

use clbind::internals::ir::*;
use clbind::internals::rust::names;
use clbind::internals::rust::placement::Storage;
use clbind::internals::rust::records::{FieldPlan, RecordPlan};

use crate::comparison::Subject;
use crate::spelling;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    Value,
    Size,
    Alignment,
    Offset,
    BitField,
    Type,
    Signature,
}

pub struct Fact {
    /// An item's name, or a field's path.
    pub name: String,
    pub aspect: Aspect,
    /// An expression that gives the answer as a `String`.
    pub rust: String,
    /// Statements that print the answer.
    pub c: String,
}

/// A type, as each language writes it.
struct Both {
    rust: String,
    c: String,
}

pub struct Questions<'a> {
    subject: &'a Subject,
    absent: &'a BTreeSet<String>,
    facts: Vec<Fact>,
}

/// C that compiles only if the headers declare the item.
pub fn presence_test(item: Item<'_>) -> String {
    match item {
        Item::Type(definition) => format!("(void)sizeof({} *);", definition.c_name()),
        Item::Macro(_) | Item::Command(Command { forward: Some(_), .. }) => {
            format!("\n#ifndef {}\n#error\n#endif\n", item.name())
        }
        Item::Constant(Constant { value: Value::Typed { .. }, .. }) => String::new(),
        _ => format!("(void)sizeof(__typeof__({}) *);", item.name()),
    }
}

impl<'a> Questions<'a> {
    /// About each item of the subject but the `absent` ones.
    pub fn ask(subject: &'a Subject, absent: &'a BTreeSet<String>) -> Vec<Fact> {
        let mut questions = Self { subject, absent, facts: Vec::new() };
        for item in subject.api.items().filter(|item| !absent.contains(item.name())) {
            match item {
                // C gives these no one type or printable value. The suite `import` runs them.
                Item::Constant(Constant { value: Value::Typed { .. }, .. })
                | Item::Command(Command { forward: Some(_), .. }) => {}
                Item::Macro(_) if subject.api.import.is_some() => {}
                Item::Constant(constant) => questions.constant(constant),
                Item::Macro(definition) => questions.macro_results(definition),
                Item::Type(definition) => questions.type_definition(definition),
                Item::Command(command) => questions.command(command),
                Item::Variable(variable) => questions.variable(variable),
            }
        }
        questions.facts
    }

    fn add(&mut self, name: &str, aspect: Aspect, rust: String, c: String) {
        self.facts.push(Fact { name: name.to_owned(), aspect, rust, c });
    }

    /// C that prints `in_rust` if the compiler agrees that `actual` is the type `ty`.
    fn confirm_type(&self, actual: &str, ty: &Type, in_rust: &str) -> String {
        let expected = spelling::in_c(&self.subject.api, ty, self.absent);
        format!(
            "show_text(__builtin_types_compatible_p({actual}, {expected}) ? {in_rust:?} : \"another type\");"
        )
    }

    fn constant(&mut self, Constant { name, value, .. }: &Constant) {
        let c = match value {
            Value::Bytes(bytes) if bytes.contains(&0) => {
                format!("show_bytes({name}, sizeof({name}));")
            }
            _ => format!("SHOW({name});"),
        };
        self.add(name, Aspect::Value, format!("sys::{}.show()", names::value(name)), c);
    }

    fn macro_results(&mut self, Macro { name, parameters, .. }: &Macro) {
        for samples in [["3", "5", "7"], ["0x7EDCBA98", "0x12345", "0x6789A"]] {
            let arguments: Vec<_> = samples.into_iter().cycle().take(parameters.len()).collect();
            let rust = format!("sys::{}({}).show()", names::value(name), arguments.join(", "));
            self.add(
                name,
                Aspect::Value,
                rust,
                format!("SHOW({name}({}u));", arguments.join("u, ")),
            );
        }
    }

    fn command(&mut self, Command { name, signature, .. }: &Command) {
        let ty = Type::Function(Box::new(signature.clone()));
        let in_rust = spelling::in_rust(&self.subject.api, &ty);
        let c = self.confirm_type(&format!("__typeof__({name})"), &ty, &in_rust);
        let in_table = |table| {
            format!("result_name(|table: &{table}| table.{}.unwrap())", names::method(name))
        };
        let linked = if self.subject.per_platform.contains(name) {
            in_table("linked::Extensions")
        } else {
            let pointer = spelling::function_pointer(signature, |_| "_".to_owned());
            format!("result_name(|&()| linked::{} as {pointer})", names::function(name))
        };
        let both = format!("same({linked}, {})", in_table("loader::Api"));
        self.add(name, Aspect::Signature, both, c);
    }

    fn variable(&mut self, Variable { name, ty, .. }: &Variable) {
        let in_rust = format!("*const {}", spelling::in_rust(&self.subject.api, ty));
        let linked = format!("result_name(|&()| &raw const linked::{})", names::value(name));
        let loaded = format!(
            "result_name(|table: &loader::Api| table.{}.unwrap().as_ptr().cast_const())",
            names::method(name)
        );
        let c = self.confirm_type(&format!("__typeof__({name})"), ty, &in_rust);
        self.add(name, Aspect::Type, format!("same({linked}, {loaded})"), c);
    }

    fn type_definition(&mut self, definition: &TypeDef) {
        let (api, name) = (&self.subject.api, &definition.name);
        let ty = Both { rust: format!("sys::{}", names::type_name(name)), c: definition.c_name() };
        let named = Type::named(name);
        let is_stand_in = definition.tag.is_none()
            && definition.spelling.as_ref().is_some_and(|text| !text.starts_with("__typeof__"));
        let target = match &definition.kind {
            // It is what a `va_list` parameter becomes, and so is compared in signatures.
            TypeKind::Handle { .. } if is_stand_in => return,
            TypeKind::Handle { tag } => {
                Some(Type::pointer(Type::named(format!("struct {tag}")), false))
            }
            TypeKind::Alias(target) => Some(target.clone()),
            TypeKind::Record(record) if !is_stand_in => {
                self.fields(name, &ty, &RecordPlan::new(api, name.clone(), record), "");
                None
            }
            _ => None,
        };
        if let Some(target) = target {
            let c = self.confirm_type(&ty.c, &target, &spelling::in_rust(api, &named));
            self.add(name, Aspect::Type, format!("name::<{}>()", ty.rust), c);
        }
        if has_size(api, &named) {
            self.size_and_alignment(name, &ty);
        }
    }

    fn size_and_alignment(&mut self, name: &str, Both { rust, c }: &Both) {
        self.add(
            name,
            Aspect::Size,
            format!("size_of::<{rust}>().show()"),
            format!("SHOW(sizeof({c}));"),
        );
        let (rust, c) = (format!("align_of::<{rust}>().show()"), format!("SHOW(_Alignof({c}));"));
        self.add(name, Aspect::Alignment, rust, c);
    }

    /// `prefix` is the Rust path to `plan` within `record`, through anonymous members.
    fn fields(&mut self, label: &str, record: &Both, plan: &RecordPlan<'_>, prefix: &str) {
        for field in &plan.fields {
            let unwrap = if field.storage == Storage::Unaligned { ".0" } else { "" };
            let path = format!("{prefix}{}{unwrap}", names::member(&field.name));
            let name = format!("{label}.{}", field.name);
            match (&field.field.name, field.field.bits, &field.nested) {
                (Some(_), None, _) => self.field(&name, record, field, &path),
                (Some(_), Some(_), _) => self.bit_field(&name, record, field),
                (None, _, Some(anonymous)) => {
                    self.fields(label, record, anonymous, &format!("{path}."))
                }
                (None, _, None) => {}
            }
        }
    }

    fn field(&mut self, name: &str, record: &Both, field: &FieldPlan<'_>, path: &str) {
        let api = &self.subject.api;
        let offset = format!("std::mem::offset_of!({}, {path}).show()", record.rust);
        self.add(
            name,
            Aspect::Offset,
            offset,
            format!("SHOW(offsetof({}, {}));", record.c, field.name),
        );

        let read = format!("|record: &{}| unsafe {{ record.{path} }}", record.rust);
        let mut object = format!("(({} *)0)->{}", record.c, field.name);
        let Some(nested) = &field.nested else {
            let in_rust = spelling::in_rust(api, &field.ty);
            let c = self.confirm_type(&format!("__typeof__({object})"), &field.ty, &in_rust);
            return self.add(name, Aspect::Type, format!("result_name({read})"), c);
        };
        if has_size(api, &field.ty) {
            self.add(
                name,
                Aspect::Size,
                format!("result_size({read})"),
                format!("SHOW(sizeof({object}));"),
            );
        }
        let mut ty = &field.ty;
        while let Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } = ty {
            (ty, object) = (inner, format!("*{object}"));
        }
        let inner = Both {
            rust: format!("sys::{}", names::type_name(&nested.name)),
            c: format!("__typeof__({object})"),
        };
        self.size_and_alignment(name, &inner);
        self.fields(name, &inner, nested, "");
    }

    /// Which bits the setter changes, and what the getter makes of a pattern.
    fn bit_field(&mut self, name: &str, Both { rust, c }: &Both, field: &FieldPlan<'_>) {
        let is_bool = self.subject.api.primitive(&field.ty) == Some(Primitive::Bool);
        let (member, ones) = (&field.name, if is_bool { "true" } else { "!0" });
        self.add(
            name,
            Aspect::BitField,
            format!("bytes_after(|record: {rust}| unsafe {{ record.with_{member}({ones}) }})"),
            format!("static {c} record; record.{member} = -1; show_bytes(&record, sizeof record);"),
        );
        self.add(
            name,
            Aspect::BitField,
            format!(
                "read_filled(|record: &{rust}| unsafe {{ record.{}() }})",
                names::member(member)
            ),
            format!("{c} record; fill(&record, sizeof record); SHOW(record.{member});"),
        );
    }
}

fn has_size(api: &Api, ty: &Type) -> bool {
    match api.resolve(ty) {
        Type::Void | Type::Function(_) | Type::Array { length: Length::Unspecified, .. } => false,
        ty => !matches!(api.definition(ty), Some(TypeKind::Opaque | TypeKind::External)),
    }
}
