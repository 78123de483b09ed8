//! Masks credentials in text before it is stored, and again before it goes to an agent or a remote,
//! since a store also holds what other programs and earlier rules let in. Only the secret itself
//! goes, so that the next agent can still read what the text was about.
//!
//! The rules are in `tables/`. The text is walked once, word by word, and a rule looks a bounded
//! way around the word that sets it off. Only then is it compiled, so most hooks compile nothing.

mod keys;
mod names;
mod pattern;
mod places;
mod randomness;
mod sieve;
#[cfg(test)]
mod tests;
mod value;
mod verdict;
mod walk;

use std::borrow::Cow;
use std::ops::Range;

use app::api::to_ascii_json;

use crate::text::invisible::is_invisible;
use crate::text::table::Lists;

const MASK: &str = "[masked]";
/// A mask changes what stands next to its neighbours, which can reveal one of them as a secret.
const MAX_PASSES: usize = 8;
/// Judging only the start of a value keeps the time linear when names follow each other closely.
const JUDGED_BYTES: usize = 200;

static WORDS: Lists = Lists::new(include_str!("tables/words.txt"));

type Span = Range<usize>;

pub fn mask(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_PASSES {
        let mut spans = walk::find(&text);
        if !text.is_ascii() && text.contains(is_invisible) {
            spans.extend(find_as_seen(&text));
        }
        if spans.is_empty() {
            break;
        }
        text = Cow::Owned(replace(&text, spans));
    }
    text
}

/// Masks every string in JSON that Relay wrote, but for IDs, without which it would name no session.
pub fn mask_json(json: &str) -> String {
    let (mut masked, mut rest, mut key) = (String::with_capacity(json.len()), json, "");
    while let Some(start) = rest.find('"') {
        let mut strings = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
        let string = strings.next().and_then(Result::ok).expect("it is JSON");
        let (passed, after) = rest.split_at(start + strings.byte_offset());
        if after.starts_with(':') {
            key = &passed[start..];
        }
        // Its colons would set off rules, and a list has many.
        let is_time = string
            .bytes()
            .all(|it| it.is_ascii_digit() || b"-:.TZ".contains(&it));
        let is_kept = is_time || after.starts_with(':') || key == "\"id\"" || key.ends_with("Id\"");
        match (!is_kept).then(|| mask(&string)) {
            Some(Cow::Owned(it)) => masked.extend([&passed[..start], &to_ascii_json(&it)]),
            _ => masked += passed,
        }
        if !after.starts_with(":\"") {
            key = "";
        }
        rest = after;
    }
    masked + rest
}

/// An invisible character inside a secret or its name hides it from the rules, not from a reader.
fn find_as_seen(text: &str) -> Vec<Span> {
    let parts = Vec::from_iter(text.split(is_invisible));
    let places = Vec::from_iter(parts.iter().flat_map(|part| span_of(text, part)));
    let found = walk::find(&parts.concat()).into_iter();
    found
        .filter(|span| !span.is_empty())
        .map(|span| places[span.start]..places[span.end - 1] + 1)
        .collect()
}

fn replace(text: &str, mut spans: Vec<Span>) -> String {
    spans.sort_by_key(|span| span.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        if span.start > done || masked.is_empty() {
            masked.push_str(&text[done..span.start]);
            masked.push_str(MASK);
        }
        done = done.max(span.end);
    }
    masked + &text[done..]
}

/// Whether a list in `words.txt` has the word, in any letter case.
fn is_listed(list: &str, word: &str) -> bool {
    WORDS.has(list, &word.to_ascii_lowercase())
}

/// Where `part`, which is a slice of `text`, lies in it.
fn span_of(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The longest start of `text` whose characters are all `allowed`.
fn leading(text: &str, allowed: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(allowed).len()]
}

fn head(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// The letters that a text ends in.
fn last_word(text: &str) -> &str {
    let text = tail(text, 24);
    &text[text.trim_end_matches(char::is_alphabetic).len()..]
}

fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// The runs of letters in a name, split where its case changes: `myAPIKey2` has my, API and Key.
fn pieces(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        let count = |from: usize, is: fn(&u8) -> bool| {
            bytes[from..].iter().take_while(|byte| is(byte)).count()
        };
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphabetic)?;
        let capitals = count(start, u8::is_ascii_uppercase);
        let small = count(start + capitals, u8::is_ascii_lowercase);
        let starts_next = capitals > 1 && small > 0;
        end = start
            + if starts_next {
                capitals - 1
            } else {
                capitals + small
            };
        Some(&name[start..end])
    })
}
