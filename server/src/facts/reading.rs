//! What a pass over a transcript has found so far, in terms that all agents share.

use std::ops::Range;
use std::time::Instant;

use app::story::EntryKind;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fact, Masked, Turn, dead_ends};
use crate::text::json::Json;
use crate::text::{clip, secrets};

/// No agent runs this many tools at once, so older calls have lost their results.
const MAX_OPEN_CALLS: usize = 32;
const MAX_KEPT_INPUT: usize = 4000;
/// How many turns back a rewind is followed between two reads.
const MAX_KEPT_TURNS: usize = 50;

pub enum Finding {
    Fact(Fact),
    /// This part of the transcript no longer counts.
    TakenBack(Range<u64>),
}

pub struct Found {
    pub finding: Finding,
    pub position: u64,
    pub at: Option<DateTime<Utc>>,
}

/// A tool call that waits for its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingTool {
    id: String,
    pub name: String,
    /// Only the part that will be needed.
    pub input: Value,
}

/// Where a turn began, and the keys by which the agent may later point at that place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct TurnStart(u64, [u32; 3]);

/// What one read has to pass on to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Memory {
    pub is_subagent: bool,
    pub has_header: bool,
    /// Whether the user has named the session, which outranks a generated title.
    pub is_named: bool,
    /// Whether the agent has been told to finish up because its limit is reached.
    pub is_wrapping_up: bool,
    /// The [`key`] of the agent's latest record.
    pub last_reply: u32,
    /// The [`key`] of its present goal.
    pub goal: u32,
    /// Whether its last record could be the end of a turn, though it does not say so.
    pub may_have_finished: bool,
    /// The [`key`] of the folder that it last worked in.
    folder: u32,
    /// Another session's ID that the records have carried so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied_from: Option<String>,
    /// Prompts that are queued, or a plan that is proposed: text that a later line gives its meaning.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<String>,
    turn_is_open: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    open_calls: Vec<PendingTool>,
    turns: Vec<TurnStart>,
}

impl Memory {
    /// Bounded, and with its text masked.
    pub fn into_storable(mut self) -> Self {
        self.turns
            .drain(..self.turns.len().saturating_sub(MAX_KEPT_TURNS));
        self.open_calls
            .iter_mut()
            .for_each(|call| mask_strings(&mut call.input));
        self.held.truncate(MAX_OPEN_CALLS);
        for text in &mut self.held {
            let masked = Masked::from(Fact::Said(
                EntryKind::Plan,
                crate::text::private::strip(text, true).into_owned(),
            ));
            masked.said().map_or("", |(_, safe)| safe).clone_into(text);
        }
        self
    }
}

fn mask_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = clip::head(&secrets::mask(text), MAX_KEPT_INPUT),
        Value::Array(items) => items.iter_mut().for_each(mask_strings),
        Value::Object(members) => members.values_mut().for_each(mask_strings),
        _ => {}
    }
}

#[derive(Default)]
pub struct Reading {
    pub found: Vec<Found>,
    pub memory: Memory,
    /// Whose transcript it is, as far as it has said.
    pub session_id: Option<String>,
    pub folder: Option<String>,
    /// The session that it is read for, if that is known.
    pub expected_id: String,
    /// When the first and the last fact happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
    /// Whether the narration of finished turns is wanted too.
    pub keeps_narration: bool,
    /// Whether a `rule:` prompt is wanted too, as where no hook has made it the project's.
    pub keeps_rules: bool,
    /// Whether only whose it is matters, so that reading can stop once that is known.
    pub only_identifies: bool,
    pub deadline: Option<Instant>,
    pub left_out: Vec<Range<u64>>,
    /// Whether some of that must never be read, as opposed to having been taken back.
    pub has_withheld: bool,
    /// Where the file being read starts, in a transcript of several.
    pub base: u64,
    position: u64,
    line_time: Option<DateTime<Utc>>,
    model: String,
}

impl Reading {
    /// Moves to the record at this offset of the file, and says whether it is to be read.
    pub fn enter(&mut self, offset: u64) -> bool {
        self.position = self.base + offset;
        !self.memory.is_subagent
            && !self
                .left_out
                .iter()
                .any(|part| part.contains(&self.position))
    }

    pub fn into_facts(self) -> Vec<Fact> {
        let fact = |found: Found| match found.finding {
            Finding::Fact(fact) => Some(fact),
            Finding::TakenBack(_) => None,
        };
        self.found.into_iter().filter_map(fact).collect()
    }

