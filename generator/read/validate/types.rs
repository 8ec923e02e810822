//! Checks that each type is one that C allows where it stands.

use std::collections::HashMap;

use super::{Check, check_distinct, check_identifier, ensure};
use crate::ir::*;
use crate::read::limits::{MAX_ALIGNMENT, MAX_TYPE_SIZE};

/// No target needs more for a type: it is laid out with 64-bit pointers, and nothing packed.
#[derive(Clone, Copy)]
struct Room {
    size: u64,
    align: u64,
}

impl Room {
    const POINTER: Self = Self { size: 8, align: 8 };

    fn new(size: u64, align: u64) -> Check<Self> {
        ensure(size <= MAX_TYPE_SIZE, || {
            format!("overflow: a type is larger than the limit of {MAX_TYPE_SIZE} bytes")
        })?;
        Ok(Self { size, align })
    }
}

/// The room for each named type that has a size.
pub struct Sizes<'a> {
    api: &'a Api,
    named: HashMap<&'a str, Room>,
}

impl<'a> Sizes<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, named: HashMap::new() }
    }

    /// Measures a type, after all that it holds by value.
    pub fn add(&mut self, definition: &'a TypeDef) -> Check {
        let room = match &definition.kind {
            TypeKind::Opaque => return Ok(()),
            TypeKind::Alias(ty) if self.is_incomplete(ty) => return Ok(()),
            TypeKind::Alias(ty) => self.room(ty)?,
            TypeKind::Handle { .. } | TypeKind::External => Room::POINTER,
            TypeKind::Record(record) => self.record_room(record)?,
            TypeKind::Vector { element, lanes } => {
                ensure(self.api.primitive(element).is_some(), || {
                    "a vector holds only numbers".to_owned()
                })?;
                let size = self.room(element)?.size.saturating_mul(*lanes);
                check_alignment("a vector's size", size)?;
                Room::new(size, size)?
            }
        };
        self.named.insert(&definition.name, room);
        Ok(())
    }

    fn is_incomplete(&self, ty: &Type) -> bool {
        match ty {
            Type::Void | Type::Function(_) => true,
            Type::Named(name) => !self.named.contains_key(name.as_str()),
            _ => false,
        }
    }

    fn room(&self, ty: &Type) -> Check<Room> {
        let no_size = || {
            format!(
                "`{}` has no size, so only a pointer to it can be used",
                self.api.c_declarator(ty, "")
            )
        };
        match ty {
            Type::Void | Type::Function(_) => Err(no_size()),
            Type::Named(name) => self.named.get(name.as_str()).copied().ok_or_else(no_size),
            Type::Primitive(primitive) => {
                let size = primitive.size(DataModel::Lp64);
                Room::new(size, size)
            }
            Type::Pointer { .. } => Ok(Room::POINTER),
            Type::Array { of, length } => {
                ensure(!self.is_flexible(of), || "an array's elements have no length".to_owned())?;
                let element = self.room(of)?;
                let count = self.count(length)?;
                // Elements that take no room must not allow any number of them.
                Room::new(count, 1)?;
                Room::new(element.size * count, element.align)
            }
            Type::Record(record) => self.record_room(record),
        }
    }

    fn is_flexible(&self, ty: &Type) -> bool {
        matches!(self.api.resolve(ty), Type::Array { length: Length::Unspecified, .. })
    }

    fn count(&self, length: &Length) -> Check<u64> {
        match length {
            Length::Fixed(count) => Ok(*count),
            Length::Unspecified => Ok(0),
            Length::Constant(name) => {
                match self.api.constants.get(name).map(|constant| &constant.value) {
                    Some(&Value::Integer(count)) => u64::try_from(count).ok(),
                    _ => None,
                }
                .ok_or_else(|| format!("the value of `{name}` cannot be the length of an array"))
            }
        }
    }

    fn record_room(&self, record: &Record) -> Check<Room> {
        record.pack.iter().try_for_each(|&pack| check_alignment("`pack`", pack))?;
        record.align.iter().try_for_each(|&align| check_alignment("`align`", align))?;
        let mut all = Room { size: 0, align: record.align.unwrap_or(1) };
        for field in &record.fields {
            let Room { size, align } = self.room(&field.ty)?;
            let end = match record.kind {
                RecordKind::Struct => all.size.next_multiple_of(align) + size,
                RecordKind::Union => all.size.max(size),
            };
            all = Room::new(end, all.align.max(align))?;
        }
        let measured_size = record.measured.as_ref().map_or(0, |measured| measured.size);
        Room::new(all.size.next_multiple_of(all.align).max(measured_size), all.align)
    }

    /// Checks a type and all within it. A struct with no name may stand only `in_field`.
    fn check_type(&self, ty: &Type, in_field: bool) -> Check {
        match ty {
            Type::Void | Type::Primitive(_) | Type::Named(_) => Ok(()),
            Type::Pointer { to, .. } => self.check_type(to, in_field),
            Type::Array { of, .. } => self.room(ty).and_then(|_| self.check_type(of, in_field)),
            Type::Function(signature) => self.check_signature(signature),
            Type::Record(record) => {
                ensure(in_field, || {
                    "a struct or union with no name stands outside a field".to_owned()
                })?;
                self.record_room(record).and_then(|_| self.check_record(record))
            }
        }
    }

    fn check_signature(&self, signature: &Signature) -> Check {
        let names = signature.parameters.iter().filter_map(|parameter| parameter.name.as_deref());
        check_distinct("parameters", names.collect())?;
        let returns_nothing = *self.api.resolve(&signature.returns) == Type::Void;
        for ty in signature.types().skip(returns_nothing.into()) {
            let is_array = matches!(self.api.resolve(ty), Type::Array { .. });
            ensure(!is_array, || "a function can neither take nor return an array".to_owned())?;
            self.room(ty)?;
            self.check_type(ty, false)?;
        }
        Ok(())
    }

    fn check_record(&self, record: &Record) -> Check {
        let is_union = record.kind == RecordKind::Union;
        // GNU C has empty unions; a registry does not.
        let may_be_empty = !is_union || record.measured.is_some();
        ensure(may_be_empty || !record.fields.is_empty(), || "a union has no fields".to_owned())?;
        match &record.measured {
            Some(_) if self.api.import.is_none() => {
                return Err("only an imported header has measured layouts".to_owned());
            }
            Some(measured) => check_measured(record, measured)?,
            None => {
                let has_bit_field = record.fields.iter().any(|field| field.bits.is_some());
                ensure(!has_bit_field && record.pack.or(record.align).is_none(), || {
                    "bit-fields, packing and alignment need the layout that `import` measures"
                        .to_owned()
                })?;
            }
        }
        let mut names = Vec::new();
        field_names(record, &mut names);
        check_distinct("fields", names)?;
        for (index, field) in record.fields.iter().enumerate() {
            let is_last = is_union || index + 1 == record.fields.len();
            ensure(is_last || !self.is_flexible(&field.ty), || {
                "only the last field can be an array with no length".to_owned()
            })?;
            match field.bits {
                Some(bits) => self.check_bit_field(field, bits)?,
                None => {
                    ensure(field.name.is_some() || matches!(field.ty, Type::Record(_)), || {
                        "a field has no name".to_owned()
                    })?
                }
            }
            self.check_type(&field.ty, true)?;
        }
        Ok(())
    }

    fn check_bit_field(&self, field: &Field, bits: u32) -> Check {
        let integer = self.api.primitive(&field.ty).filter(|primitive| !primitive.is_float());
        let fits =
            integer.is_some_and(|integer| u64::from(bits) <= 8 * integer.size(DataModel::Lp64));
        ensure(fits && (bits > 0 || field.name.is_none()), || {
            format!(
                "`{}` cannot be a bit-field of {bits} bits",
                self.api.c_declarator(&field.ty, field.name.as_deref().unwrap_or(""))
            )
        })
    }
}

