//! Functions and global variables: what the library exports.

use clang_sys::*;

use super::names::ODD_NAME;
use super::types::Site;
use super::{Reader, constants, passing};
use crate::diagnostic::Result;
use crate::ir::{About, Command, Variable};
use crate::read::clang::Cursor;
use crate::read::is_identifier;

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_symbol(&mut self, declaration: Cursor<'u>) -> Result<()> {
        let name = declaration.name();
        let all = &self.index.symbols[&name];
        if all.iter().find(|&&other| self.scope.owns(other)) != Some(&declaration) {
            return Ok(());
        }
        // A later declaration has the attributes of the earlier ones, and may complete the type.
        let last = all.last().copied().unwrap_or(declaration);
        if let Some(reason) = obstacle(all[0], last) {
            self.leave_out(&name, reason);
            return Ok(());
        }
        if last.is_static() {
            self.read_static(declaration);
            return Ok(());
        }

        let label = last.child(CXCursor_AsmLabelAttr).map(Cursor::name);
        if let Some(label) = label.filter(|label| *label != name) {
            self.symbols.insert(name.clone(), label);
        }
        let about = About { deprecated: self.about(last).deprecated, ..self.about(declaration) };
        let ty = last.ty();
        if ty.is_function() {
            let has_prototype = declaration.ty().kind() == CXType_FunctionProto;
            let mut site = Site::new(if has_prototype { declaration } else { last });
            let signature = self.signature(ty, &mut site, 0)?;
            self.api.commands.insert(Command { name, signature, about });
        } else {
            let (is_const, ty) = (ty.is_const(), self.convert(ty, &mut Site::new(last), 0)?);
            self.api.variables.insert(Variable { name, ty, is_const, about });
        }
        Ok(())
    }

    /// A `static const` has no symbol, but its value is a constant.
    fn read_static(&mut self, declaration: Cursor<'u>) {
        let definition = declaration.definition().filter(|variable| variable.ty().is_const());
        match definition.map(constants::evaluate) {
            Some(Ok(evaluated)) => self.add_constant(declaration, evaluated),
            _ => self.leave_out(&declaration.name(), "a static variable has no symbol"),
        }
    }
}

fn obstacle(first: Cursor<'_>, last: Cursor<'_>) -> Option<String> {
    let is_function = last.kind() == CXCursor_FunctionDecl;
    let reason = if !is_identifier(&last.name()) {
        ODD_NAME
    } else if last.is_unavailable() {
        "it is marked as unavailable"
    } else if is_function && (first.is_inline() || first.is_static()) {
        "an inline or static function has no symbol"
    } else if is_function {
        return passing::obstacle(last.ty());
    } else if last.is_thread_local() {
        "Rust cannot link to a thread-local variable"
    } else if last.ty().kind() == CXType_Void {
        "the variable's type is `void`"
    } else {
        return None;
    };
    Some(reason.to_owned())
}
