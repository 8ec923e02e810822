//! Spells a contract out, in the words of an annotation.

use super::stated::TERMINATED;
use super::{Contract, Fact, Facts, Length, Literal, Parameters, Role, Source};
use crate::ir::{Type, TypeKind};

/// The facts about one parameter, about the result, or about the whole command.
pub struct Subject {
    /// Such as `parameters.size`, or empty for the command.
    pub key: String,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub key: &'static str,
    /// As TOML.
    pub value: String,
    pub source: Source,
    /// It is what an empty contract has.
    pub is_default: bool,
}

impl Source {
    pub fn word(self) -> &'static str {
        match self {
            Self::Inferred => "inferred",
            Self::Registry => "registry",
            Self::Annotation => "annotation",
        }
    }
}

impl Contract {
    /// Every fact that applies, those with their default values included.
    pub fn subjects(&self, parameters: Parameters<'_>) -> Vec<Subject> {
        let subject =
            |key, facts: &Facts, ty| Subject { key, statements: facts.statements(parameters, ty) };
        let parameter = |at| {
            subject(
                format!("parameters.{}", parameters.label(at)),
                &self.parameters[at],
                parameters.ty(at),
            )
        };
        let mut subjects: Vec<_> = parameters.positions().map(parameter).collect();
        if *parameters.returns() != Type::Void {
            subjects.push(subject("result".to_owned(), &self.result, parameters.returns()));
        }
        let mut own = Statements::default();
        own.add("failure", &self.failure, true, |failure| quoted(failure.word()));
        own.add("blocks", &self.blocks, true, bool::to_string);
        own.add("builds", &self.builds, false, bool::to_string);
        own.add("memory", &self.memory, false, quoted_name);
        own.add("status", &self.status, false, quoted_name);
        subjects.push(Subject { key: String::new(), statements: own.0 });
        subjects.extend(self.callback_subjects(parameters));
        subjects
    }

    /// The facts about the parameters and the result, without those about the whole command.
    pub fn member_subjects(&self, parameters: Parameters<'_>) -> impl Iterator<Item = Subject> {
        self.subjects(parameters).into_iter().filter(|subject| !subject.key.is_empty())
    }

    fn callback_subjects(&self, parameters: Parameters<'_>) -> Vec<Subject> {
        let mut subjects = Vec::new();
        for (&at, callback) in &self.callbacks {
            let Some(command) = parameters.callback(at) else { continue };
            let key = format!("callbacks.{}", parameters.label(at));
            let members =
                callback.contract.member_subjects(Parameters { command: &command, ..parameters });
            subjects
                .extend(members.map(|own| Subject { key: format!("{key}.{}", own.key), ..own }));
            let mut own = Statements::default();
            own.add("threads", &callback.threads, true, |threads| quoted(threads.word()));
            own.add("user_data_from", &callback.user_data_from, false, quoted_name);
            own.add("on_panic", &callback.on_panic, false, literal);
            subjects.push(Subject { key, statements: own.0 });
        }
        subjects
    }

    /// A line for each fact, with its source.
    pub fn table(&self, parameters: Parameters<'_>) -> String {
        Self::rows(self.subjects(parameters))
    }

    /// As [`Self::table`], for the fields of a struct.
    pub fn member_table(&self, parameters: Parameters<'_>) -> String {
        Self::rows(self.member_subjects(parameters).collect())
    }

    fn rows(subjects: Vec<Subject>) -> String {
        let mut rows = Vec::new();
        for Subject { key, statements } in subjects {
            let mut subject = match key.as_str() {
                "" => "(command)",
                "result" => "(result)",
                key => key.strip_prefix("parameters.").unwrap_or(key),
            };
            for Statement { key, value, source, .. } in statements {
                rows.push((
                    std::mem::take(&mut subject).to_owned(),
                    format!("{key} = {value}"),
                    source,
                ));
            }
        }
        let subject_width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
        let fact_width = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
        let line = |(subject, fact, source): (String, String, Source)| {
            format!("{subject:subject_width$}  {fact:fact_width$}  {}\n", source.word())
        };
        rows.into_iter().map(line).collect()
    }

