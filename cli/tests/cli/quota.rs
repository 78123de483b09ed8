//! Claude Code's quota, through its status line.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn input(sandbox: &Sandbox, windows: [(f64, i64); 2]) -> Value {
    let [five_hour, seven_day] = windows.map(|(used, seconds)| json!({ "used_percentage": used, "resets_at": chrono::Utc::now().timestamp() + seconds }));
    json!({ "transcript_path": sandbox.home.join(".claude/projects/shop/a.jsonl"), "rate_limits": { "five_hour": five_hour, "seven_day": seven_day } })
}

#[test]
fn the_fuller_window_is_shown_and_warned_of_until_it_resets() {
    let sandbox = Sandbox::new();
    let report = |input: &Value| {
        Run::with_stdin(
            &mut sandbox.command(&["hook", "claude", "--quota"]),
            input.to_string(),
        )
        .stdout
    };
    let mut first = input(&sandbox, [(41.7, 3600), (12.0, 90_000)]);
    let prompt = json!({ "prompt": "Fix the cart", "transcript_path": first["transcript_path"] });
    let warns = || {
        sandbox
            .hook("claude", "a", "UserPromptSubmit", prompt.clone())
            .to_string()
            .contains("of its quota")
    };
    assert_eq!(
        (report(&first), warns()),
        ("5h 41% · week 12%\n".into(), false)
    );
    assert_eq!(sandbox.agent_status("claude")["usedPercent"], 41);
    report(&input(&sandbox, [(50.0, 3600), (93.0, 90_000)]));
    // An idle session repeats old figures, and after a 429 there are none.
    report(&first);
    first["rate_limits"].take();
    assert_eq!(report(&first), "5h 50% · week 93%\n");
    assert_eq!([warns(), warns()], [true, false]);
    assert!(
        sandbox
            .run(&["status"])
            .stdout
            .contains("nearly spent, 93% used")
    );
    report(&input(&sandbox, [(5.0, 20_000), (1.0, 700_000)]));
    assert_eq!(sandbox.agent_status("claude")["usedPercent"], 5);
    assert_eq!(report(&json!("no object")), "");
}

#[cfg(unix)]
#[test]
fn the_users_own_line_passes_through_and_comes_back_byte_for_byte() {
    let own = r#"printf '\033[1m%s' "$(wc -c)"; echo " it's"; exit 3 # mine"#;
    let with_own = format!(
        "\u{feff}{{\r\n  // mine\r\n  \"statusLine\": {{ \"type\": \"command\", \"command\": {}, \"padding\": 0 }},\r\n}}",
        json!(own).to_string().replace("mine", "min\\u0065")
    );
    for (settings, own) in [(&*with_own, Some(own)), ("{}\n", None)] {
        let mut sandbox = Sandbox::new();
        let (file, copy) = (
            sandbox.home.join(".claude/settings.json"),
            sandbox.root.join("it's here/relay"),
        );
        std::fs::create_dir(copy.parent().unwrap()).unwrap();
        Run::of(sandbox.program("cp").arg(&sandbox.binary).arg(&copy));
        let binary = std::mem::replace(&mut sandbox.binary, copy.clone());
        crate::support::write_file(&file, settings);
        let read = || std::fs::read_to_string(&file).unwrap();
        assert!(
            sandbox.run(&["install"]).stdout.contains("install --quota")
                && !read().contains("--quota")
        );
        sandbox.json(&["install", "--quota"]);
        let installed = read();
        assert!(
            !sandbox.run(&["install"]).stdout.contains("install --quota") && read() == installed
        );

        let start = installed
            .split_once("statusLine")
            .unwrap()
            .1
            .split_once("\"command\":")
            .unwrap()
            .1;
        let command: String = serde_json::Deserializer::from_str(start)
            .into_iter()
            .next()
            .unwrap()
            .unwrap();
        let given = format!("{}\n\n", input(&sandbox, [(41.0, 3600), (12.0, 90_000)]));
        let run = |command: &str| {
            let run = Run::with_stdin(sandbox.program("sh").args(["-c", command]), &given);
            (run.status, run.stdout)
        };
        assert_eq!(
            run(&command),
            own.map_or((0, "5h 41% · week 12%\n".into()), run)
        );
        assert!(sandbox.data_holds("\"usedPercent\":41") && !sandbox.data_holds("wc -c"));
        std::fs::remove_file(&copy).unwrap();
        assert_eq!(run(&command), own.map_or((0, String::new()), run));
        sandbox.binary = binary;
        sandbox.json(&["uninstall"]);
        assert_eq!(read(), settings);
    }
}
