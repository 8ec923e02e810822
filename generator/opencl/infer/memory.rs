//! The patterns of commands that create, copy, fill or map memory.
//!
//! The registry names their parameters by one convention: `src_buffer` has `src_offset`, or
//! `src_origin` and `src_row_pitch`. A pattern applies whole or not at all.

use super::draft::{CONTEXT, Draft, MEM, QUEUE};
use crate::contract::{
    Access, Direction, Facts, Failure, Form, Kept, Length, Ownership, Position, Role,
};
use crate::ir::Type;

/// A memory object among the parameters, and what its name starts with, such as `src_`.
#[derive(Clone, Copy)]
struct Side<'a> {
    at: Position,
    prefix: &'a str,
}

impl<'a> Draft<'a> {
    pub fn memory(&mut self) {
        let patterns: &[fn(&mut Self) -> Option<()>] = match self.rule.memory {
            Some(_) if self.starts_with(CONTEXT) || self.starts_with(QUEUE) => {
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
            _ => &[],
        };
        patterns.iter().any(|pattern| self.attempt(pattern));
    }

    /// Marks the memory object that a copy, or a transfer to the host, only reads.
    pub fn sources(&mut self) {
        let objects = self.sides("");
        let host = self.contract.position(Role::HostMemory);
        let fills_host = host.is_some_and(|at| self.parameters.mut_pointee(at).is_some());
        for &Side { at, .. } in &objects {
            let is_source = match objects.len() {
                1 => fills_host,
                _ => self.parameters.name(at).starts_with("src_"),
            };
            if is_source {
                self.contract.parameters[at].access.value = Access::Read;
            }
        }
    }

    fn starts_with(&self, handle: &str) -> bool {
        self.parameters
            .positions()
            .next()
            .is_some_and(|at| self.parameters.ty(at).name() == Some(handle))
    }

    /// The memory objects whose names end in `kind`.
    fn sides(&self, kind: &str) -> Vec<Side<'a>> {
        let objects =
            self.parameters.positions().filter(|&at| self.parameters.ty(at).name() == Some(MEM));
        objects
            .filter_map(|at| {
                Some(Side { at, prefix: self.parameters.name(at).strip_suffix(kind)? })
            })
            .collect()
    }

