//! How to get a file's old bytes back, once Relay's parts are taken out of it. As a rule the two
//! differ in a few spaces. Settings hold credentials, so whatever is still in the file is pointed at
//! and never copied.

use serde::{Deserialize, Serialize};

use super::ledger::fingerprint;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Restoration {
    /// The fingerprint of the file without Relay's parts.
    applies_to: String,
    /// None if there was no file.
    pieces: Option<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// These bytes of the file without Relay's parts.
    Kept(usize, usize),
    /// Layout, and words that Relay replaced.
    Text(String),
}

fn is_layout(character: char) -> bool {
    character.is_whitespace() || "{}[],:=\"'".contains(character)
}

/// Words, and each character between them.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let with_ending = text.split_inclusive(is_layout);
    let apart = with_ending.flat_map(|part| {
        let word = part.strip_suffix(is_layout).unwrap_or(part);
        [word, &part[word.len()..]]
    });
    apart.filter(|token| !token.is_empty())
}

fn pieces(stripped: &str, original: &str) -> Vec<Piece> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    for token in tokens(original) {
        let ahead = &stripped[at..];
        let found = match token.starts_with(is_layout) {
            true => ahead.starts_with(token).then_some(at),
            false if ahead.starts_with(token) => Some(at),
            false => ahead
                .find(token)
                .map(|gap| at + gap)
                .or_else(|| stripped.rfind(token)),
        };
        at = found.map_or(at, |start| start + token.len());
        match (found, pieces.last_mut()) {
            (Some(start), Some(Piece::Kept(_, end))) if *end == start => *end = at,
            (Some(start), _) => pieces.push(Piece::Kept(start, at)),
            (None, Some(Piece::Text(text))) => text.push_str(token),
            (None, _) => pieces.push(Piece::Text(token.to_owned())),
        }
    }
    pieces
}

impl Restoration {
    pub fn new(stripped: &str, original: Option<&str>) -> Self {
        Self {
            applies_to: fingerprint(stripped),
            pieces: original.map(|original| pieces(stripped, original)),
        }
    }

    /// What the file was, unless somebody else has edited it since.
    pub fn apply(&self, stripped: &str) -> Option<Option<String>> {
        if self.applies_to != fingerprint(stripped) {
            return None;
        }
        let Some(pieces) = &self.pieces else {
            return Some(None);
        };
        let texts = pieces.iter().map(|piece| match piece {
            Piece::Kept(start, end) => stripped.get(*start..*end),
            Piece::Text(text) => Some(text.as_str()),
        });
        texts.collect::<Option<String>>().map(Some)
    }
}

/// Format 1 copied everything from the first difference to the last.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CopiedSpan {
    applies_to: String,
    kept_start: usize,
    kept_end: usize,
    between: Option<String>,
}

impl CopiedSpan {
    /// None if the file has been edited since, which makes the copy useless.
    pub fn without_copy(self, stripped: &str) -> Option<Restoration> {
        let pieces = |between| {
            let end = stripped.len().saturating_sub(self.kept_end);
            vec![
                Piece::Kept(0, self.kept_start),
                Piece::Text(between),
                Piece::Kept(end, stripped.len()),
            ]
        };
        let with_copy = Restoration {
            applies_to: self.applies_to,
            pieces: self.between.map(pieces),
        };
        Some(Restoration::new(
            stripped,
            with_copy.apply(stripped)?.as_deref(),
        ))
    }
}
