//! Whether a Korean clause asks to go on: its verb comes last, and the endings decide.

use super::clauses::GO_ON_VERBS;
use super::lexicon::*;
use super::roles::{Certainty, GoOn, Role};
use super::terms::{Gap, LONGEST_TOPIC, Term, any, topics};

const ADVERBS: Classes = ONWARD | STILL;
/// All that may follow the verb of a plain request: 계속 진행해 주세요.
const PLAIN: Classes = GO_ON_VERBS | ADVERBS | DO | REQUEST | LINK | LEAD;

pub fn go_on(clause: &[Term]) -> Option<Role> {
    (0..clause.len())
        .filter(|at| clause[*at].is(GO_ON_VERBS | ADVERBS))
        .find_map(|at| around(clause, at))
        .or_else(|| does_the_rest(clause))
}

fn around(clause: &[Term], at: usize) -> Option<Role> {
    let (object, word, tail) = (&clause[..at], &clause[at], &clause[at + 1..]);
    // 하면 돼 and 해도 돼 are requests too.
    let is_plain = |at: &usize| {
        let permits =
            tail[*at].is(CONDITION) && tail.get(at + 1).is_some_and(|next| next.is(REQUEST));
        permits || tail[*at].is(PLAIN) && !tail[*at].is(NEGATION)
    };
    let after_plain = (0..tail.len()).find(|at| !is_plain(at));
    let beyond = &tail[after_plain.unwrap_or(tail.len())..];
    let is_negated = |term: &Term| term.is(NEGATION);
    if beyond.iter().take(2).any(is_negated) && topics(beyond) == 0 {
        return Some(Role::Refusal);
    }
    let is_explicit = is_explicit(clause);
    // 에러가 계속 나: the subject is the program's, so nobody is being asked.
    let has_subject = object
        .windows(2)
        .any(|pair| pair[0].is_topic() && pair[1].is(SUBJECT));
    // 이어서 and 마저 are also an ending and a particle: 학생이어서, 너마저.
    let is_suffix = word.is(ONWARD)
        && object
            .last()
            .is_some_and(|stem| stem.gap == Gap::None && stem.is_topic())
        && (word.gap != Gap::None || tail.is_empty());
    let is_about_work = any(clause, WORK | JOB | REST);
    let is_foreign = any(object, FOREIGN) && !any(object, WORK | JOB);
    if is_suffix || (has_subject || is_foreign) && !is_explicit {
        return None;
    }

    let is_order = tail
        .last()
        .is_some_and(|last| last.is(REQUEST | DO | LINK | TASK | LEAD));
    let mut instruction_from = (topics(clause) > LONGEST_TOPIC).then_some(0);
    let is_likely = if beyond.is_empty() {
        let has_object = topics(object) > 0;
        if word.is(ASSENT) && has_object && !is_explicit && !any(object, REST) {
            return None;
        }
        let is_heading = tail.is_empty() && has_object && !word.is(ADVERBS);
        !is_heading && (!word.is(LOOSE) || !has_object || is_about_work)
    } else if !word.is(ADVERBS) || !is_order || describes(tail) {
        return None;
    } else if beyond.iter().all(|term| {
        term.is(PLAIN | TASK | JOB | WORK | FILLER | REST | UNFINISHED | AGENT | PARTICLE)
    }) {
        // 마저 고쳐줘
        true
    } else if word.is(ONWARD) && (topics(object) == 0 || is_explicit || any(object, WORK | JOB)) {
        // 이어서 문서도 써줘 says what comes next, and 이어서 로그인 작업 해줘 only which work.
        if !any(beyond, WORK) || any(beyond, TASK | PREPARE | NEGATION) {
            instruction_from = instruction_from.or(Some(at + 1));
        }
        // An unknown word in 는 may be a verb that describes the next: 이어서 나오는 문장.
        !matches!(beyond, [stem, ending, ..] if stem.is_unknown() && ending.text == "는")
    } else if topics(object) == 0
        && any(beyond, WORK | UNFINISHED)
        && !any(beyond, SUBJECT | TASK | LOOK)
    {
        // 계속 로그인 작업 해줘
        true
    } else {
        return None;
    };
    Some(Role::GoOn(GoOn {
        certainty: match (is_explicit, is_likely) {
            (true, _) => Certainty::Explicit,
            (false, true) => Certainty::Likely,
            (false, false) => Certainty::Doubtful,
        },
        stands_alone: word.is(GO_ON | ADVERBS),
        instruction_from,
    }))
}

fn is_explicit(clause: &[Term]) -> bool {
    any(clause, AGENT | UNFINISHED) || any(clause, OTHER) && topics(clause) <= 1
}

/// Whether the words after an adverb describe a thing: 이어서 재생하는 기능, 계속 돌게 해줘.
fn describes(tail: &[Term]) -> bool {
    let first_word = tail.split_inclusive(|term| term.gap != Gap::None).next();
    first_word.and_then(<[Term]>::last).is_some_and(|last| {
        last.is(ENDING | THING | FOREIGN) && !last.is(UNFINISHED | JOB)
            || last.is(PARTICLE) && tail[0].is(TASK) && !tail[0].is(JOB)
            || last.is_unknown() && last.text.ends_with(['기', '게', '는'])
    })
}

/// 하던 거 해줘, 나머지 부탁해.
fn does_the_rest(clause: &[Term]) -> Option<Role> {
    let verb = clause.iter().rposition(|term| !term.is(PLAIN))? + 1;
    let (object, tail) = clause.split_at(verb);
    let is_own_word = object[verb - 1].gap != Gap::None
        || !object[verb - 1].is(TASK | LOOK | PREPARE | JOB) && !object[verb - 1].is_unknown();
    let is_left = any(object, UNFINISHED) || any(object, REST) && topics(object) == 0;
    let is_other_verb = any(
        &object[verb - 1..],
        LOOK | TASK | PREPARE | ENDING | NEGATION,
    );
    let is_asked = any(tail, DO) && !tail[tail.len() - 1].is(LINK | WORK);
    (is_left && is_own_word && is_asked && !is_other_verb && !any(clause, QUESTION | ORIENT))
        .then_some(Role::GoOn(GoOn {
            certainty: if is_explicit(clause) {
                Certainty::Explicit
            } else {
                Certainty::Likely
            },
            stands_alone: false,
            instruction_from: (topics(clause) > LONGEST_TOPIC).then_some(0),
        }))
}
