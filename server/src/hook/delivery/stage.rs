//! Whether a session has a task of its own, which "continue" would then mean.

use app::Result;
use app::story::{Entry, EntryKind};

use super::Planner;
use crate::agents::host_text::Prompt;
use crate::facts::Turn;
use crate::session::Record;
use crate::text::cues;

/// More requests than this, or a longer request or answer, are a task.
const FEW_EXCHANGES: usize = 3;
const SHORT_REQUEST: usize = 300;
const SHORT_ANSWER: usize = 1400;
/// How far a session has got with a task of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// It has been asked for nothing yet.
    Blank,
    /// It has had a few short exchanges.
    Chatting,
    Working,
}

impl Planner<'_> {
    /// `asks_for_other_work` is false for most prompts, to which only a blank session is different.
    pub(super) fn stage(self, prompt: &Prompt, asks_for_other_work: bool) -> Result<Stage> {
        let Record {
            session,
            work,
            progress,
            ..
        } = self.record;
        if session.parent_session_id.is_some()
            || session.note().is_some()
            || !work.files.is_empty()
            || !work.todos.is_empty()
        {
            return Ok(Stage::Working);
        }
        if progress.window.is_blank {
            return Ok(Stage::Blank);
        }
        if progress.prompted && !asks_for_other_work {
            return Ok(Stage::Working);
        }
        let mut record = self.record.clone();
        self.view.load_story(&mut record)?;
        let said = record.exchanges();
        // The transcript may hold this very prompt already.
        let words = prompt.words.as_deref().unwrap_or_default();
        let is_earlier = |request: &&str| !words.contains(request);
        let requests = Vec::from_iter(said.requests().filter(is_earlier));
        if !progress.prompted && requests.is_empty() {
            return Ok(Stage::Blank);
        }
        let was_cut_short = match work.turn {
            Some(Turn::Limit { .. } | Turn::Interrupted) => true,
            // Several agents report no interruption, so a request without its answer counts as one,
            // unless it is a single word such as "hi".
            Some(Turn::Open) => {
                let last = said.requests().next_back().filter(is_earlier);
                record.story.summary().awaits_answer && last.is_some_and(|it| it.contains(' '))
            }
            Some(Turn::Finished) | None => false,
        };
        let bookmark = progress.transcript.as_ref();
        let is_all_known = self.view.store().config().capture
            && bookmark.is_none_or(|bookmark| !bookmark.has_withheld);
        let is_chat = is_all_known
            && !was_cut_short
            && requests.len() <= FEW_EXCHANGES
            && !record.story.entries().any(is_work)
            && requests
                .iter()
                .all(|it| it.chars().count() <= SHORT_REQUEST)
            && !said.last_answer.is_some_and(offers_to_go_ahead);
        Ok(if is_chat {
            Stage::Chatting
        } else {
            Stage::Working
        })
    }
}

/// Whether short requests have led to a plan or a long answer.
fn is_work(entry: &Entry) -> bool {
    match entry.kind {
        EntryKind::Plan | EntryKind::Goal | EntryKind::Choice | EntryKind::Refusal => true,
        EntryKind::Answer => entry.text.chars().count() > SHORT_ANSWER,
        EntryKind::Request
        | EntryKind::DeadEnd
        | EntryKind::Narration
        | EntryKind::Recap
        | EntryKind::Commit => false,
    }
}

fn offers_to_go_ahead(answer: &str) -> bool {
    let question = answer.trim_end().strip_suffix('?').unwrap_or_default();
    let question = question.rsplit(['.', '!', '?', '\n']).next();
    cues::has(question.unwrap_or_default(), cues::GO_AHEAD)
}
