//! A session's bounded outline of what was said. Hooks and the transcript report much of it twice,
//! in either order, so an entry that a hook brought waits for its line in the transcript.

mod chosen;
mod fit;
mod forget;
pub mod plans;
mod summary;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use app::Timestamp;
use app::story::{Entry, EntryKind, Speaker};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::chosen::Chosen;
pub use self::summary::{Exchanges, Summary};
use super::work::MAX_TURN_EDITS;
use crate::facts::fact::{MAX_FILE, safe_head};
use crate::facts::{Fact, Masked, reading};
use crate::text::paste;

/// Two texts are one utterance if this many of their letters agree.
const COMPARED_LETTERS: usize = 60;
const ID_LENGTH: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Story {
    /// Oldest first.
    entries: Vec<Placed>,
    /// The IDs of entries that were taken back, so that another store cannot bring them again.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    withdrawn: BTreeSet<String>,
    #[serde(skip)]
    summary: Summary,
    /// Whether the store has entries that are not here.
    #[serde(skip)]
    is_partial: bool,
    /// A checksum of each of the store's rows by its ID, so that only what differs is written.
    #[serde(skip)]
    rows: HashMap<String, u64>,
}

/// What the store has to write.
#[derive(Default)]
pub(crate) struct Changes<'a> {
    pub entries: Vec<&'a Placed>,
    pub withdrawn: Vec<&'a str>,
    pub removed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Placed {
    #[serde(flatten)]
    pub entry: Entry,
    /// Where this machine's transcript has it.
    #[serde(skip)]
    pub position: Option<u64>,
}

impl Story {
    /// One that lies in the store.
    pub(crate) fn unloaded(summary: Summary) -> Self {
        Self {
            summary,
            is_partial: true,
            ..Self::default()
        }
    }

    pub fn is_loaded(&self) -> bool {
        !self.is_partial
    }

    /// Takes in the store's rows, beside anything that was appended meanwhile.
    pub(crate) fn load(&mut self, entries: Vec<Placed>, withdrawn: BTreeSet<String>) {
        let rows = entries
            .iter()
            .map(|placed| (placed.entry.id.clone(), checksum(placed)));
        self.rows = rows
            .chain(withdrawn.iter().map(|id| (id.clone(), 0)))
            .collect();
        self.entries
            .retain(|placed| !self.rows.contains_key(&placed.entry.id));
        self.entries.extend(entries);
        (self.withdrawn, self.is_partial) = (withdrawn, false);
        sort(&mut self.entries);
    }

