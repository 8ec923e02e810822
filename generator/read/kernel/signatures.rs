//! Finds the kernels among the functions, and reads their parameters.

use clang_sys::*;
use indexmap::IndexMap;

use super::types::{Types, User};
use crate::diagnostic::{Note, NoteKind, Result};
use crate::ir::kernel::{ImageShape, Kernel, Parameter, ParameterKind, Type};
use crate::read::clang::{AddressSpace, CType, Cursor};

pub struct Signature {
    pub kernel: Kernel,
    /// The arguments of `reqd_work_group_size`, which only some versions of clang print evaluated.
    pub work_group: Option<[String; 3]>,
}

pub fn read<'u>(
    top_level: &[Cursor<'u>],
    types: &mut Types<'u>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Signature>> {
    // An attribute or a comment may stand on the prototype alone.
    let mut functions = IndexMap::<String, Vec<Cursor<'u>>>::new();
    for &function in top_level.iter().filter(|cursor| cursor.kind() == CXCursor_FunctionDecl) {
        functions.entry(function.name()).or_default().push(function);
    }
    let mut signatures = Vec::new();
    for (name, declarations) in functions {
        let printed: Vec<_> = declarations.iter().map(|function| function.printed()).collect();
        let definition = declarations.iter().copied().find(|function| function.is_definition());
        let Some(definition) = definition.filter(|_| printed.iter().any(|text| is_kernel(text)))
        else {
            continue;
        };
        if definition.ty().parameters().iter().any(|ty| ty.kind() == CXType_OCLQueue) {
            let message = format!("the kernel `{name}` is left out, since it takes a `queue_t`");
            notes.push(Note::new(NoteKind::LeftOut, &types.files.origin(definition), message));
            continue;
        }
        let doc = (types.files.doc(definition))
            .or_else(|| declarations.iter().find_map(|&function| types.files.doc(function)));
        let parameters = parameters(definition, types)?;
        signatures.push(Signature {
            kernel: Kernel { name, doc, parameters, work_group: None },
            work_group: printed.iter().find_map(|text| work_group(text)),
        });
    }
    Ok(signatures)
}

/// Splits `text` at each separator outside brackets, up to the first bracket that it did not open.
fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut end = text.len();
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth == 0 => {
                end = at;
                break;
            }
            ')' => depth -= 1,
            _ if character == separator && depth == 0 => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(text[start..end].trim());
    parts
}

fn is_kernel(printed: &str) -> bool {
    split_outside_brackets(printed, ' ').iter().any(|word| matches!(*word, "kernel" | "__kernel"))
}

fn work_group(printed: &str) -> Option<[String; 3]> {
    let (_, arguments) = printed.split_once("reqd_work_group_size(")?;
    let sizes: [&str; 3] = split_outside_brackets(arguments, ',').try_into().ok()?;
    Some(sizes.map(str::to_owned))
}

fn parameters<'u>(function: Cursor<'u>, types: &mut Types<'u>) -> Result<Vec<Parameter>> {
    let kernel_name = function.name();
    let kernel_doc = types.files.doc(function).unwrap_or_default();
    let mut parameters = Vec::new();
    // In the canonical type an array has become a pointer. The cursor's type has the typedefs.
    let passed_types = function.ty().canonical().parameters();
    for (index, (cursor, passed)) in function.arguments().into_iter().zip(passed_types).enumerate()
    {
        let name = Some(cursor.name()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("arg{}", index + 1));
        let user = User {
            cursor,
            description: format!("the parameter `{name}` of `{kernel_name}`"),
            type_name: heck::AsUpperCamelCase(format!("{kernel_name}_{name}")).to_string(),
            expression: None,
        };
        let Passing { kind, spelling } = passing(passed, user, types)?;
        // A parameter on the kernel's first line has the kernel's comment above it.
        let doc = types.files.doc(cursor).and_then(|doc| {
            let own = doc.strip_prefix(&kernel_doc).unwrap_or(&doc).trim();
            (!own.is_empty()).then(|| own.to_owned())
        });
        parameters.push(Parameter { name, doc, kind, spelling });
    }
    Ok(parameters)
}

