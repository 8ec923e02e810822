//! Macros without parameters that are no number or string: pointers, structs, and other names for
//! functions.

use super::Reader;
use super::constants::Unusable;
use super::expansions::{leading_brackets, without_brackets};
use super::objects::Object;
use crate::diagnostic::Result;
use crate::ir::{Command, Constant, Expr, Notation, Primitive, Tag, Type, TypeKind, Value};
use crate::read::c::Names;
use crate::read::clang::Cursor;

/// How the name of a macro in braces may end, after the name of the struct that it initializes.
const INITIALIZER_SUFFIXES: [&str; 5] =
    ["init", "initializer", "initialiser", "default", "defaults"];

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_object_macro(
        &mut self,
        definition: Cursor<'u>,
        text: &str,
        why: Unusable,
        names: &Names<'_>,
    ) -> Result<(), String> {
        let name = definition.name();
        let text = without_brackets(text);
        let object = match (&why, leading_brackets(text)) {
            (Unusable::Function, _) => return self.add_other_name(definition, text),
            _ if text.starts_with('{') && text.ends_with('}') && !text.contains(';') => {
                let ty = self
                    .initialized_type(&name)
                    .ok_or("its name does not tell which struct it initializes")?;
                let expression = format!("(({}){name})", self.api.c_declarator(&ty, ""));
                Object { ty, expression }
            }
            (_, Some((cast, rest))) if why == Unusable::Pointer || rest.starts_with('{') => {
                let Some((Expr::Cast(ty, _), tags)) = self.parse(&format!("({cast})0"), 0, names)
                else {
                    return Err(why.to_string());
                };
                let ty = self.adopt(&ty, &tags).ok_or_else(|| why.to_string())?;
                Object { ty, expression: format!("({name})") }
            }
            _ => return Err(why.to_string()),
        };
        self.typed_constants.push((definition, object));
        Ok(())
    }

    /// Binds `#define blit upper_blit` as a second function with the same symbol.
    fn add_other_name(&mut self, definition: Cursor<'u>, function: &str) -> Result<(), String> {
        let original = self.api.commands.get(function).cloned();
        let original = original.ok_or("it is another name for a function that is not bound")?;
        let name = definition.name();
        let symbol = self.symbols.get(function).cloned().unwrap_or_else(|| function.to_owned());
        self.symbols.insert(name.clone(), symbol);
        let mut about = self.about(definition);
        about.doc = about.doc.or_else(|| Some(format!("Another name for {function}.")));
        self.api.commands.insert(Command { name, about, ..original });
        Ok(())
    }

    /// Braces have no type in C. `GIT_CLONE_OPTIONS_INIT` is taken to be a `git_clone_options`.
    fn initialized_type(&self, name: &str) -> Option<Type> {
        let letters = |name: &str| name.replace('_', "").to_lowercase();
        let name = letters(name);
        let stem = INITIALIZER_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix))?;
        let named =
            self.api.types.names().filter(|name| letters(name.trim_end_matches("_t")) == stem);
        let is_record = |ty: &Type| {
            matches!(self.api.definition(self.api.resolve(ty)), Some(TypeKind::Record(_)))
        };
        let candidates: Vec<_> = named.map(Type::named).filter(is_record).collect();
        let first = candidates.first()?;
        let is_one_type =
            candidates.iter().all(|ty| self.api.resolve(ty) == self.api.resolve(first));
        is_one_type.then(|| first.clone())
    }

    /// Turns a type that was parsed from text into one of the API, which then holds what it names.
    pub(super) fn adopt(&mut self, ty: &Type, tags: &[(Tag, String)]) -> Option<Type> {
        match ty {
            Type::Void | Type::Primitive(_) => Some(ty.clone()),
            Type::Named(name) if tags.iter().any(|(_, tag)| tag == name) => {
                self.require_tagged(*self.index.tags.get(name)?).map(Type::Named)
            }
            Type::Named(name) => Some(self.require_typedef(*self.index.typedefs.get(name)?)),
            Type::Pointer { to, is_const } => Some(Type::pointer(self.adopt(to, tags)?, *is_const)),
            Type::Array { .. } | Type::Function(_) | Type::Record(_) => None,
        }
    }

    pub(super) fn add_typed_constants(&mut self) -> Result<()> {
        let constants = std::mem::take(&mut self.typed_constants);
        let values =
            self.evaluate_objects(&constants.iter().map(|(_, object)| object).collect::<Vec<_>>())?;
        for ((declaration, Object { ty, .. }), initializer) in constants.into_iter().zip(values) {
            let name = declaration.name();
            let Some(initializer) = initializer else {
                self.leave_out(
                    &name,
                    "its value holds more than numbers, strings and fixed addresses",
                );
                continue;
            };
            let about = self.about(declaration);
            self.api.constants.insert(Constant {
                name,
                value: Value::Typed { ty, initializer },
                c_type: Primitive::Uintptr,
                notation: Notation::Decimal,
                group: None,
                types: Vec::new(),
                about,
            });
        }
        Ok(())
    }
}