    /// What differs from the store's rows, which from now on are taken to be as it is.
    pub(crate) fn take_changes(&mut self) -> Changes<'_> {
        let (mut old, mut changes) = (std::mem::take(&mut self.rows), Changes::default());
        let mut differs = |id: &String, checksum: u64| {
            self.rows.insert(id.clone(), checksum);
            old.remove(id) != Some(checksum)
        };
        changes.entries.extend(
            self.entries
                .iter()
                .filter(|placed| differs(&placed.entry.id, checksum(placed))),
        );
        changes.withdrawn.extend(
            self.withdrawn
                .iter()
                .filter(|id| differs(id, 0))
                .map(String::as_str),
        );
        changes.removed.extend(old.into_keys());
        changes
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        debug_assert!(self.is_loaded());
        self.entries.iter().map(|placed| &placed.entry)
    }

    /// As it is shown, with the plans that were approved in plain words as such.
    pub fn into_entries(self) -> Vec<Entry> {
        let kinds = plans::kinds(&Vec::from_iter(self.entries()));
        let entries = self.entries.into_iter().zip(kinds);
        entries
            .map(|(Placed { entry, .. }, kind)| Entry { kind, ..entry })
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
            && self.withdrawn.is_empty()
            && self.summary.ends_at == Timestamp::default()
    }

    /// Adds what a hook reports, unless the transcript has been quicker.
    pub(super) fn hear(&mut self, fact: &Masked, at: &Timestamp) {
        let Some((kind, text)) = fact.said() else {
            return;
        };
        if self.is_partial {
            return self.append(text, at);
        }
        let is_echo = |placed: &Placed| {
            is_same_voice(placed.entry.kind, kind) && is_same(&placed.entry.text, text, kind)
        };
        let echoed = match (kind, self.entries.last()) {
            // With no transcript to have reworded it, a sign or a comma makes it a correction.
            (EntryKind::Request, Some(last)) if last.position.is_none() => {
                is_echo(last)
                    && last
                        .entry
                        .text
                        .split_whitespace()
                        .eq(text.split_whitespace())
            }
            (EntryKind::Request, Some(last)) => {
                let (known, text) = (without_marks(&last.entry.text), without_marks(text));
                is_echo(last) && known.len().abs_diff(text.len()) < 20 && ends_alike(&known, &text)
            }
            (EntryKind::Answer | EntryKind::Narration, Some(last)) => is_echo(last),
            _ => self
                .entries
                .iter()
                .rev()
                .take_while(|placed| placed.entry.kind != EntryKind::Request)
                .any(is_echo),
        };
        if !echoed {
            let at = after(self.entries.last().map(|last| &last.entry.at), at);
            self.push(kind, text, at, None);
        } else if kind == EntryKind::Answer {
            self.finish_turn(&[]);
        }
    }

    /// Adds what the transcript has at `position`, or confirms the entry that a hook brought.
    pub(super) fn read(&mut self, fact: &Masked, at: &Timestamp, position: u64) {
        let Some((kind, text)) = fact.said() else {
            return;
        };
        let previous = self
            .entries
            .iter()
            .rposition(|placed| placed.position.is_some());
        if let Some(previous) = previous.map(|index| &mut self.entries[index].entry)
            && is_same_voice(previous.kind, kind)
            && previous.text == text
        {
            // Some agents write a message again once they know whether tools follow it.
            previous.kind = kind;
            return;
        }
        let at = after(previous.map(|index| &self.entries[index].entry.at), at);
        let distance = |placed: &Placed| Some((placed.entry.at.datetime()? - at.datetime()?).abs());
        let waiting = self.entries.iter().enumerate().filter(|(_, placed)| {
            placed.position.is_none()
                && is_same_voice(placed.entry.kind, kind)
                && is_same(&placed.entry.text, text, kind)
        });
        match waiting
            .min_by_key(|(_, placed)| distance(placed))
            .map(|(index, _)| index)
        {
            Some(index) => self.confirm(index, text, at, position),
            None => self.push(kind, text, at, Some(position)),
        }
    }

    fn confirm(&mut self, index: usize, text: &str, at: Timestamp, position: u64) {
        // What hooks brought earlier stays ahead of it, whatever the two clocks say.
        for (earlier, steps) in self.entries[..index].iter_mut().rev().zip(1..) {
            if earlier.position.is_none() && earlier.entry.at >= at {
                earlier.entry.at = shifted(&at, -steps);
            }
        }
        let placed = &mut self.entries[index];
        (placed.entry.at, placed.position) = (at, Some(position));
        text.clone_into(&mut placed.entry.text);
        sort(&mut self.entries);
    }

    fn push(&mut self, kind: EntryKind, text: &str, at: Timestamp, position: Option<u64>) {
        let name = format!("{at}{position:?}{}{text}", kind.as_str());
        let mut id = Uuid::new_v5(&Uuid::NAMESPACE_OID, name.as_bytes())
            .simple()
            .to_string();
        id.truncate(ID_LENGTH);
        // An ID of a fixed length is compared without a call, and `scan` does this a million times.
        let key = |id: &str| id.as_bytes().first_chunk::<ID_LENGTH>().copied();
        if self.withdrawn.contains(&id)
            || self
                .entries
                .iter()
                .any(|placed| key(&placed.entry.id) == key(&id))
        {
            return;
        }
        let index = self.entries.partition_point(|placed| placed.entry.at <= at);
        let entry = Entry::new(id, at, kind, text.to_owned());
        self.entries.insert(index, Placed { entry, position });
    }

    /// The last words of a turn that has finished are its answer, and these are its edits.
    pub(super) fn finish_turn(&mut self, files: &[String]) {
        finish(self.entries.last_mut(), files);
    }

    /// [`Self::finish_turn`], for a transcript that may lag behind the hooks.
    pub(super) fn finish_read_turn(&mut self, files: &[String]) {
        finish(
            self.entries
                .iter_mut()
                .rfind(|placed| placed.position.is_some()),
            files,
        );
    }

    /// Drops what lies in this part of the transcript.
    pub fn take_back(&mut self, part: &Range<u64>) {
        let is_inside = |placed: &Placed| {
            placed
                .position
                .is_some_and(|position| part.contains(&position))
        };
        if let (Some(first), Some(last)) = (
            self.entries.iter().position(is_inside),
            self.entries.iter().rposition(is_inside),
        ) {
            let gone = self.entries.drain(first..=last);
            self.withdrawn.extend(gone.map(|placed| placed.entry.id));
        }
    }

    /// For another transcript, which may or may not repeat what the last one had.
    pub fn forget_positions(&mut self) {
        self.entries
            .iter_mut()
            .for_each(|placed| placed.position = None);
    }

    /// Takes in another store's copy, masking it. Both stores arrive at the same story.
    pub fn join(&mut self, other: Self) {
        let is_id =
            |id: &String| id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        self.withdrawn
            .extend(other.withdrawn.into_iter().filter(is_id));
        for Placed { mut entry, .. } in other.entries.into_iter().rev().take(fit::MAX_ENTRIES) {
            let known = self
                .entries
                .iter()
                .position(|placed| placed.entry.id == entry.id);
            if known.is_some_and(|index| self.entries[index].entry == entry) {
                continue;
            }
            let masked = Masked::from(Fact::saying(entry.kind, entry.text));
            let (Some((_, text)), Some(at), true) =
                (masked.said(), entry.at.datetime(), is_id(&entry.id))
            else {
                continue;
            };
            (entry.text, entry.at) = (text.to_owned(), at.into());
            let files = entry.files.iter().take(MAX_TURN_EDITS);
            entry.files = files.map(|file| safe_head(file, MAX_FILE)).collect();
            let rank = |entry: &Entry| {
                (
                    std::cmp::Reverse(entry.kind),
                    entry.at.clone(),
                    // A full story shrinks its old entries.
                    std::cmp::Reverse(entry.text.len()),
                    entry.text.clone(),
                    entry.files.clone(),
                )
            };
            match known.map(|index| &mut self.entries[index].entry) {
                Some(own) => {
                    let follows_gap = own.follows_gap || entry.follows_gap;
                    if rank(own) < rank(&entry) {
                        *own = entry;
                    }
                    own.follows_gap = follows_gap;
                }
                None => self.entries.push(Placed {
                    entry,
                    position: None,
                }),
            }
        }
        self.entries
            .retain(|placed| !self.withdrawn.contains(&placed.entry.id));
        sort(&mut self.entries);
        self.fit();
    }

    /// Adds at its end what it lacks of a story that was made from clues, which are cut shorter.
    pub(super) fn add_missing(&mut self, other: &Self, at: &Timestamp) {
        for entry in other.entries() {
            let start: String = entry.text.chars().take(COMPARED_LETTERS).collect();
            if !self.entries().any(|known| known.text.starts_with(&start)) {
                self.hear(&Fact::saying(entry.kind, entry.text.clone()).into(), at);
            }
        }
    }
}

