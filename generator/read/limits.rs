//! The bounds on an input, each far above a real registry. `docs/input.md` lists them.

/// Elements in an XML file, or entries in all lists of a snapshot.
pub const MAX_ELEMENTS: usize = 2_000_000;
/// Elements within elements.
pub const MAX_ELEMENT_DEPTH: usize = 32;
/// Attributes of one element.
pub const MAX_ATTRIBUTES: usize = 64;
/// Bytes in a name. An extension's name becomes a file's.
pub const MAX_NAME_LENGTH: usize = 200;
/// Tokens in one piece of C text.
pub const MAX_TOKENS: usize = 10_000;
/// Bytes in a string constant.
pub const MAX_STRING_LENGTH: usize = 4_095;
/// Parameters of a function.
pub const MAX_PARAMETERS: usize = 255;
/// Operations in evaluating one constant, those of the macros that it uses included.
pub const MAX_STEPS: usize = 10_000;
/// Brackets within brackets in C text.
pub const MAX_BRACKET_DEPTH: usize = 64;
/// Operators in one piece of C text.
pub const MAX_OPERATORS: usize = 256;
/// Levels of one type, macro body or condition. A level takes up to four of serde_json's 128.
pub const MAX_NESTING: usize = 30;
/// Levels of a type or macro, with the typedefs, structs or macros that it uses written out.
pub const MAX_EXPANDED_DEPTH: usize = 128;
/// Parts of a type or macro that is written out likewise.
pub const MAX_EXPANDED_PARTS: usize = 100_000;
/// Bytes in a type: the most that a 32-bit target allows.
pub const MAX_TYPE_SIZE: u64 = i32::MAX as u64;
/// The most that Rust aligns a type to.
pub const MAX_ALIGNMENT: u64 = 1 << 29;
/// Blocks within blocks in a chapter of the spec.
#[cfg(feature = "spec")]
pub const MAX_BLOCK_DEPTH: usize = 12;
/// Notes on one file.
pub const MAX_NOTES: usize = 2_000;
