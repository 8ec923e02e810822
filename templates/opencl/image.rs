//! Images, and the arithmetic of their pixels.

#![requires(
    clGetImageInfo,
    CL_MEM_OBJECT_IMAGE2D,
    CL_MEM_OBJECT_IMAGE3D,
    CL_IMAGE_FORMAT,
    CL_IMAGE_ELEMENT_SIZE,
    CL_IMAGE_WIDTH,
    CL_IMAGE_HEIGHT,
    CL_IMAGE_DEPTH,
    cl_image_format,
    CL_RGBA,
    CL_UNORM_INT8
)]
#![wants(CL_IMAGE_ARRAY_SIZE, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY)]
#![mirrors(cl_image_format, 8, image_channel_order, image_channel_data_type)]
#![mirrors(
    cl_image_desc,
    72,
    image_type,
    image_width,
    image_height,
    image_depth,
    image_array_size,
    image_row_pitch,
    image_slice_pitch,
    num_mip_levels,
    num_samples
)]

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
    fn checked_pixel_size(self, call: Call) -> Result<usize> {
        let unknown = || Error::refused(call.command, "the size of the format's pixels is unknown");
        self.pixel_size().ok_or_else(unknown)
    }
}

/// The shape of a new image.
#[doc(alias = "cl_image_desc")]
#[derive(Clone, Copy, Debug)]
pub struct ImageDesc<'a> {
    shape: Shape,
    pub(super) pitch: Pitch,
    buffer: Option<(&'a Mem, usize)>,
}

/// An image's kind, and its size along the axes of an origin: layers follow the last dimension.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    kind: MemObjectType,
    pub(super) dimensions: usize,
    pub(super) is_array: bool,
    extent: [usize; 3],
}

impl Shape {
    #[inline]
    fn has_slices(self) -> bool {
        self.is_array || self.dimensions == 3
    }

    /// The pitches to pass for a region in the host's memory, and how many bytes that takes.
    #[inline]
    fn lay_out(self, call: Call, pitch: Pitch, region: [usize; 3]) -> Result<(Pitch, usize)> {
        if self.is_array && self.dimensions == 1 {
            // Drivers differ in which of the pitches separates the layers, so both do.
            let agree = pitch.row == 0 || pitch.slice == 0 || pitch.row == pitch.slice;
            call.require(agree, "the pitches of an array of 1D images must be equal")?;
            let Pitch { row, slice: size } =
                call.pitch(Pitch { row: pitch.row.max(pitch.slice), slice: 0 }, region)?;
            return Ok((Pitch { row, slice: row }, size));
        }
        call.require(self.has_slices() || pitch.slice == 0, "the image has no slices")?;
        let Pitch { row, slice } = call.pitch(pitch, region)?;
        let size = call.product(slice, region[2])?;
        Ok((Pitch { row, slice: if self.has_slices() { slice } else { 0 } }, size))
    }
}

impl<'a> ImageDesc<'a> {
    #[inline]
    pub(super) const fn new(
        kind: MemObjectType,
        dimensions: usize,
        array: bool,
        extent: [usize; 3],
    ) -> Self {
        let shape = Shape { kind, dimensions, is_array: array, extent };
        Self { shape, pitch: Pitch::PACKED, buffer: None }
    }

    /// A 1D image.
    #[cfg(selected = "CL_MEM_OBJECT_IMAGE1D")]
    #[inline]
    pub const fn new_1d(width: usize) -> Self {
        Self::new(MemObjectType::IMAGE1D, 1, false, [width, 1, 1])
    }

    /// An array of 1D images.
    #[cfg(selected = "CL_MEM_OBJECT_IMAGE1D_ARRAY")]
    #[inline]
    pub const fn new_1d_array(width: usize, layers: usize) -> Self {
        Self::new(MemObjectType::IMAGE1D_ARRAY, 1, true, [width, layers, 1])
    }

    /// A 2D image.
    #[inline]
    pub const fn new_2d(width: usize, height: usize) -> Self {
        Self::new(MemObjectType::IMAGE2D, 2, false, [width, height, 1])
    }

    /// An array of 2D images.
    #[cfg(selected = "CL_MEM_OBJECT_IMAGE2D_ARRAY")]
    #[inline]
    pub const fn new_2d_array(width: usize, height: usize, layers: usize) -> Self {
        Self::new(MemObjectType::IMAGE2D_ARRAY, 2, true, [width, height, layers])
    }

    /// A 3D image.
    #[inline]
    pub const fn new_3d(width: usize, height: usize, depth: usize) -> Self {
        Self::new(MemObjectType::IMAGE3D, 3, false, [width, height, depth])
    }

