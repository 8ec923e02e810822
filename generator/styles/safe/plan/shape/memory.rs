//! The groups of commands that create, copy, fill or map memory. A command gets all the groups of
//! one kind of command, or none: a check that covers only some of its parameters is worth nothing.

use super::Shaper;
use crate::annotate::safe_schema::MemoryKind;
use crate::contract::{Direction, Form, Length, Ownership, Position, Role};
use crate::styles::safe::plan::group::{Extent, Group, ImageDesc, Memory, Outcome, Place};
use crate::styles::safe::plan::value::{Class, RuntimeStruct, TypeName, Value};

const IMAGE: Class = Class::Memory(Some(MemoryKind::Image));

impl Shaper<'_, '_> {
    pub(super) fn memory(&mut self) {
        let kinds: &[fn(&mut Self) -> Option<()>] = match self.contract.memory.value {
            Some(_) => {
                &[Self::allocation, Self::shared_copy, Self::shared_list, Self::shared_range]
            }
            None if self.has_status() => &[
                Self::new_buffer,
                Self::new_image,
                Self::sub_buffer,
                Self::linear_transfer,
                Self::image_transfer,
                Self::rect_transfer,
                Self::image_query,
            ],
            None => &[],
        };
        kinds.iter().any(|gather| self.attempt(gather));
    }

    fn add_memory(&mut self, group: Memory) -> Option<()> {
        self.add(Group::Memory(group))
    }

    fn objects(&self, class: &Class) -> Vec<Position> {
        self.parameters
            .positions()
            .filter(|&at| self.class_at(at).as_ref() == Some(class))
            .collect()
    }

    fn has_receiver(&self, class: &Class) -> bool {
        self.receiver_position().and_then(|at| self.class_at(at)).as_ref() == Some(class)
    }

    fn take_struct(&mut self, role: Role, known: RuntimeStruct) -> Option<Position> {
        let at = self.take(role, Form::Pointer)?;
        (self.value(self.parameters.const_pointee(at)?)? == Value::Runtime(known)).then_some(at)
    }

    fn is_wrapped(&self, at: Position, name: &str) -> bool {
        self.value(self.parameters.ty(at)) == Some(Value::Wrapped(TypeName::new(name)))
    }

    /// Takes the size of what the command creates, moves or maps, which `length` may name.
    fn size(&mut self, length: &Length) -> Option<Position> {
        match *length {
            Length::Bytes(size) => self
                .take_at(size, Role::Size, Form::Size)
                .or_else(|| self.take_at(size, Role::Count, Form::Size)),
            Length::Unstated => self.take(Role::Size, Form::Size),
            _ => None,
        }
    }

    fn creates(&mut self, class: Class) -> Option<()> {
        let facts = &self.contract.result;
        let (object, own) = self.class(facts, self.parameters.returns())?;
        let fits =
            own == class && facts.ownership.value == Ownership::Owned && object.is_freed_by(facts);
        fits.then(|| self.outcome = Some(Outcome::Created(class)))
    }

    /// The flags stay a parameter of their own, to which the contents add theirs.
    fn memory_flags(&self) -> Option<Position> {
        self.contract.position(Role::MemoryFlags).filter(|&at| self.is_wrapped(at, "MemFlags"))
    }

    fn new_buffer(&mut self) -> Option<()> {
        self.creates(Class::BUFFER)?;
        let host = self.take(Role::Contents, Form::MutAddress)?;
        let size = self.size(&self.facts(host).length.value)?;
        self.add_memory(Memory::NewBuffer { flags: self.memory_flags()?, size, host })
    }

    fn new_image(&mut self) -> Option<()> {
        self.creates(IMAGE)?;
        let host = self
            .take(Role::Contents, Form::MutAddress)
            .filter(|&at| self.facts(at).length.value == Length::Unstated)?;
        let format = self.take_struct(Role::ImageFormat, RuntimeStruct::ImageFormat)?;
        let desc = if self.contract.position(Role::ImageShape).is_some() {
            ImageDesc::Struct(self.take_struct(Role::ImageShape, RuntimeStruct::ImageDesc)?)
        } else {
            let extent: Vec<_> =
                std::iter::from_fn(|| self.take(Role::Extent, Form::Size)).collect();
            let pitches = [Role::RowPitch, Role::SlicePitch].into_iter();
            let pitches: Vec<_> =
                pitches.map_while(|role| self.take_of(host, role, Form::Size)).collect();
            (extent.len() == pitches.len() + 1).then_some(ImageDesc::Loose { extent, pitches })?
        };
        self.add_memory(Memory::NewImage { flags: self.memory_flags()?, format, desc, host })
    }

