use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use app::Clues;
use app::api::to_json;
use app::clues::{CUT_MARK, Failure, Todo};

use super::clues::MAX_CLUE_BYTES;
use super::*;
use crate::facts::Fact;

fn after(facts: impl IntoIterator<Item = Fact>) -> Record {
    let at = Timestamp("2026-01-01T00:00:00.000Z".into());
    let mut record = Record::new("p", "a", "s", "/code/shop/web", at.clone());
    record.worktree = "/code/shop".into();
    for fact in facts {
        record.apply(fact, &Source::at(&at));
        record.settle();
    }
    record
}

fn clues_after(facts: impl IntoIterator<Item = Fact>) -> Clues {
    after(facts).clues()
}

fn failed(command: &str, output: &str) -> Fact {
    Fact::CommandFailed(Failure {
        command: command.into(),
        exit_code: Some(1),
        output: output.into(),
    })
}

#[test]
fn go_on_is_not_the_first_request() {
    let requests = ["continue", "Fix the login", "Fix the login", "Now mobile"];
    let clues = clues_after(requests.map(|text| Fact::Request(text.into())));
    assert_eq!(clues.first_request.as_deref(), Some("Fix the login"));
    assert_eq!(clues.recent_requests, ["Now mobile"]);
}

#[test]
fn only_the_same_or_a_wider_check_settles_a_failure() {
    for (rerun, settled) in [
        ("npm  test", true),
        ("cd web && npm test 2>&1", true),
        ("npm run build && npm test", true),
        ("npm test -- login", false),
        ("ls", false),
    ] {
        let clues = clues_after([
            failed("npm test", "1 failing"),
            Fact::CommandPassed(rerun.into()),
        ]);
        assert_eq!(clues.last_failure.is_none(), settled, "{rerun}");
    }
}

#[test]
fn output_keeps_its_end_without_colours() {
    let output = format!("{}\u{1b}[31;1mFAIL\u{1b}[0m login", "x".repeat(50_000));
    let clues = clues_after([failed("npm test", &output)]);
    let kept = clues.last_failure.unwrap().output;
    assert!(
        kept.starts_with(CUT_MARK) && kept.ends_with("xFAIL login"),
        "{kept}"
    );
    assert!(clues.truncated);
}

#[cfg(unix)]
#[test]
fn files_are_named_from_the_worktree() {
    let edits = ["a.js", "/code/shop/README.md", "/etc/hosts", "../web/a.js"];
    let clues = clues_after(edits.map(|path| Fact::Edited(path.into())));
    assert_eq!(clues.files, ["README.md", "/etc/hosts", "web/a.js"]);
}

#[test]
fn a_korean_request_of_4000_characters_outlasts_everything_else() {
    let long = "가".repeat(4000);
    let mut facts = vec![
        Fact::Request(long.clone()),
        Fact::Answer(long.clone()),
        failed("npm test", &long),
    ];
    facts.extend((0..9).map(|n| Fact::Request(format!("{n}{long}"))));
    let clues = clues_after(facts);
    assert_eq!(clues.first_request, Some(long));
    assert!(clues.last_failure.is_some() && clues.last_request().unwrap().starts_with('8'));
}

#[test]
fn a_correction_that_differs_only_in_a_sign_is_kept() {
    let requests = [
        "Accept amounts > 0",
        "Accept amounts >= 0",
        "Accept  amounts >= 0",
    ];
    let clues = clues_after(requests.map(|text| Fact::Request(text.into())));
    assert_eq!(clues.recent_requests, ["Accept amounts >= 0"]);
}

#[cfg(unix)]
#[test]
fn an_answer_has_the_files_of_its_own_turn() {
    let turn = |file: &str| {
        let [request, answer] = ["Change", "Changed"].map(|verb| format!("{verb} {file}"));
        [
            Fact::Request(request),
            Fact::Edited(file.into()),
            Fact::Answer(answer),
            Fact::Turn(Turn::Finished),
        ]
    };
    let record = after(turn("a.js").into_iter().chain(turn("b.js")));
    let files = Vec::from_iter(record.story.entries().map(|entry| entry.files.join(" ")));
    assert_eq!(files, ["", "web/a.js", "", "web/b.js"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn clues_stay_within_their_limit(steps in prop::collection::vec((0..5, "[a\u{1}\"가🚀]", 1..5000_usize), 1..30)) {
        let facts = steps.into_iter().map(|(kind, letter, count)| {
            let text = letter.repeat(count);
            match kind {
                0 => Fact::Request(text),
                1 => Fact::Answer(text),
                2 => Fact::Edited(text),
                3 => Fact::Todos(vec![Todo { text, ..Todo::default() }; 40]),
                _ => failed(&text, &text),
            }
        });
        prop_assert!(to_json(&clues_after(facts)).len() <= MAX_CLUE_BYTES);
    }
}