    pub fn is_done(&self) -> bool {
        let is_identified = self.folder.is_some()
            && self
                .session_id
                .as_ref()
                .is_some_and(|id| self.expected_id.is_empty() || *id == self.expected_id);
        (self.only_identifies && (is_identified || self.memory.is_subagent))
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn line_written_at(&mut self, time: Json<'_>) {
        self.written_at(time.time());
    }

    pub fn line_time(&self) -> Option<DateTime<Utc>> {
        self.line_time
    }

    pub fn written_at(&mut self, time: Option<DateTime<Utc>>) {
        self.line_time = time.or(self.line_time);
    }

    /// A fact that shows the session at work.
    pub fn push(&mut self, fact: Fact) {
        self.note_activity();
        self.mention(fact);
    }

    pub fn extend(&mut self, facts: impl IntoIterator<Item = Fact>) {
        facts.into_iter().for_each(|fact| self.push(fact));
    }

    /// A fact about the session, which may be written long after its work.
    pub fn mention(&mut self, fact: Fact) {
        self.find(Finding::Fact(fact));
    }

    fn find(&mut self, finding: Finding) {
        let (position, at) = (self.position, self.line_time);
        self.found.push(Found {
            finding,
            position,
            at,
        });
    }

    fn note_activity(&mut self) {
        if let Some(at) = self.line_time {
            let (first, last) = self.span.unwrap_or((at, at));
            self.span = Some((first.min(at), last.max(at)));
        }
    }

    pub fn open_turn_with(&mut self, fact: Fact) {
        self.drop_finished_narration();
        self.push(fact);
        (self.memory.turn_is_open, self.memory.is_wrapping_up) = (false, false);
        self.working();
    }

    /// Saves masking what the story would drop at once.
    fn drop_finished_narration(&mut self) {
        let kind = |found: &Found| match &found.finding {
            Finding::Fact(fact) => fact.said().map(|(kind, _)| kind),
            Finding::TakenBack(_) => None,
        };
        let start = self
            .found
            .iter()
            .rposition(|found| kind(found) == Some(EntryKind::Request))
            .unwrap_or(0);
        let answer = self.found[start..]
            .iter()
            .rposition(|found| kind(found) == Some(EntryKind::Answer));
        if let Some(answer) = answer.filter(|_| !self.keeps_narration) {
            let is_spent = |found: &mut Found| matches!(&found.finding, Finding::Fact(Fact::Said(EntryKind::Narration, text)) if dead_ends(text).is_empty());
            self.found
                .extract_if(start..start + answer, is_spent)
                .for_each(drop);
        }
    }

    /// The agent is at work, with or without a request: it may have gone on by itself after a limit.
    pub fn working(&mut self) {
        self.note_activity();
        if !std::mem::replace(&mut self.memory.turn_is_open, true) {
            self.push(Fact::Turn(Turn::Open));
        }
    }

    pub fn turn_is_open(&self) -> bool {
        self.memory.turn_is_open
    }

    /// The last thing that the agent said in a finished turn becomes its answer.
    pub fn end_turn(&mut self, turn: Turn) {
        if turn == Turn::Finished
            && let Some(last) = self.last_said()
            && let Fact::Said(EntryKind::Narration, text) = last
        {
            *last = Fact::Answer(std::mem::take(text));
        }
        self.memory.turn_is_open = false;
        let is_at_limit = std::mem::take(&mut self.memory.is_wrapping_up) && turn == Turn::Finished;
        self.push(Fact::Turn(if is_at_limit {
            Turn::Limit { resets_at: None }
        } else {
            turn
        }));
    }

    pub fn last_said(&mut self) -> Option<&mut Fact> {
        self.found
            .iter_mut()
            .rev()
            .find_map(|found| match &mut found.finding {
                Finding::Fact(fact) if fact.said().is_some() => Some(fact),
                _ => None,
            })
    }

    /// Whatever the agent says, unless the record shows that it is the turn's final answer.
    pub fn narrate(&mut self, text: String) {
        self.reply(EntryKind::Narration, text);
    }

    pub fn answer(&mut self, text: String) {
        self.reply(EntryKind::Answer, text);
    }

    fn reply(&mut self, kind: EntryKind, text: String) {
        let is_repeat = |last: &&mut Fact| matches!(last.said(), Some((EntryKind::Answer | EntryKind::Narration, said)) if said == text);
        if let Some(last) = self.last_said().filter(is_repeat) {
            *last = Fact::saying(kind, text);
        } else if !text.trim().is_empty() {
            self.push(Fact::saying(kind, text));
        }
    }

    pub fn title(&mut self, title: Json<'_>) {
        if let Some(title) = title.text() {
            self.mention(Fact::Title(title));
        }
    }

    pub fn model(&mut self, model: Json<'_>) {
        if !model.word().is_empty() && model.word() != self.model {
            model.word().clone_into(&mut self.model);
            self.mention(Fact::Model(model.content()));
        }
    }

    pub fn works_in(&mut self, folder: Json<'_>) {
        if folder.exists()
            && std::mem::replace(&mut self.memory.folder, key(folder.0)) != key(folder.0)
            && let Some(folder) = crate::system::paths::normalize(&folder.content())
        {
            self.mention(Fact::MovedTo(folder));
        }
    }

    pub fn note_commits(&mut self, command: &str, output: impl FnOnce() -> String) {
        if super::commits::may_commit(command) {
            self.extend(super::commits::announced(command, &output()));
        }
    }

    pub fn command_ended(&mut self, command: String, code: i64, output: impl Fn() -> String) {
        self.note_commits(&command, &output);
        self.extend(Fact::of_command(command, code, output));
    }

    pub fn open_call(&mut self, id: &str, name: &str, input: Value) {
        let calls = &mut self.memory.open_calls;
        if id.is_empty() || id.len() > crate::text::input::MAX_SESSION_ID {
            return;
        }
        if calls.len() == MAX_OPEN_CALLS {
            calls.remove(0);
        }
        let (id, name) = (
            id.to_owned(),
            clip::head(name, crate::text::input::MAX_SLUG),
        );
        calls.push(PendingTool { id, name, input });
    }

    pub fn close_call(&mut self, id: &str) -> Option<PendingTool> {
        let position = self
            .memory
            .open_calls
            .iter()
            .rposition(|open| open.id == id)?;
        Some(self.memory.open_calls.remove(position))
    }

    pub fn close_calls_named(&mut self, name: &str) {
        self.memory.open_calls.retain(|open| open.name != name);
    }

    /// For an agent whose calls cannot outlive their turn.
    pub fn forget_calls(&mut self) {
        self.memory.open_calls.clear();
    }

    /// Most tool results are files that were read, and are not worth parsing.
    pub fn names_open_call(&self, line: &[u8]) -> bool {
        self.memory
            .open_calls
            .iter()
            .any(|open| has(line, &open.id))
    }

    /// A turn begins here. `keys` are for [`Self::take_back_to`]; 0 stands for none.
    pub fn mark_turn(&mut self, keys: [u32; 3]) {
        self.memory.turns.push(TurnStart(self.position, keys));
    }

    /// Takes back the earliest turn whose keys fit, and all after it.
    pub fn take_back_to(&mut self, fits: impl Fn([u32; 3]) -> bool) {
        if let Some(index) = self.memory.turns.iter().position(|turn| fits(turn.1)) {
            self.take_back_from(index, self.position);
        }
    }

    pub fn has_turn(&self, fits: impl Fn([u32; 3]) -> bool) -> bool {
        self.memory.turns.iter().any(|turn| fits(turn.1))
    }

    /// The record that says so goes too, or reading it again would take back more.
    pub fn take_back_turns(&mut self, count: usize) {
        let index = self.memory.turns.len().saturating_sub(count);
        if index < self.memory.turns.len() {
            self.take_back_from(index, self.position + 1);
        }
    }

    /// Of the present record in its file.
    pub fn offset(&self) -> u64 {
        self.position - self.base
    }

    /// Takes back all but the header, and has the records at `offsets` read again as if they stood here.
    pub fn start_anew(&mut self, mut offsets: Vec<u64>, mut read: impl FnMut(u64, &mut Self)) {
        let is_left_out = |offset: &u64| self.left_out.iter().any(|part| part.contains(offset));
        offsets.retain(|offset| !(self.has_withheld && is_left_out(offset)));
        self.memory.turns = vec![TurnStart(1, [0; 3])];
        self.take_back_from(0, self.position);
        offsets.into_iter().for_each(|offset| read(offset, self));
    }

    /// Whether an earlier read did that at this record.
    pub fn has_started_anew_here(&self) -> bool {
        self.left_out.contains(&(1..self.position))
    }

    fn take_back_from(&mut self, index: usize, end: u64) {
        let start = self.memory.turns[index].0;
        self.memory.turns.truncate(index);
        self.memory.open_calls.clear();
        self.memory.turn_is_open = false;
        self.find(Finding::TakenBack(start..end));
    }
}

/// A short stand-in for a record's ID (FNV-1a); 0 for none.
pub fn key(id: &str) -> u32 {
    let hash = id.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    if id.is_empty() { 0 } else { hash.max(1) }
}

pub fn has(line: &[u8], text: &str) -> bool {
    memchr::memmem::find(line, text.as_bytes()).is_some()
}

/// The start of a line, where most agents say what kind of record it is.
pub fn opening(line: &[u8]) -> &[u8] {
    &line[..line.len().min(300)]
}

pub fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
