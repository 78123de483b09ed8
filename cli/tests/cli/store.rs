//! Sharing a store with the TypeScript Relay, with other processes, and with later releases.

use std::process::Stdio;

use app::ErrorCode;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use server::store::{NewSession, SessionRef};
use server::{Config, DataDir, Store};

use crate::contract::assert_covers;
use crate::support::{Run, Sandbox, fixture, fixture_json, write_file};

fn column(sandbox: &Sandbox, sql: &str) -> Vec<String> {
    let database = sandbox.database();
    let mut statement = database
        .prepare(&format!("SELECT CAST(it AS TEXT) FROM ({sql})"))
        .unwrap();
    statement
        .query_map([], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

const VERSION: &str = "SELECT user_version it FROM pragma_user_version";
const THEIR_COLUMNS: &str = "SELECT m.name || '.' || c.name || ' ' || c.type || c.\"notnull\" it FROM sqlite_schema m, pragma_table_info(m.name) c
    WHERE m.name NOT LIKE 'relay%' AND c.name NOT LIKE 'relay%' ORDER BY m.name, cid";

#[test]
fn a_new_store_has_the_version_3_layout() {
    let (ours, theirs) = (Sandbox::new(), Sandbox::with_store("ts-relay/relay.db"));
    ours.record("a", "x");
    ours.json(&["pin", "a"]);
    assert_eq!(column(&ours, VERSION), ["3"]);
    assert_eq!(column(&ours, THEIR_COLUMNS), column(&theirs, THEIR_COLUMNS));
    ours.add_old_rows(1);
    assert_eq!(ours.ids(&["search", "theirs"]), ["old-1"]);
}

#[test]
fn later_versions_keep_their_number_tables_and_pins() {
    for version in 4..=11 {
        let sandbox = Sandbox::with_store("ts-relay/relay-later.db");
        sandbox
            .database()
            .pragma_update(None, "user_version", version)
            .unwrap();
        let (layout, pinned) = (
            column(&sandbox, THEIR_COLUMNS),
            sandbox.ids(&["list", "--pinned"]),
        );
        let notes = column(&sandbox, "SELECT count(*) it FROM notes");
        sandbox.configure(json!({ "retentionDays": 1 }));
        sandbox.record("a", "x");
        assert!(!pinned.is_empty() && sandbox.ids(&["list", "--pinned"]) == pinned);
        sandbox.json(&["pin", "a"]);
        assert_eq!(
            column(
                &sandbox,
                "SELECT pinned it FROM sessions WHERE provider_session_id = 'a'"
            ),
            ["1"]
        );
        assert_eq!(
            (
                column(&sandbox, THEIR_COLUMNS),
                column(&sandbox, "SELECT count(*) it FROM notes")
            ),
            (layout, notes)
        );
        assert_eq!(column(&sandbox, VERSION), [version.to_string()]);
    }
}

#[test]
fn other_versions_are_refused_and_left_alone() {
    for change in [
        "PRAGMA user_version = 0",
        "PRAGMA user_version = 2",
        "PRAGMA user_version = 12",
        "UPDATE relay_meta SET value = 99 WHERE key = 'version'",
    ] {
        let sandbox = Sandbox::new();
        sandbox.record("a", "x");
        sandbox.database().execute_batch(change).unwrap();
        let before = std::fs::read(sandbox.data.join("relay.db")).unwrap();
        assert!(sandbox.run_json(&["list"]).error(5, "SCHEMA_MISMATCH")["hint"].is_string());
        sandbox.run_json(&["pin", "a"]).error(5, "SCHEMA_MISMATCH");
        assert_eq!(sandbox.prompt("claude", "b", "x"), json!({}));
        assert!(std::fs::read(sandbox.data.join("relay.db")).unwrap() == before);
        assert_eq!(column(&sandbox, "SELECT count(*) it FROM sessions"), ["1"]);
    }
}

#[test]
fn format_1_opens_whole() {
    opened_whole(1);
}

#[test]
fn a_spooled_event_of_each_format_reaches_the_store_of_its_time() {
    for version in [1, 2, 3] {
        let sandbox = Sandbox::with_store(&format!("formats/store-{version}.db"));
        write_file(
            &sandbox.data.join("spool/1.json"),
            fixture_json(&format!("formats/spool-{version}.json")).to_string(),
        );
        sandbox.record("new", "x");
        assert_eq!(
            sandbox.session("spooled")["title"],
            "Kept while the store was locked"
        );
    }
}

#[test]
fn format_2_opens_whole() {
    let exported = opened_whole(2).run(&["export"]).stdout;
    let expected = std::fs::read_to_string(fixture("formats/export-2.jsonl")).unwrap();
    assert_eq!(exported.lines().count(), 2);
    for lines in exported.lines().zip(expected.lines()) {
        let [line, expected] =
            [lines.0, lines.1].map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap());
        for key in ["story", "stamps", "repository", "parent"] {
            assert_covers(&line[key], &expected[key], key);
        }
    }
}

#[test]
fn format_3_opens_whole() {
    let lines = |text: &str| {
        Vec::from_iter(
            text.lines()
                .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()),
        )
    };
    let exported = Sandbox::with_store("formats/store-3.db")
        .run(&["export"])
        .stdout;
    let mut expected = lines(&std::fs::read_to_string(fixture("formats/export-3.jsonl")).unwrap());
    for line in expected
        .iter_mut()
        .filter(|line| line["session"].is_object())
    {
        // These depend on the machine and the day.
        line.as_object_mut()
            .unwrap()
            .retain(|key, _| !["machine", "leftBehind"].contains(&&**key));
        line["session"].as_object_mut().unwrap().remove("state");
    }
    assert_covers(&json!(lines(&exported)), &json!(expected), "export");
}

