//! The result types of queries, as they were taken from the pinned spec.

use clbind::internals::annotate::queries::QueryTypes;
use clbind::internals::read;
use clbind_tests::Run;
use clbind_tests::scratch::Scratch;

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

/// A repository with a release in `next` that is the pinned one, but for these cells of its table.
fn with_changed_cells(cells: &[(&str, &str)]) -> Scratch {
    let (api, queries) = (read::embedded().unwrap(), QueryTypes::embedded().unwrap());
    let row = |(query, ty)| match cells.iter().find(|(changed, _)| *changed == query) {
        Some((_, cell)) => format!("| {query} | {cell}\n"),
        None => format!("| {query} | {}\n", api.c_declarator(ty, "")),
    };
    let rows: String = queries.iter().map(row).collect();
    let scratch = Scratch::with_options(crate::SAFE);
    scratch.project.write("next/xml/cl.xml", scratch.read("registry/snapshot.json"));
    scratch
        .project
        .write("next/api/queries.asciidoc", format!("|===\n| Query | Return Type\n{rows}|===\n"));
    scratch
}

#[test]
fn an_update_reports_changed_and_unreadable_rows_but_no_new_spelling() {
    let scratch = with_changed_cells(&[
        ("CL_DEVICE_MAX_COMPUTE_UNITS", "cl_ulong"),
        ("CL_DEVICE_VENDOR_ID", "it depends, really"),
        ("CL_DEVICE_MAX_SAMPLERS", "cl_bool"),
        ("CL_DEVICE_ADDRESS_BITS", "uint32_t"),
        ("CL_DEVICE_UUID_KHR", "cl_uchar[16]"),
        ("CL_DEVICE_NUMERIC_VERSION", "cl_version_khr"),
    ]);
    let report = scratch.xtask("regen").arg("--from").arg(scratch.path("next")).succeeds().stdout;
    for entry in [
        "`CL_DEVICE_MAX_COMPUTE_UNITS` returned `cl_uint`, and now returns `cl_ulong`",
        "`CL_DEVICE_MAX_SAMPLERS` returned `cl_uint`, and now returns `cl_bool`",
        "Queries whose result type changed (2)",
        "queries.asciidoc:",
        "the result of `CL_DEVICE_VENDOR_ID`, `it depends, really`, is no C type",
    ] {
        assert!(report.contains(entry), "{report}");
    }
    assert!(scratch.read("registry/queries.json").contains(r#"UNITS": {"named":"cl_ulong"}"#));
}

#[test]
fn an_update_stops_if_the_runtime_would_lose_a_query() {
    let scratch = with_changed_cells(&[("CL_PLATFORM_VERSION", "it depends, really")]);
    let before = scratch.read("registry/queries.json");
    let error = scratch.xtask("regen").arg("--from").arg(scratch.path("next")).exits(2).stderr;
    assert!(error.contains("`CL_PLATFORM_VERSION`, which has lost its result type"), "{error}");
    assert!(error.contains("under [safe.queries.types]"), "{error}");
    assert_eq!(scratch.read("registry/queries.json"), before);
}
