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
        ("recall", true),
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
        )["result"]["isError"],
        true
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
    let recalled = codex.call("recall", json!({ "query": "로그인" }), Some("b"));
    assert!(recalled.unwrap().contains("> 로그인 수정"));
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

#[test]
fn schemas_have_plain_types_and_a_hosts_own_argument_is_ignored() {
    let sandbox = Sandbox::new();
    let mut gemini = Client::start(&sandbox, "gemini-cli-mcp-client", &[]);
    let tools = gemini.ask("tools/list", json!({}))["result"]["tools"].take();
    for tool in tools.as_array().unwrap() {
        let schema = &tool["inputSchema"];
        let mut properties = schema["properties"].as_object().unwrap().values();
        assert!(properties.all(|it| it["type"].is_string()), "{tool}");
        assert!(schema["additionalProperties"].is_null() && tool["description"].is_string());
    }
    let note = &tools[2]["inputSchema"];
    assert_eq!(note["required"], json!(["summary"]));
    assert_eq!(note["properties"]["status"]["enum"][3], "done");
    let added = json!({ "wait_for_previous": true, "query": null });
    assert!(gemini.call("search", added, None).is_ok());
}

#[test]
fn a_server_started_in_the_home_folder_finds_the_callers_project() {
    let mut sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Fix the login");
    let project = std::mem::replace(&mut sandbox.project, sandbox.home.clone());
    let finds_it = |variables: &[(&str, &str)], arguments: Value| {
        let mut cursor = Client::start(&sandbox, "Cursor", variables);
        let handoff = cursor.call("handoff", arguments, None);
        handoff.is_ok_and(|text| text.contains("Fix the login"))
    };
    assert!(!finds_it(&[], json!({})));
    let named = [("WORKSPACE_FOLDER_PATHS", project.to_str().unwrap())];
    assert!(finds_it(&named, json!({})));
    let start = |id: &str, folder: &std::path::Path| {
        let fields = json!({ "conversation_id": id, "workspace_roots": [folder] });
        sandbox.hook("cursor", id, "sessionStart", fields)
    };
    start("b", &project);
    assert!(finds_it(&[], json!({})));
    start("c", &sandbox.root);
    assert!(finds_it(&[], json!({ "session_id": "b" })));
}
