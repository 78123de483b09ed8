//! OpenCode: one SQLite file for all sessions. It also holds credentials, so only `session`, `message`
//! and `part` are read. Rows change while a turn runs, so a position is the time, in milliseconds, at
//! which something became final.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use app::story::EntryKind;
use chrono::DateTime;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::OpenCode;
use super::hooks::{turn_ended_by, typed};
use crate::agents::database::open_read_only;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::transcripts::{AgentPlaces, Extent, Source, Transcripts, side_file};
use crate::facts::reading::{Reading, between, key};
use crate::facts::{Fact, Turn};
use crate::text::json::Json;

/// The agent's messages follow one another, so what ends after a time is in the last one that began
/// before it, or later.
const MESSAGES: &str = r#"
    SELECT id, time_created, data FROM message
    WHERE session_id = :session AND time_created < :undone_at AND time_created >= coalesce((
        SELECT time_created FROM message
        WHERE session_id = :session AND time_created < min(:since, :undone_at) AND instr(data, '"role":"assistant"')
        ORDER BY time_created DESC LIMIT 1), 0)
    ORDER BY time_created, id"#;

pub(super) fn database(
    home: Option<&Path>,
    variable: fn(&str) -> Option<String>,
) -> Option<PathBuf> {
    let usual = || Some(home?.join(".local").join("share"));
    let data = variable("XDG_DATA_HOME")
        .map(PathBuf::from)
        .or_else(usual)?;
    let file = variable("OPENCODE_DB");
    Some(
        data.join("opencode")
            .join(file.as_deref().unwrap_or("opencode.db")),
    )
}

impl Transcripts for OpenCode {
    /// The file alone, since its folder holds keys too.
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        Vec::from_iter(database(places.home, places.variable))
    }

    fn find(&self, path: &Path) -> Vec<Source> {
        let source = |row: &Row<'_>| {
            Ok(Source {
                path: path.to_owned(),
                session_id: row.get("id")?,
                modified: DateTime::from_timestamp_millis(row.get("time_updated")?)
                    .unwrap_or_default(),
            })
        };
        let all = |database: Rc<Connection>| {
            let sql = "SELECT id, time_updated FROM session WHERE parent_id IS NULL";
            let mut query = database.prepare(sql).ok()?;
            Some(query.query_map([], source).ok()?.flatten().collect())
        };
        open_read_only(path).and_then(all).unwrap_or_default()
    }

    fn extent(&self, path: &Path, session_id: &str) -> Option<Extent> {
        let session = Session::open(path, session_id)?;
        Some(Extent::Ordinal(
            session.end(&session.steps(u64::MAX, &Reading::default()).ok()?),
        ))
    }

    fn read(
        &self,
        path: &Path,
        session_id: &str,
        part: Range<u64>,
        reading: &mut Reading,
    ) -> Option<u64> {
        let session = Session::open(path, session_id)?;
        reading.session_id = Some(session_id.to_owned());
        reading.folder = Some(session.folder.clone());
        reading.memory.is_subagent = session.is_subagent;
        if reading.is_done() {
            return Some(part.start);
        }
        if reading.has_turn(|_| true) {
            // `/undo` marks messages, and the next prompt deletes them.
            let left = session.message_keys().ok()?;
            reading.enter(part.start);
            reading.take_back_to(|[message, ..]| !left.contains(&message));
        }
        let steps = session.steps(part.start, reading).ok()?;
        // Out of time, the steps may stop short of the end.
        let end = match reading.is_done() {
            true => steps.last().map_or(0, |(at, _)| at + 1),
            false => session.end(&steps),
        };
        for (at, step) in steps {
            if part.contains(&at) && reading.enter(at) {
                reading.written_at(DateTime::from_timestamp_millis(at as i64));
                step.apply(reading);
            }
        }
        Some(end.min(part.end).max(part.start))
    }

    fn title_beside(&self, path: &Path, session_id: &str) -> Option<String> {
        let title = Session::open(path, session_id)?.title;
        (!title.starts_with("New session - ")).then_some(title)
    }
}

