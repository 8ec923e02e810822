//! Finds the doc comments of a template's public types and methods, to which the generator may add.

use syn::{Attribute, ImplItem, Item, Type, Visibility};

pub struct Documented {
    /// Such as `Queue` or `Queue::launch`.
    pub path: String,
    /// The byte of the template at which its doc comment ends.
    pub end: usize,
    /// What starts each line of the comment.
    pub marker: &'static str,
}

pub fn find_documented(file: &syn::File) -> Vec<Documented> {
    let mut found = Vec::new();
    for item in &file.items {
        match item {
            Item::Struct(own) => {
                found.extend(documented(own.ident.to_string(), &own.vis, &own.attrs, "///"));
            }
            Item::Impl(block) => {
                let Type::Path(owner) = &*block.self_ty else { continue };
                let Some(owner) = owner.path.segments.last() else { continue };
                for member in &block.items {
                    let ImplItem::Fn(method) = member else { continue };
                    let path = format!("{}::{}", owner.ident, method.sig.ident);
                    found.extend(documented(path, &method.vis, &method.attrs, "    ///"));
                }
            }
            _ => {}
        }
    }
    found
}

fn documented(
    path: String,
    visibility: &Visibility,
    attributes: &[Attribute],
    marker: &'static str,
) -> Option<Documented> {
    let Visibility::Public(_) = visibility else { return None };
    let is_comment =
        |own: &&Attribute| own.path().is_ident("doc") && own.meta.require_name_value().is_ok();
    // Each token of a doc comment has the span of the whole comment.
    let end = attributes.iter().rfind(is_comment)?.pound_token.span.byte_range().end;
    Some(Documented { path, end, marker })
}
