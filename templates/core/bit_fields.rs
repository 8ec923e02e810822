//! Emitted into `sys` when a struct or union has bit-fields.

/// The bytes that hold a run of bit-fields. The record has accessors for each of them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BitFields<const BYTE_COUNT: usize> {
    pub bytes: [u8; BYTE_COUNT],
}

impl<const BYTE_COUNT: usize> BitFields<BYTE_COUNT> {
    /// The byte and the mask of a field's bit, counted from the least significant.
    #[inline]
    const fn locate(first_bit: usize, bit_count: usize, nth_bit: usize) -> (usize, u8) {
        if cfg!(target_endian = "big") {
            let bit_place = first_bit + bit_count - 1 - nth_bit;
            (bit_place / 8, 0x80 >> (bit_place % 8))
        } else {
            ((first_bit + nth_bit) / 8, 1 << ((first_bit + nth_bit) % 8))
        }
    }

    #[inline]
    const fn get(&self, first_bit: usize, bit_count: usize) -> u64 {
        let (mut value, mut nth_bit) = (0, 0);
        while nth_bit < bit_count {
            let (byte, bit_mask) = Self::locate(first_bit, bit_count, nth_bit);
            value |= ((self.bytes[byte] & bit_mask != 0) as u64) << nth_bit;
            nth_bit += 1;
        }
        value
    }

    #[inline]
    const fn get_signed(&self, first_bit: usize, bit_count: usize) -> i64 {
        (self.get(first_bit, bit_count) << (64 - bit_count)) as i64 >> (64 - bit_count)
    }

    /// Keeps the low bits of `value`, as C does.
    #[inline]
    const fn with(mut self, first_bit: usize, bit_count: usize, value: u64) -> Self {
        let mut nth_bit = 0;
        while nth_bit < bit_count {
            let (byte, bit_mask) = Self::locate(first_bit, bit_count, nth_bit);
            self.bytes[byte] &= !bit_mask;
            self.bytes[byte] |= bit_mask * ((value >> nth_bit) & 1) as u8;
            nth_bit += 1;
        }
        self
    }
}
