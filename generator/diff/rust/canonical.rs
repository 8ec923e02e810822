//! Gives types and values one spelling for each meaning, so that they can be compared as tokens.
//!
//! Aliases and constants are written out, paths become the names that both sides agree on, and
//! generic parameters are numbered.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Expr, GenericArgument, GenericParam, Generics, Item, Lifetime, Path, PathArguments, Type,
};

use super::external::external_name;
use super::fold::fold;
use super::outline::{is_mark, leaves};
use super::resolve::{MAX_CHAIN, Namespace, Target};
use super::snippet::{Form, Snippet};
use super::surface::Surface;
use super::tree::{DefinitionId, ModuleId, Placed, head};

/// Tokens in all aliases and constants, each counted whenever it is written out.
const MAX_WRITTEN_OUT: usize = 5_000_000;

/// What the spellings of one output share.
pub struct Speller<'a> {
    pub surface: &'a Surface<'a>,
    /// The aliases without parameters, and the constants, that have been written out.
    written: RefCell<HashMap<DefinitionId, Written>>,
    tokens_written: Cell<usize>,
}

#[derive(Clone)]
struct Written {
    tokens: TokenStream,
    length: usize,
    mentioned: Vec<DefinitionId>,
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

    /// The scope of a definition whose parameters stand for `arguments`, which are spelled already.
    fn inside(&self, id: DefinitionId, arguments: &PathArguments) -> Option<Self> {
        let Placed { item, module, .. } = &self.speller.surface.resolver.tree.definitions[id];
        if self.speller.is_exhausted() {
            return None;
        }
        let mut inner = Self { depth: self.depth, ..self.speller.scope(*module) };
        let given = match arguments {
            PathArguments::AngleBracketed(list) => Vec::from_iter(&list.args),
            _ => Vec::new(),
        };
        let (lifetimes, others): (Vec<_>, Vec<_>) = given
            .into_iter()
            .partition(|argument| matches!(argument, GenericArgument::Lifetime(_)));
        let mut lifetimes = lifetimes.into_iter().map(ToTokens::to_token_stream);
        let mut others = others.into_iter().map(ToTokens::to_token_stream);
        for parameter in head(item)?.generics.into_iter().flat_map(|generics| &generics.params) {
            let meaning = match parameter {
                GenericParam::Lifetime(_) => lifetimes.next().or_else(|| Some(quote!('_))),
                _ => others.next().or_else(|| inner.default_of(parameter)),
            };
            inner.meanings.extend(meaning.map(|meaning| (parameter_name(parameter), meaning)));
        }
        Some(inner)
    }

    /// The type that an alias stands for, or the value of a constant.
    fn write_out(&mut self, id: DefinitionId, arguments: &PathArguments) -> Option<TokenStream> {
        let speller = self.speller;
        let known = speller.written.borrow().get(&id).filter(|_| arguments.is_none()).cloned();
        let written = match known {
            Some(written) => written,
            None => {
                let mut inner = self.inside(id, arguments)?;
                let tokens = match speller.surface.resolver.tree.item(id) {
                    Item::Type(alias) => inner.type_tokens(&alias.ty),
                    Item::Const(constant) => inner.value_tokens(&constant.expr),
                    _ => return None,
                };
                let length = leaves(tokens.clone()).count();
                let written = Written { tokens, length, mentioned: inner.mentioned };
                if arguments.is_none() {
                    speller.written.borrow_mut().insert(id, written.clone());
                }
                written
            }
        };
        speller.tokens_written.set(speller.tokens_written.get() + written.length);
        self.mentioned.extend(written.mentioned);
        (!speller.is_exhausted()).then_some(written.tokens)
    }

    /// What a whole path is replaced with, if it names a parameter, an alias or a constant.
    fn replacement(&mut self, path: &Path, namespace: Namespace) -> Option<TokenStream> {
        if let Some(meaning) =
            path.get_ident().and_then(|name| self.meanings.get(&name.to_string()))
        {
            return Some(meaning.clone());
        }
        let resolver = &self.speller.surface.resolver;
        let (Target::Definition(id), length) = resolver.path(self.module, path, namespace)? else {
            return None;
        };
        if length < path.segments.len()
            || !matches!(resolver.tree.item(id), Item::Type(_) | Item::Const(_))
        {
            return None;
        }
        let mut arguments = path.segments.last()?.arguments.clone();
        self.visit_path_arguments_mut(&mut arguments);
        self.write_out(id, &arguments)
    }

    /// So that a parameter which is added with a default leaves the uses of its type as they were.
    fn drop_default_arguments(&mut self, id: DefinitionId, arguments: &mut PathArguments) {
        let item = self.speller.surface.resolver.tree.item(id);
        let Some(generics) = head(item).and_then(|head| head.generics) else { return };
        let Some(mut inner) = (!arguments.is_none()).then(|| self.inside(id, arguments)).flatten()
        else {
            return;
        };
        let PathArguments::AngleBracketed(list) = arguments else { return };
        let parameters =
            generics.params.iter().filter(|own| !matches!(own, GenericParam::Lifetime(_)));
        let given = list.args.iter().filter(|own| !matches!(own, GenericArgument::Lifetime(_)));
        let is_default = parameters.zip(given).map(|(parameter, argument)| {
            let default = inner.default_of(parameter).map(|default| default.to_string());
            default == Some(argument.to_token_stream().to_string())
        });
        let defaults = Vec::from_iter(is_default).into_iter().rev().take_while(|&is| is).count();
        list.args = list.args.iter().take(list.args.len() - defaults).cloned().collect();
        if list.args.is_empty() {
            *arguments = PathArguments::None;
        }
    }

    /// Runs `visit` a level deeper, unless that is past the limit.
    fn deeper(&mut self, visit: impl FnOnce(&mut Self)) {
        if self.depth == MAX_CHAIN {
            return self.speller.tokens_written.set(MAX_WRITTEN_OUT + 1);
        }
        self.depth += 1;
        visit(self);
        self.depth -= 1;
    }

    fn spell_type(&mut self, ty: &mut Type) {
        if let Type::Path(syn::TypePath { qself: None, path, .. }) = ty
            && let Some(tokens) = self.replacement(path, Namespace::Types)
        {
            *ty = Type::Verbatim(tokens);
            return;
        }
        visit_mut::visit_type_mut(self, ty);
        match ty {
            Type::Group(syn::TypeGroup { elem, .. }) => *ty = (**elem).clone(),
            Type::Reference(reference) => drop(reference.lifetime.take_if(|own| own.ident == "_")),
            Type::Tuple(tuple) if tuple.elems.len() > 1 => _ = tuple.elems.pop_punct(),
            Type::FnPtr(function) => {
                function.inputs.iter_mut().for_each(|input| input.name = None);
                if function.variadic.is_none() {
                    function.inputs.pop_punct();
                }
            }
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
            | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
                let mut sorted = Vec::from_iter(std::mem::take(bounds));
                sorted.sort_by_cached_key(|bound| {
                    (
                        matches!(bound, syn::TypeParamBound::Lifetime(_)),
                        bound.to_token_stream().to_string(),
                    )
                });
                *bounds = sorted.into_iter().collect();
            }
            _ => {}
        }
    }

    fn spell_value(&mut self, value: &mut Expr) {
        if let Expr::Path(syn::ExprPath { qself: None, path, .. }) = value
            && !path.is_ident("Self")
            && let Some(tokens) = self.replacement(path, Namespace::Values)
        {
            // Only a number can be folded further.
            *value = match syn::parse2(tokens.clone()) {
                Ok(lit) => Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit }),
                Err(_) => Expr::Verbatim(tokens),
            };
            return;
        }
        visit_mut::visit_expr_mut(self, value);
        fold(value);
    }
}

