//! What a platform says that it supports. A pointer that resolves proves nothing.

use super::*;

pub(super) struct Support {
    pub(super) version: Version,
    /// What the platform lists, or each of its devices does, each with its revision or else 0.0.0.
    extensions: Vec<NameVersion>,
    is_pocl: bool,
    loses_failed_commands: bool,
}

/// A query command with its object filled in.
type AskAbout<'a> = &'a dyn Fn(u32, usize, *mut c_void, &mut usize) -> sys::cl_int;

impl Support {
    /// `CL_PLATFORM_EXTENSIONS_WITH_VERSION`, which is asked whichever version was selected.
    const PLATFORM_REVISIONS: u32 = 0x0907;
    /// `CL_DEVICE_EXTENSIONS_WITH_VERSION`.
    const DEVICE_REVISIONS: u32 = 0x1060;

    /// Whatever a platform fails to say, it is taken not to support.
    #[inline]
    pub(super) unsafe fn of(api: &Api, platform: sys::cl_platform_id) -> Self {
        // SAFETY: the caller vouches for the platform, and the query protocol for the buffers.
        unsafe {
            let ask: AskAbout<'_> =
                &|name, size, value, len| api.clGetPlatformInfo(platform, name, size, value, len);
            let version_text = Self::text(ask, sys::CL_PLATFORM_VERSION);
            let version = Self::parse_version(&version_text).unwrap_or(Version::new(1, 0, 0));
            let pocl_release = Self::parse_pocl_release(&version_text);
            let of_platform =
                Self::listed(ask, sys::CL_PLATFORM_EXTENSIONS, Self::PLATFORM_REVISIONS);

            let devices = count_then_fill("clGetDeviceIDs", 0, &|capacity, list, len| {
                api.clGetDeviceIDs(platform, DeviceType::ALL.0, capacity, list, len)
            });
            let mut of_devices = Vec::new();
            for device in devices.unwrap_or_default().into_iter().filter(|raw| !raw.is_null()) {
                let ask: AskAbout<'_> =
                    &|name, size, value, len| api.clGetDeviceInfo(device, name, size, value, len);
                of_devices.push(Self::listed(
                    ask,
                    sys::CL_DEVICE_EXTENSIONS,
                    Self::DEVICE_REVISIONS,
                ));
            }
            Self {
                version,
                extensions: Self::common(&of_platform, &of_devices),
                is_pocl: pocl_release.is_some(),
                loses_failed_commands: pocl_release.is_some_and(|release| release < 7),
            }
        }
    }

    /// Reads the 3 of `OpenCL 2.0 PoCL 3.1 anything`.
    #[inline]
    fn parse_pocl_release(text: &str) -> Option<u32> {
        let mut words = text.split(' ').skip(2);
        words.next().filter(|name| name.eq_ignore_ascii_case("pocl"))?;
        words.next()?.split('.').next()?.parse().ok()
    }

    #[inline]
    pub(super) fn is_pocl(&self) -> bool {
        self.is_pocl
    }

    /// Whether the driver has the faults that [`WatchedCommands`] makes up for.
    #[inline]
    pub(super) fn loses_failed_commands(&self) -> bool {
        self.loses_failed_commands
    }

    /// To call an extension's command for a device that lacks it is undefined.
    #[inline]
    fn common(of_platform: &[NameVersion], of_devices: &[Vec<NameVersion>]) -> Vec<NameVersion> {
        let is_common = |extension: &&NameVersion| {
            let has = |list: &[NameVersion]| list.iter().any(|it| it.name == extension.name);
            has(of_platform) || of_devices.iter().all(|list| has(list))
        };
        of_platform.iter().chain(of_devices.iter().flatten()).filter(is_common).cloned().collect()
    }

    #[inline]
    pub(super) fn text(ask: AskAbout<'_>, name: u32) -> String {
        let ask = |size, value, len: &mut usize| ask(name, size, value, len);
        fetch_text("", &ask).unwrap_or_default()
    }

    /// Reads `OpenCL 3.0 anything`.
    #[inline]
    fn parse_version(text: &str) -> Option<Version> {
        let (major, rest) = text.strip_prefix("OpenCL ")?.split_once('.')?;
        let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        Some(Version::new(major.parse().ok()?, minor.parse().ok()?, 0))
    }

    #[inline]
    fn listed(ask: AskAbout<'_>, names: u32, with_revisions: u32) -> Vec<NameVersion> {
        let ask_revisions = |size, value, len: &mut usize| ask(with_revisions, size, value, len);
        // SAFETY: any bytes are a valid `RawNameVersion`.
        let revisions = unsafe { fetch_list::<RawNameVersion>("", &ask_revisions) };
        let revisions = revisions.unwrap_or_default();
        let with_revision = |name: &str| {
            let revision = revisions.iter().find(|listed| reply_text(&listed.name) == name);
            let version = revision.map_or(Version::new(0, 0, 0), |listed| listed.version);
            NameVersion { name: name.to_owned(), version }
        };
        Self::text(ask, names).split_whitespace().map(with_revision).collect()
    }

    pub(super) fn revisions<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Version> + 'a {
        self.extensions
            .iter()
            .filter(move |listed| listed.name == name)
            .map(|listed| listed.version)
    }

    #[inline]
    pub(super) fn has_version(&self, major: u32, minor: u32) -> bool {
        self.version >= Version::new(major, minor, 0)
    }

    #[inline]
    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.revisions(name).next().is_some()
    }

    /// For an extension that is final: a draft of it, numbered 0.x, may have had another ABI.
    #[inline]
    pub(super) fn has_final(&self, name: &str) -> bool {
        let is_draft = |revision: Version| revision.major() == 0 && revision.minor() > 0;
        self.has_extension(name) && !self.revisions(name).any(is_draft)
    }

    /// For an experimental extension whose revision the registry does not give: no driver's is
    /// known to be the same.
    #[inline]
    pub(super) fn has_unknown_revision(&self, _: &str) -> bool {
        false
    }

    /// For an experimental extension, whose ABI may change with any revision.
    #[inline]
    pub(super) fn has_revision(&self, name: &str, major: u32, minor: u32, patch: u32) -> bool {
        let wanted = Version::new(major, minor, patch);
        self.has_extension(name) && self.revisions(name).all(|revision| revision == wanted)
    }
}
