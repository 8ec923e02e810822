//! How each kind of change to a Rust item is judged.

use std::fs;

use clbind::internals::diff::rust::{ApiDiff, Bump, Output, compare};
use clbind::internals::write::Place;
use clbind_tests::{Run, clbind};

fn try_diff(old: &str, new: &str) -> Result<ApiDiff, clbind::Error> {
    let folder = tempfile::tempdir().unwrap();
    let output = |name, text| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        Output::on_disk(Place::File(&path))
    };
    compare(&output("old.rs", old), &output("new.rs", new))
}

/// Each change as "break changed S::f: detail; detail".
#[track_caller]
fn briefs(old: &str, new: &str) -> Vec<String> {
    let changes = try_diff(old, new).unwrap().changes;
    let brief = |change: &clbind::internals::diff::Change| {
        let impact = match (change.is_breaking(), change.needs_compiler) {
            (false, _) => "fine",
            (true, false) => "break",
            (true, true) => "unsure",
        };
        let action = format!("{:?}", change.action).to_lowercase();
        format!("{impact} {action} {}: {}", change.name, change.details.join("; "))
    };
    changes.iter().map(brief).collect()
}

#[test]
fn another_spelling_or_place_is_no_change() {
    for (old, new) in [
        ("pub fn f(a: u32) {}", "pub fn f(b: u32,) -> () { other() }"),
        ("type A = u32; pub fn f(a: A) {}", "use core::ffi::*; pub fn f(a: c_uint) {}"),
        ("pub const A: u32 = 0x10;", "const B: u32 = 4; pub const A: u32 = 1 << B;"),
        (
            "pub fn f<T: Clone + Send>(a: T) {}",
            "pub fn f<U>(a: U) where U: Send, U: std::clone::Clone {}",
        ),
        ("pub fn f<'a>(a: &'a u8) {}", "pub fn f(a: &u8) {}"),
        ("pub type F = fn(a: u8, b: u8,);", "pub type F = fn(u8, u8);"),
        (
            "#[derive(Clone)] pub struct S<T>(T);",
            "pub struct S<T>(T); impl<U: Clone> Clone for S<U> {}",
        ),
        (
            "pub struct S; impl S { pub fn f() -> Self {} }",
            "mod a { use super::*; pub struct S; } mod b { use super::*; impl S { pub fn f() -> S {} } } \
             pub use a::*; pub use self::b::*;",
        ),
        (
            "pub struct S; impl S { pub fn a() {} pub fn b() {} }",
            "macro_rules! make { ($t:ident: $($f:ident),*) => { pub struct $t; impl $t { $(pub fn $f() {})* } } } \
             make!(S: a, b);",
        ),
        (
            "pub mod m { pub struct S(u8); impl S { pub fn f(&self) {} } pub fn g(s: S) {} }",
            "mod shared { pub struct T(u8); impl T { pub fn f(&self) {} } } \
             pub mod m { pub type S = super::shared::T; pub fn g(s: S) {} }",
        ),
        ("fn a() {} pub(crate) fn b() {} #[doc(hidden)] pub fn c() {} mod m { pub fn d() {} }", ""),
        ("pub struct S; trait Own {} impl Own for S {}", "pub struct S;"),
    ] {
        assert_eq!(briefs(old, new), [""; 0], "{new}");
        assert_eq!(briefs(new, old), [""; 0], "{old}");
    }
}

#[test]
fn a_break_one_way_is_compatible_the_other_way() {
    for (old, new, wanted) in [
        ("pub fn f() {}", "", "break removed f: "),
        ("pub fn f() {}", "pub unsafe fn f() {}", "break changed f: becomes `unsafe`"),
        ("pub const fn f() {}", "pub fn f() {}", "break changed f: is no longer `const`"),
        (
            "pub fn f<T>() {}",
            "pub fn f<T: Send>() {}",
            "break changed f: now has the bound `T1: Send`",
        ),
        (
            "pub fn f() {}",
            "#[cfg(unix)] pub fn f() {}",
            "break changed f: moves behind `cfg(unix)`",
        ),
        ("#[derive(Clone)] pub struct S;", "pub struct S;", "break removed Clone for S: "),
        (
            "mod m { pub fn f() {} } pub use m::*;",
            "mod m { pub fn f() {} } use m::*;",
            "break removed f: ",
        ),
        (
            "pub struct S(u8);",
            "struct P(*mut u8); unsafe impl Send for P {} pub struct S(P);",
            "break changed S: is no longer `Sync`",
        ),
        (
            "pub struct S { pub a: u8 }",
            "pub struct S { pub a: u8, b: u8 }",
            "break changed S: can no longer be built",
        ),
        (
            "pub trait T { fn f() {} }",
            "pub trait T { fn f(); }",
            "break changed T::f: no longer has a default",
        ),
        (
            "pub struct S<T = u8>(T);",
            "pub struct S<T>(T);",
            "break changed S: its list of generic parameters",
        ),
    ] {
        let found = briefs(old, new);
        assert!(found.len() == 1 && found[0].starts_with(wanted), "{found:?}");
        let reverse = try_diff(new, old).unwrap().bump();
        assert!(reverse == Bump::Minor || old.contains("= u8"), "{:?}", briefs(new, old));
    }
}

