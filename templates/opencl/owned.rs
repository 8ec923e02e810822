//! Owned handles.

use super::*;

/// An error code, as C has it.
pub(super) type RawStatus = sys::cl_int;

/// What a kind of handle points to, and how references to it are counted.
pub(super) trait Counted: Sized + 'static {
    unsafe fn retain(api: &Api, raw: *mut Self) -> RawStatus;
    unsafe fn release(api: &Api, raw: *mut Self);
}

/// One reference to a driver's object, with what that object needs to stay usable.
pub(super) struct Owned<C: Counted> {
    /// It is never null.
    raw: *mut C,
    driver: &'static Driver,
    // `drop` moves these two out. If they were dropped in place, no handle could stay in registers.
    parents: ManuallyDrop<Option<Parents>>,
    family: ManuallyDrop<Arc<Family>>,
}

// SAFETY: OpenCL's commands are thread-safe. The few that are not take `&mut` here, or are unsafe.
unsafe impl<C: Counted> Send for Owned<C> {}
// SAFETY: as above.
unsafe impl<C: Counted> Sync for Owned<C> {}

impl Owned<sys::_cl_platform_id> {
    #[inline]
    pub(super) fn of_platform(driver: &'static Driver) -> Self {
        Self::in_family(driver.raw_platform(), driver, Arc::clone(driver.families().of_platform()))
    }
}

impl<C: Counted> Owned<C> {
    /// Takes over a reference. It has no parents yet.
    #[inline]
    fn in_family(raw: *mut C, driver: &'static Driver, family: Arc<Family>) -> Self {
        Self { raw, driver, parents: ManuallyDrop::new(None), family: ManuallyDrop::new(family) }
    }

    /// Takes over a reference, and finds the object's family and parents.
    ///
    /// # Safety
    ///
    /// `raw` must be null, or a reference that the caller owns. The object that `call` was begun
    /// from must still be alive. If that object has a context, this one must be of the same context,
    /// unless it is a device or a context itself.
    #[inline]
    pub(super) unsafe fn new(call: Call, raw: *mut C) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::malformed(call.command(), "the handle is null"));
        }
        let driver = call.driver();
        // SAFETY: as the caller promises.
        let (family_of_call, object) = unsafe { (call.family(), AnyObject::new(call, raw)) };
        if Self::points_to::<sys::_cl_device_id>() {
            let family = Arc::clone(driver.families().of_platform());
            let mut device = Self::in_family(raw, driver, family);
            *device.parents = object.parents()?;
            return Ok(device);
        }
        if Self::points_to::<sys::_cl_context>() {
            // SAFETY: the caller owns the reference.
            let joined = unsafe { driver.families().join(driver, raw.cast(), family_of_call) };
            let context = Self::in_family(raw, driver, joined.family);
            if joined.has_spare_reference {
                // SAFETY: the family's reference keeps the context alive.
                unsafe { context.release_one() };
            }
            if joined.is_new {
                context.keep_devices_of(object)?;
            }
            return Ok(context);
        }
        let mut handle = Self::in_family(raw, driver, family_of_call);
        if let Some(context) = if call.is_within_context() { None } else { object.context()? } {
            *handle.family = Arc::clone(&context.family);
        }
        if Self::may_have_parents() {
            handle.keep_devices_of(object)?;
            *handle.parents = object.parents()?;
        }
        Ok(handle)
    }

    /// Events and memory objects, which come and go most often, keep only their family alive.
    #[inline]
    fn may_have_parents() -> bool {
        !Self::points_to::<sys::_cl_event>() && !Self::points_to::<sys::_cl_mem>()
    }

    #[inline]
    fn keep_devices_of(&self, object: AnyObject) -> Result<()> {
        object.devices()?.into_iter().for_each(|device| self.family.keep_device(device));
        Ok(())
    }

    /// Adds a reference to a live object.
    ///
    /// # Safety
    ///
    /// As for [`Self::new`], but the caller keeps its reference.
    #[inline]
    pub(super) unsafe fn retained(call: Call, raw: *mut C) -> Result<Self> {
        // SAFETY: as the caller promises.
        unsafe {
            if !raw.is_null() {
                call.check(C::retain(call.driver().api(), raw))?;
            }
            Self::new(call, raw)
        }
    }

    /// Another reference. Unlike `clone`, it does not panic if the driver has no room for one.
    #[inline]
    pub(super) fn share(&self, call: Call) -> Result<Self> {
        // SAFETY: `self` keeps the object alive, and the new reference is the copy's.
        unsafe {
            call.check(C::retain(self.driver.api(), self.raw))?;
            Ok(self.copy())
        }
    }

    /// # Safety
    ///
    /// The caller must have added a reference, which the copy takes over.
    #[inline]
    unsafe fn copy(&self) -> Self {
        if Self::points_to::<sys::_cl_context>() {
            self.family.add_context_handle();
        }
        let mut copy = Self::in_family(self.raw, self.driver, Arc::clone(&self.family));
        if Self::may_have_parents() {
            copy.parents = self.parents.clone();
        }
        copy
    }

    /// Takes over a reference to an event or a queue that the family knows already.
    ///
    /// # Safety
    ///
    /// `raw` must be of the same context as this object, and the caller must own the reference.
    #[inline]
    pub(super) unsafe fn sibling<Other: Counted>(&self, raw: *mut Other) -> Owned<Other> {
        Owned::in_family(raw, self.driver, Arc::clone(&self.family))
    }

    /// A reference for the caller to release. It keeps neither the family nor the parents alive.
    #[inline]
    pub(super) fn retain_raw(&self) -> *mut C {
        // SAFETY: `self` keeps the object alive.
        match unsafe { C::retain(self.driver.api(), self.raw) } {
            0 => self.raw,
            code => retain_failed(code),
        }
    }

    /// Gives up one reference, once the user events that commands are waiting for have been set.
    ///
    /// # Safety
    ///
    /// The caller must own that reference.
    #[inline]
    unsafe fn release_one(&self) {
        if !Self::points_to::<sys::_cl_event>() && self.family.unset_events().is_any_waited_for() {
            return self.release_later();
        }
        // SAFETY: as the caller promises.
        unsafe { C::release(self.driver.api(), self.raw) }
    }

    #[cold]
    #[inline(never)]
    fn release_later(&self) {
        self.family.unset_events().hold_back(Box::new(Release {
            raw: self.raw,
            driver: self.driver,
            _parents: Option::clone(&self.parents),
            _family: Arc::clone(&self.family),
        }));
    }

    #[inline]
    pub(super) fn points_to<Other: Counted>() -> bool {
        TypeId::of::<C>() == TypeId::of::<Other>()
    }

    #[inline]
    pub(super) fn raw(&self) -> *mut C {
        self.raw
    }

    /// For a command that takes the address of a handle.
    #[inline]
    pub(super) fn raw_ref(&self) -> &*mut C {
        &self.raw
    }

    #[inline]
    pub(super) fn driver(&self) -> &'static Driver {
        self.driver
    }

    #[inline]
    pub(super) fn family(&self) -> &Arc<Family> {
        &self.family
    }

    #[inline]
    pub(super) fn has_parents(&self) -> bool {
        self.parents.is_some()
    }

    /// Whether a command must be enqueued with an event, so that it can be watched.
    #[inline]
    pub(super) fn needs_every_event(&self) -> bool {
        self.driver.support().loses_failed_commands()
    }

    /// Whether both objects belong to one context.
    #[inline]
    pub(super) fn shares_context<Other: Counted>(&self, other: &Owned<Other>) -> bool {
        Arc::ptr_eq(&self.family, &other.family)
    }

    /// Begins a call to `command`, which `is_present` in the platform's table or not.
    #[inline]
    pub(super) fn call(&self, command: &'static str, is_present: bool) -> Result<Call> {
        if is_present {
            Ok(self.begin(command))
        } else {
            Err(self.driver.support().refusal(command))
        }
    }

    /// Begins a call to a command that is known to be present.
    #[inline]
    pub(super) fn begin(&self, command: &'static str) -> Call {
        let is_queue = Self::points_to::<sys::_cl_command_queue>();
        let queue = if is_queue { self.raw.cast() } else { ptr::null_mut() };
        Call::new(self.driver, &self.family, command, queue)
    }

    /// Writes the object for `Debug`: its type's `name`, a device's own name, and the handle.
    #[inline]
    pub(super) fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple(name);
        if Self::points_to::<sys::_cl_device_id>() {
            // SAFETY: it is a live device, and the query protocol gives the room that it names.
            let ask = |capacity, out, written: &mut usize| unsafe {
                let api = self.driver.api();
                api.clGetDeviceInfo(self.raw.cast(), sys::CL_DEVICE_NAME, capacity, out, written)
            };
            if let Ok(own_name) = fetch_text("clGetDeviceInfo", &ask) {
                tuple.field(&own_name);
            }
        }
        tuple.field(&self.raw).finish()
    }
}

