//! Whether a value is a secret: the conditions of `terms.txt`, as `verdicts.txt` combines them.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::pattern::Pattern;
use super::value::Value;
use super::{Span, is_listed, names, pieces, randomness};
use crate::text::table::{self, Row};

pub const TERMS: &str = include_str!("tables/terms.txt");
pub const VERDICTS: &str = include_str!("tables/verdicts.txt");

enum Term {
    Value(Pattern),
    Name(Pattern),
    Conditions(&'static str),
}

static DEFINITIONS: LazyLock<HashMap<&str, Vec<Term>>> = LazyLock::new(|| {
    let mut definitions: HashMap<_, Vec<_>> = HashMap::new();
    for (term, source) in table::rows(TERMS) {
        definitions.entry(term).or_default().push(match source {
            _ if source.contains('⟦') => Term::Value(Pattern::new(source)),
            _ if source.contains('⟨') => Term::Name(Pattern::new(source)),
            _ => Term::Conditions(source),
        });
    }
    definitions
});

static DECISIONS: LazyLock<Vec<(&str, Vec<Row>)>> = LazyLock::new(|| {
    let decision = |(heading, body)| (heading, table::rows(body).collect());
    table::sections(VERDICTS).map(decision).collect()
});

/// A value that may be a secret, with the name that it is given to and how, if there is one.
pub struct Candidate<'a> {
    value: Value<'a>,
    name: Option<&'a str>,
    link: &'static str,
    shape: OnceCell<&'static str>,
}

impl<'a> Candidate<'a> {
    pub fn new(value: Value<'a>) -> Self {
        Self {
            value,
            name: None,
            link: "",
            shape: OnceCell::new(),
        }
    }

    pub fn named(value: Value<'a>, name: &'a str, link: &'static str) -> Self {
        Self {
            name: Some(name),
            link,
            ..Self::new(value)
        }
    }

    /// The whole value, if it meets the conditions.
    pub fn secret_if(&self, conditions: &str) -> Option<Span> {
        self.meets(conditions).then(|| self.value.whole())
    }

    /// The whole value, if it is a secret under this kind of name.
    pub fn secret_as(&self, kind: &str) -> Option<Span> {
        (self.decide(kind) == "mask").then(|| self.value.whole())
    }

    /// The label of the first row that holds, among the sections that are headed `question`.
    fn decide(&self, question: &str) -> &'static str {
        let sections = DECISIONS
            .iter()
            .filter(|(heading, _)| table::has(heading, question));
        let mut rows = sections.flat_map(|(_, rows)| rows);
        rows.find(|row| self.meets(row.1)).map_or("", |row| row.0)
    }

    pub fn meets(&self, conditions: &str) -> bool {
        conditions.split_ascii_whitespace().all(|choices| {
            choices.split('|').any(|term| match term.strip_prefix('!') {
                Some(term) => !self.is(term),
                None => self.is(term),
            })
        })
    }

    fn is(&self, term: &str) -> bool {
        let Value {
            source,
            text,
            closing,
            ..
        } = self.value;
        match term.split_once(':').unwrap_or((term, "")) {
            ("link", link) => self.link == link,
            ("shape", shape) => *self.shape.get_or_init(|| self.decide("shape")) == shape,
            ("with", characters) => {
                text.contains(|c| characters.contains(if c == '|' { '¦' } else { c }))
            }
            ("is", list) => is_listed(list, text.trim_end_matches(['?', '!'])),
            ("has", list) => pieces(text).any(|piece| is_listed(list, piece)),
            ("length", least) => reaches(least, [text]),
            ("run", least) => reaches(least, text.split(|c: char| !c.is_alphanumeric())),
            ("digits", least) => reaches(least, text.split(|c: char| !c.is_ascii_digit())),
            ("space", _) => text.contains(char::is_whitespace),
            ("alphanumeric", _) => text.chars().all(char::is_alphanumeric),
            ("ascii", _) => text.is_ascii(),
            ("quoted", _) => closing.is_some(),
            // Backticks mostly mark code in prose.
            ("string", _) => closing.is_some_and(|closing| closing != "`"),
            ("secret-word", _) => names::has_stem(text),
            ("secret-name", _) => self.name.is_some_and(names::has_stem),
            ("repeats-name", _) => pieces(text).all(|piece| {
                let mut own = pieces(self.name.unwrap_or_default());
                own.any(|own| own.eq_ignore_ascii_case(piece)) || is_listed("interface", piece)
            }),
            ("random", _) => randomness::is_generated(text),
            ("noise", _) => randomness::is_noise(text),
            ("long-run", _) => randomness::has_long_random_run(text),
            ("numbered-terms", _) => randomness::has_only_numbered_terms(text),
            _ => DEFINITIONS[term].iter().any(|definition| match definition {
                Term::Value(pattern) => pattern.find(source, text).is_some(),
                Term::Name(pattern) => self
                    .name
                    .is_some_and(|name| pattern.find(source, name).is_some()),
                Term::Conditions(conditions) => self.meets(conditions),
            }),
        }
    }
}

fn reaches<'a>(length: &str, parts: impl IntoIterator<Item = &'a str>) -> bool {
    let length = length.parse().expect("the tests try every condition");
    parts.into_iter().any(|part| part.len() >= length)
}
