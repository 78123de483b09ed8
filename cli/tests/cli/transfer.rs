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

fn format_1() -> String {
    std::fs::read_to_string(fixture("formats/export-1.jsonl"))
        .unwrap()
        .replace("\r\n", "\n")
}

#[test]
fn sessions_arrive_whole_however_the_file_was_saved() {
    let clean = format_1();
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
        assert!(clean.is_ascii());
        assert_eq!(export(&sandbox), clean);
    }
}

#[test]
fn a_child_finds_a_parent_that_comes_in_a_later_file() {
    let (sandbox, clean) = (Sandbox::new(), format_1());
    for line in clean.lines().rev() {
        import(&sandbox, line).json();
    }
    assert_eq!(export(&sandbox), clean);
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
    assert_eq!(export(&desk), export(&laptop));
    let expected = json!({ "session": { "summary": "On the train", "pinned": true }, "updates": [{ "sequence": 3 }, { "summary": "At the desk" }, {}], "children": [{}] });
    assert_covers(&desk.json(&["show", "a", "--history"]), &expected, "a");
    assert_eq!(desk.run(&["export", "--pinned"]).stdout.lines().count(), 1);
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
    assert_eq!(tally["added"], tally["expiring"]);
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
    let (sandbox, clean) = (Sandbox::new(), format_1());
    let first = clean.lines().next().unwrap();
    for bad in [
        first[..200].to_owned(),
        first.replace("Check Safari", "\u{fffd}"),
        first.replace("\"schemaVersion\":1", "\"schemaVersion\":2"),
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
