//! Launching kernels.

#![requires(
    clGetKernelWorkGroupInfo,
    CL_KERNEL_WORK_GROUP_SIZE,
    CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
    CL_KERNEL_LOCAL_MEM_SIZE,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_MAX_WORK_ITEM_SIZES,
    CL_INVALID_KERNEL_ARGS,
    CL_INVALID_WORK_GROUP_SIZE,
    CL_INVALID_WORK_ITEM_SIZE
)]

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

    /// Uses the first `N` sizes of `required` for a work-group, unless a size has been set.
    ///
    /// A kernel with `reqd_work_group_size` needs this: see [`Kernel::required_work_group`].
    #[inline]
    pub const fn or_local(mut self, required: Option<[usize; 3]>) -> Self {
        if let (None, Some(required)) = (&self.local, &required) {
            self.local = match required.first_chunk() {
                Some(local) => Some(*local),
                None => None,
            };
        }
        self
    }

    /// Sets the global ID of the first work-item.
    #[inline]
    pub const fn with_offset(mut self, offset: [usize; N]) -> Self {
        self.offset = Some(offset);
        self
    }
}

/// A part of an [`NdRange`] as C takes it, which is null if it is not set.
#[inline]
pub(super) fn sizes_pointer<const N: usize>(sizes: &Option<[usize; N]>) -> *const usize {
    sizes.as_ref().map_or(ptr::null(), |sizes| sizes.as_ptr())
}

impl<const N: usize> From<[usize; N]> for NdRange<N> {
    #[inline]
    fn from(global: [usize; N]) -> Self {
        Self::new(global)
    }
}

impl Kernel {
    /// The size of work-group that the kernel's `reqd_work_group_size` demands, if it has one.
    #[inline]
    pub fn required_work_group(&self) -> Result<Option<[usize; 3]>> {
        let mut required = Ok([0; 3]);
        // The program need not have been built for each of its devices.
        for device in self.program()?.devices()? {
            required = self.compile_work_group_size(&device);
            if required.is_ok() {
                break;
            }
        }
        Ok(Some(required?).filter(|sizes| *sizes != [0; 3]))
    }
}

impl Queue {
    /// The result of a launch. An error has the kernel, the work sizes and the limit that they break.
    #[inline]
    pub(super) fn launched<const N: usize>(
        &self,
        call: Call,
        code: sys::cl_int,
        kernel: &Kernel,
        global: &[usize; N],
        local: Option<&[usize; N]>,
    ) -> Result<()> {
        match code {
            0 => Ok(()),
            _ => Err(self.launch_failure(call.command(), code, kernel, global, local)),
        }
    }

    #[cold]
    #[inline(never)]
    fn launch_failure<const N: usize>(
        &self,
        command: &'static str,
        code: sys::cl_int,
        kernel: &Kernel,
        global: &[usize; N],
        local: Option<&[usize; N]>,
    ) -> Error {
        let local = local.map(|local| local.as_slice());
        let mut detail = format!("{} over {global:?} work-items", kernel.label());
        if let Some(local) = local {
            detail += &format!(" in groups of {local:?}");
        }
        let cause = match ErrorCode(code) {
            ErrorCode::INVALID_WORK_GROUP_SIZE | ErrorCode::INVALID_WORK_ITEM_SIZE => {
                self.broken_group_limit(kernel, global, local)
            }
            ErrorCode::OUT_OF_RESOURCES => self
                .broken_local_memory_limit(kernel)
                .or_else(|| self.broken_group_limit(kernel, global, local)),
            ErrorCode::INVALID_KERNEL_ARGS => Some(match kernel.unset_objects() {
                unset if unset.is_empty() => "not every argument has been set".to_owned(),
                unset => format!("no argument has been set for {}", unset.join(", ")),
            }),
            _ => None,
        };
        if let Some(cause) = cause {
            detail += &format!(": {cause}");
        }
        Error::new(ErrorKind::Driver, command, ErrorCode(code), &detail)
    }

    #[inline]
    fn broken_group_limit(
        &self,
        kernel: &Kernel,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Option<String> {
        let device = self.device().ok()?;
        let required = kernel.compile_work_group_size(&device).unwrap_or_default();
        let is_as_required = local.is_some_and(|local| {
            (0..3).all(|axis| local.get(axis).copied().unwrap_or(1) == required[axis])
        });
        if required != [0; 3] && !is_as_required {
            return Some(format!("the kernel requires groups of {required:?}"));
        }
        let local = local?;
        let items = local.iter().fold(1usize, |product, size| product.saturating_mul(*size));
        let most_items = kernel.work_group_size(&device).ok()?;
        if items == 0 || items > most_items {
            return Some(format!(
                "a group has {items} work-items, and the device allows this kernel 1 to {most_items}"
            ));
        }
        let most_sizes = device.max_work_item_sizes().unwrap_or_default();
        if local.iter().zip(&most_sizes).any(|(size, most)| size > most) {
            return Some(format!("the device's groups are at most {most_sizes:?}"));
        }
        let (global, local) = global.iter().zip(local).find(|(all, group)| *all % *group != 0)?;
        Some(format!("{global} is not a multiple of {local}"))
    }

    #[inline]
    fn broken_local_memory_limit(&self, kernel: &Kernel) -> Option<String> {
        let device = self.device().ok()?;
        let used = kernel.local_mem_size(&device).ok()?;
        let most = device.local_mem_size().ok()?;
        (used > most)
            .then(|| format!("it needs {used} bytes of local memory, and the device has {most}"))
    }
}

/// # Launching a kernel with its arguments
#[cfg(selected = "clEnqueueNDRangeKernel")]
impl Queue {
    /// Sets the first arguments of `kernel` from a tuple or a list, and enqueues it over `range`.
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
