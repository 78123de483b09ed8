//! What hooks record, and that they never stall or break their agent.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::contract::assert_covers;
use crate::support::{Run, Sandbox, fixture, fixture_json, normalized};

/// Sends a captured payload, moved into the sandbox's project, and returns its session's ID.
fn send(sandbox: &Sandbox, alias: &str, file: &str) -> String {
    let payload = fixture_json(&format!("hooks/{file}.json"));
    let text = payload
        .to_string()
        .replace("/home/user/shop", &normalized(&sandbox.project));
    assert!(
        Run::with_stdin(&mut sandbox.command(&["hook", alias]), text)
            .json()
            .is_object()
    );
    payload["session_id"]
        .as_str()
        .or(payload["sessionId"].as_str())
        .unwrap()
        .to_owned()
}

#[test]
fn each_agents_captured_session_leaves_its_clues() {
    for (alias, events, state) in [
        (
            "claude",
            "SessionStart UserPromptSubmit PostToolUse PostToolUse.shell Stop UserPromptSubmit.titled PostToolUse.write StopFailure SessionEnd",
            "limit",
        ),
        (
            "codex",
            "SessionStart UserPromptSubmit PostToolUse PostToolUse.shell Stop SessionEnd",
            "ended",
        ),
        (
            "grok",
            "SessionStart UserPromptSubmit PostToolUse PostToolUse.shell Stop PostToolUse.write StopFailure SessionEnd Stop.shutdown",
            "limit",
        ),
        (
            "gemini",
            "SessionStart BeforeAgent AfterTool AfterTool.shell AfterAgent AfterTool.write AfterAgent.usage-limit SessionEnd SessionEnd",
            "interrupted",
        ),
    ] {
        let sandbox = Sandbox::new();
        let ids: Vec<String> = events
            .split(' ')
            .map(|event| send(&sandbox, alias, &format!("{alias}/{event}")))
            .collect();
        let shown = sandbox.json(&["show", &ids[0]]);
        let answer = "The login now returns to the saved page. Mobile is not checked yet.";
        let expected = json!({ "session": { "state": state }, "clues": { "firstRequest": "Fix the login redirect", "lastAnswer": answer } });
        assert_covers(&shown, &expected, alias);
        assert!(
            shown["clues"]["files"]
                .as_array()
                .unwrap()
                .contains(&json!("src/login.js")),
            "{shown}"
        );
        assert!(shown["session"]["endedAt"].is_string(), "{shown}");
    }
}

#[test]
fn every_captured_payload_is_taken_without_an_error() {
    for alias in ["claude", "codex", "gemini", "grok"] {
        let sandbox = Sandbox::new();
        for file in std::fs::read_dir(fixture(&format!("hooks/{alias}"))).unwrap() {
            let name = file
                .unwrap()
                .path()
                .file_stem()
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned();
            let is_subagents = name.to_lowercase().contains("subagent");
            let before = sandbox.json(&["list"]);
            send(&sandbox, alias, &format!("{alias}/{name}"));
            assert!(
                !is_subagents || sandbox.json(&["list"]) == before,
                "{alias}/{name}"
            );
        }
        assert!(!sandbox.data.join("hooks.log").exists());
        for host_text in ["task-notification", "hook_context", "[no response text]"] {
            assert!(!sandbox.data_holds(host_text), "{alias}: {host_text}");
        }
    }
}

#[test]
fn claudes_failing_command_is_kept_before_its_transcript_has_it() {
    let sandbox = Sandbox::new();
    let id = send(&sandbox, "claude", "claude/PostToolUseFailure");
    let failure = &sandbox.json(&["show", &id])["clues"]["lastFailure"];
    assert_eq!(failure["exitCode"], 3);
    assert_eq!(failure["output"], "FAIL login.test.js\noops");

    let refused = json!({ "tool_name": "Bash", "tool_input": { "command": "make" }, "error": "Permission denied" });
    sandbox.hook("claude", &id, "PostToolUseFailure", refused);
    assert_eq!(
        &sandbox.json(&["show", &id])["clues"]["lastFailure"],
        failure
    );
}

