//! The public paths of an output, and one name for each of its types that both sides agree on.

use std::collections::HashMap;

use super::resolve::{Export, Resolver, Target};
use super::tree::{DefinitionId, Tree, head};

pub struct Surface<'a> {
    pub resolver: Resolver<'a>,
    pub exports: Vec<Export>,
    /// The public paths of each struct, enum, union and trait, the most telling first.
    paths: HashMap<DefinitionId, Vec<String>>,
    names: HashMap<DefinitionId, String>,
}

impl<'a> Surface<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let resolver = Resolver::new(tree);
        let exports = resolver.exports();
        let mut paths: HashMap<_, Vec<String>> = HashMap::new();
        for export in &exports {
            if let Target::Definition(id) = export.target
                && let Some(nominal) = resolver.nominal(id)
            {
                paths.entry(nominal).or_default().push(export.path.clone());
            }
        }
        for (&id, paths) in &mut paths {
            let own_name = own_name(tree, id);
            paths.sort_by_cached_key(|path| {
                (path.rsplit("::").next() != Some(&own_name), path.clone())
            });
            paths.dedup();
        }
        let names = paths.iter().map(|(&id, paths)| (id, paths[0].clone())).collect();
        Self { resolver, exports, paths, names }
    }

    /// Calls each type as `new` calls the type at the same path, wherever either is defined.
    pub fn adopt_names_of(&mut self, new: &Surface<'_>) {
        let new_paths =
            new.paths.iter().flat_map(|(id, paths)| paths.iter().map(move |path| (path, id)));
        let new_paths: HashMap<_, _> = new_paths.collect();
        for (&id, paths) in &self.paths {
            if let Some(successor) = paths.iter().find_map(|path| new_paths.get(path)) {
                self.names.insert(id, new.names[successor].clone());
            }
        }
    }

    pub fn paths(&self, id: DefinitionId) -> &[String] {
        self.paths.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn is_public(&self, id: DefinitionId) -> bool {
        self.paths.contains_key(&id)
    }

    /// A type that users cannot name goes by its bare name, since its module is free to change.
    pub fn name(&self, id: DefinitionId) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| own_name(self.resolver.tree, id))
    }
}

fn own_name(tree: &Tree, id: DefinitionId) -> String {
    head(tree.item(id)).map(|head| head.name.to_string()).unwrap_or_default()
}
