//! Turns rows into sessions, with the state that follows from them and from the time.

mod lookup;

use app::session::AUTOMATIC_SUMMARY;
use app::{Result, Session, State, Status, Timestamp};
use chrono::{SubsecRound, TimeDelta};
use rusqlite::{Params, Row};
use serde_json::Value;

pub use self::lookup::SessionRef;
use super::View;

const SILENT_AFTER: TimeDelta = TimeDelta::hours(6);

/// A takeover covers the work done until then. A child that has worked since counts too, unless the
/// work has come back from it: from then on, its turns may be about anything.
pub(super) const TAKEN_UP: &str = "(EXISTS (SELECT 1 FROM sessions child WHERE child.parent_session_id = s.id AND +child.updated_at >= s.updated_at
      AND NOT EXISTS (SELECT 1 FROM relay_moves WHERE session_id = s.id AND kind = 'took' AND subject = child.id))
    OR EXISTS (SELECT 1 FROM relay_moves CROSS JOIN sessions taker ON taker.id = subject
      WHERE session_id = s.id AND kind = 'taken' AND at >= s.updated_at))";
/// Whether another agent started the session of the row `s`.
pub(super) const IS_RUN: &str =
    "EXISTS (SELECT 1 FROM relay_moves WHERE session_id = s.id AND kind = 'run')";
pub(super) const MACHINE: &str = "(SELECT machine FROM relay_stamps WHERE session_id = s.id)";

/// Whether the row has a request, an edit or a note, or carries on another's work.
pub(super) fn has_work() -> String {
    format!("(relay_worked OR summary <> '{AUTOMATIC_SUMMARY}' OR parent_session_id IS NOT NULL)")
}

impl View<'_> {
    /// In whole seconds, so that a query which holds it stays prepared from one transaction to the next.
    pub(super) fn silent_before(&self) -> Timestamp {
        Timestamp::from(self.now().trunc_subsecs(0) - SILENT_AFTER)
    }

    /// The state of the row `s`, as far as the store knows it.
    pub(super) fn state_sql(&self) -> String {
        self.state_given(TAKEN_UP)
    }

    pub(super) fn state_given(&self, taken_up: &str) -> String {
        let silent = format!("s.updated_at < '{}'", self.silent_before());
        format!(
            "CASE WHEN relay_turn IN ('limit', 'interrupted') THEN relay_turn
               WHEN relay_turn = 'open' AND (ended_at IS NOT NULL OR {silent} OR {taken_up}) THEN 'interrupted'
               WHEN ended_at IS NOT NULL THEN 'ended' WHEN {silent} THEN 'silent' ELSE 'active' END"
        )
    }

    /// The last three cases of [`Self::state_sql`], for a turn that only the transcript saw finish.
    pub(crate) fn state_after_finishing(&self, session: &Session) -> State {
        match session.ended_at {
            Some(_) => State::Ended,
            None if session.updated_at < self.silent_before() => State::Silent,
            None => State::Active,
        }
    }

    /// Whether the row `s` would wait if it stopped.
    pub(super) fn may_wait_sql(&self) -> String {
        let (status, has_work) = (self.layout.status(), has_work());
        format!("({status} IS NOT 'done' AND {has_work} AND NOT {TAKEN_UP} AND NOT {IS_RUN})")
    }

    /// [`Session::waiting`] for the row `s`, as far as the store knows it.
    pub fn waiting_sql(&self) -> String {
        format!(
            "(({} IN ('limit', 'interrupted') OR {} IS 'handoff') AND {})",
            self.state_given("0"),
            self.layout.status(),
            self.may_wait_sql()
        )
    }

    /// `relations` gives the columns that other rows decide.
    fn query(&self, relations: &str, key: &str, params: impl Params) -> Result<Option<Session>> {
        let (status, pinned) = (self.layout.status(), self.layout.pinned());
        let sql = format!(
            "SELECT id, provider, agent, provider_session_id, session_name, model, working_directory, summary,
               parent_session_id, created_at, updated_at, ended_at, end_reason, {status} AS shown_status,
               {pinned} AS is_pinned, metadata_json, relay_title, coalesce(relay_project, working_directory) AS project,
               {} AS state, relay_resets_at, relay_last_clue, relay_turn, {relations}
             FROM sessions s WHERE {key}",
            self.state_given("0")
        );
        Ok(self.rows(&sql, params, session_from)?.pop())
    }

    /// By Relay ID (`ses_…`).
    pub fn try_get(&self, relay_id: &str) -> Result<Option<Session>> {
        let relations = format!(
            "{TAKEN_UP} AS taken_up, {} AND NOT {IS_RUN} AS is_own_work, {MACHINE} AS ran_on, {} AS short_id",
            has_work(),
            self.short_id_sql()
        );
        self.query(&relations, "id = ?", [relay_id])
    }

    /// `rest` follows `FROM sessions s`. Preparing the query of a whole session takes longer than
    /// running it many times, so all lists share that one.
    pub(super) fn sessions(&self, rest: &str, params: impl Params) -> Result<Vec<Session>> {
        let ids = self.column::<String>(&format!("SELECT s.id FROM sessions s {rest}"), params)?;
        let found = ids.iter().filter_map(|id| self.try_get(id).transpose());
        found.collect()
    }

    /// A session's own row, without `taken_up`, `waiting` and `machine`. A write needs no more, and
    /// the shorter query saves every hook time.
    pub fn own_row(&self, provider: &str, session_id: &str) -> Result<Option<Session>> {
        self.query(
            "0 AS taken_up, 0 AS is_own_work, NULL AS ran_on, NULL AS short_id",
            "provider = ? AND provider_session_id = ?",
            [provider, session_id],
        )
    }
}

