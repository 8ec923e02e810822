//! A driver follows whatever it is given for a handle, and retains no argument.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform as StubPlatform, Reply, Stub};

use clbind_tests::{SafeMethod, repository, safe_methods};

use crate::fixture::*;
use crate::heap::allocations_of;

/// The parameters of `every_kind`.
const POINTER: u32 = 0;
const VALUE: u32 = 1;
const LOCAL: u32 = 2;
const IMAGE: u32 = 3;
const SAMPLER: u32 = 4;

fn sampler(f: &Fixture) -> Result<Sampler> {
    f.context.create_sampler(false, AddressingMode::CLAMP, FilterMode::NEAREST)
}

/// The parameters of `every_kind` that accept an argument.
fn accepting(f: &Fixture, argument: impl KernelArg + Copy) -> Result<Vec<u32>> {
    let mut kernel = f.kernel("every_kind")?;
    Ok((POINTER..=SAMPLER + 1).filter(|&index| kernel.set_arg(index, argument).is_ok()).collect())
}

#[test]
fn an_integer_for_a_buffer() {
    on_stub(|f| {
        let mut kernel = f.kernel("scale")?;
        f.refuses("clSetKernelArg", || kernel.set_arg(0, 0x1234usize));
        f.refuses("clSetKernelArg", || unsafe {
            f.queue.launch(&mut kernel, (0x1234usize, 1f32), [1])
        });
        assert_eq!(kernel.set_arg(0, 1u8).unwrap_err().code(), ErrorCode::INVALID_ARG_SIZE);
        Ok(())
    });
}

#[test]
fn each_kind_of_argument_is_accepted_for_its_own_kind_of_parameter_alone() {
    on_stub(|f| {
        assert_eq!(accepting(f, &f.context.zeroed_buffer::<u8>(1)?)?, [POINTER]);
        assert_eq!(accepting(f, &f.queue.svm_from(&[0u8])?)?, [POINTER]);
        assert_eq!(accepting(f, Null)?, [POINTER]);
        assert_eq!(accepting(f, 0x1234usize)?, [VALUE]);
        assert_eq!(accepting(f, Local::new::<usize>(1))?, [LOCAL]);
        assert_eq!(accepting(f, &f.image(1, 1)?)?, [IMAGE]);
        assert_eq!(accepting(f, &sampler(f)?)?, [SAMPLER]);
        Ok(())
    });
}

#[test]
fn nothing_is_taken_for_another_kind_of_handle_where_the_driver_tells_no_types() {
    on(Stub::with_platforms([StubPlatform::new(1, 1)]), |f| {
        assert_eq!(accepting(f, 0x1234usize)?, [0; 0]);
        assert_eq!(accepting(f, &sampler(f)?)?, [0; 0]);
        let buffer = f.context.zeroed_buffer::<u8>(1)?;
        // The stub takes null for an image too, and sees for itself what a memory object is.
        assert_eq!(accepting(f, &buffer)?, [POINTER, IMAGE]);
        Ok(())
    });
}

#[test]
fn nothing_is_taken_for_a_sampler_that_hides_behind_a_typedef() {
    on_stub(|f| {
        f.stub.reply("clGetKernelArgInfo", sys::CL_KERNEL_ARG_TYPE_NAME, Reply::bytes(b"alias\0"));
        assert!(!accepting(f, 0x1234usize)?.contains(&SAMPLER));
        assert!(!accepting(f, &f.context.zeroed_buffer::<u8>(1)?)?.contains(&SAMPLER));
        assert_eq!(accepting(f, &f.image(1, 1)?)?, [IMAGE]);
        Ok(())
    });
}

#[test]
fn an_argument_dropped_between_setting_and_launch() {
    on_stub(|f| {
        let mut kernel = f.kernel("every_kind")?;
        kernel.set_arg(VALUE, 0i64)?;
        kernel.set_arg(LOCAL, Local::new::<i32>(1))?;
        kernel.set_arg(IMAGE, &f.image(1, 1)?)?;
        kernel.set_arg(SAMPLER, &sampler(f)?)?;
        kernel.set_arg(POINTER, &f.context.zeroed_buffer::<i32>(1)?)?;
        unsafe { f.queue.launch(&mut kernel, (), [1])? }.wait()?;

        kernel.set_arg(POINTER, &f.queue.svm_from(&[0i32])?)?;
        let mut copy = kernel.try_clone()?;
        drop(kernel);
        unsafe { f.queue.launch(&mut copy, (), [1])? }.wait()?;
        assert_eq!(f.stub.launches().len(), 2);
        Ok(())
    });
}

