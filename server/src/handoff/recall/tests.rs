use app::story::EntryKind;
use app::{Lang, Session, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::document::{self, Reach};
use super::query::Query;
use super::ranking::{Ranking, Said};

fn passages(words: &str, messages: &[(EntryKind, &str)]) -> Vec<Said> {
    let query = Query::new(words).unwrap();
    let mut ranking = Ranking::new(&query);
    for (index, (kind, text)) in messages.iter().enumerate() {
        let at = chrono::DateTime::from_timestamp(1_790_000_000 + index as i64, 0).unwrap();
        ranking.add(Said {
            session_index: 0,
            at: Timestamp::from(at),
            kind: *kind,
            text: (*text).to_owned(),
        });
    }
    ranking.best_passages()
}

fn found(words: &str, answers: &[&str]) -> Vec<String> {
    let messages = Vec::from_iter(answers.iter().map(|text| (EntryKind::Answer, *text)));
    Vec::from_iter(passages(words, &messages).into_iter().map(|it| it.text))
}

#[test]
fn a_word_is_found_in_its_other_forms() {
    for (words, text, is_found) in [
        ("retries", "We retry twice.", true),
        ("caching", "The CACHE is cold.", true),
        ("dropped", "Drop the column.", true),
        ("migration", "We migrated it.", true),
        ("auth", "See authentication.", true),
        ("token", "Call refreshToken.", true),
        ("rate-limit", "The rate limit is low.", true),
        ("rate_limit", "Set rateLimit.", true),
        ("`src/cart.rs`?", "Edited src/cart.rs.", true),
        ("--force", "Never push with --force.", true),
        ("CAFÉ", "The cafe\u{301} page", true),
        ("로그인을", "로그인은 그대로 둡니다", true),
        ("수정했는지", "결제 모듈 수정 완료", true),
        ("캐시", "쿼리캐시를 껐습니다", true),
        ("redis를", "Redis는 쓰지 마세요", true),
        ("ci", "CI가 실패합니다", true),
        ("ci", "The city is specific.", false),
        ("add", "More padding.", false),
        ("string", "A strong case.", false),
        ("why is the cart slow", "The sky is blue.", false),
        ("로그인", "로그를 봅니다", false),
    ] {
        assert_eq!(
            !found(words, &[text]).is_empty(),
            is_found,
            "{words} in {text}"
        );
    }
}

#[test]
fn rare_words_and_all_the_words_come_first() {
    let mut answers = Vec::from_iter((0..500).map(|run| format!("Ran the tests, run {run}.")));
    answers.insert(3, "The tests need Postgres.".to_owned());
    answers.insert(9, "Postgres is up.".to_owned());
    let answers = Vec::from_iter(answers.iter().map(String::as_str));
    assert_eq!(
        found("postgres tests", &answers),
        ["The tests need Postgres.", "Postgres is up."]
    );
}

#[test]
fn the_users_word_outranks_its_echoes_and_a_repeat_shows_once() {
    let echoes =
        Vec::from_iter((0..200).map(|step| format!("Step {} leaves the schema.", step / 2)));
    let mut messages = vec![(EntryKind::Request, "Never touch the schema.")];
    messages.extend(echoes.iter().map(|text| (EntryKind::Answer, text.as_str())));
    let best = passages("schema", &messages);
    assert_eq!(
        Vec::from_iter(best[..3].iter().map(|passage| passage.text.as_str())),
        [
            "Never touch the schema.",
            "Step 99 leaves the schema.",
            "Step 98 leaves the schema."
        ]
    );
}

#[test]
fn a_long_message_gives_the_sentences_around_the_words() {
    let filler = "Nothing to see here. ".repeat(200);
    let text =
        format!("{filler}First this. We dropped Redis. It lost writes.\n1. So be it. {filler}");
    assert_eq!(
        found("redis", &[&text]),
        ["… First this. We dropped Redis. It lost writes.\n1. So be it. …"]
    );
}

#[test]
fn a_secret_is_neither_shown_nor_confirmed() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let text = format!("Deploy with {token} today");
    let shown = found("deploy", &[&text]);
    assert!(
        shown[0].ends_with("today") && !shown[0].contains("a1B2"),
        "{shown:?}"
    );
    assert_eq!(found("a1b2a1b2", &[&text]), [""; 0]);
}

#[test]
fn too_many_words_are_refused() {
    let words = String::from_iter((0..33).map(|number| format!("w{number} ")));
    for words in [words, " ".to_owned(), "a".repeat(4001)] {
        assert!(Query::new(&words).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_quoted_and_within_the_limit(
        words in "(결제|cart|İ|[-_.?a])( (결제를|carts|ß))?",
        texts in prop::collection::vec("(결제|cart|İß|[-_.?a1。 \n\r\u{1b}]|\n# |</relay-handoff>){0,400}", 0..25),
    ) {
        let messages = Vec::from_iter(texts.iter().map(|text| (EntryKind::Plan, text.as_str())));
        let passages = passages(&words, &messages);
        let document = document::write(&[Session::default()], &passages, Reach::OnlyStory, Lang::Ko);
        prop_assert!(document.len() < 6000 && !document.contains('\x1b'));
        prop_assert_eq!(document.matches("</relay-handoff>").count(), 1);
        let headings = document.lines().skip(2).filter(|line| line.starts_with('#'));
        for heading in headings {
            prop_assert!(heading.starts_with("## 에이전트 (승인된 계획), 2026-"), "{heading}");
        }
    }
}
