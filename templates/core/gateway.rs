//! Emitted into `loader`, for a library that may hand its commands out through a function in place
//! of exporting them. `GATEWAY_START` and `GATEWAY_LOOKUP` are generated.

impl Api {
    /// The table of a library that has such a gateway.
    unsafe fn through_gateway(library: &libloading::Library) -> Option<Self> {
        type Start = unsafe extern "C" fn();
        type Lookup = unsafe extern "C" fn(*const c_char) -> *mut c_void;
        // SAFETY: the caller vouches for the library, in which these names have these types.
        unsafe {
            let start = library.get::<Start>(GATEWAY_START.to_bytes_with_nul()).ok()?;
            let lookup = library.get::<Lookup>(GATEWAY_LOOKUP.to_bytes_with_nul()).ok()?;
            start();
            Some(Self::load(&mut |name| lookup(name.as_ptr()), &mut |_| core::ptr::null_mut()))
        }
    }
}
