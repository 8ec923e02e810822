//! The library, its platforms, and what each supports.

#![requires(
    clGetDeviceIDs,
    CL_DEVICE_NOT_FOUND,
    CL_INVALID_PLATFORM,
    CL_PLATFORM_NAME,
    CL_PLATFORM_VERSION,
    CL_DEVICE_EXTENSIONS,
    CL_DEVICE_TYPE_GPU,
    CL_DEVICE_TYPE_ALL
)]
#![wants(clRetainDevice, clReleaseDevice)]

use super::*;

/// An OpenCL library: where a program starts.
#[derive(Clone, Copy)]
pub struct OpenCl(&'static Library);

struct Library {
    api: Api,
    /// Found once, by one thread: some drivers race when first asked for their devices.
    drivers: Mutex<Option<&'static [Driver]>>,
}

/// What is known of a platform. It is never freed, as the library is never unloaded.
pub(super) struct Driver {
    library: &'static Api,
    /// Without the commands that none of the platform's devices supports.
    api: Api,
    platform: *mut sys::_cl_platform_id,
    support: Support,
    families: Families,
}

// SAFETY: a platform's handle is valid on every thread.
unsafe impl Send for Driver {}
// SAFETY: as above.
unsafe impl Sync for Driver {}

impl OpenCl {
    /// Opens the system's library. Later calls return the same one.
    #[inline]
    pub fn open() -> Result<Self> {
        static SYSTEM: Mutex<Option<OpenCl>> = Mutex::new(None);
        // SAFETY: the table is the system's library's.
        Self::once(&SYSTEM, || match Api::open() {
            Ok(api) => Ok(unsafe { Self::from_api(api) }),
            Err(cause) => {
                let code = ErrorCode::INVALID_PLATFORM;
                Err(Error::new(ErrorKind::NoLibrary, "clGetPlatformIDs", code, &cause.to_string()))
            }
        })
    }

    /// Uses the library that the program is linked to. Later calls return the same one.
    #[cfg(output = "linked")]
    #[inline]
    pub fn linked() -> Result<Self> {
        static LINKED: Mutex<Option<OpenCl>> = Mutex::new(None);
        // SAFETY: the table is the linked library's.
        Self::once(&LINKED, || Ok(unsafe { Self::from_api(Api::linked()) }))
    }

    /// Uses a table that was loaded in some other way. It stays in memory for good.
    ///
    /// # Safety
    ///
    /// Each command in `api` must behave as the specification says.
    #[inline]
    pub unsafe fn from_api(api: Api) -> Self {
        // Leak checkers accept what a static still points to.
        static ALL: Mutex<Vec<OpenCl>> = Mutex::new(Vec::new());
        let library = Self(Box::leak(Box::new(Library { api, drivers: Mutex::new(None) })));
        lock(&ALL).push(library);
        library
    }

    #[inline]
    fn once(cache: &Mutex<Option<Self>>, open: fn() -> Result<Self>) -> Result<Self> {
        let mut cache = lock(cache);
        let library = cache.map_or_else(open, Ok)?;
        *cache = Some(library);
        Ok(library)
    }

    /// The library's raw commands, whether or not a platform supports them.
    #[inline]
    pub fn api(&self) -> &'static Api {
        &self.0.api
    }

    /// Lists the platforms. With no driver installed, the list is empty.
    #[doc(alias = "clGetPlatformIDs")]
    #[inline]
    pub fn platforms(&self) -> Result<Vec<Platform>> {
        let mut cache = lock(&self.0.drivers);
        let drivers = cache.map_or_else(|| Driver::find_all(&self.0.api), Ok)?;
        *cache = Some(drivers);
        Ok(drivers.iter().map(Driver::platform).collect())
    }

    /// The first platform that has a device, and `name` in its name in any case.
    #[inline]
    pub fn find_platform(&self, name: &str) -> Result<Platform> {
        let mut seen = String::new();
        for platform in self.platforms()? {
            let own_name = platform.name().unwrap_or_default();
            let matches = own_name.to_lowercase().contains(&name.to_lowercase());
            if matches && platform.default_device().is_ok() {
                return Ok(platform);
            }
            seen += &format!(" {own_name:?}");
        }
        Err(not_found(&match seen.as_str() {
            "" => NO_DRIVER.to_owned(),
            _ => format!("no OpenCL platform with a device matches {name:?}; there are:{seen}"),
        }))
    }

    /// The first GPU of any platform, or else the first device.
    #[inline]
    pub fn default_device(&self) -> Result<Device> {
        let platforms = self.platforms()?;
        for kind in [DeviceType::GPU, DeviceType::ALL] {
            for platform in &platforms {
                if let Some(device) = platform.devices(kind).unwrap_or_default().into_iter().next()
                {
                    return Ok(device);
                }
            }
        }
        Err(not_found(if platforms.is_empty() {
            NO_DRIVER
        } else {
            "no OpenCL platform has a device"
        }))
    }

    /// The platform that has this handle.
    #[inline]
    pub fn platform_from_raw(&self, raw: sys::cl_platform_id) -> Result<Platform> {
        let found = self.platforms()?.into_iter().find(|platform| ptr::eq(platform.as_raw(), raw));
        found.ok_or_else(|| not_found("no OpenCL platform has that handle"))
    }
}

