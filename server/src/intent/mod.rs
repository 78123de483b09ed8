//! What a prompt asks for, in English or Korean, by word lists and a little grammar.
//!
//! The opening of a prompt is cut into terms, the terms into clauses, and each clause gets a role.
//! The roles together give the [`Reading`].

mod clauses;
mod english;
mod korean;
mod lexicon;
mod morphemes;
mod roles;
mod terms;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use app::AgentKind;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use lexicon::{AGENT, COMMON, FILLER, JOINER, LEAD, LIMITER, LOOK, OTHER, PREPARE, TASK};
use roles::{Certainty, GoOn, Role};
use terms::{Gap, Term, any, topics};

/// No more of a prompt than this is looked at.
const MOST_BYTES: usize = 1024;
/// After this many words about something else, a plain "continue" belongs to that.
const LONGEST_PREFACE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Go on with earlier work, or finish it.
    TakeOver,
    /// Something about earlier work, without taking it over.
    Look,
    /// It may be a take-over: "resume the import", or only "Claude hit its limit".
    Unsure,
    OwnTask,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub kind: Kind,
    /// The agent whose work is meant; not one that is spoken to.
    pub agent: Option<AgentKind>,
    /// Words that say which work is meant, in lower case and without particles.
    pub topic: Vec<String>,
    /// What the user said beyond asking to go on or where things stand, and beyond the reason.
    /// Unless it is a take-over, that is the whole prompt or nothing.
    pub instruction: Option<String>,
}

struct Clause<'a> {
    terms: &'a [Term<'a>],
    role: Role,
}

impl Clause<'_> {
    fn gap(&self) -> Gap {
        self.terms[self.terms.len() - 1].gap
    }

    /// Whether it says that there is earlier work.
    fn recalls_work(&self) -> bool {
        match self.role {
            Role::Reason => any(self.terms, AGENT | OTHER),
            Role::Background | Role::Report | Role::Orientation | Role::Look => true,
            _ => false,
        }
    }

    /// The terms that ask for something more than going on.
    fn added(&self) -> &[Term<'_>] {
        match self.role {
            Role::Courtesy | Role::Reason | Role::Orientation => &[],
            Role::Background if topics(self.terms) <= english::LONGEST_TOPIC => &[],
            Role::GoOn(go_on) => go_on.instruction_from.map_or(&[], |at| &self.terms[at..]),
            _ => self.terms,
        }
    }
}

pub fn read(prompt: &str) -> Reading {
    let prompt = prompt.trim();
    let (opening, unread) = prompt.split_at(prompt.floor_char_boundary(MOST_BYTES));
    let text: Cow<str> = match is_nfc_quick(opening.chars()) {
        IsNormalized::Yes => opening.into(),
        _ => opening.nfc().collect::<String>().into(),
    };
    let (terms, end) = terms::read(&text);
    let is_whole = end == text.len() && unread.is_empty();
    let mut clauses: Vec<Clause> = clauses::split(&text, &terms)
        .into_iter()
        .map(|terms| Clause {
            terms,
            role: roles::of(terms),
        })
        .collect();
    if let Some(cut_short) = clauses.last_mut().filter(|_| !is_whole) {
        cut_short.role = Role::Remark;
    }

    read_pleas(&mut clauses);

    let kind = kind(&clauses);
    let instruction = if kind == Kind::TakeOver {
        instruction(&text, &clauses, (!is_whole).then_some(unread))
    } else {
        let says_more = kind == Kind::OwnTask
            || clauses
                .iter()
                .any(|clause| matches!(clause.role, Role::GoOn(_)) || !clause.added().is_empty());
        (says_more && !prompt.is_empty()).then(|| prompt.to_owned())
    };
    let about_work = || {
        clauses.iter().filter(move |clause| {
            kind != Kind::OwnTask && (clause.recalls_work() || matches!(clause.role, Role::GoOn(_)))
        })
    };
    // The clause that asks comes first: "Codex is down, continue Claude's work".
    let (reasons, requests): (Vec<&Clause>, Vec<&Clause>) =
        about_work().partition(|clause| clause.role == Role::Reason);
    Reading {
        kind,
        agent: requests
            .iter()
            .chain(&reasons)
            .find_map(|clause| named_agent(clause.terms)),
        topic: topic(&requests),
        instruction,
    }
}

