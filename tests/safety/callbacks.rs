//! A closure runs at most once and is freed at most once, whatever the driver does.

use std::panic::panic_any;
use std::sync::{Arc, Mutex, mpsc};

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Timing;

use crate::fixture::*;

/// What became of a closure.
#[derive(Clone, Default)]
struct History(Arc<Mutex<Vec<&'static str>>>);

/// What the closure owns.
struct Capture(History);

impl History {
    fn note(&self, what: &'static str) {
        self.0.lock().unwrap().push(what);
    }

    fn closure(&self) -> impl Fn() + Send + Sync + 'static {
        let capture = Capture(self.clone());
        move || capture.run()
    }

    fn get(&self) -> Vec<&'static str> {
        self.0.lock().unwrap().clone()
    }
}

impl Capture {
    fn run(&self) {
        self.0.note("ran");
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        self.0.note("freed");
    }
}

/// Checks the history of each kind of closure when its moment has come, and after late callbacks.
fn check_timing(timing: Timing, at_once: &[&str], in_the_end: &[&str]) {
    on_stub(|f| {
        f.stub.time_callbacks(timing);
        let histories: [History; 4] = Default::default();
        let on_event = histories[0].closure();
        f.queue.marker(&[])?.on_complete(move |_| on_event())?;
        f.stub.complete();
        f.context.zeroed_buffer::<u8>(1)?.set_destructor_callback(histories[1].closure())?;
        f.context.build_source(SOURCE, "")?.set_release_callback(histories[2].closure())?;
        Context::new(&f.device)?.set_destructor_callback(histories[3].closure())?;

        assert_eq!(histories.each_ref().map(History::get), [at_once; 4]);
        f.stub.run_callbacks();
        assert_eq!(histories.each_ref().map(History::get), [in_the_end; 4]);
        Ok(())
    });
}

const DONE: &[&str] = &["ran", "freed"];

#[test]
fn a_closure_that_is_called_inline() {
    check_timing(Timing::Inline, DONE, DONE);
}

#[test]
fn a_closure_that_is_called_late() {
    check_timing(Timing::Late, &[], DONE);
}

#[test]
fn a_closure_that_is_called_repeatedly() {
    check_timing(Timing::Repeated, DONE, DONE);
}

#[test]
fn a_closure_that_is_never_called() {
    check_timing(Timing::Never, &[], &[]);
}

#[test]
fn a_closure_that_is_called_before_it_has_been_registered() {
    on_stub(|f| {
        let (history, event) = (History::default(), f.queue.marker(&[])?);
        event.wait()?;
        let closure = history.closure();
        event.on_complete(move |_| closure())?;
        assert_eq!(history.get(), DONE);
        Ok(())
    });
}

#[test]
fn a_closure_that_the_driver_refuses_is_freed() {
    on_stub(|f| {
        let history = History::default();
        f.stub.fail("clSetContextDestructorCallback", sys::CL_OUT_OF_RESOURCES);
        f.context.set_destructor_callback(history.closure()).unwrap_err();
        assert_eq!(history.get(), ["freed"]);
        Ok(())
    });
}

#[test]
fn an_error_handler_runs_any_number_of_times_and_is_freed_with_its_context() {
    on_stub(|f| {
        let (sender, messages) = mpsc::channel();
        let handler: ErrorHandler = Box::new(move |text| sender.send(text.to_owned()).unwrap());
        let context =
            f.platform.create_context(&Default::default(), &[&f.device], Some(handler))?;
        f.stub.report_error(b"", &[]);
        f.stub.report_error(b"\xff", b"details");
        assert_eq!(messages.try_iter().collect::<Vec<_>>(), ["", "\u{fffd}"]);
        assert_eq!(messages.try_recv(), Err(mpsc::TryRecvError::Empty));
        drop(context);
        assert_eq!(messages.try_recv(), Err(mpsc::TryRecvError::Disconnected));
        Ok(())
    });
}

#[test]
fn a_panic_does_not_unwind_into_c() {
    struct PanicsWhenDropped;

    impl Drop for PanicsWhenDropped {
        fn drop(&mut self) {
            panic!("while the payload is dropped");
        }
    }

    on_stub(|f| {
        let (history, event) = (History::default(), f.queue.marker(&[])?);
        let closure = history.closure();
        event.on_complete(move |_| {
            closure();
            panic!("in a callback");
        })?;
        event.on_complete(|_| panic_any(PanicsWhenDropped))?;
        f.queue.finish()?;
        assert_eq!(history.get(), DONE);

        let handler: ErrorHandler = Box::new(|_| panic!("in an error handler"));
        let _context =
            f.platform.create_context(&Default::default(), &[&f.device], Some(handler))?;
        f.stub.report_error("trouble", &[]);
        f.queue.finish()
    });
}

#[test]
fn a_callback_may_enqueue_but_not_block() {
    on_stub(|f| {
        let (sender, outcomes) = mpsc::channel();
        let (queue, buffer) = (f.queue.clone(), f.context.zeroed_buffer::<u8>(1)?);
        let (context, device) = (f.context.clone(), f.device.clone());
        f.queue.marker(&[])?.on_complete(move |_| {
            let fill = queue.fill_buffer(&buffer, 1, .., &[]).unwrap();
            let kinds = [
                kind_of(fill.wait()),
                kind_of(queue.finish()),
                kind_of(queue.read_to_vec(&buffer, &[])),
                kind_of(queue.map_buffer(&buffer, .., &[])),
                kind_of(context.build_source(SOURCE, "")),
                kind_of(context.create_queue(&device)),
                kind_of(Context::new(&device)),
            ];
            fill.on_complete(move |_| sender.send(kinds).unwrap()).unwrap();
        })?;
        f.stub.complete();
        f.stub.complete();
        assert_eq!(outcomes.try_recv(), Ok([ErrorKind::Refused; 7]));
        Ok(())
    });
}
