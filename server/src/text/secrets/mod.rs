//! Masks credentials in text before it is stored. Only the secret itself goes, so that the next
//! agent can still read what the text was about.
//!
//! No rule is a regular expression, since compiling one takes a tenth of a hook's time. The text
//! is walked once, word by word, and a rule looks a bounded way around the word that starts it.

mod arguments;
mod assignments;
mod commands;
mod cookies;
mod links;
mod logins;
mod names;
mod nearby;
mod private_keys;
mod provider_keys;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod urls;
mod values;
mod walk;

use std::borrow::Cow;
use std::ops::Range;

const MASK: &str = "[masked]";
/// A mask changes what stands next to its neighbours, which can reveal one of them as a secret.
const MAX_PASSES: usize = 8;
/// Judging only the start of a value keeps the time linear when names follow each other closely.
const JUDGED_BYTES: usize = 200;
const BLANKS: [char; 2] = [' ', '\t'];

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

/// Where `part`, which is a slice of `text`, lies in it.
fn span_of(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The text before and after a slice of it.
fn around<'a>(text: &'a str, part: &str) -> (&'a str, &'a str) {
    let span = span_of(text, part);
    (&text[..span.start], &text[span.end..])
}

/// The longest start of `text` whose characters are all `allowed`, and the rest.
fn split_run(text: &str, allowed: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(
        text.find(|character| !allowed(character))
            .unwrap_or(text.len()),
    )
}

fn head(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

fn strip_any<'a>(text: &'a str, openings: &[&str]) -> Option<&'a str> {
    openings.iter().find_map(|opening| {
        let (start, rest) = text.split_at_checked(opening.len())?;
        start.eq_ignore_ascii_case(opening).then_some(rest)
    })
}

/// Whether a list of words with spaces between them has this one, in any letter case.
fn lists(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

const fn is_in_word(character: char) -> bool {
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
        end = start
            + if capitals > 1 && small > 0 {
                capitals - 1
            } else {
                capitals + small
            };
        Some(&name[start..end])
    })
}
