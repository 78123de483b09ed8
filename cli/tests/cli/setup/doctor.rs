use serde_json::{Value, json};

use super::{CLAUDE, CODEX, installed, settings, tree};
use crate::support::{Run, Sandbox, write_file};

/// The names of the broken checks.
fn broken(sandbox: &Sandbox) -> Vec<String> {
    let run = sandbox.run_json(&["doctor"]);
    let body: Value = serde_json::from_str(&run.stdout).unwrap();
    let checks = body["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["verdict"] == "broken");
    let names: Vec<String> = checks
        .inspect(|check| assert_ne!(check["fix"].as_str().unwrap(), ""))
        .map(|check| check["check"].as_str().unwrap().to_owned())
        .collect();
    assert_eq!(
        (run.status, &body["ok"]),
        (i32::from(!names.is_empty()), &json!(names.is_empty()))
    );
    names
}

#[test]
fn follows_an_agent_from_unconnected_to_working_to_orphaned() {
    let mut sandbox = installed();
    write_file(&sandbox.home.join(CLAUDE), "{}");
    let before = tree(&sandbox.home);
    assert_eq!(broken(&sandbox), ["claude.hooks"]);
    assert!(tree(&sandbox.home) == before && !sandbox.data.exists());
    sandbox.json(&["install"]);
    assert!(
        broken(&sandbox).is_empty()
            && sandbox
                .run(&["doctor"])
                .stdout
                .contains("No hook has fired yet")
    );
    sandbox.prompt("claude", "a", "x");
    Run::with_stdin(&mut sandbox.command(&["hook", "claude"]), "[]").json();
    let report = sandbox.run(&["doctor"]).stdout;
    assert!(
        report.contains("Last at") && report.contains("not a JSON object"),
        "{report}"
    );
    std::fs::remove_file(std::mem::replace(
        &mut sandbox.binary,
        crate::support::RELAY.into(),
    ))
    .unwrap();
    sandbox.configure(json!({ "webPort": 0 }));
    assert_eq!(broken(&sandbox), ["config", "claude.binary", "claude.mcp"]);
}

#[test]
fn codex_is_broken_until_its_hooks_are_trusted() {
    let sandbox = installed();
    write_file(&sandbox.home.join(CODEX), "");
    sandbox.json(&["install"]);
    assert_eq!(broken(&sandbox), ["codex.trust"]);
    let approve = |event: &String| {
        let snake: String = event
            .chars()
            .flat_map(|c| {
                c.is_uppercase()
                    .then_some('_')
                    .into_iter()
                    .chain([c.to_ascii_lowercase()])
            })
            .skip(1)
            .collect();
        format!(
            "[hooks.state.'{}:{snake}:0:0']\ntrusted_hash = 'sha256:0'\n",
            sandbox.home.join(CODEX).display()
        )
    };
    write_file(
        &sandbox.home.join(".codex/config.toml"),
        String::from_iter(
            settings(&sandbox, CODEX)["hooks"]
                .as_object()
                .unwrap()
                .keys()
                .map(approve),
        ),
    );
    assert!(broken(&sandbox).is_empty());
}

#[cfg(unix)]
#[test]
fn says_when_sync_last_worked_and_why_it_no_longer_does() {
    let sandbox = Sandbox::new();
    let sync = || {
        let body: Value = serde_json::from_str(&sandbox.run_json(&["doctor"]).stdout).unwrap();
        let mut checks = body["checks"].as_array().unwrap().iter();
        let check = checks.find(|check| check["check"] == "sync").unwrap();
        ["verdict", "detail"].map(|key| check[key].as_str().unwrap().to_owned())
    };
    assert_eq!(sync(), ["skipped", "Not set up"]);

    sandbox.configure(json!({ "autoSync": false }));
    Run::of(sandbox.program("git").args(["init", "--bare", "remote"]));
    sandbox.json(&["sync", "init", "remote"]);
    let [verdict, detail] = sync();
    assert!(
        verdict == "ok" && detail.starts_with("Sync last worked"),
        "{detail}"
    );

    std::fs::remove_dir_all(sandbox.project.join("remote")).unwrap();
    assert_ne!(sandbox.run(&["sync"]).status, 0);
    let [verdict, detail] = sync();
    assert_eq!(verdict, "warning");
    for words in ["last worked", "latest try failed", "remote"] {
        assert!(detail.contains(words), "{detail}");
    }
}

#[cfg(unix)]
#[test]
fn sessions_that_no_hook_told_of_and_an_unknown_major_version_are_named() {
    let mut sandbox = installed();
    let own_path = std::mem::replace(&mut sandbox.path, "/usr/bin:/bin".into());
    sandbox.fake_program("claude", "echo '9.0.1 (Claude Code)'");
    sandbox.path = std::env::join_paths([own_path.into(), sandbox.root.join("programs")]).unwrap();
    sandbox.json(&["install"]);
    assert_eq!(broken(&sandbox), [""; 0]);
    let settings = std::fs::File::options()
        .write(true)
        .open(sandbox.home.join(CLAUDE));
    let installed_at = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    settings.unwrap().set_modified(installed_at).unwrap();
    let mut unheard = crate::support::Conversation::new(&sandbox, "a");
    unheard.add("user", json!({ "role": "user", "content": "Fix the cart" }));
    assert_eq!(broken(&sandbox).len(), 1);
    let report = sandbox.run(&["doctor"]).stdout;
    assert!(
        report.contains("no hook told Relay") && report.contains("9.0.1 is a major version"),
        "{report}"
    );
}
