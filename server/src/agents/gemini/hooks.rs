//! Gemini CLI's hooks, and its tools.

use std::path::Path;

use app::story::EntryKind;
use serde_json::Value;

use super::Gemini;
use crate::agents::hooks::{
    Hooks, Message, Moment, Payload, Report, StartedBy, ToolUse, usual_reply, usual_report,
};
use crate::agents::transcripts::side_file;
use crate::facts::reading::between;
use crate::facts::{Fact, Turn, tools};
use crate::text::clip;
use crate::text::json::Json;

/// Short enough to stand whole in the clue `last_answer`.
const MAX_ANSWER_END: usize = 1400;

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
        // A command that failed has an error too, and its report says more.
        match error.exists() && !report.0.contains("Exit Code: ") {
            true => Vec::new(),
            false => facts(tool, || report.content()),
        }
    }

    /// The files that an `@` names are pasted in after the user's words.
    fn typed_text<'a>(&self, prompt: &'a str) -> &'a str {
        let typed = prompt
            .split("--- Content from referenced files ---")
            .next()
            .unwrap_or(prompt);
        if ["System: ", "<state_snapshot>"]
            .iter()
            .any(|host| typed.starts_with(host))
        {
            ""
        } else {
            typed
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

/// `report` is what the model was told of a tool that ran.
pub(super) fn facts(tool: &ToolUse<'_>, report: impl FnOnce() -> String) -> Vec<Fact> {
    match tool.name {
        "replace" | "write_file" => tool.edited_file(&["file_path"]),
        "write_todos" => tools::todos(&tool.input.value()),
        "run_shell_command" if !tool.input.get("is_background").is_true() => outcome(&report())
            .map_or(Vec::new(), |(code, output)| {
                tool.ran(code, || output.to_owned())
            }),
        "ask_user" => {
            let report = report();
            let answers = Json(&report).get("answers").fields();
            let choice = |(index, question): (usize, Json<'_>)| {
                Some(Fact::choice(
                    &question.get("question").text()?,
                    &answers.get(&index.to_string()).text()?,
                ))
            };
            tool.input
                .get("questions")
                .items()
                .enumerate()
                .filter_map(choice)
                .collect()
        }
        "exit_plan_mode" => Vec::from_iter(plan_verdict(&report())),
        _ => Vec::new(),
    }
}

/// The plan lies in a file of Gemini CLI's own, which the report names.
fn plan_verdict(report: &str) -> Option<Fact> {
    if let Some(feedback) = between(
        report,
        "Plan rejected. User feedback: ",
        "\n\nThe plan is stored at",
    ) {
        return Some(Fact::Said(EntryKind::Refusal, feedback.to_owned()));
    }
    let (_, rest) = report.split_once("approved implementation plan is stored at: ")?;
    let path = Path::new(rest.lines().next()?.trim());
    let is_plan = path.is_absolute()
        && path.extension()? == "md"
        && path.components().any(|part| part.as_os_str() == "plans");
    Some(Fact::Said(
        EntryKind::Plan,
        side_file(is_plan.then_some(path)?)?,
    ))
}

/// The response is all of the turn's text, so the conclusion is at its end.
fn turn_end(response: Option<String>) -> Report {
    match response.as_deref().map(str::trim) {
        Some("[no response text]") => Report::cut_short(Turn::Interrupted),
        text => Report::answer(text.map(|text| clip::tail(text, MAX_ANSWER_END))),
    }
}

/// The output comes first, then a line for each thing that is worth a remark. Success is not.
fn outcome(report: &str) -> Option<(i64, &str)> {
    let report = report.trim_start_matches("<untrusted_context>\n");
    let mut output = report.trim_end_matches("\n</untrusted_context>");
    let mut code = 0;
    while let Some((before, last)) = output.rsplit_once('\n') {
        match last.split_once(": ") {
            Some(("Exit Code", number)) => {
                (code, output) = (number.parse().ok()?, before);
                break;
            }
            Some(("Signal", _)) => return None,
            Some(("Process Group PGID" | "Background PIDs", _)) => output = before,
            _ => break,
        }
    }
    Some((code, output.strip_prefix("Output: ")?))
}
