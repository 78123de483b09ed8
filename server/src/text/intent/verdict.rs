//! What the clauses of a prompt come to together.

use super::Wish;
use super::lexicon::{AGENT, DETERMINER, FINITE, LIMITER, OTHER, PREPARE, TASK};
use super::roles::{self, Certainty, GoOn, Role};
use super::terms::{Gap, LONGEST_TOPIC, Term, any, topics};

/// After this many words about something else, a plain "continue" belongs to that.
const LONGEST_PREFACE: usize = 10;

pub struct Clause<'a> {
    pub terms: &'a [Term<'a>],
    pub role: Role,
}

impl Clause<'_> {
    pub fn gap(&self) -> Gap {
        self.terms[self.terms.len() - 1].gap
    }

    /// Whether it says that there is earlier work.
    pub fn recalls_work(&self) -> bool {
        match self.role {
            Role::Reason => any(self.terms, AGENT | OTHER),
            Role::Background | Role::Report | Role::Orientation | Role::Look => true,
            _ => false,
        }
    }

    /// The terms that ask for something more than going on.
    pub fn added(&self) -> &[Term<'_>] {
        match self.role {
            Role::Courtesy | Role::Reason | Role::Orientation => &[],
            Role::Background if topics(self.terms) <= LONGEST_TOPIC => &[],
            Role::GoOn(go_on) => go_on.instruction_from.map_or(&[], |at| &self.terms[at..]),
            _ => self.terms,
        }
    }
}

/// After "Claude hit its limit", a mere "can you do it?" or "부탁해" asks to take over.
pub fn read_pleas(clauses: &mut [Clause]) {
    let has_stopped = |clause: &Clause| {
        matches!(clause.role, Role::Reason | Role::Background) && clause.recalls_work()
    };
    let Some(reason) = clauses.iter().position(has_stopped) else {
        return;
    };
    for clause in &mut clauses[reason + 1..] {
        if roles::is_plea(clause.terms) {
            clause.role = Role::GoOn(GoOn {
                certainty: Certainty::Likely,
                stands_alone: false,
                instruction_from: None,
            });
        }
    }
}

pub fn kind(clauses: &[Clause]) -> Wish {
    let has = |roles: &[Role]| clauses.iter().any(|clause| roles.contains(&clause.role));
    let asked = clauses
        .iter()
        .enumerate()
        .filter_map(|(at, clause)| match clause.role {
            Role::GoOn(go_on) => Some(weigh(go_on, clauses, at)),
            _ => None,
        })
        .min_by_key(|kind| *kind as u8);
    if asked == Some(Wish::TakeOver) {
        Wish::TakeOver
    } else if has(&[Role::Look]) || has(&[Role::Orientation]) && !has(&[Role::Task]) {
        Wish::Look
    } else if has(&[Role::Refusal]) {
        Wish::OwnTask
    } else if has(&[Role::Report, Role::Background]) && has(&[Role::Task, Role::Preparation]) {
        Wish::Look
    } else if asked == Some(Wish::Unsure) || clauses.iter().any(Clause::recalls_work) {
        Wish::Unsure
    } else {
        Wish::OwnTask
    }
}

/// What the request to go on in the clause `at` comes to, given what is said around it.
fn weigh(go_on: GoOn, clauses: &[Clause], at: usize) -> Wish {
    let (before, clause, after) = (&clauses[..at], &clauses[at], &clauses[at + 1..]);
    let has = |role: Role| before.iter().any(|clause| clause.role == role);
    let is_explicit = go_on.certainty == Certainty::Explicit;
    if is_explicit && any(clause.terms, AGENT | OTHER) {
        return Wish::TakeOver;
    }
    if has(Role::Refusal) && !is_explicit && !go_on.stands_alone {
        return Wish::OwnTask;
    }
    if before.iter().any(Clause::recalls_work) || after.first().is_some_and(Clause::recalls_work) {
        return Wish::TakeOver;
    }
    let is_conditional = before
        .iter()
        .rev()
        .take_while(|clause| clause.gap() != Gap::Sentence)
        .any(|clause| clause.role == Role::Condition && topics(clause.terms) > 0);
    let preface: usize = before.iter().map(|clause| topics(clause.added())).sum();
    if is_conditional {
        return Wish::OwnTask;
    }
    // "Save the position and resume where it left off" is a feature.
    let opens_a_task = has(Role::Task) || preface > LONGEST_PREFACE;
    match (is_explicit, opens_a_task) {
        (true, false) => return Wish::TakeOver,
        (true, true) if before[at - 1].gap() == Gap::Sentence => return Wish::TakeOver,
        (true, true) => return Wish::Unsure,
        (false, true) => return Wish::OwnTask,
        (false, false) => {}
    }
    // "The upload stalls, resume it" and "fix the test, keep going until it passes" stay on
    // the subject that they opened with.
    let is_bare = go_on.stands_alone && topics(clause.terms) == 0;
    let is_subject = after.first().is_some_and(|next| {
        next.terms[0].is(FINITE) && clause.gap() < Gap::Sentence && topics(next.terms) > 0
    });
    let is_limited = after.first().is_some_and(|next| next.terms[0].is(LIMITER));
    // "Skip blank lines and continue" may describe a loop; "skip the slow test" does not.
    let is_rule = before.last().is_some_and(|order| {
        let is_either = |term: &Term| term.is(TASK) && term.is(PREPARE);
        order.terms.iter().any(is_either) && !any(order.terms, DETERMINER) && preface > 0
    });
    if is_rule
        || is_subject
        || go_on.certainty == Certainty::Doubtful
        || preface > 0 && (!is_bare || is_limited)
    {
        return Wish::Unsure;
    }
    Wish::TakeOver
}
