//! Codex: `sessions/<date>/rollout-<time>-<ID>.jsonl`. It reports commands and edits as finished
//! items, also those run from a script or in the background. Older versions leave only the tool
//! calls and their outputs.

use chrono::{DateTime, Local, NaiveDateTime, NaiveTime, TimeZone, Utc};
use serde_json::Value;

use std::path::{Path, PathBuf};

use super::Codex;
use crate::agents::transcripts::{Transcripts, files_under, side_file};
use crate::capture::reading::{PendingTool, Reading, between, has, opening};
use crate::capture::{Fact, Turn, tools};
use crate::json::{Json, decode};

const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
const KINDS: [&str; 10] = [
    "\"item_completed\"",
    "\"function_call\"",
    "\"custom_tool_call\"",
    "\"task_",
    "\"turn_aborted\"",
    "\"turn_context\"",
    "\"session_meta\"",
    "\"user_message\"",
    "\"agent_message\"",
    "\"error\"",
];

impl Transcripts for Codex {
    fn files(&self, settings: &Path) -> Vec<PathBuf> {
        FOLDERS
            .iter()
            .flat_map(|folder| files_under(&settings.join(folder), 4, "rollout-"))
            .collect()
    }

    fn title_beside(&self, path: &Path, session_id: &str) -> Option<String> {
        let store = path
            .ancestors()
            .find(|folder| FOLDERS.iter().any(|name| folder.ends_with(name)))?;
        let index = side_file(&store.with_file_name("session_index.jsonl"))?;
        index
            .lines()
            .rev()
            .filter(|line| line.contains(session_id))
            .find_map(|line| {
                let [id, name] = Json(line).pick(["id", "thread_name"]);
                name.text().filter(|_| id.word() == session_id)
            })
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        read_line(line, reading);
    }
}

fn read_line(line: &[u8], reading: &mut Reading) {
    let is_wanted = if has(opening(line), "_call_output\"") {
        reading.names_open_call(line)
    } else {
        KINDS.iter().any(|kind| has(opening(line), kind))
    };
    if !is_wanted {
        return;
    }
    let line = decode(line);
    let record = Json(&line);
    if has(opening(line.as_bytes()), "\"item_completed\"") {
        return read_item(record, reading);
    }
    let [
        outer,
        at,
        kind,
        model,
        message,
        call_id,
        name,
        arguments,
        input,
        output,
    ] = record.pick([
        "type",
        "timestamp",
        "payload.type",
        "payload.model",
        "payload.message",
        "payload.call_id",
        "payload.name",
        "payload.arguments",
        "payload.input",
        "payload.output",
    ]);
    reading.line_written_at(at);
    match (outer.word(), kind.word()) {
        // A fork goes on with a copy of its parent's header.
        ("session_meta", _) if reading.session_id.is_none() => read_header(record, reading),
        ("turn_context", _) => reading.model(model),
        ("event_msg", "task_started") => reading.working(),
        ("event_msg", "user_message") => request(&message.content(), reading),
        ("event_msg", "agent_message") => reading.answer(message.content()),
        ("event_msg", "turn_aborted") => reading.end_turn(Turn::Interrupted),
        ("event_msg", "task_complete") => {
            let [answer, error] = record.pick(["payload.last_agent_message", "payload.error"]);
            reading.answer(answer.content());
            if error.exists() {
                reading.end_turn(failure(error, at));
            } else if !matches!(reading.facts.last(), Some(Fact::Turn(Turn::Limit { .. }))) {
                reading.end_turn(Turn::Finished);
            }
        }
        ("event_msg", "error") => {
            if let limit @ Turn::Limit { .. } = failure(record.get("payload"), at) {
                reading.end_turn(limit);
            }
        }
        (_, "function_call" | "custom_tool_call") => {
            let input = arguments.text().or(input.text()).unwrap_or_default();
            reading.working();
            read_call(call_id.word(), name.word(), &input, reading);
        }
        (_, "function_call_output" | "custom_tool_call_output") => {
            read_output(call_id.word(), &output.content(), reading);
        }
        _ => {}
    }
}

fn read_header(record: Json<'_>, reading: &mut Reading) {
    let [id, folder, thread, parent] = record.pick([
        "payload.id",
        "payload.cwd",
        "payload.thread_source",
        "payload.source.subagent",
    ]);
    (reading.session_id, reading.folder) = (id.text(), folder.text());
    reading.is_subagent = thread.word() == "subagent" || parent.exists();
}

/// The editor extension puts the open files ahead of the user's words.
fn request(prompt: &str, reading: &mut Reading) {
    let after_context = prompt.split_once("## My request for Codex:");
    reading.request(after_context.map_or(prompt, |(_, words)| words));
}

