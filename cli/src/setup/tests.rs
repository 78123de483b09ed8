use app::{AGENTS, Agent, AgentKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::command_line::{Program, command, program_of};
use super::hooks::Hooks;
use super::ledger::{Addition, Part};
use super::{mcp, permissions};

fn program() -> Program {
    let folder = if cfg!(windows) { "C:/bin" } else { "/bin" };
    Program {
        executable: format!("{folder}/relay").into(),
        bin_directory: folder.into(),
    }
}

fn parsed(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(
        text.trim_start_matches('\u{feff}'),
        &server::text::jsonc::options(),
    )
    .unwrap()
}

#[test]
fn commands_keep_their_text() {
    let [claude, codex, cursor] =
        [AgentKind::Claude, AgentKind::Codex, AgentKind::Cursor].map(AgentKind::agent);
    assert_eq!(
        command("/a b/relay", codex, true, false),
        "'/a b/relay' hook codex --end || echo {}"
    );
    assert_eq!(
        command("/$HOME/relay", claude, false, false),
        "'/$''HOME/relay' hook claude || echo {}"
    );
    assert_eq!(
        command("/bin/relay", cursor, true, false),
        "{ '/bin/relay' hook cursor --end || echo {}; }"
    );
    assert_eq!(
        command(r"C:\Users\김 민아\relay.exe", claude, false, true),
        r#"C:/Users/김" "민아/relay.exe hook claude; exit 0"#
    );
    assert_eq!(
        command(r"C:\bin\relay-hook-codex.cmd", codex, false, true),
        "C:/bin/relay-hook-codex.cmd"
    );
    assert_eq!(
        command(r"C:\bin\relay.exe", cursor, true, true),
        "C:/bin/relay.exe hook cursor --end"
    );
}

#[cfg(unix)]
#[test]
fn the_windows_form_runs_in_powershell_and_bash() {
    let home = tempfile::tempdir().unwrap();
    let binary = home.path().join("김 민아 (it's) $HOME & 100%/relay");
    std::fs::create_dir(binary.parent().unwrap()).unwrap();
    let line = command(
        binary.to_str().unwrap(),
        AgentKind::Claude.agent(),
        true,
        true,
    );
    let shells = || {
        ["bash", "pwsh"]
            .into_iter()
            .filter_map(|name| which::which(name).ok())
    };
    let run = |shell: std::path::PathBuf| {
        let output = std::process::Command::new(shell)
            .args(["-c", &line])
            .env_clear()
            .env("HOME", home.path())
            .env("LANG", "C.UTF-8")
            .output()
            .unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stdout).unwrap(),
        )
    };
    assert!(
        shells()
            .map(run)
            .all(|without_binary| without_binary == (Some(0), String::new()))
    );
    std::os::unix::fs::symlink("/bin/echo", &binary).unwrap();
    for shell in shells() {
        assert_eq!(
            run(shell),
            (Some(0), "hook claude --end\n".to_owned()),
            "{line}"
        );
    }
}

#[test]
fn only_relay_is_taken_for_relay() {
    let codex = AgentKind::Codex.agent();
    for (text, program) in [
        (
            r#""/opt/a b/relay" hook codex --end || echo {}"#,
            Some("/opt/a b/relay"),
        ),
        ("relay hook codex", Some("relay")),
        (
            r"C:\Users\A B\relay-hook-codex-end.cmd",
            Some(r"C:\Users\A B\relay-hook-codex-end.cmd"),
        ),
        (
            r#"& "C:\A B\Relay.exe" hook codex --compact"#,
            Some(r"C:\A B\Relay.exe"),
        ),
        ("atuin hook codex", None),
        ("/opt/my-relay hook codex", None),
        ("notify && relay hook codex", None),
        ("relay hook codex && notify", None),
        ("relay hook claude", None),
    ] {
        assert_eq!(program_of(text, codex, None).as_deref(), program, "{text}");
    }
}

