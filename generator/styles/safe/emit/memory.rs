//! The code for the groups that say which memory a command uses.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::ident;
use super::local::Local;
use super::method::{Method, Stage};
use super::types::allocator_kind;
use crate::styles::safe::plan::group::{
    Extent, Group, ImageDesc, Memory, Outcome, Place, Position,
};
use crate::styles::safe::plan::shim::Variant;
use crate::styles::safe::plan::value::TypeName;

impl Method<'_, '_> {
    pub fn memory(&mut self, group: &Memory) {
        match *group {
            Memory::Blocking { at } => {
                let blocks = self.blocks();
                self.pass(at, quote!(#blocks.into()));
                if blocks && !self.shim.has(|group| matches!(group, Group::WaitList { .. })) {
                    self.run(Stage::Wait, quote!(call.may_block()?;));
                }
            }
            Memory::MapFlags { at } => {
                let view = Local::View;
                self.pass(at, quote!(#view.flags()));
            }
            Memory::Host { at, size } => self.host(at, size),
            Memory::Len { size } => {
                self.has_element = true;
                self.input(size, &Local::Len.ident(), quote!(usize));
                match self.shim.shape.outcome {
                    Outcome::Allocated { .. } => self.allocation_request(size),
                    _ => self.define(Stage::Convert, size, quote!(call.bytes::<T>(len)?)),
                }
            }
            Memory::Offset { at, buffer, extent } => self.offset(at, buffer, extent),
            Memory::Range { offset, size, buffer } => {
                let area = self.area_name(buffer);
                let buffer = self.object(buffer);
                self.input(offset, &Local::Range.ident(), quote!(impl RangeBounds<usize>));
                self.run(Stage::Bound, quote!(let #area = call.range::<T>(range, #buffer.len())?;));
                self.pass(offset, quote!(#area.start()));
                self.pass(size, quote!(#area.size()));
            }
            Memory::Region { at, is_pixels } => {
                let name = self.name(at);
                self.input(at, &name, quote!([usize; 3]));
                if !is_pixels {
                    self.run(Stage::Convert, quote!(let #name = call.region::<T>(#name)?;));
                }
                self.pass(at, quote!(#name.as_ptr()));
            }
            Memory::Rect { origin, row_pitch, slice_pitch, region, within } => {
                self.rect([origin, row_pitch, slice_pitch], region, within)
            }
            Memory::Origin { at, image, region } => {
                let name = self.name(at);
                let image = self.object(image);
                let region = self.name(region);
                self.input(at, &name, quote!([usize; 3]));
                self.run(Stage::Bound, quote!(let #name = #image.place(call, #name, #region)?;));
                self.pass(at, quote!(#name.as_ptr()));
            }
            Memory::Pitch { row, slice, image, region, .. } => {
                let image = self.object(image);
                let region = self.name(region);
                let host_size = Local::HostSize;
                self.input(row, &Local::Pitch.ident(), quote!(Pitch));
                self.run(
                    Stage::Bound,
                    quote!(let pitch = #image.pitch(call, pitch, #region, #host_size)?;),
                );
                self.pass(row, quote!(pitch.row));
                self.pass(slice, quote!(pitch.slice));
            }
            Memory::PitchOut { row, slice } => {
                self.has_element = true;
                let pitch = Local::Pitch;
                self.run(Stage::Prepare, quote!(let mut #pitch = Pitch::PACKED;));
                self.pass(row, quote!(&mut #pitch.row));
                self.pass(slice, quote!(&mut #pitch.slice));
            }
            Memory::Pattern { at, size } => {
                self.by_address(at, quote!(T), quote!());
                self.pass(size, quote!(size_of::<T>()));
            }
            Memory::Color { at } => {
                let name = self.name(at);
                self.by_address(
                    at,
                    quote!(impl Into<Color>),
                    quote!(let #name: Color = #name.into();),
                );
            }
            Memory::NewBuffer { flags, size, host } => {
                self.has_element = true;
                self.input(size, &Local::Contents.ident(), quote!(impl Into<Contents<'a, T>>));
                let new_buffer = Local::NewBuffer;
                let given_flags = &self.arguments[flags];
                let backing = self.backing();
                let prepare = quote!(let #new_buffer = contents.into().prepare(call, #given_flags, #backing)?;);
                self.run(Stage::Bound, prepare);
                self.pass(size, quote!(#new_buffer.size()));
                self.host_data(flags, host, &quote!(#new_buffer));
            }
            Memory::NewImage { flags, format, ref desc, host } => {
                self.new_image(flags, format, desc, host)
            }
            Memory::SubBuffer { kind, info } => {
                let kind_name = self.name(kind);
                let info_name = self.name(info);
                self.input(kind, &Local::Range.ident(), quote!(impl RangeBounds<usize>));
                self.run(
                    Stage::Bound,
                    quote!(let (#kind_name, #info_name) = self.region(call, range)?;),
                );
                self.pass(kind, quote!(#kind_name));
                self.pass(info, quote!(ptr::from_ref(&#info_name).cast()));
            }
            Memory::Desc { at } => {
                let name = self.name(at);
                self.input(at, &name, quote!(ImageDesc<'_>));
                self.run(Stage::Convert, quote!(let #name = #name.to_raw(call)?;));
                self.pass(at, quote!(&#name));
            }
            Memory::Shared { at, size, ref allocator } => self.shared(at, size, allocator),
            Memory::SharedList { count, at, sizes, ref allocator } => {
                self.shared_list(count, at, sizes, allocator)
            }
            Memory::SharedCopy { destination, source, size, ref allocator } => {
                if self.shim.shape.recorder.is_some() {
                    self.recorded_side(destination, quote!(record_write), allocator);
                    self.recorded_side(source, quote!(record_read), allocator);
                } else {
                    self.copy_side(destination, quote!(Destination), allocator);
                    self.copy_side(source, quote!(Source), allocator);
                }
                let (destination, source) = (self.name(destination), self.name(source));
                self.define(Stage::Prepare, size, quote!(#destination.size_from(call, &#source)?));
            }
        }
    }

    /// Gives the C parameter at `at` a variable of its own name.
    fn define(&mut self, stage: Stage, at: Position, value: TokenStream) {
        let name = self.name(at);
        self.run(stage, quote!(let #name = #value;));
        self.pass(at, quote!(#name));
    }

    fn by_address(&mut self, at: Position, ty: TokenStream, conversion: TokenStream) {
        let name = self.name(at);
        self.input(at, &name, ty);
        self.run(Stage::Convert, conversion);
        self.pass(at, quote!(ptr::from_ref(&#name).cast()));
    }

    fn host(&mut self, at: Position, size: Option<Position>) {
        self.has_element = true;
        let (slice, pointer) = if self.is_const(at) {
            (quote!(&[T]), quote!(as_ptr))
        } else {
            (quote!(&mut [T]), quote!(as_mut_ptr))
        };
        match self.variant {
            Variant::OwningVector => self.input(at, &Local::Elements.ident(), quote!(Vec<T>)),
            Variant::OwningAny => self.input(at, &Local::Memory.ident(), quote!(M)),
            _ => self.input(at, &Local::Elements.ident(), slice),
        }
        let bytes = quote!(call.bytes::<T>(elements.len())?);
        match size {
            Some(size) => self.define(Stage::Convert, size, bytes),
            None => {
                let host_size = Local::HostSize;
                self.run(Stage::Convert, quote!(let #host_size = #bytes;));
            }
        }
        self.pass(at, quote!(elements.#pointer().cast()));
    }

    fn offset(&mut self, at: Position, buffer: Position, extent: Extent) {
        let name = self.name(at);
        let area = self.area_name(buffer);
        let buffer = self.object(buffer);
        let size = match extent {
            Extent::Size(size) => {
                let size = self.name(size);
                quote!(#size)
            }
            Extent::Pixels { image, region } => {
                let image = self.object(image);
                let region = self.name(region);
                quote!(#image.packed_size(call, #region)?)
            }
        };
        self.input(at, &name, quote!(usize));
        let check = quote!(let #area = call.offset::<T>(#name, #size, #buffer.byte_len())?;);
        self.run(Stage::Bound, check);
        self.pass(at, quote!(#area.start()));
    }

    fn rect(
        &mut self,
        [origin, row_pitch, slice_pitch]: [Position; 3],
        region: Position,
        within: Place,
    ) {
        let name = self.rect_name(origin);
        let capacity = match within {
            Place::Host(_) => Local::HostSize.into_token_stream(),
            Place::Buffer(at) => {
                let buffer = self.object(at);
                quote!(#buffer.byte_len())
            }
        };
        let region = self.name(region);
        self.input(origin, &name, quote!(Rect));
        self.run(Stage::Bound, quote!(let #name = call.rect::<T>(#name, #region, #capacity)?;));
        self.pass(origin, quote!(#name.as_ptr()));
        self.pass(row_pitch, quote!(#name.pitch().row));
        self.pass(slice_pitch, quote!(#name.pitch().slice));
    }

    fn host_data(&mut self, flags: Position, host: Position, data: &TokenStream) {
        self.pass(flags, quote!(#data.flags()));
        self.pass(host, quote!(#data.pointer()));
    }

    /// Whether the new object's memory is imported, which only a list of properties can say.
    fn backing(&self) -> TokenStream {
        match self.shim.has(|group| matches!(group, Group::Properties { .. })) {
            true => Local::Backing.to_token_stream(),
            false => quote!(Backing::New),
        }
    }

    fn new_image(&mut self, flags: Position, format: Position, desc: &ImageDesc, host: Position) {
        let format_name = self.name(format);
        let desc_name = ident("image_desc");
        let new_image = Local::NewImage;
        self.input(format, &format_name, quote!(ImageFormat));
        self.input(format, &desc_name, quote!(ImageDesc<'_>));
        self.input(host, &Local::Pixels.ident(), quote!(Option<&[u8]>));
        let given_flags = &self.arguments[flags];
        let backing = self.backing();
        let prepared =
            quote!(#desc_name.prepare(call, #given_flags, #format_name, pixels, #backing)?);
        self.run(Stage::Bound, quote!(let #new_image = #prepared;));
        self.pass(format, quote!(ptr::from_ref(&#format_name).cast()));
        self.host_data(flags, host, &quote!(#new_image.data()));
        match desc {
            ImageDesc::Struct(at) => {
                self.run(Stage::Bound, quote!(let #desc_name = #new_image.desc().to_raw(call)?;));
                self.pass(*at, quote!(&#desc_name));
            }
            ImageDesc::Loose { extent, pitches } => {
                let dimensions = Literal::usize_unsuffixed(extent.len());
                let names = extent.iter().map(|at| self.name(*at));
                let rest = (extent.len() < 3).then(|| quote!(, ..));
                self.run(
                    Stage::Bound,
                    quote!(let [#(#names),* #rest] = #new_image.extent(call, #dimensions)?;),
                );
                for &at in extent {
                    let name = self.name(at);
                    self.pass(at, quote!(#name));
                }
                for (&at, field) in pitches.iter().zip([quote!(row), quote!(slice)]) {
                    self.pass(at, quote!(#new_image.pitch().#field));
                }
            }
        }
    }

    fn shared(&mut self, at: Position, size: Option<Position>, allocator: &TypeName) {
        self.has_element = true;
        let name = self.name(at);
        let area = self.area_name(at);
        self.input(at, &name, quote!(&#allocator<T>));
        let mut range = quote!(..);
        if let Some(size) = size {
            range = Local::Range.into_token_stream();
            self.input(size, &Local::Range.ident(), quote!(impl RangeBounds<usize>));
            self.pass(size, quote!(#area.size()));
        }
        self.run(Stage::Bound, quote!(let #area = #name.locate(call, #range)?;));
        self.pass(at, quote!(#name.start_of(#area)));
        self.acquire(at);
    }

    fn shared_list(
        &mut self,
        count: Position,
        at: Position,
        sizes: Position,
        allocator: &TypeName,
    ) {
        self.has_element = true;
        let name = self.name(at);
        let raw = self.raw_name(at);
        let access = format_ident!("using_{name}");
        let cast = self.cast_mut(at);
        self.input(at, &name, quote!(&[&#allocator<T>]));
        let length = self.count(count, at);
        self.pass(count, length);
        self.run(Stage::Acquire, quote!(let (#raw, #access) = locate_all(call, #name)?;));
        self.pass(at, quote!(list_pointer(&#raw)#cast));
        self.pass(sizes, quote!(ptr::null()));
        self.uses.push(access);
    }

    /// One side of a copy that runs later, and so cannot borrow a slice.
    fn recorded_side(&mut self, at: Position, record: TokenStream, allocator: &TypeName) {
        self.has_element = true;
        let name = self.name(at);
        let kind = allocator_kind(allocator);
        let recorded = self.recorded_command();
        self.input(at, &name, quote!(impl Into<Part<'a, T, #kind>>));
        self.run(Stage::Acquire, quote!(let #name = #name.into().#record(call, &mut #recorded)?;));
        self.pass(at, quote!(#name.start()));
    }

    fn copy_side(&mut self, at: Position, side: TokenStream, allocator: &TypeName) {
        self.has_element = true;
        let name = self.name(at);
        let kind = allocator_kind(allocator);
        let converted = if self.variant == Variant::BetweenShared {
            self.input(at, &name, quote!(impl Into<Part<'a, T, #kind>>));
            quote!(#side::from(#name.into()))
        } else {
            self.input(at, &name, quote!(impl Into<#side<'a, T, #kind>>));
            quote!(#name.into())
        };
        self.run(Stage::Acquire, quote!(let #name = #converted.locate(call)?;));
        self.pass(at, quote!(#name.start()));
        self.uses.push(name);
    }
}
