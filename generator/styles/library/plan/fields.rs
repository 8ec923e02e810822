//! The getters of a struct's fields, and its constructor.

use proc_macro2::Ident;
use quote::format_ident;

use super::given::{Given, Hold};
use super::hazard::Hazard;
use super::members::{Element, Members, Obstacle, Site};
use super::taken::{Input, Tie};
use super::wrappers::{Wrapper, Wrappers, has_plain_layout};
use crate::contract::{Direction, Role};
use crate::ir::Type;
use crate::library::{Kind, Kinds, StructEntry};

pub struct Fields<'a> {
    pub wrapper: Wrapper,
    pub entry: StructEntry<'a>,
    pub getters: Vec<Getter<'a>>,
    /// One input for each field, if the caller makes the struct.
    pub constructor: Option<Vec<Input<'a>>>,
    /// Why the constructor is unsafe.
    pub hazards: Vec<Hazard>,
    /// Why a field that has a role has no getter.
    pub obstacles: Vec<String>,
}

pub struct Getter<'a> {
    pub field: String,
    pub name: Ident,
    pub value: FieldValue<'a>,
    /// It takes `&mut self`, since C may change what it reads during a call through `&`.
    pub is_exclusive: bool,
}

pub enum FieldValue<'a> {
    Given(Given<'a>),
    /// A struct with pointers that stands within this one.
    Inner(Wrapper),
}

impl<'a> Fields<'a> {
    /// An object's fields are its own business until they are annotated.
    pub fn new(
        kinds: Kinds<'a>,
        wrappers: &Wrappers<'a>,
        name: &str,
        entry: StructEntry<'a>,
    ) -> Option<Self> {
        let is_annotated = kinds.rules.library.structs.contains_key(name);
        let object = wrappers
            .objects
            .get(name)
            .filter(|_| is_annotated && has_plain_layout(kinds.api, name));
        let wrapper = wrappers.views.get(name).or(object.map(|own| &own.wrapper))?.clone();
        let members = Members {
            kinds,
            wrappers,
            command: &entry.fields,
            contract: &entry.contract,
            site: Site::Struct,
        };

        let mut getters = Vec::new();
        let mut obstacles = Vec::new();
        for (at, facts) in entry.contract.parameters.iter().enumerate() {
            let field = members.parameters().label(at);
            let ty = members.parameters().ty(at);
            let value = match (facts.role.value, kinds.of(ty)) {
                // C may change a number that the constructor fixes, such as a position.
                (Role::Unused, Kind::Number(_)) => Ok(FieldValue::Given(Given::Value(ty.clone()))),
                (Role::Raw | Role::Unused, _) => continue,
                _ if has_unnamed_type(ty) => Err(Obstacle("has a type with no name".to_owned())),
                (Role::Value, Kind::Struct(_)) => {
                    members.element(ty).map(|element| match element {
                        Element::View(view) => FieldValue::Inner(view),
                        _ => FieldValue::Given(Given::Value(ty.clone())),
                    })
                }
                _ => members.given(ty, facts).map(FieldValue::Given),
            };
            let mut value = match value {
                Ok(value) => value,
                Err(Obstacle(cause)) => {
                    obstacles.push(format!("`{field}` {cause}"));
                    continue;
                }
            };
            let is_written = facts.direction.value != Direction::In;
            let borrows = match &mut value {
                FieldValue::Given(Given::Pointer(pointer)) => {
                    // Memory that lives for good may still change.
                    if is_written {
                        pointer.hold = Hold::Lent;
                    }
                    true
                }
                FieldValue::Given(_) => false,
                FieldValue::Inner(_) => true,
            };
            let is_exclusive = (borrows && is_written)
                || object.is_some_and(|own| {
                    own.ty.changes_concurrently()
                        || (borrows && own.lends_mutably(kinds.reaches_unsync(ty)))
                });
            getters.push(Getter { field, name: format_ident!("unnamed"), value, is_exclusive });
        }

        let mut hazards = Hazard::of_review(entry.review);
        let can_be_made = object.is_none() && !entry.fields.signature.types().any(has_unnamed_type);
        if entry.rule.made_by_caller && !can_be_made {
            obstacles.push(
                "an object, or a struct with an unnamed type, gets no constructor".to_owned(),
            );
        }
        let constructor = (entry.rule.made_by_caller && can_be_made).then(|| {
            let mut inputs = members.inputs(None, &mut hazards);
            let borrows =
                |input: &&mut Input<'_>| input.taken.is_reference() && input.tie != Tie::Forever;
            inputs.iter_mut().filter(borrows).for_each(|input| input.tie = Tie::Receiver);
            inputs
        });
        Some(Self { wrapper, entry, getters, constructor, hazards, obstacles })
    }
}

fn has_unnamed_type(ty: &Type) -> bool {
    let mut found = false;
    ty.walk(&mut |part| found |= matches!(part, Type::Record(_)));
    found
}
