//! Walking the links between sessions.

use app::api::{Chain, ChainItem};
use app::session::Brief;
use app::{Result, Session};

use super::View;

const MAX_CHAIN: usize = 200;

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

    /// The descendant that did real work most recently, if it did so after `since`.
    pub fn latest_successor(&self, relay_id: &str, since: &str) -> Result<Option<Session>> {
        // Every prompt asks, and nearly none has a child to make the long query worth preparing.
        if self.child_count(relay_id)? == 0 {
            return Ok(None);
        }
        let sql = "WITH RECURSIVE below(id) AS (
                     SELECT id FROM sessions WHERE parent_session_id = ?1
                     UNION SELECT child.id FROM sessions child JOIN below ON child.parent_session_id = below.id)
                   SELECT id FROM below CROSS JOIN sessions USING (id)
                   WHERE updated_at > ?2 AND (relay_worked OR summary <> ?3 OR (relay_last_clue IS NOT NULL AND relay_turn IS NULL))
                   ORDER BY updated_at DESC LIMIT 1";
        let latest = self
            .column::<String>(sql, [relay_id, since, app::session::AUTOMATIC_SUMMARY])?
            .pop();
        latest.map(|id| self.get(&id)).transpose()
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
