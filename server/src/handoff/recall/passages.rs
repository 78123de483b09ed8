//! Cuts the parts of a message that have the words, at the ends of sentences.

use std::ops::Range;

use super::query::{Hits, Query};

/// A message up to this size is one passage.
pub const MAX_BYTES: usize = 700;
/// A longer sentence is split between words.
const MAX_SENTENCE_BYTES: usize = 350;
const MAX_PER_MESSAGE: usize = 6;
/// The neighbours that a sentence is shown with, in the order that they get room. A reason
/// mostly follows its statement.
const NEIGHBOURS: [isize; 3] = [1, -1, 2];

/// Passages that do not overlap, with `…` where the message goes on.
pub fn best(text: &str, query: &Query, value: impl Fn(&Hits) -> f32) -> Vec<(String, Hits)> {
    let text = text.trim();
    if text.len() <= MAX_BYTES {
        return Vec::from_iter(query.hits(text).map(|hits| (text.to_owned(), hits)));
    }
    let sentences = sentences(text);
    let hits = Vec::from_iter(sentences.iter().map(|it| query.hits(&text[it.clone()])));
    let hits_in = |window: Range<usize>| {
        let mut all = Hits::default();
        hits[window].iter().flatten().for_each(|hits| all.add(hits));
        all
    };
    let mut is_taken = vec![false; sentences.len()];
    let worth = |(centre, own): (usize, &Option<Hits>)| {
        let own = value(own.as_ref()?);
        Some((
            centre,
            own + value(&hits_in(window(&sentences, &is_taken, centre))),
        ))
    };
    let mut centres = Vec::from_iter(hits.iter().enumerate().filter_map(worth));
    centres.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut passages = Vec::new();
    for (centre, _) in centres {
        if passages.len() == MAX_PER_MESSAGE || is_taken[centre] {
            continue;
        }
        let window = window(&sentences, &is_taken, centre);
        let (start, end) = (sentences[window.start].start, sentences[window.end - 1].end);
        let before = if start > 0 { "… " } else { "" };
        let after = if end < text.len() { " …" } else { "" };
        let passage = format!("{before}{}{after}", text[start..end].trim());
        is_taken[window.clone()].fill(true);
        passages.push((passage, hits_in(window)));
    }
    passages
}

/// The indices of a sentence and of those of its neighbours that fit and are free.
fn window(sentences: &[Range<usize>], is_taken: &[bool], centre: usize) -> Range<usize> {
    let mut window = centre..centre + 1;
    for next in NEIGHBOURS
        .iter()
        .filter_map(|step| centre.checked_add_signed(*step))
    {
        let wider = window.start.min(next)..window.end.max(next + 1);
        if wider.len() == window.len() + 1
            && is_taken.get(next) == Some(&false)
            && sentences[wider.end - 1].end - sentences[wider.start].start <= MAX_BYTES
        {
            window = wider;
        }
    }
    window
}

fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let end = start + first_sentence_bytes(&text[start..]);
        sentences.push(start..end);
        start = text.len() - text[end..].trim_start().len();
    }
    sentences
}

fn first_sentence_bytes(text: &str) -> usize {
    let room = &text[..text.floor_char_boundary(MAX_SENTENCE_BYTES)];
    let mut ends = room.match_indices(['\n', '.', '?', '!', '。']);
    let end = ends.find(|(at, mark)| {
        let is_list_number = room[..*at].bytes().all(|byte| byte.is_ascii_digit());
        matches!(*mark, "\n" | "。") || text[at + 1..].starts_with(' ') && !is_list_number
    });
    match end {
        Some((at, mark)) => at + mark.len(),
        None if room.len() == text.len() => room.len(),
        None => room.rfind([' ', ',']).map_or(room.len(), |at| at + 1),
    }
}
