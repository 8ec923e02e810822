//! Rust signatures for kernels whose source exists only at run time.

use super::*;

/// A Rust type that mirrors a type of OpenCL C.
///
/// Numbers and vector types have it, and an array has the name of its elements: `[f32; 4]` matches
/// `float4`. Implement it for a struct or a newtype of your own.
pub trait KernelType: Pod {
    /// The name in OpenCL C, such as `float`, or `Particle` with no `struct` before it.
    const NAME: &'static str;
}

macro_rules! kernel_scalars {
    ($($type:ty = $name:literal),*) => {$(
        impl KernelType for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

kernel_scalars!(i8 = "char", i16 = "short", i32 = "int", i64 = "long");
kernel_scalars!(u8 = "uchar", u16 = "ushort", u32 = "uint", u64 = "ulong");
kernel_scalars!(f32 = "float", f64 = "double");

impl<T: KernelType, const N: usize> KernelType for [T; N]
where
    Self: Pod,
{
    const NAME: &'static str = T::NAME;
}

/// Lets a vector type of `sys` be an element and a kernel argument.
macro_rules! plain_vector {
    (sys::$vector:ident) => {
        // SAFETY: it is an array of numbers, with no padding.
        unsafe impl bytemuck::Zeroable for sys::$vector {}
        // SAFETY: as above.
        unsafe impl Pod for sys::$vector {}

        impl KernelType for sys::$vector {
            const NAME: &'static str = without_cl_prefix(stringify!($vector));
        }
    };
}

/// Turns `cl_float4` into `float4`.
#[inline]
pub(super) const fn without_cl_prefix(name: &'static str) -> &'static str {
    match std::str::from_utf8(name.as_bytes().split_at("cl_".len()).1) {
        Ok(rest) => rest,
        Err(_) => name,
    }
}

/// In a signature, a `global T *` or a `constant T *`. Its argument is a [`PointerArg`].
#[derive(Debug)]
pub struct GlobalPtr<T>(PhantomData<T>);

/// In a signature, a `local T *`. Its argument is a number of elements.
#[derive(Debug)]
pub struct LocalPtr<T>(PhantomData<T>);

/// What a signature says of one parameter.
#[doc(hidden)]
pub struct ExpectedParameter {
    pub(super) kind: ParameterKind,
    /// The value, or what the pointer points to. It is `None` if any will do.
    pub(super) content: Option<ExpectedType>,
}

pub(super) struct ExpectedType {
    pub(super) name: &'static str,
    pub(super) size: usize,
}

impl ExpectedParameter {
    #[inline]
    const fn of<T: KernelType>(kind: ParameterKind) -> Self {
        Self { kind, content: Some(ExpectedType { name: T::NAME, size: size_of::<T>() }) }
    }

    #[inline]
    const fn any(kind: ParameterKind) -> Self {
        Self { kind, content: None }
    }
}

impl ExpectedType {
    /// Whether it can be the type that the driver calls `declared`.
    #[inline]
    pub(super) fn fits(&self, declared: &str) -> bool {
        let (keyword, name) = declared.split_once(' ').unwrap_or(("", declared));
        match (Arithmetic::named(self.name), Arithmetic::named(declared)) {
            _ if declared == "void" => true,
            (Some(ours), Some(theirs)) => {
                // `sys::cl_half` is a `u16`.
                let is_half = ours.scalar == "ushort" && theirs.scalar == "half";
                (ours.scalar == theirs.scalar || is_half) && self.size == theirs.size
            }
            (Some(_), None) if keyword == "enum" => matches!(self.name, "int" | "uint"),
            // Argument info does not say what a `typedef` stands for.
            (Some(_), None) => !matches!(keyword, "struct" | "union"),
            (None, _) => self.name == name,
        }
    }
}

/// A member of a [`Signature`]: a [`KernelType`], [`GlobalPtr`], [`LocalPtr`], [`Image`], [`Pipe`]
/// or a sampler.
///
/// # Safety
///
/// It is not to be implemented elsewhere. For a type of your own, implement [`KernelType`].
pub unsafe trait ParameterType {
    #[doc(hidden)]
    const EXPECTED: ExpectedParameter;
}

/// What can be passed for a parameter of the type `P`.
///
/// # Safety
///
/// It is not to be implemented elsewhere. For a type of your own, implement [`PointerArg`].
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be passed for a parameter of type `{P}`")]
pub unsafe trait ArgumentFor<P> {
    #[doc(hidden)]
    unsafe fn bind_to(self, kernel: &mut Kernel, index: u32) -> Result<()>;
}

/// Adds a type of parameter.
macro_rules! parameter_type {
    ([$($generics:tt)*] $parameter:ty = $expected:expr) => {
        // SAFETY: the kind is that of the arguments that are implemented for it below.
        unsafe impl<$($generics)*> ParameterType for $parameter {
            const EXPECTED: ExpectedParameter = $expected;
        }
    };
}

/// Adds a type of argument. `$set` is given the kernel, the index and the argument.
macro_rules! argument_for {
    ([$($generics:tt)*] $parameter:ty: $argument:ty = $set:expr) => {
        // SAFETY: `$set` is the setter for this kind of parameter.
        unsafe impl<$($generics)*> ArgumentFor<$parameter> for $argument {
            #[inline]
            unsafe fn bind_to(self, kernel: &mut Kernel, index: u32) -> Result<()> {
                // SAFETY: as the caller promises, the parameter has this type.
                unsafe { $set(kernel, index, self) }
            }
        }
    };
}

parameter_type!([T: KernelType] T = ExpectedParameter::of::<T>(ParameterKind::Value));
parameter_type!([T: KernelType] GlobalPtr<T> = ExpectedParameter::of::<T>(ParameterKind::Buffer));
parameter_type!([] GlobalPtr<Untyped> = ExpectedParameter::any(ParameterKind::Buffer));
parameter_type!([T: KernelType] LocalPtr<T> = ExpectedParameter::of::<T>(ParameterKind::Local));
parameter_type!([] Image = ExpectedParameter::any(ParameterKind::ImageOrPipe));
parameter_type!([] Pipe = ExpectedParameter::any(ParameterKind::ImageOrPipe));
#[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
parameter_type!([] Sampler = ExpectedParameter::any(ParameterKind::Sampler));

argument_for!([T: KernelType] T: T = |kernel, index, value| Kernel::set_value(kernel, index, &value));
argument_for!([T, A: PointerArg<T>] GlobalPtr<T>: A = Kernel::set_pointer::<T>);
argument_for!([T] LocalPtr<T>: usize = Kernel::set_local::<T>);
argument_for!([] Image: &Image = Kernel::set_arg_unchecked);
argument_for!([] Pipe: &Pipe = Kernel::set_pipe);
#[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
argument_for!([] Sampler: &Sampler = Kernel::set_sampler);

/// A tuple of up to 16 [`ParameterType`]s, such as `(GlobalPtr<f32>, f32)`.
///
/// # Safety
///
/// It is not to be implemented elsewhere.
pub unsafe trait Signature {
    #[doc(hidden)]
    const PARAMETERS: &'static [ExpectedParameter];
}

/// A tuple with an [`ArgumentFor`] each parameter of the [`Signature`] `S`, or the struct of
/// arguments that `clbind kernels` generates for the kernel `S`.
///
/// # Safety
///
/// It is not to be implemented by hand.
#[diagnostic::on_unimplemented(message = "`{Self}` are not the arguments of the signature `{S}`")]
pub unsafe trait ArgumentsFor<S> {
    #[doc(hidden)]
    unsafe fn bind_all_to(self, kernel: &mut Kernel) -> Result<()>;
}

/// Implements both traits for the tuple in brackets, and for each that extends it.
macro_rules! signature_tuples {
    ([$($index:tt $parameter:ident $argument:ident)*] $($more:tt)*) => {
        // SAFETY: it lists each member in order.
        unsafe impl<$($parameter: ParameterType),*> Signature for ($($parameter,)*) {
            const PARAMETERS: &'static [ExpectedParameter] = &[$($parameter::EXPECTED),*];
        }

        // SAFETY: each argument goes to the parameter at its own position.
        unsafe impl<$($parameter, $argument: ArgumentFor<$parameter>),*>
            ArgumentsFor<($($parameter,)*)> for ($($argument,)*)
        {
            #[inline]
            unsafe fn bind_all_to(self, _kernel: &mut Kernel) -> Result<()> {
                // SAFETY: as the caller promises, the kernel has this signature.
                $(unsafe { self.$index.bind_to(_kernel, $index)? };)*
                Ok(())
            }
        }

        signature_tuples!(@extend [$($index $parameter $argument)*] $($more)*);
    };
    (@extend $known:tt) => {};
    (@extend [$($known:tt)*] $index:tt $parameter:ident $argument:ident $($more:tt)*) => {
        signature_tuples!([$($known)* $index $parameter $argument] $($more)*);
    };
}

signature_tuples!([]
    0 P0 A0 1 P1 A1 2 P2 A2 3 P3 A3 4 P4 A4 5 P5 A5 6 P6 A6 7 P7 A7 8 P8 A8 9 P9 A9
    10 P10 A10 11 P11 A11 12 P12 A12 13 P13 A13 14 P14 A14 15 P15 A15
);
