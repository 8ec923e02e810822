//! Whether a command is linked or looked up.

use crate::annotate::Facts;
use crate::ir::{Command, Provider};
use crate::select::Selection;

/// How a program gets at a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The library exports it.
    Exported,
    /// A core command that only recent libraries export.
    Recent,
    /// Each platform has a pointer of its own, which the lookup command gives.
    PerPlatform,
}

impl Route {
    pub fn of(command: &Command, selection: &Selection<'_>, facts: &Facts) -> Self {
        let home = selection.section(crate::ir::Item::Command(command).reference());
        let is_core =
            home.is_none_or(|section| !matches!(section.provider, Some(Provider::Extension(_))));
        if facts.recent_commands.contains(&command.name) {
            Self::Recent
        } else if is_core
            || facts.exported_commands.contains(&command.name)
            || facts.extension_lookup.is_empty()
        {
            Self::Exported
        } else {
            Self::PerPlatform
        }
    }
}
