//! What a session has done: its files, to-dos and checks, and how its turn stands.

use app::clues::Todo;
use serde::{Deserialize, Serialize};

use super::Checks;
use crate::facts::fact::{MAX_FILE, MAX_TITLE, MAX_TODOS, safe_head};
use crate::facts::{Fact, Masked, TodoState, Turn, commands};
use crate::text::input;

const MAX_FILES: usize = 60;
pub(super) const MAX_TURN_EDITS: usize = 12;
const MAX_TURN_COMMANDS: usize = 4;

/// It travels with the session, so it is part of the formats of the store, exports and sync.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct WorkState {
    /// Oldest first, named from the worktree when inside it.
    pub files: Vec<String>,
    /// Those of the turn that has no answer yet.
    pub turn_edits: Vec<String>,
    /// The latest of that turn that changed anything.
    pub turn_commands: Vec<String>,
    /// The ones that are still open.
    pub todos: Vec<Todo>,
    /// Whether it ever kept to-dos; until then, those of the session it continues still stand.
    pub kept_todos: bool,
    pub checks: Checks,
    /// Whether a file or a to-do was left out to keep within a limit.
    pub truncated: bool,
    pub turn: Option<Turn>,
    /// Whether its turn failed in a way that only looks like a usage limit.
    pub was_throttled: bool,
    /// Whether a prompt had a `<private>` part.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub had_private_part: bool,
    /// Whether it has yet to show that it is no hidden thread of its agent's app.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_hidden: bool,
    /// The title that the agent or the user gave the session.
    pub given_title: Option<String>,
    /// The title of the session that it continues.
    pub inherited_title: Option<String>,
    /// Only to be shown. The path that is read is the bookmark's.
    pub transcript_path: Option<String>,
    /// The commit that was checked out when it began.
    pub first_commit: Option<String>,
    /// See [`Fact::Origin`].
    pub origin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<super::story::Chosen>,
}

impl WorkState {
    pub(super) fn apply(&mut self, fact: Fact) {
        match fact {
            Fact::Request(text) | Fact::Title(text) | Fact::Edited(text) if text.is_empty() => {}
            Fact::Request(_) => self.checks.turn_began(),
            Fact::Answer(_) | Fact::Said(..) | Fact::Model(_) | Fact::MovedTo(_) | Fact::Ended => {}
            Fact::Origin(id) => self.origin = Some(id),
            Fact::Edited(path) => {
                push_latest(&mut self.turn_edits, path.clone(), MAX_TURN_EDITS);
                self.truncated |= push_latest(&mut self.files, path, MAX_FILES);
                self.checks.edited();
            }
            Fact::Todos(todos) => (self.todos, self.kept_todos) = (todos, true),
            Fact::TodoChanged { id, text, state } => self.change_todo(id, text, state),
            Fact::CommandFailed(failure) => self.checks.failed(failure),
            Fact::CommandSlipped(slip) => self.checks.slipped(slip),
            Fact::CommandUnclear(command) => self.checks.ran(&command),
            Fact::CommandPassed(command) => {
                self.checks.passed(&command);
                if commands::changes_state(&command) {
                    push_latest(&mut self.turn_commands, command, MAX_TURN_COMMANDS);
                }
            }
            Fact::Title(title) => self.given_title = Some(title),
            // The transcript may know more than the hook that follows: the cause, or the reset time.
            Fact::Turn(Turn::Limit { resets_at: None } | Turn::Interrupted)
                if matches!(self.turn, Some(Turn::Limit { .. })) => {}
            Fact::Turn(Turn::Limit { resets_at: None }) if self.was_throttled => {}
            Fact::Turn(turn) => {
                if turn == Turn::Finished {
                    self.end_turn();
                    self.checks.moved_on();
                }
                self.was_throttled &= turn == Turn::Interrupted;
                self.turn = Some(turn);
            }
            Fact::Throttled => (self.turn, self.was_throttled) = (Some(Turn::Interrupted), true),
        }
        self.truncated |= self.todos.len() > MAX_TODOS;
        self.todos.truncate(MAX_TODOS);
    }

    /// What the turn did is with its answer from now on.
    pub(super) fn end_turn(&mut self) {
        (self.turn_edits, self.turn_commands) = Default::default();
    }

    fn change_todo(&mut self, id: String, text: Option<String>, state: Option<TodoState>) {
        self.kept_todos = true;
        let todos = &mut self.todos;
        let position = todos.iter().position(|todo| todo.id.as_ref() == Some(&id));
        let in_progress = state.map(|state| state == TodoState::InProgress);
        match (position, text) {
            (Some(position), _) if state == Some(TodoState::Closed) => drop(todos.remove(position)),
            (Some(position), text) => {
                let todo = &mut todos[position];
                todo.text = text.unwrap_or_else(|| todo.text.clone());
                todo.in_progress = in_progress.unwrap_or(todo.in_progress);
            }
            (None, Some(text)) if state != Some(TodoState::Closed) => todos.push(Todo {
                text,
                in_progress: in_progress == Some(true),
                id: Some(id),
            }),
            (None, _) => {}
        }
    }

    /// Drops what a transcript can tell again, ahead of reading it anew.
    pub(crate) fn clear(&mut self) {
        self.end_turn();
        (self.files, self.todos, self.kept_todos, self.checks) = Default::default();
    }

    /// Masks and cuts a copy from elsewhere as a hook would have. Text that is already so stays.
    pub(crate) fn sanitize(&mut self) {
        for (list, max) in [
            (&mut self.files, MAX_FILES),
            (&mut self.turn_edits, MAX_TURN_EDITS),
            (&mut self.turn_commands, MAX_TURN_COMMANDS),
        ] {
            keep_latest(list, max);
            list.iter_mut()
                .for_each(|path| *path = safe_head(path, MAX_FILE));
        }
        let todos = Masked::from(Fact::Todos(std::mem::take(&mut self.todos)));
        let kept_todos = self.kept_todos;
        self.apply(todos.into_fact());
        self.kept_todos = kept_todos;
        for (text, max) in [
            (&mut self.given_title, MAX_TITLE),
            (&mut self.inherited_title, MAX_TITLE),
            (&mut self.origin, input::MAX_SESSION_ID),
            (&mut self.transcript_path, input::MAX_PATH),
        ] {
            *text = text.as_deref().map(|text| safe_head(text, max));
        }
        self.checks.sanitize();
        self.first_commit
            .take_if(|hash| hash.len() > 64 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    }
}

/// Moves `item` to the end, and says whether an older one had to go.
pub(super) fn push_latest<T: PartialEq>(items: &mut Vec<T>, item: T, max: usize) -> bool {
    items.retain(|known| *known != item);
    items.push(item);
    keep_latest(items, max)
}

/// Says whether any had to go.
pub(super) fn keep_latest<T>(items: &mut Vec<T>, max: usize) -> bool {
    items.drain(..items.len().saturating_sub(max)).count() > 0
}
