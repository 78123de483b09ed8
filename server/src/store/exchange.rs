//! What the store remembers for `import` and `sync`. It lies in the database so that it commits
//! with the sessions it is about, and goes back with them in a restore.

use app::{Result, Timestamp};
use chrono::TimeDelta;
use rusqlite::params;

use super::{View, Writer};

const WATCHED_FOR: TimeDelta = TimeDelta::days(3);
/// Each can cost a sync a run of git.
const MAX_WATCHED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// By Relay ID: a count of the writes since the session was sent.
    Unsent,
    /// By Relay ID: the session's parent has not arrived.
    Orphan,
    /// By Relay ID: its takeovers of sessions that have not arrived.
    LooseLinks,
    /// By the hash of an identity: when the session was deleted, in milliseconds.
    Deleted,
    /// By the hash of an identity: the remote may still hold that session's text.
    UnsentDeletion,
    /// By an item's key: its time, until it has been sent.
    UnsentItem,
    /// By a forgetting's key: the rows may still hold its words.
    Unswept,
    /// By a snapshot's ID: the worktree that it was applied in. By a worktree: the states that applies have left there.
    AppliedCode,
    /// By git's object name: a file of the remote that is in the store.
    Read,
    /// Single values, by name.
    State,
}

impl Topic {
    fn as_str(self) -> &'static str {
        match self {
            Self::Unsent => "unsent",
            Self::Orphan => "orphan",
            Self::LooseLinks => "loose ties",
            Self::Deleted => "deleted",
            Self::UnsentDeletion => "unsent deletion",
            Self::UnsentItem => "unsent item",
            Self::Unswept => "unswept",
            Self::AppliedCode => "applied code",
            Self::Read => "read",
            Self::State => "state",
        }
    }
}

