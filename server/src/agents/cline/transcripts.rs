//! Cline: `sessions/<ID>/<ID>.messages.json`, with `<ID>.json` beside it. The file is one object that
//! is written anew after each step, so a position is a message's time, in milliseconds.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chrono::DateTime;
use serde_json::value::RawValue;

use super::Cline;
use super::hooks::submitted;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::provider_error::ProviderError;
use crate::agents::transcripts::{
    AgentPlaces, Extent, Source, Transcripts, regular_length, side_file, sources_under,
};
use crate::facts::reading::{Reading, has};
use crate::facts::{Fact, Turn};
use crate::text::json::{Json, decode};

pub(super) const MESSAGES: &str = ".messages.json";
const MESSAGE_END: &str = "\n    }";
const MAX_BYTES: u64 = 128 << 20;
/// How many sessions are tried as the origin of a copy, and how many messages as a result's call.
const LOOK_BACK: usize = 16;

pub(super) fn sessions_folder(settings: &Path, variable: fn(&str) -> Option<String>) -> PathBuf {
    let data = variable("CLINE_DATA_DIR").map_or_else(|| settings.join("data"), PathBuf::from);
    variable("CLINE_SESSION_DATA_DIR").map_or_else(|| data.join("sessions"), PathBuf::from)
}

impl Transcripts for Cline {
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        vec![sessions_folder(places.settings, places.variable)]
    }

    fn find(&self, folder: &Path) -> Vec<Source> {
        let mut sources = sources_under(folder, 2, |name| name.ends_with(MESSAGES));
        // Those of its subagents lie beside it.
        sources.retain(|source| own_file(&source.path, MESSAGES).as_ref() == Some(&source.path));
        sources
    }

    fn extent(&self, path: &Path, _: &str) -> Option<Extent> {
        let head = start_of(path, 200)?;
        let written = Json(after(&decode(&head), "\"updated_at\"")?).time()?;
        Some(Extent::Ordinal(written.timestamp_millis() as u64 + 1))
    }

    fn read(&self, path: &Path, id: &str, part: Range<u64>, reading: &mut Reading) -> Option<u64> {
        let Extent::Ordinal(end) = self.extent(path, id)? else {
            return None;
        };
        if reading.is_done() {
            return Some(part.start);
        }
        let bytes = start_of(path, MAX_BYTES)?;
        let text = decode(&bytes);
        let (messages, is_whole) = messages_in(&text)?;
        if part.start == 0
            && let Some(origin) = origin(path, &messages)
        {
            reading.mention(Fact::Origin(origin));
        }
        let is_read = |message: &Json<'_>| time(*message).is_some_and(|at| at < part.start);
        let first = messages
            .iter()
            .rposition(is_read)
            .map_or(0, |last| last + 1);
        let mut at = part.start;
        for (index, message) in messages.iter().enumerate().skip(first) {
            at = time(*message).unwrap_or(at);
            if at < part.end && reading.enter(at) {
                reading.written_at(DateTime::from_timestamp_millis(at as i64));
                read_message(*message, &messages[..index], reading);
            }
        }
        // The rest may be being written.
        let last = || messages.iter().rev().find_map(|message| time(*message));
        let end = if is_whole {
            end
        } else {
            last().map_or(0, |at| at.saturating_add(1))
        };
        Some(end.min(part.end).max(part.start))
    }

    fn read_beside(&self, path: &Path, reading: &mut Reading) {
        let about = own_file(path, ".json").and_then(|file| side_file(&file));
        let [id, folder] = Json(&about.unwrap_or_default())
            .pick(["session_id", "cwd"])
            .map(Json::text);
        (reading.session_id, reading.folder) = (id, folder);
    }
}

