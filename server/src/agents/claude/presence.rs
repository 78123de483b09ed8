use chrono::{DateTime, Utc};

use super::{Claude, quota};
use crate::DataDir;
use crate::agents::presence::{LifeSign, Presence, Quota, Sighting};
use crate::text::json::Json;

impl Presence for Claude {
    fn resumes_with_prompt(&self) -> bool {
        true
    }

    fn quota(
        &self,
        dir: &DataDir,
        transcript: &std::path::Path,
        now: DateTime<Utc>,
    ) -> Option<Quota> {
        quota::fullest(dir, transcript, now)
    }

    fn status_line(&self, dir: &DataDir, input: &str, lang: app::Lang) -> String {
        quota::record(dir, Json(input), Utc::now(), lang)
    }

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
