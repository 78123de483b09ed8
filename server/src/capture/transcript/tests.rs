use std::fs;
use std::path::PathBuf;

use app::Timestamp;
use serde_json::json;

use super::*;
use crate::capture::{Budget, catch_up};
use crate::facts::{Fact, Turn};
use crate::session::Source;
use crate::store::tests::Desk;

use AgentKind::{Claude, Codex, Gemini, Grok};

const CODEX_ID: &str = "01a2ae2f-0abf-7c02-9c78-6fc8d61ff4f0";
const FAILING: &str = "sh -c \"echo FAIL login.test.js; echo expected /home >&2; exit 3\"";
/// The same two turns in each agent, the second of which meets the usage limit.
const AT_THE_LIMIT: [(AgentKind, &str); 4] = [
    (Claude, "eb47722c-a3dd-4ee1-9548-25f9cfa6b435.jsonl"),
    (
        Codex,
        "rollout-2026-12-25T17-10-48-01a2ae2f-0abf-7c02-9c78-6fc8d61ff4f0.jsonl",
    ),
    (Gemini, "session-2026-12-25T17-10-0a9bcfcb.jsonl"),
    (Grok, "updates.jsonl"),
];

fn fixture(agent: AgentKind, name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/transcripts");
    folder.join(agent.agent().alias).join(name)
}

pub(crate) fn samples() -> impl Iterator<Item = (AgentKind, Vec<u8>)> {
    AT_THE_LIMIT.into_iter().flat_map(|(agent, name)| {
        [name, "tools.jsonl", "interrupted.jsonl"]
            .into_iter()
            .filter_map(move |name| Some((agent, fs::read(fixture(agent, name)).ok()?)))
    })
}

/// The facts from `offset` on, and where the next read would start.
pub(crate) fn read_from(agent: AgentKind, path: &Path, offset: u64) -> (Vec<Fact>, u64) {
    let mut reading = Reading::default();
    let found = Transcript::open(agent, path, "");
    let next = found.map_or(offset, |found| found.read(offset..u64::MAX, &mut reading));
    (reading.into_facts(), next)
}

fn facts(agent: AgentKind, name: &str) -> Vec<Fact> {
    read_from(agent, &fixture(agent, name), 0).0
}

fn read_bytes(agent: AgentKind, bytes: &[u8], offset: u64) -> Vec<Fact> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_from(agent, file.path(), offset).0
}

fn new_record(agent: AgentKind) -> Record {
    let (row, began) = (agent.agent(), Timestamp("2026-01-01T00:00:00.000Z".into()));
    Record::new(row.provider, row.agent, "s", "/home/user/shop", began)
}

pub(crate) fn record(facts: Vec<Fact>) -> Record {
    let mut record = new_record(Claude);
    for (position, fact) in (0..).zip(facts) {
        record.apply(fact, &Source::Transcript { at: None, position });
    }
    record.settle();
    record
}

fn caught_up(record: &mut Record, budget: Budget) -> bool {
    let store = Desk::new().store();
    store.read(|view| catch_up(view, record, budget)).unwrap()
}

fn reading(agent: AgentKind, path: &Path) -> Record {
    let mut record = new_record(agent);
    follow::switch_to(&mut record, path.to_str().unwrap());
    record
}

/// Requests, commands and turns, in a form that is easy to compare.
fn outline(facts: &[Fact]) -> Vec<String> {
    let line = |fact: &Fact| match fact {
        Fact::Request(text) => Some(format!("> {text}")),
        Fact::CommandPassed(command) => Some(format!("0 {command}")),
        Fact::CommandFailed(failed) | Fact::CommandSlipped(failed) => {
            Some(format!("{} {}", failed.exit_code?, failed.command))
        }
        Fact::Turn(Turn::Limit { .. }) => Some("Limit".into()),
        Fact::Turn(turn) => Some(format!("{turn:?}")),
        _ => None,
    };
    let mut lines: Vec<String> = facts.iter().filter_map(line).collect();
    // Codex reports the start of a turn ahead of its request as well.
    while let Some(at) = lines
        .windows(3)
        .position(|three| three[0] == "Open" && three[1].starts_with('>') && three[2] == "Open")
    {
        lines.remove(at);
    }
    lines
}

