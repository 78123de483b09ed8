//! The events that `plugin.js` forwards, and OpenCode's tools.

use app::story::EntryKind;
use chrono::DateTime;

use super::OpenCode;
use crate::agents::database::keep_open_for_hook;
use crate::agents::hooks::{Hooks, Invocation, Moment, Payload, Report, StartedBy, ToolUse};
use crate::agents::provider_error::{ProviderError, turn_after};
use crate::facts::{Fact, Turn, tools};
use crate::text::json::{Fields, Json};

const REFUSAL: &str =
    "The user rejected permission to use this specific tool call with the following feedback: ";
/// Any other tool words its own errors, which could pass for a refusal.
const ASK_PERMISSION: [&str; 9] = [
    "bash",
    "edit",
    "write",
    "apply_patch",
    "read",
    "glob",
    "grep",
    "webfetch",
    "task",
];
const NOTICE_HEADINGS: [&str; 4] = [
    "[SYSTEM DIRECTIVE",
    "[SYSTEM REMINDER",
    "[BACKGROUND TASK",
    "[ALL BACKGROUND TASKS",
];

impl Hooks for OpenCode {
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        Some(match event {
            "session.created" => Report::bare(Moment::Start(StartedBy::New)),
            "session.resumed" => Report::bare(Moment::Start(StartedBy::Resumed)),
            "session.continued" => Report::bare(Moment::Start(StartedBy::Compacted)),
            "chat.message" => match typed(payload.get("parts").items()) {
                Some(text) => Report::prompt(Some(text)),
                None => Report::work(Vec::new()),
            },
            "tool.execute.after" => Report::work(self.tool_facts(&ToolUse {
                name: payload.get("tool").word(),
                input: payload.get("input"),
                result: payload.get("metadata"),
                error: None,
                cwd: payload.cwd,
            })),
            "session.idle" => match payload.text(&["answer"]) {
                // It also comes after an error, twice.
                None => Report::bare(Moment::TurnEnd),
                answer => Report::answer(answer),
            },
            "session.status" => Report::cut_short(limit_in(payload.get("status"))?),
            // Giving up on the wait for a limit does not lift it.
            "session.error" => {
                Report::cut_short(limit_in(payload.get("status")).unwrap_or_else(|| {
                    turn_ended_by(payload.get("error"), Some(chrono::Utc::now()))
                }))
            }
            "session.compacted" => Report::compaction(None, payload.text(&["answer"])),
            "dispose" => Report::bare(Moment::End { reason: None }),
            _ => return None,
        })
    }

    /// A tool's result is its `metadata`.
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        if let Some(error) = tool.error {
            let words = error.trim_start_matches("Error: ").strip_prefix(REFUSAL);
            let words = words.filter(|_| ASK_PERMISSION.contains(&tool.name));
            return Vec::from_iter(
                words.map(|words| Fact::Said(EntryKind::Refusal, words.to_owned())),
            );
        }
        match tool.name {
            "edit" | "write" => tool.edited_file(&["filePath", "path"]),
            "apply_patch" | "patch" => tool.patched(&tool.input.get("patchText").content()),
            "bash" | "shell" => {
                let [exit, output] = tool.result.pick(["exit", "output"]);
                exit.number()
                    .map_or(Vec::new(), |code| tool.ran(code, || output.content()))
            }
            "todowrite" => tools::todos(&tool.input.value()),
            "question" => {
                let choice = |(question, answer): (Json<'_>, Json<'_>)| {
                    let chosen = Vec::from_iter(answer.items().filter_map(Json::text)).join(", ");
                    let question = question.get("question").content();
                    (!chosen.is_empty()).then(|| Fact::choice(&question, &chosen))
                };
                let questions = tool.input.get("questions").items();
                questions
                    .zip(tool.result.get("answers").items())
                    .filter_map(choice)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn session_id(&self, payload: &Fields<'_>) -> Option<String> {
        payload.text(&["sessionID"])
    }

    fn folders(&self, payload: &Fields<'_>) -> Vec<String> {
        Vec::from_iter(payload.text(&["directory"]))
    }

    fn transcript_path(&self, payload: &Fields<'_>, invocation: &Invocation) -> Option<String> {
        keep_open_for_hook();
        let path = self.database_of(&self.session_id(payload)?, invocation)?;
        path.into_os_string().into_string().ok()
    }
}

/// The text of a message's parts. Attached files and Relay's own replies are synthetic. None for
/// a message that another plugin has sent in the user's role.
pub(super) fn typed<'a>(parts: impl Iterator<Item = Json<'a>>) -> Option<String> {
    let texts = parts.filter_map(|part| {
        let [kind, text, synthetic, ignored] = part.pick(["type", "text", "synthetic", "ignored"]);
        text.text().filter(|_| {
            matches!(kind.word(), "text" | "") && !synthetic.is_true() && !ignored.is_true()
        })
    });
    let (notices, words): (Vec<_>, Vec<_>) = texts
        .map(unquoted)
        .map(without_preamble)
        .partition(|text| is_notice(text));
    (notices.is_empty() || !words.is_empty()).then(|| words.join("\n"))
}

