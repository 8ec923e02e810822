//! The docs of the safe module's items. They have the texts of `sys`, with Rust's names in them.

use proc_macro2::TokenStream;

use super::Emitter;
use super::method::Method;
use super::types::{add_prose, prose};
use crate::ir::Item;
use crate::rust::render::{Docs, Link, Target};
use crate::styles::safe::plan::Verdict;
use crate::styles::safe::plan::shape::Obstacle;
use crate::styles::safe::plan::shim::{Hazard, MapMode, Shim, Variant};

const BORROWED_SLICE: &str = "Until a wait for the event has ended, or its callback has run, the \
    slice must stay allocated and in place, and nothing else may write it. If the command writes \
    it, nothing else may read it either.";

impl<'a> Emitter<'_, 'a> {
    /// The docs of the module itself.
    pub fn introduction(&self) -> Docs {
        let link = |name: &str| {
            let is_known = self.plan.inputs.runtime.documents(name) || self.defines_type(name);
            is_known.then(|| Link { label: name.to_owned(), target: Target::Label })
        };
        match self.plan.inputs.rules.introduction {
            "" => Docs::new(format!("{} for safe Rust.", self.context.facts.title)),
            text => Docs::none().annotation(text, &link),
        }
    }

    fn defines_type(&self, name: &str) -> bool {
        let types = &self.plan.types;
        types.objects.values().any(|object| object.class.name() == name)
            || types.sets.values().any(|set| set.name.as_str() == name && set.summary.is_some())
    }

    /// What the item means, or `fallback` if nothing says so.
    pub fn description(&self, item: Item<'_>, fallback: impl FnOnce() -> String) -> Docs {
        let docs = self.context.description(item, &|name| self.link(name));
        if docs.as_str().is_empty() { Docs::new(fallback()) } else { docs }
    }

    /// Adds the item's C name, what provides it, and its reference page.
    pub fn add_source(&self, docs: Docs, item: Item<'_>) -> Docs {
        match self.context.provenance(item).as_str() {
            "" => docs.lines(format!("`{}`", item.name())),
            source => docs.lines(format!("`{}`, from {source}", item.name())),
        }
    }

    /// Adds the spec's prose, if it was asked for.
    pub fn add_excerpt(&self, docs: Docs, c_name: &str) -> Docs {
        self.context.excerpt(docs, c_name, &|name| self.quoting_link(name))
    }

    /// Adds the runtime's example for the type or method at `path`, if it has one.
    pub fn add_example(&self, docs: Docs, path: &str) -> Docs {
        let examples = self.plan.inputs.runtime.examples();
        examples.add(docs, path, self.context.doctest_crate.as_deref())
    }

    /// `#[deprecated]`, with the replacement under its Rust name.
    pub fn deprecation(&self, item: Item<'_>) -> TokenStream {
        self.context.deprecation_naming(item, &|name| self.link(name))
    }

    /// What is added to the docs that a template gives the type or method at `path`.
    pub fn runtime_docs(&self, path: &str, commands: &[(&str, &str)]) -> Docs {
        let calls = || commands.iter().filter(|(caller, _)| *caller == path).map(|(_, name)| *name);
        let failure = |name| Some(format!("`{name}` can fail with {}.", self.error_codes(name)?));
        let failures: Vec<_> = calls().filter_map(failure).collect();
        let heading = if failures.is_empty() { "" } else { "# The driver's errors" };
        let docs = failures.iter().fold(Docs::none().lines(heading), Docs::paragraph);
        let docs = self.add_example(docs, path);
        calls().take(1).fold(docs, |docs, command| self.add_excerpt(docs, command))
    }

    /// The commands that have no shim since the runtime calls them, each after the path of its caller.
    pub fn commands_of_runtime(&self) -> Vec<(&str, &str)> {
        let mut calls = Vec::new();
        for command in self.context.selection.commands() {
            if let Some(Verdict::Runtime(caller)) = self.plan.verdict(&command.name) {
                calls.push((caller.as_str(), command.name.as_str()));
            }
        }
        calls
    }

    /// Adds the section that an unsafe shim's docs have.
    pub fn add_safety_section(&self, docs: Docs, shim: &Shim<'a>) -> Docs {
        if shim.is_safe {
            return docs;
        }
        let command = &shim.command.name;
        shim.hazards.iter().fold(docs.lines("# Safety"), |docs, hazard| match hazard {
            Hazard::Condition(condition) => add_prose(docs, condition),
            Hazard::RawParameters(obstacles) => docs.paragraph(format!(
                "Nothing checks {}. Each must be as `{command}` requires, for as long as the driver uses it.",
                Obstacle::list(obstacles)
            )),
            Hazard::Unreviewed | Hazard::Revoked | Hazard::UncountedResult => docs.paragraph(format!(
                "{hazard} The call must be as `{command}` requires. What the Rust types say of lengths, ownership \
                 and lifetimes is not confirmed by a review, and must hold. Memory that it creates \
                 must be initialised before it is read, and be reachable in no other way while it is mapped."
            )),
        })
    }
}

