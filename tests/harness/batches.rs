//! A program that halves its batch when memory runs out, and its tests as a user would write them.

use clbind_opencl::safe::*;

const SOURCE: &str =
    "kernel void square(global uint *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";

const SHORTAGES: [ErrorCode; 3] = [
    ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE,
    ErrorCode::OUT_OF_RESOURCES,
    ErrorCode::OUT_OF_HOST_MEMORY,
];

/// Squares each number, as many at a time as the device has room for.
fn squares(device: &Device, numbers: &[u32], mut batch_len: usize) -> Result<Vec<u32>> {
    let context = Context::new(device)?;
    let queue = context.create_queue(device)?;
    let mut kernel = context.build_source(SOURCE, "")?.create_kernel("square")?;
    let mut results = Vec::new();
    while results.len() < numbers.len() {
        let rest = &numbers[results.len()..];
        match square_batch(&context, &queue, &mut kernel, &rest[..batch_len.min(rest.len())]) {
            Ok(batch) => results.extend(batch),
            Err(error) if SHORTAGES.contains(&error.code()) && batch_len > 1 => batch_len /= 2,
            Err(error) => return Err(error),
        }
    }
    Ok(results)
}

fn square_batch(
    context: &Context,
    queue: &Queue,
    kernel: &mut Kernel,
    batch: &[u32],
) -> Result<Vec<u32>> {
    let buffer = context.buffer_from(batch)?;
    // SAFETY: the kernel takes a buffer of `uint`, and stays inside it.
    let done = unsafe { queue.launch(kernel, (&buffer,), [batch.len()])? };
    queue.read_to_vec(&buffer, &[&done])
}

#[forbid(unsafe_code)]
mod tests {
    use clbind_opencl::safe::*;
    use clbind_opencl::testing::Harness;

    use crate::real_device;

    /// Squares 16 numbers, and checks that the result is right and that nothing leaks.
    fn run(harness: &Harness, device: &Device) -> Result<()> {
        let numbers: Vec<u32> = (0..16).collect();
        let results = super::squares(device, &numbers, 16);
        harness.assert_nothing_alive();
        assert_eq!(results?, numbers.iter().map(|number| number * number).collect::<Vec<_>>());
        Ok(())
    }

    fn buffer_sizes(harness: &Harness) -> Vec<u64> {
        harness.calls_of("clCreateBuffer").iter().map(|call| call.argument("size")).collect()
    }

    #[test]
    fn the_batch_is_halved_until_it_fits() -> Result<()> {
        let harness = Harness::open()?;
        harness.fail_when("clCreateBuffer", "size", 17.., ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE);
        run(&harness, &real_device(&harness)?)?;
        assert_eq!(buffer_sizes(&harness), [64, 32, 16, 16, 16, 16]);
        assert_eq!(harness.count("clEnqueueNDRangeKernel"), 4);
        Ok(())
    }

    #[test]
    fn a_shortage_that_shows_only_at_a_launch_repeats_that_batch() -> Result<()> {
        let harness = Harness::open()?;
        harness.fail_nth("clEnqueueNDRangeKernel", 1, ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE);
        harness.fail_nth("clEnqueueNDRangeKernel", 3, ErrorCode::OUT_OF_RESOURCES);
        run(&harness, &real_device(&harness)?)?;
        assert_eq!(buffer_sizes(&harness), [64, 32, 32, 16, 16]);
        Ok(())
    }

    #[test]
    fn it_gives_up_at_one_element_or_on_another_error() -> Result<()> {
        for (code, attempts) in [(ErrorCode::OUT_OF_RESOURCES, 5), (ErrorCode::INVALID_VALUE, 1)] {
            let harness = Harness::open()?;
            harness.fail("clCreateBuffer", code);
            let error = run(&harness, &real_device(&harness)?).unwrap_err();
            assert_eq!((error.command(), error.code()), ("clCreateBuffer", code));
            assert_eq!(harness.count("clCreateBuffer"), attempts);
        }
        Ok(())
    }

    #[test]
    fn it_runs_on_older_versions() -> Result<()> {
        for minor in [1, 2] {
            let harness = Harness::open()?.hide_versions_after(1, minor);
            run(&harness, &real_device(&harness)?)?;
            assert_eq!(harness.count("clCreateCommandQueue"), 1);
        }
        Ok(())
    }

    #[test]
    fn no_failure_gives_a_wrong_result_or_a_leak() -> Result<()> {
        let mut failed = Vec::new();
        for n in 1.. {
            let harness = Harness::open()?;
            let device = real_device(&harness)?;
            harness.fail_nth_of_any(n, ErrorCode::OUT_OF_HOST_MEMORY);
            if let Err(error) = run(&harness, &device) {
                assert_eq!(error.code(), ErrorCode::OUT_OF_HOST_MEMORY, "{error}");
            }
            match harness.calls().iter().find(|call| call.is_injected_failure()) {
                Some(call) => failed.push(call.command()),
                None => break,
            }
        }
        // The calls after the launch depend on how soon the kernel finishes.
        for command in
            ["clCreateContext", "clBuildProgram", "clSetKernelArg", "clEnqueueNDRangeKernel"]
        {
            assert!(failed.contains(&command), "{command} is not in {failed:?}");
        }
        Ok(())
    }
}
