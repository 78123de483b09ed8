//! `forget`, and `<private>` in a prompt.

use serde_json::{Value, json};

use crate::support::{Conversation, Run, Sandbox, write_file};

const WORD: &str = "Zebulon";

fn is_gone(sandbox: &Sandbox) -> bool {
    !sandbox.data_holds(WORD) && !sandbox.data_holds("zebulon")
}

fn story(sandbox: &Sandbox, id: &str) -> Vec<String> {
    let shown = sandbox.json(&["show", id, "--story"]);
    let text = |entry: &Value| entry["text"].as_str().unwrap().to_owned();
    shown["story"]
        .as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect()
}

fn recalled(sandbox: &Sandbox, words: &str) -> String {
    sandbox.run(&["recall", "--session", "a", words]).stdout
}

fn talk(sandbox: &Sandbox) -> Conversation<'_> {
    let mut talk = Conversation::new(sandbox, "a");
    talk.turn(
        "The client is Zebulon Corp. Fix the cart.",
        "Zebulon has a big cart. Reading the walnut file.",
        "Fixed the cart. ZEBULON's total is right now.",
    );
    talk
}

const REST: [&str; 2] = ["Fix the cart.", "Fixed the cart."];

#[test]
fn the_sentences_leave_every_field_and_file_and_the_rest_stays() {
    let sandbox = Sandbox::new();
    let talk = talk(&sandbox);
    let todos = json!([{ "content": "Call Zebulon", "status": "pending" }, { "content": "Ship", "status": "pending" }]);
    for (tool, input) in [
        ("TodoWrite", json!({ "todos": todos })),
        ("Write", json!({ "file_path": "zebulon.js" })),
    ] {
        talk.hook(
            "PostToolUse",
            json!({ "tool_name": tool, "tool_input": input, "session_title": "Cart of Zebulon" }),
        );
    }
    let failure = json!({ "tool_name": "Bash", "tool_input": { "command": "npm test" }, "error": "Exit code 1\nFAIL cart.test.js\nError: no Zebulon" });
    talk.hook("PostToolUseFailure", failure);
    for note in ["Zebulon is happy.", "Tests fail. Ask Zebulon."] {
        sandbox.json(&[
            "update",
            "--session-id",
            "a",
            "--summary",
            note,
            "--session-name",
            WORD,
        ]);
    }
    sandbox.prompt("codex", "b", "continue");
    sandbox.json(&[
        "pass",
        "codex",
        "a",
        "--print",
        "--message",
        "Mind Zebulon. Be quick.",
    ]);
    sandbox.json(&["rules", "add", "Never name Zebulon"]);
    write_file(
        &sandbox.data.join("hooks.log"),
        "2026\tclaude\tZebulon\n2026\tclaude\tOther\n",
    );
    sandbox.json(&["backup", "../copy.db"]);
    sandbox.json(&["restore", "../copy.db", "--yes"]);

    let unconfirmed = sandbox.run(&["forget", "zebulon"]);
    assert_eq!(unconfirmed.status, 2);
    for sentence in [
        "The client is Zebulon Corp.",
        "Call Zebulon",
        "Ask Zebulon.",
        "Never name",
        "no Zebulon",
    ] {
        assert!(
            unconfirmed.stdout.contains(sentence),
            "{sentence}: {unconfirmed:?}"
        );
    }
    assert!(story(&sandbox, "a")[0].contains(WORD));
    let done = sandbox.run(&["forget", "zebulon", "--yes"]);
    assert!(
        done.stdout.contains("own transcript still has them"),
        "{done:?}"
    );

    assert!(is_gone(&sandbox) && sandbox.data_holds("Other"));
    assert_eq!(story(&sandbox, "a"), REST);
    let shown = sandbox.json(&["show", "a"]);
    let (session, clues) = (&shown["session"], &shown["clues"]);
    assert_eq!(
        [&session["title"], &session["summary"]],
        [REST[0], "Tests fail."]
    );
    assert_eq!(
        (&clues["files"], &clues["todos"][0]["text"]),
        (&json!(["cart.js"]), &json!("Ship"))
    );
    assert_eq!(clues["lastFailure"]["command"], "npm test");
    assert!(sandbox.run(&["handoff", "a"]).stdout.contains("Be quick."));
    assert_eq!(
        (
            sandbox.ids(&["search", WORD]).len(),
            sandbox.ids(&["search", "ship"]).len()
        ),
        (0, 1)
    );
    assert_eq!(sandbox.json(&["rules"])["rules"], json!([]));
}

