//! Splits Korean words into stems, particles and endings, however they are spaced.

use super::lexicon::{self, *};
use super::terms::{Gap, Term};

const LONGEST_MORPHEME: usize = 8;
const ENDINGS: Classes = REQUEST | LINK | ENDING | CONDITION | NEGATION;
const PARTICLES: Classes = PARTICLE | SUBJECT | TAKER;
const VERBS: Classes = GO_ON
    | FINISH
    | LOOSE
    | ASSENT
    | DO
    | TASK
    | PREPARE
    | LOOK
    | DID
    | UNFINISHED
    | STOPPED
    | ORIENT
    | ENDINGS;

/// What a morpheme follows, which decides what it can be: 가 is "go" or the subject's particle.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Nothing,
    Noun,
    Verb,
    /// This many syllables that the lists do not have.
    Unknown(usize),
}

struct Syllable {
    start: usize,
    gap: Gap,
}

struct Splitter<'a, 'b> {
    text: &'a str,
    syllables: Vec<Syllable>,
    /// Where, and after what, the rest of a word is known not to split.
    dead_ends: Vec<[bool; 3]>,
    terms: &'b mut Vec<Term<'a>>,
}

/// Appends the morphemes of Korean words that only spaces part.
pub fn split<'a>(text: &'a str, words: &[Term<'a>], terms: &mut Vec<Term<'a>>) {
    let syllables: Vec<Syllable> = words
        .iter()
        .flat_map(|word| {
            word.span.clone().step_by(3).map(|start| Syllable {
                start,
                gap: if start + 3 == word.span.end {
                    word.gap.max(Gap::Space)
                } else {
                    Gap::None
                },
            })
        })
        .collect();
    let is_attached = terms.last().is_some_and(|last| last.gap == Gap::None);
    let mut after = if is_attached {
        After::Noun
    } else {
        After::Nothing
    };
    let mut splitter = Splitter {
        text,
        dead_ends: vec![[false; 3]; syllables.len()],
        syllables,
        terms,
    };
    let mut at = 0;
    while at < splitter.syllables.len() {
        (at, after) = splitter.step(at, after);
    }
}

impl<'a> Splitter<'a, '_> {
    /// Takes the rest of a word if all of it is known, else a long stem, else one syllable.
    fn step(&mut self, at: usize, after: After) -> (usize, After) {
        if let Some(end) = self.rest_of_word(at, after) {
            return (end, After::Nothing);
        }
        let stem = self
            .morphemes(at, after)
            .find(|(end, _, classes)| end - at > 1 && classes & (ENDINGS | PARTICLES) == 0);
        if let Some((end, key, classes)) = stem {
            self.push(at, end, key, classes);
            return (end, what_follows(classes));
        }
        let length = match (after, self.terms.last_mut()) {
            (After::Unknown(length), Some(unknown)) => {
                unknown.span.end += 3;
                unknown.text = &self.text[unknown.span.clone()];
                unknown.gap = self.syllables[at].gap;
                length + 1
            }
            _ => {
                self.push(at, at + 1, Key::EMPTY, 0);
                1
            }
        };
        match self.syllables[at].gap {
            Gap::None => (at + 1, After::Unknown(length)),
            _ => (at + 1, After::Nothing),
        }
    }

    fn rest_of_word(&mut self, at: usize, after: After) -> Option<usize> {
        let state = [After::Nothing, After::Noun, After::Verb]
            .iter()
            .position(|known| *known == after);
        if state.is_some_and(|state| self.dead_ends[at][state]) {
            return None;
        }
        for (end, key, classes) in self.morphemes(at, after) {
            self.push(at, end, key, classes);
            if self.syllables[end - 1].gap != Gap::None {
                return Some(end);
            }
            if let Some(end) = self.rest_of_word(end, what_follows(classes)) {
                return Some(end);
            }
            self.terms.pop();
        }
        if let Some(state) = state {
            self.dead_ends[at][state] = true;
        }
        None
    }

    /// The morphemes that can start at a syllable, longest first, each with its end.
    fn morphemes(
        &self,
        at: usize,
        after: After,
    ) -> impl Iterator<Item = (usize, Key, Classes)> + use<> {
        let mut found = [(0, Key::EMPTY, 0); LONGEST_MORPHEME];
        let mut key = Key::EMPTY;
        for (index, syllable) in self.syllables[at..].iter().take(found.len()).enumerate() {
            key = key.then(&self.text[syllable.start..][..3]);
            if !key.may_start() {
                break;
            }
            found[index] = (
                at + index + 1,
                key,
                fitting(key.classes(), index + 1, after),
            );
            // A listed phrase may hold a space, but none starts in the middle of a word.
            if syllable.gap != Gap::None && after != After::Nothing {
                break;
            }
        }
        found.into_iter().rev().filter(|found| found.2 != 0)
    }

    fn push(&mut self, at: usize, end: usize, key: Key, classes: Classes) {
        let last = &self.syllables[end - 1];
        let span = self.syllables[at].start..last.start + 3;
        self.terms.push(Term {
            text: &self.text[span.clone()],
            span,
            classes,
            agent: (classes & AGENT != 0)
                .then(|| lexicon::spelled_agent(key))
                .flatten(),
            gap: last.gap,
            is_literal: false,
        });
    }
}

/// Those of a morpheme's classes that it can have in its place.
fn fitting(classes: Classes, syllables: usize, after: After) -> Classes {
    let is_particle = classes & PARTICLE != 0;
    match after {
        After::Nothing if classes & (REQUEST | NEGATION) != 0 => classes & !PARTICLES,
        After::Nothing => classes & !(PARTICLES | LINK | ENDING | ATTACHED),
        After::Verb if classes & ENDINGS != 0 => classes & (ENDINGS | UNFINISHED),
        After::Unknown(1) if syllables == 1 => 0,
        _ if is_particle => classes & PARTICLES,
        After::Unknown(_) if syllables == 1 && classes & ATTACHED == 0 => 0,
        After::Noun if syllables == 1 => classes & !(ENDINGS | ATTACHED),
        _ => classes,
    }
}

fn what_follows(classes: Classes) -> After {
    if classes & VERBS != 0 {
        After::Verb
    } else if classes & (ONWARD | STILL) != 0 {
        After::Nothing
    } else {
        After::Noun
    }
}

/// Whether a word is a verb in the past tense that ends its clause, as 걸렸어 does and 했던 does not.
pub fn is_past_statement(word: &str) -> bool {
    const DOUBLE_S: u32 = 20;
    let has_past = word.chars().any(|letter| {
        matches!(letter, '가'..='힣') && (letter as u32 - '가' as u32) % 28 == DOUBLE_S
    });
    has_past && !word.ends_with(['던', '는', '을', '지'])
}
