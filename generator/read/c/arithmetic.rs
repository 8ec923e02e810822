//! C's conversions and operators on one target.

use crate::ir::{BinaryOp, DataModel, Primitive, UnaryOp};

/// A value of an arithmetic type. An integer is within its type's range.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i128, Primitive),
    Float(f64, Primitive),
}

impl Number {
    pub fn ty(self) -> Primitive {
        let (Self::Integer(_, ty) | Self::Float(_, ty)) = self;
        ty
    }

    pub fn is_true(self) -> bool {
        match self {
            Self::Integer(value, _) => value != 0,
            Self::Float(value, _) => value != 0.0,
        }
    }

    pub fn truth(holds: bool) -> Self {
        Self::Integer(holds.into(), Primitive::Int)
    }
}

/// Why an operation has no result.
pub enum Trap {
    /// C leaves the value undefined, though it has this type.
    Undefined(String, Primitive),
    NeedsIntegers(&'static str),
}

#[derive(Clone, Copy)]
pub struct Arithmetic(pub DataModel);

impl Arithmetic {
    pub fn convert(self, number: Number, to: Primitive) -> Result<Number, Trap> {
        Ok(match (number, to) {
            (_, Primitive::Bool) => Number::Integer(number.is_true().into(), to),
            (Number::Integer(value, _), Primitive::Float) => {
                Number::Float((value as f32).into(), to)
            }
            (Number::Integer(value, _), Primitive::Double) => Number::Float(value as f64, to),
            (Number::Integer(value, _), _) => self.wrap(value, to),
            (Number::Float(value, _), Primitive::Float | Primitive::Double) => round(value, to),
            (Number::Float(value, _), _) if value.is_nan() => return Err(overflow(to)),
            (Number::Float(value, _), _) => return self.exact(value as i128, to),
        })
    }

    /// The type that C's usual arithmetic conversions give two operands.
    pub fn common_type(self, left: Primitive, right: Primitive) -> Primitive {
        if let Some(float) =
            [Primitive::Double, Primitive::Float].into_iter().find(|&ty| ty == left || ty == right)
        {
            return float;
        }
        let (left, right) = (self.promote(left), self.promote(right));
        let order = |ty: Primitive| (ty.size(self.0), rank(ty), ty.is_unsigned());
        let (high, low) = if order(right) > order(left) { (right, left) } else { (left, right) };
        if low.is_unsigned() && low.size(self.0) == high.size(self.0) {
            unsigned(high)
        } else {
            high
        }
    }

    pub fn unary(self, op: UnaryOp, operand: Number) -> Result<Number, Trap> {
        let ty = self.promote(operand.ty());
        match (op, operand) {
            (UnaryOp::Not, _) => Ok(Number::truth(!operand.is_true())),
            (UnaryOp::Plus, _) => self.convert(operand, ty),
            (UnaryOp::Negate, Number::Integer(value, _)) => self.result(-value, ty),
            (UnaryOp::Negate, Number::Float(value, _)) => Ok(Number::Float(-value, ty)),
            (UnaryOp::Complement, Number::Integer(value, _)) => Ok(self.wrap(!value, ty)),
            (UnaryOp::Complement, Number::Float(..)) => Err(Trap::NeedsIntegers(op.symbol())),
        }
    }

    pub fn binary(self, left: Number, op: BinaryOp, right: Number) -> Result<Number, Trap> {
        match (left, op, right) {
            (_, BinaryOp::And, _) => return Ok(Number::truth(left.is_true() && right.is_true())),
            (_, BinaryOp::Or, _) => return Ok(Number::truth(left.is_true() || right.is_true())),
            (
                Number::Integer(value, ty),
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight,
                Number::Integer(count, _),
            ) => {
                return self.shift(value, op, count, self.promote(ty));
            }
            _ => {}
        }
        let ty = self.common_type(left.ty(), right.ty());
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && !right.is_true() {
            return Err(Trap::Undefined("division by zero".to_owned(), ty));
        }
        let result = match (self.convert(left, ty)?, self.convert(right, ty)?) {
            (Number::Integer(a, _), Number::Integer(b, _)) => {
                compare(a, op, b).map(Ok).or_else(|| self.on_integers(a, op, b, ty))
            }
            (Number::Float(a, _), Number::Float(b, _)) => {
                compare(a, op, b).or_else(|| on_floats(a, op, b, ty)).map(Ok)
            }
            _ => None,
        };
        result.unwrap_or(Err(Trap::NeedsIntegers(op.symbol())))
    }

