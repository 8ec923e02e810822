//! Macros with parameters: integer expressions, and those that only call a function.

use super::Reader;
use super::expansions::{Call, OUR_PREFIX, placeholder, without_brackets};
use super::objects::Object;
use crate::diagnostic::Result;
use crate::ir::{Argument, Command, Expr, Forward, Macro, Parameter, Signature, Tag, Type};
use crate::read::c::{self, Body, Names};
use crate::read::clang::Cursor;
use crate::read::limits::MAX_NESTING;

pub const NO_FUNCTION: &str = "the macro is neither integer arithmetic nor one call of a function";
const ODD_ARGUMENT: &str =
    "the macro does more than pass its parameters, integers and constants on";

/// A macro that calls a function. clang has yet to evaluate its constant arguments.
pub struct PlannedForward<'u> {
    definition: Cursor<'u>,
    function: String,
    signature: Signature,
    arguments: Vec<PlannedArgument>,
}

enum PlannedArgument {
    Known(Argument),
    Constant(Object),
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_integer_macro(
        &mut self,
        definition: Cursor<'u>,
        parameters: Vec<String>,
        text: &str,
        names: &Names<'_>,
    ) -> Result<(), String> {
        let (body, tags) = self.parse(text, parameters.len(), names).ok_or(NO_FUNCTION)?;
        // A macro that gives back its argument works on anything, not only on integers.
        let body = Some(body).filter(|body| !matches!(body, Expr::Parameter(_)));
        let body =
            body.and_then(|body| self.integer_expression(body, &tags, 1)).ok_or(NO_FUNCTION)?;
        let about = self.about(definition);
        self.api.macros.insert(Macro { name: definition.name(), parameters, body, about });
        Ok(())
    }

    /// The expression in an expansion, with the tags that it mentions.
    pub(super) fn parse(
        &self,
        text: &str,
        parameter_count: usize,
        names: &Names<'_>,
    ) -> Option<(Expr, Vec<(Tag, String)>)> {
        let parameters: Vec<_> = (0..parameter_count).map(placeholder).collect();
        let define = format!("#define M({}) {text}", parameters.join(", "));
        let parsed = c::define(&define, c::Scope { api: &self.api, names: Some(names) }).ok()?;
        match parsed.value.body {
            Body::Expr(expr) => Some((expr, parsed.tags)),
            Body::String(_) => None,
        }
    }

    /// `expr`, if it is all integers, with the types of its casts added to the API.
    fn integer_expression(
        &mut self,
        expr: Expr,
        tags: &[(Tag, String)],
        depth: usize,
    ) -> Option<Expr> {
        if depth >= MAX_NESTING {
            return None;
        }
        let mut operand =
            |expr: Box<Expr>| self.integer_expression(*expr, tags, depth + 1).map(Box::new);
        Some(match expr {
            Expr::Integer(..) | Expr::Parameter(_) => expr,
            Expr::Float(..) | Expr::Call(..) => return None,
            Expr::Unary(op, inner) => Expr::Unary(op, operand(inner)?),
            Expr::Binary(left, op, right) => Expr::Binary(operand(left)?, op, operand(right)?),
            Expr::Conditional { test, then, otherwise } => Expr::Conditional {
                test: operand(test)?,
                then: operand(then)?,
                otherwise: operand(otherwise)?,
            },
            Expr::Cast(ty, inner) => {
                let inner = operand(inner)?;
                let primitive = match &ty {
                    Type::Primitive(primitive) => *primitive,
                    Type::Named(name) => self.index.typedefs.get(name)?.ty().primitive()?,
                    _ => return None,
                };
                Expr::Cast(self.adopt(&Some(ty).filter(|_| !primitive.is_float())?, tags)?, inner)
            }
            Expr::Constant(name) => {
                self.api.constants.get(&name)?.value.integer(self.model)?;
                Expr::Constant(name)
            }
        })
    }

