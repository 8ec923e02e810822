//! A project's own annotations and extensions, layered over the built-in ones.

use clbind::{Bindings, Builder, Style};
use clbind_tests::Project;

use crate::assert_contains;

const VENDOR_XML: &str = r#"<registry>
  <types><type category="include" name="AcmeTicket"/></types>
  <enums name="acme"><enum name="CL_DEVICE_FANS_ACME" value="0x7F00"/></enums>
  <commands>
    <command>
      <proto><type>cl_int</type> <name>clRedeemACME</name></proto>
      <param><type>cl_device_id</type> <name>device</name></param>
      <param><type>AcmeTicket</type> <name>ticket</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="cl_acme_fans" supported="opencl">
      <require><enum name="CL_DEVICE_FANS_ACME"/><command name="clRedeemACME"/></require>
    </extension>
  </extensions>
</registry>"#;

fn generate(annotations: &str) -> Result<Bindings, clbind::Error> {
    let project = Project::empty();
    project.write("acme.xml", VENDOR_XML);
    project.write("own.toml", format!("format = 1\n{annotations}"));
    let config = r#"format = 1
        styles = ["loader"]
        layers = ["acme.xml"]
        annotations = ["own.toml"]
        extensions = ["cl_acme_*"]"#;
    Builder::from_config(project.write("clbind.toml", config))?.generate()
}

fn notes(bindings: &Bindings) -> String {
    bindings.notes().iter().map(|note| format!("{note}\n")).collect()
}

#[test]
fn the_built_in_annotations_cover_the_pinned_registry_exactly() {
    let bindings = Builder::new().style(Style::Static).experimental(true).generate().unwrap();
    assert_eq!(notes(&bindings), "");
}

#[test]
fn what_a_vendors_file_leaves_open_is_reported_by_name() {
    let bindings = generate("").unwrap();
    assert_contains(
        &notes(&bindings),
        "`clRedeemACME` is left out: it needs the size of `AcmeTicket`",
    );
    assert_contains(&notes(&bindings), "acme.xml:3:");
    assert_contains(&notes(&bindings), "no hint or annotation gives `CL_DEVICE_FANS_ACME` a type");
    assert!(!bindings.source().unwrap().contains("clRedeemACME"));
}

#[test]
fn own_annotations_settle_it_and_override_the_built_in_ones() {
    let bindings = generate(
        r#"types.external.AcmeTicket = "uint64_t"
        constants = [
            { type = "cl_device_info", names = ["CL_DEVICE_*_ACME"] },
            { type = "cl_ulong", names = ["CL_UINT_MAX"] },
        ]"#,
    )
    .unwrap();
    assert_eq!(notes(&bindings), "");
    let source = bindings.source().unwrap();
    assert_contains(source, "pub type AcmeTicket = u64;");
    assert_contains(source, "pub const CL_DEVICE_FANS_ACME: cl_device_info = 0x7F00;");
    assert_contains(source, "pub const CL_UINT_MAX: cl_ulong");
    assert_contains(source, "per_platform(c\"clRedeemACME\")");
}

#[test]
fn an_annotation_that_cannot_apply_is_noted() {
    let stale =
        generate(r#"constants = [{ type = "cl_uint", names = ["CL_DEVICE_FAN_ACME"] }]"#).unwrap();
    assert_contains(
        &notes(&stale),
        "own.toml:2:43: the annotation `CL_DEVICE_FAN_ACME` matches no constant",
    );
    assert_contains(&notes(&stale), "did you mean `CL_DEVICE_FANS_ACME`?");
    let narrow =
        generate(r#"constants = [{ type = "cl_uchar", names = ["CL_DEVICE_FANS_ACME"] }]"#)
            .unwrap();
    assert_contains(&notes(&narrow), "does not fit `cl_uchar`");
}

#[test]
fn a_faulty_annotation_is_an_error() {
    let faults = [
        ("[constant]", "own.toml:2:2: unknown field `constant`"),
        ("types.external.AcmeTicket = \"int int(\"", "own.toml:2:29: `int int(` is not a C type"),
        ("types.external.AcmeTicket = \"Nothing\"", "Nothing"),
        ("types.external.AcmeTicket = \"AcmeTicket\"", "AcmeTicket"),
        ("types.opaque = [\"[\"]", "is not a valid glob"),
    ];
    for (annotations, message) in faults {
        assert_contains(&generate(annotations).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_declared_vector_type_gets_its_definition() {
    let project = Project::empty();
    let layer = r#"<registry><types>
        <type name="cl_float3"/>
        <type category="struct" name="cl_ray_acme">
          <member><type>cl_float3</type> <name>origin</name></member>
        </type>
    </types></registry>"#;
    let builder = Builder::new().style(Style::Static).layer(project.write("acme.xml", layer));
    let bindings = builder.generate().unwrap();
    assert_eq!(notes(&bindings), "");
    assert_contains(bindings.source().unwrap(), "pub type cl_float3 = cl_float4;");
    assert_contains(bindings.source().unwrap(), "pub origin: cl_float3,");
}
