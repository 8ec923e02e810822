//! Checks constants and macros.

use super::{Check, check_distinct, ensure, imported};
use crate::ir::*;
use crate::read::c::{self, Evaluated, Problem};

pub fn check(api: &Api, item: Item<'_>) -> Check {
    match item {
        Item::Constant(constant) => check_constant(api, constant),
        Item::Macro(item) => {
            check_distinct("parameters", item.parameters.iter().map(String::as_str).collect())?;
            let is_integer =
                api.import.is_none() || imported::is_integer_expression(api, &item.body, |_| true);
            ensure(is_integer, || {
                "a header's macro holds more than integer arithmetic".to_owned()
            })?;
            let mut first_fault = None;
            item.body.walk(&mut |expr| {
                first_fault = first_fault.take().or_else(|| {
                    check_operation(api, item, expr)
                        .and_then(|()| check_arithmetic(api, expr))
                        .err()
                });
            });
            first_fault.map_or(Ok(()), Err)
        }
        Item::Command(Command { signature, forward: Some(forward), .. }) => {
            imported::check_forward(api, signature, forward)
        }
        Item::Type(_) | Item::Command(_) | Item::Variable(_) => Ok(()),
    }
}

fn check_constant(api: &Api, constant: &Constant) -> Check {
    let ty = constant.c_type;
    let fits = match constant.value {
        Value::Integer(value) => holds(ty, value),
        Value::ByPointerWidth { bits32, bits64 } => holds(ty, bits64) && is_64_bit(bits32),
        Value::Float(_) => ty.is_float(),
        Value::Bytes(_) => ty == Primitive::Char,
        Value::Typed { ref ty, ref initializer } => {
            imported::check_initializer(api, ty, initializer)?;
            constant.types.is_empty() && api.import.is_some()
        }
    };
    ensure(fits, || format!("overflow: its value does not fit `{}`", ty.c_name()))?;
    if let Some(group) = &constant.group {
        ensure(api.groups.contains(group), || format!("there is no group `{group}`"))?;
    }
    constant.types.iter().try_for_each(|name| {
        let is_number = matches!(api.types.get(name).map(|ty| &ty.kind), Some(TypeKind::Alias(ty)) if api.primitive(ty).is_some());
        ensure(is_number, || format!("its type `{name}` is not a number"))
    })
}

fn is_64_bit(value: i128) -> bool {
    (i64::MIN.into()..=u64::MAX.into()).contains(&value)
}

/// Whether `ty` holds `value` on some target. Plain `char` is unsigned on some.
fn holds(ty: Primitive, value: i128) -> bool {
    let is_unsigned_char = ty == Primitive::Char && u8::try_from(value).is_ok();
    !ty.is_float() && (ty.range(DataModel::Lp64).contains(&value) || is_unsigned_char)
}

fn check_operation(api: &Api, item: &Macro, expr: &Expr) -> Check {
    match expr {
        Expr::Integer(value, ty) => ensure(holds(*ty, (*value).into()), || {
            format!("overflow: {value} does not fit `{}`", ty.c_name())
        }),
        Expr::Float(value, ty) => {
            ensure(ty.is_float(), || format!("{value} is no `{}`", ty.c_name()))
        }
        Expr::Parameter(index) => {
            ensure(*index < item.parameters.len(), || format!("it has no parameter {index}"))
        }
        Expr::Constant(name) => {
            let value = api.constants.get(name).map(|constant| &constant.value);
            ensure(!matches!(value, None | Some(Value::Bytes(_) | Value::Typed { .. })), || {
                format!("`{name}` is not a number")
            })
        }
        Expr::Call(name, arguments) => {
            let takes = api.macros.get(name).map(|called| called.parameters.len());
            ensure(takes == Some(arguments.len()), || {
                format!("`{name}` does not take {} arguments", arguments.len())
            })
        }

        Expr::Unary(..) | Expr::Binary(..) | Expr::Cast(..) | Expr::Conditional { .. } => Ok(()),
    }
}

/// Finds the faults of a registry's macro that no arguments could mend. A header may have them in
/// macros that it never uses.
fn check_arithmetic(api: &Api, expr: &Expr) -> Check {
    if api.import.is_some() {
        return Ok(());
    }
    fixed_value(api, expr)?;
    let Expr::Binary(_, op, right) = expr else { return Ok(()) };
    match (op, fixed_value(api, right)?) {
        (BinaryOp::Divide | BinaryOp::Remainder, Some(0)) => Err("division by zero".to_owned()),
        (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, Some(count @ (..0 | 64..))) => {
            Err(format!("overflow: a shift by {count}"))
        }
        _ => Ok(()),
    }
}

/// The value of an integer expression that uses no parameter.
fn fixed_value(api: &Api, expr: &Expr) -> Check<Option<i128>> {
    let mut is_fixed = true;
    expr.walk(&mut |expr| is_fixed &= !matches!(expr, Expr::Parameter(_)));
    match is_fixed.then(|| c::evaluate(expr, api)) {
        Some(Ok(Evaluated { value, .. })) => Ok(value.integer(DataModel::Lp64)),
        Some(Err(Problem::Invalid(cause))) => Err(cause),
        Some(Err(_)) | None => Ok(None),
    }
}
