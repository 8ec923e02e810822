//! The forms that arguments take, and the errors for those that are wrong.

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{RGBA8, Rig, assert_mentions};

const PICK: &str = "kernel void pick(global int *out, global const int *from, int fallback) {
    *out = from ? *from : fallback;
}";

/// Launches one work-item, and gives what is then in `out`.
fn result(rig: &Rig, kernel: &mut Kernel, out: &Buffer<i32>) -> Result<Vec<i32>> {
    // SAFETY: the tests set each argument with its type, and their kernels stay within `out`.
    unsafe { rig.queue.nd_range_kernel(kernel, [1], &[])? };
    rig.read(out)
}

fn svm(rig: &Rig, elements: &[i32]) -> Result<Option<Svm<i32>>> {
    let has_svm = rig.device.svm_capabilities().is_ok_and(|kinds| !kinds.is_empty());
    if !has_svm {
        println!("skipped a part: the device has no SVM");
    }
    has_svm.then(|| rig.queue.svm_from(elements)).transpose()
}

/// The program from source, and from its binary as a user would load that.
fn from_source_and_binary(rig: &Rig, source: &str) -> Result<[Program; 2]> {
    let built = rig.context.build_source(source, "")?;
    let binaries = built.binaries()?;
    // SAFETY: this driver has just made the binary.
    let loaded =
        unsafe { rig.context.create_program_with_binary(&[&rig.device], &[&binaries[0]])? };
    loaded.build(&[], "")?;
    Ok([built, loaded])
}

#[test]
fn values_with_the_size_of_a_pointer_are_accepted_whatever_their_type_is_called() -> Result<()> {
    let rig = Rig::real()?;
    let source = "typedef long count; typedef float2 real2; typedef struct { int a, b; } Pair;
        struct Tagged { int a, b; };
        kernel void sum(global int *out, long l, count c, real2 r, Pair p, struct Tagged t) {
            *out = l + c + (int)r.y + p.b + t.b;
        }";
    for program in from_source_and_binary(&rig, source)? {
        let (mut kernel, out) = (program.create_kernel("sum")?, rig.context.zeroed_buffer(1)?);
        kernel.set_arg(0, &out)?;
        kernel.set_arg(1, 1i64)?;
        kernel.set_arg(2, 10i64)?;
        kernel.set_arg(3, [0f32, 100.0])?;
        kernel.set_arg(4, [0, 1000])?;
        kernel.set_arg(5, ArgBytes(bytemuck::bytes_of(&[0, 10000])))?;
        // None of these may disturb what has been set.
        assert_eq!(kernel.set_arg(0, 0x1234usize).unwrap_err().kind(), ErrorKind::Refused);
        for index in 1..=5 {
            assert_eq!(kernel.set_arg(index, &out).unwrap_err().kind(), ErrorKind::Refused);
        }
        assert_eq!(result(&rig, &mut kernel, &out)?, [11111]);
    }
    Ok(())
}

#[test]
fn a_binary_accepts_and_refuses_what_its_source_does() -> Result<()> {
    let rig @ Rig { context, .. } = &Rig::real()?;
    let source =
        "kernel void each(global float4 *p, long v, local int *l, image2d_t i, sampler_t s) {
        *p = read_imagef(i, s, (int2)(v, *l));
    }";
    let buffer = context.zeroed_buffer::<sys::cl_float4>(1)?;
    let image = context.zeroed_image(RGBA8, ImageDesc::new_2d(1, 1))?;
    let sampler = context.create_sampler(false, AddressingMode::CLAMP, FilterMode::NEAREST)?;
    let arguments: [&dyn KernelArg; 5] =
        [&buffer, &0x1234i64, &Local::new::<i64>(1), &image, &sampler];
    for program in from_source_and_binary(rig, source)? {
        let mut kernel = program.create_kernel("each")?;
        for (own_index, argument) in (0..).zip(arguments) {
            let accepting = (0..5).filter(|&index| kernel.set_arg(index, argument).is_ok());
            assert_eq!(accepting.collect::<Vec<_>>(), [own_index]);
        }
    }
    Ok(())
}

