//! What a story lets go of: first what has been superseded, then what is worth least.

use std::cmp::Reverse;

use app::story::{Entry, EntryKind, Speaker};

use super::Story;
use crate::text::prompt;

/// As JSON.
pub(super) const MAX_STORY_BYTES: usize = 64_000;
/// A full story sheds more than it must, so that the next hooks find room.
const BYTES_AFTER_SHEDDING: usize = 58_000;
/// An entry's JSON apart from its text.
const ENTRY_BYTES: usize = 84;
pub(super) const MAX_ENTRIES: usize = MAX_STORY_BYTES / ENTRY_BYTES;
const MAX_WITHDRAWN: usize = 100;
const WITHDRAWN_BYTES: usize = 15;
/// The agent's latest words are the state of the work, so they outrank the user's older ones.
const LATEST_REPLY_BYTES: usize = 10_000;
/// A longer prompt is as a rule a paste.
const TYPED_BYTES: usize = 1500;

/// The first goes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// The first and the latest request, and the latest goal, plan and recap.
    Frame,
    LatestReply,
    Typed,
    Pasted,
    OldReply,
    Filler,
}

impl Story {
    /// Brings it within [`MAX_STORY_BYTES`]. The result depends on the entries alone.
    pub fn fit(&mut self) {
        self.drop_superseded();
        while self.withdrawn.len() > MAX_WITHDRAWN {
            self.withdrawn.pop_first();
        }
        if self.bytes() <= MAX_STORY_BYTES {
            return;
        }
        let sizes: Vec<usize> = self.entries().map(size).collect();
        let mut room = BYTES_AFTER_SHEDDING - self.withdrawn.len() * WITHDRAWN_BYTES;
        let worths = worths(&self.entries().collect::<Vec<_>>());
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        order.sort_by_key(|index| (worths[*index], Reverse(*index)));
        let mut kept = vec![false; sizes.len()];
        for index in order {
            if let Some(left) = room.checked_sub(sizes[index]) {
                (room, kept[index]) = (left, true);
            }
        }
        let mut kept = kept.into_iter();
        self.entries.retain(|_| kept.next() == Some(true));
    }

    pub(super) fn bytes(&self) -> usize {
        30 + self.withdrawn.len() * WITHDRAWN_BYTES + self.entries().map(size).sum::<usize>()
    }

    /// Narration goes once an answer follows, a recap once another does, and a proposal once it is
    /// the plan.
    fn drop_superseded(&mut self) {
        let last = |kind: EntryKind| self.entries().rfind(|entry| entry.kind == kind).cloned();
        let [answer, recap, plan] =
            [EntryKind::Answer, EntryKind::Recap, EntryKind::Plan].map(last);
        let is_before = |entry: &Entry, later: &Option<Entry>| {
            later.as_ref().is_some_and(|later| entry.at < later.at)
        };
        self.entries
            .retain(|placed| match (&placed.entry, placed.entry.kind) {
                (entry, EntryKind::Narration) => !is_before(entry, &answer),
                (entry, EntryKind::Recap) => !is_before(entry, &recap),
                (entry, EntryKind::Answer) => {
                    plan.as_ref().is_none_or(|plan| plan.text != entry.text)
                }
                _ => true,
            });
        self.entries.dedup_by(|later, earlier| {
            let is_repeat =
                (later.entry.kind, &later.entry.text) == (earlier.entry.kind, &earlier.entry.text);
            if is_repeat {
                earlier.position = earlier.position.or(later.position);
            }
            is_repeat
        });
    }
}

fn size(entry: &Entry) -> usize {
    let files = entry.files.iter().map(|file| 13 + json_size(file));
    text_size(&entry.text) + files.sum::<usize>()
}

/// Of an entry with this text.
pub(super) fn text_size(text: &str) -> usize {
    ENTRY_BYTES + json_size(text)
}

fn json_size(text: &str) -> usize {
    // Without a branch and in sums of one byte, it takes 16 bytes at a time.
    let escape = |&byte: &u8| {
        let is_short = (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
        u8::from(is_short | (byte == b'"') | (byte == b'\\'))
            + 5 * u8::from((byte < 0x20) & !is_short)
    };
    let chunks = text.as_bytes().chunks(48);
    let escapes = chunks.map(|chunk| usize::from(chunk.iter().map(escape).sum::<u8>()));
    text.len() + escapes.sum::<usize>()
}

fn worths(entries: &[&Entry]) -> Vec<Worth> {
    let mut worths = vec![Worth::OldReply; entries.len()];
    let (mut reply_bytes, mut seen) = (0, Vec::new());
    let mut said = std::collections::HashSet::new();
    for (entry, worth) in entries.iter().zip(&mut worths).rev() {
        let is_users = entry.kind.speaker() == Speaker::User;
        *worth = match entry.kind {
            EntryKind::Answer | EntryKind::Narration if reply_bytes < LATEST_REPLY_BYTES => {
                reply_bytes += size(entry);
                Worth::LatestReply
            }
            EntryKind::Answer | EntryKind::Narration | EntryKind::Commit => Worth::OldReply,
            // Said again later, or no more than a nod.
            _ if is_users && (!said.insert(&entry.text) || prompt::is_filler(&entry.text)) => {
                Worth::Filler
            }
            kind if !seen.contains(&kind) => {
                seen.push(kind);
                Worth::Frame
            }
            _ if entry.text.len() <= TYPED_BYTES => Worth::Typed,
            _ => Worth::Pasted,
        };
    }
    let is_opening =
        |entry: &&Entry| entry.kind == EntryKind::Request && !prompt::is_filler(&entry.text);
    if let Some(opening) = entries.iter().position(is_opening) {
        worths[opening] = Worth::Frame;
    }
    // A nod that has no answer yet is what the agent is acting on.
    if let Some(last) = entries
        .iter()
        .rposition(|entry| entry.kind.speaker() == Speaker::User)
    {
        worths[last] = Worth::Frame;
    }
    worths
}
