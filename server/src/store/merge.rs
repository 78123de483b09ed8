//! Merging a session from another store with the stored one. Each part goes to the side that
//! changed it last, so stores reach the same result in any order, and a repeat changes nothing.

mod history;
mod links;
mod story;
mod ties;

use app::session::folder_name;
use app::{Clues, Result, Timestamp};
use uuid::Uuid;

use super::clock::CLOCK_SKEW;
use super::stamps::Lineage;
use super::{Part, Progress, Record, Replica, Writer};
use crate::session::Notebook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged {
    Added,
    Updated,
    Unchanged,
}

/// How a replica came.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The user asked for it, so it comes back even if it was deleted. What it changes is sent on.
    Import,
    /// `round` is none for what this machine itself once sent.
    Sync { round: Option<&'a str> },
}

/// Why a replica's paths are not the ones it came with.
#[derive(Clone, Debug, Default)]
pub enum Placed {
    /// They are.
    #[default]
    AsItCame,
    /// By its repository, or by a rule of the user's. `from` is the folder that it came with.
    Moved { from: String },
}

impl Writer<'_> {
    pub(crate) fn merge(
        &self,
        mut replica: Replica,
        placed: &Placed,
        source: Source<'_>,
    ) -> Result<Merged> {
        let identity = replica.identity();
        let stored = self.stored_record(&identity.provider, &identity.provider_session_id)?;
        let history = std::mem::take(&mut replica.history);
        let ties = std::mem::take(&mut replica.ties);
        let story = std::mem::take(&mut replica.story);
        let is_estimated = replica.stamps.is_none();
        if stored.is_none() {
            self.note_outlived(&identity.hash(), replica.outlived)?;
        }
        let (other, other_lineage) = unpack(replica, &history);
        let (mut record, mut lineage) = match &stored {
            None => self.start_from(other, other_lineage, source)?,
            Some(stored) => {
                let (mut record, mut lineage) = (stored.clone(), self.lineage(stored)?);
                lineage.catch_up(stored, self.now().timestamp_millis());
                let mut other = (other, other_lineage);
                if is_estimated {
                    self.doubt_estimates(&record, &lineage, &mut other);
                }
                if matches!(source, Source::Import) {
                    self.revive_link(&record, &lineage, &mut other)?;
                }
                follow_move(&mut record, &lineage, &other, placed);
                self.join(&mut record, &mut lineage, other)?;
                (record, lineage)
            }
        };
        record.settle();
        lineage.accept(&record);
        self.resolve_link(&mut record, &mut lineage, source)?;
        let relay_id = record.session.id.clone();
        let has_new_values = match &stored {
            None => self.insert_row(&mut record).map(|()| true)?,
            Some(stored) if is_same(stored, &record) => false,
            Some(_) => self.save_merged(&record).map(|()| true)?,
        };
        let has_new_history = self.merge_history(&relay_id, history)?;
        let has_new_story = self.merge_story(stored.as_ref(), &record, story)?;
        let has_new_text = has_new_history || has_new_story;
        if has_new_text && !has_new_values {
            // This has its search words written again.
            self.save_merged(&record)?;
        }
        let is_changed = self.merge_ties(&relay_id, ties)? || has_new_values || has_new_text;
        let is_ours_to_send = match source {
            Source::Import => is_changed,
            Source::Sync { round } => round.is_none(),
        };
        lineage.fetched_in.take_if(|_| is_ours_to_send);
        if self.stored_lineage(&relay_id)?.as_ref() != Some(&lineage) {
            self.save_lineage(&relay_id, &lineage)?;
        }
        if is_changed && matches!(source, Source::Import) {
            self.mark_unsent(&relay_id)?;
        }
        Ok(match (stored, is_changed) {
            (None, _) => Merged::Added,
            (_, true) => Merged::Updated,
            (_, false) => Merged::Unchanged,
        })
    }

    fn start_from(
        &self,
        mut record: Record,
        mut lineage: Lineage,
        source: Source<'_>,
    ) -> Result<(Record, Lineage)> {
        let session = &mut record.session;
        session.id = self.unused_id("sessions", "ses", &session.id)?;
        for at in [&mut session.created_at, &mut session.updated_at] {
            if self.is_future(at) {
                *at = self.now().into();
            }
        }
        lineage.has_arrived = true;
        if let Source::Sync { round } = source {
            lineage.fetched_in = round.map(str::to_owned);
        }
        Ok((record, lineage))
    }

    fn is_future(&self, at: &Timestamp) -> bool {
        *at > Timestamp::from(self.now() + CLOCK_SKEW)
    }

    /// Version 1 has one time for the whole session, which any change of status moves.
    fn doubt_estimates(
        &self,
        own: &Record,
        lineage: &Lineage,
        (other, other_lineage): &mut (Record, Lineage),
    ) {
        let stamps = &mut other_lineage.stamps;
        if is_earlier_state(&other.notebook, &own.notebook) {
            stamps.remove(&Part::Clues);
        }
        if own.session.parent_session_id.is_some() {
            stamps.remove(&Part::Link);
        }
        let mut outdate = |part: Part| {
            let own_stamp = lineage.stamps.get(&part).copied().unwrap_or_default();
            other_lineage.stamps.insert(part, own_stamp);
            other_lineage.stamp(part, 0, self.now().timestamp_millis());
        };
        if other.session.pinned && !own.session.pinned {
            outdate(Part::Pin);
        }
        if is_earlier_state(&own.notebook, &other.notebook) {
            outdate(Part::Clues);
        }
    }

    fn join(
        &self,
        own: &mut Record,
        lineage: &mut Lineage,
        (other, other_lineage): (Record, Lineage),
    ) -> Result<()> {
        if other_lineage.stamps.get(&Part::Clues) == lineage.stamps.get(&Part::Clues)
            && lineage.machine.is_some()
        {
            lineage.left_behind =
                (lineage.left_behind.take()).max(other_lineage.left_behind.clone());
        }
        let mut has_news = false;
        for (part, stamp) in &other_lineage.stamps {
            if lineage.stamps.get(part).is_some_and(|own| own >= stamp) {
                continue;
            }
            lineage.stamps.insert(*part, *stamp);
            has_news = true;
            match part {
                Part::Link if self.parent_identity(own)? == other.progress.awaited_parent => {}
                Part::Clues => {
                    take(own, &other, Part::Clues);
                    lineage.machine.clone_from(&other_lineage.machine);
                    lineage.left_behind.clone_from(&other_lineage.left_behind);
                }
                part => take(own, &other, *part),
            }
        }
        let (own, other) = (&mut own.session, other.session);
        let compactions = [own.compaction.take(), other.compaction].into_iter();
        own.compaction = compactions
            .flatten()
            .max_by_key(|it| (it.count, it.last_at.clone(), it.trigger.clone()));
        own.created_at = own.created_at.clone().min(other.created_at);
        // A time in the future would outrank newer work, so the change counts from its arrival.
        let updated_at = match self.is_future(&other.updated_at) {
            true => has_news.then(|| self.now().into()),
            false => Some(other.updated_at),
        };
        own.updated_at = own.updated_at.clone().max(updated_at.unwrap_or_default());
        Ok(())
    }

    /// Also writes what only a merge can change.
    fn save_merged(&self, record: &Record) -> Result<()> {
        self.update_row(record)?;
        let session = &record.session;
        self.execute(
            "UPDATE sessions SET created_at = ?, working_directory = ?, relay_project = ?, relay_worktree = ? WHERE id = ?",
            [
                session.created_at.as_str(),
                &session.working_directory,
                &session.project,
                &record.worktree,
                &session.id,
            ],
        )
        .map(drop)
    }

    fn unused_id(&self, table: &str, prefix: &str, wanted: &str) -> Result<String> {
        let sql = format!("SELECT count(*) FROM {table} WHERE id = ?");
        Ok(match self.count(&sql, [wanted])? {
            0 => wanted.to_owned(),
            _ => format!("{prefix}_{}", Uuid::new_v4()),
        })
    }
}

