//! Turns a C record into Rust's: each record nested in it gets a name, and each anonymous one a field.

use super::names::unique;
use crate::ir::{Api, Field, Record, RecordKind, Type};

pub struct RecordPlan<'a> {
    pub name: String,
    pub record: &'a Record,
    pub fields: Vec<FieldPlan<'a>>,
}

pub struct FieldPlan<'a> {
    pub field: &'a Field,
    /// The C name, or one made up for an anonymous member.
    pub name: String,
    /// With a nested record replaced by its new name.
    pub ty: Type,
    /// The record that the field's type spells out.
    pub nested: Option<RecordPlan<'a>>,
}

/// A member of an anonymous struct or union, which C reaches as if it were the outer record's.
pub struct InnerMember<'p, 'a> {
    /// The anonymous fields on the way, outermost first.
    pub path: Vec<&'p FieldPlan<'a>>,
    pub member: &'p FieldPlan<'a>,
    /// Whether whatever was written there last is a valid value of the member's type.
    pub is_always_readable: bool,
}

impl<'a> RecordPlan<'a> {
    pub fn new(api: &Api, name: String, record: &'a Record) -> Self {
        let mut anonymous = 0;
        let mut plan_field = |field: &'a Field| {
            let field_name = field.name.clone().unwrap_or_else(|| {
                anonymous += 1;
                let is_taken =
                    |name: &str| record.fields.iter().any(|f| f.name.as_deref() == Some(name));
                unique(format!("anon{anonymous}"), is_taken)
            });
            let mut nested = None;
            let ty = replace_record(&field.ty, &mut |inner| {
                // Two underscores, so that `a_b.c` and `a.b_c` get different names.
                let inner_name =
                    unique(format!("{name}__{field_name}"), |name| api.types.contains(name));
                nested = Some(Self::new(api, inner_name.clone(), inner));
                Type::Named(inner_name)
            });
            FieldPlan { field, name: field_name, ty, nested }
        };
        let fields = record.fields.iter().map(&mut plan_field).collect();
        Self { name, record, fields }
    }

    /// Whether each field can be read at any time: in a union, if all have one type.
    pub fn is_always_readable(&self, api: &Api) -> bool {
        let mut types = self.fields.iter().map(|field| api.resolve(&field.ty));
        let first = types.next();
        self.record.kind == RecordKind::Struct || types.all(|ty| Some(ty) == first)
    }

    pub fn inner_members(&self, api: &Api) -> Vec<InnerMember<'_, 'a>> {
        let mut members = Vec::new();
        for field in self.fields.iter().filter(|field| field.field.name.is_none()) {
            let Some(nested) = &field.nested else { continue };
            let is_always_readable = nested.is_always_readable(api);
            let direct = (nested.fields.iter().filter(|member| member.field.name.is_some()))
                .map(|member| InnerMember { path: Vec::new(), member, is_always_readable });
            for mut member in direct.chain(nested.inner_members(api)) {
                member.path.insert(0, field);
                member.is_always_readable &= self.is_always_readable(api);
                members.push(member);
            }
        }
        members
    }
}

fn replace_record<'a>(ty: &'a Type, replace: &mut impl FnMut(&'a Record) -> Type) -> Type {
    match ty {
        Type::Record(record) => replace(record),
        Type::Pointer { to, is_const } => Type::pointer(replace_record(to, replace), *is_const),
        Type::Array { of, length } => {
            Type::Array { of: Box::new(replace_record(of, replace)), length: length.clone() }
        }
        _ => ty.clone(),
    }
}
