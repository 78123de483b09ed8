//! `relay mcp`, spoken to as the agents do.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Sandbox;

struct Client(Child);

impl Client {
    fn start(sandbox: &Sandbox, name: &str, variables: &[(&str, &str)]) -> Self {
        let mut command = sandbox.command(&["mcp"]);
        let mut client = Self(
            command
                .envs(variables.to_vec())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": name, "version": "1" } });
        assert_eq!(
            client.ask("initialize", hello)["result"]["serverInfo"]["name"],
            "relay"
        );
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Codex names the session with each call.
    fn call(
        &mut self,
        tool: &str,
        arguments: Value,
        session: Option<&str>,
    ) -> Result<String, String> {
        let result = self.ask(
            "tools/call",
            json!({ "name": tool, "arguments": arguments, "_meta": { "sessionId": session } }),
        )["result"]
            .take();
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn tools_say_truthfully_what_they_do() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, "any", &[]);
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].take();
    let hints = |tool: &Value| {
        json!([
            tool["name"],
            tool["annotations"]["readOnlyHint"],
            tool["annotations"]["destructiveHint"],
            tool["annotations"]["openWorldHint"]
        ])
    };
    let expected = [
        ("search", true),
        ("handoff", true),
        ("note", false),
        ("continue", false),
    ]
    .map(|(name, reads)| json!([name, reads, false, false]));
    assert_eq!(
        Vec::from_iter(tools.as_array().unwrap().iter().map(hints)),
        expected
    );
    assert!(client.call("search", json!({}), None).is_ok() && !sandbox.data.exists());
    assert!(
        client
            .call("handoff", json!({ "id": "nope" }), None)
            .unwrap_err()
            .contains("SESSION_NOT_FOUND")
    );
    assert_eq!(
        client.ask(
            "tools/call",
            json!({ "name": "note", "arguments": { "summary": 1 } })
        )["error"]["code"],
        -32602
    );
}

#[test]
fn codex_takes_over_with_no_hook_and_no_variable() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "로그인 수정");
    let mut codex = Client::start(&sandbox, "codex-mcp-client", &[]);
    assert!(
        codex
            .call("search", json!({ "query": "수정" }), Some("b"))
            .unwrap()
            .contains("\"id\":\"a\"")
    );
    assert!(
        codex
            .call(
                "continue",
                json!({ "id": "a", "summary": "Taking over" }),
                Some("b")
            )
            .unwrap()
            .contains("> 로그인 수정")
    );
    codex
        .call(
            "note",
            json!({ "summary": "Half done", "status": "blocked" }),
            Some("b"),
        )
        .unwrap();
    assert!(
        codex
            .call("handoff", json!({}), Some("b"))
            .unwrap()
            .contains("Claude Code session a")
    );
    assert!(
        codex
            .call(
                "note",
                json!({ "summary": "x", "session_id": "made-up" }),
                Some("b")
            )
            .is_err()
    );
    let expected = json!({ "agent": "codex", "summary": "Half done", "status": "blocked", "parentSessionId": sandbox.session("a")["id"] });
    crate::contract::assert_covers(&sandbox.session("b"), &expected, "b");
}

#[test]
fn claudes_variable_is_not_believed_after_a_clear() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "old", "Fix it");
    let mut claude = Client::start(
        &sandbox,
        "claude-code",
        &[("CLAUDE_CODE_SESSION_ID", "old")],
    );
    claude
        .call("note", json!({ "summary": "Before" }), None)
        .unwrap();
    sandbox.hook("claude", "old", "SessionEnd", json!({ "reason": "clear" }));
    sandbox.hook(
        "claude",
        "new",
        "SessionStart",
        json!({ "source": "clear" }),
    );
    assert!(
        claude
            .call("note", json!({ "summary": "After" }), None)
            .unwrap_err()
            .contains("session_id")
    );
    claude
        .call(
            "note",
            json!({ "summary": "After", "session_id": "new" }),
            None,
        )
        .unwrap();
    assert_eq!(
        [
            &sandbox.session("old")["summary"],
            &sandbox.session("new")["summary"]
        ],
        ["Before", "After"]
    );
}
