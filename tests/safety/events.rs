//! Waiting, awaiting, failed commands and user events.

use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Wake};

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Reply;

use crate::fixture::*;
use crate::heap::{is_watched_vector_freed, watched_vector};

#[test]
fn an_event_is_awaited_with_a_plain_executor() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let work = async {
            f.queue.fill_buffer(&buffer, 7, .., &[])?.await?;
            f.queue.read_buffer_async(&buffer, 0, vec![0; 2], &[])?.await
        };
        let (stub, mut sleeps) = (f.stub, 0);
        let read = block_on(work, || {
            sleeps += 1;
            std::thread::scope(|scope| drop(scope.spawn(|| stub.complete())));
        });
        assert_eq!((read?, sleeps), (vec![7; 2], 2));
        assert!(f.stub.count("clFlush") >= 2, "nothing would have been submitted");
        Ok(())
    });
}

#[test]
fn an_executor_may_poll_from_within_the_callback() {
    struct Task(Mutex<(Completion, Option<Result<()>>)>);

    impl Wake for Task {
        fn wake(self: Arc<Self>) {
            let waker = Arc::clone(&self).into();
            let (future, outcome) = &mut *self.0.lock().unwrap();
            let context = &mut task::Context::from_waker(&waker);
            if let Poll::Ready(result) = std::pin::Pin::new(future).poll(context) {
                *outcome = Some(result);
            }
        }
    }

    on_stub(|f| {
        let task = Arc::new(Task(Mutex::new((f.queue.marker(&[])?.into_future(), None))));
        task.wake_by_ref();
        f.stub.complete();
        task.0.lock().unwrap().1.take().expect("the task has finished")
    });
}

#[test]
fn a_cancelled_future_keeps_its_memory_until_the_transfer_has_run() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let mut future =
            f.queue.read_buffer_async(&buffer, 0, watched_vector(2), &[])?.into_future();
        assert!(
            future.as_mut().poll(&mut task::Context::from_waker(task::Waker::noop())).is_pending()
        );
        drop(future);
        assert!(!is_watched_vector_freed());
        f.stub.complete();
        assert!(is_watched_vector_freed());
        Ok(())
    });
}

#[test]
fn a_failed_command_is_an_error_however_it_is_waited_for() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let read = f.queue.read_buffer_async(&buffer, 0, vec![0; 2], &[])?;
        let errors = [
            block_on(read.event(), || f.stub.abort(sys::CL_OUT_OF_RESOURCES)).unwrap_err(),
            f.queue.map_buffer(&buffer, .., &[read.event()]).unwrap_err(),
            read.wait().unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.code()), [ErrorCode::OUT_OF_RESOURCES; 3]);
        Ok(())
    });
}

#[test]
fn a_complete_status_is_not_taken_for_a_synchronisation_point() {
    on_stub(|f| {
        let (buffer, usm) = (f.context.zeroed_buffer::<u32>(2)?, f.host_usm(&[0])?);
        f.stub.complete_at_once(true);
        let was_waited_for = |event: &Event| {
            assert!(event.is_finished().unwrap());
            f.stub.count("clWaitForEvents") > 0
        };
        assert!(!was_waited_for(&f.queue.marker(&[])?));

        let fill = f.queue.mem_fill_intel(&usm, 1, .., &[])?;
        drop(usm.view()?);
        assert!(was_waited_for(&fill));

        let read = f.queue.read_buffer_async(&buffer, 0, vec![0; 2], &[])?;
        let before = f.stub.count("clWaitForEvents");
        read.wait()?;
        assert_eq!(f.stub.count("clWaitForEvents"), before + 1);
        Ok(())
    });
}

#[test]
fn a_wait_that_ends_before_its_command_gives_no_memory_back() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let read = f.queue.read_buffer_async(&buffer, 0, vec![0; 2], &[])?;
        let running = Reply::bytes(ExecutionStatus::RUNNING.as_raw().to_ne_bytes());
        f.stub.reply("clGetEventInfo", sys::CL_EVENT_COMMAND_EXECUTION_STATUS, running);
        assert_eq!(kind_of(read.wait()), ErrorKind::MalformedReply);
        Ok(())
    });
}

#[test]
fn nothing_but_events_is_released_while_a_user_event_has_no_status() {
    on_stub(|f| {
        let (first, second) = (f.context.create_user_event()?, f.context.create_user_event()?);
        let (queue, buffer) = (f.context.create_queue(&f.device)?, f.context.buffer_from(&[0u8])?);
        let fill = queue.fill_buffer(&buffer, 1, .., &[&first, &second])?;
        drop((queue, buffer));
        let releases =
            || ["clReleaseMemObject", "clReleaseCommandQueue"].map(|it| f.stub.count(it));
        assert_eq!(f.stub.count("clFlush"), 1, "the release would have flushed the queue");

        first.set_user_status(ExecutionStatus::COMPLETE)?;
        second.set_user_status(ExecutionStatus::RUNNING).unwrap_err();
        assert_eq!(releases(), [0, 0]);
        second.set_user_status(ExecutionStatus::COMPLETE)?;
        assert_eq!(releases(), [1, 1]);
        fill.wait()
    });
}

#[test]
fn a_user_event_that_is_dropped_fails_the_commands_that_wait_for_it() {
    on_stub(|f| {
        let (gate, buffer) = (f.context.create_user_event()?, f.context.zeroed_buffer::<u32>(2)?);
        let read = f.queue.read_buffer_async(&buffer, 0, watched_vector(2), &[&gate])?;
        drop(gate);
        let code = read.wait().unwrap_err().code();
        assert_eq!(code, ErrorCode::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        assert!(is_watched_vector_freed());
        Ok(())
    });
}
