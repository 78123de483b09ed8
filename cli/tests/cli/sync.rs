//! `sync` between two homes, through a bare repository in a temporary folder.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::contract::assert_covers;
use crate::faults::kill_at_many_points;
use crate::support::{Run, Sandbox, normalized, write_file};

#[test]
fn without_a_remote_nothing_is_written_and_the_message_says_how_to_start() {
    let sandbox = Sandbox::new();
    for args in [&["sync"][..], &["sync", "key"], &["sync", "leave"]] {
        let error = sandbox.run_json(args).error(2, "INVALID_ARGUMENT");
        assert!(error["hint"].as_str().unwrap().contains("relay sync init"));
    }
    let mut join = sandbox.command(&["sync", "join", "remote.git", "--json"]);
    let run = Run::with_stdin(&mut join, "hunter2");
    assert!(
        !run.error(2, "INVALID_ARGUMENT")
            .to_string()
            .contains("hunter2")
    );
    assert!(!sandbox.data.exists());
}

fn git(sandbox: &Sandbox, folder: &Path, args: &[&str], input: impl AsRef<[u8]>) -> String {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    let mut git = sandbox.program("git");
    let run = Run::with_stdin(git.current_dir(folder).args(identity).args(args), input);
    assert_eq!(run.status, 0, "{run:?}");
    run.stdout.trim().to_owned()
}

fn make_repository(sandbox: &Sandbox, origin: &str) {
    std::fs::create_dir_all(&sandbox.project).unwrap();
    let first_commit = ["commit", "--allow-empty", "-m", origin];
    for args in [
        &["init", "-b", "main"][..],
        &first_commit,
        &["remote", "add", "origin", origin],
    ] {
        git(sandbox, &sandbox.project, args, "");
    }
}

fn by_hand() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({ "autoSync": false }));
    sandbox
}

struct Remote<'a> {
    first: &'a Sandbox,
    path: PathBuf,
}

impl<'a> Remote<'a> {
    fn empty(first: &'a Sandbox) -> Self {
        git(first, &first.root, &["init", "--bare", "sessions.git"], "");
        let path = first.root.join("sessions.git");
        Self { first, path }
    }

    fn started_by(first: &'a Sandbox) -> Self {
        let remote = Self::empty(first);
        first.json(&["sync", "init", "../sessions.git", "--name", "desk"]);
        remote
    }

    fn url(&self) -> &str {
        self.path.to_str().unwrap()
    }

    fn key(&self) -> String {
        self.first.run(&["sync", "key"]).stdout
    }

    fn join_with(&self, sandbox: &Sandbox, key: impl AsRef<[u8]>) -> Run {
        let join = ["sync", "join", self.url(), "--name", "laptop", "--json"];
        Run::with_stdin(&mut sandbox.command(&join), key)
    }

    fn join(&self, sandbox: &Sandbox) -> Value {
        self.join_with(sandbox, self.key()).json()
    }

    fn git(&self, args: &[&str], input: impl AsRef<[u8]>) -> String {
        git(self.first, &self.path, args, input)
    }

    fn first_ref(&self) -> String {
        let machine = std::fs::read(self.first.data.join("sync/machine.json")).unwrap();
        let machine: Value = serde_json::from_slice(&machine).unwrap();
        format!("refs/relay/{}", machine["machine"]["id"].as_str().unwrap())
    }

    fn commits(&self) -> usize {
        self.git(&["rev-list", &self.first_ref()], "")
            .lines()
            .count()
    }

    fn refuse_pushes(&self, refuses: bool) {
        self.git(
            &[
                "config",
                "receive.maxInputSize",
                if refuses { "1" } else { "0" },
            ],
            "",
        );
    }
}

impl Sandbox {
    /// Two machines with a clone of one repository each, which sync only when told to.
    pub fn synced() -> [Self; 2] {
        let [desk, laptop] = [by_hand(), by_hand()];
        for side in [&desk, &laptop] {
            make_repository(side, "git@example.com:team/shop.git");
        }
        Remote::started_by(&desk).join(&laptop);
        [desk, laptop]
    }
}

