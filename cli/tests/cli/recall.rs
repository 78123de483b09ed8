//! `recall`, on made-up transcripts.

use serde_json::json;

use crate::support::{Conversation, Run, Sandbox, write_file};

impl Conversation<'_> {
    fn about_the_cart(mut self) -> Self {
        self.turn(
            "Speed up the cart. Never use Redis here.",
            "Memcached evicts carts too early, so that is out.",
            "The cart is now cached in the process.",
        );
        self
    }
}

#[track_caller]
fn recall(sandbox: &Sandbox, args: &[&str]) -> String {
    let body = sandbox.json(&[&["recall"], args].concat());
    body["markdown"].as_str().unwrap().to_owned()
}

#[track_caller]
fn quotes(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let markdown = recall(sandbox, args);
    let quoted = markdown.lines().filter_map(|line| line.strip_prefix("> "));
    quoted.map(str::to_owned).collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn finds_what_was_said_with_its_speaker_and_stores_nothing() {
    let sandbox = Sandbox::new();
    let mut first = Conversation::new(&sandbox, "first").about_the_cart();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    first.turn(
        "결제 모듈은 건드리지 마세요",
        &format!("Deploying with {token}."),
        "Done.",
    );
    let before = std::fs::read(sandbox.data.join("relay.db")).unwrap();

    let markdown = recall(&sandbox, &["why", "not", "memcached?"]);
    assert!(
        markdown.contains("\n## Agent, 20") && markdown.contains(" UTC\n> Memcached evicts"),
        "{markdown}"
    );
    assert_eq!(
        sandbox.run(&["recall", "why not memcached?"]).stdout,
        markdown + "\n"
    );
    assert!(recall(&sandbox, &["redis"]).contains("\n## User, 20"));
    assert_eq!(
        quotes(&sandbox, &["결제를"]),
        ["결제 모듈은 건드리지 마세요"]
    );
    let deploying = quotes(&sandbox, &["deploy"]);
    assert!(
        deploying.len() == 1 && !deploying[0].contains("a1B2"),
        "{deploying:?}"
    );
    assert_eq!(quotes(&sandbox, &["walrus"]), NOTHING);
    assert!(before == std::fs::read(sandbox.data.join("relay.db")).unwrap());
}

#[test]
fn searches_the_session_that_the_caller_continues_and_its_ancestors() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "first").about_the_cart();
    Conversation::new(&sandbox, "second").turn("continue", "Memcached stays out.", "Tuned.");
    sandbox.prompt("codex", "caller", "continue");
    Conversation::new(&sandbox, "other").turn(
        "Fix the login page",
        "Memcached holds logins.",
        "Fixed.",
    );

    let mut as_caller = sandbox.command(&["recall", "memcached"]);
    let found = Run::of(as_caller.env("CODEX_THREAD_ID", "caller")).stdout;
    assert!(
        found.contains("stays out") && !found.contains("holds logins"),
        "{found}"
    );
    assert!(
        found.contains("session first\n> Memcached evicts"),
        "{found}"
    );
    assert_eq!(
        quotes(&sandbox, &["memcached"]),
        ["Memcached holds logins."]
    );
    assert_eq!(
        quotes(&sandbox, &["--session", "first", "memcached"]).len(),
        1
    );

    sandbox.json(&["delete", "first", "--force"]);
    assert_eq!(
        quotes(&sandbox, &["--session", "second", "memcached"]),
        ["Memcached stays out."]
    );
}

#[track_caller]
fn assert_only_the_story_is_searched(sandbox: &Sandbox) {
    assert_eq!(
        quotes(sandbox, &["--session", "first", "memcached"]),
        NOTHING
    );
    let markdown = recall(sandbox, &["--session", "first", "redis"]);
    assert!(
        markdown.contains("Never use Redis") && markdown.contains("stored story"),
        "{markdown}"
    );
}

#[test]
fn the_story_serves_where_the_transcript_is_gone() {
    let sandbox = Sandbox::new();
    let first = Conversation::new(&sandbox, "first").about_the_cart();
    std::fs::remove_file(&first.path).unwrap();
    assert_only_the_story_is_searched(&sandbox);
}

