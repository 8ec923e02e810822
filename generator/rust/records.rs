//! Turns a C record into Rust's: each record nested in it gets a name, and each anonymous one a field.

use std::mem::discriminant;

use super::names::unique;
use super::placement::{Placement, Slot, Storage};
use crate::ir::{Api, Field, Record, RecordKind, Type};

pub struct RecordPlan<'a> {
    pub name: String,
    /// The struct through which C reaches the fields: for an anonymous record, the one around it.
    pub owner: String,
    pub record: &'a Record,
    pub fields: Vec<FieldPlan<'a>>,
    pub placement: Placement,
}

pub struct FieldPlan<'a> {
    pub field: &'a Field,
    /// The C name, or one made up for an anonymous member.
    pub name: String,
    /// With a nested record replaced by its new name.
    pub ty: Type,
    /// The record that the field's type spells out.
    pub nested: Option<RecordPlan<'a>>,
    pub storage: Storage,
}

/// What C reaches as a field and Rust through accessors: a bit-field, or a member of an anonymous
/// struct or union.
pub struct InnerMember<'p, 'a> {
    /// The anonymous fields on the way, outermost first.
    pub path: Vec<&'p FieldPlan<'a>>,
    /// The record that declares the member.
    pub owner: &'p RecordPlan<'a>,
    pub member: &'p FieldPlan<'a>,
    /// Whether whatever was written there last is a valid value of the member's type.
    pub is_always_readable: bool,
}

impl<'a> RecordPlan<'a> {
    pub fn new(api: &Api, name: String, record: &'a Record) -> Self {
        Self::within(api, name.clone(), name, record)
    }

    fn within(api: &Api, owner: String, name: String, record: &'a Record) -> Self {
        let mut anonymous = 0;
        let placement = Placement::new(api, record);
        let plan_field = |(field, &storage): (&'a Field, &Storage)| {
            let field_name = field.name.clone().unwrap_or_else(|| {
                anonymous += usize::from(field.bits.is_none());
                let is_taken =
                    |name: &str| record.fields.iter().any(|f| f.name.as_deref() == Some(name));
                unique(format!("anon{anonymous}"), is_taken)
            });
            let mut nested = None;
            let ty = replace_record(&field.ty, &mut |inner| {
                // Two underscores, so that `a_b.c` and `a.b_c` get different names.
                let inner_name =
                    unique(format!("{name}__{field_name}"), |name| api.types.contains(name));
                let owner = if field.name.is_none() { &owner } else { &inner_name };
                nested = Some(Self::within(api, owner.clone(), inner_name.clone(), inner));
                Type::Named(inner_name)
            });
            FieldPlan { field, name: field_name, ty, nested, storage }
        };
        let fields = record.fields.iter().zip(&placement.storage).map(plan_field).collect();
        Self { name, owner, record, fields, placement }
    }

    /// The name of the Rust field at `index` of the placement's slots.
    pub fn slot_name(&self, index: usize) -> String {
        let slots = &self.placement.slots;
        let stem = match slots[index] {
            Slot::Field(field) => return self.fields[field].name.clone(),
            Slot::BitFields { .. } => "bit_fields",
            Slot::Padding { .. } => "padding",
        };
        let is_alike = |slot: &&Slot| discriminant(*slot) == discriminant(&slots[index]);
        let number = slots[..=index].iter().filter(is_alike).count();
        unique(format!("{stem}{number}"), |name| self.fields.iter().any(|field| field.name == name))
    }

    /// Whether `test` holds for a field of this record, or of one that is nested in it.
    pub fn any_field(&self, test: &impl Fn(&FieldPlan<'_>) -> bool) -> bool {
        let in_nested =
            |field: &FieldPlan<'_>| field.nested.iter().any(|plan| plan.any_field(test));
        self.fields.iter().any(|field| test(field) || in_nested(field))
    }

    /// Whether each field can be read at any time: in a union, if all have one type.
    pub fn is_always_readable(&self, api: &Api) -> bool {
        let mut types = self.fields.iter().map(|field| api.resolve(&field.ty));
        let first = types.next();
        let has_only_fields =
            self.placement.slots.iter().all(|slot| matches!(slot, Slot::Field(_)));
        self.record.kind == RecordKind::Struct
            || (has_only_fields && types.all(|ty| Some(ty) == first))
    }

    /// The fields that Rust has under their C names.
    pub fn direct_fields(&self) -> impl Iterator<Item = &FieldPlan<'a>> {
        self.fields.iter().filter(|plan| plan.field.name.is_some() && plan.field.bits.is_none())
    }

    pub fn inner_members(&self, api: &Api) -> Vec<InnerMember<'_, 'a>> {
        let mut members = self.members(api);
        members.retain(|inner| !inner.path.is_empty() || inner.member.field.bits.is_some());
        members
    }

    /// The field or inner member that C reaches by this name.
    pub fn member(&self, api: &Api, name: &str) -> Option<&FieldPlan<'a>> {
        self.members(api).into_iter().map(|inner| inner.member).find(|member| member.name == name)
    }

    pub fn setter_name(&self, api: &Api, member: &str) -> proc_macro2::Ident {
        let inner = self.inner_members(api);
        let is_getter = |name: &str| inner.iter().any(|inner| inner.member.name == name);
        quote::format_ident!("{}", unique(format!("with_{member}"), is_getter))
    }

    /// All that C reaches by name.
    fn members(&self, api: &Api) -> Vec<InnerMember<'_, 'a>> {
        let is_always_readable = self.is_always_readable(api);
        let mut members = Vec::new();
        for member in &self.fields {
            if member.field.name.is_some() {
                members.push(InnerMember {
                    path: Vec::new(),
                    owner: self,
                    member,
                    is_always_readable,
                });
                continue;
            }
            for mut inner in member.nested.iter().flat_map(|nested| nested.members(api)) {
                inner.path.insert(0, member);
                inner.is_always_readable &= is_always_readable;
                members.push(inner);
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
