//! Locks on files in `sync/`. The system releases one when its process ends.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use app::{Error, Result};

use super::background::{BRIEF_WAIT, DEADLINE};
use super::problems;
use crate::DataDir;
use crate::system::data_dir;

/// Lets one sync run at a time.
pub(super) const SYNCING: &str = "lock";
/// Held until a sync has stored what it fetched.
pub(super) const FETCHING: &str = "fetching";
pub(super) const POLL: Duration = Duration::from_millis(20);

pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// It needs no write access, and two who ask do not see each other.
    pub fn is_held(dir: &DataDir, name: &str) -> bool {
        let asked = File::open(dir.sync().join(name)).map(|file| file.try_lock_shared());
        matches!(asked, Ok(Err(TryLockError::WouldBlock)))
    }

    /// Outwaits a background sync.
    pub fn wait(dir: &DataDir, name: &str) -> Result<Self> {
        let (path, deadline) = (
            dir.sync().join(name),
            Instant::now() + DEADLINE + BRIEF_WAIT,
        );
        let file = data_dir::private_file().write(true).open(&path);
        let file = file.map_err(|cause| Error::file(&path, cause))?;
        while Instant::now() < deadline {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
                Err(TryLockError::Error(cause)) => return Err(Error::file(&path, cause)),
            }
        }
        Err(problems::busy())
    }
}
