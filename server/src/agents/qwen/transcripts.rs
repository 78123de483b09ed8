//! Qwen Code: `projects/<folder>/chats/<ID>.jsonl`.

use std::path::{Path, PathBuf};

use app::story::EntryKind;
use serde_json::{Value, json};

use super::Qwen;
use super::hooks::{DIALOGUE_TOOLS, EDIT_TOOLS, SHELL_TOOL, TODO_TOOL, facts};
use crate::agents::hooks::ToolUse;
use crate::agents::host_text::{images_in, with_images, with_pastes};
use crate::agents::provider_error::ProviderError;
use crate::agents::snapshot;
use crate::agents::transcripts::{AgentPlaces, Source, Transcripts, files_under};
use crate::facts::reading::{Reading, has, key};
use crate::facts::{Fact, Turn, commands};
use crate::text::json::{Json, decode};

impl Transcripts for Qwen {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        let moved =
            (places.variable)("QWEN_RUNTIME_DIR").and_then(|folder| places.absolute(&folder));
        let roots = moved.into_iter().chain([places.settings.to_owned()]);
        roots.map(|root| root.join("projects")).collect()
    }

    fn store_variables(&self) -> &'static [&'static str] {
        &["QWEN_RUNTIME_DIR"]
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        let mut sources = files_under(folder, 3, "");
        sources.retain(|source| {
            source
                .path
                .parent()
                .is_some_and(|parent| parent.ends_with("chats"))
        });
        sources
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        let is_unwanted = (has(line, "\"subtype\":\"ui_telemetry\"") && !has(line, ".api_error\""))
            || (has(line, "\"type\":\"tool_result\"") && !reading.names_open_call(line));
        if !is_unwanted {
            read_record(Json(&decode(line)), reading);
        }
    }
}

fn read_record(record: Json<'_>, reading: &mut Reading) {
    let record = record.fields();
    if record.get("isSidechain").is_true() {
        return;
    }
    reading.line_written_at(record.get("timestamp"));
    if reading.folder.is_none() {
        (reading.session_id, reading.folder) = (record.text(&["sessionId"]), record.text(&["cwd"]));
    }
    reading.works_in(record.get("cwd"));
    let parent = record.get("parentUuid");
    if let Some(origin) = record
        .get("forkedFrom")
        .get("sessionId")
        .text()
        .filter(|_| !parent.exists())
    {
        reading.mention(Fact::Origin(origin));
    }
    let (parts, details) = (
        record.get("message").get("parts"),
        record.get("systemPayload"),
    );
    match (record.get("type").word(), record.get("subtype").word()) {
        ("user", "" | "mid_turn_user_message")
            if matches!(record.get("provenance").word(), "" | "real_user") =>
        {
            reading.mark_turn([key(parent.word()), 0, 0]);
            // The later parts are the files that an `@` names, and what hooks have added.
            let whole = parts.items().find_map(|part| part.get("text").text());
            let whole = whole.unwrap_or_default();
            let shown = details.get("displayText").text();
            let typed = shown.map(|shown| with_pastes(&shown, &whole));
            reading.request(&with_images(&typed.unwrap_or(whole), images_in(parts)));
        }
        ("assistant", _) => {
            reading.working();
            reading.model(record.get("model"));
            read_reply(parts, reading);
        }
        ("tool_result", _) => {
            let display = record.get("toolCallResult").get("resultDisplay");
            parts
                .items()
                .for_each(|part| read_result(part, display, reading));
        }
        (_, "rewind") => reading.take_back_to(|[before, ..]| before == key(parent.word())),
        (_, "slash_command") if matches!(details.get("rawCommand").word(), "/quit" | "/exit") => {
            reading.mention(Fact::Ended)
        }
        (_, "custom_title") => reading.title(details.get("customTitle")),
        (_, "chat_compression") => {
            let opening = details
                .get("compressedHistory")
                .items()
                .next()
                .unwrap_or_default();
            let summary = opening.get("parts").content();
            if summary.contains("<state_snapshot>") {
                reading.mention(Fact::Said(EntryKind::Recap, snapshot::text(&summary)));
            }
        }
        (_, "goal_state") => {
            let [cause, goal] = details.pick(["cause", "snapshot.goal.objective"]);
            if let Some(goal) = goal
                .text()
                .filter(|_| matches!(cause.word(), "create" | "replace" | "edit"))
            {
                reading.open_turn_with(Fact::Said(EntryKind::Goal, goal));
            }
        }
        (_, "ui_telemetry") if reading.turn_is_open() => {
            read_error(details.get("uiEvent"), record.get("timestamp"), reading)
        }
        _ => {}
    }
}

fn read_reply(parts: Json<'_>, reading: &mut Reading) {
    let (mut said, mut goes_on) = (String::new(), false);
    for part in parts.items() {
        let [text, is_thought, id, name, input] = part.pick([
            "text",
            "thought",
            "functionCall.id",
            "functionCall.name",
            "functionCall.args",
        ]);
        said.extend(text.text().filter(|_| !is_thought.is_true()));
        goes_on |= name.exists();
        if let Some(input) = needed_input(name.word(), input) {
            reading.open_call(id.word(), name.word(), input);
        }
    }
    let is_last = !goes_on && !said.trim().is_empty();
    reading.narrate(said);
    if is_last {
        reading.end_turn(Turn::Finished);
    }
}

/// None for a call whose result does not matter.
fn needed_input(name: &str, input: Json<'_>) -> Option<Value> {
    match name {
        SHELL_TOOL => {
            let command = input
                .get("command")
                .text()
                .filter(|command| commands::matters(command))?;
            Some(json!({ "command": command }))
        }
        TODO_TOOL => Some(input.value()),
        _ if EDIT_TOOLS.contains(&name) => {
            Some(json!({ "file_path": input.get("file_path").text() }))
        }
        _ => DIALOGUE_TOOLS.contains(&name).then_some(Value::Null),
    }
}

fn read_result(part: Json<'_>, display: Json<'_>, reading: &mut Reading) {
    let [id, output, error] = part.pick([
        "functionResponse.id",
        "functionResponse.response.output",
        "functionResponse.response.error",
    ]);
    if let Some(call) = reading.close_call(id.word()) {
        let (input, error) = (call.input.to_string(), error.text());
        let tool = ToolUse {
            name: &call.name,
            input: Json(&input),
            error: error.as_deref(),
            ..ToolUse::default()
        };
        reading.extend(facts(&tool, output, display));
    }
}

/// When headless, nothing else tells of a limit. Subagents and side requests, such as for a title,
/// leave errors too, but only a turn's own has the `#` marks in its ID.
fn read_error(event: Json<'_>, at: Json<'_>, reading: &mut Reading) {
    let [prompt, subagent, status, message] =
        event.pick(["prompt_id", "subagent_name", "status_code", "error_message"]);
    if message.exists() && !subagent.is_truthy() && prompt.word().contains("########") {
        let cause = ProviderError::new(status.number(), &message.content(), at.time());
        reading.end_turn(cause.turn());
    }
}
