//! Random types, written as C and parsed again.

use clbind::internals::ir::*;
use clbind::internals::read::c;
use fastrand::Rng;

use crate::pick;

pub fn primitive(random: &mut Rng) -> Primitive {
    use Primitive::*;
    let basic = [Bool, Char, SignedChar, UnsignedChar, Short, UnsignedShort, Int, UnsignedInt];
    let wide = [Long, UnsignedLong, LongLong, UnsignedLongLong, Float, Double];
    pick(random, &[&basic[..], &wide, &[I8, U16, I32, U64, Size, Ptrdiff, Intptr]].concat())
}

/// A type that can be passed by value. The only name in it is `cl_int`.
fn scalar(random: &mut Rng, depth: usize) -> Type {
    match random.usize(..if depth == 0 { 2 } else { 7 }) {
        0 => Type::Primitive(primitive(random)),
        1 => Type::named("cl_int"),
        2 => Type::pointer(Type::Void, random.bool()),
        3 | 4 => Type::pointer(Type::Function(Box::new(signature(random, depth - 1))), false),
        _ => Type::pointer(object(random, depth - 1), random.bool()),
    }
}

/// A type that a field can have.
pub fn object(random: &mut Rng, depth: usize) -> Type {
    if depth == 0 || random.usize(..3) > 0 {
        return scalar(random, depth);
    }
    Type::Array { of: Box::new(object(random, depth - 1)), length: Length::Fixed(random.u64(1..9)) }
}

pub fn signature(random: &mut Rng, depth: usize) -> Signature {
    let parameters: Vec<_> = (0..random.usize(..4))
        .map(|index| {
            Parameter::new(random.bool().then(|| format!("p{index}")), scalar(random, depth))
        })
        .collect();
    let variadic = !parameters.is_empty() && random.usize(..5) == 0;
    Signature {
        returns: if random.bool() { Type::Void } else { scalar(random, depth) },
        parameters,
        variadic,
        convention: if variadic { Convention::C } else { Convention::System },
        never_returns: false,
    }
}

#[test]
fn a_type_survives_being_written_as_c() {
    let api = Api::default();
    for seed in 0..1000 {
        let ty = object(&mut Rng::with_seed(seed), 4);
        let abstract_form = api.c_declarator(&ty, "");
        assert_eq!(c::type_name(&abstract_form).unwrap(), ty, "{abstract_form}");

        let typedef = format!("typedef {};", api.c_declarator(&ty, "t"));
        let read = crate::read_body(&crate::c_type("t", &typedef)).api;
        assert_eq!(read.types.get("t").unwrap().kind, TypeKind::Alias(ty), "{typedef}");
    }
}
