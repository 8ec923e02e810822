//! Works out constant expressions, so that `0x10` and `1 << 4` are the same value.

use proc_macro2::Literal;
use quote::ToTokens;
use syn::{BinOp, Expr, Lit, UnOp};

/// Simplifies an expression whose operands are simplified already. What it cannot work out stays.
pub fn fold(value: &mut Expr) {
    let literal = match value {
        Expr::Group(syn::ExprGroup { expr, .. }) => return *value = (**expr).clone(),
        Expr::Call(syn::ExprCall { args: list, .. })
        | Expr::Array(syn::ExprArray { elems: list, .. }) => {
            list.pop_punct();
            None
        }
        Expr::Lit(syn::ExprLit { lit: Lit::Float(number), .. }) => {
            let number = number.base10_parse::<f64>().ok().filter(|number| number.is_finite());
            number.map(Literal::f64_unsuffixed)
        }
        _ => integer(value).map(Literal::i128_unsuffixed),
    };
    if let Some(literal) = literal {
        *value = Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit: Lit::new(literal) });
    }
}

fn integer(value: &Expr) -> Option<i128> {
    match value {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Paren(inner) => integer(&inner.expr),
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => integer(expr)?.checked_neg(),
        Expr::Cast(cast) => {
            let keeps_31_bits = matches!(
                cast.ty.to_token_stream().to_string().as_str(),
                "i32" | "u32" | "i64" | "u64" | "isize" | "usize" | "_"
            );
            integer(&cast.expr).filter(|&number| keeps_31_bits && (0..1 << 31).contains(&number))
        }
        Expr::Binary(binary) => {
            let left = integer(&binary.left)?;
            let right = integer(&binary.right)?;
            match binary.op {
                BinOp::Add(_) => left.checked_add(right),
                BinOp::Sub(_) => left.checked_sub(right),
                BinOp::Mul(_) => left.checked_mul(right),
                BinOp::BitOr(_) => Some(left | right),
                BinOp::BitAnd(_) => Some(left & right),
                BinOp::Shl(_) => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
                _ => None,
            }
        }
        _ => None,
    }
}
