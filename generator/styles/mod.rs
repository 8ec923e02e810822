//! The styles. Each is a folder with a [`Definition`], and makes one module of the output.

#[cfg(feature = "libclang")]
pub mod kernels;
mod library;
mod linked;
mod loader;
pub mod safe;
mod sys;
mod table;
mod testing;
mod trace;

use crate::annotate::Annotated;
use crate::annotate::queries::QueryTypes;
use crate::contract::Contracts;
use crate::diagnostic::{Note, Result};
use crate::ir::{Api, Item};
use crate::rust::Context;
use crate::rust::render::{Code, Module};
use crate::select::Selection;

/// Every style, in the order of the output's modules.
pub const STYLES: [&Definition; 6] =
    [&sys::STYLE, &linked::STYLE, &loader::STYLE, &safe::STYLE, &testing::STYLE, &trace::STYLE];

/// What the rest of the generator knows of a style.
pub struct Definition {
    /// As a flag, a config file and a cargo feature spell it.
    pub name: &'static str,
    /// Its heading in `clbind show`.
    pub title: &'static str,
    /// The style whose module this one's code uses, besides `sys`.
    pub builds_on: Option<&'static str>,
    /// The crate that its code uses.
    pub dependency: Option<Dependency>,
    pub plan: Planner,
}

impl Definition {
    /// An imported header has a safe style of its own, with nothing of OpenCL in it.
    pub fn for_api(&'static self, api: &Api) -> &'static Self {
        if api.import.is_some() && self.name == library::STYLE.name {
            &library::STYLE
        } else {
            self
        }
    }
}

type Planner = for<'a> fn(&Input<'a>, &mut Vec<Note>) -> Result<Box<dyn Plan<'a> + 'a>>;

#[derive(Clone, Copy)]
pub struct Dependency {
    pub name: &'static str,
    pub version: &'static str,
}

/// What a style plans from.
pub struct Input<'a> {
    pub annotated: &'a Annotated,
    pub selection: &'a Selection<'a>,
    pub contracts: &'a Contracts<'a>,
    pub queries: &'a QueryTypes,
    pub runtime: &'a safe::runtime::Runtime,
    /// The hand-written part of the testing style.
    pub harness: &'a safe::runtime::Runtime,
}

/// A style that has decided what it will hold. Making its code cannot fail on bad input.
pub trait Plan<'a> {
    fn module(&self, context: &Context<'a>) -> Module;

    /// The code for one item, which may be none.
    fn item(&self, context: &Context<'a>, item: Item<'a>) -> Code;

    /// What the style has decided about an item, besides its code.
    fn remarks(&self, _item: Item<'a>) -> Vec<Remark> {
        Vec::new()
    }

    /// A page in Markdown that says what became of each command.
    fn coverage(&self, _context: &Context<'a>) -> Option<String> {
        None
    }
}

/// A block of text that `clbind show` prints.
pub struct Remark {
    pub heading: String,
    pub text: String,
}

/// The plan of a style that has nothing to decide.
struct Stateless {
    module: fn(&Context<'_>) -> Module,
    item: fn(&Context<'_>, Item<'_>) -> Code,
}

impl<'a> Plan<'a> for Stateless {
    fn module(&self, context: &Context<'a>) -> Module {
        (self.module)(context)
    }

    fn item(&self, context: &Context<'a>, item: Item<'a>) -> Code {
        (self.item)(context, item)
    }
}
