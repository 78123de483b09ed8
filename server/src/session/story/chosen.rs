//! What is said in choosing which work to take over is no part of that work.

use app::Timestamp;
use app::story::{EntryKind, Speaker};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Story, opening_key};

/// A transcript may give a prompt another time than its hook did.
const SAME_PROMPT: TimeDelta = TimeDelta::minutes(1);

/// When the user picked the work, or corrected the choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    at: Timestamp,
    /// Stands for the prompt that did, if it said nothing else.
    prompt: Option<u32>,
}

impl Chosen {
    pub fn by(prompt: Option<&str>, at: Timestamp) -> Self {
        Self {
            at,
            prompt: prompt.map(opening_key),
        }
    }
}

impl Story {
    /// Drops that prompt, and what the agent had said before it, perhaps of the wrong work.
    pub(in crate::session) fn drop_choosing(&mut self, Chosen { at, prompt }: &Chosen) {
        let is_near = |time: &Timestamp| {
            time.datetime()
                .zip(at.datetime())
                .is_some_and(|(one, other)| (one - other).abs() < SAME_PROMPT)
        };
        let gone = self
            .entries
            .extract_if(.., |super::Placed { entry, .. }| match entry.kind {
                EntryKind::Request => {
                    is_near(&entry.at) && Some(opening_key(&entry.text)) == *prompt
                }
                kind => kind.speaker() == Speaker::Agent && entry.at < *at,
            });
        self.withdrawn.extend(gone.map(|placed| placed.entry.id));
    }
}
