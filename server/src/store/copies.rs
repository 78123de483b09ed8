//! Finding the sessions that a fork may have been copied from.

use app::story::Entry;
use app::{Result, Session};

use super::View;

const MAX_LOOKED_AT: u32 = 200;

impl View<'_> {
    /// The agent's earlier sessions in the project whose story has an entry of that very time.
    pub(crate) fn sessions_that_said(&self, own: &Session, entry: &Entry) -> Result<Vec<Session>> {
        let sql = format!(
            "SELECT id FROM (SELECT id, provider, created_at FROM sessions
               WHERE coalesce(relay_project, working_directory) = ?1 AND updated_at >= ?2
               ORDER BY updated_at LIMIT {MAX_LOOKED_AT}) s
             WHERE provider = ?3 AND id <> ?4 AND created_at <= ?5
               AND EXISTS (SELECT 1 FROM relay_story WHERE session_id = s.id AND at = ?2)"
        );
        let values = [
            &own.project,
            entry.at.as_str(),
            &own.provider,
            &own.id,
            own.created_at.as_str(),
        ];
        let ids: Vec<String> = self.column(&sql, values)?;
        ids.iter()
            .filter_map(|id| self.try_get(id).transpose())
            .collect()
    }
}
