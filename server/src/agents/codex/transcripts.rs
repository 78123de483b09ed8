//! Codex's records. It reports commands and edits as finished items, also those run from a script
//! or in the background. Older versions leave only events, or the tool calls and their outputs.

use std::path::{Path, PathBuf};

use app::story::EntryKind;
use serde_json::{Value, json};

use super::hooks::{QUESTION_TOOL, choices};
use super::{Codex, files, scripts};
use crate::agents::hooks::Hooks;
use crate::agents::host_text::{self, message_text, with_images};
use crate::agents::provider_error::ProviderError;
use crate::agents::transcripts::{AgentPlaces, Source, Transcripts, sources_under};
use crate::facts::reading::{PendingTool, Reading, between, has, key, opening};
use crate::facts::{Fact, Turn, commands, tools};
use crate::text::Phrases;
use crate::text::json::{Json, decode};

static OTHER_KINDS: Phrases = Phrases::new(&[
    "\"function_call\"",
    "\"custom_tool_call\"",
    "\"task_",
    "\"turn_aborted\"",
    "\"turn_context\"",
    "\"session_meta\"",
    "\"user_message\"",
    "\"agent_message\"",
    "\"error\"",
    "\"patch_apply_end\"",
    "\"thread_goal_updated\"",
    "\"thread_rolled_back\"",
]);
/// The name under which a command waits, whichever tool started it.
pub(super) const COMMAND: &str = "command";
/// A part of the `thread_source` of a thread that is not the user's work.
const ASIDES: [&str; 7] = [
    "subagent", "side", "guardian", "memory", "ambient", "title", "system",
];

impl Transcripts for Codex {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        files::FOLDERS
            .map(|folder| places.settings.join(folder))
            .into()
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        sources_under(folder, 4, |name| {
            name.starts_with("rollout-") && name.contains(".json")
        })
    }

    fn spare_owner(&self, path: &Path) -> (Option<String>, Option<String>) {
        (files::session_id(path), None)
    }

    fn earlier_parts(&self, path: &Path) -> Vec<(PathBuf, u64)> {
        files::earlier_parts(path)
    }

    fn title_beside(&self, path: &Path, session_id: &str) -> Option<String> {
        files::title(path, session_id)
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        let start = opening(line);
        if has(start, "\"item_completed\"") {
            return read_item(Json(&decode(line)), reading);
        }
        let is_wanted = if has(start, "_call_output\"") || has(start, "\"exec_command_end\"") {
            reading.names_open_call(line)
        } else {
            OTHER_KINDS.occur_in(start)
        };
        if is_wanted {
            read_record(Json(&decode(line)), reading);
        }
    }
}

