//! The snapshot's round trip, and snapshots that were edited into something unsound.

use std::fs;

use clbind::internals::diagnostic::Origin;
use clbind::internals::ir::*;
use clbind::internals::read::snapshot;
use fastrand::Rng;

use crate::declarators::{object, signature};
use crate::{assert_refused, pick, try_read};

fn about(random: &mut Rng) -> About {
    let since = Deprecation::Since(VersionNumber { major: random.u32(..), minor: random.u32(..) });
    let character = |random: &mut Rng| {
        if random.bool() { random.char(..) } else { pick(random, &['\n', '"', '\\']) }
    };
    About {
        deprecated: pick(random, &[None, Some(Deprecation::Always), Some(since)]),
        doc: random.bool().then(|| (0..12).map(|_| character(random)).collect()),
        origin: Origin::default(),
    }
}

fn type_kind(random: &mut Rng) -> TypeKind {
    match random.usize(..6) {
        0 => TypeKind::Alias(object(random, 3)),
        1 => TypeKind::Handle { tag: "tag".to_owned() },
        2 => TypeKind::Opaque,
        3 => TypeKind::Vector { element: Type::named("cl_int"), lanes: 1 << random.u32(..5) },
        _ => {
            let fields = (0..3)
                .map(|index| Field::new(Some(format!("f{index}")), object(random, 2)))
                .collect();
            let mut record =
                Record::new(pick(random, &[RecordKind::Struct, RecordKind::Union]), fields);
            record.pack = random.bool().then_some(2);
            record.measured = Some(Measured { size: 24, align: 8, bit_offsets: vec![0, 64, 128] });
            TypeKind::Record(record)
        }
    }
}

fn constant(random: &mut Rng, name: String) -> Constant {
    let (value, c_type) = match random.usize(..5) {
        0 => (Value::Integer(random.i64(..).into()), Primitive::I64),
        1 => (Value::Integer(random.u64(..).into()), Primitive::U64),
        2 => (
            Value::ByPointerWidth { bits32: random.u32(..).into(), bits64: random.u64(..).into() },
            Primitive::Size,
        ),
        3 => (Value::Bytes(vec![random.u8(..); 3]), Primitive::Char),
        _ => {
            let any = f64::from_bits(random.u64(..));
            (
                Value::Float(Float(pick(random, &[any, any, -0.0, f64::NAN, f64::NEG_INFINITY]))),
                Primitive::Double,
            )
        }
    };
    let notation = pick(random, &[Notation::Decimal, Notation::Hex, Notation::Bit]);
    Constant { name, value, c_type, notation, group: None, types: Vec::new(), about: about(random) }
}

/// The fixture, as if imported, with random items of each kind that a header can add.
fn random_api(random: &mut Rng, mut api: Api) -> Api {
    let symbols = [("f0".to_owned(), "f0_v2".to_owned())].into();
    let import = Import::new("x86_64-linux-gnu".to_owned(), pick(random, &DataModel::ALL));
    api.import = Some(Import { symbols, ..import });
    for index in 0..8 {
        let definition = TypeDef::new(format!("f{index}"), type_kind(random), Origin::default());
        api.types.insert(TypeDef {
            tag: random.bool().then_some(Tag::Struct),
            about: about(random),
            ..definition
        });
        api.constants.insert(constant(random, format!("C{index}")));
        api.commands.insert(Command {
            name: format!("f{index}"),
            signature: signature(random, 2),
            forward: None,
            about: about(random),
        });
        let (name, ty) = (format!("v{index}"), object(random, 2));
        api.variables.insert(Variable { name, ty, is_const: random.bool(), about: about(random) });
    }
    api
}

fn golden() -> String {
    fs::read_to_string(clbind_tests::fixture("registry.json")).unwrap()
}

#[test]
fn an_api_survives_a_snapshot_with_one_item_on_a_line() {
    let base = try_read(&golden()).unwrap().api;
    for seed in 0..100 {
        let api = random_api(&mut Rng::with_seed(seed), base.clone());
        let text = snapshot::write(&api);
        let again = try_read(&text).unwrap().api;
        assert_eq!(again, api, "seed {seed}");
        assert_eq!(snapshot::write(&again), text, "seed {seed}");
        for item in again.items() {
            let line = item.about().origin.location().unwrap().line_text;
            let parsed: serde_json::Value =
                serde_json::from_str(line.trim_end_matches(',')).unwrap();
            assert_eq!(parsed["name"], item.name());
        }
    }
}

