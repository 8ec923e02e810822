//! A Rust name or type does not depend on unrelated items.

use std::collections::BTreeSet;

use clbind_tests::edited::Edited;

use crate::signatures::{public_methods, signature};
use crate::{safe_style, with_annotations};

/// Types whose names are like those in use, and first constants for typedefs that had none.
const UNRELATED_ITEMS: &str = r#"<registry>
  <types>
    <type category="define">typedef <type>cl_uint</type> <name>cl_khr_shelf_id</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_shelf_mode_type</name>;</type>
    <type category="define">typedef struct _cl_size_shelf* <name>cl_size_shelf</name>;</type>
  </types>
  <enums name="acme">
    <enum name="CL_SYNC_POINT_NONE_ACME" value="0x7F00"/>
    <enum name="CL_GL_NO_NAME_ACME" value="0x7F01"/>
    <enum name="CL_VERSION_UNKNOWN_ACME" value="0x7F02"/>
    <enum name="CL_DEVICE_NAME_ACME" value="0x7F03"/>
  </enums>
  <commands>
    <command>
      <proto><type>cl_int</type> <name>clFinishACME</name></proto>
      <param><type>cl_command_queue</type> <name>command_queue</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="cl_id_shelves" supported="opencl">
      <require>
        <type name="cl_khr_shelf_id"/><type name="cl_shelf_mode_type"/><type name="cl_size_shelf"/>
        <command name="clFinishACME"/>
      </require>
      <require comment="cl_sync_point_khr"><enum name="CL_SYNC_POINT_NONE_ACME"/></require>
      <require comment="cl_GLuint"><enum name="CL_GL_NO_NAME_ACME"/></require>
      <require comment="cl_version"><enum name="CL_VERSION_UNKNOWN_ACME"/></require>
      <require comment="cl_device_info"><enum name="CL_DEVICE_NAME_ACME"/></require>
    </extension>
  </extensions>
</registry>"#;

#[test]
fn a_new_extension_changes_no_method() {
    let methods = |builder: clbind::Builder| {
        BTreeSet::from_iter(public_methods(&builder.experimental(true).generate().unwrap()))
    };
    let layer = Edited::holding(UNRELATED_ITEMS);
    let before = methods(safe_style());
    let after = methods(safe_style().layer(&layer.path));
    assert!(after.len() > before.len());
    let changed: Vec<_> = before.difference(&after).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn a_new_queue_is_checked_whatever_its_types_are_called() {
    let renaming = "[safe.names]\ncl_command_queue_properties = \"Mode\"\n\
                    cl_queue_properties = \"Options\"\n";
    let bindings = with_annotations(safe_style(), renaming).unwrap();
    let source = bindings.source().unwrap();
    assert_eq!(source.matches("device.check_queue_flags(").count(), 1);
    assert_eq!(source.matches("device.check_queue_properties(").count(), 2);
}

#[test]
fn a_retain_or_a_release_without_its_partner_stays_safe_and_balanced() {
    for (command, method, argument) in [
        ("clRetainDeviceEXT", "retain_ext", "self.as_raw()"),
        ("clReleaseDeviceEXT", "release_ext", "self.handle.retain_raw()"),
    ] {
        let bindings = safe_style().command(command).generate().unwrap();
        let released = format!("pub fn {method}(&self) -> Result<()>");
        assert_eq!(signature(&bindings, method), Some(released));
        assert!(bindings.source().unwrap().contains(&format!("api.{command}({argument})")));
    }
}
