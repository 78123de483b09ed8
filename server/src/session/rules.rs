//! The standing rules among what the user typed. Relay does not understand them, so each comes with
//! the later sentences that may have lifted or changed it.

mod strength;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use app::Timestamp;
use app::story::{Entry, EntryKind};
use uuid::Uuid;

use self::subject::Subject;
use crate::text::cues::{self, Classes, rule};
use crate::text::{clip, paste, rule_prompt, sentences};

const ID_LENGTH: usize = 8;
/// Of later sentences that plainly change a rule, and of those that only touch its subject.
const MAX_CHANGES: usize = 3;
const MAX_MENTIONS: usize = 2;
const MAX_ITEM_CHARS: usize = 160;
/// For how many more of the user's turns "don't commit yet" is taken to hold.
const TEMPORARY_TURNS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub id: String,
    pub text: String,
    /// The ID of the entry that has it.
    pub entry: String,
    pub at: Timestamp,
    /// How sure it is that this is a rule. See [`rule::LIKELY`].
    pub strength: f32,
    /// Oldest first.
    pub later: Vec<Later>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Later {
    pub text: String,
    pub entry: String,
}

/// The same for a sentence in any case, spacing and punctuation, on every machine. Other signs count,
/// since "never use ==" is not "never use !=".
pub fn id_of(text: &str) -> String {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_end_matches(['.', ',', '!', '?', ';', ':', '。']));
    let letters = String::from_iter(words).replace(['`', '"', '\'', '’'], "");
    let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, letters.to_lowercase().as_bytes());
    id.simple().to_string()[..ID_LENGTH].to_owned()
}

/// One sentence that the user typed.
struct Typed<'a> {
    text: String,
    entry: &'a Entry,
    /// How many of the user's entries came before.
    turn: usize,
    classes: Classes,
    is_question: bool,
    /// Whether it asks for a piece of work.
    is_order: bool,
    forbids: bool,
    strength: f32,
    subject: Subject,
}

/// Oldest first, as `entries` are. A rule that was said again stands where it was said last.
pub fn find<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Rule> {
    among(&typed(entries))
}

fn among(typed: &[Typed<'_>]) -> Vec<Rule> {
    let mut rules = Vec::<Rule>::new();
    let last_turn = typed.last().map_or(0, |last| last.turn);
    let is_rule = |sentence: &Typed<'_>| {
        let is_over =
            strength::is_temporary(sentence.classes) && sentence.turn + TEMPORARY_TURNS < last_turn;
        sentence.strength >= rule::LIKELY && !sentence.subject.is_empty() && !is_over
    };
    for (index, sentence) in typed.iter().enumerate().filter(|(_, it)| is_rule(it)) {
        let (id, after) = (id_of(&sentence.text), &typed[index + 1..]);
        rules.retain(|known| known.id != id);
        rules.push(Rule {
            id,
            text: sentence.text.clone(),
            entry: sentence.entry.id.clone(),
            at: sentence.entry.at.clone(),
            strength: sentence.strength,
            later: later(
                sentence,
                after,
                after.iter().position(|it| {
                    is_rule(it) && it.turn > sentence.turn && it.classes & cues::BACK_REFERENCE == 0
                }),
            ),
        });
    }
    rules
}

/// The IDs of the entries that have a rule or what may have lifted it, and of those that may change
/// a rule that was given in another session.
pub(super) fn entries_that_matter(entries: &[&Entry]) -> [HashSet<String>; 2] {
    let typed = typed(entries.iter().copied());
    let with_rules = among(&typed).into_iter().flat_map(|rule| {
        let later = rule.later.into_iter().map(|later| later.entry);
        later.chain([rule.entry])
    });
    let lifts = typed.iter().filter(|it| {
        it.classes & (cues::LIFT | cues::BACK_REFERENCE) != 0 || !(it.is_order || it.is_question)
    });
    [
        with_rules.collect(),
        lifts.map(|it| it.entry.id.clone()).collect(),
    ]
}

fn typed<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Typed<'a>> {
    let own_words = |entry: &'a Entry| match entry.kind {
        EntryKind::Request | EntryKind::Goal | EntryKind::Refusal => {
            Some((entry, paste::typed(&entry.text)))
        }
        EntryKind::Choice => Some((entry, entry.text.clone())),
        EntryKind::Plan
        | EntryKind::Answer
        | EntryKind::DeadEnd
        | EntryKind::Narration
        | EntryKind::Recap
        | EntryKind::Commit => None,
    };
    let mut found = Vec::new();
    for (turn, (entry, text)) in entries.into_iter().filter_map(own_words).enumerate() {
        let mut text = text.as_str();
        while let Some((rule, rest)) = rule_prompt::split(text) {
            let rule = Typed::new(clip::one_line(rule, usize::MAX), entry, turn);
            found.push(Typed {
                strength: rule::LASTING,
                ..rule
            });
            text = rest;
        }
        // What "Rules:" or "Never do these:" says holds for each item of its list.
        let mut lead: Option<&str> = None;
        for sentence in sentences::of(text) {
            let item = sentence.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let item = ["- ", "* ", "• ", ". ", ") "]
                .iter()
                .find_map(|mark| item.strip_prefix(mark));
            if item.is_none() {
                lead = Some(sentence).filter(|it| leads_rules(it));
            }
            let text = match (lead, item) {
                (Some(_), None) => continue,
                (Some(lead), Some(item))
                    if !cues::has(lead, cues::RULES) && lead.chars().count() <= MAX_ITEM_CHARS =>
                {
                    format!("{lead} {item}")
                }
                (_, item) => item.unwrap_or(sentence).to_owned(),
            };
            let mut sentence = Typed::new(text, entry, turn);
            if lead.is_some() {
                sentence.strength = sentence.strength.max(rule::LASTING);
            } else if sentence.text.ends_with(':') {
                sentence.strength = 0.0;
            } else if sentence.strength >= rule::LIKELY
                && (sentence.subject.is_empty() || sentence.classes & cues::ANAPHOR != 0)
                && let Some(meant) = found.pop_if(|it: &mut Typed<'_>| it.turn == turn)
            {
                // "Do that every time" is a rule only with the sentence before it.
                sentence = Typed {
                    strength: sentence.strength.max(meant.strength),
                    ..Typed::new(format!("{} {}", meant.text, sentence.text), entry, turn)
                };
            }
            found.push(sentence);
        }
    }
    found
}

