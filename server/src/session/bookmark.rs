//! How far a session's transcript has been read. A position is a byte offset as a rule, and
//! otherwise any number that grows with the transcript.

use std::ops::Range;

use app::Timestamp;
use serde::{Deserialize, Serialize};

use crate::facts::reading::Memory;

const MAX_LEFT_OUT: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Bookmark {
    pub path: String,
    /// Where the next read starts.
    pub position: u64,
    /// What was taken back, deleted or kept out by `capture`. It is never read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<Range<u64>>,
    /// Whether `capture` was off at the last hook, so that whatever is unread is still withheld.
    pub is_withholding: bool,
    /// Whether any of it was deleted or kept out, as opposed to taken back.
    pub has_withheld: bool,
    /// What lies before is in the story already, when the work is being read anew.
    pub story_from: u64,
    /// What lies before is in the work already, in a session that was stored without a story.
    #[serde(alias = "cluesFrom")]
    pub work_from: u64,
    /// Where files, to-dos or checks last changed.
    #[serde(alias = "cluesChangedAt")]
    pub work_changed_at: Option<u64>,
    /// Whether those hold something that was taken back, and have to be read anew.
    #[serde(alias = "hasStaleClues")]
    pub has_stale_work: bool,
    /// The transcript's end when a hook last said how the turn stands.
    pub hooked_at: u64,
    /// When the session last showed by a note that it is working again.
    pub resumed_at: Timestamp,
    /// Whether its last word on the turn is a usage limit, which a hook may take for a finish.
    pub ends_at_limit: bool,
    pub memory: Memory,
}

impl Bookmark {
    /// Whether the turn ran into a usage limit, or was told to wrap up before one.
    pub(crate) fn shows_limit(&self) -> bool {
        self.ends_at_limit || self.memory.is_wrapping_up
    }

    pub fn new(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            ..Self::default()
        }
    }

    pub fn leaves_out(&self, position: u64) -> bool {
        self.left_out.iter().any(|part| part.contains(&position))
    }

    pub fn leave_out(&mut self, mut part: Range<u64>) {
        self.left_out.retain(|known| {
            let touches = known.start <= part.end && part.start <= known.end;
            if touches {
                part = part.start.min(known.start)..part.end.max(known.end);
            }
            !touches
        });
        self.left_out.push(part);
        if self.left_out.len() > MAX_LEFT_OUT {
            // Leaving out too much is the safe side.
            let oldest = self.left_out.remove(0);
            let next = &mut self.left_out[0];
            *next = oldest.start.min(next.start)..oldest.end.max(next.end);
        }
    }

    /// Keeps all that is unread so far from ever being read.
    pub fn withhold(&mut self, end: u64) {
        self.leave_out(self.position.min(end)..end);
        (self.position, self.memory) = (end, Memory::default());
        self.has_withheld = true;
    }
}
