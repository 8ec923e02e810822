//! Cuts generated code down to what its user sees: declarations, with no bodies and no docs.

use syn::{Attribute, ForeignItem, ImplItem, Item};

use crate::diagnostic::{Error, Result};

const TELLING_ATTRIBUTES: [&str; 4] = ["deprecated", "derive", "link_name", "repr"];

pub fn outline(code: &str) -> Result<String> {
    let mut file = syn::parse_file(code)
        .map_err(|cause| Error::new(format!("clbind made invalid Rust: {cause}")))?;
    file.items.retain(is_telling);
    file.items.iter_mut().for_each(strip);
    let text = prettyplease::unparse(&file);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("///"));
    let line = |line: &str| match line.strip_suffix(" {}") {
        Some(signature) if !line.starts_with("impl") => format!("{signature};\n"),
        _ => format!("{line}\n"),
    };
    Ok(lines.map(line).collect())
}

/// Not so assertions, uses of macros, and the traits of the runtime.
fn is_telling(item: &Item) -> bool {
    match item {
        Item::Const(constant) => constant.ident != "_",
        Item::Macro(_) => false,
        Item::Impl(block) => block.trait_.as_ref().is_none_or(|(path, _)| {
            path.segments
                .last()
                .is_some_and(|last| last.ident == "Default" || last.ident == "Debug")
        }),
        _ => true,
    }
}

fn strip(item: &mut Item) {
    match item {
        Item::Fn(function) => {
            keep_telling(&mut function.attrs);
            function.block.stmts.clear();
        }
        Item::Struct(definition) => keep_telling(&mut definition.attrs),
        Item::Impl(block) if block.trait_.is_some() => block.items.clear(),
        Item::Impl(block) => {
            for member in &mut block.items {
                match member {
                    ImplItem::Fn(method) => {
                        keep_telling(&mut method.attrs);
                        method.block.stmts.clear();
                    }
                    ImplItem::Const(constant) => keep_telling(&mut constant.attrs),
                    _ => {}
                }
            }
        }
        Item::ForeignMod(block) => {
            keep_telling(&mut block.attrs);
            for member in &mut block.items {
                if let ForeignItem::Fn(function) = member {
                    keep_telling(&mut function.attrs);
                }
            }
        }
        _ => {}
    }
}

fn keep_telling(attributes: &mut Vec<Attribute>) {
    attributes.retain(|own| TELLING_ATTRIBUTES.iter().any(|name| own.path().is_ident(name)));
}
