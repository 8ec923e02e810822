//! Evaluates constant expressions as a C compiler would, for each kind of target.

use super::arithmetic::{Arithmetic, Number, Trap};
use super::{DEFINED, Problem, resolve, standard};
use crate::ir::{Api, BinaryOp, DataModel, Expr, Float, Primitive, Type, Value};
use crate::read::limits::{MAX_EXPANDED_DEPTH, MAX_OPERATORS, MAX_STEPS};

pub struct Evaluated {
    pub value: Value,
    pub c_type: Primitive,
}

/// The value of `expr`. A name that `api` lacks is taken to have been left out of it.
pub fn evaluate(expr: &Expr, api: &Api) -> Result<Evaluated, Problem> {
    if let Expr::Constant(name) = expr
        && let Some(same) = api.constants.get(name)
    {
        return Ok(Evaluated { value: same.value.clone(), c_type: same.c_type });
    }
    let on = |model| Evaluator::new(api, model, &[]).evaluate(expr, &[]);
    let wide = on(DataModel::Lp64)?;
    let value = match (wide, on(DataModel::Llp64), on(DataModel::Ilp32)) {
        (
            Number::Integer(bits64, _),
            Ok(Number::Integer(windows, _)),
            Ok(Number::Integer(bits32, _)),
        ) if bits64 == windows => {
            if bits32 == bits64 {
                Value::Integer(bits64)
            } else {
                Value::ByPointerWidth { bits32, bits64 }
            }
        }
        (Number::Float(value, _), Ok(Number::Float(windows, _)), Ok(Number::Float(narrow, _)))
            if [Float(windows), Float(narrow)] == [Float(value); 2] =>
        {
            Value::Float(Float(value))
        }
        _ => {
            let cause = "its value is not the same where `long` or a pointer has 32 bits";
            return Err(Problem::Unsupported(cause.to_owned()));
        }
    };
    Ok(Evaluated { value, c_type: wide.ty() })
}

/// Whether the test of an `#if` holds where the macros `defined` are.
pub fn holds(test: &Expr, model: DataModel, defined: &[&str]) -> Result<bool, Problem> {
    Evaluator::new(&Api::default(), model, defined).evaluate(test, &[]).map(Number::is_true)
}

struct Evaluator<'a> {
    api: &'a Api,
    arithmetic: Arithmetic,
    defined: &'a [&'a str],
    /// Set within an operand that is not evaluated, such as the right of `0 &&`.
    type_only: bool,
    depth: usize,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    fn new(api: &'a Api, model: DataModel, defined: &'a [&'a str]) -> Self {
        Self { api, arithmetic: Arithmetic(model), defined, type_only: false, depth: 0, steps: 0 }
    }

    fn evaluate(&mut self, expr: &Expr, arguments: &[Number]) -> Result<Number, Problem> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_OPERATORS + MAX_EXPANDED_DEPTH {
            return Err(Problem::Invalid("its macros expand past the limit".to_owned()));
        }
        self.depth += 1;
        let result = self.operate(expr, arguments);
        self.depth -= 1;
        result
    }

    fn operate(&mut self, expr: &Expr, arguments: &[Number]) -> Result<Number, Problem> {
        let arithmetic = self.arithmetic;
        let outcome = match expr {
            Expr::Integer(value, ty) => Ok(Number::Integer((*value).into(), *ty)),
            Expr::Float(value, ty) => Ok(Number::Float(value.0, *ty)),
            Expr::Parameter(index) => {
                let missing = || Problem::Invalid(format!("a macro has no parameter {index}"));
                return arguments.get(*index).copied().ok_or_else(missing);
            }
            Expr::Constant(name) => return self.constant(name),
            Expr::Call(name, operands) => return self.call(name, operands, arguments),
            Expr::Unary(op, operand) => arithmetic.unary(*op, self.evaluate(operand, arguments)?),
            Expr::Cast(ty, operand) => {
                let ty = self.cast_type(ty)?;
                arithmetic.convert(self.evaluate(operand, arguments)?, ty)
            }
            Expr::Binary(left, op, right) => {
                let left = self.evaluate(left, arguments)?;
                let decided =
                    matches!((op, left.is_true()), (BinaryOp::And, false) | (BinaryOp::Or, true));
                arithmetic.binary(left, *op, self.branch(right, arguments, !decided)?)
            }
            Expr::Conditional { test, then, otherwise } => {
                let test = self.evaluate(test, arguments)?.is_true();
                let then = self.branch(then, arguments, test)?;
                let otherwise = self.branch(otherwise, arguments, !test)?;
                let ty = arithmetic.common_type(then.ty(), otherwise.ty());
                arithmetic.convert(if test { then } else { otherwise }, ty)
            }
        };
        outcome.or_else(|trap| self.recover(trap))
    }

    fn branch(
        &mut self,
        expr: &Expr,
        arguments: &[Number],
        taken: bool,
    ) -> Result<Number, Problem> {
        let outer = self.type_only;
        self.type_only |= !taken;
        let result = self.evaluate(expr, arguments);
        self.type_only = outer;
        result
    }

    fn recover(&self, trap: Trap) -> Result<Number, Problem> {
        match trap {
            Trap::Undefined(_, ty) if self.type_only && ty.is_float() => Ok(Number::Float(0.0, ty)),
            Trap::Undefined(_, ty) if self.type_only => Ok(Number::Integer(0, ty)),
            Trap::Undefined(cause, _) => Err(Problem::Invalid(cause)),
            Trap::NeedsIntegers(op) => Err(Problem::Invalid(format!("`{op}` needs integers"))),
        }
    }

    fn cast_type(&self, ty: &Type) -> Result<Primitive, Problem> {
        match resolve(self.api, ty) {
            Type::Primitive(primitive) => Ok(*primitive),
            _ => {
                let ty = self.api.c_declarator(ty, "");
                Err(Problem::Unsupported(format!("it casts to `{ty}`, which is not a number")))
            }
        }
    }

    fn constant(&self, name: &str) -> Result<Number, Problem> {
        let model = self.arithmetic.0;
        let Some(constant) = self.api.constants.get(name) else {
            if self.api.macros.contains(name) {
                return Err(Problem::Invalid(format!("`{name}` needs arguments")));
            }
            return standard::constant(name, model).ok_or_else(|| left_out(name));
        };
        match (&constant.value, constant.value.integer(model)) {
            (_, Some(value)) => Ok(Number::Integer(value, constant.c_type)),
            (Value::Float(value), _) => Ok(Number::Float(value.0, constant.c_type)),
            _ => Err(Problem::Unsupported(format!("it computes with the string `{name}`"))),
        }
    }

    fn call(&mut self, name: &str, operands: &[Expr], outer: &[Number]) -> Result<Number, Problem> {
        if let (DEFINED, [Expr::Constant(name)]) = (name, operands) {
            return Ok(Number::truth(
                self.defined.contains(&name.as_str()) || standard::is_macro(name),
            ));
        }
        let Some(called) = self.api.macros.get(name) else {
            if self.api.constants.contains(name) {
                return Err(Problem::Invalid(format!("`{name}` takes no arguments")));
            }
            return Err(left_out(name));
        };
        let (wanted, given) = (called.parameters.len(), operands.len());
        if wanted != given {
            return Err(Problem::Invalid(format!(
                "`{name}` takes {wanted} arguments, not {given}"
            )));
        }
        let arguments = operands.iter().map(|operand| self.evaluate(operand, outer));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        self.evaluate(&called.body, &arguments)
    }
}

fn left_out(name: &str) -> Problem {
    Problem::Unsupported(format!("it needs `{name}`, which has no value here"))
}
