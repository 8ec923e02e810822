//! Makes a driver look older than it is, or look as if it lacked an extension.

use super::*;

// These are numbers because the driver answers them whichever version the bindings were made for.
const PLATFORM_NUMERIC_VERSION: u32 = 0x0906;
const PLATFORM_EXTENSIONS_WITH_VERSION: u32 = 0x0907;
const DEVICE_VERSION: u32 = 0x102F;
const DEVICE_OPENCL_C_VERSION: u32 = 0x103D;
const DEVICE_NUMERIC_VERSION: u32 = 0x105E;
const DEVICE_EXTENSIONS_WITH_VERSION: u32 = 0x1060;

/// A `cl_name_version` is a version of four bytes, and then a name.
const NAME_VERSION_SIZE: usize = 68;

#[derive(Clone, Default)]
pub(super) struct Hidden {
    /// The versions after this one are hidden.
    pub(super) newest_version: Option<Version>,
    pub(super) extensions: Vec<String>,
}

/// Takes what is hidden out of the bytes of a reply.
type Edit = fn(&Hidden, &[u8]) -> Vec<u8>;

/// A query with its object and its name filled in. It takes the room, the reply and the size.
type Ask<'a> = &'a dyn Fn(usize, *mut c_void, *mut usize) -> sys::cl_int;

impl Hidden {
    pub(super) fn has_command(&self, name: &str) -> bool {
        self.has_item(COMMANDS, |command| command.name == name)
    }

    /// Whether `table` has the item, and only from hidden providers.
    fn has_item<T>(&self, table: &[Provided<T>], is_item: impl Fn(&T) -> bool) -> bool {
        if self.newest_version.is_none() && self.extensions.is_empty() {
            return false;
        }
        let groups = table.iter().filter(|group| group.items.iter().any(&is_item));
        let mut providers = groups.flat_map(|group| group.providers).peekable();
        providers.peek().is_some() && providers.all(|provider| self.has_provider(provider))
    }

    fn has_provider(&self, provider: &Provider) -> bool {
        match *provider {
            Provider::Core(major, minor) => {
                let version = Version::new(major, minor, 0);
                self.lowered(version) != version
            }
            Provider::Extension(name) => self.has_extension(name),
        }
    }

    fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|hidden| hidden == name)
    }

    fn lowered(&self, version: Version) -> Version {
        self.newest_version.map_or(version, |newest| newest.min(version))
    }

    /// The result of a call that would give away something hidden. Any other gives `None`.
    pub(super) unsafe fn answer(&self, wrapped: &Api, request: Request<'_>) -> Option<u64> {
        if let Some(name) = request.pointer::<c_char>(Role::CommandName) {
            // SAFETY: the caller has passed a string.
            let name = unsafe { CStr::from_ptr(name) };
            return self.has_command(&name.to_string_lossy()).then_some(0);
        }
        let query = request.argument(Role::Query)?;
        // SAFETY: the caller keeps to what the command asks.
        unsafe {
            match self.has_item(QUERIES, |known| *known == query) {
                true => Some(request.fail_with(ErrorCode::INVALID_VALUE)),
                false => self.edited_reply(wrapped, request).map(|code| code as u64),
            }
        }
    }

    /// Answers a query about the version or the extensions of a platform or a device.
    unsafe fn edited_reply(&self, wrapped: &Api, request: Request<'_>) -> Option<sys::cl_int> {
        let &[object, query, room, reply, size] = request.arguments else { return None };
        let query = query.bits() as u32;
        let edit = self.edit_for(query)?;
        // SAFETY: the object is the caller's, and `whole_reply` gives the room that it names.
        let ask: Ask<'_> = match request.command.name {
            "clGetPlatformInfo" => &|room, reply, size| unsafe {
                wrapped.clGetPlatformInfo(object.bits() as _, query, room, reply, size)
            },
            "clGetDeviceInfo" => &|room, reply, size| unsafe {
                wrapped.clGetDeviceInfo(object.bits() as _, query, room, reply, size)
            },
            _ => return None,
        };
        let bytes = match whole_reply(ask) {
            Ok(bytes) => edit(self, &bytes),
            Err(code) => return Some(code),
        };
        let reply = reply.bits() as *mut u8;
        if !reply.is_null() {
            if room.bits() < bytes.len() as u64 {
                return Some(sys::CL_INVALID_VALUE);
            }
            // SAFETY: the caller has given that much room.
            unsafe { reply.copy_from(bytes.as_ptr(), bytes.len()) };
        }
        let size = size.bits() as *mut usize;
        if !size.is_null() {
            // SAFETY: the caller has given room for the size.
            unsafe { size.write(bytes.len()) };
        }
        Some(0)
    }

    fn edit_for(&self, query: u32) -> Option<Edit> {
        match query {
            sys::CL_PLATFORM_VERSION | DEVICE_VERSION | DEVICE_OPENCL_C_VERSION => {
                self.newest_version.and(Some(Self::lower_text))
            }
            PLATFORM_NUMERIC_VERSION | DEVICE_NUMERIC_VERSION => {
                self.newest_version.and(Some(Self::lower_number))
            }
            sys::CL_PLATFORM_EXTENSIONS | sys::CL_DEVICE_EXTENSIONS => {
                self.extensions.first().and(Some(Self::shorten_text))
            }
            PLATFORM_EXTENSIONS_WITH_VERSION | DEVICE_EXTENSIONS_WITH_VERSION => {
                self.extensions.first().and(Some(Self::shorten_list))
            }
            _ => None,
        }
    }

    /// Lowers the first number in a text such as `OpenCL 3.0 PoCL 7.1`.
    fn lower_text(&self, reply: &[u8]) -> Vec<u8> {
        let text = text_of(reply);
        let number = text.split(' ').find_map(|word| {
            let (major, minor) = word.split_once('.')?;
            Some((word, Version::new(major.parse().ok()?, minor.parse().ok()?, 0)))
        });
        let Some((word, version)) = number else { return reply.to_vec() };
        let version = self.lowered(version);
        let lowered = format!("{}.{}", version.major(), version.minor());
        format!("{}\0", text.replacen(word, &lowered, 1)).into_bytes()
    }

    fn lower_number(&self, reply: &[u8]) -> Vec<u8> {
        let Ok(bytes) = reply.try_into() else { return reply.to_vec() };
        self.lowered(Version::from_raw(u32::from_ne_bytes(bytes))).as_raw().to_ne_bytes().into()
    }

    fn shorten_text(&self, reply: &[u8]) -> Vec<u8> {
        let text = text_of(reply);
        let shown: Vec<_> =
            text.split_whitespace().filter(|name| !self.has_extension(name)).collect();
        format!("{}\0", shown.join(" ")).into_bytes()
    }

    fn shorten_list(&self, reply: &[u8]) -> Vec<u8> {
        let is_shown = |entry: &&[u8]| !self.has_extension(&text_of(&entry[size_of::<u32>()..]));
        reply.chunks_exact(NAME_VERSION_SIZE).filter(is_shown).flatten().copied().collect()
    }
}

fn whole_reply(ask: Ask<'_>) -> Result<Vec<u8>, sys::cl_int> {
    let check = |code| if code == 0 { Ok(()) } else { Err(code) };
    let mut size = 0;
    check(ask(0, ptr::null_mut(), &mut size))?;
    let mut bytes = vec![0; size];
    if size > 0 {
        check(ask(size, bytes.as_mut_ptr().cast(), ptr::null_mut()))?;
    }
    Ok(bytes)
}

/// The text up to the first NUL.
fn text_of(bytes: &[u8]) -> String {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}
