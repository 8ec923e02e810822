//! The paths by which users reach each item.

use std::collections::HashSet;

use super::{MAX_CHAIN, Namespace, Resolver, Search, Target};
use crate::diff::rust::gate::Gate;
use crate::diff::rust::tree::{ModuleId, ROOT, Visibility, head, is_hidden};

/// Public paths. Modules that export each other would have ever more.
pub const MAX_EXPORTS: usize = 2_000_000;

/// A path that a user can write.
pub struct Export {
    pub path: String,
    pub target: Target,
    pub gate: Gate,
}

impl Resolver<'_> {
    /// Every public path, up to just past [`MAX_EXPORTS`].
    pub fn exports(&self) -> Vec<Export> {
        let mut exports = Vec::new();
        self.add_exports(&mut vec![ROOT], "", &Gate::default(), &mut exports);
        exports
    }

    fn add_exports(
        &self,
        open: &mut Vec<ModuleId>,
        prefix: &str,
        gate: &Gate,
        exports: &mut Vec<Export>,
    ) {
        for own in self.public_names(open[open.len() - 1], &mut HashSet::new()) {
            let path = format!("{prefix}{}", own.path);
            let gate = gate.and(&own.gate);
            if let Target::Module(module) = own.target
                && !open.contains(&module)
                && open.len() < MAX_CHAIN
                && exports.len() <= MAX_EXPORTS
            {
                open.push(module);
                self.add_exports(open, &format!("{path}::"), &gate, exports);
                open.pop();
            }
            exports.push(Export { path, target: own.target, gate });
        }
    }

    /// The exports of one module, whose paths are single names.
    fn public_names(&self, module: ModuleId, seen: &mut HashSet<ModuleId>) -> Vec<Export> {
        let mut exports = Vec::new();
        if !seen.insert(module) {
            return exports;
        }
        let names = &self.tree.modules[module].names;
        for (name, bindings) in names {
            for binding in bindings.iter().filter(|own| own.visibility == Visibility::Public) {
                let targets = [Namespace::Types, Namespace::Values].into_iter();
                let mut targets: Vec<_> = targets
                    .filter_map(|namespace| {
                        self.follow(binding, module, namespace, &mut Search::default())
                    })
                    .filter(|target| !self.is_hidden(target))
                    .collect();
                targets.dedup();
                let export =
                    |target| Export { path: name.clone(), target, gate: binding.gate.clone() };
                exports.extend(targets.into_iter().map(export));
            }
        }
        for (glob, target) in
            self.globs(module).filter(|(glob, _)| glob.visibility == Visibility::Public)
        {
            let taken = match target {
                Target::Module(other) => self.public_names(*other, seen),
                Target::External(path) => {
                    let name = format!("{{{}::*}}", path.join("::"));
                    vec![Export { path: name, target: target.clone(), gate: Gate::default() }]
                }
                Target::Definition(_) => Vec::new(),
            };
            let unshadowed = taken.into_iter().filter(|own| !names.contains_key(&own.path));
            exports.extend(unshadowed.map(|own| Export { gate: own.gate.and(&glob.gate), ..own }));
        }
        exports
    }

    fn is_hidden(&self, target: &Target) -> bool {
        let &Target::Definition(id) = target else { return false };
        head(self.tree.item(id)).is_some_and(|head| is_hidden(head.attributes))
    }
}
