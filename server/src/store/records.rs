//! Reading and writing all that is known of one session.

mod stamps;
mod story;

use app::api::to_json;
use app::{Result, Session, Status, Timestamp};
use rusqlite::{ToSql, params_from_iter};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{View, Writer};
use crate::facts::Turn;
use crate::session::older::OlderWork;
use crate::session::story::{Story, Summary};
use crate::session::{Bookmark, Part, Record, WorkState};

/// The column `notebook_json`.
#[derive(Default, Serialize, Deserialize)]
struct Stored<Work, Words> {
    work: Work,
    story: Words,
}

/// Formats 1 and 2 begin with the clues.
const OPENING: &str = "{\"work\":";

impl View<'_> {
    /// As the last write left it. Of its story, there may be only the summary.
    pub fn record(&self, session: Session) -> Result<Record> {
        let sql = "SELECT coalesce(relay_worktree, working_directory), notebook_json, progress_json
                   FROM sessions LEFT JOIN relay_clues ON session_id = id WHERE id = ?";
        let (id, mut record, mut older) = (session.id.clone(), Record::default(), None);
        self.rows(sql, [&id], |row| {
            (record.worktree, record.progress) = (row.get(0)?, from_json(row, 2)?);
            match row.get_ref(1)?.as_str_or_null()? {
                Some(json) if !json.starts_with(OPENING) => older = Some(from_json(row, 1)?),
                _ => {
                    let Stored { work, mut story }: Stored<WorkState, Summary> = from_json(row, 1)?;
                    story.last_line.clone_from(&session.last_clue);
                    (record.work, record.story) = (work, Story::unloaded(story));
                }
            }
            Ok(())
        })?;
        record.session = session;
        if older.is_some() || record.progress.transcript_offset > 0 {
            self.convert(&mut record, older)?;
        }
        Ok(record)
    }

    fn convert(&self, record: &mut Record, older: Option<OlderWork>) -> Result<()> {
        let Record {
            session, progress, ..
        } = record;
        if let Some(older) = older {
            let (work, told) = older.convert(&session.created_at);
            (record.work, record.story) = (work, Story::default());
            self.read_story(&session.id, &mut record.story)?;
            if record.story.is_empty() {
                record.story = told;
            }
        }
        // Format 1 kept the transcript's path only among the clues, where an import may have put it too.
        let offset = std::mem::take(&mut progress.transcript_offset);
        if progress.transcript.is_none()
            && (offset > 0 || progress.last_event_at != Timestamp::default())
            && let Some(path) = &record.work.transcript_path
        {
            let bookmark = progress.transcript.insert(Bookmark::new(path));
            bookmark.work_from = offset;
            if self.was_deleted(&session.provider, &session.provider_session_id)? {
                bookmark.withhold(offset);
            }
        }
        record.settle();
        Ok(())
    }

    /// With its story loaded.
    pub fn whole_record(&self, session: Session) -> Result<Record> {
        let mut record = self.record(session)?;
        self.load_story(&mut record).map(|()| record)
    }

    /// For a write to build on.
    pub fn stored_record(&self, provider: &str, session_id: &str) -> Result<Option<Record>> {
        let found = self.own_row(provider, session_id)?;
        found.map(|session| self.record(session)).transpose()
    }

    pub(crate) fn record_by_id(&self, relay_id: &str) -> Result<Option<Record>> {
        let found = self.try_get(relay_id)?;
        found.map(|session| self.record(session)).transpose()
    }
}

