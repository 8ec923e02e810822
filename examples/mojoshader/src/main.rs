//! Assembles a Direct3D shader and translates it to GLSL, with no `unsafe`.

#![forbid(unsafe_code)]

use std::ffi::CStr;

use safe_mojoshader::safe::{Library, PreprocessorDefine, Result};
use safe_mojoshader::sys::MOJOSHADER_PROFILE_GLSL;

const SHADER: &CStr = c"vs_2_0
dcl_position v0
dcl_texcoord1 v1
m4x4 oPos, v0, c0
mul oT0, v1, SCALE
";

fn main() -> Result<()> {
    let mojoshader = Library::load()?;

    let defines = [PreprocessorDefine::new(c"SCALE", c"c4")];
    let assembled = mojoshader.assemble(Some(c"good.vsa"), SHADER, &[], &defines)?;
    assert!(assembled.errors().is_empty());
    let shader = mojoshader.parse(MOJOSHADER_PROFILE_GLSL, None, assembled.output())?;
    assert!(String::from_utf8_lossy(shader.output()).contains("gl_Position"));
    for attribute in shader.attributes() {
        println!("attribute {:?}", attribute.name().unwrap_or_default());
    }
    for uniform in shader.uniforms() {
        println!("uniform {:?}", uniform.name().unwrap_or_default());
    }

    let broken = mojoshader.assemble(Some(c"bad.vsa"), c"vs_2_0\nfrobnicate r0\n", &[], &[])?;
    for error in broken.errors() {
        let file = error.filename().unwrap_or_default();
        println!("error in {file:?}, line {}", error.error_position());
    }
    Ok(())
}
