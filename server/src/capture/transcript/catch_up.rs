//! Brings a session up to date in memory, for a reader that cannot wait for the hooks to do so.

use std::time::{Duration, Instant};

use app::story::Entry;
use app::{Result, Session};

use super::Transcript;
use super::follow::{Follower, is_behind, transcript_of};
use crate::agents::transcripts::Extent;
use crate::facts::reading::{Finding, Reading};
use crate::session::story::Story;
use crate::store::{Record, View};

const NEWEST_BYTES: u64 = 512 << 10;
/// Enough for the opening request, when the middle has to be passed over.
const OPENING_BYTES: u64 = 512 << 10;
const PATIENCE: Duration = Duration::from_secs(2);

pub struct CaughtUp {
    pub record: Record,
    pub story: Story,
    /// Whether time ran out, and a part of the transcript was passed over.
    pub is_behind: bool,
}

impl Record {
    /// Takes in the end of the transcript, which is enough to know how the turn stands.
    pub fn read_transcript(&mut self) {
        let Some(transcript) =
            transcript_of(self).filter(|found| found.end().is_some() && is_behind(self, found))
        else {
            return;
        };
        let story = self.story_of_clues();
        let mut follower = Follower::new(std::mem::take(self), story);
        follower.read_newest(&transcript, None);
        *self = follower.record;
    }
}

impl Follower {
    fn position(&self) -> u64 {
        self.record
            .progress
            .transcript
            .as_ref()
            .map_or(0, |bookmark| bookmark.position)
    }

    fn read_newest(&mut self, transcript: &Transcript, deadline: Option<Instant>) {
        if let Extent::Bytes(end) = transcript.extent {
            self.skip_to(end.saturating_sub(NEWEST_BYTES));
        }
        self.advance(transcript, NEWEST_BYTES, deadline);
    }

    fn skip_to(&mut self, position: u64) {
        if let Some(bookmark) = self
            .record
            .progress
            .transcript
            .as_mut()
            .filter(|bookmark| bookmark.position < position)
        {
            (bookmark.position, bookmark.memory, bookmark.has_stale_clues) =
                (position, Default::default(), false);
            if bookmark.clues_from < position {
                // What settled it may lie in the part that is passed over.
                self.record.notebook.forget_failures();
            }
        }
    }

    /// The newest part comes first in worth: what the deadline has no room for is the oldest.
    /// Says whether nothing was passed over.
    fn catch_up(&mut self, transcript: &Transcript, deadline: Instant) -> bool {
        let Extent::Bytes(end) = transcript.extent else {
            return self.advance(transcript, u64::MAX, Some(deadline));
        };
        let (started, from) = (Instant::now(), self.position());
        if self.advance(transcript, OPENING_BYTES, None) {
            return true;
        }
        let speed = self.position().abs_diff(from).max(OPENING_BYTES) as f64
            / started.elapsed().as_secs_f64().max(1e-6);
        let affordable = (speed
            * deadline
                .saturating_duration_since(Instant::now())
                .as_secs_f64()
            * 0.8) as u64;
        let first_affordable = end.saturating_sub(affordable.max(NEWEST_BYTES));
        let is_whole = first_affordable <= self.position();
        self.skip_to(first_affordable);
        if self.advance(transcript, u64::MAX, Some(deadline)) {
            return is_whole;
        }
        self.read_newest(transcript, None);
        false
    }
}

impl View<'_> {
    /// The session with all that its transcript has gained, as far as `deadline` allows.
    pub fn caught_up(&self, record: Record, deadline: Instant) -> Result<CaughtUp> {
        let story = self.story_so_far(&record)?;
        let transcript = transcript_of(&record)
            .filter(|found| self.may_read_transcript(&record) && is_behind(&record, found));
        let mut follower = Follower::new(record, story);
        let is_behind = transcript
            .as_ref()
            .is_some_and(|transcript| !follower.catch_up(transcript, deadline));
        let Follower {
            mut record, story, ..
        } = follower;
        if transcript.is_some() {
            self.restate(&mut record);
        }
        Ok(CaughtUp {
            record,
            story,
            is_behind,
        })
    }

    pub fn current_story(&self, session: &Session) -> Result<Story> {
        Ok(self
            .caught_up(self.record(session.clone())?, Instant::now() + PATIENCE)?
            .story)
    }

    /// What was said in a session, oldest first.
    pub fn story(&self, relay_id: &str) -> Result<Vec<Entry>> {
        Ok(self.current_story(&self.get(relay_id)?)?.into_entries())
    }
}

/// One thing that was said, whole and **not masked**.
pub struct Utterance {
    pub kind: app::story::EntryKind,
    pub at: Option<chrono::DateTime<chrono::Utc>>,
    pub text: String,
    pub position: u64,
}

/// Gives `hear` all that the user and the agent said, narration included, apart from what is
/// withheld. Returns the parts that were taken back: what lies there has to be dropped afterwards.
pub fn utterances(
    record: &Record,
    transcript: &Transcript,
    mut hear: impl FnMut(Utterance),
) -> Vec<std::ops::Range<u64>> {
    let mut reading = Reading::default();
    reading.left_out = record
        .progress
        .transcript
        .iter()
        .flat_map(|bookmark| bookmark.left_out.clone())
        .collect();
    reading.keeps_narration = true;
    let step = if matches!(transcript.extent, Extent::Bytes(_)) {
        8 << 20
    } else {
        u64::MAX
    };
    let (mut position, mut taken_back) = (0_u64, Vec::new());
    loop {
        let end = position.saturating_add(step);
        position = transcript.read(position..end, &mut reading);
        for found in reading.found.drain(..) {
            match found.finding {
                Finding::TakenBack(part) => taken_back.push(part),
                Finding::Fact(fact) => {
                    if let Some((kind, text)) = fact.said() {
                        hear(Utterance {
                            kind,
                            at: found.at,
                            text: text.to_owned(),
                            position: found.position,
                        });
                    }
                }
            }
        }
        if position < end {
            return taken_back;
        }
    }
}
