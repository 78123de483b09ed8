//! What a story comes to: its task, its latest requests and its last answer.

use app::Timestamp;
use app::story::EntryKind;
use serde::{Deserialize, Serialize};

use super::{Story, fit, opening_key};
use crate::facts::fact::MAX_TITLE;
use crate::session::work::push_latest;
use crate::text::{clip, prompt};

const MAX_RECENT_REQUESTS: usize = 4;
const MAX_LAST_LINE: usize = 160;

/// Stored beside the story, so that lists, choosing and most hooks need not load it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Summary {
    /// From the first request that says more than "go on".
    pub title: Option<String>,
    /// Whether that is a task, which no later request displaces.
    pub has_task: bool,
    /// Of the latest answer or request. The session's row has it.
    #[serde(skip)]
    pub last_line: Option<String>,
    /// Whether a request came after the last answer.
    pub awaits_answer: bool,
    /// The length of the last answer.
    pub answer_chars: usize,
    pub ends_at: Timestamp,
    /// The [`opening_key`] of the last entry.
    last_key: u32,
    bytes: usize,
}

#[derive(Default)]
pub struct Exchanges<'a> {
    /// The first that says more than "go on".
    pub first_request: Option<String>,
    /// The latest after that one, oldest first.
    pub recent_requests: Vec<&'a str>,
    pub last_answer: Option<&'a str>,
    awaits_answer: bool,
}

impl Exchanges<'_> {
    pub fn requests(&self) -> impl DoubleEndedIterator<Item = &str> {
        let first = self.first_request.as_deref();
        first.into_iter().chain(self.recent_requests.clone())
    }

    fn has_task(&self) -> bool {
        let first = self.first_request.as_deref();
        first.is_some_and(|first| !prompt::is_no_task(first))
    }
}

impl Story {
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// `is_linked` says whether the session has taken work over.
    pub fn exchanges(&self, is_linked: bool) -> Exchanges<'_> {
        let (mut found, mut has_task) = (Exchanges::default(), false);
        for entry in self.entries() {
            let text = entry.text.as_str();
            match entry.kind {
                EntryKind::Request | EntryKind::Goal => {}
                // A session can also begin with a plan, and no request.
                EntryKind::Plan if found.requests().next().is_none() => {}
                EntryKind::Answer => {
                    (found.last_answer, found.awaits_answer) = (Some(text), false);
                    continue;
                }
                EntryKind::Plan
                | EntryKind::Choice
                | EntryKind::Refusal
                | EntryKind::DeadEnd
                | EntryKind::Narration
                | EntryKind::Recap
                | EntryKind::Commit => continue,
            }
            found.awaits_answer = true;
            let task = (!has_task).then(|| prompt::task_in(text, is_linked));
            let is_better =
                |words: &str| found.first_request.is_none() || !prompt::is_no_task(words);
            if let Some(task) = task.flatten().filter(|task| is_better(&task.words)) {
                (found.first_request, found.recent_requests) = (Some(task.words), Vec::new());
                has_task = found.has_task();
            } else if !found.recent_requests.is_empty()
                || found.first_request.as_deref() != Some(text)
            {
                push_latest(&mut found.recent_requests, text, MAX_RECENT_REQUESTS);
            }
        }
        found
    }

    /// Brings it within its limit, and its summary up to date.
    pub(in crate::session) fn settle(&mut self, is_linked: bool) {
        if !self.is_loaded() {
            return;
        }
        self.fit();
        let (found, last) = (self.exchanges(is_linked), self.entries().next_back());
        let request = found.requests().next_back();
        let latest = match found.awaits_answer {
            true => request,
            false => found.last_answer,
        };
        let first = found.first_request.as_deref();
        self.summary = Summary {
            title: first.map(|request| clip::one_line(&prompt::headline(request), MAX_TITLE)),
            has_task: found.has_task(),
            last_line: latest.map(|text| clip::one_line(text, MAX_LAST_LINE)),
            awaits_answer: found.awaits_answer,
            answer_chars: found.last_answer.map_or(0, |text| text.chars().count()),
            ends_at: last.map(|entry| entry.at.clone()).unwrap_or_default(),
            last_key: last.map_or(0, |entry| opening_key(&entry.text)),
            bytes: self.bytes(),
        };
    }

    /// Whether a request can go at the end with no look at the rest: it is new, it leaves the task as
    /// it is, and there is room.
    pub(in crate::session) fn can_append(&self, request: &str) -> bool {
        let summary = &self.summary;
        summary.has_task
            && summary.last_key != opening_key(request)
            && summary.bytes + fit::text_size(request) <= fit::MAX_STORY_BYTES
    }

    pub(super) fn append(&mut self, request: &str, at: &Timestamp) {
        debug_assert!(self.can_append(request));
        let at = super::after(Some(&self.summary.ends_at), at);
        self.summary = Summary {
            last_line: Some(clip::one_line(request, MAX_LAST_LINE)),
            awaits_answer: true,
            ends_at: at.clone(),
            last_key: opening_key(request),
            bytes: self.summary.bytes + fit::text_size(request),
            ..std::mem::take(&mut self.summary)
        };
        self.push(EntryKind::Request, request, at, None);
    }
}
