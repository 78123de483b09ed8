//! Cursor's hooks. With its third-party setting on, it runs Claude Code's too.

use app::AgentKind;
use serde_json::{Value, json};

use super::Cursor;
use crate::agents::hooks::{
    Hooks, Invocation, Message, Moment, Payload, Report, ToolUse, usual_report, usual_session_id,
};
use crate::facts::{Fact, Turn};
use crate::text::json::Fields;

impl Hooks for Cursor {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        let was_cut_short = matches!(payload.get("status").word(), "aborted" | "error");
        match event {
            "beforesubmitprompt" => usual_report(self, "userpromptsubmit", payload),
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
            .text(&["conversation_id"])
            .or_else(|| usual_session_id(payload))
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
