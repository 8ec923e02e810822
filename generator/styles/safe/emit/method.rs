//! One method of a shim, as its roles contribute to it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use crate::rust::names;
use crate::styles::safe::plan::role::{At, Memory, Role};
use crate::styles::safe::plan::shim::{Shim, Variant};

/// The variables of a shim's own, and the functions that it calls.
const LOCALS: &[&str] = &[
    "api",
    "call",
    "code",
    "event",
    "result",
    "range",
    "len",
    "wait_list",
    "contents",
    "pixels",
    "data",
    "view",
    "mapped",
    "pitch",
    "callback",
    "capacity",
    "out",
    "written",
    "building",
    "context_of_memory",
    "new_image",
    "elements",
    "list",
    "size_of",
    "size_of_val",
    "list_pointer",
    "count_then_fill",
    "locate_all",
    "call_once",
    "call_once_with_status",
    "call_with_message",
];

/// When a statement runs. Each stage may use what those before it have defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Checks handles, and converts what depends on nothing else.
    Convert,
    /// Checks places against sizes.
    Bound,
    Wait,
    /// Takes the right to use memory, which a failed check would have taken in vain.
    Acquire,
    /// Makes room for results.
    Prepare,
}

pub struct Method<'m, 'a> {
    pub emitter: &'m Emitter<'m, 'a>,
    pub shim: &'m Shim<'a>,
    pub variant: Variant,
    /// The identifier of each C parameter.
    names: Vec<Ident>,
    pub has_element: bool,
    pub has_dimensions: bool,
    inputs: Vec<(At, Ident, TokenStream)>,
    statements: Vec<(Stage, TokenStream)>,
    /// The C arguments.
    pub arguments: Vec<TokenStream>,
    /// What runs once the command has succeeded.
    pub on_success: TokenStream,
    /// The variables that hold the right to use memory, which its event takes over.
    pub uses: Vec<Ident>,
    /// The results that come through pointers, each with its type.
    pub outputs: Vec<(TokenStream, TokenStream)>,
}

impl<'m, 'a> Method<'m, 'a> {
    pub fn new(emitter: &'m Emitter<'m, 'a>, shim: &'m Shim<'a>, variant: Variant) -> Self {
        let mut names: Vec<String> = Vec::new();
        for (position, parameter) in shim.command.signature.parameters.iter().enumerate() {
            let own = parameter.name.as_deref().map(heck::ToSnakeCase::to_snake_case);
            let own = own.filter(|name| name.starts_with(char::is_alphabetic));
            // The prefixes are those of the variables that are derived from a parameter.
            let is_taken = |name: &str| {
                LOCALS.contains(&name)
                    || names::member(name) != name
                    || names.iter().any(|other| other == name)
            };
            let name = own.unwrap_or_else(|| format!("arg{}", position + 1));
            let name = if name.starts_with("raw_") || name.starts_with("using_") {
                format!("the_{name}")
            } else {
                name
            };
            names.push(names::unique(name, is_taken));
        }
        let mut method = Self {
            emitter,
            shim,
            variant,
            arguments: vec![quote!(); names.len()],
            names: names.iter().map(|name| super::ident(name)).collect(),
            has_element: false,
            has_dimensions: false,
            inputs: Vec::new(),
            statements: Vec::new(),
            on_success: quote!(),
            uses: Vec::new(),
            outputs: Vec::new(),
        };
        // Those of memory build on the arguments of the others.
        let (memory, others): (Vec<_>, Vec<_>) =
            shim.shape.roles.iter().partition(|role| matches!(role, Role::Memory(_)));
        others.into_iter().chain(memory).for_each(|role| method.role(role));
        method
    }

    pub fn name(&self, at: At) -> Ident {
        self.names[at].clone()
    }

    /// The variable that holds the C form of a parameter.
    pub fn raw_name(&self, at: At) -> Ident {
        format_ident!("raw_{}", self.names[at])
    }

    /// The Rust value of an object: its parameter, or `self`.
    pub fn object(&self, at: At) -> TokenStream {
        let name = self.name(at);
        if self.shim.has(|role| *role == Role::Receiver { at }) {
            quote!(self)
        } else {
            quote!(#name)
        }
    }

    /// Adds a Rust parameter in the place of the C one at `at`.
    pub fn input(&mut self, at: At, name: &Ident, ty: TokenStream) {
        self.inputs.push((at, name.clone(), ty));
    }

    pub fn run(&mut self, stage: Stage, statement: TokenStream) {
        self.statements.push((stage, statement));
    }

    pub fn pass(&mut self, at: At, argument: TokenStream) {
        self.arguments[at] = argument;
    }

    pub fn makes_event(&self) -> bool {
        self.variant != Variant::Detached
            && self.shim.has(|role| matches!(role, Role::EventOut { .. }))
    }

    /// Whether the method returns only when the command has finished.
    pub fn blocks(&self) -> bool {
        self.variant != Variant::Owning
            && self.shim.has(|role| matches!(role, Role::Memory(Memory::Blocking { .. })))
    }

    /// The names and the types of the Rust parameters, in the order of the C ones.
    pub fn parameters(&self) -> (Vec<&Ident>, Vec<&TokenStream>) {
        let mut inputs: Vec<_> = self.inputs.iter().collect();
        inputs.sort_by_key(|(at, ..)| *at);
        inputs.into_iter().map(|(_, name, ty)| (name, ty)).unzip()
    }

    pub fn preamble(&mut self) -> TokenStream {
        self.statements.sort_by_key(|(stage, _)| *stage);
        self.statements.drain(..).map(|(_, statement)| statement).collect()
    }

    /// The generic parameters, after `leading`. A buffer's `impl` has its `T` already.
    pub fn generics(&self, leading: Option<TokenStream>) -> TokenStream {
        let has_own_element = self.has_element && self.shim.shape.receiver.name() != "Buffer";
        let element = has_own_element.then(|| quote!(T: Pod));
        let all: Vec<_> = [leading, element, self.has_dimensions.then(|| quote!(const N: usize))]
            .into_iter()
            .flatten()
            .collect();
        if all.is_empty() { quote!() } else { quote!(<#(#all),*>) }
    }
}
