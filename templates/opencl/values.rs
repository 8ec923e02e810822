//! Flags, open enumerations and versions.

/// What flags and enumerations have in common. `$name` wraps a `$raw`.
macro_rules! newtype {
    ($name:ident, $raw:ty) => {
        impl $name {
            /// Wraps a C value, whether or not it has a name here.
            #[inline]
            pub const fn from_raw(raw: $raw) -> Self {
                Self(raw)
            }

            /// The C value.
            #[inline]
            pub const fn as_raw(self) -> $raw {
                self.0
            }
        }

        impl Eq for $name {}

        impl fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self, f)
            }
        }

        impl Decode for $name {
            type Raw = $raw;
            const IS_INTEGER: bool = true;

            #[inline]
            unsafe fn decode(_: Call, raw: $raw) -> Result<Self> {
                Ok(Self(raw))
            }
        }
    };
}

/// Makes `$name`, which has `NAMES`, an enumeration that keeps unknown values.
macro_rules! enumeration {
    ($name:ident, $raw:ty) => {
        newtype!($name, $raw);

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_enumeration(f, self.0, Self::NAMES)
            }
        }
    };
}

/// Makes `$name`, which has `NAMES`, a set of flags that keeps unknown bits.
macro_rules! flags {
    ($name:ident, $raw:ty) => {
        newtype!($name, $raw);

        impl $name {
            /// No flags.
            #[inline]
            pub const fn empty() -> Self {
                Self(0)
            }

            /// Whether no flag is set.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether every flag of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// These flags, less those of `other`.
            #[inline]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_flags(f, self.0, Self::NAMES)
            }
        }
    };
}

fn write_enumeration<R>(f: &mut fmt::Formatter<'_>, value: R, names: &[(R, &str)]) -> fmt::Result
where
    R: PartialEq + fmt::Display,
{
    match names.iter().find(|named| named.0 == value) {
        Some((_, name)) => f.pad(name),
        None => value.fmt(f),
    }
}

/// Writes `A | B | 0x100`.
fn write_flags<R>(f: &mut fmt::Formatter<'_>, value: R, names: &[(R, &str)]) -> fmt::Result
where
    R: Copy + Into<u64>,
{
    let mut rest: u64 = value.into();
    if let Some((_, name)) = names.iter().find(|named| named.0.into() == rest) {
        return f.pad(name);
    }
    let mut text = String::new();
    for &(flag, name) in names {
        let flag: u64 = flag.into();
        if flag.is_power_of_two() && rest & flag != 0 {
            text = text + name + " | ";
            rest &= !flag;
        }
    }
    match text.strip_suffix(" | ") {
        Some(all) if rest == 0 => f.pad(all),
        _ => f.pad(&format!("{text}{rest:#x}")),
    }
}

/// A version of OpenCL, of an extension or of a language, such as 3.0.0.
#[doc(alias = "cl_version")]
#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Version(u32);

impl Version {
    /// Packs a version as OpenCL does: ten bits each for `major` and `minor`, twelve for `patch`.
    #[inline]
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self(((major & 0x3ff) << 22) | ((minor & 0x3ff) << 12) | (patch & 0xfff))
    }

    /// The first number.
    #[inline]
    pub const fn major(self) -> u32 {
        self.0 >> 22
    }

    /// The second number.
    #[inline]
    pub const fn minor(self) -> u32 {
        (self.0 >> 12) & 0x3ff
    }

    /// The third number.
    #[inline]
    pub const fn patch(self) -> u32 {
        self.0 & 0xfff
    }
}

newtype!(Version, u32);

impl fmt::Debug for Version {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{}", self.major(), self.minor(), self.patch()))
    }
}

/// An extension, a language or a built-in kernel, with its version.
#[doc(alias = "cl_name_version")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameVersion {
    /// Such as `cl_khr_fp64`.
    pub name: String,
    /// Its version.
    pub version: Version,
}

/// `cl_name_version`, which drivers are asked for whichever version was selected.
#[derive(Clone, Copy)]
#[repr(C)]
struct RawNameVersion {
    version: Version,
    name: [u8; 64],
}

impl Decode for NameVersion {
    type Raw = RawNameVersion;

    #[inline]
    unsafe fn decode(_: Call, raw: RawNameVersion) -> Result<Self> {
        Ok(Self { name: reply_text(&raw.name), version: raw.version })
    }
}

/// Lets a vector type of `sys` be an element and a kernel argument.
macro_rules! plain_vector {
    ($vector:ty) => {
        // SAFETY: it is an array of numbers, with no padding.
        unsafe impl bytemuck::Zeroable for $vector {}
        // SAFETY: as above.
        unsafe impl Pod for $vector {}
    };
}
