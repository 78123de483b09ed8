//! Kimi Code's hooks, and its tools.

use std::path::PathBuf;
use std::time::Duration;

use app::story::EntryKind;
use serde_json::{Value, json};

use super::Kimi;
use super::transcripts::WIRE;
use crate::agents::hooks::{
    Hooks, Invocation, Message, Moment, Payload, Report, ToolUse, usual_report,
};
use crate::agents::provider_error::turn_after;
use crate::facts::{Fact, tools};
use crate::text::json::{Fields, Json};

impl Hooks for Kimi {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        Some(match event {
            "userpromptsubmit" => Report::prompt(Some(payload.get("prompt").content())),
            "stopfailure" => {
                Report::cut_short(turn_after(None, &payload.get("error_message").content()))
            }
            "postcompact" => return usual_report(self, "precompact", payload),
            _ => return usual_report(self, event, payload),
        })
    }

    /// A tool's result is the text that the model was given.
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        let output = tool.result.content();
        match (tool.name, tool.error) {
            ("Bash", Some(error)) => {
                let exit = error.rsplit_once("Command failed with exit code: ");
                let exit = exit.and_then(|(output, rest)| {
                    Some((output, rest.split('.').next()?.parse().ok()?))
                });
                exit.map_or(Vec::new(), |(output, code)| {
                    tool.ran(code, || output.into())
                })
            }
            (_, Some(_)) => Vec::new(),
            // One that has moved to the background has not passed.
            ("Bash", _) if tool.result.exists() && !output.contains("task_id: ") => {
                tool.ran(0, || output)
            }
            ("Write" | "Edit", _) => tool.edited_file(&["path"]),
            ("TodoList", _) => tools::todos(&tool.input.value()),
            ("AskUserQuestion", _) => (Json(&output).get("answers").entries())
                .map(|(question, answer)| Fact::choice(&question, &answer.content()))
                .collect(),
            ("ExitPlanMode", _) => {
                let plan = output.split_once("## Approved Plan:\n");
                Vec::from_iter(plan.map(|(_, plan)| Fact::Said(EntryKind::Plan, plan.into())))
            }
            _ => Vec::new(),
        }
    }

    fn mixes_in_side_chats(&self) -> bool {
        true
    }

    fn transcript_path(&self, payload: &Fields<'_>, invocation: &Invocation) -> Option<String> {
        let moved = (invocation.variable)("KIMI_CODE_HOME").map(PathBuf::from);
        let home = moved.or_else(|| Some(invocation.home.as_ref()?.join(".kimi-code")))?;
        let id = self.session_id(payload)?;
        let projects = home.join("sessions").read_dir().ok()?.flatten();
        let mut sessions = projects.map(|project| project.path().join(&id));
        let mut path = sessions.find(|session| session.is_dir())?;
        path.extend(WIRE);
        path.into_os_string().into_string().ok()
    }

    fn answer_delay(&self) -> Duration {
        Duration::from_millis(300)
    }

    fn shows_reply(&self, moment: &Moment) -> bool {
        *moment == Moment::Prompt
    }

    fn prints_replies(&self) -> bool {
        true
    }

    fn shows_empty_reply(&self) -> bool {
        true
    }

    fn reply(&self, _: &Moment, message: Option<Message>) -> Value {
        let message = message.filter(|message| !message.context.is_empty());
        message.map_or(json!({}), |message| json!({ "message": message.context }))
    }
}
