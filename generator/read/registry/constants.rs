//! Constants and macros: each `<enum>` with a value, and each `#define` among the types.

use std::collections::HashMap;

use super::providers::Listing;
use super::text::{CText, Failure};
use super::types::{self, Form};
use super::{Reader, children, conflict};
use crate::diagnostic::{Error, NoteKind, Origin, Result};
use crate::ir::*;
use crate::read::c::{self, Body, Define, Evaluated};
use crate::read::graph::dependency_order;
use crate::read::validate::is_label;
use crate::read::xml::Element;

/// An `<enum>` that defines a constant.
pub struct Entry<'a> {
    pub element: &'a Element<'a>,
    pub name: &'a str,
    /// The `<enums>`, `<feature>` or `<extension>` that it stands in.
    pub parent: &'a Element<'a>,
    group: Option<&'a str>,
}

/// A constant or macro that is parsed, and not yet evaluated.
struct Pending<'a> {
    define: Define,
    group: Option<&'a str>,
    notation: Notation,
    origin: Origin,
}

/// The attributes that give an `<enum>` a value.
const VALUES: [&str; 4] = ["value", "bitpos", "alias", "offset"];

impl<'a> Reader<'a> {
    /// Learns the names of the constants, which may be used before they are defined.
    pub(super) fn declare_constants(
        &mut self,
        root: &'a Element<'a>,
        providers: &[Listing<'a>],
    ) -> Result<Vec<Entry<'a>>> {
        let mut places = Vec::new();
        for block in children(root, "enums").filter(|block| block.child("enum").is_some()) {
            let group = self.add_group(block);
            places.extend(children(block, "enum").map(|element| (element, block, group)));
        }
        for listing in providers {
            let mentions = listing.blocks.iter().flat_map(|block| children(block.element, "enum"));
            let defines =
                |element: &&Element<'_>| VALUES.iter().any(|key| element.attribute(key).is_some());
            places.extend(mentions.filter(defines).map(|element| (element, listing.element, None)));
        }
        let mut entries = Vec::with_capacity(places.len());
        for (element, parent, group) in places {
            let name = self.required(element, "name")?;
            if self.check_name(name, element) {
                self.names.values.insert(name);
                entries.push(Entry { element, name, parent, group });
            }
        }
        Ok(entries)
    }