    /// Says how the first pixels, or those of the buffer, are laid out.
    #[inline]
    pub const fn with_pitch(mut self, pitch: Pitch) -> Self {
        self.pitch = pitch;
        self
    }

    /// Makes a 1D or 2D image use the memory of `buffer`.
    #[cfg(selected = "CL_MEM_OBJECT_IMAGE1D")]
    #[cfg(selected = "CL_MEM_OBJECT_IMAGE1D_BUFFER")]
    #[inline]
    pub fn over<T: Pod>(mut self, buffer: &'a Buffer<T>) -> Self {
        if self.shape.kind == MemObjectType::IMAGE1D {
            self.shape.kind = MemObjectType::IMAGE1D_BUFFER;
        }
        self.buffer = Some((&buffer.mem, buffer.capacity));
        self
    }

    #[cfg(selected = "cl_image_desc")]
    #[inline]
    pub(super) fn to_raw(self, call: Call) -> Result<sys::cl_image_desc> {
        let Shape { kind, dimensions, is_array, extent } = self.shape;
        let mut raw = sys::cl_image_desc {
            image_type: kind.0,
            image_width: extent[0],
            image_height: if dimensions > 1 { extent[1] } else { 0 },
            image_depth: if dimensions > 2 { extent[2] } else { 0 },
            image_array_size: if is_array { extent[dimensions] } else { 0 },
            image_row_pitch: self.pitch.row,
            image_slice_pitch: self.pitch.slice,
            ..Default::default()
        };
        // Registries differ in how they spell the last member, but not in where it is.
        let buffer = call.optional(self.buffer.map(|buffer| buffer.0))?;
        // SAFETY: the struct ends with a `cl_mem`, and has no padding after it.
        unsafe { (&raw mut raw).add(1).cast::<sys::cl_mem>().sub(1).write(buffer) };
        Ok(raw)
    }

    /// Checks the first pixels against the shape. With none, the image starts as zeros.
    #[inline]
    pub(super) fn prepare(
        self,
        call: Call,
        format: ImageFormat,
        pixels: Option<&[u8]>,
    ) -> Result<NewImage<'a>> {
        let pixel_size = format.checked_pixel_size(call)?;
        let [width, height, depth] = self.shape.extent;
        let region = [call.product(width, pixel_size)?, height, depth];
        let (pitch, size) = self.shape.lay_out(call, self.pitch, region)?;
        let (source, capacity) = match (self.buffer, pixels) {
            (None, Some(pixels)) => (ContentSource::Copied(pixels.as_ptr().cast()), pixels.len()),
            (None, None) => (ContentSource::Zeroed, size),
            (Some((_, capacity)), None) => (ContentSource::Uninitialised, capacity),
            (Some(_), Some(_)) => {
                return Err(Error::refused(call.command, "an image over a buffer takes no pixels"));
            }
        };
        call.require(size <= capacity, "there are too few pixels for the image")?;
        let data = HostData::new(call, source, size)?;
        let desc = if self.pitch == Pitch::PACKED { self } else { self.with_pitch(pitch) };
        Ok(NewImage { desc, format, data })
    }
}

/// The checked arguments of a command that creates an image.
pub(super) struct NewImage<'a> {
    pub(super) desc: ImageDesc<'a>,
    format: ImageFormat,
    pub(super) data: HostData,
}

impl NewImage<'_> {
    /// For the commands of OpenCL 1.0, which each create one kind.
    #[inline]
    pub(super) fn extent(&self, call: Call, dimensions: usize) -> Result<[usize; 3]> {
        let ImageDesc { shape, buffer, .. } = self.desc;
        let fits = shape.dimensions == dimensions && !shape.is_array && buffer.is_none();
        call.require(fits, "the command cannot create this kind of image")?;
        Ok(shape.extent)
    }

    #[inline]
    pub(super) fn finish(&self, handle: Owned<sys::_cl_mem>) -> Result<Image> {
        let mem = match self.desc.buffer {
            Some((buffer, _)) => buffer.derive(handle)?,
            None => Mem::adopt(handle)?,
        };
        Image::new(mem, self.desc.shape, self.format)
    }
}

/// An image, or an array of images. A clone is another handle to the same one.
#[derive(Clone)]
pub struct Image {
    mem: Mem,
    pub(super) shape: Shape,
    pixel_size: usize,
}

memory_kind!(Image);

impl Image {
    #[inline]
    pub(super) fn new(mem: Mem, shape: Shape, format: ImageFormat) -> Result<Self> {
        let call = mem.handle.driver.call("clGetImageInfo");
        let image = Self { mem, shape, pixel_size: format.checked_pixel_size(call)? };
        if image.element_size()? != image.pixel_size {
            return Err(Error::malformed(call.command, "the pixels have an unexpected size"));
        }
        Ok(image)
    }

