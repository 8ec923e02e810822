//! One hand-written file of the runtime.

use std::path::Path;
use std::sync::Arc;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use super::condition::{Condition, Presence, Question};
use super::cut::{self, Insertion, Mark};
use super::declarations::Declarations;
use super::documented::{Documented, find_documented};
use super::needs::Needs;
use crate::diagnostic::{Error, Origin, Result, Source};
use crate::rust::render::Docs;

pub struct TemplateFile {
    /// Within the repository.
    pub path: &'static str,
    pub text: &'static str,
}

pub struct Template {
    source: Arc<Source>,
    /// The lines of its `//!` comment.
    pub docs: Vec<String>,
    /// Those of its `#![cfg(…)]` marks, which apply to the whole of it.
    conditions: Vec<Condition>,
    /// Where its items start, after the `//!` comment and the `#![…]` marks.
    body_start: usize,
    marks: Vec<Mark>,
    pub(super) needs: Needs,
    pub(super) declarations: Declarations,
    pub(super) documented: Vec<Documented>,
}

impl Template {
    pub fn parse(file: &TemplateFile) -> Result<Self> {
        let source = Source::new(file.path, file.text);
        let located = |cause: syn::Error| {
            Error::at(&source.at(cause.span().byte_range().start), cause.to_string())
        };
        Self::parse_source(Arc::clone(&source)).map_err(located)
    }

    fn parse_source(source: Arc<Source>) -> syn::Result<Self> {
        let tokens: TokenStream = source.text.parse()?;
        let file: syn::File = syn::parse2(tokens.clone())?;
        let mut template = Self {
            source,
            docs: Vec::new(),
            conditions: Vec::new(),
            body_start: file.attrs.last().map_or(0, |last| last.span().byte_range().end),
            marks: cut::find_marks(&file)?,
            needs: Needs::default(),
            declarations: Declarations::of(&file),
            documented: find_documented(&file),
        };
        for attribute in &file.attrs {
            template.add_inner_attribute(attribute)?;
        }
        if template.conditions.is_empty() {
            let conditional: Vec<_> = template.marks.iter().map(|mark| mark.code.clone()).collect();
            template.needs.add_used(tokens, &conditional);
        }
        Ok(template)
    }

