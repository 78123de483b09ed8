//! Claude Code's hooks, and its tools.

use app::story::EntryKind;
use chrono::{DateTime, Utc};

use super::Claude;
use super::text::{PLAN_OPENING, goal_in, is_hosts, without_transcript_remark};
use crate::agents::hooks::{Hooks, Moment, Payload, Report, ToolUse, tool_report, usual_report};
use crate::agents::provider_error::ProviderError;
use crate::facts::{Fact, Turn, tools};
use crate::text::json::Json;

pub(super) enum Tool {
    Edit,
    Shell,
    TodoList,
    Task,
    Question,
    Plan,
}

const TOOLS: [(&str, Tool); 11] = [
    ("Edit", Tool::Edit),
    ("Write", Tool::Edit),
    ("MultiEdit", Tool::Edit),
    ("NotebookEdit", Tool::Edit),
    ("Bash", Tool::Shell),
    ("PowerShell", Tool::Shell),
    ("TodoWrite", Tool::TodoList),
    ("TaskCreate", Tool::Task),
    ("TaskUpdate", Tool::Task),
    ("AskUserQuestion", Tool::Question),
    ("ExitPlanMode", Tool::Plan),
];
pub(super) const EDIT_KEYS: [&str; 2] = ["file_path", "notebook_path"];
/// A `rate_limit` that is not the plan's. It passes in a minute, unless its text says otherwise.
const THROTTLING: [&str; 4] = [
    "not your usage limit",
    "Request rejected (429)",
    "API Error: 429",
    "API Error: Rate limit",
];

/// An editor such as Zed lends its own tools under the same names.
pub(super) fn tool_named(name: &str) -> Option<&'static Tool> {
    let name = name.strip_prefix("mcp__acp__").unwrap_or(name);
    TOOLS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, tool)| tool)
}

impl Hooks for Claude {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        match event {
            "posttoolusefailure" => Some(tool_report(self, payload)),
            "stopfailure" => {
                let details = ["last_assistant_message", "error_details"]
                    .map(|key| payload.get(key).content());
                let error = payload.get("error").word();
                let fact = failed_turn(error, &details.join("\n"), Some(Utc::now()));
                Some(Report::new(Moment::TurnEnd, vec![fact]))
            }
            // The program writes this in the model's place.
            "stop" if payload.get("last_assistant_message").word() == "No response requested." => {
                Some(Report::answer(None))
            }
            "userpromptsubmit" => {
                let prompt = payload.text(&["prompt"]);
                let goal = prompt.as_deref().and_then(|it| it.strip_prefix("/goal "));
                let goal = goal.and_then(goal_in).map(str::to_owned);
                let mut report = Report::prompt(prompt.filter(|_| goal.is_none()));
                let goal = goal.map(|goal| Fact::Said(EntryKind::Goal, goal));
                report.facts.splice(..0, goal);
                Some(report)
            }
            _ => usual_report(self, event, payload),
        }
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        facts(tool, || {
            tool.result
                .pick(["stdout", "stderr"])
                .map(Json::content)
                .join("\n")
        })
    }

    fn launch_folder_variable(&self) -> Option<&'static str> {
        Some("CLAUDE_PROJECT_DIR")
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &[
            "task-notification",
            "system-reminder",
            "local-command-stdout",
            "local-command-stderr",
            "local-command-caveat",
            "command-message",
            "bash-stdout",
            "bash-stderr",
            "ide_opened_file",
            "ide_selection",
            "ide_diagnostics",
            "teammate-message",
            "cross-session-message",
            "user-prompt-submit-hook",
            "channel source",
            // Editors that drive it add these: a file that the user has named, and their own rules.
            "context ref",
            "system_instruction",
        ]
    }

    fn paste_tags(&self) -> &'static [&'static str] {
        &["pasted_content"]
    }

    fn typed_text<'a>(&self, prompt: &'a str) -> &'a str {
        if is_hosts(prompt) { "" } else { prompt }
    }

    fn accepted_plan<'a>(&self, prompt: &'a str) -> Option<&'a str> {
        Some(without_transcript_remark(
            prompt.strip_prefix(PLAN_OPENING)?,
        ))
    }
}

/// `output` is that of a command which did not fail.
pub(super) fn facts(tool: &ToolUse<'_>, output: impl FnOnce() -> String) -> Vec<Fact> {
    if let Some(error) = tool.error {
        let failed = |(code, output): (i64, &str)| tool.ran(code, || output.to_owned());
        return exit_report(error).map_or(Vec::new(), failed);
    }
    let [changed, background, interrupted, answers, plan] = tool.result.pick([
        "bashEditDiff.changedFiles",
        "backgroundTaskId",
        "interrupted",
        "answers",
        "plan",
    ]);
    let mut facts: Vec<Fact> = changed
        .items()
        .filter_map(Json::text)
        .map(|path| tool.edited(&path))
        .collect();
    match tool_named(tool.name) {
        Some(Tool::Edit) => facts.extend(
            tool.edited_file(&EDIT_KEYS)
                .into_iter()
                .filter(|edit| !is_plan_draft(edit)),
        ),
        Some(Tool::Shell) if !background.exists() && !interrupted.is_true() => {
            facts.extend(tool.ran(0, output))
        }
        Some(Tool::TodoList) => facts.extend(tools::todos(&tool.input.value())),
        Some(Tool::Task) => facts.extend(tools::task_change(
            &tool.input.value(),
            &tool.result.value(),
        )),
        Some(Tool::Question) => facts.extend(
            answers
                .entries()
                .map(|(question, answer)| Fact::choice(&question, &answer.content())),
        ),
        Some(Tool::Plan) => facts.extend(
            plan.text()
                .or(tool.input.get("plan").text())
                .map(|plan| Fact::Said(EntryKind::Plan, plan)),
        ),
        Some(Tool::Shell) | None => {}
    }
    facts
}

fn is_plan_draft(edit: &Fact) -> bool {
    matches!(edit, Fact::Edited(path) if path.replace('\\', "/").contains("/.claude/plans/"))
}

/// `text` is the error's. A `rate_limit` that says no more counts as the usage limit.
pub(super) fn failed_turn(error: &str, text: &str, at: Option<DateTime<Utc>>) -> Fact {
    let cause = ProviderError::new((error == "rate_limit").then_some(429), text, at);
    match error {
        "server_error" | "max_output_tokens" => Fact::Turn(Turn::Interrupted),
        _ if error == "billing_error" || cause.is_spent() => Fact::Turn(cause.limit()),
        "rate_limit" if THROTTLING.iter().any(|sign| text.contains(sign)) => Fact::Throttled,
        "rate_limit" => Fact::Turn(cause.limit()),
        _ => Fact::Turn(Turn::Interrupted),
    }
}

/// The exit code and output in the error for a command. One that was refused has neither.
pub fn exit_report(error: &str) -> Option<(i64, &str)> {
    let (first_line, output) = error.split_once('\n').unwrap_or((error, ""));
    Some((first_line.strip_prefix("Exit code ")?.parse().ok()?, output))
}