enum Step {
    /// With the [`key`] of its message.
    Prompt(u32, String),
    Started {
        model: String,
    },
    Narration(String),
    Fact(Fact),
    Ended(Turn),
}

impl Step {
    fn apply(self, reading: &mut Reading) {
        match self {
            Self::Prompt(message, text) => {
                reading.mark_turn([message, 0, 0]);
                reading.request(&text);
            }
            Self::Started { model } => {
                reading.working();
                reading.model(Json(&model));
            }
            Self::Narration(text) => reading.narrate(text),
            Self::Fact(fact) => reading.push(fact),
            Self::Ended(turn) => reading.end_turn(turn),
        }
    }
}

struct Session<'a> {
    database: Rc<Connection>,
    id: &'a str,
    folder: String,
    title: String,
    is_subagent: bool,
    updated_at: u64,
    /// The messages from this time on have been undone.
    undone_at: i64,
}

impl<'a> Session<'a> {
    fn open(path: &Path, id: &'a str) -> Option<Self> {
        let database = open_read_only(path)?;
        let sql =
            "SELECT directory, title, parent_id, revert, time_updated FROM session WHERE id = ?";
        let columns = |row: &Row<'_>| {
            let text = |name: &str| {
                row.get::<_, Option<String>>(name)
                    .map(Option::unwrap_or_default)
            };
            Ok((
                [
                    text("directory")?,
                    text("title")?,
                    text("parent_id")?,
                    text("revert")?,
                ],
                time(row, "time_updated")?,
            ))
        };
        let ([folder, title, parent, revert], updated_at) =
            database.query_row(sql, [id], columns).ok()?;
        let undone_at = match Json(&revert).get("messageID").text() {
            Some(message) => {
                let sql = "SELECT time_created FROM message WHERE id = ?";
                database
                    .query_row(sql, [message], |row| row.get("time_created"))
                    .optional()
                    .ok()?
            }
            None => None,
        };
        Some(Self {
            database,
            id,
            folder,
            title,
            is_subagent: !parent.is_empty(),
            updated_at,
            undone_at: undone_at.unwrap_or(i64::MAX),
        })
    }

    /// An undo takes steps away, and the session's own time keeps the end from going back.
    fn end(&self, steps: &[(u64, Step)]) -> u64 {
        steps
            .last()
            .map_or(0, |(at, _)| at + 1)
            .max(self.updated_at)
    }

    fn message_keys(&self) -> Result<HashSet<u32>> {
        let sql = "SELECT id FROM message WHERE session_id = ? AND time_created < ?";
        let mut query = self.database.prepare(sql)?;
        let keys = query.query_map((self.id, self.undone_at), |row| {
            Ok(key(&row.get::<_, String>("id")?))
        })?;
        keys.collect()
    }

    /// All from `since` on and a few earlier ones, in order, for as long as `reading` has time.
    fn steps(&self, since: u64, reading: &Reading) -> Result<Vec<(u64, Step)>> {
        let mut messages = self.database.prepare(MESSAGES)?;
        let mut parts = self
            .database
            .prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id")?;
        let mut rows = messages.query(rusqlite::named_params! {
            ":session": self.id,
            ":since": i64::try_from(since).unwrap_or(i64::MAX),
            ":undone_at": self.undone_at,
        })?;
        let mut steps = Vec::new();
        while let Some(row) = rows.next()?.filter(|_| !reading.is_done()) {
            let (id, data): (String, String) =
                (row.get("id")?, row.get("data").unwrap_or_default());
            let parts: Vec<String> = parts
                .query_map([&id], |part| part.get("data"))?
                .flatten()
                .collect();
            let parts = Vec::from_iter(parts.iter().map(|part| Json(part)));
            let at = time(row, "time_created")?;
            match Json(&data).get("role").word() {
                "user" => steps.extend(self.user_step(&id, &parts).map(|step| (at, step))),
                "assistant" => add_agent_steps(at, Json(&data), &parts, &mut steps),
                _ => {}
            }
        }
        steps.sort_by_key(|(at, _)| *at);
        Ok(steps)
    }

    /// None while its parts are yet to be written.
    fn user_step(&self, id: &str, parts: &[Json<'_>]) -> Option<Step> {
        Some(match self.approved_plan(*parts.first()?) {
            Some(plan) => Step::Fact(Fact::Said(EntryKind::Plan, plan)),
            None => Step::Prompt(key(id), typed(parts.iter().copied())),
        })
    }

    /// OpenCode opens a message with this once the user agrees. The path is from the worktree's top.
    fn approved_plan(&self, part: Json<'_>) -> Option<String> {
        let [text, synthetic] = part.pick(["text", "synthetic"]);
        let text = text
            .text()
            .filter(|text| synthetic.is_true() && text.starts_with("The plan at "))?;
        let path = Path::new(between(&text, "The plan at ", " has been approved")?);
        let is_plan = path.extension()? == "md" && path.parent()?.ends_with("plans");
        let mut tops = Path::new(&self.folder).ancestors().filter(|_| is_plan);
        tops.find_map(|top| side_file(&top.join(path)))
    }
}

