//! Copilot CLI's hooks, and its tools.

use std::path::PathBuf;
use std::time::Duration;

use app::AgentKind;
use serde_json::{Value, json};

use super::Copilot;
use super::transcripts::SESSIONS;
use crate::agents::hooks::{
    Hooks, Invocation, Message, Moment, Payload, Report, ToolUse, usual_report,
};
use crate::agents::provider_error::turn_after;
use crate::facts::{Fact, Turn};
use crate::text::json::{Fields, Json};

pub(super) const EDIT_TOOLS: [&str; 2] = ["edit", "create"];
pub(super) const PATCH_TOOL: &str = "apply_patch";
pub(super) const SHELL_TOOLS: [&str; 2] = ["bash", "powershell"];

impl Hooks for Copilot {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        // A project's hook for Claude Code. Relay's own entry reports the same event.
        if payload.get("hook_event_name").exists() {
            return None;
        }
        match event {
            "userpromptsubmitted" => usual_report(self, "userpromptsubmit", payload),
            "posttooluse" => {
                let [outcome, report] = payload
                    .get("toolResult")
                    .pick(["resultType", "textResultForLlm"]);
                let facts = self.tool_facts(&ToolUse {
                    name: payload.get("toolName").word(),
                    input: payload.get("toolArgs"),
                    result: report,
                    error: None,
                    cwd: payload.cwd,
                });
                Some(Report::work(if outcome.word() == "success" {
                    facts
                } else {
                    Vec::new()
                }))
            }
            "agentstop" => Some(Report::answer(None)),
            // It comes for each try, and nothing follows the last. The transcript has other errors.
            "erroroccurred" if payload.get("errorContext").word() == "model_call" => {
                let turn = turn_after(None, &payload.get("error").get("message").content());
                (turn != Turn::Interrupted).then(|| Report::cut_short(turn))
            }
            _ => usual_report(self, event, payload),
        }
    }

    /// A tool's result is the text that the model got.
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        if EDIT_TOOLS.contains(&tool.name) {
            tool.edited_file(&["path"])
        } else if tool.name == PATCH_TOOL {
            tool.patched(&patch_in(tool.input))
        } else if SHELL_TOOLS.contains(&tool.name) {
            exit_in(&tool.result.content()).map_or(Vec::new(), |(code, output)| {
                tool.ran(code, || output.to_owned())
            })
        } else {
            Vec::new()
        }
    }

    /// There its payload is Claude Code's, with a `timestamp`.
    fn ran_hook_of(&self, registered: &Invocation, payload: &Fields<'_>) -> bool {
        let is_copilots = (registered.variable)("COPILOT_PROJECT_DIR").is_some()
            || !payload
                .first(&["transcript_path", "hookEventName", "cursor_version"])
                .exists();
        registered.agent == AgentKind::Claude && payload.get("timestamp").exists() && is_copilots
    }

    fn session_id(&self, payload: &Fields<'_>) -> Option<String> {
        payload.text(&["parentAgentId", "sessionId"])
    }

    fn launch_folder_variable(&self) -> Option<&'static str> {
        Some("COPILOT_PROJECT_DIR")
    }

    fn is_subagent(&self, payload: &Fields<'_>) -> bool {
        payload.get("parentAgentId").is_truthy()
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &["system_reminder", "system_notification", "current_datetime"]
    }

    /// Only two events name it.
    fn transcript_path(&self, payload: &Fields<'_>, invocation: &Invocation) -> Option<String> {
        payload.text(&["transcriptPath"]).or_else(|| {
            let is_plain = |id: &String| {
                id.chars()
                    .all(|character| character.is_ascii_alphanumeric() || character == '-')
            };
            let id = self.session_id(payload).filter(is_plain)?;
            let usual = || {
                Some(
                    invocation
                        .home
                        .as_ref()?
                        .join(AgentKind::Copilot.agent().folder),
                )
            };
            let settings = (invocation.variable)("COPILOT_HOME")
                .map(PathBuf::from)
                .or_else(usual)?;
            let path = settings.join(SESSIONS).join(id).join("events.jsonl");
            path.into_os_string().into_string().ok()
        })
    }

    fn answer_delay(&self) -> Duration {
        Duration::from_millis(400)
    }

    /// It ignores the nested form, and has no way to tell the user.
    fn reply(&self, _: &Moment, message: Option<Message>) -> Value {
        match message
            .map(|message| message.context)
            .filter(|context| !context.is_empty())
        {
            Some(context) => json!({ "additionalContext": context }),
            None => json!({}),
        }
    }
}

/// The patch is the whole input, unless the model has to call tools with an object.
pub(super) fn patch_in(input: Json<'_>) -> String {
    input
        .text()
        .or_else(|| input.fields().text(&["input", "patch"]))
        .unwrap_or_default()
}

/// The last line is `<shellId: 0 completed with exit code 3>`, unless the command is still running.
fn exit_in(report: &str) -> Option<(i64, &str)> {
    let (output, remark) = report.trim_end().strip_suffix('>')?.rsplit_once('<')?;
    Some((
        remark.rsplit_once("with exit code ")?.1.parse().ok()?,
        output,
    ))
}