    fn add_inner_attribute(&mut self, attribute: &syn::Attribute) -> syn::Result<()> {
        if attribute.path().is_ident("doc") {
            let value = &attribute.meta.require_name_value()?.value;
            let line: syn::LitStr = syn::parse2(quote::quote!(#value))?;
            let line = line.value();
            self.docs.push(line.strip_prefix(' ').unwrap_or(&line).to_owned());
        } else if attribute.path().is_ident("cfg") {
            let condition = Condition::parse(&attribute.parse_args()?)?;
            let not_ours = || syn::Error::new_spanned(attribute, "mark the items, not the file");
            self.conditions.push(condition.ok_or_else(not_ours)?);
        } else {
            self.needs.add_stated(attribute)?;
        }
        Ok(())
    }

    /// The name of its file, without the ending.
    pub fn name(&self) -> &str {
        Path::new(&self.source.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub fn has_macros(&self) -> bool {
        self.declarations.has_macros
    }

    /// All that it asks about the output, each with the place of its mark.
    pub fn questions(&self) -> Vec<(Question, Origin)> {
        let of_file = self.conditions.iter().map(|condition| (condition, 0));
        let of_items = self.marks.iter().map(|mark| (&mark.condition, mark.attribute.start));
        let mut questions = Vec::new();
        for (condition, offset) in of_file.chain(of_items) {
            questions.extend(
                condition.questions().into_iter().map(|own| (own.clone(), self.source.at(offset))),
            );
        }
        let wanted = self.needs.wanted.iter().cloned().map(Question::Selected);
        questions.extend(wanted.map(|question| (question, self.source.at(0))));
        questions
    }

    /// Whether the output has the template at all.
    pub fn presence(&self, answer: &dyn Fn(&Question) -> Presence) -> Presence {
        Condition::settle_all(&self.conditions, answer)
    }

    /// Its items, without the marks and without what they rule out.
    pub fn cut(&self, answer: &dyn Fn(&Question) -> Presence) -> String {
        self.cut_and_document(answer, &|_| Docs::none())
    }

    /// Like [`Self::cut`], and adds `more_docs` to each public struct and method, by its path.
    pub fn cut_and_document(
        &self,
        answer: &dyn Fn(&Question) -> Presence,
        more_docs: &dyn Fn(&str) -> Docs,
    ) -> String {
        let insertion = |item: &Documented| {
            let mut lines = String::new();
            more_docs(&item.path).write(&mut lines, item.marker);
            let text = || format!("\n{}\n{}", item.marker, lines.trim_end());
            (!lines.is_empty()).then(|| Insertion { at: item.end, text: text() })
        };
        let insertions = self.documented.iter().filter_map(insertion).collect();
        let text = cut::cut(&self.source.text, self.body_start, &self.marks, insertions, answer);
        text.trim_start().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::super::Need;
    use super::*;

    fn parse(text: &'static str) -> Result<Template> {
        Template::parse(&TemplateFile { path: "t.rs", text })
    }

    fn cut(text: &'static str) -> String {
        parse(text).unwrap().cut(&|question| match question {
            Question::Selected(name) if name == "yes" => Presence::Always,
            Question::Selected(name) if name == "no" => Presence::Never,
            _ => Presence::with_feature("maybe"),
        })
    }

    #[test]
    fn an_item_goes_with_its_docs_its_comments_and_its_gap() {
        let text = "//! É.\nimpl A {\n    // Stays.\n    fn a() {}\n\n    // Goes.\n    /// B,\n    \
                    #[cfg(selected = \"maybe\")]\n    #[cfg(selected = \"no\")]\n    fn b() {\n    c();\n    }\n}\n";
        assert_eq!(cut(text), "impl A {\n    // Stays.\n    fn a() {}\n}\n");
    }

    #[test]
    fn cutting_does_not_depend_on_how_the_code_is_laid_out() {
        let text = "enum E { #[cfg(selected = \"no\")] A(u8), B }\nfn f() {\n#[cfg(selected = \"no\")]\nif a {\n}\nelse {\n}\ng();\n}";
        assert_eq!(cut(text), "enum E {  B }\nfn f() {\ng();\n}");
    }

    #[test]
    fn what_stays_loses_its_mark_or_gets_a_feature() {
        let text = "#[cfg(selected = \"yes\")]\na!();\n#[cfg(not(selected = \"yes\"))]\nb!();\n\
                    #[cfg(all(selected = \"yes\", output = \"linked\"))]\nc!();\n#[cfg(windows)]\nd!();";
        assert_eq!(cut(text), "a!();\n#[cfg(feature = \"maybe\")]\nc!();\n#[cfg(windows)]\nd!();");
    }

    #[test]
    fn a_mark_that_cannot_be_settled_is_refused_with_its_line() {
        for (text, cause) in [
            ("\n#[cfg(selcted = \"a\")]\nfn f() {}", "is no mark"),
            ("\n#[cfg(output = \"linkd\")]\nfn f() {}", "is no mark"),
            ("\n#![require(a)]", "is no mark"),
            ("\nfn f(#[cfg(selected = \"a\")] a: u8) {}", "belongs on an item"),
            ("\nm! { #[cfg(selected = \"a\")] fn f() {} }", "within a macro"),
        ] {
            let message = parse(text).err().unwrap().to_string();
            assert!(message.contains("t.rs:2") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn needs_are_what_unmarked_code_names() {
        let text = "#![requires(X_FLAG)]\nfn f(a: *mut sys::_x_id) { api.xRun(sys::X_ONE).is_ok(); sys::name(0); }\n\
                    #[cfg(selected = \"xStop\")]\nfn g() { api.xStop(); }";
        let expected = [
            Need::Generated("X_FLAG".into()),
            Need::Handle("x_id".into()),
            Need::Named("xRun".into()),
            Need::Named("X_ONE".into()),
        ];
        assert_eq!(parse(text).unwrap().needs.required, expected);
    }

    #[test]
    fn members_belong_to_the_type_of_their_impl() {
        let template =
            parse("impl<T: Pod, const MUTABLE: bool> View<T, MUTABLE> { fn len() {} }").unwrap();
        assert!(template.declarations.has_member("View", "len"));
        assert!(!template.declarations.has_member("MUTABLE", "len"));
    }
}
