//! Keeps the most promising of all that was said, and finds the best passages in it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use app::Timestamp;
use app::story::{EntryKind, Speaker};

use super::passages;
use super::query::{Fit, Hits, MAX_TERMS, Query};
use crate::text::secrets;

/// A term's weight is known only at the end, so this many are kept for each set of terms.
const KEPT_ALIKE: usize = 40;
/// This many are masked and cut into passages, which is more than fits the answer.
const SHORTLIST: usize = 80;
/// A passage that scores under this share of the best would only take up the reader's context.
const WORTH_SHOWING: f32 = 0.4;

/// A message, or a passage of one.
#[derive(Clone, Debug)]
pub struct Said {
    /// 0 for the session that was asked about, and more for its ancestors.
    pub session_index: usize,
    pub at: Timestamp,
    pub kind: EntryKind,
    pub text: String,
}

#[derive(Clone)]
struct Scored {
    said: Said,
    hits: Hits,
    score: f32,
}

impl Scored {
    /// The best first, and among equals the latest, which may overrule the others.
    fn order(&self, other: &Self) -> Ordering {
        let by_score = other.score.total_cmp(&self.score);
        by_score.then_with(|| other.said.at.cmp(&self.said.at))
    }
}

#[derive(Clone)]
pub struct Ranking<'a> {
    query: &'a Query,
    messages: u32,
    /// How many of the messages have each term.
    with_term: [u32; MAX_TERMS],
    /// By the terms that they have, and in order.
    kept: BTreeMap<u32, Vec<Scored>>,
}

impl<'a> Ranking<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self {
            query,
            messages: 0,
            with_term: [0; MAX_TERMS],
            kept: BTreeMap::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.messages == 0
    }

    /// The text need not be masked.
    pub fn add(&mut self, said: Said) {
        self.messages += 1;
        let Some(hits) = self.query.hits(&said.text) else {
            return;
        };
        for (count, fit) in self.with_term.iter_mut().zip(hits.fits) {
            *count += u32::from(fit != Fit::Absent);
        }
        let alike = self.kept.entry(hits.terms()).or_default();
        // In a long message the terms may lie far apart, and have nothing to do with each other.
        let spread = (said.text.len() / passages::MAX_BYTES + 1).ilog2() as f32;
        let score = score(&hits, said.kind, &[1.0; MAX_TERMS]) * (1.0 - spread / 100.0);
        let new = Scored { said, hits, score };
        let place = alike.partition_point(|kept| kept.order(&new).is_lt());
        let is_repeat = |kept: &Scored| kept.said.text == new.said.text;
        if place < KEPT_ALIKE && !alike[..place].iter().any(is_repeat) {
            alike.retain(|kept| !is_repeat(kept));
            alike.insert(place, new);
            alike.truncate(KEPT_ALIKE);
        }
    }

    /// Masked, and the best first.
    pub fn best_passages(self) -> Vec<Said> {
        let rarity = |count: u32| (1.0 + self.messages as f32 / (count as f32 + 0.5)).ln();
        let weights = self.with_term.map(rarity);
        let mut shortlist = Vec::from_iter(self.kept.into_values().flatten());
        for message in &mut shortlist {
            message.score = score(&message.hits, message.said.kind, &weights);
        }
        shortlist.sort_by(Scored::order);
        let mut found = Vec::new();
        for Scored { said, .. } in shortlist.iter().take(SHORTLIST) {
            // Before the cut, which could part a secret from its name, and before the words are
            // looked for again, so that no guess at a secret is confirmed.
            let masked = secrets::mask(&said.text);
            let value = |hits: &Hits| score(hits, said.kind, &weights);
            let passages = passages::best(&masked, self.query, value);
            found.extend(passages.into_iter().map(|(text, hits)| Scored {
                score: value(&hits),
                hits,
                said: Said {
                    text,
                    at: said.at.clone(),
                    ..*said
                },
            }));
        }
        found.sort_by(Scored::order);
        let least = found.first().map_or(0.0, |best| best.score * WORTH_SHOWING);
        let mut best: Vec<Said> = Vec::new();
        for Scored { said, .. } in found.into_iter().take_while(|it| it.score >= least) {
            if best.iter().all(|shown| shown.text != said.text) {
                best.push(said);
            }
        }
        best
    }
}

fn score(hits: &Hits, kind: EntryKind, weights: &[f32; MAX_TERMS]) -> f32 {
    let term = |(fit, weight): (&Fit, &f32)| match fit {
        Fit::Absent => 0.0,
        Fit::InsideAWord => 0.55 * weight,
        Fit::StartsAWord => 0.85 * weight,
        Fit::Exact => *weight,
    };
    let terms: f32 = hits.fits.iter().zip(weights).map(term).sum();
    let phrase = if hits.has_phrase { 1.25 } else { 1.0 };
    // What the user laid down outranks the agent's many echoes of it.
    let speaker = match kind {
        _ if kind.speaker() == Speaker::User => 1.25,
        EntryKind::Narration => 0.9,
        _ => 1.0,
    };
    terms * phrase * speaker
}
