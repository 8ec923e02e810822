//! Reads the files of an output into a [`Tree`].

mod invocations;
mod names;
mod site;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use site::Site;
use syn::spanned::Spanned;
use syn::{Attribute, ForeignItem, Item, Safety};

use super::experimental;
use super::gate::Gate;
use super::macros::Macro;
use super::outline::{leaves, outline};
use super::output::Output;
use super::tree::*;
use crate::diagnostic::{Error, Note, Result};

/// Tokens in all files and expansions. The crate for all of OpenCL has under half a million.
const MAX_TOKENS: usize = 20_000_000;

pub fn load(output: &Output, notes: &mut Vec<Note>) -> Result<Tree> {
    let tree =
        Tree { modules: vec![Module::default()], features: output.features()?, ..Tree::default() };
    let source = output.read(&output.root)?;
    let mut loader = Loader {
        output,
        tree,
        macros: HashMap::new(),
        hasher: DefaultHasher::new(),
        tokens: 0,
        notes,
    };
    let folder = output.root.parent().unwrap_or(Path::new("")).to_owned();
    let sections = if output.is_crate { Vec::new() } else { experimental::sections(&source.text) };
    let site = Site {
        module: ROOT,
        gate: Gate::default(),
        file_folder: folder.clone(),
        module_folder: folder,
        source,
        experimental_sections: sections.into(),
        invocation: None,
        depth: 0,
    };
    loader.read_source(&site)?;
    Ok(Tree { fingerprint: loader.hasher.finish(), ..loader.tree })
}

struct Loader<'a> {
    output: &'a Output,
    tree: Tree,
    /// The latest definition of each name, which is the one in scope in generated code.
    macros: HashMap<String, Macro>,
    hasher: DefaultHasher,
    tokens: usize,
    notes: &'a mut Vec<Note>,
}

impl Loader<'_> {
    fn read_file(&mut self, path: &Path, named_at: Span, site: Site) -> Result<()> {
        if !self.output.has(path) {
            let cause = format!("the output has no file {}", path.display());
            return Err(Error::at(&site.origin(named_at), cause));
        }
        self.read_source(&Site {
            source: self.output.read(path)?,
            file_folder: path.parent().unwrap_or(path).to_owned(),
            experimental_sections: Arc::default(),
            invocation: None,
            ..site
        })
    }

    fn read_source(&mut self, site: &Site) -> Result<()> {
        let tokens = site.source.text.parse::<TokenStream>();
        let tokens = tokens.map_err(|cause| site.error(&cause.into()))?;
        leaves(tokens.clone()).for_each(|token| token.to_string().hash(&mut self.hasher));
        let file: syn::File = self.parse(tokens, site)?;
        self.add_items(file.items, site)
    }

    fn parse<T: syn::parse::Parse>(&mut self, tokens: TokenStream, site: &Site) -> Result<T> {
        self.tokens += 1 + leaves(tokens.clone()).count();
        if self.tokens > MAX_TOKENS {
            let cause = format!("the output has more than the limit of {MAX_TOKENS} tokens");
            return Err(Error::at(&site.origin(Span::call_site()), cause));
        }
        let revisions = &mut self.tree.revisions;
        outline(tokens, &mut |body| experimental::find_revisions(body, revisions))
            .and_then(syn::parse2)
            .map_err(|cause| site.error(&cause))
    }

    fn add_items(&mut self, items: Vec<Item>, site: &Site) -> Result<()> {
        let mut site = site.clone();
        for item in items {
            if site.invocation.is_none() && !site.experimental_sections.is_empty() {
                let start = item.span().byte_range().start;
                site.gate.is_in_experimental_section =
                    site.experimental_sections.iter().any(|section| section.contains(&start));
            }
            self.add_item(item, &site)?;
        }
        Ok(())
    }

    fn add_item(&mut self, item: Item, site: &Site) -> Result<()> {
        match item {
            Item::Mod(module) => self.add_module(module, site)?,
            Item::Macro(item) => self.add_macro(item, site)?,
            Item::Use(import) => {
                let start = Vec::from_iter(import.leading_colon.map(|_| String::new()));
                self.add_imports(&import.tree, start, &import, site);
            }
            Item::ForeignMod(block) => {
                let site = site.enter(&block.attrs, block.abi.span())?;
                for item in block.items {
                    let tokens = as_ordinary_item(item, &block.abi);
                    let file: syn::File =
                        syn::parse2(tokens).map_err(|cause| site.error(&cause))?;
                    file.items.into_iter().for_each(|item| self.define(item, &site));
                }
            }
            Item::Impl(mut item) => {
                item.items = self.expand_members(std::mem::take(&mut item.items), site)?;
                let gate = site.gate.within(&item.attrs);
                self.tree.impls.push(Placed { item, module: site.module, gate });
            }
            item => self.define(item, site),
        }
        Ok(())
    }

    fn add_module(&mut self, module: syn::ItemMod, site: &Site) -> Result<()> {
        let id = self.tree.modules.len();
        let name = module.ident.to_string();
        self.tree.modules.push(Module { parent: Some(site.module), ..Module::default() });
        let binding = self.binding(Bound::Module(id), &module.vis, &module.attrs, site);
        self.bind(name.clone(), binding, site);

        let span = module.ident.span();
        let folder = site.module_folder.join(name.trim_start_matches("r#"));
        let inner =
            Site { module: id, module_folder: folder.clone(), ..site.enter(&module.attrs, span)? };
        if let Some((_, items)) = module.content {
            return self.add_items(items, &inner);
        }
        let path = match path_attribute(&module.attrs) {
            Some(written) => site.path_of(written)?,
            None if self.output.has(&folder.join("mod.rs")) => folder.join("mod.rs"),
            None => folder.with_extension("rs"),
        };
        self.read_file(&path, span, inner)
    }
}

fn path_attribute(attributes: &[Attribute]) -> Option<&syn::LitStr> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(path), .. }) => Some(path),
        _ => None,
    }
}

/// The item that looks the same to a caller as one in an `extern` block.
fn as_ordinary_item(item: ForeignItem, abi: &syn::Abi) -> TokenStream {
    match item {
        ForeignItem::Fn(syn::ForeignItemFn { attrs, vis, mut sig, .. }) => {
            sig.safety = match sig.safety {
                Safety::Safe(_) => Safety::Default,
                _ => Safety::Unsafe(Default::default()),
            };
            sig.abi = Some(abi.clone());
            quote!(#(#attrs)* #vis #sig {})
        }
        ForeignItem::Static(syn::ForeignItemStatic {
            attrs, vis, mutability, ident, ty, ..
        }) => {
            quote!(#(#attrs)* #vis static #mutability #ident: #ty = ();)
        }
        _ => TokenStream::new(),
    }
}