fn leads_rules(line: &str) -> bool {
    let orders = || {
        let words = cues::words(line);
        let is_order = |it: &cues::Word<'_>| {
            it.opens_as(cues::BAN | cues::EVER) || it.is(cues::LASTING | cues::EACH)
        };
        words.iter().any(is_order) && strength::of(line, &words) >= rule::CERTAIN
    };
    line.ends_with(':') && (cues::has(line, cues::RULES) || orders())
}

impl<'a> Typed<'a> {
    fn new(text: String, entry: &'a Entry, turn: usize) -> Self {
        // Of a choice, only the answer is the user's.
        let own = match entry.kind {
            EntryKind::Choice => text.split_once(" → ").map_or("", |(_, answer)| answer),
            _ => &text,
        };
        let (words, is_question) = (cues::words(own), own.ends_with(['?', '？']));
        let refusal = if entry.kind == EntryKind::Refusal {
            rule::IN_REFUSAL
        } else {
            0.0
        };
        Self {
            entry,
            turn,
            classes: cues::among(&words),
            is_question,
            is_order: words.iter().any(|word| word.opens_as(cues::TASK)),
            forbids: words
                .iter()
                .any(|word| word.is(cues::BAN) || word.text.eq_ignore_ascii_case("never"))
                || cues::among(&words) & (cues::MANNER | cues::CONTRAST)
                    == cues::MANNER | cues::CONTRAST,
            strength: strength::of(own, &words) + refusal,
            subject: match own.is_empty() || own.len() == text.len() {
                true => Subject::of(&words),
                false => Subject::of(&cues::words(&text)),
            },
            text,
        }
    }
}

/// `next_rule` is the place in `after` from which "scratch that" would mean another rule.
fn later(rule: &Typed<'_>, after: &[Typed<'_>], next_rule: Option<usize>) -> Vec<Later> {
    const CHANGE: Classes = cues::LIFT | cues::BAN | cues::EVER | cues::LASTING | cues::TASTE;
    let (mut changes, mut statements, mut orders) = (Vec::new(), Vec::new(), Vec::new());
    for (index, sentence) in after.iter().enumerate() {
        let refers_back = sentence.classes & cues::BACK_REFERENCE != 0
            && next_rule.is_none_or(|next| index < next)
            && (sentence.turn <= rule.turn + 1 || sentence.classes & cues::RULES != 0);
        let lifts = sentence.classes & cues::LIFT != 0 && sentence.turn > rule.turn;
        // "That was too strict. It is fine in tests."
        let goes_on = |kept: &[usize]| {
            kept.last()
                .is_some_and(|last| last + 1 == index && after[*last].turn == sentence.turn)
        };
        if refers_back
            || (lifts && sentence.classes & cues::RULES != 0)
            || (lifts && (goes_on(&changes) || goes_on(&statements)))
            || (lifts && !sentence.is_question && rule.subject.is_named_by(&sentence.subject))
            || (sentence.classes & CHANGE != 0
                && (sentence.is_order || !sentence.is_question)
                && rule.subject.is_touched_by(&sentence.subject))
        {
            changes.push(index);
        } else if !sentence.is_question
            && sentence.turn > rule.turn
            && rule.subject.is_shared_with(&sentence.subject)
        {
            if sentence.is_order {
                &mut orders
            } else {
                &mut statements
            }
            .push(index);
        }
    }
    let latest = |indices: Vec<usize>, count: usize| indices.into_iter().rev().take(count);
    // A request that needs the forbidden thing is an exception. Many are only the work's own subject.
    let exceptions = if orders.len() <= MAX_MENTIONS && rule.forbids {
        MAX_MENTIONS.saturating_sub(statements.len())
    } else {
        0
    };
    let mut kept = Vec::from_iter(
        latest(changes, MAX_CHANGES)
            .chain(latest(statements, MAX_MENTIONS))
            .chain(latest(orders, exceptions)),
    );
    kept.sort_unstable();
    let later = |index: usize| Later {
        text: after[index].text.clone(),
        entry: after[index].entry.id.clone(),
    };
    kept.into_iter().map(later).collect()
}
