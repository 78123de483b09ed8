//! When each part of a session last changed, so that two copies can be merged part by part.

use std::collections::BTreeMap;

use app::Timestamp;
use app::api::to_json;
use app::session::{Update, folder_name};
use serde::{Deserialize, Serialize};

use super::Record;

/// What changes as one, and has a time of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Name,
    Model,
    Status,
    Pin,
    Note,
    Link,
    End,
    Git,
    /// The work, and the end of the story.
    Clues,
}

impl Part {
    pub const ALL: [Self; 9] = [
        Self::Name,
        Self::Model,
        Self::Status,
        Self::Pin,
        Self::Note,
        Self::Link,
        Self::End,
        Self::Git,
        Self::Clues,
    ];

    /// A checksum of this part's value. None while it is as in a session that has only started.
    fn checksum(self, record: &Record) -> Option<u32> {
        let (session, work) = (&record.session, &record.work);
        let value = match self {
            Self::Name => session
                .session_name
                .clone()
                .filter(|name| name != folder_name(&session.working_directory))?,
            Self::Model => session.model.clone()?,
            Self::Status => session.status?.as_str().to_owned(),
            Self::Pin => session.pinned.then(String::new)?,
            Self::Note => session.note()?.to_owned(),
            Self::Link => match &session.parent_session_id {
                Some(parent) => parent.clone(),
                None => to_json(record.progress.awaited_parent.as_ref()?),
            },
            Self::End => to_json(&(session.ended_at.as_ref()?, &session.end_reason)),
            Self::Git => to_json(session.git.as_ref()?),
            Self::Clues => (record.has_clues() || work.turn.is_some() || session.title.is_some())
                .then(|| to_json(&(work, &record.story.summary().ends_at)))?,
        };
        let mut checksum = flate2::Crc::new();
        checksum.update(value.as_bytes());
        Some(checksum.sum())
    }
}

/// The greater one wins. The first number is the time of the change in milliseconds, but always
/// more than that of the value it replaced, so a clock that ran ahead cannot win against a change
/// made after it. The time as read and the value's checksum break ties alike on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp(i64, i64, u32);

/// A part that was never set has none.
pub type Stamps = BTreeMap<Part, Stamp>;

fn millis(at: &Timestamp) -> i64 {
    at.datetime().map_or(0, |at| at.timestamp_millis())
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub id: String,
    pub name: String,
}

/// The changes that were not committed when a session was sent from its machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftBehind {
    pub at: Timestamp,
    /// The worktree's, which may be later than the session's.
    pub commit: Option<String>,
    /// From the root of the worktree.
    pub paths: Vec<String>,
    /// How many others there were.
    pub more: u32,
    /// Only with `syncCode`, and only for work that waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<SentCode>,
}

impl LeftBehind {
    pub const MAX_PATHS: usize = 20;

    pub(crate) fn of(commit: Option<String>, mut paths: impl Iterator<Item = String>) -> Self {
        let named = paths.by_ref().take(Self::MAX_PATHS).collect();
        Self {
            commit,
            paths: named,
            more: paths.count() as u32,
            ..Self::default()
        }
    }
}

/// What a session says of its snapshot, which travels apart from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentCode {
    pub id: String,
    #[serde(default)]
    pub files: u32,
    pub commits: u32,
    /// Files that never travel.
    pub left_out: Vec<String>,
    pub withheld: Option<app::code::Withheld>,
}

/// A session's stamps, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Lineage {
    pub stamps: Stamps,
    /// Of the values that the stamps are for. A value that differs has changed since.
    checksums: BTreeMap<Part, u32>,
    /// Format 2 of the store summed up other values for [`Part::Clues`].
    sums_work: bool,
    last_event_at: Timestamp,
    /// Where an agent last worked on it; none for this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_behind: Option<LeftBehind>,
    /// Whether an import or a sync added it, so that its folder is only a guess.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_arrived: bool,
    /// The round of sync in which other machines sent all there is of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetched_in: Option<String>,
}

impl Lineage {
    pub fn with(stamps: Stamps) -> Self {
        Self {
            stamps,
            ..Self::default()
        }
    }

