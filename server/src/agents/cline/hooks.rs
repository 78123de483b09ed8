//! The events that `plugin.js` forwards, and Cline's tools.

use super::Cline;
use super::transcripts::{MESSAGES, sessions_folder};
use crate::agents::hooks::{Hooks, Invocation, Moment, Payload, Report, ToolUse, usual_report};
use crate::agents::provider_error::turn_after;
use crate::facts::Fact;
use crate::text::json::{Fields, Json};

impl Hooks for Cline {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        Some(match event {
            "stop" => Report::answer(
                payload
                    .text(&["answer"])
                    .map(|text| submitted(&text).unwrap_or(text)),
            ),
            "stopfailure" => Report::cut_short(turn_after(None, &payload.get("error").content())),
            "postcompact" => Report::compaction(None, payload.text(&["summary"])),
            _ => return usual_report(self, event, payload),
        })
    }

    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        // A transcript has an object as its text.
        let text = tool.result.text();
        let result = text.as_deref().map_or(tool.result, Json);
        match tool.name {
            "run_commands" => result.items().filter_map(outcome).collect(),
            "ask_question" => {
                let question = tool.input.get("question").content();
                Vec::from_iter(text.map(|answer| Fact::choice(&question, &answer)))
            }
            _ if !result.get("success").is_true() => Vec::new(),
            "editor" => tool.edited_file(&["path"]),
            "apply_patch" => {
                let patch = tool.input.text().or(tool.input.get("input").text());
                tool.patched(&patch.unwrap_or_default())
            }
            _ => Vec::new(),
        }
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &["mode_notice"]
    }

    fn typed_text<'a>(&self, prompt: &'a str) -> &'a str {
        let inside = |(opening, closing)| {
            let (_, rest) = prompt.split_once(opening)?;
            Some(rest.split_once('>')?.1.rsplit_once(closing)?.0)
        };
        let wrappers = [
            ("<user_command ", "</user_command>"),
            ("<user_input ", "</user_input>"),
        ];
        let bare = if prompt.starts_with("[SYSTEM]") {
            ""
        } else {
            prompt
        };
        wrappers.into_iter().find_map(inside).unwrap_or(bare)
    }

    fn transcript_path(&self, payload: &Fields<'_>, invocation: &Invocation) -> Option<String> {
        let moved = (invocation.variable)("CLINE_DIR").map(Into::into);
        let settings = moved.or_else(|| Some(invocation.home.as_ref()?.join(".cline")))?;
        let (folder, id) = (
            sessions_folder(&settings, invocation.variable),
            self.session_id(payload)?,
        );
        let path = folder.join(&id).join(id + MESSAGES);
        path.into_os_string().into_string().ok()
    }

    fn shows_reply(&self, moment: &Moment) -> bool {
        matches!(
            moment,
            Moment::Start(_) | Moment::Prompt | Moment::Compaction { .. }
        )
    }
}

/// A headless run gives its answer through a tool.
pub(super) fn submitted(result: &str) -> Option<String> {
    let (_, answer) = result
        .strip_prefix("Submission recorded")?
        .split_once(": ")?;
    Some(answer.to_owned())
}

/// A command that timed out or was cancelled has no exit code.
fn outcome(ran: Json<'_>) -> Option<Fact> {
    let [command, output, error, success] = ran.pick(["query", "result", "error", "success"]);
    let code = match success.is_true() {
        true => 0,
        false => error
            .word()
            .strip_prefix("Command exited with code ")?
            .parse()
            .ok()?,
    };
    Fact::of_command(command.text()?, code, || {
        output
            .content()
            .replacen(&format!("[{}]", error.word()), "", 1)
    })
}
