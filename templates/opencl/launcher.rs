//! What every kernel of a module of `clbind kernels` can do.

#![cfg(selected = "clCreateProgramWithSource")]
#![cfg(selected = "clBuildProgram")]
#![cfg(selected = "clCreateKernel")]
#![cfg(selected = "clEnqueueNDRangeKernel")]

use super::*;

/// Launches a kernel for which `clbind kernels` has generated the type `K`.
///
/// `K` dereferences to this, and this to the [`Kernel`], for queries. `FIXED_GROUP` says that the
/// kernel has a `reqd_work_group_size`, which each launch then applies.
pub struct Launcher<K, const FIXED_GROUP: bool = false> {
    kernel: Kernel,
    work_group: Option<[usize; 3]>,
    signature: PhantomData<fn(K) -> K>,
}

impl<K, const FIXED_GROUP: bool> Launcher<K, FIXED_GROUP> {
    /// For generated code: makes the kernel that the source calls `name`.
    ///
    /// # Safety
    ///
    /// The kernel must have the parameters that `K` was generated from.
    #[doc(hidden)]
    #[inline]
    pub unsafe fn new(program: &Program, name: &str) -> Result<Self> {
        let kernel = program.kernel_of_source_name(name)?;
        // The driver is asked, since an option of the build may have changed the size.
        let work_group = if FIXED_GROUP { kernel.required_work_group()? } else { None };
        Ok(Self { kernel, work_group, signature: PhantomData })
    }

    /// For generated code: the kernel, to set an argument.
    ///
    /// # Safety
    ///
    /// It must not be replaced with a kernel that has other parameters.
    #[doc(hidden)]
    #[inline]
    pub unsafe fn kernel_mut(&mut self) -> &mut Kernel {
        &mut self.kernel
    }

    /// Sets every argument, for [`Self::enqueue`].
    #[inline]
    pub fn set_args(&mut self, arguments: impl ArgumentsFor<K>) -> Result<()> {
        // SAFETY: the caller of `new` has promised that the kernel has the parameters of `K`.
        unsafe { arguments.bind_all_to(&mut self.kernel) }
    }

    /// See [`Kernel::clear_args`].
    #[inline]
    pub fn clear_args(&mut self) -> Result<()> {
        self.kernel.clear_args()
    }

    /// Sets every argument, and enqueues the kernel over `range`.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`], except that the types of the arguments have been checked. What is
    /// left is the kernel's own behaviour: above all it must stay within its memory, which the host
    /// must leave alone until the kernel has finished. A bare [`Mem`] for a `void *` must be a buffer.
    #[inline]
    pub unsafe fn launch<const N: usize>(
        &mut self,
        queue: &Queue,
        arguments: impl ArgumentsFor<K>,
        range: impl Into<NdRange<N>>,
    ) -> Result<Event> {
        // SAFETY: as the caller promises.
        unsafe { self.launch_after(queue, arguments, range, &[]) }
    }

    /// Like [`Self::launch`], once the commands of `wait_list` are complete.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn launch_after<const N: usize>(
        &mut self,
        queue: &Queue,
        arguments: impl ArgumentsFor<K>,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<Event> {
        self.set_args(arguments)?;
        // SAFETY: as the caller promises.
        unsafe { self.enqueue(queue, range, wait_list) }
    }

    /// Like [`Self::launch`], but spares the driver making an event.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn launch_detached<const N: usize>(
        &mut self,
        queue: &Queue,
        arguments: impl ArgumentsFor<K>,
        range: impl Into<NdRange<N>>,
    ) -> Result<()> {
        self.set_args(arguments)?;
        // SAFETY: as the caller promises.
        unsafe { self.enqueue_detached(queue, range, &[]) }
    }

    /// Enqueues the kernel with the arguments that were set last.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn enqueue<const N: usize>(
        &mut self,
        queue: &Queue,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<Event> {
        let range = self.grouped(range.into());
        // SAFETY: as the caller promises.
        unsafe { queue.nd_range_kernel(&mut self.kernel, range, wait_list) }
    }

    /// Like [`Self::enqueue`], but spares the driver making an event.
    ///
    /// # Safety
    ///
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn enqueue_detached<const N: usize>(
        &mut self,
        queue: &Queue,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<()> {
        let range = self.grouped(range.into());
        // SAFETY: as the caller promises.
        unsafe { queue.nd_range_kernel_detached(&mut self.kernel, range, wait_list) }
    }

    #[inline]
    fn grouped<const N: usize>(&self, range: NdRange<N>) -> NdRange<N> {
        if FIXED_GROUP {
            range.or_local(self.work_group)
        } else {
            range
        }
    }
}

impl<K, const FIXED_GROUP: bool> Deref for Launcher<K, FIXED_GROUP> {
    type Target = Kernel;

    #[inline]
    fn deref(&self) -> &Kernel {
        &self.kernel
    }
}

impl<K, const FIXED_GROUP: bool> fmt::Debug for Launcher<K, FIXED_GROUP> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.kernel, f)
    }
}
