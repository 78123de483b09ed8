//! What a prompt asks for, in English or Korean, by word lists and a little grammar.
//!
//! The opening of a prompt is cut into terms, the terms into clauses, and each clause gets a role.
//! The roles together give the [`Reading`].

mod clauses;
mod english;
mod instruction;
mod korean;
mod lexicon;
mod mentions;
mod morphemes;
mod roles;
mod terms;
#[cfg(test)]
mod tests;
mod verdict;

use std::borrow::Cow;

use app::AgentKind;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use self::lexicon::{COMMON, JOINER, LEAD, LOOK, PREPARE, TASK};
use self::roles::{GoOn, Role};
use self::terms::Term;
use self::verdict::Clause;

/// No more of a prompt than this is looked at.
const MOST_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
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
    pub kind: Wish,
    /// The agent whose work is meant; not one that is spoken to.
    pub agent: Option<AgentKind>,
    /// Words that say which work is meant, in lower case and without particles.
    pub topic: Vec<String>,
    /// What the user said beyond asking to go on or where things stand, and beyond the reason.
    /// Unless it is a take-over, that is the whole prompt or nothing.
    pub instruction: Option<String>,
}

pub fn read(prompt: &str) -> Reading {
    let shown = prompt.replace(super::private::MARK, "");
    let prompt = shown.trim();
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

    verdict::read_pleas(&mut clauses);

    let kind = verdict::kind(&clauses);
    let instruction = if kind == Wish::TakeOver {
        instruction::of(&text, &clauses, (!is_whole).then_some(unread))
    } else {
        let says_more = kind == Wish::OwnTask
            || clauses
                .iter()
                .any(|clause| matches!(clause.role, Role::GoOn(_)) || !clause.added().is_empty());
        (says_more && !prompt.is_empty()).then(|| prompt.to_owned())
    };
    let about_work = || {
        clauses.iter().filter(move |clause| {
            kind != Wish::OwnTask && (clause.recalls_work() || matches!(clause.role, Role::GoOn(_)))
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

fn named_agent(terms: &[Term]) -> Option<AgentKind> {
    (0..terms.len()).find_map(|at| terms[at].agent.filter(|_| !mentions::is_taker(terms, at)))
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
