//! Cuts the opening of a prompt into terms: English words and phrases, and Korean morphemes.

use std::ops::Range;

use app::AgentKind;

use super::lexicon::{self, *};
use super::morphemes;

/// Whoever asks to go on says so early, so no more than this many words are read.
const MOST_WORDS: usize = 64;
const LONGEST_PHRASE: usize = 7;
/// More words than this do not merely name a piece of work, but say what to do.
pub const LONGEST_TOPIC: usize = 4;

/// What parts a term from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Comma,
    Sentence,
    Colon,
}

#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub classes: Classes,
    pub agent: Option<AgentKind>,
    pub gap: Gap,
    /// Code, a path or a quotation, which is mentioned and not said.
    pub is_literal: bool,
}

impl Term<'_> {
    pub fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    pub fn is_korean(&self) -> bool {
        !self.is_literal && self.text.starts_with(is_hangul)
    }

    /// For a name: whether it is a possessive, with its apostrophe or without.
    pub fn ends_in_s(&self) -> bool {
        self.text.ends_with(['s', 'S'])
    }

    pub fn is_unknown(&self) -> bool {
        self.classes == 0
    }

    /// Whether it could tell one piece of work from another.
    pub fn is_topic(&self) -> bool {
        let is_noun = self.is(JOB | THING | FOREIGN | ASIDE | QUOTA | ORDINARY);
        self.is_unknown() || is_noun && !self.is(WORK | FILLER | LEAD | AGENT)
    }
}

pub fn any(terms: &[Term], classes: Classes) -> bool {
    terms.iter().any(|term| term.is(classes))
}

pub fn topics(terms: &[Term]) -> usize {
    terms.iter().filter(|term| term.is_topic()).count()
}

pub fn unknowns(terms: &[Term]) -> usize {
    terms.iter().filter(|term| term.is_unknown()).count()
}

/// The terms of `text`, and where reading stopped.
pub fn read(text: &str) -> (Vec<Term<'_>>, usize) {
    let (words, end) = words(text);
    let mut terms = Vec::with_capacity(words.len() * 2);
    let runs = words.chunk_by(|word, next| {
        word.gap <= Gap::Space
            && word.is_korean() == next.is_korean()
            && !word.is_literal
            && !next.is_literal
    });
    for run in runs {
        match run {
            [word] if word.is_literal => terms.push(word.clone()),
            [word, ..] if word.is_korean() => morphemes::split(text, run, &mut terms),
            _ => push_phrases(text, run, &mut terms),
        }
    }
    drop_false_names(&mut terms);
    (terms, end)
}

fn is_hangul(letter: char) -> bool {
    matches!(letter, '가'..='힣' | 'ㄱ'..='ㅣ')
}

fn words(text: &str) -> (Vec<Term<'_>>, usize) {
    let mut words: Vec<Term> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let starts_word = words.last().is_none_or(|last| last.span.end < at);
        let quoted = quotation(rest, first).filter(|_| starts_word);
        let is_marked = is_flag_or_path(rest)
            && !text[..at].ends_with(|mark: char| mark != '(' && !mark.is_whitespace());
        if quoted.is_none() && !is_marked && !first.is_alphanumeric() {
            if let Some(last) = words.last_mut() {
                last.gap = last.gap.max(gap_of(first));
            }
            at += first.len_utf8();
            continue;
        }
        if words.len() == MOST_WORDS {
            break;
        }
        let length = quoted.unwrap_or_else(|| word_length(rest, is_hangul(first)));
        let word = &rest[..length];
        let is_code = word.contains(['_', '/', '\\', '.', '=']) || rest[length..].starts_with("()");
        words.push(Term {
            text: word,
            span: at..at + length,
            classes: 0,
            agent: None,
            gap: Gap::None,
            is_literal: quoted.is_some() || is_marked || is_code,
        });
        at += length;
    }
    if let Some(last) = words.last_mut() {
        last.gap = last.gap.max(Gap::Space);
    }
    (words, at)
}

fn gap_of(mark: char) -> Gap {
    match mark {
        '.' | '!' | '?' | '\n' | '。' | '！' | '？' | '…' => Gap::Sentence,
        ':' => Gap::Colon,
        ',' | ';' | '-' | '–' | '—' | '(' | ')' | '，' | '~' => Gap::Comma,
        _ => Gap::Space,
    }
}

/// The length of the quotation or code span that `text` opens with.
fn quotation(text: &str, opening: char) -> Option<usize> {
    if let Some(code) = text.strip_prefix("```") {
        return Some(code.find("```").map_or(text.len(), |end| end + 6));
    }
    let closing = match opening {
        '`' | '"' | '\'' => opening,
        '“' => '”',
        '‘' => '’',
        _ => return None,
    };
    let inside = text[opening.len_utf8()..].find(closing)?;
    Some(opening.len_utf8() + inside + closing.len_utf8())
}

