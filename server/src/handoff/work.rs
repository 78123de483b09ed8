//! Gathers the state of a piece of work from a session and the sessions that it continues.

use app::Result;
use app::api::Paging;
use app::clues::{Failure, Todo};

use crate::capture::prompt;
use crate::store::{Record, View};

const MAX_ANCESTORS: usize = 200;
/// Beyond these, only the original request is worth the room.
const NEAR_ANCESTORS: usize = 4;

#[derive(Default)]
pub(super) struct Work {
    pub original_request: Option<String>,
    pub last_request: Option<String>,
    pub last_answer: Option<String>,
    /// Newest first.
    pub notes: Vec<String>,
    pub todos: Vec<Todo>,
    /// Whether the to-dos are an earlier session's, and so may have been done since.
    pub todos_are_inherited: bool,
    pub failure: Option<Failure>,
    pub failure_is_inherited: bool,
    /// Newest first.
    pub files: Vec<String>,
    /// The agents that worked on it, oldest first.
    pub agents: Vec<String>,
}

impl Work {
    pub fn of(view: &View<'_>, record: &Record, max_notes: u32) -> Result<Self> {
        let ancestors = view.ancestors(&record.session, MAX_ANCESTORS)?;
        let ancestors = ancestors
            .into_iter()
            .map(|session| view.current_record(session))
            .collect::<Result<Vec<_>>>()?;
        let line: Vec<&Record> = std::iter::once(record).chain(&ancestors).collect();
        let near = &line[..line.len().min(1 + NEAR_ANCESTORS)];
        let mut work = Self {
            original_request: original_request(view, &line)?,
            agents: near
                .iter()
                .rev()
                .map(|member| member.session.agent_label().to_owned())
                .collect(),
            ..Self::default()
        };
        for member in near {
            let clues = &member.notebook.clues;
            let mut requests = clues
                .recent_requests
                .iter()
                .rev()
                .chain(&clues.first_request);
            work.last_request = work.last_request.or_else(|| {
                requests
                    .find(|request| !prompt::only_says_go_on(request))
                    .cloned()
            });
            work.last_answer = work.last_answer.or_else(|| clues.last_answer.clone());
            work.notes
                .extend(view.notes(&member.session.id, max_notes - work.notes.len() as u32)?);
            let new_files: Vec<String> = clues
                .files
                .iter()
                .rev()
                .filter(|file| !work.files.contains(file))
                .cloned()
                .collect();
            work.files.extend(new_files);
        }
        work.last_request
            .take_if(|last| work.original_request.as_ref() == Some(last));
        work.notes
            .retain(|note| work.original_request.as_ref() != Some(note));
        if let Some(keeper) = near.iter().position(|member| {
            member.notebook.kept_todos || !member.notebook.clues.todos.is_empty()
        }) {
            (work.todos, work.todos_are_inherited) =
                (near[keeper].notebook.clues.todos.clone(), keeper > 0);
        }
        for (index, member) in near.iter().enumerate() {
            let is_open = |failure: &&Failure| {
                !near[..index]
                    .iter()
                    .any(|later| later.notebook.has_passed(&failure.command))
            };
            if let Some(failure) = member.notebook.clues.last_failure.as_ref().filter(is_open) {
                (work.failure, work.failure_is_inherited) = (Some(failure.clone()), index > 0);
                break;
            }
        }
        Ok(work)
    }
}

/// The earliest request in the line. A session recorded by hand has only its first note to say
/// what the task was.
fn original_request(view: &View<'_>, line: &[&Record]) -> Result<Option<String>> {
    for (index, member) in line.iter().enumerate().rev() {
        if let Some(request) = &member.notebook.clues.first_request {
            return Ok(Some(request.clone()));
        }
        if index > 0 && member.session.note().is_some() {
            let count = view
                .history(&member.session.id, Paging::first(1))?
                .page
                .total;
            let oldest = view
                .history(
                    &member.session.id,
                    Paging {
                        limit: 2,
                        offset: count.saturating_sub(2),
                    },
                )?
                .items;
            return Ok(oldest
                .into_iter()
                .rev()
                .map(|update| update.summary)
                .find(|summary| summary != app::session::AUTOMATIC_SUMMARY));
        }
    }
    Ok(None)
}