/// After "Claude hit its limit", a mere "can you do it?" or "부탁해" asks to take over.
fn read_pleas(clauses: &mut [Clause]) {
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

fn kind(clauses: &[Clause]) -> Kind {
    let has = |roles: &[Role]| clauses.iter().any(|clause| roles.contains(&clause.role));
    let asked = clauses
        .iter()
        .enumerate()
        .filter_map(|(at, clause)| match clause.role {
            Role::GoOn(go_on) => Some(weigh(go_on, clauses, at)),
            _ => None,
        })
        .min_by_key(|kind| *kind as u8);
    let is_refused = has(&[Role::Refusal]);
    if asked == Some(Kind::TakeOver) {
        Kind::TakeOver
    } else if has(&[Role::Look]) || has(&[Role::Orientation]) && !has(&[Role::Task]) {
        Kind::Look
    } else if is_refused {
        Kind::OwnTask
    } else if has(&[Role::Report, Role::Background]) && has(&[Role::Task, Role::Preparation]) {
        Kind::Look
    } else if asked == Some(Kind::Unsure) || clauses.iter().any(Clause::recalls_work) {
        Kind::Unsure
    } else {
        Kind::OwnTask
    }
}

/// What the request to go on in the clause `at` comes to, given what is said around it.
fn weigh(go_on: GoOn, clauses: &[Clause], at: usize) -> Kind {
    let (before, clause, after) = (&clauses[..at], &clauses[at], &clauses[at + 1..]);
    let has = |role: Role| before.iter().any(|clause| clause.role == role);
    let is_explicit = go_on.certainty == Certainty::Explicit;
    if is_explicit && any(clause.terms, AGENT | OTHER) {
        return Kind::TakeOver;
    }
    if has(Role::Refusal) && !is_explicit && !go_on.stands_alone {
        return Kind::OwnTask;
    }
    if before.iter().any(Clause::recalls_work) || after.first().is_some_and(Clause::recalls_work) {
        return Kind::TakeOver;
    }
    let is_conditional = before
        .iter()
        .rev()
        .take_while(|clause| clause.gap() != Gap::Sentence)
        .any(|clause| clause.role == Role::Condition && topics(clause.terms) > 0);
    let preface: usize = before.iter().map(|clause| topics(clause.added())).sum();
    if is_conditional {
        return Kind::OwnTask;
    }
    // "Save the position and resume where it left off" is a feature.
    let opens_a_task = has(Role::Task) || preface > LONGEST_PREFACE;
    match (is_explicit, opens_a_task) {
        (true, false) => return Kind::TakeOver,
        (true, true) if before[at - 1].gap() == Gap::Sentence => return Kind::TakeOver,
        (true, true) => return Kind::Unsure,
        (false, true) => return Kind::OwnTask,
        (false, false) => {}
    }
    // "The upload stalls, resume it" and "fix the test, keep going until it passes" stay on
    // the subject that they opened with.
    let is_bare = go_on.stands_alone && topics(clause.terms) == 0;
    let is_limited = after.first().is_some_and(|next| next.terms[0].is(LIMITER));
    if go_on.certainty == Certainty::Doubtful || preface > 0 && (!is_bare || is_limited) {
        return Kind::Unsure;
    }
    Kind::TakeOver
}

fn named_agent(terms: &[Term]) -> Option<AgentKind> {
    (0..terms.len()).find_map(|at| terms[at].agent.filter(|_| !roles::is_taker(terms, at)))
}

fn topic(clauses: &[&Clause]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for clause in clauses {
        let asking = match clause.role {
            Role::GoOn(GoOn {
                instruction_from: Some(at @ 1..),
                ..
            }) => &clause.terms[..at],
            _ => clause.terms,
        };
        let verb = asking.iter().position(|term| !term.is(LEAD | JOINER));
        for (at, term) in asking.iter().enumerate() {
            let is_verb = Some(at) == verb && !term.is_korean() && term.is(TASK | PREPARE | LOOK);
            let word = term
                .text
                .trim_matches(|mark: char| !mark.is_alphanumeric())
                .to_lowercase();
            if term.is_topic()
                && !term.is(COMMON)
                && !is_verb
                && word.chars().count() > 1
                && !words.contains(&word)
            {
                words.push(word);
            }
        }
    }
    words
}

/// The stretches of the prompt that add something, as they were written.
fn instruction(text: &str, clauses: &[Clause], unread: Option<&str>) -> Option<String> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    let mut has_asked = false;
    for (at, clause) in clauses.iter().enumerate() {
        let added = clause.added();
        let Some(last) = added.last() else {
            // What follows the request is kept in one piece, since it may be pasted text.
            if matches!(clause.role, Role::GoOn(_)) && !std::mem::replace(&mut has_asked, true) {
                is_open = false;
            }
            continue;
        };
        let end = clauses
            .get(at + 1)
            .map_or(text.len(), |next| next.terms[0].span.start);
        match stretches.last_mut().filter(|_| is_open) {
            Some(stretch) => stretch.end = end,
            None => {
                let first = added
                    .iter()
                    .find(|term| !term.is(JOINER) || term.is(LIMITER) && !term.is(FILLER));
                stretches.push(first.unwrap_or(last).span.start..end);
            }
        }
        is_open = true;
    }
    let mut parts: Vec<Cow<str>> = stretches
        .into_iter()
        .map(|stretch| text[stretch].into())
        .collect();
    if let (Some(last), Some(unread)) = (parts.last_mut(), unread) {
        last.to_mut().push_str(unread);
    }
    parts
        .iter()
        .map(|part| without_loose_marks(part).to_owned())
        .reduce(|said, more| {
            let is_closed = said.ends_with(['.', '!', '?', ':']);
            format!("{said}{} {more}", if is_closed { "" } else { ";" })
        })
}

/// Drops the comma or bracket that led to the next clause.
fn without_loose_marks(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '\t', '\r', '\n', ',', ';', '(', '-', '–', '—']);
    match text.strip_suffix(')') {
        Some(inside) if !inside.contains('(') => inside,
        _ => text,
    }
}
