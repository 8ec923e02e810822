//! Texts from a user's annotations, and comments from a vendor's layer.

use clbind::{Bindings, Builder, Style};
use clbind_tests::Project;

use crate::docs_of;

const LAYER: &str = r#"<registry>
  <types>
    <type category="struct" name="cl_fan_acme" comment="One fan.">
      <member><type>cl_uint</type> <name>speed</name><comment>Turns each minute.</comment></member>
      <member><type>cl_uint</type> <name>blades</name></member>
    </type>
  </types>
  <enums name="acme">
    <enum name="CL_DEVICE_FANS_ACME" value="0x7F00" comment="How many fans spin."/>
    <enum name="CL_DEVICE_HEAT_ACME" value="0x7F01" comment="``` &lt;b>[hot]"/>
  </enums>
  <commands>
    <command comment="Spins a fan.">
      <proto><type>cl_int</type> <name>clSpinACME</name></proto>
      <param comment="Which one."><type>cl_fan_acme</type>* <name>fan</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="cl_acme_fans" supported="opencl">
      <require><type name="cl_fan_acme"/><command name="clSpinACME"/></require>
      <require comment="cl_device_info">
        <enum name="CL_DEVICE_FANS_ACME"/><enum name="CL_DEVICE_HEAT_ACME"/>
      </require>
    </extension>
  </extensions>
</registry>"#;

fn generate(annotations: &str) -> Bindings {
    let project = Project::empty();
    let layer = project.write("acme.xml", LAYER);
    let annotations = project.write("acme.toml", format!("format = 1\n{annotations}"));
    let builder = Builder::new().style(Style::Loader).api("1.2").extension("cl_acme_fans");
    builder.layer(layer).annotations(annotations).generate().unwrap()
}

#[test]
fn a_layer_keeps_its_comments_as_text() {
    let bindings = generate("");
    let docs = |declaration| docs_of(bindings.source().unwrap(), declaration);
    assert!(docs("pub struct cl_fan_acme").starts_with("One fan."));
    assert!(docs("pub speed:").starts_with("Turns each minute."));
    assert!(docs("pub const CL_DEVICE_FANS_ACME").starts_with("How many fans spin."));
    assert!(docs("pub const CL_DEVICE_HEAT_ACME").starts_with("````text ``` <b>[hot] ````"));
    assert!(docs("pub unsafe fn clSpinACME").starts_with("Spins a fan. fan: Which one."));
}

#[test]
fn an_annotation_documents_any_item_and_overrides_what_was_there() {
    let bindings = generate(
        r#"[docs]
        "CL_DEVICE_*_ACME CL_DEVICE_NAME" = "See `CL_DEVICE_TYPE`, not `CL_DEVICE_UUID` or <i>[this]."
        cl_fan_acme = "A wheel."
        "cl_fan_acme.blades" = "At least 3."
        "clSpinACME.fan" = "Never null."
        [instead]
        clUnloadCompiler = "Call `clSpinACME`."
        "#,
    );
    assert!(bindings.notes().iter().all(|note| !note.to_string().contains("annotation")));
    let docs = |declaration| docs_of(bindings.source().unwrap(), declaration);
    // OpenCL 1.2 has no `CL_DEVICE_UUID` to link to.
    let text = r"See [`CL_DEVICE_TYPE`], not `CL_DEVICE_UUID` or \<i>\[this\].";
    assert!(docs("pub const CL_DEVICE_FANS_ACME").starts_with(text));
    assert!(docs("pub const CL_DEVICE_NAME").starts_with(text));
    assert!(docs("pub struct cl_fan_acme").starts_with("A wheel."));
    assert!(docs("pub blades:").starts_with("At least 3."));
    assert!(docs("pub const fn with_blades").contains("At least 3."));
    assert!(docs("pub unsafe fn clSpinACME").contains("# Parameters * `fan`: Never null."));
    assert!(
        docs("pub unsafe fn clUnloadCompiler").contains("since OpenCL 1.2. Call `clSpinACME`.")
    );
}

#[test]
fn a_text_for_nothing_is_reported_with_its_place() {
    let bindings = generate("[docs]\nclSpinAMCE = 'a'\n'cl_fan_acme.blade' = 'b'");
    let notes: String = bindings.notes().iter().map(|note| format!("{note}\n")).collect();
    assert!(
        notes.contains("acme.toml:3:1: the annotation `clSpinAMCE` matches no item"),
        "{notes}"
    );
    assert!(notes.contains("did you mean `cl_fan_acme.blades`?"), "{notes}");
}