    /// For a session without stamps, from the times that it does have. `history` is oldest first.
    pub fn estimate(record: &Record, history: &[Update]) -> Self {
        let session = &record.session;
        let noted = |is_it: &dyn Fn(&Update) -> bool| {
            let entry = history.iter().rev().find(|update| is_it(update));
            millis(entry.map_or(&session.updated_at, |update| &update.created_at))
        };
        let worked_at = match millis(&record.progress.last_event_at) {
            0 => millis(&session.updated_at),
            at => at,
        };
        let mut lineage = Self::default();
        lineage.accept(record);
        for (part, checksum) in &lineage.checksums {
            let at = match part {
                Part::Name | Part::Model => millis(&session.updated_at),
                Part::Status => noted(&|update| update.status == session.status),
                Part::Note => noted(&|update| update.summary == session.summary),
                // Any unpinning that has a time came later.
                Part::Pin => 0,
                Part::Link => millis(&session.created_at),
                Part::End => session.ended_at.as_ref().map_or(0, millis),
                Part::Git => session.git.as_ref().map_or(0, |git| millis(&git.at)),
                Part::Clues => worked_at,
            };
            lineage.stamps.insert(*part, Stamp(at, at, *checksum));
        }
        // Work or a note reopens a session, which outdates an earlier end on another copy.
        let reopened = [Part::Clues, Part::Note]
            .iter()
            .filter_map(|part| lineage.stamps.get(part))
            .max();
        if let Some(&Stamp(order, at, _)) = reopened {
            let open = Stamp(order, at, 0);
            lineage.stamps.entry(Part::End).or_insert(open);
        }
        lineage
    }

    /// Takes the record's values as the ones that the stamps are for.
    pub fn accept(&mut self, record: &Record) {
        let checksum = |part: Part| Some((part, part.checksum(record)?));
        self.checksums = Part::ALL.into_iter().filter_map(checksum).collect();
        self.last_event_at
            .clone_from(&record.progress.last_event_at);
        self.sums_work = true;
    }

    /// For stamps that have just been read, and the record that was stored with them.
    pub fn convert_older(&mut self, record: &Record) {
        if !std::mem::replace(&mut self.sums_work, true) {
            self.checksums
                .extend(Part::Clues.checksum(record).map(|sum| (Part::Clues, sum)));
        }
    }

    /// Accepts the record's values, and says which of them are new.
    fn changes(&mut self, record: &Record) -> Vec<Part> {
        let before = std::mem::take(&mut self.checksums);
        self.accept(record);
        let differs = |part: &Part| before.get(part) != self.checksums.get(part);
        Part::ALL.into_iter().filter(differs).collect()
    }

    /// Marks a change that is to count from `order` on. With 0 it beats only the value it replaces.
    pub fn stamp(&mut self, part: Part, order: i64, at: i64) {
        let checksum = self.checksums.get(&part).copied().unwrap_or(0);
        let stamp = self.stamps.entry(part).or_default();
        *stamp = Stamp(stamp.0.saturating_add(1).max(order), at, checksum);
    }

    /// Stamps what a write has changed, and the parts that it set again to the same value.
    pub fn note_write(&mut self, record: &Record, restated: &[Part], now: i64) -> bool {
        let event = &record.progress.last_event_at;
        let event = (*event != self.last_event_at).then(|| millis(event));
        let changes = self.changes(record);
        for part in Part::ALL {
            if part != Part::Clues && (changes.contains(&part) || restated.contains(&part)) {
                self.stamp(part, now, now);
            }
        }
        match (changes.contains(&Part::Clues), event) {
            (true, Some(at)) => {
                self.stamp(Part::Clues, at, at);
                self.stamp(Part::End, at, at);
                (self.machine, self.left_behind) = (None, None);
            }
            (true, None) => self.note_reading(record, now),
            (false, _) => {}
        }
        !changes.is_empty() || !restated.is_empty()
    }

    /// Clues that changed with no event, as when a transcript is read, tell of earlier work. They
    /// must not outdate what another machine has done since.
    fn note_reading(&mut self, record: &Record, now: i64) {
        let first = (!self.stamps.contains_key(&Part::Clues)).then_some(&record.session.updated_at);
        self.stamp(Part::Clues, first.map_or(0, millis), now);
    }

    /// Stamps what differs without a write of ours: what the TypeScript Relay changed, and what a
    /// reader has taken from the transcript. Says whether anything did.
    pub fn catch_up(&mut self, record: &Record, now: i64) -> bool {
        let (changes, updated_at) = (self.changes(record), millis(&record.session.updated_at));
        for part in &changes {
            match part {
                Part::Clues => self.note_reading(record, now),
                part => self.stamp(*part, updated_at, updated_at),
            }
        }
        !changes.is_empty()
    }
}
