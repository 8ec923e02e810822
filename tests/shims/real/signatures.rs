//! Rust signatures for kernels that are built at run time.

use clbind_opencl::safe::*;
use clbind_opencl::sys::{cl_float3, cl_float4, cl_int4};

use crate::rig::{RGBA8, Rig, assert_mentions};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pair {
    low: i32,
    high: i32,
}

impl KernelType for Pair {
    const NAME: &'static str = "Pair";
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Metres(f32);

impl KernelType for Metres {
    const NAME: &'static str = "float";
}

#[test]
fn a_typed_kernel_takes_each_kind_of_argument() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let kernel = rig.kernel(
        "typedef struct { int low, high; } Pair;
        kernel void each(global int *out, constant Pair *pairs, global void *nothing, float length,
                        Pair pair, local int *scratch, image2d_t image, sampler_t sampler) {
            scratch[1] = read_imageui(image, sampler, (int2)(0)).x;
            *out += pairs->high + (nothing == 0) + (int)length + pair.low + scratch[1];
        }",
    )?;
    type All = (
        GlobalPtr<i32>,
        GlobalPtr<Pair>,
        GlobalPtr<Untyped>,
        f32,
        Pair,
        LocalPtr<i32>,
        Image,
        Sampler,
    );
    let mut all = kernel.typed::<All>()?;
    let out = context.zeroed_buffer(1)?;
    let pair = Pair { low: 1000, high: 10 };
    let pairs = context.buffer_from(&[pair])?;
    let image = context.image_from(RGBA8, ImageDesc::new_2d(1, 1), &[4u8; 4])?;
    let sampler = context.create_sampler(false, AddressingMode::CLAMP, FilterMode::NEAREST)?;
    let none: Option<&Buffer<u8>> = None;
    // SAFETY: the kernel stays within each of these.
    unsafe {
        let done =
            all.launch(queue, (&out, &pairs, none, 100.0, pair, 2, &image, &sampler), [1])?;
        assert_eq!(queue.read_to_vec(&out, &[&done])?, [1115]);
        all.launch_detached(queue, (&out, &pairs, &pairs, 0.0, pair, 2, &image, &sampler), [1])?;
    }
    assert_eq!(rig.read(&out)?, [1115 + 1014]);
    assert_eq!(all.function_name()?, "each");
    Ok(())
}

#[test]
fn a_type_of_the_users_is_passed_for_a_pointer() -> Result<()> {
    struct Column(Buffer<i32>);

    impl PointerArg<i32> for &Column {
        fn set_pointer_arg(&self, slot: PointerSlot<'_, i32>) -> Result<()> {
            slot.set(&self.0)
        }
    }

    let rig = Rig::real()?;
    let kernel = rig.kernel("kernel void put(global int *out) { *out = 5; }")?;
    let column = Column(rig.context.zeroed_buffer(1)?);
    // SAFETY: the kernel writes one element.
    unsafe { kernel.typed::<(GlobalPtr<i32>,)>()?.launch(&rig.queue, (&column,), [1])? };
    assert_eq!(rig.read(&column.0)?, [5]);
    Ok(())
}

/// The kernels of `program` whose one parameter matches `P`.
fn matching<P: ParameterType>(program: &Program) -> Result<Vec<String>> {
    let typed = program.create_kernels()?.into_iter().filter_map(|it| it.typed::<(P,)>().ok());
    let mut names = typed.map(|kernel| kernel.function_name()).collect::<Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

#[test]
fn each_type_matches_its_own_parameters_alone() -> Result<()> {
    let source = "struct Pair { int low, high; }; struct Other { int a, b; }; enum Mode { A };
        kernel void a_float(float v) {}
        kernel void a_float3(float3 v) {}
        kernel void a_float4(float4 v) {}
        kernel void a_uint(unsigned int v) {}
        kernel void a_long(long v) {}
        kernel void an_enum(enum Mode v) {}
        kernel void a_pair(struct Pair v) {}
        kernel void another(struct Other v) {}
        kernel void floats(global const float *restrict v) {}
        kernel void halves(global half *v) {}
        kernel void pairs(constant struct Pair *v) {}
        kernel void local_floats(local float *v) {}
        kernel void an_image(image2d_t v) {}
        kernel void a_sampler(sampler_t v) {}";
    let program = &Rig::real()?.context.build_source(source, "")?;
    assert_eq!(matching::<f32>(program)?, ["a_float"]);
    assert_eq!(matching::<Metres>(program)?, ["a_float"]);
    assert_eq!(matching::<u32>(program)?, ["a_uint", "an_enum"]);
    assert_eq!(matching::<i64>(program)?, ["a_long"]);
    assert_eq!(matching::<cl_float3>(program)?, ["a_float3", "a_float4"]);
    assert_eq!(matching::<[f32; 4]>(program)?, matching::<cl_float4>(program)?);
    assert_eq!(matching::<[f32; 3]>(program)?, [""; 0]);
    assert_eq!(matching::<cl_int4>(program)?, [""; 0]);
    assert_eq!(matching::<Pair>(program)?, ["a_pair"]);
    assert_eq!(matching::<GlobalPtr<f32>>(program)?, ["floats"]);
    assert_eq!(matching::<GlobalPtr<f64>>(program)?, [""; 0]);
    assert_eq!(matching::<GlobalPtr<u16>>(program)?, ["halves"]);
    assert_eq!(matching::<GlobalPtr<Pair>>(program)?, ["pairs"]);
    assert_eq!(matching::<GlobalPtr<Untyped>>(program)?, ["floats", "halves", "pairs"]);
    assert_eq!(matching::<LocalPtr<f32>>(program)?, ["local_floats"]);
    assert_eq!(matching::<Image>(program)?, ["an_image"]);
    assert_eq!(matching::<Sampler>(program)?, ["a_sampler"]);
    Ok(())
}

#[test]
fn a_signature_that_differs_is_refused_with_the_parameter() -> Result<()> {
    let source = "typedef long count; kernel void scale(global float *y, count n) {}";
    let program = Rig::real()?.context.build_source(source, "")?;
    let kernel = || program.create_kernel("scale");
    kernel()?.typed::<(GlobalPtr<f32>, i64)>()?;

    let error = kernel()?.typed::<(GlobalPtr<f64>, i64)>().unwrap_err();
    assert_mentions(&error, &["parameter 0 (`float* y`) of kernel `scale`", "`double`"]);
    let error = kernel()?.typed::<(GlobalPtr<f32>, GlobalPtr<i64>)>().unwrap_err();
    assert_mentions(&error, &["parameter 1 (`count n`)", "takes a plain value"]);
    let error = kernel()?.typed::<()>().unwrap_err();
    assert_mentions(&error, &["has 2 parameters (`y`, `n`), but the signature has 0"]);

    // The driver has the last word on the size behind a `typedef`, and PoCL 3.1 takes any.
    let takes_four_bytes = kernel()?.set_arg(1, 0i32).is_ok();
    assert_eq!(kernel()?.typed::<(GlobalPtr<f32>, i32)>().is_ok(), takes_four_bytes);
    Ok(())
}
