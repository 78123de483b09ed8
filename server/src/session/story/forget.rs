//! Takes forgotten sentences out of a story.

use app::Timestamp;

use super::Story;
use crate::session::Eraser;

impl Story {
    /// Of the entries that are in memory.
    pub(crate) fn begins_at(&self) -> Option<&Timestamp> {
        self.entries.first().map(|placed| &placed.entry.at)
    }

    /// Where the transcript has the first of them that is later.
    pub(crate) fn position_after(&self, at: &Timestamp) -> Option<u64> {
        self.entries
            .iter()
            .filter(|placed| placed.entry.at > *at)
            .find_map(|placed| placed.position)
    }

    pub(in crate::session) fn forget(&mut self, eraser: &mut Eraser) {
        self.entries.retain_mut(|placed| {
            let entry = &mut placed.entry;
            eraser.said(entry.kind, &entry.at, &mut entry.text);
            entry.files.retain_mut(|file| !eraser.text(file));
            !entry.text.is_empty()
        });
    }
}