fn wait_until(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Until no background sync is running or requested.
fn settle(sandbox: &Sandbox) {
    let dir = server::DataDir::new("test", sandbox.data.to_str().unwrap()).unwrap();
    wait_until(|| !sandbox.data.join("sync/requested").exists() && !server::sync::is_running(&dir));
}

/// As if the last sync, and any request for the next, were long ago.
fn let_time_pass(sandbox: &Sandbox) {
    let (long_ago, folder) = (json!("2020-01-01T00:00:00.000Z"), sandbox.data.join("sync"));
    let mut last: Value =
        serde_json::from_slice(&std::fs::read(folder.join("last-try")).unwrap()).unwrap();
    last["at"] = long_ago.clone();
    for (name, content) in [("last-try", last), ("requested", long_ago)] {
        if folder.join(name).exists() {
            write_file(&folder.join("next"), content.to_string());
            std::fs::rename(folder.join("next"), folder.join(name)).unwrap();
        }
    }
}

#[test]
fn work_that_hit_a_limit_is_continued_in_a_later_clone_with_no_command_between() {
    let (desk, mut laptop) = (Sandbox::new(), Sandbox::new());
    make_repository(&desk, "git@example.com:team/shop.git");
    write_file(&desk.project.join("login.js"), "");
    Remote::started_by(&desk).join(&laptop);
    desk.hit_limit("a", "Fix the login redirect");
    settle(&desk);
    laptop.project = laptop.home.join("code/storefront");
    make_repository(&laptop, "https://me:token@example.com/team/shop");
    laptop.hook("codex", "b", "SessionStart", json!({ "source": "startup" }));
    settle(&laptop);
    let handoff = laptop.prompt("codex", "b", "continue").to_string();
    for expected in ["Fix the login redirect", "desk", "login.js"] {
        assert!(handoff.contains(expected), "{expected}: {handoff}");
    }
    let expected =
        json!({ "machine": "desk", "project": normalized(&laptop.project), "takenUp": true });
    assert_covers(&laptop.session("a"), &expected, "a");
    laptop.hook("codex", "b", "SessionEnd", json!({}));
    settle(&laptop);
    desk.json(&["sync"]);
    assert_covers(
        &desk.session("a"),
        &json!({ "machine": null, "takenUp": true }),
        "a",
    );
    assert_eq!(desk.session("b")["project"], normalized(&desk.project));
}

#[test]
fn a_clone_made_after_the_fetch_finds_its_work_and_another_repository_at_that_path_does_not() {
    let (desk, mut laptop) = (by_hand(), by_hand());
    make_repository(&desk, "git@example.com:team/shop.git");
    desk.hit_limit("a", "Fix the login redirect");
    assert_eq!(Remote::started_by(&desk).join(&laptop)["added"], 1);
    let clone = std::mem::replace(&mut laptop.project, desk.project.clone());
    server::system::data_dir::remove_all(&desk.project).unwrap();
    make_repository(&laptop, "git@example.com:team/blog.git");
    laptop.run_json(&["handoff"]).error(3, "SESSION_NOT_FOUND");
    laptop.project = clone;
    make_repository(&laptop, "ssh://git@example.com:22/team/shop");
    assert!(
        laptop
            .run(&["handoff"])
            .stdout
            .contains("Fix the login redirect")
    );
}

#[test]
fn a_clone_in_an_ignored_folder_keeps_its_repository_out() {
    let (desk, laptop) = (by_hand(), by_hand());
    for side in [&desk, &laptop] {
        make_repository(side, "git@example.com:team/shop.git");
    }
    let clients = laptop.home.join("clients");
    std::fs::create_dir_all(clients.join("acme")).unwrap();
    std::fs::rename(&laptop.project, clients.join("acme/shop")).unwrap();
    std::fs::create_dir(&laptop.project).unwrap();
    laptop.configure(json!({ "autoSync": false, "ignore": [clients] }));
    desk.record("a", "x");
    assert_covers(
        &Remote::started_by(&desk).join(&laptop),
        &json!({ "added": 0, "ignored": 1 }),
        "join",
    );
}

#[test]
fn every_change_goes_out_after_a_pause_with_no_further_event_and_none_without_auto_sync() {
    let (desk, laptop) = (Sandbox::new(), by_hand());
    let remote = Remote::started_by(&desk);
    remote.join(&laptop);
    let arrived = || {
        let_time_pass(&desk);
        settle(&desk);
        laptop.json(&["sync"]);
        laptop.run(&["export"]).stdout
    };
    for prompt in ["Drop the ledger table", "No! Never drop it"] {
        desk.prompt("claude", "a", prompt);
        desk.hook(
            "claude",
            "a",
            "Stop",
            json!({ "last_assistant_message": "Right" }),
        );
    }
    assert!(arrived().contains("Never drop it"));
    let edit = json!({ "tool_name": "Edit", "tool_input": { "file_path": desk.project.join("ledger.js") } });
    desk.hook("claude", "a", "PostToolUse", edit);
    assert!(arrived().contains("ledger.js"));
    desk.record("b", "By a command");
    assert!(arrived().contains("By a command"));
    desk.configure(json!({ "autoSync": false }));
    desk.hook("claude", "a", "SessionEnd", json!({}));
    assert!(!desk.data.join("sync/requested").exists());
    assert_eq!(desk.json(&["status"])["sync"]["unsent"], 1);
}

#[test]
fn a_sync_that_failed_at_the_limit_is_tried_again() {
    let desk = Sandbox::new();
    let remote = Remote::started_by(&desk);
    remote.refuse_pushes(true);
    desk.hit_limit("a", "Migrate billing");
    settle(&desk);
    assert_eq!(remote.commits(), 1);
    remote.refuse_pushes(false);
    let_time_pass(&desk);
    wait_until(|| remote.commits() == 2);
    settle(&desk);
}

#[cfg(unix)]
#[test]
fn continue_links_nothing_until_the_fetch_has_told_what_is_newest() {
    let (desk, mut laptop) = (by_hand(), by_hand());
    for side in [&desk, &laptop] {
        make_repository(side, "git@example.com:team/shop.git");
    }
    laptop.hit_limit("first", "Migrate billing");
    Remote::started_by(&desk).join(&laptop);
    desk.json(&["sync"]);
    desk.prompt("claude", "second", "continue");
    desk.hit_limit("second", "Never touch the ledger table");
    desk.json(&["sync"]);
    laptop.configure(json!({}));
    let_time_pass(&laptop);
    let slow = r#"for _ in $(seq 600); do case "$*" in *ls-remote*) [ -e "$HOME/release" ] || sleep 0.1;; esac; done
        PATH=${PATH#*:} exec git "$@""#;
    laptop.path = laptop.fake_program("git", slow).into();
    for (agent, id) in [("codex", "third"), ("claude", "first")] {
        let told = laptop.prompt(agent, id, "continue").to_string();
        assert!(
            told.contains("still fetching") && !told.contains("<relay-handoff>"),
            "{told}"
        );
        assert_eq!(laptop.session(id)["parentSessionId"], Value::Null);
    }
    write_file(&laptop.home.join("release"), "");
    assert!(
        laptop
            .run(&["handoff"])
            .stdout
            .contains("Never touch the ledger")
    );
    settle(&laptop);
}

#[test]
fn the_lock_that_a_killed_push_left_does_not_stop_the_next() {
    let desk = by_hand();
    let remote = Remote::started_by(&desk);
    write_file(&remote.path.join(remote.first_ref() + ".lock"), "");
    desk.record("a", "x");
    assert_eq!(desk.json(&["sync"])["sent"], 1);
}

#[test]
fn a_copied_home_takes_an_identity_of_its_own_and_a_moved_one_does_not() {
    let (old, new, moved) = (by_hand(), by_hand(), Sandbox::new());
    old.record("shared", "x");
    let remote = Remote::started_by(&old);
    for file in [
        "relay.db",
        "relay.db-wal",
        "sync/key",
        "sync/settings.json",
        "sync/machine.json",
    ] {
        write_file(
            &new.data.join(file),
            std::fs::read(old.data.join(file)).unwrap(),
        );
    }
    new.record("new", "x");
    assert_eq!(new.json(&["sync"])["otherMachines"], 1);
    std::fs::rename(&old.data, &moved.data).unwrap();
    moved.record("old", "x");
    assert_covers(
        &moved.json(&["sync"]),
        &json!({ "machine": "desk", "added": 1 }),
        "sync",
    );
    new.json(&["sync"]);
    assert_eq!(new.session("old")["machine"], "desk");
    assert!(moved.session("new")["machine"].is_string());
    assert_eq!(remote.git(&["show-ref"], "").lines().count(), 2);
}

#[test]
fn either_hash_works_whatever_the_default_and_the_command_that_leave_prints_works_anywhere() {
    for (remote_hash, default) in [("sha256", "sha1"), ("sha1", "sha256")] {
        let (desk, laptop) = (by_hand(), by_hand());
        let format = format!("--object-format={remote_hash}");
        git(
            &desk,
            &desk.root,
            &["init", "--bare", &format, "sessions.git"],
            "",
        );
        let remote = Remote {
            first: &desk,
            path: desk.root.join("sessions.git"),
        };
        for side in [&desk, &laptop] {
            write_file(
                &side.home.join(".gitconfig"),
                format!("[init]\ndefaultObjectFormat = {default}\n"),
            );
        }
        desk.record("a", "x");
        desk.json(&["sync", "init", remote.url()]);
        assert_eq!(remote.join(&laptop)["added"], 1);
        let said = laptop.run(&["sync", "leave"]).stdout;
        let words = said.split_once("To remove it: git ").unwrap().1;
        let words = shlex::split(words).unwrap();
        let words = Vec::from_iter(words.iter().map(String::as_str));
        git(&laptop, &laptop.project, &words, "");
        assert_eq!(remote.git(&["show-ref"], "").lines().count(), 1);
    }
}

#[test]
fn what_cannot_be_sent_shows_for_as_long_as_that_is_so() {
    let desk = by_hand();
    Remote::started_by(&desk);
    let set_model = |length: usize| {
        let sql = "UPDATE sessions SET model = ?";
        desk.database().execute(sql, ["m".repeat(length)]).unwrap();
        desk.json(&["pin", "odd"]);
        desk.json(&["sync"]);
        desk.record(&format!("other-{length}"), "x");
        desk.json(&["sync"]);
        ["status", "doctor"].map(|command| desk.run(&[command]).stdout.contains("8 MB"))
    };
    desk.record("odd", "x");
    assert_eq!([100_000, 1].map(set_model), [[true; 2], [false; 2]]);
}

#[test]
fn a_limit_that_no_hook_reported_is_sent_by_the_next_sync() {
    let (desk, laptop) = (by_hand(), by_hand());
    let transcript = desk.home.join(".codex/sessions/a.jsonl");
    write_file(&transcript, "");
    let prompt = json!({ "prompt": "Fix the login", "transcript_path": transcript });
    desk.hook("codex", "a", "UserPromptSubmit", prompt);
    Remote::started_by(&desk).join(&laptop);
    assert_eq!(desk.json(&["sync"])["sent"], 0);
    let error = json!({ "message": "You've hit your usage limit.", "codex_error_info": "usage_limit_exceeded" });
    let line =
        json!({ "type": "event_msg", "payload": { "type": "task_complete", "error": error } });
    write_file(&transcript, format!("{line}\n"));
    assert_eq!(
        [(); 2].map(|()| desk.json(&["sync"])["sent"].take()),
        [1, 0]
    );
    laptop.json(&["sync"]);
    let expected = json!({ "session": { "state": "limit" }, "clues": { "transcriptPath": null } });
    assert_covers(&laptop.json(&["show", "a"]), &expected, "a");
}

#[cfg(unix)]
#[test]
fn a_hook_does_not_wait_for_a_git_that_hangs_and_that_git_cannot_prompt() {
    let mut desk = Sandbox::new();
    Remote::started_by(&desk);
    let script = r#"echo "$GIT_TERMINAL_PROMPT $SSH_ASKPASS_REQUIRE" > "$HOME/asked"
        for _ in $(seq 600); do [ -e "$HOME/release" ] || sleep 0.1; done; echo "no route" >&2; exit 128"#;
    desk.path = desk.fake_program("git", script).into();
    desk.hook(
        "claude",
        "a",
        "SessionStart",
        json!({ "source": "startup" }),
    );
    write_file(&desk.home.join("release"), "");
    settle(&desk);
    assert_eq!(
        std::fs::read_to_string(desk.home.join("asked")).unwrap(),
        "0 never\n"
    );
    let health = &desk.json(&["status"])["sync"];
    assert!(health["lastWorked"].is_string() && health["problem"].to_string().contains("no route"));
}

#[test]
fn the_remote_learns_nothing_and_its_other_refs_stay() {
    let desk = by_hand();
    let remote = Remote::empty(&desk);
    make_repository(&desk, "git@example.com:team/marzipan.git");
    git(
        &desk,
        &desk.project,
        &["push", remote.url(), "main", "main:refs/relay/mine"],
        "",
    );
    let others = remote.git(&["show-ref"], "");
    desk.record("marzipan-1", "About marzipan");
    let said = desk
        .run(&["sync", "init", remote.url(), "--name", "marzipan-desk"])
        .stdout;
    assert!(
        said.contains("will be sent, encrypted") && said.contains("relay sync key"),
        "{said}"
    );
    let own = remote.first_ref();
    let listing = remote.git(&["show-ref"], "");
    assert_eq!(
        listing
            .lines()
            .filter(|it| !it.ends_with(&own))
            .collect::<Vec<_>>()
            .join("\n"),
        others
    );
    let mut dump = desk.program("git");
    let dump = dump
        .current_dir(&remote.path)
        .args(["fast-export", &own])
        .output()
        .unwrap();
    let dump = String::from_utf8_lossy(&dump.stdout);
    assert!(dump.contains("age-encryption.org/v1") && !dump.contains("marzipan"));
    remote.git(&["fsck", "--strict"], "");
    let key = remote.key();
    assert!(!said.contains(key.trim()) && !desk.run(&["export"]).stdout.contains(key.trim()));
    #[cfg(unix)]
    {
        let key = desk.data.join("sync/key").metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&key) & 0o777, 0o600);
    }
}

