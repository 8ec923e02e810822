//! The types that a registry hints at for its constants, for no attribute states them.

use super::providers::Listing;
use super::{Reader, children, constants};
use crate::ir::Type;
use crate::read::c;

/// The most hints that one comment gives, or one constant takes. Real ones have two.
const MAX_HINTS: usize = 16;

impl<'a> Reader<'a> {
    /// Adds the hints in their order of trust.
    pub(super) fn add_type_hints(
        &mut self,
        constants: &[constants::Entry<'a>],
        providers: &[Listing<'a>],
    ) {
        for entry in constants {
            // A block with a range reserves numbers for any use, whatever it is called.
            let block = Some(entry.parent)
                .filter(|parent| parent.name == "enums" && parent.value("start").is_none());
            let hints =
                [entry.element.value("extends"), block.and_then(|block| block.value("name"))];
            for ty in hints.into_iter().flatten() {
                if self.is_arithmetic_typedef(ty) {
                    self.add_hint(entry.name, ty);
                }
            }
        }
        let blocks = providers.iter().flat_map(|listing| &listing.blocks);
        let comments =
            blocks.filter_map(|block| Some((block.element, block.element.value("comment")?)));
        let (exact, prose): (Vec<_>, Vec<_>) =
            comments.partition(|(_, comment)| self.api.types.contains(comment));
        for (block, comment) in exact.into_iter().chain(prose) {
            let words = comment.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let types: Vec<_> =
                words.filter(|word| self.is_arithmetic_typedef(word)).take(MAX_HINTS).collect();
            for name in children(block, "enum").filter_map(|mention| mention.value("name")) {
                types.iter().for_each(|ty| self.add_hint(name, ty));
            }
        }
    }

    fn is_arithmetic_typedef(&self, name: &str) -> bool {
        self.api.types.contains(name)
            && matches!(c::resolve(&self.api, &Type::named(name)), Type::Primitive(_))
    }

    fn add_hint(&mut self, constant: &str, ty: &str) {
        if let Some(constant) = self.api.constants.get_mut(constant)
            && constant.types.len() < MAX_HINTS
            && !constant.types.iter().any(|known| known == ty)
        {
            constant.types.push(ty.to_owned());
        }
    }
}
