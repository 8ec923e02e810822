//! Turns the plan into the module `safe`.

mod callback;
mod docs;
mod ending;
mod failure;
mod given;
mod inputs;
mod objects;
mod shim;
mod spelling;
mod structs;

use quote::quote;

use super::plan::{Plan, Shim};
use crate::ir::Item;
use crate::rust::Context;
use crate::rust::render::{Code, Docs, Members, Module, Part};

/// Which casts and conversions do nothing depends on the target, and each library uses only a part
/// of the runtime.
const LINTS: [&str; 8] = [
    "dead_code",
    "deprecated",
    "unused_imports",
    "clippy::needless_lifetimes",
    "clippy::too_many_arguments",
    "clippy::type_complexity",
    "clippy::unnecessary_cast",
    "clippy::upper_case_acronyms",
];

const RUNTIME: [(&str, &str); 5] = [
    ("callback", include_str!("../../../../templates/core/library/callback.rs")),
    ("convert", include_str!("../../../../templates/core/library/convert.rs")),
    ("error", include_str!("../../../../templates/core/library/error.rs")),
    ("handle", include_str!("../../../../templates/core/library/handle.rs")),
    ("library", include_str!("../../../../templates/core/library/library.rs")),
];

const IMPORTS: &str = "\
use core::ffi::*;
use core::marker::PhantomData;
use std::ffi::CString;

use self::callback::{relay_panic, Closures};
pub use self::error::{Error, Result};
pub use self::handle::Borrowed;
use self::handle::Handle;
pub use self::library::Library;
use super::sys;";

struct Emitter<'e, 'a> {
    context: &'e Context<'a>,
    plan: &'e Plan<'a>,
}

pub fn module<'a>(context: &Context<'a>, plan: &Plan<'a>) -> Module {
    let emitter = Emitter { context, plan };
    let mut module = Module::public("safe", emitter.module_docs());
    module.feature = Some("safe");
    module.allow = [&LINTS[..], context.name_lints()].concat();
    module.head.verbatim(IMPORTS);
    for (name, template) in RUNTIME {
        let mut code = Code::new();
        code.template(template);
        let summary = template.lines().next().unwrap_or_default().trim_start_matches("//! ");
        module.submodules.push(Module::private(name, Docs::new(summary), code));
    }
    module.submodules.extend([emitter.destructors(), emitter.statuses()]);

    let mut functions = Code::new();
    let mut members = Members::new();
    emitter.add_shims(None, &mut members);
    if !members.is_empty() {
        functions.block(&Docs::none(), quote!(impl Library), members);
    }
    let mut objects = Code::new();
    let mut structs = Code::new();
    plan.wrappers.objects.values().for_each(|object| emitter.object(object, &mut objects));
    let is_view = |name: &String| plan.wrappers.views.contains_key(name);
    for fields in plan.fields.iter().filter(|fields| is_view(&fields.wrapper.identity)) {
        emitter.view(fields, &mut structs);
    }
    let parts = [
        Part::new("functions", "Functions that belong to no object", functions),
        Part::new("objects", "Objects", objects),
        Part::new("structs", "Structs that hold pointers", structs),
    ];
    module.parts.extend(parts.into_iter().filter(|part| !part.code.is_empty()));
    module
}

/// The methods for one function, or the getters of one struct.
pub fn item<'a>(context: &Context<'a>, plan: &Plan<'a>, item: Item<'a>) -> Code {
    let emitter = Emitter { context, plan };
    let mut code = Code::new();
    let is_for_item =
        |shim: &&Shim<'_>| matches!(item, Item::Command(own) if own.name == shim.command.name);
    for shim in plan.shims.iter().filter(is_for_item) {
        let mut members = Members::new();
        emitter.shim(shim, &mut members);
        let header = shim
            .receiver_object()
            .map_or(quote!(impl Library), |own| spelling::implementation(&own.wrapper));
        code.block(&Docs::none(), header, members);
    }
    if let Some(fields) = plan.fields_of(item) {
        let mut members = Members::new();
        emitter.add_fields(fields, &mut members);
        code.block(&Docs::none(), spelling::implementation(&fields.wrapper), members);
    }
    code
}

impl Emitter<'_, '_> {
    fn add_shims(&self, owner: Option<&str>, members: &mut Members) {
        for shim in self.plan.shims.iter().filter(|shim| shim.owner() == owner) {
            self.shim(shim, members);
        }
    }
}