fn session_from(row: &Row<'_>) -> rusqlite::Result<Session> {
    let time = |column: &str| {
        let time: Option<String> = row.get(column)?;
        Ok::<_, rusqlite::Error>(time.map(Timestamp))
    };
    let metadata = row.get_ref("metadata_json")?.as_str()?;
    let metadata: Value = serde_json::from_str(metadata).unwrap_or_default();
    let turn = row.get_ref("relay_turn")?.as_str_or_null()?;
    let taken_up = row.get("taken_up")?;
    let limit_resets_at = time("relay_resets_at")?;
    let mut session = Session {
        id: row.get("id")?,
        provider: row.get("provider")?,
        agent: row.get("agent")?,
        provider_session_id: row.get("provider_session_id")?,
        session_name: row.get("session_name")?,
        model: row.get("model")?,
        working_directory: row.get("working_directory")?,
        summary: row.get("summary")?,
        parent_session_id: row.get("parent_session_id")?,
        created_at: Timestamp(row.get("created_at")?),
        updated_at: Timestamp(row.get("updated_at")?),
        ended_at: time("ended_at")?,
        end_reason: row.get("end_reason")?,
        status: status_from(row)?,
        pinned: row.get("is_pinned")?,
        git: serde::Deserialize::deserialize(&metadata["git"]).ok(),
        compaction: serde::Deserialize::deserialize(&metadata["compaction"]).ok(),
        profile: serde::Deserialize::deserialize(&metadata["profile"]).unwrap_or_default(),
        title: row.get("relay_title")?,
        project: row.get("project")?,
        state: match turn {
            Some("open") if taken_up => State::Interrupted,
            _ => State::parse(row.get_ref("state")?.as_str()?).unwrap_or_default(),
        },
        may_be_behind: turn.is_some() && limit_resets_at.is_none(),
        is_own_work: row.get("is_own_work")?,
        limit_resets_at,
        taken_up,
        waiting: false,
        machine: row.get("ran_on")?,
        last_clue: row.get("relay_last_clue")?,
        short_id: row.get("short_id")?,
        code: None,
        matched_line: None,
    };
    session.decide_waiting();
    Ok(session)
}

pub(super) fn status_from(row: &Row<'_>) -> rusqlite::Result<Option<Status>> {
    let status = row.get_ref("shown_status")?.as_str_or_null()?;
    Ok(status.and_then(Status::parse))
}
