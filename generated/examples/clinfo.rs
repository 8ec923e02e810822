//! Prints the properties of each platform and device, under their C names.
//! `CLBIND_PLATFORM` keeps to the platforms that have it in their names.

#![forbid(unsafe_code)]
// A listing shows what newer versions deprecate too.
#![allow(deprecated)]

use std::fmt::Debug;

use clbind_opencl::safe::*;

/// Prints each getter's value. A getter is named for its query, less the object's prefix.
macro_rules! show {
    ($object:expr, $prefix:literal: $($getter:ident)*) => {$(
        row(&format!("{}_{}", $prefix, stringify!($getter).to_uppercase()), $object.$getter());
    )*};
}

/// A query that the driver does not know is left out.
fn row(name: &str, value: Result<impl Debug>) {
    match value {
        Ok(value) => println!("  {name:<56}{value:?}"),
        Err(error) if error.code() == ErrorCode::INVALID_VALUE => {}
        Err(error) => println!("  {name:<56}<{error}>"),
    }
}

fn main() -> Result<()> {
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default().to_lowercase();
    for platform in OpenCl::open()?.platforms()? {
        if !platform.name()?.to_lowercase().contains(&wanted) {
            continue;
        }
        println!("Platform");
        show!(platform, "CL_PLATFORM":
            name vendor version numeric_version profile extensions extensions_with_version
            host_timer_resolution icd_suffix_khr);
        for device in platform.devices(DeviceType::ALL)? {
            println!("Device");
            show_device(&device)?;
        }
    }
    Ok(())
}

fn show_device(device: &Device) -> Result<()> {
    show!(device, "CL": device_type driver_version);
    show!(device, "CL_DEVICE":
        name vendor vendor_id version numeric_version profile available endian_little address_bits
        opencl_c_version opencl_c_all_versions opencl_c_features latest_conformance_version_passed
        compiler_available linker_available il_version ils_with_version built_in_kernels
        built_in_kernels_with_version extensions extensions_with_version

        max_compute_units max_clock_frequency max_work_item_dimensions max_work_item_sizes
        max_work_group_size preferred_work_group_size_multiple max_num_sub_groups
        sub_group_independent_forward_progress non_uniform_work_group_support
        work_group_collective_functions_support generic_address_space_support
        partition_max_sub_devices partition_properties partition_affinity_domain

        preferred_vector_width_char preferred_vector_width_short preferred_vector_width_int
        preferred_vector_width_long preferred_vector_width_half preferred_vector_width_float
        preferred_vector_width_double native_vector_width_char native_vector_width_short
        native_vector_width_int native_vector_width_long native_vector_width_half
        native_vector_width_float native_vector_width_double
        half_fp_config single_fp_config double_fp_config

        global_mem_size max_mem_alloc_size error_correction_support host_unified_memory
        svm_capabilities min_data_type_align_size mem_base_addr_align atomic_memory_capabilities
        atomic_fence_capabilities preferred_platform_atomic_alignment
        preferred_global_atomic_alignment preferred_local_atomic_alignment max_global_variable_size
        global_variable_preferred_total_size global_mem_cache_type global_mem_cache_size
        global_mem_cacheline_size local_mem_type local_mem_size max_constant_args
        max_constant_buffer_size max_parameter_size

        image_support max_samplers image_max_buffer_size image_max_array_size
        image_base_address_alignment image_pitch_alignment image2d_max_width image2d_max_height
        image3d_max_width image3d_max_height image3d_max_depth max_read_image_args
        max_write_image_args max_read_write_image_args
        pipe_support max_pipe_args pipe_max_active_reservations pipe_max_packet_size

        queue_on_host_properties device_enqueue_capabilities queue_on_device_properties
        queue_on_device_preferred_size queue_on_device_max_size max_on_device_queues
        max_on_device_events preferred_interop_user_sync profiling_timer_resolution
        execution_capabilities printf_buffer_size);

    if device.has_extension("cl_khr_spir")? {
        show!(device, "CL_DEVICE": spir_versions);
    }
    if device.has_extension("cl_nv_device_attribute_query")? {
        show!(device, "CL_DEVICE":
            compute_capability_major_nv compute_capability_minor_nv registers_per_block_nv
            warp_size_nv gpu_overlap_nv kernel_exec_timeout_nv integrated_memory_nv);
    }
    if device.has_extension("cl_amd_device_attribute_query")? {
        show!(device, "CL_DEVICE":
            board_name_amd gfxip_major_amd gfxip_minor_amd simd_per_compute_unit_amd
            wavefront_width_amd global_free_memory_amd);
    }
    Ok(())
}
