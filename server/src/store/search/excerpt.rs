//! The line that shows why a search found a session.

use super::fold;
use crate::text::{clip, secrets};

const MAX_LINE: usize = 160;
/// How many characters of a long line are kept ahead of the match.
const LEAD: usize = 24;

/// The first line with the most of the words, starting near its first match.
pub fn best_line(texts: &[String], words: &[&str]) -> Option<String> {
    // Before the cut, which could part a secret from its name.
    let text = secrets::mask(best(texts.iter().map(String::as_str), words)?.0);
    let line = clip::one_line(best([&*text], words)?.1, usize::MAX);
    let start = start_near(&line, first_match(&line, words));
    let ellipsis = if start > 0 { "…" } else { "" };
    Some(clip::one_line(
        &format!("{ellipsis}{}", &line[start..]),
        MAX_LINE,
    ))
}

/// That line, after the text that has it.
fn best<'a>(
    texts: impl IntoIterator<Item = &'a str>,
    words: &[&str],
) -> Option<(&'a str, &'a str)> {
    let (mut best, mut best_score) = (None, 0);
    let lines = |text: &'a str| text.lines().map(move |line| (text, line));
    for (text, line) in texts.into_iter().flat_map(lines) {
        let folded = fold(line);
        let score = words.iter().filter(|word| folded.contains(**word)).count();
        if score > best_score {
            (best, best_score) = (Some((text, line)), score);
        }
        if score == words.len() {
            break;
        }
    }
    best
}

/// Where the first match begins. Folding changes lengths, so its place is found by bisection.
fn first_match(line: &str, words: &[&str]) -> usize {
    let folded = fold(line);
    let found = words.iter().filter_map(|word| folded.find(word)).min();
    let starts: Vec<usize> = line.char_indices().map(|(start, _)| start).collect();
    let before = starts.partition_point(|start| Some(fold(&line[..*start]).len()) <= found);
    starts.get(before.saturating_sub(1)).copied().unwrap_or(0)
}

/// The earliest word within reach of the match, or else a place inside a long path or sentence.
fn start_near(line: &str, found: usize) -> usize {
    let Some((reach, _)) = line[..found].char_indices().rev().nth(LEAD) else {
        return 0;
    };
    let lead = &line[reach..found];
    let boundary = lead.find(' ').or_else(|| lead.find('/'));
    boundary.map_or(reach, |boundary| reach + boundary + 1)
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    fn line(text: &str, word: &str) -> String {
        best_line(&[text.to_owned()], &[word]).unwrap()
    }

    #[test]
    fn starts_at_a_word_shortly_before_the_match() {
        assert_eq!(line("Fix the  login\tpage", "login"), "Fix the login page");
        assert_eq!(
            line(
                "The redirect works on the desktop, but not in Safari",
                "safari"
            ),
            "…the desktop, but not in Safari"
        );
    }

    #[test]
    fn keeps_a_match_that_lies_deep_in_a_long_word() {
        let decomposed: String = "띄어쓰기없는문장".nfd().collect();
        for lead in ["packages/web/", "띄어쓰기없는문장", &decomposed, "ẞİ", "🚀"] {
            let found = line(
                &format!("{}Needle{}", lead.repeat(90), "x".repeat(300)),
                "needle",
            );
            let (before, _) = found.split_once("Needle").expect(lead);
            assert!(
                before.starts_with('…') && before.chars().count() <= LEAD + 2,
                "{found}"
            );
        }
    }
}
