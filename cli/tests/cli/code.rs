//! `syncCode` and `apply`, between two clones with real git.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, write_file};

const KEY: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\n";

impl Sandbox {
    fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        write_file(&self.project.join(path), content);
    }

    fn get(&self, path: &str) -> Option<Vec<u8>> {
        std::fs::read(self.project.join(path)).ok()
    }

    fn commit(&self, path: &str, content: &str) {
        self.put(path, content);
        self.git("add -A");
        self.git("commit -m next");
    }

    /// All that git can tell of the checkout.
    fn checkout(&self) -> String {
        let lines = [
            "status --porcelain=v2 -uall",
            "rev-parse --symbolic-full-name HEAD",
            "log --format=%H",
            "ls-files -s",
            "diff --binary HEAD",
        ];
        lines.map(|line| self.git(line)).concat()
    }

    fn code_refs(&self) -> usize {
        self.git("-C ../sessions.git for-each-ref refs/relay/code")
            .lines()
            .count()
    }
}

/// The first is the one that the remotes lie beside.
fn clones() -> [Sandbox; 2] {
    let [desk, laptop] = [Sandbox::new(), Sandbox::new()];
    let [origin, sessions] =
        ["origin.git", "sessions.git"].map(|name| desk.root.join(name).display().to_string());
    for remote in [&origin, &sessions] {
        desk.git(&format!("init --bare -b main {remote}"));
    }
    desk.git(&format!("clone {origin} ."));
    desk.git("checkout -b main");
    for (path, content) in [
        (".gitignore", "build/\nlocal.txt\n"),
        ("old.js", "moved\n"),
        ("gone.js", "x\n"),
        ("run.sh", "ls\n"),
    ] {
        desk.put(path, content);
    }
    desk.commit("cart.js", "one\ntwo\n");
    desk.git("push origin main");
    laptop.git(&format!("clone {origin} ."));
    for side in [&desk, &laptop] {
        side.configure(json!({ "autoSync": false, "syncCode": true }));
    }
    desk.json(&["sync", "init", &sessions, "--name", "desk"]);
    let key = desk.run(&["sync", "key"]).stdout;
    Run::with_stdin(
        &mut laptop.command(&["sync", "join", &sessions, "--name", "laptop", "--json"]),
        key,
    )
    .json();
    [desk, laptop]
}

fn send(from: &Sandbox, id: &str, to: &Sandbox) -> Value {
    from.hit_limit(id, "Round the coupons");
    let report = from.json(&["sync"]);
    to.json(&["sync"]);
    report
}

fn files_under(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let each = |path: std::path::PathBuf| match path.is_dir() {
        true => files_under(&path),
        false => vec![(path.clone(), std::fs::read(path).unwrap_or_default())],
    };
    entries.flat_map(each).collect()
}

#[test]
fn the_checkout_arrives_as_it_was_and_the_sender_is_untouched() {
    let [desk, laptop] = clones();
    desk.git("checkout -b 기능/쿠폰");
    desk.commit("done.js", "committed\n");
    desk.put("cart.js", "staged\n");
    desk.git("add cart.js");
    desk.git("mv old.js new.js");
    desk.git("update-index --chmod=+x run.sh");
    desk.git("checkout run.sh");
    desk.put("cart.js", "staged, and then marzipan\n");
    std::fs::remove_file(desk.project.join("gone.js")).unwrap();
    let binary = [0, 255, 13, 10, 0, 159];
    desk.put("그림/로고 1.bin", binary);
    for stays in ["build/out.js", ".env", "deploy"] {
        desk.put(stays, KEY);
    }
    let before = files_under(&desk.project);
    assert_eq!(
        send(&desk, "a", &laptop)["code"][0]["leftOut"],
        json!([".env", "deploy"])
    );
    assert!(files_under(&desk.project) == before);

    let status = laptop.run(&["status"]).stdout;
    assert!(
        status.contains("Code from desk waits")
            && status.contains("relay apply 'a'")
            && status.contains(".env"),
        "{status}"
    );
    let reply = laptop.prompt("codex", "b", "continue");
    assert!(
        reply["systemMessage"]
            .to_string()
            .contains("relay apply 'a'")
            && !reply.to_string().contains("marzipan"),
        "{reply}"
    );
    let untouched = files_under(&laptop.project);
    let unconfirmed = laptop.run(&["apply"]);
    assert!(
        unconfirmed.status == 2 && unconfirmed.stdout.contains("D gone.js"),
        "{unconfirmed:?}"
    );
    assert!(files_under(&laptop.project) == untouched);

    assert_eq!(laptop.json(&["apply", "--yes"])["applied"], true);
    for secret in [".env", "deploy"] {
        std::fs::remove_file(desk.project.join(secret)).unwrap();
    }
    assert_eq!(laptop.checkout(), desk.checkout());
    assert_eq!(
        [laptop.get("그림/로고 1.bin"), laptop.get("build/out.js")],
        [Some(binary.into()), None]
    );
    assert_eq!(laptop.git("fsck --no-dangling"), "");
    assert!(!laptop.run(&["status"]).stdout.contains("relay apply"));

    assert_eq!(laptop.json(&["apply", "a", "--yes"])["applied"], false);
    laptop.put("cart.js", "went on\n");
    assert_eq!(laptop.json(&["apply", "a", "--yes"])["applied"], false);
    assert_eq!(laptop.get("cart.js").unwrap(), b"went on\n");
    assert!(!server::agents::install::ALLOWED_COMMANDS.contains(&"apply"));
}

