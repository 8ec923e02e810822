//! A device with a context and a queue, on the real driver or on the stub.

use std::env;
use std::fmt::Debug;
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use clbind_opencl::loader::Api;
use clbind_opencl::safe::*;

/// Names a library to open in place of the system's.
pub const LIBRARY_VARIABLE: &str = "CLBIND_SHIMS_LIBRARY";

pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);

pub struct Rig {
    pub platform: Platform,
    pub device: Device,
    pub context: Context,
    pub queue: Queue,
}

pub fn platform_name() -> String {
    env::var("CLBIND_PLATFORM").unwrap_or_default()
}

pub fn open_path(path: impl AsRef<std::ffi::OsStr>) -> OpenCl {
    // SAFETY: the tests open only implementations of OpenCL.
    unsafe { OpenCl::from_api(Api::open_path(path.as_ref()).unwrap()) }
}

pub fn system() -> OpenCl {
    static SYSTEM: OnceLock<OpenCl> = OnceLock::new();
    let open = || env::var_os(LIBRARY_VARIABLE).map_or_else(|| OpenCl::open().unwrap(), open_path);
    *SYSTEM.get_or_init(open)
}

impl Rig {
    pub fn real() -> Result<Self> {
        Self::on(system().find_platform(&platform_name())?)
    }

    pub fn on(platform: Platform) -> Result<Self> {
        let device = platform.default_device()?;
        let context = Context::new(&device)?;
        let queue = context.create_queue(&device)?;
        Ok(Self { platform, device, context, queue })
    }

    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        self.queue.read_to_vec(buffer, &[])
    }

    /// The kernel of a source that has one.
    pub fn kernel(&self, source: &str) -> Result<Kernel> {
        Ok(self.context.build_source(source, "")?.create_kernels()?.remove(0))
    }

    /// What a call gave, if the platform has this version. Otherwise the error must say why not.
    #[track_caller]
    pub fn since<T: Debug>(&self, major: u32, minor: u32, result: Result<T>) -> Option<T> {
        if self.platform.api_version() >= Version::new(major, minor, 0) {
            return Some(result.unwrap());
        }
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Unsupported);
        None
    }
}

/// What a call gave, if the device has the feature. Otherwise the error must name the command.
#[track_caller]
pub fn optional<T: Debug>(has_feature: bool, command: &str, result: Result<T>) -> Option<T> {
    if has_feature {
        return Some(result.unwrap());
    }
    let error = result.unwrap_err();
    let opening = match error.kind() {
        ErrorKind::Driver => format!("{command} failed with CL_"),
        ErrorKind::Unsupported => format!("{command} was not called"),
        _ => panic!("{error}"),
    };
    assert!(error.to_string().starts_with(&opening), "{error}");
    None
}

/// A closure for a driver to call, and where to see that it did.
pub fn signal() -> (impl FnOnce() + Send + 'static, Receiver<()>) {
    let (sender, receiver) = channel();
    (move || sender.send(()).unwrap(), receiver)
}

#[track_caller]
pub fn receive<T>(receiver: &Receiver<T>) -> T {
    receiver.recv_timeout(Duration::from_secs(60)).expect("the callback runs")
}

/// The value in the bytes of a query.
#[track_caller]
pub fn decoded<T: Pod>(bytes: Vec<u8>) -> T {
    bytemuck::pod_read_unaligned(&bytes)
}

#[track_caller]
pub fn assert_mentions(error: &Error, facts: &[&str]) {
    for fact in facts {
        assert!(error.to_string().contains(fact), "{fact:?} is not in: {error}");
    }
}

/// Runs a test that would otherwise hang when it fails.
#[track_caller]
pub fn without_hanging(test: fn(&Rig) -> Result<()>) -> Result<()> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || sender.send(Rig::real().and_then(|rig| test(&rig))));
    receiver.recv_timeout(Duration::from_secs(60)).expect("the test neither hangs nor panics")
}