impl fmt::Debug for OpenCl {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OpenCl")
    }
}

const NO_DRIVER: &str = "no OpenCL driver is installed";

#[inline]
fn not_found(detail: &str) -> Error {
    Error::new(ErrorKind::NotFound, "clGetDeviceIDs", ErrorCode::DEVICE_NOT_FOUND, detail)
}

impl Driver {
    #[inline]
    fn find_all(api: &'static Api) -> Result<&'static [Self]> {
        /// `CL_PLATFORM_NOT_FOUND_KHR`, which the ICD loader returns whatever was selected.
        const NO_PLATFORM: sys::cl_int = -1001;
        let mut drivers = Vec::new();
        // SAFETY: the list has the capacity that is passed, and then holds valid handles.
        unsafe {
            let platforms =
                count_then_fill("clGetPlatformIDs", NO_PLATFORM, &|capacity, list, len| {
                    api.clGetPlatformIDs(capacity, list, len)
                })?;
            for platform in platforms {
                if platform.is_null() {
                    return Err(Error::malformed("clGetPlatformIDs", "the handle is null"));
                }
                drivers.push(Self::new(api, platform, Support::of(api, platform)));
            }
        }
        Ok(drivers.leak())
    }

    /// # Safety
    ///
    /// `platform` must be one of the library's, and have all that `support` says.
    #[inline]
    unsafe fn new(library: &'static Api, platform: sys::cl_platform_id, support: Support) -> Self {
        let mut api = library.clone();
        support.restrict(&mut api);
        // SAFETY: the platform is valid. The lookup command is gone if the version lacks it.
        #[cfg(lookup = "per_platform")]
        unsafe {
            api = api.for_platform(platform);
            support.restrict(&mut api);
        }
        // SAFETY: a pointer from the older lookup is the command of that name.
        #[cfg(lookup = "per_platform")]
        #[cfg(selected = "clGetExtensionFunctionAddress")]
        if !support.has_version(1, 2) {
            api = unsafe {
                Api::from_resolver(|name| match library.address(&reply_text(name.to_bytes())) {
                    exported if exported.is_null() => {
                        library.clGetExtensionFunctionAddress(name.as_ptr())
                    }
                    exported => exported,
                })
            };
            #[cfg(output = "testing")]
            {
                api.harness = library.harness;
            }
            support.restrict(&mut api);
        }
        // SAFETY: this version finds the commands of extensions without a platform.
        #[cfg(lookup = "global")]
        unsafe {
            api = api.for_platform();
            support.restrict(&mut api);
        }
        Self { library, api, platform, support, families: Families::default() }
    }

    /// # Safety
    ///
    /// As for [`Platform::assume_extension`].
    #[inline]
    pub(super) unsafe fn assuming(&self, extension: &str) -> Self {
        // SAFETY: as the caller promises.
        unsafe { Self::new(self.library, self.platform, self.support.assuming(extension)) }
    }

    #[inline]
    pub(super) fn api(&self) -> &Api {
        &self.api
    }

    #[inline]
    pub(super) fn support(&self) -> &Support {
        &self.support
    }

    #[inline]
    pub(super) fn raw_platform(&self) -> sys::cl_platform_id {
        self.platform
    }

    #[inline]
    pub(super) fn families(&self) -> &Families {
        &self.families
    }

    #[inline]
    pub(super) fn platform(&'static self) -> Platform {
        Platform { handle: Owned::of_platform(self) }
    }
}

/// One vendor's driver, with its devices.
#[doc(alias = "cl_platform_id")]
#[derive(Clone)]
pub struct Platform {
    pub(super) handle: Owned<sys::_cl_platform_id>,
}

object!(Platform, sys::_cl_platform_id);

impl Decode for Platform {
    type Raw = sys::cl_platform_id;

    #[inline]
    unsafe fn decode(call: Call, _: Self::Raw) -> Result<Self> {
        Ok(call.driver().platform())
    }
}

impl Platform {
    /// The first GPU, or else the first device.
    #[inline]
    pub fn default_device(&self) -> Result<Device> {
        for kind in [DeviceType::GPU, DeviceType::ALL] {
            if let Some(device) = self.devices(kind)?.into_iter().next() {
                return Ok(device);
            }
        }
        Err(not_found("the OpenCL platform has no device"))
    }

    /// The version of OpenCL that the platform reports.
    #[inline]
    pub fn api_version(&self) -> Version {
        self.handle.driver().support.version
    }

    /// Whether the platform, or each of its devices, lists the extension.
    #[inline]
    pub fn has_extension(&self, name: &str) -> bool {
        self.handle.driver().support.has_extension(name)
    }
}

impl Device {
    /// Whether the device lists the extension.
    #[inline]
    pub fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(self.extensions()?.split_whitespace().any(|listed| listed == name))
    }
}
