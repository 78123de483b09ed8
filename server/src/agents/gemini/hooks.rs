//! Gemini CLI's hooks, and its tools.

use serde_json::Value;

use super::Gemini;
use crate::agents::hooks::{
    Hooks, Message, Moment, Payload, Report, StartedBy, ToolUse, usual_reply, usual_report,
};
use crate::capture::{Fact, Turn, tools};

impl Hooks for Gemini {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        let usual_name = match event {
            "beforeagent" => "userpromptsubmit",
            "aftertool" => "posttooluse",
            "afteragent" => return Some(turn_end(payload.text(&["prompt_response"]))),
            // This comes before every model request, whether it compresses or not.
            "precompress" if payload.get("trigger").word() == "auto" => return None,
            "precompress" => "precompact",
            other => other,
        };
        usual_report(self, usual_name, payload)
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        let [error, report] = tool.result.pick(["error", "llmContent"]);
        match tool.name {
            "replace" | "write_file" if !error.exists() => tool.edited_file(&["file_path"]),
            "write_todos" if !error.exists() => tools::todos(tool.input),
            "run_shell_command" => {
                let report = report.content();
                match report
                    .split_once("Output: ")
                    .map(|(_, rest)| rest.rsplit_once("\nExit Code: "))
                {
                    Some(Some((output, rest))) => rest
                        .lines()
                        .next()
                        .and_then(|code| code.parse().ok())
                        .map_or(Vec::new(), |code| tool.ran(code, || output.to_owned())),
                    Some(None) if !error.exists() => tool.ran(0, String::new),
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &["hook_context", "session_context"]
    }

    fn shows_reply(&self, moment: &Moment) -> bool {
        matches!(moment, Moment::Start(_) | Moment::Prompt)
            && *moment != Moment::Start(StartedBy::Cleared)
    }

    fn reply(&self, moment: &Moment, message: Option<Message>) -> Value {
        match moment {
            Moment::Start(_) => usual_reply("SessionStart", message),
            _ => usual_reply("BeforeAgent", message),
        }
    }
}

fn turn_end(response: Option<String>) -> Report {
    match response.as_deref() {
        Some("[no response text]") => Report::cut_short(Turn::Interrupted),
        _ => Report::answer(response),
    }
}