#[test]
fn every_agent_tells_the_same_story() {
    for (agent, name) in AT_THE_LIMIT {
        let facts = facts(agent, name);
        assert_eq!(
            outline(&facts),
            [
                "> Fix the login redirect",
                "Open",
                "0 echo 3 tests passed",
                "Finished",
                "> Now check mobile",
                "Open",
                "Limit"
            ],
            "{agent:?}"
        );
        let record = record(facts);
        let app::Clues {
            last_answer,
            files,
            first_request: first,
            ..
        } = record.clues();
        let answer = last_answer.unwrap();
        assert!(answer.starts_with("The login now returns"), "{answer}");
        assert!(files.last().unwrap().ends_with("NOTES.md"), "{files:?}");
        assert!(files.iter().any(|file| file.ends_with("src/login.js")));
        assert!(!record.session.model.unwrap().contains(','), "{agent:?}");
        assert_eq!(first.as_deref(), Some("Fix the login redirect"));
    }
}

#[test]
fn failures_and_open_todos_are_found() {
    let login = (FAILING, 3, "FAIL login.test.js\nexpected /home");
    for (agent, (command, code, output), todo) in [
        (Claude, login, "Test it"),
        // A later slip does not displace the failing test.
        (Codex, login, "Code plan"),
        (Gemini, login, "Fix it"),
        (Grok, login, "Test it"),
    ] {
        let clues = record(facts(agent, "tools.jsonl")).clues();
        let failure = clues.last_failure.unwrap();
        assert_eq!(
            (&*failure.command, failure.exit_code, &*failure.output),
            (command, Some(code), output)
        );
        let todos: Vec<_> = clues.todos.iter().map(|todo| &todo.text).collect();
        assert_eq!(todos, [todo], "{agent:?}");
    }
}

#[test]
fn claude_skips_what_never_ran_and_what_the_user_never_typed() {
    assert_eq!(
        outline(&facts(Claude, "tools.jsonl"))[2..],
        [
            &format!("3 {FAILING}"),
            "0 echo ok",
            "0 rm -rf build",
            "0 sh -c \"sleep 2\"",
            "Finished"
        ]
    );
    assert_eq!(
        outline(&facts(Claude, "interrupted.jsonl")),
        [
            "> Fix it",
            "Open",
            "0 sleep 6",
            "> Also the footer",
            "Open",
            "Interrupted",
            "> /fix 12",
            "Open",
            "Finished",
            "Open",
            "Finished"
        ]
    );
}

#[test]
fn commands_that_end_in_the_background_count() {
    let codex = outline(&facts(Codex, "tools.jsonl"));
    assert_eq!(
        codex[4..6],
        ["4 sleep 2; echo slow failure; exit 4", "0 sleep 3"]
    );
    assert_eq!(
        outline(&facts(Grok, "interrupted.jsonl"))[3..],
        ["2 sleep 1; exit 2", "0 sleep 3", "Interrupted"]
    );
    assert_eq!(
        record(facts(Codex, "interrupted.jsonl")).work.turn,
        Some(Turn::Interrupted)
    );
}

#[test]
fn codex_without_items_is_read_from_its_tool_calls() {
    let whole = fs::read_to_string(fixture(Codex, "tools.jsonl")).unwrap();
    let calls: String = whole
        .split_inclusive('\n')
        .filter(|line| !line.contains("item_completed"))
        .collect();
    let facts = read_bytes(Codex, calls.as_bytes(), 0);
    assert_eq!(
        outline(&facts)[1..3],
        [&format!("3 {FAILING}"), "0 echo ok"]
    );
    assert!(facts.contains(&Fact::Edited("a.txt".into())));
}

#[test]
fn reset_times_are_read() {
    let resets_at = Some(app::Timestamp("2026-12-25T18:11:00.000Z".into()));
    assert_eq!(
        record(facts(Claude, AT_THE_LIMIT[0].1)).work.turn,
        Some(Turn::Limit { resets_at })
    );
}

#[test]
fn work_after_a_limit_opens_the_turn_again() {
    let mut bytes = fs::read(fixture(Claude, AT_THE_LIMIT[0].1)).unwrap();
    let offset = bytes.len() as u64;
    let thought = json!({"type": "assistant", "message": {"content": [{"type": "thinking"}]}});
    bytes.extend(format!("{thought}\n").bytes());
    assert_eq!(outline(&read_bytes(Claude, &bytes, offset)), ["Open"]);
}

/// Follows a file that grows by `step` bytes at a time.
pub(crate) fn followed(agent: AgentKind, bytes: &[u8], step: usize) -> Record {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut record = reading(agent, file.path());
    for length in (0..bytes.len()).step_by(step).chain([bytes.len()]) {
        fs::write(&file, &bytes[..length]).unwrap();
        let transcript = Transcript::of(&record).unwrap();
        assert!(follow::advance(&mut record, &transcript, u64::MAX, None).has_reached_end);
    }
    record.work.transcript_path = None;
    record
}

