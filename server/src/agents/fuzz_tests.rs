//! Damaged records, for the readers whose input the other fuzz tests have no seeds of.

use std::path::{Path, PathBuf};

use app::AgentKind;
use rusqlite::Connection;

use super::hooks::Payload;
use crate::facts::reading::Reading;
use crate::fuzz;
use crate::text::json::{Json, decode};

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(path)
}

#[test]
fn fuzz_line_transcripts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("events.jsonl");
    for (agent, seed) in [
        (AgentKind::Copilot, "transcripts/copilot/events.jsonl"),
        (AgentKind::Pi, "transcripts/pi/session.jsonl"),
        (AgentKind::Qwen, "transcripts/qwen/session.jsonl"),
        (AgentKind::Kimi, "transcripts/kimi/wire.jsonl"),
    ] {
        fuzz::run(&[std::fs::read(fixture(seed)).unwrap()], |bytes| {
            std::fs::write(&path, bytes).unwrap();
            let next = super::of(agent).read(&path, "", 0..u64::MAX, &mut Reading::default());
            assert!(next.unwrap() <= bytes.len() as u64);
        });
    }
}

#[test]
fn fuzz_whole_file_transcripts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("1.messages.json");
    let seed = std::fs::read(fixture("transcripts/cline/messages.json")).unwrap();
    fuzz::run(&[seed], |bytes| {
        std::fs::write(&path, bytes).unwrap();
        let next =
            super::of(AgentKind::Cline).read(&path, "", 7..u64::MAX, &mut Reading::default());
        assert!(next.is_none_or(|next| next >= 7));
    });
}

#[test]
fn fuzz_database_rows() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("opencode.db");
    let database = Connection::open(&path).unwrap();
    let tables = std::fs::read_to_string(fixture("transcripts/opencode/opencode.sql")).unwrap();
    database
        .execute_batch(&format!("PRAGMA synchronous = OFF; {tables}"))
        .unwrap();
    let texts = |sql: &str| -> Vec<String> {
        let mut query = database.prepare(sql).unwrap();
        query
            .query_map([], |row| row.get("text"))
            .unwrap()
            .flatten()
            .collect()
    };
    let id = texts("SELECT id AS text FROM session").remove(0);
    for table in ["part", "message"] {
        fuzz::run(
            &texts(&format!("SELECT data AS text FROM {table}")),
            |bytes| {
                let damage = format!("UPDATE {table} SET data = ? WHERE rowid IN (2, 4)");
                database.execute(&damage, [decode(bytes)]).unwrap();
                let mut reading = Reading::default();
                super::of(AgentKind::OpenCode).read(&path, &id, 0..u64::MAX, &mut reading);
                let facts = reading.into_facts();
                assert!(facts.iter().any(|fact| {
                    fact.said()
                        .is_some_and(|(_, text)| text == "Now check mobile")
                }));
            },
        );
    }
}

#[test]
fn fuzz_forwarded_events() {
    let seeds = [
        r#"{"parts":[{"type":"text","text":"\"a \\\"b\\\"\""}],"status":{"message":"Quota","next":1798281596033},"error":{"data":{"statusCode":429}}}"#,
        r#"{"message":{"stopReason":"error","errorMessage":"429 한도"},"toolName":"bash","input":{"command":"make"},"isError":true,"content":"x Command exited with code 3"}"#,
        r#"{"toolName":"bash","toolArgs":{"command":"make"},"toolResult":{"textResultForLlm":"x\n<shellId: 0 completed with exit code 3>"}}"#,
    ];
    fuzz::run(&seeds, |bytes| {
        let text = decode(bytes);
        let payload = Payload {
            fields: Json(&text).fields(),
            cwd: "/shop",
        };
        for (agent, event) in [
            (AgentKind::OpenCode, "chat.message"),
            (AgentKind::OpenCode, "session.error"),
            (AgentKind::Pi, "agentsettled"),
            (AgentKind::Pi, "toolresult"),
            (AgentKind::Copilot, "posttooluse"),
            (AgentKind::Cline, "posttooluse"),
            (AgentKind::Kimi, "posttooluse"),
        ] {
            assert!(
                super::of(agent).report(event, &payload).is_some(),
                "{event}"
            );
        }
    });
}
