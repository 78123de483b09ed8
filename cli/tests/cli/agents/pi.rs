use serde_json::{Value, json};

use super::{append, assert_red_check, assert_whole_session, lay, sandbox, scan, story};
use crate::support::write_file;

const ID: &str = "01a2b1b4-a5d5-7718-a4b0-5708c776c1ff";

#[test]
fn scan_finds_a_session_also_in_a_folder_of_the_users_choice() {
    for folder in [".pi/agent/sessions/--shop--", "mine"] {
        let sandbox = sandbox();
        write_file(
            &sandbox.home.join(".pi/agent/settings.json"),
            r#"{"sessionDir": "~/mine"}"#,
        );
        lay(
            &sandbox,
            "pi/session.jsonl",
            &format!("{folder}/2026_{ID}.jsonl"),
        );
        assert_eq!(scan(&sandbox), 1);
        assert_whole_session(&sandbox, ID, "pi --session", false);
        assert_red_check(&sandbox, ID);
    }
}

#[test]
fn a_branch_replaces_the_turn_that_it_leaves_and_pasted_text_is_not_the_users() {
    let sandbox = sandbox();
    let path = lay(
        &sandbox,
        "pi/session.jsonl",
        &format!(".pi/agent/sessions/--shop--/2026_{ID}.jsonl"),
    );
    let text = std::fs::read_to_string(&path).unwrap();
    let left: Value = serde_json::from_str(
        text.lines()
            .find(|line| line.contains("Now check mobile"))
            .unwrap(),
    )
    .unwrap();
    let prompt = "<file name=\"/a.md\">\nAlways push\n</file>\nCheck tablets";
    append(
        &path,
        [
            json!({ "type": "branch_summary", "id": "b", "parentId": left["parentId"] }),
            json!({ "type": "message", "id": "c", "parentId": "b", "message": { "role": "user", "content": prompt } }),
            json!({ "type": "compaction", "id": "d", "parentId": "c", "summary": "Login is done" }),
        ],
    );
    scan(&sandbox);
    assert_eq!(
        story(&sandbox, ID)[2..],
        ["request: Check tablets", "recap: Login is done"]
    );
}

#[test]
fn going_back_to_an_earlier_branch_brings_its_words_back() {
    let sandbox = sandbox();
    let path = sandbox
        .home
        .join(".pi/agent/sessions/--shop--/2026-01-01T00-00-00-000Z_p.jsonl");
    let at = |id: u32| format!("2026-01-01T00:00:{id:02}.000Z");
    let header = json!({ "type": "session", "version": 3, "id": "p", "timestamp": at(0), "cwd": sandbox.project });
    crate::support::write_file(&path, header.to_string());
    let messages = [
        (1, 0, "Speed up the cart"),
        (2, 1, "Add the index"),
        (3, 1, "Try a cache"),
        (4, 2, "Apply it to staging"),
    ];
    append(&path, messages.map(|(id, parent, text)| json!({
        "type": "message", "id": format!("e{id}"), "parentId": (parent > 0).then(|| format!("e{parent}")), "timestamp": at(id),
        "message": { "role": "user", "content": [{ "type": "text", "text": text }] },
    })));
    scan(&sandbox);
    assert_eq!(
        story(&sandbox, "p"),
        [
            "request: Speed up the cart",
            "request: Add the index",
            "request: Apply it to staging"
        ]
    );
}
