//! What the name of an agent, or "the last session", does in a clause.

use super::clauses::GO_ON_VERBS;
use super::lexicon::*;
use super::terms::{Gap, Term, any, topics, unknowns};

/// Whether a clause speaks of what an agent did or left. `asks` is for a question or a review.
pub fn earlier_work(clause: &[Term], asks: bool) -> bool {
    (0..clause.len())
        .filter(|at| clause[*at].is(AGENT | OTHER) && !is_taker(clause, *at))
        // "a Claude session" is none in particular.
        .filter(|at| *at == 0 || !clause[at - 1].is(INDEFINITE))
        .any(|at| {
            has_done(clause, at) || has_left(clause, at, asks) || asks && is_asked_about(clause, at)
        })
}

/// "what Claude did", 코덱스가 찾은.
fn has_done(clause: &[Term], at: usize) -> bool {
    let between = if is_owner(clause, at) { 2 } else { 0 };
    comes_soon(&clause[at + 1..], DID | UNFINISHED, between)
}

/// "Codex's changes", "the findings from the last session".
fn has_left(clause: &[Term], at: usize, asks: bool) -> bool {
    let (before, after) = (&clause[..at], &clause[at + 1..]);
    let is_owner = is_owner(clause, at);
    let owns = comes_soon(after, PRODUCT, usize::from(is_owner))
        && (is_owner && asks || clause[at].ends_in_s() || topics(clause) <= 1);
    let preposition = before.iter().rfind(|term| !term.is(DETERMINER));
    let is_source = preposition.is_some_and(|term| term.is(FILLER))
        && comes_soon(before.iter().rev(), PRODUCT | DID, 0)
        && unknowns(after) == 0;
    owns || is_source
}

/// "what did Claude change?", "summarize the last session", 클로드 왜 멈췄어?
fn is_asked_about(clause: &[Term], at: usize) -> bool {
    let mut just_before = clause[..at].iter().rev().take(2);
    just_before.any(|term| term.is(DID) && term.is(FINITE))
        || clause[at].is(OTHER) && unknowns(clause) == 0 && !any(clause, THING)
        || any(&clause[at + 1..], STOPPED) && topics(clause) == 0
}

/// Korean marks no owner, so any name may be one.
fn is_owner(clause: &[Term], at: usize) -> bool {
    clause[at].ends_in_s() || clause.get(at + 1).is_some_and(Term::is_korean)
}

/// Whether a term of these classes comes after at most so many words that mean something.
fn comes_soon<'a>(
    terms: impl IntoIterator<Item = &'a Term<'a>>,
    classes: Classes,
    between: usize,
) -> bool {
    const SLIGHT: Classes = FILLER | LEAD | PARTICLE | FINITE | WORK | LINK;
    let weighty = terms
        .into_iter()
        .filter(|term| term.is(classes) || !term.is(SLIGHT));
    weighty.take(between + 1).any(|term| term.is(classes))
}

/// Whether the agent at `at` is the one spoken to, or one that is ruled out.
pub fn is_taker(clause: &[Term], at: usize) -> bool {
    let is_marked = |term: &Term| term.is(TAKER);
    let before = at.checked_sub(1).map(|before| &clause[before]);
    let next = clause.get(at + 1);
    let is_called = clause[..at].iter().all(|term| term.is(LEAD))
        && !clause[at].ends_in_s()
        && match next {
            Some(next) => !next.is_korean() && next.is(ASK | GO_ON_VERBS),
            None => clause[at].gap >= Gap::Comma,
        };
    is_called
        || before.is_some_and(|term| !term.is_korean() && is_marked(term))
        || next.is_some_and(|term| term.is_korean() && is_marked(term))
}
