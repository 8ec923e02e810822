//! What can be passed to a kernel.

use super::*;

impl Kernel {
    /// Sets one argument. One of the wrong kind, such as an integer for a buffer, is an error.
    ///
    /// So is an object of another context. The kind of each parameter comes from the driver. If it
    /// does not say, an image, a sampler or a value with the size of a pointer is refused: see
    /// [`Self::set_arg_unchecked`].
    #[doc(alias("clSetKernelArg", "clSetKernelArgSVMPointer", "clSetKernelArgMemPointerINTEL"))]
    #[doc(alias = "clSetKernelArgSVMPointerARM")]
    #[inline]
    pub fn set_arg(&mut self, index: u32, argument: impl KernelArg) -> Result<()> {
        // SAFETY: nothing is taken on trust.
        unsafe { argument.bind(self, index, false) }
    }

    /// Like [`Self::set_arg`], for the parameter with this name. In a loop, [`Self::arg_index`]
    /// spares the search.
    #[inline]
    pub fn set_arg_by_name(&mut self, name: &str, argument: impl KernelArg) -> Result<()> {
        self.set_arg(self.arg_index(name)?, argument)
    }

    /// Like [`Self::set_arg`], but takes the argument on trust where that cannot check it.
    ///
    /// # Safety
    ///
    /// Where the driver does not tell the parameter's type, the argument must be of its kind.
    #[inline]
    pub unsafe fn set_arg_unchecked(&mut self, index: u32, argument: impl KernelArg) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { argument.bind(self, index, true) }
    }

    /// Sets the first arguments from a tuple or a list.
    ///
    /// # Safety
    ///
    /// Where the driver does not tell a parameter's type, the argument must be of its kind.
    #[inline]
    pub unsafe fn set_args(&mut self, arguments: impl KernelArgs) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { arguments.bind_all(self) }
    }
}

/// An argument of a kernel: a [`Pod`] value, [`ArgBytes`], [`Local`], [`Null`], [`Nullable`], a
/// memory object, a sampler, shared memory or a part of it. Objects are passed by reference.
///
/// A type of your own that is not `Pod` becomes an argument by implementing
/// [`Self::set_kernel_arg`].
pub trait KernelArg {
    /// Passes on the argument that `self` stands for, as in `slot.set(&self.buffer)`.
    ///
    /// This is a method to implement, not to call.
    #[inline]
    fn set_kernel_arg(&self, slot: ArgSlot<'_>) -> Result<()> {
        let complaint = "was given a type without a `set_kernel_arg` of its own: \
                         implement that, and pass an argument on with `slot.set(argument)`";
        Err(slot.kernel.refusal(slot.index, ErrorCode::INVALID_ARG_VALUE, complaint))
    }

    /// Where the parameter's type is unknown, `trusted` says that the caller vouches for it.
    #[doc(hidden)]
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        self.set_kernel_arg(ArgSlot { kernel, index, trusted })
    }
}

/// One parameter of a kernel, which [`KernelArg::set_kernel_arg`] is to set.
#[derive(Debug)]
pub struct ArgSlot<'a> {
    kernel: &'a mut Kernel,
    index: u32,
    trusted: bool,
}

impl ArgSlot<'_> {
    /// Sets the parameter, with the checks of the call that is under way.
    #[inline]
    pub fn set(self, argument: impl KernelArg) -> Result<()> {
        // SAFETY: `trusted` is true only within an unsafe call that vouches for this parameter.
        unsafe { argument.bind(self.kernel, self.index, self.trusted) }
    }
}

impl<T: Pod> KernelArg for T {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { kernel.bind_bytes(index, bytemuck::bytes_of(self), trusted) }
    }
}

/// A value whose size is known only at run time, such as a struct that a schema describes.
#[derive(Clone, Copy, Debug)]
pub struct ArgBytes<'a>(pub &'a [u8]);

impl KernelArg for ArgBytes<'_> {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { kernel.bind_bytes(index, self.0, trusted) }
    }
}

/// The argument for a `local` pointer: memory that each work-group gets.
#[derive(Clone, Copy, Debug)]
pub struct Local(Option<usize>);

impl Local {
    /// Room for `len` elements of `T`.
    #[inline]
    pub const fn new<T>(len: usize) -> Self {
        Self(len.checked_mul(size_of::<T>()))
    }
}

impl KernelArg for Local {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { kernel.bind_local(index, self.0, trusted) }
    }
}

/// The argument for a `global` or `constant` pointer that is null.
#[derive(Clone, Copy, Debug)]
pub struct Null;

impl KernelArg for Null {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { kernel.bind_null(index, trusted) }
    }
}

/// An `Option<&Buffer<T>>` or the like as an argument. `None` is a null pointer.
///
/// `Option` cannot be a [`KernelArg`] itself, because every `Pod` type is one, and some options are
/// `Pod`. A [`PointerArg`] needs no such wrapper.
#[derive(Clone, Copy, Debug)]
pub struct Nullable<A>(pub Option<A>);

