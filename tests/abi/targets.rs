//! OpenCL's layouts on targets that cannot be run here, against clang's.
//!
//! These are the figures that the generated code asserts, and `cargo xtask platforms` has rustc
//! check those assertions for the same targets.

use clbind::internals::ir::{Api, DataModel, Record, Type, TypeDef, TypeKind};
use clbind::internals::layout::Layouts;
use clbind_tests::{is_older_revision, opencl_headers};

use crate::c_probe::CProbe;

const TARGETS: [(&str, DataModel); 7] = [
    ("i686-unknown-linux-gnu", DataModel::Ilp32Align4),
    ("armv7-unknown-linux-androideabi", DataModel::Ilp32),
    ("i686-pc-windows-gnu", DataModel::Ilp32),
    ("i686-pc-windows-msvc", DataModel::Ilp32),
    ("x86_64-pc-windows-msvc", DataModel::Llp64),
    ("aarch64-unknown-linux-gnu", DataModel::Lp64),
    ("arm64-apple-macosx", DataModel::Lp64),
];

/// Something that should be true in C, such as `sizeof(cl_int) == 4`.
struct Claim {
    text: String,
    is_vector_alignment: bool,
}

/// The claims about each type that the headers have in the registry's revision.
fn claims(api: &Api, model: DataModel, clang: &CProbe) -> Vec<Claim> {
    let absent = clang.absent(api);
    let is_declared = |name: &str| !absent.contains(name);
    let mut layouts = Layouts::new(api, model);
    let mut claims = Vec::new();
    for TypeDef { name, kind, .. } in &api.types {
        let ty = Type::named(name);
        let is_comparable = is_declared(name) && !is_older_revision(name, is_declared);
        let Some(layout) = layouts.of(&ty).filter(|_| is_comparable) else { continue };
        let is_vector = matches!(api.definition(api.resolve(&ty)), Some(TypeKind::Vector { .. }));
        let mut claim =
            |text, is_vector_alignment| claims.push(Claim { text, is_vector_alignment });
        claim(format!("sizeof({name}) == {}", layout.size), false);
        claim(format!("_Alignof({name}) == {}", layout.align), is_vector);
        if let TypeKind::Record(record) = kind {
            for (field, offset) in offsets(&mut layouts, record, 0) {
                claim(format!("__builtin_offsetof({name}, {field}) == {offset}"), false);
            }
        }
    }
    claims
}

fn offsets<'a>(layouts: &mut Layouts<'_>, record: &'a Record, base: u64) -> Vec<(&'a str, u64)> {
    let mut all = Vec::new();
    for (field, offset) in record.fields.iter().zip(layouts.of_record(record).unwrap().offsets) {
        match (&field.name, &field.ty) {
            (Some(name), _) => all.push((name.as_str(), base + offset)),
            (None, Type::Record(inner)) => all.extend(offsets(layouts, inner, base + offset)),
            (None, _) => {}
        }
    }
    all
}

/// How many claims clang confirms for `target`, and those that it denies.
fn check(api: &Api, target: &str, model: DataModel) -> (usize, Vec<String>) {
    let (header, mut arguments) = opencl_headers();
    arguments.extend(["-ffreestanding", "-nostdlibinc", "-ferror-limit=0"].map(str::to_owned));
    arguments.push(format!("--target={target}"));
    let clang = CProbe { compiler: "clang", header, arguments };
    let mut claims = claims(api, model, &clang);
    // For Microsoft's compiler the headers give up on aligning vectors. Rust's are aligned as the
    // specification says, which is never less.
    claims.retain(|claim| !(claim.is_vector_alignment && target.ends_with("-msvc")));
    let assertion = |claim: &Claim| format!("_Static_assert({}, \"\");", claim.text);
    let denied = clang.rejected("", &claims.iter().map(assertion).collect::<Vec<_>>());
    (claims.len() - denied.len(), denied.into_keys().map(|at| claims[at].text.clone()).collect())
}

#[test]
fn the_layouts_of_another_data_model_are_denied() {
    let api = crate::opencl::annotated().api;
    let (_, denied) = check(&api, "i686-unknown-linux-gnu", DataModel::Ilp32);
    assert!(
        denied.contains(&"sizeof(cl_queue_family_properties_intel) == 88".to_owned()),
        "{denied:?}"
    );
}

mod exhaustive {
    use super::*;

    #[test]
    fn layouts_are_clangs_on_every_target() {
        let api = crate::opencl::annotated().api;
        for (target, model) in TARGETS {
            let (confirmed, denied) = check(&api, target, model);
            println!("{target}: {confirmed} sizes, alignments and offsets agree");
            assert!(denied.is_empty() && confirmed > 400, "{target}: {denied:?}");
        }
    }
}
