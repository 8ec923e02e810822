//! Gives each constant the type of the parameter that takes it.

use foldhash::{HashMap, HashSet};

use super::Matcher;
use super::schema::ConstantRule;
use crate::diagnostic::{Note, NoteKind, Result};
use crate::ir::{Api, Constant, DataModel, Primitive, Type, Value};

/// What the rules have settled so far.
#[derive(Default)]
pub struct Typing {
    ruled: HashSet<String>,
    pub error_codes: HashSet<String>,
}

impl Typing {
    pub fn apply(
        &mut self,
        api: &mut Api,
        rules: &[ConstantRule],
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let members = group_members(api);
        for rule in rules {
            let ty = rule.ty.get_ref();
            let standard = Primitive::from_standard_typedef(ty);
            let Some(primitive) = standard.or_else(|| api.primitive(&Type::named(ty))) else {
                matcher.stale(&rule.ty, "arithmetic type", api.types.names());
                continue;
            };
            let mut names = matcher.names(&rule.names, &api.constants, "constant")?;
            for group in matcher.names(&rule.groups, &api.groups, "group of constants")? {
                names.extend(members.get(&group).into_iter().flatten().cloned());
            }
            for name in names {
                let Some(constant) = api.constants.get_mut(&name) else { continue };
                if !fits(&constant.value, primitive) {
                    matcher.notes.push(misfit(constant, ty));
                    continue;
                }
                if !rule.also {
                    constant.types.clear();
                }
                match standard {
                    Some(_) if rule.also => {}
                    Some(primitive) => constant.c_type = primitive,
                    None if constant.types.contains(ty) => {}
                    None => constant.types.push(ty.clone()),
                }
                if rule.error_codes {
                    self.error_codes.insert(name.clone());
                }
                self.ruled.insert(name);
            }
        }
        Ok(())
    }

    /// Drops the hints that cannot be right, and notes the constants that are left with no type.
    pub fn finish(&self, api: &mut Api, notes: &mut Vec<Note>) {
        let primitives: HashMap<String, Primitive> = (api.types.names())
            .filter_map(|name| Some((name.to_owned(), api.primitive(&Type::named(name))?)))
            .collect();
        // A header's macros have no better type than C's.
        let expects_types = api.import.is_none();
        for constant in api.constants.iter_mut() {
            for hint in std::mem::take(&mut constant.types) {
                match primitives.get(&hint) {
                    Some(primitive) if fits(&constant.value, *primitive) => {
                        constant.types.push(hint)
                    }
                    _ => notes.push(misfit(constant, &hint)),
                }
            }
            if expects_types && constant.types.is_empty() && !self.ruled.contains(&constant.name) {
                let name = &constant.name;
                let c_type = constant.c_type.c_name();
                let message =
                    format!("no hint or annotation gives `{name}` a type; it keeps C's `{c_type}`");
                notes.push(Note::new(NoteKind::UntypedConstant, &constant.about.origin, message));
            }
        }
    }
}

fn group_members(api: &Api) -> HashMap<String, Vec<String>> {
    let mut members = HashMap::<_, Vec<_>>::default();
    for constant in &api.constants {
        if let Some(group) = &constant.group {
            members.entry(group.clone()).or_default().push(constant.name.clone());
        }
    }
    members
}

fn misfit(constant: &Constant, ty: &str) -> Note {
    let message = format!(
        "the value of `{}` does not fit `{ty}`, so it does not get that type",
        constant.name
    );
    Note::new(NoteKind::Assumed, &constant.about.origin, message)
}

/// Whether converting to `ty` loses no bit, on the most common target at least. As in C, a negative
/// value may go into an unsigned type, and a value may reach the sign bit.
fn fits(value: &Value, ty: Primitive) -> bool {
    let bits = 8 * ty.size(DataModel::Lp64);
    match value.integer(DataModel::Lp64) {
        Some(value) => !ty.is_float() && (-(1 << (bits - 1))..1 << bits).contains(&value),
        None => ty.is_float() && matches!(value, Value::Float(_)),
    }
}
