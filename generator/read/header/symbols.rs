//! Functions and global variables: what the library exports.

use clang_sys::*;

use super::names::ODD_NAME;
use super::objects::Object;
use super::types::Site;
use super::{Reader, attributes, constants, passing, wrappers};
use crate::diagnostic::Result;
use crate::ir::{About, Command, Convention, Variable};
use crate::read::clang::Cursor;
use crate::read::is_identifier;

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_symbol(&mut self, declaration: Cursor<'u>) -> Result<()> {
        let name = declaration.name();
        // Each `overloadable` function has a mangled symbol. One without the attribute has C's.
        let (overloads, all): (Vec<Cursor<'u>>, Vec<_>) = self.index.symbols[&name]
            .iter()
            .partition(|&&own| attributes::has(own, "overloadable"));
        let first_owned =
            |list: &[Cursor<'u>]| list.iter().copied().find(|&own| self.scope.owns(own));
        let is_first = first_owned(&all) == Some(declaration);
        if first_owned(&overloads) == Some(declaration) {
            self.leave_out(&name, "an `overloadable` function has no symbol of its C name");
        }
        if !is_first {
            return Ok(());
        }
        // A later declaration has the attributes of the earlier ones, and may complete the type.
        let last = all.last().copied().unwrap_or(declaration);
        if let Some(reason) = self.obstacle(&all, last) {
            self.leave_out(&name, reason);
            return Ok(());
        }
        if has_no_symbol(all[0]) {
            self.symbols.insert(name.clone(), wrappers::symbol(&name));
            self.wrapped.push(name.clone());
        } else if last.is_static() {
            return self.read_static(declaration);
        } else if let Some(label) = last.child(CXCursor_AsmLabelAttr).map(Cursor::name) {
            // An asm label spells out the underscore that Mach-O's tools add by themselves.
            let is_apple = self.passing.target.contains("-apple-");
            let symbol = label.strip_prefix('_').filter(|_| is_apple).unwrap_or(&label);
            self.symbols.extend((symbol != name).then(|| (name.clone(), symbol.to_owned())));
        }
        let about = About { deprecated: self.about(last).deprecated, ..self.about(declaration) };
        let ty = last.ty();
        if ty.is_function() {
            let has_prototype = declaration.ty().kind() == CXType_FunctionProto;
            let mut site = Site::new(if has_prototype { declaration } else { last });
            let mut signature = self.signature(ty, &mut site, 0)?;
            signature.never_returns = all.iter().any(|&own| attributes::never_returns(own));
            self.api.commands.insert(Command { name, signature, forward: None, about });
        } else {
            let is_const = ty.is_const();
            let ty = self.convert(ty, &mut Site::new(last), 0)?;
            self.api.variables.insert(Variable { name, ty, is_const, about });
        }
        Ok(())
    }

    /// A `static const` has no symbol, but its value is a constant.
    fn read_static(&mut self, declaration: Cursor<'u>) -> Result<()> {
        let definition = declaration.definition().filter(|variable| variable.ty().is_const());
        match definition.map(|variable| (constants::evaluate(variable), variable)) {
            Some((Ok(evaluated), _)) => self.add_constant(declaration, evaluated),
            Some((Err(_), variable))
                if matches!(variable.ty().kind(), CXType_Record | CXType_Pointer) =>
            {
                let ty = self.convert(variable.ty(), &mut Site::new(declaration), 0)?;
                // clang reads no member of a constant variable, but does of a compound literal.
                let printed = variable.printed();
                let initializer = printed.split_once(" = ").map_or("{0}", |(_, rest)| rest);
                let initializer =
                    initializer.split(" __attribute__((").next().unwrap_or(initializer);
                let expression =
                    format!("((__typeof__({})){initializer})", variable.name()).replace('\n', " ");
                self.typed_constants.push((declaration, Object { ty, expression }));
            }
            _ => self.leave_out(&declaration.name(), "a static variable has no symbol"),
        }
        Ok(())
    }

    fn obstacle(&self, all: &[Cursor<'u>], last: Cursor<'u>) -> Option<String> {
        let is_inline = has_no_symbol(all[0]);
        let reason = if !is_identifier(&last.name()) {
            ODD_NAME
        } else if last.is_unavailable() {
            "it is marked as unavailable"
        } else if is_inline && self.recipe.wrap_inline.is_none() {
            "an inline or static function has no symbol"
        } else if is_inline && (last.ty().is_variadic() || last.definition().is_none()) {
            "an inline function that is variadic or has no body cannot be wrapped"
        } else if is_inline && passing::convention(last.ty()) != Some(Convention::C) {
            "an inline function with another calling convention than C's cannot be wrapped"
        } else if let Some(name) = self.passing.attributes.unknown_on_symbol(all) {
            return Some(attributes::unknown_reason(&name));
        } else if last.kind() == CXCursor_FunctionDecl {
            return self.passing.obstacle(last.ty());
        } else if last.is_thread_local() {
            "Rust cannot link to a thread-local variable"
        } else if last.ty().kind() == CXType_Void {
            "the variable's type is `void`"
        } else {
            return None;
        };
        Some(reason.to_owned())
    }
}

fn has_no_symbol(first: Cursor<'_>) -> bool {
    first.kind() == CXCursor_FunctionDecl && (first.is_inline() || first.is_static())
}