#[test]
fn a_setup_that_fails_leaves_nothing_behind() {
    let (desk, laptop, stranger) = (by_hand(), by_hand(), by_hand());
    let remote = Remote::empty(&desk);
    let strangers_key = Remote::started_by(&stranger).key();
    let fails = |run: Run, status: i32, code: &str, words: &str| {
        let error = run.error(status, code).to_string();
        assert!(
            error.contains(words) && !error.contains("SECRET"),
            "{error}"
        );
        assert!(!laptop.data.join("sync").exists() && laptop.ids(&["list"]).is_empty());
    };
    let init = |url: &str| laptop.run_json(&["sync", "init", url]);
    fails(init("nowhere.git"), 6, "SYNC_FAILED", "Cannot reach");
    fails(
        remote.join_with(&laptop, &strangers_key),
        2,
        "INVALID_ARGUMENT",
        "No machine syncs",
    );
    remote.refuse_pushes(true);
    fails(init(remote.url()), 6, "SYNC_FAILED", "refused the push");
    remote.refuse_pushes(false);
    desk.record("a", "x");
    desk.json(&["sync", "init", remote.url()]);
    fails(init(remote.url()), 2, "INVALID_ARGUMENT", "already holds");
    fails(
        remote.join_with(&laptop, &strangers_key),
        6,
        "SYNC_FAILED",
        "Wrong key",
    );
    assert_eq!(remote.git(&["show-ref"], "").lines().count(), 1);
    let key = remote.key();
    desk.run_json(&["sync", "init", remote.url()])
        .error(2, "INVALID_ARGUMENT");
    let saved = format!("\u{feff}# created: today\r\n{}\r\n", key.trim());
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(remote.join_with(&laptop, utf16).json()["added"], 1);
}

