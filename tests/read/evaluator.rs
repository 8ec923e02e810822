//! Random constant expressions, evaluated by the reader and by the C compiler.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use clbind::internals::ir::{Constant, DataModel, Float, Value};
use clbind_tests::Run;
use fastrand::Rng;

use crate::declarators::primitive;
use crate::{constant, pick, registry, try_read};

const CASES: u64 = 3000;

fn literal(random: &mut Rng) -> String {
    let bits = pick(random, &[7, 8, 15, 16, 31, 32, 63]);
    let number = match random.usize(..4) {
        0 => (1u64 << bits) - random.u64(..2),
        1 => random.u64(..1 << bits),
        _ => random.u64(..34),
    };
    let suffix = pick(random, &["", "", "", "u", "U", "l", "UL", "ll", "ULL", "llu"]);
    match random.usize(..12) {
        0 => format!(
            "{}.{}e{}{}",
            random.u8(..),
            random.u32(..),
            random.i8(-9..9),
            pick(random, &["", "f"])
        ),
        1 => pick(
            random,
            &["'a'", "'\\n'", "0x1.8p3", "0x1p-2f", ".5", "SIZE_MAX", "INT32_MIN", "UINT8_MAX"],
        )
        .to_owned(),
        2 => format!("0{number:o}{suffix}"),
        3..6 => format!("{number:#X}{suffix}"),
        // A decimal literal beyond `long long` has no type in C.
        _ => format!("{}{suffix}", number.min(i64::MAX as u64)),
    }
}

/// Brackets are put in only at random, so precedence is tested too.
fn expression(random: &mut Rng, depth: usize) -> String {
    const BINARY: [&str; 18] = [
        "*", "/", "%", "+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&",
        "||",
    ];
    if depth == 0 {
        return literal(random);
    }
    let [a, b, c] = [(); 3].map(|()| {
        let depth = random.usize(..depth);
        expression(random, depth)
    });
    match random.usize(..10) {
        0 => format!("{} {a}", pick(random, &["-", "+", "~", "!"])),
        1 | 2 => format!("({})({a})", primitive(random).c_name()),
        3 => format!("({a} ? {b} : {c})"),
        4..7 => format!("({a} {} {b})", pick(random, &BINARY[..7])),
        _ => format!("{a} {} {b}", pick(random, &BINARY)),
    }
}

/// C that holds only if `text` has the constant's value and, on a 64-bit target, its type.
fn claim(text: &str, constant: &Constant, model: DataModel) -> String {
    let has_value = match (&constant.value, constant.value.integer(model)) {
        (_, Some(value)) => {
            format!(
                "(({text}) < 0) == {} && (uint64_t)({text}) == {}ULL",
                u8::from(value < 0),
                value as u64
            )
        }
        (Value::Float(Float(value)), _) if value.is_finite() => format!("({text}) == {value:e}"),
        _ => format!("!__builtin_isfinite({text})"),
    };
    if model != DataModel::Lp64 {
        return has_value;
    }
    // Whether 64 bits are a `long` or a `long long` varies between targets, and matters to none.
    let kind = |value: &str| {
        format!(
            "_Generic({value}, long: 1, long long: 1, unsigned long: 2, unsigned long long: 2, default: 0)"
        )
    };
    let ty = constant.c_type.c_name();
    match constant.c_type.size(model) {
        8 if !constant.c_type.is_float() => {
            format!("{has_value} && {} == {}", kind(text), kind(&format!("({ty})0")))
        }
        _ => format!("{has_value} && _Generic({text}, {ty}: 1, default: 0)"),
    }
}

/// What the compiler says of `lines`, of which the first is on line 2.
fn compile(lines: &str, flags: &[&str]) -> clbind_tests::Finished {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cases.c"), format!("#include <stdint.h>\n{lines}")).unwrap();
    let mut cc = Command::new("cc");
    cc.args([
        "-fsyntax-only",
        "-ffreestanding",
        "-fsigned-char",
        "-include",
        "stddef.h",
        "cases.c",
    ]);
    cc.args(flags).current_dir(folder.path()).finish()
}

#[test]
#[cfg_attr(not(all(unix, target_pointer_width = "64")), ignore = "needs a 64-bit Unix compiler")]
fn values_and_types_are_the_c_compilers() {
    let mut evaluated = Vec::new();
    for seed in 0..CASES {
        let text = expression(&mut Rng::with_seed(seed), 4);
        let api = try_read(&registry(&constant("A", &text))).map(|reading| reading.api);
        evaluated.extend(
            api.ok().and_then(|api| api.constants.get("A").cloned()).map(|found| (text, found)),
        );
    }
    // The others overflow, divide by zero, mask a float, or depend on the width of `long`.
    assert!(evaluated.len() as u64 > CASES / 2, "only {} have a value", evaluated.len());

    let mut targets = vec![(DataModel::Lp64, &["-w"][..])];
    if cfg!(target_arch = "x86_64") {
        targets.push((DataModel::Ilp32, &["-w", "-m32", "-msse2", "-mfpmath=sse"]));
    }
    for (model, flags) in targets {
        let mut assertions = String::new();
        for (text, constant) in &evaluated {
            writeln!(assertions, "_Static_assert({}, \"\");", claim(text, constant, model))
                .unwrap();
        }
        let compiled = compile(&assertions, flags);
        assert_eq!(compiled.code, Some(0), "{model:?}: {:.4000}", compiled.stderr);
    }

    let (text, mut wrong) = evaluated.swap_remove(0);
    wrong.value = Value::Integer(123_456_789);
    let assertion = format!("_Static_assert({}, \"\");", claim(&text, &wrong, DataModel::Lp64));
    assert!(compile(&assertion, &[]).stderr.contains("assert"), "a wrong value must fail");
}
