//! Claude Code: `projects/<folder>/<ID>.jsonl`.

use std::path::{Path, PathBuf};

use app::story::EntryKind;
use serde_json::{Value, json};

use super::Claude;
use super::hooks::{EDIT_KEYS, TOOLS, Tool, failed_turn};
use super::text::{PLAN_OPENING, compaction_summary, refusal_words, transcript_named_in};
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::transcripts::{AgentPlaces, Source, Transcripts, files_under};
use crate::facts::reading::{Reading, between, has, key, opening};
use crate::facts::{Fact, Turn, commands};
use crate::text::json::{Json, decode};
use crate::text::prompt::briefed_session;

/// What makes a tool's result worth parsing, when no call waits for it.
const NOTABLE: [&str; 3] = ["he user said:", "\"bashEditDiff\"", "\"usageLimitNote\""];
const OTHER_KINDS: [&str; 7] = [
    "-title\"",
    "\"SessionStart:",
    "\"queued_command\"",
    "\"queue-operation\"",
    "\"turn_duration\"",
    "\"stop_hook_summary\"",
    "\"away_summary\"",
];

impl Transcripts for Claude {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        vec![places.settings.join("projects")]
    }

    /// A file may open with lines of the session before, so its name says whose it is.
    fn find(&self, folder: &Path) -> Vec<Source> {
        let mut sources = files_under(folder, 2, "");
        for source in &mut sources {
            let name = source
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            source.session_id = name
                .trim_end_matches(".zst")
                .trim_end_matches(".jsonl")
                .to_owned();
        }
        sources
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        let is_wanted = if has(opening(line), "\"api-request") {
            false
        } else if has(line, "\"tool_result\"") {
            reading.names_open_call(line) || NOTABLE.iter().any(|sign| has(line, sign))
        } else {
            ["\"assistant\"", "\"user\""]
                .iter()
                .chain(&OTHER_KINDS)
                .any(|kind| has(line, kind))
        };
        if is_wanted {
            read_record(Json(&decode(line)), reading);
        }
    }
}

fn read_record(record: Json<'_>, reading: &mut Reading) {
    let [
        kind,
        subtype,
        aside,
        at,
        id,
        process_id,
        fork,
        folder,
        uuid,
        model,
        content,
        stop,
        failed,
        result,
        limit_note,
    ] = record.pick([
        "type",
        "subtype",
        "isSidechain",
        "timestamp",
        "sessionId",
        "session_id",
        "forkedFrom.sessionId",
        "cwd",
        "uuid",
        "message.model",
        "message.content",
        "message.stop_reason",
        "isApiErrorMessage",
        "toolUseResult",
        "usageLimitNote",
    ]);
    if aside.is_true() {
        // Older versions gave each subagent a file beside the sessions.
        reading.memory.is_subagent = reading.expected_id.starts_with("agent-");
        return;
    }
    reading.line_written_at(at);
    if folder.exists() {
        note_owner([id, process_id, fork].map(Json::word), folder, reading);
    }
    match kind.word() {
        "assistant" if failed.is_true() => read_failure(record, &content.content(), reading),
        "assistant" if model.word() != "<synthetic>" => {
            reading.working();
            reading.model(model);
            reading.memory.last_reply = key(uuid.word());
            content.items().for_each(|block| read_block(block, reading));
            if stop.word() == "end_turn" {
                end_turn(Turn::Finished, reading);
            }
        }
        "user" if has(content.0.as_bytes(), "\"tool_result\"") => {
            content
                .items()
                .for_each(|block| read_result(record, block, result, reading));
        }
        "user" => read_prompt(record, &content.content(), reading),
        "attachment" => {
            let [mode, origin, prompt, hook, reply] = record.pick([
                "attachment.commandMode",
                "attachment.origin.kind",
                "attachment.prompt",
                "attachment.hookName",
                "attachment.stdout",
            ]);
            if let Some(source) = hook.word().strip_prefix("SessionStart:") {
                note_briefing(source, &reply.content(), reading);
            }
            if mode.word() == "prompt" && matches!(origin.word(), "" | "human") {
                reading.request(Claude.typed_text(&prompt.content()));
            }
        }
        "queue-operation" => read_queue(record, reading),
        "system" => match subtype.word() {
            "turn_duration" | "stop_hook_summary" if reading.turn_is_open() => {
                end_turn(Turn::Finished, reading)
            }
            "away_summary" => {
                let recap = record.get("content").content();
                let recap = recap
                    .trim_end()
                    .trim_end_matches("(disable recaps in /config)");
                reading.mention(Fact::Said(EntryKind::Recap, recap.to_owned()));
            }
            _ => {}
        },
        "custom-title" => {
            reading.title(record.get("customTitle"));
            reading.memory.is_named = true;
        }
        "ai-title" if !reading.memory.is_named => reading.title(record.get("aiTitle")),
        _ => {}
    }
    reading.memory.is_wrapping_up |= limit_note.word() == "wrap_up";
}

