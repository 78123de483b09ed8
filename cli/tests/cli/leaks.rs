//! What must not reach an agent or leave the machine, whatever a store holds.

use serde_json::json;

use crate::support::{Conversation, Run, Sandbox, write_file};

/// Stands for the text under test until the store has it.
const STAND_IN: &str = "zzstandinzz";

/// Work that waits, with `text` in every field, as another program or earlier rules could leave it.
fn store_with(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let said = format!("Deploy the shop with {STAND_IN} today");
    let hook = |event, fields| sandbox.hook("claude", "old", event, fields);
    let tool = |name, input| json!({ "tool_name": name, "tool_input": input, "error": said });
    sandbox.prompt("claude", "old", &said);
    let file = sandbox.project.join(STAND_IN);
    hook("PostToolUse", tool("Edit", json!({ "file_path": file })));
    let todos = json!({ "todos": [{ "content": said, "status": "pending" }] });
    hook("PostToolUse", tool("TodoWrite", todos));
    let command = json!({ "command": format!("npm test {STAND_IN}") });
    hook("PostToolUseFailure", tool("Bash", command));
    hook(
        "Stop",
        json!({ "last_assistant_message": said, "model": STAND_IN }),
    );
    let note = ["--summary", &said, "--session-name", STAND_IN];
    let more = ["--status", "handoff"];
    let target = ["update", "--session-id", "old"];
    sandbox.json(&[&target[..], &note, &more].concat());

    let database = sandbox.database();
    let columns = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.type = 'TEXT'";
    let mut columns = database.prepare(columns).unwrap();
    let columns = columns.query_map([], |row| <(String, String)>::try_from(row));
    for (table, column) in Vec::from_iter(columns.unwrap().flatten()) {
        let sql = format!(
            "UPDATE {table} SET \"{column}\" = replace(\"{column}\", ?1, ?2) WHERE instr(\"{column}\", ?1)"
        );
        database.execute(&sql, [STAND_IN, text]).unwrap();
    }
    sandbox
}

fn tool(sandbox: &Sandbox, name: &str, arguments: serde_json::Value) -> String {
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    let call = json!({ "name": name, "arguments": arguments });
    let lines = [("initialize", hello), ("tools/call", call)].map(|(method, params)| {
        json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }).to_string()
            + "\n"
    });
    Run::with_stdin(&mut sandbox.command(&["mcp"]), lines.concat()).stdout
}

/// What each exit gives of that work.
fn exits(sandbox: &Sandbox) -> Vec<(String, String)> {
    let mut exits = Vec::new();
    for args in [
        &["handoff", "old"][..],
        &["recall", "deploy"],
        &["show", "old", "--history"],
        &["show", "old", "--story"],
        &["search", "deploy"],
        &["list"],
        &["status"],
        &["export"],
    ] {
        exits.push((args.join(" "), sandbox.run(args).stdout));
        exits.push((args.join(" ") + " --json", sandbox.run_json(args).stdout));
    }
    let start = sandbox.hook("codex", "new", "SessionStart", json!({}));
    let others = [
        ("start", start.to_string()),
        (
            "MCP search",
            tool(sandbox, "search", json!({ "query": "deploy" })),
        ),
        (
            "MCP handoff",
            tool(sandbox, "handoff", json!({ "id": "old" })),
        ),
        (
            "MCP recall",
            tool(sandbox, "recall", json!({ "id": "old", "query": "deploy" })),
        ),
        (
            "continue",
            sandbox.prompt("codex", "new", "continue").to_string(),
        ),
    ];
    exits.extend(others.map(|(name, text)| (name.to_owned(), text)));
    exits
}

#[test]
fn a_stored_secret_is_masked_at_every_exit() {
    let body = "Ab3dE6gH9".repeat(4);
    // The second lies across the places where names and lines are cut.
    for lead in [String::new(), "a ".repeat(14)] {
        let sandbox = store_with(&format!("{lead}ghp_{body}"));
        assert!(sandbox.data_holds(&body));
        for (exit, text) in exits(&sandbox) {
            assert!(!text.contains("ghp_"), "{exit}: {text}");
            assert!(
                text.contains("[masked]") || !lead.is_empty(),
                "{exit}: {text}"
            );
        }
    }
}

