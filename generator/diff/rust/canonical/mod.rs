//! Gives types and values one spelling for each meaning, so that they can be compared as tokens.
//!
//! Aliases and constants are written out, paths become the names that both sides agree on, and
//! generic parameters are numbered.

mod aliases;
mod rewrite;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use aliases::Written;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Expr, GenericParam, Generics, Lifetime, Path, Type};

use super::outline::{is_mark, leaves};
use super::snippet::{Form, Snippet};
use super::surface::Surface;
use super::tree::{DefinitionId, ModuleId};

/// Tokens in all aliases and constants, each counted whenever it is written out.
const MAX_WRITTEN_OUT: usize = 5_000_000;

/// What the spellings of one output share.
pub struct Speller<'a> {
    pub surface: &'a Surface<'a>,
    /// The aliases without parameters, and the constants, that have been written out.
    written: RefCell<HashMap<DefinitionId, Written>>,
    tokens_written: Cell<usize>,
}

impl<'a> Speller<'a> {
    pub fn new(surface: &'a Surface<'a>) -> Self {
        Self { surface, written: RefCell::default(), tokens_written: Cell::new(0) }
    }

    pub fn scope(&self, module: ModuleId) -> Scope<'_> {
        Scope {
            speller: self,
            module,
            meanings: HashMap::new(),
            numbered: 0,
            depth: 0,
            mentioned: Vec::new(),
        }
    }

    /// Whether a cycle, or aliases that double at each step, cut the writing out short.
    pub fn is_exhausted(&self) -> bool {
        self.tokens_written.get() > MAX_WRITTEN_OUT
    }
}

/// A place in the code, with the generic parameters that are known there.
#[derive(Clone)]
pub struct Scope<'a> {
    speller: &'a Speller<'a>,
    module: ModuleId,
    /// What `Self`, each generic parameter and each lifetime (with its quote) is spelled as.
    meanings: HashMap<String, TokenStream>,
    numbered: usize,
    depth: usize,
    /// The output's own types and traits that have been spelled here.
    pub mentioned: Vec<DefinitionId>,
}

impl Scope<'_> {
    /// Numbers the parameters. A lifetime that `uses` has only once constrains nothing, and is elided.
    pub fn declare(&mut self, generics: &Generics, uses: &dyn ToTokens) {
        for parameter in &generics.params {
            let GenericParam::Lifetime(own) = parameter else {
                self.numbered += 1;
                let number = format_ident!("T{}", self.numbered);
                self.meanings.insert(parameter_name(parameter), number.into_token_stream());
                continue;
            };
            let where_clause = &generics.where_clause;
            let name = match count_uses(&own.lifetime, quote!(#generics #where_clause #uses)) {
                ..=2 => "'_".to_owned(),
                _ => {
                    let is_named = |own: &&TokenStream| own.to_string().starts_with("'l");
                    format!("'l{}", 1 + self.meanings.values().filter(is_named).count())
                }
            };
            let lifetime = Lifetime::new(&name, Span::call_site());
            self.meanings.insert(own.lifetime.to_string(), lifetime.into_token_stream());
        }
    }

    pub fn declare_self(&mut self, ty: &Type) {
        let spelled = self.type_tokens(ty);
        self.meanings.insert("Self".to_owned(), spelled);
    }

    /// Each bound by itself, wherever it was written.
    pub fn bounds(&mut self, generics: &Generics) -> BTreeSet<Snippet> {
        let mut predicates = Vec::new();
        for parameter in &generics.params {
            let predicate = match parameter {
                GenericParam::Type(syn::TypeParam { ident, bounds, .. }) if !bounds.is_empty() => {
                    quote!(#ident: #bounds)
                }
                GenericParam::Lifetime(own) if !own.bounds.is_empty() => quote!(#own),
                _ => continue,
            };
            predicates.extend(syn::parse2::<syn::WherePredicate>(predicate));
        }
        predicates
            .extend(generics.where_clause.iter().flat_map(|clause| clause.predicates.clone()));
        let mut all = BTreeSet::new();
        for mut predicate in predicates {
            self.visit_where_predicate_mut(&mut predicate);
            match predicate {
                syn::WherePredicate::Type(syn::PredicateType {
                    lifetimes,
                    bounded_ty,
                    bounds,
                    ..
                }) => {
                    let each = bounds.iter().map(|bound| quote!(#lifetimes #bounded_ty: #bound));
                    all.extend(each.map(|bound| Snippet::new(Form::Bound, bound)));
                }
                other => drop(all.insert(Snippet::new(Form::Bound, other))),
            }
        }
        all
    }

    pub fn ty(&mut self, ty: &Type) -> Snippet {
        Snippet::new(Form::Type, self.type_tokens(ty))
    }

    pub fn type_tokens(&mut self, ty: &Type) -> TokenStream {
        let mut ty = ty.clone();
        self.visit_type_mut(&mut ty);
        ty.into_token_stream()
    }

    pub fn path_tokens(&mut self, path: &Path) -> TokenStream {
        let mut path = path.clone();
        self.visit_path_mut(&mut path);
        path.into_token_stream()
    }

    pub fn value(&mut self, value: &Expr) -> Snippet {
        Snippet::new(Form::Expression, self.value_tokens(value))
    }

    fn value_tokens(&mut self, value: &Expr) -> TokenStream {
        let mut value = value.clone();
        self.visit_expr_mut(&mut value);
        value.into_token_stream()
    }

    /// What a generic parameter is if no argument is given for it.
    pub fn default_of(&mut self, parameter: &GenericParam) -> Option<TokenStream> {
        match parameter {
            GenericParam::Type(own) => own.default.as_ref().map(|(_, ty)| self.type_tokens(ty)),
            GenericParam::Const(own) => {
                own.default.as_ref().map(|(_, value)| self.value_tokens(value))
            }
            GenericParam::Lifetime(_) => None,
        }
    }
}

pub fn parameter_name(parameter: &GenericParam) -> String {
    match parameter {
        GenericParam::Lifetime(own) => own.lifetime.to_string(),
        GenericParam::Type(own) => own.ident.to_string(),
        GenericParam::Const(own) => own.ident.to_string(),
    }
}

fn count_uses(lifetime: &Lifetime, tokens: TokenStream) -> usize {
    let tokens: Vec<_> = leaves(tokens).collect();
    let is_use = |pair: &&[TokenTree]| {
        is_mark(&pair[0], '\'')
            && matches!(&pair[1], TokenTree::Ident(name) if *name == lifetime.ident)
    };
    tokens.windows(2).filter(is_use).count()
}
