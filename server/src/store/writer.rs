//! The row-level writes that notes, hooks, `scan` and `import` are built from.

use std::cell::RefCell;

use app::api::to_json;
use app::session::folder_name;
use app::{Result, Session, Status, Timestamp};
use rusqlite::{Params, ToSql, params, params_from_iter};
use serde_json::json;
use uuid::Uuid;

use super::failure::OrStorageError;
use super::{Part, Record, View};
use crate::facts::Turn;
use crate::system::git::Place;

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

impl Record {
    /// A session that is not in the store yet, as a hook makes it. `folder` is normalised.
    pub fn automatic(
        provider: &str,
        agent: &str,
        session_id: &str,
        folder: &str,
        at: Timestamp,
    ) -> Self {
        let place = Place::of(folder);
        let session = Session {
            id: format!("ses_{}", Uuid::new_v4()),
            provider: provider.to_owned(),
            agent: agent.to_owned(),
            provider_session_id: session_id.to_owned(),
            session_name: Some(
                folder_name(folder)
                    .chars()
                    .take(crate::text::input::MAX_NAME)
                    .collect(),
            ),
            working_directory: folder.to_owned(),
            summary: app::session::AUTOMATIC_SUMMARY.to_owned(),
            created_at: at.clone(),
            updated_at: at,
            project: place.project,
            ..Session::default()
        };
        Self {
            session,
            worktree: place.worktree,
            ..Self::default()
        }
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

    /// Adds the session, with its summary as history entry 1.
    pub fn insert(&self, record: &mut Record) -> Result<()> {
        self.insert_row(record)?;
        let session = &record.session;
        self.mark_unsent(&session.id)?;
        self.append_history(
            &session.id,
            &session.summary,
            session.status,
            &session.created_at,
        )
    }

    pub(super) fn insert_row(&self, record: &mut Record) -> Result<()> {
        record.settle();
        let (status, pinned) = self.layout.mark_columns();
        let sql = format!(
            "INSERT INTO sessions (id, session_name, model, summary, parent_session_id, updated_at, ended_at, end_reason,
               {status}, {pinned}, relay_title, relay_last_clue, relay_worked, relay_turn, relay_resets_at, metadata_json,
               provider, agent, provider_session_id, working_directory, created_at, relay_project, relay_worktree)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        );
        let session = &record.session;
        let fixed = [
            &session.provider,
            &session.agent,
            &session.provider_session_id,
            &session.working_directory,
            &session.created_at.0,
            &session.project,
            &record.worktree,
        ]
        .map(String::clone);
        self.write_row(&sql, record, &fixed)
    }

    /// Writes everything that can change about a session.
    pub fn save(&self, record: &mut Record) -> Result<()> {
        self.save_restating(record, &[])
    }

    /// A part that the user sets to the value it has still outdates an earlier change elsewhere.
    pub(super) fn save_restating(&self, record: &mut Record, restated: &[Part]) -> Result<()> {
        record.settle();
        self.stamp_changes(record, restated)?;
        self.mark_unsent(&record.session.id)?;
        self.update_row(record)
    }

    /// Leaves the stamps to the caller. The record is settled.
    pub(super) fn update_row(&self, record: &Record) -> Result<()> {
        let (status, pinned) = self.layout.mark_columns();
        // Naming an indexed column rewrites its index even when the value stays the same.
        let stored_parent = self.column::<Option<String>>(
            "SELECT parent_session_id FROM sessions WHERE id = ?",
            [&record.session.id],
        )?;
        let link = match stored_parent.first() == Some(&record.session.parent_session_id) {
            true => "",
            false => "parent_session_id = ?5,",
        };
        // A patch, since later versions of the TypeScript Relay may keep other keys in the metadata.
        let sql = format!(
            "UPDATE sessions SET session_name = ?2, model = ?3, summary = ?4, {link} updated_at = ?6,
               ended_at = ?7, end_reason = ?8, {status} = ?9, {pinned} = ?10, relay_title = ?11, relay_last_clue = ?12,
               relay_worked = ?13, relay_turn = ?14, relay_resets_at = ?15, relay_indexed_at = NULL,
               metadata_json = json_replace(json_patch(iif(json_valid(metadata_json), metadata_json, '{{}}'), ?16),
                 '$.git', ?16 -> 'git', '$.compaction', ?16 -> 'compaction')
             WHERE id = ?1"
        );
        self.write_row(&sql, record, &[])
    }

    /// Runs `sql` with the values that can change, followed by `fixed`, and stores the clues.
    fn write_row(&self, sql: &str, record: &Record, fixed: &[String]) -> Result<()> {
        let Record {
            session,
            notebook,
            progress,
            ..
        } = record;
        let turn = match notebook.turn {
            None | Some(Turn::Finished) => None,
            Some(Turn::Open) => Some("open"),
            Some(Turn::Interrupted) => Some("interrupted"),
            Some(Turn::Limit { .. }) => Some("limit"),
        };
        let mut metadata = serde_json::Map::new();
        metadata.extend(
            session
                .git
                .as_ref()
                .map(|git| ("git".to_owned(), json!(git))),
        );
        metadata.extend(
            session
                .compaction
                .as_ref()
                .map(|count| ("compaction".to_owned(), json!(count))),
        );
        let changing: [&dyn ToSql; _] = [
            &session.id,
            &session.session_name,
            &session.model,
            &session.summary,
            &session.parent_session_id,
            &session.updated_at.as_str(),
            &session.ended_at.as_ref().map(Timestamp::as_str),
            &session.end_reason,
            &session.status.map(Status::as_str),
            &session.pinned,
            &session.title,
            &session.last_clue,
            &notebook.shows_work(),
            &turn,
            &session.limit_resets_at.as_ref().map(Timestamp::as_str),
            &to_json(&metadata),
        ];
        let fixed = fixed.iter().map(|value| value as &dyn ToSql);
        self.execute(sql, params_from_iter(changing.into_iter().chain(fixed)))?;
        self.execute(
            "INSERT INTO relay_clues VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET notebook_json = ?2, progress_json = ?3",
            [&session.id, &to_json(notebook), &to_json(progress)],
        )?;
        self.written.replace(session.id.clone());
        Ok(())
    }

    pub(super) fn append_history(
        &self,
        relay_id: &str,
        summary: &str,
        status: Option<Status>,
        at: &Timestamp,
    ) -> Result<()> {
        let (status_column, _) = self.layout.mark_columns();
        let sql = format!(
            "INSERT INTO session_updates (id, session_id, sequence, summary, created_at, {status_column})
             SELECT ?1, ?2, coalesce(max(sequence), 0) + 1, ?3, ?4, ?5 FROM session_updates WHERE session_id = ?2"
        );
        let id = format!("upd_{}", Uuid::new_v4());
        self.execute(
            &sql,
            params![
                id,
                relay_id,
                summary,
                at.as_str(),
                status.map(Status::as_str)
            ],
        )
        .map(drop)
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

impl View<'_> {
    /// Differs on one connection whenever another has committed.
    pub(crate) fn data_version(&self) -> Result<i64> {
        Ok(self.column("PRAGMA data_version", [])?.pop().unwrap_or(0))
    }
}
