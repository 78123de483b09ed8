//! What a sentence is about, as the stems of its telling words.

use crate::text::cues::{self, Classes, Word};

/// Words that say how a thing is meant, and not which.
const UNTELLING: Classes =
    !(cues::OPENS | cues::PRACTICE | cues::CHORE | cues::FINDING | cues::PLAN | cues::OPTION);
/// A sentence names its subject early, and gives reasons after.
const CORE: usize = 3;
const STEM_LETTERS: usize = 6;
const PARTICLES: [char; 11] = [
    '은', '는', '이', '가', '을', '를', '도', '에', '로', '만', '의',
];

pub(super) struct Subject(Vec<String>);

impl Subject {
    pub fn of(words: &[Word<'_>]) -> Self {
        let subject = Self::without(words, UNTELLING);
        if subject.is_empty() {
            Self::without(words, UNTELLING & !cues::VAGUE)
        } else {
            subject
        }
    }

    fn without(words: &[Word<'_>], untelling: Classes) -> Self {
        let mut stems = Vec::new();
        for word in words {
            let is_telling =
                !word.is(untelling) || (word.is(cues::PRACTICE) && !word.is(cues::TASK));
            let letters = Vec::from_iter(word.text.chars());
            for run in letters.chunk_by(|one, next| script(*one) == script(*next)) {
                let text = String::from_iter(run);
                match script(run[0]) {
                    // These have no spaces, so every two letters may be a word.
                    Script::Ideographs => stems.extend(
                        run.windows(2)
                            .map(String::from_iter)
                            .filter(|pair| !cues::has(pair, untelling)),
                    ),
                    Script::Hiragana => {}
                    _ if run.len() < letters.len() && cues::has(&text, untelling) => {}
                    _ if run.len() == letters.len() && !is_telling => {}
                    Script::Hangul => stems.push(korean_stem(run)),
                    Script::Other if run.len() > 1 && run[0].is_alphabetic() => {
                        stems.push(stem(&text))
                    }
                    Script::Other => {}
                }
            }
        }
        let mut distinct = Vec::with_capacity(stems.len());
        for stem in stems {
            if !distinct.contains(&stem) {
                distinct.push(stem);
            }
        }
        Self(distinct)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Enough for a sentence that plainly changes something.
    pub fn is_touched_by(&self, other: &Self) -> bool {
        self.shared(other) >= 2
            || (self.shared_core(other) > 0 && (self.0.len() <= CORE || other.0.len() <= 3 * CORE))
    }

    /// Enough for any sentence.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        let is_brief = self.0.len() <= CORE || other.0.len() <= CORE;
        self.shared_core(other) >= if is_brief { 1 } else { 2 }
    }

    fn shared_core(&self, other: &Self) -> usize {
        self.0
            .iter()
            .take(CORE)
            .filter(|stem| other.0.contains(stem))
            .count()
    }

    fn shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|stem| other.0.contains(stem)).count()
    }
}

#[derive(PartialEq)]
enum Script {
    Hangul,
    Hiragana,
    /// With katakana.
    Ideographs,
    Other,
}

fn script(letter: char) -> Script {
    match letter {
        '가'..='힣' => Script::Hangul,
        'ぁ'..='ゟ' => Script::Hiragana,
        'ァ'..='ヿ' | '一'..='鿿' => Script::Ideographs,
        _ => Script::Other,
    }
}

fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let bare = ["'s", "ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|rest| rest.len() > 2));
    bare.unwrap_or(&word).chars().take(STEM_LETTERS).collect()
}

fn korean_stem(word: &[char]) -> String {
    match word {
        [noun, particle] if PARTICLES.contains(particle) => noun.to_string(),
        _ => word.iter().take(2).collect(),
    }
}
