//! The contracts of structs: what each field means, in the words that describe a parameter.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::infer;
use super::kinds::{Kind, Kinds};
use crate::annotate::contract_schema::StatedFacts;
use crate::annotate::library_schema::StructRule;
use crate::annotate::tailoring::Tailoring;
use crate::contract::{
    Contract, Contracts, Parameters, Review, Role, fields_as_command, fingerprint, stated_only,
};
use crate::ir::{Command, Type};

pub struct StructEntry<'a> {
    /// The struct, with its fields as parameters.
    pub fields: Command,
    pub contract: Contract,
    /// An empty one, if the struct has no annotation.
    pub rule: &'a StructRule,
    pub fingerprint: String,
    pub review: Review,
}

/// By name: the structs that are annotated, and those that some contract leads to.
pub struct Structs<'a>(pub IndexMap<String, StructEntry<'a>>);

impl<'a> Structs<'a> {
    pub fn new(kinds: Kinds<'a>, tailoring: &Tailoring, contracts: &Contracts<'_>) -> Self {
        let api = kinds.api;
        let is_annotated = |name: &&str| kinds.rules.library.structs.contains_key(name);
        let mut pending: Vec<_> =
            api.types.names().filter(is_annotated).map(str::to_owned).collect();
        for command in api.commands.iter() {
            let first = contracts.get(&command.name);
            for entry in first.into_iter().chain(first.and_then(|own| own.also.as_deref())) {
                mentioned(kinds, Parameters { api, command }, &entry.contract, &mut pending);
            }
        }
        let mut entries = IndexMap::new();
        while let Some(name) = pending.pop() {
            // The fields of another crate's type are not known to be those of the header.
            let is_foreign =
                tailoring.externs.contains_key(&name) || tailoring.unneeded.contains(&name);
            if !is_foreign
                && !entries.contains_key(&name)
                && let Some(entry) = entry(kinds, &name)
            {
                mentioned(
                    kinds,
                    Parameters { api, command: &entry.fields },
                    &entry.contract,
                    &mut pending,
                );
                entries.insert(name, entry);
            }
        }
        let in_order = api.types.names().filter_map(|name| entries.swap_remove_entry(name));
        Self(in_order.collect())
    }
}

fn entry<'a>(kinds: Kinds<'a>, name: &str) -> Option<StructEntry<'a>> {
    static NO_RULE: LazyLock<StructRule> = LazyLock::new(StructRule::default);
    let rule = kinds.rules.library.structs.get(name).copied().unwrap_or(&NO_RULE);
    let fields = fields_as_command(name, kinds.record(name)?);
    let parameters = Parameters { api: kinds.api, command: &fields };
    let stated = stated_only(parameters, &rule.fields, &StatedFacts::default());
    let contract = infer::fields(kinds, parameters, stated, rule.made_by_caller);

    // A constructor needs a review of its own, so it is part of what the fingerprint covers.
    let constructor = Command { name: format!("new {name}"), ..fields.clone() };
    let subject = if rule.made_by_caller { &constructor } else { &fields };
    let fingerprint = fingerprint(kinds.api, subject, &contract);
    let review = match &rule.reviewed {
        reviewed if reviewed.contains(&fingerprint) => Review::Valid,
        reviewed if reviewed.is_empty() => Review::None,
        _ => Review::Revoked,
    };
    Some(StructEntry { fields, contract, rule, fingerprint, review })
}

/// Adds the structs whose fields a user of this contract can reach.
fn mentioned(
    kinds: Kinds<'_>,
    parameters: Parameters<'_>,
    contract: &Contract,
    names: &mut Vec<String>,
) {
    let members = parameters.positions().map(|at| (parameters.ty(at), &contract.parameters[at]));
    for (ty, facts) in members.chain([(parameters.returns(), &contract.result)]) {
        if matches!(facts.role.value, Role::Value | Role::Data | Role::Handle) {
            names.extend(struct_behind(kinds, ty));
        }
    }
    for (&at, callback) in &contract.callbacks {
        if let Some(command) = &parameters.callback(at) {
            mentioned(kinds, Parameters { command, ..parameters }, &callback.contract, names);
        }
    }
}

fn struct_behind(kinds: Kinds<'_>, ty: &Type) -> Option<String> {
    match kinds.of(ty) {
        Kind::Struct(name) => Some(name.to_owned()),
        Kind::Object(object) => Some(object.identity.to_owned()),
        Kind::Pointer { to, .. } => struct_behind(kinds, to),
        _ => None,
    }
}
