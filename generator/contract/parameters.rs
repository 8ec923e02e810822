//! Questions about the C parameters of one command, for code that gives them roles or uses those.

use super::Position;
use crate::ir::{About, Api, Command, Convention, Parameter, Primitive, Record, Signature, Type};

#[derive(Clone, Copy)]
pub struct Parameters<'a> {
    pub api: &'a Api,
    pub command: &'a Command,
}

/// A kind of C type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Any,
    /// `size_t`
    Size,
    /// `const size_t *`
    Sizes,
    /// `size_t *`
    SizeOut,
    /// An unsigned integer of 32 bits, under any name.
    U32,
    /// `void *`, with or without `const`.
    Address,
    ConstAddress,
    MutAddress,
    Pointer,
}

impl<'a> Parameters<'a> {
    pub fn positions(self) -> std::ops::Range<Position> {
        0..self.command.signature.parameters.len()
    }

    pub fn name(self, at: Position) -> &'a str {
        self.command.signature.parameters[at].name.as_deref().unwrap_or("")
    }

    /// Its name, or else one such as `arg2`, by which annotations and messages know it.
    pub fn label(self, at: Position) -> String {
        self.command.signature.parameters[at]
            .name
            .clone()
            .unwrap_or_else(|| format!("arg{}", at + 1))
    }

    pub fn labelled(self, label: &str) -> Option<Position> {
        self.positions().find(|&at| self.label(at) == label)
    }

    pub fn ty(self, at: Position) -> &'a Type {
        &self.command.signature.parameters[at].ty
    }

    pub fn returns(self) -> &'a Type {
        &self.command.signature.returns
    }

    /// The function that this parameter points to, as a command that can have a contract.
    pub fn callback(self, at: Position) -> Option<Command> {
        let signature = self.api.callback(self.ty(at))?.clone();
        Some(Command { name: self.label(at), signature, forward: None, about: About::default() })
    }

    pub fn returns_address(self) -> bool {
        *self.returns() == Type::pointer(Type::Void, false)
    }

    pub fn pointee(self, at: Position) -> Option<&'a Type> {
        match self.ty(at) {
            Type::Pointer { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn const_pointee(self, at: Position) -> Option<&'a Type> {
        self.pointee(at).filter(|_| matches!(self.ty(at), Type::Pointer { is_const: true, .. }))
    }

    pub fn mut_pointee(self, at: Position) -> Option<&'a Type> {
        self.pointee(at).filter(|_| self.const_pointee(at).is_none())
    }

    pub fn is(self, at: Position, form: Form) -> bool {
        let size = &Type::Primitive(Primitive::Size);
        match form {
            Form::Any => true,
            Form::Size => self.ty(at) == size,
            Form::Sizes => self.const_pointee(at) == Some(size),
            Form::SizeOut => self.mut_pointee(at) == Some(size),
            Form::U32 => self.api.primitive(self.ty(at)) == Some(Primitive::U32),
            Form::Address => self.pointee(at) == Some(&Type::Void),
            Form::ConstAddress => self.const_pointee(at) == Some(&Type::Void),
            Form::MutAddress => self.mut_pointee(at) == Some(&Type::Void),
            Form::Pointer => self.pointee(at).is_some(),
        }
    }

    /// Whether it is a callback that takes a message, some bytes with their size, and user data.
    pub fn is_message_callback(self, at: Position) -> bool {
        let Some(Type::Function(signature)) = self.pointee(at) else { return false };
        let expected = [
            Type::pointer(Type::Primitive(Primitive::Char), true),
            Type::pointer(Type::Void, true),
            Type::Primitive(Primitive::Size),
            Type::pointer(Type::Void, false),
        ];
        signature.parameters.iter().map(|parameter| &parameter.ty).eq(&expected)
    }

    /// For a list of pointers to constant bytes, the type of a byte: `char` or `unsigned char`.
    pub fn chunk_byte(self, at: Position) -> Option<Primitive> {
        let Type::Pointer { to, is_const: true } = self.pointee(at)? else { return None };
        match **to {
            Type::Primitive(byte @ (Primitive::Char | Primitive::UnsignedChar)) => Some(byte),
            _ => None,
        }
    }
}

/// A command whose parameters are a struct's fields, so that the struct can have a contract.
pub fn fields_as_command(name: &str, record: &Record) -> Command {
    let fields = record.fields.iter().filter(|field| field.name.is_some() && field.bits.is_none());
    let signature = Signature {
        returns: Type::Void,
        parameters: fields.map(|own| Parameter::new(own.name.clone(), own.ty.clone())).collect(),
        variadic: false,
        convention: Convention::C,
        never_returns: false,
    };
    Command { name: name.to_owned(), signature, forward: None, about: About::default() }
}

/// The parameters that have not been dealt with yet.
#[derive(Clone)]
pub struct Unassigned(Vec<Position>);

impl Unassigned {
    pub fn all(parameters: Parameters<'_>) -> Self {
        Self(parameters.positions().collect())
    }

    pub fn find(&self, fits: impl Fn(Position) -> bool) -> Option<Position> {
        self.0.iter().copied().find(|&at| fits(at))
    }

    /// Removes and returns the first that fits.
    pub fn take(&mut self, fits: impl Fn(Position) -> bool) -> Option<Position> {
        self.find(fits).inspect(|found| self.0.retain(|at| at != found))
    }

    pub fn contains(&self, at: Position) -> bool {
        self.0.contains(&at)
    }
}
