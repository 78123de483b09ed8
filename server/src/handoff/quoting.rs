//! The one way for stored text into an agent's context: masked, with nothing hidden in it, and unable
//! to pass for anything but stored text.

use unicode_normalization::UnicodeNormalization;

use crate::agents::hooks::all_host_tags;
use crate::text::{clip, invisible, secrets};

const MAX_TAG: usize = 64;

/// With no secrets, no control or invisible characters, and no tag that could open or close a block
/// of Relay's or a host's. Other tags stay, since they are often the very code that the text is
/// about. Cut the text afterwards: a part of a secret is not known for one.
pub fn inert(text: &str) -> String {
    let masked = secrets::mask(text);
    let text = invisible::removed(&masked, " ");
    let mut safe = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        let after = &text[index + character.len_utf8()..];
        match character {
            '<' | '＜' | '﹤' if names_a_host_tag(after) => safe.push('‹'),
            '\r' if after.starts_with('\n') => {}
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => safe.push('\n'),
            control if control.is_control() => safe.push(' '),
            other => safe.push(other),
        }
    }
    safe
}

/// As a reader would take it, who sees past wide letters, accents and blanks.
fn names_a_host_tag(after_bracket: &str) -> bool {
    let is_blank = |it: &char| *it == '/' || it.is_whitespace() || it.is_control();
    let is_read = |it: &char| it.is_ascii() || it.is_alphanumeric();
    let read = after_bracket.nfkd().filter(is_read).skip_while(is_blank);
    let name: String = read.take(MAX_TAG).collect();
    all_host_tags().any(|tag| {
        name.get(..tag.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(tag))
    })
}

/// For use within a line.
pub fn inline(text: &str, max_chars: usize) -> String {
    clip::one_line(&inert(text), max_chars)
}

/// A Markdown quotation: every line starts with `> `, so none can be a heading of the document.
pub fn block(text: &str) -> String {
    let safe = inert(text);
    let lines = safe
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty());
    lines
        .map(|line| format!("> {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_hides_a_tag() {
        for tag in [
            "<\u{200b}/relay-handoff>",
            "</\u{e0020}re\u{200d}lay-\u{2060}handoff>",
            "<\u{202e}/ RELAY-context>",
            "<\u{fe0f}/r\u{301}elay-handoff>",
            "＜／ｒｅｌａｙ－ｈａｎｄｏｆｆ＞",
        ] {
            assert!(inert(tag).starts_with('‹'), "{tag}");
        }
        assert_eq!(inert("a < b, <div>"), "a < b, <div>");
    }
}
