//! C's types.

use serde::{Deserialize, Serialize};

use super::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Type {
    Void,
    Primitive(Primitive),
    /// One of [`super::Api::types`].
    Named(String),
    Pointer {
        to: Box<Type>,
        /// Whether what it points to is `const`.
        #[serde(default, rename = "const", skip_serializing_if = "is_default")]
        is_const: bool,
    },
    /// Never a parameter's type: there an array has become a pointer, as in C.
    Array {
        of: Box<Type>,
        length: Length,
    },
    /// A function. A callback is a pointer to one.
    Function(Box<Signature>),
    /// A struct or union with no name of its own. Only within a field's type.
    Record(Box<Record>),
}

impl Type {
    pub fn named(name: impl Into<String>) -> Self {
        Self::Named(name.into())
    }

    pub fn pointer(to: Self, is_const: bool) -> Self {
        Self::Pointer { to: Box::new(to), is_const }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            _ => None,
        }
    }

    /// Calls `visit` with this type and each that is spelled out within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(self);
        match self {
            Self::Void | Self::Primitive(_) | Self::Named(_) => {}
            Self::Pointer { to: inner, .. } | Self::Array { of: inner, .. } => inner.walk(visit),
            Self::Function(signature) => signature.types().for_each(|ty| ty.walk(visit)),
            Self::Record(record) => record.fields.iter().for_each(|field| field.ty.walk(visit)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    Fixed(u64),
    /// The value of one of [`super::Api::constants`].
    Constant(String),
    /// `[]`, as in a flexible array member.
    Unspecified,
}

/// The arithmetic types of C and of `<stdint.h>` and `<stddef.h>`. Those whose size depends on the
/// target stay distinct from the fixed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Primitive {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Float,
    Double,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    Size,
    Ssize,
    Ptrdiff,
    Intptr,
    Uintptr,
}

/// The ways in which targets differ on the size and alignment of C's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DataModel {
    /// 64-bit Unix.
    Lp64,
    /// 64-bit Windows, where `long` has 32 bits.
    Llp64,
    /// 32-bit Windows and Arm.
    Ilp32,
    /// 32-bit x86 Unix, where 8-byte scalars are aligned to 4.
    Ilp32Align4,
}

impl DataModel {
    pub const ALL: [Self; 4] = [Self::Lp64, Self::Llp64, Self::Ilp32, Self::Ilp32Align4];

    pub fn pointer_size(self) -> u64 {
        match self {
            Self::Lp64 | Self::Llp64 => 8,
            Self::Ilp32 | Self::Ilp32Align4 => 4,
        }
    }
}

