//! The facts in a tool's input and result, which hooks and transcripts report in the same form.

use app::clues::Todo;
use serde_json::Value;

use super::{Fact, TodoState};

/// The paths that a Codex patch adds, changes, moves or deletes, as written in it.
pub fn patched_files(patch: &str) -> impl Iterator<Item = &str> {
    const MARKERS: [&str; 4] = [
        "*** Add File: ",
        "*** Update File: ",
        "*** Move to: ",
        "*** Delete File: ",
    ];
    patch
        .lines()
        .filter_map(|line| MARKERS.iter().find_map(|marker| line.strip_prefix(marker)))
        .map(str::trim)
}

/// Reads a whole list of to-dos, in any agent's spelling, or changes to merge by key.
pub fn todos(input: &Value) -> Vec<Fact> {
    let Some(items) = input["todos"].as_array().or(input["plan"].as_array()) else {
        return Vec::new();
    };
    let text = |item: &Value| {
        ["content", "description", "step"]
            .iter()
            .find_map(|key| item[key].as_str())
            .map(str::to_owned)
    };
    let state = |item: &Value| item["status"].as_str().map(TodoState::parse);
    let id = |item: &Value| item["id"].as_str().map(str::to_owned);
    if input["merge"] == true {
        let change = |item: &Value| {
            Some(Fact::TodoChanged {
                id: id(item)?,
                text: text(item),
                state: state(item),
            })
        };
        return items.iter().take(100).filter_map(change).collect();
    }
    let open = items
        .iter()
        .filter(|item| state(item) != Some(TodoState::Closed));
    let todo = |item: &Value| {
        Some(Todo {
            text: text(item)?,
            in_progress: state(item) == Some(TodoState::InProgress),
            id: id(item),
        })
    };
    vec![Fact::Todos(open.filter_map(todo).collect())]
}

/// Reads Claude Code's `TaskCreate` and `TaskUpdate`. A new task's key is in the tool's result.
pub fn task_change(input: &Value, result: &Value) -> Option<Fact> {
    let id = input["taskId"].as_str().or(result["task"]["id"].as_str())?;
    Some(Fact::TodoChanged {
        id: id.to_owned(),
        text: input["subject"].as_str().map(str::to_owned),
        state: input["status"].as_str().map(TodoState::parse),
    })
}