#[test]
fn the_trip_back_replaces_the_older_state_and_keeps_what_is_new_there() {
    let [desk, laptop] = clones();
    desk.put("cart.js", "half\n");
    desk.put("draft.js", "soon gone\n");
    send(&desk, "a", &laptop);
    laptop.json(&["apply", "--yes"]);
    laptop.prompt("claude", "b", "continue");
    std::fs::remove_file(laptop.project.join("draft.js")).unwrap();
    laptop.commit("cart.js", "whole\n");
    laptop.put("cart.js", "whole, and more\n");
    send(&laptop, "b", &desk);
    desk.put("mine.txt", "unrelated\n");
    desk.json(&["apply", "--yes"]);
    std::fs::remove_file(desk.project.join("mine.txt")).unwrap();
    assert_eq!(desk.checkout(), laptop.checkout());
}

#[test]
fn whatever_would_be_lost_stops_it_and_a_new_worktree_is_the_way_round() {
    let [desk, laptop] = clones();
    desk.commit("pushed.js", "x\n");
    desk.git("push origin main");
    desk.put("cart.js", "theirs\n");
    desk.put("lib/local.txt.js", "theirs\n");
    send(&desk, "a", &laptop);
    let refused = |words: &str| {
        let before = files_under(&laptop.project);
        let error = laptop
            .run_json(&["apply", "--yes"])
            .error(4, "APPLY_CONFLICT")
            .to_string();
        assert!(
            error.contains(words) && files_under(&laptop.project) == before,
            "{error}"
        );
    };
    refused("git fetch");
    laptop.git("fetch");
    laptop.put("cart.js", "mine\n");
    refused("local changes to cart.js");
    laptop.git("add cart.js");
    laptop.put("cart.js", "one\ntwo\n");
    refused("local changes to cart.js");
    laptop.git("reset --hard");
    // Git itself would replace an ignored file.
    laptop.put(".git/info/exclude", "lib\n");
    laptop.put("lib", "mine\n");
    refused("local changes to lib");
    laptop.git("checkout --detach");
    laptop.commit("mine.js", "x\n");
    refused("on no branch");
    laptop.git("checkout -B main");
    refused("has commits here");

    let before = laptop.checkout();
    assert_eq!(
        laptop.json(&["apply", "--yes", "--worktree", "../beside"])["branch"],
        Value::Null
    );
    assert_eq!(
        (laptop.get("../beside/cart.js").unwrap(), laptop.checkout()),
        (b"theirs\n".into(), before)
    );
    let folder = laptop.json(&["pass", "codex", "a", "--print"])["cwd"].take();
    assert!(folder.as_str().unwrap().ends_with("/beside"), "{folder}");
    laptop
        .run_json(&["apply", "--yes"])
        .error(4, "APPLY_CONFLICT");
}