/// A copy of that version's store, which shows all that its export holds.
fn opened_whole(version: u32) -> Sandbox {
    let sandbox = Sandbox::with_store(&format!("formats/store-{version}.db"));
    for line in std::fs::read_to_string(fixture(&format!("formats/export-{version}.jsonl")))
        .unwrap()
        .lines()
    {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        let shown = sandbox.json(&[
            "show",
            line["session"]["providerSessionId"].as_str().unwrap(),
            "--history",
        ]);
        assert_covers(
            &shown,
            &json!({ "session": line["session"], "clues": line["notebook"]["clues"] }),
            "show",
        );
        assert_eq!(
            shown["updatesPage"]["total"],
            line["history"].as_array().unwrap().len()
        );
    }
    sandbox
}

#[test]
fn sixty_four_first_writers_all_succeed() {
    let sandbox = Sandbox::new();
    let start = |number: u32| {
        let args = [
            "record",
            "--json",
            "--provider=p",
            "--agent=a",
            "--summary=s",
            "--session-id",
            &number.to_string(),
        ];
        sandbox
            .command(&args)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for writer in Vec::from_iter((0..64).map(start)) {
        Run::from(writer.wait_with_output().unwrap()).json();
    }
    assert_eq!(sandbox.json(&["list"])["page"]["total"], 64);
    assert!(
        std::fs::metadata(sandbox.data.join("relay.db-wal"))
            .unwrap()
            .len()
            < 4 << 20
    );
}

#[test]
fn reads_write_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ids(&["list"]).is_empty() && !sandbox.data.exists());
    let sandbox = Sandbox::with_store("ts-relay/relay.db");
    assert!(!sandbox.ids(&["search", "로그인"]).is_empty());
    assert!(
        std::fs::read(sandbox.data.join("relay.db")).unwrap()
            == std::fs::read(fixture("ts-relay/relay.db")).unwrap()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn parent_links_never_loop(links in prop::collection::vec((0..6_usize, 0..6_usize), 1..20)) {
        let sandbox = Sandbox::new();
        let store = Store::new(DataDir::new("test", sandbox.data.to_str().unwrap()).unwrap(), Config::default());
        let new = |id: usize| NewSession { provider: "p".into(), agent: "a".into(), session_id: id.to_string(), summary: "s".into(), ..NewSession::default() };
        let named = |id: usize| SessionRef { id: id.to_string(), provider: None };
        store.write(|writer| (0..6).try_for_each(|id| writer.record_session(new(id), store.dir().normalized()).map(drop))).unwrap();
        let mut parents = [None; 6];
        for (parent, child) in links {
            let would_loop = std::iter::successors(Some(parent), |id| parents[*id]).any(|id| id == child);
            let is_allowed = parents[child].map_or(!would_loop, |known| known == parent);
            let refusal = store.write(|writer| writer.continue_session(&named(parent), new(child), None)).err();
            prop_assert_eq!(refusal.map(|error| error.code), (!is_allowed).then_some(ErrorCode::ParentConflict));
            parents[child] = parents[child].or(is_allowed.then_some(parent));
            let depth = store.read(|view| view.ancestors(&view.find(&named(child))?, 10)).unwrap().len();
            prop_assert_eq!(depth, std::iter::successors(parents[child], |id| parents[*id]).count());
        }
    }
}
