//! Spends a document's room on what is worth most. Nothing is shown without what it needs to be
//! read rightly: a request without its outcome, or a colon without its list.

use std::collections::HashSet;

use super::passage::{Sentence, Voice, sentences};
use crate::text::cues::part;

pub(super) const MAX_BYTES: usize = 6000;
/// Stands where sentences were left out.
const GAP: &str = " […]";
const LINE_START: &str = "\n> ";
/// A shorter sentence may be said twice for a reason.
const REPEAT_BYTES: usize = 30;

pub(super) struct Section {
    pub heading: String,
    pub passages: Vec<Passage>,
}

/// Stored text is always quoted and Relay's own words never are, so no text can pose as a label.
pub(super) struct Passage {
    /// Who said it, or what it is.
    pub label: String,
    pub sentences: Vec<Sentence>,
    pub worth: f32,
    /// The sentences that are shown if any is.
    pub core: Vec<usize>,
    /// The passages of its section that are shown if it is.
    pub needs: Vec<usize>,
}

impl Passage {
    pub fn new(label: impl Into<String>, text: &str, voice: Voice, worth: f32) -> Self {
        Self {
            label: label.into(),
            sentences: sentences(text, voice),
            worth,
            core: Vec::new(),
            needs: Vec::new(),
        }
    }

    pub fn list(
        label: impl Into<String>,
        lines: impl IntoIterator<Item = String>,
        worth: f32,
    ) -> Self {
        Self::new(label, &Vec::from_iter(lines).join("\n"), Voice::List, worth)
    }

    /// Relay's own words, which are always kept.
    pub fn remark(text: impl Into<String>) -> Self {
        Self::new(text, "", Voice::List, f32::INFINITY)
    }

    /// With its best sentences as its core, until they fill `bytes`.
    pub fn with_core(mut self, bytes: usize) -> Self {
        let mut places = Vec::from_iter(0..self.sentences.len());
        places.retain(|place| self.sentences[*place].worth > 0.0);
        places.sort_by(|a, b| {
            self.sentences[*b]
                .worth
                .total_cmp(&self.sentences[*a].worth)
        });
        let mut filled = 0;
        let has_room = |place: &usize| {
            let is_first = filled == 0;
            filled += self.sentences[*place].text.len();
            is_first || filled <= bytes
        };
        self.core = places.into_iter().take_while(has_room).collect();
        self
    }

    /// With its first line, which names it, as its core.
    pub fn with_title(mut self) -> Self {
        self.core
            .extend(self.sentences.iter().position(|it| it.worth > 0.0));
        self.core.iter().for_each(|title| {
            self.sentences[*title].leads_on &= self.sentences[*title].text.ends_with(':')
        });
        self
    }

    pub fn with_ending(mut self) -> Self {
        self.core
            .extend(self.sentences.iter().rposition(|it| it.worth > 0.0));
        self
    }

    /// Never shows these sentences, nor what only leads to them.
    pub fn without(mut self, is_unwanted: impl Fn(&Sentence) -> bool) -> Self {
        let mut leads_nowhere = false;
        for sentence in self.sentences.iter_mut().rev() {
            leads_nowhere = is_unwanted(sentence) || (leads_nowhere && sentence.leads_on);
            if leads_nowhere {
                sentence.worth = 0.0;
            }
        }
        self
    }

    fn render(&self, kept: &[bool]) -> String {
        let mut text = String::new();
        if !kept.contains(&true) && self.worth.is_finite() {
            return text;
        }
        if !self.label.is_empty() {
            text.extend(["\n", &self.label]);
        }
        let (mut is_first, mut has_gap) = (true, false);
        for (sentence, is_kept) in self.sentences.iter().zip(kept) {
            if !is_kept {
                has_gap = true;
                continue;
            }
            match (is_first, has_gap, sentence.starts_line) {
                (true, true, _) => text.extend([LINE_START, GAP.trim_start(), " "]),
                (true, false, _) | (false, false, true) => text.push_str(LINE_START),
                (false, true, true) => text.extend([GAP, LINE_START]),
                (false, true, false) => text.push_str(GAP),
                (false, false, false) => {}
            }
            text.push_str(if is_first {
                sentence.text.trim_start()
            } else {
                &sentence.text
            });
            (is_first, has_gap) = (false, false);
        }
        if has_gap {
            text.push_str(GAP);
        }
        text
    }
}

