//! pi: `sessions/--<folder>--/<time>_<ID>.jsonl`. Its entries form a tree, and a second child of an
//! entry means that the user has gone back to it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use app::story::EntryKind;
use serde_json::json;

use super::Pi;
use super::hooks::{EDIT_TOOLS, SHELL_TOOLS, result_facts, turn_ended_by};
use crate::agents::hooks::Hooks;
use crate::agents::host_text::message_text;
use crate::agents::transcripts::{
    AgentPlaces, Source, Transcripts, files_under, read_lines, side_file,
};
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

    fn store_variables(&self) -> &'static [&'static str] {
        &["PI_CODING_AGENT_SESSION_DIR"]
    }

    fn read(&self, path: &Path, _: &str, part: Range<u64>, reading: &mut Reading) -> Option<u64> {
        read_lines(path, part, reading, |line, reading| {
            let previous = std::mem::take(&mut reading.memory.last_reply);
            if has(opening(line), "\"role\":\"toolResult\"") && !reading.names_open_call(line) {
                return;
            }
            let line = decode(line);
            let entry = Json(&line);
            let [kind, id, parent, role] = entry.pick(["type", "id", "parentId", "message.role"]);
            if kind.word() == "session" {
                return read_header(entry, reading);
            }
            if id.exists() && !matches!(role.word(), "assistant" | "toolResult") {
                follow_branch(path, key(parent.word()), previous, reading);
            }
            reading.memory.last_reply = key(id.word());
            read_entry(entry, reading);
        })
    }
}

/// Whatever entry follows the one that the user went back to opens the new branch. `previous` is the
/// entry on the line before, or 0 if that is not known.
fn follow_branch(path: &Path, parent: u32, previous: u32, reading: &mut Reading) {
    let is_sibling = |[sibling_of, ..]: [u32; 3]| sibling_of == parent;
    let has_jumped = previous != 0 && previous != parent && !reading.has_turn(is_sibling);
    if has_jumped || reading.has_started_anew_here() {
        let line = line_to(path, parent, reading.offset());
        // The parent may only have been on a line that is damaged.
        if !line.is_empty() {
            return reading.start_anew(line, |offset, reading| {
                read_lines(
                    path,
                    offset..offset + 1,
                    &mut Reading::default(),
                    |line, _| {
                        read_entry(Json(&decode(line)), reading);
                    },
                );
            });
        }
    }
    reading.take_back_to(is_sibling);
    reading.mark_turn([parent, 0, 0]);
}

/// Where the entries from the root to `leaf` lie, among those ahead of `end`.
fn line_to(path: &Path, mut leaf: u32, end: u64) -> Vec<u64> {
    let mut entries = Vec::new();
    read_lines(path, 0..end, &mut Reading::default(), |line, reading| {
        let line = decode(line);
        let [id, parent] = Json(&line)
            .pick(["id", "parentId"])
            .map(|id| key(id.word()));
        entries.extend((id != 0).then_some((id, parent, reading.offset())));
    });
    let mut line = Vec::new();
    for (index, (id, parent, offset)) in entries.iter().enumerate().rev() {
        if *id == leaf {
            line.push(*offset);
            // A parent that is lost stood on the line before.
            let is_lost = *parent != 0 && !entries[..index].iter().rev().any(|it| it.0 == *parent);
            leaf = match index.checked_sub(1) {
                Some(before) if is_lost => entries[before].0,
                _ => *parent,
            };
        }
    }
    line.reverse();
    line
}

fn read_entry(entry: Json<'_>, reading: &mut Reading) {
    let [kind, at, message] = entry.pick(["type", "timestamp", "message"]);
    reading.line_written_at(at);
    let [role, content] = message.pick(["role", "content"]);
    match (kind.word(), role.word()) {
        (_, "assistant") => read_reply(message, content, at, reading),
        (_, "toolResult") => read_result(message, content, reading),
        (_, "user") => reading.request(&message_text(content, |text| Pi.typed_text(text))),
        ("compaction", _) => {
            reading.mention(Fact::Said(EntryKind::Recap, entry.get("summary").content()))
        }
        ("session_info", _) => reading.title(entry.get("name")),
        _ => {}
    }
}

fn read_header(header: Json<'_>, reading: &mut Reading) {
    let [id, folder, origin] = header.pick(["id", "cwd", "parentSession"]).map(Json::text);
    reading.line_written_at(header.get("timestamp"));
    (reading.session_id, reading.folder) = (id, folder);
    let id_in = |path: &str| {
        let name = path.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")?;
        Some(name.split_once('_')?.1.to_owned())
    };
    if let Some(origin) = origin.as_deref().and_then(id_in) {
        reading.mention(Fact::Origin(origin));
    }
}

fn read_reply(message: Json<'_>, content: Json<'_>, at: Json<'_>, reading: &mut Reading) {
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
    if let Some(turn) = turn_ended_by(message, at.time()) {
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
