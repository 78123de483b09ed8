//! What one clause does in a prompt.

use super::lexicon::*;
use super::terms::{LONGEST_TOPIC, Term, any, topics, unknowns};
use super::{english, korean, mentions};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    match asked {
        Some(_) if any(clause, LATER) && !any(clause, AGENT) => return Role::Refusal,
        Some(role) => return role,
        None => {}
    }
    if any(clause, RESTART) || is_korean && clause[0].is(LATER) && !any(clause, TASK | PREPARE) {
        return Role::Refusal;
    }
    if clause.iter().all(is_courtesy) {
        return Role::Courtesy;
    }
    let mood = Mood::of(clause, is_korean);
    let is_statement = !mood.asks && !mood.orders;
    let names_agent = any(clause, AGENT | OTHER);
    if asks_where_things_stand(clause, &mood) {
        Role::Orientation
    } else if !is_statement && mentions::earlier_work(clause, mood.asks) {
        Role::Look
    } else if mood.verb & CONDITION != 0 {
        Role::Condition
    } else if is_statement && names_agent && any(clause, UNFINISHED) {
        Role::Background
    } else if is_statement && is_reason(clause, names_agent) {
        Role::Reason
    } else if mentions::earlier_work(clause, false) {
        Role::Report
    } else if mood.verb & (PREPARE | LOOK | NEGATION | LIMITER) != 0 {
        Role::Preparation
    } else if is_statement {
        Role::Remark
    } else {
        Role::Task
    }
}

struct Mood {
    /// The classes of the term that sets it: the first in English, and the last in Korean.
    verb: Classes,
    /// A question, or a wish to be shown or told something.
    asks: bool,
    orders: bool,
}

impl Mood {
    fn of(clause: &[Term], is_korean: bool) -> Self {
        let verb = if is_korean {
            let is_ending = |term: &&Term| {
                term.is(REQUEST | LINK | ENDING | DO | LEAD | PARTICLE) && !term.is(LOOK)
            };
            clause.iter().rev().find(|term| !is_ending(term))
        } else {
            // "Claude did" is no question, though "did" opens one.
            let has_subject = |verb: &&Term| clause[0].is(AGENT) && verb.is(DID | STOPPED | FINITE);
            let verb = clause.iter().find(|term| !term.is(LEAD | JOINER | AGENT));
            verb.filter(|verb| !has_subject(verb))
        };
        let verb = verb.map_or(0, |verb| verb.classes);
        let is_order = verb & (TASK | PREPARE) != 0;
        Self {
            verb,
            asks: verb & (QUESTION | LOOK) != 0
                || verb & (ORIENT | THING) == ORIENT
                || is_korean && any(clause, QUESTION),
            orders: match is_korean {
                true => {
                    verb & DID == 0 && (is_order || any(clause, REQUEST) && verb & STOPPED == 0)
                }
                false => is_order,
            },
        }
    }
}

fn asks_where_things_stand(clause: &[Term], mood: &Mood) -> bool {
    // "Where are we with the migration?" may name the work; "the status code" is something else.
    let names_work = mood.asks && any(clause, JOB | WORK) && !any(clause, THING);
    let named = clause
        .iter()
        .filter(|term| term.is_topic() && !term.is(ORIENT));
    let has_phrase = any(clause, ORIENT)
        && mood.verb & (TASK | PREPARE) == 0
        && named.count() <= if names_work { LONGEST_TOPIC } else { 0 };
    has_phrase || mood.asks && any(clause, UNFINISHED | REST) && topics(clause) == 0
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
