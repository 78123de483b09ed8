//! Cursor and VS Code, whose payloads here follow their docs and source.

use serde_json::{Value, json};

use super::clues;
use crate::support::Sandbox;

#[test]
fn vs_codes_chat_is_filed_under_its_own_name_with_its_edits() {
    let sandbox = Sandbox::new();
    let transcript = ".config/Code/User/workspaceStorage/w/GitHub.copilot-chat/transcripts/v.jsonl";
    let edit = json!({ "tool_name": "create_file", "tool_input": { "filePath": sandbox.project.join("coupon.js") } });
    for (event, mut fields) in [
        ("UserPromptSubmit", json!({ "prompt": "Build the coupons" })),
        ("PostToolUse", edit),
    ] {
        fields["timestamp"] = json!("2026-12-21T09:00:00.000Z");
        fields["transcript_path"] = json!(sandbox.home.join(transcript));
        sandbox.hook("claude", "v", event, fields);
    }
    assert!(sandbox.run(&["show", "v"]).stdout.contains("VS Code"));
    assert_eq!(clues(&sandbox, "v")["files"], json!(["coupon.js"]));
}

#[test]
fn cursors_failing_check_is_kept_until_it_passes() {
    let sandbox = Sandbox::new();
    sandbox.hook(
        "cursor",
        "c",
        "beforeSubmitPrompt",
        json!({ "prompt": "Fix the cart" }),
    );
    sandbox.hook(
        "cursor",
        "c",
        "afterShellExecution",
        json!({ "command": "npm test", "output": "FAIL cart.test.js" }),
    );
    assert_eq!(
        clues(&sandbox, "c")["lastFailure"]["output"],
        "FAIL cart.test.js"
    );
    let pass = json!({ "tool_name": "Shell", "tool_input": { "command": "npm test" }, "tool_output": r#"{"exitCode":0}"# });
    sandbox.hook("cursor", "c", "postToolUse", pass);
    assert_eq!(clues(&sandbox, "c")["lastFailure"], Value::Null);
}
