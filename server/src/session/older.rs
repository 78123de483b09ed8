//! Formats 1 and 2 of the store and of exports kept a session's work under `clues`, together with a
//! few of its words. Format 1 had no story. They are converted here as they are read in.

use app::{Clues, Timestamp};
use serde::Deserialize;

use super::WorkState;
use super::story::Story;
use crate::facts::Fact;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct OlderWork {
    clues: Clues,
    awaits_answer: bool,
    passed_commands: Vec<String>,
    #[serde(flatten)]
    rest: WorkState,
}

impl OlderWork {
    /// The story is what little the clues tell. A transcript that is still there completes it.
    pub fn convert(self, began: &Timestamp) -> (WorkState, Story) {
        let (clues, mut work) = (self.clues, self.rest);
        (work.files, work.todos) = (clues.files, clues.todos);
        (work.transcript_path, work.truncated) = (clues.transcript_path, clues.truncated);
        (work.checks.failure, work.checks.passes) = (clues.last_failure, self.passed_commands);
        let requests = clues.first_request.into_iter().chain(clues.recent_requests);
        let mut said = Vec::from_iter(requests.map(Fact::Request));
        let answered = said.len().saturating_sub(usize::from(self.awaits_answer));
        said.splice(answered..answered, clues.last_answer.map(Fact::Answer));
        let mut story = Story::default();
        for fact in said {
            story.hear(&fact.into(), began);
        }
        (work, story)
    }
}
