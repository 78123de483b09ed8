//! Grok: `sessions/<folder>/<ID>/updates.jsonl`. A tool's result repeats what was asked of it.

use std::path::{Path, PathBuf};

use app::story::EntryKind;

use super::Grok;
use super::hooks::failed_turn;
use crate::agents::transcripts::{AgentPlaces, Source, Transcripts, files_under, side_file};
use crate::facts::reading::{Reading, has, opening};
use crate::facts::{Fact, Turn, tools};
use crate::text::json::{Json, decode};

const KINDS: [&str; 5] = [
    "\"retry_state\"",
    "_message_chunk\"",
    "\"tool_call\"",
    "\"turn_completed\"",
    "\"task_completed\"",
];
const RESULTS: [&str; 5] = [
    "\"PlanReady\"",
    "\"UserAnswered\"",
    "\"exit_code\"",
    "\"EditsApplied\"",
    "\"TodosUpdated\"",
];

impl Transcripts for Grok {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        vec![places.settings.join("sessions")]
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        files_under(folder, 3, "updates.")
    }

    fn read_beside(&self, path: &Path, reading: &mut Reading) {
        let summary = side_file(&path.with_file_name("summary.json")).unwrap_or_default();
        let [id, folder, model, kind] =
            Json(&summary).pick(["info.id", "info.cwd", "current_model_id", "session_kind"]);
        (reading.session_id, reading.folder) = (id.text(), folder.text());
        reading.memory.is_subagent = kind.word().starts_with("subagent");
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
    let [
        at,
        kind,
        text,
        model,
        hidden,
        block,
        stop,
        task,
        retry,
        reason,
        result,
    ] = Json(&line).pick([
        "timestamp",
        "params.update.sessionUpdate",
        "params.update.content.text",
        "params.update._meta.modelId",
        "params.update._meta.hideFromScrollback",
        "params.update.content.type",
        "params.update.stop_reason",
        "params.update.task_snapshot",
        "params.update.type",
        "params.update.reason",
        "params.update.agent_result",
    ]);
    reading.line_written_at(at);
    match kind.word() {
        "user_message_chunk" if block.word() == "image" => reading.attach_image(),
        "user_message_chunk" if !hidden.is_true() => {
            reading.request(&text.content());
            reading.model(model);
        }
        "agent_message_chunk" => {
            reading.working();
            reading.narrate(text.content());
        }
        "tool_call" => reading.working(),
        "task_completed" => {
            let [command, code, output] = task.pick(["command", "exit_code", "output"]);
            if let Some(code) = code.number() {
                reading.command_ended(command.content(), code, || output.content());
            }
        }
        // The cause comes in a record of its own, before or after the turn's end.
        "retry_state" if matches!(retry.word(), "exhausted" | "failed") => {
            let cause = failed_turn("", &reason.content(), at.time());
            reading.extend(Some(cause).filter(|cause| *cause != Fact::Turn(Turn::Interrupted)));
        }
        "turn_completed" if stop.word() == "end_turn" => reading.end_turn(Turn::Finished),
        "turn_completed" => match failed_turn(stop.word(), &result.content(), at.time()) {
            Fact::Turn(turn) => reading.end_turn(turn),
            throttled => {
                reading.end_turn(Turn::Interrupted);
                reading.push(throttled);
            }
        },
        _ => {}
    }
}

fn read_result(record: Json<'_>, reading: &mut Reading) {
    let [
        at,
        status,
        command,
        code,
        output,
        edited,
        todos,
        plan,
        answered,
    ] = record.pick([
        "timestamp",
        "params.update.status",
        "params.update.rawOutput.command",
        "params.update.rawOutput.exit_code",
        "params.update.rawOutput.output_for_prompt",
        "params.update.rawOutput.EditsApplied.absolute_path",
        "params.update.rawOutput.TodosUpdated.state.todos",
        "params.update.rawOutput.PlanReady.plan_content",
        "params.update.rawOutput.UserAnswered.message",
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
    reading.extend(plan.text().map(|plan| Fact::Said(EntryKind::Plan, plan)));
    reading.extend(
        answered
            .text()
            .map(|answers| Fact::Said(EntryKind::Choice, answers)),
    );
    if todos.exists() {
        let keyed = todos.entries().map(|(id, todo)| {
            let [content, status] = todo.pick(["content", "status"]).map(Json::text);
            serde_json::json!({ "id": id, "content": content, "status": status })
        });
        let list = tools::todos(&serde_json::json!({ "todos": keyed.collect::<Vec<_>>() }));
        list.into_iter().for_each(|fact| reading.push(fact));
    }
}
