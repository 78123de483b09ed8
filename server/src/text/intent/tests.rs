use app::AGENTS;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::{Wish, read};

const TABLE: &str = include_str!("prompts.txt");

/// Each prompt of the table, with its heading and its expected details.
fn table() -> Vec<(&'static str, String, Vec<&'static str>)> {
    let mut heading = "";
    let mut rows = Vec::new();
    for line in TABLE.lines() {
        if let Some(name) = line.strip_prefix('[') {
            heading = name.trim_end_matches(']');
        } else if !line.is_empty() && !line.starts_with('#') {
            let mut fields = line.split(" | ");
            let prompt = fields.next().unwrap().replace("\\n", "\n");
            rows.push((heading, prompt, fields.collect()));
        }
    }
    rows
}

#[test]
fn reads_the_table_of_prompts() {
    let rows = table();
    assert!(rows.len() >= 300);
    let mut wrong = Vec::new();
    for (heading, prompt, details) in &rows {
        let reading = read(prompt);
        let allowed: &[Wish] = match *heading {
            "take over" | "take over, adding nothing" => &[Wish::TakeOver],
            "look" => &[Wish::Look],
            "unsure" => &[Wish::Unsure],
            "own task" => &[Wish::OwnTask],
            "own task, or unsure" => &[Wish::OwnTask, Wish::Unsure],
            other => panic!("unknown heading {other}"),
        };
        let has_detail = |detail: &&str| match detail.split_once('=').unwrap() {
            ("agent", alias) => reading.agent.map_or("", |kind| kind.agent().alias) == alias,
            ("topic", words) => reading.topic.join(" ") == words,
            ("adds", words) => reading.instruction.as_deref().unwrap_or_default() == words,
            (other, _) => panic!("unknown detail {other}"),
        };
        let adds_wrongly = heading.ends_with("nothing") && reading.instruction.is_some();
        if !allowed.contains(&reading.kind) || adds_wrongly || !details.iter().all(has_detail) {
            wrong.push(format!("[{heading}] {prompt} {details:?}: {reading:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn decomposed_letters_and_capitals_change_nothing() {
    for (_, prompt, _) in table() {
        let plain = read(&prompt);
        for variant in [prompt.nfd().collect(), prompt.to_uppercase()] {
            let reading = read(&variant);
            assert_eq!(
                (reading.kind, reading.agent, &reading.topic),
                (plain.kind, plain.agent, &plain.topic),
                "{variant}"
            );
        }
    }
}

#[test]
fn knows_every_agent_by_alias_and_name() {
    for agent in &AGENTS {
        for name in [agent.alias, agent.name] {
            for prompt in [
                format!("continue from {name}"),
                format!("{name} hit its limit, keep going"),
                format!("finish {name}'s work"),
                format!("{name}가 하던 거 이어서 해줘"),
            ] {
                let reading = read(&prompt);
                assert_eq!(reading.kind, Wish::TakeOver, "{prompt}");
                assert_eq!(reading.agent, Some(agent.kind), "{prompt}");
                assert_eq!(reading.instruction, None, "{prompt}");
            }
        }
    }
}

#[test]
fn every_agent_has_a_korean_spelling() {
    let spellings = include_str!("words/agents.txt");
    for agent in &AGENTS {
        let (_, list) = spellings.split_once(&format!("[{}]", agent.alias)).unwrap();
        let korean = list.trim_start().split(',').next().unwrap();
        let reading = read(&format!("{korean}가 하던 작업 이어서 해줘"));
        assert_eq!(reading.agent, Some(agent.kind), "{korean}");
    }
}

#[test]
fn a_long_instruction_is_kept_whole() {
    let rules = "Keep each public function as it is. 한글도 그대로 둔다. ".repeat(2_000);
    let reading = read(&format!("Continue. {rules}"));
    assert_eq!(reading.kind, Wish::TakeOver);
    assert_eq!(reading.instruction.as_deref(), Some(rules.trim()));
}

#[test]
fn a_word_deep_in_a_pasted_log_asks_for_nothing() {
    let log = "warning: unused variable in module seven\n".repeat(500);
    assert_eq!(read(&format!("{log}continue")).kind, Wish::OwnTask);
}

#[test]
fn fuzz_prompts() {
    let seeds: Vec<String> = table().into_iter().map(|(_, prompt, _)| prompt).collect();
    crate::fuzz::run(&seeds, |bytes| {
        let reading = read(&String::from_utf8_lossy(bytes));
        assert_ne!(reading.instruction.as_deref(), Some(""));
    });
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), ..ProptestConfig::default() })]

    #[test]
    fn any_mix_of_words_and_marks_is_read(
        parts in prop::collection::vec(
            prop_oneof![
                "(continue|claude|and|the|don't|finish|limit|이어서|계속|해|줘|하던|클로드|가|말고)",
                "[ ,.:'\"`’“/@()\n-]{1,3}",
                "\\PC{1,4}",
            ],
            0..90,
        )
    ) {
        let reading = read(&parts.concat());
        prop_assert!(reading.kind != Wish::OwnTask || reading.agent.is_none());
        prop_assert_ne!(reading.instruction.as_deref(), Some(""));
    }
}
