//! Spends a document's room on the sentences that are worth most, wherever they stand.

use super::options;
use super::passage::{Sentence, Voice, sentences};

pub(super) const MAX_BYTES: usize = 6000;
/// Stands where sentences were left out.
const GAP: &str = " […]";
const LINE_START: &str = "\n> ";

pub(super) struct Section {
    pub heading: String,
    pub passages: Vec<Passage>,
}

/// Stored text is always quoted and Relay's own words never are, so no text can pose as a label.
pub(super) struct Passage {
    /// Who said it, or what it is.
    label: String,
    sentences: Vec<Sentence>,
    worth: f32,
}

impl Passage {
    pub fn new(label: impl Into<String>, text: &str, voice: Voice, worth: f32) -> Self {
        Self {
            label: label.into(),
            sentences: sentences(text, voice),
            worth,
        }
    }

    /// For an answer to which the user replied with `request`.
    pub fn replied_to_with(mut self, request: &str) -> Self {
        options::favour(&mut self.sentences, &options::picked_in(request));
        self
    }

    /// Relay's own words, which are always kept.
    pub fn remark(text: impl Into<String>) -> Self {
        Self {
            label: text.into(),
            sentences: Vec::new(),
            worth: f32::INFINITY,
        }
    }

    /// For a run of passages that one speaker may have said in a row.
    pub fn without_repeated_labels(mut passages: Vec<Self>) -> Vec<Self> {
        if passages
            .windows(2)
            .all(|pair| pair[0].label == pair[1].label)
        {
            passages
                .iter_mut()
                .for_each(|passage| passage.label.clear());
        }
        passages
    }

    fn render(&self, kept: &[bool], document: &mut String) {
        if !kept.contains(&true) && self.worth.is_finite() {
            return;
        }
        if !self.label.is_empty() {
            document.extend(["\n", &self.label]);
        }
        let (mut is_first, mut has_gap) = (true, false);
        for (sentence, is_kept) in self.sentences.iter().zip(kept) {
            if !is_kept {
                has_gap = true;
                continue;
            }
            match (is_first, has_gap, sentence.starts_line) {
                (true, true, _) => document.extend([LINE_START, GAP.trim_start(), " "]),
                (true, false, _) | (false, false, true) => document.push_str(LINE_START),
                (false, true, true) => document.extend([GAP, LINE_START]),
                (false, true, false) => document.extend([GAP, " "]),
                (false, false, false) => {}
            }
            let is_joined = !is_first && !has_gap && !sentence.starts_line;
            document.push_str(if is_joined {
                &sentence.text
            } else {
                sentence.text.trim_start_matches(' ')
            });
            (is_first, has_gap) = (false, false);
        }
        if has_gap {
            document.push_str(GAP);
        }
    }
}

/// The document is at most `max_bytes` long, unless Relay's own words alone are longer.
pub(super) fn assemble(
    opening: &str,
    sections: &[Section],
    closing: &str,
    max_bytes: usize,
) -> String {
    let passages: Vec<(usize, &Passage)> = sections
        .iter()
        .enumerate()
        .flat_map(|(index, section)| section.passages.iter().map(move |passage| (index, passage)))
        .collect();
    let mut kept: Vec<Vec<bool>> = passages
        .iter()
        .map(|(_, passage)| vec![false; passage.sentences.len()])
        .collect();
    let mut room = max_bytes.saturating_sub(render(opening, sections, &kept, closing).len());
    let has_remark = |section: &Section| {
        section
            .passages
            .iter()
            .any(|passage| passage.worth.is_infinite())
    };
    let mut has_heading: Vec<bool> = sections.iter().map(has_remark).collect();
    let mut has_label = vec![false; passages.len()];
    for (number, place) in by_worth(&passages) {
        let ((section, passage), kept) = (passages[number], &mut kept[number]);
        // A sentence opens a gap on each side, or closes one, unless it stands at an end.
        let neighbours =
            [place.checked_sub(1), Some(place + 1)].map(|other| kept.get(other?).copied());
        let gaps: isize = neighbours
            .iter()
            .map(|neighbour| isize::from(*neighbour == Some(false)))
            .sum::<isize>()
            - isize::from(has_label[number]);
        let heading = if has_heading[section] {
            0
        } else {
            sections[section].heading.len() + 5
        };
        let label = if has_label[number] {
            0
        } else {
            passage.label.len() + 1
        };
        let cost = heading + label + LINE_START.len() + passage.sentences[place].text.len();
        if let Some(left) = room.checked_sub(cost.saturating_add_signed(gaps * GAP.len() as isize))
        {
            (room, kept[place], has_heading[section], has_label[number]) = (left, true, true, true);
        }
    }
    render(opening, sections, &kept, closing)
}

/// Each sentence as its passage's number and its place there, the best first.
fn by_worth(passages: &[(usize, &Passage)]) -> impl Iterator<Item = (usize, usize)> + use<> {
    let mut ranked = Vec::new();
    for (number, (_, passage)) in passages.iter().enumerate() {
        for (place, sentence) in passage.sentences.iter().enumerate() {
            // A long sentence says more than a short one, but not in proportion.
            let length = sentence.text.chars().count().max(40) as f32 / 40.0;
            ranked.push((
                passage.worth * sentence.worth / length.powf(0.25),
                number,
                place,
            ));
        }
    }
    ranked.retain(|(worth, ..)| *worth > 0.0);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, number, place)| (number, place))
}

fn render(opening: &str, sections: &[Section], kept: &[Vec<bool>], closing: &str) -> String {
    let (mut document, mut kept) = (opening.to_owned(), kept.iter());
    for section in sections {
        let mut body = String::new();
        section
            .passages
            .iter()
            .zip(&mut kept)
            .for_each(|(passage, kept)| passage.render(kept, &mut body));
        if !body.is_empty() {
            document.extend(["\n\n## ", &section.heading, &body]);
        }
    }
    document + closing
}