pub fn check(api: &Api, sizes: &Sizes<'_>, item: Item<'_>) -> Check {
    match item {
        Item::Type(definition) => {
            definition.spelling.iter().try_for_each(|spelling| check_spelling(spelling))?;
            match &definition.kind {
                TypeKind::Alias(ty) => sizes.check_type(ty, false),
                TypeKind::Handle { tag } => check_identifier(tag),
                TypeKind::Record(record) => sizes.check_record(record),
                TypeKind::Opaque | TypeKind::External | TypeKind::Vector { .. } => Ok(()),
            }
        }
        Item::Command(command) => sizes.check_signature(&command.signature),
        Item::Variable(variable) if is_opaque(api, &variable.ty) => Ok(()),
        Item::Variable(variable) => {
            sizes.room(&variable.ty).and_then(|_| sizes.check_type(&variable.ty, false))
        }
        Item::Macro(item) => item.body.cast_types().into_iter().try_for_each(|ty| {
            ensure(api.primitive(ty).is_some(), || {
                format!("it casts to `{}`, which is not a number", api.c_declarator(ty, ""))
            })
        }),
        Item::Constant(_) => {
            item.types().into_iter().try_for_each(|ty| sizes.check_type(ty, false))
        }
    }
}

/// A library may export an object whose type it hides. Its address can still be taken.
fn is_opaque(api: &Api, ty: &Type) -> bool {
    matches!(api.definition(api.resolve(ty)), Some(TypeKind::Opaque))
}

/// The names that a record's fields go by, those of its anonymous members included.
fn field_names<'a>(record: &'a Record, names: &mut Vec<&'a str>) {
    for field in &record.fields {
        match (&field.name, &field.ty) {
            (Some(name), _) => names.push(name),
            (None, Type::Record(inner)) => field_names(inner, names),
            (None, _) => {}
        }
    }
}

fn check_measured(record: &Record, measured: &Measured) -> Check {
    check_alignment("the measured alignment", measured.align)?;
    let offsets = &measured.bit_offsets;
    let is_possible = offsets.len() == record.fields.len()
        && offsets.is_sorted()
        && offsets.iter().all(|offset| offset.div_ceil(8) <= measured.size);
    ensure(is_possible, || "the measured offsets do not fit the fields".to_owned())
}

/// A spelling is shown in docs, where it must stay within a line of code.
fn check_spelling(spelling: &str) -> Check {
    ensure(!spelling.contains(|c: char| c.is_control() || c == '`'), || {
        format!("`{spelling}` is not the spelling of a C type")
    })
}

fn check_alignment(what: &str, bytes: u64) -> Check {
    ensure(bytes.is_power_of_two() && bytes <= MAX_ALIGNMENT, || {
        format!("{what} is {bytes}, not a power of two up to {MAX_ALIGNMENT}")
    })
}