#[test]
fn a_later_codex_group_keeps_its_place_when_relay_leaves() {
    let program = program();
    let hooks = Hooks::of(AgentKind::Codex.agent(), &program).unwrap();
    let mut settings = parsed(&hooks.add("", true).unwrap());
    let theirs = json!({ "hooks": [{ "type": "command", "command": "notify" }] });
    settings["hooks"]["Stop"]
        .as_array_mut()
        .unwrap()
        .push(theirs.clone());
    let left = parsed(&hooks.remove(&settings.to_string()).unwrap());
    assert_eq!(
        left,
        json!({ "hooks": { "Stop": [{ "hooks": [] }, theirs] } })
    );
}

#[test]
fn toml_keeps_its_comments_and_line_ends() {
    for original in [
        "\u{feff}# mine\r\nmodel = 'x'  # why\r\n\r\n[mcp_servers.other]\r\ncommand = \"o\"\r\n",
        "mcp_servers = { other = { command = 'o' } }\n[permission]\nallow = [\n  'Read', # mine\n]",
        "mcp_servers.other.command = 'o'\n# the end\n",
        "",
    ] {
        let (program, grok) = (program(), AgentKind::Grok);
        let served = mcp::add(grok, original, &program.executable, false).unwrap();
        let (allowed, rules) = permissions::add(grok, &served).unwrap();
        assert_eq!(
            mcp::registered(grok, &allowed).unwrap().as_deref(),
            program.executable.to_str()
        );
        assert_eq!(
            allowed.matches('#').count(),
            original.matches('#').count(),
            "{allowed}"
        );
        assert_eq!(
            allowed.replace("\r\n", "").contains('\n'),
            !original.contains('\r')
        );
        let addition = Addition::default()
            .extended(Part::Mcp(grok), Some(original), &served, &program)
            .and_then(|first| {
                first.extended(Part::Rules(grok, rules), Some(&served), &allowed, &program)
            });
        assert_eq!(
            addition
                .unwrap()
                .undo(&allowed, &program)
                .unwrap()
                .as_deref(),
            Some(original)
        );
    }
}

#[test]
fn hooks_in_toml_join_the_users_own_in_either_spelling() {
    let (agent, program) = (AgentKind::Kimi, program());
    let hooks = Hooks::of(agent.agent(), &program).unwrap();
    for original in [
        "",
        "hooks = []\n",
        "\u{feff}hooks = [{ event = 'Stop', command = 'say' }] # mine\n",
        "[[hooks]] # mine\nevent = 'Stop'\ncommand = 'say'\n\n[models]\n# last\n",
    ] {
        let installed = hooks.add(original, true).unwrap();
        assert_eq!(
            hooks.entries(&installed).unwrap().len(),
            hooks.list.events.len()
        );
        assert_eq!(hooks.add(&installed, true).unwrap(), installed);
        let addition =
            Addition::default().extended(Part::Hooks(agent), Some(original), &installed, &program);
        assert_eq!(
            addition
                .unwrap()
                .undo(&installed, &program)
                .unwrap()
                .unwrap(),
            original
        );
        let edited = hooks.remove(&format!("{installed}# later\n")).unwrap();
        assert!(
            !edited.contains("hook kimi") && edited.contains("# later"),
            "{edited}"
        );
        assert_eq!(edited.contains("say"), original.contains("say"));
    }
    for wrong in ["hooks = 1", "[hooks]\nStop = 'say'", "[[hooks"] {
        assert!(hooks.add(wrong, true).is_err(), "{wrong}");
    }
}

fn hooked_agent() -> impl Strategy<Value = &'static Agent> {
    let is_hooked = |agent: &&Agent| {
        super::of(agent).connection.file().ends_with(".json")
            && super::of(agent).connection.hook_list().is_some()
    };
    prop::sample::select(Vec::from_iter(AGENTS.iter().filter(is_hooked)))
}

