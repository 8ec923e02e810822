//! The generator's modules import each other only in the order that the architecture page gives.

use std::collections::BTreeSet;
use std::fs;

use clbind_tests::repository;
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};
use walkdir::WalkDir;

/// The names in the first column of the table of modules.
fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let table = page.split_once("| Module | Job |\n|---|---|\n").unwrap().1;
    let cells = table.lines().map_while(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// The names that follow `crate::`, outside unit tests.
#[derive(Default)]
struct Imports(BTreeSet<String>);

impl Imports {
    fn add(&mut self, tree: &UseTree) {
        match tree {
            UseTree::Path(syn::UsePath { ident, .. }) | UseTree::Name(syn::UseName { ident }) => {
                self.0.insert(ident.to_string());
            }
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add(tree)),
            UseTree::Rename(_) | UseTree::Glob(_) => {}
        }
    }
}

impl Visit<'_> for Imports {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if let UseTree::Path(root) = &item.tree
            && root.ident == "crate"
        {
            self.add(&root.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 && path.segments[0].ident == "crate" {
            self.0.insert(path.segments[1].ident.to_string());
        }
        visit::visit_path(self, path);
    }
}

#[test]
fn imports_run_one_way() {
    let order = documented_order();
    let place = |module: &str| order.iter().position(|listed| listed == module);
    let root = repository().join("generator");
    let files = WalkDir::new(&root).into_iter().map(Result::unwrap);
    let mut checked = 0;
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let top = file.path().strip_prefix(&root).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own_place = place(module).unwrap_or_else(|| panic!("`{module}` is not documented"));
        let mut imports = Imports::default();
        imports.visit_file(&syn::parse_file(&fs::read_to_string(file.path()).unwrap()).unwrap());
        for imported in imports.0.iter().filter_map(|name| place(name)) {
            assert!(imported <= own_place, "{:?} imports `{}`", file.path(), order[imported]);
            checked += 1;
        }
    }
    assert!(checked > 100);
}
