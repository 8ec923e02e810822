//! The methods that own the host's side of a transfer, and lend it to the one that borrows.

use proc_macro2::TokenStream;
use quote::quote;

use super::ending::Ending;
use super::ident;
use super::local::Local;
use super::method::Method;
use super::soundness::safety;
use crate::styles::safe::plan::group::{Group, Memory};
use crate::styles::safe::plan::shim::Variant;

impl Method<'_, '_> {
    fn only_reads_host(&self) -> bool {
        self.shim.has(
            |group| matches!(*group, Group::Memory(Memory::Host { at, .. }) if self.is_const(at)),
        )
    }

    /// The generic parameter of the method that takes any memory.
    pub fn owned_memory_type(&self) -> Option<TokenStream> {
        let borrow = if self.only_reads_host() { quote!(AsRef) } else { quote!(AsMut) };
        (self.variant == Variant::OwningAny).then(|| quote!(M: #borrow<[T]> + Send + 'static))
    }

    /// The whole body of an owning method, and the whole of its result type.
    pub fn lending(&self) -> Ending {
        let borrowing = ident(&Variant::Borrowing.affix().apply(&self.shim.name));
        let elements = Local::Elements.ident();
        let memory = Local::Memory.ident();
        let (names, _) = self.parameters();
        let arguments =
            names.into_iter().map(|name| if *name == memory { &elements } else { name });
        let enqueue = quote!(|#elements| self.#borrowing(#(#arguments),*));
        let why = safety(match self.shim.is_safe {
            true => "the result owns the memory until the command ends.",
            false => {
                "the result owns the memory until the command ends, and the caller upholds the rest."
            }
        });
        if self.variant == Variant::OwningVector {
            let code = quote!(#why unsafe { Pending::start(#elements, #enqueue) });
            return Ending { code, ty: quote!(Result<Pending<T>>) };
        }
        let start = if self.only_reads_host() { quote!(start) } else { quote!(start_mut) };
        let code = quote!(#why unsafe { Transfer::#start(#memory, #enqueue) });
        Ending { code, ty: quote!(Transfer<M>) }
    }
}