    fn image_query(&mut self) -> Option<()> {
        let at = self.take_struct(Role::ImageShape, RuntimeStruct::ImageDesc)?;
        self.has(|group| matches!(group, Group::Query { .. })).then_some(())?;
        self.add_memory(Memory::Desc { at })
    }

    fn sub_buffer(&mut self) -> Option<()> {
        self.creates(Class::BUFFER)?;
        let buffer = self.receiver_position().filter(|_| self.has_receiver(&Class::BUFFER))?;
        let kind = self.take(Role::PartKind, Form::U32)?;
        let info = self.take_of(buffer, Role::Part, Form::Address)?;
        let is_there = |name: &&str| {
            self.inputs.has_known_type(name) || self.types.memberships.contains_key(name)
        };
        self.inputs.conventions.items_for(Role::Part).iter().all(is_there).then_some(())?;
        self.add_memory(Memory::SubBuffer { kind, info })
    }

    /// The flag that makes a command wait. Only its event can say whether it succeeded.
    fn blocking(&mut self) -> Option<()> {
        let at = self.take(Role::Blocking, Form::Any)?;
        (self.has_event() && self.value(self.parameters.ty(at)) == Some(Value::Bool))
            .then_some(())?;
        self.add_memory(Memory::Blocking { at })
    }

    /// The host's side of a transfer, which has `size` bytes or else is covered by a region.
    fn host(&mut self, size: Option<Position>) -> Option<Position> {
        let at = self.take(Role::HostMemory, Form::Address).filter(|_| self.returns_status())?;
        let length = &self.facts(at).length.value;
        (*length == Length::Unstated || Some(length) == size.map(Length::Bytes).as_ref())
            .then_some(())?;
        self.blocking()?;
        self.add_memory(Memory::Host { at, size }).map(|()| at)
    }

    fn has_role(&self, role: Role) -> bool {
        self.contract.position(role).is_some()
    }

    fn map_flags(&mut self) -> Option<()> {
        let at = self
            .take(Role::MapFlags, Form::Any)
            .filter(|&at| self.is_wrapped(at, "MapFlags") && self.has_receiver(&Class::Queue))?;
        self.blocking()?;
        self.add_memory(Memory::MapFlags { at })
    }

    fn returns_mapping_of(&self, object: Position) -> bool {
        let result = &self.contract.result;
        result.role.value == Role::Mapping
            && result.of.value == Some(object)
            && self.parameters.returns_address()
    }

    fn pattern(&mut self) {
        self.attempt(|shaper| {
            let at = shaper.take(Role::Pattern, Form::ConstAddress)?;
            let size =
                shaper.take_count(at).filter(|&size| shaper.parameters.is(size, Form::Size))?;
            shaper.add_memory(Memory::Pattern { at, size })
        });
    }

    fn offsets(&mut self, extent: Extent) -> Option<()> {
        for buffer in self.objects(&Class::BUFFER) {
            let at = self.take_of(buffer, Role::Offset, Form::Size)?;
            self.add_memory(Memory::Offset { at, buffer, extent });
        }
        Some(())
    }

    fn linear_transfer(&mut self) -> Option<()> {
        let host = self.contract.position(Role::HostMemory);
        let size = self.size(host.map_or(&Length::Unstated, |at| &self.facts(at).length.value))?;
        match (&self.objects(&Class::BUFFER)[..], host) {
            (_, Some(_)) => drop(self.host(Some(size))?),
            ([], None) => return None,
            (&[buffer], None) => {
                let offset = self.take_of(buffer, Role::Offset, Form::Size)?;
                self.pattern();
                if self.returns_mapping_of(buffer) {
                    self.map_flags()?;
                    self.outcome = Some(Outcome::MappedBuffer { buffer, size });
                }
                return self.add_memory(Memory::Range { offset, size, buffer });
            }
            (_, None) => self.add_memory(Memory::Len { size })?,
        }
        self.offsets(Extent::Size(size))
    }

    fn rect_transfer(&mut self) -> Option<()> {
        let region =
            self.take(Role::Region, Form::Sizes).filter(|_| self.objects(&IMAGE).is_empty())?;
        self.add_memory(Memory::Region { at: region, is_pixels: false });
        let mut places: Vec<_> =
            self.objects(&Class::BUFFER).into_iter().map(Place::Buffer).collect();
        if places.is_empty() {
            return None;
        }
        if self.has_role(Role::HostMemory) {
            places.push(Place::Host(self.host(None)?));
        }
        for within @ (Place::Buffer(at) | Place::Host(at)) in places {
            let origin = self.take_of(at, Role::Origin, Form::Sizes)?;
            let row_pitch = self.take_of(at, Role::RowPitch, Form::Size)?;
            let slice_pitch = self.take_of(at, Role::SlicePitch, Form::Size)?;
            self.add_memory(Memory::Rect { origin, row_pitch, slice_pitch, region, within });
        }
        Some(())
    }

