//! Versions.

#![mirrors(cl_name_version, 68, version, name)]
#![mirrors(cl_name_version_khr, 68, version, name)]

use super::*;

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
integer_reply!(Version, u32);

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
pub(super) struct RawNameVersion {
    pub(super) version: Version,
    pub(super) name: [u8; 64],
}

impl Decode for NameVersion {
    type Raw = RawNameVersion;

    #[inline]
    unsafe fn decode(_: Call, raw: RawNameVersion) -> Result<Self> {
        Ok(Self { name: reply_text(&raw.name), version: raw.version })
    }
}
