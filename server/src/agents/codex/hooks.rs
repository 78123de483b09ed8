//! Codex's hooks, and its tools.

use super::Codex;
use crate::agents::hooks::{Hooks, ToolUse};
use crate::facts::{Fact, tools};
use crate::text::json::{Fields, Json};

pub(super) const QUESTION_TOOL: &str = "request_user_input";
const EDITOR_OPENINGS: [&str; 2] = [
    "# Context from my IDE setup",
    "# Files mentioned by the user",
];
const REQUEST_HEADINGS: [&str; 2] = ["## My request for Codex:", "## My request:"];
const FRESH_CONTEXT_OPENING: &str = "A previous agent produced the plan below";
const APP_PLAN_OPENING: &str = "PLEASE IMPLEMENT THIS PLAN:";

impl Hooks for Codex {
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        match tool.name {
            "apply_patch" => tool.patched(&tool.input.get("command").content()),
            "update_plan" => tools::todos(&tool.input.value()),
            QUESTION_TOOL => choices(tool.input, Json(&tool.result.content())),
            _ => Vec::new(),
        }
    }

    /// The editor extension puts the open files and the selection ahead of the user's words. Those
    /// may hold such a heading too, so the last one counts.
    fn typed_text<'a>(&self, prompt: &'a str) -> &'a str {
        let is_wrapped = prompt.trim_start().starts_with('#')
            || EDITOR_OPENINGS
                .iter()
                .any(|opening| prompt.contains(opening));
        let starts = REQUEST_HEADINGS
            .iter()
            .filter_map(|heading| Some(prompt.rfind(heading)? + heading.len()));
        &prompt[starts.max().filter(|_| is_wrapped).unwrap_or(0)..]
    }

    fn accepted_plan<'a>(&self, prompt: &'a str) -> Option<&'a str> {
        let after_remark = || {
            prompt
                .strip_prefix(FRESH_CONTEXT_OPENING)?
                .split_once("\n\n")
        };
        let plan = prompt.strip_prefix(APP_PLAN_OPENING).map(str::trim_start);
        plan.or_else(|| Some(after_remark()?.1))
    }

    /// The desktop app's own threads keep no transcript. Nor does `exec --ephemeral`.
    fn may_be_hidden(&self, payload: &Fields<'_>) -> bool {
        payload.get("transcript_path").0 == "null"
    }

    fn host_tags(&self) -> &'static [&'static str] {
        &[
            "environment_context",
            "user_instructions",
            "subagent_notification",
            "turn_aborted",
            "user_shell_command",
            "hook_prompt",
            "codex_internal_context",
            "codex_delegation",
            "goal_context",
            "in-app-browser-context",
            "recommended_plugins",
        ]
    }
}

pub(super) fn choices(input: Json<'_>, result: Json<'_>) -> Vec<Fact> {
    let answers = result.get("answers").fields();
    let choice = |question: Json<'_>| {
        let [id, asked] = question.pick(["id", "question"]);
        let chosen: Vec<String> = answers
            .get(id.word())
            .get("answers")
            .items()
            .filter_map(Json::text)
            .collect();
        (!chosen.is_empty()).then(|| Fact::choice(&asked.content(), &chosen.join(", ")))
    };
    input.get("questions").items().filter_map(choice).collect()
}
