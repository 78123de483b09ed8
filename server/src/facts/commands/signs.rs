//! What one line of a check's output says.

use std::sync::LazyLock;

use super::is;
use crate::text::table;

pub const TABLE: &str = include_str!("tables/signs.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// Names a test that failed, or counts those that did.
    FailedTest,
    /// A compiler's or a linter's finding, or their count.
    Diagnostic,
    /// A runner's or a wrapper's last word on a failure, which gives no cause.
    GaveUp,
    /// Tells of an error, as a test that passes may do too.
    Error,
    Success,
}

/// A row's label, and the texts between its `…`.
type Form = (&'static str, Vec<&'static str>);

static SECTIONS: LazyLock<Vec<(&str, Vec<Form>)>> = LazyLock::new(|| {
    let form = |(label, form): table::Row| (label, form.split('…').collect());
    let section = |(heading, body)| (heading, table::rows(body).map(form).collect());
    table::sections(TABLE).map(section).collect()
});

/// The label that a section of `signs.txt` gives to a line.
pub fn label(section: &str, line: &str) -> Option<&'static str> {
    let (_, forms) = SECTIONS.iter().find(|(heading, _)| *heading == section)?;
    // The first byte rules out most forms at little cost.
    let may_fit = |start: &str| start.is_empty() || start.bytes().next() == line.bytes().next();
    let fits = |(_, parts): &&Form| match parts.as_slice() {
        ["", part, ""] => line.contains(part),
        [start, middle @ .., end] if may_fit(start) => {
            let inside = line.strip_prefix(start).and_then(|it| it.strip_suffix(end));
            let mut middle = middle.iter();
            inside
                .and_then(|inside| middle.try_fold(inside, after))
                .is_some()
        }
        [whole] => *whole == line,
        _ => false,
    };
    forms.iter().find(fits).map(|form| form.0)
}

fn after<'a>(text: &'a str, part: &&str) -> Option<&'a str> {
    // Asking is quicker than finding, and the answer is nearly always no.
    Some(text.contains(part).then(|| text.split_once(part))??.1)
}

pub fn of(line: &str) -> Option<Sign> {
    let line = line.trim();
    plain(line).or_else(|| plain(without_label(line)?))
}

/// What follows the label that a parallel runner or a container puts before each line.
pub fn without_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(' ')?;
    let rest = rest.trim_start();
    let is_label = label.starts_with('[') && label.ends_with(']')
        || label.ends_with(':') && label.matches(':').count() > 1 && location(label).is_none();
    if is_label {
        return Some(rest);
    }
    let after = ["| ", "test: ", "lint: ", "build: ", "typecheck: "];
    let rest = after.iter().find_map(|mark| rest.strip_prefix(mark))?;
    // A compiler quotes source as `12 | text`.
    label.parse::<u32>().is_err().then(|| rest.trim_start())
}

