//! What has to stand before, in and after a word, as `tables/README.md` describes.
//!
//! The engine is `regex-lite`, which takes linear time like `regex`, and far less to compile.

use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;

use super::{JUDGED_BYTES, Span, head, leading, span_of, tail};
use crate::text::table::{self, Row};

const REACH_AFTER: usize = 600;
const MAX_ARGUMENTS: usize = 24;

static FRAGMENTS: LazyLock<Vec<Row>> =
    LazyLock::new(|| table::rows(include_str!("tables/fragments.txt")).collect());

pub struct Pattern {
    before: Part,
    word: Part,
    after: Part,
    argument: Part,
}

impl Pattern {
    pub fn new(source: &'static str) -> Self {
        let (before, rest) = source.split_once(['⟨', '⟦']).unwrap_or_default();
        let (word, rest) = rest.split_once(['⟩', '⟧']).unwrap_or_default();
        let (after, argument) = rest.split_once('…').unwrap_or((rest, ""));
        let [before, word, after, argument] =
            [before, word, after, argument].map(|source| Part(source, OnceLock::new()));
        Self {
            before,
            word,
            after,
            argument,
        }
    }

    /// The groups that took part, if it fits around `word`.
    pub fn find(&self, text: &str, word: &str) -> Option<Vec<Span>> {
        let at = span_of(text, word);
        let before = tail(&text[..at.start], JUDGED_BYTES);
        self.find_between(text, before, word, head(&text[at.end..], REACH_AFTER))
    }

    pub fn find_between(
        &self,
        text: &str,
        before: &str,
        word: &str,
        after: &str,
    ) -> Option<Vec<Span>> {
        // A plain character next to the word rules most patterns out before they are compiled.
        let (left, right) = (self.before.0, self.after.0);
        let is_plain = |c: &char| " /:=;,@\"".contains(*c);
        let last = left.chars().next_back().filter(is_plain);
        let first = right
            .chars()
            .next()
            .filter(is_plain)
            .filter(|_| !right[1..].starts_with(['*', '?']));
        if last.is_some_and(|c| !before.ends_with(c))
            || first.is_some_and(|c| !after.starts_with(c))
        {
            return None;
        }
        self.word.find("^", "$", text, word)?;
        let mut groups = self.after.find("^", "", text, after)?;
        if !self.argument.0.is_empty() {
            let mut starts = arguments(after).map(|argument| span_of(after, argument).start);
            groups = starts.find_map(|start| self.argument.find("^", "", text, &after[start..]))?;
        }
        // What has no repetition matches no more than its own length.
        let reach = if left.contains(['*', '+']) {
            before.len()
        } else {
            left.len()
        };
        groups.extend(self.before.find("", "$", text, tail(before, reach))?);
        Some(groups)
    }

    #[cfg(test)]
    pub fn compile(&self) {
        for part in [&self.before, &self.word, &self.after, &self.argument] {
            let text = "";
            part.find("", "", text, text);
        }
    }
}

/// A regular expression, which is compiled when it is first needed.
struct Part(&'static str, OnceLock<Box<Regex>>);

impl Part {
    /// Its groups in `within`, a slice of `text`, when it has these anchors.
    fn find(&self, start: &str, end: &str, text: &str, within: &str) -> Option<Vec<Span>> {
        let Self(source, regex) = self;
        if source.is_empty() {
            return Some(Vec::new());
        }
        let anchored = || format!("{start}(?:{}){end}", expanded(source));
        let regex = regex.get_or_init(|| Regex::new(&anchored()).expect(source).into());
        let groups = regex
            .is_match(within)
            .then(|| (regex.captures_len() > 1).then(|| regex.captures(within))?)?;
        let groups = groups.iter().flat_map(|it| it.iter().skip(1).flatten());
        Some(groups.map(|group| span_of(text, group.as_str())).collect())
    }
}

/// With each `{fragment}` filled in.
fn expanded(source: &str) -> String {
    let mut parts = source.split('{');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let (name, rest) = part.split_once('}').unwrap_or_default();
        match FRAGMENTS.iter().find(|fragment| fragment.0 == name) {
            Some((_, fragment)) => done + &expanded(fragment) + rest,
            None => done + "{" + part,
        }
    })
}

/// A command's arguments with their quotes, up to the end of its line or the next command.
pub fn arguments(mut rest: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        let gap = leading(rest, |c| " \t=\\\r\n".contains(c));
        let goes_on = gap.matches('\n').count() <= gap.matches('\\').count();
        rest = &rest[gap.trim_end_matches('\\').len()..];
        let length = match rest.chars().next().filter(|_| goes_on)? {
            '|' | ';' | '&' | '`' | '#' | ':' => return None,
            quote @ ('"' | '\'') => rest[1..].find([quote, '\n'])? + 2,
            _ => leading(rest, |c| !c.is_whitespace() && !"\"'`;".contains(c)).len(),
        };
        let argument;
        (argument, rest) = rest.split_at(length);
        Some(argument)
    };
    std::iter::from_fn(next).take(MAX_ARGUMENTS)
}

/// A section of a table. Of its rows, the first whose pattern fits has its say.
pub struct Rule {
    pub heading: &'static str,
    body: &'static str,
    rows: OnceLock<Vec<(&'static str, Pattern)>>,
}

impl Rule {
    pub fn all(table: &'static str) -> Vec<Self> {
        let rule = |(heading, body)| Self {
            heading,
            body,
            rows: OnceLock::new(),
        };
        table::sections(table).map(rule).collect()
    }

    /// That row's label, and what was found.
    pub fn apply<T>(&self, find: impl Fn(&Pattern) -> Option<T>) -> Option<(&'static str, T)> {
        let row = |(label, source)| (label, Pattern::new(source));
        let rows = self
            .rows
            .get_or_init(|| table::rows(self.body).map(row).collect());
        rows.iter().find_map(|row| Some((row.0, find(&row.1)?)))
    }
}
