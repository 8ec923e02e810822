//! Launching kernels.

use super::*;

/// The work-items of a launch, in `N` dimensions. An array of global sizes converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NdRange<const N: usize> {
    pub(super) global: [usize; N],
    pub(super) local: Option<[usize; N]>,
    pub(super) offset: Option<[usize; N]>,
}

impl<const N: usize> NdRange<N> {
    /// This many work-items, in groups of the driver's choosing.
    #[inline]
    pub const fn new(global: [usize; N]) -> Self {
        const { assert!(matches!(N, 1..=3), "a range has one, two or three dimensions") };
        Self { global, local: None, offset: None }
    }

    /// Sets the size of a work-group.
    #[inline]
    pub const fn with_local(mut self, local: [usize; N]) -> Self {
        self.local = Some(local);
        self
    }

    /// Sets the global ID of the first work-item.
    #[inline]
    pub const fn with_offset(mut self, offset: [usize; N]) -> Self {
        self.offset = Some(offset);
        self
    }

    #[inline]
    pub(super) fn pointer(sizes: &Option<[usize; N]>) -> *const usize {
        sizes.as_ref().map_or(ptr::null(), |sizes| sizes.as_ptr())
    }
}

impl<const N: usize> From<[usize; N]> for NdRange<N> {
    #[inline]
    fn from(global: [usize; N]) -> Self {
        Self::new(global)
    }
}

#[cfg(selected = "clEnqueueNDRangeKernel")]
impl Queue {
    /// Sets the first arguments of `kernel` from a tuple, and enqueues it over `range`.
    ///
    /// # Safety
    ///
    /// - The arguments must have the types of the kernel's parameters.
    /// - The kernel must have no undefined behaviour. Above all it must stay within its memory, and
    ///   write no uninitialised bytes there: on a CPU, it runs in this process.
    /// - From now until it has finished, the host must have no view of the memory that it uses. A
    ///   mapping that is made later on the same in-order queue, or behind its event, waits for it.
    ///   One that has ended must have been unmapped on the same in-order queue, or be waited for.
    /// - Shared memory that it uses must stay allocated until then.
    #[inline]
    pub unsafe fn launch<const N: usize>(
        &self,
        kernel: &mut Kernel,
        arguments: impl KernelArgs,
        range: impl Into<NdRange<N>>,
    ) -> Result<Event> {
        // SAFETY: as the caller promises.
        unsafe { self.launch_after(kernel, arguments, range, &[]) }
    }

    /// Like [`Self::launch`], once the commands of `wait_list` are complete.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn launch_after<const N: usize>(
        &self,
        kernel: &mut Kernel,
        arguments: impl KernelArgs,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<Event> {
        // SAFETY: as the caller promises.
        unsafe {
            kernel.set_args(arguments)?;
            self.nd_range_kernel(kernel, range, wait_list)
        }
    }

    /// Like [`Self::launch`], but spares the driver making an event.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn launch_detached<const N: usize>(
        &self,
        kernel: &mut Kernel,
        arguments: impl KernelArgs,
        range: impl Into<NdRange<N>>,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            kernel.set_args(arguments)?;
            self.nd_range_kernel_detached(kernel, range, &[])
        }
    }
}
