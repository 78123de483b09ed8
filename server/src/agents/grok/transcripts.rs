//! Grok: `sessions/<folder>/<ID>/updates.jsonl`. A tool's result repeats what was asked of it.

use std::path::{Path, PathBuf};

use super::Grok;
use crate::agents::transcripts::{Transcripts, files_under, side_file};
use crate::capture::reading::{Reading, has, opening};
use crate::capture::{Fact, Turn, tools};
use crate::json::{Json, decode};

const KINDS: [&str; 4] = [
    "_message_chunk\"",
    "\"tool_call\"",
    "\"turn_completed\"",
    "\"task_completed\"",
];
const RESULTS: [&str; 3] = ["\"exit_code\"", "\"EditsApplied\"", "\"TodosUpdated\""];

impl Transcripts for Grok {
    fn files(&self, settings: &Path) -> Vec<PathBuf> {
        files_under(&settings.join("sessions"), 3, "updates.")
    }

    fn read_beside(&self, path: &Path, reading: &mut Reading) {
        let summary = side_file(&path.with_file_name("summary.json")).unwrap_or_default();
        let [id, folder, model, kind] =
            Json(&summary).pick(["info.id", "info.cwd", "current_model_id", "session_kind"]);
        (reading.session_id, reading.folder) = (id.text(), folder.text());
        reading.is_subagent = kind.word().starts_with("subagent");
        reading.model(model);
    }

    fn title_beside(&self, path: &Path, _: &str) -> Option<String> {
        Json(&side_file(&path.with_file_name("summary.json"))?)
            .get("generated_title")
            .text()
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        read_line(line, reading);
    }
}

fn read_line(line: &[u8], reading: &mut Reading) {
    let is_result = has(opening(line), "\"tool_call_update\"");
    if is_result && RESULTS.iter().any(|result| has(line, result)) {
        return read_result(Json(&decode(line)), reading);
    }
    if !KINDS.iter().any(|kind| has(opening(line), kind)) {
        return;
    }
    let line = decode(line);
    let [at, kind, text, model, hidden, stop, task] = Json(&line).pick([
        "timestamp",
        "params.update.sessionUpdate",
        "params.update.content.text",
        "params.update._meta.modelId",
        "params.update._meta.hideFromScrollback",
        "params.update.stop_reason",
        "params.update.task_snapshot",
    ]);
    reading.line_written_at(at);
    match kind.word() {
        "user_message_chunk" if !hidden.is_true() => {
            reading.request(&text.content());
            reading.model(model);
        }
        "agent_message_chunk" => {
            reading.working();
            reading.answer(text.content());
        }
        "tool_call" => reading.working(),
        "task_completed" => {
            let [command, code, output] = task.pick(["command", "exit_code", "output"]);
            if let Some(code) = code.number() {
                reading.command_ended(command.content(), code, || output.content());
            }
        }
        "turn_completed" => reading.end_turn(match stop.word() {
            "end_turn" => Turn::Finished,
            "rate_limit" => Turn::Limit { resets_at: None },
            _ => Turn::Interrupted,
        }),
        _ => {}
    }
}

fn read_result(record: Json<'_>, reading: &mut Reading) {
    let [at, status, command, code, output, edited, todos] = record.pick([
        "timestamp",
        "params.update.status",
        "params.update.rawOutput.command",
        "params.update.rawOutput.exit_code",
        "params.update.rawOutput.output_for_prompt",
        "params.update.rawOutput.EditsApplied.absolute_path",
        "params.update.rawOutput.TodosUpdated.state.todos",
    ]);
    // A running command reports its output so far with an exit code of 0.
    if !matches!(status.word(), "completed" | "failed") {
        return;
    }
    reading.line_written_at(at);
    if let Some(code) = code.number() {
        reading.command_ended(command.content(), code, || {
            super::command_output(&output.content(), code).to_owned()
        });
    }
    if let Some(path) = edited.text() {
        reading.push(Fact::Edited(path));
    }
    if todos.exists() {
        let keyed = todos.entries().map(|(id, todo)| {
            let [content, status] = todo.pick(["content", "status"]).map(Json::text);
            serde_json::json!({ "id": id, "content": content, "status": status })
        });
        let list = tools::todo_list(&serde_json::json!({ "todos": keyed.collect::<Vec<_>>() }));
        list.into_iter().for_each(|fact| reading.push(fact));
    }
}
