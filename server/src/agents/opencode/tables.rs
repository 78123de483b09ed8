//! The tables of sessions, messages and their parts. The others hold credentials, and are never read.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::steps::{self, Message, Step};
use crate::agents::database::open_read_only;
use crate::facts::reading::{Reading, key};
use crate::text::json::Json;

/// Where a major version keeps things.
struct Tables {
    sessions: &'static str,
    messages: &'static str,
    /// What gives a message's role, a part's rows, and the session that this one was forked from.
    role: &'static str,
    parts: &'static str,
    origin: &'static str,
    paths: &'static steps::Paths,
}

/// Version 2 copies version 1's sessions and leaves the old rows, so one may be in both.
const VERSIONS: [Tables; 2] = [
    Tables {
        sessions: "session_v2",
        messages: "session_message",
        role: "type",
        parts: "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal",
        origin: "fork_session_id",
        paths: &steps::VERSION_2,
    },
    Tables {
        sessions: "session",
        messages: "message",
        role: r#"iif(instr(data, '"role":"assistant"'), 'assistant', '')"#,
        parts: "SELECT data FROM part WHERE message_id = ? ORDER BY id",
        origin: "NULL",
        paths: &steps::VERSION_1,
    },
];

/// The ID and last change of all but the subagents'. None if the file has neither version's tables.
pub fn sessions(path: &Path) -> Option<HashMap<String, i64>> {
    let (database, mut found) = (open_read_only(path)?, None::<HashMap<_, i64>>);
    for Tables { sessions, .. } in &VERSIONS {
        let sql = format!("SELECT id, time_updated FROM {sessions} WHERE parent_id IS NULL");
        let Ok(mut query) = database.prepare(&sql) else {
            continue;
        };
        let found = found.get_or_insert_default();
        let rows = query.query_map([], |row| Ok((row.get("id")?, row.get("time_updated")?)));
        for (id, at) in rows.ok()?.flatten() {
            let latest = found.entry(id).or_default();
            *latest = (*latest).max(at);
        }
    }
    found
}

pub struct Session<'a> {
    database: Rc<Connection>,
    tables: &'static Tables,
    id: &'a str,
    pub folder: String,
    pub title: String,
    pub is_subagent: bool,
    updated_at: u64,
    /// The messages from this time on have been undone.
    undone_at: i64,
}

impl<'a> Session<'a> {
    pub fn open(path: &Path, id: &'a str) -> Option<Self> {
        let database = open_read_only(path)?;
        let in_version = |tables| Self::in_tables(&database, tables, id).ok();
        let copies = VERSIONS.iter().filter_map(in_version);
        copies.max_by_key(|session| session.updated_at)
    }

    fn in_tables(database: &Rc<Connection>, tables: &'static Tables, id: &'a str) -> Result<Self> {
        let sql = format!(
            "SELECT directory, title, parent_id, revert, time_updated FROM {} WHERE id = ?",
            tables.sessions
        );
        database.query_row(&sql, [id], |row| {
            let text = |name| row.get::<_, String>(name).unwrap_or_default();
            let undone_at = match Json(&text("revert")).get("messageID").text() {
                Some(message) => {
                    let sql = format!("SELECT time_created FROM {} WHERE id = ?", tables.messages);
                    let at = database.query_row(&sql, [message], |row| row.get("time_created"));
                    at.optional()?
                }
                None => None,
            };
            Ok(Self {
                database: database.clone(),
                tables,
                id,
                folder: text("directory"),
                title: text("title"),
                is_subagent: !text("parent_id").is_empty(),
                updated_at: time(row, "time_updated")?,
                undone_at: undone_at.unwrap_or(i64::MAX),
            })
        })
    }

    /// Version 1 names none. But a fork's copies keep their times, so the last message that is older
    /// than the fork shows who wrote it: the session that has it too, and is older still.
    pub fn origin(&self) -> Option<String> {
        let Tables {
            sessions,
            messages,
            origin,
            ..
        } = self.tables;
        let sql = format!(
            "WITH own AS (
                SELECT {origin} AS named, (SELECT max(time_created) FROM {messages}
                    WHERE session_id = ?1 AND time_created < s.time_created) AS copied_at
                FROM {sessions} s WHERE id = ?1)
            SELECT coalesce(named, iif(copied_at, (
                SELECT id FROM {sessions} s WHERE parent_id IS NULL AND time_created <= copied_at
                    AND EXISTS (SELECT 1 FROM {messages} WHERE session_id = s.id AND time_created = copied_at)
                ORDER BY time_created DESC), NULL)) AS origin FROM own"
        );
        let found = self
            .database
            .query_row(&sql, [self.id], |row| row.get("origin"));
        found.ok()
    }

    /// An undo takes steps away, and the session's own time keeps the end from going back.
    pub fn end(&self, steps: &[(u64, Step)]) -> u64 {
        let after_last = steps.last().map_or(0, |(at, _)| at + 1);
        after_last.max(self.updated_at)
    }

    pub fn message_keys(&self) -> Result<HashSet<u32>> {
        let sql = format!(
            "SELECT id FROM {} WHERE session_id = ? AND time_created < ?",
            self.tables.messages
        );
        let mut query = self.database.prepare(&sql)?;
        let keys = query.query_map((self.id, self.undone_at), |row| {
            Ok(key(&row.get::<_, String>("id")?))
        })?;
        keys.collect()
    }

    /// All from `since` on and a few earlier ones, in order, for as long as `reading` has time.
    pub fn steps(&self, since: u64, reading: &Reading) -> Result<Vec<(u64, Step)>> {
        let Tables { messages, role, .. } = self.tables;
        // The agent's messages follow one another, so what ends after a time is in the last one that
        // began before it, or later.
        let mut messages = self.database.prepare(&format!(
            "SELECT id, {role} AS role, time_created, time_updated, data FROM {messages}
            WHERE session_id = :session AND time_created < :undone_at AND time_created >= coalesce((
                SELECT time_created FROM {messages}
                WHERE session_id = :session AND time_created < min(:since, :undone_at) AND {role} = 'assistant'
                ORDER BY time_created DESC LIMIT 1), 0)
            ORDER BY time_created, id"
        ))?;
        // Version 2 began without this table, and with the parts inside their message.
        let mut parts = self.database.prepare(self.tables.parts).ok();
        let mut rows = messages.query(rusqlite::named_params! {
            ":session": self.id,
            ":since": i64::try_from(since).unwrap_or(i64::MAX),
            ":undone_at": self.undone_at,
        })?;
        let mut steps = Vec::new();
        while let Some(row) = rows.next()?.filter(|_| !reading.is_done()) {
            let [id, role, data] =
                ["id", "role", "data"].map(|name| row.get::<_, String>(name).unwrap_or_default());
            let mut texts: Vec<String> = Vec::new();
            if let Some(parts) = &mut parts {
                texts.extend(parts.query_map([&id], |part| part.get("data"))?.flatten());
            }
            let message = Message {
                id: &id,
                role: &role,
                created_at: time(row, "time_created")?,
                updated_at: time(row, "time_updated").unwrap_or(0),
                data: Json(&data),
                parts: texts.iter().map(|part| Json(part)).collect(),
            };
            message.add_steps(self.tables.paths, &self.folder, &mut steps);
        }
        steps.sort_by_key(|(at, _)| *at);
        Ok(steps)
    }
}

fn time(row: &Row<'_>, column: &str) -> Result<u64> {
    Ok(row.get::<_, i64>(column)?.max(0) as u64)
}
