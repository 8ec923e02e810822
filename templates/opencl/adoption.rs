//! Adopts the objects of a host application, which does not say what platform they are of.

#![cfg(all(selected = "CL_DEVICE_PLATFORM", selected = "CL_CONTEXT_DEVICES"))]

use super::*;

impl OpenCl {
    /// Adds a reference to a device of any of this library's platforms. Null is an error.
    ///
    /// # Safety
    ///
    /// `raw` must be null or a live device of this library.
    #[inline]
    pub unsafe fn adopt_device(&self, raw: sys::cl_device_id) -> Result<Device> {
        // SAFETY: as the caller promises.
        unsafe { Device::from_raw_retained(&self.platform_of(raw)?, raw) }
    }

    /// Adds a reference to a context of any of this library's platforms. Null is an error.
    ///
    /// # Safety
    ///
    /// `raw` must be null or a live context of this library.
    #[inline]
    pub unsafe fn adopt_context(&self, raw: sys::cl_context) -> Result<Context> {
        let call = self.first_query("clGetContextInfo", raw.cast())?;
        // SAFETY: the caller vouches for the context, and the query gives a list of devices.
        unsafe {
            let ask = |capacity, out, written: &mut usize| {
                let api = call.driver().api();
                api.clGetContextInfo(raw, sys::CL_CONTEXT_DEVICES, capacity, out, written)
            };
            let devices = Vec::<sys::cl_device_id>::fetch(call, ask)?;
            let device = devices.first().copied().unwrap_or(ptr::null_mut());
            Context::from_raw_retained(&self.platform_of(device)?, raw)
        }
    }

    /// Adds a reference to a queue of any of this library's platforms. Null is an error.
    ///
    /// [`Queue::context`] and [`Queue::device`] then give the rest, and [`Context::platform`] gives
    /// what `from_raw_retained` needs for the host's other objects.
    ///
    /// # Safety
    ///
    /// `raw` must be null or a live queue of this library.
    #[inline]
    pub unsafe fn adopt_queue(&self, raw: sys::cl_command_queue) -> Result<Queue> {
        let call = self.first_query("clGetCommandQueueInfo", raw.cast())?;
        // SAFETY: the caller vouches for the queue, and the query gives a device.
        unsafe {
            let ask = |capacity, out, written: &mut usize| {
                let api = call.driver().api();
                api.clGetCommandQueueInfo(raw, sys::CL_QUEUE_DEVICE, capacity, out, written)
            };
            Queue::from_raw_retained(&self.platform_of(Reply::fetch(call, ask)?)?, raw)
        }
    }

    /// # Safety
    ///
    /// `device` must be null or a live device of this library.
    #[inline]
    unsafe fn platform_of(&self, device: sys::cl_device_id) -> Result<Platform> {
        let call = self.first_query("clGetDeviceInfo", device.cast())?;
        // SAFETY: the caller vouches for the device, and the query gives a platform.
        unsafe {
            let ask = |capacity, out, written: &mut usize| {
                let api = call.driver().api();
                api.clGetDeviceInfo(device, sys::CL_DEVICE_PLATFORM, capacity, out, written)
            };
            self.platform_from_raw(Reply::fetch(call, ask)?)
        }
    }

    /// Begins a query about `handle`. Any platform's table will do, as the library's own commands
    /// find the driver from the handle.
    #[inline]
    fn first_query(&self, command: &'static str, handle: *mut c_void) -> Result<Call> {
        match self.platforms()?.first() {
            _ if handle.is_null() => Err(Error::refused(command, "the handle to adopt is null")),
            Some(platform) => Ok(platform.handle.begin(command)),
            None => Err(Error::refused(command, "the library has no platform to adopt from")),
        }
    }
}
