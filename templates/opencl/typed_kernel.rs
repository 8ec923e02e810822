//! A kernel that has been checked against a signature.

use super::*;

/// A kernel whose parameters have been checked against the [`Signature`] `S`.
///
/// [`Kernel::typed`] makes one. It dereferences to the kernel, for queries.
pub struct TypedKernel<S> {
    kernel: Kernel,
    signature: PhantomData<fn(S) -> S>,
}

impl Kernel {
    /// Checks the signature `S` against the driver's argument info, so that the compiler can check
    /// the arguments of each launch. The error names the first parameter that differs.
    ///
    /// The driver does not say what a `typedef` stands for, nor what the members of a struct are.
    /// So any number matches a `typedef`, and a struct matches by its name. The size of such a value
    /// is checked if the driver knows it.
    #[inline]
    pub fn typed<S: Signature>(mut self) -> Result<TypedKernel<S>> {
        self.check_signature(S::PARAMETERS)?;
        Ok(TypedKernel { kernel: self, signature: PhantomData })
    }

    #[inline]
    fn check_signature(&mut self, signature: &[ExpectedParameter]) -> Result<()> {
        let declarations = self.declarations().ok_or_else(|| self.no_argument_info())?;
        if declarations.len() != signature.len() {
            let names = quoted_list(declarations.iter().map(|it| it.name.as_str()));
            let detail = format!(
                "{} has {} parameters ({names}), but the signature has {}",
                self.label(),
                declarations.len(),
                signature.len()
            );
            let code = ErrorCode::INVALID_ARG_INDEX;
            return Err(Error::new(ErrorKind::Refused, "clSetKernelArg", code, &detail));
        }
        for (index, (declared, expected)) in (0..).zip(declarations.iter().zip(signature)) {
            if let Some(complaint) = self.difference(index, declared, expected)? {
                return Err(self.refusal(index, ErrorCode::INVALID_ARG_VALUE, &complaint));
            }
        }
        Ok(())
    }

    /// How a parameter differs from what a signature says of it, if it does.
    #[inline]
    fn difference(
        &mut self,
        index: u32,
        declared: &Declaration,
        expected: &ExpectedParameter,
    ) -> Result<Option<String>> {
        let kind = self.parameter_kind(index)?;
        if kind != expected.kind {
            let (theirs, ours) = (kind.description(), expected.kind.description());
            return Ok(Some(format!("takes {theirs}, but the signature has {ours}")));
        }
        let Some(content @ ExpectedType { name, size }) = &expected.content else {
            return Ok(None);
        };
        let type_name = declared.type_name.strip_suffix('*').unwrap_or(&declared.type_name).trim();
        let needs_size = kind == ParameterKind::Value && Arithmetic::named(type_name).is_none();
        let fits =
            content.fits(type_name) && (!needs_size || self.probe()?.takes_size(index, *size)?);
        Ok((!fits).then(|| format!("does not match the signature's `{name}` of {size} bytes")))
    }
}

impl<S> TypedKernel<S> {
    /// Sets every argument. They stay set for [`Self::into_kernel`].
    #[inline]
    pub fn set_args(&mut self, arguments: impl ArgumentsFor<S>) -> Result<()> {
        // SAFETY: the kind of each parameter has been checked against `S`.
        unsafe { arguments.bind_all_to(&mut self.kernel) }
    }

    /// See [`Kernel::clear_args`].
    #[inline]
    pub fn clear_args(&mut self) -> Result<()> {
        self.kernel.clear_args()
    }

    /// The kernel without its signature.
    #[inline]
    pub fn into_kernel(self) -> Kernel {
        self.kernel
    }
}

#[cfg(selected = "clEnqueueNDRangeKernel")]
impl<S> TypedKernel<S> {
    /// Sets every argument, and enqueues the kernel over `range`.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`]. Of the arguments' types, only what [`Kernel::typed`] cannot see is
    /// left to the caller: the type behind a `typedef`, the members of a struct, and the kind of
    /// an image or a pipe.
    #[inline]
    pub unsafe fn launch<const N: usize>(
        &mut self,
        queue: &Queue,
        arguments: impl ArgumentsFor<S>,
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
        arguments: impl ArgumentsFor<S>,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<Event> {
        self.set_args(arguments)?;
        // SAFETY: as the caller promises.
        unsafe { queue.nd_range_kernel(&mut self.kernel, range, wait_list) }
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
        arguments: impl ArgumentsFor<S>,
        range: impl Into<NdRange<N>>,
    ) -> Result<()> {
        self.set_args(arguments)?;
        // SAFETY: as the caller promises.
        unsafe { queue.nd_range_kernel_detached(&mut self.kernel, range, &[]) }
    }
}

impl<S> Deref for TypedKernel<S> {
    type Target = Kernel;

    #[inline]
    fn deref(&self) -> &Kernel {
        &self.kernel
    }
}

impl<S> fmt::Debug for TypedKernel<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.kernel, f)
    }
}
