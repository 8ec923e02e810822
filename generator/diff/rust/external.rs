//! One name for each item of another crate.

/// The aliases of `core::ffi` that are the same number on every target that the output supports.
const C_NUMBERS: [(&str, &str); 10] = [
    ("c_schar", "i8"),
    ("c_uchar", "u8"),
    ("c_short", "i16"),
    ("c_ushort", "u16"),
    ("c_int", "i32"),
    ("c_uint", "u32"),
    ("c_longlong", "i64"),
    ("c_ulonglong", "u64"),
    ("c_float", "f32"),
    ("c_double", "f64"),
];

/// An item of the standard library goes by its last name, which is all that the prelude or a glob
/// import shows of it. The few names that several of its modules have keep their module.
pub fn external_name(segments: &[String]) -> String {
    let segments: Vec<_> = segments.iter().map(String::as_str).collect();
    match segments[..] {
        [
            "std" | "core" | "alloc",
            module @ ("fmt" | "io"),
            name @ ("Result" | "Error" | "Write"),
        ] => {
            format!("{module}::{name}")
        }
        ["std" | "core" | "alloc", .., name] | [name] => {
            let number = C_NUMBERS.iter().find(|(alias, _)| *alias == name);
            number.map_or(name, |(_, number)| number).to_owned()
        }
        _ => segments.join("::"),
    }
}
