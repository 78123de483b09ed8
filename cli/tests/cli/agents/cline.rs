use serde_json::json;

use super::{ANSWER, assert_red_check, assert_whole_session, moved, sandbox, scan, story};
use crate::support::{Sandbox, write_file};

const ID: &str = "1798694809167_xqaad";

fn lay_session(sandbox: &Sandbox, id: &str, change: impl Fn(String) -> String) {
    let text = |name| moved(sandbox, &format!("transcripts/cline/{name}.json")).replace(ID, id);
    let folder = sandbox.home.join(".cline/data/sessions").join(id);
    write_file(&folder.join(format!("{id}.json")), text("session"));
    for owner in [id, "agent_1"] {
        write_file(
            &folder.join(format!("{owner}.messages.json")),
            change(text("messages")),
        );
    }
}

#[test]
fn scan_finds_a_session_and_its_copy_but_no_subagent() {
    let sandbox = sandbox();
    lay_session(&sandbox, ID, |text| text);
    assert_eq!(scan(&sandbox), 1);
    assert_whole_session(&sandbox, ID, "cline --id", false);
    assert_red_check(&sandbox, ID);
    // It began between the two prompts.
    let fork = "1798694817000_fork";
    lay_session(&sandbox, fork, |text| text);
    assert_eq!(scan(&sandbox), 1);
    assert_eq!(
        sandbox.session(fork)["parentSessionId"],
        sandbox.session(ID)["id"]
    );
}

#[test]
fn a_file_that_is_half_written_is_read_again_and_damage_costs_one_message() {
    let sandbox = sandbox();
    let damaged = |text: String| text.replacen("\"RunStart\\\"", "\"RunStart\"", 1);
    lay_session(&sandbox, ID, |text| {
        damaged(text.split("Now check").next().unwrap().into())
    });
    scan(&sandbox);
    assert_eq!(story(&sandbox, ID)[1..], [format!("answer: {ANSWER}")]);
    lay_session(&sandbox, ID, damaged);
    sandbox.hook("cline", ID, "SessionEnd", json!({}));
    assert_whole_session(&sandbox, ID, "cline --id", false);
}

#[test]
fn only_what_the_user_typed_is_a_request() {
    let sandbox = sandbox();
    for prompt in [
        "<user_input mode=\"act\"><mode_notice>Now in act mode</mode_notice>Fix <b>it</b></user_input>",
        "[SYSTEM] This run is not complete until you submit.",
    ] {
        sandbox.prompt("cline", ID, prompt);
    }
    assert_eq!(story(&sandbox, ID), ["request: Fix <b>it</b>"]);
}
