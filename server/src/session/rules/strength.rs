//! How sure it is that a sentence is a standing rule.

use crate::text::cues::{self, Classes, Word, rule};
use crate::text::paste;

/// A longer sentence gathers weak cues by chance.
const LONG_WORDS: usize = 28;
/// The cues that can make a rule, where the others only lend it weight.
const ORDERING: Classes = cues::LASTING
    | cues::EVER
    | cues::BAN
    | cues::DEMAND
    | cues::TASTE
    | cues::PERMISSION
    | cues::WISH
    | cues::CUSTOM
    | cues::TEAM
    | cues::SCOPE
    | cues::HABIT;

/// `words` are those of the sentence.
pub(super) fn of(sentence: &str, words: &[Word<'_>]) -> f32 {
    if paste::is_error(sentence) {
        return 0.0;
    }
    let words = &as_meant(sentence, words)[..];
    let all = cues::among(words);
    let has = |any: Classes| all & any != 0;
    let before = |at: usize, steps: usize| at.checked_sub(steps).map(|at| words[at]);
    let is_at = |any: Classes, holds: &dyn Fn(usize) -> bool| {
        let begins = |at: usize| words[at].is(any) && before(at, 1).is_none_or(|it| !it.is(any));
        has(any) && (0..words.len()).any(|at| begins(at) && holds(at))
    };
    let is_addressed = |at: usize| match before(at, 1) {
        _ if words[at].opens_as(Classes::MAX) => true,
        // "Be sure to never" is said to someone, and "it causes this to never" is not.
        Some(to) if to.text == "to" => before(at, 2)
            .is_some_and(|it| it.is(cues::PERSON | cues::DEMAND | cues::LASTING | cues::WISH)),
        Some(modal) if modal.is(cues::DEMAND) => before(at, 2).is_none_or(|it| it.is(cues::PERSON)),
        other => other.is_some_and(|it| it.is(cues::PERSON)),
    };
    // "No, the other one" orders nothing.
    let next = |at: usize| words.get(at + 1).filter(|next| !next.is(cues::OPENS));
    let opens_order =
        |at: usize| !words[at].text.is_ascii() || (words[at].is(cues::OPENS) && next(at).is_some());
    let stops_doing =
        |at: usize| opens_order(at) && next(at).is_some_and(|it| it.text.ends_with("ing"));
    let is_ban = is_at(cues::BAN, &is_addressed);
    let is_refusal = is_at(cues::REFUSAL, &opens_order) || is_at(cues::STOP, &stops_doing);
    let is_manner = is_at(cues::MANNER, &opens_order);
    let is_ever = is_at(cues::EVER, &|at| is_manner || is_addressed(at));
    // "Never touch the login page" is a rule whatever it is about. Korean has no word order to tell by.
    let is_outright = has(cues::LASTING)
        || is_at(cues::STOP, &stops_doing)
        || is_at(cues::BAN | cues::EVER, &|at| {
            words[at].text.is_ascii() && is_addressed(at)
        });
    // "Whenever you add a flag, update the manual".
    let is_routine = has(cues::HABIT) && is_at(cues::TASK | cues::MANNER, &opens_order);
    let first = words.first().map_or(0, |word| word.classes);
    // Otherwise "all" means the things at hand.
    let is_general = first & cues::GENERAL != 0
        || (has(cues::GENERAL) && (is_manner || has(cues::CUSTOM | cues::TEAM | cues::PRACTICE)));
    let is_question =
        sentence.ends_with(['?', '？']) || (first & cues::ASKING != 0 && !is_outright);
    let cues = [
        (has(cues::LASTING), rule::LASTING),
        (is_ever && !is_ban, rule::EVER),
        (is_ban, rule::BAN),
        (is_refusal && !is_ban, rule::REFUSAL),
        (has(cues::TASTE), rule::TASTE),
        (has(cues::PERMISSION), rule::PERMISSION),
        (has(cues::WISH), rule::WISH),
        (
            has(cues::WISH | cues::DEMAND) && has(cues::CONDITION),
            rule::CONDITIONAL,
        ),
        (is_manner, rule::MANNER),
        (has(cues::CUSTOM), rule::CUSTOM),
        (has(cues::TEAM), rule::TEAM),
        (has(cues::SCOPE), rule::SCOPE),
        (has(cues::CONTRAST) && !is_ban, rule::CONTRAST),
        (has(cues::HABIT), rule::HABIT),
        (is_general && !has(cues::HABIT), rule::GENERAL),
        (has(cues::EACH) && !has(cues::HABIT), rule::EACH),
        (has(cues::CONDITION) && !has(cues::HABIT), rule::CONDITION),
        (has(cues::PRACTICE), rule::PRACTICE),
        (!(is_manner || is_refusal || has(ORDERING)), rule::PLAIN),
        (has(cues::PRODUCT) && !is_outright, rule::PRODUCT),
        (has(cues::LOCAL) && !is_outright && !is_routine, rule::LOCAL),
        (has(cues::REPORT) && !is_outright, rule::REPORT),
        // "Can you always…?" is an order, and other questions are none.
        (
            is_question && !((is_outright || is_refusal) && first & cues::TASK != 0),
            rule::QUESTION,
        ),
        (words.len() > LONG_WORDS && !is_outright, rule::LONG),
    ];
    cues.iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, weight)| weight)
        .sum()
}

/// Whether it holds only for a while: "don't commit yet".
pub(super) fn is_temporary(classes: Classes) -> bool {
    classes & (cues::TEMPORARY | cues::LASTING | cues::EVER | cues::SCOPE | cues::HABIT)
        == cues::TEMPORARY
}

/// A word in a quotation, in code, in a flag or in a report orders nothing, though it may name a way
/// to work.
fn as_meant<'a>(sentence: &str, words: &[Word<'a>]) -> Vec<Word<'a>> {
    let is_quotation = sentence.starts_with('"') && sentence.trim_end_matches('.').ends_with('"');
    let (mut meant, mut end, mut open) = (words.to_vec(), 0, None);
    for word in &mut meant {
        let start = word.text.as_ptr().addr() - sentence.as_ptr().addr();
        for mark in sentence[end..start].chars() {
            let may_open = match mark {
                '"' => !is_quotation,
                // The apostrophe of "users' names" opens nothing.
                '\'' => sentence[..start].ends_with(mark),
                _ => mark == '`',
            };
            if open == Some(mark) {
                open = None;
            } else if open.is_none() && may_open {
                open = Some(mark).filter(|mark| sentence[start..].contains(*mark));
            }
        }
        if open.is_some() || sentence[..start].ends_with("--") {
            word.classes &= cues::PRACTICE;
        } else if word.is(cues::REPORT) {
            word.classes = cues::REPORT;
        } else if word.is(cues::SCOPE | cues::LASTING | cues::ANAPHOR) {
            word.classes &= !cues::LOCAL;
        }
        end = start + word.text.len();
        // Korean goes on after a closing quote, within the word.
        if open == Some('\'') && !word.text.is_ascii() && word.text.contains('\'') {
            open = None;
        }
    }
    meant
}
