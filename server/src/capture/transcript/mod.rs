//! Reads facts from the agents' own transcripts. Their formats are internal, so whatever is
//! missing, half-written or unknown only means fewer facts.

pub(crate) mod follow;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod utterances;

use std::ops::Range;
use std::path::{Path, PathBuf};

use app::AgentKind;

use crate::agents::transcripts::{Extent, as_it_lies};
use crate::agents::{self, Adapter};
use crate::facts::Fact;
use crate::facts::reading::Reading;
use crate::session::{Bookmark, Record};

/// Whose a transcript is may stand behind the host's own instructions, and behind pictures.
const HEAD_BYTES: u64 = 16 << 20;

/// One session's transcript, which may be spread over several files.
pub struct Transcript {
    adapter: &'static dyn Adapter,
    session_id: String,
    /// The files that it goes on from, each with how much of it counts.
    earlier: Vec<(PathBuf, u64)>,
    path: PathBuf,
    /// Of all the files together.
    pub extent: Extent,
    /// See [`Reading::keeps_rules`].
    pub keeps_rules: bool,
}

impl Transcript {
    /// The one that a hook or `scan` has found for the session, if it is still there.
    pub fn of(
        Record {
            session, progress, ..
        }: &Record,
    ) -> Option<Self> {
        let path = Path::new(&progress.transcript.as_ref()?.path);
        Self::open(
            session.known_agent()?.kind,
            path,
            &session.provider_session_id,
        )
    }

    /// [`Self::of`], if there may be more to read in it.
    pub(crate) fn unread_of(record: &Record) -> Option<Self> {
        let Bookmark {
            position,
            has_stale_work,
            ..
        } = record.progress.transcript.as_ref()?;
        Self::of(record).filter(|found| found.end() != Some(*position) || *has_stale_work)
    }

    /// None if it is not there.
    pub fn open(agent: AgentKind, path: &Path, session_id: &str) -> Option<Self> {
        let adapter = agents::of(agent);
        let in_place = adapter
            .extent(path, session_id)
            .map(|extent| (path.to_owned(), extent));
        let (path, extent) = in_place.or_else(|| {
            let packed = as_it_lies(path);
            adapter
                .extent(&packed, session_id)
                .map(|extent| (packed, extent))
        })?;
        let earlier = adapter.earlier_parts(&path);
        let extent = match extent {
            Extent::Bytes(own) => {
                Extent::Bytes(own + earlier.iter().map(|(_, length)| length).sum::<u64>())
            }
            other => other,
        };
        Some(Self {
            adapter,
            session_id: session_id.to_owned(),
            earlier,
            path,
            extent,
            keeps_rules: false,
        })
    }

    pub fn end(&self) -> Option<u64> {
        match self.extent {
            Extent::Bytes(end) | Extent::Ordinal(end) => Some(end),
            Extent::Packed => None,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.parts().map(|(path, _)| path)
    }

    fn parts(&self) -> impl Iterator<Item = (&Path, u64)> {
        let earlier = self
            .earlier
            .iter()
            .map(|(path, length)| (path.as_path(), *length));
        earlier.chain([(self.path.as_path(), u64::MAX)])
    }

    /// How much of its start is that of `other`, which it has replaced.
    pub fn shared_with(&self, other: &Self) -> u64 {
        let mut shared = 0;
        for ((path, length), (other_path, other_length)) in self.earlier.iter().zip(other.parts()) {
            if path != other_path {
                break;
            }
            shared += other_length.min(*length);
            if *length != other_length {
                break;
            }
        }
        shared
    }

    /// Reads the records that begin in `part`, and returns where the next read should start.
    pub fn read(&self, part: Range<u64>, reading: &mut Reading) -> u64 {
        self.session_id.clone_into(&mut reading.expected_id);
        let (mut position, mut base) = (part.start, 0_u64);
        for (path, length) in self.parts() {
            let end = base.saturating_add(length);
            if position < end.min(part.end) {
                reading.base = base;
                let own = position - base..end.min(part.end) - base;
                let next = self.adapter.read(path, &self.session_id, own, reading);
                position = next.map_or(position, |next| base + next);
                if reading.is_done() || end > part.end || length == u64::MAX {
                    break;
                }
                position = end;
            }
            base = end;
        }
        position
    }

    /// Reads no further than it takes to know the session's ID and folder.
    pub fn identify(&self) -> Reading {
        let mut reading = Reading::default();
        reading.only_identifies = true;
        self.adapter.read_beside(&self.path, &mut reading);
        let end = if matches!(self.extent, Extent::Ordinal(_)) {
            u64::MAX
        } else {
            HEAD_BYTES
        };
        self.read(0..end, &mut reading);
        if reading.session_id.is_none() || reading.folder.is_none() {
            let (id, folder) = self.adapter.spare_owner(&self.path);
            reading.session_id = reading.session_id.or(id);
            reading.folder = reading.folder.or(folder);
        }
        reading
    }

    /// What the files beside it say, such as the title.
    pub fn facts_beside(&self) -> Vec<Fact> {
        let mut reading = Reading::default();
        self.adapter.read_beside(&self.path, &mut reading);
        let title = self.adapter.title_beside(&self.path, &self.session_id);
        reading
            .into_facts()
            .into_iter()
            .chain(title.map(Fact::Title))
            .collect()
    }
}

/// The session's title, for an agent that keeps it in a file beside the transcript.
pub fn title_beside(agent: AgentKind, path: &Path, session_id: &str) -> Option<String> {
    let title = agents::of(agent).title_beside(path, session_id);
    title.filter(|title| !title.trim().is_empty())
}