#[test]
fn a_sampler_behind_a_typedef_takes_no_integer_and_no_buffer() -> Result<()> {
    let rig = Rig::real()?;
    let mut kernel = rig.kernel("typedef sampler_t hidden; kernel void k(hidden s) {}")?;
    assert_eq!(kernel.set_arg(0, 0x1234usize).unwrap_err().kind(), ErrorKind::Refused);
    let buffer = rig.context.zeroed_buffer::<u8>(1)?;
    assert_eq!(kernel.set_arg(0, &buffer).unwrap_err().kind(), ErrorKind::Refused);
    Ok(())
}

#[test]
fn one_argument_is_taken_on_trust_without_argument_info() -> Result<()> {
    let rig = Rig::real()?;
    let source = "kernel void put(global int *out, long value) { *out = value; }";
    let program = rig.context.create_program_with_source(&[source])?;
    program.build(&[], "-DNO_INFO")?;
    let (mut kernel, out) = (program.create_kernel("put")?, rig.context.zeroed_buffer(1)?);
    kernel.set_arg(0, &out)?;
    // Some drivers give argument info unasked.
    if let Err(error) = kernel.set_arg(1, 1i64) {
        assert_mentions(&error, &["parameter 1", "-cl-kernel-arg-info", "set_arg_unchecked"]);
    }
    // SAFETY: the parameter is a `long`.
    unsafe { kernel.set_arg_unchecked(1, 7i64)? };
    assert_eq!(result(&rig, &mut kernel, &out)?, [7]);
    Ok(())
}

#[test]
fn a_value_of_no_size_is_refused() -> Result<()> {
    let rig = Rig::real()?;
    let mut kernel = rig.kernel("typedef long real; kernel void k(real r) {}")?;
    for empty in [&() as &dyn KernelArg, &[0f32; 0], &ArgBytes(&[])] {
        let error = kernel.set_arg(0, empty).unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::Refused, ErrorCode::INVALID_ARG_SIZE));
    }
    // SAFETY: no size is that of a handle, and the parameter is a value.
    unsafe {
        assert_eq!(kernel.set_args(((),)).unwrap_err().kind(), ErrorKind::Refused);
        assert_eq!(kernel.set_value(0, &()).unwrap_err().kind(), ErrorKind::Refused);
    }
    Ok(())
}

#[test]
fn an_object_of_another_context_is_refused() -> Result<()> {
    let (rig, other) = (Rig::real()?, Rig::real()?);
    let mut kernel = rig.kernel("kernel void k(global int *p, image2d_t i, sampler_t s) {}")?;
    let buffer = other.context.zeroed_buffer::<i32>(1)?;
    let image = other.context.zeroed_image(RGBA8, ImageDesc::new_2d(1, 1))?;
    let sampler = other.context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST)?;
    let shared = svm(&other, &[0])?;
    let mut attempts: Vec<(u32, &dyn KernelArg)> = vec![(0, &buffer), (1, &image), (2, &sampler)];
    attempts.extend(shared.as_ref().map(|shared| (0, shared as _)));
    for (index, argument) in attempts {
        // SAFETY: each is of its parameter's kind.
        let error = unsafe { kernel.set_arg_unchecked(index, argument) }.unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::Refused, ErrorCode::INVALID_CONTEXT));
        assert_mentions(&error, &[&format!("parameter {index}"), "another context"]);
    }
    Ok(())
}

#[test]
fn a_pointer_may_be_optional_or_a_part_of_shared_memory() -> Result<()> {
    let rig = Rig::real()?;
    let (mut kernel, out) = (rig.kernel(PICK)?, rig.context.zeroed_buffer(1)?);
    kernel.set_arg(0, &out)?;
    kernel.set_arg(2, -1)?;
    let five = rig.context.buffer_from(&[5])?;
    for (from, expected) in [(Some(&five), 5), (None, -1), (Some(&five), 5)] {
        kernel.set_arg(1, Nullable(from))?;
        assert_eq!(result(&rig, &mut kernel, &out)?, [expected]);
    }
    if let Some(shared) = svm(&rig, &[6, 7, 8])? {
        for start in [2, 0] {
            kernel.set_arg(1, shared.part(start..))?;
            assert_eq!(result(&rig, &mut kernel, &out)?, [6 + start as i32]);
        }
        assert_eq!(kernel.set_arg(1, shared.part(4..)).unwrap_err().kind(), ErrorKind::Refused);
    }
    Ok(())
}

