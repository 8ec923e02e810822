//! The C file that gives each inline function a symbol.

use std::path::{Component, Path};

use crate::ir::{Api, Recipe, Type};
use crate::write::MARKER;

pub fn symbol(function: &str) -> String {
    format!("{function}__clbind")
}

/// The text of the file `path`, with a wrapper for each of `functions`.
pub fn source(
    api: &Api,
    recipe: &Recipe,
    folder: &Path,
    path: &Path,
    functions: &[String],
) -> String {
    let mut text = format!(
        "// {MARKER}. Do not edit; `clbind import` writes it.\n\
         // Compile it with the flags that the header needs, and link it with the bindings.\n\n"
    );
    for header in &recipe.headers {
        text += &format!("#include \"{}\"\n", include_path(Path::new(header), folder, path));
    }
    for command in functions.iter().filter_map(|name| api.commands.get(name)) {
        let mut signature = command.signature.clone();
        let arguments: Vec<_> =
            (1..=signature.parameters.len()).map(|n| format!("arg{n}")).collect();
        for (parameter, name) in signature.parameters.iter_mut().zip(&arguments) {
            parameter.name = Some(name.clone());
        }
        let keyword = if *api.resolve(&signature.returns) == Type::Void { "" } else { "return " };
        let head = api.c_declarator(&Type::Function(Box::new(signature)), &symbol(&command.name));
        // The brackets keep a macro of the same name from being expanded.
        text += &format!(
            "\n{head} {{\n    {keyword}({})({});\n}}\n",
            command.name,
            arguments.join(", ")
        );
    }
    text
}

/// How the file `includer` reaches `header`. Both may be relative to `folder`.
fn include_path(header: &Path, folder: &Path, includer: &Path) -> String {
    let steps = includer.parent().into_iter().flat_map(Path::components);
    let steps: Vec<_> = steps.filter(|step| *step != Component::CurDir).collect();
    let path = if steps.iter().all(|step| matches!(step, Component::Normal(_))) {
        Path::new(&"../".repeat(steps.len())).join(header)
    } else {
        std::path::absolute(folder.join(header)).unwrap_or_else(|_| header.to_owned())
    };
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
