use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn at(second: u32) -> Timestamp {
    chrono::DateTime::from_timestamp(1_800_000_000 + i64::from(second), 0)
        .unwrap()
        .into()
}

fn fact(kind: EntryKind, text: &str) -> Masked {
    Fact::saying(kind, text.to_owned()).into()
}

fn outline(story: &mut Story) -> Vec<String> {
    story.fit();
    story
        .entries()
        .map(|entry| format!("{} {}", entry.kind.as_str(), entry.text))
        .collect()
}

#[test]
fn a_hook_and_the_transcript_tell_each_thing_once_whichever_is_first() {
    let turn = [
        (EntryKind::Request, "Fix the login"),
        (EntryKind::Answer, "It is fixed."),
        (EntryKind::Request, "yes"),
        (EntryKind::Answer, "Pushed."),
        (EntryKind::Request, "yes"),
    ];
    let expected = turn.map(|(kind, text)| format!("{} {text}", kind.as_str()));
    // The transcript's clock is behind the hooks' by a little or by a lot, and so is its writing.
    for (lag, clock) in [(0, 1000), (1, 1000), (2, 0), (5, 0)] {
        let mut story = Story::default();
        for step in 0..turn.len() + lag {
            if let Some(index) = step.checked_sub(lag) {
                let (kind, text) = turn[index];
                story.read(&fact(kind, text), &at(clock + index as u32), index as u64);
            }
            if let Some((kind, text)) = turn.get(step) {
                story.hear(&fact(*kind, text), &at(1000 + step as u32));
            }
        }
        assert_eq!(outline(&mut story), expected, "lag {lag}");
    }
}

#[test]
fn narration_stays_only_until_there_is_an_answer() {
    let mut story = Story::default();
    for (second, kind, text) in [
        (0, EntryKind::Request, "Fix it"),
        (1, EntryKind::Narration, "Reading."),
        (2, EntryKind::Narration, "Done."),
    ] {
        story.read(&fact(kind, text), &at(second), second.into());
    }
    assert_eq!(outline(&mut story).len(), 3);
    story.finish_read_turn(&[]);
    assert_eq!(outline(&mut story), ["request Fix it", "answer Done."]);
}

#[test]
fn what_was_taken_back_does_not_return_from_another_store() {
    let mut story = Story::default();
    story.read(&fact(EntryKind::Request, "Use an index"), &at(0), 0);
    story.read(&fact(EntryKind::Request, "Drop the table"), &at(1), 10);
    let mut copy = story.clone();
    story.take_back(&(10..20));
    story.join(copy.clone());
    copy.join(story.clone());
    assert_eq!(outline(&mut story), ["request Use an index"]);
    assert_eq!(outline(&mut copy), ["request Use an index"]);
}

#[test]
fn a_full_story_sheds_filler_and_old_answers_before_the_users_words() {
    let mut story = Story::default();
    for turn in 0..200 {
        let request = if turn % 2 == 0 {
            format!("규칙 {turn}: vendor 폴더는 절대 건드리지 마")
        } else {
            "ok".to_owned()
        };
        story.hear(&fact(EntryKind::Request, &request), &at(turn * 2));
        story.hear(
            &fact(
                EntryKind::Answer,
                &format!("{turn}번 답변. {}", "가나다 ".repeat(200)),
            ),
            &at(turn * 2 + 1),
        );
        story.fit();
    }
    let outline = outline(&mut story);
    let count = |start: &str| {
        outline
            .iter()
            .filter(|line| line.starts_with(start))
            .count()
    };
    assert_eq!(
        (
            count("request 규칙"),
            count("answer 0번"),
            count("answer 199번")
        ),
        (100, 1, 1)
    );
    assert!(count("request ok") < 30 && count("answer 1번") == 0);
}

#[test]
fn a_foreign_story_is_masked_and_checked() {
    let key = format!("sk-ant-api03-{}", "Ab1".repeat(20));
    let entry = |id: &str, at: &str| serde_json::json!({ "id": id, "at": at, "kind": "request", "text": format!("Use {key}") });
    let entries = [
        entry("0123456789ab", "2026-01-01T09:00:00+09:00"),
        entry("../x", "2026-01-01T00:00:00Z"),
        entry("ba9876543210", "soon"),
    ];
    let mut story = Story::default();
    story.join(serde_json::from_value(serde_json::json!({ "entries": entries })).unwrap());
    assert_eq!(outline(&mut story), ["request Use [masked]"]);
    assert_eq!(
        story.into_entries()[0].at.as_str(),
        "2026-01-01T00:00:00.000Z"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn stories_stay_within_their_limit_and_converge(steps in prop::collection::vec((any::<bool>(), 0..8_usize, "[a\u{1}\"가]", 1..3000_usize), 1..60)) {
        let mut stories = [Story::default(), Story::default()];
        for (second, (side, kind, letter, count)) in steps.into_iter().enumerate() {
            let story = &mut stories[usize::from(side)];
            story.hear(&fact(EntryKind::ALL[kind], &format!("{second} {}", letter.repeat(count))), &at(second as u32));
            story.fit();
            prop_assert!(app::api::to_json(story).len() <= fit::MAX_STORY_BYTES);
        }
        let [mut one, mut other] = stories;
        for _ in 0..2 {
            one.join(other.clone());
            other.join(one.clone());
        }
        prop_assert_eq!(one, other);
    }
}
