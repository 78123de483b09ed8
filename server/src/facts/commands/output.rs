//! A command's output as lines without colours, each with its sign.

use std::borrow::Cow;

use anstream::adapter::strip_str;

use super::signs::{self, Sign};

/// Compilers put what matters first, and test runners last. The middle of more is not read.
const HEAD_BYTES: usize = 32 * 1024;
const TAIL_BYTES: usize = 96 * 1024;
/// A program that never got to work says so within this many lines of either end.
const SLIP_LINES: usize = 15;
/// A sign is within this many bytes of a line's start.
const SIGN_BYTES: usize = 600;

pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub sign: Option<Sign>,
}

pub struct Output<'a> {
    /// Without the empty ones.
    pub lines: Vec<Line<'a>>,
    /// With them.
    pub line_count: usize,
}

impl<'a> Output<'a> {
    pub fn read(text: &'a str) -> Self {
        let (head, tail) = ends(text);
        let mut line_count = 0;
        let lines = head.lines().chain(tail.lines()).filter_map(|line| {
            line_count += 1;
            // A progress bar redraws its line.
            let line = line.trim_end().rsplit('\r').next()?;
            let text = match line.contains('\u{1b}') {
                true => Cow::Owned(strip_str(line).to_string()),
                false => Cow::Borrowed(line),
            };
            let sign = signs::of(start_of(&text));
            (!text.trim().is_empty()).then_some(Line { text, sign })
        });
        let mut lines: Vec<Line<'a>> = lines.collect();
        for next in 1..lines.len() {
            if signs::is_finding_above(start_of(&lines[next - 1].text), &lines[next].text) {
                lines[next - 1].sign = Some(Sign::Diagnostic);
            }
        }
        Self { lines, line_count }
    }

    pub fn has(&self, sign: Sign) -> bool {
        self.last(sign).is_some()
    }

    pub fn last(&self, sign: Sign) -> Option<usize> {
        self.lines.iter().rposition(|line| line.sign == Some(sign))
    }

    /// The indices of the lines with one of these signs.
    pub fn with(&self, signs: &[Sign]) -> impl Iterator<Item = usize> {
        let has_sign = |at: &usize| self.lines[*at].sign.is_some_and(|it| signs.contains(&it));
        (0..self.lines.len()).filter(has_sign)
    }

    /// The indices of the lines that tell of a slip.
    pub fn slips(&self) -> impl Iterator<Item = usize> {
        let count = self.lines.len();
        let near_an_end = move |index: &usize| *index < SLIP_LINES || index + SLIP_LINES >= count;
        (0..count).filter(near_an_end).filter(|index| {
            let line = start_of(&self.lines[*index].text).trim();
            signs::label("slip", &line.to_ascii_lowercase()) == Some("slip")
        })
    }
}

pub fn start_of(line: &str) -> &str {
    &line[..line.floor_char_boundary(SIGN_BYTES)]
}

/// Cut at line ends, where there are any.
fn ends(text: &str) -> (&str, &str) {
    if text.len() <= HEAD_BYTES + TAIL_BYTES {
        return (text, "");
    }
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let tail = &text[text.ceil_char_boundary(text.len() - TAIL_BYTES)..];
    (
        head.rsplit_once('\n').map_or("", |(lines, _)| lines),
        match tail.trim_end().split_once('\n') {
            Some((_, lines)) => lines,
            None => tail,
        },
    )
}
