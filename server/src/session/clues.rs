//! The `clues` of the JSON: a few of a session's words and its work, within a limit of their own.

use app::Clues;
use app::api::to_json;
use app::clues::CUT_MARK;

use super::Record;
use super::story::Exchanges;
use super::work::keep_latest;
use crate::facts::fact::MAX_REQUEST;
use crate::text::clip;

/// As JSON.
pub(crate) const MAX_CLUE_BYTES: usize = 16_000;
const MAX_RECENT_REQUEST: usize = 1000;
const MAX_ANSWER: usize = 1500;

impl Record {
    /// The story has to be loaded.
    pub fn exchanges(&self) -> Exchanges<'_> {
        self.story.exchanges(self.work.inherited_title.is_some())
    }

    /// The story has to be loaded.
    pub fn clues(&self) -> Clues {
        let (said, work) = (self.exchanges(), &self.work);
        let recent = said.recent_requests.iter();
        let mut clues = Clues {
            first_request: said
                .first_request
                .map(|text| clip::head(&text, MAX_REQUEST)),
            recent_requests: recent
                .map(|text| clip::head(text, MAX_RECENT_REQUEST))
                .collect(),
            last_answer: said.last_answer.map(|text| clip::head(text, MAX_ANSWER)),
            files: work.files.clone(),
            todos: work.todos.clone(),
            last_failure: work.checks.failure.clone(),
            transcript_path: work.transcript_path.clone(),
            truncated: work.truncated,
        };
        let mut share = 1024;
        while to_json(&clues).len() > MAX_CLUE_BYTES {
            clues.truncated = true;
            share /= 2;
            shrink(&mut clues, share);
        }
        let texts = clues
            .first_request
            .iter()
            .chain(&clues.last_answer)
            .chain(&clues.recent_requests);
        let output = clues.last_failure.iter().map(|failure| &failure.output);
        clues.truncated |= texts.chain(output).any(|text| text.contains(CUT_MARK));
        clues
    }
}

/// `share` halves on each call. The first request matters most, so it is the last to give way.
fn shrink(clues: &mut Clues, share: usize) {
    keep_latest(&mut clues.recent_requests, 1 + share / 256);
    keep_latest(&mut clues.files, share / 16);
    clues.todos.truncate(share / 16);
    for text in clues
        .recent_requests
        .iter_mut()
        .chain(&mut clues.last_answer)
    {
        *text = clip::head(text, share);
    }
    if let Some(failure) = &mut clues.last_failure {
        failure.output = clip::tail(&failure.output, share);
        failure.command = clip::head(&failure.command, share * 2);
    }
    if let Some(request) = &mut clues.first_request {
        *request = clip::head(request, share * 48);
    }
    clues
        .transcript_path
        .take_if(|path| path.len() > share * 64);
}
