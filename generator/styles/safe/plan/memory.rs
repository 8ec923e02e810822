//! The shapes of commands that create, copy, fill or map memory.
//!
//! The registry names their parameters by one convention: `src_buffer` has `src_offset`, or
//! `src_origin` and `src_row_pitch`. A shape applies whole or not at all.

use super::group::{Extent, Group, ImageDesc, Memory, Outcome, Place, Position};
use super::shape::Shaper;
use super::value::{Class, RuntimeStruct, TypeName, Value};
use crate::annotate::safe_schema::MemoryKind;
use crate::ir::Type;

impl<'a> Shaper<'_, 'a> {
    pub fn memory(&mut self) {
        if !self.has_code() && self.rule.memory.is_none() {
            return;
        }
        let shapes: &[fn(&mut Self) -> Option<()>] = match self.rule.memory {
            Some(_) => {
                &[Self::allocation, Self::shared_copy, Self::shared_list, Self::shared_range]
            }
            None => &[
                Self::new_buffer,
                Self::new_image,
                Self::sub_buffer,
                Self::linear_transfer,
                Self::image_transfer,
                Self::rect_transfer,
                Self::lone_desc,
            ],
        };
        shapes.iter().any(|shape| self.attempt(shape));
    }

    fn add_memory(&mut self, role: Memory) -> Option<()> {
        self.add(Group::Memory(role))
    }

    fn is_runtime(&self, at: Position, name: RuntimeStruct) -> bool {
        matches!(self.pointee(at, true).and_then(|to| self.value(to)), Some(Value::Runtime(own)) if own == name)
    }

    /// The memory objects whose names end in `kind`, each with what comes before that.
    fn places(&self, kind: &str) -> Vec<(Position, &'a str)> {
        let all = 0..self.count();
        let objects = all.filter(|&at| self.is_object(self.ty(at), &Class::Memory(None)));
        objects.filter_map(|at| Some((at, self.name(at).strip_suffix(kind)?))).collect()
    }

    fn has_receiver(&self, name: &Class) -> bool {
        self.command
            .signature
            .parameters
            .first()
            .is_some_and(|first| self.is_object(&first.ty, name))
    }

    /// The flags and the host pointer of a command that creates a memory object of `kind`.
    fn creation(&mut self, kind: MemoryKind) -> Option<(Position, Position)> {
        self.is_object(&self.command.signature.returns, &Class::Memory(None)).then_some(())?;
        self.outcome = Some(Outcome::Created(Class::Memory(Some(kind))));
        let is_flags = |shaper: &Self, at| matches!(shaper.value(shaper.ty(at)), Some(Value::Wrapped(name)) if name.as_str() == "MemFlags");
        Some((
            self.find(is_flags)?,
            self.take("host_ptr", |shaper, at| shaper.pointee(at, false) == Some(&Type::Void))?,
        ))
    }

    fn new_buffer(&mut self) -> Option<()> {
        let (flags, host) = self.creation(MemoryKind::Buffer)?;
        let size = self.take("size", Self::is_size)?;
        self.add_memory(Memory::NewBuffer { flags, size, host })
    }

    fn new_image(&mut self) -> Option<()> {
        let (flags, host) = self.creation(MemoryKind::Image)?;
        let format =
            self.take_where(|shaper, at| shaper.is_runtime(at, RuntimeStruct::ImageFormat))?;
        let desc =
            match self.take_where(|shaper, at| shaper.is_runtime(at, RuntimeStruct::ImageDesc)) {
                Some(at) => ImageDesc::Struct(at),
                None => {
                    let mut sizes = |names: &[&str]| {
                        names
                            .iter()
                            .map_while(|name| self.take(name, Self::is_size))
                            .collect::<Vec<_>>()
                    };
                    let extent = sizes(&["image_width", "image_height", "image_depth"]);
                    let pitches = sizes(&["image_row_pitch", "image_slice_pitch"]);
                    (extent.len() == pitches.len() + 1)
                        .then_some(ImageDesc::Loose { extent, pitches })?
                }
            };
        self.add_memory(Memory::NewImage { flags, format, desc, host })
    }

    fn lone_desc(&mut self) -> Option<()> {
        let at = self.take_where(|shaper, at| shaper.is_runtime(at, RuntimeStruct::ImageDesc))?;
        self.has(|group| matches!(group, Group::Query { .. })).then_some(())?;
        self.add_memory(Memory::Desc { at })
    }

    fn sub_buffer(&mut self) -> Option<()> {
        let fits = self.places("buffer") == [(0, "")]
            && self.is_object(&self.command.signature.returns, &Class::Memory(None));
        let kind = self.take("buffer_create_type", |shaper, _| {
            fits && shaper.inputs.has_known_type("cl_buffer_region")
                && shaper.types.memberships.contains_key("CL_BUFFER_CREATE_TYPE_REGION")
        })?;
        let info = self.take("buffer_create_info", Self::is_address)?;
        self.buffers.push(0);
        self.outcome = Some(Outcome::Created(Class::Memory(Some(MemoryKind::Buffer))));
        self.add_memory(Memory::SubBuffer { kind, info })
    }

    /// The flag that makes a command wait. Its event says whether it succeeded.
    fn blocking(&mut self) -> Option<()> {
        self.has(|group| matches!(group, Group::EventOut { .. })).then_some(())?;
        let at = self.take_where(|shaper, at| {
            shaper.name(at).starts_with("blocking")
                && shaper.value(shaper.ty(at)) == Some(Value::Bool)
        })?;
        self.add_memory(Memory::Blocking { at })
    }

    /// The host's side of a transfer. Without a way to wait, there is no knowing when it is free.
    fn host(&mut self, size: Option<Position>) -> Option<Position> {
        let mut host = None;
        self.attempt(|shaper| {
            let at = shaper.take("ptr", |shaper, at| {
                shaper.is_address(at) && shaper.inputs.returns_status(shaper.command)
            })?;
            shaper.blocking()?;
            host = Some(at);
            shaper.add_memory(Memory::Host { at, size })
        });
        host
    }

    fn maps(&mut self) -> bool {
        self.attempt(|shaper| {
            shaper.has_receiver(&Class::Queue).then_some(())?;
            let is_flags = |shaper: &Self, at| matches!(shaper.value(shaper.ty(at)), Some(Value::Wrapped(name)) if name.as_str() == "MapFlags");
            let at = shaper.take_where(is_flags)?;
            shaper.blocking()?;
            shaper.add_memory(Memory::MapFlags { at })
        })
    }

    fn maps_to_result(&mut self) -> bool {
        self.command.signature.returns == Type::pointer(Type::Void, false) && self.maps()
    }

    fn pattern(&mut self) {
        self.attempt(|shaper| {
            let at = shaper
                .take("pattern", |shaper, at| shaper.pointee(at, true) == Some(&Type::Void))?;
            let size = shaper.take("pattern_size", Self::is_size)?;
            shaper.add_memory(Memory::Pattern { at, size })
        });
    }

    fn offset(&mut self, buffer: Position, prefix: &str) -> Option<Position> {
        self.buffers.push(buffer);
        self.take(&format!("{prefix}offset"), Self::is_size)
    }

    fn linear_transfer(&mut self) -> Option<()> {
        let size = self.take("size", Self::is_size)?;
        let buffers = self.places("buffer");
        let has_host = self.host(Some(size)).is_some();
        if let ([(buffer, prefix)], false) = (&buffers[..], has_host) {
            let (buffer, offset) = (*buffer, self.offset(*buffer, prefix)?);
            self.pattern();
            if self.maps_to_result() {
                self.outcome = Some(Outcome::MappedBuffer { buffer, size });
            }
            return self.add_memory(Memory::Range { offset, size, buffer });
        }
        if !has_host {
            self.add_memory(Memory::Len { size });
        }
        for &(buffer, prefix) in &buffers {
            let at = self.offset(buffer, prefix)?;
            self.add_memory(Memory::Offset { at, buffer, extent: Extent::Size(size) });
        }
        (!buffers.is_empty()).then_some(())
    }

    fn rect_transfer(&mut self) -> Option<()> {
        let region = self.take("region", Self::is_sizes)?;
        self.add_memory(Memory::Region { at: region, is_pixels: false });
        let buffers = self.places("buffer");
        self.buffers.extend(buffers.iter().map(|(at, _)| at));
        let host = self.host(None).map(|at| (Place::Host(at), "host_"));
        let sides = buffers.iter().map(|&(at, prefix)| {
            (Place::Buffer(at), if prefix.is_empty() { "buffer_" } else { prefix })
        });
        for (within, prefix) in sides.chain(host) {
            let origin = self.take(&format!("{prefix}origin"), Self::is_sizes)?;
            let row_pitch = self.take(&format!("{prefix}row_pitch"), Self::is_size)?;
            let slice_pitch = self.take(&format!("{prefix}slice_pitch"), Self::is_size)?;
            self.add_memory(Memory::Rect { origin, row_pitch, slice_pitch, region, within });
        }
        (!buffers.is_empty()).then_some(())
    }

    fn image_transfer(&mut self) -> Option<()> {
        let region = self.take("region", Self::is_sizes)?;
        self.add_memory(Memory::Region { at: region, is_pixels: true });
        let images = self.places("image");
        let &(image, _) = images.first()?;
        for (image, prefix) in images {
            let at = self.take(&format!("{prefix}origin"), Self::is_sizes)?;
            self.add_memory(Memory::Origin { at, image, region });
        }
        for (buffer, prefix) in self.places("buffer") {
            let at = self.offset(buffer, prefix)?;
            self.add_memory(Memory::Offset {
                at,
                buffer,
                extent: Extent::Pixels { image, region },
            });
        }
        if let Some(at) =
            self.take("fill_color", |shaper, at| shaper.pointee(at, true) == Some(&Type::Void))
        {
            self.add_memory(Memory::Color { at });
        }
        if let Some(host) = self.host(None) {
            let (row, slice) = self.pitches(Self::is_size)?;
            self.add_memory(Memory::Pitch { row, slice, image, region, host });
        } else if self.maps_to_result() {
            let (row, slice) = self.pitches(Self::is_size_out)?;
            self.outcome = Some(Outcome::MappedImage { image, region });
            self.add_memory(Memory::PitchOut { row, slice });
        }
        Some(())
    }

    fn pitches(&mut self, fits: fn(&Self, Position) -> bool) -> Option<(Position, Position)> {
        let mut pitch = |end: &str| {
            self.take_where(|shaper, at| shaper.name(at).ends_with(end) && fits(shaper, at))
        };
        Some((pitch("row_pitch")?, pitch("slice_pitch")?))
    }

    /// The allocator of the command's pointers, if its receiver can tell which context they need.
    fn allocator(&self) -> Option<TypeName> {
        let name = self.rule.memory.as_ref()?.get_ref();
        let knows_context = self.has_receiver(&Class::Context) || self.has_receiver(&Class::Queue);
        (knows_context && self.types.allocators.contains_key(name.as_str()))
            .then(|| TypeName::new(name))
    }

    fn allocation(&mut self) -> Option<()> {
        let allocates = self.command.signature.returns == Type::pointer(Type::Void, false)
            && self.has_receiver(&Class::Context);
        let size = self.take("size", |shaper, at| allocates && shaper.is_size(at))?;
        self.outcome = Some(Outcome::Allocated { allocator: self.allocator()?, size });
        self.add_memory(Memory::Len { size })
    }

    fn shared_copy(&mut self) -> Option<()> {
        let destination = self.take("dst_ptr", Self::is_address)?;
        let source = self.take("src_ptr", Self::is_address)?;
        let size = self.take("size", Self::is_size)?;
        self.blocking()?;
        self.add_memory(Memory::SharedCopy {
            destination,
            source,
            size,
            allocator: self.allocator()?,
        })
    }

    fn shared_list(&mut self) -> Option<()> {
        let count = self.take_where(Self::is_count)?;
        let at = self.take_where(|shaper, at| {
            at == count + 1 && shaper.any_pointee(at) == Some(&Type::pointer(Type::Void, true))
        })?;
        let sizes = self.take("sizes", Self::is_sizes)?;
        self.add_memory(Memory::SharedList { count, at, sizes, allocator: self.allocator()? })
    }

    fn shared_range(&mut self) -> Option<()> {
        let at = self
            .take_where(|shaper, at| shaper.name(at).ends_with("ptr") && shaper.is_address(at))?;
        let size = self.take("size", Self::is_size);
        self.pattern();
        if self.inputs.returns_status(self.command) && self.maps() {
            self.inputs.is_selected_and_reviewed("clEnqueueSVMUnmap").then_some(())?;
            self.outcome = Some(Outcome::MappedShared { at, size: size? });
        }
        self.add_memory(Memory::Shared { at, size, allocator: self.allocator()? })
    }
}
