//! C names that Rust, or the generated code, has a use for.

use clbind::{Builder, Style};
use clbind_tests::{Project, Run};

use crate::{assert_contains, failure, registry_with, source};

fn builder(project: &Project, body: &str) -> Builder {
    let registry = project.write("cl.xml", registry_with(body));
    Builder::new().style(Style::Static).style(Style::Loader).registry(registry)
}

#[test]
fn awkward_names_compile() {
    let project = Project::new("awkward-names", "2024", "libloading = \"0.8\"");
    let body = r#"
        <types>
          <type category="define">typedef <type>uint8_t</type> <name>u8</name>;</type>
          <type category="define">typedef <type>int</type> <name>Option</name>;</type>
          <type category="define">typedef <type>int</type> <name>PFN_open</name>;</type>
          <type category="define">#define <name>match</name>(fn, unused) (-(fn) &lt; 2 ? ~(fn) : !(fn) + None)</type>
          <type category="struct" name="Self">
            <member><type>u8</type> <name>self</name></member>
            <member><type>Option</type> <name>gen</name></member>
            <member>union { int with_gen; float anon1; }</member>
          </type>
        </types>
        <enums name="odd"><enum name="None" value="1"/><enum name="value" value="2"/><enum name="x" value="3"/></enums>
        <commands><command>
          <proto><type>Option</type> <name>open</name></proto>
          <param><type>Self</type>* <name>self</name></param>
          <param><type>int</type> <name>function</name></param>
          <param><type>int</type> <name>x</name></param>
          <param><type>int</type> <name>type</name></param>
        </command></commands>"#;
    let code = source(builder(&project, body).trace(true));
    assert_contains(&code, "pub fn open(");
    assert_contains(&code, "pub unsafe fn open_(");
    project.write("src/lib.rs", code);
    project.cargo("check").succeeds();
}

#[test]
fn names_that_collide_in_rust_are_refused() {
    let project = Project::empty();
    let constants =
        r#"<enums name="odd"><enum name="Some" value="1"/><enum name="Some_" value="2"/></enums>"#;
    let message = failure(builder(&project, constants));
    assert_contains(&message, "cl.xml:4:");
    assert_contains(&message, "`Some_` and `Some` would both be `Some_` in Rust");

    let fields = r#"<types><type category="struct" name="pair">
        <member><type>int</type> <name>self</name></member><member><type>int</type> <name>self_</name></member>
        </type></types>"#;
    assert_contains(&failure(builder(&project, fields)), "would both be `self_` in Rust");
}

#[test]
fn extensions_that_collide_as_files_are_refused() {
    let project = Project::empty();
    let body = r#"<enums name="odd"><enum name="A" value="1"/><enum name="B" value="2"/></enums>
        <extensions>
          <extension name="cl_x" supported="opencl"><require><enum name="A"/></require></extension>
          <extension name="CL_X" supported="opencl"><require><enum name="B"/></require></extension>
        </extensions>"#;
    let message = failure(builder(&project, body).out_crate(project.path().join("cl")));
    assert_contains(&message, "would both be written to src/sys/cl_x.rs");
}
