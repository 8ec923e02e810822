//! What vendors' drivers and headers have, and the registry lacks.

use super::*;

/// NVIDIA's `cl_nv_device_attribute_query` has three more queries than the registry lists.
#[cfg(selected = "CL_DEVICE_WARP_SIZE_NV")]
impl Device {
    /// The number of the PCI bus that the device is on.
    #[doc(alias = "CL_DEVICE_PCI_BUS_ID_NV")]
    #[inline]
    pub fn pci_bus_id_nv(&self) -> Result<u32> {
        // SAFETY: this is the type of the query's result.
        unsafe { self.typed_info(0x4008) }
    }

    /// The device's slot on its PCI bus.
    #[doc(alias = "CL_DEVICE_PCI_SLOT_ID_NV")]
    #[inline]
    pub fn pci_slot_id_nv(&self) -> Result<u32> {
        // SAFETY: this is the type of the query's result.
        unsafe { self.typed_info(0x4009) }
    }

    /// The number of the PCI domain that the device is in.
    #[doc(alias = "CL_DEVICE_PCI_DOMAIN_ID_NV")]
    #[inline]
    pub fn pci_domain_id_nv(&self) -> Result<u32> {
        // SAFETY: this is the type of the query's result.
        unsafe { self.typed_info(0x400A) }
    }
}

/// Where an AMD device is on PCI Express.
#[cfg(selected = "CL_DEVICE_TOPOLOGY_AMD")]
#[doc(alias = "cl_device_topology_amd")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PcieTopologyAmd {
    /// The number of the bus.
    pub bus: u8,
    /// The number of the device on the bus.
    pub device: u8,
    /// The number of the function within the device.
    pub function: u8,
}

/// # The place of AMD's devices on the PCI bus
#[cfg(selected = "CL_DEVICE_TOPOLOGY_AMD")]
impl Device {
    /// [`Self::topology_amd`] as a struct, or `None` if the device is not on PCI Express.
    #[inline]
    pub fn pcie_topology_amd(&self) -> Result<Option<PcieTopologyAmd>> {
        /// `CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD`, with which such a reply starts.
        const PCIE: [u8; 4] = 1u32.to_ne_bytes();
        let reply @ [.., bus, device, function] = self.topology_amd()?;
        Ok(reply.starts_with(&PCIE).then_some(PcieTopologyAmd { bus, device, function }))
    }
}

#[cfg(all(selected = "clCreateContext", selected = "clEnqueueAcquireGLObjects"))]
impl ContextProperties {
    /// Shares with OpenGL on macOS, through what `CGLGetShareGroup` gives.
    ///
    /// # Safety
    ///
    /// The share group must be live when this list is used, and for as long as a context that was
    /// made with it, or any of that context's objects, is in use.
    #[doc(alias = "CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE")]
    #[inline]
    pub unsafe fn cgl_share_group_apple(mut self, share_group: *mut c_void) -> Self {
        self.0.set(0x1000_0000, Vec::from([share_group as u64]));
        self
    }
}
