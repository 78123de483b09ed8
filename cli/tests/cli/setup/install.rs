use serde_json::json;

use super::{CLAUDE, installed, read, settings, statuses, tree};
use crate::support::{Run, Sandbox, write_file};

fn with_every_agent() -> Sandbox {
    let sandbox = installed();
    for (file, text) in [
        (
            CLAUDE,
            r#"{"permissions":{"allow":["Bash(relay show *)"]},"hooks":{}}"#,
        ),
        (
            ".claude.json",
            "{\n  \"token\": \"a credential\",\n  \"mcpServers\": {}\n}",
        ),
        (
            ".cursor/mcp.json",
            r#"{"mcpServers":{"other":{"env":{"KEY":"a credential"}}}}"#,
        ),
        (".codex/config.toml", "# mine\r\nmodel = 'x'\r\n"),
        (
            ".gemini/settings.json",
            "// mine\n{ \"theme\": \"dark\", }\n",
        ),
        (".grok/other", ""),
        (".cursor/hooks.json", ""),
        (".config/opencode/opencode.jsonc", "{\n  // mine\n}\n"),
        (".copilot/config.json", "{}"),
        (".pi/agent/settings.json", "{}"),
        (".qwen/settings.json", "\u{feff}{}"),
        (".config/kilo/kilo.jsonc", "{}"),
        (
            ".kimi-code/config.toml",
            "# mine\r\n[[hooks]]\r\nevent = 'Stop'\r\ncommand = 'say'\r\n\r\n[models]\r\n",
        ),
        (".cline/other", ""),
    ] {
        write_file(&sandbox.home.join(file), text);
    }
    sandbox
}

#[test]
fn install_connects_what_it_finds_and_uninstall_restores_every_byte() {
    let sandbox = with_every_agent();
    let before = tree(&sandbox.home);
    let planned = sandbox.json(&["install", "--dry-run"]);
    assert!(tree(&sandbox.home) == before && !sandbox.data.exists());
    assert_eq!(sandbox.json(&["install"])["changes"], planned["changes"]);
    assert!(
        statuses(&planned["changes"])
            .iter()
            .all(|status| *status == "added"),
        "{planned}"
    );
    assert!(
        !read(&sandbox, CLAUDE).contains("relay update")
            && !sandbox.home.join(".codex/rules").exists()
    );
    sandbox.json(&["install", "--allow"]);
    for (file, expected) in [
        (CLAUDE, "Bash(relay update *)"),
        (CLAUDE, "PowerShell(relay recall *)"),
        (".grok/config.toml", "\"Bash(relay handoff)\""),
        (".codex/rules/relay.rules", "\"status\""),
        (".claude.json", "\"mcp\""),
        (
            ".claude/skills/relay-session/SKILL.md",
            "name: relay-session",
        ),
        (
            ".agents/skills/relay-session/SKILL.md",
            "name: relay-session",
        ),
        (
            ".codex/config.toml",
            "model = 'x'\r\n\r\n[mcp_servers.relay]\r\n",
        ),
        (".codex/rules/relay.rules", "prefix_rule"),
        (".gemini/settings.json", "\"timeout\": 10000"),
        (".gemini/policies/relay.toml", "relay update"),
        (".grok/config.toml", "MCPTool(relay__*)"),
        (".cursor/mcp.json", "\"mcp\""),
        (".config/opencode/opencode.jsonc", "\"type\": \"local\""),
        (".config/opencode/plugins/relay.js", "chat.message"),
        (".copilot/hooks/relay.json", "\"agentStop\"]"),
        (".copilot/mcp-config.json", "\"tools\""),
        (".pi/agent/extensions/relay.js", "before_agent_start"),
        (".pi/agent/mcp.json", "\"exposure\": \"direct\""),
        (".qwen/settings.json", "Bash(relay recall *)"),
        (".config/kilo/plugins/relay.js", "ALIAS = \"kilo\""),
        (".config/kilo/kilo.jsonc", "\"type\": \"local\""),
        (
            ".kimi-code/config.toml",
            "[[hooks]]\r\nevent = \"UserPromptSubmit\"\r\n",
        ),
        (".kimi-code/mcp.json", "\"mcp\""),
        (".cline/plugins/relay.js", "beforeRun"),
        (".cline/data/settings/cline_mcp_settings.json", "\"mcp\""),
    ] {
        let text = read(&sandbox, file);
        assert!(
            text.contains(expected)
                && !text.contains("trusted_hash")
                && !text.contains("relay delete"),
            "{file}: {text}"
        );
    }
    let cursor = settings(&sandbox, ".cursor/hooks.json");
    assert!(
        cursor["version"] == 1
            && cursor["hooks"]["stop"][0]["command"].is_string()
            && !sandbox.data_holds("a credential")
    );
    assert!(
        statuses(&sandbox.json(&["install", "--allow"])["changes"])
            .iter()
            .all(|status| *status == "unchanged")
    );
    sandbox.record("a", "x");
    sandbox.json(&["uninstall"]);
    assert_eq!(tree(&sandbox.home), before);
    assert_eq!(sandbox.ids(&["list"]), ["a"]);
}

