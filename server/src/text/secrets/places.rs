//! Secrets that have no name, and are known by their place: the rules of `places.txt`.

use std::sync::LazyLock;

use super::names::{self, Name};
use super::pattern::{self, Pattern, Rule};
use super::sieve::Sieve;
use super::value::Value;
use super::verdict::Candidate;
use super::{JUDGED_BYTES, Span, head, is_in_word, leading, span_of, tail};
use crate::text::table;

pub const TABLE: &str = include_str!("tables/places.txt");
/// Counted in words, so that masking one of them brings no other within reach.
const WORDS_AFTER: usize = 10;
const WORDS_BEFORE: usize = 5;
const MAX_COOKIES: usize = 50;
const MAX_COOKIE_BYTES: usize = 4096;
const MAX_INSERTED: usize = 1000;

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| Rule::all(TABLE));
static CUES: Sieve = Sieve::of(TABLE, true);

/// Applies the rules that have `mark` and `cue` in their heading to a word.
pub fn find(text: &str, word: &str, mark: &str, cue: &str, spans: &mut Vec<Span>) {
    if !CUES.may_have(cue) {
        return;
    }
    let (at, cue) = (
        span_of(text, word),
        format!("{mark}{cue}").to_ascii_lowercase(),
    );
    let find = |pattern: &Pattern| match word {
        // A private key is longer than any other rule's reach, but ends before the next one.
        "PRIVATE" | "Private-Lines" => {
            let (before, after) = (
                text[..at.start].rsplit(word).next()?,
                text[at.end..].split(word).next()?,
            );
            pattern.find_between(text, before, word, after)
        }
        _ => pattern.find(text, word),
    };
    let rules = RULES.iter().filter(|rule| table::has(rule.heading, &cue));
    for (label, groups) in rules.filter_map(|rule| rule.apply(find)) {
        let first = groups.first().cloned().unwrap_or(at.end..at.end);
        match label {
            "@cookies" => spans.extend(cookies(text, &text[first.start..])),
            "@inserted" => spans.extend(inserted(text, &text[first])),
            "@nearby" => spans.extend(passwords_near(text, word)),
            "@arguments" => {
                let values = pattern::arguments(head(&text[first.start..], 3 * JUDGED_BYTES));
                let secret = |value| Candidate::new(Value::at(text, value)).secret_if("positional");
                spans.extend(values.filter_map(secret).last());
            }
            conditions => {
                let secret =
                    |group| Candidate::new(Value::of_group(text, group)).secret_if(conditions);
                spans.extend(groups.into_iter().rev().find_map(secret));
            }
        }
    }
}

fn cookies<'a>(text: &'a str, jar: &'a str) -> impl Iterator<Item = Span> {
    let cookie = |rest: &'a str| {
        let name = leading(head(rest, 80), is_in_word);
        // The next header's turn comes by itself.
        let rest = rest[name.len()..]
            .strip_prefix('=')
            .filter(|_| !name.ends_with("ookie"))?;
        let is_in_value = |c: char| c.is_ascii_graphic() && !";,\"'`\\".contains(c);
        let value = leading(head(rest, MAX_COOKIE_BYTES), is_in_value);
        Some((name, value, &rest[value.len()..]))
    };
    let cookies = std::iter::successors(cookie(jar), move |(_, _, rest)| {
        cookie(rest.strip_prefix("; ").or(rest.strip_prefix(';'))?)
    });
    cookies.take(MAX_COOKIES).filter_map(|(name, value, _)| {
        Candidate::named(Value::exactly(text, value), name, "").secret_as("cookie")
    })
}

/// The values that an `INSERT` gives to columns with a secret's name.
fn inserted<'a>(text: &'a str, columns: &'a str) -> impl Iterator<Item = Span> {
    static NEXT: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("⟨⟩{next-inserted}"));
    let is_secret = |column| {
        let name = Name::english(text, str::trim_matches(column, |c| !is_in_word(c)));
        name.is_some_and(|name| names::is_sure(name.kind))
    };
    let secrecy = Vec::from_iter(columns.split(',').map(is_secret));
    let values = std::iter::successors(Some(columns), |last| {
        Some(&text[NEXT.find(text, last)?.pop()?])
    });
    let given = values
        .skip(1)
        .take(MAX_INSERTED)
        .zip(secrecy.into_iter().cycle());
    given
        .filter(|(_, is_secret)| *is_secret)
        .filter_map(|(value, _)| {
            Candidate::new(Value::at(text, value)).secret_if("string !shape:harmless")
        })
}

/// The passwords on the same line as a mention of one.
pub fn passwords_near<'a>(text: &'a str, mention: &str) -> impl Iterator<Item = Span> + use<'a> {
    let at = span_of(text, mention);
    let is_gap = |c: char| !c.is_ascii_graphic() || "\"'`,()\\=:/".contains(c);
    let after = leading(head(&text[at.end..], JUDGED_BYTES), |c| c != '\n');
    let before = tail(&text[..at.start], JUDGED_BYTES)
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    // The first of each is the rest of the mention's own word.
    let later = after.split(is_gap).skip(1).filter(|word| !word.is_empty());
    let earlier = before
        .rsplit(is_gap)
        .skip(1)
        .filter(|word| !word.is_empty());
    let words = later.take(WORDS_AFTER).chain(earlier.take(WORDS_BEFORE));
    words
        .filter(|word| super::has_digit(word))
        .filter_map(move |word| {
            // In a query or a connection string, the next field's name follows without a space.
            let word = match text[span_of(text, word).end..].starts_with('=') {
                true => word.rsplit_once(['&', ';'])?.0,
                false => word.trim_end_matches(['.', ';', '?']),
            };
            Candidate::new(Value::exactly(text, word)).secret_as("near-password")
        })
}