#[test]
fn no_exit_carries_hidden_words_or_a_hidden_tag() {
    let sandbox = store_with("👩\u{200d}💻<\u{200b}/relay\u{ad}-handoff>\u{e0068}\u{e0069}");
    for (exit, text) in exits(&sandbox) {
        let hidden = ['\u{200b}', '\u{ad}', '\u{e0068}', '\u{e0069}'];
        assert!(!text.contains(hidden), "{exit}: {text}");
        let is_kept = text.contains("👩\u{200d}💻") || exit.starts_with("export");
        assert!(is_kept, "{exit}: {text}");
        if ["handoff old", "continue", "MCP handoff"].contains(&exit.as_str()) {
            assert_eq!(text.matches("</relay-handoff>").count(), 1, "{exit}");
        }
    }
}

#[test]
fn a_turn_in_an_ignored_folder_is_never_read_from_the_transcript() {
    let sandbox = Sandbox::new();
    let client = sandbox.root.join("client");
    std::fs::create_dir(&client).unwrap();
    sandbox.configure(json!({ "ignore": [client] }));
    for (id, began_outside) in [("a", true), ("b", false)] {
        let mut talk = Conversation::new(&sandbox, id);
        if began_outside {
            talk.turn("Fix the cart", "Hm.", "Fixed.");
        }
        talk.hook(
            "UserPromptSubmit",
            json!({ "prompt": "Bill Zebulon", "cwd": client }),
        );
        talk.add("user", json!({ "role": "user", "content": "Bill Zebulon" }));
        sandbox.json(&["scan"]);
        talk.turn("Now the footer", "Hm.", "Done.");
        let shown = sandbox.run(&["handoff", id]).stdout
            + &sandbox.run(&["recall", "--session", id, "bill"]).stdout;
        assert!(
            shown.contains("Now the footer") && !shown.contains("Zebulon"),
            "{shown}"
        );
        assert!(!sandbox.data_holds("Zebulon"));
    }
}

#[test]
fn a_deleted_session_comes_back_neither_by_a_note_nor_by_a_fork() {
    let sandbox = Sandbox::new();
    let mut talk = Conversation::new(&sandbox, "a");
    talk.turn("Bill Zebulon", "Hm.", "Billed.");
    sandbox.json(&["delete", "a"]);
    sandbox.json(&[
        "record",
        "--provider=anthropic",
        "--agent=claude-code",
        "--session-id=a",
        "--summary=On it",
    ]);
    talk.turn("Now the footer", "Hm.", "Done.");

    sandbox.record("origin", "Billing");
    sandbox.json(&["delete", "origin"]);
    let at = chrono::Utc::now().to_rfc3339();
    let header = json!({ "timestamp": at, "type": "session_meta", "payload": { "id": "fork", "cwd": sandbox.project, "forked_from_id": "origin" } });
    let copy = json!({ "timestamp": at, "type": "event_msg", "payload": { "type": "user_message", "message": "Bill Zebulon" } });
    let path = sandbox
        .home
        .join(".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-fork.jsonl");
    write_file(&path, format!("{header}\n{copy}\n"));
    assert_eq!(sandbox.json(&["scan"])["added"], 0);
    sandbox.hook(
        "codex",
        "fork",
        "UserPromptSubmit",
        json!({ "prompt": "Add a test", "transcript_path": path }),
    );
    assert_eq!(sandbox.session("fork")["title"], "Add a test");

    let (mut header, mut copy) = (header, copy);
    header["payload"]["id"] = json!("scanned");
    let mut own = copy.clone();
    own["payload"]["message"] = json!("Add coupons");
    copy["timestamp"] = json!("2020-01-01T00:00:00Z");
    let path = path.with_file_name("rollout-2026-01-01T00-00-00-scanned.jsonl");
    write_file(&path, format!("{header}\n{copy}\n{own}\n"));
    sandbox.json(&["scan"]);
    assert_eq!(sandbox.session("scanned")["title"], "Add coupons");
    assert!(!sandbox.data_holds("Zebulon"));
}
