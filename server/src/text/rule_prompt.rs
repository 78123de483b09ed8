//! A prompt that makes a rule for the project: `rule: …` or `규칙: …`.

use unicode_normalization::UnicodeNormalization;

use super::{clip, private, secrets};

pub const MAX_RULE_CHARS: usize = 500;
/// Long enough for either word in any normal form, and its colon.
const OPENING_BYTES: usize = 24;

/// The rule, which is the first paragraph, and what the prompt says after it.
pub fn split(prompt: &str) -> Option<(&str, &str)> {
    let opening = &prompt[..prompt.floor_char_boundary(OPENING_BYTES)];
    let (at, colon) = opening.match_indices([':', '：']).next()?;
    let word: String = opening[..at].trim().nfc().collect();
    let text = &prompt[at + colon.len()..];
    // With nothing on its own line it is pasted YAML, and with a second colon a path in code.
    let has_text = !text.starts_with(':') && !text.lines().next()?.trim().is_empty();
    if !has_text || !(word.eq_ignore_ascii_case("rule") || word == "규칙") {
        return None;
    }
    let paragraph = text.split_inclusive('\n');
    let paragraph = paragraph.take_while(|line| !line.trim().is_empty());
    let (rule, rest) = text.split_at(paragraph.map(str::len).sum());
    Some((rule.trim(), rest.trim()))
}

/// The prompt that says this rule and nothing else.
pub fn of(rule: &str) -> String {
    format!("rule: {rule}")
}

/// A rule as it is stored: masked, and on one line. None if it is too long.
pub fn storable(rule: &str) -> Option<String> {
    let rule = private::strip(rule, true);
    let line = |text: &str| clip::one_line(text, usize::MAX);
    let fits = |text: &String| text.chars().nth(MAX_RULE_CHARS).is_none();
    Some(line(&rule))
        .filter(fits)
        .map(|_| line(&secrets::mask(&rule)))
        .filter(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_opening_word_makes_a_rule() {
        let decomposed: String = "규칙: a".nfd().collect();
        for (prompt, parts) in [
            ("rule: use pnpm", Some(("use pnpm", ""))),
            ("Rule :a\r\nb\r\n\r\nFix it", Some(("a\r\nb", "Fix it"))),
            ("규칙：한국어로", Some(("한국어로", ""))),
            (&decomposed, Some(("a", ""))),
            ("rule:\n  name: lint", None),
            ("Rule::new() panics", None),
            ("rules: which are there?", None),
            ("the rule: no", None),
            ("rule:", None),
        ] {
            assert_eq!(split(prompt), parts, "{prompt}");
        }
    }
}
