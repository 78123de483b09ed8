//! Walking the links between sessions.

mod moves;

use app::api::{Chain, ChainItem};
use app::session::Brief;
use app::{Result, Session, Timestamp};

pub use self::moves::{Tie, TieKind};
use super::{Record, View};

const MAX_CHAIN: usize = 200;
/// How many sessions a walk in several directions visits, the nearest first.
const MAX_KIN: usize = 500;

/// Which way to go from a session, by parent links and by the takeovers that have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kin {
    /// Those whose work it carries on.
    Earlier,
    /// Those that carry on its work.
    Later,
    All,
}

impl Kin {
    /// The recursive steps of a table `kin(id)`.
    fn steps(self) -> String {
        let step = |link: &str, kind: &str| {
            format!(
                "UNION {link} UNION SELECT subject FROM relay_moves JOIN kin ON session_id = kin.id AND kind = '{kind}' "
            )
        };
        match self {
            Self::Earlier => step(
                "SELECT parent_session_id FROM sessions JOIN kin USING (id)",
                "took",
            ),
            Self::Later => step(
                "SELECT child.id FROM sessions child JOIN kin ON child.parent_session_id = kin.id",
                "taken",
            ),
            Self::All => Self::Earlier.steps() + &Self::Later.steps(),
        }
    }
}

impl View<'_> {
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
    pub fn kin(
        &self,
        relay_id: &str,
        kin: Kin,
        since: &Timestamp,
        limit: usize,
    ) -> Result<Vec<Session>> {
        let rest = format!(
            "WHERE id IN (WITH RECURSIVE kin(id) AS (SELECT ?1 {} LIMIT {MAX_KIN}) SELECT id FROM kin)
               AND id <> ?1 AND +updated_at > ?2 ORDER BY +updated_at DESC LIMIT {limit}",
            kin.steps()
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
        for successor in self.kin(relay_id, Kin::Later, &since, MAX_CHAIN)? {
            let record = self.record(successor)?;
            if record.has_news() {
                return Ok(Some(record.session));
            }
        }
        Ok(None)
    }

    pub fn chain(&self, session: &Session) -> Result<Chain> {
        let mut ancestors = self.ancestors(session, MAX_CHAIN)?;
        let mut truncated = ancestors.len() == MAX_CHAIN;
        ancestors.truncate(MAX_CHAIN - 1);
        let item = |member: &Session, depth: usize| ChainItem {
            brief: Brief::from(member),
            pinned: member.pinned,
            created_at: member.created_at.clone(),
            updated_at: member.updated_at.clone(),
            ended_at: member.ended_at.clone(),
            parent_session_id: member.parent_session_id.clone(),
            depth: depth as u32,
            current: member.id == session.id,
        };
        let mut items: Vec<ChainItem> = ancestors
            .iter()
            .rev()
            .enumerate()
            .map(|(depth, ancestor)| item(ancestor, depth))
            .collect();
        let mut waiting = vec![(session.clone(), items.len())];
        while let Some((member, depth)) = waiting.pop() {
            if items.len() == MAX_CHAIN {
                truncated = true;
                break;
            }
            items.push(item(&member, depth));
            let rest =
                format!("WHERE parent_session_id = ? ORDER BY created_at, id LIMIT {MAX_CHAIN}");
            waiting.extend(
                self.sessions(&rest, [&member.id])?
                    .into_iter()
                    .rev()
                    .map(|child| (child, depth + 1)),
            );
        }
        Ok(Chain { items, truncated })
    }
}

impl Record {
    /// Whether it has done more than be told to go on.
    pub(crate) fn has_news(&self) -> bool {
        self.notebook.shows_work()
            || self.session.note().is_some()
            || self.notebook.clues.last_answer.is_some()
    }
}
