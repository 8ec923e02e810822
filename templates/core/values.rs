//! Flags and open enumerations.

use super::*;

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

pub(super) fn write_enumeration<R>(
    f: &mut fmt::Formatter<'_>,
    value: R,
    names: &[(R, &str)],
) -> fmt::Result
where
    R: PartialEq + fmt::Display,
{
    match names.iter().find(|named| named.0 == value) {
        Some((_, name)) => f.pad(name),
        None => value.fmt(f),
    }
}

/// Writes `A | B | 0x100`.
pub(super) fn write_flags<R>(
    f: &mut fmt::Formatter<'_>,
    value: R,
    names: &[(R, &str)],
) -> fmt::Result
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
