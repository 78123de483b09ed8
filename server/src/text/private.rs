//! What the user puts between `<private>` and `</private>` is for the agent alone.

use std::borrow::Cow;

/// Stands where such text was.
pub const MARK: &str = "[private]";

/// In what the user has typed, a part that is never closed runs to the end. An agent may quote a prompt,
/// but a lone tag of its own is as a rule part of a log.
pub fn strip(text: &str, is_typed: bool) -> Cow<'_, str> {
    let (mut kept, mut done, mut start, mut depth) = (String::new(), 0, 0, 0_usize);
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        match tag(&text[at + 1..]) {
            Some((false, rest)) if is_code(&text[..at], &text[at..], rest) => {}
            Some((false, _)) => {
                start = if depth == 0 { at } else { start };
                depth += 1;
            }
            Some((true, rest)) if depth > 0 => {
                depth -= 1;
                if depth == 0 {
                    kept.extend([&text[done..start], MARK]);
                    done = text.len() - rest.len();
                }
            }
            _ => {}
        }
    }
    match depth > 0 && is_typed {
        true => Cow::Owned(kept + &text[done..start] + MARK),
        false if done == 0 => Cow::Borrowed(text),
        false => Cow::Owned(kept + &text[done..]),
    }
}

/// A type such as `PKey<Private>`, or the tag's own name in backticks.
fn is_code(before: &str, from_tag: &str, after: &str) -> bool {
    let is_type = from_tag.starts_with("<Private>")
        && before.ends_with(|last: char| last.is_ascii_alphanumeric() || last == ':');
    (is_type && !after.contains("</Private>")) || (before.ends_with('`') && after.starts_with('`'))
}

/// Whether it closes, and the text after it.
fn tag(after_bracket: &str) -> Option<(bool, &str)> {
    let inside = after_bracket.trim_start_matches(' ');
    let closing = inside.strip_prefix('/');
    let name = closing.unwrap_or(inside).trim_start_matches(' ');
    let (name, rest) = name.split_at_checked("private".len())?;
    let rest = rest.trim_start_matches(' ').strip_prefix('>')?;
    name.eq_ignore_ascii_case("private")
        .then_some((closing.is_some(), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_part_goes_whole() {
        for (text, kept) in [
            ("a <private>b</private> c", "a [private] c"),
            ("<PRIVATE>비밀\n둘</Private >을 써", "[private]을 써"),
            (
                "a <private>b <private>c</private> d</private>",
                "a [private]",
            ),
            ("<private>a</private>b<private>c", "[private]b[private]"),
            (
                "PKey<Private> and `<private>`",
                "PKey<Private> and `<private>`",
            ),
            (
                "Key<Private> <private>a</private>.",
                "Key<Private> [private].",
            ),
            (
                "pin<Private>1</Private> pin<private>2",
                "pin[private] pin[private]",
            ),
            ("a </private> <privately> <", "a </private> <privately> <"),
        ] {
            assert_eq!(strip(text, true), kept);
        }
        assert_eq!(strip("user <private> left", false), "user <private> left");
        assert_eq!(strip("<private>a</private>.", false), "[private].");
    }
}
