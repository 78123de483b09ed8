//! How sure it is that a sentence is a standing rule.

use crate::text::cues::{self, Classes, Word, rule};
use crate::text::paste;

/// A longer sentence gathers weak cues by chance.
const LONG_WORDS: usize = 28;

/// `words` are those of the sentence.
pub(super) fn of(sentence: &str, words: &[Word<'_>]) -> f32 {
    if paste::is_error(sentence) {
        return 0.0;
    }
    let (words, is_question) = (
        &as_meant(sentence, words)[..],
        sentence.ends_with(['?', '？']),
    );
    let plain = || {
        words
            .iter()
            .enumerate()
            .filter(|(_, word)| !word.is(cues::REPORT))
    };
    let has = |any: Classes| plain().any(|(_, word)| word.is(any));
    let opens = |any: Classes| plain().any(|(_, word)| word.opens_as(any));
    let before = |at: usize, steps: usize| at.checked_sub(steps).map(|at| words[at]);
    let follows_person = |at: usize| match before(at, 1) {
        // "Be sure to never" is said to someone, and "it causes this to never" is not.
        Some(to) if to.text == "to" => before(at, 2)
            .is_some_and(|it| it.is(cues::PERSON | cues::DEMAND | cues::LASTING | cues::WISH)),
        other => other.is_some_and(|it| it.is(cues::PERSON)),
    };
    let is_addressed = |any: Classes| {
        let is_first = |at: usize| before(at, 1).is_none_or(|it| !it.is(any));
        opens(any) || plain().any(|(at, word)| word.is(any) && is_first(at) && follows_person(at))
    };
    let is_lasting = has(cues::LASTING) || is_addressed(cues::EVER);
    // "Can you always…?" is an order, and other questions are none.
    if is_question && !(is_lasting && opens(cues::TASK)) {
        return 0.0;
    }
    let is_ban = is_addressed(cues::BAN);
    // "We need to rebase" names the next step, and "we need to use pnpm" a way to work.
    let is_direct = plain().any(|(at, word)| {
        let verb = words[at..].iter().find(|it| !it.is(cues::DEMAND));
        word.is(cues::DEMAND)
            && word.text.is_ascii()
            && (word.is(cues::OPENS)
                || before(at, 1).is_some_and(|it| it.text.eq_ignore_ascii_case("you"))
                || (follows_person(at) && verb.is_some_and(|it| it.is(cues::MANNER))))
    });
    // "No, the other one" orders nothing.
    let is_manner = |(at, word): (usize, &Word<'_>)| {
        word.opens_as(cues::MANNER)
            && (!word.text.is_ascii()
                || words.get(at + 1).is_some_and(|next| !next.is(cues::OPENS)))
    };
    let is_manner = plain().any(is_manner);
    // Any long description has enough of the other cues.
    if !(is_lasting
        || is_ban
        || is_manner
        || has(cues::TASTE | cues::HABIT | cues::DEMAND | cues::WISH))
    {
        return 0.0;
    }
    let cues = [
        (is_lasting, rule::LASTING),
        (is_ban, rule::BAN),
        (!is_ban && has(cues::BAN), rule::LOOSE_BAN),
        (has(cues::TASTE), rule::TASTE),
        (is_direct, rule::DIRECT_DEMAND),
        (!is_direct && has(cues::DEMAND), rule::DEMAND),
        (
            has(cues::DEMAND) && words.first().is_some_and(|word| word.is(cues::GENERAL)),
            rule::UNIVERSAL,
        ),
        (has(cues::WISH), rule::WISH),
        (is_manner, rule::MANNER),
        (!is_ban && has(cues::CONTRAST), rule::CONTRAST),
        (has(cues::HABIT), rule::HABIT),
        (!has(cues::HABIT) && has(cues::GENERAL), rule::GENERAL),
        (!has(cues::HABIT) && has(cues::CONDITION), rule::CONDITION),
        (
            !is_lasting
                && !is_ban
                && plain().any(|(_, word)| word.opens_as(cues::TASK) && !word.is(cues::MANNER)),
            rule::ORDER,
        ),
        (has(cues::PRACTICE), rule::PRACTICE),
        (!is_lasting && has(cues::LOCAL), rule::LOCAL),
        (cues::among(words) & cues::REPORT != 0, rule::REPORT),
        (
            !is_lasting && !is_ban && words.len() > LONG_WORDS,
            rule::LONG,
        ),
    ];
    cues.iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, weight)| weight)
        .sum()
}

/// A word in a quotation, in code or in a flag orders nothing, though it may name a way to work.
fn as_meant<'a>(sentence: &str, words: &[Word<'a>]) -> Vec<Word<'a>> {
    let is_quotation = sentence.starts_with('"') && sentence.trim_end_matches('.').ends_with('"');
    let (mut meant, mut end, mut open) = (words.to_vec(), 0, None);
    for word in &mut meant {
        let start = word.text.as_ptr().addr() - sentence.as_ptr().addr();
        for mark in sentence[end..start].chars() {
            if open == Some(mark) {
                open = None;
            } else if open.is_none() && (mark == '`' || (mark == '"' && !is_quotation)) {
                open = Some(mark).filter(|mark| sentence[start..].contains(*mark));
            }
        }
        if open.is_some() || sentence[..start].ends_with("--") {
            word.classes &= cues::PRACTICE;
        }
        end = start + word.text.len();
    }
    meant
}
