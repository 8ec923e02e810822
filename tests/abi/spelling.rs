//! How each compiler should spell a type of the IR. Nothing here comes from the emitters.

use std::any::type_name;
use std::collections::BTreeSet;
use std::ffi::*;

use clbind::internals::ir::*;
use clbind::internals::rust::names;

/// The type as `std::any::type_name` gives it, without module paths.
pub fn in_rust(api: &Api, ty: &Type) -> String {
    match api.resolve(ty) {
        Type::Void => "c_void".to_owned(),
        Type::Primitive(primitive) => primitive_in_rust(*primitive).to_owned(),
        named @ Type::Named(name) => match api.definition(named) {
            Some(TypeKind::Handle { tag }) => format!("*mut {}", names::handle_target(api, tag)),
            _ => names::type_name(name).to_string().replace("r#", ""),
        },
        Type::Pointer { to, is_const } => match api.resolve(to) {
            Type::Function(_) => format!("Option<{}>", in_rust(api, to)),
            _ => format!("*{} {}", if *is_const { "const" } else { "mut" }, in_rust(api, to)),
        },
        Type::Array { of, length } => {
            let count = match length {
                Length::Fixed(count) => i128::from(*count),
                Length::Unspecified => 0,
                Length::Constant(name) => {
                    api.constants.get(name).unwrap().value.integer(DataModel::Lp64).unwrap()
                }
            };
            format!("[{}; {count}]", in_rust(api, of))
        }
        Type::Function(signature) => {
            let pointer = function_pointer(signature, |ty| in_rust(api, ty));
            pointer.trim_end_matches(" -> c_void").to_owned()
        }
        Type::Record(_) => panic!("a record with no name has no spelling"),
    }
}

pub fn function_pointer(signature: &Signature, spell: impl Fn(&Type) -> String) -> String {
    let abi = match signature.convention {
        Convention::C => "C",
        Convention::System => "system",
        Convention::Fastcall => "fastcall",
        Convention::Win64 => "win64",
        Convention::Sysv64 => "sysv64",
    };
    let mut parameters: Vec<_> = signature.parameters.iter().map(|p| spell(&p.ty)).collect();
    parameters.extend(signature.variadic.then(|| "...".to_owned()));
    format!(
        "unsafe extern \"{abi}\" fn({}) -> {}",
        parameters.join(", "),
        spell(&signature.returns)
    )
}

fn primitive_in_rust(primitive: Primitive) -> &'static str {
    use Primitive::*;
    match primitive {
        Bool => "bool",
        Char => type_name::<c_char>(),
        SignedChar | I8 => "i8",
        UnsignedChar | U8 => "u8",
        Short | I16 => "i16",
        UnsignedShort | U16 => "u16",
        Int | I32 => "i32",
        UnsignedInt | U32 => "u32",
        Long => type_name::<c_long>(),
        UnsignedLong => type_name::<c_ulong>(),
        LongLong | I64 => "i64",
        UnsignedLongLong | U64 => "u64",
        Float => "f32",
        Double => "f64",
        Size | Uintptr => "usize",
        Ssize | Ptrdiff | Intptr => "isize",
    }
}

/// The type as C text, with each typedef that the headers lack written out.
pub fn in_c(api: &Api, ty: &Type, absent: &BTreeSet<String>) -> String {
    fn simplify(api: &Api, ty: &mut Type, absent: &BTreeSet<String>) {
        while let Some(TypeKind::Alias(target)) = api.definition(ty)
            && ty.name().is_some_and(|name| absent.contains(name))
        {
            *ty = target.clone();
        }
        match ty {
            Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } => {
                simplify(api, inner, absent);
            }
            Type::Function(signature) => {
                simplify(api, &mut signature.returns, absent);
                for parameter in &mut signature.parameters {
                    parameter.name = None;
                    simplify(api, &mut parameter.ty, absent);
                }
            }
            _ => {}
        }
    }
    let mut ty = ty.clone();
    simplify(api, &mut ty, absent);
    api.c_declarator(&ty, "")
}
