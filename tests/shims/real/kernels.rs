//! Arguments, launches, and what a kernel says of itself.

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{Rig, decoded, optional, system};

const ADD: &str = "kernel void add(global long *values, long amount) {
    values[get_global_id(0)] += amount;
}";

#[test]
fn each_kind_of_argument_reaches_the_kernel() -> Result<()> {
    let rig = Rig::real()?;
    let mut kernel = rig.kernel(
        "typedef struct { int low, high; } Pair;
        kernel void all(global int *out, char small, float4 vector, Pair pair, local int *scratch,
                        global int *nothing) {
            scratch[3] = small;
            barrier(CLK_LOCAL_MEM_FENCE);
            vstore4((int4)(scratch[3], (int)vector.w, pair.high, nothing == 0), 0, out);
        }",
    )?;
    let out = rig.context.zeroed_buffer::<i32>(4)?;
    let vector = sys::cl_float4::from([1.0, 2.0, 3.0, 4.0]);
    let arguments = (&out, -3i8, vector, [5i32, 6], Local::new::<i32>(4), Null);
    // SAFETY: these are the kernel's types, and it writes four elements.
    unsafe { rig.queue.launch(&mut kernel, arguments, [1])? };
    assert_eq!(rig.read(&out)?, [-3, 4, 6, 1]);
    Ok(())
}

#[test]
fn a_range_has_sizes_groups_and_an_offset() -> Result<()> {
    let rig = Rig::real()?;
    let mut kernel = rig.kernel(
        "kernel void shape(global uint *out) {
            if (get_global_id(0) != 10 || get_global_id(1) != 20 || get_global_id(2) != 30) return;
            for (uint axis = 0; axis < 3; axis++)
                vstore2((uint2)(get_global_size(axis), get_local_size(axis)), axis, out);
        }",
    )?;
    let out = rig.context.zeroed_buffer::<[u32; 2]>(3)?;
    let range = NdRange::new([8, 6, 2]).with_local([2, 3, 1]).with_offset([10, 20, 30]);
    // SAFETY: one work-item writes three pairs.
    unsafe { rig.queue.launch(&mut kernel, (&out,), range)? };
    assert_eq!(rig.read(&out)?, [[8, 2], [6, 3], [2, 1]]);
    Ok(())
}

#[test]
fn every_way_to_launch_runs_the_kernel() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let (kernel, values) = (&mut rig.kernel(ADD)?, context.zeroed_buffer::<i64>(2)?);
    let gate = context.create_user_event()?;
    // SAFETY: these are the kernel's types, and no range is longer than the buffer.
    unsafe {
        let first = queue.launch_after(kernel, (&values, 1i64), [2], &[&gate])?;
        assert_eq!(first.command_type()?, CommandType::NDRANGE_KERNEL);
        assert!(!first.is_finished()?);
        gate.set_user_status(ExecutionStatus::COMPLETE)?;
        queue.launch_detached(kernel, (&values, 10i64), [2])?;
        kernel.set_arg(1, 100i64)?;
        queue.nd_range_kernel_detached(kernel, [2], &[])?;
        kernel.set_args((&values, 1000i64))?;
        queue.task(kernel, &[])?;
    }
    assert_eq!(rig.read(&values)?, [1111, 111]);
    Ok(())
}

#[test]
fn a_copy_of_a_kernel_has_arguments_of_its_own() -> Result<()> {
    let rig = Rig::real()?;
    let (mut original, values) = (rig.kernel(ADD)?, rig.context.zeroed_buffer::<i64>(2)?);
    original.set_arg(0, &values)?;
    original.set_arg(1, 1i64)?;
    let Some(mut copy) = rig.since(2, 1, original.try_clone()) else { return Ok(()) };
    copy.set_arg(1, 10i64)?;
    // SAFETY: the arguments are set, and no range is longer than the buffer.
    unsafe {
        rig.queue.nd_range_kernel(&mut original, [2], &[])?;
        rig.queue.nd_range_kernel(&mut copy, [1], &[])?;
    }
    assert_eq!(rig.read(&values)?, [11, 1]);
    Ok(())
}

#[test]
fn a_kernel_describes_itself() -> Result<()> {
    let Rig { context, device, .. } = Rig::real()?;
    let source = "__attribute__((reqd_work_group_size(4, 2, 1)))
        kernel void sized(global const float *input, local int *scratch) {}";
    let program = context.build_source(source, "")?;
    let kernel = program.create_kernel("sized")?;
    assert_eq!((kernel.program()?, kernel.context()?), (program, context));
    assert_eq!(kernel.info_bytes(sys::CL_KERNEL_FUNCTION_NAME)?, b"sized\0");

    assert_eq!((kernel.arg_name(0)?, kernel.arg_type_name(0)?), ("input".into(), "float*".into()));
    assert_eq!(kernel.arg_type_qualifier(0)?, KernelArgTypeQualifier::CONST);
    assert_eq!(kernel.arg_address_qualifier(1)?, KernelArgAddressQualifier::LOCAL);
    assert_eq!(kernel.arg_info_bytes(1, sys::CL_KERNEL_ARG_NAME)?, b"scratch\0");

    assert_eq!(kernel.compile_work_group_size(&device)?, [4, 2, 1]);
    let size = kernel.work_group_info_bytes(&device, sys::CL_KERNEL_WORK_GROUP_SIZE)?;
    assert_eq!(decoded::<usize>(size), kernel.work_group_size(&device)?);
    Ok(())
}

#[test]
fn sub_groups_cover_a_work_group_where_the_device_has_them() -> Result<()> {
    let rig @ Rig { device, .. } = &Rig::real()?;
    let kernel = rig.kernel(ADD)?;
    let has_sub_groups = device.max_num_sub_groups().is_ok_and(|count| count > 0);
    let count = kernel.sub_group_count_for_ndrange(device, &[32]);
    if let Some(count) = optional(has_sub_groups, "clGetKernelSubGroupInfo", count) {
        assert!(count * kernel.max_sub_group_size_for_ndrange(device, &[32])? >= 32);
    }
    Ok(())
}

#[test]
fn a_work_group_size_is_suggested_from_opencl_3_1() -> Result<()> {
    let rig = Rig::real()?;
    let mut kernel = rig.kernel(ADD)?;
    kernel.set_arg(0, &rig.context.zeroed_buffer::<i64>(64)?)?;
    kernel.set_arg(1, 1i64)?;
    // An ICD loader may be older than its driver.
    let is_present = rig.platform.api_version() >= Version::new(3, 1, 0)
        && system().api().clGetKernelSuggestedLocalWorkSize.is_some();
    let suggested = rig.queue.kernel_suggested_local_work_size(&kernel, [64]);
    if let Some([size]) = optional(is_present, "clGetKernelSuggestedLocalWorkSize", suggested) {
        assert!((1..=64).contains(&size));
    }
    Ok(())
}
