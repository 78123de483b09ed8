//! Gathers the state of a piece of work from a session and the sessions that it continues.

use std::time::Instant;

use app::api::Paging;
use app::clues::{Failure, Todo};
use app::session::AUTOMATIC_SUMMARY;
use app::story::{EntryKind, Speaker};
use app::{Lang, Result, Timestamp};

use super::conversation::Said;
use super::quoting;
use crate::capture::{Budget, catch_up};
use crate::session::{Checks, Record};
use crate::store::View;
use crate::store::links::Direction;

/// Of sessions further back, only what the user said and the last few entries are worth the room.
const NEAR_SESSIONS: usize = 5;
const CLOSING_ENTRIES: usize = 4;
const MAX_EARLIER_SESSIONS: usize = 20;
/// The first of these that has a request began the work.
const OLDEST_SESSIONS: usize = 3;

#[derive(Default)]
pub(super) struct Work {
    /// Oldest first.
    pub said: Vec<Said>,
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
    /// The agents that worked on it, oldest first.
    pub agents: Vec<String>,
    /// Whether a part of a transcript went unread.
    pub is_behind: bool,
}

pub(super) struct CaughtUp {
    pub record: Record,
    pub is_behind: bool,
}

pub(super) fn caught_up(
    view: &View<'_>,
    mut record: Record,
    deadline: Instant,
) -> Result<CaughtUp> {
    view.load_story(&mut record)?;
    let is_behind = !catch_up(view, &mut record, Budget::Until(deadline))?;
    if record.is_in_mid_turn() && record.has_died() {
        record.session.state = app::State::Interrupted;
    }
    Ok(CaughtUp { record, is_behind })
}

/// The session first, then those whose work it carries on, newest first.
pub(super) fn line(view: &View<'_>, own: CaughtUp, deadline: Instant) -> Result<Vec<CaughtUp>> {
    let session = &own.record.session;
    let mut earlier = view.linked_sessions(
        &session.id,
        Direction::Earlier,
        &Timestamp::default(),
        MAX_EARLIER_SESSIONS,
    )?;
    if earlier.len() == MAX_EARLIER_SESSIONS {
        earlier.extend(
            view.oldest_ancestors(session, OLDEST_SESSIONS)?
                .into_iter()
                .rev(),
        );
    }
    let mut line = vec![own];
    for session in earlier {
        if line
            .iter()
            .all(|member| member.record.session.id != session.id)
        {
            let record = view.record(session)?;
            line.push(match line.len() < NEAR_SESSIONS {
                true => caught_up(view, record, deadline)?,
                false => {
                    let mut record = record;
                    view.load_story(&mut record)?;
                    CaughtUp {
                        record,
                        is_behind: false,
                    }
                }
            });
        }
    }
    Ok(line)
}

impl Work {
    pub fn of(view: &View<'_>, line: &[CaughtUp], max_notes: u32, lang: Lang) -> Result<Self> {
        let near: Vec<&Record> = line
            .iter()
            .take(NEAR_SESSIONS)
            .map(|member| &member.record)
            .collect();
        let mut work = Self {
            said: said(line, lang),
            opening_note: opening_note(view, line)?,
            agents: near
                .iter()
                .rev()
                .map(|member| quoting::inline(member.session.agent_label(), 30))
                .collect(),
            is_behind: line.iter().any(|member| member.is_behind),
            ..Self::default()
        };
        work.agents.dedup();
        for member in &near {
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
        work.add_checks(&near);
        Ok(work)
    }

    /// The latest red check that no later session has settled, and else the session's own slip.
    fn add_checks(&mut self, near: &[&Record]) {
        let has_edited = |later: &[&Record]| later.iter().any(|later| !later.work.files.is_empty());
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

/// The stories as one. Two windows may have taken turns, so they are merged by time.
fn said(line: &[CaughtUp], lang: Lang) -> Vec<Said> {
    let mut said: Vec<Said> = Vec::new();
    for (index, CaughtUp { record, .. }) in line.iter().enumerate().rev() {
        let agent = match line.len() {
            1 => Speaker::Agent.label(lang).to_owned(),
            _ => quoting::inline(record.session.agent_label(), 30),
        };
        // What its origin went on to do is no part of a fork's work.
        let is_fork = |later: &&CaughtUp| {
            later.record.work.origin.as_ref() == Some(&record.session.provider_session_id)
        };
        let forked_at = line
            .iter()
            .find(is_fork)
            .map(|fork| &fork.record.session.created_at);
        let entries = Vec::from_iter(
            record
                .story
                .entries()
                .filter(|entry| forked_at.is_none_or(|forked_at| entry.at <= *forked_at)),
        );
        let mut is_in_mid_turn = false;
        for (place, entry) in entries.iter().enumerate() {
            let is_near = index < NEAR_SESSIONS || place + CLOSING_ENTRIES >= entries.len();
            if is_near || entry.kind.speaker() == Speaker::User || entry.kind == EntryKind::Plan {
                said.push(Said {
                    entry: (*entry).clone(),
                    agent: agent.clone(),
                    is_in_mid_turn,
                });
            }
            if entry.kind != EntryKind::Recap {
                is_in_mid_turn = entry.kind != EntryKind::Answer;
            }
        }
    }
    said.sort_by(|a, b| a.entry.at.cmp(&b.entry.at));
    said.dedup_by(|a, b| (a.entry.kind, &a.entry.text) == (b.entry.kind, &b.entry.text));
    said
}

fn opening_note(view: &View<'_>, line: &[CaughtUp]) -> Result<Option<String>> {
    let began = line.iter().rposition(|member| {
        member.record.story.summary().title.is_some() || member.record.session.note().is_some()
    });
    let by_hand = |index: &usize| *index > 0 && line[*index].record.story.summary().title.is_none();
    let Some(id) = began
        .filter(by_hand)
        .map(|index| &line[index].record.session.id)
    else {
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
