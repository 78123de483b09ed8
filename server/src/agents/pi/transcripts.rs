//! pi: `sessions/--<folder>--/<time>_<ID>.jsonl`. Its entries form a tree, and a second child of an
//! entry means that the user has gone back to it.

use std::path::{Path, PathBuf};

use app::story::EntryKind;
use serde_json::json;

use super::Pi;
use super::hooks::{EDIT_TOOLS, SHELL_TOOLS, result_facts, turn_ended_by};
use crate::agents::hooks::Hooks;
use crate::agents::transcripts::{AgentPlaces, Source, Transcripts, files_under, side_file};
use crate::facts::reading::{Reading, has, key, opening};
use crate::facts::{Fact, commands};
use crate::text::json::{Json, decode};

impl Transcripts for Pi {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        let settings = side_file(&places.settings.join("settings.json")).unwrap_or_default();
        let chosen = [
            (places.variable)("PI_CODING_AGENT_SESSION_DIR"),
            Json(&settings).get("sessionDir").text(),
        ];
        let moved = chosen
            .iter()
            .flatten()
            .filter_map(|folder| places.absolute(folder));
        moved.chain([places.settings.join("sessions")]).collect()
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        files_under(folder, 2, "")
    }

    fn read_line(&self, line: &[u8], reading: &mut Reading) {
        if has(opening(line), "\"role\":\"toolResult\"") && !reading.names_open_call(line) {
            return;
        }
        let line = decode(line);
        let entry = Json(&line);
        let [kind, at, id, parent, message] =
            entry.pick(["type", "timestamp", "id", "parentId", "message"]);
        reading.line_written_at(at);
        let [role, content] = message.pick(["role", "content"]);
        match (kind.word(), role.word()) {
            ("session", _) => return read_header(entry, reading),
            (_, "assistant") => return read_reply(message, content, reading),
            (_, "toolResult") => return read_result(message, content, reading),
            _ => {}
        }
        // Whatever entry follows the one that the user went back to opens the new branch.
        if id.exists() {
            let parent = key(parent.word());
            reading.take_back_to(|[sibling_of, ..]| sibling_of == parent);
            reading.mark_turn([parent, 0, 0]);
        }
        match (kind.word(), role.word()) {
            (_, "user") => reading.request(Pi.typed_text(&content.content())),
            ("compaction", _) => {
                reading.mention(Fact::Said(EntryKind::Recap, entry.get("summary").content()))
            }
            ("session_info", _) => reading.title(entry.get("name")),
            _ => {}
        }
    }
}

fn read_header(header: Json<'_>, reading: &mut Reading) {
    let [id, folder, origin] = header.pick(["id", "cwd", "parentSession"]).map(Json::text);
    (reading.session_id, reading.folder) = (id, folder);
    let id_in = |path: &str| {
        let name = path.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")?;
        Some(name.split_once('_')?.1.to_owned())
    };
    if let Some(origin) = origin.as_deref().and_then(id_in) {
        reading.mention(Fact::Origin(origin));
    }
}

fn read_reply(message: Json<'_>, content: Json<'_>, reading: &mut Reading) {
    reading.working();
    reading.model(message.get("model"));
    reading.narrate(content.content());
    for block in content.items() {
        let [id, name, path, command] =
            block.pick(["id", "name", "arguments.path", "arguments.command"]);
        let (name, command) = (name.word(), command.content());
        if EDIT_TOOLS.contains(&name) {
            reading.open_call(id.word(), name, json!({ "path": path.text() }));
        } else if SHELL_TOOLS.contains(&name) && commands::matters(&command) {
            reading.open_call(id.word(), name, json!({ "command": command }));
        }
    }
    if let Some(turn) = turn_ended_by(message) {
        reading.forget_calls();
        reading.end_turn(turn);
    }
}

fn read_result(message: Json<'_>, content: Json<'_>, reading: &mut Reading) {
    let [id, is_error] = message.pick(["toolCallId", "isError"]);
    if let Some(call) = reading.close_call(id.word()) {
        reading.extend(result_facts(
            &call.name,
            Json(&call.input.to_string()),
            content,
            is_error,
            "",
        ));
    }
}
