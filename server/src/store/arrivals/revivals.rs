//! Sessions that `import` or `restore` brought in on purpose. They outlive every deletion from before
//! that, also one that this machine learns of only later.

use std::collections::{HashMap, HashSet};

use app::{Result, Timestamp};

use crate::session::{Identity, Part};
use crate::store::{Store, Tombstone, View, Writer};

impl View<'_> {
    /// `at` is in milliseconds.
    pub(crate) fn was_revived_after(&self, identity: &Identity, at: i64) -> Result<bool> {
        let Some(session) = self.own_row(&identity.provider, &identity.provider_session_id)? else {
            return Ok(false);
        };
        let sql = "SELECT at FROM relay_arrivals WHERE session_id = ?";
        let revived = self.column(sql, [&session.id])?.pop().map(Timestamp);
        // A time that is yet to come was noted by a wrong clock, and must not keep deletions out.
        let since = at..=self.now().timestamp_millis();
        let revived = revived.and_then(|time| time.datetime());
        Ok(revived.is_some_and(|time| since.contains(&time.timestamp_millis())))
    }
}

impl Writer<'_> {
    /// Keeps a session in spite of a deletion. Other machines apply that deletion, so they are sent
    /// the session again, and the links to it.
    pub(crate) fn outlive(&self, tombstone: &Tombstone, identity: &Identity) -> Result<()> {
        self.note_outlived(&tombstone.hash, Some(tombstone.at))?;
        let Some(session) = self.own_row(&identity.provider, &identity.provider_session_id)? else {
            return Ok(());
        };
        for child in self.sessions("WHERE parent_session_id = ?", [&session.id])? {
            let child = self.record(child)?;
            let mut lineage = self.lineage(&child)?;
            lineage.stamp(Part::Link, tombstone.at, tombstone.at);
            self.save_lineage(&child.session.id, &lineage)?;
        }
        let sql = "SELECT id FROM sessions WHERE id = ?1 OR parent_session_id = ?1
                   UNION SELECT session_id FROM relay_moves WHERE subject = ?1";
        let ids: Vec<String> = self.column(sql, [&session.id])?;
        ids.iter().try_for_each(|id| self.send_as_own(id))
    }
}

impl Store {
    /// Follows a restore. The `deletions` of the replaced store still hold for all that the backup
    /// does not have.
    pub(crate) fn keep_deletions(&self, deletions: Vec<Tombstone>) -> Result<()> {
        let hashes: HashSet<String> = deletions.iter().map(|it| it.hash.clone()).collect();
        let revived = self.read(|view| view.identities(|hash| hashes.contains(hash)))?;
        let revived: HashMap<_, _> = revived.iter().map(|it| (it.hash(), it)).collect();
        self.write_in_slices(deletions, |writer, tombstone| {
            if writer.deleted_at(&tombstone.hash)? >= Some(tombstone.at) {
                return Ok(());
            }
            match revived.get(&tombstone.hash) {
                Some(identity) => writer.outlive(&tombstone, identity),
                None => writer.take_deletion(&tombstone, None).map(drop),
            }
        })
    }
}
