//! The filters of `list`, what `search` finds, and the printed table.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, write_file};

const UUID: &str = "0199c0de-7a11-4b2c-8d3e-123456789abc";

fn check_out(sandbox: &Sandbox, branch: &str) {
    write_file(
        &sandbox.project.join(".git/HEAD"),
        format!("ref: refs/heads/{branch}\n"),
    );
}

fn start(sandbox: &Sandbox, alias: &str, id: &str, branch: &str, prompt: &str) {
    check_out(sandbox, branch);
    sandbox.hook(alias, id, "SessionStart", json!({ "source": "startup" }));
    sandbox.prompt(alias, id, prompt);
}

fn with_two_branches() -> Sandbox {
    let sandbox = Sandbox::new();
    start(
        &sandbox,
        "claude",
        "one",
        "feature/결제",
        "Add a refund form",
    );
    start(
        &sandbox,
        "codex",
        "two",
        "main",
        "Review the code of the form",
    );
    sandbox
}

fn table(sandbox: &Sandbox, columns: &str) -> String {
    Run::of(sandbox.command(&["list"]).env("COLUMNS", columns)).stdout
}

#[test]
fn an_agent_is_named_by_its_alias_or_as_stored() {
    let sandbox = with_two_branches();
    sandbox.json(&[
        "record",
        "--provider",
        "anthropic",
        "--agent",
        "claude",
        "--session-id",
        "by-hand",
        "--summary",
        "x",
    ]);
    assert_eq!(
        sandbox.ids(&["list", "--agent", "Claude"]),
        ["by-hand", "one"]
    );
    assert_eq!(sandbox.ids(&["list", "--agent", "claude-code"]), ["one"]);
    assert_eq!(
        sandbox.ids(&["search", "form", "--agent", "claude"]),
        ["one"]
    );
}

#[test]
fn branch_and_since_narrow_the_list() {
    let sandbox = with_two_branches();
    sandbox.add_old_rows(1);
    assert_eq!(sandbox.ids(&["list", "--branch", "feature/결제"]), ["one"]);
    assert!(sandbox.ids(&["list", "--branch", "feature"]).is_empty());
    assert_eq!(sandbox.ids(&["list", "--since", "2h"]), ["two", "one"]);
    assert_eq!(sandbox.ids(&["list", "--since", "2020-01-01"]).len(), 3);
    assert_eq!(
        sandbox.ids(&["list", "--since", "2020-01-02", "--branch", "main"]),
        ["two"]
    );
    let error = sandbox
        .run_json(&["list", "--since", "soon"])
        .error(2, "INVALID_ARGUMENT");
    assert!(error["message"].as_str().unwrap().contains("--since"));
}

#[test]
fn waiting_is_work_that_nobody_has_taken_or_finished() {
    let sandbox = with_two_branches();
    let set =
        |id: &str, status: &str| sandbox.json(&["update", "--session-id", id, "--status", status]);
    assert!(sandbox.ids(&["list", "--waiting"]).is_empty());
    sandbox.hook(
        "claude",
        "one",
        "StopFailure",
        json!({ "error": "rate_limit" }),
    );
    sandbox.record("three", "Ready for the next agent");
    set("three", "handoff");
    assert_eq!(sandbox.ids(&["list", "--waiting"]), ["three", "one"]);
    assert_eq!(
        sandbox.ids(&["list", "--waiting", "--state", "limit"]),
        ["one"]
    );
    set("three", "done");
    sandbox.prompt("codex", "taker", "continue");
    assert!(sandbox.ids(&["list", "--waiting"]).is_empty());
}

#[test]
fn search_finds_branches_agents_and_relay_ids_however_they_are_indexed() {
    let sandbox = with_two_branches();
    let relay_id = sandbox.session("one")["id"].take();
    let relay_id = relay_id.as_str().unwrap();
    let as_in_format_1 = "UPDATE sessions SET relay_indexed_at = updated_at;
        REPLACE INTO relay_search SELECT id, CAST(lower(relay_title) AS BLOB) FROM sessions";
    let steps: [&dyn Fn(); 3] = [
        &|| (),
        &|| sandbox.database().execute_batch(as_in_format_1).unwrap(),
        &|| assert_eq!(store(&sandbox).index_all().unwrap(), 2),
    ];
    for step in steps {
        step();
        for (words, id, line) in [
            ("결제", "one", "feature/결제"),
            ("Claude Code", "one", "Claude Code"),
            ("claude-code refund", "one", "Add a refund form"),
            ("codex", "two", "Codex"),
            ("code", "two", "Review the code of the form"),
            (relay_id, "one", relay_id),
            (&relay_id[..12], "one", relay_id),
        ] {
            let found = sandbox.json(&["search", words]);
            let items = found["items"].as_array().unwrap();
            let pairs = items
                .iter()
                .map(|item| json!([item["providerSessionId"], item["match"]]));
            assert_eq!(Value::from_iter(pairs), json!([[id, line]]), "{words}");
        }
        assert!(sandbox.ids(&["search", "codex", "refund"]).is_empty());
        assert!(sandbox.ids(&["search", "ses_"]).is_empty());
    }
}

