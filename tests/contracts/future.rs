//! What a later registry may add or lose leaves the safe style compiling, or is a clear error.

use clbind::internals::annotate::SpecFacts;
use clbind::internals::diagnostic::Source;
use clbind::internals::ir::{Api, TypeKind};
use clbind::internals::read::{self, Reading};
use clbind::{Bindings, Builder, Error};
use clbind_tests::{Project, Run};

use crate::{safe_style, signature};

const DEPENDENCIES: &str = "bytemuck = \"1.14\"\nlibloading = \"0.8\"";

const ODD_ADDITIONS: &str = r#"<registry>
  <types><type category="define">typedef <type>cl_bitfield</type> <name>Shade</name>;</type></types>
  <enums name="cl_channel_order">
    <enum name="CL_422_ACME" value="0x7F00"/><enum name="CL_NAMES" value="0x7F01"/>
    <enum name="CL_ACME" value="0x7F02"/>
  </enums>
  <commands>
    <command>
      <proto><type>cl_int</type> <name>clGetPlatformName</name></proto>
      <param><type>cl_platform_id</type> <name>platform</name></param>
      <param><type>Shade</type> <name>shade</name></param>
    </command>
    <command>
      <proto><type>void</type> <name>clPurgeACME</name></proto>
      <param><type>cl_context</type> <name>context</name></param>
      <param><type>cl_mem_flags</type> <name>param_name</name></param>
      <param><type>cl_int</type>* <name>errcode_ret</name></param>
    </command>
    <command>
      <proto><type>void</type> <name>clHintACME</name></proto>
      <param><type>cl_uint</type> <name>work_dim</name></param>
      <param>const <type>size_t</type>* <name>global_work_offset</name></param>
      <param>const <type>size_t</type>* <name>global_work_size</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="cl_acme_odd" supported="opencl">
      <require>
        <enum name="CL_422_ACME"/><enum name="CL_NAMES"/><enum name="CL_ACME"/>
        <command name="clGetPlatformName"/><command name="clPurgeACME"/><command name="clHintACME"/>
      </require>
    </extension>
  </extensions>
</registry>"#;

fn generate(builder: Builder, api: Api) -> Result<Bindings, Error> {
    builder.generate_from(Reading { api, notes: Vec::new() }, SpecFacts::embedded)
}

fn without_types(constants: &[&str]) -> Api {
    let mut api = read::embedded().unwrap();
    for name in constants {
        api.constants.get_mut(name).unwrap().types.clear();
    }
    api
}

#[track_caller]
fn assert_compiles(name: &str, bindings: &Bindings) {
    let project = Project::new(name, "2024", DEPENDENCIES);
    project.write("src/lib.rs", bindings.source().unwrap());
    project.cargo("check").succeeds();
}

#[test]
fn odd_additions_compile_and_take_no_name_that_is_in_use() {
    let layer = Source::new("acme.xml", ODD_ADDITIONS);
    let api = read::layer(read::embedded().unwrap(), &layer).unwrap().api;
    let bindings = generate(safe_style().api("1.2").extension("cl_acme_odd"), api).unwrap();
    assert_eq!(
        signature(&bindings, "platform_name").unwrap(),
        "pub unsafe fn platform_name(&self, shade: Shade) -> Result<()>"
    );
    assert_eq!(
        signature(&bindings, "purge_acme").unwrap(),
        "pub unsafe fn purge_acme(&self, param_name: MemFlags) -> Result<()>"
    );
    assert_compiles("odd-additions", &bindings);
}

#[test]
fn a_loss_under_the_runtime_is_an_error() {
    let error = generate(safe_style(), without_types(&["CL_MEM_SIZE"])).unwrap_err().to_string();
    assert!(error.contains("built on `CL_MEM_SIZE`, which has lost its type"), "{error}");

    let mut api = read::embedded().unwrap();
    api.types.get_mut("cl_mem").unwrap().kind = TypeKind::Handle { tag: "memory".to_owned() };
    let error = generate(safe_style(), api).unwrap_err().to_string();
    assert!(error.contains("needs `cl_mem` to point to an opaque `struct _cl_mem`"), "{error}");
}

fn with_longer_structs(names: &[&str]) -> Api {
    let mut api = read::embedded().unwrap();
    for name in names {
        let TypeKind::Record(record) = &mut api.types.get_mut(name).unwrap().kind else { panic!() };
        let mut field = record.fields[0].clone();
        field.name = Some("added".to_owned());
        record.fields.push(field);
    }
    api
}

mod exhaustive {
    use super::*;

    #[test]
    fn what_is_built_on_a_constant_goes_when_it_loses_its_type() {
        let api = without_types(&[
            "CL_PROFILING_COMMAND_START",
            "CL_KERNEL_ARG_ADDRESS_LOCAL",
            "CL_MEM_OBJECT_IMAGE1D",
            "CL_MEM_OBJECT_IMAGE1D_ARRAY",
            "CL_BUFFER_CREATE_TYPE_REGION",
            "CL_BGRA",
        ]);
        let bindings = generate(safe_style().api("1.2").extension("none"), api).unwrap();
        assert!(!bindings.source().unwrap().contains("fn new_1d_array("));
        assert_compiles("lost-types", &bindings);
    }

    #[test]
    fn a_stable_object_is_not_counted_by_experimental_commands() {
        let mut api = read::embedded().unwrap();
        api.extensions.get_mut("cl_ext_device_fission").unwrap().experimental = true;
        let project = Project::empty();
        let builder = safe_style().api("1.2").extension("cl_ext_device_fission");
        generate(builder.out_crate(project.path().join("gated")), api).unwrap().write().unwrap();
        project.write("Cargo.toml", "[workspace]\nmembers = [\"gated\"]\nresolver = \"3\"\n");
        project.cargo("check").args(["--no-default-features", "--features", "safe"]).succeeds();
    }

    #[test]
    fn a_struct_that_has_changed_is_no_longer_mirrored() {
        let api = with_longer_structs(&["cl_image_desc", "cl_buffer_region", "cl_name_version"]);
        let bindings = generate(safe_style().extension("none"), api).unwrap();
        for method in ["create_image", "create_sub_buffer"] {
            assert!(signature(&bindings, method).unwrap().starts_with("pub unsafe fn"), "{method}");
        }
        let getter = signature(&bindings, "ils_with_version").unwrap();
        assert!(getter.ends_with("Result<Vec<sys::cl_name_version>>"), "{getter}");
        assert_compiles("longer-structs", &bindings);

        let error = generate(safe_style(), with_longer_structs(&["cl_image_format"])).unwrap_err();
        assert!(
            error.to_string().contains("`cl_image_format`, whose fields have changed"),
            "{error}"
        );
    }
}
