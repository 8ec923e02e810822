//! Makes runs that write to one folder take turns.

use std::fs::File;
use std::path::Path;

/// The system releases the lock when this is dropped or the process dies, and no file remains.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// `None` if the file system has no locks. A single run must still work there.
    #[cfg(unix)]
    pub fn wait_for(folder: &Path) -> Option<Self> {
        use rustix::fs::{FlockOperation, flock};

        let file = File::open(folder).ok()?;
        rustix::io::retry_on_intr(|| flock(&file, FlockOperation::LockExclusive)).ok()?;
        Some(Self { _file: file })
    }

    /// Windows cannot lock a folder, so the lock is a file that nobody else may open.
    #[cfg(windows)]
    pub fn wait_for(folder: &Path) -> Option<Self> {
        use std::os::windows::fs::OpenOptionsExt;

        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
        const ERROR_SHARING_VIOLATION: i32 = 32;

        let mut options = File::options();
        options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        loop {
            match options.open(folder.join(".clbind-lock")) {
                Err(cause) if cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                    std::thread::sleep(std::time::Duration::from_millis(20));
                }
                opened => return opened.ok().map(|file| Self { _file: file }),
            }
        }
    }

    #[cfg(not(any(unix, windows)))]
    pub fn wait_for(_: &Path) -> Option<Self> {
        None
    }
}
