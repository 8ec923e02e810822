//! Lays what the registry and the annotations state over an inferred contract.

use indexmap::IndexMap;

use super::{Contract, Direction, Fact, Facts, Length, Ownership, Parameters, Role, Source};
use crate::annotate::contract_schema::{StatedFacts, StatedLength};
use crate::annotate::safe_schema::CommandRule;
use crate::annotate::schema::Word;
use crate::ir::{Api, Command, DataModel, Primitive, Type, TypeKind};

/// The registry's word for [`Length::Terminated`], which annotations use too.
pub const TERMINATED: &str = "null-terminated";

pub fn apply(api: &Api, command: &Command, rule: &CommandRule, mut contract: Contract) -> Contract {
    let parameters = Parameters { api, command };
    for (at, parameter) in command.signature.parameters.iter().enumerate() {
        let facts = &mut contract.parameters[at];
        if let Some(len) = &parameter.len {
            // Further entries are for the pointers that this one points to.
            let outermost = len.split(',').next().unwrap_or_default().trim();
            set(
                &mut facts.length,
                Some(length(parameters, &parameter.ty, outermost)),
                Source::Registry,
            );
        }
        if parameter.optional && facts.role.value != Role::Value {
            set(&mut facts.nullable, Some(true), Source::Registry);
        }
        if let Some(stated) = rule.parameters.get(parameters.label(at).as_str()) {
            annotate(parameters, &parameter.ty, facts, stated);
        }
        complete(api, &parameter.ty, facts);
    }
    annotate(parameters, parameters.returns(), &mut contract.result, &rule.result);
    complete(api, parameters.returns(), &mut contract.result);
    set(&mut contract.failure, rule.failure, Source::Annotation);
    set(&mut contract.blocks, rule.blocks.then_some(true), Source::Annotation);
    set(&mut contract.builds, rule.builds.then_some(true), Source::Annotation);
    contract.with_counts()
}

/// A contract that holds only what is stated of the parameters and of the result.
pub fn only(
    parameters: Parameters<'_>,
    stated: &IndexMap<Word, StatedFacts>,
    result: &StatedFacts,
) -> Contract {
    let mut contract = Contract::default();
    for at in parameters.positions() {
        let mut facts = Facts::default();
        if let Some(stated) = stated.get(parameters.label(at).as_str()) {
            annotate(parameters, parameters.ty(at), &mut facts, stated);
        }
        contract.parameters.push(facts);
    }
    annotate(parameters, parameters.returns(), &mut contract.result, result);
    contract
}

fn set<T>(fact: &mut Fact<T>, value: Option<T>, source: Source) {
    if let Some(value) = value.filter(|_| source >= fact.source) {
        *fact = Fact { value, source };
    }
}

fn annotate(parameters: Parameters<'_>, ty: &Type, facts: &mut Facts, stated: &StatedFacts) {
    let source = Source::Annotation;
    let elements = stated.length.as_ref().map(|stated| match stated.get_ref() {
        StatedLength::Number(number) => Length::Fixed(*number),
        StatedLength::Word(word) => length(parameters, ty, word),
    });
    let bytes = stated.bytes.as_ref().map(|word| match parameters.labelled(word.get_ref()) {
        Some(count) => Length::Bytes(count),
        None => Length::Expression(word.get_ref().clone()),
    });
    set(&mut facts.role, stated.role, source);
    set(&mut facts.of, stated.of.as_ref().map(|word| parameters.labelled(word.get_ref())), source);
    set(&mut facts.direction, stated.direction, source);
    set(&mut facts.length, bytes.or(elements), source);
    set(&mut facts.nullable, stated.nullable, source);
    set(&mut facts.ownership, stated.ownership, source);
    set(
        &mut facts.freed_by,
        stated.freed_by.as_ref().map(|word| Some(word.get_ref().clone())),
        source,
    );
    set(&mut facts.kept, stated.kept, source);
    set(&mut facts.access, stated.access, source);
    set(&mut facts.ty, stated.ty.as_ref().map(|word| Some(word.get_ref().clone())), source);
    set(&mut facts.always, stated.always.as_ref().map(|own| Some(own.get_ref().clone())), source);
    set(&mut facts.min, stated.min.map(Some), source);
    set(&mut facts.max, stated.max.map(Some), source);
    set(&mut facts.given_on_failure, stated.given_on_failure, source);
}

/// What `word` means as the length of a pointer of type `ty`.
fn length(parameters: Parameters<'_>, ty: &Type, word: &str) -> Length {
    let constant =
        || parameters.api.constants.get(word)?.value.integer(DataModel::Lp64)?.try_into().ok();
    match parameters.labelled(word) {
        Some(count) if matches!(ty, Type::Pointer { to, .. } if **to == Type::Void) => {
            Length::Bytes(count)
        }
        Some(count) => Length::Elements(count),
        None if word == TERMINATED => Length::Terminated,
        None => word
            .parse()
            .ok()
            .or_else(constant)
            .map_or_else(|| Length::Expression(word.to_owned()), Length::Fixed),
    }
}

/// Infers again what follows from the facts that have been stated.
fn complete(api: &Api, ty: &Type, facts: &mut Facts) {
    if facts.ownership.value == Ownership::Borrowed && facts.freed_by.source == Source::Inferred {
        facts.freed_by.value = None;
    }
    let Type::Pointer { to, is_const } = ty else { return };
    let has_role = facts.role.value != Role::Raw;
    let was_raw = !has_role && facts.role.source == Source::Inferred;
    if was_raw && facts.length.source != Source::Inferred {
        facts.role.value = match api.definition(to) {
            Some(TypeKind::Handle { .. }) => Role::Handle,
            _ if **to == Type::Primitive(Primitive::Char)
                && facts.length.value == Length::Terminated =>
            {
                Role::Text
            }
            _ => Role::Data,
        };
    }
    let is_new_role =
        facts.role.source == Source::Annotation || (was_raw && facts.role.value != Role::Raw);
    let can_be_written =
        !matches!(facts.role.value, Role::Raw | Role::Unused | Role::Callback | Role::UserData);
    if is_new_role && can_be_written && !is_const {
        set(&mut facts.direction, Some(Direction::Out), Source::Inferred);
    }
}
