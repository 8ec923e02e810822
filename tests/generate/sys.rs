//! `sys` as a program uses it. That these compile with no cast is half of the test.

use clbind_opencl::sys::*;

#[test]
fn constants_have_the_type_of_the_parameter_that_takes_them() {
    let success: cl_int = CL_SUCCESS;
    let flags: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    let status: cl_int = CL_COMPLETE;
    assert_eq!((success, flags, status), (0, 0x21, 0));

    let properties: [cl_context_properties; 3] =
        [CL_CONTEXT_ADAPTER_D3D9_KHR, CL_CONTEXT_D3D11_DEVICE_KHR, CL_CONTEXT_PERF_HINT_QCOM];
    assert_eq!(properties, [0x2025, 0x401D, 0x40C2]);
    let priority: u32 = CL_QUEUE_PRIORITY_LOW_KHR;
    assert_eq!(priority, 4);
    assert_eq!(CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM, usize::MAX);
    assert_eq!([0u8; CL_UUID_SIZE].len(), 16);
}

#[test]
fn a_query_that_is_also_a_property_key_has_both_types() {
    let query: cl_command_queue_info = CL_QUEUE_PROPERTIES;
    let list: [cl_queue_properties; 3] = [CL_QUEUE_PROPERTIES_U64, CL_QUEUE_PROFILING_ENABLE, 0];
    assert_eq!((query, list), (0x1093, [0x1093, 2, 0]));
}

#[test]
fn values_are_converted_as_c_converts_them() {
    assert_eq!(CL_PARTITION_BY_NAMES_LIST_END_EXT, u64::MAX);
    assert_eq!(CL_PARTITION_BY_NAMES_LIST_END_INTEL, -1);
    assert_eq!(CL_AVC_ME_SKIP_BLOCK_8x8_3_BACKWARD_ENABLE_INTEL, 0x8000_0000_u32);
    assert_eq!((CL_LONG_MIN, CL_CHAR_MIN), (i64::MIN, i8::MIN));
    assert_eq!((CL_FLT_MAX, CL_HUGE_VALF, CL_HUGE_VAL), (f32::MAX, f32::INFINITY, f64::INFINITY));
    assert!(CL_NAN.is_nan());
    assert_eq!(&CL_ICD2_TAG_KHR.to_be_bytes(), &b"OPENCL31"[8 - size_of::<usize>()..]);
}

#[test]
fn macros_are_const_functions() {
    const VERSION: cl_version = CL_MAKE_VERSION(3, 1, 9);
    assert_eq!(VERSION, 3 << 22 | 1 << 12 | 9);
    assert_eq!(
        [CL_VERSION_MAJOR(VERSION), CL_VERSION_MINOR(VERSION), CL_VERSION_PATCH(VERSION)],
        [3, 1, 9]
    );
    assert_eq!(CL_MAKE_VERSION_KHR(u32::MAX, 0, 0), 0xFFC0_0000);
}

#[test]
fn an_error_code_has_a_name() {
    assert_eq!(error_name(-54), Some("CL_INVALID_WORK_GROUP_SIZE"));
    assert_eq!(error_name(-1001), Some("CL_PLATFORM_NOT_FOUND_KHR"));
    assert_eq!(error_name(CL_ECC_RECOVERED_IMG), Some("CL_ECC_RECOVERED_IMG"));
    assert_eq!(error_name(-9999), None);
}

#[test]
fn vectors_are_aligned_to_their_size() {
    assert_eq!((size_of::<cl_float3>(), align_of::<cl_float3>()), (16, 16));
    assert_eq!((size_of::<cl_double16>(), align_of::<cl_double16>()), (128, 128));
    assert_eq!(cl_uchar2::from([1, 2]).s, [1, 2]);
}

#[test]
fn a_struct_has_setters_and_accessors_for_its_union() {
    let buffer: cl_mem = std::ptr::dangling_mut();
    let desc = cl_image_desc::default().with_image_width(640).with_buffer(buffer);
    assert_eq!((desc.image_width, desc.image_height, desc.mem_object()), (640, 0, buffer));
    let shown = format!("{desc:?}");
    assert!(shown.starts_with("cl_image_desc { image_type: 0, image_width: 640,"), "{shown}");
    assert!(shown.ends_with("buffer: 0x1, mem_object: 0x1 }"), "{shown}");
    assert_eq!(cl_kernel_allocation_info_intel::default().with_type(7).r#type, 7);
}

#[test]
fn debug_shows_an_array_of_char_as_text() {
    let mut extension = cl_name_version::default();
    extension.name[..2].copy_from_slice(&[b'h' as _, b'i' as _]);
    assert_eq!(format!("{extension:?}"), r#"cl_name_version { version: 0, name: "hi" }"#);
}
