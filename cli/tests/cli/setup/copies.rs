//! Which copy of Relay the agents run, when it comes from a package or there are several.

use std::path::PathBuf;

use serde_json::Value;

use super::{CLAUDE, CODEX, installed_in, read, statuses, tree};
use crate::support::{Run, Sandbox, write_file};

const NPM: &str = "npx-cache/node_modules/package";

fn with_agents(folder: &str) -> Sandbox {
    let sandbox = installed_in(folder);
    write_file(&sandbox.home.join(CLAUDE), "{}");
    write_file(&sandbox.home.join(CODEX), "{}");
    sandbox
}

fn lasting_copy(sandbox: &Sandbox) -> PathBuf {
    let folder = sandbox.home.join(".local/lib/relay");
    folder.join(sandbox.binary.file_name().unwrap())
}

/// The verdict and the detail.
fn check(sandbox: &Sandbox, name: &str) -> [String; 2] {
    let body: Value = serde_json::from_str(&sandbox.run_json(&["doctor"]).stdout).unwrap();
    let mut checks = body["checks"].as_array().unwrap().iter();
    let check = checks.find(|check| check["check"] == name).unwrap();
    ["verdict", "detail"].map(|key| check[key].as_str().unwrap().to_owned())
}

#[test]
fn a_package_gives_agents_a_copy_that_outlives_it_and_uninstall_removes() {
    let scoop = cfg!(windows).then_some("scoop/apps/package/current");
    for folder in [NPM].into_iter().chain(scoop) {
        let sandbox = with_agents(folder);
        let before = tree(&sandbox.home);
        let planned = sandbox.json(&["install", "--dry-run"]);
        assert_eq!(statuses(&planned["changes"])[0], "added");
        assert_eq!(tree(&sandbox.home), before);

        sandbox.json(&["install"]);
        for file in [CLAUDE, CODEX, ".claude.json", ".codex/config.toml"] {
            let text = read(&sandbox, file);
            assert!(
                text.contains(".local") && !text.contains("package"),
                "{text}"
            );
        }
        let version = Run::of(sandbox.program(lasting_copy(&sandbox)).arg("--version"));
        assert_eq!(version.stdout.trim(), app::VERSION);
        let again = sandbox.json(&["install"]);
        assert!(
            statuses(&again["changes"])
                .iter()
                .all(|status| *status == "unchanged")
        );
        assert_eq!(check(&sandbox, "path")[0], "ok");
        assert_eq!(check(&sandbox, "codex.binary")[0], "ok");

        sandbox.json(&["uninstall", "--dry-run"]);
        assert!(lasting_copy(&sandbox).exists());
        sandbox.json(&["uninstall"]);
        assert_eq!(tree(&sandbox.home), before);
    }
}

#[test]
fn the_copy_is_replaced_while_an_agent_runs_it() {
    use std::io::Write;
    use std::process::Stdio;

    let sandbox = with_agents(NPM);
    sandbox.json(&["install"]);
    let copy = lasting_copy(&sandbox);
    // Another build, which runs all the same. Unix will not run a file that this process has had open.
    if cfg!(windows) {
        let mut file = std::fs::File::options().append(true).open(&copy).unwrap();
        file.write_all(b"\n").unwrap();
    } else {
        Run::of(
            sandbox
                .program("/bin/sh")
                .args(["-c", "echo >> \"$0\""])
                .arg(&copy),
        );
    }
    let mut server = sandbox.program(&copy);
    let mut server = server.arg("mcp").stdin(Stdio::piped()).spawn().unwrap();
    assert_eq!(
        statuses(&sandbox.json(&["install"])["changes"])[0],
        "updated"
    );
    assert!(std::fs::read(&copy).unwrap() == std::fs::read(&sandbox.binary).unwrap());
    drop(server.stdin.take());
    server.wait().unwrap();
    sandbox.json(&["uninstall"]);
    assert!(!sandbox.home.join(".local").exists());
}

#[cfg(unix)]
mod other_versions {
    use std::path::Path;

    use super::*;

    fn put_version(sandbox: &mut Sandbox, path: &Path, version: &str) {
        let own = std::mem::replace(&mut sandbox.path, std::env::var_os("PATH").unwrap());
        sandbox.fake_program(
            "relay",
            &format!("[ \"$1\" = --version ] && echo {version}"),
        );
        std::fs::rename(sandbox.root.join("programs/relay"), path).unwrap();
        sandbox.path = own;
    }

    #[test]
    fn any_command_of_a_newer_package_updates_the_copy_and_no_hook_changes() {
        let mut sandbox = with_agents(NPM);
        sandbox.json(&["install"]);
        let (copy, hooks) = (lasting_copy(&sandbox), read(&sandbox, CODEX));
        for (theirs, kept) in [("1.10.0", app::VERSION), ("100.0.0", "100.0.0")] {
            put_version(&mut sandbox, &copy, theirs);
            let [verdict, detail] = check(&sandbox, "codex.binary");
            assert!(verdict == "warning" && detail.contains(theirs), "{detail}");
            sandbox.json(&["list"]);
            let version = Run::of(sandbox.program(&copy).arg("--version"));
            assert_eq!(version.stdout.trim(), kept);
            assert_eq!(read(&sandbox, CODEX), hooks);
        }
    }

    #[test]
    fn codex_keeps_another_copy_only_while_it_is_of_this_version() {
        let (mut sandbox, other) = (with_agents("first"), installed_in("second"));
        sandbox.json(&["install"]);
        let hooks = read(&sandbox, CODEX);
        let first = std::mem::replace(&mut sandbox.binary, other.binary.clone());
        sandbox.path = other.path.clone();
        let [verdict, detail] = check(&sandbox, "claude.binary");
        assert!(
            verdict == "warning" && detail.contains("first/relay"),
            "{detail}"
        );

        sandbox.json(&["install"]);
        assert_eq!(check(&sandbox, "claude.binary")[0], "ok");
        assert_eq!(read(&sandbox, CODEX), hooks);

        put_version(&mut sandbox, &first, "1.0.0");
        assert!(
            sandbox
                .run(&["install"])
                .stdout
                .contains("/hooks and trust")
        );
        assert_eq!(check(&sandbox, "codex.binary")[0], "ok");
    }

    #[test]
    fn doctor_compares_the_hooks_with_path_and_not_with_itself() {
        let (mut sandbox, other) = (with_agents("first"), installed_in("second"));
        sandbox.json(&["install"]);
        sandbox.path = other.path.clone();
        let [verdict, detail] = check(&sandbox, "claude.binary");
        assert!(
            verdict == "warning" && detail.contains("second/relay"),
            "{detail}"
        );
    }
}
