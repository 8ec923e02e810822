//! Emitted into `sys` when a record has a misaligned field and cannot be `repr(packed)`.

/// A field that C places with less than its type's alignment. Copy `.0` in and out.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);
