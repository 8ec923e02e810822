//! Imported headers.

use clbind_tests::{MOJOSHADER_HEADER, ZLIB_HEADER, fixture, import};

use crate::c_probe::CProbe;
use crate::comparison::{Comparison, Subject};
use crate::facts::Aspect;

fn compare(name: &'static str, header: &str, library: &str) -> Comparison {
    let subject = Subject::imported(name, import(header, library).api);
    let comparison = subject.compare_with(&CProbe::gcc(header, Vec::new()));
    assert!(comparison.absent.is_empty(), "{comparison}");
    comparison
}

#[test]
fn mojoshader_agrees_with_gcc() {
    let comparison = compare("mojoshader", MOJOSHADER_HEADER, "mojoshader");
    assert_eq!(comparison.differing(), []);
    assert!(comparison.count(Aspect::Value) > 300);
    assert!(comparison.count(Aspect::Offset) > 400);
    assert!(comparison.count(Aspect::Signature) > 50);
}

#[test]
fn zlib_agrees_with_gcc() {
    let comparison = compare("zlib", ZLIB_HEADER, "z");
    assert_eq!(comparison.differing(), []);
    assert!(comparison.count(Aspect::Signature) > 70);
}

#[test]
fn every_form_agrees_with_gcc() {
    // Nothing is called, so any library will do for the linker.
    let comparison = compare("forms", fixture("import/forms.h").to_str().unwrap(), "c");
    // The import warns of it: an alias in Rust has no alignment of its own.
    assert_eq!(comparison.differing(), [("aligned_int", Aspect::Alignment)]);
    assert_eq!(comparison.count(Aspect::BitField), 26);
}

/// `CLBIND_HEADER="/usr/include/png.h -DNAME" cargo test -p clbind-tests --test abi your_choice`
#[test]
#[cfg(chosen_header)]
fn a_header_of_your_choice_agrees_with_gcc() {
    use clbind::internals::ir::Recipe;
    use clbind::internals::read::header;

    let words = env!("CLBIND_HEADER");
    let mut words = words.split_whitespace().map(str::to_owned);
    let recipe = Recipe {
        headers: vec![words.next().unwrap()],
        library: "c".to_owned(),
        clang_args: words.collect(),
        ..Recipe::default()
    };
    let subject = Subject::imported("chosen", header::read(&recipe, "".as_ref()).unwrap().api);
    let comparison = subject.compare_with(&CProbe::gcc(&recipe.headers[0], recipe.clang_args));
    assert!(comparison.differences.is_empty() && comparison.absent.is_empty());
}
