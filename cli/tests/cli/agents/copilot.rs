use std::path::PathBuf;

use serde_json::{Value, json};

use super::{
    append, assert_red_check, assert_whole_session, clues, fire, lay, leave_work, moved, sandbox,
    scan, state, story,
};
use crate::support::{Run, Sandbox, write_file};

const ID: &str = "a5576037-46f0-42cd-a8bf-2cfbcd1e995a";

fn send(sandbox: &Sandbox, fixture: &str) -> Value {
    let event = fixture.split('.').next().unwrap();
    fire(
        sandbox,
        &["copilot", event],
        moved(sandbox, &format!("hooks/copilot/{fixture}.json")),
    )
}

fn lay_session(sandbox: &Sandbox) -> PathBuf {
    let [path, _] = ["events.jsonl", "workspace.yaml"].map(|file| {
        lay(
            sandbox,
            &format!("copilot/{file}"),
            &format!(".copilot/session-state/{ID}/{file}"),
        )
    });
    let todos = rusqlite::Connection::open(path.with_file_name("session.db")).unwrap();
    todos
        .execute_batch(&moved(sandbox, "transcripts/copilot/session.sql"))
        .unwrap();
    path
}

#[test]
fn a_session_is_found_by_scan_and_by_a_hook_that_names_no_path() {
    let [scanned, hooked] = [sandbox(), sandbox()];
    for sandbox in [&scanned, &hooked] {
        lay_session(sandbox);
    }
    assert_eq!(scan(&scanned), 1);
    send(&hooked, "errorOccurred");
    for sandbox in [&scanned, &hooked] {
        assert_whole_session(sandbox, ID, "copilot --resume", true);
        assert_red_check(sandbox, ID);
    }
}

#[test]
fn hooks_alone_capture_it_and_make_one_row() {
    let sandbox = sandbox();
    send(&sandbox, "sessionEnd");
    assert!(sandbox.ids(&["list"]).is_empty());
    for fixture in [
        "sessionStart",
        "userPromptSubmitted",
        "userPromptSubmitted.subagent",
        "postToolUse",
        "postToolUse.shell",
    ] {
        send(&sandbox, fixture);
    }
    for fixture in ["SessionStart", "PostToolUse"] {
        let payload = moved(
            &sandbox,
            &format!("hooks/copilot/{fixture}.claude-hook.json"),
        );
        assert_eq!(fire(&sandbox, &["claude"], payload), json!({}));
    }
    let stop = json!({ "hook_event_name": "Stop", "session_id": ID, "timestamp": "2026-12-26T09:38:56Z", "transcript_path": "/x" });
    let mut hook = sandbox.command(&["hook", "claude"]);
    Run::with_stdin(
        hook.env("COPILOT_PROJECT_DIR", &sandbox.project),
        stop.to_string(),
    )
    .json();
    assert_eq!(sandbox.ids(&["list"]), [ID]);
    assert_red_check(&sandbox, ID);
    let error = |message: &str| json!({ "sessionId": ID, "errorContext": "model_call", "error": { "message": message } });
    fire(
        &sandbox,
        &["copilot", "errorOccurred"],
        error("429 Too Many Requests"),
    );
    assert_eq!(state(&sandbox, ID), "active");
    send(&sandbox, "errorOccurred");
    assert_eq!(state(&sandbox, ID), "limit");
    send(&sandbox, "postToolUse.patch");
    assert_eq!(
        clues(&sandbox, "c26bfe6d-959c-4ef5-a2d4-3b664adadd2c")["files"],
        json!(["next.js"])
    );
}

#[test]
fn continue_gets_the_handoff_in_the_flat_form() {
    let sandbox = sandbox();
    let task = leave_work(&sandbox);
    let reply = fire(
        &sandbox,
        &["copilot", "userPromptSubmitted"],
        json!({ "sessionId": ID, "prompt": "continue" }),
    );
    assert!(reply["additionalContext"].as_str().unwrap().contains(task));
    assert_eq!(reply.as_object().unwrap().len(), 1);
}

#[test]
fn only_the_users_own_words_are_the_users() {
    let sandbox = sandbox();
    let event = |kind: &str, data: Value| json!({ "type": kind, "data": data, "timestamp": "2026-12-26T09:40:00Z" });
    let response = |actor: &str, response: Value| {
        event(
            "human_response.recorded",
            json!({ "actor": actor, "response": response }),
        )
    };
    let question = |answer: &str| json!({ "responseKind": "user_input", "question": "Which browser?", "answer": answer });
    let mut subagents = event("user.message", json!({ "content": "Write sub.txt" }));
    subagents["agentId"] = "sub".into();
    append(
        &lay_session(&sandbox),
        [
            subagents,
            event(
                "user.message",
                json!({ "content": "A skill's text", "source": "skill-pdf" }),
            ),
            response("host_automation", question("Any")),
            response("human_response", question("Safari")),
            event(
                "permission.completed",
                json!({ "result": { "kind": "denied-interactively-by-user", "feedback": "Never push" } }),
            ),
            response(
                "human_response",
                json!({ "responseKind": "exit_plan_mode", "approved": true, "planContent": "1. Test it" }),
            ),
            event(
                "session.compaction_complete",
                json!({ "success": true, "summaryContent": "Login is done" }),
            ),
        ],
    );
    scan(&sandbox);
    assert_eq!(
        story(&sandbox, ID)[3..],
        [
            "choice: Which browser? → Safari",
            "refusal: Never push",
            "plan: 1. Test it",
            "recap: Login is done"
        ]
    );
}

#[test]
fn an_answer_that_reaches_the_disk_after_the_stop_is_waited_for() {
    for prompt in ["Fix the cart", "continue"] {
        let sandbox = sandbox();
        let path = sandbox
            .home
            .join(format!(".copilot/session-state/{ID}/events.jsonl"));
        let payload = json!({ "sessionId": ID, "prompt": prompt });
        fire(&sandbox, &["copilot", "userPromptSubmitted"], payload);
        let answer = json!({ "type": "assistant.message", "data": { "content": "Fixed." } });
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(100));
                write_file(&path, format!("{answer}\n"));
            });
            for event in ["agentStop", "sessionEnd"] {
                fire(&sandbox, &["copilot", event], json!({ "sessionId": ID }));
            }
        });
        std::fs::remove_file(path).unwrap();
        assert_eq!(clues(&sandbox, ID)["lastAnswer"], "Fixed.", "{prompt}");
    }
}
