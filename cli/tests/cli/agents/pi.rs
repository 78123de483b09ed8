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