#[test]
fn a_refused_push_is_sent_later() {
    let (desk, laptop) = (by_hand(), by_hand());
    let remote = Remote::started_by(&desk);
    desk.record("a", "x");
    remote.refuse_pushes(true);
    desk.run_json(&["sync"]).error(6, "SYNC_FAILED");
    remote.refuse_pushes(false);
    assert_eq!(
        (desk.json(&["sync"])["sent"].take(), remote.commits()),
        (json!(1), 2)
    );
    assert_eq!(remote.join(&laptop)["added"], 1);
}

#[test]
fn a_bad_file_keeps_its_whole_ref_out_until_its_machine_repairs_it() {
    let (desk, laptop) = (by_hand(), by_hand());
    let remote = Remote::started_by(&desk);
    remote.join(&laptop);
    for (id, content, words) in [
        ("a", vec![b'x'; 99], "damaged"),
        ("b", vec![0; 17 << 20], "too large"),
    ] {
        desk.record(id, "x");
        desk.json(&["sync"]);
        let own = remote.first_ref();
        let blob = remote.git(&["hash-object", "-w", "--stdin"], content);
        let files = remote.git(&["ls-tree", &own], "");
        let tree = remote.git(&["mktree"], format!("{files}\n100644 blob {blob}\t9.age\n"));
        let commit = remote.git(&["commit-tree", &tree, "-p", &own], "Spoilt");
        remote.git(&["update-ref", &own, &commit], "");
        let before = laptop.ids(&["list"]);
        let error = laptop.run_json(&["sync"]).error(6, "SYNC_FAILED");
        assert!(
            error["message"].as_str().unwrap().contains(words),
            "{error}"
        );
        assert_eq!(laptop.ids(&["list"]), before);
        desk.json(&["sync"]);
        assert_eq!(laptop.json(&["sync"])["added"], 1);
    }
}

