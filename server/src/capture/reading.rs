//! What a pass over a transcript has found so far, in terms that all agents share.

use chrono::{DateTime, Utc};

use crate::capture::{Fact, Turn, commands, prompt};
use crate::json::Json;

/// No agent runs this many tools at once, so older calls have lost their results.
const MAX_OPEN_CALLS: usize = 64;

/// What a tool call will mean once it has a result.
pub enum PendingTool {
    Command(String),
    /// These hold if it succeeds.
    Facts(Vec<Fact>),
    /// The input of Claude Code's `TaskCreate` or `TaskUpdate`.
    Task(serde_json::Value),
}

struct OpenCall {
    id: String,
    call: PendingTool,
    /// Where its line starts, unless it may stay open for good, as a server does.
    offset: Option<u64>,
}

#[derive(Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    pub session_id: Option<String>,
    pub folder: Option<String>,
    pub is_subagent: bool,
    /// Whether the user has named the session, which outranks a generated title.
    pub is_named: bool,
    /// When the first and the last fact happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
    /// Where the line being read starts.
    pub line_offset: u64,
    line_time: Option<DateTime<Utc>>,
    open_calls: Vec<OpenCall>,
    turn_is_open: bool,
    model: String,
    last_answer: Option<usize>,
    last_failure: Option<usize>,
}

impl Reading {
    pub fn line_written_at(&mut self, time: Json<'_>) {
        self.line_time = time.time();
    }

    pub fn push(&mut self, fact: Fact) {
        self.note_activity();
        self.facts.push(fact);
    }

    fn note_activity(&mut self) {
        if let Some(at) = self.line_time {
            let (first, last) = self.span.unwrap_or((at, at));
            self.span = Some((first.min(at), last.max(at)));
        }
    }

    pub fn request(&mut self, prompt: &str) {
        if let Some(words) = prompt::own_words(prompt) {
            self.push(Fact::Request(words));
            self.turn_is_open = false;
            self.working();
        }
    }

    /// The agent is at work, with or without a request: it may have gone on by itself after a limit.
    pub fn working(&mut self) {
        self.note_activity();
        if !std::mem::replace(&mut self.turn_is_open, true) {
            self.push(Fact::Turn(Turn::Open));
        }
    }

    pub fn turn_is_open(&self) -> bool {
        self.turn_is_open
    }

    pub fn end_turn(&mut self, turn: Turn) {
        self.turn_is_open = false;
        self.open_calls.clear();
        self.push(Fact::Turn(turn));
    }

    /// Only the last answer becomes a clue, so earlier ones are dropped before anyone masks them.
    pub fn answer(&mut self, text: String) {
        if text.trim().is_empty() {
            return;
        }
        if let Some(earlier) = self.last_answer {
            self.facts.remove(earlier);
            self.last_failure = self.last_failure.map(|at| at - usize::from(at > earlier));
        }
        self.last_answer = Some(self.facts.len());
        self.push(Fact::Answer(text));
    }

    pub fn title(&mut self, title: Json<'_>) {
        self.facts.extend(title.text().map(Fact::Title));
    }

    pub fn model(&mut self, model: Json<'_>) {
        if !model.word().is_empty() && model.word() != self.model {
            model.word().clone_into(&mut self.model);
            self.facts.extend(model.text().map(Fact::Model));
        }
    }

    /// As with answers, only the last failure keeps its output.
    pub fn command_ended(&mut self, command: String, code: i64, output: impl FnOnce() -> String) {
        let Some(outcome) = commands::outcome(command, code, output) else {
            return;
        };
        if code != 0
            && let Some(earlier) = self.last_failure.replace(self.facts.len())
            && let Fact::CommandFailed(failure) = &mut self.facts[earlier]
        {
            failure.output = String::new();
        }
        self.push(outcome);
    }

    pub fn open_call(&mut self, id: &str, call: PendingTool) {
        self.keep_call(id, call, Some(self.line_offset));
    }

    /// A command that goes on while the agent does other things.
    pub fn open_process(&mut self, id: &str, command: String) {
        self.keep_call(id, PendingTool::Command(command), None);
    }

    fn keep_call(&mut self, id: &str, call: PendingTool, offset: Option<u64>) {
        if id.is_empty() {
            return;
        }
        if self.open_calls.len() == MAX_OPEN_CALLS {
            self.open_calls.remove(0);
        }
        let id = id.to_owned();
        self.open_calls.push(OpenCall { id, call, offset });
    }

    pub fn close_call(&mut self, id: &str) -> Option<PendingTool> {
        let position = self.open_calls.iter().position(|open| open.id == id)?;
        Some(self.open_calls.remove(position).call)
    }

    /// Most tool results are files that were read, and are not worth parsing.
    pub fn names_open_call(&self, line: &[u8]) -> bool {
        self.open_calls.iter().any(|open| has(line, &open.id))
    }

    /// Drops the failures, to-dos and calls that a later line could have closed.
    pub fn forget_unsettled(&mut self) {
        self.facts.retain(|fact| {
            !matches!(
                fact,
                Fact::CommandFailed(_) | Fact::Todos(_) | Fact::TodoChanged { .. }
            )
        });
        self.last_answer = self
            .facts
            .iter()
            .rposition(|fact| matches!(fact, Fact::Answer(_)));
        self.last_failure = None;
        self.open_calls.clear();
    }

    pub fn earliest_open_call(&self) -> Option<u64> {
        self.open_calls.iter().find_map(|open| open.offset)
    }
}

pub fn has(line: &[u8], text: &str) -> bool {
    memchr::memmem::find(line, text.as_bytes()).is_some()
}

/// The start of a line, where three of the agents say what kind of record it is.
pub fn opening(line: &[u8]) -> &[u8] {
    &line[..line.len().min(300)]
}

pub fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