fn settings() -> impl Strategy<Value = String> {
    let members = prop::sample::subsequence(
        vec![
            r#""big": 12345678901234567890.50"#,
            "/* 설명 */ \"model\": \"a\\u0041\"",
            r#""hooks": {"Stop": [{"hooks": [{"type": "command", "command": "atuin hook claude"}]}], "SessionEnd": []}"#,
            "\"env\": { // why\n}",
            r#""permissions": {"allow": ["Bash(relay show *)"]}"#,
        ],
        0..=5,
    );
    (
        members.prop_shuffle(),
        "(\u{feff})?(// top\n)?",
        "|\n  |\n\t|\n    ",
        any::<[bool; 2]>(),
        "\n?",
    )
        .prop_map(|(members, start, gap, [comma, crlf], end)| {
            let comma = if comma && !members.is_empty() {
                ","
            } else {
                ""
            };
            let text = format!(
                "{start}{{{gap}{}{comma}{}}}{end}",
                members.join(&format!(",{gap}")),
                &gap[..gap.len().min(1)]
            );
            if crlf {
                text.replace('\n', "\r\n")
            } else {
                text
            }
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_command_is_recognised_wherever_the_binary_is(folder in "[a한 '\"$\\\\&;]{1,8}", agent in hooked_agent(), ends: bool) {
        let path = format!("/{folder}/relay");
        let text = command(&path, agent, ends, false);
        prop_assert_eq!(&shlex::split(text.trim_start_matches("{ ")).unwrap()[0], &path);
        prop_assert_eq!(program_of(&text, agent, None), Some(path));
    }

    #[test]
    fn an_edit_only_adds_and_can_be_undone(original in settings(), agent in hooked_agent()) {
        let program = program();
        let hooks = Hooks::of(agent, &program).unwrap();
        let installed = hooks.add(&original, true).unwrap();
        prop_assert_eq!(hooks.entries(&installed).unwrap().len(), super::of(agent).connection.hook_list().unwrap().events.len());
        prop_assert_eq!(&hooks.add(&installed, true).unwrap(), &installed);
        let mut rest = installed.chars();
        prop_assert!(original.chars().filter(|c| !c.is_whitespace()).all(|c| rest.any(|kept| kept == c)), "{installed}");
        prop_assert!(!original.contains("\r\n") || !installed.replace("\r\n", "").contains('\n'), "{installed:?}");
        let addition = Addition::default().extended(Part::Hooks(agent.kind), Some(&original), &installed, &program).unwrap();
        let kept = serde_json::to_string(&addition).unwrap();
        prop_assert!(["12345", "atuin", "why", "설명", "relay show"].iter().all(|theirs| !kept.contains(theirs)), "{kept}");
        prop_assert_eq!(addition.undo(&installed, &program).unwrap(), Some(original));
    }
}

#[test]
fn fuzz_settings() {
    let seeds = [
        r#"{"hooks": {"Stop": [{"matcher": "x", "hooks": [{"type": "command", "command": "relay hook codex"}]}]}, /* c */ "mcpServers": {"relay": {"command": "relay"}}, "permissions": {"allow": ["a",],},}"#,
        "# c\n[[hooks]]\nevent = 'Stop'\ncommand = 'relay hook kimi'\n[mcp_servers.relay]\ncommand = 'relay'\n[permission]\nallow = ['a']\n",
    ];
    let program = program();
    fuzz::run(&seeds, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        for agent in [
            AgentKind::Claude,
            AgentKind::Grok,
            AgentKind::Cursor,
            AgentKind::Kimi,
        ] {
            let edits = [
                Hooks::of(agent.agent(), &program)
                    .unwrap()
                    .add(&text, true)
                    .map(|after| (after, Part::Hooks(agent))),
                mcp::add(agent, &text, &program.executable, false)
                    .map(|after| (after, Part::Mcp(agent))),
                permissions::add(agent, &text)
                    .map(|(after, rules)| (after, Part::Rules(agent, rules))),
            ];
            for (after, part) in edits.into_iter().flatten() {
                let addition = Addition::default()
                    .extended(part, Some(&text), &after, &program)
                    .unwrap();
                assert_eq!(
                    addition.undo(&after, &program).unwrap().as_deref(),
                    Some(&*text)
                );
            }
        }
    });
}

#[path = "../../../fixtures/fuzz.rs"]
mod fuzz;
