//! The two sides of a copy between shared memory and slices, and lists of shared memory.

use super::*;

/// What a copy reads: a slice, a [`Shared`] allocation or a [`Part`] of one.
#[derive(Debug)]
pub struct Source<'a, T, K>(Side<'a, T, K>);

/// What a copy writes: a mutable slice, a [`Shared`] allocation or a [`Part`] of one.
#[derive(Debug)]
pub struct Destination<'a, T, K>(Side<'a, T, K>);

#[derive(Debug)]
enum Side<'a, T, K> {
    Host(*mut [T]),
    Shared(Part<'a, T, K>),
}

impl<'a, T: Pod, K> Source<'a, T, K> {
    #[inline]
    pub(super) fn locate(self, call: Call) -> Result<Located<'a>> {
        self.0.locate(call, false)
    }
}

impl<'a, T: Pod, K> Destination<'a, T, K> {
    #[inline]
    pub(super) fn locate(self, call: Call) -> Result<Located<'a>> {
        self.0.locate(call, true)
    }
}

impl<'a, T: Pod, K> Side<'a, T, K> {
    fn locate(self, call: Call, writes: bool) -> Result<Located<'a>> {
        let element_size = call.bytes::<T>(1)?;
        match self {
            Self::Host(elements) => {
                let size = call.bytes::<T>(elements.len())?;
                Ok(Located { start: elements.cast(), size, element_size, access: None })
            }
            Self::Shared(part) => {
                let area = part.locate(call)?;
                let access = Some(part.whole().allocation().access(call, Claim { area, writes })?);
                let start = part.whole().start_of(area);
                Ok(Located { start, size: area.size(), element_size, access })
            }
        }
    }
}

impl<'a, T: Pod, K> Part<'a, T, K> {
    /// The source of a copy that is being recorded.
    pub(super) fn record_read(
        self,
        call: Call,
        command: &mut NewCommand<'_>,
    ) -> Result<Located<'a>> {
        let area = self.locate(call)?;
        self.whole().record_read(call, command, area)?;
        Ok(self.without_access(area))
    }

    /// The destination of a copy that is being recorded.
    pub(super) fn record_write(
        self,
        call: Call,
        command: &mut NewCommand<'_>,
    ) -> Result<Located<'a>> {
        let area = self.locate(call)?;
        self.whole().record_write(call, command, area)?;
        Ok(self.without_access(area))
    }

    fn without_access(&self, area: Area) -> Located<'a> {
        let start = self.whole().start_of(area);
        Located { start, size: area.size(), element_size: size_of::<T>(), access: None }
    }
}

/// One side of a copy, checked.
pub(super) struct Located<'a> {
    start: *mut c_void,
    size: usize,
    element_size: usize,
    access: Option<Access<'a>>,
}

impl Located<'_> {
    #[inline]
    pub(super) fn start(&self) -> *mut c_void {
        self.start
    }

    /// The size of a copy to here from `source`.
    #[inline]
    pub(super) fn size_from(&self, call: Call, source: &Located<'_>) -> Result<usize> {
        let len = self.size / self.element_size;
        call.same_length(len, source.size / self.element_size)?;
        call.require(len > 0, "the ranges are empty")?;
        let distance = (self.start as usize).abs_diff(source.start as usize) / self.element_size;
        if distance < len {
            return Err(call.refusal(format_args!(
                "the ranges overlap: they have {len} elements, and start {distance} apart"
            )));
        }
        Ok(self.size)
    }
}

impl Uses for Located<'_> {
    #[inline]
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()> {
        self.access.as_ref().map_or(Ok(()), |access| access.earlier(visit))
    }

    #[inline]
    fn until(&self, command: &Event) {
        if let Some(access) = &self.access {
            access.until(command);
        }
    }
}

/// The conversions to one side of a copy. `$mut` is `mut` for the side that is written.
macro_rules! copy_side {
    ($name:ident $($mut:ident)?) => {
        impl<'a, T: Pod, K> From<Part<'a, T, K>> for $name<'a, T, K> {
            #[inline]
            fn from(part: Part<'a, T, K>) -> Self {
                Self(Side::Shared(part))
            }
        }

        impl<'a, T: Pod, K> From<&'a Shared<T, K>> for $name<'a, T, K> {
            #[inline]
            fn from(whole: &'a Shared<T, K>) -> Self {
                whole.part(..).into()
            }
        }

        impl<'a, T: Pod, K> From<&'a $($mut)? [T]> for $name<'a, T, K> {
            #[inline]
            fn from(elements: &'a $($mut)? [T]) -> Self {
                Self(Side::Host(ptr::NonNull::from(elements).as_ptr()))
            }
        }

        impl<'a, T: Pod, K, const N: usize> From<&'a $($mut)? [T; N]> for $name<'a, T, K> {
            #[inline]
            fn from(elements: &'a $($mut)? [T; N]) -> Self {
                (&$($mut)? elements[..]).into()
            }
        }

        impl<'a, T: Pod, K> From<&'a $($mut)? Vec<T>> for $name<'a, T, K> {
            #[inline]
            fn from(elements: &'a $($mut)? Vec<T>) -> Self {
                (&$($mut)? elements[..]).into()
            }
        }
    };
}

copy_side!(Source);
copy_side!(Destination mut);

/// The addresses of whole allocations, with the right to enqueue a command on each.
pub(super) fn locate_all<'a, T: Pod, K>(
    call: Call,
    allocations: &[&'a Shared<T, K>],
) -> Result<(Vec<*const c_void>, Vec<Access<'a>>)> {
    let mut starts = Vec::new();
    let mut accesses = Vec::new();
    for allocation in allocations {
        let area = allocation.locate(call, ..)?;
        starts.push(allocation.start_of(area).cast_const());
        accesses.push(allocation.write_access(call, area)?);
    }
    Ok((starts, accesses))
}
