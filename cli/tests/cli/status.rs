//! `relay status`, and what `relay pass` makes of it.

use serde_json::Value;
#[cfg(unix)]
use serde_json::json;

use crate::support::{Run, Sandbox, write_file};

fn ids(sessions: &Value) -> Vec<&str> {
    let sessions = sessions.as_array().unwrap().iter();
    sessions
        .map(|session| session["providerSessionId"].as_str().unwrap())
        .collect()
}

#[cfg(unix)]
#[test]
fn status_shows_what_waits_what_runs_and_who_is_free() {
    let mut sandbox = Sandbox::new();
    for program in ["claude", "codex", "gemini"] {
        sandbox.fake_program(program, "");
    }
    sandbox.path = sandbox.root.join("programs").into();
    assert_eq!(sandbox.json(&["status"])["waiting"], json!([]));
    assert!(!sandbox.data.exists());
    write_file(&sandbox.project.join(".git/HEAD"), "ref: refs/heads/topic");
    sandbox.hit_limit("a", "Fix the \u{1b}[2J login");
    sandbox.prompt("codex", "b", "Write the docs");
    let status = sandbox.json(&["status"]);
    assert_eq!(
        [ids(&status["waiting"]), ids(&status["running"])],
        [["a"], ["b"]]
    );
    let agent = |alias: &str, at_limit: bool| json!({ "alias": alias, "atLimit": at_limit, "limitResetsAt": null, "usedPercent": null, "canStart": true });
    let agents = [
        agent("claude", true),
        agent("codex", false),
        agent("gemini", false),
    ];
    assert_eq!(status["agents"], json!(agents));
    let text = sandbox.run(&["status"]).stdout;
    for expected in [
        "login · topic",
        "usage limit",
        "relay pass codex 'a'",
        "at its limit",
        "free",
    ] {
        assert!(
            text.contains(expected) && !text.contains('\u{1b}'),
            "{text}"
        );
    }
}

#[test]
fn status_covers_this_project_or_all_outside_one() {
    let mut sandbox = Sandbox::new();
    sandbox.hit_limit("shop", "Fix the login");
    sandbox.project = sandbox.root.join("blog");
    write_file(&sandbox.project.join(".git/HEAD"), "ref: refs/heads/main");
    assert!(ids(&sandbox.json(&["status"])["waiting"]).is_empty());
    assert_eq!(
        ids(&sandbox.json(&["status", "--all"])["waiting"]),
        ["shop"]
    );
    sandbox.project = sandbox.home.clone();
    assert_eq!(ids(&sandbox.json(&["status"])["waiting"]), ["shop"]);
    assert!(sandbox.run(&[]).stdout.contains("Usage:"));
}

#[cfg(unix)]
#[test]
fn a_bare_relay_in_a_terminal_is_status() {
    use std::io::Read;

    let sandbox = Sandbox::new();
    sandbox.hit_limit("a", "Fix the login");
    let terminal = portable_pty::native_pty_system().openpty(Default::default());
    let terminal = terminal.unwrap();
    let mut command = portable_pty::CommandBuilder::new(&sandbox.binary);
    command.env_clear();
    command.env("HOME", &sandbox.home);
    command.cwd(&sandbox.project);
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut screen = Vec::new();
    let mut output = crate::picker::all_output(&*terminal.master);
    output.read_to_end(&mut screen).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(String::from_utf8_lossy(&screen).contains("Fix the login"));
}

#[cfg(unix)]
#[test]
fn pass_takes_a_free_agent_and_gives_it_the_arguments() {
    let mut sandbox = Sandbox::new();
    sandbox.hit_limit("a", "Fix the login");
    sandbox.fake_program("claude", "echo claude \"$@\"");
    sandbox.fake_program("gemini", "echo gemini \"$@\"");
    sandbox.path = sandbox.root.join("programs").into();
    let run = sandbox.run(&["pass", "--", "--model", "fast one", "--json"]);
    let start = "gemini --model fast one --json -i Continue the work";
    assert!(
        run.stdout.starts_with(start) && !run.stderr.contains("limit"),
        "{run:?}"
    );
    let run = sandbox.run(&["pass", "claude", "--", "--add-dir", "../lib"]);
    assert!(
        run.stdout
            .starts_with("claude --add-dir ../lib -- Continue")
    );
    assert!(run.stderr.contains("Claude Code is at its usage limit"));
    std::fs::remove_file(sandbox.root.join("programs/gemini")).unwrap();
    let refused = sandbox.run_json(&["pass", "a", "--print"]);
    let error = refused.error(6, "AGENT_START_FAILED");
    assert!(error["message"].as_str().unwrap().contains("usage limit"));
}

#[test]
fn the_message_of_pass_goes_through_the_store() {
    let sandbox = Sandbox::new();
    sandbox.hit_limit("a", "Fix the login");
    let message = "Don't commit & keep %PATH%";
    let printed = sandbox.json(&["pass", "codex", "--print", "--message", message]);
    assert!(!printed.to_string().contains("commit"));
    assert!(sandbox.run(&["handoff"]).stdout.contains(message));
    let reply = sandbox.prompt("codex", "b", printed["argv"][1].as_str().unwrap());
    assert!(reply.to_string().contains(message));
    sandbox.json(&["pass", "codex", "a", "--print", "--message", "Dropped"]);
    sandbox.json(&["pass", "codex", "a", "--print"]);
    assert!(!sandbox.run(&["handoff", "a"]).stdout.contains("Dropped"));
    let long = "가".repeat(1000);
    let refused = sandbox.run_json(&["pass", "codex", "--print", "--message", &long]);
    refused.error(2, "INVALID_ARGUMENT");
}

#[test]
fn pass_still_takes_an_id_that_starts_with_a_dash() {
    let sandbox = Sandbox::new();
    let meant = sandbox.record("-odd", "Work");
    sandbox.record("later", "Other work");
    let arguments = [
        "pass",
        "codex",
        "--print",
        "--provider",
        "openai",
        "--",
        "-odd",
    ];
    let printed = sandbox.json(&arguments);
    assert_eq!(printed["sessionId"], meant["id"]);
    assert_eq!(printed["argv"].as_array().unwrap().len(), 2);
    Run::of(&mut sandbox.command(&["pass", "nobody", "--json"])).error(2, "INVALID_ARGUMENT");
}
