//! The ways a session leaves the store: an empty session's end, and `delete`.

use app::session::{AUTOMATIC_SUMMARY, folder_name};
use app::{Error, ErrorCode, Result, Session, Shell, lines, text};
use serde::{Deserialize, Serialize};
use serde_json::json;
use uuid::Uuid;

use super::{SessionRef, Store, Topic, View, Writer, connection};
use crate::session::{Identity, Record};

/// The time of a deletion in format 1, which noted none.
const UNDATED: i64 = 1;
pub(super) const CHILDLESS: &str =
    "NOT EXISTS (SELECT 1 FROM sessions child WHERE child.parent_session_id = s.id)";

#[derive(Debug)]
pub struct Deletion {
    pub session: Session,
    /// How many children lost their link.
    pub detached: u64,
    /// False if a reader or a full disk kept the old text from being wiped from the files.
    pub wiped: bool,
}

/// All that is kept of a deleted session. It outdates every copy that was not made after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tombstone {
    pub hash: String,
    /// In milliseconds, and later than any deletion of the same session that was known.
    pub at: i64,
}

impl Identity {
    pub(crate) fn hash(&self) -> String {
        identity_hash(&self.provider, &self.provider_session_id)
    }
}

fn identity_hash(provider: &str, session_id: &str) -> String {
    Uuid::new_v5(
        &Uuid::NAMESPACE_OID,
        format!("{provider}/{session_id}").as_bytes(),
    )
    .simple()
    .to_string()
}

impl View<'_> {
    /// Whether the user once deleted this session.
    pub fn was_deleted(&self, provider: &str, session_id: &str) -> Result<bool> {
        Ok(self.count(
            "SELECT count(*) FROM relay_deleted WHERE identity = ?",
            [identity_hash(provider, session_id)],
        )? > 0)
    }

    pub(crate) fn deleted_at(&self, hash: &str) -> Result<Option<i64>> {
        if self.count(
            "SELECT count(*) FROM relay_deleted WHERE identity = ?",
            [hash],
        )? == 0
        {
            return Ok(None);
        }
        let at = self.exchange_value(Topic::Deleted, hash)?;
        Ok(Some(at.and_then(|at| at.parse().ok()).unwrap_or(UNDATED)))
    }

    pub(crate) fn tombstones(&self) -> Result<Vec<Tombstone>> {
        let hashes: Vec<String> = self.column("SELECT identity FROM relay_deleted", [])?;
        let dated = |hash: String| {
            let at = self.deleted_at(&hash)?.unwrap_or(UNDATED);
            Ok(Tombstone { hash, at })
        };
        hashes.into_iter().map(dated).collect()
    }

    /// The stored sessions with a hash that is wanted. It has to hash them all, so it is for a read.
    pub(crate) fn identities(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Identity>> {
        let sql = "SELECT provider, provider_session_id FROM sessions";
        let found = self.rows(sql, [], |row| {
            let identity = Identity {
                provider: row.get("provider")?,
                provider_session_id: row.get("provider_session_id")?,
            };
            Ok(is_wanted(&identity.hash()).then_some(identity))
        })?;
        Ok(found.into_iter().flatten().collect())
    }
}

