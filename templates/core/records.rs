//! Emitted into `sys` when it has a struct or union.

use core::mem::offset_of;

/// Picks this target's size, alignment or offset.
const fn by_pointer_width(on_64_bit: usize, on_32_bit: usize) -> usize {
    if size_of::<usize>() == 8 {
        on_64_bit
    } else {
        on_32_bit
    }
}

/// The same, where the size of `long` or the alignment of 8-byte scalars matters too.
const fn by_data_model(
    unix_64: usize,
    windows_64: usize,
    other_32: usize,
    x86_unix_32: usize,
) -> usize {
    by_pointer_width(
        if size_of::<c_long>() == 8 { unix_64 } else { windows_64 },
        if align_of::<u64>() == 8 { other_32 } else { x86_unix_32 },
    )
}

/// Shows an array of `char` as the text before its first NUL.
struct CharArray<'a>(&'a [c_char]);

impl core::fmt::Debug for CharArray<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("\"")?;
        for c in self.0.iter().take_while(|c| **c != 0) {
            write!(f, "{}", (*c as u8).escape_ascii())?;
        }
        f.write_str("\"")
    }
}
