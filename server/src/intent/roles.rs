//! What one clause does in a prompt.

use super::clauses::GO_ON_VERBS;
use super::lexicon::*;
use super::terms::{Gap, Term, any, topics, unknowns};
use super::{english, korean};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// "ok", "thanks", "hey codex".
    Courtesy,
    /// "Claude hit its limit".
    Reason,
    /// "Claude was working on the parser".
    Background,
    /// "Codex found three bugs".
    Report,
    /// "where were we?"
    Orientation,
    /// "review what Claude did".
    Look,
    GoOn(GoOn),
    /// "don't continue", "start over".
    Refusal,
    /// "if a row is empty".
    Condition,
    /// "pull first", "use pnpm": an order that may come ahead of going on.
    Preparation,
    /// Any other order or question.
    Task,
    Remark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GoOn {
    pub certainty: Certainty,
    /// Whether the verb means going on whatever was said before it, as "finish it" does not.
    pub stands_alone: bool,
    /// The term at which an instruction begins inside the clause.
    pub instruction_from: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// "resume the import": it may as well be about the user's program.
    Doubtful,
    Likely,
    /// It speaks of an agent or of work that was left.
    Explicit,
}

pub fn of(clause: &[Term]) -> Role {
    let is_korean = clause.iter().any(Term::is_korean);
    let asked = if is_korean {
        korean::go_on(clause)
    } else {
        english::go_on(clause)
    };
    if let Some(role) = asked {
        return role;
    }
    if any(clause, RESTART) {
        return Role::Refusal;
    }
    if clause.iter().all(is_courtesy) {
        return Role::Courtesy;
    }
    // The verb that gives a clause its mood comes first in English and last in Korean.
    let verb = if is_korean {
        let is_ending = |term: &&Term| {
            term.is(REQUEST | LINK | ENDING | DO | LEAD | PARTICLE) && !term.is(LOOK)
        };
        clause.iter().rev().find(|term| !is_ending(term))
    } else {
        clause.iter().find(|term| !term.is(LEAD | JOINER | AGENT))
    };
    let has_subject = !is_korean
        && clause[0].is(AGENT)
        && verb.is_some_and(|verb| verb.is(DID | STOPPED | FINITE));
    let mood = verb.filter(|_| !has_subject).map_or(0, |verb| verb.classes);
    let asks = mood & (QUESTION | LOOK) != 0 || is_korean && any(clause, QUESTION);
    let orders = mood & (TASK | PREPARE) != 0 && !(is_korean && mood & DID != 0)
        || is_korean && any(clause, REQUEST) && mood & (STOPPED | DID) == 0;
    let names_agent = any(clause, AGENT | OTHER);

    let is_topic = |term: &&Term| term.is_topic() && !term.is(ORIENT);
    // "status" alone asks where things stand; "the status code" does not.
    let most_topics = match clause.iter().find(|term| term.is(ORIENT)) {
        Some(phrase) if asks && !phrase.is(THING) && !any(clause, THING) => 2,
        _ => 0,
    };
    if any(clause, ORIENT)
        && clause.iter().filter(is_topic).count() <= most_topics
        && mood & (TASK | PREPARE) == 0
        || asks && any(clause, UNFINISHED | REST) && topics(clause) == 0
    {
        Role::Orientation
    } else if speaks_of_earlier_work(clause, asks) && (asks || orders) {
        Role::Look
    } else if mood & CONDITION != 0 {
        Role::Condition
    } else if !asks && !orders && names_agent && any(clause, UNFINISHED) {
        Role::Background
    } else if !asks && !orders && is_reason(clause, names_agent) {
        Role::Reason
    } else if speaks_of_earlier_work(clause, false) {
        Role::Report
    } else if mood & (PREPARE | LOOK | NEGATION | LIMITER) != 0 {
        Role::Preparation
    } else if asks || orders {
        Role::Task
    } else {
        Role::Remark
    }
}

/// Whether a clause asks for something and does not say what.
pub fn is_plea(clause: &[Term]) -> bool {
    any(clause, PLEA)
        && clause.iter().all(|term| {
            term.is(PLEA | LEAD | JOINER | FILLER | WORK | REQUEST | PARTICLE) && !term.is(QUESTION)
        })
}

fn is_courtesy(term: &Term) -> bool {
    let is_bare_verb = term.is_korean() && term.is(DO | REQUEST | PARTICLE | LINK | FILLER);
    term.is(LEAD | JOINER | AGENT) || is_bare_verb && !term.is(LOOK)
}

fn is_reason(clause: &[Term], names_agent: bool) -> bool {
    let most_unknown = match (names_agent, any(clause, QUOTA)) {
        (true, _) => 3,
        (false, true) => 1,
        (false, false) => 0,
    };
    any(clause, STOPPED | QUOTA) && unknowns(clause) <= most_unknown
}

/// "what Claude did", "Codex's changes", "the findings from the last session".
fn speaks_of_earlier_work(clause: &[Term], asks: bool) -> bool {
    let is_near = |terms: &mut dyn Iterator<Item = &Term>, classes: Classes, skips: usize| {
        let mut skipped = 0;
        for term in terms {
            if term.is(classes) {
                return true;
            }
            skipped += usize::from(!term.is(FILLER | LEAD | PARTICLE | FINITE | WORK | LINK));
            if skipped > skips {
                break;
            }
        }
        false
    };
    clause.iter().enumerate().any(|(at, who)| {
        if !who.is(AGENT | OTHER) || is_taker(clause, at) {
            return false;
        }
        let (before, after) = (&clause[..at], &clause[at + 1..]);
        let is_owner = who.ends_in_s() || after.first().is_some_and(Term::is_korean);
        let is_source = before
            .iter()
            .rfind(|term| !term.is(DETERMINER))
            .is_some_and(|term| term.is(FILLER));
        // "What did Claude change?" has its past tense ahead of the name.
        let is_asked_about = asks
            && before
                .iter()
                .rev()
                .take(2)
                .any(|term| term.is(DID) && term.is(FINITE));
        is_near(
            &mut after.iter(),
            DID | UNFINISHED,
            usize::from(is_owner) * 2,
        ) || is_near(&mut after.iter(), PRODUCT, usize::from(is_owner))
            && (is_owner && asks || who.ends_in_s() || topics(clause) <= 1)
            || is_source
                && is_near(&mut before.iter().rev(), PRODUCT | DID, 0)
                && unknowns(after) == 0
            || is_asked_about
            || asks && who.is(OTHER) && unknowns(clause) == 0 && !any(clause, THING)
            || asks && any(after, STOPPED) && topics(clause) == 0
    })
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
