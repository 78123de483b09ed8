//! Copilot CLI: `session-state/<ID>/events.jsonl`, with its name and its to-dos in files beside it.

use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use app::clues::Todo;
use app::story::EntryKind;
use serde_json::{Value, json};

use super::Copilot;
use super::hooks::{EDIT_TOOLS, PATCH_TOOL, SHELL_TOOLS, patch_in};
use crate::agents::database::open_read_only;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::host_text::{images_in, with_images};
use crate::agents::provider_error::ProviderError;
use crate::agents::transcripts::{
    AgentPlaces, Source, Transcripts, files_under, read_lines, side_file,
};
use crate::facts::reading::{Reading, has, opening};
use crate::facts::{Fact, Turn, commands};
use crate::text::json::{Json, decode};

pub(super) const SESSIONS: &str = "session-state";
const TODO_TOOL: &str = "sql";
/// Most of a transcript, and nothing that was said.
const BOOKKEEPING: [&str; 3] = [
    "\"type\":\"hook.",
    "\"type\":\"session.usage",
    "\"type\":\"system.",
];

impl Transcripts for Copilot {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        vec![places.settings.join(SESSIONS)]
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        files_under(folder, 2, "events.")
    }

    fn read(&self, path: &Path, _: &str, part: Range<u64>, reading: &mut Reading) -> Option<u64> {
        let has_new_todos = Cell::new(false);
        let next = read_lines(path, part, reading, |line, reading| {
            let is_unwanted = BOOKKEEPING.iter().any(|kind| has(opening(line), kind))
                || (has(opening(line), "\"type\":\"tool.execution_complete\"")
                    && !reading.names_open_call(line));
            if !is_unwanted {
                read_event(Json(&decode(line)), reading, &has_new_todos);
            }
        });
        if let Some(todos) = has_new_todos.get().then(|| open_todos(path)).flatten() {
            reading.mention(Fact::Todos(todos));
        }
        next
    }

    fn spare_owner(&self, path: &Path) -> (Option<String>, Option<String>) {
        (
            workspace_value(path, "id: "),
            workspace_value(path, "cwd: "),
        )
    }

    fn title_beside(&self, path: &Path, _: &str) -> Option<String> {
        workspace_value(path, "name: ")
    }
}

fn workspace_value(transcript: &Path, key: &str) -> Option<String> {
    let workspace = side_file(&transcript.with_file_name("workspace.yaml"))?;
    let value = workspace
        .lines()
        .find_map(|line| line.strip_prefix(key))?
        .trim();
    match value.chars().next()? {
        '"' => Json(value).text(),
        '\'' => Some(value[1..].strip_suffix('\'')?.replace("''", "'")),
        // A name of several lines is only the first prompt.
        '|' | '>' => None,
        _ => Some(value.to_owned()),
    }
}

