//! The public methods of the safe style, read from the generated sources.

use std::fs;
use std::path::Path;

use syn::{Attribute, ImplItem, ImplItemFn, Item, Meta, Type, Visibility};

#[derive(Debug)]
pub struct SafeMethod {
    /// The type, without its parameters.
    pub owner: String,
    pub name: String,
    /// The lines of the doc comment.
    pub doc: Vec<String>,
    pub aliases: Vec<String>,
    pub takes_only_self: bool,
}

impl SafeMethod {
    /// The constant that it asks for, if it is a getter.
    pub fn query(&self) -> Option<&str> {
        self.aliases.first().map(String::as_str).filter(|alias| alias.starts_with("CL_"))
    }

    fn new(owner: String, method: &ImplItemFn) -> Self {
        Self {
            owner,
            name: method.sig.ident.to_string(),
            doc: method.attrs.iter().filter_map(doc_line).collect(),
            aliases: method.attrs.iter().flat_map(aliases).collect(),
            takes_only_self: method.sig.receiver().is_some() && method.sig.inputs.len() == 1,
        }
    }
}

pub fn safe_methods(folder: &Path) -> Vec<SafeMethod> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let mut methods = Vec::new();
    for path in paths {
        let file = syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap();
        collect(&file.items, &mut methods);
    }
    methods
}

fn collect(items: &[Item], methods: &mut Vec<SafeMethod>) {
    for item in items {
        match item {
            Item::Mod(module) => module.content.iter().for_each(|it| collect(&it.1, methods)),
            Item::Impl(block) => {
                let Type::Path(owner) = &*block.self_ty else { continue };
                let owner = &owner.path.segments.last().unwrap().ident;
                for member in &block.items {
                    if let ImplItem::Fn(method) = member
                        && matches!(method.vis, Visibility::Public(_))
                    {
                        methods.push(SafeMethod::new(owner.to_string(), method));
                    }
                }
            }
            _ => {}
        }
    }
}

fn doc_line(attribute: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = &pair.value else {
        return None;
    };
    pair.path.is_ident("doc").then(|| text.value().trim().to_owned())
}

/// The names in `#[doc(alias = "a")]` or `#[doc(alias("a", "b"))]`.
fn aliases(attribute: &Attribute) -> Vec<String> {
    let mut names = Vec::new();
    if attribute.path().is_ident("doc") {
        match attribute.parse_args() {
            Ok(Meta::NameValue(pair)) if pair.path.is_ident("alias") => {
                if let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(name), .. }) = pair.value {
                    names.push(name.value());
                }
            }
            Ok(Meta::List(list)) if list.path.is_ident("alias") => {
                let parser =
                    syn::punctuated::Punctuated::<syn::LitStr, syn::Token![,]>::parse_terminated;
                names.extend(list.parse_args_with(parser).unwrap().iter().map(syn::LitStr::value));
            }
            _ => {}
        }
    }
    names
}
