//! A story's rows.

use std::collections::BTreeSet;

use app::api::to_json;
use app::story::{Entry, EntryKind};
use app::{Result, Timestamp};
use rusqlite::params;

use super::from_json;
use crate::session::Record;
use crate::session::story::{Placed, Story};
use crate::store::{View, Writer};

/// The kind of a row that only remembers the ID of an entry that was taken back.
const WITHDRAWN: &str = "withdrawn";

/// An entry's files, and whether it follows a gap.
type Details = (Vec<String>, bool);

impl View<'_> {
    /// Does nothing if it is loaded.
    pub fn load_story(&self, record: &mut Record) -> Result<()> {
        match record.story.is_loaded() {
            true => Ok(()),
            false => self.read_story(&record.session.id, &mut record.story),
        }
    }

    pub(super) fn read_story(&self, relay_id: &str, story: &mut Story) -> Result<()> {
        // In the order in which they lie, so that no page is read twice.
        let sql = format!(
            "SELECT entry_id, at, kind, position, text, {} FROM relay_story
             WHERE rowid IN (SELECT rowid FROM relay_story WHERE session_id = ?)",
            self.layout.story_details()
        );
        let (mut entries, mut withdrawn) = (Vec::new(), BTreeSet::new());
        self.rows(&sql, [relay_id], |row| {
            let id = row.get(0)?;
            let Some(kind) = EntryKind::parse(row.get_ref(2)?.as_str()?) else {
                withdrawn.insert(id);
                return Ok(());
            };
            let mut entry = Entry::new(id, Timestamp(row.get(1)?), kind, row.get(4)?);
            (entry.files, entry.follows_gap) = from_json::<Details>(row, 5)?;
            let position = row.get::<_, Option<i64>>(3)?.map(i64::unsigned_abs);
            entries.push(Placed { entry, position });
            Ok(())
        })?;
        story.load(entries, withdrawn);
        Ok(())
    }
}

impl Writer<'_> {
    pub(super) fn write_story(&self, record: &mut Record) -> Result<()> {
        let (relay_id, changes) = (&record.session.id, record.story.take_changes());
        let write = "REPLACE INTO relay_story VALUES (?, ?, ?, ?, ?, ?, ?)";
        for Placed { entry, position } in changes.entries {
            let has_details = !entry.files.is_empty() || entry.follows_gap;
            let details = has_details.then(|| to_json(&(&entry.files, entry.follows_gap)));
            let (at, kind) = (entry.at.as_str(), entry.kind.as_str());
            let position = position.map(|position| position as i64);
            self.execute(
                write,
                params![relay_id, entry.id, at, kind, position, entry.text, details],
            )?;
        }
        for id in changes.withdrawn {
            let none = None::<i64>;
            self.execute(write, params![relay_id, id, "", WITHDRAWN, none, "", none])?;
        }
        for id in &changes.removed {
            let sql = "DELETE FROM relay_story WHERE session_id = ? AND entry_id = ?";
            self.execute(sql, [relay_id, id])?;
        }
        Ok(())
    }
}
