//! What earlier releases installed. Their commands in `fixtures/` are those for Unix.

use serde_json::json;

use super::{CLAUDE, CODEX, installed, read, settings};
use crate::support::{Run, Sandbox, fixture, write_file};

const CURSOR: &str = ".cursor/hooks.json";
const CURSOR_MCP: &str = ".cursor/mcp.json";
const LEDGER: &str = ".relay/installed.json";
const TOKEN: &str = "made-up-token-0123456789";

/// The fixture `cursor.mcp.json` is the file `.cursor/mcp.json`.
fn home_from(folder: &str) -> Sandbox {
    let sandbox = installed();
    for entry in std::fs::read_dir(fixture(folder)).unwrap().flatten() {
        let name = entry
            .file_name()
            .into_string()
            .unwrap()
            .replacen('.', "/", 1);
        let text = std::fs::read_to_string(entry.path())
            .unwrap()
            .replace("/home/user/bin", sandbox.path.to_str().unwrap())
            .replace("/home/user", sandbox.home.to_str().unwrap());
        write_file(&sandbox.home.join(format!(".{name}")), text);
    }
    sandbox
}

fn format_1() -> Sandbox {
    home_from("formats/installed-1-home")
}

fn assert_uninstalls_exactly(sandbox: &Sandbox) {
    sandbox.json(&["uninstall"]);
    assert_eq!(
        read(sandbox, CURSOR_MCP),
        format!(r#"{{"mcpServers":{{"tracker":{{"command":"x","env":{{"TOKEN":"{TOKEN}"}}}}}}}}"#)
            + "\n"
    );
    assert!(
        [CLAUDE, CODEX, CURSOR]
            .iter()
            .all(|file| !sandbox.home.join(file).exists())
    );
}

/// Runs the entry as Cursor's CLI does, and returns the sessions that are stored then.
fn fire_cursor(sandbox: &Sandbox, id: &str) -> Vec<String> {
    let entries = settings(sandbox, CURSOR)["hooks"]["sessionStart"].take();
    let payload = json!({ "conversation_id": id, "hook_event_name": "sessionStart", "workspace_roots": [sandbox.project] });
    let command = entries[0]["command"].as_str().unwrap();
    let script = format!("{command} <<'CURSOR_HOOK_EOF'\n{payload}\nCURSOR_HOOK_EOF");
    Run::of(sandbox.program("/bin/sh").args(["-c", &script])).json();
    assert_eq!(entries.as_array().unwrap().len(), 1);
    sandbox.ids(&["list"])
}

#[test]
fn an_upgrade_mends_cursor_and_the_ledger_and_cancels_no_codex_trust() {
    let quiet_repair = [
        "record",
        "--provider=p",
        "--agent=a",
        "--session-id=r",
        "--summary=x",
    ];
    for command in [&["install", "--allow"][..], &quiet_repair] {
        let sandbox = format_1();
        let trusted = read(&sandbox, CODEX);
        assert!(fire_cursor(&sandbox, "lost").is_empty() && sandbox.data_holds(TOKEN));
        assert!(
            sandbox
                .run(&["doctor"])
                .stdout
                .contains("no event reaches them")
        );
        sandbox.json(command);
        assert_eq!(read(&sandbox, CODEX), trusted);
        assert!(fire_cursor(&sandbox, "c").contains(&"c".to_owned()));
        assert!(!sandbox.data_holds(TOKEN) && settings(&sandbox, LEDGER)["version"] == 3);
        let groups = settings(&sandbox, CLAUDE)["hooks"]["PostToolUse"].take();
        assert!(
            groups[1].is_null()
                && groups[0]["matcher"]
                    .as_str()
                    .unwrap()
                    .contains("ExitPlanMode")
        );
        assert_uninstalls_exactly(&sandbox);
    }
}

#[test]
fn a_new_install_gives_codex_the_entries_of_format_1() {
    let sandbox = format_1();
    let trusted = read(&sandbox, CODEX);
    assert_uninstalls_exactly(&sandbox);
    sandbox.json(&["install"]);
    assert_eq!(read(&sandbox, CODEX), trusted);
}

#[test]
fn a_matcher_that_the_user_chose_or_shares_stays() {
    let sandbox = format_1();
    let mut shared = settings(&sandbox, CLAUDE);
    let group = &mut shared["hooks"]["PostToolUse"][0];
    let old_matcher = group["matcher"].clone();
    group["hooks"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "command": "format" }));
    write_file(&sandbox.home.join(CLAUDE), shared.to_string());
    sandbox.json(&["install"]);
    let mut upgraded = settings(&sandbox, CLAUDE);
    let groups = &mut upgraded["hooks"]["PostToolUse"];
    assert_eq!(
        groups[0],
        json!({ "matcher": old_matcher, "hooks": [{ "command": "format" }] })
    );
    assert!(
        groups[1]["matcher"]
            .as_str()
            .unwrap()
            .contains("AskUserQuestion")
    );
    groups[1]["matcher"] = "Edit".into();
    write_file(&sandbox.home.join(CLAUDE), upgraded.to_string());
    sandbox.json(&["install"]);
    assert_eq!(settings(&sandbox, CLAUDE), upgraded);
}

#[test]
fn a_ledger_of_format_2_undoes_its_install_and_a_newer_one_is_refused() {
    let sandbox = home_from("formats/installed-2-home");
    assert_uninstalls_exactly(&sandbox);
    write_file(&sandbox.home.join(LEDGER), r#"{"version": 4, "files": 0}"#);
    let error = sandbox.run_json(&["install"]).error(5, "STORAGE_ERROR");
    assert!(error["message"].as_str().unwrap().contains("a newer Relay"));
}

#[test]
fn a_ledger_of_format_3_undoes_its_install_and_its_status_line() {
    let sandbox = home_from("formats/installed-3-home");
    assert!(read(&sandbox, CLAUDE).contains("--quota"));
    assert_uninstalls_exactly(&sandbox);
}
