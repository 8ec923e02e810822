//! The errors of a kernel's arguments. Each names the kernel, and the parameter's index and declaration.

#![requires(CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE, CL_INVALID_ARG_VALUE, CL_INVALID_CONTEXT)]

use super::*;

impl Kernel {
    /// Such as "kernel `saxpy`".
    #[inline]
    pub(super) fn label(&self) -> String {
        format!("kernel `{}`", self.function_name().unwrap_or_default())
    }

    /// Such as "parameter 2 (`float a`)".
    #[inline]
    fn parameter_label(&self, index: u32) -> String {
        match self.parameters().get(index as usize).and_then(Parameter::declaration) {
            Some(Declaration { name, type_name, .. }) => {
                format!("parameter {index} (`{type_name} {name}`)")
            }
            None => format!("parameter {index}"),
        }
    }

    /// The parameters that take an object and have none. What was set by value is not recorded.
    #[inline]
    pub(super) fn unset_objects(&self) -> Vec<String> {
        use ParameterKind::{Buffer, ImageOrPipe, Sampler};
        let mut labels = Vec::new();
        for (index, parameter) in (0..).zip(self.parameters()) {
            if matches!(parameter.declared_kind(), Buffer | ImageOrPipe | Sampler)
                && self.held().is_unset(index)
            {
                labels.push(self.parameter_label(index));
            }
        }
        labels
    }

    /// `complaint` completes a sentence about the parameter.
    #[inline]
    fn about_parameter(&self, index: u32, complaint: &str) -> String {
        let count = self.parameters().len();
        if index as usize >= count {
            return format!("{} has no parameter {index}: it has {count}", self.label());
        }
        format!("{} of {} {complaint}", self.parameter_label(index), self.label())
    }

    #[cold]
    #[inline]
    pub(super) fn refusal(&self, index: u32, code: ErrorCode, complaint: &str) -> Error {
        let exists = (index as usize) < self.parameters().len();
        let code = if exists { code } else { ErrorCode::INVALID_ARG_INDEX };
        let detail = self.about_parameter(index, complaint);
        Error::new(ErrorKind::Refused, "clSetKernelArg", code, &detail)
    }

    #[cold]
    #[inline]
    pub(super) fn rejection(
        &self,
        command: &'static str,
        index: u32,
        code: i32,
        size: usize,
    ) -> Error {
        let detail = match ErrorCode(code) {
            ErrorCode::INVALID_ARG_SIZE => {
                let unit = if size == 1 { "byte" } else { "bytes" };
                self.about_parameter(index, &format!("does not take {size} {unit}"))
            }
            _ => self.about_parameter(index, "could not be set"),
        };
        Error::new(ErrorKind::Driver, command, ErrorCode(code), &detail)
    }

    #[cold]
    #[inline]
    pub(super) fn foreign_argument(&self, command: &'static str, index: u32) -> Error {
        let detail = self.about_parameter(index, "was given an object of another context");
        Error::new(ErrorKind::Refused, command, ErrorCode::INVALID_CONTEXT, &detail)
    }

    #[cold]
    #[inline]
    pub(super) fn wrong_kind(&self, index: u32, given: ParameterKind) -> Error {
        let given = given.description();
        let parameter = self.parameters().get(index as usize);
        let has_declaration = parameter.is_some_and(|it| it.declaration().is_some());
        let complaint = match parameter.and_then(Parameter::known_kind) {
            Some(ParameterKind::Unknown) | None => {
                let can_ask = self.handle().driver().support().has_version(1, 2)
                    && !has_declaration
                    && matches!(self.was_built_for_argument_info(), Ok(false));
                let advice = match can_ask {
                    true => format!("build the program with {ARGUMENT_INFO_OPTION}, or "),
                    false => String::new(),
                };
                format!(
                    "may not take {given}, and the driver does not say: \
                     {advice}vouch for the argument with `set_arg_unchecked`"
                )
            }
            Some(kind) => format!("takes {}, not {given}", kind.description()),
        };
        self.refusal(index, ErrorCode::INVALID_ARG_VALUE, &complaint)
    }

    #[cold]
    #[inline]
    pub(super) fn no_such_name(&self, name: &str) -> Error {
        let Some(declarations) = self.declarations() else { return self.no_argument_info() };
        let names = quoted_list(declarations.iter().map(|it| it.name.as_str()));
        let detail = format!("{} has no parameter `{name}`: it has {names}", self.label());
        Error::new(ErrorKind::Refused, "clSetKernelArg", ErrorCode::INVALID_ARG_INDEX, &detail)
    }

    #[cold]
    #[inline]
    pub(super) fn no_argument_info(&self) -> Error {
        let detail = format!(
            "the driver gives no names and types for the parameters of {}: that takes OpenCL 1.2, \
             and a program from `build_source` or `build_source_cached`",
            self.label()
        );
        Error::new(
            ErrorKind::Unsupported,
            "clGetKernelArgInfo",
            ErrorCode::INVALID_OPERATION,
            &detail,
        )
    }
}

/// Such as "`a`, `b`", or "none".
pub(super) fn quoted_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if quoted.is_empty() {
        "none".to_owned()
    } else {
        quoted.join(", ")
    }
}