#[test]
fn leaving_keeps_the_sessions_and_joining_again_sends_what_was_missed() {
    let (desk, laptop) = (by_hand(), by_hand());
    desk.record("a", "x");
    let remote = Remote::started_by(&desk);
    remote.join(&laptop);
    laptop.json(&["sync", "leave"]);
    assert!(!laptop.data_holds("AGE-SECRET-KEY"));
    laptop.run_json(&["sync"]).error(2, "INVALID_ARGUMENT");
    laptop.json(&["pin", "a"]);
    remote.join(&laptop);
    assert_covers(
        &desk.json(&["sync"]),
        &json!({ "otherMachines": 1, "updated": 1 }),
        "sync",
    );
}

#[test]
fn a_kill_at_any_point_is_made_good_by_the_next_sync() {
    let desk = by_hand();
    let remote = Remote::started_by(&desk);
    let number = std::cell::Cell::new(0);
    let prepare = || {
        let (laptop, id) = (by_hand(), number.replace(number.get() + 1));
        remote.join(&laptop);
        laptop.record(&format!("laptop-{id}"), "x");
        desk.record(&format!("desk-{id}"), "x");
        desk.json(&["sync"]);
        let command = laptop.command(&["sync"]);
        (laptop, command)
    };
    kill_at_many_points(prepare, |laptop, _| {
        // The git that it started may still be at work.
        std::thread::sleep(Duration::from_millis(200));
        if laptop.run(&["sync"]).status != 0 {
            laptop.json(&["sync"]);
        }
        desk.json(&["sync"]);
        assert_eq!(laptop.ids(&["list"]), desk.ids(&["list"]));
        assert_eq!(desk.ids(&["list"]).len(), 2 * number.get());
    });
}