#[test]
fn a_look_around_or_a_stopped_command_displaces_no_failing_test() {
    let sandbox = Sandbox::new();
    for (command, code) in [
        ("npm test", 1),
        ("grep -r safari src", 1),
        ("npm start", 130),
    ] {
        let input = json!({ "command": command });
        let claude = json!({ "tool_name": "Bash", "tool_input": input, "error": format!("Exit code {code}\nNo") });
        let grok = json!({ "toolName": "run_terminal_command", "toolInput": input, "toolResult": { "exit_code": code, "output_for_prompt": "No" } });
        let gemini = json!({ "tool_name": "run_shell_command", "tool_input": input, "tool_response": { "llmContent": format!("Output: No\nExit Code: {code}") } });
        for (alias, event, payload) in [
            ("claude", "PostToolUseFailure", claude),
            ("grok", "PostToolUse", grok),
            ("gemini", "AfterTool", gemini),
        ] {
            sandbox.hook(alias, alias, event, payload);
            assert_eq!(
                sandbox.json(&["show", alias])["clues"]["lastFailure"],
                json!({ "command": "npm test", "exitCode": 1, "output": "No" }),
                "{alias} after {command}"
            );
        }
    }
}

#[test]
fn the_payload_decides_the_agent() {
    let sandbox = Sandbox::new();
    send(&sandbox, "claude", "grok/SessionStart");
    send(&sandbox, "grok", "grok/SessionStart");
    let cursor = json!({ "cursor_version": "2", "conversation_id": "c", "workspace_roots": [sandbox.project], "user_email": "someone@example.com", "prompt": "Fix it" });
    sandbox.hook("claude", "c", "sessionStart", cursor.clone());
    assert_eq!(
        sandbox.hook("cursor", "c", "beforeSubmitPrompt", cursor),
        json!({ "continue": true })
    );
    let expected =
        json!({ "items": [{ "agent": "cursor-agent", "title": "Fix it" }, { "agent": "grok" }] });
    assert_covers(&sandbox.json(&["list"]), &expected, "list");
    assert!(!sandbox.data_holds("example.com"));
}

#[test]
fn only_the_agents_own_variable_names_the_session() {
    let sandbox = Sandbox::new();
    let variables = [
        ("CLAUDE_CODE_SESSION_ID", "outer"),
        ("CODEX_THREAD_ID", "inner"),
    ];
    Run::with_stdin(sandbox.command(&["hook", "codex"]).envs(variables), "").json();
    assert_covers(
        &sandbox.json(&["list"]),
        &json!({ "items": [{ "providerSessionId": "inner" }] }),
        "list",
    );
}

#[test]
fn anything_gets_one_object_and_exit_0() {
    let sandbox = Sandbox::new();
    let huge = format!(
        r#"{{"session_id":"a","prompt":"{}"}}"#,
        "x".repeat(33 << 20)
    );
    let deep = "[".repeat(100_000);
    for args in [
        &["hook"][..],
        &["hook", "nobody"],
        &["hook", "claude", "--what", "x"],
        &["--json", "hook", "--help"],
        &["hook", "codex", "--data-dir"],
    ] {
        for input in ["", "not json", "[]", "{\"session_id\": 5}", &deep] {
            assert_eq!(
                Run::with_stdin(&mut sandbox.command(args), input).json(),
                json!({})
            );
        }
    }
    assert_eq!(
        Run::with_stdin(&mut sandbox.command(&["hook", "claude"]), huge).json(),
        json!({})
    );
    assert!(sandbox.data_holds("not valid JSON"));
    assert_eq!(sandbox.json(&["list"])["page"]["total"], 0);
}