/// A plugin may put instructions and a rule ahead of the user's words, under a heading such as
/// `[search-mode]` or inside `<ultrawork-mode>`.
fn without_preamble(text: String) -> String {
    let heading = text.lines().next().unwrap_or_default();
    let preamble_ends = match heading.strip_prefix('<') {
        Some(tag) if tag.ends_with("-mode>") => text.find(&format!("</{tag}")),
        _ => (heading.starts_with('[') && heading.ends_with("-mode]")).then_some(0),
    };
    match preamble_ends.and_then(|at| text[at..].split_once("\n---\n\n")) {
        Some((_, words)) => without_preamble(words.trim_start_matches(['\n', '-']).to_owned()),
        None => text,
    }
}

/// Plugins sign theirs with a comment on the last line, or open them with a heading in capitals.
fn is_notice(text: &str) -> bool {
    let last = text.trim_end().lines().next_back().unwrap_or_default();
    (last.starts_with("<!--") && last.contains("_INTERNAL_") && last.ends_with("-->"))
        || NOTICE_HEADINGS
            .iter()
            .any(|heading| text.trim_start().starts_with(heading))
}

/// `opencode run` puts quotes around an argument that has a space.
fn unquoted(text: String) -> String {
    let inside = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    match inside.filter(|inside| inside.contains(' ') && !inside.replace("\\\"", "").contains('"'))
    {
        Some(inside) => inside.replace("\\\"", "\""),
        None => text,
    }
}

pub(super) fn turn_ended_by(error: Json<'_>, at: Option<DateTime<chrono::Utc>>) -> Turn {
    let [status, message, body] = match error.get("data") {
        data if data.exists() => data.pick(["statusCode", "message", "responseBody"]),
        _ => error.pick(["status", "message", "response.body"]),
    };
    ProviderError::new(
        status.number(),
        &format!("{} {}", message.content(), body.content()),
        at,
    )
    .turn()
}

/// Told to retry in an hour, OpenCode waits, and reports nothing but this.
fn limit_in(retry: Json<'_>) -> Option<Turn> {
    let [kind, message, reason, next] = retry.pick(["type", "message", "action.reason", "next"]);
    let is_limit = reason.word().ends_with("_limit")
        || kind.word() == "provider.quota"
        || turn_after(None, &message.content()) != Turn::Interrupted;
    // Without a time from the provider, the next try is seconds away and says nothing of the reset.
    let soon = chrono::Utc::now() + chrono::TimeDelta::minutes(1);
    let next = next.number().and_then(DateTime::from_timestamp_millis);
    let resets_at = next.filter(|next| (soon..soon + chrono::TimeDelta::days(366)).contains(next));
    is_limit.then(|| Turn::Limit {
        resets_at: resets_at.map(Into::into),
    })
}
