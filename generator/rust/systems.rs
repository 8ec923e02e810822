//! The operating systems that differ in how a library is named.

use proc_macro2::TokenStream;
use quote::quote;

use crate::annotate::schema::PerSystem;

/// A family of systems that names its libraries in one way.
#[derive(Clone, Copy)]
pub enum System {
    Windows,
    Apple,
    Android,
    Unix,
}

pub const SYSTEMS: [System; 4] = [System::Windows, System::Apple, System::Android, System::Unix];

impl System {
    pub fn condition(self) -> TokenStream {
        match self {
            Self::Windows => quote!(windows),
            Self::Apple => quote!(target_vendor = "apple"),
            Self::Android => quote!(target_os = "android"),
            Self::Unix => quote!(not(any(windows, target_vendor = "apple", target_os = "android"))),
        }
    }

    pub fn of<T>(self, values: &PerSystem<T>) -> &T {
        match self {
            Self::Windows => &values.windows,
            Self::Apple => &values.apple,
            Self::Android => &values.android,
            Self::Unix => &values.unix,
        }
    }
}
