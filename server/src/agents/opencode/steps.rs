//! What one of OpenCode's messages says, and when each thing in it became final.

use std::path::Path;

use app::story::EntryKind;
use serde_json::json;

use super::OPENCODE;
use super::hooks::{turn_ended_by, typed};
use crate::agents::hooks::{Hooks, ToolUse};
use crate::agents::transcripts::side_file;
use crate::facts::reading::{Reading, between, key};
use crate::facts::{Fact, Turn};
use crate::text::json::Json;

/// The fields that the major versions name differently.
pub struct Paths {
    model: &'static str,
    tool_name: &'static str,
    tool_end: &'static str,
}

pub const VERSION_1: Paths = Paths {
    model: "modelID",
    tool_name: "tool",
    tool_end: "state.time.end",
};

pub const VERSION_2: Paths = Paths {
    model: "model.id",
    tool_name: "name",
    tool_end: "time.completed",
};

pub enum Step {
    /// With the [`key`] of its message.
    Prompt(u32, String),
    Started {
        model: String,
    },
    Narration(String),
    Fact(Fact),
    Ended(Turn),
}

impl Step {
    pub fn apply(self, reading: &mut Reading) {
        match self {
            Self::Prompt(message, text) => {
                reading.mark_turn([message, 0, 0]);
                reading.request(&text);
            }
            Self::Started { model } => {
                reading.working();
                reading.model(Json(&model));
            }
            Self::Narration(text) => reading.narrate(text),
            Self::Fact(fact) => reading.push(fact),
            Self::Ended(turn) => reading.end_turn(turn),
        }
    }
}

pub struct Message<'a> {
    pub id: &'a str,
    /// Empty where only the data says it.
    pub role: &'a str,
    pub created_at: u64,
    pub updated_at: u64,
    pub data: Json<'a>,
    pub parts: Vec<Json<'a>>,
}

impl Message<'_> {
    pub fn add_steps(self, paths: &Paths, folder: &str, steps: &mut Vec<(u64, Step)>) {
        let (at, data) = (self.created_at, self.data);
        let prompt = |text: Option<String>| Step::Prompt(key(self.id), text.unwrap_or_default());
        let own_role = || data.get("role").word();
        match self.role {
            "assistant" => self.add_agent_steps(paths, steps),
            "" if own_role() == "assistant" => self.add_agent_steps(paths, steps),
            // It has no step while its parts are yet to be written.
            "" if own_role() == "user" => {
                steps.extend(
                    self.parts
                        .first()
                        .map(|first| match approved_plan(*first, folder) {
                            Some(plan) => (at, Step::Fact(Fact::Said(EntryKind::Plan, plan))),
                            None => (at, prompt(typed(self.parts.iter().copied()))),
                        }),
                )
            }
            "user" => steps.push((at, prompt(typed([data].into_iter())))),
            "compaction" if data.get("status").word() == "completed" => {
                let recap = Fact::Said(EntryKind::Recap, data.get("summary").content());
                steps.push((self.updated_at.max(at), Step::Fact(recap)));
            }
            // A turn may fail before the agent has a message.
            "idle" if data.get("error").exists() => {
                steps.push((
                    at,
                    Step::Ended(turn_ended_by(data.get("error"), self.time())),
                ));
            }
            _ => {}
        }
    }

    fn time(&self) -> Option<chrono::DateTime<chrono::Utc>> {
        chrono::DateTime::from_timestamp_millis(self.created_at as i64)
    }

    fn add_agent_steps(&self, paths: &Paths, steps: &mut Vec<(u64, Step)>) {
        let [
            model,
            is_summary,
            streamed_at,
            completed_at,
            finish,
            error,
            cwd,
            content,
        ] = self.data.pick([
            paths.model,
            "summary",
            "time.streamed",
            "time.completed",
            "finish",
            "error",
            "path.cwd",
            "content",
        ]);
        let millis =
            |time: Json<'_>| Some(u64::try_from(time.number()?).ok()?.max(self.created_at));
        if !is_summary.is_true() {
            let model = model.0.to_owned();
            steps.push((self.created_at, Step::Started { model }));
        }
        let inside = content.items().filter(|_| self.parts.is_empty());
        let mut has_tools = false;
        for part in self.parts.iter().copied().chain(inside) {
            let [kind, text, text_end, tool_end] =
                part.pick(["type", "text", "time.end", paths.tool_end]);
            has_tools |= kind.word() == "tool";
            let end = match kind.word() {
                "tool" => millis(tool_end),
                _ => millis(text_end).or(millis(streamed_at)),
            };
            let Some(at) = end.or(millis(completed_at)) else {
                continue;
            };
            match kind.word() {
                "text" if is_summary.is_true() => {
                    steps.push((at, Step::Fact(Fact::Said(EntryKind::Recap, text.content()))))
                }
                "text" => steps.push((at, Step::Narration(text.content()))),
                "tool" => {
                    let facts = tool_facts(part, paths, &cwd.content()).into_iter();
                    steps.extend(facts.map(|fact| (at, Step::Fact(fact))));
                }
                _ => {}
            }
        }
        // Some providers say "stop" after a tool call too, and OpenCode goes on.
        let is_last =
            matches!(finish.word(), "stop" | "length") && !has_tools && !is_summary.is_true();
        let ending = match error.exists() {
            true => Some(turn_ended_by(error, self.time())),
            false => is_last.then_some(Turn::Finished),
        };
        steps.extend(millis(completed_at).zip(ending.map(Step::Ended)));
    }
}

fn tool_facts(part: Json<'_>, paths: &Paths, cwd: &str) -> Vec<Fact> {
    let [name, status, input, metadata, content, error] = part.pick([
        paths.tool_name,
        "state.status",
        "state.input",
        "state.metadata",
        "state.content",
        "state.error",
    ]);
    let error = match status.word() {
        "completed" => None,
        "error" => Some(error.content()),
        _ => return Vec::new(),
    };
    // Version 2 has a command's output only in what the model was told.
    let ran = (name.word() == "shell").then(|| {
        let output = content.items().next().unwrap_or_default().get("text");
        json!({ "exit": metadata.get("exit").number(), "output": output.text() }).to_string()
    });
    OPENCODE.tool_facts(&ToolUse {
        name: name.word(),
        input,
        result: ran.as_deref().map_or(metadata, Json),
        error: error.as_deref(),
        cwd,
    })
}

/// Version 1 opens a message with this once the user agrees. The path is from the worktree's top.
fn approved_plan(part: Json<'_>, folder: &str) -> Option<String> {
    let [text, synthetic] = part.pick(["text", "synthetic"]);
    let text = text
        .text()
        .filter(|text| synthetic.is_true() && text.starts_with("The plan at "))?;
    let path = Path::new(between(&text, "The plan at ", " has been approved")?);
    let is_plan = path.extension()? == "md" && path.parent()?.ends_with("plans");
    let mut tops = Path::new(folder).ancestors().filter(|_| is_plan);
    tops.find_map(|top| side_file(&top.join(path)))
}
