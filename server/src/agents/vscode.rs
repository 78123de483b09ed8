//! VS Code's chat, which runs Claude Code's hooks under `chat.useClaudeHooks`, whatever their matchers
//! say. It names a transcript in Copilot CLI's format, and its tools are its own.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use app::AgentKind;
use serde_json::json;

use super::hooks::{Hooks, Invocation, ToolUse};
use super::install::{Install, Setup};
use super::presence::Presence;
use super::transcripts::Transcripts;
use crate::facts::reading::Reading;
use crate::facts::{Fact, tools};
use crate::text::json::{Fields, Json};

pub struct VsCode;

impl Hooks for VsCode {
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact> {
        let edited = |path: Json<'_>| Some(tool.edited(&path.text()?));
        let items = |key| tool.input.get(key).items();
        match tool.name {
            "create_file"
            | "replace_string_in_file"
            | "insert_edit_into_file"
            | "edit_notebook_file" => tool.edited_file(&["filePath"]),
            "multi_replace_string_in_file" => items("replacements")
                .filter_map(|change| edited(change.get("filePath")))
                .collect(),
            "editFiles" => items("files").filter_map(edited).collect(),
            "apply_patch" => tool.patched(&tool.input.get("input").content()),
            "manage_todo_list" if tool.input.get("todoList").exists() => {
                let todos = items("todoList").map(|todo| {
                    let [title, status] = todo.pick(["title", "status"]).map(Json::content);
                    json!({ "content": title, "status": status.replace('-', "_") })
                });
                tools::todos(&json!({ "todos": Vec::from_iter(todos) }))
            }
            "run_in_terminal" if !tool.input.get("isBackground").is_true() => {
                let report = tool.result.content();
                let exit = report.rsplit_once("Command exited with code ");
                match exit.and_then(|(output, code)| Some((output, code.trim().parse().ok()?))) {
                    Some((output, code)) => tool.ran(code, || output.to_owned()),
                    None => tool.ran(0, || report),
                }
            }
            _ => Vec::new(),
        }
    }

    /// Its documentation spells the keys as Grok does, but not the events' names.
    fn ran_hook_of(&self, registered: &Invocation, payload: &Fields<'_>) -> bool {
        let is_set = |name| (registered.variable)(name).is_some();
        let is_its_own = || match payload.text(&["transcript_path", "transcriptPath"]) {
            Some(path) if path.to_lowercase().contains("copilot-chat") => true,
            _ if payload
                .get("hookEventName")
                .word()
                .starts_with(char::is_uppercase) =>
            {
                !is_set("GROK_HOOK_EVENT")
            }
            Some(_) => false,
            None => {
                is_set("VSCODE_PID")
                    && !is_set("COPILOT_PROJECT_DIR")
                    && !payload.first(&["hookEventName", "cursor_version"]).exists()
            }
        };
        registered.agent == AgentKind::Claude && payload.get("timestamp").exists() && is_its_own()
    }

    fn answer_delay(&self) -> Duration {
        Duration::from_millis(100)
    }
}

impl Transcripts for VsCode {
    fn read(&self, path: &Path, id: &str, part: Range<u64>, reading: &mut Reading) -> Option<u64> {
        super::of(AgentKind::Copilot).read(path, id, part, reading)
    }
}

impl Install for VsCode {
    fn setup(&self) -> &'static Setup {
        super::of(AgentKind::Claude).setup()
    }
}

impl Presence for VsCode {}

impl super::Adapter for VsCode {}
