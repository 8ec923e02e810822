//! Keeps an object from any destructor but the one that it was made with.

use std::collections::{BTreeSet, HashMap};

use super::given::{Given, Hold, Pointer, Target};
use super::shim::Shim;
use super::taken::{Passing, Taken};
use super::wrappers::Object;
use crate::contract::Review;

/// An object's type does not tell which function made it, so a method must suit them all.
pub fn check(shims: &mut [Shim<'_>]) {
    let mut destructors = HashMap::<String, BTreeSet<Option<String>>>::new();
    for shim in shims.iter().filter(|shim| shim.entry.review != Review::None) {
        for (object, freed_by) in creations(shim) {
            let known = destructors.entry(object.ty.identity.to_owned()).or_default();
            known.insert(freed_by);
            known.extend(object.ty.freed_by.map(|own| Some(own.to_owned())));
        }
    }
    for shim in shims {
        let mut causes = Vec::new();
        for input in &shim.inputs {
            let Taken::Object(object, passing) = &input.taken else { continue };
            let Some(known) = destructors.get(object.ty.identity) else { continue };
            let name = object.ty.name;
            let is_released = matches!(passing, Passing::Destroyed | Passing::Transferred);
            if is_released && known.len() > 1 {
                causes
                    .push(format!("it releases a `{name}`, and those differ in their `freed_by`"));
            } else if !is_released && known.contains(&Some(shim.command.name.clone())) {
                causes.push(format!("it is the `freed_by` of a `{name}`, but only borrows it"));
            }
        }
        causes.into_iter().for_each(|cause| shim.hazard(cause));
    }
}

/// Each object that the shim makes, with the function that frees it.
fn creations<'s, 'a>(shim: &'s Shim<'a>) -> impl Iterator<Item = (&'s Object<'a>, Option<String>)> {
    let given = shim.givens().filter_map(Given::pointer).filter_map(|pointer| match pointer {
        Pointer { target: Target::Object(object), hold: Hold::Owned(freed_by), .. } => {
            Some((object, Some(freed_by.clone())))
        }
        _ => None,
    });
    given.chain(shim.inputs.iter().filter_map(|input| match &input.taken {
        Taken::NewObject { object, freed_by } => Some((object, freed_by.clone())),
        _ => None,
    }))
}
