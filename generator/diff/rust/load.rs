//! Reads the files of an output into a [`Tree`].

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Attribute, ForeignItem, ImplItem, Item, Safety, UseTree};

use super::experimental;
use super::gate::Gate;
use super::macros::Macro;
use super::outline::{leaves, outline};
use super::output::{Output, within_output};
use super::tree::*;
use crate::diagnostic::{Error, Note, NoteKind, Origin, Result, Source};

/// Modules, includes and macros within each other.
const MAX_DEPTH: usize = 64;
/// Tokens in all files and expansions. The crate for all of OpenCL has under half a million.
const MAX_TOKENS: usize = 20_000_000;
/// Macros of the standard library that add nothing to an API.
const HARMLESS_MACROS: [&str; 2] = ["compile_error", "thread_local"];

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

/// Where the items that are being read stand.
#[derive(Clone)]
struct Site {
    module: ModuleId,
    gate: Gate,
    source: Arc<Source>,
    /// Where `include!` and `#[path]` start from.
    file_folder: PathBuf,
    /// Where the files of the module's submodules lie.
    module_folder: PathBuf,
    experimental_sections: Arc<[Range<usize>]>,
    /// Within an expansion, the outermost macro's place, since the tokens come from several files.
    invocation: Option<Origin>,
    depth: usize,
}

impl Site {
    fn origin(&self, span: Span) -> Origin {
        self.invocation.clone().unwrap_or_else(|| self.source.at(span.byte_range().start))
    }

    fn error(&self, cause: &syn::Error) -> Error {
        Error::at(&self.origin(cause.span()), format!("bad Rust: {cause}"))
    }

    /// The site of what an item with these attributes holds.
    fn enter(&self, attributes: &[Attribute], span: Span) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            let cause = format!("modules and macros nest deeper than the limit of {MAX_DEPTH}");
            return Err(Error::at(&self.origin(span), cause));
        }
        Ok(Self { gate: self.gate.within(attributes), depth: self.depth + 1, ..self.clone() })
    }

    fn path_of(&self, written: &syn::LitStr) -> Result<PathBuf> {
        within_output(&self.file_folder, &written.value()).ok_or_else(|| {
            Error::at(&self.origin(written.span()), "this file is outside the output")
        })
    }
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

    fn define(&mut self, item: Item, site: &Site) {
        let Some(head) = head(&item).filter(|head| head.name != "_") else { return };
        let to = Bound::Definition(self.tree.definitions.len());
        let binding = self.binding(to, head.visibility, head.attributes, site);
        let gate = binding.gate.clone();
        self.bind(head.name.to_string(), binding, site);
        self.tree.definitions.push(Placed { item, module: site.module, gate });
    }

    fn bind(&mut self, name: String, binding: Binding, site: &Site) {
        self.tree.modules[site.module].names.entry(name).or_default().push(binding);
    }

    fn binding(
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

    fn add_imports(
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

    fn add_macro(&mut self, item: syn::ItemMacro, site: &Site) -> Result<()> {
        if let Some(name) = &item.ident {
            self.macros.insert(name.to_string(), Macro::new(item.mac.tokens));
            return Ok(());
        }
        if item.mac.path.is_ident("include") {
            let written: syn::LitStr = item.mac.parse_body().map_err(|cause| site.error(&cause))?;
            let inner = site.enter(&item.attrs, written.span())?;
            return self.read_file(&site.path_of(&written)?, written.span(), inner);
        }
        let (tokens, inner) = self.expand(&item.mac, &item.attrs, site)?;
        let file: syn::File = self.parse(tokens, &inner)?;
        self.add_items(file.items, &inner)
    }

    /// The items of an `impl`, with those that macros make there.
    fn expand_members(&mut self, items: Vec<ImplItem>, site: &Site) -> Result<Vec<ImplItem>> {
        let mut members = Vec::with_capacity(items.len());
        for item in items {
            let ImplItem::Macro(item) = item else {
                members.push(item);
                continue;
            };
            let (tokens, inner) = self.expand(&item.mac, &item.attrs, site)?;
            let block: syn::ItemImpl = self.parse(quote!(impl Any { #tokens }), &inner)?;
            members.extend(self.expand_members(block.items, &inner)?);
        }
        Ok(members)
    }

    fn expand(
        &mut self,
        call: &syn::Macro,
        attributes: &[Attribute],
        site: &Site,
    ) -> Result<(TokenStream, Site)> {
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let span = call.path.span();
        let origin = site.origin(span);
        let tokens = match self.macros.get(&name) {
            Some(rules) => rules.expand(&call.tokens).ok_or_else(|| {
                Error::at(&origin, format!("no rule of the macro `{name}!` matches"))
            })?,
            None if HARMLESS_MACROS.contains(&name.as_str()) => TokenStream::new(),
            None => {
                let message =
                    format!("`{name}!` is defined elsewhere, so what it makes is not compared");
                self.notes.push(Note::new(NoteKind::LeftOut, &origin, message));
                TokenStream::new()
            }
        };
        Ok((tokens, Site { invocation: Some(origin), ..site.enter(attributes, span)? }))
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
