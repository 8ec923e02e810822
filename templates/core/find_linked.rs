//! Emitted into `loader`, for `Api::linked`.

/// What the linker would have given for `name`, or null if the linked library lacks it.
#[allow(dead_code)]
fn find_linked(name: &CStr) -> *mut c_void {
    // A preloaded library, such as a debugger's, comes before the linked one.
    #[cfg(unix)]
    match exported_by(&libloading::os::unix::Library::this().into(), name) {
        address if address.is_null() => {}
        address => return address,
    }
    // The libraries of a plug-in are not among the program's, and neither is a DLL.
    // SAFETY: this is the name of the linked library, which is loaded already.
    match LIBRARY_NAMES.first().map(|library| unsafe { open_library(library.as_ref()) }) {
        Some(Ok(library)) => exported_by(&core::mem::ManuallyDrop::new(library), name),
        _ => core::ptr::null_mut(),
    }
}
