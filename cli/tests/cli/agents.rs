//! Most of these agents have a stored session in `fixtures/transcripts`, in
//! which the user asked the same two things and the second ran into a limit.

mod claude;
mod cline;
mod codex;
mod copilot;
mod editors;
mod kimi;
mod opencode;
mod pi;
mod qwen;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, fixture, normalized, write_file};

const ANSWER: &str = "The login now returns to the saved page. Mobile is not checked yet.";

/// The fixtures' sessions never expire here.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({ "retentionDays": 0 }));
    sandbox
}

/// A fixture, with the sandbox's folders in it.
fn moved(sandbox: &Sandbox, path: &str) -> String {
    std::fs::read_to_string(fixture(path))
        .unwrap()
        .replace("/home/user/project", &normalized(&sandbox.project))
        .replace("/home/user", &normalized(&sandbox.home))
}

/// Puts a transcript where its agent keeps it, under the home folder.
fn lay(sandbox: &Sandbox, transcript: &str, place: &str) -> PathBuf {
    let path = sandbox.home.join(place);
    write_file(&path, moved(sandbox, &format!("transcripts/{transcript}")));
    path
}

fn append(path: &Path, records: impl IntoIterator<Item = Value>) {
    let lines = records.into_iter().map(|record| format!("{record}\n"));
    let old = std::fs::read_to_string(path).unwrap();
    write_file(
        path,
        format!("{}\n{}", old.trim_end(), String::from_iter(lines)),
    );
}

fn fire(sandbox: &Sandbox, args: &[&str], payload: impl ToString) -> Value {
    Run::with_stdin(sandbox.command(&["hook"]).args(args), payload.to_string()).json()
}

fn scan(sandbox: &Sandbox) -> Value {
    sandbox.json(&["scan", "--days", "3650"])["added"].take()
}

/// Each entry as `kind: text`.
fn story(sandbox: &Sandbox, id: &str) -> Vec<String> {
    let entries = sandbox.json(&["show", id, "--story"])["story"].take();
    let entries: Vec<app::story::Entry> = serde_json::from_value(entries).unwrap();
    let line = |entry: &app::story::Entry| format!("{}: {}", entry.kind.as_str(), entry.text);
    entries.iter().map(line).collect()
}

fn clues(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.json(&["show", id])["clues"].take()
}

fn state(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.session(id)["state"].take()
}

/// Leaves work for "continue" to take, and returns what its handoff must say.
fn leave_work(sandbox: &Sandbox) -> &'static str {
    let task = "Move the cart to the new API";
    sandbox.prompt("claude", "giver", task);
    sandbox.hook(
        "claude",
        "giver",
        "StopFailure",
        json!({ "error": "rate_limit" }),
    );
    task
}

#[track_caller]
fn assert_whole_session(sandbox: &Sandbox, id: &str, resume: &str, has_todo: bool) {
    assert_eq!(sandbox.ids(&["list"]), [id]);
    assert_eq!(
        story(sandbox, id),
        [
            "request: Fix the login redirect".to_owned(),
            format!("answer: {ANSWER}"),
            "request: Now check mobile".to_owned()
        ]
    );
    assert_eq!(state(sandbox, id), "limit");
    let handoff = sandbox.run(&["handoff", id]).stdout;
    for fact in ["src/login.js", "NOTES.md", resume] {
        assert!(handoff.contains(fact), "{fact}: {handoff}");
    }
    assert_eq!(handoff.contains("Check mobile"), has_todo, "{handoff}");
    let recalled = sandbox.run(&["recall", "--session", id, "saved", "page"]);
    assert!(recalled.stdout.contains(ANSWER), "{recalled:?}");
    assert!(!sandbox.data_holds("note added to the prompt"));
}

#[track_caller]
fn assert_red_check(sandbox: &Sandbox, id: &str) {
    let failure = &clues(sandbox, id)["lastFailure"];
    assert_eq!(
        (&failure["exitCode"], &failure["output"]),
        (&json!(3), &json!("1 test failed"))
    );
}
