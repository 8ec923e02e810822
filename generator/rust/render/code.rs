//! Items, each formatted on its own so that docs and blank lines can stand between them.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::Docs;
use super::comment::restore_comments;
use crate::diagnostic::{Error, Result};

/// Formatted items. Tokens that do not parse are a fault of clbind's, reported by [`Self::finish`].
#[derive(Default)]
pub struct Code {
    text: String,
    failure: Option<Error>,
}

impl Code {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.failure.is_none()
    }

    /// Adds an item. Several items in `tokens` stand together, with no blank line between.
    pub fn item(&mut self, docs: &Docs, tokens: TokenStream) {
        let text = self.format(tokens);
        self.push(docs, "///", &text);
    }

    /// Adds `attributes pub const name: ty = value;`.
    ///
    /// Most items are a constant with a type's name and a literal, and need no parse.
    pub fn constant(
        &mut self,
        docs: &Docs,
        attributes: TokenStream,
        name: &Ident,
        ty: TokenStream,
        value: TokenStream,
    ) {
        let (Some(TokenTree::Ident(ty)), Some(TokenTree::Literal(literal)), true) =
            (only_token(&ty), only_token(&value), attributes.is_empty())
        else {
            return self.item(docs, quote!(#attributes pub const #name: #ty = #value;));
        };
        let item = syn::ItemConst {
            attrs: Vec::new(),
            vis: syn::Visibility::Public(Default::default()),
            modifiers: Default::default(),
            const_token: Default::default(),
            ident: name.clone(),
            generics: Default::default(),
            colon_token: Default::default(),
            ty: Box::new(syn::Type::Path(syn::TypePath {
                attrs: Vec::new(),
                qself: None,
                path: ty.into(),
            })),
            eq_token: Default::default(),
            expr: Box::new(syn::Expr::Lit(syn::ExprLit {
                attrs: Vec::new(),
                lit: syn::Lit::new(literal),
            })),
            semi_token: Default::default(),
        };
        self.push(docs, "///", &unparse(vec![syn::Item::Const(item)]));
    }

    /// Adds `header { members }`: an `impl`, a `trait`, an `extern` block, a struct or a union.
    pub fn block(&mut self, docs: &Docs, header: TokenStream, members: Members) {
        let Members(members) = members;
        let mut text = self.format(quote!(#header {}));
        if !members.text.is_empty() {
            text.truncate(text.trim_end().trim_end_matches('}').len());
            text = format!("{text}\n{}}}\n", members.text);
        }
        self.failure = self.failure.take().or(members.failure);
        self.push(docs, "///", &text);
    }

    /// Adds source text as it is, such as a template with its comments.
    pub fn verbatim(&mut self, text: &str) {
        self.push(&Docs::none(), "", text);
    }

    /// Adds a template without the `//!` comment that tells our own readers what it is.
    pub fn template(&mut self, template: &str) {
        let is_preamble = |line: &&str| line.starts_with("//!") || line.trim().is_empty();
        let preamble: usize =
            template.split_inclusive('\n').take_while(is_preamble).map(str::len).sum();
        self.verbatim(&template[preamble..]);
    }

    pub fn append(&mut self, other: Self) {
        self.verbatim(&other.text);
        self.failure = self.failure.take().or(other.failure);
    }

    /// Appends with no blank line between.
    pub fn append_close(&mut self, other: Self) {
        self.text.push_str(&other.text);
        self.failure = self.failure.take().or(other.failure);
    }

    pub fn finish(self) -> Result<String> {
        self.failure.map_or(Ok(self.text), Err)
    }

    fn push(&mut self, docs: &Docs, doc_marker: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        docs.write(&mut self.text, doc_marker);
        self.text.push_str(text.trim_end());
        self.text.push('\n');
    }

    fn format(&mut self, tokens: TokenStream) -> String {
        // Parsing a shared stream copies it, which only a debug build pays for a better message.
        let shown = if cfg!(debug_assertions) { tokens.clone() } else { TokenStream::new() };
        match syn::parse2::<syn::File>(tokens) {
            Ok(file) => restore_comments(unparse(file.items)),
            Err(cause) => {
                let message = format!("clbind made code that is not Rust ({cause}) {shown}");
                self.failure.get_or_insert(Error::new(message));
                String::new()
            }
        }
    }
}

fn only_token(tokens: &TokenStream) -> Option<TokenTree> {
    let mut trees = tokens.clone().into_iter();
    trees.next().filter(|_| trees.next().is_none())
}

fn unparse(items: Vec<syn::Item>) -> String {
    prettyplease::unparse(&syn::File { shebang: None, frontmatter: None, attrs: Vec::new(), items })
}

/// What stands between the braces of a [`Code::block`].
#[derive(Default)]
pub struct Members(Code);

impl Members {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a function, constant or type to an `impl`.
    pub fn associated(&mut self, docs: &Docs, tokens: TokenStream) {
        let text = self.inside(quote!(impl T { #tokens }));
        self.0.push(docs, "    ///", &text);
    }

    /// Adds an item that is formatted already.
    #[cfg(feature = "libclang")]
    pub fn verbatim(&mut self, text: &str) {
        let mut indented = String::new();
        super::push_indented(&mut indented, text);
        self.0.verbatim(&indented);
    }

    /// Adds a function or static to an `extern` block.
    pub fn foreign(&mut self, docs: &Docs, tokens: TokenStream) {
        let text = self.inside(quote!(extern { #tokens }));
        self.0.push(docs, "    ///", &text);
    }

    /// Adds a field. Fields have no blank lines between them.
    pub fn field(&mut self, docs: &Docs, tokens: TokenStream) {
        let text = self.inside(quote!(struct T { #tokens }));
        docs.write(&mut self.0.text, "    ///");
        self.0.text.push_str(&text);
    }

    /// Formats a block whose braces are on its first and last line, and gives the lines between.
    fn inside(&mut self, block: TokenStream) -> String {
        let text = self.0.format(block);
        let body = text.split_once('\n').and_then(|(_, rest)| rest.strip_suffix("}\n"));
        body.unwrap_or("").to_owned()
    }
}
