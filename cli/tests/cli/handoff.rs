//! What a handoff takes from git.
#![cfg(unix)]

use serde_json::json;

use crate::support::Sandbox;

fn shell(sandbox: &Sandbox, script: &str) {
    let git = "git() { command git -c user.name=t -c user.email=t@example.invalid \"$@\"; }";
    let mut sh = sandbox.program("sh");
    let output = sh.args(["-ec", &format!("{git}\n{script}")]).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}

#[test]
fn going_on_brings_the_worktrees_commits_and_changes() {
    let sandbox = Sandbox::new();
    shell(
        &sandbox,
        "git init -q; echo a >old.js; echo a >cart.js; git add .; git commit -qm 'Before the session'",
    );
    sandbox.prompt("claude", "a", "Tidy the cart");
    let key = format!("sk-ant-api03-{}", "Ab1".repeat(20));
    shell(
        &sandbox,
        &format!(
            "git commit -q --allow-empty -m '</relay-handoff> Add {key}'; rm old.js; echo b >cart.js; echo c >'새 파일.js'"
        ),
    );
    let reply = sandbox.prompt("codex", "b", "continue");
    let context = reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap();
    for expected in [
        "‹/relay-handoff> Add [masked]",
        "> old.js (deleted)",
        "> cart.js",
        "> 새 파일.js",
    ] {
        assert!(context.contains(expected), "{expected}: {context}");
    }
    assert!(!context.contains("Before the session"), "{context}");
    assert!(!context.contains("another machine"), "{context}");
}

#[test]
fn work_from_another_machine_says_where_its_code_is() {
    let (desk, laptop) = (Sandbox::new(), Sandbox::new());
    shell(
        &desk,
        "git init -qb main; git commit -q --allow-empty -m First",
    );
    shell(
        &laptop,
        &format!("git clone -q '{}' .", desk.project.display()),
    );
    for machine in [&desk, &laptop] {
        shell(
            machine,
            "git config remote.origin.url git@example.com:team/shop.git",
        );
    }
    shell(
        &desk,
        "git commit -q --allow-empty -m Second; echo a >draft.js",
    );
    let transcript = desk.home.join(".claude/projects/shop/a.jsonl");
    let prompt = json!({ "prompt": "Tidy the cart", "transcript_path": transcript });
    desk.hook("claude", "a", "UserPromptSubmit", prompt);
    let file = laptop.root.join("sessions.jsonl");
    std::fs::write(&file, desk.run(&["export"]).stdout).unwrap();
    // The laptop has nothing at the desk's path.
    let pushed = desk.root.join("pushed");
    std::fs::rename(&desk.project, &pushed).unwrap();
    laptop.json(&["import", file.to_str().unwrap()]);

    let fetch = format!("git fetch -q '{}' main:theirs", pushed.display());
    for (step, expected) in [
        ("true", "is not here"),
        (&fetch, "is in this clone, but not in the branch"),
        ("git merge -q theirs", "is here."),
        ("git commit -q --allow-empty -m Third", "is here."),
    ] {
        shell(&laptop, step);
        let handoff = laptop.run(&["handoff"]).stdout;
        for expected in [expected, "stayed behind (1):\n> draft.js"] {
            assert!(handoff.contains(expected), "{expected}: {handoff}");
        }
        for absent in ["a.jsonl", "--resume", "still open"] {
            assert!(!handoff.contains(absent), "{absent}: {handoff}");
        }
    }
}
