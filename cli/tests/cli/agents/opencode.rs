use rusqlite::Connection;
use serde_json::{Value, json};

use super::{
    assert_red_check, assert_whole_session, clues, fire, moved, sandbox, scan, state, story,
};
use crate::support::Sandbox;

const ID: &str = "ses_d4e4b0c31ffeRiYyG6Peg6VcLm";
const ID_2: &str = "ses_d356fc41fffefO4jZJv2en1wmo";
const FOLDER: &str = ".local/share/opencode";
/// The second prompt's.
const MESSAGE: &str = "msg_2b1b549c0001NPm1mAqSyKWagk";
const LATER: i64 = 1_798_277_800_000;

fn lay_database(sandbox: &Sandbox) -> Connection {
    let database = lay_file(sandbox, "opencode/opencode.db", "opencode");
    database.pragma_update(None, "journal_mode", "wal").unwrap();
    let others = "CREATE TABLE account (token TEXT); INSERT INTO account VALUES ('a credential');
        INSERT INTO session (id, parent_id, directory, title, time_updated) SELECT 'ses_sub', id, directory, 'Look', time_updated FROM session";
    database.execute_batch(others).unwrap();
    database
}

fn lay_file(sandbox: &Sandbox, file: &str, tables: &str) -> Connection {
    let path = sandbox.home.join(".local/share").join(file);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let database = Connection::open(path).unwrap();
    let tables = moved(sandbox, &format!("transcripts/opencode/{tables}.sql"));
    database.execute_batch(&tables).unwrap();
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

#[test]
fn scan_reads_version_2_and_kilo_under_any_channels_name() {
    for (file, tables, id, resume) in [
        (
            "opencode/opencode.db",
            "version-2",
            ID_2,
            "opencode --session",
        ),
        (
            "opencode/opencode-stable.db",
            "opencode",
            ID,
            "opencode --session",
        ),
        ("kilo/kilo.db", "opencode", ID, "kilo --session"),
    ] {
        let sandbox = sandbox();
        lay_file(&sandbox, file, tables);
        assert_eq!(scan(&sandbox), 1, "{file}");
        assert_whole_session(&sandbox, id, resume, id == ID);
        assert_red_check(&sandbox, id);
    }
}

#[test]
fn a_hook_finds_its_session_among_several_databases_and_scan_counts_one_it_cannot_read() {
    let sandbox = sandbox();
    lay_file(&sandbox, "opencode/opencode-dev.db", "opencode");
    lay_file(&sandbox, "opencode/opencode.db", "version-2");
    let unknown = Connection::open(sandbox.home.join(FOLDER).join("opencode-next.db")).unwrap();
    unknown
        .execute_batch("CREATE TABLE session_v3 (id)")
        .unwrap();
    idle(&sandbox);
    assert_whole_session(&sandbox, ID, "opencode --session", true);
    let tally = sandbox.json(&["scan", "--days", "3650"]);
    assert_eq!([&tally["added"], &tally["notUnderstood"]], [1, 1]);
}

#[test]
fn a_fork_is_linked_to_its_origin_whether_or_not_it_names_it() {
    let unnamed = format!(
        "INSERT INTO session (id, directory, title, time_created, time_updated) SELECT 'ses_fork', directory, 'Renamed', {LATER}, {LATER} FROM session;
        INSERT INTO message SELECT id || 'f', 'ses_fork', time_created, time_updated, data FROM message WHERE id < '{MESSAGE}';
        INSERT INTO part SELECT id || 'f', message_id || 'f', 'ses_fork', time_created, time_updated, data FROM part"
    );
    let named = "INSERT INTO session_v2 (id, fork_session_id, directory, time_created, time_updated) SELECT 'ses_fork', id, directory, time_updated, time_updated FROM session_v2;
        INSERT INTO session_message SELECT id || 'f', 'ses_fork', type, seq, time_created, time_updated, data FROM session_message WHERE seq < 30";
    for (tables, id, fork) in [("opencode", ID, &*unnamed), ("version-2", ID_2, named)] {
        let sandbox = sandbox();
        let database = lay_file(&sandbox, "opencode/opencode.db", tables);
        database.execute_batch(fork).unwrap();
        assert_eq!(scan(&sandbox), 2);
        let origin = sandbox.session(id);
        assert_eq!(
            sandbox.session("ses_fork")["parentSessionId"],
            origin["id"],
            "{tables}: {}",
            sandbox.run(&["export"]).stdout
        );
        assert_eq!(origin["parentSessionId"], Value::Null);
    }
}

#[test]
fn what_a_plugin_writes_in_the_users_role_is_not_their_request() {
    let sandbox = sandbox();
    let database = lay_database(&sandbox);
    for (at, text) in (LATER..).zip([
        "Do the next item.\n<!-- OMO_INTERNAL_INITIATOR -->",
        "[SYSTEM DIRECTIVE: TODO CONTINUATION]\n\nDo not wait for approval.",
        "[BACKGROUND TASK COMPLETED] Read its output.",
        "[search-mode]\nLook everywhere.\n\n---\n\nFind the cart",
        "<ultrawork-mode>\nBe bold.\n\n---\n\nNever ask.\n</ultrawork-mode>\n\n---\n\n\n\n---\n\nPay\n\n---\n\nthen ship",
        "[bug] Why is <!-- OMO_INTERNAL_INITIATOR --> in my log?",
    ]) {
        let parts = [json!({ "type": "text", "text": text })];
        let message = json!({ "hook_event_name": "chat.message", "sessionID": ID, "parts": parts });
        fire(&sandbox, &["opencode"], message);
        add_message(&database, at, json!({ "role": "user" }), &parts);
    }
    idle(&sandbox);
    assert_eq!(
        story(&sandbox, ID)[3..],
        [
            "request: Find the cart",
            "request: Pay\n\n---\n\nthen ship",
            "request: [bug] Why is <!-- OMO_INTERNAL_INITIATOR --> in my log?"
        ]
    );
}