#[test]
fn an_argument_is_held_until_the_driver_has_accepted_another() {
    on_stub(|f| {
        let (mut kernel, buffer) = (f.kernel("scale")?, f.context.zeroed_buffer::<f32>(1)?);
        kernel.set_arg(0, &buffer)?;
        f.stub.fail_once_after(0, "clSetKernelArg", sys::CL_OUT_OF_RESOURCES);
        kernel.set_arg(0, &f.context.zeroed_buffer::<f32>(1)?).unwrap_err();
        assert_eq!(f.stub.references(buffer.as_raw()), 2);
        kernel.set_arg(0, Null)?;
        assert_eq!(f.stub.references(buffer.as_raw()), 1);
        Ok(())
    });
}

#[test]
fn a_launch_allocates_nothing() {
    on_stub(|f| {
        let (mut kernel, queue) = (f.kernel("scale")?, &f.queue);
        let (buffer, other) = (f.context.buffer_from(&[0f32])?, f.context.buffer_from(&[0f32])?);
        let svm = queue.svm_from(&[0f32])?;
        let (allocations, launched) = allocations_of(|| unsafe {
            let first = queue.launch(&mut kernel, (&buffer, 2f32), [1])?;
            queue.launch_after(&mut kernel, (&other, 2f32), [1, 1], &[&first])?;
            queue.launch_detached(&mut kernel, (&svm, 2f32), NdRange::new([1]).with_local([1]))
        });
        assert_eq!((allocations, f.stub.launches().len()), (0, 3));
        assert!(allocations_of(|| f.device.name()).0 > 0, "allocations are not counted");
        launched.and_then(|()| queue.finish())
    });
}

#[test]
fn a_launch_makes_an_event_only_when_one_is_wanted() {
    on_stub(|f| {
        let (mut kernel, buffer) = (f.kernel("scale")?, f.context.buffer_from(&[0f32])?);
        unsafe {
            f.queue.launch_detached(&mut kernel, (&buffer, 2f32), [1])?;
            f.queue.launch(&mut kernel, (&buffer, 2f32), [1])?;
        }
        let calls = f.stub.calls_of("clEnqueueNDRangeKernel");
        let wants_event = calls.iter().map(|call| call.arguments().last() != Some(&0));
        assert_eq!(wants_event.collect::<Vec<_>>(), [false, true]);
        Ok(())
    });
}

#[test]
fn a_typed_launch_allocates_nothing() {
    on_stub(|f| {
        let mut kernel = f.kernel("scale")?.typed::<(GlobalPtr<f32>, f32)>()?;
        let (buffer, svm) = (f.context.buffer_from(&[0f32])?, f.queue.svm_from(&[0f32; 2])?);
        let (allocations, launched) = allocations_of(|| unsafe {
            let first = kernel.launch(&f.queue, (&buffer, 2.0), [1])?;
            kernel.launch_after(&f.queue, (svm.part(1..), 2.0), [1], &[&first])?;
            kernel.launch_detached(&f.queue, (None::<&Buffer<f32>>, 2.0), [1])
        });
        assert_eq!((allocations, f.stub.launches().len()), (0, 3));
        launched.and_then(|()| f.queue.finish())
    });
}

#[test]
fn a_probe_that_runs_out_of_memory_does_not_take_a_pointer_for_a_value() {
    on_stub(|f| {
        f.stub.fail("clGetKernelArgInfo", sys::CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
        let mut kernel = f.kernel("every_kind")?;
        f.stub.fail_once_after(0, "clSetKernelArg", sys::CL_OUT_OF_HOST_MEMORY);
        assert_eq!(kind_of(kernel.set_arg(POINTER, 0x1234usize)), ErrorKind::Driver);
        assert_eq!(kind_of(kernel.set_arg(POINTER, 0x1234usize)), ErrorKind::Refused);
        kernel.set_arg(VALUE, 0x1234usize)
    });
}

#[test]
fn names_and_signatures_need_argument_info() {
    on(Stub::with_platforms([StubPlatform::new(1, 1)]), |f| {
        assert_eq!(kind_of(f.kernel("scale")?.arg_index("factor")), ErrorKind::Unsupported);
        let typed = f.kernel("scale")?.typed::<(GlobalPtr<f32>, f32)>();
        assert_eq!(kind_of(typed), ErrorKind::Unsupported);
        // This version has no option that would help.
        let advice = f.kernel("every_kind")?.set_arg(VALUE, 0i64).unwrap_err().to_string();
        assert!(advice.contains("set_arg_unchecked") && !advice.contains("-cl-"), "{advice}");
        Ok(())
    });
}

/// Intel's runtime runs a program's constructors in this process, and no check can prevent it.
#[test]
fn each_way_to_build_says_that_source_is_trusted_code() {
    let methods = safe_methods(&repository().join("generated/src/safe"));
    let is_builder = |method: &&SafeMethod| matches!(&*method.owner, "Context" | "Program");
    for name in ["build_source", "create_program_with_source", "build", "compile", "link_program"] {
        let method =
            methods.iter().find(|method| is_builder(method) && method.name == name).unwrap();
        assert!(method.doc.join(" ").contains("trusted code"), "{name}");
    }
}
