//! The housekeeping that follows a write, and long jobs cut into slices. Each holds the write lock so
//! briefly that a hook can wait for it.

use std::time::{Duration, Instant};

use app::Result;
use rusqlite::Connection;

use super::wipe::Remains;
use super::{SLICE_PAUSE, Store, Writer, connection};

const SLICE: Duration = Duration::from_millis(50);

impl Writer<'_> {
    /// A bounded amount of each chore. It writes the search words of up to `indexed` sessions.
    pub(super) fn tidy(&self, indexed: usize) -> Result<Remains> {
        let clock = self.read_clock()?;
        self.correct_future_times(clock)?;
        self.remove_expired(clock)?;
        if indexed > 0 {
            self.index(indexed)?;
        }
        self.wipe_some()
    }
}

impl Store {
    /// What is left of [`Writer::tidy`] once it is committed.
    pub(super) fn tidy_wal(&self, connection: &Connection, remains: Remains) {
        if !connection::may_empty_wal(self) {
            return;
        }
        connection::keep_wal_small(connection, &self.dir);
        if let Remains::Wal(token) = remains {
            // The next write tries again.
            let _ = self.end_wipe(connection, &token);
        }
    }

    /// Calls `write` for each item, in as many transactions as it takes to let hooks in between. An
    /// error or a kill leaves the earlier ones committed. It does no housekeeping, and does not wait
    /// for the disk. The items are drawn under the lock, so they should be ready.
    pub fn write_in_slices<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&Writer<'_>, T) -> Result<()>,
    ) -> Result<()> {
        let mut items = items.into_iter().peekable();
        if items.peek().is_none() {
            return Ok(());
        }
        let connection = connection::hasty_writer(self)?;
        loop {
            self.transact(&connection, |writer| {
                let end = Instant::now() + SLICE;
                for item in items.by_ref() {
                    write(writer, item)?;
                    if Instant::now() >= end {
                        break;
                    }
                }
                Ok(())
            })?;
            connection::keep_wal_small(&connection, &self.dir);
            if items.peek().is_none() {
                return Ok(());
            }
            std::thread::sleep(SLICE_PAUSE);
        }
    }
}
