//! The interface of one file of OpenCL C: its kernels, and the types and constants around them.

use std::path::PathBuf;

/// One file, read with one set of options.
#[derive(Debug)]
pub struct Program {
    /// Directives that give each `-D` option its value, unless the driver is given another.
    pub defaults: String,
    /// The source, with its includes inlined.
    pub source: String,
    /// OpenCL C that compiles after the source only while the interface is as it was read.
    pub checks: String,
    /// The options that the driver needs too, such as `-cl-std=CL2.0`.
    pub build_options: Vec<String>,
    pub kernels: Vec<Kernel>,
    /// Each comes after those that it contains.
    pub definitions: Vec<Definition>,
    pub aliases: Vec<Alias>,
    pub constants: Vec<Constant>,
}

#[derive(Debug)]
pub struct Kernel {
    pub name: String,
    pub doc: Option<String>,
    pub parameters: Vec<Parameter>,
    /// From `reqd_work_group_size`.
    pub work_group: Option<[u64; 3]>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub doc: Option<String>,
    pub kind: ParameterKind,
    /// The type as OpenCL C, with every typedef of a number resolved.
    pub spelling: String,
}

#[derive(Debug)]
pub enum ParameterKind {
    Value(Type),
    /// A `global` or `constant` pointer. It has no element if that is `void` or has no mirror.
    Memory(Option<Type>),
    Local(Option<Type>),
    Image(ImageShape),
    Sampler,
    Pipe,
}

#[derive(Clone, Copy, Debug)]
pub enum ImageShape {
    Line,
    LineArray,
    LineBuffer,
    Plane,
    PlaneArray,
    Volume,
}

/// A type whose values the host can share with a device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Atomic(Scalar),
    Vector {
        element: Scalar,
        lanes: u64,
    },
    Array {
        element: Box<Type>,
        length: u64,
    },
    /// An index into [`Program::definitions`].
    Defined(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Char,
    SignedChar,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub const ALL: [Self; 13] = [
        Self::Bool,
        Self::Char,
        Self::SignedChar,
        Self::UChar,
        Self::Short,
        Self::UShort,
        Self::Int,
        Self::UInt,
        Self::Long,
        Self::ULong,
        Self::Half,
        Self::Float,
        Self::Double,
    ];

    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::SignedChar => "signed char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    /// In bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::SignedChar | Self::UChar => 1,
            Self::Short | Self::UShort | Self::Half => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }
}

/// A struct, a union or an enum.
#[derive(Debug)]
pub struct Definition {
    /// Its typedef or its tag. A type with neither is named after the member that has it.
    pub name: String,
    /// How OpenCL C refers to it. There is no way to refer to an anonymous union.
    pub spelling: Option<String>,
    pub doc: Option<String>,
    pub site: Site,
    pub body: Body,
}

/// Where a type is defined, which is the same for every file that includes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: PathBuf,
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    Struct(Record),
    Union(Record),
    Enum { integer: Scalar, enumerators: Vec<Enumerator> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub size: u64,
    pub align: u64,
    /// With the members of anonymous structs in their place, as C lets a program name them.
    pub members: Vec<Member>,
    /// Whether it declares a struct or union that is no named member.
    pub has_anonymous_members: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// An anonymous union has none.
    pub name: Option<String>,
    pub doc: Option<String>,
    pub ty: Type,
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Enumerator {
    pub name: String,
    pub doc: Option<String>,
    pub value: i128,
}

/// A typedef, or the tag of a type that is named after its typedef.
#[derive(Debug)]
pub struct Alias {
    pub name: String,
    pub ty: Type,
}

/// A macro that stands for a number, or an enumerator of an enum that has no name.
#[derive(Debug)]
pub struct Constant {
    pub name: String,
    pub doc: Option<String>,
    pub ty: Scalar,
    pub value: Value,
}

#[derive(Clone, Copy, Debug)]
pub enum Value {
    Integer(i128),
    Float(f64),
}

impl Type {
    /// The type without any array around it.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array { element, .. } => element.innermost(),
            other => other,
        }
    }

    /// The lengths of the arrays around [`Self::innermost`], as in `[2][3]`.
    pub fn dimensions(&self) -> String {
        match self {
            Self::Array { element, length } => format!("[{length}]{}", element.dimensions()),
            _ => String::new(),
        }
    }

    /// The type as OpenCL C.
    pub fn spelling(&self, definitions: &[Definition]) -> String {
        match self {
            Self::Scalar(scalar) => scalar.name().to_owned(),
            Self::Atomic(scalar) => format!("atomic_{}", scalar.name()),
            Self::Vector { element, lanes } => format!("{}{lanes}", element.name()),
            Self::Array { .. } => self.innermost().spelling(definitions) + &self.dimensions(),
            Self::Defined(index) => definitions[*index].spelling.clone().unwrap_or_default(),
        }
    }
}
