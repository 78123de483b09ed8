//! Which session and project an MCP call comes from.

use std::path::Path;

use app::{Agent, Error, Result, Session, text};
use server::store::SessionRef;
use server::system::paths;
use server::text::input;
use server::{Store, agents};

use crate::env;

pub struct Caller {
    agent: Option<&'static Agent>,
    /// The session ID as the host gave it, not the model.
    host_id: Option<String>,
    /// Where the host started the server.
    cwd: Result<String>,
}

pub enum Own {
    Recorded(Box<Session>),
    /// Its hooks have not run, as in Codex until the user has trusted them.
    Unrecorded(&'static Agent, String),
}

impl Caller {
    /// `call_id` is the ID that some hosts send with each call.
    pub fn new(client_name: &str, call_id: Option<&str>, cwd: Result<String>) -> Self {
        let mut words = client_name.split(|character: char| !character.is_alphanumeric());
        let named = words.find_map(|word| Agent::by_alias(&word.to_lowercase()));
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
            cwd,
        }
    }

    pub fn id<'a>(&'a self, given_id: Option<&'a str>) -> Option<&'a str> {
        given_id.or(self.host_id.as_deref())
    }

    /// Some hosts start the server in the home folder. The project is then that of the caller's
    /// session, or the one that the host names, or that of the agent's latest open session.
    pub fn folder(&self, store: &Store, given_id: Option<&str>) -> Result<String> {
        if self.cwd.as_ref().is_ok_and(|cwd| !self.is_no_project(cwd)) {
            return self.cwd.clone();
        }
        if let Ok(Own::Recorded(own)) = self.session(store, given_id) {
            return Ok(own.working_directory);
        }
        let named = || {
            let folders = env::var(agents::of(self.agent?.kind).workspace_variable()?)?;
            let mut readings = std::iter::once(folders.as_str()).chain(folders.split(','));
            readings.find_map(|folder| paths::existing_folder("", folder).ok())
        };
        let latest = || {
            let agent = self.agent?;
            let session = store.read(|view| view.latest(agent, None)).ok()?;
            session
                .ended_at
                .is_none()
                .then_some(session.working_directory)
        };
        named().or_else(latest).map_or_else(|| self.cwd.clone(), Ok)
    }

    fn is_no_project(&self, folder: &str) -> bool {
        let settings = self.agent.map(|agent| agent.folder);
        let is_in_home = |name: &str| {
            let path = env::home().and_then(|home| paths::from_native(&home.join(name)));
            path.is_some_and(|path| paths::real(&path) == paths::real(folder))
        };
        Path::new(folder).parent().is_none() || is_in_home("") || settings.is_some_and(is_in_home)
    }

    pub fn session(&self, store: &Store, given_id: Option<&str>) -> Result<Own> {
        let id = self.id(given_id).ok_or_else(needs_id)?;
        let id = input::session_id("session_id", id)?;
        let target = SessionRef {
            id: id.clone(),
            provider: self.agent.map(|agent| agent.provider.to_owned()),
        };
        let found = store.read(|view| view.find(&target));
        // A stale variable names an old session, whose end hook has ended or deleted it.
        let goes_stale = |agent: &Agent| agents::of(agent.kind).mcp_id_goes_stale();
        let may_be_stale = given_id.is_none() && self.agent.is_some_and(goes_stale);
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
