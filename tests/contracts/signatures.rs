//! The public methods of generated code.

use clbind::Bindings;
use syn::visit::Visit;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Method {
    pub owner: String,
    pub name: String,
    /// On one line.
    pub signature: String,
}

pub fn public_methods(bindings: &Bindings) -> Vec<Method> {
    let mut collector = Collector::default();
    collector.visit_file(&syn::parse_file(bindings.source().unwrap()).unwrap());
    collector.0
}

/// The signature of the public method `name`. There must not be several.
#[track_caller]
pub fn signature(bindings: &Bindings, name: &str) -> Option<String> {
    let mut found = public_methods(bindings).into_iter().filter(|method| method.name == name);
    let method = found.next()?;
    assert_eq!(found.next(), None, "there are several methods called {name}");
    Some(method.signature)
}

#[derive(Default)]
struct Collector(Vec<Method>);

impl Visit<'_> for Collector {
    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let syn::Type::Path(owner) = &*block.self_ty else { return };
        let owner = &owner.path.segments.last().unwrap().ident;
        for item in &block.items {
            if let syn::ImplItem::Fn(method) = item
                && matches!(method.vis, syn::Visibility::Public(_))
            {
                self.0.push(Method {
                    owner: owner.to_string(),
                    name: method.sig.ident.to_string(),
                    signature: on_one_line(&method.sig),
                });
            }
        }
    }
}

fn on_one_line(signature: &syn::Signature) -> String {
    let text = prettyplease::unparse(&syn::parse_quote!(pub #signature {}));
    let words: Vec<_> = text.split_whitespace().filter(|word| *word != "{}").collect();
    words.join(" ").replace("( ", "(").replace(", )", ")")
}
