use std::process::Stdio;

use serde_json::json;

use super::{CLAUDE, CODEX, installed, installed_in, read, settings, statuses, tree};
use crate::support::{Run, write_file};

#[test]
fn only_relays_entries_change_and_only_once() {
    let sandbox = installed();
    let original = "\u{feff}{\r\n\t// mine\r\n\t\"big\": 12345678901234567890,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"command\": \"atuin hook claude\"}]},\r\n\t\t],\r\n\t},\r\n}";
    write_file(&sandbox.home.join(CLAUDE), original);
    write_file(&sandbox.home.join(CODEX), "");
    let body = sandbox.json(&["install-hooks"]);
    crate::contract::assert_covers(
        &body["hosts"],
        &json!([{ "host": "claude" }, { "host": "grok" }, { "host": "codex" }]),
        "hosts",
    );
    assert_eq!(
        (statuses(&body["hosts"]), statuses(&body["wrappers"]).len()),
        (vec!["added"; 3], if cfg!(windows) { 4 } else { 0 })
    );
    let text = read(&sandbox, CLAUDE);
    assert!(
        text.starts_with(original.split("\t\t],").next().unwrap())
            && !text.replace("\r\n", "").contains('\n')
            && !text.contains("\n "),
        "{text}"
    );
    assert_eq!(
        settings(&sandbox, CODEX)["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"],
        3
    );
    let written = || {
        std::fs::metadata(sandbox.home.join(CLAUDE))
            .unwrap()
            .modified()
            .unwrap()
    };
    let first_written = written();
    assert_eq!(
        statuses(&sandbox.json(&["install-hooks"])["hosts"]),
        ["unchanged"; 3]
    );
    assert_eq!(written(), first_written);
}