/// The hooks' progress never travels: above all, a transcript that it names would be read.
fn unpack(replica: Replica, history: &[app::session::Update]) -> (Record, Lineage) {
    let mut record = Record {
        session: replica.session,
        worktree: replica.worktree,
        notebook: replica.notebook,
        progress: Progress {
            prompted: true,
            awaited_parent: replica.parent,
            ..Progress::default()
        },
    };
    record.session.parent_session_id = None;
    let mut lineage = match replica.stamps {
        Some(stamps) => Lineage::with(stamps),
        None => Lineage::estimate(&record, history),
    };
    lineage.left_behind = replica.left_behind.filter(|_| replica.machine.is_some());
    lineage.machine = replica.machine;
    (record, lineage)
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
            let local = own.notebook.clues.transcript_path.take();
            own.notebook.clone_from(&other.notebook);
            let path = &mut own.notebook.clues.transcript_path;
            *path = local.or(path.take());
        }
    }
}

/// A session keeps the folder that it was recorded in here. One that arrived, or that still lies
/// where the replica came from, follows it, so that a forgotten or wrong `--map` can be made good.
fn follow_move(
    own: &mut Record,
    lineage: &Lineage,
    (other, other_lineage): &(Record, Lineage),
    placed: &Placed,
) {
    let Placed::Moved { from } = placed else {
        return;
    };
    let (session, folder) = (&mut own.session, &other.session.working_directory);
    let has_worked_here = own.progress.last_event_at != Timestamp::default();
    let is_movable =
        session.working_directory == *from || (lineage.has_arrived && !has_worked_here);
    if !is_movable {
        return;
    }
    if session.session_name.as_deref() == Some(folder_name(&session.working_directory)) {
        session.session_name = Some(folder_name(folder).to_owned());
    }
    session.working_directory.clone_from(folder);
    session.project.clone_from(&other.session.project);
    own.worktree.clone_from(&other.worktree);
    if lineage.stamps.get(&Part::Clues) <= other_lineage.stamps.get(&Part::Clues) {
        let (clues, theirs) = (&mut own.notebook.clues, &other.notebook.clues);
        clues.files.clone_from(&theirs.files);
        if !has_worked_here {
            clues.transcript_path.clone_from(&theirs.transcript_path);
        }
    }
}

fn is_same(stored: &Record, merged: &Record) -> bool {
    let mut stored = stored.clone();
    stored.settle();
    // These two follow from other rows and from the time, and are not stored.
    (stored.session.state, stored.session.taken_up) =
        (merged.session.state, merged.session.taken_up);
    stored.session == merged.session
        && stored.worktree == merged.worktree
        && stored.notebook == merged.notebook
        && stored.progress == merged.progress
}

/// Whether `later` plainly went on from `earlier`.
fn is_earlier_state(earlier: &Notebook, later: &Notebook) -> bool {
    let has_asked = |clues: &Clues, request: Option<&str>| {
        let mut requests = clues.first_request.iter().chain(&clues.recent_requests);
        requests.any(|asked| Some(asked.as_str()) == request)
    };
    let (old, new) = (&earlier.clues, &later.clues);
    if old.last_request() != new.last_request() {
        return has_asked(new, old.last_request()) && !has_asked(old, new.last_request());
    }
    let has_more_files =
        old.files.len() < new.files.len() && old.files.iter().all(|file| new.files.contains(file));
    let has_answered = earlier.awaits_answer && !later.awaits_answer;
    has_more_files || (has_answered && old.files == new.files && old.last_answer != new.last_answer)
}
