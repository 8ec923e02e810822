//! Each owner is one reference, however it was come by.

use std::thread;

use clbind_opencl::safe::*;

use crate::fixture::*;

#[test]
fn a_clone_is_one_reference() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u8>(4)?;
        let clone = buffer.clone();
        assert_eq!(f.stub.references(buffer.as_raw()), 2);
        drop(buffer);
        assert_eq!(f.stub.references(clone.as_raw()), 1);
        Ok(())
    });
}

#[test]
fn a_raw_handle_goes_out_and_comes_back_with_or_without_retaining() {
    on_stub(|f| {
        let raw = Context::new(&f.device)?.into_raw();
        assert_eq!(f.stub.references(raw), 1);
        let retained = unsafe { Context::from_raw_retained(&f.platform, raw)? };
        assert_eq!(f.stub.references(raw), 2);
        assert_eq!(unsafe { Context::from_raw(&f.platform, raw)? }, retained);
        assert_eq!(f.stub.references(raw), 1);
        assert!(unsafe { Context::from_raw(&f.platform, std::ptr::null_mut()) }.is_err());
        Ok(())
    });
}

#[test]
fn an_invented_platform_is_not_found() {
    let stub = clbind_tests::stub::Stub::new();
    assert_eq!(kind_of(open(&stub).platform_from_raw(0x1234 as _)), ErrorKind::NotFound);
    stub.assert_balanced();
}

#[test]
fn a_handle_from_a_query_is_retained() {
    on_stub(|f| {
        let part = f.device.create_sub_devices(&Partition::new().equally(2))?.remove(0);
        let context = Context::new(&part)?;
        let kernel = context.build_source(SOURCE, "")?.create_kernel("scale")?;
        let sub_buffer =
            context.zeroed_buffer::<u8>(8)?.create_sub_buffer(MemFlags::empty(), ..4)?;
        let (program, parent) = (kernel.program()?, sub_buffer.associated_memobject()?.unwrap());
        let (queried_context, devices) = (kernel.context()?, context.devices()?);
        drop((part, context, kernel, sub_buffer));

        assert_eq!(f.stub.references(program.as_raw()), 1);
        assert_eq!(f.stub.references(parent.as_raw()), 1);
        assert_eq!(f.stub.references(queried_context.as_raw()), 1);
        assert_eq!(f.stub.references(devices[0].as_raw()), 2, "the context has one of its own");
        Ok(())
    });
}

#[test]
fn a_query_does_not_revive_a_queue_that_was_dropped() {
    on_stub(|f| {
        let queue = f.context.create_queue(&f.device)?;
        let event = queue.marker(&[])?;
        assert_eq!(event.command_queue()?.as_ref(), Some(&queue));
        drop(queue);
        assert_eq!(event.command_queue()?, None);
        Ok(())
    });
}

#[test]
fn a_failed_link_releases_its_program_once_and_keeps_the_log() {
    on_stub(|f| {
        let program = f.context.create_program_with_source(&[SOURCE])?;
        program.compile(&[], "", &[], &[])?;
        f.stub.fail_links(true);
        let error = f.context.link_program(&[], "", &[&program]).unwrap_err();
        assert_eq!(error.code(), ErrorCode::LINK_PROGRAM_FAILURE);
        assert_eq!(error.build_log(), Some("undefined reference"));
        assert_eq!(f.stub.count("clReleaseProgram"), 1);
        Ok(())
    });
}

#[test]
fn owners_and_guards_are_send_and_sync() {
    macro_rules! shareable {
        ($($type:ty),*) => {{
            fn shareable<T: Send + Sync>() {}
            $(shareable::<$type>();)*
        }};
    }
    shareable!(OpenCl, Platform, Device, Context, Queue, Program, Kernel, Sampler, Error);
    shareable!(Event, UserEvent, Completion, Pending<u8>, Mem, Buffer<u8>, Image, Pipe);
    shareable!(Svm<u8>, Usm<u8>, UsmView<u8>, Mapping<u8>, MappingMut<u8>, ImageMappingMut<u8>);

    on_stub(|f| {
        let (queue, buffer) = (&f.queue, &f.context.zeroed_buffer::<u32>(4)?);
        thread::scope(|scope| {
            for at in 0..4 {
                scope.spawn(move || queue.write_buffer(buffer, at, &[at as u32], &[]).unwrap());
            }
        });
        let mapping = queue.map_buffer(buffer, .., &[])?;
        assert_eq!(thread::spawn(move || mapping.to_vec()).join().unwrap(), [0, 1, 2, 3]);
        Ok(())
    });
}
