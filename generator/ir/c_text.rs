//! Writes the IR back as C, for docs, reports and ABI tests.

use super::*;

/// A declaration longer than this has a line for each parameter.
const LINE_WIDTH: usize = 80;

impl Api {
    /// The item as a header would declare it.
    pub fn c_declaration(&self, item: Item<'_>) -> String {
        match item {
            Item::Type(definition) => self.c_type_definition(definition),
            Item::Constant(constant) => format!("#define {} {}", constant.name, c_value(constant)),
            Item::Macro(Macro { name, parameters, body, .. }) => {
                let body = self.c_expression(body, parameters);
                format!("#define {name}({}) {body}", parameters.join(", "))
            }
            Item::Command(Command { name, signature, forward: Some(forward), .. }) => {
                let names =
                    signature.parameters.iter().map(|own| own.name.clone().unwrap_or_default());
                let names: Vec<_> = names.collect();
                let arguments = forward.arguments.iter().map(|argument| match argument {
                    Argument::Parameter(position) => {
                        names.get(*position).cloned().unwrap_or_default()
                    }
                    Argument::Computed(expr) => self.c_expression(expr, &names),
                    Argument::Fixed(initializer) => c_initializer(initializer),
                });
                let arguments = arguments.collect::<Vec<_>>().join(", ");
                format!("#define {name}({}) {}({arguments})", names.join(", "), forward.function)
            }
            Item::Command(Command { name, signature, .. }) => {
                let parameters = self.c_parameters(signature);
                let declare =
                    |list| self.c_declarator(&signature.returns, &format!("{name}({list})"));
                let mut text = declare(parameters.join(", "));
                if text.len() >= LINE_WIDTH {
                    text = declare(format!("\n    {}", parameters.join(",\n    ")));
                }
                format!("{}{text};", if signature.never_returns { "_Noreturn " } else { "" })
            }
            Item::Variable(Variable { name, ty, is_const, .. }) => {
                format!("extern {};", self.c_qualified(ty, *is_const, name))
            }
        }
    }

    /// Declares `name` as a `ty`, as in `void (*name)(int)`. An empty name gives the type alone.
    pub fn c_declarator(&self, ty: &Type, name: &str) -> String {
        self.c_qualified(ty, false, name)
    }

    fn c_qualified(&self, ty: &Type, is_const: bool, inner: &str) -> String {
        let qualifier = if is_const { "const " } else { "" };
        let base = |name: &str| format!("{qualifier}{name} {inner}").trim_end().to_owned();
        match ty {
            Type::Void => base("void"),
            Type::Primitive(primitive) => base(primitive.c_name()),
            Type::Named(name) => match self.types.get(name) {
                Some(definition) => base(&definition.c_name()),
                None => base(name),
            },
            Type::Record(record) => base(&self.c_record(record, "")),
            Type::Pointer { to, is_const } => {
                let inner = match **to {
                    Type::Array { .. } | Type::Function(_) => format!("(*{qualifier}{inner})"),
                    _ => format!("*{qualifier}{inner}"),
                };
                self.c_qualified(to, *is_const, &inner)
            }
            Type::Array { of, length } => {
                let inner = match length {
                    Length::Fixed(count) => format!("{inner}[{count}]"),
                    Length::Constant(name) => format!("{inner}[{name}]"),
                    Length::Unspecified => format!("{inner}[]"),
                };
                self.c_qualified(of, is_const, &inner)
            }
            Type::Function(signature) => {
                let parameters = self.c_parameters(signature).join(", ");
                self.c_declarator(&signature.returns, &format!("{inner}({parameters})"))
            }
        }
    }

    fn c_parameters(&self, signature: &Signature) -> Vec<String> {
        let declare = |p: &Parameter| self.c_declarator(&p.ty, p.name.as_deref().unwrap_or(""));
        let mut parameters: Vec<_> = signature.parameters.iter().map(declare).collect();
        if signature.variadic {
            parameters.push("...".to_owned());
        } else if parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        parameters
    }

    fn c_type_definition(&self, definition: &TypeDef) -> String {
        let name = &definition.name;
        let c_name = definition.c_name();
        match (&definition.kind, definition.tag) {
            (_, None) if definition.spelling.is_some() => c_name,
            (TypeKind::Record(record), Some(_)) => {
                let tag = c_name.rsplit(' ').next().unwrap_or(name);
                self.c_record(record, &format!("{tag} ")) + ";"
            }
            (TypeKind::Record(record), None) => {
                format!("typedef {} {name};", self.c_record(record, ""))
            }
            (_, Some(_)) => c_name + ";",
            (TypeKind::Alias(ty), None) => format!("typedef {};", self.c_declarator(ty, name)),
            (TypeKind::Handle { tag }, None) => format!("typedef struct {tag} *{name};"),
            (TypeKind::Opaque, None) => format!("typedef struct /* opaque */ {name};"),
            (TypeKind::External, None) => format!("/* {name} is defined by another header */"),
            (TypeKind::Vector { element, lanes }, None) => {
                format!(
                    "typedef union {{ {} s[{lanes}]; }} {name};",
                    self.c_declarator(element, "")
                )
            }
        }
    }