fn read_event(event: Json<'_>, reading: &mut Reading, has_new_todos: &Cell<bool>) {
    let [kind, at, subagent, data] = event.pick(["type", "timestamp", "agentId", "data"]);
    let data = data.fields();
    if subagent.exists() || data.get("parentToolCallId").exists() {
        return;
    }
    reading.line_written_at(at);
    let text = |key: &str| data.get(key).content();
    match kind.word() {
        "session.start" => {
            reading.session_id = data.get("sessionId").text();
            reading.folder = data.get("context").get("cwd").text();
        }
        // A skill, another agent and autopilot also write in the user's role.
        "user.message"
            if matches!(data.get("source").word(), "" | "user")
                && !data.get("isAutopilotContinuation").is_true() =>
        {
            let images = images_in(data.get("attachments"));
            reading.request(&with_images(&text("content"), images));
        }
        "assistant.message" => {
            let goes_on = data.get("toolRequests").items().next().is_some()
                || data.get("phase").word() == "commentary";
            reading.working();
            reading.model(data.get("model"));
            reading.narrate(text("content"));
            if !goes_on {
                reading.end_turn(Turn::Finished);
            }
        }
        "session.task_complete" => {
            reading.narrate(text("summary"));
            reading.end_turn(Turn::Finished);
        }
        "tool.execution_start" => {
            let name = data.get("toolName").word();
            if let Some(input) = needed_input(name, data.get("arguments")) {
                reading.open_call(data.get("toolCallId").word(), name, input);
            }
        }
        "tool.execution_complete" => {
            let call = reading.close_call(data.get("toolCallId").word());
            if let Some(call) = call.filter(|_| data.get("success").is_true()) {
                has_new_todos.set(has_new_todos.get() || call.name == TODO_TOOL);
                reading.extend(Copilot.tool_facts(&ToolUse {
                    name: &call.name,
                    input: Json(&call.input.to_string()),
                    result: data.get("result").get("content"),
                    ..ToolUse::default()
                }));
            }
        }
        "permission.completed" => {
            let [verdict, words] = data.get("result").pick(["kind", "feedback"]);
            let words = words
                .text()
                .filter(|_| verdict.word() == "denied-interactively-by-user");
            reading.extend(words.map(|words| Fact::Said(EntryKind::Refusal, words)));
        }
        "human_response.recorded" if data.get("actor").word() != "host_automation" => {
            reading.extend(response_fact(data.get("response")));
        }
        "session.compaction_complete" if data.get("success").is_true() => {
            reading.mention(Fact::Said(EntryKind::Recap, text("summaryContent")));
        }
        "session.error" => {
            let details = ["errorType", "errorCode", "message"].map(text).join(" ");
            let status = data.get("statusCode").number();
            reading.end_turn(ProviderError::new(status, &details, at.time()).turn());
        }
        "session.context_changed" => reading.works_in(data.get("cwd")),
        "session.shutdown" => reading.mention(Fact::Ended),
        "abort" => reading.end_turn(Turn::Interrupted),
        _ => {}
    }
}

/// None for a call whose result does not matter.
fn needed_input(name: &str, input: Json<'_>) -> Option<Value> {
    if EDIT_TOOLS.contains(&name) {
        Some(json!({ "path": input.get("path").text() }))
    } else if name == PATCH_TOOL {
        let patch = patch_in(input);
        Some(
            Vec::from_iter(patch.lines().filter(|line| line.starts_with("*** ")))
                .join("\n")
                .into(),
        )
    } else if SHELL_TOOLS.contains(&name) {
        let command = input
            .get("command")
            .text()
            .filter(|command| commands::matters(command))?;
        Some(json!({ "command": command }))
    } else {
        (name == TODO_TOOL).then_some(Value::Null)
    }
}

/// What the user answered to a question or a plan.
fn response_fact(response: Json<'_>) -> Option<Fact> {
    let response = response.fields();
    match response.get("responseKind").word() {
        "user_input" => Some(Fact::choice(
            &response.text(&["question"])?,
            &response.text(&["answer"])?,
        )),
        "ask_user" => {
            let values = response
                .get("content")
                .entries()
                .map(|(_, value)| value.text().unwrap_or_else(|| value.0.to_owned()));
            let answer =
                Some(Vec::from_iter(values).join(", ")).filter(|answer| !answer.is_empty())?;
            Some(Fact::choice(&response.text(&["message"])?, &answer))
        }
        "exit_plan_mode" if response.get("approved").is_true() => Some(Fact::Said(
            EntryKind::Plan,
            response.text(&["planContent", "summary"])?,
        )),
        "exit_plan_mode" => Some(Fact::Said(
            EntryKind::Refusal,
            response.text(&["feedback"])?,
        )),
        _ => None,
    }
}

/// The agent keeps them with SQL of its own, so only the table says how they stand.
fn open_todos(transcript: &Path) -> Option<Vec<Todo>> {
    let database = open_read_only(&transcript.with_file_name("session.db"))?;
    let sql = "SELECT title, status IS 'in_progress' AS in_progress FROM todos
        WHERE coalesce(status, '') NOT IN ('done', 'completed', 'cancelled') ORDER BY rowid LIMIT 100";
    let mut query = database.prepare(sql).ok()?;
    let todos = query.query_map([], |row| {
        Ok(Todo {
            text: row.get("title")?,
            in_progress: row.get("in_progress")?,
            id: None,
        })
    });
    Some(todos.ok()?.flatten().collect())
}