impl<A: KernelArg> KernelArg for Nullable<A> {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match &self.0 {
                Some(argument) => argument.bind(kernel, index, trusted),
                None => kernel.bind_null(index, trusted),
            }
        }
    }
}

/// Makes a reference to `$name` an argument, given that `$name` is one. The first is what a tuple
/// holds, and the second is what lets `&object` become a `&dyn KernelArg`.
macro_rules! argument_by_reference {
    ([$($generics:tt)*] $name:ty) => {
        impl<$($generics)*> KernelArg for &$name {
            #[inline]
            unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
                // SAFETY: as the caller promises.
                unsafe { <$name as KernelArg>::bind(self, kernel, index, trusted) }
            }
        }
    };
}

/// Makes an object an argument. `$handle` is the [`HandleArgument`] that it dereferences to.
macro_rules! handle_argument {
    ([$($generics:tt)*] $name:ty, $handle:ty, $kind:expr) => {
        impl<$($generics)*> KernelArg for $name {
            #[inline]
            unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
                let object: &$handle = self;
                // SAFETY: as the caller promises.
                unsafe { kernel.bind_handle(index, object, $kind, trusted) }
            }
        }

        argument_by_reference!([$($generics)*] $name);
    };
}

handle_argument!([] Mem, Mem, None);
handle_argument!([T] Buffer<T>, Mem, Some(ParameterKind::Buffer));
handle_argument!([] Image, Mem, Some(ParameterKind::ImageOrPipe));
handle_argument!([] Pipe, Mem, Some(ParameterKind::ImageOrPipe));
#[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
handle_argument!([] Sampler, Sampler, Some(ParameterKind::Sampler));

impl HandleArgument for Mem {
    #[inline]
    fn held(&self, call: Call) -> Result<Held> {
        self.handle().share(call).map(Held::Mem)
    }
}

#[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
impl HandleArgument for Sampler {
    #[inline]
    fn held(&self, call: Call) -> Result<Held> {
        self.handle().share(call).map(Held::Sampler)
    }
}

impl<T: Pod, K> KernelArg for Shared<T, K> {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { kernel.bind_address(index, self.address(), trusted) }
    }
}

impl<T: Pod, K> KernelArg for Part<'_, T, K> {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        let address = self.address(kernel.handle().begin("clSetKernelArgSVMPointer"))?;
        // SAFETY: as the caller promises.
        unsafe { kernel.bind_address(index, address, trusted) }
    }
}

argument_by_reference!([T: Pod, K] Shared<T, K>);
argument_by_reference!(['a, T: Pod, K] Part<'a, T, K>);

impl KernelArg for &(dyn KernelArg + '_) {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { (**self).bind(kernel, index, trusted) }
    }
}

impl KernelArg for Box<dyn KernelArg + '_> {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { (**self).bind(kernel, index, trusted) }
    }
}

/// A tuple of up to 16 [`KernelArg`]s, or a reference to a list of any length, such as a
/// `&[&dyn KernelArg]`.
pub trait KernelArgs {
    #[doc(hidden)]
    unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()>;
}

impl<A: KernelArg> KernelArgs for &[A] {
    #[inline]
    unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()> {
        // A kernel has fewer parameters than a `u32` can count, so a longer list fails in time.
        for (index, argument) in (0..).zip(self.iter()) {
            // SAFETY: as the caller promises.
            unsafe { argument.bind(kernel, index, true)? };
        }
        Ok(())
    }
}

impl<A: KernelArg, const N: usize> KernelArgs for &[A; N] {
    #[inline]
    unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.as_slice().bind_all(kernel) }
    }
}

impl<A: KernelArg> KernelArgs for &Vec<A> {
    #[inline]
    unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.as_slice().bind_all(kernel) }
    }
}

impl KernelArgs for () {
    #[inline]
    unsafe fn bind_all(&self, _: &mut Kernel) -> Result<()> {
        Ok(())
    }
}

/// Implements [`KernelArgs`] for each tuple that extends the one in brackets.
macro_rules! argument_tuples {
    ([$($known:tt)*]) => {};
    ([$($index:tt $type:ident)*] $next_index:tt $next:ident $($rest:tt)*) => {
        impl<$($type: KernelArg,)* $next: KernelArg> KernelArgs for ($($type,)* $next,) {
            #[inline]
            unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()> {
                // SAFETY: as the caller promises.
                unsafe {
                    $(self.$index.bind(kernel, $index, true)?;)*
                    self.$next_index.bind(kernel, $next_index, true)
                }
            }
        }

        argument_tuples!([$($index $type)* $next_index $next] $($rest)*);
    };
}

argument_tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L 12 M 13 N 14 O 15 P);