#[test]
fn install_counts_what_scan_would_add_and_indexes_search() {
    let sandbox = installed();
    sandbox.configure(json!({ "retentionDays": 0 }));
    sandbox.record("a", "x");
    sandbox.add_old_rows(300);
    let prompt = json!({ "type": "user", "sessionId": "earlier", "cwd": sandbox.project, "timestamp": chrono::Utc::now().to_rfc3339(), "message": { "content": "Fix it" } });
    write_file(
        &sandbox.home.join(".claude/projects/shop/earlier.jsonl"),
        format!("{prompt}\n"),
    );
    let report = sandbox.run(&["install"]).stdout;
    assert!(
        report.ends_with("does not have yet: 1. To add them: relay scan\n"),
        "{report}"
    );
    let unindexed = "SELECT count(*) FROM sessions WHERE relay_indexed_at IS NULL";
    assert_eq!(
        sandbox
            .database()
            .query_row(unindexed, [], |row| row.get::<_, i64>(0))
            .unwrap(),
        0
    );
    assert_eq!(sandbox.json(&["scan"])["added"], 1);
    assert_eq!(sandbox.json(&["install"])["earlierSessions"], 0);
}

#[test]
fn a_plugin_is_repaired_follows_the_binary_and_is_known_without_the_ledger() {
    let mut sandbox = with_every_agent();
    let (plugin, servers) = (
        ".config/opencode/plugins/relay.js",
        ".config/opencode/opencode.jsonc",
    );
    let path = sandbox.home.join(plugin);
    sandbox.json(&["install"]);
    let first = read(&sandbox, plugin);
    std::fs::remove_file(&path).unwrap();
    sandbox.record("a", "x");
    assert_eq!(read(&sandbox, plugin), first);
    let elsewhere = installed();
    let old = std::mem::replace(&mut sandbox.binary, elsewhere.binary.clone());
    std::fs::remove_file(old).unwrap();
    let report = sandbox.run(&["doctor"]).stdout;
    for check in ["opencode.binary", "opencode.mcp", "copilot.binary"] {
        assert!(
            report
                .lines()
                .any(|line| line.starts_with(check) && line.contains("which is gone")),
            "{report}"
        );
    }
    sandbox.json(&["install"]);
    assert_eq!(
        settings(&sandbox, servers)["mcp"]["relay"]["command"],
        json!([sandbox.binary, "mcp"])
    );
    assert_eq!(
        settings(&sandbox, ".copilot/hooks/relay.json")["hooks"]["agentStop"][0]["exec"],
        json!(sandbox.binary)
    );
    let edited = sandbox.home.join(".pi/agent/extensions/relay.js");
    write_file(&edited, "// Mine");
    assert!(
        sandbox
            .run(&["install"])
            .stdout
            .contains("it has been edited")
    );
    std::fs::remove_file(sandbox.data.join("installed.json")).unwrap();
    sandbox.json(&["uninstall"]);
    assert!(!path.exists() && edited.exists());
}

#[test]
fn with_no_agent_nothing_is_touched() {
    let sandbox = installed();
    assert!(
        sandbox
            .run(&["install"])
            .stdout
            .contains("No agent was found")
            && tree(&sandbox.home).is_empty()
    );
}

