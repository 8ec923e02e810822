//! Ties what C lends and keeps to the Rust values that must outlive it.

use super::given::{Given, Hold, Pointer};
use super::members::Element;
use super::shim::Shim;
use super::taken::{Passing, Taken, Tie};
use crate::contract::object_types::{destroying_rank, takes_one_pointer};
use crate::contract::{Kept, Review, Threads};
use crate::ir::Api;

impl Shim<'_> {
    /// Makes each result borrow the parameter that it is `of`.
    pub(super) fn tie_lenders(&mut self) {
        let pointers: Vec<_> = self.givens().filter_map(Given::pointer).cloned().collect();
        for Pointer { lender, hold, reaches_unsync, .. } in pointers {
            let Some(input) = lender.map(|at| &mut self.inputs[at]) else { continue };
            if !input.taken.is_reference() || input.tie == Tie::Receiver {
                self.hazard("a result is `of` a parameter that cannot lend it");
                continue;
            }
            if input.tie == Tie::Call {
                input.tie = Tie::Result;
            }
            if let Taken::Object(object, passing) = &mut input.taken
                && object.lends_mutably(reaches_unsync)
                && hold == Hold::Lent
            {
                *passing = Passing::Mutable;
            }
        }
    }

    pub(super) fn plan_closures(&mut self) {
        let Some(kept) = self.callbacks().next().map(|callback| callback.kept) else { return };
        if self.callbacks().any(|callback| callback.kept != kept) {
            self.hazard("its callbacks share their user data, but are not kept alike");
        }
        let holders = match kept {
            Kept::ByReceiver => self.keepers(Tie::Receiver),
            Kept::ByResult => self.keepers(Tie::Result),
            _ => Vec::new(),
        };
        let holder_count = holders.len();
        let needs_send = holders.iter().any(|own| own.crosses_threads());
        let has_holder = match kept {
            Kept::ByReceiver => self.take_receiver_mutably(),
            Kept::ByResult => holder_count > 0,
            _ => true,
        };
        if !self.inputs.iter().any(|input| matches!(input.taken, Taken::UserData)) {
            let setter =
                self.receiver_object().and_then(|own| own.ty.rule?.user_data_setter.as_ref());
            self.user_data_setter = setter
                .filter(|_| kept == Kept::ByReceiver && has_holder)
                .map(|own| own.get_ref().as_str());
            if self.user_data_setter.is_none() {
                self.hazard("its closure needs a `user_data` parameter, or to be kept by an object with a `user_data_setter`");
            }
        }
        if !has_holder {
            self.hazard(format!("there is no object to keep its closure `{}`", kept.word()));
        }
        for input in &mut self.inputs {
            if let Taken::Closure(callback) = &mut input.taken {
                callback.needs_send |= needs_send;
                callback.kept = if has_holder { kept } else { Kept::Forever };
            }
        }
    }

    /// Only an owner has `&mut`, and only an owner knows when the object is gone.
    fn take_receiver_mutably(&mut self) -> bool {
        match self.receiver.map(|at| &mut self.inputs[at].taken) {
            Some(Taken::Object(_, passing @ (Passing::Shared | Passing::Mutable))) => {
                *passing = Passing::Mutable;
                true
            }
            _ => false,
        }
    }

    /// Checks that each borrow that C keeps has an object to hold it, on the right thread.
    pub(super) fn check_keepers(&mut self, api: &Api) {
        let is_destructor =
            takes_one_pointer(api, self.command) && destroying_rank(self.command).is_some();
        for at in 0..self.inputs.len() {
            let tie = self.inputs[at].tie;
            let name = self.inputs[at].name.clone();
            if tie == Tie::Receiver && (self.receiver == Some(at) || !self.take_receiver_mutably())
            {
                self.inputs[at].tie = Tie::Call;
                self.hazard(format!(
                    "`{name}` is kept by a receiver that the method does not borrow"
                ));
                continue;
            }
            let is_kept_by_result = self.entry.contract.parameters[at].kept.value == Kept::ByResult;
            let is_transferred =
                matches!(self.inputs[at].taken, Taken::Object(_, Passing::Transferred));
            let mut keepers = self.keepers(tie);
            if tie == Tie::Result && is_kept_by_result && keepers.is_empty() {
                self.hazard(format!("`{name}` is kept by the result, which is no owned object"));
                continue;
            }
            if keepers.iter().any(|keeper| !keeper.wrapper.has_lifetime) {
                let is_stated = self.entry.contract.parameters[at].kept.is_stated();
                let identities: Vec<_> = keepers.iter().map(|keeper| keeper.ty.identity).collect();
                if is_stated || self.entry.review != Review::None {
                    self.borrowers.extend(identities);
                }
                if tie == Tie::Receiver
                    || self.givens().filter_map(Given::pointer).all(|own| own.hold != Hold::Lent)
                {
                    self.inputs[at].tie = Tie::Call;
                }
                self.hazard(format!("`{name}` must outlive the object that keeps it"));
                continue;
            }
            if is_transferred {
                keepers.extend(self.created().chain(self.inputs.iter().filter_map(|own| {
                    match &own.taken {
                        Taken::Object(object, Passing::Shared | Passing::Mutable) => Some(object),
                        _ => None,
                    }
                })));
            }
            // What no object keeps is the library's, and any thread may call the library.
            let goes_to_library = is_transferred && keepers.is_empty() && !is_destructor;
            let leaves_thread = tie == Tie::Forever
                || goes_to_library
                || keepers.iter().any(|own| own.crosses_threads());
            if leaves_thread && !can_leave_thread(&self.inputs[at].taken) {
                self.hazard(format!("`{name}` may not cross threads, but what keeps it may"));
            }
        }
    }
}

fn can_leave_thread(taken: &Taken<'_>) -> bool {
    match taken {
        Taken::Object(object, Passing::Shared) => object.ty.threads() == Threads::Sync,
        Taken::Object(object, _) => object.crosses_threads(),
        Taken::One { element, .. }
        | Taken::Array { element, .. }
        | Taken::Slice { element, .. } => !matches!(element, Element::View(_)),
        _ => true,
    }
}