impl Writer<'_> {
    /// Writes everything that can change about a session. A new one gets its summary as history entry 1.
    pub fn save(&self, record: &mut Record) -> Result<()> {
        if !record.is_new {
            return self.save_restating(record, &[]);
        }
        self.keep_forgotten_out(record)?;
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
        record.is_new = false;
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

    /// A part that the user sets to the value it has still outdates an earlier change elsewhere.
    pub(super) fn save_restating(&self, record: &mut Record, restated: &[Part]) -> Result<()> {
        self.keep_forgotten_out(record)?;
        record.settle();
        self.stamp_changes(record, restated)?;
        self.mark_unsent(&record.session.id)?;
        self.update_row(record)
    }

    /// Leaves the stamps to the caller. The record is settled.
    pub(super) fn update_row(&self, record: &mut Record) -> Result<()> {
        let (status, pinned) = self.layout.mark_columns();
        // Naming an indexed column rewrites its index even when the value stays the same.
        let session = &record.session;
        let sql =
            "SELECT parent_session_id IS ?2, working_directory IS ?3 FROM sessions WHERE id = ?1";
        let values = (
            &session.id,
            &session.parent_session_id,
            &session.working_directory,
        );
        let same = self
            .rows(sql, values, |row| Ok((row.get(0)?, row.get(1)?)))?
            .pop();
        let (has_same_parent, has_same_folder): (bool, bool) = same.unwrap_or_default();
        let link = if has_same_parent {
            ""
        } else {
            "parent_session_id = ?5,"
        };
        if !has_same_folder {
            let sql = "UPDATE sessions SET working_directory = ?, relay_worktree = ? WHERE id = ?";
            self.execute(
                sql,
                [&session.working_directory, &record.worktree, &session.id],
            )?;
        }
        // A patch, since later versions of the TypeScript Relay may keep other keys in the metadata.
        let sql = format!(
            "UPDATE sessions SET session_name = ?2, model = ?3, summary = ?4, {link} updated_at = ?6,
               ended_at = ?7, end_reason = ?8, {status} = ?9, {pinned} = ?10, relay_title = ?11, relay_last_clue = ?12,
               relay_worked = ?13, relay_turn = ?14, relay_resets_at = ?15, relay_indexed_at = NULL,
               metadata_json = json_replace(json_patch(iif(json_valid(metadata_json), metadata_json, '{{}}'), ?16),
                 '$.git', ?16 -> 'git', '$.compaction', ?16 -> 'compaction', '$.profile', ?16 -> 'profile')
             WHERE id = ?1"
        );
        self.write_row(&sql, record, &[])
    }

    /// Runs `sql` with the values that can change, followed by `fixed`, and stores the work and the story.
    fn write_row(&self, sql: &str, record: &mut Record, fixed: &[String]) -> Result<()> {
        let Record {
            session,
            work,
            progress,
            story,
            ..
        } = &*record;
        let turn = match work.turn {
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
        metadata.extend(
            (!session.profile.is_empty()).then(|| ("profile".to_owned(), json!(session.profile))),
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
            &record.shows_work(),
            &turn,
            &session.limit_resets_at.as_ref().map(Timestamp::as_str),
            &to_json(&metadata),
        ];
        let fixed = fixed.iter().map(|value| value as &dyn ToSql);
        self.execute(sql, params_from_iter(changing.into_iter().chain(fixed)))?;
        self.execute(
            "INSERT INTO relay_clues VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET notebook_json = ?2, progress_json = ?3",
            [&session.id, &to_json(&Stored { work, story: story.summary() }), &to_json(progress)],
        )?;
        self.written.replace(session.id.clone());
        self.write_story(record)
    }
}

/// Unreadable JSON is an error: writing on with a default in its place would lose the clues.
fn from_json<T: Default + serde::de::DeserializeOwned>(
    row: &rusqlite::Row<'_>,
    index: usize,
) -> rusqlite::Result<T> {
    let parsed = row
        .get_ref(index)?
        .as_str_or_null()?
        .map(serde_json::from_str)
        .transpose();
    let unreadable = |error| {
        rusqlite::Error::FromSqlConversionFailure(
            index,
            rusqlite::types::Type::Text,
            Box::new(error),
        )
    };
    parsed.map(Option::unwrap_or_default).map_err(unreadable)
}
