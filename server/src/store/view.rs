//! One transaction, and the few calls that every query is made of.

use std::cell::RefCell;

use app::Result;
use chrono::{DateTime, Utc};
use rusqlite::{Connection, Params, Row};

use super::failure::OrStorageError;
use super::{Layout, Store};

pub struct View<'a> {
    pub(super) connection: &'a Connection,
    pub(super) store: &'a Store,
    pub(super) layout: Layout,
    /// Whether it is a [`Writer`]'s, which must do nothing slow.
    pub(super) holds_lock: bool,
    now: DateTime<Utc>,
}

impl<'a> View<'a> {
    pub(super) fn new(connection: &'a Connection, store: &'a Store, layout: Layout) -> Self {
        Self {
            connection,
            store,
            layout,
            holds_lock: false,
            now: store.now(),
        }
    }

    pub fn store(&self) -> &Store {
        self.store
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.now
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let rows = self
            .connection
            .prepare_cached(sql)
            .and_then(|mut statement| statement.query_map(params, read)?.collect());
        rows.or_read_error(self.store.dir())
    }

    pub(super) fn column<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Vec<T>> {
        self.rows(sql, params, |row| row.get(0))
    }

    pub(super) fn count(&self, sql: &str, params: impl Params) -> Result<u64> {
        Ok(self
            .column::<i64>(sql, params)?
            .pop()
            .unwrap_or(0)
            .unsigned_abs())
    }

    pub fn meta(&self, key: &str) -> Result<Option<String>> {
        Ok(self
            .column("SELECT value FROM relay_meta WHERE key = ?", [key])?
            .pop())
    }

    /// Differs on one connection whenever another has committed.
    pub(crate) fn data_version(&self) -> Result<i64> {
        Ok(self.column("PRAGMA data_version", [])?.pop().unwrap_or(0))
    }

    /// What SQLite's own check finds wrong with the file; empty for a sound store.
    pub fn damage(&self) -> Result<Vec<String>> {
        let mut findings: Vec<String> = self.column("PRAGMA main.quick_check(5)", [])?;
        findings.retain(|finding| finding != "ok");
        Ok(findings)
    }
}

pub struct Writer<'a> {
    view: View<'a>,
    /// The session written last. Retention spares it, and its search words can wait.
    pub(super) written: RefCell<String>,
}

impl<'a> std::ops::Deref for Writer<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(mut view: View<'a>) -> Self {
        view.holds_lock = true;
        Self {
            view,
            written: RefCell::default(),
        }
    }

    pub(super) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        let changed = self
            .connection
            .prepare_cached(sql)
            .and_then(|mut statement| statement.execute(params));
        changed.or_write_error(self.store.dir())
    }

    pub fn set_meta(&self, key: &str, value: &str) -> Result<()> {
        self.execute("REPLACE INTO relay_meta VALUES (?, ?)", [key, value])
            .map(drop)
    }

    /// Runs `write` so that an error undoes only what it did.
    pub fn attempt<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<Result<T>> {
        self.execute("SAVEPOINT attempt", [])?;
        let result = write();
        if result.is_err() {
            self.execute("ROLLBACK TO attempt", [])?;
        }
        self.execute("RELEASE attempt", [])?;
        Ok(result)
    }

    /// [`View::data_version`], unless this write has changed a row already.
    pub(crate) fn unchanged_version(&self) -> Result<Option<i64>> {
        let is_untouched = self.written.borrow().is_empty();
        is_untouched.then(|| self.data_version()).transpose()
    }
}
