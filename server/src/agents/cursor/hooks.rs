//! Cursor's hooks. With its third-party setting on, it runs Claude Code's too.

use app::AgentKind;
use serde_json::{Value, json};

use super::Cursor;
use crate::agents::hooks::{
    Hooks, Invocation, Message, Moment, Payload, Report, ToolUse, usual_report, usual_session_id,
};
use crate::agents::host_text::{images_in, with_images};
use crate::facts::{Fact, Turn};
use crate::text::json::{Fields, Json};

pub(super) const SHELL_TOOL: &str = "Shell";

impl Hooks for Cursor {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        let was_cut_short = matches!(payload.get("status").word(), "aborted" | "error");
        match event {
            "beforesubmitprompt" => {
                let images = images_in(payload.get("attachments"));
                let prompt = with_images(&payload.get("prompt").content(), images);
                Some(Report::prompt(Some(prompt)))
            }
            "aftershellexecution" => {
                let (command, output) = (payload.text(&["command"])?, payload.get("output"));
                let failure = Fact::of_output(command, || output.content());
                Some(Report::work(Vec::from_iter(failure)))
            }
            "posttooluse" | "posttoolusefailure"
                if payload.get("tool_name").word() == SHELL_TOOL =>
            {
                Some(Report::work(Vec::from_iter(command_outcome(payload))))
            }
            "afterfileedit" => {
                let tool = ToolUse {
                    cwd: payload.cwd,
                    ..ToolUse::default()
                };
                let edit = payload.text(&["file_path"]).map(|path| tool.edited(&path));
                Some(Report::work(Vec::from_iter(edit)))
            }
            "stop" if was_cut_short => Some(Report::cut_short(Turn::Interrupted)),
            "afteragentresponse" => Some(Report::answer(payload.text(&["text"]))),
            _ => usual_report(self, event, payload),
        }
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        crate::agents::of(AgentKind::Claude).tool_facts(tool)
    }

    fn ran_hook_of(&self, registered: &Invocation, payload: &Fields<'_>) -> bool {
        registered.agent == AgentKind::Claude && payload.get("cursor_version").exists()
    }

    fn session_id(&self, payload: &Fields<'_>) -> Option<String> {
        payload
            .text(&["parent_conversation_id", "conversation_id"])
            .or_else(|| usual_session_id(payload))
    }

    fn is_subagent(&self, payload: &Fields<'_>) -> bool {
        let keys = [
            "parent_conversation_id",
            "parent_tool_call_id",
            "subagent_id",
        ];
        payload.first(&keys).is_truthy()
    }

    /// User hooks run in Cursor's own settings folder, and it writes a drive as `/c:/`.
    fn folders(&self, payload: &Fields<'_>) -> Vec<String> {
        let root = payload
            .get("workspace_roots")
            .items()
            .next()
            .and_then(|root| root.text());
        let on_drive = root
            .as_deref()
            .and_then(|root| root.get(1..))
            .filter(|rest| rest.get(1..2) == Some(":"));
        let on_drive = on_drive.map(str::to_owned);
        [root, on_drive, payload.text(&["cwd"])]
            .into_iter()
            .flatten()
            .collect()
    }

    fn reports_twice(&self) -> bool {
        true
    }

    fn reply(&self, moment: &Moment, message: Option<Message>) -> Value {
        let mut reply = match moment {
            Moment::Prompt => json!({ "continue": true }),
            _ => json!({}),
        };
        if let Some(message) = message.filter(|message| !message.context.is_empty()) {
            reply["additional_context"] = message.context.into();
        }
        reply
    }
}

/// None for a command that was stopped or refused, or still runs.
fn command_outcome(payload: &Fields<'_>) -> Option<Fact> {
    let command = payload.get("tool_input").get("command").text()?;
    if let Some(error) = payload.get("error_message").text() {
        let has_run = matches!(payload.get("failure_type").word(), "" | "error")
            && !payload.get("is_interrupt").is_true();
        let (first_line, rest) = error.split_once('\n').unwrap_or((&error, ""));
        let code = first_line.to_lowercase();
        let code = code
            .rsplit_once("exit code")
            .map(|(_, code)| code.trim_matches([' ', ':', '.']));
        let (code, output) = match code.and_then(|code| code.parse().ok()) {
            Some(code) => (code, rest),
            None => (1, &*error),
        };
        return Fact::of_command(command, code, || output.to_owned()).filter(|_| has_run);
    }
    // The result is JSON inside a string.
    let result = payload.get("tool_output");
    let result = result.text().unwrap_or_else(|| result.0.to_owned());
    let [code, texts @ ..] = Json(&result).pick(["exitCode", "output", "stdout", "stderr"]);
    Fact::of_command(command, code.number()?, || {
        texts.map(Json::content).join("\n")
    })
}
