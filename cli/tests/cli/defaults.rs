//! With no setting changed, nothing is lost, leaked or answered wrongly.

use serde_json::{Value, json};

use crate::support::{Sandbox, write_file};

impl Sandbox {
    /// Moves all that is stored into the past.
    fn pass_days(&self, days: u32) {
        let back = |column: &str| {
            format!("{column} = strftime('%Y-%m-%dT%H:%M:%fZ', {column}, '-{days} days')")
        };
        let (created, updated, at) = (back("created_at"), back("updated_at"), back("at"));
        let sql = format!(
            "UPDATE sessions SET {created}, {updated}; UPDATE relay_moves SET {at}; UPDATE relay_arrivals SET {at};
             UPDATE relay_meta SET {} WHERE key LIKE 'retention%'",
            back("value")
        );
        self.database().execute_batch(&sql).unwrap();
    }

    fn sorted_ids(&self) -> Vec<String> {
        let mut ids = self.ids(&["list"]);
        ids.sort();
        ids
    }

    fn story_of(&self, id: &str) -> String {
        self.json(&["show", id, "--story"]).to_string()
    }
}

#[test]
fn what_is_imported_or_restored_is_kept_from_its_arrival() {
    let old = Sandbox::new();
    old.record("old", "Work of last quarter");
    old.pass_days(90);
    let (export, backup) = (old.root.join("export"), old.root.join("backup"));
    let [export, backup] = [&export, &backup].map(|file| file.to_str().unwrap());
    write_file(export.as_ref(), old.run(&["export"]).stdout);
    old.json(&["backup", backup]);
    for arrival in [&["import", export][..], &["restore", backup, "--yes"]] {
        let sandbox = Sandbox::new();
        sandbox.record("today", "New work");
        assert_eq!(sandbox.json(arrival)["expiring"], 0);
        for (days, is_kept) in [(0, true), (29, true), (2, false)] {
            sandbox.pass_days(days);
            sandbox.prompt("claude", "other", "Other work");
            sandbox.answer("claude", "other", "Done.");
            let has_it = sandbox.sorted_ids().contains(&"old".to_owned());
            assert_eq!(has_it, is_kept, "{arrival:?} {days}");
        }
    }
}

#[test]
fn waiting_work_stays_with_its_chain_and_is_continued_at_any_age() {
    let mut sandbox = Sandbox::new();
    let shop = sandbox.project.clone();
    sandbox.hit_limit("first", "Migrate billing");
    sandbox.prompt("codex", "second", "continue");
    sandbox.answer("codex", "second", "The schema is migrated.");
    sandbox.prompt("claude", "first", "continue");
    sandbox.answer("claude", "first", "Half done.");
    sandbox.json(&["update", "--session-id", "first", "--status", "handoff"]);
    sandbox.enter("blog");
    sandbox.hit_limit("limit", "Write the post");
    sandbox.prompt("claude", "unanswered", "Say hello");
    sandbox.enter("docs");
    sandbox.hit_limit("given-up", "Write the manual");
    sandbox.pass_days(3);
    sandbox.prompt("claude", "finished", "Write it anew");
    sandbox.edit("finished", "manual.md");
    sandbox.answer("claude", "finished", "Written.");
    sandbox.pass_days(100);
    sandbox.record("today", "Other work");
    assert_eq!(
        sandbox.sorted_ids(),
        ["first", "given-up", "limit", "second", "today"]
    );

    sandbox.project = shop;
    let told = sandbox.prompt("codex", "third", "continue").to_string();
    assert!(told.contains("Migrate billing"), "{told}");
    assert_eq!(sandbox.parent_of("third").as_deref(), Some("first"));
    sandbox.answer("codex", "third", "All done.");
    sandbox.pass_days(31);
    sandbox.record("later", "Other work");
    assert_eq!(sandbox.sorted_ids(), ["given-up", "later", "limit"]);
}

#[test]
fn an_open_window_does_not_take_work_that_was_given_up() {
    let sandbox = Sandbox::new();
    sandbox.hit_limit("old", "Write the manual");
    sandbox.pass_days(20);
    sandbox.prompt("claude", "new", "Add coupons");
    sandbox.edit("new", "coupons.js");
    sandbox.answer("claude", "new", "Added.");
    sandbox.prompt("codex", "chat", "What does this repo do?");
    sandbox.answer("codex", "chat", "It is a shop.");
    sandbox.prompt("codex", "chat", "continue");
    assert_eq!(sandbox.parent_of("chat"), None);
    sandbox.prompt("codex", "chat", "continue the manual");
    assert_eq!(sandbox.parent_of("chat").as_deref(), Some("old"));
}

