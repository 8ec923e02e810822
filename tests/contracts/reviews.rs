//! A review holds for one signature and contract, and annotations are input like any other.

use clbind::internals::annotate::SpecFacts;
use clbind::internals::diagnostic::NoteKind;
use clbind::internals::ir::{Api, Parameter, Type};
use clbind::internals::read::{self, Reading};
use clbind::{Bindings, Error};
use clbind_tests::{Project, Run, fixture};

use crate::signatures::{Method, public_methods};
use crate::{notes, safe_style, signature, with_annotations};

fn after(change: impl FnOnce(&mut Api)) -> Result<Bindings, Error> {
    let mut api = read::embedded().unwrap();
    change(&mut api);
    let builder = safe_style().api("2.0").extension("none");
    builder.generate_from(Reading { api, notes: Vec::new() }, SpecFacts::embedded)
}

fn parameters<'a>(api: &'a mut Api, command: &str) -> &'a mut Vec<Parameter> {
    &mut api.commands.get_mut(command).unwrap().signature.parameters
}

fn add_parameter(api: &mut Api, command: &str) {
    let parameter = Parameter::new(Some("urgency".to_owned()), Type::named("cl_uint"));
    parameters(api, command).insert(1, parameter);
}

fn annotated(annotations: &str) -> Result<Bindings, Error> {
    with_annotations(safe_style().command("clFinish"), annotations)
}

#[test]
fn the_pinned_registry_needs_no_attention() {
    let bindings = safe_style().experimental(true).generate().unwrap();
    assert!(bindings.all_notes().is_empty(), "{:?}", bindings.all_notes());
}

#[test]
fn a_changed_signature_turns_its_shim_unsafe() {
    let before = after(|_| {}).unwrap();
    assert_eq!(signature(&before, "finish").unwrap(), "pub fn finish(&self) -> Result<()>");

    let changed = after(|api| add_parameter(api, "clFinish")).unwrap();
    assert_eq!(
        signature(&changed, "finish").unwrap(),
        "pub unsafe fn finish(&self, urgency: u32) -> Result<()>"
    );
    let [note] = notes(&changed, NoteKind::RevokedReview)[..] else { panic!("not one note") };
    assert!(note.starts_with("`clFinish` has changed since it was reviewed"), "{note}");
    assert!(signature(&changed, "flush").unwrap().starts_with("pub fn"));
}

#[test]
fn a_renamed_parameter_is_a_change() {
    // Its offset would otherwise lose its bounds check, and stay safe.
    let rename = |api: &mut Api| parameters(api, "clEnqueueFillBuffer")[4].name = None;
    let changed = after(rename).unwrap();
    assert!(signature(&changed, "fill_buffer").unwrap().starts_with("pub unsafe fn"));
}

#[test]
fn a_change_under_the_runtime_is_an_error_that_says_what_to_do() {
    let error = after(|api| add_parameter(api, "clGetDeviceInfo")).unwrap_err().to_string();
    assert!(
        error.contains("built on `clGetDeviceInfo`, whose signature or contract has"),
        "{error}"
    );
    assert!(error.contains("under [safe.commands.clGetDeviceInfo]"), "{error}");
}

#[test]
fn a_registry_without_the_core_is_an_error() {
    let error = safe_style().registry(fixture("registry.xml")).generate().unwrap_err().to_string();
    assert!(error.contains("which the registry lacks"), "{error}");
}

#[test]
fn a_project_can_withdraw_a_review() {
    let bindings = annotated("[safe.commands.clFinish]").unwrap();
    assert!(signature(&bindings, "finish").unwrap().starts_with("pub unsafe fn"));
}

#[test]
fn an_annotation_that_matches_nothing_is_noted() {
    let text = "[safe.commands]\nclFinnish = {}\nclFinish = { optional = [\"queue\"] }";
    let bindings = annotated(text).unwrap();
    let stale = notes(&bindings, NoteKind::StaleAnnotation).join("\n");
    assert!(stale.contains("`clFinnish` matches no command; did you mean `clFinish`?"), "{stale}");
    assert!(stale.contains("`queue` matches no parameter of `clFinish`"), "{stale}");
}

#[test]
fn an_annotation_cannot_become_code() {
    let error = annotated("[safe.commands.clFinish]\nname = \"f() {} fn g\"").unwrap_err();
    assert!(error.to_string().contains("own.toml:3:8: `f() {} fn g` is not a name"), "{error}");

    let bindings =
        annotated("[safe.commands.clFinish]\nsummary = \"```\\npanic!()\\n```\"").unwrap();
    assert!(bindings.source().unwrap().contains("/// ````text\n"));
}

mod exhaustive {
    use super::*;

    #[test]
    fn what_is_built_on_a_changed_command_goes_and_the_rest_compiles() {
        let all = after(|_| {}).unwrap();
        let changed = after(|api| {
            let commands: Vec<_> = api.commands.names().map(str::to_owned).collect();
            let runtime = clbind::internals::opencl::runtime().unwrap();
            let required: Vec<_> = runtime.required().map(|need| need.name()).collect();
            for command in commands.iter().filter(|name| !required.contains(&name.as_str())) {
                let is_lookup = command.starts_with("clGetExtensionFunctionAddress");
                if !is_lookup && !parameters(api, command).is_empty() {
                    add_parameter(api, command);
                }
            }
        })
        .unwrap();
        let (before, now) = (public_methods(&all), public_methods(&changed));
        for convenience in ["buffer_from", "build_source", "launch", "on_complete", "svm_from"] {
            let is_among = |methods: &[Method]| methods.iter().any(|own| own.name == convenience);
            assert!(is_among(&before) && !is_among(&now), "{convenience}");
        }
        let project = Project::new("revoked", "2024", "bytemuck = \"1.14\"\nlibloading = \"0.8\"");
        project.write("src/lib.rs", changed.source().unwrap());
        project.cargo("clippy").succeeds();
    }
}