#[test]
fn uninstall_keeps_what_the_user_has_changed_since() {
    let sandbox = with_every_agent();
    sandbox.json(&["install", "--allow"]);
    let mut edited = settings(&sandbox, CLAUDE);
    edited["hooks"]["Stop"][0]["hooks"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "command": "notify" }));
    write_file(&sandbox.home.join(CLAUDE), edited.to_string());
    write_file(
        &sandbox.home.join(".claude/skills/relay-session/SKILL.md"),
        "My own",
    );
    assert_eq!(
        statuses(&sandbox.json(&["uninstall"])["changes"])
            .iter()
            .filter(|status| **status == "skipped")
            .count(),
        1
    );
    let expected = json!({ "permissions": { "allow": ["Bash(relay show *)"] }, "hooks": { "Stop": [{ "hooks": [{ "command": "notify" }] }] } });
    assert_eq!(settings(&sandbox, CLAUDE), expected);
    assert_eq!(
        read(&sandbox, ".claude/skills/relay-session/SKILL.md"),
        "My own"
    );
}

#[test]
fn uninstall_keeps_comments_in_and_around_relays_entries() {
    let sandbox = with_every_agent();
    sandbox.json(&["install", "--allow"]);
    let comment = |file: &str, ahead_of: &str, comment: &str| {
        let text = read(&sandbox, file).replacen(ahead_of, &format!("{comment}{ahead_of}"), 1);
        write_file(&sandbox.home.join(file), text);
    };
    let (codex, grok, gemini) = (
        ".codex/config.toml",
        ".grok/config.toml",
        ".gemini/settings.json",
    );
    comment(
        codex,
        "[mcp_servers.relay]",
        "# [mcp_servers.db]\r\n# command = 'db'\r\n",
    );
    comment(codex, "args", "# timeout = 5\r\n");
    comment(grok, "allow", "# why\n");
    comment(grok, "\"Bash(relay show *)", "\n# 'Read',\n");
    comment(gemini, "\"args\"", "/* inside */ ");
    sandbox.json(&["uninstall"]);
    assert_eq!(
        read(&sandbox, codex),
        "# mine\r\nmodel = 'x'\r\n# [mcp_servers.db]\r\n# command = 'db'\r\n# timeout = 5\r\n"
    );
    assert_eq!(read(&sandbox, grok), "# why\n# 'Read',\n");
    assert!(read(&sandbox, gemini).contains("/* inside */"));
    assert_eq!(settings(&sandbox, gemini), json!({ "theme": "dark" }));
}

#[test]
fn the_draft_of_a_killed_installer_goes_with_the_next_one() {
    let sandbox = with_every_agent();
    write_file(&sandbox.home.join(".claude/.settings.json.backup"), "mine");
    let before = tree(&sandbox.home);
    let draft = sandbox
        .home
        .join(".claude/.settings.json.relay-draft-a1B2c3");
    sandbox.json(&["install"]);
    for command in ["install", "uninstall"] {
        write_file(&draft, "a copy");
        sandbox.json(&[command]);
        assert!(!draft.exists(), "{command}");
    }
    assert_eq!(tree(&sandbox.home), before);
}

#[cfg(unix)]
#[test]
fn an_interrupt_waits_until_every_file_is_written() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = with_every_agent();
    let mut install = sandbox
        .command(&["install"])
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while !sandbox.data.join("installed.json").exists() {
        assert!(
            install
                .try_wait()
                .unwrap()
                .is_none_or(|status| status.success())
        );
        std::thread::yield_now();
    }
    let _ = kill_process(Pid::from_child(&install), Signal::INT);
    install.wait().unwrap();
    let planned = sandbox.json(&["install", "--dry-run"]);
    assert!(
        statuses(&planned["changes"])
            .iter()
            .all(|status| *status == "unchanged")
    );
}

