//! Chooses the lines of a failure's output that state the error.

use std::collections::BTreeMap;

use super::output::{Output, start_of};
use super::signs::{self, Sign};
use crate::text::{clip, secrets};

const MAX_CHARS: usize = 1000;
const MAX_LINE_CHARS: usize = 240;
/// Enough for the end of the output to be masked with what stands before it.
const CONTEXT_BYTES: usize = 8 * 1024;
/// More lines than this would not fit, however short.
const MAX_CANDIDATES: usize = 60;

/// At most 1,000 characters: what failed and why, or else the end of the output.
pub fn of_failure(output: &Output<'_>) -> String {
    let findings = Vec::from_iter(output.with(&[Sign::FailedTest, Sign::Diagnostic]));
    let mut details = Vec::from_iter((0..output.lines.len()).filter(|at| is_detail(output, *at)));
    if details.is_empty() && findings.len() < 2 && !output.has(Sign::Diagnostic) {
        return end_of(output);
    }
    // Tests that pass log errors too, but further from the names of those that failed.
    details.sort_by_cached_key(|index| {
        let next = findings.partition_point(|finding| finding < index);
        let since = next.checked_sub(1).map(|last| index - findings[last]);
        let until = findings.get(next).map(|finding| 2 * (finding - index));
        since.into_iter().chain(until).min().unwrap_or(0) / 4
    });
    let mut chosen = Chosen::new(output);
    chosen.take(findings.last().copied(), MAX_CHARS);
    chosen.take(findings.iter().copied(), MAX_CHARS / 2);
    chosen.take(details, MAX_CHARS);
    chosen.take(findings, MAX_CHARS);
    chosen.take(output.with(&[Sign::GaveUp]).take(1), MAX_CHARS);
    chosen.text()
}

pub fn of_slip(output: &Output<'_>) -> String {
    if output.lines.len() <= 5 {
        return end_of(output);
    }
    let mut chosen = Chosen::new(output);
    chosen.take(output.slips(), MAX_CHARS);
    if chosen.lines.is_empty() {
        return of_failure(output);
    }
    chosen.take(output.with(&[Sign::Error]), MAX_CHARS);
    chosen.text()
}

fn end_of(output: &Output<'_>) -> String {
    let mut bytes = 0;
    let lines = output.lines.iter().rev().map(|line| &*line.text);
    let lines = lines.filter(|line| !is_frame(line)).take_while(|line| {
        let has_room = bytes < CONTEXT_BYTES;
        bytes += line.len();
        has_room
    });
    let mut lines = Vec::from_iter(lines);
    lines.reverse();
    let text = lines.join("\n");
    let masked = secrets::mask(&text);
    match masked.chars().nth(MAX_CHARS) {
        Some(_) => clip::tail(&masked, MAX_CHARS - app::clues::CUT_MARK.chars().count()),
        None => masked.to_string(),
    }
}

fn bare(line: &str) -> &str {
    let line = start_of(line).trim();
    signs::without_label(line).unwrap_or(line)
}

pub fn is_frame(line: &str) -> bool {
    let line = bare(line);
    let is_underline = !line.is_empty() && line.bytes().all(|byte| b" ^~|-=_".contains(&byte));
    is_underline || signs::label("frame", line).is_some()
}

fn is_detail(output: &Output<'_>, index: usize) -> bool {
    let line = &output.lines[index];
    let text = bare(&line.text);
    let is_logged_by_a_test = || {
        signs::location(text).is_some_and(|(has_column, text)| {
            !has_column && !text.is_empty() && !text.starts_with("in ") && !text.starts_with("warn")
        })
    };
    let is_numbered = || {
        text.split_once(") ")
            .is_some_and(|(number, _)| number.parse::<u8>().is_ok())
    };
    let is_listed = || signs::label("detail", &text.to_ascii_lowercase()).is_some();
    let tells_why = match line.sign {
        Some(sign) => sign == Sign::Error,
        None => is_listed() || is_logged_by_a_test() || is_numbered(),
    };
    tells_why && !is_frame(text)
}

struct Chosen<'a> {
    output: &'a Output<'a>,
    /// By their place in the output.
    lines: BTreeMap<usize, String>,
    chars: usize,
}

impl<'a> Chosen<'a> {
    fn new(output: &'a Output<'a>) -> Self {
        let lines = BTreeMap::new();
        Self {
            output,
            lines,
            chars: 0,
        }
    }

    fn take(&mut self, indices: impl IntoIterator<Item = usize>, max_chars: usize) {
        for index in indices.into_iter().take(MAX_CANDIDATES) {
            if self.add(index, max_chars) {
                for companion in self.companions(index) {
                    self.add(companion, max_chars);
                }
            }
        }
    }

    /// The lines without which this one says too little.
    fn companions(&self, index: usize) -> Vec<usize> {
        let lines = &self.output.lines;
        let text = bare(&lines[index].text);
        let is_finding = lines[index].sign == Some(Sign::Diagnostic);
        let next = (index + 1..lines.len()).take(1);
        let mut next = next.filter(|at| !is_frame(&lines[*at].text));
        if text.starts_with("--> ") {
            Vec::from_iter(index.checked_sub(1))
        } else if is_finding && text.contains("  error  ") {
            // ESLint names the file once, above its findings.
            let mut above = (0..index).rev();
            Vec::from_iter(above.find(|at| !bare(&lines[*at].text).contains("  ")))
        } else if text.starts_with("expect(") || text.contains("deeply equal") {
            let below = (index + 1..lines.len()).take(30);
            let below = below.take_while(|at| lines[*at].sign.is_none());
            let is_difference =
                |at: &usize| matches!(bare(&lines[*at].text).get(..2), Some("- " | "+ "));
            below.filter(is_difference).take(6).collect()
        } else if text.ends_with(':') && !is_finding {
            next.collect()
        } else {
            Vec::from_iter(next.find(|at| bare(&lines[*at].text).starts_with("--> ")))
        }
    }

    fn add(&mut self, index: usize, max_chars: usize) -> bool {
        if self.lines.contains_key(&index) || self.chars + 20 > max_chars {
            return false;
        }
        let whole = self.output.lines[index].text.trim();
        // A secret that is cut in two would not be known for one later.
        let line = match whole.chars().nth(MAX_LINE_CHARS) {
            Some(_) => clip::head(&secrets::mask(whole), MAX_LINE_CHARS),
            None => whole.to_owned(),
        };
        let chars = self.chars + line.chars().count() + 1;
        let is_new = chars <= max_chars && !self.lines.values().any(|kept| *kept == line);
        if is_new {
            self.chars = chars;
            self.lines.insert(index, line);
        }
        is_new
    }

    fn text(self) -> String {
        Vec::from_iter(self.lines.into_values()).join("\n")
    }
}
