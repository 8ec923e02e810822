//! Images, and where their pixels lie.

#![requires(
    clGetImageInfo,
    CL_MEM_OBJECT_IMAGE2D,
    CL_MEM_OBJECT_IMAGE3D,
    CL_IMAGE_FORMAT,
    CL_IMAGE_ELEMENT_SIZE,
    CL_IMAGE_ROW_PITCH,
    CL_IMAGE_WIDTH,
    CL_IMAGE_HEIGHT,
    CL_IMAGE_DEPTH
)]
#![wants(CL_IMAGE_ARRAY_SIZE, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY)]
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

/// The shape of a new image.
#[doc(alias = "cl_image_desc")]
#[derive(Clone, Copy, Debug)]
pub struct ImageDesc<'a> {
    shape: Shape,
    pitch: Pitch,
    buffer: Option<&'a Buffer<u8>>,
}

/// An image's kind, and its size along the axes of an origin: layers follow the last dimension.
#[derive(Clone, Copy, Debug)]
struct Shape {
    kind: MemObjectType,
    dimensions: usize,
    is_array: bool,
    extent: [usize; 3],
}

impl Shape {
    #[inline]
    fn has_slices(self) -> bool {
        self.is_array || self.dimensions == 3
    }

    /// Drivers differ in which pitch separates the layers of such an array, so both do.
    #[inline]
    fn is_array_of_rows(self) -> bool {
        self.is_array && self.dimensions == 1
    }

    /// Where a region lies in memory that has this `pitch`. Its rows are in bytes.
    #[inline]
    fn lay_out(self, call: Call, pitch: Pitch, region: [usize; 3]) -> Result<Area> {
        if self.is_array_of_rows() {
            let agree = pitch.row == 0 || pitch.slice == 0 || pitch.row == pitch.slice;
            call.require(agree, "the pitches of an array of 1D images must be equal")?;
        } else {
            call.require(self.has_slices() || pitch.slice == 0, "the image has no slices")?;
        }
        Area::rows(call, [0; 3], region, self.rows_pitch(pitch))
    }

    /// The pitch of an [`Area`], from that of a C command.
    #[inline]
    fn rows_pitch(self, pitch: Pitch) -> Pitch {
        match self.is_array_of_rows() {
            true => Pitch { row: pitch.row.max(pitch.slice), slice: 0 },
            false => pitch,
        }
    }

    /// The pitch that a C command takes for a region that [`Self::lay_out`] has placed.
    #[inline]
    fn c_pitch(self, layout: &Area) -> Pitch {
        let Pitch { row, slice } = layout.pitch();
        match self.has_slices() {
            _ if self.is_array_of_rows() => Pitch { row, slice: row },
            true => Pitch { row, slice },
            false => Pitch { row, slice: 0 },
        }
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
        self.buffer = Some(buffer.view_as());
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
        let buffer = call.optional(self.buffer)?;
        // SAFETY: the struct ends with a `cl_mem`, and has no padding after it.
        unsafe { (&raw mut raw).add(1).cast::<sys::cl_mem>().sub(1).write(buffer) };
        Ok(raw)
    }

