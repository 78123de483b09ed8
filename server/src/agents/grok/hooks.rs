//! Grok's hooks, and its tools. It sends both spellings of a key, or only its own.

use app::AgentKind;
use chrono::{DateTime, Utc};
use serde_json::Value;

use super::Grok;
use crate::agents::hooks::{
    Hooks, Invocation, Message, Moment, Payload, Report, ToolUse, usual_reply, usual_report,
};
use crate::agents::provider_error::ProviderError;
use crate::facts::{Fact, Turn, tools};
use crate::text::json::Fields;

impl Hooks for Grok {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        let has_answer = || {
            payload
                .text(&["lastAssistantMessage", "last_assistant_message"])
                .is_some()
        };
        match event {
            // One more comes after the session has ended.
            "stop" if !matches!(payload.get("reason").word(), "" | "end_turn") && !has_answer() => {
                None
            }
            "stopfailure" => {
                let details = payload
                    .text(&["errorDetails", "error_details"])
                    .unwrap_or_default();
                Some(Report::new(
                    Moment::TurnEnd,
                    vec![failed_turn(
                        payload.get("error").word(),
                        &details,
                        Some(Utc::now()),
                    )],
                ))
            }
            _ => usual_report(self, event, payload),
        }
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        let [edits, code, report] =
            tool.result
                .pick(["EditsApplied", "exit_code", "output_for_prompt"]);
        match (tool.name, code.number()) {
            ("search_replace" | "write", _) if edits.exists() => tool.edited_file(&["file_path"]),
            ("todo_write", _) => tools::todos(&tool.input.value()),
            ("run_terminal_command", Some(code)) => {
                tool.ran(code, || command_output(&report.content(), code).to_owned())
            }
            _ => Vec::new(),
        }
    }

    fn ran_hook_of(&self, registered: &Invocation, payload: &Fields<'_>) -> bool {
        registered.agent == AgentKind::Claude
            && (payload.get("hookEventName").exists()
                || (registered.variable)("GROK_HOOK_EVENT").is_some())
    }

    fn is_subagent(&self, payload: &Fields<'_>) -> bool {
        payload
            .first(&["subagentType", "subagent_type", "agent_id"])
            .is_truthy()
    }

    fn reports_twice(&self) -> bool {
        true
    }

    fn shows_reply(&self, moment: &Moment) -> bool {
        *moment == Moment::Work
    }

    fn reply(&self, _: &Moment, message: Option<Message>) -> Value {
        let for_model = |message: Message| Message {
            notice: None,
            ..message
        };
        usual_reply("PostToolUse", message.map(for_model))
    }
}

/// The report of a command, without its opening line about the exit code.
pub fn command_output(report: &str, exit_code: i64) -> &str {
    report
        .strip_prefix(&format!("exit: {exit_code}\n"))
        .unwrap_or(report)
}

/// The paid weekly limit is reported as an invalid request, and an overload as a rate limit.
pub(super) fn failed_turn(error: &str, details: &str, at: Option<DateTime<Utc>>) -> Fact {
    let status = details
        .split_once("status ")
        .and_then(|(_, rest)| rest.get(..3)?.parse().ok());
    let cause = ProviderError::new(status, details, at);
    match (error, status) {
        (_, Some(402)) => Fact::Turn(cause.limit()),
        (_, Some(503 | 529)) => Fact::Throttled,
        _ if cause.is_spent() => Fact::Turn(cause.limit()),
        ("rate_limit", _) if cause.is_throttling() => Fact::Throttled,
        ("rate_limit", _) => Fact::Turn(cause.limit()),
        _ => Fact::Turn(Turn::Interrupted),
    }
}
