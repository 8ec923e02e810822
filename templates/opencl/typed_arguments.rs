//! Arguments for parameters whose types the Rust compiler knows.
//!
//! The modules that `clbind kernels` generates are built on these, and so is [`TypedKernel`].

use super::*;

/// What a `global T *` or a `constant T *` takes: a reference to a buffer or to shared memory of
/// `T`, a [`Part`] of shared memory, [`Null`], or an `Option` of one of these.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed for a pointer to `{T}`",
    note = "the parameter takes a `&Buffer<{T}>`, shared memory of `{T}`, `Null` or an `Option`"
)]
pub trait PointerArg<T> {
    /// Passes on the memory that `self` stands for, as in `slot.set(&self.buffer)`.
    fn set_pointer_arg(&self, slot: PointerSlot<'_, T>) -> Result<()>;
}

/// The element of a `void *`. Memory of any element type is a [`PointerArg`] of it.
#[derive(Clone, Copy, Debug)]
pub enum Untyped {}

/// A parameter that points to `T`, which [`PointerArg::set_pointer_arg`] is to set.
#[derive(Debug)]
pub struct PointerSlot<'a, T> {
    kernel: &'a mut Kernel,
    index: u32,
    element: PhantomData<fn(T) -> T>,
}

impl<T> PointerSlot<'_, T> {
    /// Sets the parameter.
    #[inline]
    pub fn set(self, memory: impl PointerArg<T>) -> Result<()> {
        memory.set_pointer_arg(self)
    }

    #[inline]
    fn bind(self, memory: &impl KernelArg) -> Result<()> {
        // SAFETY: only `Kernel::set_pointer` makes a slot, and its caller vouches for the parameter.
        unsafe { memory.bind(self.kernel, self.index, true) }
    }
}

/// Lets `$name` be passed for a pointer to each `$element`.
macro_rules! pointer_argument {
    ($generics:tt $name:ty: $($element:ty),+) => {
        $(pointer_argument!(@one $generics $name, $element);)+
    };
    (@one [$($generics:tt)*] $name:ty, $element:ty) => {
        impl<$($generics)*> PointerArg<$element> for $name {
            #[inline]
            fn set_pointer_arg(&self, slot: PointerSlot<'_, $element>) -> Result<()> {
                slot.bind(self)
            }
        }
    };
}

pointer_argument!([T: Pod] &Buffer<T>: T, Untyped);
pointer_argument!([T: Pod, K] &Shared<T, K>: T, Untyped);
pointer_argument!([T: Pod, K] Part<'_, T, K>: T, Untyped);
pointer_argument!([T: Pod, K] &Part<'_, T, K>: T, Untyped);
pointer_argument!([] &Mem: Untyped);
pointer_argument!([T] Null: T);

impl<T, P: PointerArg<T>> PointerArg<T> for Option<P> {
    #[inline]
    fn set_pointer_arg(&self, slot: PointerSlot<'_, T>) -> Result<()> {
        match self {
            Some(memory) => memory.set_pointer_arg(slot),
            None => slot.bind(&Null),
        }
    }
}

impl Kernel {
    /// Sets a parameter that is passed by value.
    ///
    /// # Safety
    ///
    /// The parameter must be a scalar, a vector, an enum or a struct, with the size of `T`.
    #[inline]
    pub unsafe fn set_value<T: Pod>(&mut self, index: u32, value: &T) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.bind_value(index, bytemuck::bytes_of(value)) }
    }

    /// Sets a parameter that points to global or constant memory.
    ///
    /// # Safety
    ///
    /// The parameter must be such a pointer.
    #[inline]
    pub unsafe fn set_pointer<T>(&mut self, index: u32, memory: impl PointerArg<T>) -> Result<()> {
        memory.set_pointer_arg(PointerSlot { kernel: self, index, element: PhantomData })
    }

    /// Gives a `local` pointer room for `count` elements of `T`.
    ///
    /// # Safety
    ///
    /// The parameter must be a `local` pointer.
    #[inline]
    pub unsafe fn set_local<T>(&mut self, index: u32, count: usize) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.set_arg_unchecked(index, Local::new::<T>(count)) }
    }

    /// Sets an image, which must be of the type `kind`, such as `sys::CL_MEM_OBJECT_IMAGE2D`.
    ///
    /// # Safety
    ///
    /// The parameter must be an image.
    #[inline]
    pub unsafe fn set_image(
        &mut self,
        index: u32,
        image: &Image,
        kind: sys::cl_mem_object_type,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            if self.holds_handle(index, &**image) {
                image.bind(self, index, true)
            } else {
                self.set_new_image(index, image, kind)
            }
        }
    }

    /// PoCL does not check an image's type. This is generic so that it is compiled only if used.
    #[inline(never)]
    unsafe fn set_new_image(
        &mut self,
        index: u32,
        image: &(impl KernelArg + Deref<Target = Mem>),
        kind: sys::cl_mem_object_type,
    ) -> Result<()> {
        let (wanted, given) = (MemObjectType::from_raw(kind), image.mem_type()?);
        if given != wanted {
            let complaint = format!("takes an image of the type {wanted}, not {given}");
            return Err(self.refusal(index, ErrorCode::INVALID_MEM_OBJECT, &complaint));
        }
        // SAFETY: as the caller promises.
        unsafe { image.bind(self, index, true) }
    }

    /// Sets a sampler.
    ///
    /// # Safety
    ///
    /// The parameter must be a sampler.
    #[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
    #[inline]
    pub unsafe fn set_sampler(&mut self, index: u32, sampler: &Sampler) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.set_arg_unchecked(index, sampler) }
    }

    /// Sets a pipe.
    ///
    /// # Safety
    ///
    /// The parameter must be a pipe.
    #[inline]
    pub unsafe fn set_pipe(&mut self, index: u32, pipe: &Pipe) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.set_arg_unchecked(index, pipe) }
    }
}
