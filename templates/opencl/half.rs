//! The `half` of OpenCL C.

use super::*;

/// A floating-point number of 16 bits, as a kernel's `half`.
///
/// It has no arithmetic. Values are equal if their bits are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Half(u16);

// SAFETY: it is an integer.
unsafe impl bytemuck::Zeroable for Half {}
// SAFETY: as above.
unsafe impl Pod for Half {}

impl KernelType for Half {
    const NAME: &'static str = "half";
}

impl Half {
    const SIGN: u16 = 0x8000;
    const INFINITY: u16 = 0x7c00;
    const NAN: u16 = 0x7e00;
    /// The distance between subnormal numbers, which is 2 to the power of -24.
    const STEP: f32 = 1.0 / 16_777_216.0;
    /// How many more bits of fraction an `f32` has.
    const EXTRA_BITS: u32 = 13;
    /// The difference between the biases of the exponents, at its place in an `f32`.
    const EXTRA_BIAS: u32 = (127 - 15) << 23;

    /// Wraps the bits of IEEE 754's binary16, which is what a vector of halves holds.
    #[inline]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bits.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest half, with ties to even. A number that is too large becomes infinite.
    #[inline]
    pub fn from_f32(value: f32) -> Self {
        let sign = if value.is_sign_negative() { Self::SIGN } else { 0 };
        let size = value.abs();
        let bits = if size.is_nan() {
            Self::NAN
        } else if size >= 65520.0 {
            Self::INFINITY
        } else if size < 1024.0 * Self::STEP {
            (size / Self::STEP).round_ties_even() as u16
        } else {
            let wide = size.to_bits() - Self::EXTRA_BIAS;
            let is_odd = (wide >> Self::EXTRA_BITS) & 1;
            let just_under_half = (1 << (Self::EXTRA_BITS - 1)) - 1;
            ((wide + just_under_half + is_odd) >> Self::EXTRA_BITS) as u16
        };
        Self(sign | bits)
    }

    /// The same number.
    #[inline]
    pub fn to_f32(self) -> f32 {
        let size = match self.0 & !Self::SIGN {
            subnormal @ ..1024 => f32::from(subnormal) * Self::STEP,
            normal @ 1024..Self::INFINITY => {
                f32::from_bits((u32::from(normal) << Self::EXTRA_BITS) + Self::EXTRA_BIAS)
            }
            Self::INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & Self::SIGN == 0 {
            size
        } else {
            -size
        }
    }
}

impl fmt::Debug for Half {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f32(), f)
    }
}
