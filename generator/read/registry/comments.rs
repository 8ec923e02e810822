//! Keeps the comments of a layer as the docs of its items. Those of Khronos' registry are not kept.

use super::commands::command_name;
use super::text::marked_name;
use super::{Reader, children, constants, entries};
use crate::ir::TypeKind;
use crate::read::xml::Element;

impl<'a> Reader<'a> {
    pub(super) fn keep_comments(
        &mut self,
        root: &'a Element<'a>,
        constants: &[constants::Entry<'a>],
    ) {
        for entry in constants {
            self.document(entry.name, comment(entry.element));
        }
        for element in entries(root, "commands", "command") {
            let parameters = children(element, "param")
                .filter_map(|param| Some(format!("{}: {}", marked_name(param)?, comment(param)?)));
            let paragraphs: Vec<_> = comment(element).into_iter().chain(parameters).collect();
            let text = (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"));
            self.document(command_name(element).unwrap_or_default(), text);
        }
        for element in entries(root, "types", "type") {
            let Some(name) = marked_name(element).or(element.value("name")) else { continue };
            self.document(name, comment(element));
            self.document_fields(name, element);
        }
    }

    fn document(&mut self, name: &str, text: Option<String>) {
        if let Some(about) = self.about_mut(name) {
            about.doc = about.doc.take().or(text);
        }
    }

    fn document_fields(&mut self, name: &str, element: &Element<'_>) {
        let kind = self.api.types.get_mut(name).map(|definition| &mut definition.kind);
        let Some(TypeKind::Record(record)) = kind else { return };
        for member in children(element, "member") {
            let Some(name) = marked_name(member) else { continue };
            let field = record.fields.iter_mut().find(|own| own.name.as_deref() == Some(name));
            if let Some(field) = field {
                field.doc = comment(member);
            }
        }
    }
}

/// The element's `comment` attribute and `<comment>` children, on one line.
fn comment(element: &Element<'_>) -> Option<String> {
    let inner = children(element, "comment").flat_map(Element::texts).map(|text| text.trimmed());
    let texts = element.value("comment").into_iter().chain(inner);
    let words: Vec<_> = texts.flat_map(str::split_whitespace).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
