//! Makes a type that several modules have from one header into one Rust type.

use std::collections::HashMap;

use super::Target;
use crate::ir::kernel::{Body, Site, Type};

/// The first module to have a type.
#[derive(Clone)]
pub struct Home {
    /// The path of the type, from the top of the output.
    pub path: String,
    /// A number for the type, which is the same in every module.
    number: usize,
}

/// Options may give one definition different members, so its place alone does not identify it.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    site: &'a Site,
    name: &'a str,
    /// With each [`Type::Defined`] holding a [`Home::number`].
    body: Body,
}

pub fn find_homes(targets: &mut [Target<'_>]) {
    let mut known = HashMap::<Identity<'_>, Home>::new();
    for target in targets {
        let mut numbers = Vec::new();
        for (definition, name) in target.program.definitions.iter().zip(&target.names.definitions) {
            let mut body = definition.body.clone();
            if let Body::Struct(record) | Body::Union(record) = &mut body {
                record.members.iter_mut().for_each(|member| renumber(&mut member.ty, &numbers));
            }
            let identity = Identity { site: &definition.site, name: &definition.name, body };
            target.homes.push(known.get(&identity).cloned());
            let own =
                Home { path: format!("{}::{name}", target.path.join("::")), number: known.len() };
            numbers.push(known.entry(identity).or_insert(own).number);
        }
    }
}

fn renumber(ty: &mut Type, numbers: &[usize]) {
    match ty {
        Type::Array { element, .. } => renumber(element, numbers),
        Type::Defined(index) => *index = numbers[*index],
        Type::Scalar(_) | Type::Atomic(_) | Type::Vector { .. } => {}
    }
}
