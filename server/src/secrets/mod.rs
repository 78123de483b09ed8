//! Masks credentials in text before it is stored. Only the secret itself goes, so that the next
//! agent can still read what the text was about.

mod assignments;
mod patterns;
mod provider_keys;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

const MASK: &str = "[masked]";
/// A mask changes what stands next to its neighbours, which can reveal one of them as a secret.
const MAX_PASSES: usize = 4;

pub fn mask(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_PASSES {
        let mut spans = provider_keys::find(&text);
        spans.extend(patterns::find(&text));
        spans.extend(assignments::find(&text));
        if spans.is_empty() {
            break;
        }
        text = Cow::Owned(replace(&text, spans));
    }
    text
}

fn replace(text: &str, mut spans: Vec<Range<usize>>) -> String {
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

/// The length of the longest start of `text` whose characters are all `allowed`.
fn run_length(text: &str, allowed: impl Fn(char) -> bool) -> usize {
    text.find(|character| !allowed(character))
        .unwrap_or(text.len())
}

fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether a value only stands for a secret: a variable, a template, stars or an earlier mask.
fn is_placeholder(value: &str) -> bool {
    const OPENINGS: [&str; 8] = ["[mas", "${", "$(", "$env:", "{{", "your_", "your-", "YOUR_"];
    let is_variable = |name: &str| {
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_name && (!has_digit(name) || name == name.to_ascii_uppercase())
    };
    let is_between = |open, close| value.starts_with(open) && value.ends_with(close);
    OPENINGS.iter().any(|opening| value.starts_with(opening))
        || value.strip_prefix('$').is_some_and(is_variable)
        || is_between('<', '>')
        || is_between('{', '}')
        || is_between('%', '%')
        || value.chars().all(|c| "*xX.… ".contains(c))
}
