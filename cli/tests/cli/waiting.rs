//! `pass --wait`, with scripts for agents.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::{Run, Sandbox};

fn with_agents(programs: &[&str]) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.path = "/usr/bin:/bin".into();
    for name in programs {
        let script = format!("echo started {name} \"$@\"");
        sandbox.path = sandbox.fake_program(name, &script).into();
    }
    sandbox
}

/// Returns once it has said that it waits for this.
fn wait(sandbox: &Sandbox, awaited: &str) -> Child {
    let mut command = sandbox.command(&["pass", "--wait"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert!(line.contains(awaited), "{line}");
    child
}

fn outcome(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

fn hit_limit_for(sandbox: &Sandbox, seconds: u32) {
    sandbox.prompt("claude", "a", "Fix the cart");
    let message = format!("Usage limit reached. It will reset in {seconds} seconds.");
    sandbox.hook(
        "claude",
        "a",
        "StopFailure",
        json!({ "error": "rate_limit", "last_assistant_message": message }),
    );
}

#[test]
fn it_starts_a_free_agent_at_the_limit_and_not_at_an_interruption() {
    let sandbox = with_agents(&["claude", "codex"]);
    sandbox.prompt("claude", "a", "Fix the cart");
    sandbox.hook(
        "claude",
        "a",
        "StopFailure",
        json!({ "error": "server_error" }),
    );
    let child = wait(&sandbox, "to stop");
    sandbox.hit_limit("a", "Go on");
    let started = outcome(child).stdout;
    assert!(
        started.starts_with("started codex Continue the work of Relay session ses_")
            && started.lines().count() == 1
    );
}

#[test]
fn the_sessions_own_agent_is_resumed_when_it_is_free_first() {
    let sandbox = with_agents(&["claude"]);
    hit_limit_for(&sandbox, 3600);
    sandbox.hook("claude", "a", "SessionEnd", json!({}));
    let error = sandbox
        .run_json(&["pass", "--print"])
        .error(6, "AGENT_START_FAILED")
        .to_string();
    assert!(
        error.contains("Claude Code is free first, at 20") && error.contains("pass --wait"),
        "{error}"
    );
    let child = wait(&sandbox, "Waiting for Claude Code (20");
    let past = "UPDATE sessions SET relay_resets_at = '2020-01-01T00:00:00.000Z'";
    sandbox.database().execute(past, []).unwrap();
    assert_eq!(
        outcome(child).stdout,
        "started claude --resume a continue\n"
    );
}

#[test]
fn it_starts_nothing_once_the_work_no_longer_waits_or_is_unclear() {
    type Ending = fn(&Sandbox);
    let endings: [(&str, Ending); 3] = [
        ("taken up", |it| drop(it.prompt("codex", "b", "continue"))),
        ("gone on by itself", |it| it.edit("a", "cart.js")),
        ("is done", |it| drop(it.json(&["done"]))),
    ];
    let waiting = endings.map(|(said, end)| {
        let sandbox = with_agents(&["claude"]);
        hit_limit_for(&sandbox, 3600);
        let child = wait(&sandbox, "Waiting for Claude Code");
        end(&sandbox);
        (said, child, sandbox)
    });
    for (said, child, _sandbox) in waiting {
        let run = outcome(child);
        assert!(
            run.status == 0
                && run.stdout.contains(said)
                && run.stdout.contains("Nothing was started"),
            "{run:?}"
        );
    }
    let sandbox = with_agents(&["codex"]);
    sandbox.hit_limit("a", "Fix the cart");
    sandbox.hit_limit("b", "Write the docs");
    let run = sandbox.run(&["pass", "--wait"]);
    assert_eq!((run.status, &*run.stdout), (4, ""));
}

#[test]
fn two_that_wait_start_one_agent_also_for_work_in_a_worktree() {
    let mut sandbox = with_agents(&["codex"]);
    sandbox.git("init");
    sandbox.git("commit --allow-empty -m first");
    sandbox.git("worktree add ../beside");
    let both = [(); 2].map(|()| wait(&sandbox, "to stop"));
    sandbox.enter("beside");
    sandbox.hit_limit("a", "Fix the cart");
    let said = both.map(|child| outcome(child).stdout).concat();
    assert!(
        said.matches("started codex").count() == 1 && said.contains("Another terminal"),
        "{said}"
    );
}

#[test]
fn it_ends_when_the_session_that_it_names_has_ended_at_rest() {
    let sandbox = with_agents(&["codex"]);
    sandbox.prompt("claude", "a", "Fix the cart");
    sandbox.answer("claude", "a", "Fixed.");
    sandbox.hook("claude", "a", "SessionEnd", json!({}));
    let said = sandbox.run(&["pass", "--wait", "a"]).stdout;
    assert!(said.contains("left nothing waiting"), "{said}");
}
