//! How a fact changes a session. Hooks and the transcript report much of it twice, in either order:
//! hooks know best when a turn begins and ends, and the transcript knows why.

use std::ops::Range;

use app::Timestamp;
use app::story::EntryKind;

use super::{Bookmark, Record};
use crate::facts::{Fact, Masked, Turn};
use crate::system::paths;
use crate::text::{input, private};

/// Where a fact comes from.
#[derive(Clone, Debug)]
pub enum Source {
    Hook {
        at: Timestamp,
        /// How long the transcript was then.
        transcript_end: Option<u64>,
    },
    Transcript {
        at: Option<Timestamp>,
        position: u64,
    },
}

impl Source {
    /// For a fact that has no place in the transcript.
    pub fn at(at: &Timestamp) -> Self {
        Self::Hook {
            at: at.clone(),
            transcript_end: None,
        }
    }
}

impl Record {
    /// The story has to be loaded if [`Self::needs_story_for`] says so. [`Self::settle`] follows.
    pub fn apply(&mut self, fact: impl Into<Masked>, source: &Source) {
        let fact: Masked = fact.into();
        if fact
            .said()
            .is_some_and(|(_, text)| text.contains(private::MARK))
            && !std::mem::replace(&mut self.work.had_private_part, true)
            && matches!(source, Source::Transcript { .. })
        {
            // A title that stands ahead of this in the file may have been written after it.
            self.work.given_title = None;
        }
        match (&*fact, source) {
            (Fact::Title(_) | Fact::Said(EntryKind::Recap, _), _)
                if self.has_kept_something_out() => {}
            (_, Source::Hook { at, transcript_end }) => self.hear(fact, at, *transcript_end),
            (_, Source::Transcript { at, position }) => self.read(fact, at.as_ref(), *position),
        }
    }

    /// The agent's own titles and summaries would tell of what was deleted, withheld or private.
    pub fn has_kept_something_out(&self) -> bool {
        self.work.had_private_part
            || self
                .progress
                .transcript
                .as_ref()
                .is_some_and(|it| it.has_withheld)
    }

    /// For a fact from a hook. Most hooks bring an edit or a prompt, and do without.
    pub fn needs_story_for(&self, fact: &Fact) -> bool {
        match fact {
            Fact::Request(text) => !self.story.can_append(text),
            fact => fact.said().is_some() || *fact == Fact::Turn(Turn::Finished),
        }
    }

    fn hear(&mut self, mut fact: Masked, at: &Timestamp, end: Option<u64>) {
        if let Some(bookmark) = &mut self.progress.transcript {
            match &*fact {
                Fact::Request(_) => bookmark.memory.is_wrapping_up = false,
                Fact::Answer(text) if bookmark.ends_at_limit => {
                    fact = Fact::Said(EntryKind::Narration, text.clone()).into()
                }
                Fact::Turn(turn) => {
                    bookmark.hooked_at = end.unwrap_or(bookmark.hooked_at);
                    bookmark.ends_at_limit &= *turn != Turn::Open;
                    // Some agents report a turn that the limit has ended like any other.
                    if *turn == Turn::Finished && bookmark.shows_limit() {
                        fact = Fact::Turn(Turn::Limit { resets_at: None }).into();
                    }
                }
                work if work.is_work() => {
                    bookmark.work_changed_at = end.max(bookmark.work_changed_at)
                }
                _ => {}
            }
        }
        self.story.hear(&fact, at);
        if *fact == Fact::Turn(Turn::Finished) {
            self.story.finish_turn(&self.work.turn_edits);
        }
        self.change_work(fact);
    }

