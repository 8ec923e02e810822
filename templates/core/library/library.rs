//! The loaded library, whose methods are the C functions that belong to no object.

use std::sync::OnceLock;

use super::super::loader::Api;
use super::{Error, Result};

/// The C library. It stays loaded for the life of the process, and is cheap to copy.
///
/// A method panics if the library lacks its C function; [`Library::has`] tells beforehand.
#[derive(Clone, Copy, Debug)]
pub struct Library {
    api: &'static Api,
}

impl Library {
    /// Opens the system's library, the first time that it is called.
    pub fn load() -> Result<Self> {
        static API: OnceLock<Api> = OnceLock::new();
        let api = match API.get() {
            Some(api) => api,
            None => {
                let opened = Api::open().map_err(Error::not_loaded)?;
                API.get_or_init(|| opened)
            }
        };
        Ok(Self { api })
    }

    /// Uses a table from elsewhere, such as `Api::open_path` or `Api::linked`.
    ///
    /// # Safety
    ///
    /// Each pointer in the table must be the C function of that name. A program that uses two
    /// libraries must not pass the objects of one to the other.
    pub unsafe fn from_api(api: &'static Api) -> Self {
        Self { api }
    }

    /// The C functions themselves.
    #[inline]
    pub fn api(self) -> &'static Api {
        self.api
    }

    /// Whether the library has the function of this C name.
    pub fn has(self, name: &str) -> bool {
        self.api.has(name)
    }
}
