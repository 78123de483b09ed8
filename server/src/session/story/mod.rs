//! A session's bounded outline of what was said. Hooks and the transcript report much of it twice,
//! in either order, so an entry that a hook brought waits for its line in the transcript.

mod fit;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use app::story::{Entry, EntryKind, Speaker};
use app::{Clues, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::fit::MAX_STORY_BYTES;
use crate::facts::{Fact, Masked};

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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placed {
    #[serde(flatten)]
    pub entry: Entry,
    /// Where this machine's transcript has it.
    #[serde(skip)]
    pub position: Option<u64>,
}

impl Story {
    /// From rows that this store wrote.
    pub(crate) fn stored(mut entries: Vec<Placed>, withdrawn: BTreeSet<String>) -> Self {
        sort(&mut entries);
        Self { entries, withdrawn }
    }

    /// What little release 1 kept. The transcript, if it is still there, confirms and completes it.
    pub(crate) fn of_clues(clues: &Clues, awaits_answer: bool, began: &Timestamp) -> Self {
        let requests = clues.first_request.iter().chain(&clues.recent_requests);
        let mut said: Vec<Fact> = requests.cloned().map(Fact::Request).collect();
        let answered = said.len().saturating_sub(usize::from(awaits_answer));
        said.splice(
            answered..answered,
            clues.last_answer.clone().map(Fact::Answer),
        );
        let mut story = Self::default();
        said.into_iter()
            .for_each(|fact| story.hear(&fact.into(), began));
        story
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().map(|placed| &placed.entry)
    }

    pub fn into_entries(self) -> Vec<Entry> {
        self.entries
            .into_iter()
            .map(|placed| placed.entry)
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.withdrawn.is_empty()
    }

    pub(crate) fn parts(&self) -> (&[Placed], &BTreeSet<String>) {
        (&self.entries, &self.withdrawn)
    }

    /// Adds what a hook reports, unless the transcript has been quicker.
    pub fn hear(&mut self, fact: &Masked, at: &Timestamp) {
        let Some((kind, text)) = fact.said() else {
            return;
        };
        let is_echo = |placed: &Placed| {
            is_same_voice(placed.entry.kind, kind) && is_same(&placed.entry.text, text, kind)
        };
        let echoed = match (kind, self.entries.last()) {
            (EntryKind::Request, Some(last)) => {
                is_echo(last)
                    && last.entry.text.len().abs_diff(text.len()) < 20
                    && ends_alike(&last.entry.text, text)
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
            let at = after(self.entries.last(), at);
            self.push(kind, text, at, None);
        } else if kind == EntryKind::Answer {
            self.finish_turn();
        }
    }

    /// Adds what the transcript has at `position`, or confirms the entry that a hook brought.
    pub fn read(&mut self, fact: &Masked, at: &Timestamp, position: u64) {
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
        let at = after(previous.map(|index| &self.entries[index]), at);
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
        if self.withdrawn.contains(&id) || self.entries().any(|entry| key(&entry.id) == key(&id)) {
            return;
        }
        let index = self.entries.partition_point(|placed| placed.entry.at <= at);
        let entry = Entry {
            id,
            at,
            kind,
            text: text.to_owned(),
        };
        self.entries.insert(index, Placed { entry, position });
    }

    /// The last words of a turn that has finished are its answer.
    pub fn finish_turn(&mut self) {
        promote(self.entries.last_mut());
    }

    /// [`Self::finish_turn`], for a transcript that may lag behind the hooks.
    pub fn finish_read_turn(&mut self) {
        promote(
            self.entries
                .iter_mut()
                .rfind(|placed| placed.position.is_some()),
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
            let rank = |entry: &Entry| {
                (
                    std::cmp::Reverse(entry.kind),
                    entry.at.clone(),
                    entry.text.clone(),
                )
            };
            match known.map(|index| &mut self.entries[index].entry) {
                Some(own) if rank(own) < rank(&entry) => *own = entry,
                Some(_) => {}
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
}

fn promote(last: Option<&mut Placed>) {
    if let Some(last) = last.filter(|last| last.entry.kind == EntryKind::Narration) {
        last.entry.kind = EntryKind::Answer;
    }
}

fn sort(entries: &mut [Placed]) {
    entries.sort_by(|a, b| (&a.entry.at, &a.entry.id).cmp(&(&b.entry.at, &b.entry.id)));
}

/// The order is that of the times, so each has to be later than the one before.
fn after(previous: Option<&Placed>, at: &Timestamp) -> Timestamp {
    match previous.map(|previous| &previous.entry.at) {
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
    letters(one.chars()).eq(letters(other.chars()))
        && (one == other || letters(one.chars()).next().is_some())
        || (kind.speaker() == Speaker::Agent
            && one.len().min(other.len()) > 20
            && ends_alike(one, other))
}

fn ends_alike(one: &str, other: &str) -> bool {
    letters(one.chars().rev())
        .zip(letters(other.chars().rev()))
        .all(|(one, other)| one == other)
}

fn letters(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    text.filter(|character| character.is_alphanumeric())
        .take(COMPARED_LETTERS)
}
