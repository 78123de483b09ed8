//! Search, status, pins, deletion, retention and projects.

use serde_json::json;

use crate::contract::{assert_covers, link};
use crate::support::{Run, Sandbox, cells, normalized, write_file};

#[test]
fn search_finds_every_word_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.record("a", "Ordered a CAFÉ menu on the Straße");
    sandbox.json(&["update", "--session-id", "a", "--summary", "배포 준비"]);
    sandbox.prompt("claude", "b", "로그인 수정");
    sandbox.hook(
        "claude",
        "b",
        "PostToolUse",
        json!({ "tool_name": "Write", "tool_input": { "file_path": "src/Session_Store.rs" } }),
    );
    for (words, found) in [
        ("cafe\u{301} 배포", &["a"][..]),
        ("STRASSE", &["a"]),
        ("\u{1109}\u{116e}", &["b"]),
        ("n_store 로그", &["b"]),
        ("shop", &["b", "a"]),
        ("배포 로그인", &[]),
        ("%", &[]),
    ] {
        assert_eq!(sandbox.ids(&["search", words]), found, "{words}");
    }
    for (flags, found, total) in [
        (&["--limit=1"][..], "b", 2),
        (&["--offset=1"], "a", 2),
        (&["--agent=codex"], "a", 1),
    ] {
        let expected =
            json!({ "items": [{ "providerSessionId": found }], "page": { "total": total } });
        assert_covers(
            &sandbox.json(&[&["search", "shop"], flags].concat()),
            &expected,
            flags[0],
        );
    }
    assert!(
        sandbox
            .run(&["search", "menu"])
            .stdout
            .contains("└ Ordered a CAFÉ menu")
    );
    assert!(sandbox.ids(&["list", "--query", "menu"]).is_empty());
}

#[test]
fn update_changes_only_what_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.record("a", "Start");
    let as_codex = |args: &[&str]| {
        Run::of(
            sandbox
                .command(args)
                .arg("--json")
                .env("CODEX_THREAD_ID", "a"),
        )
    };
    as_codex(&["update", "--status", "blocked"]).json();
    let session = as_codex(&["update", "--session-name", "결제"]).json()["session"].take();
    assert_covers(
        &session,
        &json!({ "summary": "Start", "status": "blocked", "sessionName": "결제" }),
        "session",
    );
    assert_eq!(sandbox.ids(&["list", "--status", "blocked"]), ["a"]);
    let both = [("CODEX_THREAD_ID", "a"), ("GROK_SESSION_ID", "b")];
    Run::of(
        sandbox
            .command(&["update", "--json", "--summary=x"])
            .envs(both),
    )
    .error(2, "INVALID_ARGUMENT");
    let child = Run::of(
        sandbox
            .command(&["continue", "a", "--json", "--summary=x"])
            .envs(both[1..].to_vec()),
    )
    .json();
    assert_eq!(child["session"]["agent"], "grok");
}

#[test]
fn deleted_text_is_gone_from_the_files() {
    let sandbox = Sandbox::new();
    sandbox.prompt("codex", "a", "A confidential request");
    sandbox.json(&[
        "update",
        "--session-id",
        "a",
        "--summary",
        "A confidential note",
    ]);
    link(&sandbox, "a", "b", "Child").json();
    assert_eq!(
        sandbox
            .run_json(&["delete", "a"])
            .error(4, "SESSION_LINKED")["details"]["children"],
        1
    );
    assert_covers(
        &sandbox.json(&["delete", "a", "--force"]),
        &json!({ "deleted": true, "detached": 1 }),
        "delete",
    );
    assert!(
        !sandbox.data_holds("confidential") && sandbox.session("b")["parentSessionId"].is_null()
    );
}

#[test]
fn retention_spares_pins_and_ancestors_and_never_runs_on_a_read() {
    let sandbox = Sandbox::new();
    for id in ["old", "pinned", "ancestor", "old-parent"] {
        sandbox.record(id, "x");
    }
    link(&sandbox, "old-parent", "old-child", "x").json();
    link(&sandbox, "ancestor", "survivor", "x").json();
    sandbox.json(&["pin", "pinned"]);
    sandbox
        .database()
        .execute(
            "UPDATE sessions SET updated_at = '2020-01-01T00:00:00.000Z'",
            [],
        )
        .unwrap();
    assert_eq!(sandbox.ids(&["list", "--state", "silent"]).len(), 6);
    sandbox.json(&["update", "--session-id", "survivor", "--summary", "y"]);
    let mut left = sandbox.ids(&["list"]);
    left.sort();
    assert_eq!(left, ["ancestor", "pinned", "survivor"]);
}

#[test]
fn retention_takes_a_bounded_batch() {
    let sandbox = Sandbox::new();
    sandbox.record("a", "x");
    sandbox.add_old_rows(450);
    let totals = [(); 3].map(|()| {
        sandbox.prompt("codex", "a", "More");
        sandbox.json(&["list"])["page"]["total"].clone()
    });
    assert_eq!(totals, [251, 51, 1]);
}

#[test]
fn a_project_is_its_repository() {
    let sandbox = Sandbox::new();
    let git = |args: &[&str]| {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let run = Run::of(sandbox.program("git").args(identity).args(args));
        assert_eq!(run.status, 0, "{run:?}");
        run.stdout.trim().to_owned()
    };
    git(&["init", "-b", "main"]);
    git(&["commit", "--allow-empty", "-m", "First"]);
    git(&["worktree", "add", "-b", "결제", "../other"]);
    git(&["pack-refs", "--all"]);
    write_file(&sandbox.project.join("web/a.js"), "");
    sandbox.hook(
        "claude",
        "sub",
        "UserPromptSubmit",
        json!({ "prompt": "Fix it", "cwd": sandbox.project.join("web") }),
    );
    sandbox.hook(
        "claude",
        "tree",
        "UserPromptSubmit",
        json!({ "prompt": "Pay", "cwd": sandbox.root.join("other") }),
    );
    let commit = git(&["rev-parse", "--short=7", "HEAD"]);
    let expected = json!({ "project": normalized(&sandbox.project), "git": { "branch": "결제", "commit": commit, "dirty": null } });
    assert_covers(&sandbox.session("tree"), &expected, "tree");
    assert_eq!(sandbox.ids(&["list", "--project", "."]), ["sub", "tree"]);
    assert_eq!(
        sandbox.json(&["update", "--session-id", "sub", "--summary", "x"])["session"]["git"]["dirty"],
        1
    );
    git(&["checkout", "-b", "next"]);
    let handoff = sandbox.run(&["handoff"]).stdout;
    assert!(
        handoff.contains(&format!("Then: main @ {commit}")) && handoff.contains("Now: next @"),
        "{handoff}"
    );
}

#[test]
fn the_plain_table_lines_up_and_keeps_escapes_out() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "id-one", "로그인 수정 \u{1b}[2J🚀");
    sandbox.prompt("codex", "id-two", "Retry webhooks");
    let table = Run::of(sandbox.command(&["list"]).env("COLUMNS", "80")).stdout;
    let mut screen = vt100::Parser::new(cells(10), cells(80), 0);
    screen.process(table.replace('\n', "\r\n").as_bytes());
    let id_column = |row| {
        (0..80).find(|column| {
            screen
                .screen()
                .contents_between(row, *column, row, 80)
                .starts_with("id-")
        })
    };
    assert!(
        id_column(1).is_some() && id_column(1) == id_column(2),
        "{table}"
    );
    assert!(
        !table.contains('\u{1b}') && !sandbox.run(&["show", "id-one"]).stdout.contains('\u{1b}')
    );
}
