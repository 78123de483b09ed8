//! Measuring, cutting and wrapping text in terminal cells, never inside a character.

use std::borrow::Cow;
use std::fmt::Write;

use ratatui::buffer::CellWidth;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use server::text::invisible;
use server::text::secrets::mask;
use unicode_segmentation::UnicodeSegmentation;

/// Stored text with nothing left in it that a terminal would act on. Line breaks and tabs stay.
pub fn harmless(text: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => character,
        '\r' | '\u{2028}' | '\u{2029}' => '\n',
        // Unicode has a picture for each of these, such as ␛.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(' '),
        '\x7f'..='\u{9f}' => '\u{fffd}',
        _ => character,
    };
    visible(text)
        .replace("\r\n", "\n")
        .chars()
        .map(shown)
        .collect()
}

pub fn visible(text: &str) -> Cow<'_, str> {
    invisible::removed(text, "\u{fffd}")
}

/// Stored text, masked and harmless, with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    harmless(&mask(text))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The cells that harmless text takes, counted as ratatui draws it.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let cells = |grapheme: &str| usize::from(grapheme.cell_width());
    text.graphemes(true).map(cells).sum()
}

pub fn line_width(line: &Line<'_>) -> usize {
    line.iter().map(|span| width(&span.content)).sum()
}

/// The longest start of the text that fits.
fn head(text: &str, cells: usize) -> &str {
    let mut used = 0;
    let overflow = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += width(grapheme);
        used > cells
    });
    overflow.map_or(text, |(end, _)| &text[..end])
}

/// The longest end of the text that fits, after an ellipsis if anything was left out.
pub fn tail(text: &str, cells: usize) -> String {
    if width(text) <= cells {
        return text.to_owned();
    }
    let mut used = 1;
    let fitting = text.grapheme_indices(true).rev().take_while(|(_, part)| {
        used += width(part);
        used <= cells
    });
    let start = fitting.last().map_or(text.len(), |(start, _)| start);
    format!("…{}", &text[start..])
}

/// Ends the line with an ellipsis where it is too long.
pub fn clip(line: impl Into<Line<'static>>, cells: usize) -> Line<'static> {
    let line = line.into();
    if line_width(&line) <= cells {
        return line;
    }
    let mut clipped = Line::default();
    let Some(mut room) = cells.checked_sub(1) else {
        return clipped;
    };
    for span in line {
        let kept = head(&span.content, room);
        if kept.len() < span.content.len() {
            clipped.push_span(Span::styled(format!("{}…", kept.trim_end()), span.style));
            break;
        }
        room -= width(kept);
        clipped.push_span(span);
    }
    clipped
}

/// Clipped or padded to exactly this many cells.
pub fn fit(line: impl Into<Line<'static>>, cells: usize) -> Line<'static> {
    let mut line = clip(line, cells);
    line.push_span(" ".repeat(cells - line_width(&line)));
    line
}

/// Stored text as masked and harmless lines, broken at spaces where it has any.
pub fn wrap(text: &str, cells: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in harmless(&mask(text.trim_end()))
        .replace('\t', "    ")
        .lines()
    {
        let mut rest = paragraph.trim_end();
        loop {
            let mut end = head(rest, cells).len();
            if end == rest.len() {
                lines.push(rest.to_owned());
                break;
            }
            let word_end = rest
                .grapheme_indices(true)
                .take_while(|(index, _)| *index <= end)
                .filter(|(_, grapheme)| *grapheme == " ")
                .last()
                .filter(|(index, _)| !rest[..*index].trim().is_empty());
            // A character that is wider than the line still has to go somewhere.
            let first = rest.graphemes(true).next().map_or(0, str::len);
            end = word_end.map_or(end.max(first), |(index, _)| index);
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// The parts in a row, with a dot between them.
pub fn dotted(parts: impl IntoIterator<Item = Span<'static>>) -> Line<'static> {
    let spans = parts
        .into_iter()
        .flat_map(|part| [Span::styled(" · ", super::look::QUIET), part]);
    spans.skip(1).collect()
}

/// Lines with their styles as escape sequences, which printing drops where they are unwanted.
pub fn to_ansi(lines: &[Line<'_>]) -> String {
    let mut output = String::new();
    for line in lines {
        for span in line.iter().filter(|span| !span.content.is_empty()) {
            let style = ansi_style(span.style);
            let _ = write!(output, "{style}{}{style:#}", span.content);
        }
        output.truncate(output.trim_end_matches(' ').len());
        output.push('\n');
    }
    output
}

fn ansi_style(style: Style) -> anstyle::Style {
    use anstyle::{AnsiColor, Effects};
    let colour = match style.fg {
        Some(Color::Red) => Some(AnsiColor::Red.into()),
        Some(Color::Green) => Some(AnsiColor::Green.into()),
        Some(Color::Yellow) => Some(AnsiColor::Yellow.into()),
        Some(Color::Cyan) => Some(AnsiColor::Cyan.into()),
        Some(Color::Indexed(index)) => Some(anstyle::Ansi256Color(index).into()),
        _ => None,
    };
    let has = |modifier| style.add_modifier.contains(modifier);
    let effects = Effects::new()
        .set(Effects::BOLD, has(Modifier::BOLD))
        .set(Effects::DIMMED, has(Modifier::DIM))
        .set(Effects::UNDERLINE, has(Modifier::UNDERLINED));
    anstyle::Style::new().fg_color(colour).effects(effects)
}
