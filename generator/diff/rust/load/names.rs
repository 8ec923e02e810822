//! Records the names that definitions and imports bring into a module, and who may see them.

use syn::{Attribute, Item, UseTree};

use super::{Loader, Site};
use crate::diff::rust::tree::{Binding, Bound, Placed, ROOT, Visibility, head, is_hidden};

impl Loader<'_> {
    pub(super) fn define(&mut self, item: Item, site: &Site) {
        let Some(head) = head(&item).filter(|head| head.name != "_") else { return };
        let to = Bound::Definition(self.tree.definitions.len());
        let binding = self.binding(to, head.visibility, head.attributes, site);
        let gate = binding.gate.clone();
        self.bind(head.name.to_string(), binding, site);
        self.tree.definitions.push(Placed { item, module: site.module, gate });
    }

    pub(super) fn bind(&mut self, name: String, binding: Binding, site: &Site) {
        self.tree.modules[site.module].names.entry(name).or_default().push(binding);
    }

    pub(super) fn binding(
        &self,
        to: Bound,
        written: &syn::Visibility,
        attributes: &[Attribute],
        site: &Site,
    ) -> Binding {
        let visibility = match written {
            syn::Visibility::Public(_) if is_hidden(attributes) => Visibility::Hidden,
            syn::Visibility::Public(_) => Visibility::Public,
            syn::Visibility::Restricted(scope) if scope.path.is_ident("super") => {
                Visibility::Within(self.tree.modules[site.module].parent.unwrap_or(ROOT))
            }
            syn::Visibility::Restricted(scope) if !scope.path.is_ident("self") => {
                Visibility::Within(ROOT)
            }
            _ => Visibility::Within(site.module),
        };
        Binding { to, visibility, gate: site.gate.within(attributes) }
    }

    pub(super) fn add_imports(
        &mut self,
        tree: &UseTree,
        mut path: Vec<String>,
        import: &syn::ItemUse,
        site: &Site,
    ) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(&step.tree, path, import, site);
            }
            UseTree::Group(group) => {
                let items = group.items.iter();
                return items.for_each(|tree| self.add_imports(tree, path.clone(), import, site));
            }
            UseTree::Glob(_) => {
                let binding = self.binding(Bound::Import(path), &import.vis, &import.attrs, site);
                return self.tree.modules[site.module].globs.push(binding);
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((last != "self" || path.is_empty()).then(|| last.to_string()));
        if let Some(name) = rename.or_else(|| path.last().cloned()).filter(|name| name != "_") {
            let binding = self.binding(Bound::Import(path), &import.vis, &import.attrs, site);
            self.bind(name, binding, site);
        }
    }
}
