//! Which session an MCP call comes from.

use app::{Agent, AgentKind, Error, Result, Session, text};
use server::store::SessionRef;
use server::{Store, input};

use crate::env;

pub struct Caller {
    agent: Option<&'static Agent>,
    /// The session ID as the host gave it, not the model.
    pub host_id: Option<String>,
}

pub enum Own {
    Recorded(Box<Session>),
    /// Its hooks have not run, as in Codex until the user has trusted them.
    Unrecorded(&'static Agent, String),
}

impl Caller {
    /// `call_id` is the ID that Codex sends with each call.
    pub fn new(client_name: &str, call_id: Option<&str>) -> Self {
        let named = app::AGENTS
            .iter()
            .find(|agent| client_name.to_lowercase().starts_with(agent.alias));
        let mut variables = env::agent_sessions();
        variables.retain(|(agent, _)| named.is_none_or(|named| named == *agent));
        let variable = if variables.len() == 1 {
            variables.pop()
        } else {
            None
        };
        let agent = named.or(variable.as_ref().map(|(agent, _)| *agent));
        Self {
            agent,
            host_id: call_id.map(str::to_owned).or(variable.map(|(_, id)| id)),
        }
    }

    pub fn session(&self, store: &Store, given_id: Option<&str>) -> Result<Own> {
        let id = given_id.or(self.host_id.as_deref()).ok_or_else(needs_id)?;
        let id = input::session_id("session_id", id)?;
        let target = SessionRef {
            id: id.clone(),
            provider: self.agent.map(|agent| agent.provider.to_owned()),
        };
        let found = store.read(|view| view.find(&target));
        // Claude Code's variable still names the old session after `/clear`, whose end hook has then
        // ended or deleted it.
        let may_be_stale = given_id.is_none()
            && self
                .agent
                .is_some_and(|agent| agent.kind == AgentKind::Claude);
        match (found, self.agent) {
            (Ok(session), _) if may_be_stale && session.ended_at.is_some() => Err(needs_id()),
            (Ok(session), _) => Ok(Own::Recorded(Box::new(session))),
            (Err(error), _) if error.code != app::ErrorCode::SessionNotFound => Err(error),
            (Err(_), _) if may_be_stale => Err(needs_id()),
            (Err(_), Some(agent)) if self.host_id.as_ref().is_none_or(|host_id| *host_id == id) => {
                Ok(Own::Unrecorded(agent, id))
            }
            (Err(error), _) => Err(error),
        }
    }
}

fn needs_id() -> Error {
    Error::invalid(text!(
        "Give session_id: your own session ID, from the <relay-context> block",
        "session_id를 지정하세요. <relay-context> 블록에 있는 자신의 세션 ID입니다"
    ))
}