    /// Checks the first pixels against the shape. With none, new memory starts as zeros.
    #[inline]
    pub(super) fn prepare(
        self,
        call: Call,
        flags: sys::cl_mem_flags,
        format: ImageFormat,
        pixels: Option<&[u8]>,
        backing: Backing,
    ) -> Result<NewImage<'a>> {
        let pixel_size = format.checked_pixel_size(call)?;
        let [width, height, depth] = self.shape.extent;
        let region = [call.product(width, pixel_size)?, height, depth];
        let layout = self.shape.lay_out(call, self.pitch, region)?;
        // Here OpenCL wants the padding after the last row too.
        let size = call.product(layout.pitch().slice, depth)?;
        let (source, capacity) = match (self.buffer, pixels) {
            (None, None) if backing == Backing::Imported => (ContentSource::Imported, size),
            (None, Some(_)) if backing == Backing::Imported => {
                return Err(call.refusal("an imported image keeps its pixels, and takes none"))
            }
            (None, Some(pixels)) => (ContentSource::Copied(pixels.as_ptr().cast()), pixels.len()),
            (None, None) => (ContentSource::Zeroed, size),
            (Some(buffer), None) => (ContentSource::Uninitialised, buffer.byte_len()),
            (Some(_), Some(_)) => {
                return Err(call.refusal("an image over a buffer takes no pixels"))
            }
        };
        if size > capacity {
            return Err(call.refusal(format_args!(
                "an image of {:?} pixels takes {size} bytes, with any padding after its last row, \
                 and there are {capacity}",
                self.shape.extent
            )));
        }
        let is_packed = self.pitch == Pitch::PACKED;
        // An image with no first pixels can have no pitch.
        let can_fill = is_packed && pixel_size.is_power_of_two() && can_fill_images(call);
        let data = HostData::new(call, flags, source, size, can_fill)?;
        let desc = if is_packed { self } else { self.with_pitch(self.shape.c_pitch(&layout)) };
        Ok(NewImage { desc, format, data })
    }
}

#[inline]
fn can_fill_images(_call: Call) -> bool {
    #[cfg(all(
        selected = "clEnqueueFillImage",
        selected = "clCreateCommandQueue",
        selected = "CL_CONTEXT_DEVICES"
    ))]
    if _call.driver().api().clEnqueueFillImage.is_some() {
        return true;
    }
    false
}

/// The checked arguments of a command that creates an image.
pub(super) struct NewImage<'a> {
    desc: ImageDesc<'a>,
    format: ImageFormat,
    data: HostData,
}

impl NewImage<'_> {
    #[inline]
    pub(super) fn data(&self) -> &HostData {
        &self.data
    }

    #[inline]
    pub(super) fn desc(&self) -> ImageDesc<'_> {
        self.desc
    }

    #[inline]
    pub(super) fn pitch(&self) -> Pitch {
        self.desc.pitch
    }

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
        let ImageDesc { shape, pitch, buffer } = self.desc;
        let image = match buffer {
            Some(buffer) => {
                let mem = buffer.child(handle, Area::bytes(0, self.data.size()))?;
                Image::new(mem, shape, self.format)?.lying_in_buffer(pitch)?
            }
            None => Image::new(Mem::adopt(handle)?, shape, self.format)?,
        };
        #[cfg(all(
            selected = "clEnqueueFillImage",
            selected = "clCreateCommandQueue",
            selected = "CL_CONTEXT_DEVICES"
        ))]
        if self.data.needs_fill() {
            // Zero is the same bits as an integer and as a float.
            fill_on_device(&image, &|queue| {
                queue.fill_image(&image, [0u32; 4], [0; 3], shape.extent, &[])
            })?;
        }
        Ok(image)
    }
}

/// An image, or an array of images. A clone is another handle to the same one.
#[derive(Clone)]
pub struct Image {
    mem: Mem,
    shape: Shape,
    pixel_size: usize,
    /// How its rows lie in the buffer that it is over. The bytes of any other image are counted as
    /// if they were packed, so that all handles to it agree on them.
    pitch: Pitch,
}

memory_kind!(Image);

impl Image {
    #[inline]
    fn new(mem: Mem, shape: Shape, format: ImageFormat) -> Result<Self> {
        let call = mem.handle().begin("clGetImageInfo");
        let image =
            Self { mem, shape, pixel_size: format.checked_pixel_size(call)?, pitch: Pitch::PACKED };
        if image.element_size()? != image.pixel_size {
            return Err(Error::malformed(call.command(), "the pixels have an unexpected size"));
        }
        Ok(image)
    }

    /// Notes the `pitch` that an image over a buffer was made with. Unless the driver confirms it,
    /// we cannot tell which bytes of the buffer a region has.
    #[inline]
    fn lying_in_buffer(self, pitch: Pitch) -> Result<Self> {
        let packed_row = self.shape.extent[0] * self.pixel_size;
        let is_confirmed = match self.shape.dimensions {
            _ if self.shape.has_slices() => false,
            1 => true,
            _ => self.row_pitch()? == pitch.row.max(packed_row),
        };
        Ok(match is_confirmed {
            true => Self { pitch, ..self },
            false => Self { mem: self.mem.without_place(), ..self },
        })
    }

