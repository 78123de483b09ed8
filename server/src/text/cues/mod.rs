//! Finds the cues of `table.rs` in a text, as whole words.

mod table;

pub use self::table::*;
pub use super::word_table::{Classes, Key};

/// Set on the first word of a clause, and on one that only [`JOINER`]s precede there.
pub const OPENS: Classes = 1 << 63;

const LONGEST_PHRASE: usize = 4;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Of the phrases that it is part of.
    pub classes: Classes,
}

impl Word<'_> {
    pub fn is(self, any: Classes) -> bool {
        self.classes & any != 0
    }

    /// Whether it opens a clause as such a cue. Other scripts mark an order in the word itself.
    pub fn opens_as(self, any: Classes) -> bool {
        self.is(any) && (self.is(OPENS) || !self.text.is_ascii())
    }
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut clause, mut start) = (Vec::with_capacity(text.len() / 4), 0, 0);
    for (at, letter) in text.char_indices().chain([(text.len(), '\n')]) {
        if super::is_letter_or_digit(letter) || matches!(letter, '\'' | '’') {
            continue;
        }
        let word = text[start.min(at)..at].trim_matches(['\'', '’']);
        words.extend((!word.is_empty()).then_some(Word {
            text: word,
            classes: 0,
        }));
        start = at + letter.len_utf8();
        // The dots and dashes of `README.md` and `--force` part no clauses.
        let ends_clause = match letter {
            '.' | ':' => text[start..].starts_with(' '),
            '-' => text[..at].ends_with(' ') && text[start..].starts_with(' '),
            _ => matches!(
                letter,
                ',' | ';' | '(' | ')' | '\n' | '—' | '→' | '、' | '。' | '，'
            ),
        };
        if ends_clause {
            mark_clause(&mut words[clause..]);
            clause = words.len();
        }
    }
    words
}

fn mark_clause(words: &mut [Word<'_>]) {
    let star = Key::of("*");
    for first in 0..words.len() {
        let word = words[first].text;
        mark_phrases(Key::EMPTY, word, &mut words[first..]);
        for (at, letter) in word.char_indices() {
            if !letter.is_ascii() && TABLE.may_start(star.then_letter(letter)) {
                mark_phrases(star, &word[at..], &mut words[first..]);
            }
        }
        if first == 0 || words[first - 1].is(JOINER) {
            words[first].classes |= OPENS;
        }
    }
}

/// `opening` is what counts of the first word.
fn mark_phrases(mut key: Key, opening: &str, words: &mut [Word<'_>]) {
    for last in 0..words.len().min(LONGEST_PHRASE) {
        let (word, mut found) = (if last == 0 { opening } else { words[last].text }, 0);
        let (is_ascii, mut is_open) = (word.is_ascii(), true);
        for letter in word.chars() {
            key = key.then_letter(letter);
            is_open = TABLE.may_start(key);
            if !is_open {
                break;
            } else if !is_ascii {
                found |= TABLE.classes_of(key.then_letter('*'));
            }
        }
        found |= if is_open { TABLE.classes_of(key) } else { 0 };
        for word in &mut words[..=last] {
            word.classes |= found;
        }
        if !is_open {
            break;
        }
    }
}

/// The classes of all these words.
pub fn among(words: &[Word<'_>]) -> Classes {
    words.iter().fold(0, |all, word| all | word.classes)
}

pub fn has(text: &str, any: Classes) -> bool {
    among(&words(text)) & any != 0
}

/// Whether every word is a cue of one of these classes.
pub fn is_all(text: &str, any: Classes) -> bool {
    words(text).iter().all(|word| word.is(any))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_a_whole_word_in_any_spelling() {
        for text in ["Don’t", "DO NOT", "dont", "건드리지 마.", "쓰지말고"] {
            assert!(has(text, BAN), "{text}");
        }
        for text in ["donut", "I do. Not you", "마지막"] {
            assert!(!has(text, BAN), "{text}");
        }
    }
}
