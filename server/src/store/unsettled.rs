//! An index of the few sessions that may wait. Building it reads every session, which a hook has no
//! time for in a large store, so there it is left to `install` or `scan`, and queries do without.

use app::Result;
use rusqlite::Connection;

use super::failure::OrStorageError;
use super::{Layout, Store, View, connection};

const MAX_SESSIONS_IN_A_MIGRATION: i64 = 5000;

impl Layout {
    /// A turn that is unfinished, or the status `handoff`.
    pub(super) fn is_unsettled(self) -> String {
        format!("(relay_turn IS NOT NULL OR {} = 'handoff')", self.status())
    }

    /// Its condition differs with where the status is kept.
    fn unsettled_index(self) -> String {
        format!("relay_unsettled_by_{}", self.mark_columns().0)
    }
}

fn build(connection: &Connection, layout: Layout) -> rusqlite::Result<()> {
    connection.execute_batch(&format!(
        "CREATE INDEX IF NOT EXISTS {} ON sessions(coalesce(relay_project, working_directory), updated_at DESC, id DESC) WHERE {}",
        layout.unsettled_index(),
        layout.is_unsettled()
    ))
}

pub(super) fn build_if_small(connection: &Connection, layout: Layout) -> rusqlite::Result<()> {
    let sql = "SELECT NOT EXISTS (SELECT 1 FROM sessions LIMIT 1 OFFSET ?)";
    match connection.query_row(sql, [MAX_SESSIONS_IN_A_MIGRATION], |row| row.get(0))? {
        true => build(connection, layout),
        false => Ok(()),
    }
}

impl View<'_> {
    /// None if it has not been built.
    pub(super) fn unsettled_index(&self) -> Result<Option<String>> {
        let sql = "SELECT name FROM main.sqlite_schema WHERE name = ?";
        Ok(self.column(sql, [self.layout.unsettled_index()])?.pop())
    }
}

impl Store {
    /// Only in a store that we have written to.
    pub(super) fn build_unsettled_index(&self) -> Result<()> {
        if self.read(|view| Ok(view.layout.ours == 0 || view.unsettled_index()?.is_some()))? {
            return Ok(());
        }
        self.transact(&connection::hasty_writer(self)?, |writer| {
            build(writer.connection, writer.layout).or_write_error(&self.dir)
        })
    }
}
