//! The guards that lean on what a driver does, on a real one.

use clbind_opencl::safe::*;

fn context_and_queue() -> Result<(Context, Queue)> {
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default();
    let device = OpenCl::open()?.find_platform(&wanted)?.default_device()?;
    let context = Context::new(&device)?;
    let queue = context.create_queue(&device)?;
    Ok((context, queue))
}

#[test]
fn a_buffer_is_accepted_for_a_pointer_alone_with_or_without_argument_types() -> Result<()> {
    let source = "kernel void f(global int *p, long v, local int *l, sampler_t s) {}";
    let (context, _) = context_and_queue()?;
    let buffer = context.zeroed_buffer::<i32>(1)?;
    for options in ["-cl-kernel-arg-info", "-DNO_TYPES"] {
        let program = context.create_program_with_source(&[source])?;
        program.build(&[], options)?;
        let mut kernel = program.create_kernel("f")?;
        let accepted = [0, 1, 2, 3].map(|index| kernel.set_arg(index, &buffer).is_ok());
        assert_eq!(accepted, [true, false, false, false], "with {options}");
        assert!(kernel.set_arg(0, 0x1234usize).is_err() && kernel.set_arg(3, 0x1234usize).is_err());
    }
    Ok(())
}

#[test]
fn what_a_command_uses_may_be_dropped_while_it_waits_for_a_user_event() -> Result<()> {
    let (context, queue) = context_and_queue()?;
    let (gate, buffer) = (context.create_user_event()?, context.buffer_from(&[7u32; 64])?);
    drop(queue.read_buffer_async(&buffer, 0, vec![0; 64], &[&gate])?);
    let read = queue.read_buffer_async(&buffer, 0, vec![0; 64], &[])?;
    drop((buffer, queue, context));
    gate.set_user_status(ExecutionStatus::COMPLETE)?;
    assert_eq!(read.wait()?, [7; 64]);
    Ok(())
}

#[test]
fn a_user_event_that_is_dropped_fails_a_transfer() -> Result<()> {
    let (context, queue) = context_and_queue()?;
    let (gate, buffer) = (context.create_user_event()?, context.buffer_from(&[7u32; 64])?);
    let read = queue.read_buffer_async(&buffer, 0, vec![0; 64], &[&gate])?;
    drop(gate);
    assert_eq!(read.wait().unwrap_err().kind(), ErrorKind::Driver);
    Ok(())
}

#[test]
fn another_queue_sees_what_was_written_to_a_mapping() -> Result<()> {
    let (context, queue) = context_and_queue()?;
    let (other, buffer) = (context.create_queue(&queue.device()?)?, context.zeroed_buffer(64)?);
    queue.map_buffer_mut(&buffer, .., &[])?.fill(7u32);
    assert_eq!(other.read_to_vec(&buffer, &[])?, [7; 64]);
    Ok(())
}

#[test]
fn queries_give_live_objects_after_their_owners_are_gone() -> Result<()> {
    let (context, queue) = context_and_queue()?;
    let part = context.zeroed_buffer::<u8>(64)?.create_sub_buffer(MemFlags::empty(), ..8)?;
    let event = queue.fill_buffer(&part, 1, .., &[])?;
    event.wait()?;
    drop((context, queue));
    assert_eq!(part.associated_memobject()?.unwrap().size()?, 64);
    drop(part);
    assert_eq!((event.command_queue()?, event.context()?.devices()?.len()), (None, 1));
    Ok(())
}
