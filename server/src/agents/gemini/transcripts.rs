//! Gemini CLI: `tmp/<project>/chats/session-<time>-<start of ID>.jsonl`. It writes a message again
//! whenever one of its tool calls moves on, so a result always comes with its call.

use std::path::{Path, PathBuf};

use super::Gemini;
use crate::agents::transcripts::{Transcripts, files_under, side_file};
use crate::capture::reading::{Reading, has, opening};
use crate::capture::{Fact, Turn, tools};
use crate::json::{Json, decode};

/// Messages in the user's role that Gemini CLI writes itself.
const HOST_OPENINGS: [&str; 2] = ["<state_snapshot>", "System: "];

impl Transcripts for Gemini {
    fn files(&self, settings: &Path) -> Vec<PathBuf> {
        files_under(&settings.join("tmp"), 3, "session-")
    }

    fn read_beside(&self, path: &Path, reading: &mut Reading) {
        let root = path
            .parent()
            .and_then(|chats| side_file(&chats.with_file_name(".project_root")));
        reading.folder = root.map(|root| root.trim().to_owned());
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        read_line(line, reading);
    }
}

fn read_line(line: &[u8], reading: &mut Reading) {
    let is_result = has(opening(line), "\"functionResponse\"") && has(opening(line), "\"user\"");
    if is_result || (has(opening(line), "\"$set\"") && !has(line, "\"summary\"")) {
        return;
    }
    let line = decode(line);
    let [kind, at, content, typed, model, calls, title, id, role] = Json(&line).pick([
        "type",
        "timestamp",
        "content",
        "displayContent",
        "model",
        "toolCalls",
        "$set.summary",
        "sessionId",
        "kind",
    ]);
    reading.line_written_at(at);
    reading.title(title);
    if id.exists() && reading.session_id.is_none() {
        reading.session_id = id.text();
        reading.is_subagent = role.word() == "subagent";
    }
    // `content` has the files that an `@` names pasted in.
    let text = if typed.exists() { typed } else { content }.content();
    match kind.word() {
        "user" if !HOST_OPENINGS.iter().any(|host| text.starts_with(host)) => {
            reading.request(&text);
        }
        "gemini" => {
            let is_last = !text.trim().is_empty() && calls.items().next().is_none();
            reading.working();
            reading.model(model);
            reading.answer(text);
            calls.items().for_each(|call| read_call(call, reading));
            if is_last {
                reading.end_turn(Turn::Finished);
            }
        }
        "error" if text.starts_with("[API Error") => {
            let text = text.to_lowercase();
            let signs = ["quota", "usage limit", "rate limit", "exhausted"];
            reading.end_turn(match signs.iter().any(|sign| text.contains(sign)) {
                true => Turn::Limit { resets_at: None },
                false => Turn::Interrupted,
            });
        }
        "info" if text.starts_with("Request cancelled") => reading.end_turn(Turn::Interrupted),
        _ => {}
    }
}

fn read_call(call: Json<'_>, reading: &mut Reading) {
    let [name, status, input, result] = call.pick(["name", "status", "args", "result"]);
    if status.word() != "success" {
        return;
    }
    match name.word() {
        "replace" | "write_file" => {
            if let Some(path) = input.get("file_path").text() {
                reading.push(Fact::Edited(path));
            }
        }
        "write_todos" => {
            let todos = tools::todo_list(&input.value());
            todos.into_iter().for_each(|fact| reading.push(fact));
        }
        "run_shell_command" => {
            let outputs = result.items();
            let report = outputs
                .filter_map(|part| part.get("functionResponse.response.output").text())
                .next();
            let [command, background] = input.pick(["command", "is_background"]);
            let outcome = report.as_deref().and_then(outcome);
            if let Some((code, output)) = outcome.filter(|_| !background.is_true()) {
                reading.command_ended(command.content(), code, || output.to_owned());
            }
        }
        _ => {}
    }
}

/// The output comes first, then a line for each thing that is worth a remark. Success is not.
fn outcome(report: &str) -> Option<(i64, &str)> {
    let report = report.trim_start_matches("<untrusted_context>\n");
    let mut output = report.trim_end_matches("\n</untrusted_context>");
    let mut code = 0;
    while let Some((before, last)) = output.rsplit_once('\n') {
        match last.split_once(": ") {
            Some(("Exit Code", number)) => {
                (code, output) = (number.parse().ok()?, before);
                break;
            }
            Some(("Signal", _)) => return None,
            Some(("Process Group PGID" | "Background PIDs", _)) => output = before,
            _ => break,
        }
    }
    Some((code, output.strip_prefix("Output: ")?))
}
