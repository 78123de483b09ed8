//! What a sentence is about, as the stems of its telling words.

use crate::text::cues::{self, Classes, Key, Word};

/// Words that say how a thing is meant, and not which.
const UNTELLING: Classes = !(cues::OPENS
    | cues::PRACTICE
    | cues::PRODUCT
    | cues::CHORE
    | cues::FINDING
    | cues::PLAN
    | cues::OPTION);
/// What is no subject even of a sentence such as "never delete anything", which has no other.
const EMPTY: Classes = cues::COMMON
    | cues::JOINER
    | cues::PERSON
    | cues::LOCAL
    | cues::ANAPHOR
    | cues::LASTING
    | cues::EVER
    | cues::BAN
    | cues::HABIT
    | cues::TASTE
    | cues::REFUSAL
    | cues::RULES
    | cues::NOD
    | cues::CLOSING
    | cues::SCOPE;
/// A sentence names its subject early, and gives reasons after.
const CORE: usize = 3;
const STEM_LETTERS: usize = 6;
/// The bytes of a Korean, Japanese or Chinese letter.
const WIDE_LETTER: usize = 3;
const PARTICLES: [char; 11] = [
    '은', '는', '이', '가', '을', '를', '도', '에', '로', '만', '의',
];

pub(super) struct Subject(Vec<Key>);

impl Subject {
    pub fn of(words: &[Word<'_>]) -> Self {
        let tries = [UNTELLING, UNTELLING & !cues::VAGUE, EMPTY].into_iter();
        let mut subjects = tries.map(|untelling| Self::without(words, untelling));
        subjects
            .find(|it| !it.is_empty())
            .unwrap_or(Self(Vec::new()))
    }

    fn without(words: &[Word<'_>], untelling: Classes) -> Self {
        let mut stems = Vec::with_capacity(words.len());
        let mut add = |stem: Key| stems.extend((!stems.contains(&stem)).then_some(stem));
        for word in words {
            let is_telling = !word.is(untelling)
                || (word.is(cues::PRACTICE | cues::PLAN)
                    && !word.is(cues::TASK | cues::COMMON | (untelling & cues::VAGUE)));
            for (script, run) in runs(word.text) {
                match script {
                    // These have no spaces, so every two letters may be a word.
                    Script::Ideographs => run
                        .char_indices()
                        .filter_map(|(at, _)| run.get(at..at + 2 * WIDE_LETTER))
                        .filter(|pair| !cues::has(pair, untelling))
                        .for_each(|pair| add(Key::of(pair))),
                    Script::Hiragana => {}
                    _ if run.len() < word.text.len() && cues::has(run, untelling) => {}
                    _ if run.len() == word.text.len() && !is_telling => {}
                    Script::Hangul => add(korean_stem(run)),
                    Script::Other => stem(run).into_iter().for_each(&mut add),
                }
            }
        }
        Self(stems)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Enough for a sentence that takes something back.
    pub fn is_named_by(&self, other: &Self) -> bool {
        self.shared(other) > 0 && (self.0.len() <= 2 * CORE || other.0.len() <= CORE)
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

/// The parts of a word that are in one script each.
fn runs(mut word: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::from_fn(move || {
        let first = script(word.chars().next()?);
        let run;
        (run, word) = word.split_at(word.find(|it| script(it) != first).unwrap_or(word.len()));
        Some((first, run))
    })
}

/// A single letter or digit has none.
fn stem(word: &str) -> Option<Key> {
    word.chars().nth(1)?;
    let word = word.to_lowercase();
    let bare = ["'s", "ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|rest| rest.len() > 2));
    let letters = bare.unwrap_or(&word).chars().take(STEM_LETTERS);
    Some(letters.fold(Key::EMPTY, Key::then_letter))
}

fn korean_stem(word: &str) -> Key {
    let noun = word
        .strip_suffix(PARTICLES)
        .filter(|noun| noun.len() == WIDE_LETTER);
    Key::of(noun.or(word.get(..2 * WIDE_LETTER)).unwrap_or(word))
}
