//! The formats and the colours of pixels.

#![requires(cl_image_format, CL_RGBA, CL_UNORM_INT8)]
#![mirrors(cl_image_format, 8, image_channel_order, image_channel_data_type)]

use super::*;

/// The channels of a pixel, and how each is stored.
#[doc(alias = "cl_image_format")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ImageFormat {
    /// Which channels there are.
    pub order: ChannelOrder,
    /// How each is stored.
    pub data_type: ChannelType,
}

plain_replies!(false: ImageFormat);

impl ImageFormat {
    /// The format with these channels, stored so.
    #[inline]
    pub const fn new(order: ChannelOrder, data_type: ChannelType) -> Self {
        Self { order, data_type }
    }

    #[inline]
    pub(super) fn checked_pixel_size(self, call: Call) -> Result<usize> {
        let unknown =
            || Error::refused(call.command(), "the size of the format's pixels is unknown");
        self.pixel_size().ok_or_else(unknown)
    }
}

/// A colour to fill an image with: `[f32; 4]`, or `[i32; 4]` or `[u32; 4]` for integer formats.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Color([u32; 4]);

macro_rules! colors {
    ($($channel:ty),*) => {$(
        impl From<[$channel; 4]> for Color {
            #[inline]
            fn from(channels: [$channel; 4]) -> Self {
                Self(bytemuck::cast(channels))
            }
        }
    )*};
}

colors!(f32, i32, u32);