impl VisitMut for Scope<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        self.deeper(|scope| scope.spell_type(ty));
    }

    fn visit_expr_mut(&mut self, value: &mut Expr) {
        self.deeper(|scope| scope.spell_value(value));
    }

    fn visit_path_mut(&mut self, path: &mut Path) {
        path.segments
            .iter_mut()
            .for_each(|segment| self.visit_path_arguments_mut(&mut segment.arguments));
        let Some(first) = path.segments.first_mut() else { return };
        if let Some(meaning) = self.meanings.get(&first.ident.to_string()) {
            // Such as `T::Item`. `Self` stays, as no one word stands for it.
            if let (true, Ok(name)) = (first.ident != "Self", syn::parse2(meaning.clone())) {
                first.ident = name;
            }
            return;
        }
        let surface = self.speller.surface;
        let Some((target, length)) = surface.resolver.path(self.module, path, Namespace::Types)
        else {
            return;
        };
        let mut arguments = path.segments[length - 1].arguments.clone();
        let name = match target {
            Target::Definition(id) => {
                self.mentioned.push(id);
                self.drop_default_arguments(id, &mut arguments);
                surface.name(id)
            }
            Target::External(segments) => external_name(&segments),
            Target::Module(_) => return,
        };
        let words =
            name.split("::").filter(|word| !word.is_empty()).map(|word| format_ident!("{word}"));
        let mut renamed =
            Path { leading_colon: None, segments: words.map(syn::PathSegment::from).collect() };
        renamed.segments.last_mut().into_iter().for_each(|last| last.arguments = arguments.clone());
        renamed.segments.extend(path.segments.iter().skip(length).cloned());
        *path = renamed;
    }

    fn visit_path_arguments_mut(&mut self, arguments: &mut PathArguments) {
        visit_mut::visit_path_arguments_mut(self, arguments);
        match arguments {
            PathArguments::AngleBracketed(list) => {
                let is_elided = |own: &GenericArgument| matches!(own, GenericArgument::Lifetime(own) if own.ident == "_");
                let kept = std::mem::take(&mut list.args).into_iter().filter(|own| !is_elided(own));
                list.args = Punctuated::from_iter(kept);
                if list.args.is_empty() {
                    *arguments = PathArguments::None;
                }
            }
            PathArguments::Parenthesized(list) => _ = list.inputs.pop_punct(),
            PathArguments::None => {}
        }
    }

    fn visit_return_type_mut(&mut self, result: &mut syn::ReturnType) {
        visit_mut::visit_return_type_mut(self, result);
        if matches!(result, syn::ReturnType::Type(_, ty) if ty.to_token_stream().to_string() == "()")
        {
            *result = syn::ReturnType::Default;
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        let meaning = self.meanings.get(&lifetime.to_string());
        if let Some(Ok(meaning)) = meaning.cloned().map(syn::parse2) {
            *lifetime = meaning;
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
