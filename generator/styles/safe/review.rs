//! Ties a review to the signature that was reviewed.

use std::fmt::Write;

use crate::ir::{Api, Command, Type};

/// Eight hex digits that change with any parameter's name or type, and with what a typedef means.
pub fn fingerprint(api: &Api, command: &Command) -> String {
    let signature = &command.signature;
    let mut text = format!("{} {}", command.name, signature.variadic);
    describe(api, &signature.returns, &mut text);
    for parameter in &signature.parameters {
        text += parameter.name.as_deref().unwrap_or("");
        describe(api, &parameter.ty, &mut text);
    }
    // FNV-1a: it is stored, so it must not vary with the compiler as std's hasher may.
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", text.bytes().fold(0x811c_9dc5, step))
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
        let original = fingerprint(&api, &command);

        let mut swapped = command.clone();
        swapped.signature.parameters.swap(3, 4);
        assert_ne!(fingerprint(&api, &swapped), original);

        let mut retyped = command.clone();
        retyped.signature.parameters[5].ty = Type::named("cl_uint");
        assert_ne!(fingerprint(&api, &retyped), original);

        let narrow = TypeKind::Alias(Type::Primitive(Primitive::U16));
        api.types.get_mut("cl_uint").unwrap().kind = narrow;
        assert_ne!(fingerprint(&api, &command), original);
    }
}
