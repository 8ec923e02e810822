//! Walks a type or a value, and puts each part into its one spelling.

use quote::{ToTokens, format_ident};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericArgument, Lifetime, Path, PathArguments, Type};

use super::{MAX_WRITTEN_OUT, Scope};
use crate::diff::rust::external::external_name;
use crate::diff::rust::fold::fold;
use crate::diff::rust::resolve::{MAX_CHAIN, Namespace, Target};

impl Scope<'_> {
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
