//! One thing that happened in a session, the same for every agent.

use app::Timestamp;
use app::clues::{Failure, Todo};
use app::story::EntryKind;
use serde::{Deserialize, Serialize};

use super::commands::{self, Verdict};
use crate::text::{clip, input, private, secrets};

pub(crate) const MAX_REQUEST: usize = 4000;
/// A long text also keeps its end: the question after a paste, or the conclusion of an answer.
const MAX_END: usize = 1500;
const MAX_LISTING_LINES: usize = 4;
const MAX_PLAN_BYTES: usize = 14_000;
const MAX_QUESTION: usize = 300;
pub(crate) const MAX_COMMAND: usize = 400;
const MAX_OUTPUT: usize = 1000;
const MAX_TODO: usize = 200;
pub(crate) const MAX_TODOS: usize = 30;
pub(crate) const MAX_FILE: usize = 500;
pub(crate) const MAX_TITLE: usize = 80;
/// Masking looks this far past a cut, so that a secret which straddles it is still recognised.
const MASK_MARGIN: usize = 8000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fact {
    /// The user's own words, without what the agent has added to them.
    Request(String),
    /// A turn's final answer.
    Answer(String),
    /// The other entries of a story.
    Said(EntryKind, String),
    /// The agent's ID of the session that this one was forked from, or whose plan it carries out.
    Origin(String),
    /// The turn failed in a way that only looks like a usage limit.
    Throttled,
    /// A failure that says nothing about the work, such as a wrong flag.
    CommandSlipped(Failure),
    /// A path that is absolute, or relative to the session's folder.
    Edited(String),
    /// The whole list of open to-dos.
    Todos(Vec<Todo>),
    /// One to-do of an agent that adds and changes them by key.
    TodoChanged {
        id: String,
        text: Option<String>,
        state: Option<TodoState>,
    },
    CommandFailed(Failure),
    CommandPassed(String),
    /// A check ran, and did not show how it ended.
    CommandUnclear(String),
    Title(String),
    Model(String),
    Turn(Turn),
    /// It works in this folder from here on.
    MovedTo(String),
    /// The user closed it.
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TodoState {
    Pending,
    InProgress,
    Closed,
}

impl TodoState {
    /// Reads the status words that the agents share.
    pub fn parse(status: &str) -> Self {
        match status {
            "in_progress" | "inProgress" => Self::InProgress,
            "completed" | "cancelled" | "deleted" => Self::Closed,
            _ => Self::Pending,
        }
    }
}

/// How the session's latest turn stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Turn {
    Open,
    Finished,
    /// Cancelled by the user, or failed for a reason other than a usage limit.
    Interrupted,
    Limit {
        resets_at: Option<Timestamp>,
    },
}

/// A fact with its secrets masked and its text cut. Only these can be stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Fact")]
pub struct Masked(Fact);

impl From<Fact> for Masked {
    fn from(fact: Fact) -> Self {
        Self(
            match fact.said() {
                Some((kind, text)) => {
                    match private::strip(text, kind.speaker() == app::story::Speaker::User) {
                        std::borrow::Cow::Owned(rest) => Fact::saying(kind, rest),
                        std::borrow::Cow::Borrowed(_) => fact,
                    }
                }
                None => fact,
            }
            .sanitized(),
        )
    }
}

impl std::ops::Deref for Masked {
    type Target = Fact;

    fn deref(&self) -> &Fact {
        &self.0
    }
}

impl Masked {
    pub fn into_fact(self) -> Fact {
        self.0
    }
}

impl Fact {
    pub fn saying(kind: EntryKind, text: String) -> Self {
        match kind {
            EntryKind::Request => Self::Request(text),
            EntryKind::Answer => Self::Answer(text),
            kind => Self::Said(kind, text),
        }
    }

    /// The user's answer to a question that the agent put with its tool for that.
    pub fn choice(question: &str, answer: &str) -> Self {
        Self::Said(
            EntryKind::Choice,
            format!("{} → {answer}", safe_head(question, MAX_QUESTION)),
        )
    }

    /// None for a command whose outcome does not matter or is still to come.
    pub fn of_command(
        command: String,
        exit_code: i64,
        output: impl FnOnce() -> String,
    ) -> Option<Self> {
        let verdict = commands::judge_lazily(&command, exit_code, output)?;
        let exit_code = (exit_code != 0).then_some(exit_code);
        Some(match verdict {
            Verdict::Passed => Self::CommandPassed(command),
            Verdict::Unclear => Self::CommandUnclear(command),
            Verdict::Red(output) => Self::CommandFailed(Failure {
                command,
                exit_code,
                output,
            }),
            Verdict::Slip(output) => Self::CommandSlipped(Failure {
                command,
                exit_code,
                output,
            }),
        })
    }

    /// For a command whose exit code is not known. Its output can only show that it failed.
    pub fn of_output(command: String, output: impl FnOnce() -> String) -> Option<Self> {
        let output = commands::red_in(&command, &output())?;
        Some(Self::CommandFailed(Failure {
            command,
            exit_code: None,
            output,
        }))
    }

