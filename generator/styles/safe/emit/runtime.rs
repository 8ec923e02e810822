//! Puts the runtime into the safe module, cut to fit the selection.

use super::Emitter;
use crate::ir::{Item, Reference};
use crate::rust::EXPERIMENTAL_FEATURE;
use crate::rust::render::{Code, Docs, Module};
use crate::styles::safe::plan::shim::Shim;
use crate::styles::safe::runtime::{Presence, Question, Runtime};

/// Makes each template a private module, whose items `module` imports and exports.
pub fn add_runtime(
    module: &mut Module,
    runtime: &Runtime,
    answer: &dyn Fn(&Question) -> Presence,
    more_docs: &dyn Fn(&str) -> Docs,
) {
    let Some((prelude, templates)) = runtime.templates().split_first() else { return };
    module.head.verbatim(&prelude.cut(answer));
    let mut exports = String::new();
    for template in templates {
        if template.presence(answer) != Presence::Always {
            continue;
        }
        let name = format!("runtime_{}", template.name());
        exports += &format!("pub use self::{name}::*;\n");
        let mut code = Code::new();
        code.verbatim(&template.cut_and_document(answer, more_docs));
        let docs = Docs::none().lines(template.docs.join("\n"));
        module.submodules.push(Module {
            exports_macros: template.has_macros(),
            ..Module::private(&name, docs, code)
        });
    }
    module.head.verbatim(&exports);
}

impl Emitter<'_, '_> {
    /// Answers what a template asks about the output.
    pub fn presence(&self, question: &Question) -> Presence {
        let inputs = &self.plan.inputs;
        let lookup_parameters =
            inputs.selection.lookup.map(|lookup| lookup.signature.parameters.len());
        match question {
            Question::Selected(name) if !self.is_available(name) => Presence::Never,
            Question::Selected(name) if inputs.is_experimental(Reference::Value(name)) => {
                self.with_feature(EXPERIMENTAL_FEATURE)
            }
            Question::Selected(_) => Presence::Always,
            Question::Allocator(name) => {
                Presence::of(self.plan.types.allocators.contains_key(name.as_str()))
            }
            Question::HasLinked if self.context.options.has_linked => self.with_feature("static"),
            Question::HasTesting if self.context.options.has_testing => {
                self.with_feature("testing")
            }
            Question::HasLinked | Question::HasTesting => Presence::Never,
            Question::LookupIsPerPlatform => Presence::of(lookup_parameters == Some(2)),
            Question::LookupIsGlobal => Presence::of(lookup_parameters == Some(1)),
        }
    }

    /// One file has no cargo features, so it has everything.
    fn with_feature(&self, feature: &str) -> Presence {
        if self.context.options.has_features {
            Presence::with_feature(feature)
        } else {
            Presence::Always
        }
    }

    /// Whether the item is selected, and has the Rust form that templates are written against.
    fn is_available(&self, name: &str) -> bool {
        let inputs = &self.plan.inputs;
        match inputs.api.item(name) {
            None => false,
            Some(Item::Command(_)) => {
                let is_as_reviewed =
                    |shim: &Shim<'_>| shim.is_safe || shim.rule.condition.is_some();
                inputs.is_selected_and_reviewed(name)
                    && self.plan.shims.get(name).is_none_or(is_as_reviewed)
            }
            Some(Item::Constant(_)) => self.plan.has_rust_form(name),
            Some(Item::Type(_)) => inputs.has_known_type(name),
            Some(item) => inputs.selection.contains(item.reference()),
        }
    }
}
