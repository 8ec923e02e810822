//! Whether a typedef of an integer becomes a number or a type of its own.
//!
//! The answer must not change when some other extension is added, since every signature that uses
//! the typedef would change with it.

use std::collections::HashSet;

use super::Inputs;
use super::value::TypeName;
use crate::ir::{Constant, Type};

pub struct Typedefs<'p, 'a> {
    inputs: &'p Inputs<'a>,
    /// Those that say what a query asks for. Their constants become getters.
    selectors: HashSet<&'a str>,
}

impl<'p, 'a> Typedefs<'p, 'a> {
    pub fn new(inputs: &'p Inputs<'a>) -> Self {
        let parameters =
            inputs.api.commands.iter().flat_map(|command| &command.signature.parameters);
        let selectors = parameters.filter(|own| {
            own.name.as_deref().is_some_and(|name| inputs.conventions.is_selector(name))
        });
        Self { inputs, selectors: selectors.filter_map(|parameter| parameter.ty.name()).collect() }
    }

    pub fn can_become_flags_or_enum(&self, name: &str) -> bool {
        let Inputs { api, facts, rules, .. } = self.inputs;
        api.primitive(&Type::named(name)).is_some_and(|primitive| !primitive.is_float())
            && !facts.general_types.contains(name)
            && !rules.typedefs.numbers.contains(name)
            && rules.names.get(name) != Some(&TypeName::BOOL)
    }

    /// Unless an annotation settles it, the version or extension that has the typedef does: it must
    /// have one of the `constants` too.
    pub fn is_enumeration(&self, name: &str, constants: &[&Constant]) -> bool {
        if constants.is_empty() {
            return false;
        }
        if self.inputs.rules.typedefs.enumerations.contains(name) {
            return true;
        }
        if self.selectors.contains(name) {
            return false;
        }
        let is_constant = |item| constants.iter().any(|constant| constant.name == item);
        let home =
            self.inputs.api.providers().find(|provider| provider.items().any(|item| item == name));
        home.is_none_or(|provider| provider.items().any(is_constant))
    }
}