#[test]
fn words_that_were_taken_back_do_not_return_as_the_title_of_a_taker_that_was_behind() {
    for taking_back in [&["forget", "zebulon", "--yes"][..], &["delete", "a"]] {
        let (desk, laptop) = (by_hand(), by_hand());
        make_repository(&desk, "https://example.com/shop.git");
        make_repository(&laptop, "https://example.com/shop.git");
        desk.hit_limit("a", "Bill Zebulon");
        let remote = Remote::started_by(&desk);
        remote.join(&laptop);
        desk.json(taking_back);
        laptop.prompt("codex", "b", "continue");
        assert_eq!(laptop.session("b")["title"], "Bill Zebulon");
        for machine in [&laptop, &desk, &laptop, &desk] {
            machine.json(&["sync"]);
        }
        assert!(
            !desk.data_holds("Zebulon") && !laptop.data_holds("Zebulon"),
            "{taking_back:?}"
        );
    }
}

#[test]
fn a_rule_that_a_restore_brought_back_outlasts_the_next_sync() {
    let (desk, laptop) = (by_hand(), by_hand());
    let remote = Remote::started_by(&desk);
    let id = desk.json(&["rules", "add", "Use pnpm"])["rule"]["id"].take();
    desk.json(&["backup", "../copy.db"]);
    desk.json(&["rules", "drop", id.as_str().unwrap()]);
    desk.json(&["sync"]);
    remote.join(&laptop);
    desk.json(&["restore", "../copy.db", "--yes"]);
    desk.json(&["sync"]);
    assert_eq!(desk.json(&["rules"])["rules"][0]["id"], id);
}
