//! The bytes that a command or a mapping touches.

use super::*;

/// Rows of bytes at regular distances: a range, a rectangle or a box.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Area {
    start: usize,
    /// Just past the last byte of the last row.
    end: usize,
    /// The bytes in a row, the rows in a slice, and the slices.
    region: [usize; 3],
    /// Each pitch is at least the size of what it steps over.
    pitch: Pitch,
}

impl Area {
    /// Stands for an area whose position is unknown, and so overlaps any other.
    pub(super) const EVERYTHING: Self = Self::bytes(0, usize::MAX);

    /// `size` bytes from `start` on. The caller has checked that their sum does not overflow.
    #[inline]
    pub(super) const fn bytes(start: usize, size: usize) -> Self {
        let pitch = Pitch { row: size, slice: size };
        Self { start, end: start + size, region: [size, 1, 1], pitch }
    }

    /// The box of `region` at `origin`, both with their rows in bytes. A zero pitch means no gap.
    #[inline]
    pub(super) fn rows(
        call: Call,
        origin: [usize; 3],
        region: [usize; 3],
        pitch: Pitch,
    ) -> Result<Self> {
        let pitch = call.pitch(pitch, region)?;
        let position = |[x, y, z]: [usize; 3]| {
            let rows = call.sum(call.product(y, pitch.row)?, call.product(z, pitch.slice)?)?;
            call.sum(rows, x)
        };
        let start = position(origin)?;
        let end = call.sum(start, position([region[0], region[1] - 1, region[2] - 1])?)?;
        Ok(Self { start, end, region, pitch })
    }

    #[inline]
    pub(super) fn start(&self) -> usize {
        self.start
    }

    #[inline]
    pub(super) fn end(&self) -> usize {
        self.end
    }

    /// From the first byte to the last, with any gaps between rows.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.end - self.start
    }

    #[inline]
    pub(super) fn region(&self) -> [usize; 3] {
        self.region
    }

    #[inline]
    pub(super) fn pitch(&self) -> Pitch {
        self.pitch
    }

    /// The same bytes of an object, counted from the start of the allocation that it lies in.
    #[inline]
    pub(super) fn shifted(self, offset: usize) -> Self {
        Self { start: self.start + offset, end: self.end + offset, ..self }
    }

    /// The number of rows in all slices together.
    #[inline]
    pub(super) fn row_count(&self) -> usize {
        self.region[1] * self.region[2]
    }

    /// The bytes of one row. Rows are numbered slice after slice.
    #[inline]
    pub(super) fn row(&self, index: usize) -> Range<usize> {
        let [width, height, _] = self.region;
        let start =
            self.start + index / height * self.pitch.slice + index % height * self.pitch.row;
        start..start + width
    }

    /// Whether a byte lies in both. Tiles that stand side by side do not overlap.
    #[inline]
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        if self.start.max(other.start) >= self.end.min(other.end) {
            return false;
        }
        if self.row_count() > other.row_count() {
            return other.overlaps(self);
        }
        (0..self.row_count()).any(|index| {
            let row = self.row(index);
            other.next_byte(row.start).is_some_and(|byte| byte < row.end)
        })
    }

    /// The first byte of the area that is not before `position`.
    #[inline]
    fn next_byte(&self, position: usize) -> Option<usize> {
        if position >= self.end {
            return None;
        }
        let [width, height, _] = self.region;
        let offset = position.saturating_sub(self.start);
        let in_slice = offset % self.pitch.slice;
        let y = in_slice / self.pitch.row;
        if y < height && in_slice % self.pitch.row < width {
            return Some(self.start + offset);
        }
        let first_row_of_slice = offset / self.pitch.slice * height;
        Some(self.row(first_row_of_slice + height.min(y + 1)).start)
    }
}

impl fmt::Display for Area {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, end, region: [width, ..], .. } = *self;
        match self.row_count() {
            _ if end == usize::MAX => f.write_str("the whole allocation"),
            1 => write!(f, "bytes {start}..{end}"),
            rows => write!(f, "{rows} rows of {width} bytes within {start}..{end}"),
        }
    }
}
