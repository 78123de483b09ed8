//! Claude Code's hooks, and its tools.

use super::Claude;
use crate::agents::hooks::{Hooks, Payload, Report, ToolUse, tool_report, usual_report};
use crate::capture::{Fact, tools};

impl Hooks for Claude {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        match event {
            "posttoolusefailure" => Some(tool_report(self, payload)),
            _ => usual_report(self, event, payload),
        }
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        if let Some(error) = tool.error {
            let failed = |(code, output): (i64, &str)| tool.ran(code, || output.to_owned());
            return exit_report(error).map_or(Vec::new(), failed);
        }
        match tool.name {
            "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => {
                tool.edited_file(&["file_path", "notebook_path"])
            }
            "TodoWrite" => tools::todos(tool.input),
            "TaskCreate" | "TaskUpdate" => Vec::from_iter(tools::task_change(
                &tool.input.value(),
                &tool.result.value(),
            )),
            "Bash" if tool.result.get("interrupted").0 == "false" => tool.ran(0, String::new),
            _ => Vec::new(),
        }
    }

    fn launch_folder_variable(&self) -> Option<&'static str> {
        Some("CLAUDE_PROJECT_DIR")
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &[
            "task-notification",
            "system-reminder",
            "local-command-stdout",
            "local-command-caveat",
            "command-message",
            "bash-stdout",
            "bash-stderr",
            "ide_opened_file",
            "ide_selection",
        ]
    }
}

/// The exit code and output in the error for a command. One that was refused has neither.
pub fn exit_report(error: &str) -> Option<(i64, &str)> {
    let (first_line, output) = error.split_once('\n').unwrap_or((error, ""));
    Some((first_line.strip_prefix("Exit code ")?.parse().ok()?, output))
}