fn read_item(record: Json<'_>, reading: &mut Reading) {
    let [
        at,
        kind,
        id,
        process,
        status,
        content,
        command,
        code,
        output,
        changes,
    ] = record.pick([
        "timestamp",
        "payload.item.type",
        "payload.item.id",
        "payload.item.process_id",
        "payload.item.status",
        "payload.item.content",
        "payload.item.command",
        "payload.item.exit_code",
        "payload.item.aggregated_output",
        "payload.item.changes",
    ]);
    reading.line_written_at(at);
    match kind.word() {
        "UserMessage" => request(&content.content(), reading),
        "AgentMessage" => reading.answer(content.content()),
        "CommandExecution" => {
            reading.close_call(id.word());
            reading.close_call(process.word());
            if let Some(code) = code.number().filter(|_| status.word() != "declined") {
                reading.command_ended(script(command), code, || output.content());
            }
        }
        "FileChange" => {
            reading.close_call(id.word());
            for (path, change) in changes.entries().filter(|_| status.word() == "completed") {
                reading.push(Fact::Edited(path));
                if let Some(moved) = change.get("move_path").text() {
                    reading.push(Fact::Edited(moved));
                }
            }
        }
        _ => {}
    }
}

/// A command as the agent wrote it, without the shell that Codex wraps it in.
fn script(command: Json<'_>) -> String {
    let words: Vec<String> = command.items().filter_map(Json::text).collect();
    match words.as_slice() {
        [] => command.content(),
        [_, .., flag, script] if ["-c", "-lc", "-Command", "/c"].contains(&flag.as_str()) => {
            script.clone()
        }
        _ => words.join(" "),
    }
}

fn read_call(id: &str, name: &str, input: &str, reading: &mut Reading) {
    match name {
        "exec_command" | "shell_command" | "shell" => {
            let [short, long] = Json(input).pick(["cmd", "command"]);
            let command = script(if short.exists() { short } else { long });
            reading.open_call(id, PendingTool::Command(command));
        }
        "write_stdin" => {
            let process = Json(input).get("session_id").0;
            if let Some(PendingTool::Command(command)) = reading.close_call(process) {
                reading.open_process(id, command);
            }
        }
        "apply_patch" => {
            let edits = tools::patched_files(input).map(|path| Fact::Edited(path.to_owned()));
            reading.open_call(id, PendingTool::Facts(edits.collect()));
        }
        "update_plan" | "exec" => {
            let plan = match name {
                "exec" => plan_in_script(input).unwrap_or_default(),
                _ => Json(input).value(),
            };
            let todos = tools::todo_list(&plan);
            todos.into_iter().for_each(|fact| reading.push(fact));
        }
        _ => {}
    }
}

/// A plan set from JavaScript leaves no record but the script, where it is as a rule a literal.
fn plan_in_script(script: &str) -> Option<Value> {
    let (_, rest) = script.rsplit_once("tools.update_plan(")?;
    let ends = rest
        .match_indices(')')
        .map(|(end, _)| rest[..end].trim_end());
    ends.filter(|literal| literal.ends_with('}') && literal.len() < 20_000)
        .take(4)
        .find_map(|literal| jsonc_parser::parse_to_serde_value(literal, &Default::default()).ok())
}

fn read_output(id: &str, text: &str, reading: &mut Reading) {
    let (header, output) = text.split_once("Output:\n").unwrap_or_default();
    let code = ["Process exited with code ", "Exit code: "]
        .iter()
        .find_map(|label| between(header, label, "\n")?.parse().ok());
    match (reading.close_call(id), code) {
        (Some(PendingTool::Command(command)), Some(code)) => {
            reading.command_ended(command, code, || output.to_owned());
        }
        (Some(PendingTool::Command(command)), None) => {
            if let Some(process) = between(header, "Process running with session ID ", "\n") {
                reading.open_process(process, command);
            }
        }
        (Some(PendingTool::Facts(facts)), _) if text.contains("Success. Updated") => {
            facts.into_iter().for_each(|fact| reading.push(fact));
        }
        _ => {}
    }
}

fn failure(error: Json<'_>, at: Json<'_>) -> Turn {
    let [cause, message] = error.pick(["codex_error_info", "message"]);
    if cause.word() != "usage_limit_exceeded" {
        return Turn::Interrupted;
    }
    let resets_at = at
        .time()
        .and_then(|at| reset_time(&message.content(), at.with_timezone(&Local)));
    Turn::Limit {
        resets_at: resets_at.map(Into::into),
    }
}

/// Codex gives it only in words and in local time: "6:11 PM" for the same day, and otherwise
/// "Dec 26th, 2026 6:11 PM".
pub(crate) fn reset_time<Zone: TimeZone>(
    message: &str,
    said_at: DateTime<Zone>,
) -> Option<DateTime<Utc>> {
    let words = between(message, "ry again at ", ".")?;
    let local = match words.split_once(", ") {
        Some((day, rest)) => {
            let day = day.trim_end_matches(char::is_alphabetic);
            NaiveDateTime::parse_from_str(&format!("{day} {rest}"), "%b %d %Y %I:%M %p").ok()?
        }
        None => {
            let time = NaiveTime::parse_from_str(words, "%I:%M %p").ok()?;
            said_at.date_naive().and_time(time)
        }
    };
    let time = said_at.timezone().from_local_datetime(&local).latest()?;
    Some(time.to_utc())
}
