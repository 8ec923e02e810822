//! The groups of C parameters that each become one Rust parameter or result.

use super::value::{Class, TypeName, Value};

pub use crate::contract::Position;

#[derive(Clone, Debug, PartialEq)]
pub enum Group {
    Receiver {
        at: Position,
    },
    Object {
        at: Position,
        class: Class,
        is_optional: bool,
        is_exclusive: bool,
    },
    Objects {
        count: Position,
        at: Position,
        class: Class,
    },
    Value {
        at: Position,
        value: Value,
    },
    /// A pointer to one struct that holds no pointer.
    Reference {
        at: Position,
        value: Value,
    },
    /// A list with its count, or with its size in bytes if `is_sized`.
    Slice {
        count: Position,
        at: Position,
        element: Value,
        is_sized: bool,
    },
    /// A list that shares the count of the one at `with`.
    Parallel {
        at: Position,
        with: Position,
        element: Value,
        is_optional: bool,
    },
    /// Strings or binaries with their lengths. They have the count, or share that of another list.
    Chunks {
        count: Count,
        lengths: Position,
        at: Position,
        is_text: bool,
    },
    Text {
        at: Position,
    },
    Properties {
        at: Position,
        list: TypeName,
    },
    Callback {
        at: Position,
        user_data: Position,
        kind: Callback,
    },
    /// The dimensions, offset, global size and local size of a launch.
    NdRange {
        dimensions: Position,
        offset: Position,
        global: Position,
        local: Option<Position>,
    },
    WaitList {
        count: Position,
        at: Position,
    },
    EventOut {
        at: Position,
    },
    ErrorOut {
        at: Position,
    },
    Out {
        at: Position,
        value: Value,
    },
    /// A size for each dimension of the launch.
    SizesOut {
        at: Position,
    },
    /// The four parameters from `name` on.
    Query {
        name: Position,
    },
    /// The capacity, the list and the count that is written, from `capacity` on.
    ListOut {
        capacity: Position,
        element: Value,
        is_owned: bool,
    },
    Data(Data),
    Memory(Memory),
    Unused {
        at: Position,
    },
    Raw {
        at: Position,
    },
}

/// The groups for plain data that the registry or an annotation has described.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// A list that the command reads and writes. Its count is in bytes if `is_sized`.
    MutableSlice {
        count: Position,
        at: Position,
        element: Value,
        is_sized: bool,
    },
    /// A list that the command fills, up to a length that the caller chooses.
    FilledVector {
        count: Position,
        at: Position,
        element: Value,
        is_sized: bool,
        written: Option<Position>,
    },
    /// A struct or an array that the command fills.
    ValueOut {
        at: Position,
        value: Value,
    },
    ObjectOut {
        at: Position,
        class: Class,
        is_owned: bool,
    },
    Reference {
        at: Position,
        value: Value,
        is_mutable: bool,
        is_optional: bool,
    },
    OptionalText {
        at: Position,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Own(Position),
    SharedWith(Position),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callback {
    Once,
    OnceWithStatus(Value),
    /// A context's error messages.
    Messages,
}

/// The groups that say which memory a command uses. Offsets and sizes become elements.
#[derive(Clone, Debug, PartialEq)]
pub enum Memory {
    Blocking {
        at: Position,
    },
    MapFlags {
        at: Position,
    },
    /// A slice of the host's, which gives the `size` if there is one.
    Host {
        at: Position,
        size: Option<Position>,
    },
    Len {
        size: Position,
    },
    Offset {
        at: Position,
        buffer: Position,
        extent: Extent,
    },
    Range {
        offset: Position,
        size: Position,
        buffer: Position,
    },
    /// The width, height and depth. Its width is in elements, unless the region is an image's.
    Region {
        at: Position,
        is_pixels: bool,
    },
    /// Where the region lies in a buffer, or in the host's slice.
    Rect {
        origin: Position,
        row_pitch: Position,
        slice_pitch: Position,
        region: Position,
        within: Place,
    },
    Origin {
        at: Position,
        image: Position,
        region: Position,
    },
    /// How an image's region lies in the host's slice.
    Pitch {
        row: Position,
        slice: Position,
        image: Position,
        region: Position,
        host: Position,
    },
    PitchOut {
        row: Position,
        slice: Position,
    },
    Pattern {
        at: Position,
        size: Position,
    },
    Color {
        at: Position,
    },
    NewBuffer {
        flags: Position,
        size: Position,
        host: Position,
    },
    NewImage {
        flags: Position,
        format: Position,
        desc: ImageDesc,
        host: Position,
    },
    SubBuffer {
        kind: Position,
        info: Position,
    },
    /// An image's shape, for a command that creates nothing.
    Desc {
        at: Position,
    },
    /// An address in an allocation of `allocator`'s, with the size of a range if there is one.
    Shared {
        at: Position,
        size: Option<Position>,
        allocator: TypeName,
    },
    SharedList {
        count: Position,
        at: Position,
        sizes: Position,
        allocator: TypeName,
    },
    SharedCopy {
        destination: Position,
        source: Position,
        size: Position,
        allocator: TypeName,
    },
}

/// How many bytes follow an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Size(Position),
    Pixels { image: Position, region: Position },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Buffer(Position),
    Host(Position),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImageDesc {
    Struct(Position),
    /// A parameter for each dimension, and for each pitch.
    Loose {
        extent: Vec<Position>,
        pitches: Vec<Position>,
    },
}

/// What becomes of the C result.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Nothing,
    Status,
    Created(Class),
    /// An object that the driver lends, and to which the shim adds a reference.
    Borrowed(Class),
    Allocated {
        allocator: TypeName,
        size: Position,
    },
    MappedBuffer {
        buffer: Position,
        size: Position,
    },
    MappedImage {
        image: Position,
        region: Position,
    },
    MappedShared {
        at: Position,
        size: Position,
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