fn is_flag_or_path(text: &str) -> bool {
    ["--", "/", "@", "$", "."].iter().any(|mark| {
        text.strip_prefix(mark)
            .is_some_and(|name| name.starts_with(|letter: char| letter.is_ascii_alphabetic()))
    })
}

/// A word ends where its script does, so `claude가` is two. Marks between letters stay inside.
fn word_length(text: &str, is_korean: bool) -> usize {
    let is_letter =
        |letter: char| crate::text::is_letter_or_digit(letter) && is_hangul(letter) == is_korean;
    let mut letters = text.char_indices().peekable();
    let mut has_begun = false;
    while let Some((at, letter)) = letters.next() {
        let joins = !is_korean
            && matches!(letter, '\'' | '’' | '-' | '_' | '/' | '\\' | '.' | '=')
            && letters.peek().is_some_and(|(_, next)| is_letter(*next));
        if has_begun && !is_letter(letter) && !joins {
            return at;
        }
        has_begun |= is_letter(letter);
    }
    text.len()
}

/// Reads English words as the longest phrases that the lists have.
fn push_phrases<'a>(text: &'a str, words: &[Term<'a>], terms: &mut Vec<Term<'a>>) {
    let spelled: Vec<&str> = words.iter().map(|word| corrected(word.text)).collect();
    let mut first = 0;
    while first < words.len() {
        let mut term = words[first].clone();
        let (mut key, mut next) = (Key::EMPTY, first + 1);
        for last in (first..words.len()).take(LONGEST_PHRASE) {
            key = key.then(spelled[last]);
            let named = lexicon::named_agent(key);
            let classes = key.classes() | named.map_or(0, |_| AGENT);
            if classes != 0 {
                term.classes = classes;
                term.agent = named;
                if term.agent.is_none() && term.is(AGENT) {
                    term.agent = lexicon::spelled_agent(key);
                }
                (term.span.end, term.gap) = (words[last].span.end, words[last].gap);
                next = last + 1;
            }
        }
        term.text = &text[term.span.clone()];
        terms.push(term);
        first = next;
    }
}

/// The word that was meant, where an unknown one is a slip away from one that matters.
fn corrected(word: &str) -> &str {
    if !(3..=10).contains(&word.len()) || !word.is_ascii() || Key::of(word).classes() != 0 {
        return word;
    }
    OFTEN_MISTYPED
        .iter()
        .copied()
        .find(|meant| is_slip(word, meant))
        .unwrap_or(word)
}

fn is_slip(typed: &str, meant: &str) -> bool {
    let letters = |word: &str| {
        word.bytes()
            .fold(0u32, |set, letter| set | 1 << (letter & 31))
    };
    let same_start = typed[..1].eq_ignore_ascii_case(&meant[..1]);
    // A short word with a new letter in it is usually another word.
    let (most_slips, most_new_letters) = match meant.len() {
        8.. if same_start => (2, 1),
        8.. => (1, 1),
        6.. if same_start => (1, 1),
        _ if same_start => (1, 0),
        _ => return false,
    };
    let (typed_letters, meant_letters) = (letters(typed), letters(meant));
    (typed_letters & !meant_letters).count_ones() <= most_new_letters
        && (meant_letters & !typed_letters).count_ones() <= most_slips
        && strsim::osa_distance(&typed.to_ascii_lowercase(), meant) <= most_slips as usize
}

/// In "the gemini adapter", "move the cursor" and "커서 위치" no agent is meant.
fn drop_false_names(terms: &mut [Term]) {
    for at in 0..terms.len() {
        if !terms[at].is(AGENT) {
            continue;
        }
        let name = &terms[at];
        let next = terms.get(at + 1).filter(|_| name.gap <= Gap::Space);
        let is_owner = name.ends_in_s();
        let follows_article = at > 0 && terms[at - 1].is(DETERMINER);
        let is_modifier = next.is_some_and(|next| {
            let is_subject_matter = next.is(THING) && !next.is(WORK | PRODUCT | QUOTA | DID);
            is_subject_matter || next.is_unknown() && (follows_article || name.is(ORDINARY))
        });
        let is_plain_noun =
            name.is(ORDINARY) && follows_article && !next.is_some_and(|next| next.is(WORK | QUOTA));
        if is_plain_noun || is_modifier && !is_owner {
            (terms[at].classes, terms[at].agent) = (0, None);
        }
    }
}