#[test]
fn reads_nothing_outside_the_agents_folder() {
    let sandbox = Sandbox::new();
    let outside = sandbox.home.join(".claude/../elsewhere");
    std::fs::create_dir(sandbox.home.join(".claude")).unwrap();
    Conversation::in_folder(&sandbox, "first", &outside).about_the_cart();
    assert_only_the_story_is_searched(&sandbox);
}

#[cfg(unix)]
#[test]
fn follows_a_link_to_the_agents_folder_but_none_out_of_it() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.root.join("dotfiles")).unwrap();
    std::os::unix::fs::symlink(sandbox.root.join("dotfiles"), sandbox.home.join(".claude"))
        .unwrap();
    let first = Conversation::new(&sandbox, "first").about_the_cart();
    assert_eq!(quotes(&sandbox, &["memcached"]).len(), 1);

    let moved = sandbox.root.join("moved.jsonl");
    std::fs::rename(&first.path, &moved).unwrap();
    std::os::unix::fs::symlink(&moved, &first.path).unwrap();
    assert_only_the_story_is_searched(&sandbox);
}

#[test]
fn reads_no_path_that_came_in_an_import() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "first").about_the_cart();
    let export = sandbox.root.join("export.jsonl");
    write_file(&export, sandbox.run(&["export"]).stdout);
    std::fs::remove_dir_all(&sandbox.data).unwrap();
    sandbox.json(&["import", export.to_str().unwrap()]);
    assert_only_the_story_is_searched(&sandbox);
}

#[test]
fn leaves_out_what_the_settings_keep_out() {
    let sandbox = Sandbox::new();
    let mut first = Conversation::new(&sandbox, "first").about_the_cart();
    sandbox.configure(json!({ "capture": false }));
    first.turn(
        "Look at the payroll",
        "The payroll is large.",
        "The payroll is fine.",
    );
    assert_eq!(
        quotes(&sandbox, &["--session", "first", "payroll"]),
        NOTHING
    );
    sandbox.configure(json!({}));
    first.turn("Add a coupon field", "Coupons need a table.", "Added.");
    assert_eq!(quotes(&sandbox, &["payroll"]), NOTHING);
    assert_eq!(quotes(&sandbox, &["table"]), ["Coupons need a table."]);

    sandbox.configure(json!({ "ignore": [sandbox.project] }));
    assert_eq!(quotes(&sandbox, &["--session", "first", "cart"]), NOTHING);
}

#[test]
fn leaves_out_what_was_said_before_a_deletion() {
    let sandbox = Sandbox::new();
    let mut first = Conversation::new(&sandbox, "first").about_the_cart();
    sandbox.json(&["delete", "first"]);
    first.hook("SessionStart", json!({ "source": "resume" }));
    first.turn("Add a coupon field", "Coupons need a table.", "Added.");
    assert_eq!(
        quotes(&sandbox, &["redis", "memcached", "table"]),
        ["Coupons need a table."]
    );
}

#[test]
fn leaves_out_a_turn_that_was_taken_back() {
    let sandbox = Sandbox::new();
    let mut first = Conversation::new(&sandbox, "first").about_the_cart();
    first.turn(
        "Port it to Haskell",
        "Haskell needs a build.",
        "Ported to Haskell.",
    );
    // A rewind leaves the turn in the file, and goes on from the record before it.
    first.tip = Some(3);
    first.turn("Add a coupon field", "Coupons need a table.", "Added.");
    assert_eq!(
        quotes(&sandbox, &["haskell", "table"]),
        ["Coupons need a table."]
    );
}

#[test]
fn says_what_is_wrong_with_a_request() {
    let sandbox = Sandbox::new();
    sandbox.run_json(&["recall"]).error(2, "INVALID_ARGUMENT");
    sandbox
        .run_json(&["recall", " "])
        .error(2, "INVALID_ARGUMENT");
    sandbox
        .run_json(&["recall", "--session", "nobody", "cart"])
        .error(3, "SESSION_NOT_FOUND");
    assert!(!sandbox.data.exists());
}
