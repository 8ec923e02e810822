//! Keeps a kernel's arguments alive, which the driver does not do.
//!
//! The arguments belong to the driver's kernel, not to one [`Kernel`]. So all wrappers of one raw
//! handle share them, and they stay after the last wrapper while raw code has a reference.

use std::collections::BTreeMap;

use super::*;

/// A reference that keeps one argument alive.
pub(super) enum Held {
    Mem(Owned<sys::_cl_mem>),
    #[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
    Sampler(Owned<sys::_cl_sampler>),
    Shared(Arc<Allocation>),
}

impl Held {
    #[inline]
    fn share(&self, call: Call) -> Result<Self> {
        Ok(match self {
            Self::Mem(handle) => Self::Mem(handle.share(call)?),
            #[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
            Self::Sampler(handle) => Self::Sampler(handle.share(call)?),
            Self::Shared(allocation) => Self::Shared(Arc::clone(allocation)),
        })
    }
}

/// What one parameter holds.
#[derive(Default)]
struct Slot {
    /// The address of what `held` keeps alive, `UNSET` or `NULL`. Setting the same object again
    /// reads only this, and takes no lock.
    identity: AtomicUsize,
    held: Mutex<Option<Held>>,
}

const UNSET: usize = 0;
const NULL: usize = usize::MAX;

/// The arguments of one of the driver's kernels.
struct Entry {
    slots: Arc<[Slot]>,
    /// How many [`Kernel`]s have its handle.
    wrappers: usize,
    /// Whether raw code may have a reference of its own.
    is_exported: bool,
    /// A reference that outlives the last wrapper, to see when raw code has released the kernel.
    watcher: Option<Arc<Owned<sys::_cl_kernel>>>,
}

/// Every live kernel. The driver is never called under this lock, and setting an argument or
/// launching does not take it.
struct Kernels {
    by_address: BTreeMap<usize, Entry>,
    /// The addresses of the entries that have had a watcher, in the order of their next check.
    watched: VecDeque<usize>,
}

// A static is never dropped, and `ManuallyDrop` spares the compiler making the code for that.
static KERNELS: ManuallyDrop<Mutex<Kernels>> = ManuallyDrop::new(Mutex::new(Kernels {
    by_address: BTreeMap::new(),
    watched: VecDeque::new(),
}));

/// One wrapper's share in the arguments of a kernel.
pub(super) struct HeldArguments(Arc<[Slot]>);

impl HeldArguments {
    /// Holds nothing, and is known to no other wrapper.
    #[inline]
    pub(super) fn none() -> Self {
        Self(Arc::new([]))
    }

    /// For a kernel that the driver has just made.
    #[inline]
    pub(super) fn of_new(kernel: &Owned<sys::_cl_kernel>, count: usize) -> Self {
        release_abandoned();
        let entry = Entry::new(count);
        let slots = Arc::clone(&entry.slots);
        let _outdated = lock(&KERNELS).by_address.insert(kernel.raw() as usize, entry);
        Self(slots)
    }

    /// For a kernel that comes from raw code, and may have had a wrapper before.
    #[inline]
    pub(super) fn of_imported(kernel: &Owned<sys::_cl_kernel>, count: usize) -> Self {
        let mut kernels = lock(&KERNELS);
        let entry = kernels.by_address.entry(kernel.raw() as usize);
        let entry = entry.and_modify(|entry| entry.wrappers += 1);
        let entry = entry.or_insert_with(|| Entry::new(count));
        let arguments = Self(Arc::clone(&entry.slots));
        let watcher = entry.watcher.take();
        drop(kernels);
        drop(watcher);
        arguments.set_exported(kernel, !is_only_reference(kernel));
        arguments
    }

    /// Notes whether raw code may have a reference to the kernel.
    #[inline]
    pub(super) fn set_exported(&self, kernel: &Owned<sys::_cl_kernel>, is_exported: bool) {
        if let Some(entry) = lock(&KERNELS).entry(kernel, self) {
            entry.is_exported = is_exported;
        }
    }

    /// Ends this wrapper's share. It must be called before the wrapper's reference is released,
    /// since another kernel may then get the same address.
    #[inline]
    pub(super) fn leave(&self, kernel: &Owned<sys::_cl_kernel>) {
        release_abandoned();
        let address = kernel.raw() as usize;
        let mut watcher = None;
        let mut kernels = lock(&KERNELS);
        let Some(entry) = kernels.entry(kernel, self) else { return };
        if entry.wrappers == 1 && entry.is_exported {
            drop(kernels);
            if !is_only_reference(kernel) {
                // With no reference to watch the kernel by, its arguments must stay for good.
                let call = kernel.begin("clRetainKernel");
                let Ok(reference) = kernel.share(call) else { return };
                watcher = Some(Arc::new(reference));
            }
            kernels = lock(&KERNELS);
        }
        let Some(entry) = kernels.entry(kernel, self) else { return };
        entry.wrappers -= 1;
        if entry.wrappers == 0 && watcher.is_some() && self.holds_any() {
            entry.watcher = watcher.take();
            kernels.watched.push_back(address);
        } else if entry.wrappers == 0 {
            // `self` keeps the arguments from being released under the lock.
            kernels.by_address.remove(&address);
        }
    }