    fn c_record(&self, record: &Record, tag_and_space: &str) -> String {
        let keyword = match record.kind {
            RecordKind::Struct => "struct",
            RecordKind::Union => "union",
        };
        let mut text = format!("{keyword} {tag_and_space}{{\n");
        for field in &record.fields {
            let declarator = self.c_declarator(&field.ty, field.name.as_deref().unwrap_or(""));
            let width = field.bits.map(|bits| format!(" : {bits}")).unwrap_or_default();
            text += &format!("    {}{width};\n", declarator.replace('\n', "\n    "));
        }
        text.push('}');
        match record.pack {
            Some(1) => text += " __attribute__((packed))",
            Some(pack) => text += &format!(" /* pack({pack}) */"),
            None => {}
        }
        if let Some(align) = record.align {
            text += &format!(" __attribute__((aligned({align})))");
        }
        text
    }

    /// A macro's body, with every operation in parentheses.
    pub fn c_expression(&self, expr: &Expr, parameters: &[String]) -> String {
        let text = |expr: &Expr| self.c_expression(expr, parameters);
        match expr {
            Expr::Integer(value, ty) => format!("{value}{}", literal_suffix(*ty)),
            Expr::Float(value, ty) => c_float(value.0, *ty),
            Expr::Constant(name) => name.clone(),
            Expr::Parameter(index) => format!("({})", parameters.get(*index).map_or("", |p| p)),
            Expr::Unary(op, operand) => format!("({}{})", op.symbol(), text(operand)),
            Expr::Binary(left, op, right) => {
                format!("({} {} {})", text(left), op.symbol(), text(right))
            }
            Expr::Cast(ty, operand) => {
                format!("(({}){})", self.c_declarator(ty, ""), text(operand))
            }
            Expr::Conditional { test, then, otherwise } => {
                format!("({} ? {} : {})", text(test), text(then), text(otherwise))
            }
            Expr::Call(name, arguments) => {
                format!("{name}({})", arguments.iter().map(text).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl TypeDef {
    /// How a C declaration refers to the type.
    pub fn c_name(&self) -> String {
        match (&self.spelling, self.tag) {
            (Some(spelling), _) => spelling.clone(),
            (None, Some(tag)) => format!("{} {}", tag.keyword(), self.name),
            (None, None) => self.name.clone(),
        }
    }
}

impl Tag {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Enum => "enum",
        }
    }
}

/// A constant's value as C text, in its notation.
pub fn c_value(constant: &Constant) -> String {
    let integer = |value: i128| {
        let suffix = literal_suffix(constant.c_type);
        match constant.notation {
            Notation::Bit if value > 0 && value.count_ones() == 1 => {
                let one = if value >> 31 == 0 { "1" } else { "1ULL" };
                format!("({one} << {})", value.trailing_zeros())
            }
            Notation::Hex | Notation::Bit if value >= 0 => format!("{value:#X}{suffix}"),
            _ => format!("{value}{suffix}"),
        }
    };
    match &constant.value {
        Value::Integer(value) => integer(*value),
        Value::ByPointerWidth { bits32, bits64 } => {
            format!("(sizeof(void *) == 4 ? {bits32:#X} : {bits64:#X})")
        }
        Value::Float(value) => c_float(value.0, constant.c_type),
        Value::Bytes(bytes) => c_string(bytes),
        Value::Typed { initializer, .. } => c_initializer(initializer),
    }
}

fn c_string(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

fn c_initializer(initializer: &Initializer) -> String {
    let parts: Vec<_> = match initializer {
        Initializer::Integer(value) => return value.to_string(),
        Initializer::Float(value) => return c_float(value.0, Primitive::Double),
        Initializer::Text(bytes) => return c_string(bytes),
        _ if initializer.is_zero() => vec!["0".to_owned()],
        Initializer::Elements(elements) => elements.iter().map(c_initializer).collect(),
        Initializer::Members(members) => members
            .iter()
            .map(|(name, value)| format!(".{name} = {}", c_initializer(value)))
            .collect(),
    };
    format!("{{{}}}", parts.join(", "))
}

fn c_float(value: f64, ty: Primitive) -> String {
    match value {
        _ if value.is_nan() => "NAN".to_owned(),
        f64::INFINITY => "INFINITY".to_owned(),
        f64::NEG_INFINITY => "-INFINITY".to_owned(),
        _ if ty == Primitive::Float => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    }
}

fn literal_suffix(ty: Primitive) -> &'static str {
    match ty {
        Primitive::UnsignedInt | Primitive::U32 => "U",
        Primitive::Long => "L",
        Primitive::UnsignedLong => "UL",
        Primitive::LongLong | Primitive::I64 => "LL",
        Primitive::UnsignedLongLong | Primitive::U64 => "ULL",
        _ => "",
    }
}
