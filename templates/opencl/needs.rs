//! What a command needs of a driver, and why a driver that lacks it is refused.

use super::*;

/// One way for a driver to have a command. The generated `needs` lists the ways for each command.
pub(super) enum Need {
    /// This version of OpenCL, or a later one.
    Core(Version),
    /// An extension at any revision.
    Listed(&'static str),
    /// An extension that is final. Its drafts, numbered 0.x, may have had another ABI, and so only
    /// those that are named will do.
    Final { name: &'static str, revision: Version, drafts: &'static [Version] },
    /// An experimental extension, whose ABI may change with any revision, at one of these.
    Experimental { name: &'static str, revisions: &'static [Version] },
}

/// What one device, with its platform, says that it has.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub(super) version: Version,
    /// Each has its revision, or else [`UNTOLD_REVISION`].
    pub(super) extensions: &'a [NameVersion],
    /// The extensions that the program vouches for.
    pub(super) assumed: &'a [String],
}

pub(super) const UNTOLD_REVISION: Version = Version::new(0, 0, 0);

impl Need {
    #[inline]
    fn extension(&self) -> Option<&'static str> {
        match *self {
            Self::Core(_) => None,
            Self::Listed(name) | Self::Final { name, .. } | Self::Experimental { name, .. } => {
                Some(name)
            }
        }
    }

    #[inline]
    fn accepts(&self, listed: Version) -> bool {
        match self {
            Self::Core(_) | Self::Listed(_) => true,
            Self::Final { drafts, .. } => {
                listed.major() > 0 || listed.minor() == 0 || drafts.contains(&listed)
            }
            Self::Experimental { revisions, .. } => revisions.contains(&listed),
        }
    }
}

impl Offer<'_> {
    #[inline]
    pub(super) fn includes(self, command: &str) -> bool {
        let needs = needs(command);
        needs.is_empty() || needs.iter().any(|need| self.meets(need))
    }

    /// Whether it lists, at any revision, an extension that has the command.
    #[inline]
    pub(super) fn comes_near(self, command: &str) -> bool {
        needs(command).iter().any(|need| self.revision_for(need).is_some())
    }

    #[inline]
    fn meets(self, need: &Need) -> bool {
        match need {
            Need::Core(version) => self.version >= *version,
            _ if self.assumed.iter().any(|name| need.extension() == Some(name)) => true,
            _ => self.revision_for(need).is_some_and(|listed| need.accepts(listed)),
        }
    }

    /// The revision at which the extension is listed. A platform and its device may both list it,
    /// and then one that will not do comes first.
    #[inline]
    fn revision_for(self, need: &Need) -> Option<Version> {
        let mut found = None;
        for listed in self.extensions {
            if need.extension() == Some(&listed.name) && found.is_none_or(|it| need.accepts(it)) {
                found = Some(listed.version);
            }
        }
        found
    }

    /// Says which rule keeps `command` out, and how to override it.
    #[cold]
    #[inline]
    pub(super) fn shortfall(self, command: &str) -> String {
        let mut text = String::new();
        for need in needs(command) {
            text += if text.is_empty() { "it needs " } else { ", or " };
            text += &self.describe(need);
        }
        if needs(command).iter().any(|need| need.extension().is_some()) {
            text += "; the unsafe `Platform::assume_extension` overrides this check";
        }
        text
    }

    #[inline]
    fn describe(self, need: &Need) -> String {
        let short = |version: Version| format!("{}.{}", version.major(), version.minor());
        let found = match self.revision_for(need) {
            None => "it is not listed".to_owned(),
            Some(UNTOLD_REVISION) => "the driver does not tell its revision".to_owned(),
            Some(listed) => format!("the driver has {listed:?}"),
        };
        match need {
            Need::Core(version) => {
                format!("OpenCL {} (the platform has {})", short(*version), short(self.version))
            }
            Need::Listed(name) => format!("{name} ({found})"),
            Need::Final { name, revision, .. } => {
                format!("{name} in a final revision, such as {revision:?} ({found})")
            }
            Need::Experimental { name, revisions: [] } => {
                format!("the experimental {name} in a revision that the registry omits ({found})")
            }
            Need::Experimental { name, revisions } => {
                format!("the experimental {name} in one of the revisions {revisions:?} ({found})")
            }
        }
    }
}
