//! Claude Code: `projects/<folder>/<ID>.jsonl`.

use std::path::{Path, PathBuf};

use app::story::EntryKind;
use serde_json::{Value, json};

use super::Claude;
use super::hooks::{EDIT_KEYS, Tool, failed_turn, tool_named};
use super::text::{
    PLAN_OPENING, compaction_summary, goal_in, is_task_notice, refusal_words, transcript_named_in,
};
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::host_text::message_text;
use crate::agents::transcripts::{AgentPlaces, Source, Transcripts, files_under};
use crate::facts::reading::{Reading, between, has, key, opening};
use crate::facts::{Fact, Turn, commands};
use crate::text::json::{Json, decode};
use crate::text::prompt::briefed_session;

/// What makes a tool's result worth parsing, when no call waits for it.
const NOTABLE: [&str; 3] = ["he user said:", "\"bashEditDiff\"", "\"usageLimitNote\""];
const OTHER_KINDS: [&str; 8] = [
    "\"goal_status\"",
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
        team,
        member,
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
        "teamName",
        "agentName",
    ]);
    // A teammate has a session of its own, in which the team's lead does the asking.
    if team.exists() && !matches!(member.word(), "" | "team-lead") {
        reading.memory.is_subagent = true;
        return;
    }
    if aside.is_true() {
        // Older versions gave each subagent a file beside the sessions.
        reading.memory.is_subagent = reading.expected_id.starts_with("agent-");
        return;
    }
    reading.line_written_at(at);
    if folder.exists() {
        note_owner([id, process_id, fork].map(Json::word), folder, reading);
        reading.works_in(folder);
    }
    match kind.word() {
        "assistant" if failed.is_true() => read_failure(record, &content.content(), reading),
        "assistant" if model.word() != "<synthetic>" => {
            reading.working();
            reading.model(model);
            reading.memory.last_reply = key(uuid.word());
            content.items().for_each(|block| read_block(block, reading));
            reading.memory.may_have_finished =
                !stop.exists() && !has(content.0.as_bytes(), "\"tool_use\"");
            if matches!(stop.word(), "end_turn" | "stop_sequence" | "refusal") {
                end_turn(Turn::Finished, reading);
            }
        }
        "user" if has(content.0.as_bytes(), "\"tool_result\"") => {
            content
                .items()
                .for_each(|block| read_result(record, block, result, reading));
        }
        "user" => read_prompt(record, content, reading),
        "attachment" => {
            let [kind, is_met, goal, mode, origin, prompt, hook, reply] = record.pick([
                "attachment.type",
                "attachment.met",
                "attachment.condition",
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
                reading.request(&typed(prompt));
            }
            if kind.word() == "goal_status" && !is_met.is_true() {
                note_goal(&goal.content(), reading);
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

fn typed(content: Json<'_>) -> String {
    message_text(content, |text| Claude.typed_text(text))
}

/// The same goal is written again each time that it is checked.
fn note_goal(goal: &str, reading: &mut Reading) {
    if let Some(goal) = goal_in(goal)
        && std::mem::replace(&mut reading.memory.goal, key(goal)) != key(goal)
    {
        reading.open_turn_with(Fact::Said(EntryKind::Goal, goal.to_owned()));
    }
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
    let [error, at, cause, window, resets_at] = record.pick([
        "error",
        "timestamp",
        "apiError",
        "quotaLimits.rateLimitType",
        "quotaLimits.resetsAt",
    ]);
    let exact = resets_at.time().map(Into::into);
    let is_plans_limit = cause.word() == "usage_limit_reached"
        || (window.exists() && !text.contains("not your usage limit"));
    match failed_turn(error.word(), text, at.time()) {
        Fact::Turn(Turn::Limit { resets_at }) => {
            let resets_at = exact.or(resets_at);
            end_turn(Turn::Limit { resets_at }, reading)
        }
        _ if is_plans_limit => end_turn(Turn::Limit { resets_at: exact }, reading),
        other => {
            end_turn(Turn::Interrupted, reading);
            reading.extend(Some(other).filter(|fact| *fact == Fact::Throttled));
        }
    }
}

fn read_prompt(record: Json<'_>, content: Json<'_>, reading: &mut Reading) {
    let text = &content.content();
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
    let part = |opening, closing| {
        let part = between(text, opening, closing).filter(|_| text.starts_with("<command-"));
        part.unwrap_or_default()
    };
    let name = part("<command-name>", "</command-name>");
    let arguments = part("<command-args>", "</command-args>");
    match name {
        "/goal" => note_goal(arguments, reading),
        "/exit" | "/quit" => {
            if reading.turn_is_open() && reading.memory.may_have_finished {
                end_turn(Turn::Finished, reading);
            }
            reading.mention(Fact::Ended);
        }
        _ if text.starts_with("<command-message>") => {
            reading.request(&format!("{name} {arguments}"))
        }
        _ => reading.request(&typed(content)),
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
    // Such a notice never leaves the queue, and would be taken for the prompt behind it.
    if is_task_notice(&content.content()) {
        return;
    }
    let (queue, typed) = (&mut reading.memory.held, typed(content));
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
    let needed = match tool_named(name.word()) {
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
    reading.note_commits(&tool.input.get("command").content(), || content.content());
    reading.extend(super::hooks::facts(&tool, || content.content()));
}
