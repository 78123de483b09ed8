//! The events that `extension.js` forwards, and pi's tools.

use chrono::{DateTime, Utc};

use super::Pi;
use crate::agents::hooks::{Hooks, Moment, Payload, Report, StartedBy, ToolUse};
use crate::agents::provider_error::ProviderError;
use crate::facts::{Fact, Turn};
use crate::text::json::Json;

pub(super) const EDIT_TOOLS: [&str; 2] = ["edit", "write"];
pub(super) const SHELL_TOOLS: [&str; 2] = ["bash", "powershell"];

impl Hooks for Pi {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        let reason = payload.text(&["reason"]);
        Some(match (event, reason.as_deref()) {
            // `/reload` restarts the extensions, and the session goes on.
            (_, Some("reload")) => return None,
            ("sessionstart", Some("resume" | "fork")) => {
                Report::bare(Moment::Start(StartedBy::Resumed))
            }
            ("sessionstart", Some("compact")) => Report::bare(Moment::Start(StartedBy::Compacted)),
            ("sessionstart", Some("new")) => Report::bare(Moment::Start(StartedBy::Cleared)),
            ("sessionstart", _) => Report::bare(Moment::Start(StartedBy::New)),
            // Another extension has started the turn.
            ("beforeagentstart", _) if payload.get("messageType").word() == "custom" => {
                Report::work(Vec::new())
            }
            ("beforeagentstart", _) => Report::prompt(payload.text(&["prompt"])),
            ("toolresult", _) => {
                let facts = result_facts(
                    payload.get("toolName").word(),
                    payload.get("input"),
                    payload.get("content"),
                    payload.get("isError"),
                    payload.cwd,
                );
                Report::work(facts)
            }
            ("agentsettled", _) => {
                let message = payload.get("message");
                match turn_ended_by(message, Some(Utc::now())) {
                    Some(Turn::Finished) => Report::answer(message.get("content").content().into()),
                    other => Report::cut_short(other.unwrap_or(Turn::Interrupted)),
                }
            }
            ("sessioncompact", _) => Report::compaction(reason, payload.text(&["summary"])),
            ("sessionshutdown", _) => Report::bare(Moment::End { reason }),
            _ => return None,
        })
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        match tool.error {
            None if EDIT_TOOLS.contains(&tool.name) => tool.edited_file(&["path"]),
            None if SHELL_TOOLS.contains(&tool.name) => tool.ran(0, || tool.result.content()),
            // One that was aborted or timed out has no exit code.
            Some(error) if SHELL_TOOLS.contains(&tool.name) => {
                let exit = error.rsplit_once("Command exited with code ");
                let ran = |(output, code): (&str, &str)| {
                    Some(tool.ran(code.trim().parse().ok()?, || output.to_owned()))
                };
                exit.and_then(ran).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// pi puts the files that an `@` names, and the text of a `/skill:`, ahead of the user's words.
    fn typed_text<'a>(&self, prompt: &'a str) -> &'a str {
        let pasted = [("<file name=\"", "</file>"), ("<skill name=\"", "</skill>")];
        pasted.iter().fold(prompt, |rest, (opening, closing)| {
            match rest.starts_with(opening) {
                true => rest
                    .rsplit_once(closing)
                    .map_or(rest, |(_, words)| words.trim_start()),
                false => rest,
            }
        })
    }
}

pub(super) fn result_facts(
    name: &str,
    input: Json<'_>,
    content: Json<'_>,
    is_error: Json<'_>,
    cwd: &str,
) -> Vec<Fact> {
    let error = is_error.is_true().then(|| content.content());
    Pi.tool_facts(&ToolUse {
        name,
        input,
        result: content,
        error: error.as_deref(),
        cwd,
    })
}

/// None if the agent goes on after this message of its own.
pub(super) fn turn_ended_by(message: Json<'_>, at: Option<DateTime<Utc>>) -> Option<Turn> {
    let [reason, error] = message.pick(["stopReason", "errorMessage"]);
    match reason.word() {
        "stop" | "length" => Some(Turn::Finished),
        "aborted" => Some(Turn::Interrupted),
        "error" => {
            let error = error.content();
            let status = error.get(..3).and_then(|start| start.parse().ok());
            Some(ProviderError::new(status, &error, at).turn())
        }
        _ => None,
    }
}