#[test]
fn a_merge_on_a_detached_head_arrives_with_each_machines_line_ends() {
    let [desk, laptop] = clones();
    desk.git("config core.autocrlf true");
    desk.git("checkout -b other");
    desk.commit("cart.js", "one\r\ntheirs\r\n");
    desk.git("checkout --detach main");
    desk.commit("cart.js", "one\r\nours\r\n");
    desk.git("merge other");
    desk.put("notes.txt", "a\r\nb\r\n");
    send(&desk, "a", &laptop);
    laptop.json(&["apply", "--yes"]);
    assert!(
        laptop.checkout().starts_with("u UU") && laptop.checkout() == desk.checkout(),
        "{}",
        laptop.checkout()
    );
    assert_eq!(
        laptop.git("rev-parse MERGE_HEAD"),
        desk.git("rev-parse other")
    );
    assert_eq!(laptop.get("notes.txt").unwrap(), b"a\nb\n");
    laptop.git("commit --all --no-edit");
    assert_eq!(laptop.git("rev-parse HEAD^2"), desk.git("rev-parse other"));
}

#[cfg(unix)]
#[test]
fn no_hook_runs_and_nothing_is_written_through_a_symlink() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let [desk, laptop] = clones();
    symlink("/etc", desk.project.join("link")).unwrap();
    desk.put("lib/a.js", "x\n");
    send(&desk, "a", &laptop);
    for hook in [
        "post-checkout",
        "post-index-change",
        "reference-transaction",
    ] {
        let path = laptop.project.join(".git/hooks").join(hook);
        write_file(&path, "#!/bin/sh\ntouch \"$HOME/ran\"\n");
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }
    symlink(&laptop.home, laptop.project.join("lib")).unwrap();
    laptop
        .run_json(&["apply", "--yes"])
        .error(4, "APPLY_CONFLICT");
    std::fs::remove_file(laptop.project.join("lib")).unwrap();
    laptop.json(&["apply", "--yes"]);
    assert_eq!(
        std::fs::read_link(laptop.project.join("link")).unwrap(),
        Path::new("/etc")
    );
    assert!(!laptop.home.join("ran").exists() && !laptop.home.join("a.js").exists());
}

#[test]
fn a_snapshot_that_names_a_path_outside_is_refused() {
    let snapshot = |path: &str, mode: &str| {
        let change = json!({ "path": path, "staged": [], "onDisk": { "mode": mode, "object": "a".repeat(40) } });
        let header = json!({ "format": 1, "mergeHeads": [], "bases": [], "commits": 0, "changes": [change], "former": [] });
        server::code::Snapshot::read(format!("{header}\n").as_bytes()).is_ok()
    };
    assert!(snapshot("src/.gitignore", "100644") && !snapshot("src/a", "160000"));
    for path in [
        "../a",
        "/etc/a",
        "a/../../b",
        ".git/hooks/a",
        "a/.GIT/config",
        "git~1/config",
        ".git./a",
        "a\\..\\b",
        ".g\u{200c}it/a",
        "",
    ] {
        assert!(!snapshot(path, "100644"), "{path}");
    }
}

#[test]
fn a_failure_half_way_puts_the_files_back() {
    let [desk, laptop] = clones();
    for path in ["cart.js", "added.js", "run.sh"] {
        desk.put(path, "theirs\n");
    }
    send(&desk, "a", &laptop);
    laptop.put(".git/refs/heads/main.lock", "");
    desk.commit("more.js", "x\n");
    send(&desk, "a", &laptop);
    let before = laptop.checkout();
    laptop.run_json(&["apply", "--yes"]).error(6, "SYNC_FAILED");
    assert_eq!(
        (laptop.checkout(), laptop.get(".git/index.lock")),
        (before, None)
    );
}

#[test]
fn code_that_cannot_go_is_named_as_having_stayed() {
    let [desk, laptop] = clones();
    let told = |id: &str| {
        send(&desk, id, &laptop);
        assert_eq!(desk.code_refs(), 0);
        laptop.run_json(&["apply", id]).error(1, "NOT_FOUND");
        laptop.run(&["status"]).stdout
    };
    desk.put("video.bin", vec![0; 21 << 20]);
    assert!(told("a").contains("over 20 MB"));
    desk.put("video.bin", "");
    desk.commit("prod.env", "KEY=1\n");
    assert!(told("a").contains("an unpushed commit holds prod.env"));
    desk.git("reset --hard origin/main");
    desk.commit("deploy", KEY);
    assert!(told("a").contains("an unpushed commit holds deploy"));
    desk.git("reset --hard origin/main");
    desk.commit("cart.js", "mine\n");
    desk.git("rebase --exec false HEAD~1");
    assert!(told("a").contains("a rebase is under way"));
    desk.configure(json!({ "autoSync": false }));
    desk.put("cart.js", "half\n");
    assert!(told("a").contains("Uncommitted changes stayed on desk"));
    assert!(
        laptop.prompt("codex", "b", "continue")["systemMessage"]
            .to_string()
            .contains("stayed on desk")
    );
}