    fn on_integers(
        self,
        a: i128,
        op: BinaryOp,
        b: i128,
        ty: Primitive,
    ) -> Option<Result<Number, Trap>> {
        Some(match op {
            BinaryOp::Divide => self.result(a / b, ty),
            BinaryOp::Remainder => self.result(a / b, ty).and_then(|_| self.result(a % b, ty)),
            // Only unsigned operands can wrap 128 bits, and their low bits are still right.
            BinaryOp::Multiply => self.result(a.wrapping_mul(b), ty),
            BinaryOp::Add => self.result(a + b, ty),
            BinaryOp::Subtract => self.result(a - b, ty),
            BinaryOp::BitAnd => self.result(a & b, ty),
            BinaryOp::BitXor => self.result(a ^ b, ty),
            BinaryOp::BitOr => self.result(a | b, ty),
            _ => return None,
        })
    }

    fn shift(self, value: i128, op: BinaryOp, count: i128, ty: Primitive) -> Result<Number, Trap> {
        let bits = i128::from(8 * ty.size(self.0));
        if !(0..bits).contains(&count) {
            let cause =
                format!("overflow: a shift by {count} of `{}`, which has {bits} bits", ty.c_name());
            return Err(Trap::Undefined(cause, ty));
        }
        match op {
            BinaryOp::ShiftRight => self.result(value >> count, ty),
            // Compilers allow a shift into the sign bit, and registries rely on it.
            _ if value >= 0 && (value << count) >> bits == 0 => Ok(self.wrap(value << count, ty)),
            _ => self.result(value << count, ty),
        }
    }

    fn promote(self, ty: Primitive) -> Primitive {
        if ty.size(self.0) < 4 { Primitive::Int } else { ty }
    }

    /// Unsigned arithmetic wraps; signed arithmetic must not overflow.
    fn result(self, value: i128, ty: Primitive) -> Result<Number, Trap> {
        if ty.is_unsigned() { Ok(self.wrap(value, ty)) } else { self.exact(value, ty) }
    }

    fn exact(self, value: i128, ty: Primitive) -> Result<Number, Trap> {
        if ty.range(self.0).contains(&value) {
            Ok(Number::Integer(value, ty))
        } else {
            Err(overflow(ty))
        }
    }

    fn wrap(self, value: i128, ty: Primitive) -> Number {
        let (least, most) = ty.range(self.0).into_inner();
        Number::Integer((value.wrapping_sub(least) & (most - least)) + least, ty)
    }
}

fn overflow(ty: Primitive) -> Trap {
    Trap::Undefined(format!("overflow: the value does not fit `{}`", ty.c_name()), ty)
}

fn round(value: f64, ty: Primitive) -> Number {
    Number::Float(if ty == Primitive::Float { (value as f32).into() } else { value }, ty)
}

fn on_floats(a: f64, op: BinaryOp, b: f64, ty: Primitive) -> Option<Number> {
    let value = match op {
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        _ => return None,
    };
    Some(round(value, ty))
}

fn compare<T: PartialOrd>(a: T, op: BinaryOp, b: T) -> Option<Number> {
    Some(Number::truth(match op {
        BinaryOp::Less => a < b,
        BinaryOp::Greater => a > b,
        BinaryOp::LessOrEqual => a <= b,
        BinaryOp::GreaterOrEqual => a >= b,
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        _ => return None,
    }))
}

/// Orders promoted types of one size, so that the one that is wider on some target wins.
fn rank(ty: Primitive) -> u64 {
    DataModel::ALL.into_iter().map(|model| ty.size(model)).sum()
}

/// The unsigned counterpart of a promoted type.
fn unsigned(ty: Primitive) -> Primitive {
    use Primitive::*;
    match ty {
        Int => UnsignedInt,
        Long => UnsignedLong,
        LongLong => UnsignedLongLong,
        I32 => U32,
        I64 => U64,
        Ssize | Ptrdiff => Size,
        Intptr => Uintptr,
        _ => ty,
    }
}
