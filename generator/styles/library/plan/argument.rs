//! The fixed values of parameters that the caller does not see.

use super::members::{Members, Served, Site, obstacle};
use crate::contract::Literal;
use crate::contract::library_rules::constant_value;
use crate::ir::{DataModel, Type, Value};
use crate::library::Kind;

pub enum Argument {
    Zero,
    Number(i64),
    Constant(String),
}

impl Members<'_, '_> {
    pub fn argument(&self, ty: &Type, literal: Option<&Literal>) -> Served<Argument> {
        let api = self.kinds.api;
        let model = api.import.as_ref().map_or(DataModel::Lp64, |import| import.model);
        let fits = |number: i64| match self.kinds.of(ty) {
            kind @ Kind::Number(own) if kind.is_integer() => {
                own.range(model).contains(&number.into())
            }
            _ => false,
        };
        let is_scalar = api.primitive(ty).is_some()
            || matches!(self.kinds.of(ty), Kind::Pointer { .. } | Kind::Object(_) | Kind::Callback);
        match literal {
            None | Some(Literal::Number(0)) if is_scalar || self.site == Site::Struct => {
                Ok(Argument::Zero)
            }
            Some(&Literal::Number(number)) if fits(number) => Ok(Argument::Number(number)),
            Some(Literal::Constant(name)) => match api.constants.get(name).map(|own| &own.value) {
                Some(Value::Typed { ty: own, .. }) if self.is_same_type(own, ty) => {
                    Ok(Argument::Constant(name.clone()))
                }
                Some(Value::Bytes(text))
                    if !text.contains(&0)
                        && self.kinds.is_string(ty)
                        && self.kinds.is_const(ty) =>
                {
                    Ok(Argument::Constant(name.clone()))
                }
                _ if constant_value(api, name).is_some_and(fits) => {
                    Ok(Argument::Constant(name.clone()))
                }
                _ => obstacle(format!("cannot hold `{name}`")),
            },
            _ => obstacle("cannot hold the value that it is always given"),
        }
    }

    /// Pointers to functions are the same whatever they call their parameters.
    fn is_same_type(&self, first: &Type, second: &Type) -> bool {
        let api = self.kinds.api;
        match (api.callback(first), api.callback(second)) {
            (Some(first), Some(second)) => first.types().eq(second.types()),
            _ => api.resolve(first) == api.resolve(second),
        }
    }
}
