//! Macros with parameters, of shapes that cl.xml does not have yet.

use clbind::{Builder, Style};
use clbind_tests::{Project, Run};

use crate::{assert_contains, registry_with};

const MACROS: &str = r#"<types>
  <type category="define">#define <name>HIGH</name>(x) ((x) &lt;&lt; 40)</type>
  <type category="define">#define <name>PREVIOUS</name>(x) ((x) - 1U)</type>
  <type category="define">#define <name>LOW_BYTE</name>(x) ((uint8_t)(x) + 1)</type>
  <type category="define">#define <name>CLAMP</name>(x) ((x) &lt; 0 || !(x) ? 1 : LOW_BYTE(x))</type>
</types>"#;

const CHECKS: &str = "const _: () = assert!(
    sys::HIGH(3) == 3 << 40
        && sys::PREVIOUS(0) == u32::MAX
        && sys::LOW_BYTE(0x1FF) == 256
        && sys::CLAMP(-5) == 1
        && sys::CLAMP(0x102) == 3
);";

#[test]
fn a_macro_with_no_annotation_computes_what_c_would() {
    let project = Project::new("macros", "2024", "");
    let registry = project.write("cl.xml", registry_with(MACROS));
    let bindings = Builder::new().style(Style::Static).registry(registry).generate().unwrap();
    assert_contains(
        &bindings.notes()[0].to_string(),
        "`HIGH` a type, so it takes and returns `unsigned long long`",
    );
    project.write("src/lib.rs", format!("{}{CHECKS}", bindings.source().unwrap()));
    project.cargo("clippy").succeeds();
}