#[test]
fn a_file_that_is_not_understood_is_left_with_its_line() {
    for (text, reason) in [
        (&b"{\n\"a\": 1\n\"b\": 2}"[..], "line 2 is not valid JSON"),
        (b"\n[]", "line 2: it is not a JSON object"),
        (b"{\n\n\"hooks\": []}", "line 3: \"hooks\" is not an object"),
        (
            b"{\"hooks\": {\n\"Stop\": {}}}",
            "line 2: \"Stop\" is not a list",
        ),
        (
            b"{\"hooks\": {},\n\"hooks\": {}}",
            "line 2: \"hooks\" occurs twice",
        ),
        (b"{\n\"a\": \"\xb9\xce\"}", "line 2 is not UTF-8"),
    ] {
        let sandbox = installed();
        write_file(&sandbox.home.join(CLAUDE), text);
        let hosts = sandbox.json(&["install-hooks"])["hosts"].take();
        assert_eq!(statuses(&hosts), ["skipped", "added", "added"]);
        assert!(
            hosts[0]["detail"].as_str().unwrap().starts_with(reason),
            "{hosts}"
        );
        assert_eq!(std::fs::read(sandbox.home.join(CLAUDE)).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn symlinks_and_modes_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = installed();
    let real = sandbox.root.join("dotfiles/claude.json");
    write_file(&real, "{}");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    for (link, target) in [
        (CLAUDE, "../../dotfiles/claude.json"),
        (CODEX, "../../dotfiles/not-yet.json"),
    ] {
        std::fs::create_dir(sandbox.home.join(link).parent().unwrap()).unwrap();
        symlink(target, sandbox.home.join(link)).unwrap();
    }
    sandbox.json(&["install-hooks"]);
    assert!(
        [CLAUDE, CODEX]
            .iter()
            .all(|file| sandbox.home.join(file).is_symlink()
                && read(&sandbox, file).contains("SessionEnd"))
    );
    assert_eq!(
        std::fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn the_agents_variables_move_their_files() {
    let sandbox = installed();
    let moved = [
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "GROK_HOME",
        "GEMINI_CLI_HOME",
        "XDG_CONFIG_HOME",
        "RELAY_USER_HOME",
    ]
    .map(|name| (name, sandbox.root.join(name)));
    write_file(
        &sandbox.root.join("GEMINI_CLI_HOME/.gemini/settings.json"),
        "{}",
    );
    write_file(
        &sandbox.root.join("XDG_CONFIG_HOME/opencode/opencode.json"),
        "{}",
    );
    Run::of(sandbox.command(&["install-hooks", "--json"]).envs(moved)).json();
    assert!(
        sandbox
            .root
            .join("XDG_CONFIG_HOME/opencode/plugins/relay.js")
            .exists()
    );
    for file in [
        "CLAUDE_CONFIG_DIR/settings.json",
        "CODEX_HOME/hooks.json",
        "GROK_HOME/hooks/relay.json",
        "GEMINI_CLI_HOME/.gemini/settings.json",
    ] {
        assert!(
            read(&sandbox, &format!("../{file}")).contains("SessionStart"),
            "{file}"
        );
    }
    assert!(tree(&sandbox.home).is_empty());
}

#[test]
fn the_typescript_relays_entries_are_taken_over_but_codex_keeps_what_works() {
    let sandbox = installed();
    let entry = |program: &str, alias: &str| json!([{ "hooks": [{ "type": "command", "command": format!("\"{program}\" hook {alias} || echo {{}}"), "timeout": 10 }] }]);
    let own = crate::support::normalized(&sandbox.binary);
    write_file(
        &sandbox.home.join(CLAUDE),
        json!({ "hooks": { "SessionStart": entry("/old/relay", "claude") } }).to_string(),
    );
    write_file(&sandbox.home.join(CODEX), json!({ "hooks": { "SessionStart": entry(&own, "codex"), "SessionEnd": entry("/old/relay", "codex") } }).to_string());
    let before = tree(&sandbox.home);
    let report = sandbox.run(&["install-hooks"]).stdout;
    assert!(
        report.matches("updated").count() == 2 && report.contains("/hooks and trust"),
        "{report}"
    );
    assert_eq!(
        settings(&sandbox, CLAUDE)["hooks"]["SessionStart"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        settings(&sandbox, CODEX)["hooks"]["SessionStart"],
        entry(&own, "codex")
    );
    assert!(!read(&sandbox, CLAUDE).contains("/old/") && !read(&sandbox, CODEX).contains("/old/"));
    sandbox.json(&["uninstall"]);
    assert_eq!(tree(&sandbox.home), before);
}

#[test]
fn commands_run_from_an_awkward_path_and_do_no_harm_once_it_is_gone() {
    let sandbox = installed_in(if cfg!(windows) {
        "김 민아 it's $HOME"
    } else {
        "김 민아 it's \"$HOME\" \\ `id`"
    });
    sandbox.json(&["install-hooks"]);
    let shells = if cfg!(windows) {
        &["cmd", "pwsh", "powershell"][..]
    } else {
        &["sh", "bash", "zsh", "fish"]
    };
    // Wine's PowerShell is a stub that does nothing.
    let is_real = |shell: &std::path::PathBuf| {
        !shell.ends_with("powershell.exe")
            || !Run::of(sandbox.program(shell).args(["-c", "1"]))
                .stdout
                .is_empty()
    };
    let shells: Vec<_> = shells
        .iter()
        .filter_map(|name| which::which(name).ok())
        .filter(is_real)
        .collect();
    let command = settings(&sandbox, CODEX)["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap()
        .to_owned();
    let fire = |shell: &std::path::Path, id: &str| {
        let mut process = sandbox.program(shell);
        process.env("PATH", std::env::var_os("PATH").unwrap());
        match shell.file_stem().unwrap() == "cmd" {
            #[cfg(windows)]
            true => std::os::windows::process::CommandExt::raw_arg(process.arg("/C"), &command),
            _ => process.args(["-c", &command]),
        };
        let run = Run::with_stdin(&mut process, json!({ "session_id": id }).to_string());
        (run.status, run.stdout.trim().to_owned())
    };
    for (id, shell) in shells.iter().enumerate() {
        assert!(
            fire(shell, &id.to_string()).1.contains("additionalContext"),
            "{shell:?}"
        );
    }
    assert!(!shells.is_empty() && sandbox.ids(&["list"]).len() == shells.len());
    std::fs::remove_file(&sandbox.binary).unwrap();
    for shell in shells {
        // fish gives up on the whole line. Only Codex uses it, and carries on unless the status is 2.
        let harmless = if shell.ends_with("fish") {
            (127, String::new())
        } else {
            (0, "{}".to_owned())
        };
        assert_eq!(fire(&shell, "x"), harmless, "{shell:?}");
    }
}

#[test]
fn repair_runs_only_between_install_and_uninstall() {
    let mut sandbox = installed();
    sandbox.record("a", "x");
    assert!(tree(&sandbox.home).is_empty());
    sandbox.json(&["install-hooks"]);
    let entries = settings(&sandbox, CLAUDE)["hooks"].take();
    write_file(&sandbox.home.join(CLAUDE), r#"{"model": "x"}"#);
    sandbox.binary = crate::support::RELAY.into();
    let update = ["update", "--json", "--session-id=a", "--summary=y"];
    sandbox.json(&["list"]);
    Run::of(sandbox.command(&update).env("RELAY_SKIP_HOOK_INSTALL", "1")).json();
    assert_eq!(settings(&sandbox, CLAUDE), json!({ "model": "x" }));
    sandbox.run(&update).json();
    assert_eq!(
        settings(&sandbox, CLAUDE),
        json!({ "model": "x", "hooks": entries })
    );
    sandbox.json(&["uninstall"]);
    sandbox.run(&update).json();
    assert_eq!(read(&sandbox, CLAUDE), r#"{"model": "x"}"#);
}

#[test]
fn installers_at_once_add_each_entry_once() {
    let sandbox = installed();
    let start = |_| {
        sandbox
            .command(&["install-hooks", "--json"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let finish = |child: std::process::Child| {
        Run::from(child.wait_with_output().unwrap()).json()["hosts"][0]["status"].to_string()
    };
    let mut outcomes = Vec::from_iter(Vec::from_iter((0..4).map(start)).into_iter().map(finish));
    outcomes.sort();
    assert_eq!(
        outcomes.concat(),
        r#""added""unchanged""unchanged""unchanged""#
    );
    sandbox.json(&["uninstall"]);
    assert!(tree(&sandbox.home).is_empty());
}