    /// What it adds to a story.
    pub fn said(&self) -> Option<(EntryKind, &str)> {
        let (kind, text) = match self {
            Self::Request(text) => (EntryKind::Request, text),
            Self::Answer(text) => (EntryKind::Answer, text),
            Self::Said(kind, text) => (*kind, text),
            _ => return None,
        };
        (!text.trim().is_empty()).then_some((kind, text))
    }

    /// Whether it changes the files, to-dos or checks.
    pub fn is_work(&self) -> bool {
        matches!(
            self,
            Self::Edited(_)
                | Self::Todos(_)
                | Self::TodoChanged { .. }
                | Self::CommandFailed(_)
                | Self::CommandSlipped(_)
                | Self::CommandPassed(_)
                | Self::CommandUnclear(_)
        )
    }

    fn sanitized(self) -> Self {
        match self {
            Self::Request(text) => Self::Request(safe_ends(&text)),
            Self::Answer(text) if text.chars().nth(MAX_REQUEST + MAX_END).is_some() => {
                Self::Answer(safe_ends(&without_listings(&text)))
            }
            Self::Answer(text) => Self::Answer(safe_ends(&text)),
            Self::Said(EntryKind::Plan, text) => Self::Said(
                EntryKind::Plan,
                clip::head_bytes(&safe_head(&text, MAX_PLAN_BYTES), MAX_PLAN_BYTES),
            ),
            Self::Said(EntryKind::Recap, text) => {
                Self::Said(EntryKind::Recap, safe_ends(&without_code(&text)))
            }
            Self::Said(kind, text) => Self::Said(kind, safe_ends(&text)),
            Self::Origin(id) => Self::Origin(clip::head(&id, input::MAX_SESSION_ID)),
            Self::Edited(path) => Self::Edited(safe_head(&path, MAX_FILE)),
            Self::Todos(todos) => {
                // One more than is kept, so that the cut gets marked.
                let kept = todos.into_iter().take(MAX_TODOS + 1);
                let safe = |todo: Todo| Todo {
                    text: safe_head(&todo.text, MAX_TODO),
                    id: todo.id.map(|id| safe_head(&id, input::MAX_SLUG)),
                    ..todo
                };
                Self::Todos(kept.map(safe).collect())
            }
            Self::TodoChanged { id, text, state } => Self::TodoChanged {
                id: safe_head(&id, input::MAX_SLUG),
                text: text.map(|text| safe_head(&text, MAX_TODO)),
                state,
            },
            Self::CommandFailed(failure) => Self::CommandFailed(safe_failure(failure)),
            Self::CommandSlipped(failure) => Self::CommandSlipped(safe_failure(failure)),
            Self::CommandPassed(command) => Self::CommandPassed(safe_head(&command, MAX_COMMAND)),
            Self::CommandUnclear(command) => Self::CommandUnclear(safe_head(&command, MAX_COMMAND)),
            Self::Title(title) => {
                Self::Title(clip::one_line(&safe_head(&title, MAX_REQUEST), MAX_TITLE))
            }
            Self::Model(model) => {
                Self::Model(clip::one_line(&safe_head(&model, MAX_TITLE), MAX_TITLE))
            }
            Self::MovedTo(folder) => Self::MovedTo(clip::head(&folder, input::MAX_PATH)),
            wordless @ (Self::Turn(_) | Self::Throttled | Self::Ended) => wordless,
        }
    }
}

pub(crate) fn safe_failure(failure: Failure) -> Failure {
    let output = clip::tail(failure.output.trim(), MAX_OUTPUT + MASK_MARGIN);
    Failure {
        command: safe_head(&failure.command, MAX_COMMAND),
        output: clip::tail(&secrets::mask(&without_colours(&output)), MAX_OUTPUT),
        ..failure
    }
}

fn safe_ends(text: &str) -> String {
    let long = clip::ends(
        text.trim(),
        MAX_REQUEST + MASK_MARGIN,
        MAX_END + MASK_MARGIN,
    );
    clip::ends(&secrets::mask(&long), MAX_REQUEST, MAX_END)
}

/// Where an answer has to be cut, its long code blocks go before its words do.
fn without_listings(text: &str) -> String {
    let parts = text
        .split("\n```")
        .enumerate()
        .map(|(index, part)| match index {
            0 => part.to_owned(),
            _ if index % 2 == 1 && part.lines().count() > MAX_LISTING_LINES => {
                "\n```\n…".to_owned()
            }
            _ => format!("\n```{part}"),
        });
    parts.collect()
}

/// A summary quotes files in its code blocks.
fn without_code(text: &str) -> String {
    let mut is_code = false;
    let prose = text.lines().filter(|line| {
        let is_fence = line.trim_start().starts_with("```");
        is_code ^= is_fence;
        !is_code && !is_fence
    });
    prose.collect::<Vec<_>>().join("\n")
}

pub(crate) fn safe_head(text: &str, max_chars: usize) -> String {
    clip::head(
        &secrets::mask(&clip::head(text.trim(), max_chars + MASK_MARGIN)),
        max_chars,
    )
}

/// Test runners colour their output, and the codes would use up the room for it.
fn without_colours(output: &str) -> String {
    anstream::adapter::strip_str(output).to_string()
}
