//! Which items of the pinned registry have a text.

use clbind::internals::annotate::queries::QueryTypes;
use clbind::internals::annotate::{Annotated, AnnotationFile, annotate};
use clbind::internals::read;
use clbind_tests::{Run, clbind};

pub fn pinned() -> Annotated {
    let api = read::embedded().unwrap();
    let files = AnnotationFile::built_in(&api, false).unwrap();
    annotate(api, files, &mut Vec::new()).unwrap()
}

#[test]
fn every_field_error_code_and_query_has_a_text_and_so_has_all_of_khronos_constants() {
    let Annotated { api, facts, .. } = pinned();
    let queries = QueryTypes::embedded().unwrap();
    let provides = |prefix: &str, name: &str| {
        let mut providers = api.providers().filter(|own| own.name().starts_with(prefix));
        providers.any(|provider| provider.items().any(|item| item == name))
    };
    let mut lacking = facts.docs.lacking(&api);
    lacking.retain(|name| {
        name.contains('.')
            || facts.error_codes.contains(name)
            || provides("CL_VERSION", name)
            || (api.constants.contains(name) && provides("cl_khr", name))
            || queries.get(name).is_some()
    });
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn every_deprecated_item_says_what_to_do_instead() {
    let Annotated { api, facts, .. } = pinned();
    let deprecated: Vec<_> = api.items().filter(|item| item.about().deprecated.is_some()).collect();
    assert!(deprecated.len() > 20);
    for item in deprecated {
        assert!(facts.instead.get(item.name()).is_some(), "{}", item.name());
    }
}

#[test]
fn show_prints_the_same_texts() {
    for (name, expected) in [
        ("-54", "\n    The local size does not suit the launch. Usually it does not divide"),
        ("cl_image_desc", "* image_depth: The depth of a 3D image in pixels"),
        ("clCreateImage2D", "Instead\n    Use `clCreateImage`.\n"),
        ("clFinish", "Errors\n    CL_INVALID_COMMAND_QUEUE\n"),
    ] {
        let page = clbind!("show", name).succeeds().stdout;
        assert!(page.contains(expected), "{page}");
    }
}
