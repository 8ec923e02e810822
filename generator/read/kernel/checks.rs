//! Writes the OpenCL C by which a device checks the bindings.
//!
//! It follows the source. Each kernel is declared again, which conflicts with a changed signature,
//! and each fact about a type is an array whose length is negative if the fact is false. A `#line`
//! gives each group a file name, by which the runtime finds it in a build log.

use std::collections::BTreeSet;

use super::macros::Macros;
use crate::ir::kernel::{Body, Definition, Kernel, Record, Scalar, Type};

/// A source may have switched an extension off again, before the checks use its type.
const EXTENSIONS: [(&str, &str); 3] =
    [("half", "cl_khr_fp16"), ("double", "cl_khr_fp64"), ("image3d_t", "cl_khr_3d_image_writes")];

/// The checks of `kernels`, which use the first `used_count` of `definitions`.
pub fn write(
    kernels: &[Kernel],
    definitions: &[Definition],
    used_count: usize,
    macros: &Macros,
) -> String {
    let mut checks = Checks { definitions, text: String::new(), count: 0, words: BTreeSet::new() };
    for definition in &definitions[..used_count] {
        checks.definition(definition);
    }
    for kernel in kernels {
        let types: Vec<_> =
            kernel.parameters.iter().map(|parameter| parameter.spelling.as_str()).collect();
        let types = if types.is_empty() { "void".to_owned() } else { types.join(", ") };
        checks.heading("kernel", &kernel.name);
        checks.line(&format!("kernel void {}({types});", kernel.name));
    }

    let mut text = String::from("#pragma clang diagnostic ignored \"-Weverything\"\n");
    for (type_name, extension) in EXTENSIONS {
        if checks.words.iter().any(|word| without_lanes(word) == type_name) {
            text += &format!(
                "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n"
            );
        }
    }
    // With `-Dfloat=double` the checks would change as the source does. Other macros must stay: PoCL
    // renames whatever has the name of a built-in function.
    let is_builtin_type =
        |word| Scalar::ALL.iter().any(|scalar| scalar.name() == without_lanes(word));
    for word in checks.words.iter().filter(|word| macros.contains(word) || is_builtin_type(word)) {
        text += &format!("#undef {word}\n");
    }
    text + &checks.text
}

fn without_lanes(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit())
}

struct Checks<'a> {
    definitions: &'a [Definition],
    text: String,
    count: usize,
    /// Every word of the declarations.
    words: BTreeSet<String>,
}

impl Checks<'_> {
    fn heading(&mut self, kind: &str, name: &str) {
        self.text += &format!("#line 1 \"<bindings of {kind} {name}>\"\n");
    }

    fn line(&mut self, code: &str) {
        let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        self.words.extend(words.map(str::to_owned));
        self.text += code;
        self.text.push('\n');
    }

    fn assert(&mut self, fact: &str) {
        self.count += 1;
        self.line(&format!("typedef char clbind_check_{}[{fact} ? 1 : -1];", self.count));
    }

    fn definition(&mut self, definition: &Definition) {
        // An anonymous union is checked with the struct that holds it.
        let Some(spelling) = &definition.spelling else { return };
        match &definition.body {
            Body::Struct(record) => {
                self.heading("struct", &definition.name);
                self.record(spelling, record);
                self.no_member_in_padding(spelling, record);
            }
            Body::Union(record) => {
                self.heading("union", &definition.name);
                self.record(spelling, record);
            }
            Body::Enum { integer, enumerators } => {
                self.heading("enum", &definition.name);
                self.assert(&format!("sizeof({spelling}) == {}", integer.size()));
                for enumerator in enumerators {
                    self.assert(&format!("{} == {}", enumerator.name, enumerator.value));
                }
            }
        }
    }

    fn record(&mut self, spelling: &str, record: &Record) {
        self.assert(&format!("sizeof({spelling}) == {}", record.size));
        self.members(spelling, record, 0);
    }

    fn members(&mut self, owner: &str, record: &Record, base: u64) {
        let definitions = self.definitions;
        for member in &record.members {
            let offset = base + member.offset;
            if let Some(name) = &member.name {
                self.assert(&format!("__builtin_offsetof({owner}, {name}) == {offset}"));
                // An array with no length is mirrored with the length 0.
                let ty = member.ty.spelling(definitions);
                let ty = if member.size == 0 { ty.replacen("[0]", "[]", 1) } else { ty };
                self.assert(&format!(
                    "__builtin_types_compatible_p(__typeof__((({owner} *)0)->{name}), {ty})"
                ));
            } else if let Type::Defined(index) = member.ty
                && let Body::Union(inner) = &definitions[index].body
            {
                self.members(owner, inner, offset);
            }
        }
    }

    /// A new member may fit into the padding, and change no size or offset. So an array is given one
    /// initializer more than the struct has members, which must spill into a second element.
    fn no_member_in_padding(&mut self, spelling: &str, record: &Record) {
        let filled: u64 = record.members.iter().map(|member| member.size).sum();
        let Some(first) = record.members.first().and_then(|member| member.name.as_ref()) else {
            return;
        };
        if filled == record.size
            || record.has_anonymous_members
            || record.members.iter().any(|member| member.size == 0)
        {
            return;
        }
        let zero = |ty: &Type| match ty {
            Type::Atomic(_) => None,
            Type::Scalar(_) => Some("0".to_owned()),
            Type::Vector { .. } => Some(format!("({})(0)", ty.spelling(self.definitions))),
            Type::Defined(index) if matches!(self.definitions[*index].body, Body::Enum { .. }) => {
                Some("0".to_owned())
            }
            Type::Defined(_) | Type::Array { .. } => Some("{}".to_owned()),
        };
        let zeros: Option<Vec<_>> = record.members.iter().map(|member| zero(&member.ty)).collect();
        let Some(zeros) = zeros else { return };
        let array = format!("({spelling}[]){{[0].{first} = {}, {{}}}}", zeros.join(", "));
        self.assert(&format!("sizeof({array}) == {}", 2 * record.size));
    }
}
