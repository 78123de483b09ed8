//! Merging an imported session with the stored one. Both stores reach the same result, so importing
//! again, or back, changes nothing.

use app::api::Paging;
use app::session::Update;
use app::{Result, Session, Status};
use rusqlite::params;
use uuid::Uuid;

use super::{Progress, Record, Writer};
use crate::secrets;
use crate::transfer::Line;

pub enum Merged {
    Added,
    Updated,
    Unchanged,
}

impl Writer<'_> {
    pub(crate) fn merge(
        &self,
        Line {
            mut session,
            parent,
            worktree,
            notebook,
            history,
            ..
        }: Line,
    ) -> Result<Merged> {
        let Some(stored) = self.stored_record(&session.provider, &session.provider_session_id)?
        else {
            session.id = self.unused_id("sessions", "ses", &session.id)?;
            session.parent_session_id = None;
            let progress = Progress {
                prompted: true,
                awaited_parent: parent,
                ..Progress::default()
            };
            let mut record = Record {
                session,
                worktree,
                notebook,
                progress,
            };
            self.insert_row(&mut record)?;
            self.merge_history(&record.session.id, history)?;
            return Ok(Merged::Added);
        };
        let mut merged = stored.clone();
        let is_newer = session.updated_at > stored.session.updated_at;
        if !notebook.clues.is_empty() && (is_newer || stored.notebook.clues.is_empty()) {
            merged.notebook = notebook;
            // The offset belongs to the transcript on this machine.
            if let Some(local) = &stored.notebook.clues.transcript_path {
                merged.notebook.clues.transcript_path = Some(local.clone());
            }
        }
        merge_fields(&mut merged.session, session, is_newer);
        if merged.session.parent_session_id.is_none() {
            merged.progress.awaited_parent = merged.progress.awaited_parent.or(parent);
        }
        let has_new_history = self.merge_history(&stored.session.id, history)?;
        if !has_new_history
            && (&merged.session, &merged.notebook, &merged.progress)
                == (&stored.session, &stored.notebook, &stored.progress)
        {
            return Ok(Merged::Unchanged);
        }
        self.save(&mut merged)?;
        let session = &merged.session;
        self.execute(
            "UPDATE sessions SET created_at = ? WHERE id = ?",
            [session.created_at.as_str(), &session.id],
        )?;
        Ok(Merged::Updated)
    }

    fn unused_id(&self, table: &str, prefix: &str, wanted: &str) -> Result<String> {
        Ok(
            match self.count(
                &format!("SELECT count(*) FROM {table} WHERE id = ?"),
                [wanted],
            )? {
                0 => wanted.to_owned(),
                _ => format!("{prefix}_{}", Uuid::new_v4()),
            },
        )
    }

    /// Adds the entries that the history lacks, and says whether there were any.
    fn merge_history(&self, relay_id: &str, mut incoming: Vec<Update>) -> Result<bool> {
        let stored = self.history(relay_id, Paging::first(u32::MAX))?.items;
        for known in &stored {
            let is_same = |update: &Update| {
                update.id == known.id
                    || (update.created_at == known.created_at
                        && update.summary == secrets::mask(&known.summary))
            };
            if let Some(position) = incoming.iter().position(is_same) {
                incoming.remove(position);
            }
        }
        let last = stored.first().map_or(0, |newest| newest.sequence);
        let (status, _) = self.layout.mark_columns();
        let insert = format!(
            "INSERT INTO session_updates (id, session_id, sequence, summary, created_at, {status}) VALUES (?, ?, ?, ?, ?, ?)"
        );
        for (update, sequence) in incoming.iter().zip(last + 1..) {
            let id = self.unused_id("session_updates", "upd", &update.id)?;
            let values = params![
                id,
                relay_id,
                sequence,
                update.summary,
                update.created_at.as_str(),
                update.status.map(Status::as_str)
            ];
            self.execute(&insert, values)?;
        }
        if !stored.is_empty() && !incoming.is_empty() {
            self.renumber_by_time(relay_id, last + incoming.len() as u32)?;
        }
        Ok(!incoming.is_empty())
    }

    fn renumber_by_time(&self, relay_id: &str, highest: u32) -> Result<()> {
        let in_order =
            "SELECT id FROM session_updates WHERE session_id = ? ORDER BY created_at, id";
        let ids: Vec<String> = self.column(in_order, [relay_id])?;
        // Out of the way first, since no two entries may share a number even for a moment.
        self.execute(
            "UPDATE session_updates SET sequence = sequence + ? WHERE session_id = ?",
            params![highest, relay_id],
        )?;
        for (id, sequence) in ids.iter().zip(1_u32..) {
            self.execute(
                "UPDATE session_updates SET sequence = ? WHERE id = ?",
                params![sequence, id],
            )?;
        }
        Ok(())
    }

    /// Links the imported sessions whose parent is here now, unless that would close a loop.
    pub(crate) fn link_awaited_parents(&self) -> Result<()> {
        let waiting = "WHERE id IN (SELECT session_id FROM relay_clues WHERE progress_json ->> 'awaitedParent' IS NOT NULL) ORDER BY created_at, id";
        for (session, _) in self.stored_sessions(waiting, [])? {
            let mut child = self.record(session)?;
            let Some(awaited) = child.progress.awaited_parent.take() else {
                continue;
            };
            if let Some(parent) = self.try_find(&awaited.provider, &awaited.provider_session_id)?
                && !self.descends_from(&parent.id, &child.session.id)?
            {
                child.session.parent_session_id.get_or_insert(parent.id);
                self.save(&mut child)?;
            }
        }
        Ok(())
    }
}

/// The later side wins, and the other fills its gaps. The folder stays this machine's.
fn merge_fields(own: &mut Session, other: Session, other_is_newer: bool) {
    let (newer, older) = match other_is_newer {
        true => (other, own.clone()),
        false => (own.clone(), other),
    };
    own.summary = newer
        .note()
        .or(older.note())
        .unwrap_or(&newer.summary)
        .to_owned();
    // An end or a pin does not move `updatedAt`, so the two sides can differ in them at the same time.
    let ends_later = older
        .ended_at
        .as_ref()
        .is_some_and(|end| *end >= newer.updated_at)
        && older.ended_at > newer.ended_at;
    (own.ended_at, own.end_reason) = match ends_later {
        true => (older.ended_at, older.end_reason),
        false => (newer.ended_at, newer.end_reason),
    };
    own.pinned = newer.pinned || older.pinned;
    own.session_name = newer.session_name.or(older.session_name);
    own.model = newer.model.or(older.model);
    own.status = newer.status.or(older.status);
    own.git = newer.git.or(older.git);
    own.compaction = newer.compaction.or(older.compaction);
    own.created_at = newer.created_at.min(older.created_at);
    own.updated_at = newer.updated_at;
}
