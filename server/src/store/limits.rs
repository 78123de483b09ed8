//! An agent's last usage limit and its last turn that got through, which outlast their sessions. They are
//! kept by the agent's profile, since each may be signed in to another account.

use app::api::to_json;
use app::session::Profile;
use app::{Agent, Result, Session, State, Timestamp};
use serde::{Deserialize, Serialize};

use super::{View, Writer};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct KeptTurn {
    pub at: Timestamp,
    pub profile: Profile,
    pub is_limit: bool,
    pub resets_at: Option<Timestamp>,
}

impl KeptTurn {
    pub fn of(session: &Session, at: &Timestamp, is_limit: bool) -> Self {
        Self {
            at: at.clone(),
            profile: session.profile.clone(),
            is_limit,
            resets_at: session.limit_resets_at.clone(),
        }
    }
}

impl View<'_> {
    pub(crate) fn kept_turns(&self, agent: &Agent) -> Result<Vec<KeptTurn>> {
        let sql = "SELECT value FROM relay_meta WHERE key > ?1 || ':' AND key < ?1 || ';'";
        let kept = self.column::<String>(sql, [format!("turn:{}", agent.agent)])?;
        Ok(kept
            .iter()
            .flat_map(|it| serde_json::from_str(it))
            .collect())
    }
}

impl Writer<'_> {
    /// If the session is at one, on this machine.
    pub(crate) fn keep_limit(&self, session: &Session) -> Result<()> {
        match session.state == State::Limit && session.machine.is_none() {
            true => self.keep_turn(session, KeptTurn::of(session, &session.updated_at, true)),
            false => Ok(()),
        }
    }

    pub(crate) fn keep_turn(&self, session: &Session, turn: KeptTurn) -> Result<()> {
        let key = format!(
            "turn:{}:{}",
            session.agent,
            to_json(&(turn.is_limit, &turn.profile))
        );
        self.set_meta(&key, &to_json(&turn))
    }
}
