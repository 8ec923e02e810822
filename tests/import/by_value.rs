//! Random signatures with structs and unions by value, called in libraries built by gcc and by clang.
//!
//! Rust fills each argument from a table of bytes. C compares the bits that belong to a member with
//! the same table, and makes its result from it too.

use std::fmt::Write;
use std::process::Command;

use clbind_tests::Run;
use fastrand::Rng;

use crate::Headers;

const RECORDS: usize = 160;
const FUNCTIONS: usize = 320;

/// Floats come often, since the choice between two kinds of register is what can go wrong.
const SCALARS: [&str; 12] = [
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "long long",
    "address",
    "float",
    "float",
    "float",
    "double",
    "double",
];
const VECTORS: [&str; 5] = ["float2", "float4", "double2", "int2", "short2"];

const HEADER: &str = "
typedef void *address;
typedef float float2 __attribute__((vector_size(8)));
typedef float float4 __attribute__((vector_size(16)));
typedef double double2 __attribute__((vector_size(16)));
typedef int int2 __attribute__((vector_size(8)));
typedef short short2 __attribute__((vector_size(4)));
typedef union __attribute__((transparent_union)) { short level; short alias; } see_through;
extern unsigned char table[1 << 16];
void fill_table(void);
";

const LIBRARY: &str = r#"
#include <stdio.h>
#include <string.h>
#include "api.h"
unsigned char table[1 << 16];
void fill_table(void) { for (int i = 0; i < sizeof table; i++) table[i] = 0x80 | (i * 37 + i / 128); }
static void compare(const char *name, int slot, const void *value, const void *mask, int size) {
    const unsigned char *bytes = value, *bits = mask;
    for (int i = 0; i < size; i++)
        if ((bytes[i] ^ table[slot * 17 + i]) & bits[i]) { printf("%s: value %d\n", name, slot); return; }
}
#define CHECK(T, slot, value, ...) { T mask; memset(&mask, 0, sizeof mask); __VA_ARGS__; compare(__func__, slot, &value, &mask, sizeof mask); }
/* clang relies on the caller to widen a small integer. */
#define CHECK_WIDE(T, slot, value) { T own; memcpy(&own, table + slot * 17, sizeof own); volatile int wide = value; if (wide != own) printf("%s: not widened\n", __func__); }
"#;

