//! What a name suggests never decides soundness behind the reviewer's back.

use clbind::internals::contract::signature_fingerprint;
use clbind::internals::diagnostic::{NoteKind, Source};
use clbind::internals::read;
use clbind::{Bindings, Builder};
use clbind_tests::fixture;

use crate::{notes, offered_fingerprint, safe_style, signature, with_annotations};

fn misleading() -> Builder {
    let builder = safe_style().layer(fixture("contracts/misleading.xml"));
    builder.api("1.2").extension("cl_acme_misleading")
}

/// The bindings with a review of each command as the first release wrote them: of its signature.
fn with_old_reviews() -> Bindings {
    let layer = std::fs::read_to_string(fixture("contracts/misleading.xml")).unwrap();
    let api = read::layer(read::embedded().unwrap(), &Source::new("layer", layer)).unwrap().api;
    let commands = api.commands.iter().filter(|command| command.name.ends_with("ACME"));
    let reviews = commands.map(|command| {
        let fingerprint = signature_fingerprint(&api, command);
        format!("safe.commands.{}.reviewed = [\"{fingerprint}\"]\n", command.name)
    });
    with_annotations(misleading(), &reviews.collect::<String>()).unwrap()
}

#[test]
fn an_old_review_holds_only_where_the_contract_is_what_it_was() {
    let bindings = with_old_reviews();
    for method in ["busy_samplers_acme", "create_default_samplers_acme"] {
        let expected = format!("pub fn {method}(&self) -> Result<Vec<Sampler>>");
        assert_eq!(signature(&bindings, method).unwrap(), expected);
    }
    // The first was taken to give new objects, and the second to write one number.
    assert_eq!(
        signature(&bindings, "recently_created_samplers_acme").unwrap(),
        "pub unsafe fn recently_created_samplers_acme(&self) -> Result<Vec<Sampler>>"
    );
    assert_eq!(
        signature(&bindings, "loads_acme").unwrap(),
        "pub unsafe fn loads_acme(&self, n: usize) -> Result<Vec<u32>>"
    );
    assert_eq!(notes(&bindings, NoteKind::RevokedReview).len(), 2);
}

#[test]
fn the_warning_shows_what_a_review_would_approve() {
    let bindings = misleading().generate().unwrap();
    let warnings = notes(&bindings, NoteKind::UnreviewedCommand);
    let of = |command| warnings.iter().find(|warning| warning.contains(command)).unwrap();
    assert!(of("clCreateDefaultSamplersACME").contains("ownership = \"owned\""), "{warnings:?}");
    assert!(of("clGetRecentlyCreated").contains("ownership = \"borrowed\""), "{warnings:?}");
    assert!(of("clGetLoadsACME").contains("length = \"n\""), "{warnings:?}");
}

#[test]
fn a_changed_fact_revokes_a_review() {
    let command = "clGetBusySamplersACME";
    let fingerprint = offered_fingerprint(&misleading().generate().unwrap(), command);
    let review = format!("[safe.commands.{command}]\nreviewed = [\"{fingerprint}\"]\n");
    let is_safe = |facts: &str| {
        let bindings = with_annotations(misleading(), &format!("{review}{facts}")).unwrap();
        signature(&bindings, "busy_samplers_acme").unwrap().starts_with("pub fn")
    };
    assert!(is_safe(""));
    assert!(is_safe("parameters.samplers.ownership = \"borrowed\""));
    assert!(!is_safe("parameters.samplers.ownership = \"owned\""));
    assert!(!is_safe("blocks = true"));
}
