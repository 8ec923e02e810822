//! The variables that a shim has besides those named after its C parameters.

use proc_macro2::TokenStream;
use quote::ToTokens;

macro_rules! locals {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// No C parameter is given one of these names. Where the code of two groups meets in a
        /// variable, its entry says which declares it and which uses it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Local {
            $($(#[$doc])* $variant,)*
        }

        impl Local {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

locals! {
    /// The platform's table. Every shim starts with it.
    Api = "api",
    /// The call under way. Every shim starts with it.
    Call = "call",
    /// The error code: the C result, or what `Group::ErrorOut` declares.
    Code = "code",
    /// The C result, unless that is the error code.
    Result = "result",
    /// `Group::EventOut` declares it, and the ending wraps it.
    Event = "event",
    WaitList = "wait_list",
    RawWaitList = "raw_wait_list",
    Callback = "callback",
    Range = "range",
    Len = "len",
    Contents = "contents",
    Pixels = "pixels",
    /// Whether a new object's memory is imported. `Group::Properties` declares it.
    Backing = "backing",
    /// The host's side of a transfer. `Memory::Host` declares it.
    Elements = "elements",
    /// What owns those elements, in the method that takes any memory.
    Memory = "memory",
    /// Their size in bytes. `Memory::Host` declares it, for `Memory::Rect` and `Memory::Pitch`.
    HostSize = "host_size",
    /// A parameter of `Memory::Pitch`, or what `Memory::PitchOut` declares for a mapping's ending.
    Pitch = "pitch",
    /// The right to map an object. That object's group declares it, for a mapping's ending.
    View = "view",
    Mapped = "mapped",
    /// The memory of a command that is being recorded. The first group to use memory declares it.
    Recorded = "recorded",
    /// `Memory::NewBuffer` declares it, and the ending makes the buffer with it.
    NewBuffer = "new_buffer",
    /// `Memory::NewImage` declares it, and the ending makes the image with it.
    NewImage = "new_image",
    /// `Memory::Len` declares it for an allocation, and the ending wraps the result with it.
    Request = "request",
    /// These three are the parameters of the closure in which a query or a list makes its call.
    Capacity = "capacity",
    Out = "out",
    Written = "written",
    List = "list",
}

impl Local {
    pub fn ident(self) -> proc_macro2::Ident {
        super::ident(self.name())
    }
}

impl ToTokens for Local {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.ident().to_tokens(tokens);
    }
}
