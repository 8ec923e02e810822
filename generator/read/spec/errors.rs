//! The error codes that each command can return, from the lists that follow its description.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::chapter::{Chapter, Node, words};
use crate::ir::{Api, DataModel};

/// The codes by the name of the command, in the spec's order.
pub fn error_codes(chapters: &[Chapter], api: &Api) -> BTreeMap<String, Vec<String>> {
    let mut reader = Reader { api, failures: BTreeMap::new() };
    chapters.iter().for_each(|chapter| reader.nodes(&chapter.nodes));
    let codes = |own: &Failures| {
        let inherited = own.like.iter().filter_map(|other| reader.failures.get(other));
        let inherited = inherited.flat_map(|other| &other.codes);
        let kept = inherited.filter(|code| !own.replaced.contains(code));
        own.codes.iter().chain(kept).cloned().collect::<IndexSet<_>>().into_iter().collect()
    };
    let all = reader.failures.iter().map(|(command, own)| (command.clone(), codes(own)));
    all.filter(|(_, codes): &(_, Vec<_>)| !codes.is_empty()).collect()
}

#[derive(Default)]
struct Failures {
    codes: Vec<String>,
    /// The commands whose errors this one has too.
    like: Vec<String>,
    /// Those of their codes that it does not have.
    replaced: Vec<String>,
}

struct Reader<'a> {
    api: &'a Api,
    failures: BTreeMap<String, Failures>,
}

impl Reader<'_> {
    /// A page is about the commands that it declares. Vendors' chapters have no pages: there, a list
    /// is about the command whose results the text before it describes.
    fn nodes(&mut self, nodes: &[Node]) {
        let declared: Vec<_> = Node::declared(nodes).filter(|name| self.is_command(name)).collect();
        let mut subjects: Vec<String> = declared.iter().map(|&name| name.to_owned()).collect();
        for node in nodes {
            match node {
                Node::Page(inner) => self.nodes(inner),
                Node::Heading if declared.is_empty() => subjects.clear(),
                Node::Paragraph(paragraph) => {
                    let text = paragraph.phrase.plain();
                    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
                    if declared.is_empty() {
                        subjects = self.introduced(&text).unwrap_or(subjects);
                    }
                    subjects.iter().for_each(|command| self.relate(command, &text));
                }
                Node::List(items) if subjects.is_empty() => {
                    items.iter().for_each(|item| self.nodes(item))
                }
                Node::List(items) => subjects.iter().for_each(|command| self.list(command, items)),
                _ => {}
            }
        }
    }

    /// For a paragraph that names a command, those whose results it starts to describe.
    fn introduced(&self, text: &str) -> Option<Vec<String>> {
        let first = words(text).find(|word| self.is_command(word))?;
        let subject = text.split_once(" return").filter(|_| text.starts_with(first));
        let names = words(subject.map_or("", |(subject, _)| subject));
        Some(names.filter(|word| self.is_command(word)).map(str::to_owned).collect())
    }

    fn relate(&mut self, command: &str, text: &str) {
        if let Some((_, others)) = text.split_once("errors defined by") {
            let others: Vec<_> =
                words(others).filter(|word| self.is_command(word)).map(str::to_owned).collect();
            self.of(command).like.extend(others);
        } else if let Some((codes, _)) = text.split_once(" replaced with") {
            let codes: Vec<_> =
                words(codes).filter(|word| self.is_error(word)).map(str::to_owned).collect();
            self.of(command).replaced.extend(codes);
        }
    }

    fn list(&mut self, command: &str, items: &[Vec<Node>]) {
        for item in items {
            let Some(Node::Paragraph(first)) = item.first() else { continue };
            if let Some(code) =
                words(&first.phrase.plain()).next().filter(|word| self.is_error(word))
            {
                self.of(command).codes.push(code.to_owned());
            }
        }
    }

    fn of(&mut self, command: &str) -> &mut Failures {
        self.failures.entry(command.to_owned()).or_default()
    }

    fn is_command(&self, name: &str) -> bool {
        self.api.commands.contains(name)
    }

    fn is_error(&self, name: &str) -> bool {
        let constant = self.api.constants.get(name).filter(|constant| constant.types.is_empty());
        constant.and_then(|own| own.value.integer(DataModel::Lp64)).is_some_and(|value| value < 0)
    }
}