const PROGRAM: &str = "
#![allow(improper_ctypes)]
include!(\"bindings.rs\");
use linked::*;
unsafe fn made<T>(slot: usize) -> T { unsafe { (&raw const table).cast::<u8>().add(slot * 17).cast::<T>().read_unaligned() } }
fn main() { unsafe { fill_table();
";

#[derive(Default)]
struct Sources {
    header: String,
    library: String,
}

/// The type of a member, a parameter or a result.
struct Chosen {
    name: String,
    is_record: bool,
}

impl Chosen {
    /// C that sets every bit of `object` that belongs to a member.
    fn mark(&self, object: &str) -> String {
        match self.is_record {
            true => format!(
                "{{ {0} own; memcpy(&own, &{object}, sizeof own); mark_{0}(&own); memcpy(&{object}, &own, sizeof own); }}",
                self.name
            ),
            false => format!("memset((void *)&{object}, 0xFF, sizeof({object}));"),
        }
    }
}

fn choose(random: &mut Rng, records: usize, record_share: usize) -> Chosen {
    match random.usize(..100) {
        share if share < record_share && records > 0 => {
            Chosen { name: format!("r{}", random.usize(..records)), is_record: true }
        }
        _ => Chosen { name: random.choice(SCALARS).unwrap().to_owned(), is_record: false },
    }
}

fn add_record(random: &mut Rng, number: usize, sources: &mut Sources) {
    let is_union = random.usize(..3) == 0;
    let mut members = String::new();
    let mut marks = String::new();
    let count = random.usize(1..4);
    for index in 0..count {
        let object = format!("r->m{index}");
        // Only early records nest, so that most stay small enough for registers.
        let mut ty = choose(random, number.min(30), 15);
        if random.usize(..12) == 0 {
            ty = Chosen { name: random.choice(VECTORS).unwrap().to_owned(), is_record: false };
        }
        let name = &ty.name;
        match random.usize(..30) {
            0..=2 => {
                let (integer, most) =
                    random.choice([("int", 32), ("long long", 64), ("short", 16)]).unwrap();
                write!(members, "{integer} m{index} : {}; ", random.usize(1..=most)).unwrap();
                write!(marks, "{object} = -1;").unwrap();
            }
            3 if index > 0 => {
                write!(members, "int : {}; ", random.choice([0, 5, 32]).unwrap()).unwrap()
            }
            4 if index > 0 => {
                let is_flexible = !is_union && index + 1 == count && number >= 30 && random.bool();
                write!(members, "{name} m{index}[{}]; ", if is_flexible { "" } else { "0" })
                    .unwrap();
            }
            5..=8 => {
                let length = random.usize(1..4);
                write!(members, "{name} m{index}[{length}]; ").unwrap();
                (0..length).for_each(|at| marks += &ty.mark(&format!("{object}[{at}]")));
            }
            form => {
                let attribute = match form {
                    9 => "__attribute__((aligned(8)))",
                    10 => "__attribute__((packed))",
                    _ => "",
                };
                write!(members, "{name} m{index} {attribute}; ").unwrap();
                marks += &ty.mark(&object);
            }
        }
    }
    let attribute = match random.usize(..16) {
        0 | 1 => "__attribute__((packed))",
        2 => "__attribute__((aligned(16)))",
        _ => "",
    };
    let keyword = if is_union { "union" } else { "struct" };
    writeln!(sources.header, "typedef {keyword} {attribute} {{ {members}}} r{number};").unwrap();
    writeln!(sources.library, "static void mark_r{number}(r{number} *r) {{ {marks} }}").unwrap();
}

/// Adds `f{number}`, and `g{number}` which checks its result. Gives the count of its parameters.
fn add_function(random: &mut Rng, number: usize, sources: &mut Sources) -> usize {
    // A long list uses up the registers, after which records go on the stack.
    let count = if random.usize(..5) == 0 { random.usize(8..16) } else { random.usize(1..4) };
    let mut parameters = Vec::new();
    let mut body = String::new();
    for slot in 1..=count {
        let ty = choose(random, RECORDS, if count > 4 { 20 } else { 60 });
        if random.usize(..30) == 0 {
            parameters.push(format!("see_through p{slot}"));
            write!(body, "CHECK_WIDE(short, {slot}, p{slot}.level)").unwrap();
            continue;
        }
        let name = &ty.name;
        parameters.push(format!("{name} p{slot}"));
        write!(body, "CHECK({name}, {slot}, p{slot}, {})", ty.mark("mask")).unwrap();
        if name.ends_with("char") || name.ends_with("short") {
            write!(body, "CHECK_WIDE({name}, {slot}, p{slot})").unwrap();
        }
    }
    let result = choose(random, RECORDS, 60);
    let name = &result.name;
    let head = format!("{name} f{number}({})", parameters.join(", "));
    let checker = format!("void g{number}({name} const *result)");
    writeln!(sources.header, "{head};\n{checker};").unwrap();
    writeln!(
        sources.library,
        "{head} {{ {body} {name} r; memcpy(&r, table, sizeof r); return r; }}"
    )
    .unwrap();
    writeln!(sources.library, "{checker} {{ CHECK({name}, 0, *result, {}) }}", result.mark("mask"))
        .unwrap();
    count
}

mod exhaustive {
    use super::*;

    /// `CLBIND_SEED` tries other signatures.
    #[test]
    #[cfg_attr(
        not(all(target_arch = "x86_64", target_os = "linux")),
        ignore = "counts on x86-64 Linux"
    )]
    fn every_function_that_is_bound_agrees_with_gcc_and_with_clang() {
        let seed = std::env::var("CLBIND_SEED").map_or(1, |seed| seed.parse().unwrap());
        let random = &mut Rng::with_seed(seed);
        let mut sources = Sources { header: HEADER.to_owned(), library: LIBRARY.to_owned() };
        (0..RECORDS).for_each(|number| add_record(random, number, &mut sources));
        let counts: Vec<_> =
            (0..FUNCTIONS).map(|number| add_function(random, number, &mut sources)).collect();

        let headers = Headers::new(&[("api.h", &sources.header), ("api.c", &sources.library)]);
        let api = headers.import(&[]);
        let mut program = PROGRAM.to_owned();
        let bound: Vec<_> =
            (0..FUNCTIONS).filter(|number| api.commands.contains(&format!("f{number}"))).collect();
        for &number in &bound {
            let arguments: Vec<_> =
                (1..=counts[number]).map(|slot| format!("made({slot})")).collect();
            writeln!(program, "g{number}(&f{number}({}));", arguments.join(", ")).unwrap();
        }
        println!("{} of {FUNCTIONS} functions are bound", bound.len());
        assert!(bound.len() > FUNCTIONS * 2 / 3 && bound.len() < FUNCTIONS);

        headers.build_library("gcc", &["api.c"]);
        headers.compile(&[], &(program + "} }")).succeeds();
        for compiler in ["gcc", "clang"] {
            if compiler != "gcc" {
                headers.build_library(compiler, &["api.c"]);
            }
            let differences = Command::new(headers.path().join("main")).finish();
            let is_clean = differences.code == Some(0) && differences.stdout.is_empty();
            if !is_clean {
                let kept = headers.folder.keep();
                panic!("with {compiler} and seed {seed}, in {}: {differences:?}", kept.display());
            }
        }
    }
}
