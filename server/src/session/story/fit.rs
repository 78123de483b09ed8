//! What a story lets go of: first what has been superseded, then what is worth least.

use std::cmp::Reverse;
use std::collections::HashSet;

use app::story::{Entry, EntryKind, Speaker};

use super::{Placed, Story, plans};
use crate::facts::dead_ends;
use crate::session::rules;
use crate::text::{clip, paste, prompt};

/// As JSON.
pub(super) const MAX_STORY_BYTES: usize = 64_000;
/// A full story sheds more than it must, so that the next hooks find room.
const BYTES_AFTER_SHEDDING: usize = 58_000;
/// An entry's JSON apart from its text.
const ENTRY_BYTES: usize = 84;
pub(super) const MAX_ENTRIES: usize = MAX_STORY_BYTES / ENTRY_BYTES;
const GAP_BYTES: usize = 18;
const MAX_WITHDRAWN: usize = 100;
const WITHDRAWN_BYTES: usize = 15;
/// The agent's latest words are the state of the work, so they outrank the user's older ones.
const LATEST_REPLY_BYTES: usize = 10_000;
/// What stays of an older answer, whose outcome stands at its start.
const OLD_ANSWER_CHARS: usize = 400;

/// The first goes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// The first exchange, the latest request, and the latest goal, plan and recap.
    Frame,
    /// It has a rule, or what may have lifted one.
    Rule,
    LatestReply,
    /// It may lift a rule of an earlier session, or tells what was tried.
    Statement,
    /// A request and its answer are worth the same, so that the oldest go together.
    Exchange,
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
        let worths = worths(&Vec::from_iter(self.entries()));
        for (placed, worth) in self.entries.iter_mut().zip(&worths) {
            if !matches!(worth, Worth::Frame | Worth::LatestReply) {
                shrink(&mut placed.entry);
            }
        }
        let mut order = Vec::from_iter(0..worths.len());
        order.sort_by_key(|index| (worths[*index], Reverse(*index)));
        let mut room = BYTES_AFTER_SHEDDING - self.withdrawn.len() * WITHDRAWN_BYTES;
        let (mut kept, mut full) = (vec![false; worths.len()], None);
        for index in order {
            // Nothing stays where a later one of its worth has gone, or a rule would outlast its lift.
            match room.checked_sub(size(&self.entries[index].entry) + GAP_BYTES) {
                Some(left) if full != Some(worths[index]) => (room, kept[index]) = (left, true),
                _ => full = Some(worths[index]),
            }
        }
        let (mut kept, mut has_gap) = (kept.into_iter(), false);
        self.entries.retain_mut(|placed| {
            let is_kept = kept.next() == Some(true);
            placed.entry.follows_gap |= std::mem::replace(&mut has_gap, !is_kept);
            is_kept
        });
    }

    pub(super) fn bytes(&self) -> usize {
        30 + self.withdrawn.len() * WITHDRAWN_BYTES + self.entries().map(size).sum::<usize>()
    }

    /// Narration goes once an answer follows, but for its dead ends. A recap goes once another
    /// follows, and a proposal once it is the plan.
    fn drop_superseded(&mut self) {
        let last = |kind: EntryKind| self.entries().rfind(|entry| entry.kind == kind).cloned();
        let [answer, recap, plan] =
            [EntryKind::Answer, EntryKind::Recap, EntryKind::Plan].map(last);
        let is_before = |entry: &Entry, later: &Option<Entry>| {
            later.as_ref().is_some_and(|later| entry.at < later.at)
        };
        self.entries
            .retain_mut(|Placed { entry, .. }| match (entry.kind, entry) {
                (EntryKind::Narration, entry) if is_before(entry, &answer) => {
                    (entry.kind, entry.text) = (EntryKind::DeadEnd, dead_ends(&entry.text));
                    !entry.text.is_empty()
                }
                (EntryKind::Recap, entry) => !is_before(entry, &recap),
                (EntryKind::Answer, entry) => {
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
    text_size(&entry.text) + files.sum::<usize>() + GAP_BYTES * usize::from(entry.follows_gap)
}

fn shrink(entry: &mut Entry) {
    entry.text = match entry.kind {
        EntryKind::Request | EntryKind::Refusal | EntryKind::Goal => paste::shrunk(&entry.text),
        EntryKind::Answer | EntryKind::Plan => clip::head(&entry.text, OLD_ANSWER_CHARS),
        EntryKind::Choice
        | EntryKind::DeadEnd
        | EntryKind::Narration
        | EntryKind::Recap
        | EntryKind::Commit => return,
    }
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
    let [with_rules, with_lifts] = rules::entries_that_matter(entries);
    let mut worths = vec![Worth::Exchange; entries.len()];
    let (mut reply_bytes, mut seen, mut said) = (0, Vec::new(), HashSet::new());
    for ((entry, kind), worth) in entries
        .iter()
        .zip(plans::kinds(entries))
        .zip(&mut worths)
        .rev()
    {
        let is_users = kind.speaker() == Speaker::User;
        *worth = match kind {
            EntryKind::Answer | EntryKind::Narration if reply_bytes < LATEST_REPLY_BYTES => {
                reply_bytes += size(entry);
                Worth::LatestReply
            }
            EntryKind::Answer | EntryKind::Narration | EntryKind::Commit => Worth::Exchange,
            EntryKind::DeadEnd => Worth::Statement,
            // Said again later, or no more than a nod.
            _ if is_users && (!said.insert(&entry.text) || prompt::is_filler(&entry.text)) => {
                Worth::Filler
            }
            kind if !seen.contains(&kind) => {
                seen.push(kind);
                Worth::Frame
            }
            _ if with_rules.contains(&entry.id) => Worth::Rule,
            _ if with_lifts.contains(&entry.id) => Worth::Statement,
            _ => Worth::Exchange,
        };
    }
    let is_opening =
        |entry: &&Entry| entry.kind == EntryKind::Request && !prompt::is_filler(&entry.text);
    if let Some(opening) = entries.iter().position(is_opening) {
        worths[opening] = Worth::Frame;
        if let Some(answer) = entries
            .get(opening + 1)
            .filter(|next| next.kind == EntryKind::Answer && !next.follows_gap)
            .map(|_| opening + 1)
        {
            worths[answer] = worths[answer].min(Worth::Statement);
        }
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
