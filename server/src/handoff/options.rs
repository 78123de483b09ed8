//! Replies such as "let's do 2" and "B로 하자", which pick one of the options that the agent listed.

use std::ops::Range;

use super::layout::Passage;
use super::passage::Sentence;
use crate::text::cues::{self, sentence};
use crate::text::{paste, prompt};

/// A longer request is no mere pick.
const MAX_PICKING_CHARS: usize = 200;
/// How many sentences after an option's first still explain it.
const EXPLAINING: usize = 2;
/// A request of at most this many words that picks an option asks for nothing else.
const MERE_PICK_WORDS: usize = 8;

/// The digits and letters that stand alone in a request, in lower case.
fn picked_in(request: &str) -> Vec<char> {
    let request = paste::typed(request);
    if request.chars().count() > MAX_PICKING_CHARS {
        return Vec::new();
    }
    let request = prompt::without_refused(&request);
    // A Korean particle follows a label with no space, so it ends a word too.
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "'’/_-#".contains(letter);
    let words = request.split(|letter: char| !is_in_word(letter));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let label = |(place, word): (usize, &&str)| {
        let is_named = place > 0 && cues::has(words[place - 1], cues::OPTION);
        match word.as_bytes() {
            // Otherwise it is the article.
            b"a" if !is_named && place + 1 < words.len() => None,
            b"A" if place == 0 && words.len() > 2 => None,
            [label @ (b'1'..=b'9' | b'a'..=b'e' | b'A'..=b'E')] => {
                Some(label.to_ascii_lowercase().into())
            }
            _ => None,
        }
    };
    words.iter().enumerate().filter_map(label).collect()
}

pub(super) fn may_pick(request: &str) -> bool {
    !picked_in(request).is_empty()
}

pub(super) fn only_picks(request: &str, answer: &str) -> bool {
    if request.split_whitespace().nth(MERE_PICK_WORDS).is_some() {
        return false;
    }
    let (picked, mut labels) = (picked_in(request), answer.lines().filter_map(label_of));
    labels.any(|label| picked.contains(&label))
}

/// Each option of the list that a request picks from, with whether it is picked.
fn listed(sentences: &[Sentence], request: &str) -> Vec<(Range<usize>, bool)> {
    let picked = picked_in(request);
    if picked.is_empty() {
        return Vec::new();
    }
    let label = |(place, it): (usize, &Sentence)| {
        Some((
            place,
            label_of(&it.text).filter(|_| it.starts_line && it.worth > 0.0)?,
        ))
    };
    let mut labels = Vec::from_iter(sentences.iter().enumerate().filter_map(label));
    // Options that are named as such outrank the numbered steps within them.
    let is_named = |place: usize| {
        sentences[place].classes & cues::OPTION != 0 || sentences[place].text.starts_with('#')
    };
    if labels
        .iter()
        .any(|(place, label)| is_named(*place) && picked.contains(label))
    {
        labels.retain(|(place, _)| is_named(*place));
    }
    // Of several lists, the last is the one that was put to the user.
    let lists = labels.chunk_by(|one, next| one.1 < next.1);
    let list = lists
        .rev()
        .find(|list| list.len() > 1 && list.iter().any(|(_, label)| picked.contains(label)))
        .unwrap_or_default();
    let option = |(index, (start, label)): (usize, &(usize, char))| {
        let end = list
            .get(index + 1)
            .map_or((start + 1 + EXPLAINING).min(sentences.len()), |next| next.0);
        (*start..end, picked.contains(label))
    };
    list.iter().enumerate().map(option).collect()
}

/// Makes the picked options the core of an answer and leaves out the others. Says whether there are any.
pub(super) fn favour(answer: &mut Passage, request: &str) -> bool {
    for (option, is_picked) in listed(&answer.sentences, request) {
        for (place, step) in option.zip(0..) {
            let it = &mut answer.sentences[place];
            match is_picked {
                false => it.worth *= sentence::REJECTED_OPTION,
                true if it.worth > 0.0 && step <= EXPLAINING => {
                    it.worth = it.worth.max(sentence::PICKED_OPTION / (1 + step) as f32);
                    answer.core.extend((step < EXPLAINING).then_some(place));
                }
                true => {}
            }
        }
    }
    !answer.core.is_empty()
}

/// Once the user has picked, the list of options is over.
pub(super) fn drop_if_picked(answer: &mut Passage, request: &str) {
    for place in listed(&answer.sentences, request)
        .into_iter()
        .flat_map(|(option, _)| option)
    {
        answer.sentences[place].classes |= cues::OFFER;
    }
}

/// The `b` of "## Option (b) — …", "**B.** …" or "방법 B: …".
fn label_of(line: &str) -> Option<char> {
    const MARKUP: [char; 5] = ['#', '*', '-', '(', ' '];
    let line = line.trim_start_matches(MARKUP);
    let named = line
        .split_once(' ')
        .filter(|(name, _)| cues::has(name, cues::OPTION))
        .map(|(_, rest)| rest);
    let mut letters = named.unwrap_or(line).trim_start_matches(MARKUP).chars();
    let label = letters.next().filter(char::is_ascii_alphanumeric)?;
    let stands_alone = match letters.next() {
        Some('.' | ')' | ':' | '안' | '번') => {
            !letters.next().is_some_and(|next| next.is_ascii_digit())
        }
        None | Some(' ' | '*') => named.is_some(),
        _ => false,
    };
    stands_alone.then(|| label.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_told_from_a_word() {
        for (request, picked) in [
            ("let's do b then", "b"),
            ("2번으로 해줘", "2"),
            ("B로 하자", "b"),
            ("fix 1 and 3", "13"),
            ("option a please", "a"),
            ("yes, but skip step 3", ""),
            ("anything but 3", ""),
            ("skip 2, 3 and 4", ""),
            ("not 2, do 3", "3"),
            ("3 instead of 2", "3"),
            ("1 but don't do 2", "1"),
            ("2번 말고 3번", "3"),
            ("좋아, 근데 2, 3번은 빼고", ""),
            ("3번은 하지 마", ""),
            ("add a test", ""),
            ("I'd wait for #4", ""),
        ] {
            assert_eq!(String::from_iter(picked_in(request)), picked, "{request}");
        }
        for (line, label) in [
            ("## Option (b) — split it", Some('b')),
            ("**2. Retry** later", Some('2')),
            ("방법 B: 큐를 쓴다", Some('b')),
            ("A cache would do", None),
            ("1.5 s is too long", None),
        ] {
            assert_eq!(label_of(line), label, "{line}");
        }
    }
}
