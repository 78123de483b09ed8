//! Gathers the state of a piece of work from a session and the sessions that it continues.

use app::Result;
use app::api::Paging;
use app::clues::{Failure, Todo};
use app::session::AUTOMATIC_SUMMARY;

use super::quoting;
use crate::session::{Checks, Record};
use crate::store::View;
use crate::work::NEAR_SESSIONS;

#[derive(Default)]
pub(super) struct Work {
    /// Newest first.
    pub notes: Vec<String>,
    /// What the task was, where the session that began it was recorded by hand.
    pub opening_note: Option<String>,
    pub todos: Vec<Todo>,
    /// Whether the to-dos are an earlier session's, and so may have been done since.
    pub todos_are_inherited: bool,
    pub failure: Option<Failure>,
    pub failure_is_inherited: bool,
    pub checks: Checks,
    /// Newest first.
    pub files: Vec<String>,
    /// What the turn that has no answer has edited and run, oldest first.
    pub turn_edits: Vec<String>,
    pub turn_commands: Vec<String>,
    /// The agents that worked on it, oldest first.
    pub agents: Vec<String>,
    pub has_chain: bool,
}

impl Work {
    pub fn of(view: &View<'_>, line: &[Record], max_notes: u32) -> Result<Self> {
        let near = &line[..line.len().min(NEAR_SESSIONS)];
        let agent = |member: &Record| quoting::inline(member.session.agent_label(), 30);
        let mut work = Self {
            opening_note: opening_note(view, line)?,
            agents: near.iter().rev().map(agent).collect(),
            has_chain: near.len() > 1,
            ..Self::default()
        };
        // A turn goes on through sessions that were cut off before any answer.
        let answered = near
            .iter()
            .position(|member| member.story.summary().answer_chars > 0);
        for member in near[..answered.map_or(near.len(), |last| last + 1)]
            .iter()
            .rev()
        {
            work.turn_edits.extend_from_slice(&member.work.turn_edits);
            work.turn_commands
                .extend_from_slice(&member.work.turn_commands);
        }
        work.agents.dedup();
        for member in near {
            work.notes
                .extend(view.notes(&member.session.id, max_notes - work.notes.len() as u32)?);
            for file in member.work.files.iter().rev() {
                if !work.files.contains(file) {
                    work.files.push(file.clone());
                }
            }
        }
        work.notes
            .retain(|note| work.opening_note.as_ref() != Some(note));
        if let Some(keeper) = near
            .iter()
            .position(|member| member.work.kept_todos || !member.work.todos.is_empty())
        {
            (work.todos, work.todos_are_inherited) = (near[keeper].work.todos.clone(), keeper > 0);
        }
        work.add_checks(near);
        Ok(work)
    }

    /// The latest red check that no later session has settled, and else the session's own slip.
    fn add_checks(&mut self, near: &[Record]) {
        let has_edited = |later: &[Record]| later.iter().any(|later| !later.work.files.is_empty());
        let open_failure = |index: usize| {
            let is_open = |failure: &&Failure| {
                !near[..index]
                    .iter()
                    .any(|later| later.work.checks.have_settled(failure))
            };
            near[index].work.checks.failure.as_ref().filter(is_open)
        };
        let red = (0..near.len())
            .find(|index| !near[*index].work.checks.is_slip && open_failure(*index).is_some());
        let index = red.unwrap_or(0);
        (self.failure, self.failure_is_inherited) = (open_failure(index).cloned(), index > 0);
        self.checks = near[index].work.checks.clone();
        self.checks.edited_since_failure |= has_edited(&near[..index]);
        if let Some(index) = near
            .iter()
            .position(|member| member.work.checks.last_pass.is_some())
        {
            let passed = &near[index].work.checks;
            self.checks.last_pass.clone_from(&passed.last_pass);
            self.checks.edited_since_pass = passed.edited_since_pass || has_edited(&near[..index]);
        }
    }
}

fn opening_note(view: &View<'_>, line: &[Record]) -> Result<Option<String>> {
    let began = line.iter().rposition(|member| {
        member.story.summary().title.is_some() || member.session.note().is_some()
    });
    let by_hand = |index: &usize| *index > 0 && line[*index].story.summary().title.is_none();
    let Some(id) = began.filter(by_hand).map(|index| &line[index].session.id) else {
        return Ok(None);
    };
    let count = view.history(id, Paging::first(1))?.page.total;
    let oldest = view
        .history(
            id,
            Paging {
                limit: 2,
                offset: count.saturating_sub(2),
            },
        )?
        .items;
    Ok(oldest
        .into_iter()
        .rev()
        .map(|update| update.summary)
        .find(|summary| summary != AUTOMATIC_SUMMARY))
}