impl View<'_> {
    pub fn exchange_value(&self, topic: Topic, key: &str) -> Result<Option<String>> {
        let sql = "SELECT value FROM relay_exchange WHERE topic = ? AND key = ?";
        Ok(self.column(sql, [topic.as_str(), key])?.pop())
    }

    pub fn exchange_values(&self, topic: Topic) -> Result<Vec<(String, String)>> {
        let sql = "SELECT key, value FROM relay_exchange WHERE topic = ?";
        self.rows(sql, [topic.as_str()], |row| {
            Ok((row.get("key")?, row.get("value")?))
        })
    }

    /// How many changes of sessions or rules no other machine can know of yet.
    pub fn unsent_count(&self) -> Result<u64> {
        let sql = "SELECT count(*) FROM relay_exchange
                   WHERE topic IN (?, ?) OR (topic = ? AND key IN (SELECT id FROM sessions))";
        self.count(
            sql,
            [Topic::UnsentDeletion, Topic::UnsentItem, Topic::Unsent].map(Topic::as_str),
        )
    }

    /// The Relay IDs of the ancestors of these sessions that last changed before `time`.
    pub fn ids_above(&self, relay_ids: &[&String], time: &Timestamp) -> Result<Vec<String>> {
        let sql = "WITH RECURSIVE above(id) AS (
                     SELECT parent_session_id FROM sessions WHERE id IN (SELECT value FROM json_each(?))
                     UNION SELECT parent_session_id FROM sessions JOIN above USING (id))
                   SELECT id FROM above JOIN sessions USING (id) WHERE updated_at < ?";
        self.column(sql, [&app::api::to_json(&relay_ids), time.as_str()])
    }

    /// The sessions that came with code, and those of these Relay IDs.
    pub(crate) fn identities_with_code<'a>(
        &self,
        own: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<crate::session::Identity>> {
        let sql = "SELECT provider, provider_session_id FROM sessions WHERE id IN (SELECT value FROM json_each(?)
              UNION SELECT session_id FROM relay_stamps WHERE machine IS NOT NULL AND instr(lineage_json, '\"code\":'))";
        self.rows(sql, [app::api::to_json(&Vec::from_iter(own))], |row| {
            Ok(crate::session::Identity {
                provider: row.get(0)?,
                provider_session_id: row.get(1)?,
            })
        })
    }

    /// The Relay IDs of all sessions but those that other machines sent in `round`, oldest first.
    pub fn ids_to_send(&self, round: &str) -> Result<Vec<String>> {
        let sql = "SELECT id FROM sessions LEFT JOIN relay_stamps ON session_id = id
                   WHERE lineage_json ->> 'fetchedIn' IS NOT ? ORDER BY updated_at, id";
        self.column(sql, [round])
    }

    /// The Relay IDs of this machine's latest session and its latest unfinished ones. Their
    /// transcript and worktree can change what there is to tell, with no write to mark it.
    pub fn ids_to_watch(&self) -> Result<Vec<String>> {
        let status = self.layout.status();
        let sql = format!(
            "WITH recent AS (SELECT id, updated_at, relay_turn IS NOT NULL OR {status} IS 'handoff' AS is_unfinished
               FROM sessions WHERE updated_at > ? ORDER BY updated_at DESC, id DESC LIMIT 50)
             SELECT id, is_unfinished FROM recent LEFT JOIN relay_stamps ON session_id = id
             WHERE machine IS NULL ORDER BY updated_at DESC, id DESC"
        );
        let since = Timestamp::from(self.now() - WATCHED_FOR);
        let recent: Vec<(String, bool)> = self.rows(&sql, [since.as_str()], |row| {
            Ok((row.get("id")?, row.get("is_unfinished")?))
        })?;
        let watched = (0..).zip(recent);
        let watched =
            watched.filter_map(|(rank, (id, is_open))| (rank == 0 || is_open).then_some(id));
        Ok(watched.take(MAX_WATCHED).collect())
    }

    /// The Relay IDs of the sessions that may have changed after `since` with no write of ours to
    /// mark them, as the TypeScript Relay's do.
    pub fn ids_changed_unmarked(&self, since: &Timestamp) -> Result<Vec<String>> {
        let now = Timestamp::from(self.now());
        let recent = "WHERE updated_at > ? AND updated_at <= ?";
        let mut ids = Vec::new();
        for session in self.sessions(recent, [since.as_str(), now.as_str()])? {
            let record = self.record(session)?;
            let lineage = self.stored_lineage(&record.session.id)?;
            if lineage.is_none_or(|mut lineage| lineage.catch_up(&record, 0)) {
                ids.push(record.session.id);
            }
        }
        Ok(ids)
    }
}

impl Writer<'_> {
    pub fn set_exchange_value(&self, topic: Topic, key: &str, value: &str) -> Result<()> {
        let sql = "REPLACE INTO relay_exchange VALUES (?, ?, ?)";
        self.execute(sql, [topic.as_str(), key, value]).map(drop)
    }

    /// With a `value`, only if the key still has it.
    pub fn remove_exchange_value(
        &self,
        topic: Topic,
        key: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let sql =
            "DELETE FROM relay_exchange WHERE topic = ? AND key = ? AND value = coalesce(?, value)";
        self.execute(sql, params![topic.as_str(), key, value])
            .map(drop)
    }

    pub fn remove_exchange_values(&self, topic: Topic) -> Result<()> {
        let sql = "DELETE FROM relay_exchange WHERE topic = ?";
        self.execute(sql, [topic.as_str()]).map(drop)
    }

    /// From now on this machine's ref carries it, wherever it came from.
    pub(super) fn send_as_own(&self, relay_id: &str) -> Result<()> {
        let sql = "UPDATE relay_stamps SET lineage_json = json_remove(lineage_json, '$.fetchedIn')
                   WHERE session_id = ? AND json_valid(lineage_json)";
        self.execute(sql, [relay_id])?;
        self.mark_unsent(relay_id)
    }

    /// The count lets a sync tell a write that came while it was sending.
    pub(super) fn mark_unsent(&self, relay_id: &str) -> Result<()> {
        if !self.store.dir().sync_settings().exists() {
            return Ok(());
        }
        let sql = "INSERT INTO relay_exchange VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET value = value + 1";
        self.execute(sql, [Topic::Unsent.as_str(), relay_id])
            .map(drop)
    }
}
