//! An agent's usage limit, once the session that hit it has gone or has tried again. It is kept by the
//! agent's profile, since each may be signed in to another account.

use app::api::to_json;
use app::{Agent, Result, Session, State, Timestamp};
use serde::{Deserialize, Serialize};

use super::{View, Writer};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct KeptLimit {
    pub at: Timestamp,
    pub resets_at: Option<Timestamp>,
    pub profile: app::session::Profile,
}

fn key_of(session: &Session) -> String {
    format!("limit:{}:{}", session.agent, to_json(&session.profile))
}

impl View<'_> {
    pub(crate) fn kept_limits(&self, agent: &Agent) -> Result<Vec<KeptLimit>> {
        let sql = "SELECT value FROM relay_meta WHERE key > ?1 || ':' AND key < ?1 || ';'";
        let kept = self.column::<String>(sql, [format!("limit:{}", agent.agent)])?;
        Ok(kept
            .iter()
            .flat_map(|it| serde_json::from_str(it))
            .collect())
    }
}

impl Writer<'_> {
    /// If the session is at one, on this machine.
    pub(crate) fn keep_limit(&self, session: &Session) -> Result<()> {
        if session.state != State::Limit || session.machine.is_some() {
            return Ok(());
        }
        let limit = KeptLimit {
            at: session.updated_at.clone(),
            resets_at: session.limit_resets_at.clone(),
            profile: session.profile.clone(),
        };
        self.set_meta(&key_of(session), &to_json(&limit))
    }

    /// A turn of this session has got through.
    pub(crate) fn lift_limit(&self, session: &Session) -> Result<()> {
        self.execute("DELETE FROM relay_meta WHERE key = ?", [key_of(session)])
            .map(drop)
    }
}
