//! Groups terms into clauses, also where the writer used no punctuation.

use super::lexicon::*;
use super::morphemes::is_past_statement;
use super::terms::{Gap, Term, any};

/// Verbs that can ask for work to go on.
pub const GO_ON_VERBS: Classes = GO_ON | FINISH | LOOSE | ASSENT;

pub fn split<'a, 'b>(text: &str, terms: &'b [Term<'a>]) -> Vec<&'b [Term<'a>]> {
    let mut clauses = Vec::new();
    let mut start = 0;
    for end in 1..=terms.len() {
        let (clause, rest) = (&terms[start..end], &terms[end..]);
        let last = &terms[end - 1];
        let ends = rest.is_empty()
            || last.gap >= Gap::Comma
            || last.gap == Gap::Space && last.is_korean() && ends_korean(text, clause, &rest[0])
            || last.is(REQUEST) && rest[0].is(AGENT | JOINER | TASK | PREPARE | QUOTA)
            || last.gap == Gap::Space && starts_another(clause, rest);
        if ends {
            clauses.push(clause);
            start = end;
        }
    }
    clauses
}

/// Korean marks the end of a clause on its verb.
fn ends_korean(text: &str, clause: &[Term], next: &Term) -> bool {
    let last = &clause[clause.len() - 1];
    let word = text[..last.span.end].rsplit(' ').next().unwrap_or_default();
    let is_closed = last.is(REQUEST | LINK | CONDITION)
        || last.is(DO) && last.is(ATTACHED)
        || is_past_statement(word)
        || last.is(STOPPED | QUOTA) && next.is(GO_ON_VERBS | ONWARD | STILL);
    let is_auxiliary = next.is_korean() && next.is(REQUEST | NEGATION) && !next.is(FILLER);
    is_closed && !is_auxiliary
}

fn starts_another(clause: &[Term], rest: &[Term]) -> bool {
    let (last, next) = (&clause[clause.len() - 1], &rest[0]);
    if clause.iter().all(|term| term.is(LEAD | JOINER)) {
        return false;
    }
    if next.is(JOINER) {
        // "the login and signup pages" is one phrase.
        let is_noun = |term: &Term| term.is_topic() && !term.is(TASK | PREPARE | LOOK | STOPPED);
        let joins_nouns = last.is_topic()
            && rest.get(1).is_some_and(is_noun)
            && !rest.get(2).is_some_and(|term| term.is(DETERMINER));
        return !(joins_nouns && next.is(FILLER));
    }
    if next.is_korean() {
        return false;
    }
    let verb = clause.iter().find(|term| !term.is(LEAD | JOINER));
    if verb.is_some_and(|verb| verb.is(GO_ON_VERBS)) {
        return next.is(LIMITER | NEGATION);
    }
    let asks = rest.iter().find(|term| !term.is(LEAD));
    let follows_reason = any(clause, STOPPED | QUOTA) && !any(clause, TASK | QUESTION | CONDITION);
    asks.is_some_and(|term| term.is(GO_ON_VERBS))
        && !last.is(NEGATION | FINITE | DETERMINER)
        && (next.is(ASK) || follows_reason && !last.text.eq_ignore_ascii_case("to"))
}