#[test]
fn an_open_stdin_is_not_waited_for() {
    let sandbox = Sandbox::new();
    for (input, total) in [
        ("", 0),
        ("{\"session_id\":", 0),
        ("{\"session_id\":\"a\"}", 1),
    ] {
        let mut hook = sandbox
            .command(&["hook", "claude"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = hook.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        assert!(
            Run::from(hook.wait_with_output().unwrap())
                .json()
                .is_object()
        );
        assert_eq!(sandbox.json(&["list"])["page"]["total"], total);
    }
}

#[test]
fn an_event_that_loses_the_lock_is_applied_by_the_next_write() {
    let sandbox = Sandbox::new();
    sandbox.record("other", "x");
    let holder = sandbox.database();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    let key = format!("sk-ant-api03-{}", "Ab1".repeat(20));
    sandbox.prompt("claude", "a", &format!("Use {key} for the login"));
    sandbox.run_json(&["pin", "other"]).error(5, "DB_BUSY");
    drop(holder);
    assert!(sandbox.data_holds("for the login") && !sandbox.data_holds(&key));
    sandbox.json(&[
        "update",
        "--session-id",
        "a",
        "--summary",
        &format!("With {key}"),
    ]);
    assert_eq!(
        sandbox.json(&["show", "a"])["clues"]["firstRequest"],
        "Use [masked] for the login"
    );
    assert!(
        std::fs::read_dir(sandbox.data.join("spool"))
            .unwrap()
            .next()
            .is_none()
            && !sandbox.data_holds(&key)
    );
}

#[test]
fn the_log_stays_small() {
    let sandbox = Sandbox::new();
    crate::support::write_file(
        &sandbox.data.join("hooks.log"),
        "old\tclaude\tfailure\n".repeat(3500),
    );
    Run::with_stdin(&mut sandbox.command(&["hook", "claude"]), "[]").json();
    let log = std::fs::read_to_string(sandbox.data.join("hooks.log")).unwrap();
    assert!(
        log.len() < 64 << 10 && log.starts_with("old\t") && log.ends_with("not a JSON object\n")
    );
}

#[test]
fn the_end_deletes_only_an_empty_session_and_a_start_reopens() {
    let sandbox = Sandbox::new();
    sandbox.hook("claude", "empty", "SessionStart", json!({}));
    sandbox.hook("claude", "pinned", "SessionStart", json!({}));
    sandbox.json(&["pin", "pinned"]);
    sandbox.prompt("claude", "asked", "Fix the login");
    for id in ["empty", "pinned", "asked", "unknown"] {
        sandbox.hook("claude", id, "SessionEnd", json!({}));
    }
    let kept = json!({ "items": [{ "providerSessionId": "asked", "state": "interrupted" }, { "state": "ended" }] });
    assert_covers(&sandbox.json(&["list"]), &kept, "list");
    sandbox.hook(
        "claude",
        "asked",
        "SessionStart",
        json!({ "source": "resume", "cwd": sandbox.home }),
    );
    assert_covers(
        &sandbox.session("asked"),
        &json!({ "endedAt": null, "workingDirectory": normalized(&sandbox.project) }),
        "resumed",
    );
}

#[test]
fn codexs_limit_is_found_at_the_end_of_a_huge_transcript() {
    let sandbox = Sandbox::new();
    let path = sandbox.root.join("rollout.jsonl");
    let mut transcript = std::fs::File::create(&path).unwrap();
    sandbox.hook(
        "codex",
        "a",
        "UserPromptSubmit",
        json!({ "prompt": "Fix it", "transcript_path": path }),
    );
    std::io::Seek::seek(
        &mut transcript,
        std::io::SeekFrom::Start(if cfg!(unix) { 500 << 20 } else { 5 << 20 }),
    )
    .unwrap();
    let captured = std::fs::read(fixture(
        "transcripts/codex/rollout-2026-12-25T17-10-48-01a2ae2f-0abf-7c02-9c78-6fc8d61ff4f0.jsonl",
    ))
    .unwrap();
    transcript
        .write_all(&[b"\n", &captured[..], b"{\"half"].concat())
        .unwrap();
    assert_eq!(sandbox.session("a")["state"], "limit");
    assert_eq!(
        sandbox.json(&["list", "--state", "limit"])["page"]["total"],
        1
    );
    sandbox.prompt("codex", "a", "Try again");
    assert_eq!(sandbox.session("a")["state"], "active");
}

#[test]
fn config_turns_capture_context_and_folders_off() {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({ "capture": false, "context": false }));
    assert_eq!(
        sandbox.hook("claude", "a", "SessionStart", json!({})),
        json!({})
    );
    sandbox.prompt("claude", "a", "A private request");
    assert!(sandbox.session("a")["title"] == Value::Null && !sandbox.data_holds("private request"));
    sandbox.configure(json!({ "ignore": [sandbox.root] }));
    sandbox.prompt("claude", "b", "A private request");
    sandbox
        .run_json(&["show", "b"])
        .error(3, "SESSION_NOT_FOUND");
}
