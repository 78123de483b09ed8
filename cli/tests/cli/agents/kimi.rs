use std::path::PathBuf;

use serde_json::{Value, json};

use super::{
    append, assert_red_check, assert_whole_session, clues, lay, leave_work, moved, sandbox, scan,
    state, story,
};
use crate::support::{Run, Sandbox, write_file};

const ID: &str = "session_b3808789-71c1-479a-b108-b61b8fd80bf4";

/// What the hook printed.
fn send(sandbox: &Sandbox, fixture: &str, changes: &[(&str, &str)]) -> String {
    let payload = moved(sandbox, &format!("hooks/kimi/{fixture}.json"));
    let change = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
    let payload = changes.iter().fold(payload, change);
    Run::with_stdin(&mut sandbox.command(&["hook", "kimi"]), payload).stdout
}

fn lay_session(sandbox: &Sandbox, id: &str, more_state: &str) -> PathBuf {
    let folder = format!(".kimi-code/sessions/wd_project_1/{id}");
    let state = moved(sandbox, "transcripts/kimi/state.json").replace(ID, id);
    let state = state.replacen('{', &format!("{{{more_state}"), 1);
    write_file(&sandbox.home.join(&folder).join("state.json"), state);
    let wire = |agent| {
        lay(
            sandbox,
            "kimi/wire.jsonl",
            &format!("{folder}/agents/{agent}/wire.jsonl"),
        )
    };
    wire("agent-0");
    wire("main")
}

#[test]
fn scan_finds_a_session_and_its_fork_but_no_subagent() {
    let sandbox = sandbox();
    lay_session(&sandbox, ID, "");
    assert_eq!(scan(&sandbox), 1);
    assert_whole_session(&sandbox, ID, "kimi --session", true);
    assert_red_check(&sandbox, ID);
    lay_session(
        &sandbox,
        "session_fork",
        &format!(r#""forkedFrom":"{ID}","#),
    );
    assert_eq!(scan(&sandbox), 1);
    assert_eq!(
        sandbox.session("session_fork")["parentSessionId"],
        sandbox.session(ID)["id"]
    );
}

#[test]
fn a_side_chat_leaves_the_session_as_it_was() {
    let sandbox = sandbox();
    lay_session(&sandbox, ID, "");
    send(&sandbox, "StopFailure", &[]);
    send(
        &sandbox,
        "UserPromptSubmit",
        &[("Fix the login redirect", "What is a cookie?")],
    );
    send(&sandbox, "Stop", &[]);
    assert_whole_session(&sandbox, ID, "kimi --session", true);
    assert!(!sandbox.data_holds("cookie"));
}

#[test]
fn a_transcript_that_is_written_after_the_last_hook_is_still_read() {
    let sandbox = sandbox();
    let wire = lay_session(&sandbox, ID, "");
    let whole = std::fs::read_to_string(&wire).unwrap();
    write_file(&wire, "");
    send(&sandbox, "UserPromptSubmit", &[]);
    send(&sandbox, "Stop", &[]);
    write_file(&wire, whole);
    assert_eq!(
        clues(&sandbox, ID)["firstRequest"],
        "Fix the login redirect"
    );
    assert_eq!(state(&sandbox, ID), "limit");
}

#[test]
fn an_undo_a_goal_and_a_refusal_are_read_past_a_damaged_line() {
    let sandbox = sandbox();
    let wire = lay_session(&sandbox, ID, "");
    let refusal = json!({ "decision": "rejected", "feedback": "Never push" });
    let records = [
        json!("{\"type\":\"turn.pro"),
        json!({ "type": "context.undo", "count": 1 }),
        json!({ "type": "goal.create", "objective": "Make it pass" }),
        json!({ "type": "turn.prompt", "origin": { "kind": "cron_job" }, "input": "Wake up" }),
        json!({ "type": "permission.record_approval_result", "result": refusal }),
    ];
    append(&wire, records);
    scan(&sandbox);
    assert_eq!(
        story(&sandbox, ID)[2..],
        ["goal: Make it pass", "refusal: Never push"]
    );
    assert_eq!(clues(&sandbox, ID)["files"], json!(["src/login.js"]));
}

#[test]
fn it_is_answered_only_with_something_to_say_and_its_limit_counts_at_once() {
    let sandbox = sandbox();
    let task = leave_work(&sandbox);
    let reply = send(
        &sandbox,
        "UserPromptSubmit",
        &[("Fix the login redirect", "continue")],
    );
    let reply: Value = serde_json::from_str(&reply).unwrap();
    assert!(reply["message"].as_str().unwrap().contains(task), "{reply}");
    for fixture in ["PostToolUse", "UserPromptSubmit"] {
        assert_eq!(send(&sandbox, fixture, &[]), "", "{fixture}");
    }
    let limit = "Quota exceeded. It will reset in one hour.";
    send(&sandbox, "StopFailure", &[(limit, "Too many requests")]);
    assert_ne!(state(&sandbox, ID), "limit");
    send(&sandbox, "StopFailure", &[]);
    assert_eq!(state(&sandbox, ID), "limit");
    assert_eq!(clues(&sandbox, ID)["files"], json!(["src/login.js"]));
}