/// Which sentences of a section are shown, by passage.
struct Draft<'a> {
    section: &'a Section,
    kept: Vec<Vec<bool>>,
    lengths: Vec<usize>,
}

impl<'a> Draft<'a> {
    fn new(section: &'a Section) -> Self {
        let passages = || section.passages.iter();
        Self {
            section,
            kept: passages()
                .map(|passage| vec![false; passage.sentences.len()])
                .collect(),
            lengths: passages()
                .map(|passage| passage.render(&[]).len())
                .collect(),
        }
    }

    /// Keeps a sentence with all that it needs, and lists what is new.
    fn keep(&mut self, number: usize, place: usize, added: &mut Vec<(usize, usize)>) {
        let passage = &self.section.passages[number];
        let is_new = !self.kept[number].contains(&true);
        if std::mem::replace(&mut self.kept[number][place], true) {
            return;
        }
        added.push((number, place));
        if passage.sentences[place].leads_on {
            self.keep(number, place + 1, added);
        }
        for number in passage
            .needs
            .iter()
            .copied()
            .chain([number])
            .filter(|_| is_new)
        {
            for place in &self.section.passages[number].core {
                self.keep(number, *place, added);
            }
        }
    }

    /// Returns what was added, which is nothing if it does not fit.
    fn try_to_keep(
        &mut self,
        number: usize,
        place: usize,
        room: &mut usize,
    ) -> Vec<(usize, usize)> {
        let mut added = Vec::new();
        self.keep(number, place, &mut added);
        let (before, mut lengths) = (self.length(&self.lengths), self.lengths.clone());
        for number in HashSet::<usize>::from_iter(added.iter().map(|(number, _)| *number)) {
            lengths[number] = self.section.passages[number]
                .render(&self.kept[number])
                .len();
        }
        match (*room + before).checked_sub(self.length(&lengths)) {
            Some(left) => (*room, self.lengths) = (left, lengths),
            None => added
                .drain(..)
                .for_each(|(number, place)| self.kept[number][place] = false),
        }
        added
    }

    fn length(&self, lengths: &[usize]) -> usize {
        match lengths.iter().sum() {
            0 => 0,
            body => "\n\n## ".len() + self.section.heading.len() + body,
        }
    }

    fn render(&self) -> String {
        let passages = self.section.passages.iter().zip(&self.kept);
        match String::from_iter(passages.map(|(passage, kept)| passage.render(kept))) {
            body if body.is_empty() => body,
            body => format!("\n\n## {}{body}", self.section.heading),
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
    let mut drafts = Vec::from_iter(sections.iter().map(Draft::new));
    let remarks: usize = drafts
        .iter()
        .map(|draft| draft.length(&draft.lengths))
        .sum();
    let mut room = max_bytes.saturating_sub(opening.len() + remarks + closing.len());
    let mut shown = HashSet::new();
    for (section, number, place) in by_worth(sections) {
        let text_of = |number: usize, place: usize| {
            sections[section].passages[number].sentences[place]
                .text
                .trim()
        };
        let text = text_of(number, place);
        let is_repeat = text.len() > REPEAT_BYTES && text.contains(' ') && shown.contains(text);
        if text.len() <= room
            && (!is_repeat || sections[section].passages[number].worth >= part::NOTE)
        {
            let added = drafts[section].try_to_keep(number, place, &mut room);
            shown.extend(
                added
                    .into_iter()
                    .map(|(number, place)| text_of(number, place)),
            );
        }
    }
    format!(
        "{opening}{}{closing}",
        String::from_iter(drafts.iter().map(Draft::render))
    )
}

/// Each sentence as its section, its passage's number and its place there, the best first.
fn by_worth(sections: &[Section]) -> impl Iterator<Item = (usize, usize, usize)> {
    let mut ranked = Vec::new();
    for (section, Section { passages, .. }) in sections.iter().enumerate() {
        for (number, passage) in passages.iter().enumerate() {
            for (place, sentence) in passage.sentences.iter().enumerate() {
                // A long sentence says more than a short one, but not in proportion.
                let length = sentence.text.chars().count().max(40) as f32 / 40.0;
                let share = match passage.core.first() == Some(&place) {
                    true => 1.0,
                    false => sentence.worth / length.powf(0.25),
                };
                ranked.push((passage.worth * share, (section, number, place)));
            }
        }
    }
    ranked.retain(|(worth, _)| *worth > part::FLOOR);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, place)| place)
}
