//! The plan of one method: its inputs, its results, and what each of them borrows.

use proc_macro2::Ident;
use quote::format_ident;

use super::callback::Callback;
use super::given::{Given, Pointer};
use super::hazard::Hazard;
use super::members::{Members, Obstacle, Site};
use super::taken::{Input, Taken, Tie};
use super::wrappers::{Object, Wrappers};
use crate::contract::library_rules::Test;
use crate::contract::{Entry, Failure, Position, Role};
use crate::ir::Command;
use crate::library::{Kind, Kinds};

pub struct Shim<'a> {
    pub command: &'a Command,
    pub entry: &'a Entry<'a>,
    /// It comes from an `also` table.
    pub is_second: bool,
    pub name: Ident,
    /// The parameter that is `self`. Without one, it is a method of the library.
    pub receiver: Option<Position>,
    pub inputs: Vec<Input<'a>>,
    /// `None` if the caller does not get the C function's result.
    pub result: Option<Given<'a>>,
    pub check: Check<'a>,
    /// The function that hands the receiver its user data, if the C function takes none.
    pub user_data_setter: Option<&'a str>,
    /// The identities of the objects in which C keeps a borrow. A mere guess changes no type.
    pub borrowers: Vec<&'a str>,
    /// Empty if the method is safe.
    pub hazards: Vec<Hazard>,
}

/// How the shim learns of a failure.
#[derive(Clone, Copy, PartialEq)]
pub enum Check<'a> {
    None,
    Null,
    /// By this entry of `[safe.statuses]`, from a parameter or else from the result.
    Status {
        name: &'a str,
        parameter: Option<Position>,
    },
}

impl<'a> Shim<'a> {
    pub fn new(
        kinds: Kinds<'a>,
        wrappers: &Wrappers<'a>,
        command: &'a Command,
        entry: &'a Entry<'a>,
        is_second: bool,
    ) -> Self {
        let members =
            Members { kinds, wrappers, command, contract: &entry.contract, site: Site::Function };
        let mut hazards = Hazard::of_review(entry.review);
        hazards.extend(
            entry.rule.condition.as_ref().map(|text| Hazard::Stated(text.get_ref().clone())),
        );
        let result = result(&members, &mut hazards);
        let inputs = members.inputs(result.as_ref(), &mut hazards);
        let receiver = inputs
            .iter()
            .position(|own| matches!(own.taken, Taken::Object(..)) && !own.is_optional);
        let mut shim = Self {
            command,
            entry,
            is_second,
            name: format_ident!("unnamed"),
            receiver,
            inputs,
            result,
            check: Check::None,
            user_data_setter: None,
            borrowers: Vec::new(),
            hazards,
        };
        shim.plan_check(&members);
        shim.tie_lenders();
        shim.plan_closures();
        shim.check_keepers(kinds.api);
        shim
    }

    /// The identity of the object whose method it is.
    pub fn owner(&self) -> Option<&'a str> {
        self.receiver_object().map(|object| object.ty.identity)
    }

    pub fn receiver_object(&self) -> Option<&Object<'a>> {
        match &self.inputs[self.receiver?].taken {
            Taken::Object(object, _) => Some(object),
            _ => None,
        }
    }

    pub fn callbacks(&self) -> impl Iterator<Item = &Callback<'a>> {
        self.inputs.iter().filter_map(|input| match &input.taken {
            Taken::Closure(callback) => Some(&**callback),
            _ => None,
        })
    }

    pub fn givens(&self) -> impl Iterator<Item = &Given<'a>> {
        let slots = self.inputs.iter().filter_map(|input| match &input.taken {
            Taken::Slot(given) => Some(given),
            _ => None,
        });
        self.result.iter().chain(slots)
    }

    /// The objects that the caller comes to own.
    pub fn created(&self) -> impl Iterator<Item = &Object<'a>> {
        let allocated = self.inputs.iter().filter_map(|input| match &input.taken {
            Taken::NewObject { object, .. } => Some(object),
            _ => None,
        });
        self.givens().filter_map(Given::owned_object).chain(allocated)
    }

    pub(super) fn keepers(&self, tie: Tie) -> Vec<&Object<'a>> {
        match tie {
            Tie::Result => self.created().collect(),
            Tie::Receiver => self.receiver_object().into_iter().collect(),
            Tie::Call | Tie::Forever => Vec::new(),
        }
    }

    pub(super) fn hazard(&mut self, cause: impl Into<String>) {
        self.hazards.push(Hazard::Member(cause.into()));
    }

    fn plan_check(&mut self, members: &Members<'_, 'a>) {
        let contract = &self.entry.contract;
        let kinds = members.kinds;
        let returns = &self.command.signature.returns;
        let parameter = self.inputs.iter().position(|input| matches!(input.taken, Taken::Status));
        let status = contract.status.value.as_deref();
        let status = status.and_then(|name| kinds.rules.library.statuses.get_key_value(name));
        let code = match (contract.failure.value, parameter) {
            (Failure::Never, None) => return,
            (Failure::Null, None)
                if matches!(kinds.of(returns), Kind::Pointer { .. } | Kind::Object(_)) =>
            {
                self.check = Check::Null;
                return;
            }
            (Failure::ReturnedStatus, None) => Some(returns),
            (Failure::StatusParameter, Some(at)) => {
                members.pointee(members.parameters().ty(at)).ok()
            }
            _ => None,
        };
        let code = code.and_then(|ty| kinds.api.primitive(ty)).filter(|own| !own.is_float());
        let (Some(code), Some((&name, status))) = (code, status) else {
            return self.hazard("its `failure` and `status` do not fit its signature");
        };
        if code.is_unsigned() && matches!(status.test, Test::Failure { negative: true, .. }) {
            self.hazard("its status has no sign, so it is never negative");
        }
        self.check = Check::Status { name, parameter };
        let says_nothing = matches!(&status.test, Test::Success(codes) if codes.len() == 1);
        if parameter.is_none() && says_nothing {
            self.result = None;
        }
    }
}

fn result<'a>(members: &Members<'_, 'a>, hazards: &mut Vec<Hazard>) -> Option<Given<'a>> {
    let ty = members.parameters().returns();
    let contract = members.contract;
    if matches!(members.kinds.of(ty), Kind::Void) || contract.result.role.value == Role::Unused {
        return None;
    }
    let is_signed = members.kinds.api.primitive(ty).is_some_and(|own| !own.is_unsigned());
    Some(match members.given(ty, &contract.result) {
        // With no status to catch it, a negative count must reach the caller.
        Ok(Given::Length) if is_signed && contract.failure.value == Failure::Never => {
            Given::Value(ty.clone())
        }
        Ok(Given::Pointer(pointer)) if contract.failure.value == Failure::Null => {
            Given::Pointer(Pointer { is_optional: false, ..pointer })
        }
        Ok(given) => given,
        Err(Obstacle(cause)) => {
            hazards.push(Hazard::Member(format!("the result {cause}")));
            Given::Value(ty.clone())
        }
    })
}
