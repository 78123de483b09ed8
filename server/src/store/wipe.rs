//! Wiping a deleted session's text from the files. SQLite zeroes what we delete, but earlier versions
//! linger in the WAL, and in free pages that another program left. The steps are short, and the store
//! notes which is next, so any later write finishes what a kill interrupted.

use std::time::{Duration, Instant};

use app::Result;
use rusqlite::Connection;

use super::failure::OrStorageError;
use super::{LOCK_WAIT, SLICE_PAUSE, Store, View, Writer, connection};

const KEY: &str = "wipe";
/// The free pages are being taken up by rows of zeros.
const FILLING: &str = "filling";
/// Those rows are being removed. Any other value means that only the WAL is left.
const DRAINING: &str = "draining";
const BYTES_PER_STEP: u64 = 2 << 20;
/// A store this small is rebuilt within one step's time, which also clears the unused parts of pages.
const MAX_REBUILT_BYTES: u64 = 8 << 20;
/// Emptying the WAL keeps writers out while it waits for readers.
const READER_WAIT: Duration = Duration::from_millis(100);

pub(super) enum Remains {
    Nothing,
    Pages,
    /// With a value that tells this wipe from one that begins meanwhile.
    Wal(String),
}

impl View<'_> {
    pub(super) fn free_bytes(&self) -> Result<u64> {
        Ok(self.count("PRAGMA freelist_count", [])? * self.count("PRAGMA page_size", [])?)
    }

    fn file_bytes(&self) -> Result<u64> {
        Ok(self.count("PRAGMA page_count", [])? * self.count("PRAGMA page_size", [])?)
    }
}

impl Writer<'_> {
    pub(super) fn begin_wipe(&self) -> Result<()> {
        self.set_meta(KEY, FILLING)
    }

    /// Takes one step of a wipe, if one is under way.
    pub(super) fn wipe_some(&self) -> Result<Remains> {
        let Some(stage) = self.meta(KEY)? else {
            return Ok(Remains::Nothing);
        };
        if stage != FILLING && stage != DRAINING {
            return Ok(Remains::Wal(stage));
        }
        self.execute("CREATE TABLE IF NOT EXISTS relay_filler (zeros BLOB)", [])?;
        if stage == FILLING {
            let bytes = self.free_bytes()?.min(BYTES_PER_STEP);
            self.execute(
                "INSERT INTO relay_filler VALUES (zeroblob(?))",
                [bytes as i64],
            )?;
            if self.free_bytes()? > 0 {
                return Ok(Remains::Pages);
            }
            self.set_meta(KEY, DRAINING)?;
        }
        let remove_one =
            "DELETE FROM relay_filler WHERE rowid = (SELECT max(rowid) FROM relay_filler)";
        self.execute(remove_one, [])?;
        if self.count("SELECT EXISTS (SELECT 1 FROM relay_filler)", [])? > 0 {
            return Ok(Remains::Pages);
        }
        self.execute("DROP TABLE relay_filler", [])?;
        let token = uuid::Uuid::new_v4().to_string();
        self.set_meta(KEY, &token)?;
        Ok(Remains::Wal(token))
    }
}

impl Store {
    /// Finishes a wipe that is under way, and says whether nothing remains.
    pub(crate) fn finish_wipe(&self) -> Result<bool> {
        let (is_begun, bytes) =
            self.read(|view| Ok((view.meta(KEY)?.is_some(), view.file_bytes()?)))?;
        if !is_begun {
            return Ok(true);
        }
        let connection = connection::writer(self)?;
        if bytes <= MAX_REBUILT_BYTES {
            connection::until(self.deadline(), || connection.execute_batch("VACUUM"))
                .or_write_error(&self.dir)?;
        }
        let token = loop {
            match self.transact(&connection, |writer| writer.wipe_some())? {
                Remains::Nothing => return Ok(true),
                Remains::Wal(token) => break token,
                Remains::Pages => connection::keep_wal_small(&connection, &self.dir),
            }
            std::thread::sleep(SLICE_PAUSE);
        };
        connection
            .busy_timeout(READER_WAIT)
            .or_write_error(&self.dir)?;
        let deadline = Instant::now() + LOCK_WAIT;
        while !self.end_wipe(&connection, &token)? {
            if Instant::now() >= deadline {
                return Ok(false);
            }
            std::thread::sleep(SLICE_PAUSE);
        }
        Ok(true)
    }

    /// Says whether readers let the WAL be emptied.
    pub(super) fn end_wipe(&self, connection: &Connection, token: &str) -> Result<bool> {
        let is_empty = connection::empty_wal(connection).or_write_error(&self.dir)?;
        if is_empty {
            let sql = "DELETE FROM relay_meta WHERE key = ? AND value = ?";
            self.transact(connection, |writer| writer.execute(sql, [KEY, token]))?;
        }
        Ok(is_empty)
    }
}
