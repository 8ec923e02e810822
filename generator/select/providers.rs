//! Chooses the version and the extensions.

use foldhash::HashSet;

use super::Request;
use crate::diagnostic::{Error, Result};
use crate::ir::{Api, Condition, Extension, Provider, Version};
use crate::pattern::Pattern;

/// The value of `--extension` that selects no extension.
const NONE: &str = "none";

/// A version with all before it, and extensions with all that they depend on.
pub struct Providers<'a> {
    api: &'a Api,
    pub version: Option<&'a Version>,
    /// The extensions whose dependencies the version can meet.
    possible: HashSet<&'a str>,
    extensions: HashSet<&'a str>,
}

impl<'a> Providers<'a> {
    pub fn choose(api: &'a Api, request: &Request) -> Result<Self> {
        let version = choose_version(api, request)?;
        let mut chosen =
            Self { api, version, possible: HashSet::default(), extensions: HashSet::default() };
        chosen.possible = chosen.attainable(true);
        let by_default = chosen.attainable(request.experimental);
        if request.extensions.is_empty() && request.commands.is_empty() {
            chosen.extensions = by_default;
            return Ok(chosen);
        }
        let mut wanted = HashSet::default();
        for text in request.extensions.iter().filter(|text| *text != NONE) {
            let pattern = Pattern::new(text, &request.origin(text))?;
            let mut matches = pattern.find(&api.extensions);
            let Some(&first) = matches.first() else {
                let what = if let Pattern::Name(_) = pattern {
                    "extension"
                } else {
                    "extension that matches"
                };
                return Err(Error::unknown(
                    &request.origin(text),
                    what,
                    text,
                    api.extensions.names(),
                ));
            };
            // Naming an experimental extension is asking for it; a glob needs the flag.
            let allowed =
                if let Pattern::Name(_) = pattern { &chosen.possible } else { &by_default };
            matches.retain(|extension| allowed.contains(extension.name.as_str()));
            if matches.is_empty() {
                return Err(chosen.refusal(first));
            }
            wanted.extend(matches.into_iter().map(|extension| extension.name.as_str()));
        }
        // In the registry's order, so that the flags' order does not decide between alternatives.
        chosen.extensions.clone_from(&wanted);
        let wanted = api.extensions.iter().filter(|own| wanted.contains(own.name.as_str()));
        wanted.for_each(|extension| chosen.add(extension));
        Ok(chosen)
    }

    pub fn contains(&self, provider: Provider<'_>) -> bool {
        match provider {
            Provider::Version(_) => self.allows(provider),
            Provider::Extension(extension) => self.extensions.contains(extension.name.as_str()),
        }
    }

    /// Whether the provider could be selected together with the version.
    pub fn allows(&self, provider: Provider<'_>) -> bool {
        match provider {
            Provider::Version(version) => {
                self.version.is_some_and(|own| version.number <= own.number)
            }
            Provider::Extension(extension) => self.possible.contains(extension.name.as_str()),
        }
    }

    /// The provider's items, but those that need a version or extension that is not selected.
    pub fn items(&self, provider: Provider<'a>) -> impl Iterator<Item = &'a str> {
        (provider.provisions().iter())
            .filter(|provision| {
                provision.when.as_ref().is_none_or(|when| self.holds(when, &self.extensions))
            })
            .flat_map(|provision| provision.items.iter().map(String::as_str))
    }

    /// Conditions on the platform hold, since one output serves every platform. So do negations:
    /// C uses them to avoid defining an item twice.
    fn holds(&self, condition: &Condition, extensions: &HashSet<&str>) -> bool {
        match condition {
            Condition::Has(name) => match self.api.versions.get(name) {
                Some(version) => self.allows(Provider::Version(version)),
                None => extensions.contains(name.as_str()) || !self.api.extensions.contains(name),
            },
            Condition::Not(_) => true,
            Condition::All(parts) => parts.iter().all(|part| self.holds(part, extensions)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part, extensions)),
        }
    }

    /// The largest set of extensions that meets its own dependencies, which may be mutual.
    fn attainable(&self, with_experimental: bool) -> HashSet<&'a str> {
        let candidates =
            self.api.extensions.iter().filter(|e| with_experimental || !e.experimental);
        let mut set: HashSet<_> =
            candidates.clone().map(|extension| extension.name.as_str()).collect();
        loop {
            let count = set.len();
            for extension in candidates.clone() {
                if extension.depends.as_ref().is_some_and(|depends| !self.holds(depends, &set)) {
                    set.remove(extension.name.as_str());
                }
            }
            if set.len() == count {
                return set;
            }
        }
    }

    /// Adds a possible extension and what it depends on. Of alternatives, it takes the first.
    fn add(&mut self, extension: &'a Extension) {
        self.extensions.insert(&extension.name);
        let mut pending: Vec<_> = extension.depends.iter().collect();
        while let Some(condition) = pending.pop() {
            match condition {
                _ if self.holds(condition, &self.extensions) => {}
                Condition::Has(name) => {
                    self.extensions.insert(name);
                    pending.extend(self.api.extensions.get(name).and_then(|e| e.depends.as_ref()));
                }
                Condition::All(parts) => pending.extend(parts),
                Condition::Any(parts) => {
                    pending.extend(parts.iter().find(|p| self.holds(p, &self.possible)))
                }
                Condition::Not(_) => {}
            }
        }
    }

    fn refusal(&self, extension: &'a Extension) -> Error {
        let name = &extension.name;
        let provider = Provider::Extension(extension);
        if self.allows(provider) {
            return Error::new(format!("`{name}` is experimental, and no other extension matches"))
                .with_help("add --experimental, or name it in full");
        }
        self.too_new(name, &[provider])
    }

    /// The error for `name`, which only `providers` have.
    pub fn too_new(&self, name: &str, providers: &[Provider<'a>]) -> Error {
        let suffices = |version: &&'a Version| {
            let mut trial = Self {
                api: self.api,
                version: Some(version),
                possible: HashSet::default(),
                extensions: HashSet::default(),
            };
            trial.possible = trial.attainable(true);
            providers.iter().any(|provider| trial.allows(*provider))
        };
        match self.api.versions.iter().find(suffices) {
            Some(Version { number, .. }) => {
                Error::new(format!("`{name}` needs version {number} or later"))
                    .with_help(format!("select it with --api {number}"))
            }
            None => Error::new(format!(
                "no version of this registry meets the dependencies of `{name}`"
            )),
        }
    }
}

fn choose_version<'a>(api: &'a Api, request: &Request) -> Result<Option<&'a Version>> {
    let Some(wanted) = &request.version else { return Ok(api.versions.iter().next_back()) };
    let numbers: Vec<_> = api.versions.iter().map(|version| version.number.to_string()).collect();
    match numbers.iter().position(|number| number == wanted) {
        Some(index) => Ok(api.versions.iter().nth(index)),
        None if numbers.is_empty() => {
            Err(Error::new(format!("{} has no versions to select from", api.name)))
        }
        None => Err(Error::at(&request.origin(wanted), format!("there is no version `{wanted}`"))
            .with_help(format!("the versions are {}", numbers.join(", ")))),
    }
}
