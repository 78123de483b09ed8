//! Folds a transcript into its session, a part at a time.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use app::Timestamp;
use app::story::EntryKind;
use chrono::{DateTime, Utc};

use super::Transcript;
use crate::agents::transcripts::Extent;
use crate::facts::reading::{Finding, Found, Reading};
use crate::facts::{Fact, Masked, Turn};
use crate::session::Bookmark;
use crate::session::story::Story;
use crate::store::Record;

/// What one step reads, so that its findings take little memory.
const STEP_BYTES: u64 = 8 << 20;

/// A session and its story, in memory.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    pub record: Record,
    pub story: Story,
    /// When the first and the last of what was read happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
}

/// The transcript that a hook or `scan` has found for the session, if it is still there.
pub fn transcript_of(record: &Record) -> Option<Transcript> {
    let (bookmark, session) = (record.progress.transcript.as_ref()?, &record.session);
    Transcript::open(
        session.known_agent()?.kind,
        Path::new(&bookmark.path),
        &session.provider_session_id,
    )
}

/// Whether there may be more to read.
pub fn is_behind(record: &Record, transcript: &Transcript) -> bool {
    let is_behind = |bookmark: &Bookmark| {
        transcript.end() != Some(bookmark.position) || bookmark.has_stale_clues
    };
    record.progress.transcript.as_ref().is_some_and(is_behind)
}

impl Follower {
    pub fn new(record: Record, story: Story) -> Self {
        Self {
            record,
            story,
            span: None,
        }
    }

    fn bookmark(&mut self) -> &mut Bookmark {
        self.record.progress.transcript.get_or_insert_default()
    }

    /// The session's transcript is at `path` from now on.
    pub fn switch_to(&mut self, path: &str) {
        let old = transcript_of(&self.record);
        let was_at = std::mem::replace(&mut self.bookmark().path, path.to_owned());
        self.record.notebook.clues.transcript_path = Some(path.to_owned());
        let name = |path: &str| {
            Some(
                Path::new(path.trim_end_matches(".zst"))
                    .file_name()?
                    .to_owned(),
            )
        };
        // It has only been moved or compressed.
        if was_at == path || (old.is_none() && name(&was_at) == name(path)) {
            return;
        }
        let shared = transcript_of(&self.record)
            .zip(old)
            .map_or(0, |(new, old)| new.shared_with(&old));
        if shared == 0 {
            return self.start_over();
        }
        // A rewind that starts a new file. What is unread of the old one may confirm what hooks said.
        let old = std::mem::replace(&mut self.bookmark().path, was_at);
        if let Some(transcript) = transcript_of(&self.record) {
            self.advance(&transcript, STEP_BYTES, None);
        }
        self.story.take_back(&(shared..u64::MAX));
        let bookmark = self.bookmark();
        bookmark.has_stale_clues |= bookmark.clues_changed_at >= Some(shared);
        bookmark.left_out.retain(|part| part.start < shared);
        bookmark
            .left_out
            .iter_mut()
            .for_each(|part| part.end = part.end.min(shared));
        for position in [
            &mut bookmark.position,
            &mut bookmark.story_from,
            &mut bookmark.clues_from,
            &mut bookmark.hooked_at,
        ] {
            *position = shared.min(*position);
        }
        bookmark.path = old;
    }

    fn start_over(&mut self) {
        let end = transcript_of(&self.record).and_then(|transcript| transcript.end());
        let old = std::mem::take(self.bookmark());
        *self.bookmark() = Bookmark::new(&old.path);
        // The new file may repeat what was kept out of the old one.
        if old.has_withheld {
            self.bookmark().withhold(end.unwrap_or(0));
        }
        self.story.forget_positions();
    }

