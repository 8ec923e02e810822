//! The result types of queries, as they were taken from the pinned spec.

use clbind::internals::annotate::queries::QueryTypes;
use clbind::internals::read;
use clbind_tests::Run;

use crate::repository::Scratch;

#[test]
fn each_form_of_cell_gave_its_type() {
    let (api, queries) = (read::embedded().unwrap(), QueryTypes::embedded().unwrap());
    for (query, expected) in [
        ("CL_DEVICE_MAX_COMPUTE_UNITS", "cl_uint"),
        ("CL_PLATFORM_PROFILE", "char []"),
        ("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", "cl_uint"),
        ("CL_DEVICE_UUID_KHR", "cl_uchar [CL_UUID_SIZE]"),
        ("CL_DEVICE_SPIRV_EXTENSIONS", "const char *[]"),
        ("CL_PROGRAM_BINARIES", "unsigned char *[]"),
        ("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", "size_t [3]"),
        ("CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", "size_t"),
        ("CL_MEM_D3D11_RESOURCE_KHR", "ID3D11Resource *"),
        (
            "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL",
            "cl_device_unified_shared_memory_capabilities_intel",
        ),
        ("CL_ICDL_NAME", "char []"),
    ] {
        assert_eq!(api.c_declarator(queries.get(query).unwrap(), ""), expected, "{query}");
    }
}

#[test]
fn an_update_reports_changed_and_unreadable_rows() {
    let scratch = Scratch::new();
    scratch.project.write("next/xml/cl.xml", scratch.read("registry/snapshot.json"));
    scratch.project.write(
        "next/api/queries.asciidoc",
        "|===\n| Query | Return Type\n\
         | CL_DEVICE_MAX_COMPUTE_UNITS | cl_ulong\n| CL_DEVICE_VENDOR_ID | it depends, really\n|===\n",
    );
    let report = scratch.xtask("regen").arg("--from").arg(scratch.path("next")).succeeds().stdout;
    for entry in [
        "`CL_DEVICE_MAX_COMPUTE_UNITS` returned `cl_uint`, and now returns `cl_ulong`",
        "the result of `CL_DEVICE_VENDOR_ID`, `it depends, really`, is no C type",
    ] {
        assert!(report.contains(entry), "{report}");
    }
    assert!(scratch.read("registry/queries.json").contains(r#"UNITS": {"named":"cl_ulong"}"#));
}
