//! The runtime: the hand-written Rust that shims call, and how it is cut to fit a selection.
//!
//! Each template becomes a private module beside the shims. `docs/safe-annotations.md` describes
//! the marks with which a template says what it needs.

mod condition;
mod cut;
mod declarations;
mod documented;
mod examples;
mod needs;
mod template;

pub use condition::{Presence, Question};
pub use examples::Examples;
pub use needs::{MirroredStruct, Need};
pub use template::{Template, TemplateFile};

use crate::diagnostic::Result;
use crate::parallel;

/// Embeds files of `templates/`, as a `&[TemplateFile]`.
macro_rules! template_files {
    ($($path:literal),* $(,)?) => {
        &[$($crate::styles::safe::runtime::TemplateFile {
            path: concat!("templates/", $path),
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $path)),
        }),*]
    };
}
pub(crate) use template_files;

#[derive(Default)]
pub struct Runtime {
    /// The first is the head of the safe module, with the imports that all others share.
    templates: Vec<Template>,
    examples: Examples,
}

impl Runtime {
    pub fn parse(files: &[TemplateFile]) -> Result<Self> {
        let templates = parallel::map(files, Template::parse);
        let templates = templates.into_iter().collect::<Result<_>>()?;
        Ok(Self { templates, examples: Examples::default() })
    }

    pub fn with_examples(self, file: &TemplateFile) -> Result<Self> {
        Ok(Self { examples: Examples::parse(file)?, ..self })
    }

    pub fn examples(&self) -> &Examples {
        &self.examples
    }

    /// Whether a template has a public struct or method, with docs, at this path.
    pub fn documents(&self, path: &str) -> bool {
        self.templates.iter().flat_map(|template| &template.documented).any(|own| own.path == path)
    }

    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// The items without which there is no safe style.
    pub fn required(&self) -> impl Iterator<Item = &Need> {
        self.templates.iter().flat_map(|template| &template.needs.required)
    }

    /// The items that a selection with the safe style includes, if its version has them.
    pub fn items(&self) -> Vec<&str> {
        let wanted = self.templates.iter().flat_map(|template| &template.needs.wanted);
        let required = self.required().map(Need::name);
        required.chain(wanted.map(String::as_str)).collect()
    }

    pub fn mirrored_struct(&self, name: &str) -> Option<&MirroredStruct> {
        let mut mirrored = self.templates.iter().flat_map(|template| &template.needs.mirrored);
        mirrored.find(|mirrored| mirrored.name == name)
    }

    pub fn defines_type(&self, name: &str) -> bool {
        self.templates.iter().any(|template| template.declarations.types.contains(name))
    }

    /// Whether a template imports this name, or has a function of it.
    pub fn has_in_scope(&self, name: &str) -> bool {
        self.templates.iter().any(|template| template.declarations.in_scope.contains(name))
    }

    /// Whether a template gives `owner` this method or constant, or a macro may give it to any type.
    pub fn defines_member(&self, owner: &str, name: &str) -> bool {
        self.templates.iter().any(|template| template.declarations.has_member(owner, name))
    }
}