    /// Reads about `budget` bytes on from the bookmark, and says whether that reached the end.
    pub fn advance(
        &mut self,
        transcript: &Transcript,
        budget: u64,
        deadline: Option<Instant>,
    ) -> bool {
        // Some agents take a turn back by cutting the file short.
        if let Some(end) = transcript
            .end()
            .filter(|end| *end < self.bookmark().position)
        {
            self.story.take_back(&(end..u64::MAX));
            self.record.notebook.forget_work();
            self.record.notebook.retell(self.story.entries());
            self.start_over();
        }
        let mut left = budget;
        loop {
            let start = self.bookmark().position;
            let step = match transcript.extent {
                Extent::Bytes(_) => left.min(STEP_BYTES),
                _ => u64::MAX - start,
            };
            let next = self.read(transcript, start..start + step, deadline);
            left = left.saturating_sub(next.saturating_sub(start));
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return false;
            }
            let is_at_end = next < start + step || transcript.end().is_some_and(|end| next >= end);
            if is_at_end && !self.bookmark().has_stale_clues {
                return true;
            }
            if is_at_end {
                self.begin_clues_anew();
            }
            if left == 0 {
                return false;
            }
        }
    }

    fn begin_clues_anew(&mut self) {
        self.record.notebook.forget_work();
        let bookmark = self.bookmark();
        *bookmark = Bookmark {
            story_from: bookmark.position,
            position: 0,
            clues_from: 0,
            clues_changed_at: None,
            has_stale_clues: false,
            memory: Default::default(),
            ..bookmark.clone()
        };
    }

    /// Reads one part, which need not follow the last, and leaves the bookmark at its end.
    pub fn read(
        &mut self,
        transcript: &Transcript,
        part: Range<u64>,
        deadline: Option<Instant>,
    ) -> u64 {
        let bookmark = self.bookmark();
        let mut reading = Reading::default();
        (reading.left_out, reading.deadline) = (bookmark.left_out.clone(), deadline);
        reading.memory = std::mem::take(&mut bookmark.memory);
        let next = transcript.read(part, &mut reading);
        (bookmark.position, bookmark.memory) = (next, reading.memory.into_storable());
        if let Some((first, last)) = reading.span {
            self.span = Some(self.span.map_or((first, last), |(start, end)| {
                (start.min(first), end.max(last))
            }));
        }
        self.fold(reading.found);
        next
    }

    fn fold(&mut self, found: Vec<Found>) {
        for found in &found {
            if let Finding::TakenBack(part) = &found.finding {
                let bookmark = self.bookmark();
                bookmark.has_stale_clues |= found.position >= bookmark.story_from
                    && bookmark.clues_changed_at >= Some(part.start);
                bookmark.leave_out(part.clone());
            }
        }
        let Bookmark {
            story_from,
            clues_from,
            left_out,
            has_withheld,
            ..
        } = self.bookmark().clone();
        let mut has_news = false;
        for Found {
            finding,
            position,
            at,
        } in found
        {
            let fact = match finding {
                Finding::Fact(fact) => fact,
                Finding::TakenBack(part) => {
                    self.story.take_back(&part);
                    has_news = true;
                    continue;
                }
            };
            let time =
                || at.map_or_else(|| self.record.session.updated_at.clone(), Timestamp::from);
            let counts =
                position >= clues_from && !left_out.iter().any(|part| part.contains(&position));
            if fact.said().is_some() {
                if counts && matches!(fact, Fact::Request(_)) {
                    self.record.notebook.begin_turn();
                }
                // A summary retells what was withheld.
                let may_retell = has_withheld && matches!(fact, Fact::Said(EntryKind::Recap, _));
                if position >= story_from && !may_retell {
                    self.story.read(&fact.into(), &time(), position);
                    has_news = true;
                }
            } else if let Fact::Turn(turn) = fact {
                if turn == Turn::Finished && position >= story_from {
                    self.story.finish_read_turn();
                    has_news = true;
                }
                if counts {
                    self.note_turn(turn, position, at.map(Timestamp::from));
                }
            } else if counts || matches!(fact, Fact::Origin(_)) {
                if fact.is_work() {
                    self.bookmark().clues_changed_at = Some(position);
                }
                self.record.apply(Masked::from(fact));
            }
        }
        if has_news {
            self.story.fit();
            self.record.notebook.retell(self.story.entries());
        }
    }

    /// Hooks know best when a turn begins and ends, and the transcript knows why.
    fn note_turn(&mut self, turn: Turn, position: u64, at: Option<Timestamp>) {
        let known = self.record.notebook.turn.clone();
        let is_after_hooks = at
            .as_ref()
            .is_none_or(|at| *at > self.record.progress.last_event_at);
        let has_no_hooks = self.record.progress.last_event_at == Timestamp::default();
        let bookmark = self.bookmark();
        let is_news =
            position >= bookmark.hooked_at && at.is_none_or(|at| at >= bookmark.resumed_at);
        let is_limit = matches!(turn, Turn::Limit { .. });
        bookmark.ends_at_limit = is_limit && is_news;
        let holds = match &turn {
            Turn::Limit { resets_at } => {
                is_news
                    || (resets_at.is_some()
                        && matches!(known, Some(Turn::Limit { resets_at: None })))
            }
            Turn::Open => is_news && is_after_hooks,
            Turn::Finished | Turn::Interrupted => {
                is_news && (has_no_hooks || known == Some(Turn::Open))
            }
        };
        if holds {
            self.record.apply(Fact::Turn(turn));
        }
    }
}