    fn read(&mut self, fact: Masked, at: Option<&Timestamp>, position: u64) {
        let bookmark = self.progress.transcript.get_or_insert_default();
        let is_untold = position >= bookmark.story_from;
        let counts = position >= bookmark.work_from && !bookmark.leaves_out(position);
        match &*fact {
            Fact::Turn(Turn::Finished) if is_untold => {
                self.story.finish_read_turn(&self.work.turn_edits)
            }
            work if work.is_work() && counts => bookmark.work_changed_at = Some(position),
            _ if is_untold => {
                let at = at.unwrap_or(&self.session.updated_at);
                self.story.read(&fact, at, position)
            }
            _ => {}
        }
        let holds = match &*fact {
            Fact::Origin(_) => true,
            Fact::Turn(turn) => counts && self.turn_holds(turn, at, position),
            _ => counts,
        };
        let session = &mut self.session;
        if let Some(at) = at.filter(|at| holds && **at > self.progress.last_event_at) {
            match *fact {
                Fact::Ended => {
                    (session.ended_at, session.end_reason) =
                        (Some(at.clone()), Some("exit".to_owned()))
                }
                Fact::Turn(Turn::Open) if session.ended_at.as_ref() < Some(at) => {
                    (session.ended_at, session.end_reason) = (None, None)
                }
                _ => {}
            }
        }
        if holds {
            self.change_work(fact);
        } else if *fact == Fact::Turn(Turn::Finished) {
            self.work.end_turn();
        }
    }

    /// Whether what the transcript says of the turn is newer, or better, than what hooks said.
    fn turn_holds(&mut self, turn: &Turn, at: Option<&Timestamp>, position: u64) -> bool {
        let (known, last_event_at) = (&self.work.turn, &self.progress.last_event_at);
        let bookmark = self.progress.transcript.get_or_insert_default();
        let is_news =
            position >= bookmark.hooked_at && at.is_none_or(|at| *at >= bookmark.resumed_at);
        bookmark.ends_at_limit = is_news && matches!(turn, Turn::Limit { .. });
        match turn {
            Turn::Limit { resets_at } => {
                is_news || (resets_at.is_some() && *known == Some(Turn::Limit { resets_at: None }))
            }
            Turn::Open => is_news && at.is_none_or(|at| at > last_event_at),
            Turn::Finished | Turn::Interrupted => {
                is_news && (*last_event_at == Timestamp::default() || *known == Some(Turn::Open))
            }
        }
    }

    fn change_work(&mut self, fact: Masked) {
        match fact.into_fact() {
            Fact::Model(model) => self.add_model(&model),
            Fact::MovedTo(folder) => self.follow_to(&folder),
            Fact::Edited(path) if !path.is_empty() => {
                let name = self.name_in_worktree(&path);
                self.work.apply(Fact::Edited(name));
            }
            fact => self.work.apply(fact),
        }
    }

    fn add_model(&mut self, model: &str) {
        let list = self.session.model.as_deref().unwrap_or_default();
        let fits = list.chars().count() + model.chars().count() + 2 <= input::MAX_NAME;
        if fits && !model.is_empty() && !list.split(", ").any(|known| known == model) {
            let comma = if list.is_empty() { "" } else { ", " };
            self.session.model = Some(format!("{list}{comma}{model}"));
        }
    }

    fn name_in_worktree(&self, path: &str) -> String {
        let folder = &self.session.working_directory;
        let path = paths::resolve(folder, path);
        // The worktree's path has its symlinks resolved, and the agent's paths may not.
        let through_folder =
            || paths::below(folder, &path).map(|rest| paths::resolve(&paths::real(folder), rest));
        let inside = |path: &str| {
            let rest = paths::below(&self.worktree, path)?;
            (!rest.is_empty()).then(|| rest.to_owned())
        };
        let name = inside(&path).or_else(|| inside(&through_folder()?));
        name.unwrap_or(path)
    }

    /// The transcript says at `position` that `part` no longer counts, as after a rewind. It has to be
    /// known ahead of the facts that lie there, which may come in the same read.
    pub(crate) fn leave_out(&mut self, part: &Range<u64>, position: u64) {
        let bookmark: &mut Bookmark = self.progress.transcript.get_or_insert_default();
        bookmark.has_stale_work |=
            position >= bookmark.story_from && bookmark.work_changed_at >= Some(part.start);
        bookmark.leave_out(part.clone());
    }
}
