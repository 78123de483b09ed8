//! How well the words of a prompt name a session.

use crate::session::Record;
use crate::store::{View, fold};
use app::Result;

pub(crate) struct Topic(Vec<String>);

impl Topic {
    pub fn new(words: &[String]) -> Self {
        let stem = |word: &String| {
            let word = fold(word);
            let plural = word.strip_suffix('s').filter(|stem| stem.len() > 3);
            plural.unwrap_or(&word).to_owned()
        };
        Self(words.iter().map(stem).collect())
    }

    /// How many of the words occur in what the session was asked and has touched.
    pub fn matches(&self, view: &View<'_>, record: &Record) -> Result<usize> {
        if self.0.is_empty() {
            return Ok(0);
        }
        let mut record = record.clone();
        view.load_story(&mut record)?;
        let (session, clues) = (&record.session, record.clues());
        let requests = clues.first_request.iter().chain(&clues.recent_requests);
        let parts: Vec<&str> = requests
            .chain(&clues.files)
            .chain(clues.todos.iter().map(|todo| &todo.text))
            .chain(&session.title)
            .map(String::as_str)
            .chain(session.note())
            .chain(session.branch())
            .chain([session.display_name()])
            .collect();
        let text = fold(&parts.join("\n"));
        let is_id = |word: &str| {
            let ids = [&session.provider_session_id, &session.id];
            word.len() >= 8 && ids.iter().any(|id| id.starts_with(word))
        };
        let found = |word: &&String| starts_a_word(&text, word) || is_id(word);
        Ok(self.0.iter().filter(found).count())
    }

    /// One word in common may be chance. More than half of them name the work.
    pub fn is_named_by(&self, matches: usize) -> bool {
        matches * 2 > self.0.len()
    }
}

/// Korean joins nouns without a space, so only a Latin letter ahead makes it another word.
fn starts_a_word(text: &str, word: &str) -> bool {
    let follows_letter = |at: usize| text[..at].ends_with(|last: char| last.is_ascii_alphabetic());
    text.match_indices(word)
        .any(|(at, _)| word.len() > 4 || !word.is_ascii() || !follows_letter(at))
}