    /// Gives each parameter of the macro the type that the function takes it as.
    pub(super) fn plan_forward(
        &mut self,
        definition: Cursor<'u>,
        parameters: &[String],
        call: &Call<'_>,
        names: &Names<'_>,
    ) -> Result<PlannedForward<'u>, String> {
        let callee = self
            .api
            .commands
            .get(call.function)
            .ok_or("the macro calls a function that is not bound")?;
        let mut signature = callee.signature.clone();
        if signature.variadic || signature.parameters.len() != call.arguments.len() {
            return Err("the macro calls a variadic function".to_owned());
        }
        let mut types: Vec<Option<Type>> = vec![None; parameters.len()];
        let mut arguments = Vec::new();
        for (text, Parameter { ty, .. }) in call.arguments.iter().zip(&signature.parameters) {
            let argument =
                self.plan_argument(text, ty, parameters.len(), names).ok_or(ODD_ARGUMENT)?;
            if let PlannedArgument::Known(Argument::Parameter(position)) = argument
                && types[position].replace(ty.clone()).is_some_and(|earlier| earlier != *ty)
            {
                return Err("the macro passes one parameter as two types".to_owned());
            }
            arguments.push(argument);
        }
        for (argument, Parameter { ty, .. }) in arguments.iter().zip(&signature.parameters) {
            let PlannedArgument::Known(Argument::Computed(expr)) = argument else { continue };
            let mut is_integer = true;
            expr.walk(&mut |expr| {
                if let Expr::Parameter(position) = expr {
                    is_integer &=
                        self.is_integer(types[*position].get_or_insert_with(|| ty.clone()));
                }
            });
            if !is_integer {
                return Err(ODD_ARGUMENT.to_owned());
            }
        }
        let parameter =
            |(name, ty): (&String, Option<Type>)| Some(Parameter::new(Some(name.clone()), ty?));
        signature.parameters = (parameters.iter().zip(types).map(parameter).collect::<Option<_>>())
            .ok_or("the macro ignores a parameter, whose type is therefore unknown")?;
        Ok(PlannedForward { definition, function: call.function.to_owned(), signature, arguments })
    }

    fn is_integer(&self, ty: &Type) -> bool {
        // A type that only a cast uses is not yet defined, and is no parameter's.
        self.api.primitive(ty).is_some_and(|primitive| !primitive.is_float())
    }

    fn plan_argument(
        &mut self,
        text: &str,
        ty: &Type,
        count: usize,
        names: &Names<'_>,
    ) -> Option<PlannedArgument> {
        if !text.contains(OUR_PREFIX) {
            let expression = format!("(({})({text}))", self.api.c_declarator(ty, ""));
            return Some(PlannedArgument::Constant(Object { ty: ty.clone(), expression }));
        }
        let (expr, tags) = self.parse(without_brackets(text), count, names)?;
        Some(PlannedArgument::Known(match expr {
            Expr::Parameter(position) => Argument::Parameter(position),
            // The call would make this conversion anyway.
            Expr::Cast(target, inner)
                if target == *ty
                    || matches!((&target, ty), (Type::Pointer { .. }, Type::Pointer { .. })) =>
            {
                match *inner {
                    Expr::Parameter(position) => Argument::Parameter(position),
                    inner if self.is_integer(ty) => {
                        Argument::Computed(self.integer_expression(inner, &tags, 1)?)
                    }
                    _ => return None,
                }
            }
            _ if self.is_integer(ty) => {
                Argument::Computed(self.integer_expression(expr, &tags, 1)?)
            }
            _ => return None,
        }))
    }

    pub(super) fn add_forwards(&mut self, plans: Vec<PlannedForward<'u>>) -> Result<()> {
        let constants =
            plans.iter().flat_map(|plan| &plan.arguments).filter_map(|argument| match argument {
                PlannedArgument::Constant(object) => Some(object),
                PlannedArgument::Known(_) => None,
            });
        let mut values = self.evaluate_objects(&constants.collect::<Vec<_>>())?.into_iter();
        for PlannedForward { definition, function, signature, arguments } in plans {
            let arguments: Vec<_> = (arguments.into_iter())
                .map(|argument| match argument {
                    PlannedArgument::Known(argument) => Some(argument),
                    PlannedArgument::Constant(_) => values.next().flatten().map(Argument::Fixed),
                })
                .collect();
            let name = definition.name();
            let Some(arguments) = arguments.into_iter().collect() else {
                self.leave_out(&name, ODD_ARGUMENT);
                continue;
            };
            let forward = Some(Forward { function, arguments });
            let about = self.about(definition);
            self.api.commands.insert(Command { name, signature, forward, about });
        }
        Ok(())
    }
}
