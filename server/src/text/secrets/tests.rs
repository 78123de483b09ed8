//! The examples are model-labelled. See `examples/README.md` for how they are written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::pattern::Pattern;
use super::*;
use crate::text::table;

const SECRETS: &str = include_str!("examples/secrets.txt");
const HARMLESS: &str = include_str!("examples/harmless.txt");
/// Marks an example that masking is known to get wrong.
const KNOWN_WRONG: &str = "✗ ";

/// Made-up characters, so that no file holds anything that a scanner takes for a key.
fn generated(alphabet: &str, length: usize, seed: &mut u64) -> String {
    let characters = match alphabet {
        "hex" => "0123456789abcdef",
        "caps" => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
        "small" => "abcdefghijklmnopqrstuvwxyz0123456789",
        "mixed" => "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
        "base" => "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
        other => panic!("no alphabet is called {other}"),
    };
    let mut next = || {
        *seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        char::from(characters.as_bytes()[(*seed >> 33) as usize % characters.len()])
    };
    (0..length).map(|_| next()).collect()
}

/// An example with its line breaks and generated parts filled in, and its brackets still there.
fn expanded(line: &str) -> String {
    let line = line.trim_start_matches(KNOWN_WRONG);
    let mut seed = line.bytes().map(u64::from).sum();
    let line = line.replace('␤', "\n").replace('␍', "\r").replace('¦', "");
    let parts =
        line.split(['‹', '›'])
            .enumerate()
            .map(|(index, part)| match part.split_once(' ') {
                Some((alphabet, length)) if index % 2 == 1 => {
                    generated(alphabet, length.parse().unwrap(), &mut seed)
                }
                _ => part.to_owned(),
            });
    parts.collect()
}

fn examples(table: &str) -> Vec<&str> {
    table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("## "))
        .collect()
}

fn plain(line: &str) -> String {
    expanded(line).replace(['⟦', '⟧'], "")
}

/// Exactly what is between the brackets has to go, and nothing else.
fn is_right(line: &str) -> bool {
    let example = expanded(line);
    let kept: Vec<&str> = example.split(['⟦', '⟧']).step_by(2).collect();
    mask(&plain(line)) == kept.join(MASK)
}

#[test]
fn under_one_example_in_twenty_is_wrong_either_way() {
    for table in [SECRETS, HARMLESS].map(examples) {
        let surprises: Vec<String> = table
            .iter()
            .filter(|line| is_right(line) == line.starts_with(KNOWN_WRONG))
            .map(|line| format!("{line}\n   → {}", mask(&plain(line)).replace('\n', "␤")))
            .collect();
        assert!(surprises.is_empty(), "{}", surprises.join("\n"));
        let wrong = table.iter().filter(|line| !is_right(line)).count();
        assert!(
            table.len() >= 150 && wrong * 20 < table.len(),
            "{wrong} of {}",
            table.len()
        );
    }
    assert!(examples(SECRETS).iter().all(|line| line.contains('⟦')) && !HARMLESS.contains('⟦'));
}

#[test]
fn every_rule_bears_out_its_examples() {
    let tables = [names::TABLE, places::TABLE, verdict::VERDICTS];
    for (heading, body) in tables.into_iter().flat_map(table::sections) {
        assert!(table::examples(body).count() > 0, "[{heading}] has none");
        for line in table::examples(body) {
            assert!(is_right(line), "{line}\n   → {}", mask(&plain(line)));
        }
    }
}

/// A hook would otherwise meet a slip in a table only with the rare text that gets to it.
#[test]
fn every_pattern_compiles_and_every_condition_is_defined() {
    let mut conditions = Vec::from_iter(table::rows(verdict::VERDICTS).map(|row| row.1));
    let labels = table::rows(places::TABLE).map(|row| row.0);
    conditions.extend(labels.filter(|label| !label.starts_with('@')));
    for (_, source) in [verdict::TERMS, places::TABLE, names::TABLE]
        .into_iter()
        .flat_map(table::rows)
    {
        match source.contains(['⟦', '⟨']) {
            true => Pattern::new(source).compile(),
            false => conditions.push(source),
        }
    }
    let word = "word";
    let candidate = verdict::Candidate::new(value::Value::at(word, word));
    for term in conditions.iter().flat_map(|it| it.split([' ', '|'])) {
        let term = term.trim_start_matches('!');
        assert_ne!(candidate.meets(term), candidate.meets(&format!("!{term}")));
    }
}

#[test]
fn every_prefix_needs_a_key_behind_it() {
    for (prefix, _) in keys::PREFIXES.rows() {
        let key = generated("mixed", 48, &mut 1);
        assert_eq!(mask(&format!("use {prefix}{key}.")), "use [masked].");
        let mention = format!("they start with {prefix}abc");
        assert_eq!(mask(&mention), mention);
    }
}

#[test]
fn a_secret_goes_whole_however_long_it_is() {
    let key = generated("mixed", 5000, &mut 1);
    for opening in [
        "API_KEY=",
        "Authorization: Bearer ",
        "the token for staging: ",
        "password = '",
    ] {
        assert_eq!(mask(&format!("{opening}{key}")), format!("{opening}{MASK}"));
    }
}

#[test]
fn an_invisible_character_hides_no_secret() {
    let key = generated("mixed", 36, &mut 1);
    for (text, masked) in [
        (format!("use gh\u{200b}p_{key}"), "use [masked]"),
        (format!("use\u{200b}ghp_{key}"), "use\u{200b}[masked]"),
        (format!("use ghp_{key}\u{ad}{key}."), "use [masked]."),
        (
            "pass\u{2060}word=hunter22".into(),
            "pass\u{2060}word=[masked]",
        ),
        ("no\u{200b}thing".into(), "no\u{200b}thing"),
    ] {
        assert_eq!(mask(&text), masked);
    }
}

#[test]
fn json_is_masked_in_every_string_but_its_ids() {
    let key = format!("ghp_{}", generated("mixed", 36, &mut 1));
    let json = r#"{"id":"KEY","parentId":null,"a":["\"\\\nKEY",{"id":1},"KEY"],"b":"가"}"#;
    assert_eq!(
        mask_json(&json.replace("KEY", &key)),
        json.replacen("KEY", &key, 1).replace("KEY", MASK)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn masking_again_changes_nothing(
        parts in prop::collection::vec((prop::sample::select([SECRETS, HARMLESS].map(examples).concat()), 0..30_usize, 1..120_usize), 1..6)
    ) {
        let text: String = parts
            .into_iter()
            .flat_map(|(line, skip, take)| plain(line).chars().skip(skip).take(take).collect::<Vec<_>>())
            .collect();
        let once = mask(&text);
        prop_assert_eq!(mask(&once), once.as_ref());
    }
}
