//! A registry's macros with parameters, as `const fn`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::constants::{integer_literal, wrap};
use crate::ir::{BinaryOp, DataModel, Expr, Item, Macro, Notation, Primitive, Type, UnaryOp};
use crate::rust::Context;
use crate::rust::names;
use crate::rust::render::Code;

impl Context<'_> {
    /// The type of a macro's parameters and of its result.
    fn macro_type(&self, name: &str) -> &Type {
        self.facts.macro_types.get(name).unwrap_or(&Type::Primitive(Primitive::Int))
    }
}

pub fn emit(context: &Context<'_>, definition: &Macro, code: &mut Code) {
    let item = Item::Macro(definition);
    let mut is_used = vec![false; definition.parameters.len()];
    definition.body.walk(&mut |expr| {
        if let Expr::Parameter(index) = expr {
            is_used[*index] = true;
        }
    });
    let wanted: Vec<_> = (definition.parameters.iter().zip(is_used))
        .map(|(name, is_used)| if is_used { name.clone() } else { format!("_{name}") })
        .collect();
    let parameters = names::parameters(context.api, wanted.iter().map(|name| Some(name.as_str())));
    let ty = context.macro_type(&definition.name);
    let body = Translator { context, ty, parameters: &parameters }.number(&definition.body);

    let name = names::value(&definition.name);
    let ty = context.ty(ty);
    let deprecation = context.deprecation(item);
    // Clippy would have C's conditions rewritten, and they are not ours to change.
    let mut has_test = false;
    definition.body.walk(&mut |expr| has_test |= is_test(expr));
    let allow = has_test.then(|| quote!(#[allow(clippy::all)]));
    code.item(
        &context.docs(item),
        quote!(#deprecation #allow pub const fn #name(#(#parameters: #ty),*) -> #ty { #body }),
    );
}

/// Does all arithmetic in the macro's one type, where C would promote operand by operand.
struct Translator<'a> {
    context: &'a Context<'a>,
    ty: &'a Type,
    parameters: &'a [Ident],
}

impl Translator<'_> {
    fn number(&self, expr: &Expr) -> TokenStream {
        let ty = self.context.ty(self.ty);
        match expr {
            Expr::Integer(value, _) => self.literal(i128::from(*value)),
            Expr::Float(value, _) => self.literal(i128::from(value.0 as i64)),
            Expr::Constant(name) => self.context.constant_as(name, self.ty),
            Expr::Parameter(index) => {
                let name = &self.parameters[*index];
                quote!(#name)
            }
            Expr::Unary(UnaryOp::Plus, operand) => self.number(operand),
            Expr::Unary(UnaryOp::Negate, operand) => {
                let operand = self.number(operand);
                quote!(#ty::wrapping_neg(#operand))
            }
            Expr::Unary(UnaryOp::Complement, operand) => {
                let operand = self.operand(operand);
                quote!(!#operand)
            }
            Expr::Binary(left, op, right) if !is_test(expr) => self.arithmetic(left, *op, right),
            Expr::Unary(UnaryOp::Not, _) | Expr::Binary(..) => {
                let test = self.test(expr);
                quote!((#test) as #ty)
            }
            Expr::Cast(target, operand) => match self.context.convert(quote!(), self.ty, target) {
                cast if cast.is_empty() => self.number(operand),
                cast => {
                    let operand = self.operand(operand);
                    quote!(#operand #cast as #ty)
                }
            },
            Expr::Conditional { test, then, otherwise } => {
                let test = self.test(test);
                let then = self.number(then);
                let otherwise = self.number(otherwise);
                quote!(if #test { #then } else { #otherwise })
            }
            Expr::Call(name, arguments) => {
                let callee = names::value(name);
                let own = self.context.macro_type(name);
                let arguments = arguments.iter().map(|argument| match own == self.ty {
                    true => self.number(argument),
                    false => self.context.convert(self.operand(argument), self.ty, own),
                });
                self.context.convert(quote!(#callee(#(#arguments),*)), own, self.ty)
            }
        }
    }

    fn arithmetic(&self, left: &Expr, op: BinaryOp, right: &Expr) -> TokenStream {
        let primitive = self.context.api.primitive(self.ty);
        // C's unsigned arithmetic wraps, where Rust's operators would panic.
        let wrapping = match op {
            _ if !primitive.is_some_and(Primitive::is_unsigned) => None,
            _ if !uses_parameter(left) && !uses_parameter(right) => None,
            BinaryOp::Add => Some(quote!(wrapping_add)),
            BinaryOp::Subtract => Some(quote!(wrapping_sub)),
            BinaryOp::Multiply => Some(quote!(wrapping_mul)),
            _ => None,
        };
        if let Some(method) = wrapping {
            let ty = self.context.ty(self.ty);
            let left = self.number(left);
            let right = self.number(right);
            return quote!(#ty::#method(#left, #right));
        }
        let left = match left {
            Expr::Binary(_, inner, _) if *inner == op && op == BinaryOp::BitOr => self.number(left),
            _ => self.operand(left),
        };
        let op = operator(op);
        let right = self.operand(right);
        quote!(#left #op #right)
    }

    /// The expression as a `bool`.
    fn test(&self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Unary(UnaryOp::Not, operand) => {
                let operand = self.operand(operand);
                quote!(#operand == 0)
            }
            Expr::Binary(left, op @ (BinaryOp::And | BinaryOp::Or), right) => {
                let left = self.test(left);
                let op = operator(*op);
                let right = self.test(right);
                quote!((#left) #op (#right))
            }
            Expr::Binary(left, op, right) if is_test(expr) => {
                let left = self.operand(left);
                let op = operator(*op);
                let right = self.operand(right);
                quote!(#left #op #right)
            }
            _ => {
                let operand = self.operand(expr);
                quote!(#operand != 0)
            }
        }
    }

    /// The expression, in parentheses unless it binds more tightly than any operator.
    fn operand(&self, expr: &Expr) -> TokenStream {
        let tokens = self.number(expr);
        match syn::parse2(tokens.clone()) {
            Ok(syn::Expr::Lit(_) | syn::Expr::Path(_) | syn::Expr::Call(_)) => tokens,
            _ => quote!((#tokens)),
        }
    }

    fn literal(&self, value: i128) -> TokenStream {
        let primitive = self.context.api.primitive(self.ty).unwrap_or(Primitive::Int);
        integer_literal(wrap(value, primitive, DataModel::Lp64), Notation::Decimal)
    }
}

fn is_test(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(_, op, _) if crate::rust::expressions::is_test(*op))
}

fn uses_parameter(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |expr| found |= matches!(expr, Expr::Parameter(_)));
    found
}

/// Rust spells each binary operator as C does.
fn operator(op: BinaryOp) -> TokenStream {
    op.symbol().parse().unwrap_or_default()
}
