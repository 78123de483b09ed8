//! The text files that hold Relay's rules, so that they can be read and extended without the code.
//!
//! A row is a label, two or more spaces, and the rest. `[a heading]` starts a section, `#` a
//! comment, and `>` an example, which the tests check.

pub type Row = (&'static str, &'static str);

pub fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    let rows = table
        .lines()
        .filter(|line| !line.starts_with(['#', '>', '[']));
    rows.filter_map(|line| line.split_once("  "))
        .map(|(label, rest)| (label, rest.trim()))
}

/// Each heading, with the text up to the next.
pub fn sections(table: &'static str) -> impl Iterator<Item = Row> {
    let sections = table
        .split("\n[")
        .skip(1)
        .filter_map(|section| section.split_once('\n'));
    sections.map(|(heading, body)| (heading.trim_end_matches([']', '\r']), body))
}

#[cfg(test)]
pub fn examples(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter_map(|line| line.strip_prefix("> "))
}

/// Whether a list of words with spaces between them has this one.
pub fn has(list: &str, word: &str) -> bool {
    let bytes = list.as_bytes();
    let is_edge = |at: Option<&u8>| at.is_none_or(|byte| *byte == b' ');
    let is_at = |at: usize| {
        is_edge(bytes[..at].last())
            && is_edge(bytes.get(at + word.len()))
            && bytes[at..].starts_with(word.as_bytes())
    };
    let first = word.bytes().next();
    first.is_some_and(|first| memchr::memchr_iter(first, bytes).any(is_at)) && !word.contains(' ')
}

/// A table whose rows are lists of words. A long list takes several rows with the same label.
pub struct Lists {
    table: &'static str,
    rows: std::sync::OnceLock<Vec<Row>>,
}

impl Lists {
    pub const fn new(table: &'static str) -> Self {
        Self {
            table,
            rows: std::sync::OnceLock::new(),
        }
    }

    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| rows(self.table).collect())
    }

    pub fn lists(&self, label: &str) -> impl Iterator<Item = &'static str> {
        debug_assert!(
            self.rows().iter().any(|row| row.0 == label),
            "no list is called {label}"
        );
        let rows = self.rows().iter().filter(move |row| row.0 == label);
        rows.map(|row| row.1)
    }

    pub fn has(&self, label: &str, word: &str) -> bool {
        self.lists(label).any(|list| has(list, word))
    }

    /// The label of the first row that has the word.
    pub fn label_of(&self, word: &str) -> Option<&'static str> {
        let mut rows = self.rows().iter();
        rows.find(|row| has(row.1, word)).map(|row| row.0)
    }
}