struct Passing {
    kind: ParameterKind,
    spelling: String,
}

fn passing<'u>(passed: CType<'u>, user: User<'u>, types: &mut Types<'u>) -> Result<Passing> {
    if passed.kind() == CXType_Pointer {
        return pointer(passed, user, types);
    }
    if passed.kind() == CXType_OCLSampler {
        return Ok(Passing { kind: ParameterKind::Sampler, spelling: "sampler_t".to_owned() });
    }
    let spelling = passed.spelling().replace("__private ", "");
    if let Some(shape) = image_shape(&spelling) {
        let spelling = spelling.trim_start_matches('_').to_owned();
        return Ok(Passing { kind: ParameterKind::Image(shape), spelling });
    }
    if let Some((access, builtin)) = spelling.split_once(" pipe ") {
        let packet = match packet_type(user.cursor) {
            Some(packet) => types.read(packet, &user)?.spelling(&types.definitions),
            None => builtin.to_owned(),
        };
        return Ok(Passing {
            kind: ParameterKind::Pipe,
            spelling: format!("{access} pipe {packet}"),
        });
    }
    let ty = types.read(user.cursor.ty(), &user)?;
    Ok(Passing { spelling: ty.spelling(&types.definitions), kind: ParameterKind::Value(ty) })
}

fn image_shape(spelling: &str) -> Option<ImageShape> {
    let (access, name) = spelling.split_once(' ')?;
    if !matches!(access, "__read_only" | "__write_only" | "__read_write") {
        return None;
    }
    // The types for depth and multi-sample images have more words after these.
    let shapes = [
        ("image1d_array", ImageShape::LineArray),
        ("image1d_buffer", ImageShape::LineBuffer),
        ("image1d", ImageShape::Line),
        ("image2d_array", ImageShape::PlaneArray),
        ("image2d", ImageShape::Plane),
        ("image3d", ImageShape::Volume),
    ];
    shapes.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, shape)| shape)
}

/// The type of a pipe's packets, unless keywords spell it. libclang shows it only as a reference.
fn packet_type(parameter: Cursor<'_>) -> Option<CType<'_>> {
    let mut named = parameter.child(CXCursor_TypeRef)?.ty();
    while named.spelling().contains(" pipe ") {
        named = named.typedef()?.child(CXCursor_TypeRef)?.ty();
    }
    Some(named)
}

fn pointer<'u>(passed: CType<'u>, mut user: User<'u>, types: &mut Types<'u>) -> Result<Passing> {
    let written = user.cursor.ty();
    user.expression = written.typedef().map(|typedef| format!("(*({} *)0)[0]", typedef.name()));
    let target = if written.is_array() { written.element() } else { written.pointee() };
    let qualified = passed.pointee();
    let is_opaque = matches!(qualified.kind(), CXType_Void | CXType_Pointer)
        || (qualified.kind() == CXType_Record && qualified.size().is_none());
    let element = if is_opaque { None } else { Some(types.read(target, &user)?) };

    let spelling = match &element {
        None => passed.qualified_spelling(),
        Some(element) => {
            let base = element.innermost().spelling(&types.definitions);
            let star = if matches!(element, Type::Array { .. }) { "(*)" } else { "*" };
            format!("{}{base} {star}{}", qualifiers(qualified), element.dimensions())
        }
    };
    let kind = match qualified.address_space() {
        AddressSpace::Local => ParameterKind::Local(element),
        _ => ParameterKind::Memory(element),
    };
    Ok(Passing { kind, spelling })
}

fn qualifiers(ty: CType<'_>) -> String {
    let space = match ty.address_space() {
        AddressSpace::Global => "global ",
        AddressSpace::Local => "local ",
        AddressSpace::Constant => "constant ",
        AddressSpace::Other => "",
    };
    let is_const = if ty.is_const() { "const " } else { "" };
    let is_volatile = if ty.is_volatile() { "volatile " } else { "" };
    format!("{space}{is_const}{is_volatile}")
}