    /// The region that is the whole image. An array's layers follow its last dimension.
    #[inline]
    pub fn extent(&self) -> [usize; 3] {
        self.shape.extent
    }

    /// Checks that `region` at `origin` lies within the image.
    #[inline]
    pub(super) fn place(
        &self,
        call: Call,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<Placed> {
        let extent = self.shape.extent;
        for axis in 0..3 {
            if region[axis] == 0 || region[axis] > extent[axis].saturating_sub(origin[axis]) {
                return Err(call.refusal(format_args!(
                    "the region {region:?} at {origin:?} is empty or out of bounds; the extent is \
                     {extent:?}"
                )));
            }
        }
        let pitch = call.pitch(self.pitch, self.in_bytes(call, extent)?)?;
        let area =
            Area::rows(call, self.in_bytes(call, origin)?, self.in_bytes(call, region)?, pitch)?;
        Ok(Placed::new(origin, area))
    }

    #[inline]
    fn in_bytes(&self, call: Call, [width, height, depth]: [usize; 3]) -> Result<[usize; 3]> {
        Ok([call.product(width, self.pixel_size)?, height, depth])
    }

    /// Where the rows of a mapped region lie, by the pitch that the driver gave.
    #[inline]
    pub(super) fn mapped_rows(&self, call: Call, region: [usize; 3], pitch: Pitch) -> Result<Area> {
        Area::rows(call, [0; 3], self.in_bytes(call, region)?, self.shape.rows_pitch(pitch))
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
        let layout = self.shape.lay_out(call, pitch, self.in_bytes(call, region)?)?;
        // The last row needs no padding, so a tile may end in the corner of a larger picture.
        if layout.size() > capacity {
            return Err(call.refusal(format_args!(
                "the region {region:?} takes {} bytes at a row pitch of {}, and the slice has \
                 {capacity}",
                layout.size(),
                layout.pitch().row
            )));
        }
        Ok(self.shape.c_pitch(&layout))
    }
}

impl TryFrom<Mem> for Image {
    type Error = Error;

    #[inline]
    fn try_from(mem: Mem) -> Result<Self> {
        // We no longer know how the rows of an image over a buffer lie in that.
        let mem = if mem.has_parent() { mem.without_place() } else { mem };
        // The getters are methods of an image, so this one stands in until its shape is known.
        let shape = ImageDesc::new_2d(0, 0).shape;
        let image = Self { mem, shape, pixel_size: 0, pitch: Pitch::PACKED };
        let kind = image.mem_type()?;
        let call = image.handle().begin("clGetImageInfo");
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
        let bytes = self.handle.begin("clCreateImage").bytes_of(pixels)?;
        self.create_image(MemFlags::empty(), format, desc, Some(bytes))
    }

    /// Creates an image that kernels can read and write, of zeros.
    #[inline]
    pub fn zeroed_image(&self, format: ImageFormat, desc: ImageDesc<'_>) -> Result<Image> {
        self.create_image(MemFlags::empty(), format, desc, None)
    }
}

/// # Reading a whole image
#[cfg(selected = "clEnqueueReadImage")]
impl Queue {
    /// Reads a whole image into a new vector, with no gaps.
    pub fn read_image_to_vec<T: Pod>(&self, image: &Image, wait_list: &[&Event]) -> Result<Vec<T>> {
        let call = self.handle.begin("clEnqueueReadImage");
        let len = image.packed_size(call, image.extent())?.div_ceil(call.bytes::<T>(1)?);
        // SAFETY: any bytes are a valid `T`.
        let Some(mut pixels) = (unsafe { zeroed_vec(len) }) else {
            return Err(Error::out_of_memory(call.command(), ErrorKind::Refused));
        };
        self.read_image(image, [0; 3], image.extent(), Pitch::PACKED, &mut pixels, wait_list)?;
        Ok(pixels)
    }
}
