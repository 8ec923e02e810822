//! One method of a shim, as its groups of parameters contribute to it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::local::Local;
use crate::rust::names;
use crate::styles::safe::plan::group::{Group, Memory, Position};
use crate::styles::safe::plan::shim::{Shim, Variant};
use crate::styles::safe::plan::value::Class;

/// When a statement runs. Each stage may use what those before it have defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Checks handles, and converts what depends on nothing else.
    Convert,
    /// Checks places against sizes.
    Bound,
    /// Reads the wait list. That may hold releases back, so it follows most checks.
    WaitList,
    Wait,
    /// Takes the right to use memory, which a failed check would have taken in vain.
    Acquire,
    /// Makes room for results.
    Prepare,
}

/// A Rust parameter, which stands where the C one at `at` does.
struct Input {
    at: Position,
    name: Ident,
    ty: TokenStream,
}

/// A part of what a method returns.
#[derive(Clone)]
pub struct Output {
    pub value: TokenStream,
    pub ty: TokenStream,
}

pub struct Method<'m, 'a> {
    pub emitter: &'m Emitter<'m, 'a>,
    pub shim: &'m Shim<'a>,
    pub variant: Variant,
    /// The identifier of each C parameter.
    names: Vec<Ident>,
    pub has_element: bool,
    pub has_dimensions: bool,
    pub has_begun_recording: bool,
    inputs: Vec<Input>,
    statements: Vec<(Stage, TokenStream)>,
    /// The C arguments.
    pub arguments: Vec<TokenStream>,
    /// What runs once the command has succeeded.
    pub on_success: TokenStream,
    /// The variables that hold the right to use memory, which its event takes over.
    pub uses: Vec<Ident>,
    /// The results that come through pointers.
    pub outputs: Vec<Output>,
}

impl<'m, 'a> Method<'m, 'a> {
    pub fn new(emitter: &'m Emitter<'m, 'a>, shim: &'m Shim<'a>, variant: Variant) -> Self {
        let names = parameter_names(emitter, shim);
        let mut method = Self {
            emitter,
            shim,
            variant,
            arguments: vec![quote!(); names.len()],
            names,
            has_element: false,
            has_dimensions: false,
            has_begun_recording: false,
            inputs: Vec::new(),
            statements: Vec::new(),
            on_success: quote!(),
            uses: Vec::new(),
            outputs: Vec::new(),
        };
        // The groups for memory come last, because they add to the arguments of others.
        let (memory, others): (Vec<_>, Vec<_>) =
            shim.shape.groups.iter().partition(|group| matches!(group, Group::Memory(_)));
        others.into_iter().chain(memory).for_each(|group| method.add_group(group));
        method
    }

    pub fn name(&self, at: Position) -> Ident {
        self.names[at].clone()
    }

    /// The variable that holds the C form of a parameter.
    pub fn raw_name(&self, at: Position) -> Ident {
        format_ident!("raw_{}", self.names[at])
    }

    /// The Rust value of an object: its parameter, or `self`.
    pub fn object(&self, at: Position) -> TokenStream {
        let name = self.name(at);
        if self.shim.has(|group| *group == Group::Receiver { at }) {
            quote!(self)
        } else {
            quote!(#name)
        }
    }

    /// Adds a Rust parameter in the place of the C one at `at`.
    pub fn input(&mut self, at: Position, name: &Ident, ty: TokenStream) {
        self.inputs.push(Input { at, name: name.clone(), ty });
    }

    pub fn run(&mut self, stage: Stage, statement: TokenStream) {
        self.statements.push((stage, statement));
    }

    pub fn pass(&mut self, at: Position, argument: TokenStream) {
        self.arguments[at] = argument;
    }

    pub fn makes_event(&self) -> bool {
        self.variant != Variant::Detached
            && self.shim.has(|group| matches!(group, Group::EventOut { .. }))
    }

    /// Whether the method returns only when the command has finished.
    pub fn blocks(&self) -> bool {
        matches!(self.variant, Variant::Plain | Variant::Mapping { blocks: true, .. })
            && self.shim.has(|group| matches!(group, Group::Memory(Memory::Blocking { .. })))
    }

    /// The names and the types of the Rust parameters, in the order of the C ones.
    pub fn parameters(&self) -> (Vec<&Ident>, Vec<&TokenStream>) {
        let mut inputs: Vec<_> = self.inputs.iter().collect();
        inputs.sort_by_key(|input| input.at);
        inputs.into_iter().map(|input| (&input.name, &input.ty)).unzip()
    }

    pub fn preamble(&mut self) -> TokenStream {
        self.statements.sort_by_key(|(stage, _)| *stage);
        self.statements.drain(..).map(|(_, statement)| statement).collect()
    }

    /// The generic parameters, after `leading`. A buffer's `impl` has its `T` already.
    pub fn generics(&self, leading: Option<TokenStream>) -> TokenStream {
        let has_own_element = self.has_element && self.shim.shape.receiver != Class::BUFFER;
        let element = has_own_element.then(|| quote!(T: Pod));
        let dimensions = self.has_dimensions.then(|| quote!(const N: usize));
        let all: Vec<_> = [leading, element, self.owned_memory_type(), dimensions]
            .into_iter()
            .flatten()
            .collect();
        if all.is_empty() { quote!() } else { quote!(<#(#all),*>) }
    }
}

/// A name for each C parameter that hides no local variable and no function of the runtime.
fn parameter_names(emitter: &Emitter<'_, '_>, shim: &Shim<'_>) -> Vec<Ident> {
    let mut names: Vec<String> = Vec::new();
    for (position, parameter) in shim.command.signature.parameters.iter().enumerate() {
        let name = match parameter.name.as_deref().map(heck::ToSnakeCase::to_snake_case) {
            // The variables that are derived from a parameter have these prefixes.
            Some(name) if ["raw_", "using_", "area_of_"].iter().any(|it| name.starts_with(it)) => {
                format!("the_{name}")
            }
            Some(name) if name.starts_with(char::is_alphabetic) => name,
            _ => format!("arg{}", position + 1),
        };
        let is_taken = |name: &str| {
            Local::ALL.iter().any(|local| local.name() == name)
                || ["size_of", "size_of_val", "drop"].contains(&name)
                || emitter.plan.inputs.runtime.has_in_scope(name)
                || names::member(name) != name
                || names.iter().any(|other| other == name)
        };
        names.push(names::unique(name, is_taken));
    }
    names.iter().map(|name| super::ident(name)).collect()
}
