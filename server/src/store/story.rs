//! A story's rows.

use std::collections::{BTreeSet, HashMap};

use app::story::{Entry, EntryKind};
use app::{Result, Timestamp};
use rusqlite::params;

use super::{Record, View, Writer};
use crate::session::story::{Placed, Story};

/// The kind of a row that only remembers the ID of an entry that was taken back.
const WITHDRAWN: &str = "withdrawn";

impl View<'_> {
    /// As the last write left it.
    pub fn stored_story(&self, relay_id: &str) -> Result<Story> {
        // In the order in which they lie, so that no page is read twice.
        let sql = "SELECT entry_id, at, kind, position, text FROM relay_story
                   WHERE rowid IN (SELECT rowid FROM relay_story WHERE session_id = ?)";
        let (mut entries, mut withdrawn) = (Vec::new(), BTreeSet::new());
        self.rows(sql, [relay_id], |row| {
            let id = row.get("entry_id")?;
            match EntryKind::parse(row.get_ref("kind")?.as_str()?) {
                Some(kind) => entries.push(Placed {
                    entry: Entry {
                        id,
                        at: Timestamp(row.get("at")?),
                        kind,
                        text: row.get("text")?,
                    },
                    position: row
                        .get::<_, Option<i64>>("position")?
                        .map(i64::unsigned_abs),
                }),
                None => drop(withdrawn.insert(id)),
            }
            Ok(())
        })?;
        Ok(Story::stored(entries, withdrawn))
    }

    /// The stored story, or for a session from release 1 the one that its clues tell.
    pub fn story_so_far(&self, record: &Record) -> Result<Story> {
        let story = self.stored_story(&record.session.id)?;
        Ok(if story.is_empty() {
            record.story_of_clues()
        } else {
            story
        })
    }

    /// Links a fork, or a session that carries out another's plan, once that other is here.
    pub(crate) fn link_to_origin(&self, record: &mut Record) -> Result<bool> {
        let Some(origin) = record
            .notebook
            .origin
            .as_ref()
            .filter(|_| record.session.parent_session_id.is_none())
        else {
            return Ok(false);
        };
        match self.stored_record(&record.session.provider, origin)? {
            Some(Record {
                session: origin, ..
            }) if !self.descends_from(&origin.id, &record.session.id)? => {
                record.link_to(&origin);
                record.progress.linked_automatically = true;
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

impl Record {
    pub(crate) fn story_of_clues(&self) -> Story {
        Story::of_clues(
            &self.notebook.clues,
            self.notebook.awaits_answer,
            &self.session.created_at,
        )
    }
}

impl Writer<'_> {
    pub fn save_story(&self, relay_id: &str, story: &mut Story) -> Result<()> {
        self.save_story_over(relay_id, story, &self.stored_story(relay_id)?)
    }

    /// Writes only the rows that differ from `stored`.
    pub(crate) fn save_story_over(
        &self,
        relay_id: &str,
        story: &mut Story,
        stored: &Story,
    ) -> Result<()> {
        story.fit();
        let ((entries, withdrawn), (old_entries, old_withdrawn)) = (story.parts(), stored.parts());
        let mut old: HashMap<&str, &Placed> = old_entries
            .iter()
            .map(|placed| (&*placed.entry.id, placed))
            .collect();
        let write = "REPLACE INTO relay_story (session_id, entry_id, at, kind, position, text) VALUES (?, ?, ?, ?, ?, ?)";
        for placed @ Placed { entry, position } in entries {
            if old.remove(&*entry.id) != Some(placed) {
                let position = position.map(|position| position as i64);
                self.execute(
                    write,
                    params![
                        relay_id,
                        entry.id,
                        entry.at.as_str(),
                        entry.kind.as_str(),
                        position,
                        entry.text
                    ],
                )?;
            }
        }
        for id in old
            .into_keys()
            .chain(old_withdrawn.difference(withdrawn).map(String::as_str))
        {
            self.execute(
                "DELETE FROM relay_story WHERE session_id = ? AND entry_id = ?",
                [relay_id, id],
            )?;
        }
        for id in withdrawn.difference(old_withdrawn) {
            self.execute(write, params![relay_id, id, "", WITHDRAWN, None::<i64>, ""])?;
        }
        Ok(())
    }
}
