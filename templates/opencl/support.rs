//! What a platform says that it supports. A pointer that resolves proves nothing.

use super::*;

#[derive(Clone)]
pub(super) struct Support {
    pub(super) version: Version,
    of_platform: Vec<NameVersion>,
    /// One for each root device, or one for the platform alone if it has none.
    listings: Vec<Listing>,
    is_uniform: bool,
    /// The extensions that were given to [`Platform::assume_extension`].
    assumed: Vec<String>,
    is_pocl: bool,
    loses_failed_commands: bool,
}

/// The extensions that a device or its platform lists.
#[derive(Clone)]
struct Listing {
    device: usize,
    extensions: Vec<NameVersion>,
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
            let mut listings = Vec::new();
            for device in devices.unwrap_or_default().into_iter().filter(|raw| !raw.is_null()) {
                let mut extensions = Self::listed_by_device(api, device);
                extensions.extend_from_slice(&of_platform);
                listings.push(Listing { device: device as usize, extensions });
            }
            if listings.is_empty() {
                listings.push(Listing { device: 0, extensions: of_platform.clone() });
            }
            Self {
                version,
                of_platform,
                is_uniform: listings.iter().all(|own| own.extensions == listings[0].extensions),
                listings,
                assumed: Vec::new(),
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
            let version = revision.map_or(UNTOLD_REVISION, |listed| listed.version);
            NameVersion { name: name.to_owned(), version }
        };
        Self::text(ask, names).split_whitespace().map(with_revision).collect()
    }

    /// # Safety
    ///
    /// `device` must be live.
    #[inline]
    unsafe fn listed_by_device(api: &Api, device: sys::cl_device_id) -> Vec<NameVersion> {
        // SAFETY: the caller vouches for the device, and the query protocol for the buffers.
        let ask: AskAbout<'_> = &|name, size, value, len| unsafe {
            api.clGetDeviceInfo(device, name, size, value, len)
        };
        Self::listed(ask, sys::CL_DEVICE_EXTENSIONS, Self::DEVICE_REVISIONS)
    }

    /// The same, with one more extension that the program vouches for.
    #[inline]
    pub(super) fn assuming(&self, extension: &str) -> Self {
        let mut support = self.clone();
        support.assumed.push(extension.to_owned());
        support
    }

    #[inline]
    pub(super) fn has_version(&self, major: u32, minor: u32) -> bool {
        self.version >= Version::new(major, minor, 0)
    }

    /// Whether the platform, or each of its devices, lists the extension.
    #[inline]
    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.listings.iter().all(|listing| listing.extensions.iter().any(|it| it.name == name))
    }

    /// Whether all devices list the same, so that what holds for one holds for any object.
    #[inline]
    pub(super) fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    #[inline]
    fn offer<'a>(&'a self, extensions: &'a [NameVersion]) -> Offer<'a> {
        Offer { version: self.version, extensions, assumed: &self.assumed }
    }

    /// Whether at least one device has the command.
    #[inline]
    pub(super) fn includes(&self, command: &str) -> bool {
        self.listings.iter().any(|listing| self.offer(&listing.extensions).includes(command))
    }

    /// The error for a command that is not in the platform's table.
    #[cold]
    #[inline(never)]
    pub(super) fn refusal(&self, command: &'static str) -> Error {
        let error = Error::unsupported(command);
        if self.includes(command) {
            return error.explained("the library has no function of that name");
        }
        let mut nearest = self.offer(&[]);
        for listing in &self.listings {
            let offer = self.offer(&listing.extensions);
            if offer.comes_near(command) {
                nearest = offer;
            }
        }
        error.explained(nearest.shortfall(command))
    }

    /// Refuses the command unless each of `devices` has it. With none, it might go to any device.
    #[inline]
    pub(super) fn check_devices(&self, command: &'static str, devices: &[Device]) -> Result<()> {
        let check = |extensions: &[NameVersion], who: &dyn fmt::Debug| {
            let offer = self.offer(extensions);
            if offer.includes(command) {
                return Ok(());
            }
            let detail = format!("{who:?} does not support it; {}", offer.shortfall(command));
            Err(Error::new(ErrorKind::Unsupported, command, ErrorCode::INVALID_OPERATION, &detail))
        };
        if devices.is_empty() {
            for listing in &self.listings {
                check(&listing.extensions, &format_args!("a device of the platform"))?;
            }
        }
        for device in devices {
            let raw = device.as_raw();
            match self.listings.iter().find(|listing| listing.device == raw as usize) {
                Some(root) => check(&root.extensions, device)?,
                None => {
                    // SAFETY: `device` keeps this sub-device alive.
                    let own = unsafe { Self::listed_by_device(device.api(), raw) };
                    check(&[&self.of_platform[..], &own].concat(), device)?;
                }
            }
        }
        Ok(())
    }
}
