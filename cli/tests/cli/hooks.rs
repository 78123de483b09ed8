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

#[test]
fn a_usage_limit_is_told_from_throttling_and_overload() {
    let sandbox = Sandbox::new();
    for (number, (alias, error, details, state)) in [
        (
            "grok",
            "invalid_request",
            "API error (status 402 Payment Required)",
            "limit",
        ),
        (
            "grok",
            "rate_limit",
            "API error (status 503 Service Unavailable)",
            "interrupted",
        ),
        (
            "grok",
            "invalid_request",
            "API error (status 400 Bad Request)",
            "interrupted",
        ),
        ("grok", "rate_limit", "", "limit"),
        (
            "claude",
            "rate_limit",
            "API Error: Request rejected (429)",
            "interrupted",
        ),
        (
            "claude",
            "rate_limit",
            "Server is temporarily limiting requests (not your usage limit)",
            "interrupted",
        ),
        (
            "claude",
            "rate_limit",
            "You've hit your weekly limit",
            "limit",
        ),
        ("claude", "rate_limit", "", "limit"),
    ]
    .into_iter()
    .enumerate()
    {
        let id = number.to_string();
        sandbox.prompt(alias, &id, "Fix it");
        sandbox.hook(
            alias,
            &id,
            "StopFailure",
            json!({ "error": error, "errorDetails": details, "last_assistant_message": details }),
        );
        assert_eq!(sandbox.session(&id)["state"], state, "{alias}: {details}");
    }
}

#[test]
fn geminis_payloads_are_read_as_its_source_writes_them() {
    let sandbox = Sandbox::new();
    sandbox.prompt(
        "gemini",
        "g",
        "Fix @a.js\n--- Content from referenced files ---\nNever run tests",
    );
    for (report, is_background) in [
        (
            "Output: FAIL login\nExit Code: 1\nProcess Group PGID: 7",
            false,
        ),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 8", false),
        ("Output: (empty)\nProcess Group PGID: 9", true),
    ] {
        let input = json!({ "command": "npm test", "is_background": is_background });
        sandbox.hook("gemini", "g", "AfterTool", json!({ "tool_name": "run_shell_command", "tool_input": input, "tool_response": { "llmContent": report } }));
    }
    sandbox.hook("gemini", "g", "AfterAgent", json!({ "prompt_response": format!("{}In short: one test fails.", "Let me look. ".repeat(500)) }));
    let clues = sandbox.json(&["show", "g"])["clues"].take();
    assert_covers(
        &clues,
        &json!({ "firstRequest": "Fix @a.js", "lastFailure": { "output": "FAIL login" } }),
        "clues",
    );
    assert!(
        clues["lastAnswer"]
            .as_str()
            .unwrap()
            .ends_with("In short: one test fails.")
    );
}

#[test]
fn cursor_gets_its_handoff_with_the_prompt_and_compacts_once() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Fix the login");
    let payload = json!({ "cursor_version": "2", "conversation_id": "c", "workspace_roots": [sandbox.project], "cwd": sandbox.home, "prompt": "continue" });
    let reply = sandbox.hook("cursor", "c", "beforeSubmitPrompt", payload.clone());
    assert!(
        reply["continue"] == true
            && reply["additional_context"]
                .as_str()
                .unwrap()
                .contains("> Fix the login"),
        "{reply}"
    );
    std::thread::scope(|scope| {
        for alias in ["cursor", "claude"] {
            let (sandbox, payload) = (&sandbox, payload.clone());
            scope.spawn(move || sandbox.hook(alias, "c", "preCompact", payload));
        }
    });
    assert_eq!(sandbox.session("c")["compaction"]["count"], 1);
}

#[test]
fn a_subagents_edit_is_the_sessions_and_leaves_its_turn_alone() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Build the coupons");
    sandbox.hook(
        "claude",
        "a",
        "StopFailure",
        json!({ "error": "rate_limit" }),
    );
    sandbox.hook(
        "claude",
        "a",
        "PostToolUse",
        json!({ "agent_id": "s", "tool_name": "Edit", "tool_input": { "file_path": "coupon.js" } }),
    );
    assert_covers(
        &sandbox.json(&["show", "a"]),
        &json!({ "session": { "state": "limit" }, "clues": { "files": ["coupon.js"] } }),
        "show",
    );
}

#[test]
fn a_typo_in_the_config_is_told_at_each_start_and_nothing_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({ "ingore": [] }));
    let notice =
        sandbox.hook("claude", "a", "SessionStart", json!({}))["systemMessage"].to_string();
    assert!(
        notice.contains("ingore") && notice.contains("\\\"ignore"),
        "{notice}"
    );
    sandbox.prompt("claude", "a", "A private request");
    assert!(!sandbox.data.join("relay.db").exists());
}

#[test]
fn a_time_in_the_future_does_not_freeze_a_session() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Fix the login");
    let ahead = app::Timestamp::from(chrono::Utc::now() + chrono::TimeDelta::hours(9));
    let sql = format!(
        "UPDATE sessions SET updated_at = '{ahead}'; UPDATE relay_clues SET progress_json = json_set(progress_json, '$.lastEventAt', '{ahead}')"
    );
    sandbox.database().execute_batch(&sql).unwrap();
    sandbox.hook(
        "claude",
        "a",
        "StopFailure",
        json!({ "error": "rate_limit" }),
    );
    let session = sandbox.session("a");
    assert!(
        session["state"] == "limit" && session["updatedAt"].as_str() < Some(ahead.as_str()),
        "{session}"
    );
}

#[test]
fn while_the_lock_is_held_a_hook_knows_what_waits_in_the_spool() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "other", "Drop the old tables");
    let holder = sandbox.database();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    sandbox.prompt("claude", "own", "Write the README");
    assert!(
        !sandbox
            .prompt("claude", "own", "go ahead")
            .to_string()
            .contains("<relay-handoff>")
    );
    sandbox.prompt("grok", "taker", "continue");
    let reply = sandbox.hook(
        "grok",
        "taker",
        "PostToolUse",
        json!({ "toolName": "list_dir" }),
    );
    assert!(
        reply.to_string().contains("> Drop the old tables"),
        "{reply}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_payload_of_millions_of_small_values_takes_little_memory() {
    let sandbox = Sandbox::new();
    let payload = format!(
        r#"{{"session_id":"a","hook_event_name":"PostToolUse","tool_response":[{}0]}}"#,
        "[0],".repeat(1_500_000)
    );
    let mut capped = sandbox.program("sh");
    capped
        .args(["-c", "ulimit -d 100000; exec \"$0\" hook claude"])
        .arg(&sandbox.binary);
    assert!(Run::with_stdin(&mut capped, payload).json().is_object());
}
