use super::Claude;
use crate::agents::presence::{LifeSign, Presence, Sighting};

impl Presence for Claude {
    fn life_sign(&self, sighting: &Sighting<'_>) -> Option<LifeSign> {
        LifeSign::process((sighting.variable)("CLAUDE_PID")?.parse().ok()?)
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