impl Writer<'_> {
    /// Removes a session that holds nothing worth keeping, and says whether it did.
    pub fn remove_if_empty(&self, record: &Record) -> Result<bool> {
        let session = &record.session;
        if session.pinned || session.note().is_some() || record.has_clues() {
            return Ok(false);
        }
        let sql = format!(
            "SELECT count(*) FROM sessions s WHERE id = ?1 AND {CHILDLESS}
             AND NOT EXISTS (SELECT 1 FROM session_updates WHERE session_id = ?1 AND (sequence > 1 OR summary <> ?2))"
        );
        let is_empty = self.count(&sql, [&session.id, AUTOMATIC_SUMMARY])? > 0;
        if is_empty {
            self.keep_limit(session)?;
            self.remove(&session.id)?;
        }
        Ok(is_empty)
    }

    pub(super) fn remove(&self, relay_id: &str) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE id = ?", [relay_id])
            .map(drop)
    }

    /// A title or a name that later sessions took over is this session's text too.
    fn disinherit(&self, relay_id: &str) -> Result<()> {
        let below = "WHERE id IN (WITH RECURSIVE below(id) AS (SELECT ?1 UNION
                       SELECT child.id FROM sessions child JOIN below ON child.parent_session_id = below.id) SELECT id FROM below)";
        let name = self.get(relay_id)?.session_name;
        for mut session in self.sessions(below, [relay_id])? {
            let folder = folder_name(&session.working_directory).to_owned();
            let has_its_name = name.is_some() && session.session_name == name;
            if has_its_name {
                session.session_name = Some(folder);
            }
            let mut record = self.record(session)?;
            if record.work.inherited_title.take().is_some() || has_its_name {
                self.save(&mut record)?;
                self.execute(
                    "DELETE FROM relay_search WHERE session_id = ?",
                    [&record.session.id],
                )?;
            }
        }
        Ok(())
    }

    fn delete(&self, target: &SessionRef, force: bool) -> Result<(Session, u64)> {
        let session = self.find(target)?;
        let children = self.child_count(&session.id)?;
        if children > 0 && !force {
            let message = text!(
                "Other sessions ({children}) continue this one; --force deletes it and unlinks them",
                "이 세션을 이어받은 세션이 {children}개 있습니다. --force를 붙이면 연결을 끊고 삭제합니다"
            );
            return Err(Error::new(ErrorCode::SessionLinked, message)
                .try_command(lines::command_on(
                    "delete",
                    &session,
                    " --force",
                    Shell::NATIVE,
                ))
                .with_details(json!({ "children": children })));
        }
        let hash = Identity::from(&session).hash();
        let after_earlier = self.deleted_at(&hash)?.map_or(0, |at| at.saturating_add(1));
        let at = self.now().timestamp_millis().max(after_earlier);
        self.keep_limit(&session)?;
        self.erase(&session.id)?;
        self.bury(&Tombstone { hash, at })?;
        Ok((session, children))
    }

    /// Applies another machine's deletion, unless it is known. `identity` is the one that the hash
    /// stands for, if that session may be here. Says whether a session was deleted.
    pub(crate) fn take_deletion(
        &self,
        tombstone: &Tombstone,
        identity: Option<&Identity>,
    ) -> Result<bool> {
        if self.deleted_at(&tombstone.hash)? >= Some(tombstone.at) {
            return Ok(false);
        }
        self.bury(tombstone)?;
        let stored = |it: &Identity| self.stored_record(&it.provider, &it.provider_session_id);
        let Some(record) = identity.map(stored).transpose()?.flatten() else {
            return Ok(false);
        };
        self.erase(&record.session.id).map(|()| true)
    }

    fn erase(&self, relay_id: &str) -> Result<()> {
        self.disinherit(relay_id)?;
        for child in self.sessions("WHERE parent_session_id = ?", [relay_id])? {
            self.unlink(self.record(child)?)?;
        }
        self.remove(relay_id)?;
        self.forget_empty_projects()?;
        self.begin_wipe()
    }

    fn bury(&self, Tombstone { hash, at }: &Tombstone) -> Result<()> {
        self.note_outlived(hash, Some(*at))?;
        self.set_exchange_value(Topic::UnsentDeletion, hash, &at.to_string())
    }

    /// For a session that arrives having been made, or brought back, after a deletion.
    pub(super) fn note_outlived(&self, hash: &str, deleted_at: Option<i64>) -> Result<()> {
        if let Some(at) = deleted_at
            && self.deleted_at(hash)? < deleted_at
        {
            self.execute("REPLACE INTO relay_deleted VALUES (?)", [hash])?;
            self.set_exchange_value(Topic::Deleted, hash, &at.to_string())?;
        }
        Ok(())
    }
}

impl Store {
    pub(super) fn delete_unwiped(
        &self,
        target: &SessionRef,
        force: bool,
    ) -> Result<(Session, u64)> {
        self.transact(&connection::writer(self)?, |writer| {
            writer.delete(target, force)
        })
    }

    /// Deletes a session and wipes its text from the store's files.
    pub fn delete(&self, target: &SessionRef, force: bool) -> Result<Deletion> {
        let deleted = self.delete_unwiped(target, force);
        // Also when there is no such session: this may repeat a `delete` that was killed.
        let wiped = self.finish_wipe().unwrap_or(false);
        let (session, detached) = deleted?;
        Ok(Deletion {
            session,
            detached,
            wiped,
        })
    }
}
