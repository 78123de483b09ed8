//! Masks credentials in text before it is stored. Only the secret itself goes, so that the next
//! agent can still read what the text was about.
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
        let spans = walk::find(&text);
        if spans.is_empty() {
            break;
        }
        text = Cow::Owned(replace(&text, spans));
    }
    text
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
