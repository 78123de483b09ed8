//! The TypeScript Relay's recorded answers, and its rules for writes.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, fixture_json, normalized};

/// Fields may be added, and messages are not protocol.
#[track_caller]
pub fn assert_covers(actual: &Value, expected: &Value, place: &str) {
    match expected {
        Value::Object(fields) => {
            for (key, value) in fields.iter().filter(|(key, _)| *key != "message") {
                let found = actual
                    .get(key)
                    .unwrap_or_else(|| panic!("{place}.{key} is missing"));
                assert_covers(found, value, &format!("{place}.{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(
                actual.as_array().map(Vec::len),
                Some(items.len()),
                "{place}"
            );
            for (index, item) in items.iter().enumerate() {
                assert_covers(&actual[index], item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

fn replay(sandbox: &Sandbox) {
    let recorded = fixture_json("ts-relay/outputs.json")["cli"].to_string();
    let cases: Vec<Value> =
        serde_json::from_str(&recorded.replace("<data-dir>", &normalized(&sandbox.data))).unwrap();
    for case in cases {
        let argv: Vec<&str> = case["argv"]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| word.as_str().unwrap())
            .collect();
        // Refusing a stored drive path on POSIX is one of its faults.
        if (cfg!(windows) && case["platform"] == "posix")
            || argv.contains(&r"C:\workspace\shop-web")
        {
            continue;
        }
        // It knew no shortened UUIDs.
        if argv.contains(&"01c0ffee") {
            continue;
        }
        let run = sandbox.run(&argv);
        assert_eq!(run.status, case["exit"], "{argv:?}: {run:?}");
        for (text, expected) in [
            (&run.stdout, &case["stdout"]),
            (&run.stderr, &case["stderr"]),
        ] {
            assert_eq!(
                text.lines().count(),
                usize::from(!expected.is_null()),
                "{argv:?}"
            );
            assert_covers(
                &serde_json::from_str(text).unwrap_or_default(),
                expected,
                &argv.join(" "),
            );
        }
    }
}

#[test]
fn recorded_answers_hold_before_and_after_our_migration() {
    let sandbox = Sandbox::with_store("ts-relay/relay.db");
    replay(&sandbox);
    sandbox.json(&["unpin", "01c0ffee-0001-4a5b-8c7d-000000000001"]);
    replay(&sandbox);
    assert_ne!(
        sandbox.json(&["list", "--cwd", r"C:\workspace\shop-web"])["page"]["total"],
        0
    );
}

#[test]
fn session_keys_keep_their_order() {
    let sandbox = Sandbox::new();
    sandbox.record("a", "로그인");
    let line = sandbox.run_json(&["show", "a"]).stdout;
    let keys = "schemaVersion session id provider agent providerSessionId sessionName model workingDirectory summary parentSessionId createdAt updatedAt endedAt endReason parentSession children childrenPage";
    let positions: Vec<usize> = keys
        .split(' ')
        .map(|key| line.find(&format!("\"{key}\":")).unwrap())
        .collect();
    assert!(positions.is_sorted() && line.contains("로그인"), "{line}");
}

pub fn link(sandbox: &Sandbox, parent: &str, child: &str, summary: &str) -> Run {
    sandbox.run_json(&[
        "continue",
        parent,
        "--provider",
        "openai",
        "--agent",
        "codex",
        "--session-id",
        child,
        "--summary",
        summary,
    ])
}

#[test]
fn record_repeats_only_as_a_retry() {
    let sandbox = Sandbox::new();
    let first = sandbox.record("a", "Start");
    sandbox.json(&["update", "--session-id", "a", "--summary", "Later"]);
    sandbox.hook(
        "codex",
        "a",
        "SessionEnd",
        json!({ "reason": " log\n\tout " }),
    );
    assert_eq!(sandbox.session("a")["endReason"], "log out");
    assert_covers(
        &sandbox.record("a", "Start"),
        &json!({ "id": first["id"], "summary": "Later", "endedAt": null }),
        "retry",
    );
    sandbox
        .run_json(&[
            "record",
            "--provider=OpenAI",
            "--agent=codex",
            "--session-id=a",
            "--summary=Other",
        ])
        .error(4, "SESSION_EXISTS");
    assert_eq!(
        sandbox.json(&["show", "a", "--history"])["updatesPage"]["total"],
        2
    );
}

#[test]
fn continue_follows_the_state_of_the_child() {
    let sandbox = Sandbox::new();
    let parent = sandbox.record("a", "Start");
    sandbox.record("other", "Elsewhere");
    let linked = link(&sandbox, "a", "b", "Took over").json();
    assert_covers(
        &linked,
        &json!({ "session": { "parentSessionId": parent["id"] }, "parentSession": { "id": parent["id"] } }),
        "new",
    );
    assert_eq!(
        link(&sandbox, "a", "b", "Ignored").json()["session"]["summary"],
        "Took over"
    );
    assert_eq!(
        link(&sandbox, "other", "b", "x").error(4, "PARENT_CONFLICT")["details"]["parentSessionId"],
        parent["id"]
    );
    link(&sandbox, "b", "a", "Loop").error(4, "PARENT_CONFLICT");
    link(&sandbox, "a", "a", "Self").error(4, "PARENT_CONFLICT");
    link(&sandbox, "missing", "c", "x").error(3, "SESSION_NOT_FOUND");
    let other_agent = [
        "continue",
        "a",
        "--provider=openai",
        "--agent=other",
        "--session-id=other",
        "--summary=x",
    ];
    assert_eq!(
        sandbox.run_json(&other_agent).error(4, "SESSION_EXISTS")["details"]["agent"],
        "codex"
    );
    assert_eq!(
        link(&sandbox, "a", "other", "Joined").json()["session"]["summary"],
        "Joined"
    );
    assert_eq!(sandbox.session("a")["updatedAt"], parent["updatedAt"]);
}

#[test]
fn a_child_may_inherit_a_folder_that_is_gone() {
    let sandbox = Sandbox::with_store("ts-relay/relay.db");
    let parent = "11c0ffee-0011-4a5b-8c7d-000000000011";
    assert_eq!(
        link(&sandbox, parent, "new", "x").json()["session"]["workingDirectory"],
        "D:/Work/Infra_Tools"
    );
}

#[test]
fn values_are_stored_as_given() {
    let sandbox = Sandbox::new();
    crate::support::write_file(&sandbox.project.join(".env"), "RELAY_DATA_DIR=/nowhere");
    for (id, summary) in [
        "-Very odd",
        "--json",
        "--help",
        "- item",
        "  padded\t\r\nlines ",
        "'; DROP TABLE sessions; --",
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(sandbox.record(&id.to_string(), summary)["summary"], summary);
    }
    assert_eq!(
        sandbox.record("long", &"가".repeat(4000))["summary"]
            .as_str()
            .unwrap()
            .chars()
            .count(),
        4000
    );
    assert_eq!(
        sandbox.json(&["list", "--limit=1", "--limit", "2"])["page"]["limit"],
        2
    );
}
