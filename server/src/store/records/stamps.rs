//! The rows that say when each part of a session last changed.

use app::Result;
use app::api::to_json;
use rusqlite::params;

use crate::session::{LeftBehind, Lineage, Machine, Part, Record};
use crate::store::{View, Writer};

impl View<'_> {
    pub(in crate::store) fn stored_lineage(&self, relay_id: &str) -> Result<Option<Lineage>> {
        let sql = "SELECT lineage_json FROM relay_stamps WHERE session_id = ?";
        let stored = self.column::<String>(sql, [relay_id])?.pop();
        // Stamps can be estimated again, so unreadable ones need not block the session's writes.
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()))
    }

    /// For the record as the last write left it.
    pub(in crate::store) fn lineage(&self, record: &Record) -> Result<Lineage> {
        let session = &record.session;
        if let Some(mut lineage) = self.stored_lineage(&session.id)? {
            lineage.convert_older(record);
            return Ok(lineage);
        }
        let history = match session.note().is_some() || session.status.is_some() {
            true => self.whole_history(&session.id)?,
            false => Vec::new(),
        };
        Ok(Lineage::estimate(record, &history))
    }

    /// For a session from another machine, if that machine could tell. The paths are masked.
    pub fn left_behind(&self, relay_id: &str) -> Result<Option<LeftBehind>> {
        let lineage = self.stored_lineage(relay_id)?;
        Ok(lineage.and_then(|lineage| lineage.machine.and(lineage.left_behind)))
    }
}

impl Writer<'_> {
    /// Call it before the row is written, since the stored row may be what the times come from.
    pub(in crate::store) fn stamp_changes(&self, record: &Record, restated: &[Part]) -> Result<()> {
        let session = &record.session;
        let (mut lineage, is_new) = match self.stored_lineage(&session.id)? {
            Some(lineage) => (lineage, false),
            None => match self.stored_record(&session.provider, &session.provider_session_id)? {
                Some(stored) => (self.lineage(&stored)?, true),
                None => return Ok(()),
            },
        };
        let has_changed = lineage.note_write(record, restated, self.now().timestamp_millis());
        if lineage.fetched_in.take().is_some() || has_changed || is_new {
            self.save_lineage(&session.id, &lineage)?;
        }
        Ok(())
    }

    pub(in crate::store) fn save_lineage(&self, relay_id: &str, lineage: &Lineage) -> Result<()> {
        let machine = lineage.machine.as_ref().map(|machine| &machine.name);
        self.execute(
            "INSERT INTO relay_stamps VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET machine = ?2, lineage_json = ?3",
            params![relay_id, machine, to_json(lineage)],
        )
        .map(drop)
    }

    /// For the demo, which has no other machine to fetch from.
    pub(crate) fn mark_as_from(&self, relay_id: &str, machine_name: &str) -> Result<()> {
        let Some(record) = self.record_by_id(relay_id)? else {
            return Ok(());
        };
        let mut lineage = self.lineage(&record)?;
        lineage.machine = Some(Machine {
            id: "demo".to_owned(),
            name: machine_name.to_owned(),
        });
        self.save_lineage(relay_id, &lineage)
    }
}