fn store(sandbox: &Sandbox) -> server::Store {
    let dir = server::DataDir::new("data", sandbox.data.to_str().unwrap()).unwrap();
    server::Store::new(dir, server::Config::default())
}

#[test]
fn indexing_makes_no_store_and_expires_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(store(&sandbox).index_all().unwrap(), 0);
    assert!(!sandbox.data.exists());
    sandbox.record("new", "x");
    sandbox.add_old_rows(700);
    assert_eq!(store(&sandbox).index_all().unwrap(), 701);
    assert_eq!(store(&sandbox).index_all().unwrap(), 0);
    assert_eq!(sandbox.json(&["search", "theirs"])["page"]["total"], 700);
}

#[test]
fn search_covers_what_the_user_said_long_ago_and_the_plan() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "long", "Speed up the checkout");
    sandbox.prompt("claude", "long", "Never touch the ledger table");
    for step in 0..12 {
        sandbox.prompt("claude", "long", &format!("Now do step {step}"));
    }
    let entry = "INSERT INTO relay_story (session_id, entry_id, at, kind, text) SELECT id, ?1, updated_at, ?1, ?2 FROM sessions";
    for (kind, text) in [
        ("plan", "Cache the tariffs"),
        ("narration", "Reading the manifest"),
    ] {
        sandbox.database().execute(entry, [kind, text]).unwrap();
    }
    for _ in ["unindexed", "indexed"] {
        assert_eq!(
            sandbox.json(&["search", "ledger"])["items"][0]["match"],
            "Never touch the ledger table"
        );
        assert_eq!(sandbox.ids(&["search", "tariff", "checkout"]), ["long"]);
        assert!(sandbox.ids(&["search", "manifest"]).is_empty());
        store(&sandbox).index_all().unwrap();
    }
}

#[test]
fn the_table_has_the_branch_and_shortens_the_id_before_the_title() {
    let sandbox = Sandbox::new();
    let title = "Retry failed webhooks with backoff";
    start(&sandbox, "claude", UUID, "fix/retry", title);
    let narrow = table(&sandbox, "80");
    assert!(
        narrow.contains(title) && narrow.contains("fix/retry"),
        "{narrow}"
    );
    assert!(
        narrow.contains(&UUID[..8]) && !narrow.contains(UUID),
        "{narrow}"
    );
    assert!(sandbox.run(&["list"]).stdout.contains(UUID));

    let same_minute = UUID.replace("7a11", "7a22");
    start(&sandbox, "codex", &same_minute, "main", title);
    start(
        &sandbox,
        "codex",
        "a-long-name-that-is-no-uuid",
        "main",
        title,
    );
    let narrow = table(&sandbox, "80");
    for id in [
        "0199c0de-7a11",
        "0199c0de-7a22",
        "a-long-name-that-is-no-uuid",
    ] {
        assert!(narrow.contains(id), "{narrow}");
    }
}

#[test]
fn projects_of_the_same_name_are_told_apart() {
    let sandbox = Sandbox::new();
    for client in ["acme", "beta"] {
        let folder = sandbox.root.join(client).join("api");
        std::fs::create_dir_all(&folder).unwrap();
        sandbox.hook(
            "claude",
            client,
            "UserPromptSubmit",
            json!({ "prompt": "Add paging", "cwd": folder }),
        );
    }
    let table = table(&sandbox, "80");
    assert!(
        table.contains("acme/api") && table.contains("beta/api"),
        "{table}"
    );
}

#[test]
fn nothing_printed_changes_the_direction_of_text() {
    let marks = "\u{61c}\u{200e}\u{200f}\u{202b}\u{202e}\u{2067}";
    let sandbox = Sandbox::new();
    let text = format!("Open {marks}fdp.exe");
    start(&sandbox, "claude", "one", &format!("a{marks}b"), &text);
    sandbox.json(&[
        "update",
        "--session-id",
        "one",
        "--summary",
        &text,
        "--session-name",
        &text,
        "--status",
        "handoff",
    ]);
    let commands: [&[&str]; 9] = [
        &["list"],
        &["search", "fdp"],
        &["show", "one", "--history"],
        &["show", "one", "--story"],
        &["chain", "one"],
        &["handoff", "one"],
        &["status"],
        &["pin", "one"],
        &["show", &text],
    ];
    for args in commands {
        let run = sandbox.run(args);
        let printed = run.stdout + &run.stderr;
        assert!(
            printed.contains("fdp.exe") && !printed.contains(|mark| marks.contains(mark)),
            "{args:?}: {printed}"
        );
    }
}