#[test]
fn a_list_of_arguments_has_any_length() -> Result<()> {
    let rig = Rig::real()?;
    let parameters: String = (0..20).map(|index| format!(", int a{index}")).collect();
    let mut kernel =
        rig.kernel(&format!("kernel void k(global int *out{parameters}) {{ *out = a1 + a19; }}"))?;
    let out = rig.context.zeroed_buffer::<i32>(1)?;
    let mut arguments: Vec<Box<dyn KernelArg>> = vec![Box::new(out.clone())];
    arguments.extend((0..20i32).map(|value| Box::new(value) as _));
    // SAFETY: these are the kernel's types, and it writes one element.
    unsafe { rig.queue.launch(&mut kernel, &arguments, [1])? };
    assert_eq!(rig.read(&out)?, [20]);

    // SAFETY: as above.
    unsafe { rig.queue.launch(&mut kernel, &[&out as &dyn KernelArg, &0, &100], [1])? };
    assert_eq!(rig.read(&out)?, [119]);
    Ok(())
}

#[test]
fn a_type_of_the_users_is_an_argument_with_the_same_checks() -> Result<()> {
    struct Column(Buffer<i32>);

    impl KernelArg for &Column {
        fn set_kernel_arg(&self, slot: ArgSlot<'_>) -> Result<()> {
            slot.set(&self.0)
        }
    }

    struct Unfinished;

    impl KernelArg for Unfinished {}

    let rig = Rig::real()?;
    let (mut kernel, out) = (rig.kernel(PICK)?, Column(rig.context.zeroed_buffer(1)?));
    // SAFETY: these are the kernel's types, and it writes one element.
    unsafe { rig.queue.launch(&mut kernel, (&out, Null, 3), [1])? };
    assert_eq!(rig.read(&out.0)?, [3]);
    assert_mentions(&kernel.set_arg(2, &out).unwrap_err(), &["takes a plain value"]);
    assert_mentions(&kernel.set_arg(2, Unfinished).unwrap_err(), &["set_kernel_arg"]);
    Ok(())
}

#[test]
fn arguments_are_set_by_name() -> Result<()> {
    let rig = Rig::real()?;
    // `step` is also a built-in function, which makes PoCL rename it.
    let mut kernel =
        rig.kernel("kernel void k(int start, int step, global int *out) { *out = start - step; }")?;
    let out = rig.context.zeroed_buffer(1)?;
    kernel.set_arg_by_name("out", &out)?;
    kernel.set_arg_by_name("step", 1)?;
    kernel.set_arg_by_name("start", 10)?;
    assert_eq!(result(&rig, &mut kernel, &out)?, [9]);
    let error = kernel.set_arg_by_name("stop", 1).unwrap_err();
    assert_mentions(&error, &["kernel `k` has no parameter `stop`", "`start`, `step`, `out`"]);
    Ok(())
}

#[test]
fn cleared_arguments_are_let_go_and_must_be_set_again() -> Result<()> {
    let rig = Rig::real()?;
    let (mut kernel, out) = (rig.kernel(PICK)?, rig.context.zeroed_buffer(1)?);
    let before = out.reference_count()?;
    // SAFETY: these are the kernel's types.
    unsafe { kernel.set_args((&out, Null, 3))? };
    assert!(out.reference_count()? > before);
    kernel.clear_args()?;
    assert_eq!(out.reference_count()?, before);

    kernel.set_arg(1, Null)?;
    let error = result(&rig, &mut kernel, &out).unwrap_err();
    assert_eq!(error.code(), ErrorCode::INVALID_KERNEL_ARGS);
    assert!(error.to_string().ends_with("has been set for parameter 0 (`int* out`)"), "{error}");
    kernel.set_arg(0, &out)?;
    kernel.set_arg(2, 4)?;
    assert_eq!(result(&rig, &mut kernel, &out)?, [4]);
    Ok(())
}

#[test]
fn arguments_outlive_a_round_trip_through_a_raw_handle() -> Result<()> {
    let rig = Rig::real()?;
    let (mut kernel, out) = (rig.kernel(PICK)?, rig.context.zeroed_buffer(1)?);
    // SAFETY: these are the kernel's types.
    unsafe { kernel.set_args((&out, &rig.context.buffer_from(&[7; 1 << 16])?, 0))? };
    let raw = kernel.into_raw();
    let _in_the_freed_place = rig.context.buffer_from(&[8; 1 << 16])?;
    // SAFETY: this is the reference that `into_raw` gave.
    let mut kernel = unsafe { Kernel::from_raw(&rig.platform, raw)? };
    assert_eq!(result(&rig, &mut kernel, &out)?, [7]);

    // With no arguments, nothing of ours keeps the kernel's program alive.
    // SAFETY: as above.
    let mut kernel = unsafe { Kernel::from_raw(&rig.platform, rig.kernel(PICK)?.into_raw())? };
    // SAFETY: these are the kernel's types.
    unsafe { kernel.set_args((&out, Null, 9))? };
    assert_eq!(result(&rig, &mut kernel, &out)?, [9]);
    Ok(())
}

