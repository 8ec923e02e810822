//! Conditions, compared by when they hold and not by how they are written.

use std::collections::BTreeSet;

use crate::ir::Condition;

/// Past this many names the truth table is not worked out, and only equal conditions imply each other.
const MAX_NAMES: usize = 12;

/// Whether `then` holds whenever `given` does. `None` always holds.
pub fn implies(given: Option<&Condition>, then: Option<&Condition>) -> bool {
    let mut names = BTreeSet::new();
    given.into_iter().chain(then).for_each(|condition| collect_names(condition, &mut names));
    let names = Vec::from_iter(names);
    if given == then || names.len() > MAX_NAMES {
        return given == then || then.is_none();
    }
    (0..1u32 << names.len()).all(|row| {
        let has = |name: &str| names.binary_search(&name).is_ok_and(|bit| row >> bit & 1 == 1);
        !holds(given, &has) || holds(then, &has)
    })
}

pub fn equivalent(a: Option<&Condition>, b: Option<&Condition>) -> bool {
    implies(a, b) && implies(b, a)
}

fn holds(condition: Option<&Condition>, has: &impl Fn(&str) -> bool) -> bool {
    condition.is_none_or(|condition| match condition {
        Condition::Has(name) => has(name),
        Condition::Not(inner) => !holds(Some(inner), has),
        Condition::All(parts) => parts.iter().all(|part| holds(Some(part), has)),
        Condition::Any(parts) => parts.iter().any(|part| holds(Some(part), has)),
    })
}

fn collect_names<'a>(condition: &'a Condition, names: &mut BTreeSet<&'a str>) {
    match condition {
        Condition::Has(name) => _ = names.insert(name),
        Condition::Not(inner) => collect_names(inner, names),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().for_each(|part| collect_names(part, names));
        }
    }
}

/// Such as `a && (b || !c)`.
pub fn text(condition: &Condition) -> String {
    let operand = |part: &Condition| match part {
        Condition::All(parts) | Condition::Any(parts) if parts.len() > 1 => {
            format!("({})", text(part))
        }
        _ => text(part),
    };
    let join = |parts: &[Condition], operator| {
        parts.iter().map(operand).collect::<Vec<_>>().join(operator)
    };
    match condition {
        Condition::Has(name) => name.clone(),
        Condition::Not(inner) => format!("!{}", operand(inner)),
        Condition::All(parts) | Condition::Any(parts) if parts.len() == 1 => text(&parts[0]),
        Condition::All(parts) => join(parts, " && "),
        Condition::Any(parts) => join(parts, " || "),
    }
}

#[cfg(test)]
mod tests {
    use super::Condition::{All, Any};
    use super::*;

    #[test]
    fn conditions_are_compared_by_meaning() {
        let has = |name: &str| Condition::Has(name.to_owned());
        let factored = All(vec![has("a"), Any(vec![has("b"), has("c")])]);
        let expanded = Any(vec![All(vec![has("c"), has("a")]), All(vec![has("a"), has("b")])]);
        assert!(equivalent(Some(&factored), Some(&expanded)));
        assert!(implies(Some(&factored), Some(&has("a"))));
        assert!(!implies(Some(&has("a")), Some(&factored)));
        assert!(!implies(None, Some(&factored)));
        assert_eq!(text(&factored), "a && (b || c)");
    }
}
