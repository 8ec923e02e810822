//! The headings under which the safe style groups a type's methods.

use foldhash::HashMap;
use serde::Deserialize;

use super::matcher::Matcher;
use super::word::Word;
use crate::diagnostic::Result;
use crate::ir::Api;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TopicRule {
    title: Word,
    /// Commands and queries.
    names: Vec<Word>,
}

pub struct Topic {
    /// Plain text that needs no escaping, in Markdown or in a comment.
    pub title: String,
    /// The title in snake case. No two topics have the same.
    pub key: String,
    /// In the order of the annotation.
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Topics {
    topics: Vec<Topic>,
    /// For each name, the position of its topic.
    positions: HashMap<String, usize>,
}

impl Topics {
    pub fn all(&self) -> &[Topic] {
        &self.topics
    }

    pub fn has(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    pub(super) fn learn(
        &mut self,
        api: &Api,
        rule: &TopicRule,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let title = rule.title.get_ref();
        if !title.starts_with(|c: char| c.is_ascii_alphabetic())
            || !title.chars().all(|c| c.is_ascii_alphanumeric() || " ,.'-".contains(c))
        {
            let cause =
                "a title starts with a letter, and holds letters, digits, spaces and `,.'-`";
            return Err(matcher.error(&rule.title, cause));
        }
        let position = self.position(title);
        for word in &rule.names {
            let pattern = matcher.pattern(word)?;
            let commands = pattern.find(&api.commands).into_iter().map(|own| &own.name);
            let constants = pattern.find(&api.constants).into_iter().map(|own| &own.name);
            let names: Vec<_> = commands.chain(constants).collect();
            if names.is_empty() {
                matcher.stale(word, "command or query", api.items().map(|item| item.name()));
            }
            names.into_iter().for_each(|name| self.assign(name, position));
        }
        Ok(())
    }

    /// The position of the topic with this title, which is added if it is new.
    fn position(&mut self, title: &str) -> usize {
        let key = heck::ToSnakeCase::to_snake_case(title.replace('\'', "").to_lowercase().as_str());
        self.topics.iter().position(|topic| topic.key == key).unwrap_or_else(|| {
            self.topics.push(Topic { title: title.to_owned(), key, names: Vec::new() });
            self.topics.len() - 1
        })
    }

    fn assign(&mut self, name: &str, position: usize) {
        match self.positions.insert(name.to_owned(), position) {
            Some(former) if former == position => return,
            Some(former) => self.topics[former].names.retain(|own| own != name),
            None => {}
        }
        self.topics[position].names.push(name.to_owned());
    }
}
