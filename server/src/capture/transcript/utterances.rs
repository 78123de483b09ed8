//! All that was said in a transcript, for a search that stores nothing.

use super::Transcript;
use crate::agents::transcripts::Extent;
use crate::facts::reading::{Finding, Reading};
use crate::session::Record;

/// One thing that was said, whole and **not masked**.
pub struct Utterance {
    pub kind: app::story::EntryKind,
    pub at: Option<chrono::DateTime<chrono::Utc>>,
    pub text: String,
    pub position: u64,
}

/// Gives `hear` all that the user and the agent said, narration included, apart from what is
/// withheld. Returns the parts that were taken back: what lies there has to be dropped afterwards.
pub fn utterances(
    record: &Record,
    transcript: &Transcript,
    mut hear: impl FnMut(Utterance),
) -> Vec<std::ops::Range<u64>> {
    let mut reading = Reading::default();
    reading.left_out = record
        .progress
        .transcript
        .iter()
        .flat_map(|bookmark| bookmark.left_out.clone())
        .collect();
    (reading.keeps_narration, reading.has_withheld) = (true, record.has_kept_something_out());
    reading.keeps_rules = true;
    let step = if matches!(transcript.extent, Extent::Bytes(_)) {
        8 << 20
    } else {
        u64::MAX
    };
    let (mut position, mut taken_back) = (0_u64, Vec::new());
    loop {
        let end = position.saturating_add(step);
        position = transcript.read(position..end, &mut reading);
        for found in reading.found.drain(..) {
            match found.finding {
                Finding::TakenBack(part) => taken_back.push(part),
                Finding::Fact(fact) => {
                    if let Some((kind, text)) = fact.said() {
                        hear(Utterance {
                            kind,
                            at: found.at,
                            text: text.to_owned(),
                            position: found.position,
                        });
                    }
                }
            }
        }
        if position < end {
            return taken_back;
        }
    }
}