fn end_turn(turn: Turn, reading: &mut Reading) {
    reading.forget_calls();
    reading.end_turn(turn);
}

/// A fork opens with copies that carry its origin's ID. So does a session after `/clear`, in
/// `session_id`, but that one never changes over to its own.
fn note_owner([id, process_id, fork]: [&str; 3], folder: Json<'_>, reading: &mut Reading) {
    if reading.session_id.is_none()
        || (id == reading.expected_id && reading.session_id.as_deref() != Some(id))
    {
        (reading.session_id, reading.folder) = (
            Some(id.to_owned()).filter(|id| !id.is_empty()),
            folder.text(),
        );
    }
    let other = [fork, id, process_id]
        .into_iter()
        .find(|other| !other.is_empty() && *other != reading.expected_id);
    match other {
        Some(other) if other.len() <= crate::text::input::MAX_SESSION_ID => {
            reading.memory.copied_from = Some(other.to_owned())
        }
        None if !process_id.is_empty() => {
            if let Some(origin) = reading.memory.copied_from.take() {
                reading.mention(Fact::Origin(origin));
            }
        }
        _ => {}
    }
}

/// `--fork-session` gives its copies the new ID, so only a copied briefing still names the origin.
fn note_briefing(source: &str, reply: &str, reading: &mut Reading) {
    match briefed_session(reply) {
        Some(id) if id != reading.expected_id => reading.memory.copied_from = Some(id.to_owned()),
        Some(_) if source == "fork" => {
            if let Some(origin) = reading.memory.copied_from.take() {
                reading.mention(Fact::Origin(origin));
            }
        }
        _ => {}
    }
}

fn read_failure(record: Json<'_>, text: &str, reading: &mut Reading) {
    let [error, cause, window, resets_at] = record.pick([
        "error",
        "apiError",
        "quotaLimits.rateLimitType",
        "quotaLimits.resetsAt",
    ]);
    let limit = Turn::Limit {
        resets_at: resets_at.time().map(Into::into),
    };
    let is_plans_limit = cause.word() == "usage_limit_reached"
        || (window.exists() && !text.contains("not your usage limit"));
    match failed_turn(error.word(), text) {
        _ if is_plans_limit => end_turn(limit, reading),
        Fact::Turn(Turn::Limit { .. }) => end_turn(limit, reading),
        other => {
            end_turn(Turn::Interrupted, reading);
            reading.extend(Some(other).filter(|fact| *fact == Fact::Throttled));
        }
    }
}

