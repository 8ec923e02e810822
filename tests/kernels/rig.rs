//! The device that the tests run on. `CLBIND_PLATFORM` chooses among several.

use clbind_opencl::safe::{Context, OpenCl, Queue, Result};

pub struct Rig {
    pub context: Context,
    pub queue: Queue,
}

impl Rig {
    pub fn new() -> Result<Self> {
        let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default();
        let device = OpenCl::open()?.find_platform(&wanted)?.default_device()?;
        let context = Context::new(&device)?;
        let queue = context.create_queue(&device)?;
        Ok(Self { context, queue })
    }
}
