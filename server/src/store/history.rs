//! A session's history: its notes, in order.

use std::collections::HashMap;

use app::api::{History, List, Paging};
use app::session::{AUTOMATIC_SUMMARY, Update};
use app::{Result, Status, Timestamp};
use rusqlite::params;
use uuid::Uuid;

use super::sessions::status_from;
use super::{View, Writer};
use crate::text::secrets;

impl View<'_> {
    /// Newest first.
    pub fn history(&self, relay_id: &str, paging: Paging) -> Result<History> {
        let total = self.count(
            "SELECT count(*) FROM session_updates WHERE session_id = ?",
            [relay_id],
        )?;
        let sql = format!(
            "SELECT id, session_id, sequence, summary, created_at, {} AS shown_status FROM session_updates
             WHERE session_id = ? ORDER BY sequence DESC LIMIT ? OFFSET ?",
            self.layout.status()
        );
        let items = self.rows(
            &sql,
            params![relay_id, paging.limit, paging.offset as i64],
            |row| {
                Ok(Update {
                    id: row.get("id")?,
                    session_id: row.get("session_id")?,
                    sequence: row.get("sequence")?,
                    summary: row.get("summary")?,
                    created_at: Timestamp(row.get("created_at")?),
                    status: status_from(row)?,
                })
            },
        )?;
        Ok(List {
            items,
            page: paging.of(total),
        })
    }

    /// The latest notes that somebody wrote, newest first.
    pub fn notes(&self, relay_id: &str, limit: u32) -> Result<Vec<String>> {
        let sql = "SELECT summary FROM session_updates WHERE session_id = ? AND summary <> ? ORDER BY sequence DESC LIMIT ?";
        self.column(sql, params![relay_id, AUTOMATIC_SUMMARY, limit])
    }

    /// Oldest first.
    pub(super) fn whole_history(&self, relay_id: &str) -> Result<Vec<Update>> {
        let mut history = self.history(relay_id, Paging::first(u32::MAX))?.items;
        history.reverse();
        Ok(history)
    }
}

impl Writer<'_> {
    pub(super) fn append_history(
        &self,
        relay_id: &str,
        summary: &str,
        status: Option<Status>,
        at: &Timestamp,
    ) -> Result<()> {
        let (status_column, _) = self.layout.mark_columns();
        let sql = format!(
            "INSERT INTO session_updates (id, session_id, sequence, summary, created_at, {status_column})
             SELECT ?1, ?2, coalesce(max(sequence), 0) + 1, ?3, ?4, ?5 FROM session_updates WHERE session_id = ?2"
        );
        let id = format!("upd_{}", Uuid::new_v4());
        self.execute(
            &sql,
            params![
                id,
                relay_id,
                summary,
                at.as_str(),
                status.map(Status::as_str)
            ],
        )
        .map(drop)
    }

    /// Adds the entries that the history lacks, and says whether there were any.
    pub(super) fn merge_history(&self, relay_id: &str, incoming: Vec<Update>) -> Result<bool> {
        let stored = self.whole_history(relay_id)?;
        let mut unmatched: HashMap<&str, Vec<&Update>> = HashMap::new();
        for known in &stored {
            let at = known.created_at.as_str();
            unmatched.entry(at).or_default().push(known);
        }
        let by_id: HashMap<&str, &Update> = stored.iter().map(|it| (it.id.as_str(), it)).collect();
        let last = stored.last().map_or(0, |newest| newest.sequence);
        let (mut order, mut added) = (Vec::new(), 0);
        for update in &incoming {
            let at = by_id.get(update.id.as_str()).unwrap_or(&update);
            let twins = unmatched.entry(at.created_at.as_str()).or_default();
            // An entry may have had to take another ID here, or have been stored unmasked.
            let position = (twins.iter().position(|known| known.id == update.id)).or_else(|| {
                let is_same = |known: &&Update| {
                    known.summary == update.summary
                        || secrets::mask(&known.summary) == update.summary
                };
                twins.iter().position(is_same)
            });
            match position {
                Some(position) => order.push(twins.remove(position).id.clone()),
                None if by_id.contains_key(update.id.as_str()) => {}
                None => {
                    added += 1;
                    order.push(self.add_entry(relay_id, update, last + added)?);
                }
            }
        }
        if added == 0 || stored.is_empty() {
            return Ok(added > 0);
        }
        // A history that holds all of ours knows their order better than their times do.
        if unmatched.values().any(|left| !left.is_empty()) {
            let by_time =
                "SELECT id FROM session_updates WHERE session_id = ? ORDER BY created_at, id";
            order = self.column(by_time, [relay_id])?;
        }
        if !order.iter().zip(&stored).all(|(id, known)| *id == known.id) {
            self.renumber(relay_id, &order, last + added)?;
        }
        Ok(true)
    }

    fn add_entry(&self, relay_id: &str, update: &Update, sequence: u32) -> Result<String> {
        let (status, _) = self.layout.mark_columns();
        let sql = format!(
            "INSERT INTO session_updates (id, session_id, sequence, summary, created_at, {status}) VALUES (?, ?, ?, ?, ?, ?)"
        );
        let id = self.unused_id("session_updates", "upd", &update.id)?;
        let values = params![
            id,
            relay_id,
            sequence,
            update.summary,
            update.created_at.as_str(),
            update.status.map(Status::as_str)
        ];
        self.execute(&sql, values)?;
        Ok(id)
    }

    fn renumber(&self, relay_id: &str, order: &[String], highest: u32) -> Result<()> {
        // Out of the way first, since no two entries may share a number even for a moment.
        self.execute(
            "UPDATE session_updates SET sequence = sequence + ? WHERE session_id = ?",
            params![highest, relay_id],
        )?;
        for (id, sequence) in order.iter().zip(1_u32..) {
            self.execute(
                "UPDATE session_updates SET sequence = ? WHERE id = ?",
                params![sequence, id],
            )?;
        }
        Ok(())
    }
}
