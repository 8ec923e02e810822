//! The safe style over a private stub driver.

use std::fmt::Debug;
use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::{self, Poll, Wake};
use std::time::Duration;

use clbind_opencl::loader::Api;
use clbind_opencl::safe::*;
use clbind_tests::stub::Stub;

pub const SOURCE: &str = "
    kernel void scale(global float *values, float factor) {}
    kernel void every_kind(global int *p, long v, local int *l, image2d_t i, sampler_t s) {}";

/// Four bytes a pixel.
pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);

pub fn open(stub: &Stub) -> OpenCl {
    // SAFETY: the stub exports OpenCL's commands.
    unsafe { OpenCl::from_api(Api::open_path(stub.path()).unwrap()) }
}

pub struct Fixture<'a> {
    pub stub: &'a Stub,
    pub platform: Platform,
    pub device: Device,
    pub context: Context,
    pub queue: Queue,
}

impl<'a> Fixture<'a> {
    pub fn new(stub: &'a Stub, platform: Platform) -> Result<Self> {
        let device = platform.default_device()?;
        let context = Context::new(&device)?;
        let queue = context.create_queue(&device)?;
        Ok(Self { stub, platform, device, context, queue })
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        self.context.build_source(SOURCE, "")?.create_kernel(name)
    }

    pub fn image(&self, width: usize, height: usize) -> Result<Image> {
        self.context.zeroed_image(RGBA8, ImageDesc::new_2d(width, height))
    }

    pub fn host_usm(&self, elements: &[u32]) -> Result<Usm<u32>> {
        let memory =
            self.context.host_mem_alloc_intel(&MemPropertiesIntel::new(), elements.len(), 0)?;
        memory.copy_from(&self.queue, elements)
    }

    /// Checks that `attempt` ends in an error of `kind` without `command` reaching the driver.
    #[track_caller]
    pub fn stops<T: Debug>(
        &self,
        kind: ErrorKind,
        command: &str,
        attempt: impl FnOnce() -> Result<T>,
    ) {
        let before = self.stub.count(command);
        let error = attempt().unwrap_err();
        assert_eq!((error.kind(), error.command()), (kind, command), "{error}");
        assert_eq!(self.stub.count(command), before, "the driver was called");
    }

    #[track_caller]
    pub fn refuses<T: Debug>(&self, command: &str, attempt: impl FnOnce() -> Result<T>) {
        self.stops(ErrorKind::Refused, command, attempt);
    }
}

/// Runs `test` on the first platform, and checks that it neither misused the driver nor leaked.
pub fn on(stub: Stub, test: impl FnOnce(&Fixture) -> Result<()>) {
    run_unbalanced(&stub, test);
    stub.assert_balanced();
}

pub fn on_stub(test: impl FnOnce(&Fixture) -> Result<()>) {
    on(Stub::new(), test);
}

/// For a test that leaks on purpose: it must only not misuse the driver.
pub fn leaking(test: impl FnOnce(&Fixture) -> Result<()>) {
    let stub = Stub::new();
    run_unbalanced(&stub, test);
    stub.assert_no_faults();
}

fn run_unbalanced(stub: &Stub, test: impl FnOnce(&Fixture) -> Result<()>) {
    let platform = open(stub).platforms().unwrap().remove(0);
    test(&Fixture::new(stub, platform).unwrap()).unwrap();
    stub.complete();
    stub.run_callbacks();
}

#[track_caller]
pub fn kind_of<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// The plainest executor. It calls `when_idle` each time before it sleeps.
pub fn block_on<F: IntoFuture>(future: F, mut when_idle: impl FnMut()) -> F::Output {
    struct Signal(mpsc::Sender<()>);

    impl Wake for Signal {
        fn wake(self: Arc<Self>) {
            let _ = self.0.send(());
        }
    }

    let (sender, wakes) = mpsc::channel();
    let waker = Arc::new(Signal(sender)).into();
    let mut future = pin!(future.into_future());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut task::Context::from_waker(&waker)) {
            return output;
        }
        when_idle();
        wakes.recv_timeout(Duration::from_secs(20)).expect("the future is woken");
    }
}
