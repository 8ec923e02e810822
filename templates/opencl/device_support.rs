//! Judges an extension by the devices of the object in hand, since a platform's devices may differ.

use super::*;

impl<C: Counted> Owned<C> {
    /// Like [`Self::call`], for a command that an extension provides.
    #[inline]
    pub(super) fn extension_call(&self, command: &'static str, is_present: bool) -> Result<Call> {
        let call = self.call(command, is_present)?;
        self.check_devices(command)?;
        Ok(call)
    }

    /// To call an extension's command for a device that lacks it is undefined.
    #[inline]
    pub(super) fn check_devices(&self, command: &'static str) -> Result<()> {
        // A platform's own commands, such as those that find a device, need only one device.
        if self.driver().support().is_uniform() || Self::points_to::<sys::_cl_platform_id>() {
            return Ok(());
        }
        self.check_each_device(command)
    }

    #[cold]
    #[inline(never)]
    fn check_each_device(&self, command: &'static str) -> Result<()> {
        let call = self.begin(command);
        // SAFETY: `self` is live, and so is any context that it names.
        unsafe {
            let object = AnyObject::new(call, self.raw());
            let devices = if Self::points_to::<sys::_cl_device_id>() {
                Vec::from([Device::decode(call, self.raw().cast())?])
            } else {
                devices_of(call, object)?
            };
            call.driver().support().check_devices(command, &devices)
        }
    }
}

/// A queue's one device, or else the devices of the object's context.
///
/// # Safety
///
/// The object that `call` was begun from must be alive.
#[inline]
unsafe fn devices_of(call: Call, object: AnyObject) -> Result<Vec<Device>> {
    let own = object.devices()?;
    match if own.is_empty() { object.context()? } else { None } {
        // SAFETY: the context is live until the end of this arm.
        Some(context) => unsafe { AnyObject::new(call, context.raw()) }.devices(),
        None => Ok(own),
    }
}

impl Platform {
    /// The same platform, taken to have `extension` whatever it lists and at whatever revision.
    ///
    /// Make every object from the result: to these bindings it is another platform, whose objects
    /// do not mix with those of `self`. A command that the driver lacks is still `Unsupported`.
    ///
    /// # Safety
    ///
    /// The driver must implement the extension's commands as the revision that these bindings were
    /// generated from describes them, on each device that they are used with.
    #[inline]
    pub unsafe fn assume_extension(&self, extension: &str) -> Self {
        struct Variant {
            original: &'static Driver,
            extension: String,
            driver: &'static Driver,
        }
        // A driver is never freed, so each variant is made once.
        static VARIANTS: Mutex<Vec<Variant>> = Mutex::new(Vec::new());
        let original = self.handle.driver();
        let mut variants = lock(&VARIANTS);
        let is_same = |it: &&Variant| ptr::eq(it.original, original) && it.extension == extension;
        if let Some(variant) = variants.iter().find(is_same) {
            return variant.driver.platform();
        }
        // SAFETY: as the caller promises.
        let driver = Box::leak(Box::new(unsafe { original.assuming(extension) }));
        variants.push(Variant { original, extension: extension.to_owned(), driver });
        driver.platform()
    }
}