#[test]
fn they_come_back_by_no_road_but_the_users_own_words() {
    let sandbox = Sandbox::new();
    let mut talk = talk(&sandbox);
    let export = sandbox.run(&["export"]).stdout;
    sandbox.json(&["backup", "../copy.db"]);
    // Relay has not seen this one yet.
    Conversation::new(&sandbox, "old").add(
        "user",
        json!({ "role": "user", "content": "Bill Zebulon. Add VAT." }),
    );
    let from_stdin = Run::with_stdin(
        &mut sandbox.command(&["forget", "--yes", "--json"]),
        "\u{feff}zebulon\r\n",
    );
    assert_eq!(from_stdin.json()["wiped"], true);

    let found = recalled(&sandbox, "walnut cart");
    assert!(
        found.contains("walnut file") && !found.contains(WORD),
        "{found}"
    );
    talk.turn("Now the footer", "Hm.", "Done. It names Zebulon.");
    let only_that = ["update", "--session-id=a", "--summary=Zebulon agreed."];
    sandbox.run_json(&only_that).error(2, "INVALID_ARGUMENT");
    sandbox.json(&[
        "update",
        "--session-id",
        "a",
        "--summary",
        "Footer done. For Zebulon.",
    ]);
    talk.add(
        "assistant",
        json!({ "role": "assistant", "content": [{ "type": "text", "text": "Zebulon again." }] }),
    );
    assert!(!sandbox.run(&["handoff", "a"]).stdout.contains(WORD));
    assert_eq!(sandbox.json(&["scan"])["added"], 1);
    assert_eq!(story(&sandbox, "old"), ["Add VAT."]);
    let import =
        || Run::with_stdin(&mut sandbox.command(&["import", "-", "--json"]), &export).json();
    assert_eq!(import()["unchanged"], 1);
    assert!(is_gone(&sandbox));
    sandbox.json(&["delete", "a"]);
    assert_eq!(import()["added"], 1);
    assert!(is_gone(&sandbox));
    sandbox.json(&["restore", "../copy.db", "--yes"]);
    assert!(is_gone(&sandbox));
    assert_eq!(story(&sandbox, "a")[..2], REST);

    for id in ["a", "new"] {
        sandbox.prompt("claude", id, "Zebulon is public now");
        assert!(story(&sandbox, id).contains(&"Zebulon is public now".to_owned()));
    }
}

#[test]
fn it_keeps_to_the_project_the_session_or_the_entry() {
    let sandbox = Sandbox::new();
    let said = "김철수에게 메일을 보내. 장바구니를 고쳐 줘.";
    for id in ["a", "b"] {
        sandbox.prompt("claude", id, said);
    }
    sandbox.hook(
        "claude",
        "far",
        "UserPromptSubmit",
        json!({ "prompt": said, "cwd": sandbox.home }),
    );
    sandbox.json(&["forget", "김철수", "메일", "--session", "a", "--yes"]);
    assert_eq!(
        [story(&sandbox, "a"), story(&sandbox, "b")],
        [["장바구니를 고쳐 줘."], [said]]
    );
    let removed = sandbox.json(&["forget", "김철수", "--yes"])["removed"].take();
    assert_eq!(
        removed,
        json!([{ "sessionId": "b", "text": "김철수에게 메일을 보내." }])
    );
    assert_eq!(story(&sandbox, "far"), [said]);

    sandbox.prompt("claude", "b", "Pay Zebulon. Do it today.");
    let entry = sandbox.json(&["show", "b", "--story"])["story"][1]["id"].take();
    assert!(
        sandbox
            .run(&["show", "b", "--story"])
            .stdout
            .contains(entry.as_str().unwrap())
    );
    sandbox.json(&["forget", entry.as_str().unwrap(), "--yes"]);
    assert_eq!(story(&sandbox, "b"), ["장바구니를 고쳐 줘."]);
    assert!(is_gone(&sandbox));
    for bad in [&["forget", "--yes"][..], &["forget", "?!", "--yes"]] {
        sandbox.run_json(bad).error(2, "INVALID_ARGUMENT");
    }
    sandbox
        .run_json(&["forget", "x", "--session", "nobody"])
        .error(3, "SESSION_NOT_FOUND");
}

#[test]
fn a_title_that_was_cut_short_goes_with_its_sentence() {
    let sandbox = Sandbox::new();
    sandbox.prompt(
        "claude",
        "a",
        &format!("Zebulon {}is sold. Fix the cart.", "really ".repeat(15)),
    );
    sandbox.prompt("codex", "b", "continue");
    assert!(sandbox.session("b")["title"].to_string().contains(WORD));
    sandbox.json(&["forget", "sold", "--session", "a", "--yes"]);
    assert!(is_gone(&sandbox));
}

#[test]
fn the_name_of_a_state_is_no_sentence() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Keep it open. Fix the cart.");
    let removed = sandbox.json(&["forget", "open", "--yes"])["removed"].take();
    assert_eq!(removed.as_array().unwrap().len(), 1);
    assert_eq!(sandbox.session("a")["state"], "active");
}

