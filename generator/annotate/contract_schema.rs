//! The words in which an annotation states a contract; `docs/contracts.md` describes them for users.

use serde::Deserialize;

use super::word::Word;

/// What an annotation says of one parameter, or of the result. What it leaves out is inferred.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StatedFacts {
    pub role: Option<Role>,
    /// The parameter that it belongs to, as an offset does to its buffer.
    pub of: Option<Word>,
    pub direction: Option<Direction>,
    /// How many elements it points to.
    pub length: Option<toml::Spanned<StatedLength>>,
    /// The parameter that says how many bytes it points to.
    pub bytes: Option<Word>,
    pub nullable: Option<bool>,
    pub ownership: Option<Ownership>,
    pub freed_by: Option<Word>,
    pub kept: Option<Kept>,
    pub access: Option<Access>,
    /// The enumeration or C type of its value, of its elements, or of its callback's status.
    #[serde(rename = "type")]
    pub ty: Option<Word>,
    /// What an `unused` parameter is given, if not null or zero.
    pub always: Option<toml::Spanned<Literal>>,
    /// The least and the most that a value, or the length of a slice, may be.
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// The caller owns what it is given even if the call fails.
    pub given_on_failure: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a number or a constant's name")]
pub enum Literal {
    Number(i64),
    Constant(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, a parameter's name or \"null-terminated\"")]
pub enum StatedLength {
    Number(u64),
    Word(String),
}

/// Defines an enum whose variants are read and written as the given words.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
        pub enum $name {
            $($(#[$attribute])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Fingerprints are made from these words, so none may ever change.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }
    };
}

words! {
    /// What a parameter or a result is for.
    Role {
        /// Nothing is known of it, so it keeps its C type.
        #[default]
        Raw = "raw",
        /// It is always null or zero.
        Unused = "unused",
        /// A number, a flag or a value of an enumeration.
        Value = "value",
        /// It gives the length of another parameter.
        Count = "count",
        /// A pointer to plain data.
        Data = "data",
        Text = "text",
        /// The length of each piece of the list that it is `of`.
        Lengths = "lengths",
        /// Where the callee says how much it wrote to the parameter that this is `of`.
        Written = "written",
        /// An object, or a pointer to objects.
        Handle = "handle",
        /// The error code.
        Status = "status",
        Callback = "callback",
        /// What is passed back to the callback that it is `of`.
        UserData = "user_data",
        /// Keys and values, up to a zero.
        Properties = "properties",
        /// It says what a query asks for.
        Query = "query",
        /// Where a query's answer goes.
        Reply = "reply",
        /// Where the callee puts the text of an error.
        Message = "message",

        /// The events that an enqueued command waits for.
        WaitList = "wait_list",
        /// Where an enqueued command's own event goes.
        Event = "event",
        /// The flag that makes an enqueued command wait until it is done.
        Blocking = "blocking",
        WorkOffset = "work_offset",
        GlobalSize = "global_size",
        LocalSize = "local_size",

        /// A memory object that is used as an array.
        Buffer = "buffer",
        Image = "image",
        Pipe = "pipe",
        /// An address within memory of the command's allocator.
        Shared = "shared",
        /// The host's side of a transfer.
        HostMemory = "host_memory",
        /// The address at which the command has mapped memory.
        Mapping = "mapping",
        MapFlags = "map_flags",
        /// How many bytes the command creates, moves or maps.
        Size = "size",
        /// What the address of a new allocation must be a multiple of.
        Alignment = "alignment",
        /// Where the bytes of its `size` start in the buffer that it is `of`.
        Offset = "offset",
        /// The width, height and depth of what the command moves or maps.
        Region = "region",
        /// Where the region starts in what this is `of`.
        Origin = "origin",
        RowPitch = "row_pitch",
        SlicePitch = "slice_pitch",
        /// The value that a buffer is filled with.
        Pattern = "pattern",
        /// The colour that an image is filled with.
        Color = "color",
        /// What a new memory object starts with.
        Contents = "contents",
        /// The flags that say how a new memory object takes its contents.
        MemoryFlags = "memory_flags",
        ImageFormat = "image_format",
        /// The kind and the size of an image, as a struct.
        ImageShape = "image_shape",
        /// An image's width, height or depth, in that order.
        Extent = "extent",
        /// How the part of a buffer is described.
        PartKind = "part_kind",
        /// Which part of a buffer a sub-buffer covers.
        Part = "part",
    }
}

words! {
    /// Whether the callee reads or writes what a pointer points to.
    Direction {
        #[default]
        In = "in",
        Out = "out",
        InOut = "in_out",
    }
}

words! {
    /// Who must free an object after the call.
    Ownership {
        /// Whoever had to before: it is only lent.
        #[default]
        Borrowed = "borrowed",
        /// The caller, who is given it.
        Owned = "owned",
        /// The caller, once more: the command adds a reference.
        Retained = "retained",
        /// Not the caller any more: the command frees it, or takes it over.
        Released = "released",
    }
}

words! {
    /// How long the callee may use a pointer.
    Kept {
        #[default]
        Call = "call",
        /// Until the command that was enqueued has finished.
        UntilComplete = "until_complete",
        /// Until the callback has run, which it does once.
        UntilCalled = "until_called",
        /// While the object that the command is a method of lives.
        ByReceiver = "by_receiver",
        /// While the result lives.
        ByResult = "by_result",
        Forever = "forever",
    }
}

words! {
    /// What a command does to an object, or to the memory that it stands for.
    Access {
        /// It may read and write the memory.
        #[default]
        Any = "any",
        /// It leaves the memory as it is, so it may run beside other readers.
        Read = "read",
        /// It changes an object that records commands, in a way that is not thread-safe.
        Exclusive = "exclusive",
        /// It runs the commands that the object has recorded, and so uses their memory.
        Replay = "replay",
    }
}

words! {
    /// How a command reports that it has failed.
    Failure {
        #[default]
        Never = "never",
        /// Its result is an error code.
        ReturnedStatus = "returned_status",
        /// It writes an error code to the parameter whose role is `status`.
        StatusParameter = "status_parameter",
        /// Its result is null.
        Null = "null",
    }
}

words! {
    /// On which threads an object may be used, or a callback may be called.
    Threads {
        /// Only on the thread that made it.
        #[default]
        Local = "local",
        /// On any thread, but on one at a time.
        Send = "send",
        /// Through shared references too, on several threads at once.
        Sync = "sync",
    }
}
