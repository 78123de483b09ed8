//! Codex's hooks, and its tools.

use super::Codex;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::capture::{Fact, tools};

impl Hooks for Codex {
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        match tool.name {
            "apply_patch" => tools::patched_files(&tool.input.get("command").content())
                .take(200)
                .map(|path| tool.edited(path))
                .collect(),
            "update_plan" => tools::todos(tool.input),
            _ => Vec::new(),
        }
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &[
            "environment_context",
            "user_instructions",
            "subagent_notification",
            "turn_aborted",
        ]
    }
}
