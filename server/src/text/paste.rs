//! Tells what the user typed from what they pasted or attached. Few agents mark a paste, so its shape
//! has to tell: a listing, a quotation, a log or a document.

use std::ops::Range;

use super::table::has;
use super::{clip, cues};

/// Stands for a picture in a request.
pub const IMAGE_MARK: &str = "[image]";
/// The lines around a paste, where the agent has marked it.
pub const TAGS: [&str; 2] = ["<pasted>", "</pasted>"];
/// How the line begins that stands for an old paste.
const SHRUNK: &str = "[pasted, ";

/// A shorter text with headings was typed, and so was a shorter one after a colon.
const DOCUMENT_BYTES: usize = 700;
const INTRODUCED_BYTES: usize = 300;
/// Nobody types more than this without any structure.
const TYPED_CHARS: usize = 2000;
/// What is typed before or after a paste is no longer.
const REMARK_CHARS: usize = 400;
/// A shorter paste is no larger than what would stand for it.
const SHORT_PASTE_BYTES: usize = 160;
const TITLE_CHARS: usize = 90;

pub struct Part<'a> {
    pub text: &'a str,
    pub is_pasted: bool,
}

/// In order, typed and pasted by turns.
pub fn parts(request: &str) -> Vec<Part<'_>> {
    let lines = Vec::from_iter(request.split_inclusive('\n'));
    let mut pasted = Vec::from_iter(
        lines
            .iter()
            .map(|line| line.starts_with(['>', '❯']) || line.starts_with(SHRUNK)),
    );
    mark_blocks(&lines, &mut pasted);
    if let Some(document) = document(&lines, &pasted) {
        // A cut may have left one of its fences open.
        pasted[document.end..].fill(false);
        pasted[document].fill(true);
    }
    mark_logs(&lines, &mut pasted);
    let mut runs: Vec<(Range<usize>, bool)> = Vec::new();
    let mut end = 0;
    for (line, is_pasted) in lines.iter().zip(pasted) {
        end += line.len();
        match runs.last_mut() {
            Some((run, kind)) if *kind == is_pasted || is_blank(line) => run.end = end,
            _ if is_blank(line) => {}
            _ => runs.push((end - line.len()..end, is_pasted)),
        }
    }
    let part = |(run, is_pasted): (Range<usize>, bool)| Part {
        text: request[run].trim(),
        is_pasted,
    };
    runs.into_iter().map(part).collect()
}

/// The typed parts, each on lines of its own.
pub fn typed(request: &str) -> String {
    let typed = parts(request).into_iter().filter(|part| !part.is_pasted);
    Vec::from_iter(typed.map(|part| with_short_mentions(part.text))).join("\n")
}

/// With each long paste as its size and its first line.
pub fn shrunk(request: &str) -> String {
    let shrink = |Part { text, is_pasted }: Part<'_>| match is_pasted {
        false => with_short_mentions(text),
        true if text.len() <= SHORT_PASTE_BYTES || text.starts_with(SHRUNK) => text.to_owned(),
        true => {
            let first = clip::one_line(first_words(text), TITLE_CHARS);
            format!("{SHRUNK}{}: {first}]", size(text))
        }
    };
    Vec::from_iter(parts(request).into_iter().map(shrink)).join("\n")
}

/// Such as `1.4 KB`, or `5.5+ KB` for one whose middle was not kept.
pub fn size(paste: &str) -> String {
    let more = if paste.contains(app::clues::CUT_MARK) {
        "+"
    } else {
        ""
    };
    format!("{:.1}{more} KB", paste.len() as f32 / 1000.0)
}

/// The first line that is more than a fence or a tag.
pub fn first_words(text: &str) -> &str {
    let is_wrapper = |line: &str| {
        line.starts_with("```")
            || (line.starts_with('<') && line.ends_with('>') && !line[1..].contains('<'))
    };
    let mut lines = text
        .lines()
        .map(|line| line.trim().trim_start_matches(['#', '>']).trim_start());
    let line = lines.find(|line| line.contains(char::is_alphanumeric) && !is_wrapper(line));
    line.unwrap_or(text)
}

