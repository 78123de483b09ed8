//! What was said, as exchanges: a request, the short replies that carried it on, and what came of it.

use std::ops::Range;

use app::story::{EntryKind, Speaker};

use super::options;
use crate::text::prompt;
use crate::work::Said;

/// A prompt this long and this far back stands by itself, which saves reading its wish.
const LONG_BYTES: usize = 140;
const NEAR_ENTRIES: usize = 20;

/// What one of the user's entries is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ask {
    /// It stands by itself.
    Request,
    /// It adds to what is under way: a picked option, a refusal, "go on, but in Go".
    Addition,
    /// It says yes.
    Nod,
    /// It says "continue", or thanks.
    Nothing,
}

pub(super) struct Exchanges<'a> {
    /// Oldest first.
    pub said: &'a [Said<'a>],
    /// For each of `said`; none for the agent's words.
    pub asks: Vec<Option<Ask>>,
    /// Parts of `said`, oldest first. The last is the task.
    pub spans: Vec<Range<usize>>,
}

impl<'a> Exchanges<'a> {
    pub fn of(said: &'a [Said<'a>]) -> Self {
        let mut found = Self {
            said,
            asks: Vec::new(),
            spans: Vec::new(),
        };
        let mut is_answered = false;
        for (index, Said { entry, .. }) in said.iter().enumerate() {
            let ask = (entry.kind.speaker() == Speaker::User).then(|| found.ask(index));
            found.asks.push(ask);
            // A prompt that came in mid-turn adds to the one that began the turn.
            let begins = entry.follows_gap
                || (is_answered
                    && (ask == Some(Ask::Request)
                        || entry.kind == EntryKind::Plan && found.follows_no_ask(index)));
            match found.spans.last_mut() {
                Some(span) if !begins => span.end = index + 1,
                _ => found.spans.push(index..index + 1),
            }
            if entry.kind == EntryKind::Answer
                || ask.is_some_and(|ask| ask != Ask::Nothing)
                || entry.kind == EntryKind::Plan
            {
                is_answered = entry.kind == EntryKind::Answer;
            }
        }
        // After a gap, the agent's latest words may have lost their request.
        while let [.., before, last] = &mut found.spans[..]
            && !last.clone().any(|index| {
                found.asks[index] == Some(Ask::Request) || said[index].entry.kind == EntryKind::Plan
            })
        {
            before.end = last.end;
            found.spans.pop();
        }
        found
    }

    fn ask(&self, index: usize) -> Ask {
        let entry = &self.said[index].entry;
        let answer = self
            .answer_before(index)
            .map(|answer| &self.said[answer].entry.text);
        match entry.kind {
            EntryKind::Goal => return Ask::Request,
            EntryKind::Request
                if entry.text.len() > LONG_BYTES && index + NEAR_ENTRIES < self.said.len() =>
            {
                return Ask::Request;
            }
            EntryKind::Request => {}
            _ => return Ask::Addition,
        }
        match prompt::task_in(&entry.text, true) {
            _ if prompt::is_closing(&entry.text) => Ask::Nothing,
            // "Go ahead" can also be the answer to a question.
            None if answer.is_some_and(|answer| answer.trim_end().ends_with('?')) => Ask::Nod,
            None => Ask::Nothing,
            Some(_) if prompt::is_filler(&entry.text) => Ask::Nod,
            Some(task) if task.goes_on || prompt::gives_go_ahead(&entry.text) => Ask::Addition,
            Some(_) if answer.is_some_and(|answer| options::only_picks(&entry.text, answer)) => {
                Ask::Addition
            }
            Some(_) => Ask::Request,
        }
    }

    fn follows_no_ask(&self, index: usize) -> bool {
        index > 0 && self.asks[index - 1].is_none()
    }

    /// The answer that an entry directly follows.
    pub fn answer_before(&self, index: usize) -> Option<usize> {
        let before = self.said[..index]
            .iter()
            .rposition(|said| said.entry.kind != EntryKind::Recap)?;
        (self.kind(before) == EntryKind::Answer && !self.said[index].entry.follows_gap)
            .then_some(before)
    }

    pub fn kind(&self, index: usize) -> EntryKind {
        self.said[index].entry.kind
    }

    pub fn text(&self, index: usize) -> &'a str {
        &self.said[index].entry.text
    }

    pub fn last(&self, kind: EntryKind) -> Option<usize> {
        self.said.iter().rposition(|said| said.entry.kind == kind)
    }

    pub fn requests_after(&self, index: usize) -> usize {
        self.asks[index + 1..]
            .iter()
            .filter(|ask| **ask == Some(Ask::Request))
            .count()
    }
}
