//! The conditions in a template's `#[cfg(…)]` marks, which the generator settles.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Meta, Token};

/// What a mark asks about the output.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// `selected = "NAME"`: whether the C item is there, in the form that the template expects.
    Selected(String),
    /// `allocator = "Name"`: whether all the commands of this allocator are there.
    Allocator(String),
    /// `output = "linked"`: whether the static style is generated too.
    HasLinked,
    /// `output = "testing"`: whether the testing harness is generated too.
    HasTesting,
    /// `lookup = "per_platform"`: whether extensions are looked up for each platform.
    LookupIsPerPlatform,
    /// `lookup = "global"`: whether they are looked up by name alone.
    LookupIsGlobal,
}

/// Whether some code is in the output.
#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Always,
    Never,
    /// The user's build decides, by this `cfg` predicate.
    If(String),
}

impl Presence {
    pub fn of(is_present: bool) -> Self {
        if is_present { Self::Always } else { Self::Never }
    }

    pub fn with_feature(feature: &str) -> Self {
        Self::If(format!("feature = {feature:?}"))
    }

    fn negated(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::If(predicate) => Self::If(format!("not({predicate})")),
        }
    }

    /// Joins `parts` as the `cfg` operator does: one that is `decisive` settles the whole.
    fn join(operator: &str, decisive: Self, parts: impl Iterator<Item = Self>) -> Self {
        let mut open = Vec::new();
        for part in parts {
            match part {
                Self::If(predicate) if !open.contains(&predicate) => open.push(predicate),
                part if part == decisive => return decisive,
                _ => {}
            }
        }
        match open.len() {
            0 => decisive.negated(),
            1 => Self::If(open.remove(0)),
            _ => Self::If(format!("{operator}({})", open.join(", "))),
        }
    }
}

#[derive(Debug)]
pub enum Condition {
    Question(Question),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// Gives `None` for a predicate of rustc's own, such as `windows`, which stays as it is.
    pub fn parse(predicate: &Meta) -> syn::Result<Option<Self>> {
        let key = predicate.path().require_ident()?.to_string();
        let error = |message: &str| syn::Error::new_spanned(predicate, message);
        match predicate {
            _ if key.starts_with("target_") => Ok(None),
            Meta::Path(_) if ["windows", "unix", "doc", "doctest"].contains(&key.as_str()) => {
                Ok(None)
            }
            Meta::List(list) if ["not", "all", "any"].contains(&key.as_str()) => {
                let parts =
                    list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
                let parts = parts.iter().map(Self::parse).collect::<syn::Result<Vec<_>>>()?;
                if parts.iter().all(Option::is_none) {
                    return Ok(None);
                }
                let parts: Option<Vec<_>> = parts.into_iter().collect();
                let mut parts =
                    parts.ok_or_else(|| error("give rustc's condition a mark of its own"))?;
                match key.as_str() {
                    "all" => Ok(Some(Self::All(parts))),
                    "any" => Ok(Some(Self::Any(parts))),
                    _ if parts.len() == 1 => Ok(Some(Self::Not(Box::new(parts.remove(0))))),
                    _ => Err(error("`not` takes one condition")),
                }
            }
            Meta::NameValue(pair) => {
                let Expr::Lit(ExprLit { lit: Lit::Str(value), .. }) = &pair.value else {
                    return Err(error("the value of a mark is a string"));
                };
                Ok(Some(Self::Question(match (key.as_str(), value.value().as_str()) {
                    ("selected", name) => Question::Selected(name.to_owned()),
                    ("allocator", name) => Question::Allocator(name.to_owned()),
                    ("output", "linked") => Question::HasLinked,
                    ("output", "testing") => Question::HasTesting,
                    ("lookup", "per_platform") => Question::LookupIsPerPlatform,
                    ("lookup", "global") => Question::LookupIsGlobal,
                    (_, value) => return Err(error(&format!("`{key} = {value:?}` is no mark"))),
                })))
            }
            _ => Err(error(&format!("`{key}` is no mark"))),
        }
    }

    pub fn settle(&self, answer: &dyn Fn(&Question) -> Presence) -> Presence {
        match self {
            Self::Question(question) => answer(question),
            Self::Not(inner) => inner.settle(answer).negated(),
            Self::All(parts) => Self::settle_all(parts, answer),
            Self::Any(parts) => Presence::join(
                "any",
                Presence::Always,
                parts.iter().map(|part| part.settle(answer)),
            ),
        }
    }

    pub fn settle_all(parts: &[Self], answer: &dyn Fn(&Question) -> Presence) -> Presence {
        Presence::join("all", Presence::Never, parts.iter().map(|part| part.settle(answer)))
    }

    pub fn questions(&self) -> Vec<&Question> {
        match self {
            Self::Question(question) => vec![question],
            Self::Not(inner) => inner.questions(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::questions).collect(),
        }
    }
}
