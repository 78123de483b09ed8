//! A made-up transcript, with the hooks that go with it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Sandbox, write_file};

/// A Claude Code session that its hooks have reported.
pub struct Conversation<'a> {
    sandbox: &'a Sandbox,
    id: &'a str,
    pub path: PathBuf,
    pub records: Vec<Value>,
    /// The index of the record that the next one follows.
    pub tip: Option<usize>,
}

impl<'a> Conversation<'a> {
    pub fn new(sandbox: &'a Sandbox, id: &'a str) -> Self {
        let folder = sandbox.home.join(".claude/projects/shop");
        Self::in_folder(sandbox, id, &folder)
    }

    pub fn in_folder(sandbox: &'a Sandbox, id: &'a str, folder: &Path) -> Self {
        Self {
            sandbox,
            id,
            path: folder.join(format!("{id}.jsonl")),
            records: Vec::new(),
            tip: None,
        }
    }

    pub fn add(&mut self, role: &str, message: Value) {
        let parent = self.tip.replace(self.records.len());
        let parent = parent.map(|index| self.records[index]["uuid"].clone());
        let now = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true);
        self.records.push(json!({
            "type": role, "uuid": format!("{}-{}", self.id, self.records.len()), "parentUuid": parent,
            "sessionId": self.id, "cwd": self.sandbox.project, "timestamp": now, "message": message,
        }));
        self.write();
    }

    pub fn append(&mut self, record: Value) {
        self.records.push(record);
        self.write();
    }

    fn write(&self) {
        let lines = self.records.iter().map(|record| format!("{record}\n"));
        write_file(&self.path, String::from_iter(lines));
    }

    pub fn hook(&self, event: &str, mut fields: Value) {
        fields["transcript_path"] = json!(self.path);
        self.sandbox.hook("claude", self.id, event, fields);
    }

    /// The narration is in no story once the turn has its answer.
    pub fn turn(&mut self, request: &str, narration: &str, answer: &str) {
        self.hook("UserPromptSubmit", json!({ "prompt": request }));
        self.add("user", json!({ "role": "user", "content": request }));
        let call = format!("call-{}", self.records.len());
        let edit = json!({ "type": "tool_use", "id": call, "name": "Edit", "input": { "file_path": "cart.js" } });
        let text = |text: &str| json!({ "type": "text", "text": text });
        self.add("assistant", json!({ "role": "assistant", "content": [text(narration), edit], "stop_reason": "tool_use" }));
        let result = json!({ "type": "tool_result", "tool_use_id": call, "content": "Printed by a tool: walrus" });
        self.add("user", json!({ "role": "user", "content": [result] }));
        self.add(
            "assistant",
            json!({ "role": "assistant", "content": [text(answer)], "stop_reason": "end_turn" }),
        );
        self.hook("Stop", json!({ "last_assistant_message": answer }));
    }
}