impl Owned<sys::_cl_event> {
    /// Another reference, for the family itself to keep without keeping itself alive.
    #[inline]
    pub(super) fn share_without_family(&self) -> Result<Self> {
        let mut copy = self.share(self.begin("clRetainEvent"))?;
        *copy.family = Arc::clone(self.driver.families().of_platform());
        Ok(copy)
    }
}

impl<C: Counted> Clone for Owned<C> {
    #[inline]
    fn clone(&self) -> Self {
        self.retain_raw();
        // SAFETY: that has added the reference.
        unsafe { self.copy() }
    }
}

/// A clone with no reference of its own would free the object under the original.
#[cold]
#[inline(never)]
fn retain_failed(code: sys::cl_int) -> ! {
    panic!("cannot retain an OpenCL object: {}", ErrorCode(code))
}

impl<C: Counted> Drop for Owned<C> {
    #[inline]
    fn drop(&mut self) {
        if !(Self::points_to::<sys::_cl_context>() && self.family.remove_context_handle()) {
            // SAFETY: this gives up the reference that `self` is.
            unsafe { self.release_one() }
        }
        if Self::may_have_parents() {
            drop(self.parents.take());
        }
        // SAFETY: the field is not used again.
        drop(unsafe { ManuallyDrop::take(&mut self.family) });
    }
}

impl<C: Counted> Decode for Owned<C> {
    type Raw = *mut C;

    #[inline]
    unsafe fn decode(call: Call, raw: *mut C) -> Result<Self> {
        // SAFETY: as the caller promises.
        unsafe { Self::retained(call, raw) }
    }
}

/// The reference of a handle that has been dropped. Dropping this releases it.
struct Release<C: Counted> {
    raw: *mut C,
    driver: &'static Driver,
    _parents: Option<Parents>,
    _family: Arc<Family>,
}

// SAFETY: any thread may release an object.
unsafe impl<C: Counted> Send for Release<C> {}

impl<C: Counted> Drop for Release<C> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that `self` is.
        unsafe { C::release(self.driver.api(), self.raw) }
    }
}
