use std::path::PathBuf;

use serde_json::{Value, json};

use super::{
    ANSWER, append, assert_red_check, assert_whole_session, clues, fire, lay, leave_work, moved,
    sandbox, scan, state, story,
};
use crate::support::Sandbox;

const ID: &str = "2de51288-7935-43bf-aa56-639291b0bd1e";

fn send(sandbox: &Sandbox, fixture: &str) -> Value {
    fire(
        sandbox,
        &["qwen"],
        moved(sandbox, &format!("hooks/qwen/{fixture}.json")),
    )
}

fn lay_session(sandbox: &Sandbox) -> PathBuf {
    lay(
        sandbox,
        "qwen/session.jsonl",
        &format!(".qwen/projects/-home-user-project/chats/{ID}.jsonl"),
    )
}

#[test]
fn scan_finds_a_session_and_its_headless_limit() {
    let sandbox = sandbox();
    lay_session(&sandbox);
    lay(
        &sandbox,
        "qwen/session.jsonl",
        ".qwen/projects/-home-user-project/subagents/other.jsonl",
    );
    assert_eq!(scan(&sandbox), 1);
    assert_whole_session(&sandbox, ID, "qwen --resume", true);
    assert_red_check(&sandbox, ID);
}

#[test]
fn hooks_alone_capture_it() {
    let sandbox = sandbox();
    for fixture in [
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "PostToolUseFailure.shell",
        "PostToolUse.todo",
        "PostToolUse.subagent",
        "Stop",
    ] {
        send(&sandbox, fixture);
        assert_eq!(send(&sandbox, "UserPromptSubmit.after-tool"), json!({}));
    }
    assert_eq!(
        story(&sandbox, ID),
        [
            "request: Fix the login redirect".to_owned(),
            format!("answer: {ANSWER}")
        ]
    );
    assert_eq!(sandbox.ids(&["list"]), [ID]);
    assert_red_check(&sandbox, ID);
    let throttled =
        json!({ "error": "rate_limit", "error_details": "429 Too many requests per minute" });
    sandbox.hook("qwen", ID, "StopFailure", throttled);
    assert_ne!(state(&sandbox, ID), "limit");
    send(&sandbox, "StopFailure");
    assert_eq!(state(&sandbox, ID), "limit");
    sandbox.hook(
        "qwen",
        ID,
        "PostCompact",
        json!({ "compact_summary": "<state_snapshot>short</state_snapshot>" }),
    );
    assert_eq!(story(&sandbox, ID).last().unwrap(), "recap: short");
}

#[test]
fn continue_works_in_vim_mode_but_not_from_qwen_itself() {
    for (fields, delivers) in [
        (
            json!({ "prompt": "continue", "submitted_prompt": "continue" }),
            true,
        ),
        (json!({ "prompt": "continue" }), true),
        (json!({ "prompt": "Please continue." }), false),
    ] {
        let sandbox = sandbox();
        let task = leave_work(&sandbox);
        let reply = sandbox.hook("qwen", ID, "UserPromptSubmit", fields);
        assert_eq!(
            reply["hookSpecificOutput"].to_string().contains(task),
            delivers,
            "{reply}"
        );
    }
}

#[test]
fn a_rewound_turn_is_gone_and_a_plan_and_a_choice_stay() {
    let sandbox = sandbox();
    let path = lay_session(&sandbox);
    let text = std::fs::read_to_string(&path).unwrap();
    let undone: Value = serde_json::from_str(
        text.lines()
            .find(|line| line.contains("Now check mobile"))
            .unwrap(),
    )
    .unwrap();
    let dialogue = |name: &str, display: Value| {
        [
            json!({ "type": "assistant", "message": { "parts": [{ "text": "Hmm", "thought": true }, { "functionCall": { "id": name, "name": name } }] } }),
            json!({ "type": "tool_result", "message": { "parts": [{ "functionResponse": { "id": name } }] }, "toolCallResult": { "resultDisplay": display } }),
        ]
    };
    append(
        &path,
        [
            json!({ "type": "system", "subtype": "rewind", "parentUuid": undone["parentUuid"] }),
            json!({ "type": "user", "subtype": "notification", "provenance": "system", "systemPayload": { "displayText": "A task ended" } }),
        ],
    );
    append(
        &path,
        dialogue(
            "ask_user_question",
            json!({ "answers": [{ "question": "Which?", "answer": "Safari" }] }),
        ),
    );
    append(
        &path,
        dialogue(
            "exit_plan_mode",
            json!({ "plan": "Rewrite it", "rejected": true }),
        ),
    );
    append(
        &path,
        dialogue("exit_plan_mode", json!({ "plan": "1. Test it" })),
    );
    scan(&sandbox);
    assert_eq!(
        story(&sandbox, ID)[2..],
        ["choice: Which? → Safari", "plan: 1. Test it"]
    );
    assert_eq!(clues(&sandbox, ID)["files"], json!(["src/login.js"]));
}