fn finish(last: Option<&mut Placed>, files: &[String]) {
    let Some(Placed { entry, .. }) = last else {
        return;
    };
    if entry.kind == EntryKind::Narration {
        entry.kind = EntryKind::Answer;
    }
    for file in files {
        if entry.files.len() < MAX_TURN_EDITS && !entry.files.contains(file) {
            entry.files.push(file.clone());
        }
    }
}

fn checksum(placed: &Placed) -> u64 {
    let mut hasher = DefaultHasher::new();
    placed.hash(&mut hasher);
    hasher.finish()
}

/// The same for two texts that may be one utterance.
fn opening_key(text: &str) -> u32 {
    reading::key(&String::from_iter(letters(without_marks(text).chars())))
}

fn sort(entries: &mut [Placed]) {
    entries.sort_by(|a, b| (&a.entry.at, &a.entry.id).cmp(&(&b.entry.at, &b.entry.id)));
}

/// The order is that of the times, so each has to be later than the one before.
fn after(previous: Option<&Timestamp>, at: &Timestamp) -> Timestamp {
    match previous {
        Some(previous) if previous >= at => shifted(previous, 1),
        _ => at.clone(),
    }
}

fn shifted(at: &Timestamp, milliseconds: i64) -> Timestamp {
    let time = at
        .datetime()
        .map(|time| Timestamp::from(time + TimeDelta::milliseconds(milliseconds)));
    time.filter(|time| time.as_str().len() == at.as_str().len())
        .unwrap_or_else(|| at.clone())
}

fn is_same_voice(one: EntryKind, other: EntryKind) -> bool {
    let is_reply = |kind| matches!(kind, EntryKind::Answer | EntryKind::Narration);
    one == other || (is_reply(one) && is_reply(other))
}

/// A hook may give more or less of a text than the transcript does, and space it differently.
fn is_same(one: &str, other: &str, kind: EntryKind) -> bool {
    let (one, other) = (without_marks(one), without_marks(other));
    let (one, other) = (one.as_ref(), other.as_ref());
    letters(one.chars()).eq(letters(other.chars()))
        && (one == other || letters(one.chars()).next().is_some())
        || (kind.speaker() == Speaker::Agent
            && one.len().min(other.len()) > 20
            && ends_alike(one, other))
}

/// Only the transcript tells of a picture or a paste.
fn without_marks(text: &str) -> Cow<'_, str> {
    let marks = paste::TAGS.into_iter().chain([paste::IMAGE_MARK]);
    marks.fold(text.into(), |text, mark| match text.contains(mark) {
        true => text.replace(mark, "").into(),
        false => text,
    })
}

fn ends_alike(one: &str, other: &str) -> bool {
    letters(one.chars().rev())
        .zip(letters(other.chars().rev()))
        .all(|(one, other)| one == other)
}

fn letters(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    text.filter(|character| crate::text::is_letter_or_digit(*character))
        .take(COMPARED_LETTERS)
}
