//! What an agent says in passing of things that it tried and dropped.

use crate::text::{cues, sentences};

/// A shorter sentence leans on the one before or after: "That didn't work."
const LEANING_WORDS: usize = 8;
const BARE_WORDS: usize = 3;

pub fn tells_of_dead_end(classes: cues::Classes) -> bool {
    classes & cues::DROPPED != 0 || (classes & cues::OBSTACLE != 0 && classes & cues::TURN != 0)
}

/// The first such sentence with its neighbours, which give the reason. Empty if there is none.
pub fn dead_ends(narration: &str) -> String {
    let all = Vec::from_iter(sentences::of(narration));
    let read = Vec::from_iter(all.iter().map(|sentence| cues::words(sentence)));
    let Some(first) = read
        .iter()
        .position(|words| tells_of_dead_end(cues::among(words)))
    else {
        return String::new();
    };
    let start = first.saturating_sub(1);
    let end = first + 1 + usize::from(read[first].len() < LEANING_WORDS || start == first);
    let end = end.min(all.len());
    // "Good, reverted." names nothing.
    let names_something = read[start..end].iter().map(Vec::len).sum::<usize>() > BARE_WORDS;
    if names_something {
        all[start..end].join(" ")
    } else {
        String::new()
    }
}
