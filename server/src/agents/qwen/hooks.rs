//! Qwen Code's hooks, and its tools.

use app::story::EntryKind;

use super::Qwen;
use crate::agents::hooks::{Hooks, Payload, Report, ToolUse, tool_report, usual_report};
use crate::agents::host_text::with_pastes;
use crate::agents::provider_error::turn_after;
use crate::agents::snapshot;
use crate::facts::{Fact, tools};
use crate::text::intent;
use crate::text::json::Json;

pub(super) const EDIT_TOOLS: [&str; 2] = ["edit", "write_file"];
pub(super) const SHELL_TOOL: &str = "run_shell_command";
pub(super) const TODO_TOOL: &str = "todo_write";
/// What these were asked and answered is all in their result.
pub(super) const DIALOGUE_TOOLS: [&str; 2] = ["ask_user_question", "exit_plan_mode"];
/// What Qwen Code sends by itself when the model stops short.
const OWN_PROMPT: &str = "Please continue.";

impl Hooks for Qwen {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        Some(match event {
            "userpromptsubmit" => Report::prompt(Some(submitted_prompt(payload)?)),
            "posttoolusefailure" => tool_report(self, payload),
            "stopfailure" => {
                let details = ["error", "error_details"].map(|key| payload.get(key).content());
                Report::cut_short(turn_after(None, &details.join(" ")))
            }
            "postcompact" => {
                let summary = payload.text(&["compact_summary"]);
                Report::compaction(
                    payload.text(&["trigger"]),
                    summary.map(|it| snapshot::text(&it)),
                )
            }
            _ => return usual_report(self, event, payload),
        })
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        let [report, display] = tool.result.pick(["llmContent", "returnDisplay"]);
        facts(tool, report, display)
    }

    fn launch_folder_variable(&self) -> Option<&'static str> {
        Some("QWEN_PROJECT_DIR")
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &["qwen:user-prompt-submit-context"]
    }
}

/// The event also comes after every round of tools, and its `prompt` may be Qwen Code's own. History
/// recall and Vim mode leave out `submitted_prompt`: then a plea to go on still has to be answered,
/// and the transcript has any other prompt.
fn submitted_prompt(payload: &Payload<'_>) -> Option<String> {
    let asks_to_go_on = |prompt: &String| {
        prompt != OWN_PROMPT
            && !prompt.contains('\n')
            && intent::read(prompt).kind == intent::Wish::TakeOver
    };
    let whole = payload.text(&["prompt"]);
    match payload.text(&["submitted_prompt"]) {
        Some(shown) => Some(with_pastes(&shown, &whole.unwrap_or_default())),
        None => whole.filter(asks_to_go_on),
    }
}

/// `report` is what the model was told, and `display` what the user was shown.
pub(super) fn facts(tool: &ToolUse<'_>, report: Json<'_>, display: Json<'_>) -> Vec<Fact> {
    match tool.name {
        SHELL_TOOL => {
            let report = tool.error.map_or_else(|| report.content(), str::to_owned);
            exit_in(&report).map_or(Vec::new(), |(code, output)| {
                tool.ran(code, || output.to_owned())
            })
        }
        _ if tool.error.is_some() => Vec::new(),
        TODO_TOOL => tools::todos(&tool.input.value()),
        name if EDIT_TOOLS.contains(&name) => tool.edited_file(&["file_path"]),
        name if DIALOGUE_TOOLS.contains(&name) => {
            let [answers, plan, rejected] = display.pick(["answers", "plan", "rejected"]);
            let choices = answers.items().map(|item| {
                let [question, answer] = item.pick(["question", "answer"]).map(Json::content);
                Fact::choice(&question, &answer)
            });
            let plan = plan.text().filter(|_| !rejected.is_true());
            choices
                .chain(plan.map(|plan| Fact::Said(EntryKind::Plan, plan)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A command that was signalled or runs in the background has no exit code.
fn exit_in(report: &str) -> Option<(i64, &str)> {
    let (before, after) = report.rsplit_once("\nExit Code: ")?;
    let output = before.split_once("\nOutput: ")?.1;
    let output = output
        .rsplit_once("\nError: ")
        .map_or(output, |(output, _)| output);
    let output = if output == "(empty)" { "" } else { output };
    Some((after.lines().next()?.parse().ok()?, output))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_word_for_no_output_is_not_output() {
        let report = "Command: false\nOutput: (empty)\nError: (none)\nExit Code: 1\nSignal: (none)";
        assert_eq!(super::exit_in(report), Some((1, "")));
    }
}
