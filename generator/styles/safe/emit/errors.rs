//! The section `# Errors` of a method's docs: our own refusals, then the codes that the spec lists.

use super::Emitter;
use super::method::Method;
use crate::ir::Provider;
use crate::rust::render::Docs;
use crate::styles::safe::plan::group::{Count, Data, Group, Memory, Outcome, Position};
use crate::styles::safe::plan::shim::Variant;
use crate::styles::safe::plan::value::{Class, Value};

impl Method<'_, '_> {
    pub fn add_errors(&self, docs: Docs) -> Docs {
        let causes = [
            ("Unsupported", self.lack_of_support()),
            ("Refused", alternatives(self.refusals().iter().map(|cause| format!("if {cause}")))),
            ("InUse", self.conflict()),
            ("Driver", self.driver_failure()),
        ];
        let entry = |(kind, cause): (&str, Option<String>)| {
            Some(format!("[`ErrorKind::{kind}`] {}.", cause?))
        };
        let entries: Vec<_> = causes.into_iter().filter_map(entry).collect();
        if entries.is_empty() { docs } else { docs.lines("# Errors").bullets(entries) }
    }

    fn lack_of_support(&self) -> Option<String> {
        let Self { emitter, shim, .. } = *self;
        let has_fallback = shim.is_safe && shim.rule.fallback.is_some();
        if has_fallback || emitter.needs_of(shim.command).is_empty() {
            return None;
        }
        let title = |provider: &Provider<'_>| match provider {
            Provider::Version(_) => emitter.context.provider_title(*provider),
            Provider::Extension(extension) => format!("`{}`", extension.name),
        };
        let providers = emitter.context.selection.providers(&shim.command.name);
        let titles: Vec<_> = providers.iter().map(title).collect();
        Some(format!("if the driver lacks {}", titles.join(" and ")))
    }

    /// What the method checks before it calls the driver, each as a clause.
    fn refusals(&self) -> Vec<String> {
        let groups = &self.shim.shape.groups;
        let mut causes: Vec<_> = groups.iter().filter_map(|group| self.refusal(group)).collect();
        let copies = self.objects_where(Class::is_memory).len() == 2;
        causes.extend(copies.then(|| "the two objects overlap where they are used".to_owned()));
        let blocks = self.blocks() || self.shim.rule.blocks || self.shim.rule.builds;
        causes.extend(blocks.then(|| "it would block within a callback".to_owned()));
        if self.variant == Variant::Bytes {
            let methods = self.emitter.runtime_queries(self.shim).map(|(query, _)| query);
            causes.extend(methods.map(|query| format!("the query is `{query}`")));
        }
        let distinct: indexmap::IndexSet<_> = causes.into_iter().collect();
        distinct.into_iter().collect()
    }

    fn refusal(&self, group: &Group) -> Option<String> {
        Some(match *group {
            Group::Object { .. } | Group::Objects { .. } | Group::WaitList { .. } => {
                match self.shim.shape.receiver {
                    Class::Platform | Class::Device => "an argument is from another platform",
                    _ => "an argument is from another context or platform",
                }
                .to_owned()
            }
            Group::Text { at } | Group::Data(Data::OptionalText { at }) => {
                format!("`{}` contains a NUL", self.name(at))
            }
            Group::Parallel { at, with, .. }
            | Group::Chunks { at, count: Count::SharedWith(with), .. } => {
                format!("`{}` and `{}` differ in length", self.name(with), self.name(at))
            }
            Group::Value { at, value: Value::Wrapped(_) } => self.harmful_flags(at)?,
            Group::Properties { at, .. } => {
                format!("`{}` has a value that safe code may not pass", self.name(at))
            }
            Group::Memory(ref memory) => self.memory_refusal(memory)?.to_owned(),
            _ => return None,
        })
    }

    fn memory_refusal(&self, group: &Memory) -> Option<&'static str> {
        Some(match group {
            Memory::Offset { .. } | Memory::Range { .. } | Memory::SubBuffer { .. } => {
                "the elements do not all lie within the buffer"
            }
            Memory::Rect { .. } => "the region is empty or does not fit its memory and pitches",
            Memory::Origin { .. } => "the region is empty or does not lie within the image",
            Memory::Pitch { .. } => "the slice or the pitches are too small for the region",
            Memory::PitchOut { .. } => "a row is not a whole number of aligned elements",
            Memory::NewBuffer { .. } => "the buffer would be empty",
            Memory::NewImage { .. } => {
                "the format's pixel size is unknown, or the pixels do not fit the image's shape"
            }
            Memory::Len { .. } if matches!(self.shim.shape.outcome, Outcome::Allocated { .. }) => {
                "the allocation would be empty or its size would overflow"
            }
            Memory::Shared { size: Some(_), .. } => {
                "the memory is from another context or the range does not lie within it"
            }
            Memory::Shared { .. } | Memory::SharedList { .. } => {
                "the memory is from another context"
            }
            Memory::SharedCopy { .. } => {
                "the two sides are empty, overlap, differ in length or are from another context"
            }
            _ => return None,
        })
    }

    /// The clause for a parameter of which safe code may pass only some flags.
    fn harmful_flags(&self, at: Position) -> Option<String> {
        let plan = self.emitter.plan;
        let ty = self.c_type(at).name().filter(|_| self.shim.is_safe)?;
        let harmless = plan.inputs.rules.harmless_flags.get(ty)?;
        let members = &plan.types.sets.get(ty)?.members;
        let harmful = members.iter().find(|(constant, _)| !harmless.contains(&constant.name));
        let example = harmful.map_or(String::new(), |(_, flag)| format!(" (such as `{flag}`)"));
        Some(format!("`{}` has a flag that safe code may not pass{example}", self.name(at)))
    }

    fn conflict(&self) -> Option<String> {
        (!self.uses.is_empty())
            .then(|| "if a mapping or another thread is using the memory".to_owned())
    }

    fn driver_failure(&self) -> Option<String> {
        let can_fail = !matches!(self.shim.shape.outcome, Outcome::Nothing | Outcome::Raw)
            || self.shim.has(|group| matches!(group, Group::ErrorOut { .. }));
        match self.emitter.error_codes(&self.shim.command.name) {
            Some(codes) => Some(format!("with {codes}")),
            None => can_fail.then(|| "if the driver reports a failure".to_owned()),
        }
    }
}

impl Emitter<'_, '_> {
    /// The codes that the spec lists for a command, as links. `None` if it lists none.
    pub fn error_codes(&self, command: &str) -> Option<String> {
        let link = |code: &String| match self.path(code) {
            Some(path) => format!("[`{}`]({path})", path.rsplit(':').next().unwrap_or(&path)),
            None => format!("`{code}`"),
        };
        let codes = self.context.command_errors.of(command).iter();
        alternatives(codes.filter(|code| self.plan.inputs.has_value(code)).map(link))
    }
}

/// Such as `a, b or c`. `None` if there is no item.
fn alternatives(items: impl Iterator<Item = String>) -> Option<String> {
    let mut items: Vec<_> = items.collect();
    let last = items.pop()?;
    Some(match &items[..] {
        [] => last,
        [first] => format!("{first} or {last}"),
        _ => format!("{}, or {last}", items.join(", ")),
    })
}