impl Method<'_, '_> {
    pub fn docs(&self) -> Docs {
        let Self { emitter, shim, variant, .. } = *self;
        let docs = match variant {
            Variant::Typed => return Docs::new("`R` must be the type of the query's result."),
            Variant::Plain | Variant::Bytes => self.summary(),
            _ => self.difference(),
        };
        let docs = emitter.add_source(docs, Item::Command(shim.command));
        let (names, _) = self.parameters();
        let is_shown = |name: &str| names.iter().any(|own| *own == name);
        let links = |name: &str| emitter.link(name);
        let docs = emitter.context.parameter_docs(docs, shim.command, &links, is_shown);
        let docs = emitter.add_safety_section(self.add_errors(docs), shim);
        let docs = match variant {
            Variant::Borrowing if shim.is_safe => docs.lines("# Safety").paragraph(BORROWED_SLICE),
            Variant::Borrowing => docs.paragraph(BORROWED_SLICE),
            _ => docs,
        };
        let owner = shim.shape.receiver.name();
        let path = format!("{owner}::{}", variant.affix().apply(&shim.name));
        let docs = emitter.add_example(docs, &path);
        match variant {
            Variant::Plain | Variant::Bytes => emitter.add_excerpt(docs, &shim.command.name),
            _ => docs,
        }
    }

    /// A built-in text describes the C command, so the shim's own summary takes its place.
    fn summary(&self) -> Docs {
        let Self { emitter, shim, .. } = *self;
        let name = &shim.command.name;
        let Some(summary) = &shim.rule.summary else {
            return emitter.description(Item::Command(shim.command), || format!("Calls `{name}`."));
        };
        // Rustdoc's lists show the first paragraph.
        let docs = match summary.get_ref().split_once(". ") {
            Some((first, rest)) => add_prose(prose(&format!("{first}.")), rest),
            None => prose(summary.get_ref()),
        };
        match emitter.context.facts.docs.users_text(name) {
            Some(text) => docs.annotation(text, &|name| emitter.link(name)),
            None => docs,
        }
    }

    /// How the method differs from the shim's plain one.
    fn difference(&self) -> Docs {
        let like = |how| Docs::new(format!("Like [`Self::{}`], but {how}.", self.shim.name));
        match self.variant {
            Variant::Plain | Variant::Bytes | Variant::Typed => Docs::none(),
            Variant::OwningVector => like("does not wait")
                .paragraph("It takes the vector, and gives it back when done."),
            Variant::OwningAny => like("takes any owned memory and does not wait").paragraph(
                "The [`Transfer`] gives the memory back, after a failure too, and reports any error.",
            ),
            Variant::Borrowing => like("does not wait, and only borrows the slice"),
            Variant::BetweenShared => like("between allocations, without waiting"),
            Variant::Mapping { mode, blocks } => like(match (mode, blocks) {
                (MapMode::Read, _) => "does not wait",
                (MapMode::Write, true) => "for writing too",
                (MapMode::Write, false) => "for writing too, and without waiting",
                (MapMode::Invalidate, true) => "to overwrite what is there",
                (MapMode::Invalidate, false) => "to overwrite what is there, without waiting",
            }),
            Variant::Detached => like("spares the driver making an event"),
        }
    }
}
