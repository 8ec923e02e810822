//! What annotations say in words: a text for any item or member, and what replaces a deprecated item.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::matcher::Matcher;
use super::word::Word;
use crate::diagnostic::Result;
use crate::ir::{Api, Item, TypeDef, TypeKind};
use crate::pattern::Pattern;

/// A table of an annotation file. A key holds one or more names or globs, with spaces between them.
pub type TextTable = IndexMap<Word, String>;

/// Plain text, in which backticks mark code. A field or parameter has the key `owner.member`.
#[derive(Default)]
pub struct Texts(HashMap<String, Text>);

struct Text {
    words: String,
    is_built_in: bool,
}

impl Texts {
    pub fn get(&self, item: &str) -> Option<&str> {
        self.0.get(item).map(|text| text.words.as_str())
    }

    /// The item's text, if a user's file gave it.
    pub fn users_text(&self, item: &str) -> Option<&str> {
        self.0.get(item).filter(|text| !text.is_built_in).map(|text| text.words.as_str())
    }

    /// The text of a struct's field or a command's parameter.
    pub fn member(&self, owner: &str, member: &str) -> Option<&str> {
        self.get(&format!("{owner}.{member}"))
    }

    /// The commands, constants, structs and fields that have no text. Typedefs need none.
    pub fn lacking(&self, api: &Api) -> Vec<String> {
        let mut keys = Vec::new();
        for item in api.items() {
            match item {
                Item::Type(TypeDef { name, kind: TypeKind::Record(record), .. }) => {
                    keys.push(name.clone());
                    keys.extend(record.field_names().iter().map(|field| format!("{name}.{field}")));
                }
                Item::Type(_) => {}
                _ => keys.push(item.name().to_owned()),
            }
        }
        keys.retain(|key| !self.0.contains_key(key));
        keys
    }

    pub(super) fn learn(
        &mut self,
        api: &Api,
        table: &TextTable,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let is_built_in = matcher.file.is_built_in;
        for (key, words) in table {
            let entry = |target| (target, Text { words: words.clone(), is_built_in });
            for name in key.get_ref().split(' ') {
                let targets = targets(api, &Word::new(key.span(), name.to_owned()), matcher)?;
                self.0.extend(targets.into_iter().map(entry));
            }
        }
        Ok(())
    }
}

/// The keys of what `word` names. If there are none, that is noted.
fn targets(api: &Api, word: &Word, matcher: &mut Matcher<'_>) -> Result<Vec<String>> {
    let (owner, member) = match word.get_ref().split_once('.') {
        Some((owner, member)) => (owner, Some(member)),
        None => (word.get_ref().as_str(), None),
    };
    let items: Vec<_> = match Pattern::new(owner, &matcher.file.origin(word))? {
        Pattern::Name(name) => api.item(name).into_iter().collect(),
        glob => api.items().filter(|item| glob.matches(item.name())).collect(),
    };
    let keys: Vec<_> = match member {
        None => items.iter().map(|item| item.name().to_owned()).collect(),
        Some(member) => (items.iter())
            .filter(|item| item.member_names().contains(&member))
            .map(|item| format!("{}.{member}", item.name()))
            .collect(),
    };
    if items.is_empty() {
        matcher.stale(word, "item", api.items().map(Item::name));
    } else if keys.is_empty() {
        let known = items[0].member_names().into_iter().map(|own| format!("{owner}.{own}"));
        let known: Vec<_> = known.collect();
        matcher.stale(word, "field or parameter", known.iter().map(String::as_str));
    }
    Ok(keys)
}