#[test]
fn another_server_named_relay_and_bad_toml_are_left_alone() {
    let sandbox = with_every_agent();
    let files = [
        (".claude.json", r#"{"mcpServers": {"relay": {"url": "x"}}}"#),
        (".codex/config.toml", "a = 1\nb =\n"),
    ];
    files
        .iter()
        .for_each(|(file, text)| write_file(&sandbox.home.join(file), text));
    let report = sandbox.run(&["install"]).stdout;
    assert!(
        report.contains("already named") && report.contains("line 2 is not valid TOML"),
        "{report}"
    );
    assert!(
        files
            .iter()
            .all(|(file, text)| read(&sandbox, file) == *text)
    );
}

#[test]
fn purge_needs_a_yes_and_deletes_only_relays_files() {
    let sandbox = installed();
    sandbox.record("a", "x");
    for file in [
        "mine.txt",
        "replaced/relay.db",
        "sync/key",
        ".installed.json.relay-draft-a1",
    ] {
        write_file(&sandbox.data.join(file), "");
    }
    sandbox
        .run_json(&["uninstall", "--purge"])
        .error(2, "INVALID_ARGUMENT");
    assert_eq!(sandbox.ids(&["list"]), ["a"]);
    sandbox.json(&["uninstall", "--purge", "--yes"]);
    assert_eq!(
        Vec::from_iter(tree(&sandbox.data).into_keys()),
        [sandbox.data.join("mine.txt")]
    );
}

#[test]
fn an_edited_skill_is_replaced_only_by_force() {
    let sandbox = installed();
    let install = |extra: &[&str]| {
        Run::of(
            sandbox
                .command(&[
                    "install-skills",
                    "--json",
                    "--agent",
                    "codex",
                    "--project",
                    ".",
                ])
                .args(extra),
        )
        .json()["skills"]
            .take()
    };
    let file = sandbox
        .project
        .join(".agents/skills/relay-session/SKILL.md");
    assert_eq!(statuses(&install(&[])), ["added"]);
    write_file(
        &file,
        std::fs::read_to_string(&file)
            .unwrap()
            .replace('\n', "\r\n"),
    );
    assert_eq!(statuses(&install(&[])), ["unchanged"]);
    write_file(&file, "My own");
    assert_eq!(statuses(&install(&[])), ["skipped"]);
    assert_eq!(statuses(&install(&["--force"])), ["updated"]);
    assert!(tree(&sandbox.home).is_empty());
}

#[test]
fn the_skill_names_only_real_commands_and_flags() {
    let sandbox = installed();
    sandbox.json(&["install-skills"]);
    let skill = read(&sandbox, ".agents/skills/relay-session/SKILL.md");
    let calls: Vec<&str> = skill
        .split(['`', '\n'])
        .filter_map(|part| part.trim().strip_prefix("relay "))
        .filter(|call| !call.starts_with(['-', '<']))
        .collect();
    assert!(calls.len() > 8);
    for call in calls {
        let help = sandbox.run(&[call.split(' ').next().unwrap(), "--help"]);
        assert!(
            help.status == 0
                && call
                    .split(' ')
                    .filter(|word| word.starts_with("--"))
                    .all(|flag| help.stdout.contains(flag)),
            "{call}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_ledger_of_format_1_still_undoes_its_install() {
    let sandbox = installed();
    let moved = |name: &str| {
        std::fs::read_to_string(crate::support::fixture(name))
            .unwrap()
            .replace("/home/user", sandbox.home.to_str().unwrap())
    };
    write_file(
        &sandbox.data.join("installed.json"),
        moved("formats/installed-1.json"),
    );
    write_file(
        &sandbox.home.join(CLAUDE),
        moved("formats/installed-1.settings.json"),
    );
    sandbox.json(&["uninstall"]);
    assert_eq!(
        read(&sandbox, CLAUDE),
        "{\"model\": \"opus\", \"hooks\": {}}\n"
    );
}

#[test]
fn completions_offer_commands_and_values() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = sandbox.run(&["completions", shell]).stdout;
        assert!(
            script.contains("install-hooks") && script.contains("session-name"),
            "{shell}"
        );
    }
    sandbox
        .run_json(&["completions", "tcsh"])
        .error(2, "INVALID_ARGUMENT");
    if cfg!(target_os = "linux") {
        let script = r#"eval "$("$0" completions bash)"; COMP_WORDS=(relay pass co); COMP_CWORD=2; _relay relay co pass; echo "${COMPREPLY[@]}""#;
        assert_eq!(
            Run::of(
                sandbox
                    .program("bash")
                    .args(["-c", script, crate::support::RELAY])
            )
            .stdout,
            "codex copilot\n"
        );
    }
}
