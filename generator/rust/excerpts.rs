//! Puts the spec's own prose into the docs, with the credit that its licence asks for.

use super::context::Context;
use super::render::{Docs, Links, Module};

const LICENCE: &str = "[CC BY 4.0](https://creativecommons.org/licenses/by/4.0/)";

impl Context<'_> {
    /// Adds what the spec says of the item or field that `key` names, if its prose was asked for.
    pub fn excerpt(&self, docs: Docs, key: &str, links: Links<'_>) -> Docs {
        let Some(blocks) = self.excerpts.get(key) else { return docs };
        let credit = format!("© The Khronos Group Inc., {LICENCE}.");
        docs.lines("# From the specification").blocks(blocks, links).paragraph(credit)
    }

    pub fn credit_spec(&self, mut module: Module) -> Module {
        if !self.excerpts.is_empty() {
            module.docs = module.docs.paragraph(format!(
                "Sections headed \"From the specification\" are taken from The {} Specification, \
                 copyright The Khronos Group Inc., under the licence {LICENCE}. They were cut into \
                 pieces and converted to Markdown, without their footnotes.",
                self.facts.title
            ));
        }
        module
    }
}
