//! Compile-time checks of a record's size, alignment and offsets.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::ir::{DataModel, Import, Type};
use crate::layout::{Layouts, RecordLayout};
use crate::rust::Context;
use crate::rust::names;
use crate::rust::records::RecordPlan;

/// The data models on which layouts are asserted, and the `#[cfg]` that selects them.
///
/// A registry's layouts hold on every target. A header's hold only on the one that it was read
/// for, since its conditionals may choose other fields elsewhere.
fn scope(context: &Context<'_>) -> Option<(TokenStream, [DataModel; 4])> {
    let Some(import) = &context.api.import else { return Some((quote!(), DataModel::ALL)) };
    let condition = target_condition(import)?;
    Some((quote!(#[cfg(#condition)]), [import.model; 4]))
}

/// An expression that picks this target's from a value for each of [`DataModel::ALL`].
fn by_target(values: Vec<u64>) -> TokenStream {
    let literals: Vec<_> = values.iter().map(|value| Literal::u64_unsuffixed(*value)).collect();
    let (wide, narrow) = (&literals[0], &literals[2]);
    match (values[0] == values[1] && values[2] == values[3], values[0] == values[2]) {
        (true, true) => quote!(#wide),
        (true, false) => quote!(by_pointer_width(#wide, #narrow)),
        (false, _) => quote!(by_data_model(#(#literals),*)),
    }
}

/// A type's layout in C, and the `#[cfg]` under which it is known.
pub struct Expected {
    pub gate: TokenStream,
    pub size: TokenStream,
    pub align: TokenStream,
}

pub fn expected_layout(context: &Context<'_>, ty: &Type) -> Option<Expected> {
    let (gate, models) = scope(context)?;
    let layout_on = |model| Layouts::new(context.api, model).of(ty);
    let layouts = models.into_iter().map(layout_on).collect::<Option<Vec<_>>>()?;
    let size = by_target(layouts.iter().map(|layout| layout.size).collect());
    Some(Expected {
        gate,
        size,
        align: by_target(layouts.iter().map(|layout| layout.align).collect()),
    })
}

pub fn emit(context: &Context<'_>, plan: &RecordPlan<'_>) -> Option<TokenStream> {
    let (gate, models) = scope(context)?;
    let layout_on = |model| Layouts::new(context.api, model).of_record(plan.record);
    let layouts = models.into_iter().map(layout_on).collect::<Option<Vec<_>>>()?;
    let expected =
        |measure: &dyn Fn(&RecordLayout) -> u64| by_target(layouts.iter().map(measure).collect());
    let (size, align) = (expected(&|own| own.layout.size), expected(&|own| own.layout.align));
    let whole_fields = plan.fields.iter().enumerate().filter(|(_, plan)| plan.field.bits.is_none());
    let offsets = whole_fields.map(|(index, field)| {
        let field = names::member(&field.name);
        let offset = expected(&|own| own.offsets[index]);
        quote!(assert!(offset_of!(Record, #field) == #offset);)
    });
    let name = names::type_name(&plan.name);
    Some(quote! {
        #gate
        const _: () = {
            use #name as Record;
            assert!(size_of::<Record>() == #size);
            assert!(align_of::<Record>() == #align);
            #(#offsets)*
        };
    })
}

/// The `cfg` condition for the target of an import, if it is one whose name in Rust is known here.
pub fn target_condition(import: &Import) -> Option<TokenStream> {
    let (arch, os) = rust_target(&import.target)?;
    let width = (8 * import.model.pointer_size()).to_string();
    Some(quote!(all(target_arch = #arch, target_os = #os, target_pointer_width = #width)))
}

/// The `target_arch` and `target_os` for one of clang's triples.
fn rust_target(triple: &str) -> Option<(&str, &str)> {
    let (arch, rest) = triple.split_once('-')?;
    let arch = match arch {
        "x86_64" | "aarch64" | "riscv64" | "s390x" | "powerpc64" | "loongarch64" => arch,
        "i386" | "i486" | "i586" | "i686" => "x86",
        "arm64" | "arm64e" => "aarch64",
        "powerpc64le" => "powerpc64",
        _ if arch.starts_with("armv") || arch.starts_with("thumbv") => "arm",
        _ => return None,
    };
    // Android's triples also say `linux`, and a version may follow any of these.
    let systems = ["android", "linux", "windows", "macos", "ios", "freebsd", "netbsd", "openbsd"];
    Some((arch, systems.into_iter().find(|system| rest.contains(system))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_get_rusts_names() {
        assert_eq!(rust_target("x86_64-pc-linux-gnu"), Some(("x86_64", "linux")));
        assert_eq!(rust_target("i686-pc-windows-msvc19.20.0"), Some(("x86", "windows")));
        assert_eq!(rust_target("arm64-apple-macosx14.0.0"), Some(("aarch64", "macos")));
        assert_eq!(rust_target("armv7-unknown-linux-android21"), Some(("arm", "android")));
        assert_eq!(rust_target("m68k-unknown-linux-gnu"), None);
    }
}
