//! Whether a session has a task of its own, which "continue" would then mean.

use app::Result;
use app::story::{Entry, EntryKind};

use super::Situation;
use crate::agents::host_text::Prompt;
use crate::facts::Turn;
use crate::store::Record;

/// More requests than this, or a longer request or answer, are a task.
const FEW_EXCHANGES: usize = 3;
const SHORT_REQUEST: usize = 300;
const SHORT_ANSWER: usize = 1400;
/// An answer that ends by asking for one of these is what "go ahead" then replies to.
const OFFERS: [&str; 9] = [
    "apply",
    "continue",
    "go ahead",
    "implement",
    "proceed",
    "계속",
    "구현",
    "적용",
    "진행",
];

/// How far a session has got with a task of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// It has been asked for nothing yet.
    Blank,
    /// It has had a few short exchanges.
    Chatting,
    Working,
}

impl Situation<'_> {
    /// From the record alone, so that it costs an ordinary prompt no query.
    pub(super) fn stage(self, prompt: &Prompt) -> Stage {
        let Record {
            session,
            notebook,
            progress,
            ..
        } = self.record;
        let clues = &notebook.clues;
        if session.parent_session_id.is_some()
            || session.note().is_some()
            || !clues.files.is_empty()
            || !clues.todos.is_empty()
        {
            return Stage::Working;
        }
        // The transcript may hold this very prompt already.
        let words = prompt.words.as_deref().unwrap_or_default();
        let is_earlier = |request: &str| !words.contains(request);
        let requests = clues.first_request.iter().chain(&clues.recent_requests);
        let requests: Vec<&String> = requests.filter(|it| is_earlier(it)).collect();
        if progress.outlook.is_blank || (!progress.prompted && requests.is_empty()) {
            return Stage::Blank;
        }
        let was_cut_short = match notebook.turn {
            Some(Turn::Limit { .. } | Turn::Interrupted) => true,
            // Several agents report no interruption, so a request without its answer counts as one,
            // unless it is a single word such as "hi".
            Some(Turn::Open) => {
                let is_task = |request: &str| is_earlier(request) && request.contains(' ');
                notebook.awaits_answer && clues.last_request().is_some_and(is_task)
            }
            Some(Turn::Finished) | None => false,
        };
        let bookmark = progress.transcript.as_ref();
        let is_all_known = self.view.store().config().capture
            && bookmark.is_none_or(|bookmark| !bookmark.has_withheld);
        let is_chat = is_all_known
            && !was_cut_short
            && requests.len() <= FEW_EXCHANGES
            && requests
                .iter()
                .all(|it| it.chars().count() <= SHORT_REQUEST);
        match is_chat {
            true => Stage::Chatting,
            false => Stage::Working,
        }
    }

    /// Whether short requests have led to a plan, a long answer, or an offer to go ahead.
    pub(super) fn chat_has_become_a_task(self) -> Result<bool> {
        let story = self.view.story_so_far(self.record)?;
        let is_work = |entry: &Entry| match entry.kind {
            EntryKind::Plan | EntryKind::Goal | EntryKind::Choice | EntryKind::Refusal => true,
            EntryKind::Answer => entry.text.chars().count() > SHORT_ANSWER,
            _ => false,
        };
        let last_answer = self.record.notebook.clues.last_answer.as_deref();
        Ok(story.entries().any(is_work) || last_answer.is_some_and(offers_to_go_ahead))
    }
}

fn offers_to_go_ahead(answer: &str) -> bool {
    let question = answer.trim_end().strip_suffix('?').unwrap_or_default();
    let question = question.rsplit(['.', '!', '?', '\n']).next();
    let question = question.unwrap_or_default().to_lowercase();
    OFFERS.iter().any(|offer| question.contains(offer))
}