#[test]
fn the_code_leaves_the_remote_with_the_need_for_it() {
    let [desk, laptop] = clones();
    desk.put("cart.js", "half\n");
    type Ending<'a> = &'a dyn Fn(&str);
    let endings: [(&Sandbox, Ending<'_>); 4] = [
        (&laptop, &|id| drop(laptop.json(&["done", id]))),
        (&laptop, &|id| drop(laptop.json(&["delete", id]))),
        (&desk, &|id| {
            desk.answer("claude", id, "Finished after all.")
        }),
        (&desk, &|id| {
            drop(
                desk.database()
                    .execute("DELETE FROM sessions WHERE provider_session_id = ?", [id]),
            )
        }),
    ];
    for (id, (machine, end)) in ["a", "b", "c", "d"].into_iter().zip(endings) {
        send(&desk, id, &laptop);
        assert_eq!(
            (desk.code_refs(), &desk.json(&["sync"])["sent"]),
            (1, &json!(0)),
            "{id}"
        );
        end(id);
        machine.json(&["sync"]);
        assert_eq!(desk.code_refs(), 0, "{id}");
    }
}

#[test]
fn a_key_stays_behind_wherever_it_lies() {
    let [desk, laptop] = clones();
    desk.put("staged", KEY);
    desk.git("add staged");
    desk.put("staged", "harmless on disk\n");
    desk.put("account.json", json!({ "private_key": KEY }).to_string());
    desk.put("cart.js", "half\n");
    let left_out = send(&desk, "a", &laptop)["code"][0]["leftOut"].take();
    assert_eq!(left_out, json!(["staged", "account.json"]));
    laptop.json(&["apply", "--yes"]);
    assert_eq!(laptop.git("status --short"), " M cart.js\n");
}

#[test]
fn the_code_stays_while_the_sender_does_something_else() {
    for aside in ["checkout -b hotfix", "status"] {
        let [desk, laptop] = clones();
        desk.put("cart.js", "half\n");
        desk.prompt("claude", "a", "Look at the cart");
        desk.edit("a", "cart.js");
        send(&desk, "a", &laptop);
        desk.git("stash");
        desk.git(aside);
        desk.json(&["sync"]);
        desk.put("run.sh", "hotfix\n");
        desk.json(&["sync"]);
        laptop.json(&["sync"]);
        laptop.json(&["apply", "--yes"]);
        assert_eq!(
            laptop.git("status -s -b"),
            "## main...origin/main\n M cart.js\n"
        );
    }
}

#[test]
fn the_trip_back_replaces_the_older_state_also_once_all_is_pushed() {
    let [desk, laptop] = clones();
    desk.put("cart.js", "half\n");
    send(&desk, "a", &laptop);
    laptop.json(&["apply", "--yes"]);
    laptop.prompt("claude", "b", "continue");
    laptop.commit("cart.js", "whole\n");
    laptop.git("push");
    send(&laptop, "b", &desk);
    desk.git("fetch");
    desk.json(&["apply", "--yes"]);
    assert_eq!(desk.checkout(), laptop.checkout());
}

#[test]
fn a_sparse_checkout_that_would_lack_a_file_is_refused() {
    let [desk, laptop] = clones();
    desk.put("lib/a.js", "x\n");
    send(&desk, "a", &laptop);
    laptop.git("sparse-checkout set docs");
    laptop
        .run_json(&["apply", "--yes"])
        .error(4, "APPLY_CONFLICT");
    laptop.git("sparse-checkout disable");
    laptop.json(&["apply", "--yes"]);
    assert_eq!(laptop.get("lib/a.js").unwrap(), b"x\n");
}

#[test]
fn the_code_follows_the_sender_to_a_branch_that_carries_it() {
    let [desk, laptop] = clones();
    desk.put("cart.js", "half\n");
    desk.edit("a", "cart.js");
    send(&desk, "a", &laptop);
    desk.git("checkout -b coupons");
    desk.commit("cart.js", "whole\n");
    desk.json(&["sync"]);
    laptop.json(&["sync"]);
    laptop.json(&["apply", "--yes"]);
    assert_eq!(laptop.checkout(), desk.checkout());
}
