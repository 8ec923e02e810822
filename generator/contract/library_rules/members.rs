//! Checks the names within the facts about parameters, results and fields.

use indexmap::IndexMap;

use super::lookup::{C_FREE, function, unknown};
use crate::annotate::Matcher;
use crate::annotate::contract_schema::{Literal, StatedFacts, StatedLength};
use crate::annotate::schema::Word;
use crate::contract::object_types::takes_one_pointer;
use crate::contract::parameters::Parameters;
use crate::contract::stated::TERMINATED;
use crate::diagnostic::Result;
use crate::ir::Api;

/// Checks each name within the facts. `what` is "parameter" or "field".
pub(super) fn check_members(
    parameters: Parameters<'_>,
    members: &IndexMap<Word, StatedFacts>,
    result: Option<&StatedFacts>,
    what: &str,
    matcher: &Matcher<'_>,
) -> Result<()> {
    let api = parameters.api;
    for word in members.keys() {
        member(parameters, word, what, matcher)?;
    }
    for facts in members.values().chain(result) {
        for word in facts
            .of
            .iter()
            .chain(facts.bytes.iter().filter(|own| !api.commands.contains(own.get_ref())))
        {
            member(parameters, word, what, matcher)?;
        }
        if let (Some(_), Some(bytes)) = (&facts.length, &facts.bytes) {
            return Err(matcher.error(bytes, "`length` and `bytes` cannot both be stated"));
        }
        if let Some(length) = &facts.length
            && let StatedLength::Word(word) = length.get_ref()
            && !(word == TERMINATED || api.constants.contains(word) || api.commands.contains(word))
        {
            member(parameters, &Word::new(length.span(), word.clone()), what, matcher)?;
        }
        facts.freed_by.iter().try_for_each(|word| check_destructor(api, word, matcher))?;
        if let Some(word) = facts.ty.as_ref().filter(|word| word.get_ref() != "bool") {
            return Err(matcher.error(word, "for an imported header, the only `type` is \"bool\""));
        }
        if let Some(always) = &facts.always
            && let Literal::Constant(name) = always.get_ref()
            && !api.constants.contains(name)
        {
            let word = Word::new(always.span(), name.clone());
            return Err(unknown(matcher, &word, "constant", api.constants.names()));
        }
    }
    Ok(())
}

pub(super) fn member(
    parameters: Parameters<'_>,
    word: &Word,
    what: &str,
    matcher: &Matcher<'_>,
) -> Result<usize> {
    parameters.labelled(word.get_ref()).ok_or_else(|| {
        let labels: Vec<_> = parameters.positions().map(|at| parameters.label(at)).collect();
        let owner = &parameters.command.name;
        matcher
            .error(word, format!("`{owner}` has no {what} `{}`", word.get_ref()))
            .with_help(format!("it has: {}", labels.join(", ")))
    })
}

pub(super) fn check_destructor(api: &Api, word: &Word, matcher: &Matcher<'_>) -> Result<()> {
    if word.get_ref() == C_FREE || takes_one_pointer(api, function(api, word, matcher)?) {
        return Ok(());
    }
    Err(matcher.error(word, format!("`{}` must take one pointer and nothing else", word.get_ref())))
}
