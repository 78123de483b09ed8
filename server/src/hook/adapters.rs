//! Where each agent's payloads differ: what a tool did, and how a turn ended.

use app::AgentKind;
use serde_json::Value;

use super::event::text;
use crate::capture::{Fact, Turn, commands, tools};
use crate::paths;

struct ToolCall<'a> {
    name: &'a str,
    input: &'a Value,
    result: &'a Value,
    /// What Claude Code sends in place of a result when the tool failed.
    error: Option<&'a str>,
    /// What relative paths start from.
    cwd: &'a str,
}

impl ToolCall<'_> {
    fn edited(&self, path: &str) -> Fact {
        Fact::Edited(paths::resolve(self.cwd, path))
    }

    fn edited_file(&self) -> Vec<Fact> {
        Vec::from_iter(
            text(self.input, &["file_path", "notebook_path"]).map(|path| self.edited(path)),
        )
    }

    fn ran(&self, exit_code: i64, output: &str) -> Vec<Fact> {
        let command = text(self.input, &["command"]).map(str::to_owned);
        let outcome = |command| commands::outcome(command, exit_code, || output.to_owned());
        Vec::from_iter(command.and_then(outcome))
    }
}

pub(super) fn tool_facts(agent: AgentKind, payload: &Value, cwd: &str) -> Vec<Fact> {
    let first_of = |keys: [&str; 2]| {
        keys.iter()
            .map(|key| &payload[key])
            .find(|value| !value.is_null())
            .unwrap_or(&Value::Null)
    };
    let call = ToolCall {
        name: text(payload, &["toolName", "tool_name"]).unwrap_or(""),
        input: first_of(["toolInput", "tool_input"]),
        result: first_of(["toolResult", "tool_response"]),
        error: text(payload, &["error"]),
        cwd,
    };
    match agent {
        AgentKind::Claude => claude(&call),
        AgentKind::Codex => codex(&call),
        AgentKind::Grok => grok(&call),
        AgentKind::Gemini => gemini(&call),
        AgentKind::Cursor => text(payload, &["file_path"])
            .map_or_else(|| claude(&call), |path| vec![call.edited(path)]),
    }
}

fn claude(call: &ToolCall<'_>) -> Vec<Fact> {
    if let Some(error) = call.error {
        return tools::exit_report(error)
            .map_or(Vec::new(), |(code, output)| call.ran(code, output));
    }
    match call.name {
        "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => call.edited_file(),
        "TodoWrite" => tools::todo_list(call.input),
        "TaskCreate" | "TaskUpdate" => Vec::from_iter(tools::task_change(call.input, call.result)),
        "Bash" if call.result["interrupted"] == false => call.ran(0, ""),
        _ => Vec::new(),
    }
}

fn codex(call: &ToolCall<'_>) -> Vec<Fact> {
    match call.name {
        "apply_patch" => tools::patched_files(text(call.input, &["command"]).unwrap_or(""))
            .take(200)
            .map(|path| call.edited(path))
            .collect(),
        "update_plan" => tools::todo_list(call.input),
        _ => Vec::new(),
    }
}

fn grok(call: &ToolCall<'_>) -> Vec<Fact> {
    match (call.name, call.result["exit_code"].as_i64()) {
        ("search_replace" | "write", _) if !call.result["EditsApplied"].is_null() => {
            call.edited_file()
        }
        ("todo_write", _) => tools::todo_list(call.input),
        ("run_terminal_command", Some(exit_code)) => {
            let report = text(call.result, &["output_for_prompt"]).unwrap_or("");
            call.ran(exit_code, tools::grok_output(report, exit_code))
        }
        _ => Vec::new(),
    }
}

fn gemini(call: &ToolCall<'_>) -> Vec<Fact> {
    let succeeded = call.result["error"].is_null();
    match call.name {
        "replace" | "write_file" if succeeded => call.edited_file(),
        "write_todos" if succeeded => tools::todo_list(call.input),
        "run_shell_command" => {
            let report =
                text(call.result, &["llmContent"]).and_then(|report| report.split_once("Output: "));
            match report.map(|(_, rest)| rest.rsplit_once("\nExit Code: ")) {
                Some(Some((output, rest))) => rest
                    .lines()
                    .next()
                    .and_then(|code| code.parse().ok())
                    .map_or(Vec::new(), |code| call.ran(code, output)),
                Some(None) if succeeded => call.ran(0, ""),
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

/// None for an event that ends no turn.
pub(super) fn answer_facts(agent: AgentKind, payload: &Value) -> Option<Vec<Fact>> {
    let answer = text(
        payload,
        &[
            "last_assistant_message",
            "lastAssistantMessage",
            "prompt_response",
            "text",
        ],
    );
    let failed = match agent {
        // Grok sends one more Stop after the session has ended.
        AgentKind::Grok
            if text(payload, &["reason"]).is_some_and(|reason| reason != "end_turn")
                && answer.is_none() =>
        {
            return None;
        }
        AgentKind::Gemini => answer == Some("[no response text]"),
        AgentKind::Cursor => matches!(text(payload, &["status"]), Some("aborted" | "error")),
        _ => false,
    };
    if failed {
        return Some(vec![Fact::Turn(Turn::Interrupted)]);
    }
    Some(
        answer
            .map(|answer| Fact::Answer(answer.to_owned()))
            .into_iter()
            .chain([Fact::Turn(Turn::Finished)])
            .collect(),
    )
}
