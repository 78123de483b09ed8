//! Whatever goes wrong, the message is clear and nothing is lost.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Run, Sandbox, fixture, write_file};

/// Times one whole run, then kills further runs at points spread over that time.
pub fn kill_at_many_points(
    prepare: impl Fn() -> (Sandbox, Command),
    check: impl Fn(&Sandbox, bool),
) {
    let (sandbox, mut command) = prepare();
    let started = Instant::now();
    assert_eq!(Run::of(&mut command).status, 0);
    let whole: Duration = started.elapsed();
    check(&sandbox, true);
    for point in 1..=12 {
        let (sandbox, mut command) = prepare();
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(whole * point / 12);
        let _ = child.kill();
        check(
            &sandbox,
            !child.wait_with_output().unwrap().stdout.is_empty(),
        );
    }
}

fn total(sandbox: &Sandbox) -> u64 {
    sandbox.json(&["list"])["page"]["total"].as_u64().unwrap()
}

#[test]
fn a_kill_during_migration_loses_nothing() {
    let before = total(&Sandbox::with_store("ts-relay/relay.db")) + 1500;
    let prepare = || {
        let sandbox = Sandbox::with_store("ts-relay/relay.db");
        sandbox.add_old_rows(1500);
        let command = sandbox.command(&[
            "record",
            "--provider=p",
            "--agent=a",
            "--session-id=new",
            "--summary=s",
        ]);
        (sandbox, command)
    };
    kill_at_many_points(prepare, |sandbox, acknowledged| {
        let found = total(sandbox);
        assert!(found == before + 1 || (found == before && !acknowledged));
        sandbox.record("after", "x");
        assert_eq!(
            sandbox
                .database()
                .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
                .unwrap(),
            "ok"
        );
    });
}

#[test]
fn a_kill_during_the_step_from_version_1_loses_nothing() {
    let exported = |sandbox: &Sandbox| sandbox.run(&["export", "--provider=anthropic"]).stdout;
    let prepare = || {
        let sandbox = Sandbox::with_store("formats/store-1.db");
        let command = sandbox.command(&["pin", "third"]);
        (sandbox, command)
    };
    kill_at_many_points(prepare, |sandbox, acknowledged| {
        let before = exported(sandbox);
        assert!(sandbox.session("third")["pinned"] == true || !acknowledged);
        sandbox.record("after", "x");
        assert_eq!((total(sandbox), exported(sandbox)), (4, before));
    });
}

#[test]
fn a_kill_during_delete_leaves_the_session_or_a_wipe_that_the_next_write_finishes() {
    let prepare = || {
        let sandbox = Sandbox::new();
        sandbox.prompt("claude", "a", "Keep the marzipan recipe quiet");
        let command = sandbox.command(&["delete", "a"]);
        (sandbox, command)
    };
    kill_at_many_points(prepare, |sandbox, acknowledged| {
        let is_kept = total(sandbox) == 1;
        assert!(!is_kept || !acknowledged);
        sandbox.prompt("claude", "b", "Add a basket");
        assert_eq!(sandbox.data_holds("marzipan"), is_kept);
    });
}

#[test]
fn a_kill_during_import_is_made_good_by_repeating_it() {
    let line = std::fs::read_to_string(fixture("formats/export-1.jsonl"))
        .unwrap()
        .lines()
        .next()
        .unwrap()
        .to_owned();
    let many: String = (0..100)
        .map(|number| {
            line.replace(
                "\"providerSessionId\":\"",
                &format!("\"providerSessionId\":\"{number}-"),
            ) + "\n"
        })
        .collect();
    let prepare = || {
        let sandbox = Sandbox::new();
        sandbox.record("mine", "x");
        write_file(&sandbox.project.join("many.jsonl"), &many);
        let command = sandbox.command(&["import", "many.jsonl"]);
        (sandbox, command)
    };
    kill_at_many_points(prepare, |sandbox, acknowledged| {
        let found = total(sandbox);
        assert!(found == 101 || !acknowledged);
        let tally = sandbox.json(&["import", "many.jsonl"]);
        assert_eq!(
            (&tally["added"], &tally["updated"]),
            (&json!(101 - found), &json!(0))
        );
    });
}

#[test]
fn a_kill_during_a_settings_edit_leaves_a_whole_file() {
    let original = format!("{{\n  \"mine\": [{}0]\n}}\n", "1, ".repeat(2000));
    let prepare = || {
        let sandbox = Sandbox::new();
        write_file(&sandbox.home.join(".claude/settings.json"), &original);
        let command = sandbox.command(&["install-hooks"]);
        (sandbox, command)
    };
    kill_at_many_points(prepare, |sandbox, _| {
        let read = || std::fs::read_to_string(sandbox.home.join(".claude/settings.json")).unwrap();
        assert!(read() == original || serde_json::from_str::<serde_json::Value>(&read()).unwrap()["hooks"]["SessionEnd"].is_array());
        sandbox.json(&["install-hooks"]);
        sandbox.json(&["uninstall"]);
        assert!(read() == original);
    });
}

