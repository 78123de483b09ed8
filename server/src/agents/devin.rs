//! Devin CLI, which is reported to run Claude Code's hooks with Claude Code's keys.

use app::AgentKind;

use super::hooks::{Hooks, Invocation, ToolUse};
use super::install::{Install, Setup};
use super::presence::Presence;
use super::transcripts::Transcripts;
use crate::facts::Fact;
use crate::text::json::Fields;

pub struct Devin;

impl Hooks for Devin {
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        match &*tool.name.to_lowercase() {
            "edit" | "write" => tool.edited_file(&["file_path"]),
            _ => Vec::new(),
        }
    }

    /// A Claude Code in its shell may inherit the variable, but always names a transcript.
    fn ran_hook_of(&self, registered: &Invocation, payload: &Fields<'_>) -> bool {
        let keys = ["transcript_path", "timestamp", "cursor_version"];
        registered.agent == AgentKind::Claude
            && !payload.first(&keys).exists()
            && (registered.variable)("DEVIN_PROJECT_DIR").is_some()
    }
}

impl Install for Devin {
    fn setup(&self) -> &'static Setup {
        super::of(AgentKind::Claude).setup()
    }
}

impl Transcripts for Devin {}

impl Presence for Devin {}

impl super::Adapter for Devin {}
