//! A header's integer macros, as `const fn`.

use quote::quote;

use crate::ir::{Expr, Item, Macro, Primitive, Type};
use crate::rust::expressions::Expressions;
use crate::rust::render::Code;
use crate::rust::{Context, names};

/// A macro's arithmetic is C's, whatever rustc would say of it as Rust.
pub const LINTS: [&str; 4] =
    ["arithmetic_overflow", "unconditional_panic", "unused_comparisons", "unused_parens"];

pub fn emit(context: &Context<'_>, definition: &Macro, code: &mut Code) {
    let item = Item::Macro(definition);
    let uses: Vec<_> =
        (0..definition.parameters.len()).map(|position| Uses::of(definition, position)).collect();
    let wanted: Vec<_> = (definition.parameters.iter().zip(&uses))
        .map(|(name, uses)| if uses.count > 0 { name.clone() } else { format!("_{name}") })
        .collect();
    let idents = names::parameters(context.api, wanted.iter().map(|name| Some(name.as_str())));

    let general =
        context.facts.macro_types.get(&definition.name).unwrap_or(&Type::Primitive(Primitive::Int));
    // An annotation names a typedef. An inferred type is always a primitive.
    let is_annotated = general.name().is_some();
    let types = uses
        .iter()
        .map(|uses| uses.only_cast().filter(|_| !is_annotated).unwrap_or(general).clone());
    let expressions = Expressions { context, parameters: idents.into_iter().zip(types).collect() };
    let body = expressions.translate(&definition.body);
    let returns = body.ty.clone();
    let body = expressions.convert(body, &returns);

    let parameters = expressions.parameters.iter().map(|(name, ty)| {
        let ty = context.ty(ty);
        quote!(#name: #ty)
    });
    let name = names::value(&definition.name);
    let returns = context.ty(&returns);
    code.item(
        &context.docs(item),
        quote! {
            #[allow(clippy::all)]
            #[inline]
            pub const fn #name(#(#parameters),*) -> #returns { #body }
        },
    );
}

/// How a macro's body uses one parameter.
struct Uses<'a> {
    count: usize,
    /// The type of each cast that is applied to the parameter itself.
    casts: Vec<&'a Type>,
}

impl<'a> Uses<'a> {
    fn of(definition: &'a Macro, position: usize) -> Self {
        let parameter = Expr::Parameter(position);
        let mut uses = Self { count: 0, casts: Vec::new() };
        definition.body.walk(&mut |expr| match expr {
            Expr::Cast(ty, inner) if **inner == parameter => uses.casts.push(ty),
            _ => uses.count += usize::from(*expr == parameter),
        });
        uses
    }

    /// The type that every use casts the parameter to, if there is one.
    fn only_cast(&self) -> Option<&'a Type> {
        let first = *self.casts.first()?;
        (self.casts.len() == self.count && self.casts.iter().all(|ty| *ty == first))
            .then_some(first)
    }
}
