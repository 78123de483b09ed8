//! What Codex's threads, quotas and scripts mean.

use serde_json::{Value, json};

use super::{clues, scan, state};
use crate::support::{Sandbox, write_file};

/// Each record is a payload, under its type.
fn rollout(sandbox: &Sandbox, id: &str, source: &str, records: &[(&str, Value)]) {
    let opening = [
        (
            "session_meta",
            json!({ "id": id, "cwd": sandbox.project, "source": "cli", "thread_source": source }),
        ),
        (
            "event_msg",
            json!({ "type": "user_message", "message": format!("Build the {id} page") }),
        ),
    ];
    let line = |(kind, payload): &(&str, Value)| {
        format!(
            r#"{{"timestamp":{},"type":"{kind}","payload":{payload}}}"#,
            json!(app::Timestamp::from(chrono::Utc::now()))
        ) + "\n"
    };
    let path = format!(".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl");
    write_file(
        &sandbox.home.join(path),
        String::from_iter(opening.iter().chain(records).map(line)),
    );
}

fn script(id: &str, source: &str, printed: &str) -> [(&'static str, Value); 2] {
    [
        json!({ "type": "custom_tool_call", "call_id": id, "name": "exec", "input": source }),
        json!({ "type": "custom_tool_call_output", "call_id": id, "output": printed }),
    ]
    .map(|payload| ("response_item", payload))
}

#[test]
fn a_side_chat_and_a_hidden_thread_are_not_the_work() {
    let sandbox = Sandbox::new();
    sandbox.prompt("codex", "work", "Build the coupon feature");
    sandbox.answer("codex", "work", "Step one of three is done.");
    rollout(&sandbox, "side", "tui_side_chat", &[]);
    scan(&sandbox);
    for (event, key, text) in [
        ("SessionStart", "source", "startup"),
        (
            "UserPromptSubmit",
            "prompt",
            "Generate suggestions for this user",
        ),
        ("Stop", "last_assistant_message", r#"{"suggestions":[]}"#),
    ] {
        sandbox.hook(
            "codex",
            "hidden",
            event,
            json!({ "transcript_path": null, key: text }),
        );
    }
    let without_transcript = |id: &str, prompt: &str| {
        for (event, key, text) in [
            ("UserPromptSubmit", "prompt", prompt),
            ("Stop", "last_assistant_message", "Add a column"),
        ] {
            sandbox.hook(
                "codex",
                id,
                event,
                json!({ "transcript_path": null, key: text }),
            );
        }
    };
    without_transcript("message", "From this diff, generate a commit message.");
    sandbox.prompt("claude", "next", "continue");
    assert_eq!(sandbox.parent_of("next").as_deref(), Some("work"));
    without_transcript("ephemeral", "Generate a migration plan");
    sandbox.prompt("claude", "last", "continue");
    assert_eq!(sandbox.parent_of("last").as_deref(), Some("ephemeral"));
}

#[test]
fn a_side_quota_does_not_hide_the_plans_and_a_spend_limit_is_a_limit() {
    let sandbox = Sandbox::new();
    let quota = |id: &str, used: f64| {
        let window = json!({ "used_percent": used, "window_minutes": 300, "resets_at": chrono::Utc::now().timestamp() + 7200 });
        (
            "event_msg",
            json!({ "type": "token_count", "rate_limits": { "limit_id": id, "primary": window } }),
        )
    };
    rollout(
        &sandbox,
        "a",
        "user",
        &[quota("codex", 94.0), quota("codex_side", 0.0)],
    );
    scan(&sandbox);
    assert_eq!(sandbox.agent_status("codex")["usedPercent"], 94);
    let error =
        json!({ "message": "No more.", "codex_error_info": "project_spend_limit_exceeded" });
    rollout(
        &sandbox,
        "b",
        "user",
        &[(
            "event_msg",
            json!({ "type": "task_complete", "error": error }),
        )],
    );
    scan(&sandbox);
    assert_eq!(state(&sandbox, "b"), "limit");
}

#[test]
fn a_check_in_a_script_is_followed_to_its_end() {
    let sandbox = Sandbox::new();
    let run = r#"const r = await tools.exec_command({cmd:"npm test"}); text(r.output);"#;
    let red = script(
        "1",
        run,
        "Script completed\nOutput:\n[test] not ok 1 rounds coupons\n",
    );
    let waited = [
        json!({ "type": "function_call", "call_id": "3", "name": "wait", "arguments": r#"{"cell_id":"19"}"# }),
        json!({ "type": "function_call_output", "call_id": "3", "output": "Script completed\nOutput:\n{\"exit_code\":0,\"output\":\"\"}" }),
    ]
    .map(|payload| ("response_item", payload));
    let slow = script("2", run, "Script running with cell ID 19\nOutput:\n");
    rollout(&sandbox, "red", "user", &red);
    rollout(&sandbox, "green", "user", &[red, slow, waited].concat());
    scan(&sandbox);
    let failure = clues(&sandbox, "red")["lastFailure"].take();
    assert!(
        failure["output"].to_string().contains("not ok 1"),
        "{failure}"
    );
    assert_eq!(clues(&sandbox, "green")["lastFailure"], Value::Null);
}
