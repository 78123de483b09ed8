//! Claude Code: `projects/<folder>/<ID>.jsonl`.

use std::path::{Path, PathBuf};

use super::Claude;
use crate::agents::transcripts::{Transcripts, files_under};
use crate::capture::reading::{PendingTool, Reading, between, has, opening};
use crate::capture::{Fact, Turn, tools};
use crate::json::{Json, decode};

const KINDS: [&str; 5] = [
    "\"assistant\"",
    "\"user\"",
    "-title\"",
    "\"queued_command\"",
    "\"turn_duration\"",
];

impl Transcripts for Claude {
    fn files(&self, settings: &Path) -> Vec<PathBuf> {
        files_under(&settings.join("projects"), 2, "")
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        read_line(line, reading);
    }
}

fn read_line(line: &[u8], reading: &mut Reading) {
    let is_wanted = if has(opening(line), "\"api-request") {
        false
    } else if has(line, "\"tool_result\"") {
        reading.names_open_call(line)
    } else {
        KINDS.iter().any(|kind| has(line, kind))
    };
    if !is_wanted {
        return;
    }
    let line = decode(line);
    let record = Json(&line);
    let [
        kind,
        subtype,
        aside,
        at,
        id,
        folder,
        model,
        content,
        stop,
        failed,
        result,
    ] = record.pick([
        "type",
        "subtype",
        "isSidechain",
        "timestamp",
        "sessionId",
        "cwd",
        "message.model",
        "message.content",
        "message.stop_reason",
        "isApiErrorMessage",
        "toolUseResult",
    ]);
    if aside.is_true() {
        return;
    }
    reading.line_written_at(at);
    if reading.folder.is_none() {
        (reading.session_id, reading.folder) = (id.text(), folder.text());
    }
    match kind.word() {
        "assistant" if failed.is_true() => reading.end_turn(failure(record, content)),
        "assistant" if model.word() != "<synthetic>" => {
            reading.working();
            reading.model(model);
            content.items().for_each(|block| read_block(block, reading));
            if stop.word() == "end_turn" {
                reading.end_turn(Turn::Finished);
            }
        }
        "user" if has(content.0.as_bytes(), "\"tool_result\"") => content
            .items()
            .for_each(|block| read_result(block, result, reading)),
        "user" => read_prompt(record, &content.content(), reading),
        // What the user types during a turn.
        "attachment" => {
            let [mode, origin, prompt] = record.pick([
                "attachment.commandMode",
                "attachment.origin.kind",
                "attachment.prompt",
            ]);
            if mode.word() == "prompt" && matches!(origin.word(), "" | "human") {
                reading.request(&prompt.content());
            }
        }
        "system" if subtype.word() == "turn_duration" && reading.turn_is_open() => {
            reading.end_turn(Turn::Finished);
        }
        "custom-title" => {
            reading.title(record.get("customTitle"));
            reading.is_named = true;
        }
        "ai-title" if !reading.is_named => reading.title(record.get("aiTitle")),
        _ => {}
    }
}

fn failure(record: Json<'_>, content: Json<'_>) -> Turn {
    let [error, resets_at] = record.pick(["error", "quotaLimits.resetsAt"]);
    if error.word() == "rate_limit" || content.content().contains("limit reached") {
        let resets_at = resets_at.time().map(Into::into);
        return Turn::Limit { resets_at };
    }
    Turn::Interrupted
}

fn read_prompt(record: Json<'_>, text: &str, reading: &mut Reading) {
    let [meta, summary, origin, source] =
        record.pick(["isMeta", "isCompactSummary", "origin.kind", "promptSource"]);
    let is_hosts = meta.is_true()
        || summary.is_true()
        || source.word() == "system"
        || !matches!(origin.word(), "" | "human");
    // Commands that never reach the model, such as `/clear` and `!ls`.
    let is_local = text.starts_with("<command-name>") || text.starts_with("<bash-input>");
    if text.starts_with("[Request interrupted by user") {
        return reading.end_turn(Turn::Interrupted);
    }
    if is_hosts || is_local {
        return;
    }
    if text.starts_with("<command-message>") {
        let name = between(text, "<command-name>", "</command-name>").unwrap_or_default();
        let arguments = between(text, "<command-args>", "</command-args>").unwrap_or_default();
        reading.request(&format!("{name} {arguments}"));
    } else {
        reading.request(text);
    }
}

fn read_block(block: Json<'_>, reading: &mut Reading) {
    let [kind, text, id, name, input] = block.pick(["type", "text", "id", "name", "input"]);
    if kind.word() == "text" {
        return reading.answer(text.content());
    }
    let call = match name.word() {
        "Bash" | "PowerShell" => input.get("command").text().map(PendingTool::Command),
        "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => {
            let paths = input.pick(["file_path", "notebook_path"]);
            let edits = paths.into_iter().filter_map(Json::text).map(Fact::Edited);
            Some(PendingTool::Facts(edits.collect()))
        }
        "TodoWrite" => Some(PendingTool::Facts(tools::todo_list(&input.value()))),
        "TaskCreate" | "TaskUpdate" => Some(PendingTool::Task(input.value())),
        _ => None,
    };
    if let Some(call) = call {
        reading.open_call(id.word(), call);
    }
}

fn read_result(block: Json<'_>, result: Json<'_>, reading: &mut Reading) {
    let [id, failed, content] = block.pick(["tool_use_id", "is_error", "content"]);
    match (reading.close_call(id.word()), failed.is_true()) {
        (Some(PendingTool::Command(command)), true) => {
            if let Some((code, output)) = super::exit_report(&content.content()) {
                reading.command_ended(command, code, || output.to_owned());
            }
        }
        (Some(PendingTool::Command(command)), false) => {
            let [background, interrupted] = result.pick(["backgroundTaskId", "interrupted"]);
            if !background.exists() && !interrupted.is_true() {
                reading.command_ended(command, 0, String::new);
            }
        }
        (Some(PendingTool::Facts(facts)), false) => {
            facts.into_iter().for_each(|fact| reading.push(fact))
        }
        (Some(PendingTool::Task(input)), false) => {
            if let Some(change) = tools::task_change(&input, &result.value()) {
                reading.push(change);
            }
        }
        _ => {}
    }
}
