//! The entries of `<commands>`.

use super::slips::{Missing, MissingKind};
use super::text::{CText, Failure, marked_name};
use super::{Reader, children, conflict, entries};
use crate::diagnostic::{Error, Result};
use crate::ir::{About, Command, Parameter, Signature};
use crate::read::c;
use crate::read::xml::Element;

impl<'a> Reader<'a> {
    pub(super) fn read_commands(&mut self, root: &'a Element<'a>) -> Result<()> {
        let commands = || entries(root, "commands", "command");
        // An alias may stand before the command that it repeats.
        let is_alias = |element: &&Element<'_>| element.value("alias").is_some();
        for element in
            commands().filter(|element| !is_alias(element)).chain(commands().filter(is_alias))
        {
            let name = command_name(element).ok_or_else(|| {
                Error::at(&self.origin(element), "<command> has no <proto> with a <name>")
            })?;
            let read = match element.value("alias") {
                Some(target) => self.aliased_signature(name, target, element),
                None => self.signature(name, element),
            };
            if let Some(signature) = self.accept(name, read)? {
                let about = About::at(self.origin(element));
                self.add_command(Command {
                    name: name.to_owned(),
                    signature,
                    forward: None,
                    about,
                })?;
            }
        }
        Ok(())
    }

    /// What the `<proto>` and `<param>`s of `element` declare.
    pub(super) fn signature(
        &mut self,
        name: &str,
        element: &'a Element<'a>,
    ) -> Result<Signature, Failure> {
        let origin = self.origin(element);
        let proto = element
            .child("proto")
            .ok_or_else(|| Error::at(&origin, format!("`{name}` has no <proto>")))?;
        let result = self.parse(name, &CText::of_element(proto), c::prototype)?;
        self.check_declares(proto, name, result.name.as_deref().unwrap_or_default())?;
        let parameters = children(element, "param")
            .map(|param| {
                let parameter = self.parse(name, &CText::of_element(param), c::parameter);
                parameter
                    .map(|parameter| parameter.map(|parameter| with_attributes(parameter, param)))
            })
            .collect::<Result<_, _>>()?;
        c::signature(result.ty, parameters).map_err(|problem| self.failure(name, problem, origin))
    }

    fn aliased_signature(
        &mut self,
        name: &str,
        target: &str,
        element: &Element<'_>,
    ) -> Result<Signature, Failure> {
        let origin = self.origin(element);
        if self.left_out.contains(target) {
            self.slips.spread(target, name);
            let reason = format!("it needs `{target}`, which is left out");
            return Err(Failure::Unsupported(origin, reason));
        }
        let missing = Missing { kind: MissingKind::Command, name: target.to_owned(), origin };
        if !self.api.commands.contains(target) {
            self.supply(&missing);
        }
        let command = self.api.commands.get(target).ok_or(Failure::Missing(missing))?;
        Ok(command.signature.clone())
    }

    fn add_command(&mut self, mut command: Command) -> Result<()> {
        self.resolve_tags_of_command(&mut command);
        match self.api.commands.get(&command.name) {
            None => drop(self.api.commands.insert(command)),
            Some(first)
                if first.signature.variadic == command.signature.variadic
                    && first.signature.types().eq(command.signature.types()) => {}
            Some(first) => {
                return Err(conflict(&command.name, &command.about.origin, &first.about.origin));
            }
        }
        Ok(())
    }
}

fn with_attributes(parameter: Parameter, element: &Element<'_>) -> Parameter {
    // Further entries of `optional` are for the pointers that this one points to.
    let optional = element.value("optional").and_then(|list| list.split(',').next());
    Parameter {
        len: element.value("len").map(str::to_owned),
        optional: optional.is_some_and(|outermost| outermost.trim() == "true"),
        ..parameter
    }
}

pub fn command_name<'a>(element: &'a Element<'a>) -> Option<&'a str> {
    element.child("proto").and_then(marked_name).or_else(|| element.value("name"))
}
