//! `export` and `import`.

use serde_json::{Value, json};

use crate::contract::{assert_covers, link};
use crate::support::{Run, Sandbox, fixture, normalized, write_file};

fn export(sandbox: &Sandbox) -> String {
    sandbox.run(&["export"]).stdout
}

fn import(sandbox: &Sandbox, input: impl AsRef<[u8]>) -> Run {
    Run::with_stdin(&mut sandbox.command(&["import", "-", "--json"]), input)
}

fn counts(run: Run) -> [Value; 3] {
    ["added", "updated", "unchanged"].map(|key| run.json()[key].clone())
}

fn format(version: u32) -> String {
    std::fs::read_to_string(fixture(&format!("formats/export-{version}.jsonl")))
        .unwrap()
        .replace("\r\n", "\n")
}

fn lines(file: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    file.lines().map(parse).collect()
}

/// The store's export holds all that the file did.
#[track_caller]
fn assert_holds(sandbox: &Sandbox, file: &str) {
    let mut expected = lines(file);
    for line in &mut expected {
        line["schemaVersion"] = json!(server::transfer::VERSION);
        // Versions 1 and 2 have the work and a few of the words together.
        if let Some(older) = line.as_object_mut().unwrap().remove("notebook") {
            let shown = sandbox.json(&[
                "show",
                line["session"]["providerSessionId"].as_str().unwrap(),
            ]);
            assert_covers(&shown["clues"], &older["clues"], "clues");
            for key in [
                "turn",
                "keptTodos",
                "givenTitle",
                "inheritedTitle",
                "firstCommit",
                "checks",
            ] {
                if let Some(value) = older.get(key) {
                    line["work"][key] = value.clone();
                }
            }
        }
    }
    let exported = export(sandbox);
    assert!(exported.is_ascii());
    assert_covers(&json!(lines(&exported)), &json!(expected), "export");
}

