//! The integer expressions of a header's macros. Each operation is done in the type that C gives it.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Context, names, primitive_name};
use crate::ir::{BinaryOp, DataModel, Expr, Primitive, Type, UnaryOp};
use crate::read::c::common_type;

const INT: Type = Type::Primitive(Primitive::Int);

/// Rust code, with its C type.
pub struct Typed {
    pub ty: Type,
    form: Form,
}

enum Form {
    /// It takes whatever type its place asks for, so a conversion needs no cast.
    Literal(u64),
    Code(TokenStream),
}

pub struct Expressions<'a> {
    pub context: &'a Context<'a>,
    /// The name and type of each of the macro's parameters.
    pub parameters: Vec<(Ident, Type)>,
}

/// The code, in brackets unless it binds more tightly than any operator.
fn operand(code: TokenStream) -> TokenStream {
    use syn::Expr::{Call, Field, Lit, Paren, Path};
    match syn::parse2(code.clone()) {
        Ok(Lit(_) | Path(_) | Call(_) | Field(_) | Paren(_)) => code,
        _ => quote!((#code)),
    }
}

impl Expressions<'_> {
    pub fn translate(&self, expr: &Expr) -> Typed {
        let code = |ty, code| Typed { ty, form: Form::Code(code) };
        match expr {
            Expr::Integer(value, ty) => {
                Typed { ty: Type::Primitive(*ty), form: Form::Literal(*value) }
            }
            Expr::Parameter(position) => {
                let (name, ty) = &self.parameters[*position];
                code(ty.clone(), quote!(#name))
            }
            Expr::Constant(name) => {
                let constant = self.context.api.constants.get(name);
                let own = constant.map_or(INT, |constant| self.context.constant_type(constant));
                // An enumerator is an `int` in C, whatever the type of its enum.
                let in_c = constant.map_or(INT, |constant| Type::Primitive(constant.c_type));
                let name = names::value(name);
                code(in_c.clone(), self.convert(code(own, quote!(#name)), &in_c))
            }
            Expr::Cast(ty, inner) => match self.translate(inner) {
                Typed { form: Form::Literal(value), .. }
                    if value < 128 && self.primitive(ty) != Primitive::Bool =>
                {
                    Typed { ty: ty.clone(), form: Form::Literal(value) }
                }
                inner => code(ty.clone(), self.convert_pinned(inner, ty)),
            },
            Expr::Unary(UnaryOp::Not, _) => code(INT, self.as_int(expr)),
            Expr::Binary(_, op, _) if is_test(*op) => code(INT, self.as_int(expr)),
            Expr::Unary(op, inner) => {
                let inner = self.translate(inner);
                let ty = self.common(&inner.ty, &INT);
                let name = self.context.ty(&ty);
                let inner = self.convert_pinned(inner, &ty);
                let result = match op {
                    UnaryOp::Negate if self.primitive(&ty).is_unsigned() => {
                        quote!(#name::wrapping_neg(#inner))
                    }
                    UnaryOp::Negate | UnaryOp::Complement => {
                        let sign = if *op == UnaryOp::Negate { quote!(-) } else { quote!(!) };
                        let inner = operand(inner);
                        quote!(#sign #inner)
                    }
                    UnaryOp::Plus | UnaryOp::Not => inner,
                };
                code(ty, result)
            }
            Expr::Binary(left, op, right) => self.arithmetic(left, *op, right),
            Expr::Conditional { test, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|branch| self.translate(branch));
                let ty = self.common(&then.ty, &otherwise.ty);
                let test = self.test(test);
                let [then, otherwise] = self.convert_both(then, otherwise, &ty);
                code(ty, quote!(if #test { #then } else { #otherwise }))
            }
            // The reader expands other macros, and takes no floats.
            Expr::Float(..) | Expr::Call(..) => Typed { ty: INT, form: Form::Literal(0) },
        }
    }

    /// The value as C would convert it to `to`.
    pub fn convert(&self, value: Typed, to: &Type) -> TokenStream {
        let context = self.context;
        let target = self.primitive(to);
        let code = match value.form {
            Form::Literal(number) if target == Primitive::Bool => {
                return if number == 0 { quote!(false) } else { quote!(true) };
            }
            Form::Literal(number) => {
                let fits = |model| target.range(model).contains(&number.into());
                let text = if number > 0xFF { format!("{number:#X}") } else { number.to_string() };
                let literal = text.parse().unwrap_or_else(|_| Literal::u64_unsuffixed(number));
                let name = context.ty(&Type::Primitive(target));
                let fitting = DataModel::ALL.into_iter().all(fits);
                let wide = Literal::u64_suffixed(number);
                return context
                    .wrap(to, if fitting { quote!(#literal) } else { quote!(#wide as #name) });
            }
            Form::Code(code) => code,
        };
        let is_same = primitive_name(self.primitive(&value.ty)) == primitive_name(target)
            && context.newtype(&value.ty) == context.newtype(to);
        match () {
            _ if is_same => code,
            _ if target == Primitive::Bool => {
                let number = context.unwrap(&value.ty, operand(code));
                quote!(#number != 0)
            }
            _ => context.convert(operand(code), &value.ty, to),
        }
    }

    /// As [`Self::convert`], for a place that does not tell Rust which type a literal has.
    fn convert_pinned(&self, value: Typed, to: &Type) -> TokenStream {
        let is_literal = matches!(value.form, Form::Literal(_));
        let code = self.convert(value, to);
        let name = self.context.ty(to);
        let is_bare = syn::parse2::<syn::LitInt>(code.clone()).is_ok();
        if is_literal && is_bare && *to != INT { quote!(#code as #name) } else { code }
    }

    fn convert_both(&self, first: Typed, second: Typed, to: &Type) -> [TokenStream; 2] {
        let first = match second.form {
            Form::Literal(_) => self.convert_pinned(first, to),
            Form::Code(_) => self.convert(first, to),
        };
        [first, self.convert(second, to)]
    }

    fn primitive(&self, ty: &Type) -> Primitive {
        self.context.api.primitive(ty).unwrap_or(Primitive::Int)
    }

    /// The type of C's usual conversions. It keeps a typedef's name where it can.
    fn common(&self, left: &Type, right: &Type) -> Type {
        let model = self.context.api.import.as_ref().map_or(DataModel::Lp64, |import| import.model);
        let common = common_type(model, self.primitive(left), self.primitive(right));
        let is_common =
            |ty: &&Type| self.primitive(ty) == common && self.context.newtype(ty).is_none();
        [left, right].into_iter().find(is_common).cloned().unwrap_or(Type::Primitive(common))
    }

    fn arithmetic(&self, left: &Expr, op: BinaryOp, right: &Expr) -> Typed {
        let continues_chain =
            op == BinaryOp::BitOr && matches!(left, Expr::Binary(_, BinaryOp::BitOr, _));
        let [left, right] = [left, right].map(|side| self.translate(side));
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let ty = self.common(&left.ty, if is_shift { &INT } else { &right.ty });
        let needs_no_brackets = continues_chain && left.ty == ty;
        let [left, right] = if is_shift {
            let count_type = self.common(&right.ty, &INT);
            [self.convert_pinned(left, &ty), self.convert(right, &count_type)]
        } else {
            self.convert_both(left, right, &ty)
        };
        // C's unsigned arithmetic wraps, where Rust's operators would panic.
        let wrapping = match op {
            _ if !self.primitive(&ty).is_unsigned() => None,
            BinaryOp::Add => Some(quote!(wrapping_add)),
            BinaryOp::Subtract => Some(quote!(wrapping_sub)),
            BinaryOp::Multiply => Some(quote!(wrapping_mul)),
            _ => None,
        };
        let name = self.context.ty(&ty);
        let code = match wrapping {
            Some(method) => quote!(#name::#method(#left, #right)),
            None if needs_no_brackets => binary(left, op, operand(right)),
            None => binary(operand(left), op, operand(right)),
        };
        Typed { ty, form: Form::Code(code) }
    }

    fn as_int(&self, condition: &Expr) -> TokenStream {
        let test = self.test(condition);
        quote!((#test) as c_int)
    }

    /// The expression as a `bool`.
    fn test(&self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Unary(UnaryOp::Not, inner) => {
                let inner = self.test(inner);
                quote!(!(#inner))
            }
            Expr::Binary(left, op @ (BinaryOp::And | BinaryOp::Or), right) => {
                binary(operand(self.test(left)), *op, operand(self.test(right)))
            }
            Expr::Binary(left, op, right) if is_test(*op) => {
                let [left, right] = [left, right].map(|side| self.translate(side));
                let ty = self.common(&left.ty, &right.ty);
                let [left, right] = self.convert_both(left, right, &ty).map(operand);
                binary(left, *op, right)
            }
            _ => self.convert(self.translate(expr), &Type::Primitive(Primitive::Bool)),
        }
    }
}

pub fn is_test(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Less | Greater | LessOrEqual | GreaterOrEqual | Equal | NotEqual | And | Or)
}

/// Rust spells each binary operator as C does.
fn binary(left: TokenStream, op: BinaryOp, right: TokenStream) -> TokenStream {
    let op: TokenStream = op.symbol().parse().unwrap_or_default();
    quote!(#left #op #right)
}
