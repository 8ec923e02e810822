//! Gives a type to each macro that no annotation covers.

use super::Facts;
use crate::diagnostic::{Note, NoteKind};
use crate::ir::{Api, BinaryOp, DataModel, Expr, Macro, Primitive, Type};

pub fn type_the_rest(api: &Api, facts: &mut Facts, notes: &mut Vec<Note>) {
    for item in &api.macros {
        if !facts.macro_types.contains_key(&item.name) {
            let primitive = widest_operand(api, item);
            let name = &item.name;
            let c_type = primitive.c_name();
            let message = format!(
                "no annotation gives the macro `{name}` a type, so it takes and returns `{c_type}`"
            );
            // A header is expected to have no annotations, and its macros have types of their own.
            if api.import.is_none() {
                notes.push(Note::new(NoteKind::Assumed, &item.about.origin, message));
            }
            facts.macro_types.insert(name.clone(), Type::Primitive(primitive));
        }
    }
}

/// The type that C's usual conversions would give the integers in the body.
fn widest_operand(api: &Api, item: &Macro) -> Primitive {
    let rank = |primitive: &Primitive| (primitive.size(DataModel::Lp64), primitive.is_unsigned());
    let mut widest = Primitive::Int;
    item.body.walk(&mut |expr| {
        let own = match expr {
            Expr::Integer(_, primitive) => Some(*primitive),
            Expr::Constant(name) => api.constants.get(name).map(|constant| constant.c_type),
            Expr::Cast(ty, _) => api.primitive(ty),
            // Such a shift means that the macro expects an argument of 64 bits.
            Expr::Binary(_, BinaryOp::ShiftLeft | BinaryOp::ShiftRight, count) => {
                matches!(**count, Expr::Integer(32.., _)).then_some(Primitive::UnsignedLongLong)
            }
            _ => None,
        };
        widest = own.filter(|own| !own.is_float() && rank(own) > rank(&widest)).unwrap_or(widest);
    });
    widest
}