#[test]
fn sessions_arrive_whole_however_the_file_was_saved() {
    let clean = format(1);
    let reversed: String = clean
        .lines()
        .rev()
        .map(|line| format!("\u{feff}{line}\r\n\r\n"))
        .collect();
    let utf16: Vec<u8> = format!("\u{feff}{}", clean.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for input in [
        clean.clone().into_bytes(),
        reversed.into_bytes(),
        utf16,
        clean.replace("Z\"", "+00:00\"").into_bytes(),
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(counts(import(&sandbox, &input)), [3, 0, 0]);
        assert_eq!(counts(import(&sandbox, &input)), [0, 0, 3]);
        assert_holds(&sandbox, &clean);
    }
}

#[test]
fn version_2_arrives_whole_and_names_its_machine() {
    let (sandbox, file) = (Sandbox::new(), format(2));
    assert_eq!(counts(import(&sandbox, &file)), [2, 0, 0]);
    assert_eq!(counts(import(&sandbox, &file)), [0, 0, 2]);
    assert_holds(
        &sandbox,
        &file.replace("\"machine\":null", "\"machine\":\"desk\""),
    );
}

#[test]
fn version_3_arrives_with_its_rule_its_link_and_what_was_forgotten() {
    let sandbox = Sandbox::new();
    let map = format!("/home/user/shop={}", sandbox.project.display());
    let file = fixture("formats/export-3.jsonl");
    sandbox.json(&["import", file.to_str().unwrap(), "--map", &map]);
    let rules = sandbox.json(&["rules", "--session", "second"]);
    assert_covers(
        &rules["rules"],
        &json!([{ "text": "Use pnpm, never npm" }, { "text": "Never touch the migrations." }]),
        "rules",
    );
    let handoff = sandbox.run(&["handoff", "second"]).stdout;
    assert!(
        ["로그인 테스트", "FAIL login.test.js", "half written"]
            .iter()
            .all(|it| handoff.contains(it)),
        "{handoff}"
    );
    assert!(!handoff.contains("marzipan"));
}

#[test]
fn a_child_finds_a_parent_that_comes_in_a_later_file() {
    let (sandbox, clean) = (Sandbox::new(), format(1));
    for line in clean.lines().rev() {
        import(&sandbox, line).json();
    }
    assert_holds(&sandbox, &clean);
}

#[test]
fn two_stores_meet_and_then_stay_as_they_are() {
    let (desk, laptop) = (Sandbox::new(), Sandbox::new());
    desk.prompt("codex", "a", "로그인 수정");
    import(&laptop, export(&desk)).json();
    desk.json(&["update", "--session-id", "a", "--summary", "At the desk"]);
    desk.json(&["pin", "a"]);
    laptop.json(&["update", "--session-id", "a", "--summary", "On the train"]);
    link(&laptop, "a", "b", "Took over").json();
    assert_eq!(counts(import(&desk, export(&laptop))), [1, 1, 0]);
    assert_eq!(counts(import(&laptop, export(&desk))), [0, 1, 1]);
    assert_eq!(counts(import(&desk, export(&laptop))), [0, 0, 2]);
    let [at_desk, on_laptop] = [&desk, &laptop].map(|side| {
        let mut lines = lines(&export(side));
        for line in &mut lines {
            line["session"]["machine"].take();
        }
        lines
    });
    assert_eq!(at_desk, on_laptop);
    let expected = json!({ "session": { "summary": "On the train", "pinned": true }, "updates": [{ "sequence": 3 }, { "summary": "At the desk" }, {}], "children": [{}] });
    assert_covers(&desk.json(&["show", "a", "--history"]), &expected, "a");
    assert_eq!(desk.run(&["export", "--pinned"]).stdout.lines().count(), 1);
}

#[test]
fn an_empty_file_gets_a_warning_and_makes_no_store() {
    let sandbox = Sandbox::new();
    for empty in ["", "\u{feff}\r\n"] {
        let run = Run::with_stdin(&mut sandbox.command(&["import", "-"]), empty);
        assert!(run.status == 0 && run.stderr.contains("empty"), "{run:?}");
        assert!(import(&sandbox, empty).json()["warning"].is_string());
    }
    assert!(!sandbox.data.exists());
}

#[cfg(unix)]
#[test]
fn whatever_folder_a_hook_ran_in_its_export_is_accepted() {
    let mut sandbox = Sandbox::new();
    for (id, name) in [" ", "\t", "a\nb", "\u{fffd}", "a:b"].iter().enumerate() {
        sandbox.project = sandbox.root.join(name);
        std::fs::create_dir(&sandbox.project).unwrap();
        sandbox.prompt("claude", &id.to_string(), "Fix the login");
    }
    let recorded = sandbox.ids(&["list"]);
    assert_eq!(recorded.last().unwrap(), "0");
    assert_eq!(
        import(&Sandbox::new(), export(&sandbox)).json()["added"],
        recorded.len()
    );
}

#[test]
fn paths_are_mapped() {
    let (windows, wsl) = (Sandbox::with_store("ts-relay/relay.db"), Sandbox::new());
    let file = wsl.project.join("sessions.jsonl");
    windows.json(&["export", "--output", file.to_str().unwrap()]);
    let rule = format!(r"d:\work={}", normalized(&wsl.home));
    let tally = wsl.json(&[
        "import",
        "sessions.jsonl",
        "--map",
        &rule,
        "--map",
        "/home/min=/elsewhere",
    ]);
    assert_ne!(tally["added"], 0);
    assert_eq!(
        wsl.session("11c0ffee-0011-4a5b-8c7d-000000000011")["project"],
        normalized(&wsl.home.join("Infra_Tools"))
    );
    assert!(!wsl.ids(&["list", "--cwd", "/home/mina/blog"]).is_empty());
    wsl.run_json(&["import", "sessions.jsonl", "--map", "old=new"])
        .error(2, "INVALID_ARGUMENT");
}

#[test]
fn a_bad_line_is_named_and_nothing_is_imported() {
    let (sandbox, clean) = (Sandbox::new(), format(1));
    let first = clean.lines().next().unwrap();
    for bad in [
        first[..200].to_owned(),
        "x".repeat(9 << 20),
        first.replace("Check Safari", "\u{fffd}"),
        first.replace("\"schemaVersion\":1", "\"schemaVersion\":99"),
        first.replace("\"id\":\"ses_", "\"id\":\"ses & "),
        first.replace("\"updatedAt\":\"", "\"updatedAt\":\"x"),
    ] {
        assert_eq!(
            import(&sandbox, format!("{clean}{bad}\n")).error(2, "INVALID_ARGUMENT")["details"]["line"],
            4
        );
    }
    assert!(!sandbox.data.exists());
    if cfg!(unix) {
        write_file(&sandbox.project.join("huge"), "");
        std::fs::File::options()
            .write(true)
            .open(sandbox.project.join("huge"))
            .unwrap()
            .set_len(600 << 20)
            .unwrap();
        assert!(sandbox.run(&["import", "huge"]).stderr.contains("512 MB"));
    }
}