#[test]
fn what_a_signature_does_not_show_is_found_too() {
    for (old, new, wanted) in [
        (
            "type A = u32; pub fn f() -> A {}",
            "type A = u64; pub fn f() -> A {}",
            "f: its result changes from `u32` to `u64`",
        ),
        (
            "const B: u8 = 1; pub struct S(u8); impl S { pub const A: Self = Self(B); }",
            "const B: u8 = 2; pub struct S(u8); impl S { pub const A: Self = Self(B); }",
            "S::A: its value changes from `Self(1)` to `Self(2)`",
        ),
        (
            "pub fn f(from: u8, to: u8) {}",
            "pub fn f(to: u8, from: u8) {}",
            "f: its parameters change places",
        ),
        (
            "#[repr(C)] pub struct S { pub a: u8, pub b: u8 }",
            "#[repr(C)] pub struct S { pub b: u8, pub a: u8 }",
            "S: its fields change places",
        ),
        (
            "extern \"C\" { pub fn f(); }",
            "extern \"system\" { pub fn f(); }",
            "f: its kind changes",
        ),
        (
            "pub struct A; pub type B = A;",
            "pub struct A; pub struct B;",
            "A: is no longer the same type as `B`",
        ),
        (
            "pub struct S { pub a: u8 }",
            "pub struct S { pub a: u8, pub b: u8 }",
            "S::b: code that spells out all of `S`",
        ),
        ("pub enum E { A }", "pub enum E { A, B }", "E::B: code that spells out all of `E`"),
        ("pub trait T {}", "pub trait T { fn f(); }", "T::f: code that spells out all of `T`"),
    ] {
        let found = briefs(old, new);
        assert!(found[0].starts_with("break") && found[0].contains(wanted), "{found:?}");
    }
}

#[test]
fn what_users_cannot_spell_out_may_grow() {
    for (old, new) in [
        ("#[non_exhaustive] pub enum E { A }", "#[non_exhaustive] pub enum E { A, B }"),
        ("pub struct S { a: u8 }", "pub struct S { a: u8, pub b: u8 }"),
        ("trait Seal {} pub trait T: Seal {}", "trait Seal {} pub trait T: Seal { fn f(); }"),
        ("pub struct S(u8); pub fn f(s: S) {}", "pub struct S<T = u8>(T); pub fn f(s: S<u8>) {}"),
        ("pub fn f() {}", "#[deprecated] pub fn f() {}"),
    ] {
        assert_eq!(try_diff(old, new).unwrap().bump(), Bump::Minor, "{:?}", briefs(old, new));
    }
}

#[test]
fn a_more_generic_parameter_counts_as_a_break_that_only_the_compiler_can_clear() {
    let old = "pub fn f(a: Vec<u8>) {}";
    assert!(briefs(old, "pub fn f(a: impl Into<Vec<u8>>) {}")[0].starts_with("unsure changed f"));
    assert!(briefs(old, "pub fn f<T: AsRef<[u8]>>(a: T) {}")[0].starts_with("unsure changed f"));
    assert!(briefs(old, "pub unsafe fn f(a: impl Into<Vec<u8>>) {}")[0].starts_with("break"));
    assert_eq!(try_diff(old, "pub fn f(a: impl Into<Vec<u8>>) {}").unwrap().bump(), Bump::Major);
}

#[test]
fn only_code_and_docs_call_for_a_patch() {
    let bump = |new| try_diff("// One.\npub fn f() { a() }", new).unwrap().bump();
    assert_eq!(bump("// Two.\r\npub fn f() {\r\n    a()\r\n}"), Bump::None);
    assert_eq!(bump("pub fn f() { b() }"), Bump::Patch);
    assert_eq!(bump("/// Docs.\npub fn f() { a() }"), Bump::Patch);
}

#[test]
fn a_macro_from_elsewhere_gets_a_warning() {
    let notes = try_diff("", "\nbitflags! { pub struct S: u8 {} }").unwrap().notes;
    assert!(
        notes[0].to_string().contains("new.rs:2:1: `bitflags!` is defined elsewhere"),
        "{notes:?}"
    );
}

#[test]
fn bad_rust_is_refused_with_its_place() {
    let doubling: String =
        (1..60).map(|n| format!("pub type T{n} = (T{0}, T{0});", n - 1)).collect();
    for (text, wanted) in [
        ("\npub fn f(".to_owned(), "new.rs:2:9: bad Rust"),
        ("\npub struct 1;".to_owned(), "new.rs:2:12: bad Rust"),
        ("\nmod gone;".to_owned(), "new.rs:2:5: the output has no file gone.rs"),
        ("include!(\"../other.rs\");".to_owned(), "outside the output"),
        ("include!(\"new.rs\");".to_owned(), "the limit"),
        ("macro_rules! m { () => { m!(); } } m!();".to_owned(), "the limit"),
        ("macro_rules! m { (a) => {} } m!(b);".to_owned(), "no rule of the macro `m!` matches"),
        ("pub type A = B; pub type B = A;".to_owned(), "the limit"),
        (format!("pub type T0 = u8; {doubling}"), "the limit"),
        (format!("pub type A = {}u8;", "&".repeat(10_000)), "the limit"),
        (format!("pub type A = {}u8{};", "[".repeat(10_000), "]".repeat(10_000)), "the limit"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new.rs");
        fs::write(&file, text).unwrap();
        let error = clbind!("diff", &file, &file).exits(2).stderr;
        assert!(error.contains(wanted), "{error:.500}");
    }
}