#[test]
fn reading_as_the_file_grows_gives_the_same_clues_and_story() {
    for (agent, bytes) in samples() {
        let [grown, whole] = [397, usize::MAX].map(|step| {
            let record = followed(agent, &bytes, step);
            let said = record
                .story
                .entries()
                .map(|entry| (entry.kind, entry.text.clone(), entry.files.clone()));
            (
                record.clues(),
                record.work.turn.clone(),
                Vec::from_iter(said),
            )
        });
        assert!(!whole.2.is_empty());
        assert_eq!(grown, whole, "{agent:?}");
    }
}

#[test]
fn a_file_saved_another_way_or_replaced_by_a_shorter_one_reads_the_same() {
    for (agent, bytes) in samples() {
        let clean = read_bytes(agent, &bytes, 0);
        let text = String::from_utf8(bytes).unwrap();
        let saved = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n\r\n"));
        assert_eq!(read_bytes(agent, saved.as_bytes(), 0), clean);
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &text).unwrap();
        let [from_start, from_beyond] = [0, 1 << 30].map(|position| {
            let mut record = reading(agent, file.path());
            follow::bookmark(&mut record).position = position;
            caught_up(&mut record, Budget::End);
            record.clues()
        });
        assert!(from_start.first_request.is_some());
        assert_eq!(from_beyond, from_start);
    }
}

#[test]
fn only_the_end_of_a_long_file_is_read() {
    let prompt = |text| {
        format!(
            "{}\n",
            json!({"type": "user", "message": {"content": text}})
        )
    };
    let filler = "x".repeat(512 << 10);
    let text = [
        prompt("continue"),
        prompt("First"),
        prompt(&filler),
        prompt("Last"),
    ]
    .concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut record = reading(Claude, file.path());
    assert!(!caught_up(&mut record, Budget::End));
    assert_eq!(Vec::from_iter(record.exchanges().requests()), ["Last"]);
    assert_eq!(record.work.turn, Some(Turn::Open));
    let mut record = reading(Claude, file.path());
    caught_up(&mut record, Budget::Until(std::time::Instant::now()));
    assert_eq!(record.clues().first_request.as_deref(), Some("First"));
}

#[test]
fn half_a_surrogate_pair_costs_one_character() {
    let line = br#"{"type":"user","message":{"content":"Fix \ud83d it"}}"#;
    let request = &outline(&read_bytes(Claude, line, 0))[0];
    assert!(request.starts_with("> Fix ") && request.ends_with(" it"));
}

#[test]
fn subagents_say_nothing() {
    for (agent, main, child) in [
        (Claude, "\"isSidechain\":false", "\"isSidechain\":true"),
        (
            Codex,
            "\"thread_source\":\"user\"",
            "\"thread_source\":\"subagent\"",
        ),
        (Gemini, "\"kind\":\"main\"", "\"kind\":\"subagent\""),
    ] {
        let text = fs::read_to_string(fixture(agent, "tools.jsonl")).unwrap();
        assert_eq!(
            read_bytes(agent, text.replace(main, child).as_bytes(), 0),
            []
        );
    }
}

#[test]
fn what_is_no_regular_file_leaves_the_offset() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    #[cfg(unix)]
    std::process::Command::new("mkfifo")
        .arg(&pipe)
        .status()
        .unwrap();
    for path in [folder.path(), &pipe, &folder.path().join("missing")] {
        assert_eq!(read_from(Claude, path, 7), (vec![], 7));
    }
}

#[test]
fn titles_are_found() {
    let home = tempfile::tempdir().unwrap();
    let index = "session_index.jsonl";
    fs::copy(fixture(Codex, index), home.path().join(index)).unwrap();
    let rollout = home.path().join("sessions/2026/12/25/rollout.jsonl");
    let titles = [
        title_beside(Codex, &rollout, CODEX_ID),
        title_beside(Grok, &fixture(Grok, "updates.jsonl"), "any"),
        record(facts(Claude, AT_THE_LIMIT[0].1)).work.given_title,
    ];
    assert_eq!(
        titles.each_ref().map(Option::as_deref),
        [Some("Login redirect"); 3]
    );
    assert_eq!(title_beside(Codex, &rollout, "01a2"), None);
}
