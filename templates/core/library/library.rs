//! The loaded library, whose methods are the C functions that belong to no object.

use std::sync::OnceLock;

use super::super::loader::Api;
use super::{Error, Result};

/// There is one table, so that an object can never reach another copy of the library.
static API: OnceLock<Api> = OnceLock::new();

/// Every caller has a `Library`, or an object that came from one.
#[inline]
pub(super) fn api() -> &'static Api {
    API.get().expect("the library has not been loaded")
}

/// Proof that the C library is loaded. It stays loaded for the life of the process.
///
/// A method panics if the library lacks its C function; [`Library::has`] tells beforehand.
#[derive(Clone, Copy, Debug)]
pub struct Library(());

impl Library {
    /// Opens the system's library, unless one is loaded already.
    pub fn load() -> Result<Self> {
        if API.get().is_none() {
            let opened = Api::open().map_err(Error::not_loaded)?;
            API.get_or_init(|| opened);
        }
        Ok(Self(()))
    }

    /// Uses a table from elsewhere, such as `Api::open_path` or `Api::linked`. It gives `None` if a
    /// library is loaded already.
    ///
    /// # Safety
    ///
    /// Each pointer in the table must be the C function of that name.
    pub unsafe fn from_api(api: Api) -> Option<Self> {
        API.set(api).is_ok().then_some(Self(()))
    }

    /// The C functions themselves.
    #[inline]
    pub fn api(&self) -> &'static Api {
        api()
    }

    /// Whether the library has the function of this C name.
    pub fn has(&self, name: &str) -> bool {
        api().has(name)
    }
}
