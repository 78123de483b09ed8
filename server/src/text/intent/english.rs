//! Whether an English clause asks to go on: its verb comes first, and its object decides.

use super::clauses::GO_ON_VERBS;
use super::lexicon::*;
use super::roles::{Certainty, GoOn, Role};
use super::terms::{Gap, LONGEST_TOPIC, Term, any, topics};

pub fn go_on(clause: &[Term]) -> Option<Role> {
    let is_opening = |term: &Term| {
        let changes_mood =
            term.is(DETERMINER | RELATIVE | FINITE | QUESTION | CONDITION | DO | PREPARE);
        term.is(LEAD | JOINER | AGENT | NEGATION) || term.is(FILLER) && !changes_mood
    };
    let at = clause
        .iter()
        .position(|term| term.is(GO_ON_VERBS) || !is_opening(term))?;
    let (verb, object) = (&clause[at], &clause[at + 1..]);
    let does_the_rest = verb.is(DO) && any(object, REST | UNFINISHED) && topics(object) == 0;
    if !verb.is(GO_ON_VERBS) && !does_the_rest && !names_the_place(&clause[at..]) {
        return None;
    }
    if any(&clause[..at], NEGATION) {
        return Some(Role::Refusal);
    }
    Some(Role::GoOn(GoOn {
        certainty: certainty(verb, object)?,
        stands_alone: verb.is(GO_ON) || object.is_empty() && !verb.is(ASSENT | FINISH),
        instruction_from: (topics(object) > LONGEST_TOPIC).then_some(0),
    }))
}

/// "From where it stopped" says it whatever the verb, or with none.
fn names_the_place(clause: &[Term]) -> bool {
    let is_question = clause.iter().any(|term| term.is(FINITE | LOOK | ORIENT));
    let place = clause.iter().position(|term| term.is(PLACE));
    place.is_some_and(|at| {
        let place = &clause[at..];
        at <= 4
            && topics(place) == 0
            && (any(place, UNFINISHED) || any(place, AGENT | OTHER) && any(place, STOPPED))
    }) && !is_question
        && !any(clause, TASK | THING | FOREIGN)
}

fn certainty(verb: &Term, object: &[Term]) -> Option<Certainty> {
    let (Some(first), Some(last)) = (object.first(), object.last()) else {
        return Some(Certainty::Likely);
    };
    // A verb of its own makes a noun of ours: "resume is broken", but not "resume what was left".
    let main = object
        .split(|term| term.is(RELATIVE | AGENT | OTHER | UNFINISHED | CONDITION))
        .next()
        .unwrap_or_default();
    let is_statement = any(main, FINITE);
    let is_noun = first.is(THING | FINITE | INDEFINITE)
        || is_statement && !first.is(FILLER | DETERMINER | LEAD);
    if is_noun && !first.is(UNFINISHED | WORK) {
        return None;
    }
    if any(object, AGENT)
        || any(object, UNFINISHED) && !any(object, FOREIGN)
        || any(object, OTHER) && topics(object) <= 1
    {
        return Some(Certainty::Explicit);
    }
    let points_at_text = any(object, POINTING) && last.gap == Gap::Colon;
    let is_about_work = any(object, WORK | JOB);
    // In "the user settings page" it only qualifies another noun.
    let is_foreign = object.iter().enumerate().any(|(at, term)| {
        term.is(FOREIGN)
            && !object
                .get(at + 1)
                .is_some_and(|next| next.is_topic() && !next.is_literal)
    });
    if points_at_text || is_foreign && !is_about_work {
        return None;
    }
    if topics(object) == 0 {
        return Some(Certainty::Likely);
    }
    // "Resume the upload when the network is back" describes a program.
    if verb.is(ASSENT)
        || any(object, CONDITION) && !any(main, WORK) && topics(object) > topics(main)
    {
        return None;
    }
    let fits_verb =
        any(main, WORK) || !any(object, CONDITION) && (!verb.is(LOOSE) || any(main, JOB | REST));
    // Work that was begun is "the" something, and is named in a few words.
    let is_known_work = if first.is_unknown() {
        topics(object) <= 2
            || any(object, WORK | JOB)
            || first.text.to_ascii_lowercase().ends_with("ing")
    } else {
        verb.is(GO_ON) || topics(object) <= LONGEST_TOPIC && !any(object, INDEFINITE)
    };
    Some(if fits_verb && is_known_work && !is_statement {
        Certainty::Likely
    } else {
        Certainty::Doubtful
    })
}
