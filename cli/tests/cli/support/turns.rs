//! The steps of an agent's work, and what Relay makes of them.

use serde_json::{Value, json};

use super::Sandbox;

impl Sandbox {
    /// Goes on in another folder.
    pub fn enter(&mut self, name: &str) {
        self.project = self.root.join(name);
        std::fs::create_dir_all(&self.project).unwrap();
    }

    /// Whatever it prints, also when it fails.
    pub fn git(&self, line: &str) -> String {
        let mut git = self.program("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "core.quotePath=false",
        ]);
        String::from_utf8_lossy(&git.args(line.split(' ')).output().unwrap().stdout).into_owned()
    }

    pub fn answer(&self, alias: &str, id: &str, text: &str) {
        self.hook(alias, id, "Stop", json!({ "last_assistant_message": text }));
    }

    /// By Claude Code.
    pub fn edit(&self, id: &str, file: &str) {
        let tool = json!({ "tool_name": "Edit", "tool_input": { "file_path": file } });
        self.hook("claude", id, "PostToolUse", tool);
    }

    /// Claude Code gets the request, and stops at its limit.
    pub fn hit_limit(&self, id: &str, request: &str) {
        self.prompt("claude", id, request);
        self.hook(
            "claude",
            id,
            "StopFailure",
            json!({ "error": "rate_limit" }),
        );
    }

    /// The Agent Session IDs of what `status` says waits.
    pub fn waiting(&self) -> Vec<String> {
        let status = self.json(&["status"]);
        let sessions = status["waiting"].as_array().unwrap().iter();
        let id = |session: &Value| session["providerSessionId"].as_str().unwrap().to_owned();
        sessions.map(id).collect()
    }

    /// Null if `status` does not list it.
    pub fn agent_status(&self, alias: &str) -> Value {
        let status = self.json(&["status"]);
        let mut agents = status["agents"].as_array().unwrap().iter();
        agents.find(|it| it["alias"] == alias).cloned().into()
    }

    pub fn parent_of(&self, id: &str) -> Option<String> {
        let parent = &self.json(&["show", id])["parentSession"]["providerSessionId"];
        parent.as_str().map(str::to_owned)
    }
}
