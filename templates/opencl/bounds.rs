//! Ranges and rectangles. Every sum and product is checked before a driver sees it.

use super::*;

impl Call {
    #[inline]
    pub(super) fn no_overflow(self, value: Option<usize>) -> Result<usize> {
        value.ok_or_else(|| Error::refused(self.command, "a size overflows"))
    }

    #[inline]
    pub(super) fn product(self, left: usize, right: usize) -> Result<usize> {
        self.no_overflow(left.checked_mul(right))
    }

    #[inline]
    pub(super) fn sum(self, left: usize, right: usize) -> Result<usize> {
        self.no_overflow(left.checked_add(right))
    }

    /// The size of `len` elements.
    #[inline]
    pub(super) fn bytes<T>(self, len: usize) -> Result<usize> {
        self.require(size_of::<T>() > 0, "the elements have no size")?;
        self.product(len, size_of::<T>())
    }

    /// In bytes, the offset of element `offset`, after which `size` bytes must fit in `capacity`.
    #[inline]
    pub(super) fn offset<T>(self, offset: usize, size: usize, capacity: usize) -> Result<usize> {
        let offset = self.bytes::<T>(offset)?;
        self.require(self.sum(offset, size)? <= capacity, "the range is out of bounds")?;
        Ok(offset)
    }

    /// In bytes, the offset and the size of a range of elements, which is not empty.
    pub(super) fn range<T>(
        self,
        range: impl RangeBounds<usize>,
        len: usize,
    ) -> Result<(usize, usize)> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => self.sum(before, 1)?,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => self.sum(last, 1)?,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        self.require(start < end && end <= len, "the range is empty or out of bounds")?;
        Ok((self.bytes::<T>(start)?, self.bytes::<T>(end - start)?))
    }

    /// A region whose rows are of `T`, with its rows in bytes.
    #[inline]
    pub(super) fn region<T>(self, [width, height, depth]: [usize; 3]) -> Result<[usize; 3]> {
        Ok([self.bytes::<T>(width)?, height, depth])
    }

    /// The pitches of a region whose rows are in bytes, with each zero made the packed value.
    #[inline]
    pub(super) fn pitch(self, pitch: Pitch, region: [usize; 3]) -> Result<Pitch> {
        self.require(!region.contains(&0), "the region is empty")?;
        let row = if pitch.row == 0 { region[0] } else { pitch.row };
        let packed_slice = self.product(row, region[1])?;
        let slice = if pitch.slice == 0 { packed_slice } else { pitch.slice };
        self.require(row >= region[0] && slice >= packed_slice, "a pitch is less than the region")?;
        Ok(Pitch { row, slice })
    }

    /// `rect` in bytes. The `region` there, whose rows are in bytes, must fit in `capacity`.
    pub(super) fn rect<T>(self, rect: Rect, region: [usize; 3], capacity: usize) -> Result<Rect> {
        let (row, slice) = (self.bytes::<T>(rect.row_pitch)?, self.bytes::<T>(rect.slice_pitch)?);
        let Pitch { row, slice } = self.pitch(Pitch { row, slice }, region)?;
        let origin = self.region::<T>(rect.origin)?;
        let last_row = self.product(self.sum(origin[1], region[1] - 1)?, row)?;
        let last_slice = self.product(self.sum(origin[2], region[2] - 1)?, slice)?;
        let end = self.sum(self.sum(last_slice, last_row)?, self.sum(origin[0], region[0])?)?;
        self.require(end <= capacity, "the rectangle is out of bounds")?;
        Ok(Rect { origin, row_pitch: row, slice_pitch: slice })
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