impl Primitive {
    pub fn c_name(self) -> &'static str {
        match self {
            Self::Bool => "_Bool",
            Self::Char => "char",
            Self::SignedChar => "signed char",
            Self::UnsignedChar => "unsigned char",
            Self::Short => "short",
            Self::UnsignedShort => "unsigned short",
            Self::Int => "int",
            Self::UnsignedInt => "unsigned int",
            Self::Long => "long",
            Self::UnsignedLong => "unsigned long",
            Self::LongLong => "long long",
            Self::UnsignedLongLong => "unsigned long long",
            Self::Float => "float",
            Self::Double => "double",
            Self::I8 => "int8_t",
            Self::U8 => "uint8_t",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::I32 => "int32_t",
            Self::U32 => "uint32_t",
            Self::I64 => "int64_t",
            Self::U64 => "uint64_t",
            Self::Size => "size_t",
            Self::Ssize => "ssize_t",
            Self::Ptrdiff => "ptrdiff_t",
            Self::Intptr => "intptr_t",
            Self::Uintptr => "uintptr_t",
        }
    }

    /// The type that a typedef of the standard library, such as `uint8_t`, names.
    pub fn from_standard_typedef(name: &str) -> Option<Self> {
        use Primitive::*;
        [I8, U8, I16, U16, I32, U32, I64, U64, Size, Ssize, Ptrdiff, Intptr, Uintptr]
            .into_iter()
            .find(|primitive| primitive.c_name() == name)
    }

    /// In bytes.
    pub fn size(self, model: DataModel) -> u64 {
        use Primitive::*;
        match self {
            Bool | Char | SignedChar | UnsignedChar | I8 | U8 => 1,
            Short | UnsignedShort | I16 | U16 => 2,
            Int | UnsignedInt | Float | I32 | U32 => 4,
            LongLong | UnsignedLongLong | Double | I64 | U64 => 8,
            Long | UnsignedLong if model == DataModel::Lp64 => 8,
            Long | UnsignedLong => 4,
            Size | Ssize | Ptrdiff | Intptr | Uintptr => model.pointer_size(),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    /// Plain `char` counts as signed.
    pub fn is_unsigned(self) -> bool {
        use Primitive::*;
        matches!(self, Bool | UnsignedChar | UnsignedShort | UnsignedInt | UnsignedLong)
            || matches!(self, UnsignedLongLong | U8 | U16 | U32 | U64 | Size | Uintptr)
    }

    /// The values of an integer type.
    pub fn range(self, model: DataModel) -> std::ops::RangeInclusive<i128> {
        let bits = if self == Self::Bool { 1 } else { 8 * self.size(model) };
        if self.is_unsigned() {
            0..=(1 << bits) - 1
        } else {
            -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub returns: Type,
    pub parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variadic: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub convention: Convention,
    /// `_Noreturn`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub never_returns: bool,
}

impl Signature {
    /// The result's type, then each parameter's.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        std::iter::once(&self.returns).chain(self.parameters.iter().map(|parameter| &parameter.ty))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The registry's `len` attribute, which says how much a pointer points to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub len: Option<String>,
    /// The registry says that it may be null.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
}

impl Parameter {
    pub fn new(name: Option<String>, ty: Type) -> Self {
        Self { name, ty, len: None, optional: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    #[default]
    C,
    /// stdcall on 32-bit Windows, C elsewhere. All that a Khronos registry declares has it.
    System,
    Fastcall,
    Win64,
    Sysv64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub kind: RecordKind,
    pub fields: Vec<Field>,
    /// The most that a field is aligned to: 1 for `packed`, or the N of `#pragma pack(N)`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pack: Option<u64>,
    /// The least that the record is aligned to, from `aligned(N)`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub align: Option<u64>,
    /// Set on every record of an imported header.
    #[serde(default, skip_serializing_if = "is_default")]
    pub measured: Option<Measured>,
}

/// A record as the compiler laid it out for [`super::Import::target`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measured {
    pub size: u64,
    pub align: u64,
    /// Where each field starts, in bits.
    pub bit_offsets: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Struct,
    Union,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// `None` for an anonymous struct or union, and for a bit-field that only pads.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The width of a bit-field.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bits: Option<u32>,
    /// A header's doc comment, as plain text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: Option<String>,
}

impl Record {
    pub fn new(kind: RecordKind, fields: Vec<Field>) -> Self {
        Self { kind, fields, pack: None, align: None, measured: None }
    }

    /// The field that C reaches by this name, through any anonymous members.
    pub fn member(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find_map(|field| match (&field.name, &field.ty) {
            (None, Type::Record(anonymous)) => anonymous.member(name),
            (own, _) => (own.as_deref() == Some(name)).then_some(field),
        })
    }
}

impl Field {
    pub fn new(name: Option<String>, ty: Type) -> Self {
        Self { name, ty, bits: None, doc: None }
    }
}

impl Record {
    /// As in C, the members of an anonymous struct or union count as the record's own.
    pub fn field_names(&self) -> Vec<&str> {
        let names = self.fields.iter().flat_map(|field| match (&field.name, &field.ty) {
            (Some(name), _) => vec![name.as_str()],
            (None, Type::Record(inner)) => inner.field_names(),
            (None, _) => Vec::new(),
        });
        names.collect()
    }
}