    /// Like [`Self::sides`], and gives each the role `buffer`.
    fn buffers(&mut self) -> Vec<Side<'a>> {
        let buffers = self.sides("buffer");
        for buffer in &buffers {
            if self.take_at(buffer.at, Form::Any).is_some() {
                self.set(buffer.at, Facts::new(Role::Buffer));
            }
        }
        buffers
    }

    fn assign_by_type(&mut self, name: &str, facts: Facts) -> Option<Position> {
        let at = self.take_where(|draft, at| {
            let parameters = draft.parameters;
            parameters.const_pointee(at).unwrap_or(parameters.ty(at)).name() == Some(name)
                && parameters.is(at, Form::Pointer) == (facts.length.value != Length::Unstated)
        })?;
        self.set(at, facts);
        Some(at)
    }

    fn creates_memory(&mut self, role: Role) -> Option<()> {
        let returns = Some(self.parameters.returns()).filter(|ty| ty.name() == Some(MEM))?;
        self.contract.result = self.owned(Facts::new(role), returns);
        Some(())
    }

    /// The flags and the host's pointer of a command that creates a memory object.
    fn contents(&mut self) -> Option<Position> {
        self.assign_by_type("cl_mem_flags", Facts::new(Role::MemoryFlags))?;
        self.assign("host_ptr", Form::MutAddress, Facts::new(Role::Contents).nullable())
    }

    fn size(&mut self) -> Option<Position> {
        self.assign("size", Form::Size, Facts::new(Role::Size))
    }

    fn new_buffer(&mut self) -> Option<()> {
        self.creates_memory(Role::Buffer)?;
        let contents = self.contents()?;
        self.contract.parameters[contents].length.value = Length::Bytes(self.size()?);
        Some(())
    }

    fn image_shape(&mut self) -> Option<Position> {
        self.assign_by_type("cl_image_desc", Facts::new(Role::ImageShape).length(Length::Fixed(1)))
    }

    fn new_image(&mut self) -> Option<()> {
        self.creates_memory(Role::Image)?;
        let contents = self.contents()?;
        self.assign_by_type(
            "cl_image_format",
            Facts::new(Role::ImageFormat).length(Length::Fixed(1)),
        )?;
        if self.image_shape().is_some() {
            return Some(());
        }
        let extents = ["image_width", "image_height", "image_depth"].into_iter();
        let extents = extents
            .map_while(|name| self.assign(name, Form::Size, Facts::new(Role::Extent)))
            .count();
        let pitches =
            [("image_row_pitch", Role::RowPitch), ("image_slice_pitch", Role::SlicePitch)]
                .into_iter();
        let pitches = pitches
            .map_while(|(name, role)| self.assign(name, Form::Size, Facts::new(role).of(contents)))
            .count();
        (extents == pitches + 1).then_some(())
    }

    fn image_query(&mut self) -> Option<()> {
        self.image_shape().filter(|_| self.has(Role::Query)).map(drop)
    }

    fn sub_buffer(&mut self) -> Option<()> {
        let [Side { at: 0, prefix: "" }] = self.buffers()[..] else { return None };
        self.creates_memory(Role::Buffer)?;
        self.assign("buffer_create_type", Form::Any, Facts::new(Role::PartKind))?;
        self.assign("buffer_create_info", Form::Address, Facts::new(Role::Part).of(0)).map(drop)
    }

    /// The flag that makes a command wait. Only its event can say whether it succeeded.
    fn blocking(&mut self) -> Option<()> {
        let at = self.take_where(|draft, at| {
            draft.has(Role::Event)
                && draft.parameters.name(at).starts_with("blocking")
                && draft.is_bool(draft.parameters.ty(at))
        })?;
        self.set(at, Facts::new(Role::Blocking));
        Some(())
    }

    /// The host's side of a transfer. Without a way to wait, there is no knowing when it is free.
    fn host_memory(&mut self, length: Length) -> Option<Position> {
        self.attempt(|draft| {
            let at = draft.take("ptr", Form::Address).filter(|_| draft.returns_status())?;
            let direction = if draft.parameters.is(at, Form::ConstAddress) {
                Direction::In
            } else {
                Direction::Out
            };
            draft.set(
                at,
                Facts::new(Role::HostMemory)
                    .direction(direction)
                    .length(length)
                    .kept(Kept::UntilComplete),
            );
            draft.blocking()
        });
        self.contract.position(Role::HostMemory)
    }

    fn maps(&mut self) -> bool {
        self.starts_with(QUEUE)
            && self.attempt(|draft| {
                draft.assign_by_type("cl_map_flags", Facts::new(Role::MapFlags))?;
                draft.blocking()
            })
    }

    fn maps_to_result(&mut self, object: Position) -> bool {
        let maps = self.parameters.returns_address() && self.maps();
        if maps {
            self.contract.result = Facts::new(Role::Mapping).of(object);
        }
        maps
    }

    fn pattern(&mut self) {
        self.attempt(|draft| {
            let size = draft.take("pattern_size", Form::Size)?;
            draft
                .assign(
                    "pattern",
                    Form::ConstAddress,
                    Facts::new(Role::Pattern).length(Length::Bytes(size)),
                )
                .map(drop)
        });
    }

    /// Gives each buffer its offset, and returns them.
    fn offsets(&mut self) -> Option<Vec<Side<'a>>> {
        let buffers = self.buffers();
        for Side { at, prefix } in &buffers {
            self.assign(&format!("{prefix}offset"), Form::Size, Facts::new(Role::Offset).of(*at))?;
        }
        Some(buffers)
    }

    fn linear_transfer(&mut self) -> Option<()> {
        let size = self.size()?;
        let host = self.host_memory(Length::Bytes(size));
        let buffers = self.offsets()?;
        if let ([only], None) = (&buffers[..], host) {
            self.pattern();
            self.maps_to_result(only.at);
        }
        (!buffers.is_empty()).then_some(())
    }

    fn region(&mut self) -> Option<Position> {
        self.assign("region", Form::Sizes, Facts::new(Role::Region).length(Length::Fixed(3)))
    }

    fn origin(&mut self, Side { at, prefix }: Side<'_>) -> Option<Position> {
        self.assign(
            &format!("{prefix}origin"),
            Form::Sizes,
            Facts::new(Role::Origin).of(at).length(Length::Fixed(3)),
        )
    }

    fn rect_transfer(&mut self) -> Option<()> {
        self.region()?;
        let buffers = Some(self.buffers()).filter(|buffers| !buffers.is_empty())?;
        let buffers = buffers.into_iter().map(|side| {
            if side.prefix.is_empty() { Side { prefix: "buffer_", ..side } } else { side }
        });
        let host = self.host_memory(Length::Unstated).map(|at| Side { at, prefix: "host_" });
        for side @ Side { at, prefix } in buffers.chain(host) {
            self.origin(side)?;
            self.assign(
                &format!("{prefix}row_pitch"),
                Form::Size,
                Facts::new(Role::RowPitch).of(at),
            )?;
            self.assign(
                &format!("{prefix}slice_pitch"),
                Form::Size,
                Facts::new(Role::SlicePitch).of(at),
            )?;
        }
        Some(())
    }

    fn image_transfer(&mut self) -> Option<()> {
        self.region()?;
        let images = self.sides("image");
        let first = images.first()?.at;
        images.into_iter().try_for_each(|image| self.origin(image).map(drop))?;
        self.offsets()?;
        self.assign("fill_color", Form::ConstAddress, Facts::new(Role::Color));
        if let Some(host) = self.host_memory(Length::Unstated) {
            self.pitches(Form::Size, |role| Facts::new(role).of(host))?;
        } else if self.maps_to_result(first) {
            self.pitches(Form::SizeOut, |role| Facts::new(role).of(first).one_out())?;
        }
        Some(())
    }

    fn pitches(&mut self, form: Form, facts: impl Fn(Role) -> Facts) -> Option<()> {
        for (end, role) in [("row_pitch", Role::RowPitch), ("slice_pitch", Role::SlicePitch)] {
            let at = self.take_where(|draft, at| {
                draft.parameters.name(at).ends_with(end) && draft.parameters.is(at, form)
            })?;
            self.set(at, facts(role));
        }
        Some(())
    }

    fn allocation(&mut self) -> Option<()> {
        let size = self
            .size()
            .filter(|_| self.parameters.returns_address() && self.starts_with(CONTEXT))?;
        let allocator = self.rules.allocators.get(self.rule.memory.as_ref()?.get_ref().as_str())?;
        self.contract.result = Facts::new(Role::Shared)
            .length(Length::Bytes(size))
            .ownership(Ownership::Owned, Some(allocator.free.get_ref()));
        self.assign("alignment", Form::U32, Facts::new(Role::Alignment));
        if !self.has_status() {
            self.contract.failure.value = Failure::Null;
        }
        Some(())
    }

    fn shared(&self, length: Length) -> Facts {
        let kept = if self.has(Role::Event) { Kept::UntilComplete } else { Kept::Call };
        Facts::new(Role::Shared).length(length).kept(kept)
    }

    fn shared_copy(&mut self) -> Option<()> {
        let length = Length::Bytes(self.size()?);
        self.assign(
            "dst_ptr",
            Form::Address,
            self.shared(length.clone()).direction(Direction::Out),
        )?;
        self.assign("src_ptr", Form::Address, self.shared(length))?;
        self.blocking()
    }

    fn shared_list(&mut self) -> Option<()> {
        let count = self.take_where(Self::is_count)?;
        let at = self.take_at(count + 1, Form::Pointer)?;
        (self.parameters.pointee(at) == Some(&Type::pointer(Type::Void, true))).then_some(())?;
        self.set(at, self.shared(Length::Elements(count)));
        let sizes = Facts::new(Role::Lengths).of(at).length(Length::Elements(count)).nullable();
        self.assign("sizes", Form::Sizes, sizes).map(drop)
    }

    fn shared_range(&mut self) -> Option<()> {
        let at = self.take_where(|draft, at| {
            draft.parameters.name(at).ends_with("ptr") && draft.parameters.is(at, Form::Address)
        })?;
        let size = self.size();
        self.pattern();
        let direction = if self.parameters.is(at, Form::ConstAddress) {
            Direction::In
        } else {
            Direction::InOut
        };
        self.set(
            at,
            self.shared(size.map_or(Length::Unstated, Length::Bytes)).direction(direction),
        );
        let maps = self.returns_status() && self.maps();
        (size.is_some() || !maps).then_some(())
    }
}
