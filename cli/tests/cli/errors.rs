//! Bad input, the two languages and config.json.

use serde_json::json;

use crate::support::{Run, Sandbox, write_file};

#[test]
fn bad_values_are_named_and_store_nothing() {
    let sandbox = Sandbox::new();
    let (long, longer) = ("x".repeat(257), "가".repeat(4001));
    for (flag, value) in [
        ("--summary", " \n"),
        ("--summary", longer.as_str()),
        ("--summary", "a\u{1b}[2J"),
        ("--session-id", long.as_str()),
        ("--session-id", "a\tb"),
        ("--provider", "-x"),
        ("--agent", "a b"),
        ("--cwd", "relative"),
        ("--cwd", sandbox.root.join("gone").to_str().unwrap()),
        ("--status", "finished"),
        ("--data-dir", ""),
    ] {
        let run = sandbox.run_json(&[
            "record",
            "--provider=p",
            "--agent=a",
            "--session-id=i",
            "--summary=s",
            flag,
            value,
        ]);
        assert!(
            run.error(2, "INVALID_ARGUMENT")["message"]
                .as_str()
                .unwrap()
                .contains(flag),
            "{run:?}"
        );
    }
    for args in [
        &["lst"][..],
        &["list", "--lim", "1"],
        &["list", "extra"],
        &["show"],
        &["update", "--session-id", "a"],
    ] {
        assert!(
            sandbox.run_json(args).error(2, "INVALID_ARGUMENT")["hint"]
                .as_str()
                .unwrap()
                .contains("--help")
        );
    }
    sandbox
        .run_json(&["list", "--data-dir", r"\\server\share"])
        .error(2, "INVALID_CONFIG");
    assert!(!sandbox.data.exists());
}

#[test]
fn text_errors_give_the_code_and_a_command() {
    let run = Sandbox::new().run(&["show", "nope"]);
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (
            3,
            "SESSION_NOT_FOUND: No session has the ID nope\nTry: relay list\n"
        )
    );
}

#[test]
fn help_and_version_succeed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["list", "-V"]).stdout.trim(), app::VERSION);
    let help = sandbox.run(&[]);
    assert!(
        help.status == 0 && help.stdout.contains("install-hooks"),
        "{help:?}"
    );
}

#[test]
fn the_language_comes_from_variable_then_config_then_locale() {
    let sandbox = Sandbox::new();
    let is_korean = |variables: &[(&str, &str)]| {
        Run::of(sandbox.command(&["--help"]).envs(variables.to_vec()))
            .stdout
            .contains("사용법")
    };
    assert!(!is_korean(&[]) && is_korean(&[("LANG", "ko_KR.UTF-8")]));
    sandbox.configure(json!({ "language": "ko" }));
    assert!(is_korean(&[("LANG", "en_US.UTF-8")]) && !is_korean(&[("RELAY_LANG", "en")]));
}

#[test]
fn the_automatic_summary_is_translated_only_on_screen() {
    let sandbox = Sandbox::new();
    sandbox.hook("claude", "a", "SessionStart", json!({}));
    assert_eq!(
        sandbox.session("a")["summary"],
        "세션 첫 기록 (훅 자동 기록)"
    );
    assert!(
        sandbox
            .run(&["list"])
            .stdout
            .contains("First record (made by a hook)")
    );
}

#[test]
fn config_is_read_as_people_save_it() {
    let sandbox = Sandbox::new();
    let config = sandbox.data.join("config.json");
    let saved = "\u{feff}{\r\n // mine\r\n \"schemaVersion\": 2, \"mode\": \"x\", \"remote\": {}, \"desktop\": 1, \"language\": \"ko\",\r\n}";
    for bytes in [
        saved.as_bytes().to_vec(),
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        write_file(&config, bytes);
        assert!(
            sandbox
                .run(&["list"])
                .stdout
                .contains("아직 세션이 없습니다")
        );
    }
    for (text, cause) in [
        (r#"{"webPort": "80"}"#, "webPort"),
        (r#"{"retentionDays": null}"#, "retentionDays"),
        (r#"{"colour": 1}"#, "colour"),
        (r#"{"ignore": ["relative"]}"#, "ignore"),
        ("[]", "object"),
        ("{\n\"a\" 1}", "line 2"),
    ] {
        write_file(&config, text);
        let error = sandbox.run_json(&["list"]).error(2, "INVALID_CONFIG");
        assert!(
            error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}
