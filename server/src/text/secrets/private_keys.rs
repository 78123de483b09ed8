//! The body of a private key, also one that has lost its first or its last line.

use super::{Span, head, span_of, split_run, tail};

/// No line of a key but its last is shorter.
const FULL_LINE: usize = 16;
const MAX_HEADERS: usize = 4;

/// The body beside a word, if that is the `PRIVATE` of a key's first or last line.
pub(super) fn at(text: &str, word: Span) -> Option<Span> {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let body = match &text[word] {
        "PRIVATE" => {
            let rest = ["KEY-----", "KEY BLOCK-----", "KEY ----"]
                .iter()
                .find_map(|end| after.strip_prefix(' ')?.strip_prefix(end))?;
            let label = tail(before, 32);
            let dashes = label.rfind("----")?;
            match label[dashes + 4..].trim_start().starts_with("END") {
                true => {
                    body_before(before[..before.len() - label.len() + dashes].trim_end_matches('-'))
                }
                false => body_after(without_headers(rest)),
            }
        }
        // PuTTY's format.
        "Private-Lines" => body_after(
            after
                .strip_prefix(": ")?
                .trim_start_matches(|c: char| c.is_ascii_digit()),
        ),
        _ => None,
    };
    Some(span_of(text, body?))
}

fn is_base64(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '=')
}

/// What can stand between the lines of a key, apart from escaped line breaks.
fn is_gap(character: char) -> bool {
    character.is_whitespace() || "\"',>".contains(character)
}

fn skip_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_gap);
        match ["\\\\n", "\\n", "\\r", "+ ", "+\n", "\\\n"]
            .iter()
            .find_map(|gap| text.strip_prefix(gap))
        {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Skips lines such as `Proc-Type: 4,ENCRYPTED`.
fn without_headers(mut text: &str) -> &str {
    for _ in 0..MAX_HEADERS {
        text = skip_gap(text);
        let (line, _) = split_run(head(text, 100), |c| c != '\n' && c != '\\');
        if !split_run(line, |c| c.is_ascii_alphabetic() || c == '-')
            .1
            .starts_with(": ")
        {
            break;
        }
        text = &text[line.len()..];
    }
    text
}

fn body_after(text: &str) -> Option<&str> {
    let body = skip_gap(text);
    let (mut rest, mut length, mut short_lines) = (body, 0, 0);
    // A short line and a checksum belong to it only if the key ends with them.
    while short_lines <= 2 {
        let (line, after) = split_run(rest, is_base64);
        if line.is_empty() {
            break;
        }
        rest = skip_gap(after);
        let is_last = rest.is_empty()
            || rest.starts_with("--")
            || rest.starts_with('…')
            || line.ends_with('=');
        if line.len() >= FULL_LINE || (length > 0 && is_last) {
            length = body.len() - after.len();
        }
        short_lines += usize::from(line.len() < FULL_LINE);
    }
    (length > 0).then(|| &body[..length])
}

fn body_before(text: &str) -> Option<&str> {
    fn without_gap(mut text: &str) -> &str {
        while let Some(rest) = text
            .strip_suffix(is_gap)
            .or(text.strip_suffix("\\n"))
            .or(text.strip_suffix("\\r"))
        {
            text = rest;
        }
        text
    }
    let body = without_gap(text);
    let (mut rest, mut start) = (body, None);
    loop {
        let mut before = rest.trim_end_matches(is_base64);
        if before.ends_with('\\') && before.len() < rest.len() {
            before = &rest[..=before.len()];
        }
        let (length, is_last) = (rest.len() - before.len(), rest.len() == body.len());
        // The text may have been cut in the middle of a line.
        let is_cut = start.is_some() && length > 0 && (before.is_empty() || before.ends_with(']'));
        if length >= FULL_LINE || is_cut {
            start = Some(before.len());
        } else if !is_last || length == 0 {
            return start.map(|start| &body[start..]);
        }
        rest = without_gap(before);
    }
}
