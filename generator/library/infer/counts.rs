//! Infers which integer counts what a pointer points to.

use heck::ToSnakeCase;

use super::{Inference, Site};
use crate::contract::{Facts, Length, Position, Role};
use crate::ir::Type;
use crate::library::kinds::Kind;

/// A name that ends so, or has one of these as a word, is a count.
const COUNT_WORDS: [&str; 9] =
    ["len", "length", "size", "count", "capacity", "cnt", "num", "bytes", "sz"];

impl Inference<'_> {
    pub(super) fn length(&self, at: Position, facts: &mut Facts) {
        let is_sized = |kind: Kind<'_>| !kind.is_character() && !matches!(kind, Kind::Void);
        facts.length.infer(match self.count_beside(at) {
            Some(count) if self.parameters.pointee(at) == Some(&Type::Void) => Length::Bytes(count),
            Some(count) => Length::Elements(count),
            None if self.kinds.of_pointee(self.parameters.ty(at)).is_some_and(is_sized) => {
                Length::Fixed(1)
            }
            None => Length::Unstated,
        });
    }

    /// The integer that looks as if it counts what the member `at` points to.
    pub(super) fn count_beside(&self, at: Position) -> Option<Position> {
        let parameters = self.parameters;
        let is_field = matches!(self.site, Site::CallersStruct | Site::LibrarysStruct);
        let own_name = parameters.name(at).to_snake_case();
        let pointee = self.kinds.of_pointee(parameters.ty(at));
        let is_count = |&other: &Position| {
            let by_pointer = !is_field
                && self.kinds.of_pointee(parameters.ty(other)).is_some_and(Kind::is_integer);
            let role = &self.contract.parameters[other].role;
            (self.kind(other).is_integer() || by_pointer)
                && (!role.is_stated() || role.value == Role::Count)
                && (role.value == Role::Count && role.is_stated()
                    || counted(parameters.name(other)).is_some())
        };
        // `errors` goes with `error_count`, and `dest` with `destLen`.
        let is_named_for_it = |&other: &Position| {
            counted(parameters.name(other)).is_some_and(|stem| {
                !stem.is_empty() && (own_name == stem || own_name.strip_suffix('s') == Some(&stem))
            })
        };
        let named = parameters
            .positions()
            .filter(|&other| other != at)
            .filter(is_count)
            .find(is_named_for_it);
        let is_array_like = !matches!(pointee, Some(Kind::Number(own)) if !Kind::Number(own).is_character())
            || self.kinds.is_const(parameters.ty(at))
            || parameters.positions().nth(at + 1).is_some_and(|next| self.kind(next).is_integer());
        let next = parameters.positions().nth(at + 1).filter(is_count).filter(|&next| {
            let is_bare = counted(parameters.name(next)).is_some_and(|stem| stem.is_empty());
            is_array_like && (!is_field || is_bare)
        });
        named.or(next)
    }
}

/// If `name` is that of a count, what it counts, in snake case: `dest` for `destLen`.
fn counted(name: &str) -> Option<String> {
    let name = name.to_snake_case();
    let words: Vec<_> = name.split('_').collect();
    let is_count_word = |word: &&str| COUNT_WORDS.contains(word) || *word == "n";
    if words.iter().any(is_count_word) {
        return Some(
            words.into_iter().filter(|word| !is_count_word(word)).collect::<Vec<_>>().join("_"),
        );
    }
    COUNT_WORDS.iter().find_map(|word| name.strip_suffix(word)).map(str::to_owned)
}