fn time(row: &Row<'_>, column: &str) -> Result<u64> {
    Ok(row.get::<_, i64>(column)?.max(0) as u64)
}

fn add_agent_steps(
    started_at: u64,
    message: Json<'_>,
    parts: &[Json<'_>],
    steps: &mut Vec<(u64, Step)>,
) {
    let [model, is_summary, completed_at, finish, error, cwd] = message.pick([
        "modelID",
        "summary",
        "time.completed",
        "finish",
        "error",
        "path.cwd",
    ]);
    let millis = |time: Json<'_>| Some(u64::try_from(time.number()?).ok()?.max(started_at));
    if !is_summary.is_true() {
        steps.push((
            started_at,
            Step::Started {
                model: model.0.to_owned(),
            },
        ));
    }
    let mut has_tools = false;
    for part in parts {
        let [
            kind,
            text,
            text_end,
            name,
            status,
            input,
            result,
            failure,
            tool_end,
        ] = part.pick([
            "type",
            "text",
            "time.end",
            "tool",
            "state.status",
            "state.input",
            "state.metadata",
            "state.error",
            "state.time.end",
        ]);
        has_tools |= kind.word() == "tool";
        let Some(at) = millis(text_end)
            .or(millis(tool_end))
            .or(millis(completed_at))
        else {
            continue;
        };
        match (kind.word(), status.word()) {
            ("text", _) if is_summary.is_true() => {
                steps.push((at, Step::Fact(Fact::Said(EntryKind::Recap, text.content()))))
            }
            ("text", _) => steps.push((at, Step::Narration(text.content()))),
            ("tool", "completed" | "error") => {
                let failure = (status.word() == "error").then(|| failure.content());
                let tool = ToolUse {
                    name: name.word(),
                    input,
                    result,
                    error: failure.as_deref(),
                    cwd: &cwd.content(),
                };
                steps.extend(
                    OpenCode
                        .tool_facts(&tool)
                        .into_iter()
                        .map(|fact| (at, Step::Fact(fact))),
                );
            }
            _ => {}
        }
    }
    // Some providers say "stop" after a tool call too, and OpenCode goes on.
    let is_last = matches!(finish.word(), "stop" | "length") && !has_tools && !is_summary.is_true();
    let ending = match error.exists() {
        true => Some(turn_ended_by(error)),
        false => is_last.then_some(Turn::Finished),
    };
    steps.extend(millis(completed_at).zip(ending.map(Step::Ended)));
}
