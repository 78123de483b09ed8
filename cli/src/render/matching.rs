//! The line that a search found, with the words marked.

use std::ops::Range;

use ratatui::text::{Line, Span};
use server::store::fold;
use unicode_segmentation::UnicodeSegmentation;

use super::look::{FOUND, QUIET};
use super::text::{clip, one_line, tail, width};

const LEAD_IN: &str = "  └ ";

/// Where the line is too long, its start gives way so that the first match stays in view.
pub fn matching_line(text: &str, words: &str, cells: usize) -> Line<'static> {
    let text = one_line(text);
    let found = matches(&text, words);
    let room = cells.saturating_sub(width(LEAD_IN));
    let first = found.first().cloned().unwrap_or_default();
    let after = width(&text[first.start..]);
    let needed = after.min((room * 2 / 3).max(width(&text[first.clone()]) + 1));
    let mut line = Line::from(Span::styled(LEAD_IN, QUIET));
    line.push_span(tail(&text[..first.start], room.saturating_sub(needed)));
    let mut done = first.start;
    for range in found {
        line.push_span(text[done..range.start].to_owned());
        done = range.end;
        line.push_span(Span::styled(text[range].to_owned(), FOUND));
    }
    line.push_span(text[done..].to_owned());
    clip(line, cells)
}

/// The runs of whole characters that the words cover, in order.
fn matches(text: &str, words: &str) -> Vec<Range<usize>> {
    // Folding changes lengths, so each character keeps its place in both texts.
    let mut folded = String::new();
    let mut places = Vec::new();
    for (start, grapheme) in text.grapheme_indices(true) {
        let folded_start = folded.len();
        folded += &fold(grapheme);
        places.push((start..start + grapheme.len(), folded_start..folded.len()));
    }
    let mut covered = vec![false; folded.len()];
    for word in fold(words).split_whitespace() {
        for (start, _) in folded.match_indices(word) {
            covered[start..start + word.len()].fill(true);
        }
    }
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (place, folded_place) in places {
        if !covered[folded_place].contains(&true) {
            continue;
        }
        match runs.last_mut() {
            Some(run) if run.end == place.start => run.end = place.end,
            _ => runs.push(place),
        }
    }
    runs
}