fn plain(line: &str) -> Option<Sign> {
    let marks = ["✕ ", "× ", "✗ ", "✘ ", "⨯ ", "✖ ", "● ", "[-] "];
    let is_a_name = |name: &str| !starts_with_digit(name) && label("marked", name).is_none();
    let marked = || marks.iter().find_map(|mark| line.strip_prefix(mark));
    Some(match label("sign", line) {
        // A test that passed, in TAP.
        _ if line.strip_prefix("ok ").is_some_and(starts_with_digit) => return None,
        Some("nothing") => return None,
        Some("failed-test") => Sign::FailedTest,
        Some("diagnostic") => Sign::Diagnostic,
        Some("gave-up") => Sign::GaveUp,
        Some("success") => Sign::Success,
        Some(_) => Sign::Error,
        None if marked().map(str::trim_start).is_some_and(is_a_name) => Sign::FailedTest,
        None if is_diagnostic(line) => Sign::Diagnostic,
        None if names_an_error(line) => Sign::Error,
        None => return tally(line),
    })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

/// For `a.rs:1:2: text`, `a.ts(1,2): text` and the like: whether a column is given, and the text.
pub fn location(line: &str) -> Option<(bool, &str)> {
    let (place, text) = line.split_once(' ').unwrap_or((line, ""));
    let is_numeric = |character: char| character.is_ascii_digit() || ":,()[]".contains(character);
    let file = place.trim_end_matches(is_numeric);
    let numbers = place[file.len()..].split(|character: char| !character.is_ascii_digit());
    let numbers = numbers.filter(|number| !number.is_empty()).count();
    let (_, ending) = file.rsplit_once('.')?;
    let is_file = (1..=6).contains(&ending.len())
        && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
        && place[file.len()..].starts_with([':', '(']);
    let is_closed = place.ends_with([':', ']']) || text.starts_with("- ");
    (is_file && is_closed && numbers > 0)
        .then(|| (numbers > 1, text.trim_start_matches([' ', '-'])))
}

fn is_diagnostic(line: &str) -> bool {
    let says = |text: &str, words: &[&str]| words.iter().any(|word| text.starts_with(word));
    if let Some((has_column, text)) = location(line.trim_start_matches("vet: ")) {
        return says(text, &["error:", "fatal error:"])
            || has_column
                && !text.is_empty()
                && !says(text, &["warn", "note", "info", "remark", "required from"]);
    }
    // ESLint's `12:5  error  text`
    let after_position = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':');
    starts_with_digit(line) && after_position.trim_start().starts_with("error  ")
}

/// `KeyError: 'tax'`, `AssertionError [ERR_ASSERTION]: 1 == 2`, `java.io.IOException`
fn names_an_error(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or(line);
    let name = first.split([':', '[']).next().unwrap_or(first);
    let endings = ["Error", "Exception", "Failure"];
    endings.iter().any(|ending| name.ends_with(ending))
        && (first.ends_with(':') || line.contains("]: ") || first.contains('.'))
}

/// Reads a summary such as `2 failed, 10 passed`, `Failures: 0, Errors: 1` or `# fail 3`.
fn tally(line: &str) -> Option<Sign> {
    if line.len() > 160 || !line.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let line = line.to_ascii_lowercase();
    let stems = ["fail", "pass", "error", "issue", "offense", "violation"];
    stems.iter().find(|stem| line.contains(*stem))?;
    let line = line.split(", starting at").next()?;
    let words = line.split(|it: char| !it.is_ascii_alphanumeric() && it != '.');
    let words = words.map(|word| word.trim_matches('.'));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let is_counted = |word: &str| is("failed", word) || is("found", word) || is("passed", word);
    let others = words.iter().filter(|word| {
        !starts_with_digit(word) && !is_counted(word) && !is("summary", word) && !word.contains('.')
    });
    if others.count() > usize::from(words.len() > 4) {
        return None;
    }
    let count_follows =
        |word: &str| line.contains(&format!("{word}:")) || line.starts_with(['#', 'ℹ']);
    let mut sign = None;
    for (index, word) in words.iter().enumerate().filter(|it| is_counted(it.1)) {
        let mut before = words[..index].iter().rev();
        let before = before.find(|it| !it.starts_with("test"));
        let after = words.get(index + 1).filter(|_| count_follows(word));
        let number = |word: Option<&&str>| word?.parse::<u32>().ok();
        match number(after).or(number(before)) {
            Some(1..) if is("failed", word) => return Some(Sign::FailedTest),
            Some(1..) if is("found", word) => sign = Some(Sign::Diagnostic),
            Some(0) if is("passed", word) => {}
            Some(_) => sign = sign.or(Some(Sign::Success)),
            None => {}
        }
    }
    sign
}

/// Ruff gives a finding as its rule and message, with the place on the next line.
pub fn is_finding_above(line: &str, next: &str) -> bool {
    let rule = line.split(' ').next().unwrap_or(line);
    next.trim_start().starts_with("--> ")
        && rule.starts_with(|character: char| character.is_ascii_uppercase())
        && rule.ends_with(|character: char| character.is_ascii_digit())
}