    fn image_transfer(&mut self) -> Option<()> {
        let region = self.take(Role::Region, Form::Sizes)?;
        self.add_memory(Memory::Region { at: region, is_pixels: true });
        let images = self.objects(&IMAGE);
        let image = *images.first()?;
        for image in images {
            let at = self.take_of(image, Role::Origin, Form::Sizes)?;
            self.add_memory(Memory::Origin { at, image, region });
        }
        self.offsets(Extent::Pixels { image, region })?;
        if let Some(at) = self.take(Role::Color, Form::ConstAddress) {
            self.add_memory(Memory::Color { at });
        }
        if self.has_role(Role::HostMemory) {
            let host = self.host(None)?;
            let row = self.take_of(host, Role::RowPitch, Form::Size)?;
            let slice = self.take_of(host, Role::SlicePitch, Form::Size)?;
            self.add_memory(Memory::Pitch { row, slice, image, region, host });
        } else if self.returns_mapping_of(image) {
            self.map_flags()?;
            let row = self.take_of(image, Role::RowPitch, Form::SizeOut)?;
            let slice = self.take_of(image, Role::SlicePitch, Form::SizeOut)?;
            self.outcome = Some(Outcome::MappedImage { image, region });
            self.add_memory(Memory::PitchOut { row, slice });
        }
        Some(())
    }

    /// The allocator of the command's pointers, if its receiver can tell which context they need.
    fn allocator(&self) -> Option<TypeName> {
        let name = self.contract.memory.value.as_ref()?;
        let knows_context = self.has_receiver(&Class::Context)
            || self.has_receiver(&Class::Queue)
            || self.receiver_position().is_some_and(|at| self.recorder() == Some(at));
        (knows_context && self.types.allocators.contains_key(name.as_str()))
            .then(|| TypeName::new(name))
    }

    fn allocation(&mut self) -> Option<()> {
        let result = &self.contract.result;
        let allocator = self.allocator()?;
        let free = self.types.allocators.get(allocator.as_str())?.free.get_ref();
        let allocates = result.role.value == Role::Shared
            && result.ownership.value == Ownership::Owned
            && result.freed_by.value.as_ref().is_none_or(|stated| stated == free)
            && self.parameters.returns_address()
            && self.has_receiver(&Class::Context);
        let size = self.size(&result.length.value).filter(|_| allocates)?;
        self.outcome = Some(Outcome::Allocated { allocator, size });
        self.add_memory(Memory::Len { size })
    }

    fn shared_copy(&mut self) -> Option<()> {
        let mut side = |direction| {
            self.take_where(|shaper, at| {
                shaper.role(at) == Role::Shared
                    && shaper.facts(at).direction.value == direction
                    && shaper.parameters.is(at, Form::Address)
            })
        };
        let (destination, source) = (side(Direction::Out)?, side(Direction::In)?);
        let length = &self.facts(destination).length;
        let size = self.size(&length.value).filter(|_| self.facts(source).length == *length)?;
        if self.recorder().is_none() {
            self.blocking()?;
        }
        self.add_memory(Memory::SharedCopy {
            destination,
            source,
            size,
            allocator: self.allocator()?,
        })
    }

    fn shared_list(&mut self) -> Option<()> {
        let at = self
            .take(Role::Shared, Form::Pointer)
            .filter(|&at| !self.parameters.is(at, Form::Address) && self.recorder().is_none())?;
        let count = self.take_count(at)?;
        let sizes = self
            .take_of(at, Role::Lengths, Form::Sizes)
            .filter(|&sizes| self.facts(sizes).nullable.value)?;
        self.add_memory(Memory::SharedList { count, at, sizes, allocator: self.allocator()? })
    }

    fn shared_range(&mut self) -> Option<()> {
        let at = self.take(Role::Shared, Form::Address)?;
        let size = match &self.facts(at).length.value {
            Length::Unstated => None,
            length => Some(self.size(length)?),
        };
        self.pattern();
        let allocator = self.allocator()?;
        if self.has_role(Role::MapFlags) {
            let unmap = self.types.allocators.get(allocator.as_str())?.unmap.as_ref()?;
            (self.returns_status() && self.inputs.is_selected_and_reviewed(unmap.get_ref()))
                .then_some(())?;
            self.map_flags()?;
            self.outcome = Some(Outcome::MappedShared { at, size: size? });
        }
        self.add_memory(Memory::Shared { at, size, allocator })
    }
}
