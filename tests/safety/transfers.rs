//! Owned memory stays in place while the driver uses it, and comes back or is freed afterwards.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::fixture::*;

#[test]
fn memory_that_is_held_inline_is_filled_wherever_the_transfer_moves() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[1u32, 2, 3])?;
        let moved = Box::new(f.queue.read_buffer_owned(&buffer, 0, [0; 3], &[]));
        assert_eq!(block_on(*moved, || f.stub.complete())?, [1, 2, 3]);
        Ok(())
    });
}

#[test]
fn memory_is_asked_for_its_slice_once() {
    struct Shrinking(Vec<u32>);

    impl AsMut<[u32]> for Shrinking {
        fn as_mut(&mut self) -> &mut [u32] {
            self.0 = vec![0; self.0.len() / 2];
            &mut self.0
        }
    }

    on_stub(|f| {
        let buffer = f.context.buffer_from(&[7u32; 4])?;
        let read = f.queue.read_buffer_owned(&buffer, 0, Shrinking(vec![0; 8]), &[]);
        assert_eq!(read.wait()?.0, [7; 4]);
        Ok(())
    });
}

#[test]
fn a_dropped_transfer_keeps_its_memory_until_it_has_run() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let memory: Arc<[u32]> = Arc::new([1]);
        drop(f.queue.write_buffer_owned(&buffer, 0, Arc::clone(&memory), &[]));
        drop(f.queue.write_buffer_owned(&buffer, 1, f.queue.pinned_from(&[2])?, &[]));
        assert_eq!(f.stub.count("clEnqueueUnmapMemObject"), 0);
        drop(f.queue.write_buffer_owned(&buffer, 0, Arc::clone(&memory), &[]));
        assert_eq!(Arc::strong_count(&memory), 2);
        f.stub.complete();
        assert_eq!((Arc::strong_count(&memory), f.stub.count("clEnqueueUnmapMemObject")), (1, 1));
        assert_eq!(f.queue.read_to_vec(&buffer, &[])?, [1, 2]);
        Ok(())
    });
}

#[test]
fn memory_comes_back_however_the_transfer_fails() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(1)?;
        let write = || f.queue.write_buffer_owned(&buffer, 0, [5], &[]);
        let (sender, receiver) = mpsc::channel();
        let send = move |outcome| sender.send(outcome).unwrap();

        f.stub.fail("clEnqueueWriteBuffer", sys::CL_OUT_OF_RESOURCES);
        send(write().wait_or_reclaim());
        write().on_complete(send.clone())?;
        f.stub.recover();
        write().on_complete(send.clone())?;
        let waited_for = write();
        let pending = f.queue.write_buffer_async(&buffer, 0, vec![6], &[])?;
        f.stub.abort(sys::CL_OUT_OF_RESOURCES);
        send(waited_for.wait_or_reclaim());

        let failures = receiver.try_iter().map(Result::unwrap_err);
        let failures: Vec<_> =
            failures.map(|failed| (failed.error.code(), failed.memory)).collect();
        assert_eq!(failures, [(ErrorCode::OUT_OF_RESOURCES, Some([5])); 4]);
        assert_eq!(pending.wait_or_reclaim().unwrap_err().memory, Some(vec![6]));
        Ok(())
    });
}

#[test]
fn memory_does_not_come_back_while_the_driver_may_use_it() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(1)?;
        let memory: Arc<[u32]> = Arc::new([1]);
        let write = f.queue.write_buffer_owned(&buffer, 0, Arc::clone(&memory), &[]);
        f.stub.fail("clWaitForEvents", sys::CL_OUT_OF_HOST_MEMORY);
        assert_eq!(write.wait_or_reclaim().unwrap_err().memory, None);
        f.stub.recover();
        assert_eq!(Arc::strong_count(&memory), 2);
        f.stub.complete();
        assert_eq!(Arc::strong_count(&memory), 1);
        Ok(())
    });
}

#[test]
fn pinned_memory_stays_mapped_while_a_part_lives_and_joins_only_its_own() {
    on_stub(|f| {
        let mut front = f.queue.pinned_from(&[1u8, 2, 3])?;
        assert!(catch_unwind(AssertUnwindSafe(|| front.split_off(4))).is_err());
        let mut back = front.split_off(1);
        assert!(back.unsplit(f.queue.pinned_from(&[4])?).is_err());
        drop(front);
        f.stub.complete();
        assert_eq!((&*back, f.stub.count("clEnqueueUnmapMemObject")), (&[2, 3][..], 1));
        Ok(())
    });
}

#[test]
fn a_mapping_that_was_made_pinned_still_claims_its_bytes() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[1u8, 2])?;
        let pinned = Pinned::from(f.queue.map_buffer_mut(&buffer, 1.., &[])?);
        let refused = f.queue.read_buffer_owned(&buffer, 1, pinned, &[]);
        let failed = refused.wait_or_reclaim().unwrap_err();
        assert_eq!(failed.error.kind(), ErrorKind::InUse);
        f.queue.read_buffer_owned(&buffer, 0, failed.memory.unwrap(), &[]).wait()?;
        assert_eq!(f.queue.read_to_vec(&buffer, &[])?, [1, 1]);
        Ok(())
    });
}

#[test]
fn a_mapping_that_is_dropped_early_is_unmapped_after_its_map() {
    on_stub(|f| {
        let any_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let unordered = f.context.create_command_queue(&f.device, any_order)?;
        let buffer = f.context.buffer_from(&[1u32])?;
        drop(unordered.map_buffer_mut_async(&buffer, .., &[])?);
        assert_eq!(f.stub.pending(), 2);
        unordered.fill_buffer(&buffer, 2, .., &[])?.wait()?;
        assert_eq!(f.stub.pending(), 0);
        let mapping = block_on(f.queue.map_buffer_async(&buffer, .., &[])?, || f.stub.complete())?;
        assert_eq!(*mapping, [2]);
        Ok(())
    });
}
