//! The ways a session leaves the store: retention, an empty session's end, and `delete`.

use std::time::Instant;

use app::session::AUTOMATIC_SUMMARY;
use app::{Error, ErrorCode, Result, Session, Shell, Timestamp, lines, text};
use chrono::TimeDelta;
use rusqlite::params;
use serde_json::json;
use uuid::Uuid;

use super::failure::OrStorageError;
use super::{LOCK_WAIT, Record, SessionRef, Store, View, Writer, connection};

/// After a long absence the backlog is worked off over several writes.
const RETENTION_BATCH: usize = 200;
const CHILDLESS: &str =
    "NOT EXISTS (SELECT 1 FROM sessions child WHERE child.parent_session_id = s.id)";

#[derive(Debug)]
pub struct Deletion {
    pub session: Session,
    /// How many children lost their link.
    pub detached: u64,
    /// False if a reader or a full disk kept the old text from being wiped from the files.
    pub wiped: bool,
}

fn identity_hash(provider: &str, session_id: &str) -> String {
    Uuid::new_v5(
        &Uuid::NAMESPACE_OID,
        format!("{provider}/{session_id}").as_bytes(),
    )
    .simple()
    .to_string()
}

impl View<'_> {
    /// Whether the user once deleted this session.
    pub fn was_deleted(&self, provider: &str, session_id: &str) -> Result<bool> {
        Ok(self.count(
            "SELECT count(*) FROM relay_deleted WHERE identity = ?",
            [identity_hash(provider, session_id)],
        )? > 0)
    }

    /// Sessions last updated before this time expire. None when everything is kept.
    pub fn retention_cutoff(&self) -> Option<Timestamp> {
        let days = self.store.config().retention_days;
        (days > 0).then(|| (self.now() - TimeDelta::days(days.into())).into())
    }
}

impl Writer<'_> {
    /// Takes childless sessions first, which spares every ancestor of a survivor.
    pub(super) fn remove_expired(&self) -> Result<()> {
        let Some(cutoff) = self.retention_cutoff() else {
            return Ok(());
        };
        let pinned = self.layout.pinned();
        let expired = format!(
            "SELECT id FROM sessions s WHERE updated_at < ? AND id <> ? AND NOT {pinned} AND {CHILDLESS} LIMIT ?"
        );
        let mut budget = RETENTION_BATCH;
        while budget > 0 {
            let ids: Vec<String> = self.column(
                &expired,
                params![cutoff.as_str(), *self.written.borrow(), budget as u32],
            )?;
            if ids.is_empty() {
                break;
            }
            budget -= ids.len();
            ids.iter().try_for_each(|id| self.remove(id))?;
        }
        Ok(())
    }

    /// Removes a session that holds nothing worth keeping, and says whether it did.
    pub fn remove_if_empty(&self, record: &Record) -> Result<bool> {
        let session = &record.session;
        if session.pinned || session.note().is_some() || !record.notebook.clues.is_empty() {
            return Ok(false);
        }
        let sql = format!(
            "SELECT count(*) FROM sessions s WHERE id = ?1 AND {CHILDLESS}
             AND NOT EXISTS (SELECT 1 FROM session_updates WHERE session_id = ?1 AND (sequence > 1 OR summary <> ?2))"
        );
        let is_empty = self.count(&sql, [&session.id, AUTOMATIC_SUMMARY])? > 0;
        if is_empty {
            self.remove(&session.id)?;
        }
        Ok(is_empty)
    }

    fn remove(&self, relay_id: &str) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE id = ?", [relay_id])
            .map(drop)
    }

    /// A title that later sessions took over is this session's text too.
    fn disinherit(&self, relay_id: &str) -> Result<()> {
        let below = "WHERE id IN (WITH RECURSIVE below(id) AS (SELECT ?1 UNION
                       SELECT child.id FROM sessions child JOIN below ON child.parent_session_id = below.id) SELECT id FROM below)";
        for (session, _) in self.stored_sessions(below, [relay_id])? {
            let mut record = self.record(session)?;
            if record.notebook.inherited_title.take().is_some() {
                self.save(&mut record)?;
                self.execute(
                    "DELETE FROM relay_search WHERE session_id = ?",
                    [&record.session.id],
                )?;
            }
        }
        Ok(())
    }

    fn delete(&self, target: &SessionRef, force: bool) -> Result<(Session, u64)> {
        let session = self.find(target)?;
        let children = self.child_count(&session.id)?;
        if children > 0 && !force {
            let message = text!(
                "Other sessions ({children}) continue this one; --force deletes it and unlinks them",
                "이 세션을 이어받은 세션이 {children}개 있습니다. --force를 붙이면 연결을 끊고 삭제합니다"
            );
            return Err(Error::new(ErrorCode::SessionLinked, message)
                .try_command(lines::command_on(
                    "delete",
                    &session,
                    " --force",
                    Shell::NATIVE,
                ))
                .with_details(json!({ "children": children })));
        }
        self.disinherit(&session.id)?;
        self.execute(
            "UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id = ?",
            [&session.id],
        )?;
        self.remove(&session.id)?;
        self.execute(
            "REPLACE INTO relay_deleted VALUES (?)",
            [identity_hash(
                &session.provider,
                &session.provider_session_id,
            )],
        )?;
        Ok((session, children))
    }
}

impl Store {
    /// Deletes a session, then rebuilds the file: old versions of its text can linger in free pages
    /// that another program left, and in the WAL.
    pub fn delete(&self, target: &SessionRef, force: bool) -> Result<Deletion> {
        let connection = connection::writer(self)?;
        let (session, detached) =
            self.write_on(&connection, |writer| writer.delete(target, force))?;
        let rebuilt = connection::until(Instant::now() + LOCK_WAIT, || {
            connection.execute_batch("VACUUM")
        })
        .is_ok();
        connection
            .busy_timeout(LOCK_WAIT)
            .or_write_error(&self.dir)?;
        let wiped = connection::empty_wal(&connection).unwrap_or(false) && rebuilt;
        Ok(Deletion {
            session,
            detached,
            wiped,
        })
    }
}
