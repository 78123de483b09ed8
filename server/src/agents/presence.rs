//! Whether an agent still runs, who started it, and how much of its quota is left.

use std::path::Path;

use app::Timestamp;
use chrono::{DateTime, Utc};

pub use crate::system::life_sign::LifeSign;

/// Relay's own plugins give their agent's process ID to the hook in this.
const PLUGIN_PID: &str = "RELAY_AGENT_PID";
/// And in this, how long that process has run.
const PLUGIN_SECONDS: &str = "RELAY_AGENT_SECONDS";
/// A process that is started for a task has begun it by then.
const STARTUP_SECONDS: u64 = 60;

/// Only from what the agent writes on this machine. Nothing here reads a credential or makes a request.
pub trait Presence {
    /// What will later show whether the session's process is still there.
    fn life_sign(&self, sighting: &Sighting<'_>) -> Option<LifeSign> {
        LifeSign::process((sighting.variable)(PLUGIN_PID)?.parse().ok()?)
    }

    /// The fullest of the quotas that the transcript last reported and that still run.
    fn quota(
        &self,
        _dir: &crate::DataDir,
        _transcript: &Path,
        _now: DateTime<Utc>,
    ) -> Option<Quota> {
        None
    }

    /// Takes note of what its status line is given, and returns the quota as a line.
    fn status_line(&self, _dir: &crate::DataDir, _input: &str, _lang: app::Lang) -> String {
        String::new()
    }

    /// Whether the user is known to have opened the session, whatever variables it has inherited.
    /// A background service keeps those of whoever started it, for all the sessions that follow.
    fn was_opened_by_user(&self, sighting: &Sighting<'_>) -> bool {
        (sighting.variable)(PLUGIN_SECONDS).and_then(|age| age.parse().ok()) > Some(STARTUP_SECONDS)
    }

    /// Whether it was started from the shell of a session of the same agent, whose ID it has overwritten.
    fn was_started_by_own_kind(&self, _sighting: &Sighting<'_>) -> bool {
        false
    }

    /// Whether the session that follows `/clear` starts like any other.
    fn hides_clearing(&self) -> bool {
        false
    }

    /// A variable that marks the agent's shell, where none holds the session's ID.
    fn shell_marker(&self) -> Option<&'static str> {
        None
    }

    /// In a subagent's shell the ID variable may name the subagent, and this the recorded session.
    fn recorded_id_variable(&self) -> Option<&'static str> {
        None
    }

    /// Whether an MCP server outlives the session that its ID variable names.
    fn mcp_id_goes_stale(&self) -> bool {
        false
    }

    /// Whether it can reopen a session and take a prompt in one command.
    fn resumes_with_prompt(&self) -> bool {
        false
    }

    /// Whether its interface can be opened with a prompt.
    fn takes_first_prompt(&self) -> bool {
        true
    }

    /// Options that take the words after them too, a first prompt included.
    fn greedy_options(&self) -> &'static [&'static str] {
        &[]
    }

    /// The variable that lists the project's folders, for an MCP server started somewhere else.
    fn workspace_variable(&self) -> Option<&'static str> {
        None
    }
}

/// A session, as one of its hooks sees it.
pub struct Sighting<'a> {
    pub session_id: &'a str,
    pub transcript: Option<&'a Path>,
    /// Reads the hook's environment.
    pub variable: fn(&str) -> Option<String>,
}

impl Sighting<'_> {
    /// The agent's own folder, which holds the transcript somewhere under `sessions`.
    pub(super) fn folder_above_sessions(&self) -> Option<&Path> {
        let mut folders = self.transcript?.ancestors();
        folders
            .find(|folder| folder.ends_with("sessions"))?
            .parent()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quota {
    pub used_percent: u8,
    pub resets_at: Option<Timestamp>,
}
