//! Walking the links between sessions.

mod moves;

use app::api::{List, Paging};
use rusqlite::params;

use app::{Result, Session, Timestamp};

pub use self::moves::{Link, LinkKind};
use super::View;
use crate::session::{Identity, Record};

pub(crate) const MAX_CHAIN: usize = 200;
/// How many sessions a walk in several directions visits, the nearest first.
const MAX_LINKED: usize = 500;

/// Which way to go from a session, by parent links and by the takeovers that have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Those whose work it carries on.
    Earlier,
    /// Those that carry on its work.
    Later,
    All,
}

impl Direction {
    /// The recursive steps of a table `linked(id)`.
    pub(super) fn steps(self) -> String {
        let step = |link: &str, kind: &str| {
            format!(
                "UNION {link} UNION SELECT subject FROM relay_moves JOIN linked ON session_id = linked.id AND kind = '{kind}' "
            )
        };
        match self {
            Self::Earlier => step(
                "SELECT parent_session_id FROM sessions JOIN linked USING (id)",
                "took",
            ),
            Self::Later => step(
                "SELECT child.id FROM sessions child JOIN linked ON child.parent_session_id = linked.id",
                "taken",
            ),
            Self::All => Self::Earlier.steps() + &Self::Later.steps(),
        }
    }
}

impl View<'_> {
    pub fn parent(&self, session: &Session) -> Result<Option<Session>> {
        session
            .parent_session_id
            .as_deref()
            .map_or(Ok(None), |parent| self.try_get(parent))
    }

    /// The session that it continues, whether or not that one is here.
    pub(super) fn parent_identity(&self, record: &Record) -> Result<Option<Identity>> {
        let Some(parent) = &record.session.parent_session_id else {
            return Ok(record.progress.awaited_parent.clone());
        };
        Ok(self.try_get(parent)?.as_ref().map(Identity::from))
    }

    /// Newest first.
    pub fn children(&self, relay_id: &str, paging: Paging) -> Result<List<Session>> {
        let total = self.child_count(relay_id)?;
        let rest = "WHERE parent_session_id = ? ORDER BY created_at DESC, id DESC LIMIT ? OFFSET ?";
        let children = match total {
            0 => Vec::new(),
            _ => self.sessions(rest, params![relay_id, paging.limit, paging.offset as i64])?,
        };
        Ok(List {
            items: children,
            page: paging.of(total),
        })
    }

    /// Links a fork, or a session that carries out another's plan, once that other is here.
    pub(crate) fn link_to_origin(&self, record: &mut Record) -> Result<bool> {
        let Some(origin) = record
            .work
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

    /// Up to `limit` ancestors, nearest first.
    pub fn ancestors(&self, session: &Session, limit: usize) -> Result<Vec<Session>> {
        let mut ancestors: Vec<Session> = Vec::new();
        while ancestors.len() < limit
            && let Some(parent) = self.parent(ancestors.last().unwrap_or(session))?
        {
            ancestors.push(parent);
        }
        Ok(ancestors)
    }

    /// Up to `limit` ancestors from the root on, however long the chain is.
    pub fn oldest_ancestors(&self, session: &Session, limit: usize) -> Result<Vec<Session>> {
        // Rows leave the table in the order of the walk.
        let sql = "WITH RECURSIVE line(id) AS (
                     SELECT ?1 UNION SELECT parent_session_id FROM sessions JOIN line USING (id))
                   SELECT id FROM line WHERE id <> ?1";
        let ids: Vec<String> = self.column(sql, [&session.id])?;
        let oldest = ids.iter().rev().take(limit);
        oldest
            .filter_map(|id| self.try_get(id).transpose())
            .collect()
    }

    /// Up to `limit` related sessions that have changed after `since`, newest first.
    pub fn linked_sessions(
        &self,
        relay_id: &str,
        direction: Direction,
        since: &Timestamp,
        limit: usize,
    ) -> Result<Vec<Session>> {
        let rest = format!(
            "WHERE id IN (WITH RECURSIVE linked(id) AS (SELECT ?1 {} LIMIT {MAX_LINKED}) SELECT id FROM linked)
               AND id <> ?1 AND +updated_at > ?2 ORDER BY +updated_at DESC LIMIT {limit}",
            direction.steps()
        );
        self.sessions(&rest, [relay_id, since.as_str()])
    }

    /// Whether any session has ever carried on its work. Every prompt asks, so it is one short query.
    pub fn has_successor(&self, relay_id: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM sessions WHERE parent_session_id = ?1
                   UNION ALL SELECT 1 FROM relay_moves WHERE session_id = ?1 AND kind = 'taken' LIMIT 1";
        Ok(self.count(sql, [relay_id])? > 0)
    }

    pub(super) fn child_count(&self, relay_id: &str) -> Result<u64> {
        self.count(
            "SELECT count(*) FROM sessions WHERE parent_session_id = ?",
            [relay_id],
        )
    }

    /// Whether `relay_id` is `ancestor_id` itself or lies below it.
    pub fn descends_from(&self, relay_id: &str, ancestor_id: &str) -> Result<bool> {
        let sql = "WITH RECURSIVE line(id) AS (
                     SELECT ?1 UNION SELECT parent_session_id FROM sessions JOIN line USING (id))
                   SELECT count(*) FROM line WHERE id = ?2";
        Ok(self.count(sql, [relay_id, ancestor_id])? > 0)
    }

    /// The successor that did real work most recently, if it did so after `since`.
    pub fn latest_successor(&self, relay_id: &str, since: &str) -> Result<Option<Session>> {
        let since = Timestamp(since.to_owned());
        for successor in self.linked_sessions(relay_id, Direction::Later, &since, MAX_CHAIN)? {
            let record = self.record(successor)?;
            if record.has_news() {
                return Ok(Some(record.session));
            }
        }
        Ok(None)
    }

    /// Oldest first.
    pub(crate) fn all_children(&self, relay_id: &str) -> Result<Vec<Session>> {
        let rest = format!("WHERE parent_session_id = ? ORDER BY created_at, id LIMIT {MAX_CHAIN}");
        self.sessions(&rest, [relay_id])
    }
}