#[test]
fn a_damaged_database_is_reported_and_never_replaced() {
    let whole = std::fs::read(fixture("ts-relay/relay.db")).unwrap();
    for bytes in [
        b"This is not a database. ".repeat(300),
        whole[..whole.len() / 2].to_vec(),
        whole[..50].to_vec(),
        b"x".to_vec(),
    ] {
        let sandbox = Sandbox::new();
        write_file(&sandbox.data.join("relay.db"), &bytes);
        for args in [
            &["list"][..],
            &[
                "record",
                "--provider=p",
                "--agent=a",
                "--session-id=i",
                "--summary=s",
            ],
        ] {
            assert!(
                sandbox.run_json(args).error(5, "STORAGE_ERROR")["hint"]
                    .as_str()
                    .unwrap()
                    .contains("damaged")
            );
        }
        assert_eq!(sandbox.prompt("claude", "a", "x"), json!({}));
        assert_eq!(sandbox.run(&["doctor"]).status, 1);
        assert!(std::fs::read(sandbox.data.join("relay.db")).unwrap() == bytes);
    }
}

/// Runs a script in which `relay` is the binary, with mounts of its own.
#[cfg(target_os = "linux")]
fn with_own_mounts(sandbox: &Sandbox, script: &str) -> Run {
    let unshare = |script: &str| {
        let mut command = sandbox.program("unshare");
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            &format!("relay() {{ \"$0\" \"$@\"; }}; {script}"),
            crate::support::RELAY,
        ]);
        command.output().ok().map(Run::from)
    };
    let is_allowed = unshare("mount -t tmpfs none \"$HOME\"").is_some_and(|run| run.status == 0);
    assert!(
        is_allowed,
        "this test needs a mount namespace; leave it out with --skip needs_mounts"
    );
    unshare(script).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_store_can_be_read_and_says_what_to_approve_needs_mounts() {
    for sandbox in [Sandbox::new(), Sandbox::with_store("ts-relay/relay.db")] {
        if !sandbox.data.exists() {
            sandbox.record("01c0ffee-0001-4a5b-8c7d-000000000001", "로그인");
        }
        let script = "mount --bind ~/.relay ~/.relay && mount -o remount,bind,ro ~/.relay && relay list && relay search 로그인 \
            && relay show 01c0ffee-0001-4a5b-8c7d-000000000001 && relay pin 01c0ffee-0001-4a5b-8c7d-000000000001";
        let run = with_own_mounts(&sandbox, script);
        assert!(
            run.status == 5
                && run.stdout.contains("Relay ID")
                && run.stderr.contains("writable_roots"),
            "{run:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_refuses_the_write_and_keeps_the_rest_needs_mounts() {
    let script = r#"mount -t tmpfs -o size=1m none ~ && mkdir ~/.claude && echo '{"mine":1}' > ~/.claude/settings.json
        relay record --provider=p --agent=a --session-id=a --summary=before && cat /dev/zero > ~/filler 2>/dev/null
        relay update --session-id a --summary during; echo "status $?"
        echo '{"session_id":"b"}' | relay hook codex > /dev/null; echo "hook $?"
        relay install-hooks; cat ~/.claude/settings.json; rm ~/filler
        relay update --session-id a --summary after && relay show a --history"#;
    let run = with_own_mounts(&Sandbox::new(), script);
    for expected in ["status 5", "hook 0", "{\"mine\":1}", "before", "after"] {
        assert!(run.stdout.contains(expected), "{expected}: {run:?}");
    }
    assert!(
        run.stderr.contains("The disk is full") && !run.stdout.contains("during"),
        "{run:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_git_that_hangs_only_costs_the_count_of_changes() {
    let sandbox = Sandbox::new();
    write_file(&sandbox.project.join(".git/HEAD"), "ref: refs/heads/main\n");
    let path = sandbox.fake_program("git", "touch \"$HOME/git ran\"; exec sleep 100000");
    Run::with_stdin(
        sandbox.command(&["hook", "codex"]).env("PATH", &path),
        r#"{"session_id":"a"}"#,
    )
    .json();
    assert!(!sandbox.home.join("git ran").exists());
    let updated = Run::of(
        sandbox
            .command(&["update", "--json", "--session-id=a", "--summary=x"])
            .env("PATH", &path),
    )
    .json();
    crate::contract::assert_covers(
        &updated["session"]["git"],
        &json!({ "branch": "main", "dirty": null }),
        "git",
    );
    assert!(sandbox.home.join("git ran").exists());
}
