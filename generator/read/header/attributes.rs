//! Attributes. One that may change a call or a layout, and that we do not know, is never ignored.

use std::collections::HashMap;

use clang_sys::*;

use super::index::Index;
use crate::read::clang::{CType, Cursor, Diagnostic, Place, Unit};

/// These change neither how a function is called nor how a type is laid out.
const HARMLESS: &str = "
    access acquire_capability acquire_handle alloc_align alloc_size allocator always_inline
    analyzer_noreturn annotate artificial assert_capability assume assume_aligned availability
    btf_decl_tag btf_type_tag callback capability cf_audited_transfer cf_consumed
    cf_returns_not_retained cf_returns_retained cold common const constructor convergent
    counted_by deprecated designated_init destructor diagnose_as_builtin diagnose_if
    disable_tail_calls dllexport dllimport enum_extensibility error exclusive_locks_required
    externally_visible fallthrough fd_arg fd_arg_read fd_arg_write flag_enum flatten format
    format_arg gnu_inline guarded_by hot leaf lifetimebound locks_excluded malloc may_alias
    maybe_unused min_vector_width minsize no_address_safety_analysis no_icf no_instrument_function
    no_profile_instrument_function no_reorder no_sanitize no_sanitize_address no_sanitize_memory
    no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_protector
    no_thread_safety_analysis noalias nocf_check noclone nocommon nodebug nodiscard noduplicate
    noescape noinline noipa nomerge nonnull nonnull_if_nonzero nonstring noplt not_tail_called
    nothrow null_terminated_string_arg optimize optnone ownership_holds ownership_returns
    ownership_takes pure release_capability release_handle reproducible requires_capability
    restrict retain returns_nonnull returns_twice section selectany sentinel simd stack_protect
    strict_flex_array swift_attr swift_name swift_private target tls_model unavailable uninitialized
    unsequenced unused use_handle used visibility warn_unused warn_unused_result warning weak
    weak_import
";

/// The reader acts on these, or clang shows their whole effect in the types that it gives.
const UNDERSTOOD: &str = "
    address_space align aligned cdecl ext_vector_type fastcall mode ms_abi ms_struct noreturn
    Noreturn packed pcs preserve_all preserve_most regcall stdcall swiftcall sysv_abi thiscall
    transparent_union vector_size vectorcall
";

/// Why a declaration cannot be trusted to mean what its types say.
pub struct Attributes<'a, 'u> {
    allowed: &'a [String],
    /// The attributes that clang itself does not know, and so drops, by what they stand on.
    dropped: HashMap<Cursor<'u>, String>,
}

impl<'a, 'u> Attributes<'a, 'u> {
    pub fn new(unit: &'u Unit, index: &Index<'u>, allowed: &'a [String]) -> Self {
        let mut attributes = Self { allowed, dropped: HashMap::new() };
        for Diagnostic { message, place } in unit.warnings() {
            let name =
                message.strip_prefix("unknown attribute '").and_then(|m| m.split('\'').next());
            let name = name.and_then(|name| name.rsplit("::").next()).map(|n| n.trim_matches('_'));
            let (Some(name), Some(place)) = (name.filter(|n| !attributes.is_known(n)), place)
            else {
                continue;
            };
            let bearers = index.declarations.iter().filter(|d| is_in_statement(unit, **d, place));
            attributes.dropped.extend(bearers.map(|bearer| (*bearer, name.to_owned())));
        }
        attributes
    }

    fn is_known(&self, name: &str) -> bool {
        let allowed = self.allowed.iter().map(|allowed| allowed.trim_matches('_'));
        let mut known =
            HARMLESS.split_whitespace().chain(UNDERSTOOD.split_whitespace()).chain(allowed);
        known.any(|known| known == name)
    }

    fn first_unknown(&self, text: &str) -> Option<String> {
        names_in(text).find(|name| !self.is_known(name)).map(str::to_owned)
    }

    /// An unknown attribute on any declaration of one function or variable.
    pub fn unknown_on_symbol(&self, declarations: &[Cursor<'u>]) -> Option<String> {
        declarations.iter().find_map(|declaration| {
            let dropped = self.dropped.get(declaration).cloned();
            dropped.or_else(|| self.first_unknown(&declaration.printed()))
        })
    }

    /// An unknown attribute that is part of a function's type, such as `regparm`.
    pub fn unknown_on_function_type(&self, function: CType<'_>) -> Option<String> {
        self.first_unknown(&function.spelling())
    }

    /// An unknown attribute on a type's declaration. Those that clang knows show in its layouts.
    pub fn unknown_on_type(&self, declaration: Cursor<'u>) -> Option<&str> {
        self.dropped.get(&declaration).map(String::as_str)
    }
}

pub fn unknown_reason(name: &str) -> String {
    format!("its attribute `{name}` may change a call; see --allow-attribute")
}

/// Whether `place` is in the declaration, or beside it with no `;` between them.
fn is_in_statement<'u>(unit: &'u Unit, declaration: Cursor<'u>, place: Place<'u>) -> bool {
    let Some((file, span)) = declaration.span().filter(|(file, _)| file.id() == place.file.id())
    else {
        return false;
    };
    let gap = match place.offset {
        before if before < span.start => before..span.start,
        after => span.end.min(after)..after,
    };
    unit.contents(file).get(gap).is_some_and(|gap| !gap.contains(&b';'))
}

/// The attributes in C that clang has printed, which gives each its own brackets.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    ["__attribute__((", "__declspec(", "[["].into_iter().flat_map(move |opener| {
        text.split(opener).skip(1).filter_map(|rest| {
            let path =
                rest.split(|c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c)).next()?;
            path.rsplit(':').next().map(|name| name.trim_matches('_'))
        })
    })
}

pub fn has(declaration: Cursor<'_>, attribute: &str) -> bool {
    declaration.has_attributes() && names_in(&declaration.printed()).any(|name| name == attribute)
}

pub fn never_returns(function: Cursor<'_>) -> bool {
    let ty = function.ty();
    // On a function that takes or returns a callback, the attribute may be the callback's.
    let in_type = ty.result().kind() != CXType_Pointer
        && ty.spelling().rsplit_once(") __attribute__((noreturn))").is_some_and(|(_, rest)| {
            rest.is_empty()
                || (rest.starts_with(" __attribute__")
                    && rest.ends_with("))")
                    && !rest.ends_with(")))"))
        });
    in_type
        || (function.has_attributes() && {
            let printed = function.printed();
            printed.split(' ').any(|word| {
                ["_Noreturn", "[[noreturn]]", "[[_Noreturn]]", "__declspec(noreturn)"]
                    .contains(&word)
            })
        })
}

/// What a parameter of this type is passed as: for a transparent union, its first member.
pub fn passed_type(parameter: CType<'_>) -> CType<'_> {
    let is_transparent =
        parameter.kind() == CXType_Record && has(parameter.declaration(), "transparent_union");
    let first = is_transparent.then(|| parameter.fields().first().map(|member| member.ty()));
    first.flatten().unwrap_or(parameter)
}
