//! Intel's unified shared memory.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Stub;

use super::{arguments, on_stub, with_extension, word};
use crate::rig::{Rig, decoded};

fn with_usm(test: impl FnOnce(&Stub, &Rig) -> Result<()>) -> Result<()> {
    on_stub(with_extension("cl_intel_unified_shared_memory"), test)
}

#[test]
fn each_kind_is_allocated_and_described() -> Result<()> {
    with_usm(|_, Rig { device, context, queue, .. }| {
        use UnifiedSharedMemoryTypeIntel as Kind;
        let none = &MemPropertiesIntel::new();
        for (memory, kind, owner) in [
            (context.host_mem_alloc_intel(none, 3, 64)?, Kind::HOST, None),
            (context.device_mem_alloc_intel(device, none, 3, 64)?, Kind::DEVICE, Some(device)),
            (
                context.shared_mem_alloc_intel(Some(device), none, 3, 64)?,
                Kind::SHARED,
                Some(device),
            ),
            (context.shared_mem_alloc_intel(None, none, 3, 64)?, Kind::SHARED, None),
        ] {
            let memory = memory.copy_from(queue, &[1u16, 2, 3])?;
            assert_eq!(
                (context.mem_alloc_type_intel(&memory)?, memory.as_ptr().addr() % 64),
                (kind, 0)
            );
            assert_eq!(context.mem_alloc_device_intel(&memory)?.as_ref(), owner);
            let size = context.mem_alloc_info_intel_bytes(&memory, sys::CL_MEM_ALLOC_SIZE_INTEL)?;
            assert_eq!(decoded::<usize>(size), 6);
            let seen = memory.view().map(|view| view.to_vec()).ok();
            assert_eq!(seen, (kind != Kind::DEVICE).then(|| vec![1, 2, 3]));
        }
        Ok(())
    })
}

#[test]
fn it_is_filled_set_copied_and_viewed() -> Result<()> {
    with_usm(|_, Rig { context, queue, .. }| {
        let memory = context.host_mem_alloc_intel(&MemPropertiesIntel::new(), 5, 0)?;
        let memory: Usm<u16> = memory.zeroed(queue)?;
        queue.mem_fill_intel(&memory, 7, 1..2, &[])?;
        queue.memset_intel(&memory, 1, 2..3, &[])?;
        assert_eq!(*memory.view()?, [0, 7, 0x101, 0, 0]);

        memory.view()?[0] = 5;
        queue.memcpy_intel(memory.part(3..), memory.part(..2), &[])?;
        let mut seen = vec![0; 5];
        queue.memcpy_intel(&mut seen, &memory, &[])?;
        assert_eq!(seen, [5, 7, 0x101, 5, 7]);
        Ok(())
    })
}

#[test]
fn it_is_migrated_and_passed_to_a_kernel() -> Result<()> {
    with_usm(|stub, rig @ Rig { context, queue, .. }| {
        let memory = context.shared_mem_alloc_intel(None, &MemPropertiesIntel::new(), 4, 0)?;
        let memory: Usm<u32> = memory.zeroed(queue)?;
        queue.migrate_mem_intel(&memory, 1.., MemMigrationFlags::HOST, &[])?;
        let expected = [word(memory.as_ptr()) + 4, 12, sys::CL_MIGRATE_MEM_OBJECT_HOST];
        assert_eq!(arguments(stub, "clEnqueueMigrateMemINTEL")[1..4], expected);

        let mut kernel = rig.kernel("kernel void idle(global uint *values) {}")?;
        // SAFETY: the kernel does nothing.
        unsafe { queue.launch(&mut kernel, (&memory,), [4])?.wait()? };
        assert_eq!(stub.launches()[0].arguments(), [memory.as_ptr().addr().to_ne_bytes()]);
        Ok(())
    })
}

#[test]
fn it_is_copied_without_waiting_and_viewed_in_parts() -> Result<()> {
    with_usm(|stub, Rig { context, queue, .. }| {
        let memory = context.host_mem_alloc_intel(&MemPropertiesIntel::new(), 4, 0)?;
        let memory: Usm<u16> = memory.zeroed(queue)?;
        assert_eq!(stub.count("clEnqueueMemcpyINTEL"), 0, "the zeros came from the host");
        // SAFETY: the slice is a constant.
        unsafe { queue.memcpy_intel_borrowed(memory.part(..1), &[4], &[])? };
        queue.memcpy_intel_async(memory.part(1..2), memory.part(..1), &[])?;
        let mut back = memory.view_range(2..)?;
        assert_eq!(stub.pending(), 2);

        let readers = [memory.read_view(..2)?, memory.read_view(1..2)?];
        back[0] = readers[0][0] + readers[1][0];
        assert_eq!(*back, [8, 0]);
        assert_eq!(memory.view_range(..1).unwrap_err().kind(), ErrorKind::InUse);
        assert_eq!(memory.read_view(3..).unwrap_err().kind(), ErrorKind::InUse);
        Ok(())
    })
}
