//! `scan`, on the transcripts that the four agents really wrote.

use serde_json::json;

use crate::contract::assert_covers;
use crate::support::{Sandbox, fixture, write_file};

const CLAUDE: &str = "eb47722c-a3dd-4ee1-9548-25f9cfa6b435";
const CODEX: &str = "01a2ae2f-0abf-7c02-9c78-6fc8d61ff4f0";
const SCAN: [&str; 3] = ["scan", "--days", "3650"];

fn with_transcripts() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({ "retentionDays": 0 }));
    for (file, folder) in [
        (
            format!("claude/{CLAUDE}.jsonl"),
            ".claude/projects/-home-user-shop",
        ),
        (
            format!("codex/rollout-2026-12-25T17-10-48-{CODEX}.jsonl"),
            ".codex/sessions/2026/12/25",
        ),
        ("codex/session_index.jsonl".to_owned(), ".codex"),
        (
            "gemini/session-2026-12-25T17-10-0a9bcfcb.jsonl".to_owned(),
            ".gemini/tmp/shop/chats",
        ),
        ("grok/updates.jsonl".to_owned(), ".grok/sessions/shop/id"),
        ("grok/summary.json".to_owned(), ".grok/sessions/shop/id"),
    ] {
        let source = fixture(&format!("transcripts/{file}"));
        write_file(
            &sandbox.home.join(folder).join(source.file_name().unwrap()),
            std::fs::read(&source).unwrap(),
        );
    }
    write_file(
        &sandbox.home.join(".gemini/tmp/shop/.project_root"),
        "/home/user/shop",
    );
    write_file(
        &sandbox.home.join(".claude/projects/x/broken.jsonl"),
        b"\xff{\"type\":",
    );
    sandbox
}

#[test]
fn takes_each_agents_clues_once() {
    let sandbox = with_transcripts();
    assert_covers(
        &sandbox.json(&SCAN),
        &json!({ "transcripts": 5, "added": 4, "skipped": 1 }),
        "first",
    );
    for id in sandbox.ids(&["list"]) {
        let shown = sandbox.json(&["show", &id]);
        let clues = json!({ "firstRequest": "Fix the login redirect", "recentRequests": ["Now check mobile"] });
        assert_covers(
            &shown,
            &json!({ "session": { "state": "limit", "project": "/home/user/shop" }, "clues": clues }),
            &id,
        );
        assert!(
            shown["clues"]["files"]
                .as_array()
                .unwrap()
                .contains(&json!("src/login.js")),
            "{shown}"
        );
    }
    assert_eq!(sandbox.session(CODEX)["title"], "Login redirect");
    let files =
        || ["relay.db", "relay.db-wal"].map(|name| std::fs::read(sandbox.data.join(name)).unwrap());
    let before = files();
    assert_covers(
        &sandbox.json(&SCAN),
        &json!({ "added": 0, "updated": 0 }),
        "second",
    );
    assert!(files() == before);
}

#[test]
fn keeps_notes_and_leaves_deleted_sessions_out() {
    let sandbox = with_transcripts();
    sandbox.record(CODEX, "My own note");
    assert_eq!(sandbox.json(&SCAN)["updated"], 1);
    assert_covers(
        &sandbox.session(CODEX),
        &json!({ "summary": "My own note", "title": "Login redirect" }),
        "codex",
    );
    sandbox.json(&["delete", CLAUDE]);
    assert_eq!(sandbox.json(&SCAN)["added"], 0);
}

#[test]
fn honours_the_config() {
    let sandbox = with_transcripts();
    sandbox.configure(json!({ "retentionDays": 0, "ignore": ["/home/user"] }));
    assert_eq!(sandbox.json(&SCAN)["added"], 0);
    sandbox.configure(json!({ "capture": false }));
    sandbox.run_json(&SCAN).error(2, "INVALID_CONFIG");
}
