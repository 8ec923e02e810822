//! Shared virtual memory. On a device that has none, each test sees the allocation fail.

use clbind_opencl::safe::*;

use crate::rig::{Rig, optional};

fn shared(rig: &Rig, elements: &[u32]) -> Option<Svm<u32>> {
    let has_svm = rig.device.svm_capabilities().is_ok_and(|kinds| !kinds.is_empty());
    optional(has_svm, "clSVMAlloc", rig.queue.svm_from(elements))
}

#[test]
fn a_kernel_and_the_host_see_each_others_writes() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::real()?;
    let Some(values) = shared(rig, &[1, 2, 3]) else { return Ok(()) };
    let mut tail = queue.svm_map_mut(&values, 1.., &[])?;
    assert_eq!(tail.as_ptr(), values.as_ptr().wrapping_add(1));
    tail[1] = 30;
    let unmapped = tail.unmap()?;

    let mut kernel =
        rig.kernel("kernel void twice(global uint *v) { v[get_global_id(0)] *= 2; }")?;
    // SAFETY: the kernel stays inside the values, which are mapped only behind it.
    let doubled = unsafe { queue.launch_after(&mut kernel, (&values,), [3], &[&unmapped])? };
    assert_eq!(*queue.svm_map(&values, .., &[&doubled])?, [2, 4, 60]);
    Ok(())
}

#[test]
fn it_is_filled_and_copied_in_parts() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let Some(source) = shared(rig, &[1, 2, 3, 4]) else { return Ok(()) };
    let target = context.svm_alloc::<u32>(SvmMemFlags::READ_WRITE, 6, 64)?.zeroed(queue)?;
    assert_eq!((target.len(), target.as_ptr().addr() % 64), (6, 0));

    let filled = queue.svm_mem_fill(&target, 9, 4..5, &[])?;
    queue.svm_memcpy(target.part(1..3), source.part(2..), &[&filled])?;
    queue.svm_memcpy(target.part(5..), &[7], &[])?;
    let mut seen = [0; 6];
    queue.svm_memcpy(&mut seen, &target, &[])?;
    assert_eq!(seen, [0, 3, 4, 0, 9, 7]);
    Ok(())
}

#[test]
fn migration_keeps_the_contents() -> Result<()> {
    let rig @ Rig { queue, .. } = &Rig::real()?;
    let Some(values) = shared(rig, &[1, 2]) else { return Ok(()) };
    let moved = queue.svm_migrate_mem(&[&values], MemMigrationFlags::empty(), &[]);
    if let Some(moved) = rig.since(2, 1, moved) {
        assert_eq!(*queue.svm_map(&values, .., &[&moved])?, [1, 2]);
    }
    Ok(())
}

#[test]
fn elements_are_aligned_beyond_what_the_driver_offers() -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C, align(4096))]
    struct Page([u8; 4096]);
    // SAFETY: it is bytes, with no padding.
    unsafe impl bytemuck::Zeroable for Page {}
    // SAFETY: as above.
    unsafe impl Pod for Page {}

    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let pages = [Page([1; 4096]), Page([2; 4096])];
    assert!(*queue.pinned_from(&pages)? == pages);
    let Some(_) = shared(rig, &[0]) else { return Ok(()) };
    assert!(*queue.svm_map(&queue.svm_from(&pages)?, .., &[])? == pages);
    let asked = context.svm_alloc::<Page>(SvmMemFlags::empty(), 1, 4096)?.zeroed(queue)?;
    assert!(*queue.svm_map(&asked.view_as::<u64>()?, .., &[])? == [0; 512]);
    Ok(())
}

#[test]
fn it_is_copied_and_mapped_without_waiting() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let Some(values) = shared(rig, &[1, 2, 0, 0, 0, 0, 0]) else { return Ok(()) };
    let gate = context.create_user_event()?;
    queue.svm_memcpy_async(values.part(2..4), values.part(..2), &[&gate])?;
    // SAFETY: the slice is a constant.
    unsafe { queue.svm_memcpy_borrowed(values.part(4..5), &[5], &[])? };
    let fifth = queue.svm_map_mut_async(&values, 4..5, &[])?;
    let sixth = queue.svm_map_invalidate_async(&values, 5..6, &[])?;
    gate.set_user_status(ExecutionStatus::COMPLETE)?;

    let mut fifth = fifth.wait()?;
    sixth.wait()?.copy_from(&[6])?;
    queue.svm_map_invalidate(&values, 6.., &[])?.copy_from(&[7])?;
    fifth[0] *= 10;
    drop(fifth);
    let all = queue.svm_map_async(&values, .., &[])?.wait()?;
    assert_eq!(*queue.svm_map(&values, 1..3, &[])?, [2, 1]);
    assert_eq!(*all, [1, 2, 1, 2, 50, 6, 7]);
    Ok(())
}
