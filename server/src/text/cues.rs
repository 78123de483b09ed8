//! Finds the cue words of `cues.txt` in a text.

use super::word_table::{Classes, Key, Table, classes};

// The list says what each class means.
classes! {
    GO_AHEAD NOD
}

static TABLE: Table<4096> = Table::EMPTY.with(CLASS_NAMES, include_str!("cues.txt"), None);

const LONGEST_PHRASE: usize = 4;

/// Each word of a text, with the classes of the phrases that it is part of.
pub fn words(text: &str) -> Vec<(&str, Classes)> {
    let is_break = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '\'' | '’');
    let words = text
        .split(is_break)
        .map(|word| word.trim_matches(['\'', '’']));
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()).map(|word| (word, 0)));
    for first in 0..words.len() {
        let word = words[first].0;
        mark_phrases(Key::EMPTY, word, &mut words[first..]);
        // Korean joins endings and particles to its words, so a cue may be marked as a part of one.
        for (at, _) in word.char_indices().filter(|(_, letter)| !letter.is_ascii()) {
            mark_phrases(Key::of("*"), &word[at..], &mut words[first..]);
        }
    }
    words
}

/// `opening` is what counts of the first word.
fn mark_phrases(mut key: Key, opening: &str, words: &mut [(&str, Classes)]) {
    for last in 0..words.len().min(LONGEST_PHRASE) {
        let (word, mut found) = (if last == 0 { opening } else { words[last].0 }, 0);
        if word.is_ascii() {
            key = key.then(word);
        } else {
            for letter in word.split_inclusive(|_| true) {
                key = key.then(letter);
                found |= TABLE.classes_of(key.then("*"));
            }
        }
        found |= TABLE.classes_of(key);
        words[..=last].iter_mut().for_each(|word| word.1 |= found);
    }
}

/// The classes of all the cues in a text.
pub fn of(text: &str) -> Classes {
    words(text).iter().fold(0, |all, (_, found)| all | found)
}

/// Whether every word is a cue of one of these classes.
pub fn is_all(text: &str, classes: Classes) -> bool {
    words(text).iter().all(|(_, found)| found & classes != 0)
}
