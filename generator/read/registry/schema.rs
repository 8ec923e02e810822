//! The markup that Khronos' schema has or once had. Anything else gets a note.

use std::collections::HashSet;

use super::Reader;
use crate::diagnostic::NoteKind;
use crate::read::xml::Element;

/// What an element may hold.
struct Rule {
    /// Besides `comment`, separated by spaces.
    attributes: &'static str,
    /// Besides `<comment>`.
    children: &'static [(&'static str, &'static Rule)],
    has_text: bool,
}

const fn list(
    attributes: &'static str,
    children: &'static [(&'static str, &'static Rule)],
) -> Rule {
    Rule { attributes, children, has_text: false }
}

const fn text(
    attributes: &'static str,
    children: &'static [(&'static str, &'static Rule)],
) -> Rule {
    Rule { attributes, children, has_text: true }
}

static REGISTRY: Rule = list(
    "",
    &[
        ("platforms", &list("", &[("platform", &list("name protect", &[]))])),
        ("tags", &list("", &[("tag", &list("name author contact", &[]))])),
        ("types", &list("", &[("type", &TYPE)])),
        ("enums", &ENUMS),
        ("commands", &list("", &[("command", &COMMAND)])),
        ("feature", &list("api name number protect sortorder", &BLOCKS)),
        ("extensions", &list("", &[("extension", &EXTENSION)])),
    ],
);
static WORD: Rule = text("", &[]);
static WORDS: [(&str, &Rule); 4] =
    [("type", &WORD), ("name", &WORD), ("enum", &WORD), ("apientry", &WORD)];
static TYPE: Rule = text(
    "category name requires api alias bitvalues deprecated parent returnedonly structextends \
     allowduplicate objtypeenum",
    &[
        ("type", &WORD),
        ("name", &WORD),
        ("enum", &WORD),
        ("apientry", &WORD),
        ("member", &MEMBER),
        ("proto", &PROTO),
        ("param", &PARAM),
    ],
);
static MEMBER: Rule = text(
    "api len altlen externsync optional selector selection noautovalidity values deprecated",
    &WORDS,
);
static ENUMS: Rule = list(
    "name vendor start end type bitwidth",
    &[("enum", &ENUM), ("unused", &list("start end vendor", &[]))],
);
static ENUM: Rule =
    list("name value bitpos alias extends extnumber offset dir protect api type deprecated", &[]);
static COMMAND: Rule = list(
    "suffix prefix name alias api tasks queues successcodes errorcodes renderpass videocoding \
     cmdbufferlevel",
    &[
        ("proto", &PROTO),
        ("param", &PARAM),
        ("alias", &list("name", &[])),
        ("description", &WORD),
        ("implicitexternsyncparams", &list("", &[("param", &WORD)])),
    ],
);
static PROTO: Rule = text("", &WORDS);
static PARAM: Rule = text(
    "api len altlen externsync optional selector noautovalidity objecttype validstructs stride",
    &WORDS,
);
static EXTENSION: Rule = list(
    "name revision supported ratified depends requires condition promotedto obsoletedby \
     deprecatedby experimental provisional number sortorder protect platform author contact type \
     specialuse",
    &BLOCKS,
);
static BLOCKS: [(&str, &Rule); 2] = [("require", &BLOCK), ("remove", &BLOCK)];
static BLOCK: Rule = list(
    "condition depends feature extension api profile",
    &[("enum", &ENUM), ("type", &MENTION), ("command", &MENTION), ("require", &BLOCK)],
);
static MENTION: Rule = list("name requires", &[]);

impl Reader<'_> {
    /// Notes each kind of unknown markup once, where it first stands.
    pub(super) fn note_unknown_markup(&mut self, root: &Element<'_>) {
        let mut seen = HashSet::new();
        check(root, &REGISTRY, &mut |offset, what| {
            if !seen.contains(&what) {
                self.note(
                    NoteKind::UnknownMarkup,
                    &self.source.at(offset),
                    format!("{what} is ignored"),
                );
                seen.insert(what);
            }
        });
    }
}

fn check(element: &Element<'_>, rule: &Rule, report: &mut impl FnMut(usize, String)) {
    let parent = element.name;
    for attribute in &element.attributes {
        let name = attribute.name;
        let is_known = name == "comment"
            || name.starts_with("xml")
            || rule.attributes.split(' ').any(|known| known == name);
        if !is_known {
            report(attribute.value.offset, format!("the unknown attribute `{name}` of <{parent}>"));
        }
    }
    if !rule.has_text
        && let Some(stray) = element.texts().find(|text| !text.text.trim_ascii().is_empty())
    {
        let indent = stray.text.len() - stray.text.trim_ascii_start().len();
        report(stray.offset + indent, format!("stray text in <{parent}>"));
    }
    for child in element.elements().filter(|child| child.name != "comment") {
        match rule.children.iter().find(|(name, _)| *name == child.name) {
            Some((_, rule)) => check(child, rule, report),
            None => {
                report(child.offset, format!("the unknown element <{}> in <{parent}>", child.name))
            }
        }
    }
}