#[test]
fn they_go_on_the_other_machine_and_its_newer_work_stays() {
    let [desk, laptop] = Sandbox::synced();
    talk(&desk);
    let sync = |machines: &[&Sandbox]| machines.iter().for_each(|it| drop(it.json(&["sync"])));
    desk.json(&[
        "update",
        "--session-id",
        "a",
        "--summary",
        "Old. For Zebulon.",
    ]);
    sync(&[&desk, &laptop]);
    laptop.json(&[
        "update",
        "--session-id",
        "a",
        "--summary",
        "New. For Zebulon.",
    ]);
    laptop.prompt("codex", "b", "Invoice Zebulon. Add VAT.");
    sync(&[&laptop]);
    desk.json(&["forget", WORD, "--yes"]);
    sync(&[&desk, &laptop, &desk]);
    for machine in [&desk, &laptop] {
        assert!(is_gone(machine));
        assert_eq!(
            (story(machine, "a"), story(machine, "b")),
            (REST.map(String::from).into(), vec!["Add VAT.".into()])
        );
        assert_eq!(machine.session("a")["summary"], "New.");
    }
    // Both have written their files afresh, so no earlier commit holds the words.
    let mut count = desk.program("git");
    count.args([
        "-C",
        "../sessions.git",
        "rev-list",
        "--all",
        "--min-parents=1",
        "--count",
    ]);
    assert_eq!(Run::of(&mut count).stdout.trim(), "0");
}

#[test]
fn a_private_part_is_never_stored_or_recalled() {
    let sandbox = Sandbox::new();
    let mut talk = Conversation::new(&sandbox, "a");
    talk.turn("<private>Zebulon</private>", "Hm.", "Yes?");
    talk.turn(
        "Fix the cart of <PRIVATE>Zebulon\nCorp</private> today",
        "Hm.",
        "Did <private>Zebulon</private>.",
    );
    talk.turn(
        &format!(
            "{} <private>{}",
            "Then the footer.".repeat(900),
            "Zebulon ".repeat(3000)
        ),
        "Hm.",
        "Done.",
    );
    talk.append(json!({ "type": "queue-operation", "operation": "enqueue", "content": "And <private>Zebulon" }));
    talk.append(json!({ "type": "ai-title", "aiTitle": "Zebulon's cart" }));
    talk.hook("Stop", json!({ "session_title": "The cart of Zebulon" }));
    assert!(is_gone(&sandbox));
    assert_eq!(
        sandbox.session("a")["title"],
        "Fix the cart of [private] today"
    );
    let found = recalled(&sandbox, "zebulon cart did footer");
    assert!(
        found.contains("[private] today") && !found.contains(WORD),
        "{found}"
    );

    let later = Sandbox::new();
    write_file(
        &later.home.join(".claude/projects/shop/a.jsonl"),
        std::fs::read(&talk.path).unwrap(),
    );
    assert_eq!(later.json(&["scan"])["added"], 1);
    assert!(is_gone(&later));
}

#[test]
fn a_rule_ends_with_the_sentence_that_lifted_it() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "a", "Fix the export. Never touch the migrations.");
    sandbox.prompt("claude", "a", "Zebulon says the migrations are fair game.");
    let said = sandbox.run(&["forget", WORD, "--yes"]).stdout;
    assert!(
        said.contains("end too") && said.contains("Never touch"),
        "{said}"
    );
    assert_eq!(sandbox.json(&["rules"])["rules"], json!([]));
}

#[test]
fn a_private_part_stays_out_of_a_rule_an_early_title_and_a_message() {
    let sandbox = Sandbox::new();
    sandbox.prompt(
        "claude",
        "r",
        "rule: use staging <private>one\n\nZebulon</private>",
    );
    let mut talk = Conversation::new(&sandbox, "scanned");
    talk.append(
        json!({ "type": "ai-title", "aiTitle": "Payroll of Zebulon", "sessionId": "scanned" }),
    );
    talk.add(
        "user",
        json!({ "role": "user", "content": "Fix payroll <private>of Zebulon</private>" }),
    );
    assert_eq!(sandbox.json(&["scan"])["added"], 1);
    sandbox.json(&["done", "scanned"]);
    sandbox.hit_limit("a", "Fix the cart");
    let message = [
        "pass",
        "codex",
        "a",
        "--print",
        "--message",
        "<private>Zebulon</private>",
    ];
    sandbox.run_json(&message).error(2, "INVALID_ARGUMENT");
    sandbox.prompt("codex", "b", "continue <private>as Zebulon</private>");
    assert_eq!(sandbox.parent_of("b").as_deref(), Some("a"));
    assert!(is_gone(&sandbox));
}
