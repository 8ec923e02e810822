//! Turns clang's types into the IR's, and defines the named types that they use.

use std::collections::VecDeque;

use clang_sys::*;

use super::index::tag_of;
use super::names::TypeName;
use super::{Reader, attributes, passing, stand_ins};
use crate::diagnostic::Result;
use crate::ir::{Length, Parameter, Primitive, Signature, Type, TypeDef, TypeKind};
use crate::read::clang::{CType, Cursor};
use crate::read::is_identifier;

/// How deeply pointers, arrays, functions and unnamed records may nest in one declaration.
const MAX_DEPTH: usize = 16;

/// The declaration in which a type is written.
pub struct Site<'u> {
    declaration: Cursor<'u>,
    /// The declarations of parameters, in the order in which function types are met.
    parameters: VecDeque<Cursor<'u>>,
}

impl<'u> Site<'u> {
    pub fn new(declaration: Cursor<'u>) -> Self {
        let children = declaration.children().into_iter();
        Self {
            declaration,
            parameters: children.filter(|c| c.kind() == CXCursor_ParmDecl).collect(),
        }
    }
}

impl<'u> Reader<'_, 'u> {
    /// Takes a typedef, struct, union or enum that the header declares.
    pub(super) fn read_type(&mut self, declaration: Cursor<'u>) -> Result<()> {
        if declaration.kind() == CXCursor_TypedefDecl {
            self.convert(declaration.ty(), &mut Site::new(declaration), 0)?;
        } else {
            self.require_tagged(declaration);
        }
        Ok(())
    }

    pub(super) fn convert(
        &mut self,
        ty: CType<'u>,
        site: &mut Site<'u>,
        depth: usize,
    ) -> Result<Type> {
        if depth > MAX_DEPTH {
            let cause = format!("the type is nested more than {MAX_DEPTH} deep");
            return Err(self.error(site.declaration, cause));
        }
        if let Some(typedef) = ty.typedef() {
            return Ok(self.require_typedef(typedef));
        }
        Ok(match ty.kind() {
            CXType_Void => Type::Void,
            CXType_Pointer if self.passing.is_plain_pointer(ty) => {
                self.pointer_to(ty.pointee(), site, depth)?
            }
            _ if ty.is_array() => Type::Array {
                of: Box::new(self.convert(ty.element(), site, depth + 1)?),
                length: ty.length().map_or(Length::Unspecified, Length::Fixed),
            },
            _ if ty.is_function() => match self.passing.obstacle(ty) {
                None => Type::Function(Box::new(self.signature(ty, site, depth)?)),
                Some(reason) => self.uncallable(ty, site.declaration, &reason),
            },
            CXType_Record => match self.require_tagged(ty.declaration()) {
                Some(name) => Type::Named(name),
                None if site.declaration.kind() == CXCursor_FieldDecl => {
                    Type::Record(Box::new(self.record(ty.declaration(), depth + 1)?))
                }
                None => {
                    let name = self.names.of_unnamed(ty.declaration(), site.declaration);
                    Type::Named(self.require(name, ty.declaration()))
                }
            },
            CXType_Enum => match self.require_tagged(ty.declaration()) {
                Some(name) => Type::Named(name),
                None => self.arithmetic(ty),
            },
            _ => self.arithmetic(ty),
        })
    }

    fn arithmetic(&mut self, ty: CType<'u>) -> Type {
        ty.primitive().map_or_else(|| self.stand_in(ty, ty.spelling()), Type::Primitive)
    }

    fn pointer_to(&mut self, to: CType<'u>, site: &mut Site<'u>, depth: usize) -> Result<Type> {
        Ok(Type::pointer(self.convert(to, site, depth + 1)?, to.is_const()))
    }

    /// The signature of a function type in which [`passing::Passing::obstacle`] finds nothing.
    pub(super) fn signature(
        &mut self,
        ty: CType<'u>,
        site: &mut Site<'u>,
        depth: usize,
    ) -> Result<Signature> {
        if ty.kind() == CXType_FunctionNoProto {
            let name = site.declaration.name();
            let message = format!("`{name}` has no prototype, and is taken to have no parameters");
            self.assume(site.declaration, message);
        }
        let returns = match ty.result() {
            result if result.kind() == CXType_Void => Type::Void,
            result => self.convert(result, site, depth + 1)?,
        };
        let mut parameters = Vec::new();
        for parameter_type in ty.parameters() {
            let declaration = site.parameters.pop_front();
            let mut own_site = match declaration {
                Some(declaration) => Site::new(declaration),
                None => Site { declaration: site.declaration, parameters: VecDeque::new() },
            };
            parameters.push(Parameter::new(
                declaration.map(Cursor::name).filter(|name| is_identifier(name)),
                self.parameter_type(parameter_type, &mut own_site, depth + 1)?,
            ));
        }
        let convention = passing::convention(ty).unwrap_or_default();
        Ok(Signature {
            returns,
            parameters,
            variadic: ty.is_variadic(),
            convention,
            never_returns: false,
        })
    }

    /// An array or a function becomes a pointer, even behind a typedef.
    fn parameter_type(&mut self, ty: CType<'u>, site: &mut Site<'u>, depth: usize) -> Result<Type> {
        if ty.is_va_list() {
            Ok(self.va_list_parameter())
        } else if ty.is_array() {
            Ok(Type::pointer(self.convert(ty.element(), site, depth + 1)?, ty.is_const()))
        } else if ty.is_function() {
            self.pointer_to(ty, site, depth)
        } else {
            self.convert(attributes::passed_type(ty), site, depth)
        }
    }

    pub(super) fn require_typedef(&mut self, typedef: Cursor<'u>) -> Type {
        let name = typedef.name();
        let ty = typedef.ty();
        if let Some(primitive) = self.standard_typedef(&name, ty) {
            return Type::Primitive(primitive);
        }
        if ty.is_va_list() && !self.scope.owns(typedef) {
            return self.stand_in(ty, "__builtin_va_list".to_owned());
        }
        let name = self.names.of_typedef(name);
        // In `typedef struct x x` and `typedef struct { … } x`, the two are one item.
        if matches!(ty.kind(), CXType_Record | CXType_Enum)
            && self.names.of_tagged(ty.declaration()).is_some_and(|tagged| tagged.name == name.name)
        {
            return Type::Named(self.require(name, ty.declaration()));
        }
        let first = self.index.typedefs.get(&name.name).copied();
        Type::Named(self.require(name, first.unwrap_or(typedef)))
    }

    /// `size_t`, `uint8_t` and the like, unless the header gives the name another meaning.
    fn standard_typedef(&self, name: &str, ty: CType<'u>) -> Option<Primitive> {
        let standard = Primitive::from_standard_typedef(name)?;
        let actual = ty.primitive()?;
        (!actual.is_float() && standard.range(self.model) == actual.range(self.model))
            .then_some(standard)
    }

    /// The name of a struct, union or enum, if it has one.
    pub(super) fn require_tagged(&mut self, declaration: Cursor<'u>) -> Option<String> {
        // A tag that first appears among parameters is, to C, not the one at file scope.
        let at_file_scope = tag_of(declaration).and_then(|tag| self.index.tags.get(&tag).copied());
        let declaration = at_file_scope.unwrap_or(declaration).ty().declaration();
        let name = self.names.of_tagged(declaration)?;
        Some(self.require(name, declaration))
    }

    fn require(&mut self, name: TypeName, declaration: Cursor<'u>) -> String {
        if self.required.insert(name.name.clone()) {
            self.pending.push_back((name.clone(), declaration));
        }
        name.name
    }

    pub(super) fn define_pending_types(&mut self) -> Result<()> {
        while let Some((TypeName { name, tag, spelling }, declaration)) = self.pending.pop_front() {
            let mut kind = self.type_kind(declaration)?;
            let mut about = self.about(declaration);
            if let Some(&typedef) = self.index.typedefs.get(&name) {
                about.doc = about.doc.or_else(|| self.doc(typedef));
                about.deprecated = about.deprecated.or(self.about(typedef).deprecated);
                self.apply_typedef_alignment(typedef, &mut kind);
            }
            self.api.types.insert(TypeDef { name, kind, tag, spelling, about });
        }
        Ok(())
    }

    fn type_kind(&mut self, declaration: Cursor<'u>) -> Result<TypeKind> {
        let ty = declaration.ty();
        let unknown = self.passing.attributes.unknown_on_type(declaration);
        if let Some(name) = unknown {
            let message = format!(
                "`{}` has the attribute `{name}`, which may change its layout, so it is not passed by \
                 value and its fields are hidden; see --allow-attribute",
                ty.spelling()
            );
            self.assume(declaration, message);
        }
        // A number stays one, since constants and bit-fields may have its type.
        let is_doubtful = unknown.is_some() && ty.primitive().is_none();
        if is_doubtful || self.passing.opaque.contains(&declaration) {
            return Ok(stand_ins::hidden(ty));
        }
        Ok(match declaration.kind() {
            CXCursor_TypedefDecl => {
                let ty = declaration.underlying_type();
                TypeKind::Alias(self.convert(ty, &mut Site::new(declaration), 0)?)
            }
            _ if declaration.definition().is_none() => TypeKind::Opaque,
            CXCursor_EnumDecl => {
                // An enum is of no use without its values.
                self.read_enumerators(declaration, |scope, name| scope.allows(name));
                TypeKind::Alias(self.convert(
                    declaration.integer_type(),
                    &mut Site::new(declaration),
                    0,
                )?)
            }
            _ => TypeKind::Record(self.record(declaration, 0)?),
        })
    }
}
