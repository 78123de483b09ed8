//! Whether a session has a task of its own, which "continue" would then mean.

use super::Situation;
use crate::capture::Turn;
use crate::capture::prompt::Prompt;
use crate::store::Record;

/// More requests than this, or a longer one, are a task.
const FEW_EXCHANGES: usize = 3;
const SHORT_REQUEST: usize = 300;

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
        let is_earlier = |request: &&String| !words.contains(request.as_str());
        let requests = clues.first_request.iter().chain(&clues.recent_requests);
        let requests: Vec<&String> = requests.filter(is_earlier).collect();
        if progress.outlook.is_blank || (!progress.prompted && requests.is_empty()) {
            return Stage::Blank;
        }
        let was_cut_short = match notebook.turn {
            Some(Turn::Limit { .. } | Turn::Interrupted) => true,
            // Several agents report no interruption, so a request without its answer counts as one.
            Some(Turn::Open) => {
                let is_unanswered = clues.last_request().is_some_and(|it| !words.contains(it));
                notebook.awaits_answer
                    && is_unanswered
                    && requests.iter().any(|it| it.contains(' '))
            }
            Some(Turn::Finished) | None => false,
        };
        let is_chat = self.view.store().config().capture
            && !was_cut_short
            && requests.len() <= FEW_EXCHANGES
            && requests
                .iter()
                .all(|it| it.chars().count() <= SHORT_REQUEST);
        if is_chat {
            Stage::Chatting
        } else {
            Stage::Working
        }
    }
}
