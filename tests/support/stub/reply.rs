//! Scripted answers to queries.

use super::control::RawReply;

/// What a query gives in place of its true answer; see [`Stub::reply`](super::Stub::reply).
#[derive(Clone, Debug)]
pub struct Reply {
    bytes: Vec<u8>,
    announced: usize,
    reported: usize,
    status: i32,
}

impl Reply {
    /// Exactly these bytes: no terminator is added. A smaller buffer gets `CL_INVALID_VALUE`.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref().to_vec();
        Self { announced: bytes.len(), reported: bytes.len(), bytes, status: 0 }
    }

    pub fn error(status: i32) -> Self {
        Self { status, ..Self::bytes([]) }
    }

    /// Claims this size, whatever is written.
    pub fn announcing(self, size: usize) -> Self {
        Self { announced: size, reported: size, ..self }
    }

    /// Claims this size along with the bytes, whatever was said when only the size was asked for.
    pub fn then_reporting(self, size: usize) -> Self {
        Self { reported: size, ..self }
    }

    pub(super) fn raw(&self) -> RawReply {
        let Self { ref bytes, announced, reported, status } = *self;
        RawReply { bytes: bytes.as_ptr(), length: bytes.len(), announced, reported, status }
    }
}
