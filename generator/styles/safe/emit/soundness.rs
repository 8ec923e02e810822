//! The comments that say why each `unsafe` block of a shim is sound.

use proc_macro2::TokenStream;

use super::method::Method;
use crate::contract::{Access, Position};
use crate::rust::render::comment;
use crate::styles::safe::plan::group::{Callback, Data, Group, Memory};
use crate::styles::safe::plan::shim::Variant;

/// The comment for the statement that follows it.
pub fn safety(reason: &str) -> TokenStream {
    comment(&format!("SAFETY: {reason}"))
}

impl Method<'_, '_> {
    /// The comment for the C call: what its groups of parameters ensure, and then `more`.
    pub fn why_call_is_sound(&self, more: &[&'static str]) -> TokenStream {
        let mut reasons = Vec::new();
        let ensured = self.shim.shape.groups.iter().filter_map(|group| self.ensured_by(group));
        let vouched = (!self.shim.is_safe).then_some("the caller upholds the safety section");
        for reason in ensured.chain(more.iter().copied()).chain(vouched) {
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        safety(&match &reasons[..] {
            [] => "the command takes only plain values.".to_owned(),
            [only] => format!("{only}."),
            [leading @ .., last] => format!("{}, and {last}.", leading.join(", ")),
        })
    }

    fn ensured_by(&self, group: &Group) -> Option<&'static str> {
        let access = |at: &Position| self.shim.contract.parameters[*at].access.value;
        Some(match group {
            Group::Receiver { at } | Group::Object { at, .. }
                if access(at) == Access::Exclusive =>
            {
                "no other thread is changing the recording"
            }
            Group::Receiver { at } | Group::Object { at, .. } if access(at) == Access::Replay => {
                "it follows earlier submissions and has the right to its memory"
            }
            Group::Receiver { .. }
            | Group::Object { .. }
            | Group::Objects { .. }
            | Group::WaitList { .. } => "the handles are live",
            Group::Slice { .. } | Group::Parallel { .. } | Group::Chunks { .. } => {
                "each list has the length that is passed"
            }
            Group::NdRange { .. } | Group::SizesOut { .. } => "each size has `N` dimensions",
            Group::Data(Data::MutableSlice { .. } | Data::FilledVector { .. }) => {
                "each list has the length that is passed"
            }
            Group::Text { .. } | Group::Data(Data::OptionalText { .. }) => "strings are terminated",
            Group::Properties { .. } => "the properties are terminated",
            Group::Reference { .. } | Group::Out { .. } | Group::Data(_) => {
                "each pointer is to one value"
            }
            Group::Callback { kind: Callback::Messages, .. } => "the handler is found by number",
            Group::Callback { .. } => "the closure is found by number and runs at most once",
            Group::Query { .. } => "the buffer has the size that is passed",
            Group::ListOut { is_owned: true, .. } => {
                "the list has that capacity and its objects are ours"
            }
            Group::ListOut { .. } => "the list has that capacity",
            Group::Memory(memory) => return self.ensured_by_memory(memory),
            Group::Value { .. }
            | Group::EventOut { .. }
            | Group::ErrorOut { .. }
            | Group::Unused { .. }
            | Group::Raw { .. } => return None,
        })
    }

    fn ensured_by_memory(&self, group: &Memory) -> Option<&'static str> {
        Some(match group {
            Memory::Host { .. } | Memory::SharedCopy { .. }
                if self.variant == Variant::Borrowing =>
            {
                "the caller leaves the host's memory alone until the command ends"
            }
            Memory::SharedCopy { .. } if self.shim.shape.recorder.is_some() => {
                "the recording keeps both allocations"
            }
            Memory::SharedCopy { .. } if self.variant == Variant::BetweenShared => {
                "both allocations live until the command ends"
            }
            Memory::Host { .. } | Memory::SharedCopy { .. } => {
                "the call blocks while it borrows the host's memory"
            }
            Memory::Offset { .. }
            | Memory::Range { .. }
            | Memory::Rect { .. }
            | Memory::Origin { .. }
            | Memory::Pitch { .. }
            | Memory::SubBuffer { .. }
            | Memory::Shared { .. }
            | Memory::SharedList { .. } => "the bounds were checked",
            Memory::Pattern { .. } | Memory::Color { .. } => "the driver copies the pattern",
            Memory::NewBuffer { .. } | Memory::NewImage { .. } => {
                "the contents cover the new object"
            }
            Memory::Blocking { .. }
            | Memory::MapFlags { .. }
            | Memory::Len { .. }
            | Memory::Region { .. }
            | Memory::PitchOut { .. }
            | Memory::Desc { .. } => return None,
        })
    }
}
