//! What a parameter is for. A role names its C parameters by their positions.

use super::types::Value;
use crate::annotate::safe_schema::MemoryKind;

pub type At = usize;

/// The Rust type that stands for a handle.
#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    /// By its Rust name.
    Object(String),
    Memory(MemoryKind),
}

impl Class {
    pub fn name(&self) -> &str {
        match self {
            Self::Object(name) => name,
            Self::Memory(MemoryKind::Buffer) => "Buffer",
            Self::Memory(MemoryKind::Image) => "Image",
            Self::Memory(MemoryKind::Pipe) => "Pipe",
        }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self, Self::Memory(_)) || self.name() == super::types::well_known::MEM
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Receiver {
        at: At,
    },
    Object {
        at: At,
        class: Class,
        is_optional: bool,
        is_exclusive: bool,
    },
    Objects {
        count: At,
        at: At,
        class: Class,
    },
    Value {
        at: At,
        value: Value,
    },
    /// A pointer to one struct that holds no pointer.
    Reference {
        at: At,
        value: Value,
    },
    /// A list with its count, or with its size in bytes if `is_sized`.
    Slice {
        count: At,
        at: At,
        element: Value,
        is_sized: bool,
    },
    /// A list that shares the count of the one at `with`.
    Parallel {
        at: At,
        with: At,
        element: Value,
        is_optional: bool,
    },
    /// Strings or binaries with their lengths. They have the count, or share that of another list.
    Chunks {
        count: Count,
        lengths: At,
        at: At,
        is_text: bool,
    },
    Text {
        at: At,
    },
    Properties {
        at: At,
        list: String,
    },
    Callback {
        at: At,
        user_data: At,
        kind: Callback,
    },
    /// The dimensions, offset, global size and local size of a launch.
    NdRange {
        dimensions: At,
        offset: At,
        global: At,
        local: Option<At>,
    },
    WaitList {
        count: At,
        at: At,
    },
    EventOut {
        at: At,
    },
    ErrorOut {
        at: At,
    },
    Out {
        at: At,
        value: Value,
    },
    /// A size for each dimension of the launch.
    SizesOut {
        at: At,
    },
    /// The four parameters from `name` on.
    Query {
        name: At,
    },
    /// The capacity, the list and the count that is written, from `capacity` on.
    ListOut {
        capacity: At,
        element: Value,
        is_owned: bool,
    },
    Memory(Memory),
    Unused {
        at: At,
    },
    Raw {
        at: At,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Own(At),
    SharedWith(At),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callback {
    Once,
    OnceWithStatus(Value),
    /// A context's error messages.
    Messages,
}

/// The roles that say which memory a command touches. Offsets and sizes become elements.
#[derive(Clone, Debug, PartialEq)]
pub enum Memory {
    Blocking {
        at: At,
    },
    MapFlags {
        at: At,
    },
    /// A slice of the host's, which gives the `size` if there is one.
    Host {
        at: At,
        size: Option<At>,
    },
    Len {
        size: At,
    },
    Offset {
        at: At,
        buffer: At,
        extent: Extent,
    },
    Range {
        offset: At,
        size: At,
        buffer: At,
    },
    /// The width, height and depth. Its width is in elements, unless the region is an image's.
    Region {
        at: At,
        is_pixels: bool,
    },
    /// Where the region lies in a buffer, or in the host's slice.
    Rect {
        origin: At,
        row_pitch: At,
        slice_pitch: At,
        region: At,
        within: Place,
    },
    Origin {
        at: At,
        image: At,
        region: At,
    },
    /// How an image's region lies in the host's slice.
    Pitch {
        row: At,
        slice: At,
        image: At,
        region: At,
        host: At,
    },
    PitchOut {
        row: At,
        slice: At,
    },
    Pattern {
        at: At,
        size: At,
    },
    Color {
        at: At,
    },
    NewBuffer {
        flags: At,
        size: At,
        host: At,
    },
    NewImage {
        flags: At,
        format: At,
        desc: ImageDesc,
        host: At,
    },
    SubBuffer {
        kind: At,
        info: At,
    },
    /// An image's shape, for a command that creates nothing.
    Desc {
        at: At,
    },
    /// An address in an allocation of `allocator`'s, with the size of a range if there is one.
    Shared {
        at: At,
        size: Option<At>,
        allocator: String,
    },
    SharedList {
        count: At,
        at: At,
        sizes: At,
        allocator: String,
    },
    SharedCopy {
        destination: At,
        source: At,
        size: At,
        allocator: String,
    },
}

/// How many bytes follow an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Size(At),
    Pixels { image: At, region: At },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Buffer(At),
    Host(At),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImageDesc {
    Struct(At),
    /// A parameter for each dimension, and for each pitch.
    Loose {
        extent: Vec<At>,
        pitches: Vec<At>,
    },
}

/// What becomes of the C result.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Nothing,
    Status,
    Created(Class),
    Allocated {
        allocator: String,
        size: At,
    },
    MappedBuffer {
        buffer: At,
        size: At,
    },
    MappedImage {
        image: At,
        region: At,
    },
    MappedShared {
        at: At,
        size: At,
    },
    /// It is passed on as it is.
    Raw,
}

impl Outcome {
    pub fn is_mapping(&self) -> bool {
        matches!(
            self,
            Self::MappedBuffer { .. } | Self::MappedImage { .. } | Self::MappedShared { .. }
        )
    }
}
