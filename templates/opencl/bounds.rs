//! Ranges and rectangles. Every sum and product is checked before a driver sees it.

use super::*;

impl Call {
    #[inline]
    pub(super) fn no_overflow(self, value: Option<usize>) -> Result<usize> {
        value.ok_or_else(|| Error::refused(self.command(), "a size overflows"))
    }

    #[inline]
    pub(super) fn product(self, left: usize, right: usize) -> Result<usize> {
        let overflow = move || self.refusal(format_args!("a size overflows: {left} * {right}"));
        left.checked_mul(right).ok_or_else(overflow)
    }

    #[inline]
    pub(super) fn sum(self, left: usize, right: usize) -> Result<usize> {
        let overflow = move || self.refusal(format_args!("a size overflows: {left} + {right}"));
        left.checked_add(right).ok_or_else(overflow)
    }

    /// The size of `len` elements.
    #[inline]
    pub(super) fn bytes<T>(self, len: usize) -> Result<usize> {
        self.require(size_of::<T>() > 0, "the elements have no size")?;
        self.product(len, size_of::<T>())
    }

    /// The bytes of `elements`. Some releases of bytemuck panic on elements of no size.
    #[inline]
    pub(super) fn bytes_of<T: Pod>(self, elements: &[T]) -> Result<&[u8]> {
        self.bytes::<T>(elements.len()).map(|_| bytemuck::cast_slice(elements))
    }

    /// The `size` bytes from element `offset` on, which must fit in `capacity` bytes.
    #[inline]
    pub(super) fn offset<T>(self, offset: usize, size: usize, capacity: usize) -> Result<Area> {
        let element = self.bytes::<T>(1)?;
        match offset.checked_mul(element) {
            Some(start) if start <= capacity && size <= capacity - start => {
                Ok(Area::bytes(start, size))
            }
            _ => {
                let end = offset as u128 + size.div_ceil(element) as u128;
                Err(self.bad_range(offset as u128..end, capacity / element))
            }
        }
    }

    /// The bytes of a range of `len` elements. It must not be empty.
    #[inline]
    pub(super) fn range<T>(self, range: impl RangeBounds<usize>, len: usize) -> Result<Area> {
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        self.range_of(self.bytes::<T>(1)?, bounds, len)
    }

    #[inline]
    fn range_of(self, element: usize, bounds: Bounds, len: usize) -> Result<Area> {
        let start = match bounds.0 {
            Bound::Included(start) => start as u128,
            Bound::Excluded(before) => before as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match bounds.1 {
            Bound::Included(last) => last as u128 + 1,
            Bound::Excluded(end) => end as u128,
            Bound::Unbounded => len as u128,
        };
        if start >= end || end > len as u128 {
            return Err(self.bad_range(start..end, len));
        }
        let end = self.product(end as usize, element)?;
        let start = start as usize * element;
        Ok(Area::bytes(start, end - start))
    }

    /// The numbers are wide because the end of a bad range may not fit in a `usize`.
    #[cold]
    #[inline]
    fn bad_range(self, Range { start, end }: Range<u128>, len: usize) -> Error {
        let fault = if start.max(end) > len as u128 { "out of bounds" } else { "empty" };
        self.refusal(format_args!("the range {start}..{end} is {fault}; the length is {len}"))
    }

    /// A region whose rows are of `T`, with its rows in bytes.
    #[inline]
    pub(super) fn region<T>(self, [width, height, depth]: [usize; 3]) -> Result<[usize; 3]> {
        Ok([self.bytes::<T>(width)?, height, depth])
    }

    /// The pitches of a region whose rows are in bytes, with each zero made the packed value.
    #[inline]
    pub(super) fn pitch(self, pitch: Pitch, region: [usize; 3]) -> Result<Pitch> {
        let [width, height, depth] = region;
        if width == 0 || height == 0 || depth == 0 {
            return Err(self.refusal(format_args!(
                "the region is empty: {depth} slices of {height} rows of {width} bytes"
            )));
        }
        let row = if pitch.row == 0 { width } else { pitch.row };
        let packed_slice = self.product(row, height)?;
        let slice = if pitch.slice == 0 { packed_slice } else { pitch.slice };
        if row < width || slice < packed_slice {
            return Err(self.refusal(format_args!(
                "a row pitch of {row} bytes and a slice pitch of {slice} leave no room for \
                 {height} rows of {width} bytes"
            )));
        }
        Ok(Pitch { row, slice })
    }

    /// The `region` at `rect`, which must fit in `capacity` bytes. Its rows are in bytes.
    #[inline]
    pub(super) fn rect<T>(self, rect: Rect, region: [usize; 3], capacity: usize) -> Result<Placed> {
        self.rect_of(self.bytes::<T>(1)?, rect, region, capacity)
    }

    #[inline]
    fn rect_of(
        self,
        element: usize,
        rect: Rect,
        region: [usize; 3],
        capacity: usize,
    ) -> Result<Placed> {
        let origin = [self.product(rect.origin[0], element)?, rect.origin[1], rect.origin[2]];
        let row = self.product(rect.row_pitch, element)?;
        let slice = self.product(rect.slice_pitch, element)?;
        let area = Area::rows(self, origin, region, Pitch { row, slice })?;
        if area.end() > capacity {
            return Err(self.refusal(format_args!(
                "the region {:?} at {:?} spans the elements {}..{}; the length is {}",
                [region[0] / element, region[1], region[2]],
                rect.origin,
                area.start() / element,
                area.end() / element,
                capacity / element
            )));
        }
        Ok(Placed::new(origin, area))
    }
}

/// The two ends of a range, read once: a `RangeBounds` may answer differently each time.
pub(super) type Bounds = (Bound<usize>, Bound<usize>);

/// A region that was checked to lie within a buffer, a slice or an image.
pub(super) struct Placed {
    /// As C takes it. An image with mipmaps has a fourth number.
    origin: [usize; 4],
    area: Area,
}

impl Placed {
    #[inline]
    pub(super) fn new([x, y, z]: [usize; 3], area: Area) -> Self {
        Self { origin: [x, y, z, 0], area }
    }

    #[inline]
    pub(super) fn as_ptr(&self) -> *const usize {
        self.origin.as_ptr()
    }

    #[inline]
    pub(super) fn area(&self) -> Area {
        self.area
    }

    #[inline]
    pub(super) fn pitch(&self) -> Pitch {
        self.area.pitch()
    }
}

/// Where a rectangular region lies in a buffer or a slice, in elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The column, row and slice of its first element.
    pub origin: [usize; 3],
    /// From one row to the next; zero for the region's width.
    pub row_pitch: usize,
    /// From one slice to the next; zero for the row pitch times the region's height.
    pub slice_pitch: usize,
}

impl Rect {
    /// At the start, with no gaps.
    pub const PACKED: Self = Self { origin: [0; 3], row_pitch: 0, slice_pitch: 0 };

    /// At column `x` and row `y` of a matrix whose rows have `row_pitch` elements.
    #[inline]
    pub const fn at(x: usize, y: usize, row_pitch: usize) -> Self {
        Self { origin: [x, y, 0], row_pitch, slice_pitch: 0 }
    }
}

/// How pixels lie in the host's memory, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pitch {
    /// From one row to the next; zero for no gap.
    pub row: usize,
    /// From one slice or layer to the next; zero for no gap.
    pub slice: usize,
}

impl Pitch {
    /// With no gaps.
    pub const PACKED: Self = Self { row: 0, slice: 0 };
}