#[test]
fn the_layout_of_the_json_changes_nothing() {
    let json: serde_json::Value = serde_json::from_str(&golden()).unwrap();
    for text in [format!("{json}"), format!("\u{feff}{json:#}").replace('\n', "\r\n")] {
        assert_eq!(snapshot::write(&try_read(&text).unwrap().api), golden());
    }
}

#[test]
fn an_imported_layout_must_fit_its_fields() {
    for (bits, offsets, cause) in [
        (9, "[0]", "cannot be a bit-field"),
        (3, "[]", "measured offsets"),
        (3, "[99]", "measured offsets"),
    ] {
        let text = r#"{"format":1,"name":"a","import":{"target":"t","model":"lp64"},"types":[
            {"name":"s","kind":{"record":{"kind":"struct",
                "fields":[{"name":"x","type":{"primitive":"char"},"bits":BITS}],
                "measured":{"size":1,"align":1,"bit_offsets":OFFSETS}}}}]}"#;
        assert_refused(&text.replace("BITS", &bits.to_string()).replace("OFFSETS", offsets), cause);
    }
}

#[test]
fn an_unsound_snapshot_is_refused() {
    let golden = golden();
    assert_refused("{\"name\": \"a package\"}", "not a snapshot");
    let union = r#"{"kind":"union","fields":[{"name":"real""#;
    for (from, to, cause) in [
        (r#""format": 1"#, r#""format": 3"#, "newer"),
        (r#""format": 1"#, r#""format": "1""#, "invalid type"),
        (r#""name": "opencl""#, r#""name": "../a""#, "cannot be the name"),
        (r#""name": "opencl""#, r#""name": "a", "colour": 1"#, "unknown field `colour`"),
        (r#"{"name":"Constants"}"#, r#"{"name":"<b>"}"#, "cannot be the name"),
        (r#"{"name":"cl_tick""#, r#"{"name":"cl_int""#, "`cl_int` is defined twice"),
        (r#"{"name":"cl_tick""#, r#"{"name":"a;b""#, "not a C identifier"),
        (r#"{"name":"cl_tick""#, r#"{"spelling":"a\n```","name":"cl_tick""#, "`a"),
        (r#""tag":"_cl_widget""#, r#""tag":"a b""#, "not a C identifier"),
        (r#"{"name":"real""#, r#"{"name":"a: u8, b""#, "not a C identifier"),
        (r#"{"name":"errcode_ret""#, r#"{"name":"""#, "not a C identifier"),
        (r#"{"has":"_WIN32"}"#, r#"{"has":"\")]"}"#, "not a C identifier"),
        (r#"{"has":"_WIN32"}"#, r#"{"any":[]}"#, "a condition is empty"),
        (r#"{"primitive":"u16"}"#, r#"{"named":"CL_SUCCESS"}"#, "there is no type"),
        (
            r#"{"primitive":"u16"}"#,
            r#"{"record":{"kind":"struct","fields":[]}}"#,
            "outside a field",
        ),
        (r#"{"primitive":"u64"}"#, r#"{"named":"cl_bitfield"}"#, "in a cycle"),
        (
            r#""kind":"opaque""#,
            r#""kind":{"vector":{"element":{"named":"cl_int"},"lanes":3}}"#,
            "power of two",
        ),
        (union, &union.replace("\"fields", "\"pack\":3,\"fields"), "power of two"),
        (
            union,
            &union.replace(
                "\"fields",
                r#""measured":{"size":8,"align":8,"bit_offsets":[0]},"fields"#,
            ),
            "measured",
        ),
        (r#"{"fixed":3}"#, r#"{"fixed":18446744073709551615}"#, "overflow"),
        (r#"{"integer":12}"#, r#"{"integer":-12}"#, "cannot be the length"),
        (r#"{"integer":15}"#, r#"{"integer":18446744073709551616}"#, "overflow"),
        (r#"{"parameter":1}"#, r#"{"parameter":2}"#, "no parameter 2"),
        (
            r#"{"constant":"CL_STAMP_LOW_MASK"}"#,
            r#"{"constant":"CL_STAMP_HIGH"}"#,
            "needs arguments",
        ),
        (r#""types":["cl_widget_kind"]"#, r#""types":["cl_widget"]"#, "is not a number"),
        (r#""group":"Constants""#, r#""group":"Others""#, "there is no group"),
        (r#""number":"1.2""#, r#""number":"2.1""#, "does not come after"),
        (r#"["clVisitWidgetsEXP"]"#, r#"["clVisit"]"#, "there is no item"),
    ] {
        assert!(golden.contains(from), "{from}");
        assert_refused(&golden.replacen(from, to, 1), cause);
    }
}