    /// The region that is the whole image. An array's layers follow its last dimension.
    #[inline]
    pub fn extent(&self) -> [usize; 3] {
        self.shape.extent
    }

    /// Checks a region, and gives its origin with a fourth number, which mipmaps have.
    #[inline]
    pub(super) fn origin(
        &self,
        call: Call,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<[usize; 4]> {
        for ((start, len), limit) in origin.into_iter().zip(region).zip(self.shape.extent) {
            let fits = len > 0 && call.sum(start, len)? <= limit;
            call.require(fits, "the region is empty or out of bounds")?;
        }
        Ok([origin[0], origin[1], origin[2], 0])
    }

    #[inline]
    pub(super) fn in_bytes(
        &self,
        call: Call,
        [width, height, depth]: [usize; 3],
    ) -> Result<[usize; 3]> {
        Ok([call.product(width, self.pixel_size)?, height, depth])
    }

    /// The size of a region with no gaps.
    #[inline]
    pub(super) fn packed_size(&self, call: Call, region: [usize; 3]) -> Result<usize> {
        let [row, height, depth] = self.in_bytes(call, region)?;
        call.product(call.product(row, height)?, depth)
    }

    /// The pitches to pass for a region that must fit in `capacity` bytes of the host's.
    #[inline]
    pub(super) fn pitch(
        &self,
        call: Call,
        pitch: Pitch,
        region: [usize; 3],
        capacity: usize,
    ) -> Result<Pitch> {
        let (pitch, size) = self.shape.lay_out(call, pitch, self.in_bytes(call, region)?)?;
        call.require(size <= capacity, "the slice is too short for the region")?;
        Ok(pitch)
    }
}

impl TryFrom<Mem> for Image {
    type Error = Error;

    #[inline]
    fn try_from(mem: Mem) -> Result<Self> {
        // Only so that it can be asked for its true shape.
        let image = Self { mem, shape: ImageDesc::new_2d(0, 0).shape, pixel_size: 0 };
        let kind = image.mem_type()?;
        let call = image.handle.driver.call("clGetImageInfo");
        call.require(kind != MemObjectType::BUFFER, "the object is not an image")?;
        let [width, height, depth] = [image.width()?, image.height()?, image.depth()?];
        let shape = match kind {
            MemObjectType::IMAGE2D => ImageDesc::new_2d(width, height),
            MemObjectType::IMAGE3D => ImageDesc::new_3d(width, height, depth),
            #[cfg(selected = "CL_MEM_OBJECT_IMAGE1D_ARRAY")]
            #[cfg(selected = "CL_IMAGE_ARRAY_SIZE")]
            MemObjectType::IMAGE1D_ARRAY => ImageDesc::new_1d_array(width, image.array_size()?),
            #[cfg(selected = "CL_MEM_OBJECT_IMAGE2D_ARRAY")]
            #[cfg(selected = "CL_IMAGE_ARRAY_SIZE")]
            MemObjectType::IMAGE2D_ARRAY => {
                ImageDesc::new_2d_array(width, height, image.array_size()?)
            }
            _ => ImageDesc::new(kind, 1, false, [width, 1, 1]),
        };
        let format = image.format()?;
        Self::new(image.mem, shape.shape, format)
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

#[cfg(selected = "clCreateImage")]
impl Context {
    /// Creates an image that kernels can read and write, with a copy of `pixels`.
    #[inline]
    pub fn image_from<T: Pod>(
        &self,
        format: ImageFormat,
        desc: ImageDesc<'_>,
        pixels: &[T],
    ) -> Result<Image> {
        self.create_image(MemFlags::empty(), format, desc, Some(bytemuck::cast_slice(pixels)))
    }

    /// Creates an image that kernels can read and write, of zeros.
    #[inline]
    pub fn zeroed_image(&self, format: ImageFormat, desc: ImageDesc<'_>) -> Result<Image> {
        self.create_image(MemFlags::empty(), format, desc, None)
    }
}

#[cfg(selected = "clEnqueueReadImage")]
impl Queue {
    /// Reads a whole image into a new vector, with no gaps.
    pub fn read_image_to_vec<T: Pod>(&self, image: &Image, wait_list: &[&Event]) -> Result<Vec<T>> {
        let call = self.handle.driver.call("clEnqueueReadImage");
        let len = image.packed_size(call, image.extent())?.div_ceil(call.bytes::<T>(1)?);
        // SAFETY: any bytes are a valid `T`.
        let Some(mut pixels) = (unsafe { zeroed_vec(len) }) else {
            return Err(Error::out_of_memory(call.command, ErrorKind::Refused));
        };
        self.read_image(image, [0; 3], image.extent(), Pitch::PACKED, &mut pixels, wait_list)?;
        Ok(pixels)
    }
}
