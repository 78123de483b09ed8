//! Reading sessions from one snapshot of the store.

mod lookup;
mod rows;

use app::api::{Detail, History, List, Paging};
use app::session::{AUTOMATIC_SUMMARY, Brief, Update};
use app::{Result, Session, Timestamp};
use chrono::{DateTime, Utc};
use rusqlite::{Connection, Params, Row, params};

use self::rows::status_from;
pub(super) use self::rows::{IS_RUN, MACHINE, has_work};
use super::failure::OrStorageError;
use super::{Layout, Store};

/// How the CLI names a session: by the agent's own ID.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SessionRef {
    pub id: String,
    pub provider: Option<String>,
}

impl From<&Session> for SessionRef {
    fn from(session: &Session) -> Self {
        Self {
            id: session.provider_session_id.clone(),
            provider: Some(session.provider.clone()),
        }
    }
}

pub struct View<'a> {
    pub(super) connection: &'a Connection,
    pub(super) store: &'a Store,
    pub(super) layout: Layout,
    /// Whether it is a [`super::Writer`]'s, which must do nothing slow.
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

    pub fn parent(&self, session: &Session) -> Result<Option<Session>> {
        session
            .parent_session_id
            .as_deref()
            .map_or(Ok(None), |parent| self.try_get(parent))
    }

    pub fn detail(&self, session: Session) -> Result<Detail> {
        let children = self.children(&session.id, Paging::default())?;
        let parent_session = self.parent(&session)?.as_ref().map(Brief::from);
        let record = self.current_record(session)?;
        Ok(Detail {
            session: record.session,
            parent_session,
            children: children.items,
            children_page: children.page,
            clues: record.notebook.clues,
        })
    }

    pub fn children(&self, relay_id: &str, paging: Paging) -> Result<List<Brief>> {
        let total = self.child_count(relay_id)?;
        let rest = "WHERE parent_session_id = ? ORDER BY created_at DESC, id DESC LIMIT ? OFFSET ?";
        let children = match total {
            0 => Vec::new(),
            _ => self.sessions(rest, params![relay_id, paging.limit, paging.offset as i64])?,
        };
        Ok(List {
            items: children.iter().map(Brief::from).collect(),
            page: paging.of(total),
        })
    }

    /// Newest first.
    pub fn history(&self, relay_id: &str, paging: Paging) -> Result<History> {
        let total = self.count(
            "SELECT count(*) FROM session_updates WHERE session_id = ?",
            [relay_id],
        )?;
        let sql = format!(
            "SELECT id, session_id, sequence, summary, created_at, {} AS shown_status FROM session_updates
             WHERE session_id = ? ORDER BY sequence DESC LIMIT ? OFFSET ?",
            self.layout.status()
        );
        let items = self.rows(
            &sql,
            params![relay_id, paging.limit, paging.offset as i64],
            |row| {
                Ok(Update {
                    id: row.get("id")?,
                    session_id: row.get("session_id")?,
                    sequence: row.get("sequence")?,
                    summary: row.get("summary")?,
                    created_at: Timestamp(row.get("created_at")?),
                    status: status_from(row)?,
                })
            },
        )?;
        Ok(List {
            items,
            page: paging.of(total),
        })
    }

    /// The latest notes that somebody wrote, newest first.
    pub fn notes(&self, relay_id: &str, limit: u32) -> Result<Vec<String>> {
        let sql = "SELECT summary FROM session_updates WHERE session_id = ? AND summary <> ? ORDER BY sequence DESC LIMIT ?";
        self.column(sql, params![relay_id, AUTOMATIC_SUMMARY, limit])
    }

    pub fn meta(&self, key: &str) -> Result<Option<String>> {
        Ok(self
            .column("SELECT value FROM relay_meta WHERE key = ?", [key])?
            .pop())
    }

    /// What SQLite's own check finds wrong with the file; empty for a sound store.
    pub fn damage(&self) -> Result<Vec<String>> {
        let mut findings: Vec<String> = self.column("PRAGMA main.quick_check(5)", [])?;
        findings.retain(|finding| finding != "ok");
        Ok(findings)
    }
}