fn read_prompt(record: Json<'_>, text: &str, reading: &mut Reading) {
    let [meta, summary, origin, source, plan, feedback, parent, uuid] = record.pick([
        "isMeta",
        "isCompactSummary",
        "origin.kind",
        "promptSource",
        "planContent",
        "planFeedback",
        "parentUuid",
        "uuid",
    ]);
    if summary.is_true() {
        return reading.mention(Fact::Said(EntryKind::Recap, compaction_summary(text)));
    }
    if text.starts_with("[Request interrupted by user") {
        return end_turn(Turn::Interrupted, reading);
    }
    let is_hosts =
        meta.is_true() || source.word() == "system" || !matches!(origin.word(), "" | "human");
    if plan.exists() || (!is_hosts && text.starts_with(PLAN_OPENING)) {
        let origin = transcript_named_in(text)
            .map(str::to_owned)
            .or(reading.memory.copied_from.take());
        let plan = plan
            .text()
            .or(Claude.accepted_plan(text).map(str::to_owned));
        reading.extend(origin.map(Fact::Origin));
        reading.open_turn_with(Fact::Said(EntryKind::Plan, plan.unwrap_or_default()));
        return reading.request(&feedback.content());
    }
    if is_hosts {
        return;
    }
    follow_rewind(key(parent.word()), key(uuid.word()), reading);
    if text.starts_with("<command-message>") {
        let name = between(text, "<command-name>", "</command-name>").unwrap_or_default();
        let arguments = between(text, "<command-args>", "</command-args>").unwrap_or_default();
        reading.request(&format!("{name} {arguments}"));
    } else {
        reading.request(Claude.typed_text(text));
    }
}

/// A prompt that hangs from the same record as an earlier one has replaced it. After a compaction,
/// the same prompt may also be written again.
fn follow_rewind(parent: u32, own: u32, reading: &mut Reading) {
    if own == 0 || reading.has_turn(|[_, _, known]| known == own) {
        return;
    }
    if parent != 0 {
        reading.take_back_to(|[before, reply, _]| parent == before || parent == reply);
    }
    let reply = std::mem::take(&mut reading.memory.last_reply);
    reading.mark_turn([parent, reply, own]);
}

/// Older versions keep no other record of a prompt that the running turn took in.
fn read_queue(record: Json<'_>, reading: &mut Reading) {
    let [operation, content, reason] = record.pick(["operation", "content", "reason"]);
    let (queue, typed) = (
        &mut reading.memory.held,
        Claude.typed_text(&content.content()).to_owned(),
    );
    match operation.word() {
        "enqueue" => queue.push(typed),
        "popAll" => queue.clear(),
        "dequeue" | "remove" if !queue.is_empty() => {
            let taken = queue.remove(
                queue
                    .iter()
                    .position(|queued| content.exists() && *queued == typed)
                    .unwrap_or(0),
            );
            if operation.word() == "remove" && !reason.exists() && !taken.starts_with('/') {
                reading.request(&taken);
            }
        }
        _ => {}
    }
}

fn read_block(block: Json<'_>, reading: &mut Reading) {
    let [kind, text, id, name, input] = block.pick(["type", "text", "id", "name", "input"]);
    if kind.word() == "text" {
        return reading.narrate(text.content());
    }
    let needed = match TOOLS
        .iter()
        .find(|(known, _)| *known == name.word())
        .map(|(_, tool)| tool)
    {
        Some(Tool::Shell) => match input.get("command").text() {
            Some(command) if commands::matters(&command) => json!({ "command": command }),
            _ => return,
        },
        Some(Tool::Edit) => json!({ EDIT_KEYS[0]: input.fields().text(&EDIT_KEYS) }),
        Some(Tool::Question) => Value::Null,
        Some(_) => input.value(),
        // Such a tool words its own errors, which could pass for a refusal.
        None if name.word().starts_with("mcp__") => Value::Null,
        None => return,
    };
    reading.open_call(id.word(), name.word(), needed);
}

fn read_result(record: Json<'_>, block: Json<'_>, result: Json<'_>, reading: &mut Reading) {
    let [id, failed, content] = block.pick(["tool_use_id", "is_error", "content"]);
    let call = reading.close_call(id.word());
    let (name, input) =
        call.map_or_else(Default::default, |call| (call.name, call.input.to_string()));
    let error = failed.is_true().then(|| content.content());
    if let Some(error) = &error {
        let told = || {
            refusal_words(error)
                .filter(|_| !name.starts_with("mcp__"))
                .map(str::to_owned)
        };
        let words = record.get("userFeedback").text().or_else(told);
        reading.extend(words.map(|words| Fact::Said(EntryKind::Refusal, words)));
    }
    let tool = ToolUse {
        name: &name,
        input: Json(&input),
        result,
        error: error.as_deref(),
        cwd: "",
    };
    reading.extend(super::hooks::facts(&tool, || content.content()));
}
