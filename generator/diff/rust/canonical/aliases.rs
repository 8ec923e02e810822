//! Writes out what an alias, a constant or a default argument stands for.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, GenericParam, Item, Path, PathArguments};

use super::{Scope, parameter_name};
use crate::diff::rust::outline::leaves;
use crate::diff::rust::resolve::{Namespace, Target};
use crate::diff::rust::tree::{DefinitionId, Placed, head};

#[derive(Clone)]
pub struct Written {
    tokens: TokenStream,
    length: usize,
    mentioned: Vec<DefinitionId>,
}

impl Scope<'_> {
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
    pub(super) fn replacement(&mut self, path: &Path, namespace: Namespace) -> Option<TokenStream> {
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
    pub(super) fn drop_default_arguments(
        &mut self,
        id: DefinitionId,
        arguments: &mut PathArguments,
    ) {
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
}
