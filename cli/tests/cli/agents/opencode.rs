use rusqlite::Connection;
use serde_json::{Value, json};

use super::{
    assert_red_check, assert_whole_session, clues, fire, moved, sandbox, scan, state, story,
};
use crate::support::Sandbox;

const ID: &str = "ses_d4e4b0c31ffeRiYyG6Peg6VcLm";
const FOLDER: &str = ".local/share/opencode";
/// The second prompt's.
const MESSAGE: &str = "msg_2b1b549c0001NPm1mAqSyKWagk";
const LATER: i64 = 1_798_277_800_000;

fn lay_database(sandbox: &Sandbox) -> Connection {
    let folder = sandbox.home.join(FOLDER);
    std::fs::create_dir_all(&folder).unwrap();
    let database = Connection::open(folder.join("opencode.db")).unwrap();
    database.pragma_update(None, "journal_mode", "wal").unwrap();
    database
        .execute_batch(&moved(sandbox, "transcripts/opencode/opencode.sql"))
        .unwrap();
    let others = "CREATE TABLE account (token TEXT); INSERT INTO account VALUES ('a credential');
        INSERT INTO session (id, parent_id, directory, title, time_updated) SELECT 'ses_sub', id, directory, 'Look', time_updated FROM session";
    database.execute_batch(others).unwrap();
    database
}

fn add_message(database: &Connection, at: i64, message: Value, parts: &[Value]) {
    let id = format!("msg_{at}");
    let sql = "INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)";
    database
        .execute(sql, (&id, ID, at, message.to_string()))
        .unwrap();
    for (index, part) in parts.iter().enumerate() {
        let sql = "INSERT INTO part VALUES (?1, ?2, ?3, ?4, ?4, ?5)";
        database
            .execute(
                sql,
                (format!("prt_{at}_{index}"), &id, ID, at, part.to_string()),
            )
            .unwrap();
    }
}

fn idle(sandbox: &Sandbox) {
    fire(
        sandbox,
        &["opencode"],
        json!({ "hook_event_name": "session.idle", "sessionID": ID }),
    );
}

#[test]
fn scan_reads_a_closed_database_and_leaves_it_as_it_was() {
    let sandbox = sandbox();
    drop(lay_database(&sandbox));
    let files = || {
        let entries = std::fs::read_dir(sandbox.home.join(FOLDER))
            .unwrap()
            .flatten();
        Vec::from_iter(entries.map(|entry| std::fs::read(entry.path()).unwrap()))
    };
    let before = files();
    assert_eq!(scan(&sandbox), 1);
    assert_whole_session(&sandbox, ID, "opencode --session", true);
    assert_red_check(&sandbox, ID);
    assert!(files() == before && !sandbox.data_holds("a credential"));
}

#[test]
fn hooks_follow_a_database_in_use_through_an_undo() {
    let sandbox = sandbox();
    let database = lay_database(&sandbox);
    idle(&sandbox);
    assert_whole_session(&sandbox, ID, "opencode --session", true);
    let undo = "UPDATE session SET revert = json_object('messageID', ?1), time_updated = ?2";
    database.execute(undo, (MESSAGE, LATER)).unwrap();
    assert_eq!(story(&sandbox, ID).len(), 2);
    database
        .execute("DELETE FROM message WHERE id >= ?", [MESSAGE])
        .unwrap();
    database
        .execute("UPDATE session SET revert = NULL", [])
        .unwrap();
    add_message(
        &database,
        LATER + 1,
        json!({ "role": "user" }),
        &[json!({ "type": "text", "text": "\"Check \\\"tablets\\\"\"" })],
    );
    let refusal = "The user rejected permission to use this specific tool call with the following feedback: Never push";
    let tool = |name: &str, state: Value| json!({ "type": "tool", "tool": name, "state": state });
    add_message(
        &database,
        LATER + 2,
        json!({ "role": "assistant", "time": { "completed": LATER + 3 }, "finish": "tool-calls" }),
        &[
            tool(
                "other_tool",
                json!({ "status": "error", "error": format!("{refusal} or test") }),
            ),
            tool("bash", json!({ "status": "error", "error": refusal })),
            tool(
                "question",
                json!({ "status": "completed", "input": { "questions": [{ "question": "Which?" }] }, "metadata": { "answers": [["Safari"]] } }),
            ),
        ],
    );
    idle(&sandbox);
    idle(&sandbox);
    assert_eq!(
        story(&sandbox, ID)[2..],
        [
            "request: Check \"tablets\"",
            "refusal: Never push",
            "choice: Which? → Safari"
        ]
    );
    assert_eq!(clues(&sandbox, ID)["files"], json!(["src/login.js"]));
}

#[test]
fn a_wait_for_the_quota_is_a_limit_and_one_for_overload_is_not() {
    let sandbox = sandbox();
    let send = |event: &str, message: &str| {
        let next = chrono::Utc::now().timestamp_millis() + 3_600_000;
        let parts = json!([{ "type": "text", "text": "Fix it" }]);
        let error = json!({ "name": "MessageAbortedError" });
        fire(
            &sandbox,
            &["opencode"],
            json!({ "hook_event_name": event, "sessionID": ID, "parts": parts, "error": error, "status": { "message": message, "next": next } }),
        );
        state(&sandbox, ID)
    };
    send("chat.message", "");
    assert_eq!(send("session.status", "Provider is overloaded"), "active");
    for event in ["session.status", "session.error", "session.idle", "dispose"] {
        assert_eq!(send(event, "Quota exceeded."), "limit", "{event}");
    }
    assert!(sandbox.session(ID)["limitResetsAt"].is_string());
}
