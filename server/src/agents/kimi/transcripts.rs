//! Kimi Code: `sessions/<folder>/<ID>/agents/main/wire.jsonl`, with `state.json` in the session's folder.

use std::ops::Range;
use std::path::{Path, PathBuf};

use app::story::EntryKind;
use chrono::DateTime;
use serde_json::{Value, json};

use super::Kimi;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::provider_error::ProviderError;
use crate::agents::transcripts::{
    AgentPlaces, Source, Transcripts, files_under, read_lines, side_file,
};
use crate::facts::reading::{Reading, has, opening};
use crate::facts::{Fact, Turn, commands};
use crate::text::json::{Json, decode};

/// Subagents and side chats have folders beside `main`.
pub(super) const WIRE: [&str; 3] = ["agents", "main", "wire.jsonl"];

impl Transcripts for Kimi {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        vec![places.settings.join("sessions")]
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        let mut sources = files_under(folder, 5, "wire");
        sources.retain(|source| source.path.ends_with(PathBuf::from_iter(WIRE)));
        sources
    }

    fn read(&self, path: &Path, _: &str, part: Range<u64>, reading: &mut Reading) -> Option<u64> {
        if part.start == 0 {
            self.read_beside(path, reading);
        }
        read_lines(path, part, reading, |line, reading| {
            let is_unwanted =
                has(opening(line), "\"tool.result\"") && !reading.names_open_call(line);
            // These repeat the conversation.
            if !is_unwanted && !line.starts_with(b"{\"message\"") {
                read_record(Json(&decode(line)), reading);
            }
        })
    }

    fn read_beside(&self, path: &Path, reading: &mut Reading) {
        let state = state(path).unwrap_or_default();
        let [id, folder, origin] = Json(&state)
            .pick(["id", "cwd", "forkedFrom"])
            .map(Json::text);
        (reading.session_id, reading.folder) = (id, folder);
        if let Some(origin) = origin {
            reading.mention(Fact::Origin(origin));
        }
    }

    fn title_beside(&self, path: &Path, _: &str) -> Option<String> {
        let state = state(path)?;
        let [title, kind] = Json(&state).pick(["title", "titleKind"]);
        // That kind is only the first prompt.
        title.text().filter(|_| kind.word() != "replaceable")
    }
}

fn state(wire: &Path) -> Option<String> {
    side_file(&wire.ancestors().nth(WIRE.len())?.join("state.json"))
}

fn read_record(record: Json<'_>, reading: &mut Reading) {
    let record = record.fields();
    let time = record.get("time").number();
    reading.written_at(time.and_then(DateTime::from_timestamp_millis));
    let said = |kind, json: Json<'_>| Fact::Said(kind, json.content());
    match record.get("type").word() {
        "turn.prompt" | "turn.steer" => {
            let [kind, trigger, is_inside] =
                record.get("origin").pick(["kind", "trigger", "inTurn"]);
            // These are what `/undo` counts.
            if (kind.word() == "user" || trigger.word() == "user-slash") && !is_inside.is_true() {
                reading.mark_turn([0; 3]);
            }
            if kind.word() == "user" {
                reading.request(&record.get("input").content());
            }
        }
        "context.append_loop_event" => read_step(record.get("event"), reading),
        "turn.ended" => {
            let [status, message] = record.get("error").pick(["details.statusCode", "message"]);
            match record.get("reason").word() {
                "completed" if !reading.turn_is_open() => {}
                "completed" => reading.end_turn(Turn::Finished),
                _ => reading.end_turn(
                    ProviderError::new(status.number(), &message.content(), reading.line_time())
                        .turn(),
                ),
            }
        }
        "llm.request" => reading.model(record.get("model")),
        "context.undo" => {
            reading.take_back_turns(record.get("count").number().unwrap_or(0) as usize)
        }
        "context.apply_compaction" => reading.mention(said(
            EntryKind::Recap,
            record.first(&["summary", "contextSummary"]),
        )),
        "goal.create" => reading.open_turn_with(said(EntryKind::Goal, record.get("objective"))),
        "permission.record_approval_result" => {
            let [decision, words] = record.get("result").pick(["decision", "feedback"]);
            if decision.word() == "rejected" && words.is_truthy() {
                reading.push(said(EntryKind::Refusal, words));
            }
        }
        _ => {}
    }
}

fn read_step(event: Json<'_>, reading: &mut Reading) {
    let event = event.fields();
    let (id, name) = (event.get("toolCallId").word(), event.get("name").word());
    match event.get("type").word() {
        "step.begin" => reading.working(),
        "content.part" => reading.narrate(event.get("part").get("text").content()),
        "tool.call" => {
            if let Some(input) = needed_input(name, event.get("args")) {
                reading.open_call(id, name, input);
            }
        }
        "tool.result" => {
            if let Some(call) = reading.close_call(id) {
                let [result, is_error] = event.get("result").pick(["output", "isError"]);
                let error = is_error.is_true().then(|| result.content());
                reading.extend(Kimi.tool_facts(&ToolUse {
                    name: &call.name,
                    input: Json(&call.input.to_string()),
                    result,
                    error: error.as_deref(),
                    cwd: "",
                }));
            }
        }
        // `Stop` comes before the turn's own end is written.
        "step.end" if event.get("finishReason").word() == "end_turn" => {
            reading.end_turn(Turn::Finished)
        }
        _ => {}
    }
}

/// None for a call whose result does not matter.
fn needed_input(name: &str, input: Json<'_>) -> Option<Value> {
    let [command, path, todos] = input.pick(["command", "path", "todos"]);
    let todo = |item: Json<'_>| {
        let [title, status] = item.pick(["title", "status"]);
        json!({ "content": title.text(), "status": status.word().replace("done", "completed") })
    };
    Some(match name {
        "Bash" => json!({ "command": command.text().filter(|it| commands::matters(it))? }),
        "Write" | "Edit" => json!({ "path": path.text() }),
        "TodoList" if todos.exists() => json!({ "todos": Vec::from_iter(todos.items().map(todo)) }),
        "AskUserQuestion" | "ExitPlanMode" => Value::Null,
        _ => return None,
    })
}
