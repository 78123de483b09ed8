//! Reading sessions from one snapshot of the store.

use app::api::{Detail, History, List, Paging};
use app::session::{AUTOMATIC_SUMMARY, Brief, Update};
use app::{Error, ErrorCode, Result, Session, Shell, State, Status, Timestamp, lines, text};
use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::{Connection, Params, Row, params};
use serde_json::{Value, json};

use super::failure::OrStorageError;
use super::{Layout, Store};

const SILENT_AFTER: TimeDelta = TimeDelta::hours(6);
/// A session's children count only if they have worked since it did.
pub(super) const TAKEN_UP: &str = "EXISTS (SELECT 1 FROM sessions child WHERE child.parent_session_id = s.id AND +child.updated_at >= s.updated_at)";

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

    /// The state of the row `s`, as far as the store knows it.
    pub(super) fn state_sql(&self) -> String {
        let silent = format!(
            "s.updated_at < '{}'",
            Timestamp::from(self.now - SILENT_AFTER)
        );
        format!(
            "CASE WHEN relay_turn IN ('limit', 'interrupted') THEN relay_turn
               WHEN relay_turn = 'open' AND (ended_at IS NOT NULL OR {silent} OR {TAKEN_UP}) THEN 'interrupted'
               WHEN ended_at IS NOT NULL THEN 'ended' WHEN {silent} THEN 'silent' ELSE 'active' END"
        )
    }

    /// The last three cases of [`Self::state_sql`], for a turn that only the transcript saw finish.
    pub(super) fn state_after_finishing(&self, session: &Session) -> State {
        match session.ended_at {
            Some(_) => State::Ended,
            None if session.updated_at < Timestamp::from(self.now - SILENT_AFTER) => State::Silent,
            None => State::Active,
        }
    }

    /// Sessions as stored, each with whether its last turn is unfinished. `rest` follows `FROM sessions s`.
    pub(super) fn stored_sessions(
        &self,
        rest: &str,
        params: impl Params,
    ) -> Result<Vec<(Session, bool)>> {
        let (status, pinned, state) =
            (self.layout.status(), self.layout.pinned(), self.state_sql());
        let sql = format!(
            "SELECT id, provider, agent, provider_session_id, session_name, model, working_directory, summary,
               parent_session_id, created_at, updated_at, ended_at, end_reason, {status}, {pinned}, metadata_json,
               relay_title, coalesce(relay_project, working_directory), {state}, relay_resets_at, {TAKEN_UP},
               relay_last_clue, relay_turn IS NOT NULL AND relay_resets_at IS NULL
             FROM sessions s {rest}"
        );
        self.rows(&sql, params, |row| Ok((session_from(row)?, row.get(22)?)))
    }

    /// Sessions, corrected by what their transcripts have gained since the last hook.
    pub(super) fn sessions(&self, rest: &str, params: impl Params) -> Result<Vec<Session>> {
        let current = |(session, unfinished)| {
            if unfinished {
                Ok(self.current_record(session)?.session)
            } else {
                Ok(session)
            }
        };
        self.stored_sessions(rest, params)?
            .into_iter()
            .map(current)
            .collect()
    }

    /// By Relay ID (`ses_…`).
    pub fn try_get(&self, relay_id: &str) -> Result<Option<Session>> {
        Ok(self.sessions("WHERE id = ?", [relay_id])?.pop())
    }

    pub fn get(&self, relay_id: &str) -> Result<Session> {
        self.try_get(relay_id)?.ok_or_else(|| not_found(relay_id))
    }

    pub fn try_find(&self, provider: &str, session_id: &str) -> Result<Option<Session>> {
        Ok(self
            .sessions(
                "WHERE provider = ? AND provider_session_id = ?",
                [provider, session_id],
            )?
            .pop())
    }

    pub fn find(&self, target: &SessionRef) -> Result<Session> {
        let SessionRef { id, provider } = target;
        let fits = |session: &Session| {
            provider
                .as_ref()
                .is_none_or(|provider| *provider == session.provider)
        };
        let mut found = self.sessions("WHERE provider_session_id = ?", [id])?;
        found.retain(fits);
        if found.len() > 1 {
            return Err(ambiguous(&mut found));
        }
        if let Some(session) = found.pop() {
            return Ok(session);
        }
        let Some(session) = self.try_get(id)?.filter(fits) else {
            return Err(not_found(id));
        };
        let command = lines::show_command(&session, self.store.dir().normalized(), Shell::NATIVE);
        let message = text!(
            "{id} is a Relay ID; this command takes the Agent Session ID",
            "{id}은(는) Relay ID입니다. 이 명령에는 Agent Session ID가 필요합니다"
        );
        Err(Error::new(ErrorCode::SessionNotFound, message)
            .try_command(&command)
            .with_details(json!({
                "relayId": id,
                "providerSessionId": session.provider_session_id,
                "provider": session.provider,
                "command": command,
                "shell": Shell::NATIVE,
            })))
    }

    /// Like [`Self::find`], but a Relay ID will do too.
    pub fn find_by_either_id(&self, target: &SessionRef) -> Result<Session> {
        match self.try_get(&target.id)? {
            Some(session)
                if target
                    .provider
                    .as_ref()
                    .is_none_or(|provider| *provider == session.provider) =>
            {
                Ok(session)
            }
            _ => self.find(target),
        }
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
            "SELECT id, session_id, sequence, summary, created_at, {} FROM session_updates
             WHERE session_id = ? ORDER BY sequence DESC LIMIT ? OFFSET ?",
            self.layout.status()
        );
        let items = self.rows(
            &sql,
            params![relay_id, paging.limit, paging.offset as i64],
            |row| {
                Ok(Update {
                    id: row.get(0)?,
                    session_id: row.get(1)?,
                    sequence: row.get(2)?,
                    summary: row.get(3)?,
                    created_at: Timestamp(row.get(4)?),
                    status: status_from(row, 5)?,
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

fn session_from(row: &Row<'_>) -> rusqlite::Result<Session> {
    let time = |index: usize| {
        row.get::<_, Option<String>>(index)
            .map(|time| time.map(Timestamp))
    };
    let metadata: Value = serde_json::from_str(row.get_ref(15)?.as_str()?).unwrap_or_default();
    Ok(Session {
        id: row.get(0)?,
        provider: row.get(1)?,
        agent: row.get(2)?,
        provider_session_id: row.get(3)?,
        session_name: row.get(4)?,
        model: row.get(5)?,
        working_directory: row.get(6)?,
        summary: row.get(7)?,
        parent_session_id: row.get(8)?,
        created_at: Timestamp(row.get(9)?),
        updated_at: Timestamp(row.get(10)?),
        ended_at: time(11)?,
        end_reason: row.get(12)?,
        status: status_from(row, 13)?,
        pinned: row.get(14)?,
        git: serde::Deserialize::deserialize(&metadata["git"]).ok(),
        compaction: serde::Deserialize::deserialize(&metadata["compaction"]).ok(),
        title: row.get(16)?,
        project: row.get(17)?,
        state: State::parse(row.get_ref(18)?.as_str()?).unwrap_or_default(),
        limit_resets_at: time(19)?,
        taken_up: row.get(20)?,
        last_clue: row.get(21)?,
        matched_line: None,
    })
}

fn status_from(row: &Row<'_>, index: usize) -> rusqlite::Result<Option<Status>> {
    Ok(row
        .get_ref(index)?
        .as_str_or_null()?
        .and_then(Status::parse))
}

fn not_found(id: &str) -> Error {
    Error::new(
        ErrorCode::SessionNotFound,
        text!("No session has the ID {id}", "ID가 {id}인 세션이 없습니다"),
    )
    .try_command("relay list")
}

fn ambiguous(found: &mut [Session]) -> Error {
    found.sort_by(|a, b| a.provider.cmp(&b.provider));
    let providers: Vec<&str> = found
        .iter()
        .map(|session| session.provider.as_str())
        .collect();
    let (id, names) = (&found[0].provider_session_id, providers.join(", "));
    let message = text!(
        "The ID {id} exists under several providers ({names}); name one",
        "ID {id}이(가) 여러 제공자({names})에 있습니다. 하나를 지정하세요"
    );
    Error::new(ErrorCode::AmbiguousSessionId, message)
        .try_command(lines::command_on("show", &found[0], "", Shell::NATIVE))
        .with_details(json!({ "providers": providers }))
}