fn read_record(record: Json<'_>, reading: &mut Reading) {
    let [
        outer,
        at,
        kind,
        model,
        message,
        phase,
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
        "payload.phase",
        "payload.call_id",
        "payload.name",
        "payload.arguments",
        "payload.input",
        "payload.output",
    ]);
    reading.line_written_at(at);
    match (outer.word(), kind.word()) {
        // An older fork goes on with a copy of its parent's header.
        ("session_meta", _) if !reading.memory.has_header => read_header(record, reading),
        ("turn_context", _) => {
            let folder = record.get("payload.cwd");
            reading.folder = reading.folder.take().or_else(|| folder.text());
            reading.works_in(folder);
            reading.model(model);
        }
        ("event_msg", "task_started") => {
            reading.mark_turn([0; 3]);
            reading.working();
        }
        ("event_msg", "user_message") => {
            let images = record.pick(["payload.images", "payload.local_images"]);
            let count = images.iter().flat_map(|list| list.items()).count();
            let prompt = message.content();
            read_prompt(
                &prompt,
                &with_images(Codex.typed_text(&prompt), count),
                reading,
            );
        }
        ("event_msg", "agent_message") => read_message(message.content(), phase, reading),
        ("event_msg", "turn_aborted") => reading.end_turn(Turn::Interrupted),
        ("event_msg", "task_complete") => {
            let [answer, error] = record.pick(["payload.last_agent_message", "payload.error"]);
            if error.exists() {
                reading.end_turn(failure(error, at));
            } else if reading.turn_is_open() || answer.exists() {
                reading.answer(without_plan(answer.content()));
                reading.end_turn(Turn::Finished);
            }
        }
        ("event_msg", "error") => {
            if let limit @ Turn::Limit { .. } = failure(record.get("payload"), at) {
                reading.end_turn(limit);
            }
        }
        ("event_msg", _) => read_event(kind.word(), record.get("payload"), reading),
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

fn read_event(kind: &str, event: Json<'_>, reading: &mut Reading) {
    let event = event.fields();
    match kind {
        "thread_goal_updated" => {
            let [objective, status] = event.get("goal").pick(["objective", "status"]);
            // The same goal is reported again whenever its count of tokens moves.
            let goal = key(objective.0);
            if matches!(status.word(), "" | "active")
                && std::mem::replace(&mut reading.memory.goal, goal) != goal
            {
                reading.push(Fact::Said(EntryKind::Goal, objective.content()));
            }
        }
        "thread_rolled_back" => {
            reading.take_back_turns(event.get("num_turns").0.parse().unwrap_or(0))
        }
        "patch_apply_end" => {
            reading.close_call(event.get("call_id").word());
            if event.get("success").is_true() {
                read_changes(event.get("changes"), reading);
            }
        }
        "exec_command_end" => {
            let calls = [event.get("call_id"), event.get("process_id")]
                .map(|id| reading.close_call(id.word()));
            if let (Some(call), Some(code)) = (
                calls.into_iter().flatten().next(),
                event.get("exit_code").number(),
            ) {
                end_command(
                    call,
                    code,
                    || event.get("aggregated_output").content(),
                    reading,
                );
            }
        }
        _ => {}
    }
}

fn read_header(record: Json<'_>, reading: &mut Reading) {
    let [id, folder, thread, parent, internal, origin] = record.pick([
        "payload.id",
        "payload.cwd",
        "payload.thread_source",
        "payload.source.subagent",
        "payload.source.internal",
        "payload.forked_from_id",
    ]);
    (reading.session_id, reading.folder) = (id.text(), folder.text());
    reading.memory.has_header = true;
    let is_aside = thread.word().split('_').any(|word| ASIDES.contains(&word));
    reading.memory.is_subagent = is_aside || parent.exists() || internal.exists();
    if let Some(origin) = origin.text().filter(|_| !reading.memory.is_subagent) {
        reading.mention(Fact::Origin(origin));
    }
}

/// The button that approves a plan sends a prompt that does not repeat it.
fn read_prompt(prompt: &str, typed: &str, reading: &mut Reading) {
    let proposed = std::mem::take(&mut reading.memory.held).pop();
    if !reading.turn_is_open() {
        reading.mark_turn([0; 3]);
    }
    match (Codex.accepted_plan(prompt), proposed) {
        (Some(plan), _) => reading.open_turn_with(Fact::Said(EntryKind::Plan, plan.to_owned())),
        (None, proposed) => {
            reading.request(typed);
            let approved = proposed.filter(|_| prompt.starts_with("Implement the plan"));
            reading.extend(approved.map(|plan| Fact::Said(EntryKind::Plan, plan)));
        }
    }
}

fn read_message(text: String, phase: Json<'_>, reading: &mut Reading) {
    match phase.word() {
        "final_answer" => reading.answer(without_plan(text)),
        _ => reading.narrate(text),
    }
}

/// A proposed plan has a record of its own.
fn without_plan(answer: String) -> String {
    host_text::without_element(&answer, "proposed_plan")
}

fn read_changes(changes: Json<'_>, reading: &mut Reading) {
    for (path, change) in changes.entries() {
        reading.push(Fact::Edited(path));
        reading.extend(change.get("move_path").text().map(Fact::Edited));
    }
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
        phase,
        text,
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
        "payload.item.phase",
        "payload.item.text",
    ]);
    reading.line_written_at(at);
    match kind.word() {
        "UserMessage" => {
            let typed = message_text(content, |text| Codex.typed_text(text));
            read_prompt(&content.content(), &typed, reading);
        }
        "AgentMessage" => read_message(content.content(), phase, reading),
        "Plan" => {
            reading.answer(text.content());
            reading.memory.held = vec![text.content()];
        }
        "CommandExecution" => {
            reading.close_call(id.word());
            reading.close_call(process.word());
            // This says more than what a script chose to print.
            reading.close_calls_named(scripts::SCRIPT);
            if let Some(code) = code.number().filter(|_| status.word() != "declined") {
                reading.command_ended(script(command), code, || output.content());
            }
        }
        "FileChange" => {
            reading.close_call(id.word());
            if status.word() == "completed" {
                read_changes(changes, reading);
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
            if commands::matters(&command) {
                reading.open_call(id, COMMAND, command.into());
            }
        }
        "write_stdin" => {
            if let Some(process) = reading.close_call(Json(input).get("session_id").0) {
                reading.open_call(id, COMMAND, process.input);
            }
        }
        "apply_patch" => reading.open_call(
            id,
            name,
            json!(Vec::from_iter(tools::patched_files(input).take(200))),
        ),
        QUESTION_TOOL => reading.open_call(id, name, Json(input).value()),
        "update_plan" => reading.extend(tools::todos(&Json(input).value())),
        "exec" => scripts::read_call(id, input, reading),
        "wait" => scripts::read_wait(id, input, reading),
        _ => {}
    }
}

fn read_output(id: &str, text: &str, reading: &mut Reading) {
    let (header, output) = text.split_once("Output:\n").unwrap_or_default();
    let code = ["Process exited with code ", "Exit code: "]
        .iter()
        .find_map(|label| between(header, label, "\n")?.parse().ok());
    let Some(call) = reading.close_call(id) else {
        return;
    };
    match (call.name.as_str(), code) {
        (COMMAND, Some(code)) => end_command(call, code, || output.to_owned(), reading),
        (COMMAND, None) => {
            if let Some(process) = between(header, "Process running with session ID ", "\n") {
                reading.open_call(process, COMMAND, call.input);
            }
        }
        (scripts::SCRIPT, _) => scripts::read_output(&call.input, header, output, reading),
        (QUESTION_TOOL, _) => reading.extend(choices(Json(&call.input.to_string()), Json(text))),
        _ if text.contains("Success. Updated") => {
            let paths = call
                .input
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            reading.extend(paths.map(|path| Fact::Edited(path.to_owned())));
        }
        _ => {}
    }
}

fn end_command(call: PendingTool, code: i64, output: impl Fn() -> String, reading: &mut Reading) {
    if let Value::String(command) = call.input {
        reading.command_ended(command, code, output);
    }
}

/// Another provider's spent plan has no code of its own.
fn failure(error: Json<'_>, at: Json<'_>) -> Turn {
    let [code, message] = error.pick(["codex_error_info", "message"]);
    let cause = ProviderError::new(None, &message.content(), at.time());
    match code.word() {
        "usage_limit_exceeded" => cause.limit(),
        code if code.ends_with("spend_limit_exceeded") => cause.limit(),
        "context_window_exceeded" | "session_budget_exceeded" | "server_overloaded" => {
            Turn::Interrupted
        }
        _ if cause.is_spent() => cause.limit(),
        _ => Turn::Interrupted,
    }
}
