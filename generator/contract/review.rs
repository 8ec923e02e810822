//! Ties a review to the signature and the contract that were reviewed.

use std::fmt::Write;

use super::{Contract, Parameters, Source};
use crate::ir::{Api, Command, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Review {
    Valid,
    /// It was of another signature, or of another contract.
    Revoked,
    None,
}

/// Whether one of the `reviewed` fingerprints approves `contract`.
///
/// `former` is what a fingerprint of the signature alone approves. If `contract` only adds that the
/// registry allows null somewhere, or that memory seems to be only read, it is narrowed to the former
/// one, so that the shim stays as it is.
pub(super) fn check(
    api: &Api,
    command: &Command,
    reviewed: &[String],
    contract: &mut Contract,
    former: Option<Contract>,
) -> Review {
    if reviewed.is_empty() {
        return Review::None;
    }
    if let Some(former) = former.filter(|_| reviewed.contains(&signature_fingerprint(api, command)))
    {
        let mut narrowed = contract.clone();
        for (facts, former) in narrowed.parameters.iter_mut().zip(&former.parameters) {
            if facts.nullable.source == Source::Registry && !former.nullable.value {
                facts.nullable = former.nullable.clone();
            }
            if facts.access.source == Source::Inferred {
                facts.access = former.access.clone();
            }
        }
        if narrowed == former && !reviewed.contains(&fingerprint(api, command, contract)) {
            *contract = narrowed;
            return Review::Valid;
        }
    }
    if reviewed.contains(&fingerprint(api, command, contract)) {
        Review::Valid
    } else {
        Review::Revoked
    }
}

/// Eight hex digits that change with the signature, and with any fact of the contract.
///
/// Facts with their default values are left out, so that a new kind of fact revokes no review.
pub fn fingerprint(api: &Api, command: &Command, contract: &Contract) -> String {
    let mut text = signature_text(api, command);
    for subject in contract.subjects(Parameters { api, command }) {
        for statement in subject.statements.iter().filter(|statement| !statement.is_default) {
            let _ = write!(text, " {}.{}={}", subject.key, statement.key, statement.value);
        }
    }
    hash(&text)
}

/// Eight hex digits that change with any parameter's name or type, and with what a typedef means.
pub fn signature_fingerprint(api: &Api, command: &Command) -> String {
    hash(&signature_text(api, command))
}

/// FNV-1a. Fingerprints are stored, so they must not vary with the compiler as std's hasher may.
fn hash(text: &str) -> String {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", text.bytes().fold(0x811c_9dc5, step))
}

fn signature_text(api: &Api, command: &Command) -> String {
    let signature = &command.signature;
    let mut text = format!("{} {}", command.name, signature.variadic);
    describe(api, &signature.returns, &mut text);
    for parameter in &signature.parameters {
        text += parameter.name.as_deref().unwrap_or("");
        describe(api, &parameter.ty, &mut text);
    }
    text
}

fn describe(api: &Api, ty: &Type, text: &mut String) {
    ty.walk(&mut |part| {
        let meaning = api.primitive(part).map_or("", |primitive| primitive.c_name());
        let _ = match part {
            Type::Named(name) => write!(text, " {name}={meaning}"),
            Type::Primitive(_) => write!(text, " {meaning}"),
            Type::Pointer { is_const: true, .. } => write!(text, " const*"),
            Type::Pointer { is_const: false, .. } => write!(text, " *"),
            Type::Function(signature) => write!(text, " fn{}", signature.parameters.len()),
            Type::Void | Type::Array { .. } | Type::Record(_) => {
                write!(text, " {}", api.c_declarator(part, ""))
            }
        };
    });
    text.push(';');
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Primitive, TypeKind};

    #[test]
    fn a_fingerprint_follows_names_types_and_typedefs() {
        let mut api = crate::read::embedded().unwrap();
        let command = api.commands.get("clEnqueueCopyBuffer").unwrap().clone();
        let original = signature_fingerprint(&api, &command);

        let mut swapped = command.clone();
        swapped.signature.parameters.swap(3, 4);
        assert_ne!(signature_fingerprint(&api, &swapped), original);

        let mut retyped = command.clone();
        retyped.signature.parameters[5].ty = Type::named("cl_uint");
        assert_ne!(signature_fingerprint(&api, &retyped), original);

        let narrow = TypeKind::Alias(Type::Primitive(Primitive::U16));
        api.types.get_mut("cl_uint").unwrap().kind = narrow;
        assert_ne!(signature_fingerprint(&api, &command), original);
    }
}