    /// Whether the parameter holds the object at this address.
    #[inline]
    pub(super) fn holds(&self, index: u32, identity: usize) -> bool {
        let slot = self.0.get(index as usize);
        slot.is_some_and(|slot| slot.identity.load(Ordering::Relaxed) == identity)
    }

    /// Whether the parameter has been given neither an object nor null.
    #[inline]
    pub(super) fn is_unset(&self, index: u32) -> bool {
        self.holds(index, UNSET)
    }

    /// Holds the object at the address `identity`, which the driver has accepted for the parameter.
    #[inline]
    pub(super) fn hold(&self, index: u32, identity: usize, held: Held) {
        self.replace(index, identity, Some(held));
    }

    /// Lets go of what the parameter held, now that the driver has set it to null.
    #[inline]
    pub(super) fn hold_null(&self, index: u32) {
        if !self.holds(index, NULL) {
            self.replace(index, NULL, None);
        }
    }

    /// Holds all that `original` holds.
    #[inline]
    pub(super) fn copy_from(&self, original: &Self, call: Call) -> Result<()> {
        for (index, slot) in (0..).zip(original.0.iter()) {
            let held = lock(&slot.held).as_ref().map(|held| held.share(call)).transpose()?;
            self.replace(index, slot.identity.load(Ordering::Relaxed), held);
        }
        Ok(())
    }

    /// Another reference to each argument that is held now.
    #[inline]
    pub(super) fn share_all(&self, call: Call) -> Result<Vec<Held>> {
        let mut shared = Vec::new();
        for slot in self.0.iter() {
            shared.extend(lock(&slot.held).as_ref().map(|held| held.share(call)).transpose()?);
        }
        Ok(shared)
    }

    #[inline]
    fn replace(&self, index: u32, identity: usize, held: Option<Held>) {
        let slot = &self.0[index as usize];
        slot.identity.store(identity, Ordering::Relaxed);
        // The earlier argument is released after the lock, since that may run a callback.
        let _earlier = std::mem::replace(&mut *lock(&slot.held), held);
    }

    #[inline]
    fn holds_any(&self) -> bool {
        self.0.iter().any(|slot| !matches!(slot.identity.load(Ordering::Relaxed), UNSET | NULL))
    }
}

impl Entry {
    #[inline]
    fn new(count: usize) -> Self {
        let slots = (0..count).map(|_| Slot::default()).collect();
        Self { slots, wrappers: 1, is_exported: false, watcher: None }
    }
}

impl Kernels {
    #[inline]
    fn entry(
        &mut self,
        kernel: &Owned<sys::_cl_kernel>,
        arguments: &HeldArguments,
    ) -> Option<&mut Entry> {
        let entry = self.by_address.get_mut(&(kernel.raw() as usize))?;
        Arc::ptr_eq(&entry.slots, &arguments.0).then_some(entry)
    }

    #[inline]
    fn watcher(&self, address: usize) -> Option<&Arc<Owned<sys::_cl_kernel>>> {
        self.by_address.get(&address)?.watcher.as_ref()
    }
}

/// Frees the kernels that raw code has released, with their arguments. OpenCL has no callback for
/// that, so each call checks two: more than one call of `leave` can add.
#[inline]
fn release_abandoned() {
    for _ in 0..2 {
        let mut kernels = lock(&KERNELS);
        let Some(address) = kernels.watched.pop_front() else { return };
        let Some(watcher) = kernels.watcher(address).cloned() else { continue };
        drop(kernels);

        let is_abandoned = is_only_reference(&watcher);
        let mut kernels = lock(&KERNELS);
        let is_current = kernels.watcher(address).is_some_and(|own| Arc::ptr_eq(own, &watcher));
        let mut abandoned = None;
        if is_current && is_abandoned {
            abandoned = kernels.by_address.remove(&address);
        } else if is_current {
            kernels.watched.push_back(address);
        }
        drop(kernels);
        drop(watcher);
        drop(abandoned);
    }
}

/// A count of one cannot change under its owner. A driver that gives no count is taken to have more.
#[inline]
fn is_only_reference(kernel: &Owned<sys::_cl_kernel>) -> bool {
    let api = kernel.driver().api();
    // SAFETY: the kernel is live, and this query gives a `cl_uint`.
    let count = unsafe {
        u32::fetch(kernel.begin("clGetKernelInfo"), |capacity, out, written: &mut usize| {
            api.clGetKernelInfo(
                kernel.raw(),
                sys::CL_KERNEL_REFERENCE_COUNT,
                capacity,
                out,
                written,
            )
        })
    };
    matches!(count, Ok(1))
}