    fn add_group(&mut self, block: &'a Element<'a>) -> Option<&'a str> {
        let name = block.value("name")?;
        if !is_label(name) {
            let message =
                format!("`{name}` is not a plain name, so these constants are in no group");
            self.note(NoteKind::Assumed, &self.origin(block), message);
            return None;
        }
        if !self.api.groups.contains(name) {
            let bitmask = block.value("type") == Some("bitmask");
            self.api.groups.insert(Group { name: name.to_owned(), bitmask });
        }
        Some(name)
    }

    /// Evaluates each constant after those that it uses, and keeps the order of the file.
    pub(super) fn read_values(
        &mut self,
        types: &[types::Entry<'a>],
        constants: &[Entry<'a>],
    ) -> Result<()> {
        let mut pending = Vec::with_capacity(constants.len());
        for entry in constants {
            let read = self.parse_enum(entry);
            pending.extend(self.accept(entry.name, read)?);
        }
        for entry in types.iter().filter(|entry| entry.form == Form::Macro) {
            let read = self.parse_define(entry);
            pending.extend(self.accept(entry.name, read)?);
        }
        let names = pending.iter().map(|item| item.define.name.as_str());
        let positions: HashMap<_, _> =
            names.enumerate().rev().map(|(at, name)| (name, at)).collect();
        let uses: Vec<_> = pending.iter().map(|item| uses(&item.define.body, &positions)).collect();
        let order = dependency_order(&uses)
            .map_err(|cycle| cycle.error(|at| (&pending[at].define.name, &pending[at].origin)))?;
        for item in order.into_iter().map(|at| &pending[at]) {
            let added = match &item.define.parameters {
                Some(parameters) => self.add_macro(item, parameters),
                None => self.add_constant(item),
            };
            if self.accept(&item.define.name, added)?.is_none()
                && let Body::Expr(body) = &item.define.body
            {
                let mut spread = |used: &str| self.slips.spread(used, &item.define.name);
                body.for_each_name(&mut spread);
                body.cast_types().into_iter().filter_map(Type::name).for_each(spread);
            }
        }
        self.api.constants.sort_by_key(|item| positions.get(item.name.as_str()).copied());
        self.api.macros.sort_by_key(|item| positions.get(item.name.as_str()).copied());
        Ok(())
    }

    fn parse_define(&mut self, entry: &types::Entry<'a>) -> Result<Pending<'a>, Failure> {
        let define = self.parse(entry.name, &entry.c_text, c::define)?;
        self.check_declares(entry.element, entry.name, &define.name)?;
        let notation = notation(&define.body, &entry.c_text.text);
        Ok(Pending { define, group: None, notation, origin: self.origin(entry.element) })
    }

    fn parse_enum(&mut self, entry: &Entry<'a>) -> Result<Pending<'a>, Failure> {
        let Entry { element, name, group, .. } = *entry;
        let origin = self.origin(element);
        let mut given = element.attributes.iter().filter(|given| VALUES.contains(&given.name));
        let (Some(attribute), None) = (given.next(), given.next()) else {
            let cause = format!("`{name}` needs exactly one of `{}`", VALUES.join("`, `"));
            return Err(Error::at(&origin, cause).into());
        };
        let (mut body, notation) = match attribute.name {
            "bitpos" => (Body::Expr(self.bit(entry)?), Notation::Bit),
            "offset" => (Body::Expr(self.offset_value(entry)?), Notation::Decimal),
            _ => {
                let body = self.parse(name, &CText::of_attribute(&attribute.value), c::body)?;
                let notation = notation(&body, &attribute.value.text);
                (body, notation)
            }
        };
        if let Some(suffix) = element.value("type")
            && let Body::Expr(expr) = body
        {
            let ty = suffix_type(suffix).ok_or_else(|| {
                Failure::Unsupported(origin.clone(), format!("its type `{suffix}` is unknown"))
            })?;
            body = Body::Expr(Expr::Cast(ty, Box::new(expr)));
        }
        let define = Define { name: name.to_owned(), parameters: None, body };
        Ok(Pending { define, group, notation, origin })
    }

    fn bit(&self, entry: &Entry<'a>) -> Result<Expr> {
        let position = self.number(entry.element, "bitpos")?;
        let ty = match position {
            0..31 => Primitive::Int,
            31 => Primitive::UnsignedInt,
            32..64 => Primitive::UnsignedLongLong,
            _ => {
                let cause =
                    format!("in `{}`: overflow: bit {position} does not fit 64 bits", entry.name);
                return Err(Error::at(&self.origin(entry.element), cause));
            }
        };
        Ok(Expr::Integer(1 << position, ty))
    }

    /// Khronos' schema gives extension N a block of 1,000 values, counted from 10^9.
    fn offset_value(&self, entry: &Entry<'a>) -> Result<Expr> {
        let extension = match entry.element.value("extnumber") {
            Some(_) => self.number(entry.element, "extnumber")?,
            None => self.number(entry.parent, "number")?,
        };
        let offset = self.number(entry.element, "offset")?;
        let value = 1_000_000_000 - 1_000 + 1_000 * u64::from(extension) + u64::from(offset);
        let ty = if i32::try_from(value).is_ok() { Primitive::Int } else { Primitive::LongLong };
        Ok(match entry.element.value("dir") {
            Some("-") => Expr::Unary(UnaryOp::Negate, Box::new(Expr::Integer(value, ty))),
            _ => Expr::Integer(value, ty),
        })
    }

    fn number(&self, element: &Element<'_>, attribute: &str) -> Result<u32> {
        let text = self.required(element, attribute)?;
        text.parse().map_err(|_| {
            Error::at(
                &self.origin(element),
                format!("`{attribute}` must be a small whole number, not `{text}`"),
            )
        })
    }

    fn add_constant(&mut self, item: &Pending<'a>) -> Result<(), Failure> {
        let name = &item.define.name;
        let Evaluated { value, c_type } = match &item.define.body {
            Body::String(bytes) => {
                Evaluated { value: Value::Bytes(bytes.clone()), c_type: Primitive::Char }
            }
            Body::Expr(expr) => c::evaluate(expr, &self.api)
                .map_err(|problem| self.failure(name, problem, item.origin.clone()))?,
        };
        match self.api.constants.get(name) {
            Some(first) if first.value == value => return Ok(()),
            Some(first) => return Err(conflict(name, &item.origin, &first.about.origin).into()),
            None => {}
        }
        let notation = match (&value, &item.define.body) {
            (Value::Float(_) | Value::Bytes(_), _) => Notation::Decimal,
            (_, Body::Expr(Expr::Constant(same))) => {
                self.api.constants.get(same).map_or(Notation::Hex, |same| same.notation)
            }
            _ => item.notation,
        };
        self.api.constants.insert(Constant {
            name: name.clone(),
            value,
            c_type,
            notation,
            group: item.group.map(str::to_owned),
            types: Vec::new(),
            about: About::at(item.origin.clone()),
        });
        Ok(())
    }

    fn add_macro(&mut self, item: &Pending<'a>, parameters: &[String]) -> Result<(), Failure> {
        let name = &item.define.name;
        let unsupported = |reason| Failure::Unsupported(item.origin.clone(), reason);
        let Body::Expr(body) = &item.define.body else {
            return Err(unsupported("it gives a string".to_owned()));
        };
        if let Some(reason) = self.beyond_arithmetic(body) {
            return Err(unsupported(reason));
        }
        match self.api.macros.get(name) {
            Some(first) if (first.parameters.len(), &first.body) == (parameters.len(), body) => {}
            Some(first) => return Err(conflict(name, &item.origin, &first.about.origin).into()),
            None => {
                let parameters = parameters.to_vec();
                let about = About::at(item.origin.clone());
                self.api.macros.insert(Macro {
                    name: name.clone(),
                    parameters,
                    body: body.clone(),
                    about,
                });
            }
        }
        Ok(())
    }

    /// Why a macro's body is more than arithmetic on the API's own numbers, if it is.
    fn beyond_arithmetic(&self, body: &Expr) -> Option<String> {
        let mut reason = None;
        body.for_each_name(&mut |name| match self.api.item(name) {
            Some(Item::Constant(Constant { value: Value::Bytes(_), .. })) | None => {
                reason = Some(format!("it needs `{name}`, which is no number of the registry"));
            }
            Some(_) => {}
        });
        let is_number = |ty: &&Type| matches!(c::resolve(&self.api, ty), Type::Primitive(_));
        let cast = body.cast_types().into_iter().find(|ty| !is_number(ty));
        reason.or(cast.map(|ty| {
            format!("it casts to `{}`, which is not a number", self.api.c_declarator(ty, ""))
        }))
    }
}

fn uses(body: &Body, positions: &HashMap<&str, usize>) -> Vec<usize> {
    let mut used = Vec::new();
    if let Body::Expr(expr) = body {
        expr.for_each_name(&mut |name| used.extend(positions.get(name)));
    }
    used
}

fn notation(body: &Body, text: &str) -> Notation {
    match body {
        Body::Expr(Expr::Binary(one, BinaryOp::ShiftLeft, _))
            if matches!(**one, Expr::Integer(1, _)) =>
        {
            Notation::Bit
        }
        _ if ["0x", "0X", "<<", "|", "~"].iter().any(|sign| text.contains(sign)) => Notation::Hex,
        _ => Notation::Decimal,
    }
}

/// The type that the `type` of an `<enum>` names, as a literal's suffix or as C does.
fn suffix_type(suffix: &str) -> Option<Type> {
    match suffix.to_ascii_lowercase().as_str() {
        "u" => Some(Type::Primitive(Primitive::UnsignedInt)),
        "ull" => Some(Type::Primitive(Primitive::UnsignedLongLong)),
        _ => c::type_name(suffix).ok(),
    }
}
