//! Merging two copies of a session. Each part goes to the side that changed it last and the stories
//! are joined, so stores reach the same result in any order, and a repeat changes nothing.

use app::Timestamp;
use app::session::folder_name;
use chrono::{DateTime, Utc};

use super::{Identity, Lineage, Part, Record};

/// A session, and when each of its parts last changed.
#[derive(Clone)]
pub(crate) struct Stamped {
    pub record: Record,
    pub lineage: Lineage,
}

/// Another store's copy. Its parent is in `progress.awaited_parent`.
pub(crate) struct Incoming {
    pub copy: Stamped,
    /// Whether it came without stamps, so that they are only estimates.
    pub is_estimated: bool,
    /// Whether it came without a story, so that its entries only stand for what its clues told.
    pub lacks_story: bool,
    /// The folder that it came with, if its repository or a rule of the user's has moved it.
    pub moved_from: Option<String>,
}

impl Stamped {
    /// Both stories are loaded. `parent` is the session that this copy continues.
    pub fn merge(&mut self, mut other: Incoming, parent: Option<Identity>, now: DateTime<Utc>) {
        if other.is_estimated {
            self.doubt_estimates(&mut other.copy, now.timestamp_millis());
        }
        if let Some(from) = &other.moved_from {
            self.follow_move(&other.copy, from);
        }
        let taken = self.take_newer_parts(&other.copy, parent);
        let (own, theirs) = (&mut self.record, other.copy.record);
        let (session, their_session) = (&mut own.session, theirs.session);
        let compactions = [session.compaction.take(), their_session.compaction].into_iter();
        session.compaction = compactions
            .flatten()
            .max_by_key(|it| (it.count, it.last_at.clone(), it.trigger.clone()));
        session.created_at = session.created_at.clone().min(their_session.created_at);
        // A time in the future would outrank newer work, so the change counts from its arrival.
        let updated_at = match their_session.updated_at.is_ahead_of(now) {
            true => (!taken.is_empty()).then(|| now.into()),
            false => Some(their_session.updated_at),
        };
        session.updated_at = session
            .updated_at
            .clone()
            .max(updated_at.unwrap_or_default());
        if !other.lacks_story {
            own.story.join(theirs.story);
        } else if taken.contains(&Part::Clues) {
            own.story.add_missing(&theirs.story, &session.updated_at);
        }
        own.settle();
    }

    fn take_newer_parts(&mut self, other: &Self, parent: Option<Identity>) -> Vec<Part> {
        let (own, theirs) = (&mut self.lineage, &other.lineage);
        if theirs.stamps.get(&Part::Clues) == own.stamps.get(&Part::Clues) && own.machine.is_some()
        {
            own.left_behind = own.left_behind.take().max(theirs.left_behind.clone());
        }
        let mut taken = Vec::new();
        for (part, stamp) in &theirs.stamps {
            if own.stamps.get(part).is_some_and(|own| own >= stamp) {
                continue;
            }
            own.stamps.insert(*part, *stamp);
            taken.push(*part);
            if *part == Part::Clues {
                (own.machine, own.left_behind) =
                    (theirs.machine.clone(), theirs.left_behind.clone());
            }
            if *part != Part::Link || parent != other.record.progress.awaited_parent {
                take(&mut self.record, &other.record, *part);
            }
        }
        taken
    }

    /// Format 1 has one time for the whole session, which any change of status moves.
    fn doubt_estimates(&self, Self { record, lineage }: &mut Self, now: i64) {
        let own = &self.record;
        if is_earlier_state(record, own) {
            lineage.stamps.remove(&Part::Clues);
        }
        if own.session.parent_session_id.is_some() {
            lineage.stamps.remove(&Part::Link);
        }
        let mut outdate = |part: Part| {
            let own_stamp = self.lineage.stamps.get(&part).copied().unwrap_or_default();
            lineage.stamps.insert(part, own_stamp);
            lineage.stamp(part, 0, now);
        };
        if record.session.pinned && !own.session.pinned {
            outdate(Part::Pin);
        }
        if is_earlier_state(own, record) {
            outdate(Part::Clues);
        }
    }

    /// A session keeps the folder that it was recorded in here. One that arrived, or that still lies
    /// where the copy came from, follows it, so that a forgotten or wrong `--map` can be made good.
    fn follow_move(&mut self, other: &Self, from: &str) {
        let (own, theirs) = (&mut self.record, &other.record);
        let (session, folder) = (&mut own.session, &theirs.session.working_directory);
        let has_worked_here = own.progress.last_event_at != Timestamp::default();
        if session.working_directory != from && (!self.lineage.has_arrived || has_worked_here) {
            return;
        }
        if session.session_name.as_deref() == Some(folder_name(&session.working_directory)) {
            session.session_name = Some(folder_name(folder).to_owned());
        }
        session.working_directory.clone_from(folder);
        session.project.clone_from(&theirs.session.project);
        own.worktree.clone_from(&theirs.worktree);
        if self.lineage.stamps.get(&Part::Clues) <= other.lineage.stamps.get(&Part::Clues) {
            own.work.files.clone_from(&theirs.work.files);
            if !has_worked_here {
                own.work
                    .transcript_path
                    .clone_from(&theirs.work.transcript_path);
            }
        }
    }
}

fn take(own: &mut Record, other: &Record, part: Part) {
    let (session, theirs) = (&mut own.session, &other.session);
    match part {
        Part::Name => session.session_name.clone_from(&theirs.session_name),
        Part::Model => session.model.clone_from(&theirs.model),
        Part::Status => session.status = theirs.status,
        Part::Pin => session.pinned = theirs.pinned,
        Part::Note => session.summary.clone_from(&theirs.summary),
        Part::Git => session.git.clone_from(&theirs.git),
        Part::End => {
            session.ended_at.clone_from(&theirs.ended_at);
            session.end_reason.clone_from(&theirs.end_reason);
        }
        Part::Link => {
            session.parent_session_id = None;
            own.progress.linked_automatically = false;
            own.progress
                .awaited_parent
                .clone_from(&other.progress.awaited_parent);
        }
        Part::Clues => {
            let local = own.work.transcript_path.take();
            own.work.clone_from(&other.work);
            let path = &mut own.work.transcript_path;
            *path = local.or(path.take());
        }
    }
}

/// Whether `later` plainly went on from `earlier`.
fn is_earlier_state(earlier: &Record, later: &Record) -> bool {
    let (old, new) = (earlier.clues(), later.clues());
    let has_asked = |clues: &app::Clues, request: Option<&str>| {
        let mut requests = clues.first_request.iter().chain(&clues.recent_requests);
        requests.any(|asked| Some(asked.as_str()) == request)
    };
    if old.last_request() != new.last_request() {
        return has_asked(&new, old.last_request()) && !has_asked(&old, new.last_request());
    }
    let has_more_files =
        old.files.len() < new.files.len() && old.files.iter().all(|file| new.files.contains(file));
    let has_answered =
        earlier.story.summary().awaits_answer && !later.story.summary().awaits_answer;
    has_more_files || (has_answered && old.files == new.files && old.last_answer != new.last_answer)
}
