//! Keeps stored text from passing for anything but stored text in an agent's context.

use crate::agents::hooks::all_host_tags;
use crate::text::clip;

/// With no control characters, and no tag that could open or close a block of Relay's or a host's.
/// Other tags stay, since they are often the very code that the text is about.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        match character {
            '<' if names_a_host_tag(&text[index + 1..]) => safe.push('‹'),
            '\r' if text[index..].starts_with("\r\n") => {}
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => safe.push('\n'),
            // These change the direction of text, so that it reads otherwise than it is.
            '\u{61c}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => safe.push(' '),
            control if control.is_control() => safe.push(' '),
            other => safe.push(other),
        }
    }
    safe
}

fn names_a_host_tag(after_bracket: &str) -> bool {
    let name = after_bracket.trim_start_matches(|character: char| {
        character == '/' || character.is_whitespace() || character.is_control()
    });
    all_host_tags().any(|tag| {
        name.get(..tag.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(tag))
    })
}

/// For use within a line.
pub fn inline(text: &str, max_chars: usize) -> String {
    inert(&clip::one_line(text, max_chars))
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
