//! Finds what a path means.

mod exports;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

pub use exports::{Export, MAX_EXPORTS};
use syn::{Item, Type};

use super::tree::*;

/// Imports that lead to imports, and aliases that lead to aliases.
pub const MAX_CHAIN: usize = 160;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Module(ModuleId),
    Definition(DefinitionId),
    /// The path of an item of another crate, or the name of one in the prelude.
    External(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Types,
    Values,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Query {
    module: ModuleId,
    name: String,
    namespace: Namespace,
}

/// One search for a name. Glob imports form cycles, so it remembers what it has asked.
#[derive(Default)]
struct Search {
    asked: HashSet<Query>,
    depth: usize,
}

pub struct Resolver<'a> {
    pub tree: &'a Tree,
    answers: RefCell<HashMap<Query, Option<Target>>>,
    /// For each module, where each of its globs leads.
    glob_targets: Vec<Vec<Option<Target>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut resolver = Self { tree, answers: RefCell::default(), glob_targets: Vec::new() };
        // The path of one glob may start with a name that another glob brings in.
        for _ in 0..2 {
            let targets_of = |(id, module): (_, &Module)| {
                let globs = module.globs.iter();
                globs
                    .map(|glob| resolver.follow(glob, id, Namespace::Types, &mut Search::default()))
                    .collect()
            };
            resolver.glob_targets = tree.modules.iter().enumerate().map(targets_of).collect();
        }
        resolver
    }

    /// What `path` means in `module`, and how many of its segments say so. Any others name a member.
    pub fn path(
        &self,
        module: ModuleId,
        path: &syn::Path,
        namespace: Namespace,
    ) -> Option<(Target, usize)> {
        let mut segments = Vec::from_iter(path.leading_colon.map(|_| String::new()));
        let skipped = segments.len();
        segments.extend(path.segments.iter().map(|segment| segment.ident.to_string()));
        let mut ask = |query: Query| {
            if let Some(answer) = self.answers.borrow().get(&query) {
                return answer.clone();
            }
            let answer = self.find(&query, query.module, &mut Search::default());
            self.answers.borrow_mut().insert(query, answer.clone());
            answer
        };
        let (target, length) = self.walk(module, &segments, namespace, &mut ask)?;
        Some((target, length.saturating_sub(skipped)))
    }

    fn walk(
        &self,
        module: ModuleId,
        segments: &[String],
        namespace: Namespace,
        ask: &mut dyn FnMut(Query) -> Option<Target>,
    ) -> Option<(Target, usize)> {
        let mut target = Target::Module(module);
        for (index, name) in segments.iter().enumerate() {
            let namespace = if index + 1 == segments.len() { namespace } else { Namespace::Types };
            target = match (target, name.as_str()) {
                (Target::Definition(id), _) => return Some((Target::Definition(id), index)),
                (Target::External(path), _) => {
                    Target::External([path, vec![name.clone()]].concat())
                }
                (Target::Module(_), "") => Target::External(Vec::new()),
                (Target::Module(_), "crate") => Target::Module(ROOT),
                (Target::Module(module), "self") => Target::Module(module),
                (Target::Module(module), "super") => match self.tree.modules[module].parent {
                    Some(parent) => Target::Module(parent),
                    None => Target::External(vec![name.clone()]),
                },
                (Target::Module(module), _) => {
                    match ask(Query { module, name: name.clone(), namespace }) {
                        Some(found) => found,
                        None if index == 0 => Target::External(vec![name.clone()]),
                        None => return None,
                    }
                }
            };
        }
        Some((target, segments.len()))
    }

    /// What a name means in a module, to code in the module `user`.
    fn find(&self, query: &Query, user: ModuleId, search: &mut Search) -> Option<Target> {
        if search.depth == MAX_CHAIN || !search.asked.insert(query.clone()) {
            return None;
        }
        search.depth += 1;
        let module = &self.tree.modules[query.module];
        let is_visible = |binding: &Binding| self.tree.is_visible(binding.visibility, user);
        let mut own =
            module.names.get(&query.name).into_iter().flatten().filter(|own| is_visible(own));
        let own =
            own.find_map(|binding| self.follow(binding, query.module, query.namespace, search));
        let found = own.or_else(|| {
            self.globs(query.module).filter(|(glob, _)| is_visible(glob)).find_map(|(_, target)| {
                let &Target::Module(module) = target else { return None };
                self.find(&Query { module, ..query.clone() }, query.module, search)
            })
        });
        search.depth -= 1;
        found
    }

    fn globs(&self, module: ModuleId) -> impl Iterator<Item = (&Binding, &Target)> {
        let targets = self.glob_targets.get(module).into_iter().flatten();
        let globs = self.tree.modules[module].globs.iter().zip(targets);
        globs.filter_map(|(glob, target)| Some((glob, target.as_ref()?)))
    }

    fn follow(
        &self,
        binding: &Binding,
        module: ModuleId,
        namespace: Namespace,
        search: &mut Search,
    ) -> Option<Target> {
        match &binding.to {
            Bound::Module(id) => (namespace == Namespace::Types).then_some(Target::Module(*id)),
            Bound::Definition(id) => {
                (namespace_of(self.tree.item(*id)) == namespace).then_some(Target::Definition(*id))
            }
            Bound::Import(segments) => {
                let mut ask = |query: Query| self.find(&query, module, search);
                let (target, length) = self.walk(module, segments, namespace, &mut ask)?;
                (length == segments.len()).then_some(target)
            }
        }
    }

    /// The definition that a type's path names.
    pub fn definition(&self, module: ModuleId, ty: &Type) -> Option<DefinitionId> {
        let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
        match self.path(module, path, Namespace::Types)? {
            (Target::Definition(id), length) if length == path.segments.len() => Some(id),
            _ => None,
        }
    }

    /// The struct, enum, union or trait that a definition is, or that it leads to as an alias.
    /// An alias is followed only if `admits` it.
    pub fn behind_aliases(
        &self,
        mut id: DefinitionId,
        admits: fn(&syn::ItemType) -> bool,
    ) -> Option<DefinitionId> {
        for _ in 0..MAX_CHAIN {
            let Placed { item, module, .. } = &self.tree.definitions[id];
            match item {
                Item::Type(alias) if admits(alias) => id = self.definition(*module, &alias.ty)?,
                Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) => {
                    return Some(id);
                }
                _ => return None,
            }
        }
        None
    }

    /// The struct, enum, union or trait for which a definition is just another name, or itself.
    pub fn nominal(&self, id: DefinitionId) -> Option<DefinitionId> {
        self.behind_aliases(id, |alias| {
            alias.generics.params.is_empty()
                && matches!(&*alias.ty, Type::Path(ty) if ty.path.segments.iter().all(|own| own.arguments.is_none()))
        })
    }
}

fn namespace_of(item: &Item) -> Namespace {
    match item {
        Item::Const(_) | Item::Static(_) | Item::Fn(_) => Namespace::Values,
        _ => Namespace::Types,
    }
}
