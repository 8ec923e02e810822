//! Room for the lists that commands fill.

use super::*;

impl Call {
    /// # Safety
    ///
    /// Zero bytes must be a valid `T`.
    pub(super) unsafe fn zeroed_list<T>(self, len: usize) -> Result<Vec<T>> {
        // SAFETY: as the caller promises.
        let list = unsafe { zeroed_vec(len) };
        list.ok_or_else(|| Error::out_of_memory(self.command(), ErrorKind::Refused))
    }
}
