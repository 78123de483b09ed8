//! What hooks and transcripts tell about a session's work, without the agent writing a note.

use serde::{Deserialize, Serialize};

/// Stands where text was left out to keep within a limit.
pub const CUT_MARK: &str = "…[cut]";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Clues {
    /// The first request that said more than "go on".
    pub first_request: Option<String>,
    /// The latest requests after that one, oldest first.
    pub recent_requests: Vec<String>,
    pub last_answer: Option<String>,
    /// Oldest first, relative to the worktree when inside it.
    pub files: Vec<String>,
    /// The to-dos that are still open.
    pub todos: Vec<Todo>,
    /// The last command that failed and has not passed since.
    pub last_failure: Option<Failure>,
    pub transcript_path: Option<String>,
    /// Whether any text, file or to-do was left out to keep within a limit.
    pub truncated: bool,
}

impl Clues {
    /// A transcript's path alone is no clue: every session has one.
    pub fn is_empty(&self) -> bool {
        self.last_request().is_none()
            && self.last_answer.is_none()
            && self.files.is_empty()
            && self.todos.is_empty()
            && self.last_failure.is_none()
    }

    pub fn last_request(&self) -> Option<&str> {
        self.recent_requests
            .last()
            .or(self.first_request.as_ref())
            .map(String::as_str)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Todo {
    pub text: String,
    pub in_progress: bool,
    /// The agent's own key, where it changes to-dos one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Failure {
    pub command: String,
    pub exit_code: Option<i64>,
    /// The end of its output.
    pub output: String,
}
