//! One thing that happened in a session, the same for every agent.

use app::Timestamp;
use app::clues::{Failure, Todo};
use serde::{Deserialize, Serialize};

use super::clip;
use crate::{input, secrets};

pub(super) const MAX_REQUEST: usize = 4000;
const MAX_ANSWER: usize = 1500;
const MAX_COMMAND: usize = 400;
const MAX_OUTPUT: usize = 1000;
const MAX_TODO: usize = 200;
pub(super) const MAX_TODOS: usize = 30;
const MAX_FILE: usize = 500;
pub(super) const MAX_TITLE: usize = 80;
/// Masking looks this far past a cut, so that a secret which straddles it is still recognised.
const MASK_MARGIN: usize = 8000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fact {
    /// The user's own words; see [`super::prompt::own_words`].
    Request(String),
    Answer(String),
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
    Title(String),
    Model(String),
    Turn(Turn),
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
        Self(fact.sanitized())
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
    /// With secrets masked and text cut to its limit.
    pub fn sanitized(self) -> Self {
        match self {
            Self::Request(text) => Self::Request(safe_head(&text, MAX_REQUEST)),
            Self::Answer(text) => Self::Answer(safe_head(&text, MAX_ANSWER)),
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
            Self::CommandFailed(failure) => {
                let output = clip::tail(failure.output.trim(), MAX_OUTPUT + MASK_MARGIN);
                Self::CommandFailed(Failure {
                    command: safe_head(&failure.command, MAX_COMMAND),
                    output: clip::tail(&secrets::mask(&without_colours(&output)), MAX_OUTPUT),
                    ..failure
                })
            }
            Self::CommandPassed(command) => Self::CommandPassed(safe_head(&command, MAX_COMMAND)),
            Self::Title(title) => {
                Self::Title(clip::one_line(&safe_head(&title, MAX_REQUEST), MAX_TITLE))
            }
            Self::Model(model) => {
                Self::Model(clip::one_line(&safe_head(&model, MAX_TITLE), MAX_TITLE))
            }
            turn @ Self::Turn(_) => turn,
        }
    }
}

fn safe_head(text: &str, max_chars: usize) -> String {
    clip::head(
        &secrets::mask(&clip::head(text.trim(), max_chars + MASK_MARGIN)),
        max_chars,
    )
}

/// Test runners colour their output, and the codes would use up the room for it.
fn without_colours(output: &str) -> String {
    anstream::adapter::strip_str(output).to_string()
}
