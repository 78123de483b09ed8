//! Following a Claude Code session wherever it goes.

use serde_json::json;

use super::story;
use crate::support::{Conversation, Run, Sandbox};

#[test]
fn a_session_is_followed_into_its_worktree() {
    let mut sandbox = Sandbox::new();
    for line in [
        "init -b main",
        "commit --allow-empty -m Start",
        "worktree add -b coupons .claude/worktrees/coupons",
    ] {
        let mut git = sandbox.program("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        assert_eq!(Run::of(git.args(line.split(' '))).status, 0);
    }
    sandbox.prompt("claude", "a", "Round the coupons, in a worktree");
    sandbox.project = sandbox.project.join(".claude/worktrees/coupons");
    sandbox.edit("a", "coupon.js");
    sandbox.hook(
        "claude",
        "a",
        "StopFailure",
        json!({ "error": "rate_limit" }),
    );
    assert_eq!(sandbox.session("a")["git"]["branch"], "coupons");
    sandbox.prompt("codex", "b", "continue");
    assert_eq!(sandbox.parent_of("b").as_deref(), Some("a"));
}

#[test]
fn a_cleared_window_gets_its_own_work_back() {
    let sandbox = Sandbox::new();
    for (alias, id) in [("claude", "own"), ("codex", "other")] {
        sandbox.prompt(alias, id, &format!("Write the {id} page"));
        sandbox.answer(alias, id, "It is half done.");
    }
    sandbox.hook("claude", "own", "SessionEnd", json!({ "reason": "clear" }));
    sandbox.hook(
        "claude",
        "new",
        "SessionStart",
        json!({ "source": "clear" }),
    );
    sandbox.prompt("claude", "new", "continue");
    assert_eq!(sandbox.parent_of("new").as_deref(), Some("own"));
}

#[test]
fn a_resume_command_names_the_sessions_profile() {
    let sandbox = Sandbox::new();
    let profile = sandbox.home.join(".claude-work");
    let payload = json!({
        "session_id": "a", "cwd": sandbox.project, "hook_event_name": "UserPromptSubmit", "prompt": "Round the coupons",
        "transcript_path": profile.join("projects/shop/a.jsonl"),
    });
    let mut hook = sandbox.command(&["hook", "claude"]);
    Run::with_stdin(hook.env("CLAUDE_CONFIG_DIR", &profile), payload.to_string()).json();
    let handoff = sandbox.run(&["handoff", "a"]).stdout;
    let resume = handoff
        .lines()
        .find(|line| line.contains("--resume"))
        .unwrap();
    assert!(
        resume.contains("CLAUDE_CONFIG_DIR") && resume.contains(".claude-work"),
        "{resume}"
    );
}

#[test]
fn a_goal_a_commit_and_a_pull_request_are_read_from_the_transcript() {
    let sandbox = Sandbox::new();
    let mut talk = Conversation::new(&sandbox, "a");
    talk.turn("Fix the cart", "Looking.", "It is fixed.");
    talk.add("attachment", json!(null));
    talk.records.last_mut().unwrap()["attachment"] = json!({ "type": "goal_status", "met": false, "sentinel": true, "condition": "Ship the fix" });
    let link = "https://example.com/shop/pull/7";
    for (id, command, output) in [
        (
            "1",
            "git commit -m 'Fix the cart'",
            "[cart 9f2c1ab] Fix the cart\n 1 file changed",
        ),
        ("2", "gh pr create --fill", link),
        ("3", "cat notes.txt", "[main 1234abc] An old line"),
    ] {
        let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
        talk.add(
            "assistant",
            json!({ "role": "assistant", "content": [call], "stop_reason": "tool_use" }),
        );
        let result = json!({ "type": "tool_result", "tool_use_id": id, "content": output });
        talk.add("user", json!({ "role": "user", "content": [result] }));
    }
    talk.hook("StopFailure", json!({ "error": "rate_limit" }));
    assert_eq!(
        story(&sandbox, "a")[2..],
        [
            "goal: Ship the fix",
            "commit: 9f2c1ab Fix the cart",
            &format!("commit: {link}")
        ]
    );
    let handoff = sandbox.run(&["handoff", "a"]).stdout;
    assert!(
        handoff.contains(&format!("> {link}\n> 9f2c1ab Fix the cart")),
        "{handoff}"
    );
}