/// Those that are not damaged, and whether the list has its end.
fn messages_in(text: &str) -> Option<(Vec<Json<'_>>, bool)> {
    let (_, mut rest) = text.split_once("\"messages\"")?.1.split_once('[')?;
    let mut messages = Vec::new();
    while !rest.trim_start().starts_with(']') {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>();
        rest = match values.next() {
            Some(Ok(message)) => {
                messages.push(Json(message.get()));
                &rest[values.byte_offset()..]
            }
            _ => match rest.split_once(MESSAGE_END) {
                Some((_, after)) => after,
                None => return Some((messages, false)),
            },
        };
        rest = rest.trim_start_matches(',');
    }
    Some((messages, true))
}

/// A session's files are named after its folder.
fn own_file(beside: &Path, ending: &str) -> Option<PathBuf> {
    let id = beside.parent()?.file_name()?.to_str()?;
    Some(beside.with_file_name(format!("{id}{ending}")))
}

fn start_of(path: &Path, most: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(regular_length(path)?.min(most) as usize);
    File::open(path)
        .ok()?
        .take(most)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

/// The value of a key in JSON that is cut off.
fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    Some(
        text.split_once(key)?
            .1
            .split_once(':')?
            .1
            .split_once(',')?
            .0
            .trim(),
    )
}

fn time(message: Json<'_>) -> Option<u64> {
    message.get("ts").0.parse().ok()
}

/// `/fork` and `/undo` go on in a copy. An ID begins with its session's time, so the last message that
/// is older than that was copied, and the latest session that is older still and has it wrote it.
fn origin(path: &Path, messages: &[Json<'_>]) -> Option<String> {
    let began = |id: &str| id.split_once('_')?.0.parse::<u64>().ok();
    let folder = path.parent()?;
    let own = began(folder.file_name()?.to_str()?)?;
    let is_copy = |message: &&Json<'_>| time(**message).is_some_and(|at| at < own);
    let copy = *messages.iter().take_while(is_copy).last()?;
    let others = folder.parent()?.read_dir().ok()?.flatten();
    let mut ids = Vec::from_iter(others.filter_map(|entry| entry.file_name().into_string().ok()));
    ids.retain(|id| began(id).is_some_and(|at| Some(at) <= time(copy)));
    ids.sort();
    ids.into_iter().rev().take(LOOK_BACK).find(|id| {
        let file = folder.with_file_name(id).join(format!("{id}{MESSAGES}"));
        start_of(&file, MAX_BYTES).is_some_and(|bytes| has(&bytes, copy.get("id").0))
    })
}

fn read_message(message: Json<'_>, earlier: &[Json<'_>], reading: &mut Reading) {
    let [role, content, shown_as, model] =
        message.pick(["role", "content", "metadata.displayRole", "modelInfo.id"]);
    let of_type = |kind| {
        content
            .items()
            .filter(move |part| part.get("type").word() == kind)
    };
    match (role.word(), shown_as.word()) {
        (_, "error") => reading
            .end_turn(ProviderError::new(None, &content.content(), reading.line_time()).turn()),
        ("assistant", "") => {
            reading.working();
            reading.model(model);
            reading.narrate(content.content());
            if of_type("tool_use").next().is_none() {
                reading.end_turn(Turn::Finished);
            }
        }
        ("user", "") => {
            reading.request(Cline.typed_text(&content.content()));
            of_type("tool_result").for_each(|part| read_result(part, earlier, reading));
        }
        _ => {}
    }
}

fn read_result(part: Json<'_>, earlier: &[Json<'_>], reading: &mut Reading) {
    let [id, name, result, is_error] = part.pick(["tool_use_id", "name", "content", "is_error"]);
    let recent = earlier.iter().rev().take(LOOK_BACK);
    let mut parts = recent.flat_map(|message| message.get("content").items());
    let call = parts
        .find(|part| part.get("id").0 == id.0)
        .unwrap_or_default();
    if name.word() == "submit_and_exit"
        && let Some(answer) = submitted(&result.content())
    {
        reading.answer(answer);
        reading.end_turn(Turn::Finished);
    } else if !is_error.is_true() {
        reading.extend(Cline.tool_facts(&ToolUse {
            name: name.word(),
            input: call.get("input"),
            result,
            ..ToolUse::default()
        }));
    }
}
