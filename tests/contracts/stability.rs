//! A Rust name or type does not depend on unrelated items.

use std::collections::BTreeSet;

use clbind_tests::edited::Edited;

use crate::safe_style;
use crate::signatures::public_methods;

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
