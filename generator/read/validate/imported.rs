//! Checks what only a header has: constant objects, and macros that call a function.

use super::{Check, check_depth, ensure};
use crate::ir::*;

/// Checks that `value` is one that `ty` can have.
pub fn check_initializer(api: &Api, ty: &Type, value: &Initializer) -> Check {
    let resolved = api.resolve(ty);
    let is_pointer = matches!(resolved, Type::Pointer { .. })
        || matches!(api.definition(resolved), Some(TypeKind::Handle { .. }));
    let fits = match (value, resolved) {
        (Initializer::Integer(_), Type::Primitive(primitive)) => !primitive.is_float(),
        (Initializer::Integer(_), _) => is_pointer,
        (Initializer::Float(_), Type::Primitive(primitive)) => primitive.is_float(),
        (Initializer::Text(bytes), Type::Pointer { to, .. }) => {
            api.primitive(to) == Some(Primitive::Char) && !bytes.contains(&0)
        }
        (Initializer::Elements(elements), Type::Array { of, length }) => {
            elements.iter().try_for_each(|element| check_initializer(api, of, element))?;
            *length == Length::Fixed(elements.len() as u64)
        }
        (Initializer::Members(members), _) => {
            for (name, value) in members {
                let field = api.record(ty).and_then(|record| record.member(name));
                check_initializer(
                    api,
                    &field.ok_or(format!("there is no member `{name}`"))?.ty,
                    value,
                )?;
            }
            api.record(ty).is_some()
        }
        _ => false,
    };
    ensure(fits, || format!("a value does not fit `{}`", api.c_declarator(ty, "")))
}

pub fn check_forward(api: &Api, signature: &Signature, forward: &Forward) -> Check {
    let callee =
        api.commands.get(&forward.function).map(|callee| (&callee.signature, &callee.forward));
    let Some((callee, None)) = callee.filter(|(callee, _)| !callee.variadic && !signature.variadic)
    else {
        return Err(format!("`{}` is no function that a macro can call", forward.function));
    };
    let count = forward.arguments.len();
    ensure(callee.parameters.len() == count && callee.returns == signature.returns, || {
        format!("`{}` has another result, or does not take {count} arguments", forward.function)
    })?;
    let type_at = |position: usize| signature.parameters.get(position).map(|own| &own.ty);
    let is_integer = |ty: &Type| api.primitive(ty).is_some_and(|primitive| !primitive.is_float());
    for (argument, Parameter { ty, .. }) in forward.arguments.iter().zip(&callee.parameters) {
        let fits = match argument {
            Argument::Parameter(position) => type_at(*position) == Some(ty),
            Argument::Fixed(value) => check_initializer(api, ty, value).map(|()| true)?,
            Argument::Computed(expr) => {
                check_depth(super::expansion::Extent::of_expr(expr).depth)?;
                is_integer(ty)
                    && is_integer_expression(api, expr, |position| {
                        type_at(position).is_some_and(is_integer)
                    })
            }
        };
        ensure(fits, || format!("an argument does not fit `{}`", api.c_declarator(ty, "")))?;
    }
    Ok(())
}

/// Whether `expr` has no float and uses no other macro.
pub fn is_integer_expression(
    api: &Api,
    expr: &Expr,
    is_integer_parameter: impl Fn(usize) -> bool,
) -> bool {
    let mut holds = true;
    expr.walk(&mut |expr| {
        holds &= match expr {
            Expr::Parameter(position) => is_integer_parameter(*position),
            Expr::Constant(name) => api
                .constants
                .get(name)
                .is_some_and(|own| own.value.integer(DataModel::Lp64).is_some()),
            Expr::Cast(ty, _) => api.primitive(ty).is_some_and(|primitive| !primitive.is_float()),
            Expr::Float(..) | Expr::Call(..) => false,
            Expr::Integer(..) | Expr::Unary(..) | Expr::Binary(..) | Expr::Conditional { .. } => {
                true
            }
        }
    });
    holds
}
