use super::Claude;
use crate::agents::presence::{LifeSign, Presence, Sighting};

impl Presence for Claude {
    fn life_sign(&self, sighting: &Sighting<'_>) -> Option<LifeSign> {
        LifeSign::process((sighting.variable)("CLAUDE_PID")?.parse().ok()?)
    }

    fn was_opened_by_user(&self, sighting: &Sighting<'_>) -> bool {
        (sighting.variable)("CLAUDE_CODE_SESSION_ATTENDED").as_deref() == Some("1")
    }

    /// Only its shell tool sets this, so a hook has it only by inheritance.
    fn was_started_by_own_kind(&self, sighting: &Sighting<'_>) -> bool {
        (sighting.variable)("CLAUDE_CODE_EXECPATH").is_some()
    }

    fn greedy_options(&self) -> &'static [&'static str] {
        &[
            "--add-dir",
            "--allowed-tools",
            "--allowedTools",
            "--betas",
            "--debug",
            "--disallowed-tools",
            "--disallowedTools",
            "--file",
            "--mcp-config",
            "--tools",
            "--worktree",
            "-d",
            "-w",
        ]
    }

    /// `/clear` starts a new session and keeps the server.
    fn mcp_id_goes_stale(&self) -> bool {
        true
    }
}