/// Some editors put `[@name](file://path)` on a line of its own, in the middle of a sentence.
pub fn with_short_mentions(typed: &str) -> String {
    let (mut plain, mut rest) = (String::new(), typed);
    while let Some((before, target)) = rest.split_once("](file://")
        && let Some((ahead, name)) = before.rsplit_once('[')
        && let Some((_, after)) = target.split_once(')')
    {
        plain.extend([ahead.strip_suffix('\n').unwrap_or(ahead), name]);
        rest = after.strip_prefix('\n').unwrap_or(after);
    }
    plain + rest
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Fenced code, and what is attached between tags.
fn mark_blocks(lines: &[&str], pasted: &mut [bool]) {
    let mut start = 0;
    while start < lines.len() {
        let line = lines[start].trim();
        let closing = match line
            .strip_prefix('<')
            .and_then(|tag| tag.split_once([' ', '>']))
        {
            _ if line.starts_with("```") && !line[3..].contains("```") => Some("```".to_owned()),
            // A tag without attributes is how some people lay out their own words.
            Some((name, rest))
                if line == TAGS[0] || (rest.contains("=\"") && !rest.contains("</")) =>
            {
                Some(format!("</{name}>"))
            }
            _ => None,
        };
        let length = closing.map(|closing| {
            let end = lines[start + 1..]
                .iter()
                .position(|line| line.trim() == closing);
            end.map_or(lines.len() - start, |end| end + 2)
        });
        pasted[start..start + length.unwrap_or(0)].fill(true);
        start += length.unwrap_or(1);
    }
}

/// The lines of a text that someone else wrote: it has headings, follows a colon, or is very long.
fn document(lines: &[&str], pasted: &[bool]) -> Option<Range<usize>> {
    let open = |from: usize| {
        (from..lines.len()).filter(|index| !pasted[*index] && !is_blank(lines[*index]))
    };
    let bytes = |from: usize| lines[from..].iter().map(|line| line.len()).sum::<usize>();
    let chars = |part: Range<usize>| {
        part.filter(|index| !pasted[*index])
            .map(|index| lines[index].chars().count())
            .sum::<usize>()
    };
    let first = open(0).next()?;
    let is_heading = |index: &usize| {
        lines[*index].starts_with('#') && lines[*index].trim_start_matches('#').starts_with(' ')
    };
    let headed = open(0)
        .find(is_heading)
        .filter(|start| bytes(*start) > DOCUMENT_BYTES);
    let introduced = open(0)
        .take(3)
        .find(|index| lines[*index].trim_end().ends_with(':'))
        .map(|lead| lead + 1)
        .filter(|start| {
            // A list after a colon is the user's own.
            open(*start)
                .next()
                .is_some_and(|next| is_blank(lines[*start]) && !is_item(lines[next]))
                && chars(*start..lines.len()) > INTRODUCED_BYTES
        });
    let paragraph_end = (first..lines.len())
        .find(|index| is_blank(lines[*index]))
        .unwrap_or(lines.len());
    let after_remark = if chars(first..paragraph_end) <= REMARK_CHARS {
        paragraph_end
    } else {
        first
    };
    let long = (chars(0..lines.len()) > TYPED_CHARS).then_some(after_remark);
    let start = [headed, introduced, long].into_iter().flatten().min()?;
    let last = (start..lines.len()).rfind(|index| !is_blank(lines[*index]))?;
    let ending = (start..last)
        .rfind(|index| is_blank(lines[*index]))
        .map_or(start, |blank| blank + 1);
    let words = lines[ending..].concat();
    // It is set well apart, or asks for something, or is all that there is to say what the paste is for.
    let is_remark = ending > start
        && words.chars().count() <= REMARK_CHARS
        && !words.contains("```")
        && !words.contains("</")
        && !is_item(lines[ending])
        && !is_heading(&ending)
        && (is_blank(lines[ending.saturating_sub(2)])
            || start == first
            || words.trim_end().ends_with('?')
            || asks_for_something(&words));
    Some(start..if is_remark { ending } else { lines.len() })
}

/// A document may end in an order too, but not in one that is said as these are.
fn asks_for_something(text: &str) -> bool {
    let words = cues::words(text);
    let is_one_of = |at: usize, list: &str| {
        words
            .get(at)
            .is_some_and(|it| has(list, &it.text.to_lowercase()))
    };
    words.iter().any(|word| word.opens_as(cues::TASK))
        || words.first().is_some_and(|first| first.is(cues::LASTING))
        || is_one_of(0, "please pls ok okay now so")
        || is_one_of(1, "this that it these above")
}

pub fn is_item(line: &str) -> bool {
    let rest = line
        .trim_start()
        .trim_start_matches(|letter: char| letter.is_ascii_digit());
    ["- ", "* ", "• ", ". ", ") ", "|"]
        .iter()
        .any(|mark| rest.starts_with(mark))
}

/// From the first to the last line that is no prose, if there are several and they are most of it.
fn mark_logs(lines: &[&str], pasted: &mut [bool]) {
    let is_open = |index: &usize| !pasted[*index] && !is_blank(lines[*index]);
    let is_output = |line: &str| {
        !is_item(line)
            && !line.contains("://")
            && (!is_prose(line.trim())
                || line.starts_with(['\t', '['])
                || line.starts_with("  ")
                || is_error(line))
    };
    let output = Vec::from_iter(
        (0..lines.len())
            .filter(is_open)
            .filter(|index| is_output(lines[*index])),
    );
    if let [first, .., last] = output[..]
        && output.len() * 3 >= (first..=last).filter(is_open).count()
    {
        pasted[first..=last].fill(true);
    }
}

/// As in `TypeError: x must be a string` and `warning: do not use y`.
pub fn is_error(line: &str) -> bool {
    let label = line.split_once(": ").map_or("", |(label, _)| label);
    let label = label.to_ascii_lowercase();
    !label.contains(' ')
        && ["error", "warning", "exception", "fatal", "panic"]
            .iter()
            .any(|word| label.contains(word))
}

/// As opposed to a line of a log, a table or a program.
pub fn is_prose(line: &str) -> bool {
    let is_wordy = |letter: &char| {
        matches!(
            letter,
            '가'..='힣' | ' ' | ',' | '.' | '\'' | '’' | '`' | '*' | '?' | '!' | '。' | '、' | '，'
        ) || letter.is_alphabetic()
    };
    let (wordy, all) = (line.chars().filter(is_wordy).count(), line.chars().count());
    !line.starts_with('|') && (wordy * 100 >= all * 80 || (all < 50 && wordy * 10 >= all * 7))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_typed_is_told_from_each_kind_of_paste() {
        let guide = format!(
            "# Deploys\n\n{}",
            "- You must ask two people first.\n".repeat(30)
        );
        let letter = "We have looked at it, and you must never do so again. ".repeat(8);
        for (request, expected) in [
            (format!("Turn this into a page\n{guide}"), "Turn this into a page"),
            (format!("{guide}\n\n이걸 번역해줘"), "이걸 번역해줘"),
            (format!("Their guide:\n\n{guide}\nIntegrate this. Never push."), "Their guide:\nIntegrate this. Never push."),
            (format!("Read it\n\n{guide}\nNever share a key."), "Read it"),
            (format!("They wrote back:\n\n{letter}\n\nWhat now?"), "They wrote back:\nWhat now?"),
            ("See\n```\nnever do this\n```\nand fix it".into(), "See\nand fix it"),
            ("> always use tabs\nIs that so?".into(), "Is that so?"),
            ("Look\n<pasted>\nNever mind me\n</pasted>".into(), "Look"),
            ("It died\nTypeError: id must be a string\n    at run (a.js:3:9)\nWhy?".into(), "It died\nWhy?"),
            ("Tidy \n[@a.md](file:///p/a.md)\n a bit\n<context ref=\"a\">\nDo not edit\n</context>".into(), "Tidy @a.md a bit"),
            ("Two things:\n\n- never push\n- use tabs".into(), "Two things:\n\n- never push\n- use tabs"),
        ] {
            assert_eq!(typed(&request), expected);
            assert_eq!(shrunk(&shrunk(&request)), shrunk(&request));
        }
        assert_eq!(
            shrunk(&format!("Read it\n{guide}")),
            "Read it\n[pasted, 1.0 KB: Deploys]"
        );
    }
}
