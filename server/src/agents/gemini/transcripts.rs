//! Gemini CLI: `tmp/<project>/chats/session-<time>-<start of ID>.jsonl`. It writes a message again
//! whenever one of its tool calls moves on, so a result always comes with its call.

use std::ops::Range;
use std::path::{Path, PathBuf};

use app::story::EntryKind;

use super::Gemini;
use super::hooks::facts;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::host_text::{images_in, message_text, with_images, with_pastes};
use crate::agents::provider_error::ProviderError;
use crate::agents::snapshot;
use crate::agents::transcripts::{
    AgentPlaces, Extent, Source, Transcripts, line_extent, read_lines, regular_length, side_file,
    sources_under,
};
use crate::facts::reading::{Reading, has, key, opening};
use crate::facts::{Fact, Turn};
use crate::text::json::{Json, decode};

/// The older form is one object, which has to be held in memory.
const MAX_OBJECT_BYTES: u64 = 32 << 20;

impl Transcripts for Gemini {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        vec![places.settings.join("tmp")]
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        sources_under(folder, 3, |name| {
            name.starts_with("session-") && (name.ends_with(".jsonl") || name.ends_with(".json"))
        })
    }

    fn extent(&self, path: &Path, _: &str) -> Option<Extent> {
        let extent = line_extent(path)?;
        Some(if is_one_object(path) {
            Extent::Packed
        } else {
            extent
        })
    }

    fn read(&self, path: &Path, _: &str, part: Range<u64>, reading: &mut Reading) -> Option<u64> {
        if !is_one_object(path) {
            return read_lines(path, part, reading, read_line);
        }
        regular_length(path).filter(|length| *length <= MAX_OBJECT_BYTES)?;
        let bytes = std::fs::read(path).ok()?;
        let text = decode(&bytes);
        let [id, role, title, messages] =
            Json(&text).pick(["sessionId", "kind", "summary", "messages"]);
        (reading.session_id, reading.memory.is_subagent) = (id.text(), role.word() == "subagent");
        reading.title(title);
        let mut next = part.start;
        for message in messages.items().skip(part.start as usize) {
            if reading.is_done() {
                break;
            }
            if reading.enter(next) {
                read_line(message.0.as_bytes(), reading);
            }
            next += 1;
        }
        Some(next)
    }

    fn read_beside(&self, path: &Path, reading: &mut Reading) {
        let root = path
            .parent()
            .and_then(|chats| side_file(&chats.with_file_name(".project_root")));
        reading.folder = root.map(|root| root.trim().to_owned());
    }
}

fn is_one_object(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "json")
}

fn read_line(line: &[u8], reading: &mut Reading) {
    let is_result = has(opening(line), "\"functionResponse\"") && has(opening(line), "\"user\"");
    if is_result
        || (has(opening(line), "\"$set\"")
            && !has(line, "\"summary\"")
            && !has(line, "<state_snapshot>"))
    {
        return;
    }
    let line = decode(line);
    let [
        kind,
        at,
        content,
        typed,
        model,
        calls,
        title,
        id,
        role,
        own,
        rewind,
        history,
    ] = Json(&line).pick([
        "type",
        "timestamp",
        "content",
        "displayContent",
        "model",
        "toolCalls",
        "$set.summary",
        "sessionId",
        "kind",
        "id",
        "$rewindTo",
        "$set.messages",
    ]);
    reading.line_written_at(at);
    reading.title(title);
    if id.exists() && reading.session_id.is_none() {
        reading.session_id = id.text();
        reading.memory.is_subagent = role.word() == "subagent";
    }
    if rewind.exists() {
        reading.take_back_to(|[id, ..]| id == key(rewind.word()));
    }
    // A compaction replaces the whole history, with its summary in front.
    if let Some(opening) = history
        .items()
        .map(|message| message.get("content").content())
        .find(|text| text.starts_with("<state_snapshot>"))
    {
        read_snapshot(&opening, reading);
    }
    // `content` has the files that an `@` names pasted in.
    let text = if typed.exists() { typed } else { content }.content();
    match kind.word() {
        "user" if text.starts_with("<state_snapshot>") => read_snapshot(&text, reading),
        "user" if !reading.has_turn(|[id, ..]| id != 0 && id == key(own.word())) => {
            reading.mark_turn([key(own.word()), 0, 0]);
            let whole = message_text(content, |text| Gemini.typed_text(text));
            reading.request(&match typed.exists() {
                true => with_images(
                    &with_pastes(Gemini.typed_text(&text), &whole),
                    images_in(content),
                ),
                false => whole,
            });
        }
        "gemini" => {
            let is_last = !text.trim().is_empty() && calls.items().next().is_none();
            reading.working();
            reading.model(model);
            reading.narrate(text);
            calls.items().for_each(|call| read_call(call, reading));
            if is_last {
                reading.end_turn(Turn::Finished);
            }
        }
        "error" if text.starts_with("[API Error") => {
            reading.end_turn(ProviderError::new(None, &text, at.time()).turn())
        }
        "info" if text.starts_with("Request cancelled") => reading.end_turn(Turn::Interrupted),
        _ => {}
    }
}

fn read_snapshot(text: &str, reading: &mut Reading) {
    reading.mention(Fact::Said(EntryKind::Recap, snapshot::text(text)));
}

fn read_call(call: Json<'_>, reading: &mut Reading) {
    let [name, status, input, result] = call.pick(["name", "status", "args", "result"]);
    if status.word() == "success" {
        let report = || {
            result
                .items()
                .find_map(|part| part.get("functionResponse.response.output").text())
                .unwrap_or_default()
        };
        reading.extend(facts(
            &ToolUse {
                name: name.word(),
                input,
                ..ToolUse::default()
            },
            report,
        ));
    }
}