#[test]
fn a_config_with_nothing_in_it_means_the_defaults() {
    for text in ["", "\u{feff}", " \r\n", "// nothing yet", "/* later */\n"] {
        let sandbox = Sandbox::new();
        write_file(&sandbox.data.join("config.json"), text);
        let reply = sandbox.prompt("claude", "a", "Never touch the ledger");
        assert_eq!(reply["systemMessage"], Value::Null, "{text:?}");
        assert!(sandbox.story_of("a").contains("ledger"));
    }
}

#[test]
fn a_mistake_in_the_config_stops_recording_only_where_privacy_is_in_doubt() {
    for (text, records) in [
        (r#"{"webPort": "80"}"#, true),
        (r#"{"theme": "dark", "ignore": ["/clients"]}"#, true),
        (r#"{"langauge": "ko"}"#, true),
        (r#"{"retentionDays": "90"}"#, true),
        (r#"{"retention": 365}"#, true),
        (r#"{webPort: 80 "autoSync": true}"#, true),
        (r#"{"ingore": []}"#, false),
        (r#"{"Capture": false}"#, false),
        (r#"{"catpure": false}"#, false),
        (r#"{"capture": "false"}"#, false),
        (r#"{"ignore": "~/clients"}"#, false),
        (r#"{"exclude": []}"#, false),
        (r#"{"folders": ["~/clients"]}"#, false),
        (r#"{"hooks": {"capture": false}}"#, false),
        (r#"{"webPort": 80, "ignore": ["#, false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.record("old", "Older than the default allows");
        sandbox.prompt("claude", "a", "Fix the login");
        sandbox.pass_days(40);
        let config = sandbox.data.join("config.json");
        write_file(&config, text);
        let is_told = |prompt: &str| {
            let reply = sandbox.prompt("claude", "a", prompt);
            reply["systemMessage"].to_string().contains("config.json")
        };
        assert!(is_told("Never touch the ledger"), "{text}");
        assert_eq!(is_told("Nor the orders"), !records, "{text}");
        sandbox.run_json(&["list"]).error(2, "INVALID_CONFIG");
        std::fs::remove_file(config).unwrap();
        assert_eq!(sandbox.story_of("a").contains("ledger"), records, "{text}");
        if text.contains("retention") {
            assert_eq!(sandbox.sorted_ids(), ["a", "old"], "{text}");
        }
    }
}

#[test]
fn prompts_that_differ_in_a_sign_are_both_kept() {
    for pair in [
        ["Keep amounts > 0", "Keep amounts >= 0"],
        ["Set the offset to 5", "Set the offset to -5"],
        ["Filter on a == b", "Filter on a != b"],
        ["Write it in C", "Write it in C++"],
        ["Wait 1.5 seconds", "Wait 15 seconds"],
    ] {
        let sandbox = Sandbox::new();
        sandbox.prompt("claude", "later", "Fix the totals");
        for id in ["opening", "later"] {
            for prompt in pair {
                sandbox.prompt("claude", id, prompt);
            }
            let handoff = sandbox.run(&["handoff", id]).stdout;
            let places = pair.map(|prompt| handoff.find(&format!("{prompt}\n")));
            assert!(places.iter().all(Option::is_some), "{handoff}");
        }
    }
}

#[test]
fn a_note_from_a_terminal_changes_nothing_about_what_waits() {
    let sandbox = Sandbox::new();
    sandbox.hit_limit("a", "Fix the login");
    sandbox.hook("claude", "a", "SessionEnd", json!({}));
    let ended_at = sandbox.session("a")["endedAt"].clone();
    let note = ["update", "--session-id", "a", "--summary", "Safari is left"];
    let mut from_another_agent = sandbox.command(&note);
    from_another_agent.env("CLAUDE_CODE_SESSION_ID", "another");
    assert!(from_another_agent.output().unwrap().status.success());
    let session = sandbox.json(&note)["session"].take();
    assert!(ended_at.is_string() && session["endedAt"] == ended_at);
    assert_eq!(sandbox.waiting(), ["a"]);
    assert_eq!(sandbox.agent_status("claude")["atLimit"], true);
    sandbox.prompt("codex", "b", "continue");
    sandbox.json(&note);
    assert!(sandbox.waiting().is_empty());
}

#[test]
fn a_new_task_in_a_session_that_was_done_can_wait() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Fix the login");
    sandbox.json(&["update", "--session-id", "a", "--status", "done"]);
    sandbox.answer("claude", "a", "Fixed.");
    sandbox.prompt("claude", "a", "Which files did that touch?");
    sandbox.answer("claude", "a", "Only login.js.");
    assert_eq!(sandbox.session("a")["status"], "done");
    sandbox.hit_limit("a", "ok");
    assert!(sandbox.waiting().is_empty());
    sandbox.hit_limit("a", "Now add coupons");
    assert_eq!(sandbox.waiting(), ["a"]);
    let told = sandbox.prompt("codex", "b", "continue").to_string();
    assert!(told.contains("Now add coupons"), "{told}");

    // Codex fires no hook at its limit.
    sandbox.json(&["update", "--session-id", "b", "--status", "done"]);
    sandbox.prompt("codex", "b", "Now write the docs");
    sandbox.pass_days(1);
    assert_eq!(sandbox.waiting(), ["b"]);
}

#[test]
fn sessions_from_elsewhere_or_without_a_turn_do_not_hide_the_quota() {
    let (sandbox, laptop) = (Sandbox::new(), Sandbox::new());
    let rollout = sandbox.home.join(".codex/sessions/rollout-here.jsonl");
    let resets_at = chrono::Utc::now().timestamp() + 3600;
    let window = json!({ "used_percent": 97.0, "window_minutes": 300, "resets_at": resets_at });
    let count = json!({ "type": "token_count", "rate_limits": { "primary": window } });
    let line = json!({ "timestamp": chrono::Utc::now().to_rfc3339(), "type": "event_msg", "payload": count });
    write_file(&rollout, format!("{line}\n"));
    let prompt = json!({ "prompt": "Fix the login", "transcript_path": rollout });
    sandbox.hook("codex", "here", "UserPromptSubmit", prompt);
    sandbox.answer("codex", "here", "Fixed.");
    for id in (0..8).map(|number| format!("s{number}")) {
        laptop.prompt("codex", &id, "Write the docs");
        laptop.answer("codex", &id, "Written.");
        sandbox.hook("codex", &format!("blank-{id}"), "SessionStart", json!({}));
    }
    write_file(
        &sandbox.project.join("export"),
        laptop.run(&["export"]).stdout,
    );
    assert_eq!(sandbox.json(&["import", "export"])["added"], 8);
    assert_eq!(sandbox.agent_status("codex")["usedPercent"], 97);
}

#[test]
fn an_agent_with_no_program_is_neither_free_nor_recommended() {
    let mut sandbox = Sandbox::new();
    sandbox.path = sandbox.home.clone().into();
    std::fs::create_dir(sandbox.home.join(".gemini")).unwrap();
    sandbox.prompt("codex", "b", "Write the docs");
    sandbox.hit_limit("a", "Fix the login");
    assert_eq!(sandbox.agent_status("gemini"), Value::Null);
    assert_eq!(sandbox.agent_status("codex")["canStart"], false);
    let text = sandbox.run(&["status"]).stdout;
    assert!(
        !text.contains("free") && !text.contains("relay pass"),
        "{text}"
    );
}

#[test]
fn all_that_waits_is_counted_however_much_runs() {
    let sandbox = Sandbox::new();
    sandbox.record("by-hand", "Runs");
    sandbox.add_old_rows(2200);
    let sql = "UPDATE sessions SET working_directory = (SELECT working_directory FROM sessions WHERE provider = 'openai'),
                 relay_turn = iif(id <= 'ses_00062', 'limit', iif(id <= 'ses_00132', 'open', NULL)),
                 ended_at = iif(id > 'ses_00132', updated_at, NULL),
                 updated_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', iif(id <= 'ses_00062', '-1 day', '-1 hour'))
               WHERE provider = 'xai'";
    sandbox.database().execute_batch(sql).unwrap();
    for arguments in [&["status"][..], &["status", "--all"]] {
        let status = sandbox.json(arguments);
        assert_eq!([&status["waitingTotal"], &status["runningTotal"]], [62, 71]);
        assert_eq!(status["waiting"].as_array().unwrap().len(), 50);
        assert!(sandbox.run(arguments).stdout.contains("62 in all"));
    }
}

#[test]
fn a_deleted_sessions_words_leave_those_that_continue_it() {
    let sandbox = Sandbox::new();
    sandbox.hit_limit("a", "Merge with Zorblax");
    sandbox.json(&["update", "--session-id", "a", "--session-name", "Zorblax"]);
    sandbox.prompt("codex", "b", "continue");
    for (parent, child) in [("a", "c"), ("c", "d")] {
        let identity = ["--provider", "xai", "--agent", "grok", "--session-id"];
        sandbox.json(
            &[
                &["continue", parent, "--summary", "On it"],
                &identity[..],
                &[child],
            ]
            .concat(),
        );
    }
    assert_eq!(sandbox.session("d")["sessionName"], "Zorblax");
    sandbox.json(&["delete", "a", "--force"]);
    sandbox.answer("codex", "b", "Finished.");
    assert!(!sandbox.data_holds("Zorblax") && !sandbox.data_holds("zorblax"));
}

#[test]
fn a_deleted_sessions_title_does_not_come_back_from_its_open_window() {
    let title = "Merge with Zorblax";
    let in_list = json!({ "id": "a", "thread_name": title });
    let in_transcript = json!({ "type": "ai-title", "aiTitle": title, "sessionId": "a" });
    for (alias, transcript, file, line) in [
        (
            "codex",
            ".codex/sessions/2026/01/01/rollout-a.jsonl",
            ".codex/session_index.jsonl",
            in_list,
        ),
        (
            "claude",
            ".claude/projects/shop/a.jsonl",
            ".claude/projects/shop/a.jsonl",
            in_transcript,
        ),
    ] {
        let sandbox = Sandbox::new();
        let (transcript, file) = (sandbox.home.join(transcript), sandbox.home.join(file));
        write_file(&transcript, "");
        let turn = |number: usize, title_in_payload: Option<&str>| {
            let fields = json!({ "prompt": "Tidy up", "transcript_path": transcript, "session_title": title_in_payload });
            sandbox.hook(alias, "a", "UserPromptSubmit", fields.clone());
            write_file(&file, format!("{line}\n").repeat(number));
            sandbox.hook(alias, "a", "Stop", fields);
        };
        turn(1, None);
        assert_eq!(sandbox.session("a")["title"], title, "{alias}");
        sandbox.json(&["delete", "a"]);
        turn(2, Some(title));
        assert_eq!(sandbox.session("a")["title"], "Tidy up", "{alias}");
        assert!(!sandbox.data_holds("Zorblax"));
    }
}

#[cfg(unix)]
#[test]
fn ignore_covers_the_worktrees_of_every_repository_below_it() {
    let mut sandbox = Sandbox::new();
    let script = "git() { command git -c user.name=t -c user.email=t@example.invalid -c protocol.file.allow=always \"$@\"; }
        for name in clients/acme lib; do git init $name; git -C $name commit --allow-empty -m first; done
        git -C clients/acme submodule add ~/lib sub; git -C clients/acme commit -m sub
        git -C clients/acme worktree add ~/worktrees/fix; git -C worktrees/fix submodule update --init
        git init worktrees/fix/vendor/own; mkdir worktrees/fix/src
        git clone --bare lib clients/bare.git; git -C clients/bare.git worktree add ~/worktrees/bare
        git -C lib worktree add ~/worktrees/public";
    let mut shell = sandbox.program("sh");
    let made = shell
        .args(["-ec", script])
        .current_dir(&sandbox.home)
        .output();
    assert!(made.as_ref().unwrap().status.success(), "{made:?}");
    sandbox.configure(json!({ "ignore": ["~/clients"] }));
    for folder in [
        "fix",
        "fix/src",
        "fix/sub",
        "fix/vendor/own",
        "bare",
        "public",
    ] {
        sandbox.project = sandbox.home.join("worktrees").join(folder);
        sandbox.prompt("claude", folder, "Fix the login");
    }
    assert_eq!(sandbox.sorted_ids(), ["public"]);
}

#[test]
fn a_limit_outlasts_its_session_a_retry_and_a_turn_of_another_profile() {
    type Step = fn(&Sandbox);
    let steps: [Step; 3] = [
        |it| drop(it.json(&["delete", "a"])),
        |it| {
            it.prompt("claude", "a", "Try again");
            it.hook(
                "claude",
                "a",
                "StopFailure",
                json!({ "error": "server_error" }),
            );
        },
        |it| {
            let stop = json!({ "session_id": "b", "cwd": it.project, "hook_event_name": "Stop", "last_assistant_message": "Hi." });
            let mut hook = it.command(&["hook", "claude"]);
            hook.env("CLAUDE_CONFIG_DIR", it.home.join("other"));
            it.prompt("claude", "b", "Say hello");
            crate::support::Run::with_stdin(&mut hook, stop.to_string()).json();
        },
    ];
    for (number, step) in steps.into_iter().enumerate() {
        let sandbox = Sandbox::new();
        sandbox.hit_limit("a", "Fix the cart");
        step(&sandbox);
        assert_eq!(sandbox.agent_status("claude")["atLimit"], true, "{number}");
        sandbox.prompt("claude", "c", "Fix the footer");
        sandbox.answer("claude", "c", "Fixed.");
        sandbox.prompt("claude", "c", "Now the header");
        assert_eq!(sandbox.agent_status("claude")["atLimit"], false, "{number}");
    }
}
