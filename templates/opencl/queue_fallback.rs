//! Creates a queue from a list of properties on a platform before OpenCL 2.0, such as macOS.

#![cfg(selected = "clCreateCommandQueueWithProperties")]
#![wants(clCreateCommandQueue)]

use super::*;

impl Context {
    /// Uses `cl_khr_create_command_queue` or else the command of OpenCL 1.0, which takes only flags.
    #[inline]
    pub(super) fn create_queue_by_older_command(
        &self,
        device: &Device,
        properties: &QueueProperties,
    ) -> Result<Queue> {
        #[cfg(selected = "clCreateCommandQueueWithPropertiesKHR")]
        match self.create_command_queue_with_properties_khr(
            device,
            &QueuePropertiesKhr(properties.0.clone()),
        ) {
            Err(error) if error.kind() == ErrorKind::Unsupported => {}
            result => return result,
        }
        let command = "clCreateCommandQueueWithProperties";
        let call = self.handle.begin(command);
        call.object(device)?;
        let flags = match properties.terminated(call)?[..] {
            [] => Some(0),
            [key, flags, 0] if key == u64::from(sys::CL_QUEUE_PROPERTIES) => Some(flags),
            _ => None,
        };
        match flags {
            #[cfg(selected = "clCreateCommandQueue")]
            Some(flags) => self.create_command_queue(device, CommandQueueProperties(flags)),
            _ => Err(self
                .handle
                .driver()
                .support()
                .refusal(command)
                .explained("the older command takes no property but `properties`")),
        }
    }
}