    /// What is said of the pointers and of the objects that come back, in one line.
    pub fn summary(&self, parameters: Parameters<'_>) -> String {
        let is_telling =
            |statement: &&Statement| !statement.is_default || statement.key == "ownership";
        let describe = |subject: Subject| {
            let is_result = subject.key == "result";
            let has = |key| {
                subject
                    .statements
                    .iter()
                    .any(|own| own.key == key && (is_result || !own.is_default))
            };
            let facts = subject.statements.iter().filter(is_telling);
            let facts: Vec<_> = facts.map(|own| format!("{} = {}", own.key, own.value)).collect();
            ["length", "bytes", "ownership", "access"]
                .into_iter()
                .any(has)
                .then(|| format!("{} = {{ {} }}", subject.key, facts.join(", ")))
        };
        self.subjects(parameters).into_iter().filter_map(describe).collect::<Vec<_>>().join(", ")
    }
}

impl Facts {
    fn statements(&self, parameters: Parameters<'_>, ty: &Type) -> Vec<Statement> {
        let is_handle = |ty| matches!(parameters.api.definition(ty), Some(TypeKind::Handle { .. }));
        let pointee = if let Type::Pointer { to, .. } = ty { Some(&**to) } else { None };
        let is_known = !matches!(self.role.value, Role::Raw | Role::Unused);
        let is_pointer = is_known && pointee.is_some();
        let is_object = is_known && is_handle(pointee.unwrap_or(ty));
        let length_key = if let Length::Bytes(_) = self.length.value { "bytes" } else { "length" };

        let mut list = Statements::default();
        list.add("role", &self.role, true, |role| quoted(role.word()));
        list.add("of", &self.of, false, |of| quoted_name(&of.map(|at| parameters.label(at))));
        list.add("direction", &self.direction, is_pointer, |direction| quoted(direction.word()));
        list.add(length_key, &self.length, false, |length| match length {
            Length::Unstated => quoted(""),
            Length::Fixed(number) => number.to_string(),
            Length::Elements(at) | Length::Bytes(at) => quoted(&parameters.label(*at)),
            Length::Terminated => quoted(TERMINATED),
            Length::Expression(text) => quoted(text),
        });
        list.add("nullable", &self.nullable, is_pointer || is_object, bool::to_string);
        list.add("ownership", &self.ownership, is_object, |ownership| quoted(ownership.word()));
        list.add("freed_by", &self.freed_by, false, quoted_name);
        list.add("kept", &self.kept, is_pointer, |kept| quoted(kept.word()));
        list.add("access", &self.access, false, |access| quoted(access.word()));
        list.add("type", &self.ty, false, quoted_name);
        list.add("always", &self.always, false, literal);
        list.add("min", &self.min, false, |min| min.unwrap_or_default().to_string());
        list.add("max", &self.max, false, |max| max.unwrap_or_default().to_string());
        list.add("given_on_failure", &self.given_on_failure, false, bool::to_string);
        list.0
    }
}

#[derive(Default)]
struct Statements(Vec<Statement>);

impl Statements {
    /// Adds the fact if it `applies` to its subject, or if it says anything at all.
    fn add<T: Default + PartialEq>(
        &mut self,
        key: &'static str,
        fact: &Fact<T>,
        applies: bool,
        spell: impl Fn(&T) -> String,
    ) {
        let is_default = fact.value == T::default();
        if applies || !is_default || fact.source != Source::Inferred {
            self.0.push(Statement {
                key,
                value: spell(&fact.value),
                source: fact.source,
                is_default,
            });
        }
    }
}

fn literal(literal: &Option<Literal>) -> String {
    match literal {
        Some(Literal::Constant(name)) => quoted(name),
        Some(Literal::Number(number)) => number.to_string(),
        None => "0".to_owned(),
    }
}

fn quoted(text: &str) -> String {
    format!("{text:?}")
}

fn quoted_name(name: &Option<String>) -> String {
    quoted(name.as_deref().unwrap_or_default())
}