#[test]
fn errors_name_the_kernel_and_the_parameter() -> Result<()> {
    let rig = Rig::real()?;
    let program =
        rig.context.build_source(&format!("{PICK} kernel void idle(int unused) {{}}"), "")?;
    let error = program.create_kernel("pikc").unwrap_err();
    assert_eq!(error.code(), ErrorCode::INVALID_KERNEL_NAME);
    assert_mentions(&error, &["no kernel `pikc`", "`pick`", "`idle`"]);

    let mut kernel = program.create_kernel("pick")?;
    assert!(format!("{kernel:?}").starts_with("Kernel(\"pick\", 0x"), "{kernel:?}");
    let error = kernel.set_arg(1, 0usize).unwrap_err();
    assert_mentions(&error, &["parameter 1 (`int* from`) of kernel `pick` takes a pointer"]);
    let error = kernel.set_arg(2, 0u8).unwrap_err();
    assert_mentions(&error, &["parameter 2 (`int fallback`) of kernel `pick`", "take 1 byte"]);
    for argument in [&0 as &dyn KernelArg, &0i64, &Null] {
        let error = kernel.set_arg(3, argument).unwrap_err();
        assert_eq!(error.code(), ErrorCode::INVALID_ARG_INDEX);
        assert_mentions(&error, &["kernel `pick` has no parameter 3: it has 3"]);
    }
    Ok(())
}

#[test]
fn a_failed_launch_gives_the_work_sizes_and_the_limit() -> Result<()> {
    let rig = Rig::real()?;
    let source = "kernel void idle() {}
        __attribute__((reqd_work_group_size(4, 2, 1))) kernel void sized() {}";
    let program = rig.context.build_source(source, "-cl-std=CL1.2")?;
    let (mut idle, mut sized) = (program.create_kernel("idle")?, program.create_kernel("sized")?);
    let most = idle.work_group_size(&rig.device)?;
    // NVIDIA's driver accepts groups beyond the kernel's own limit, up to the device's.
    let wide = rig.device.max_work_group_size()?;
    // SAFETY: the kernels do nothing.
    let launch = |kernel: &mut Kernel, range| unsafe { rig.queue.launch(kernel, (), range) };

    let error = launch(&mut idle, NdRange::new([wide, 2]).with_local([wide, 2])).unwrap_err();
    let sizes = format!("kernel `idle` over [{wide}, 2] work-items in groups of [{wide}, 2]");
    assert_mentions(&error, &[&sizes, &format!("allows this kernel 1 to {most}")]);
    let error = launch(&mut idle, NdRange::new([10, 1]).with_local([4, 1])).unwrap_err();
    assert_mentions(&error, &["10 is not a multiple of 4"]);
    let error = launch(&mut sized, NdRange::new([8, 8]).with_local([8, 1])).unwrap_err();
    assert_mentions(&error, &["kernel `sized`", "requires groups of [4, 2, 1]"]);

    assert_eq!(idle.required_work_group()?, None);
    let range = NdRange::new([8, 8]).or_local(sized.required_work_group()?);
    assert_eq!(range, NdRange::new([8, 8]).with_local([4, 2]));
    assert_eq!(range.or_local(Some([1; 3])), range);
    launch(&mut sized, range)?.wait()
}

#[test]
fn an_image_of_another_type_is_refused_by_the_typed_setter() -> Result<()> {
    let rig = Rig::real()?;
    let mut kernel = rig.kernel("kernel void k(image3d_t volume) {}")?;
    let flat = rig.context.zeroed_image(RGBA8, ImageDesc::new_2d(2, 2))?;
    // SAFETY: the parameter is an image.
    let error = unsafe { kernel.set_image(0, &flat, sys::CL_MEM_OBJECT_IMAGE3D) }.unwrap_err();
    assert_mentions(&error, &["volume", "IMAGE3D, not IMAGE2D"]);
    Ok(())
}
