//! A text cut into sentences, each with what it is worth to the next agent.

use app::clues::CUT_MARK;

use super::quoting;
use crate::facts::tells_of_dead_end;
use crate::text::cues::{self, Classes, sentence};
use crate::text::{paste, sentences};

/// A command or an error is short. More than that is code, which the project has.
const SHORT_CODE_LINES: usize = 3;
/// A shorter sentence says something only if it names something.
const TELLING_WORDS: usize = 5;

/// How the worth of a text is spread over its sentences.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Typed,
    /// Whatever it demands, it is no word of the user's.
    Pasted,
    /// The start has the result, and the end has what comes next.
    Agent,
    /// What the user's "yes" referred to stands at its end.
    Question,
    /// Headings and steps say more than the details under them.
    Outline,
    /// Whole lines, the most important first.
    List,
}

pub(super) struct Sentence {
    pub text: String,
    pub starts_line: bool,
    /// Whether it only leads to the next, as a heading or a colon does.
    pub leads_on: bool,
    pub classes: Classes,
    /// Relative to its passage's.
    pub worth: f32,
}

pub(super) fn sentences(text: &str, voice: Voice) -> Vec<Sentence> {
    let (mut found, text) = (Vec::new(), quoting::inert(text));
    let mut lines = text
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty());
    let whole = |line: &str, worth: f32| Sentence {
        text: line.to_owned(),
        starts_line: true,
        leads_on: false,
        classes: 0,
        worth,
    };
    let is_fence = |line: &str| {
        line.trim_start()
            .strip_prefix("```")
            .is_some_and(|rest| !rest.contains("```"))
    };
    while let Some(line) = lines.next() {
        if voice == Voice::List {
            found.push(whole(line, 1.0));
        } else if is_fence(line) {
            let code = Vec::from_iter(lines.by_ref().take_while(|line| !is_fence(line)));
            let is_shown = code.len() <= SHORT_CODE_LINES || voice == Voice::Pasted;
            let pieces = code
                .iter()
                .flat_map(|line| sentences::of(line))
                .filter(|piece| *piece != "…");
            found.extend(
                pieces.map(|piece| whole(piece, if is_shown { sentence::SHORT_CODE } else { 0.0 })),
            );
        } else if is_ornament(line)
            && line.starts_with('|')
            && let Some(header) = found.last_mut()
        {
            // The line under a table's header, which says nothing without a row.
            header.leads_on = true;
        } else if !is_ornament(line) || voice == Voice::Typed {
            let line = without_local_links(line.trim_start());
            found.extend(
                sentences::in_line(&line)
                    .zip(0..)
                    .map(|(text, place)| read(text, place == 0, voice)),
            );
        }
    }
    weigh_by_place(&mut found, voice);
    tie_leads(&mut found);
    found
}

fn read(text: &str, starts_line: bool, voice: Voice) -> Sentence {
    let words = cues::words(text);
    let classes = cues::among(&words);
    let has = |any: Classes| classes & any != 0;
    let is_heading = starts_line && (text.starts_with('#') || is_bold(text));
    let is_step = starts_line && text.starts_with(|first: char| first.is_ascii_digit());
    let names_something =
        text.contains(|letter: char| letter.is_ascii_digit() || "`/_".contains(letter));
    let is_short = words.len() < TELLING_WORDS && text.len() < 30 && !names_something;
    let worth = match voice {
        Voice::Typed if has(cues::BAN | cues::DEMAND | cues::LASTING | cues::EVER) => {
            sentence::DEMAND
        }
        Voice::Typed => 1.0,
        Voice::Pasted if is_short => sentence::EMPTY,
        Voice::Pasted => 1.0,
        _ if text.ends_with(CUT_MARK) && !text.trim().contains(['.', '`']) => 0.0,
        Voice::Outline if is_step => sentence::STEP,
        _ if has_reference(text) => sentence::REFERENCE,
        _ if text
            .trim_start_matches(['-', '*', '#', ' '])
            .starts_with(['✓', '✅', '✔']) =>
        {
            sentence::TICKED
        }
        _ if tells_of_dead_end(classes) => sentence::DEAD_END,
        _ if is_short || (has(cues::ANNOUNCEMENT) && !has(cues::FINDING) && !names_something) => {
            sentence::EMPTY
        }
        _ if words.first().is_some_and(|first| first.is(cues::PRAISE)) && !names_something => {
            sentence::EMPTY
        }
        Voice::Agent | Voice::Question
            if text.trim_start().starts_with("**") && !ends_in_colon(text) =>
        {
            sentence::EMPHASIS
        }
        _ if has(cues::FINDING | cues::REMAINING) => sentence::FINDING,
        _ => 1.0,
    };
    let is_prose = voice == Voice::Typed || paste::is_prose(text.trim()) || has_reference(text);
    Sentence {
        text: if voice == Voice::Typed {
            text.to_owned()
        } else {
            without_bold(text)
        },
        starts_line,
        leads_on: ends_in_colon(text) || (is_heading && is_short),
        classes,
        worth: if is_prose {
            worth
        } else {
            worth * sentence::NOT_PROSE
        },
    }
}

/// A rule across the page, perhaps with a caption, or a directive to the agent's own app.
fn is_ornament(line: &str) -> bool {
    !line.contains(char::is_alphanumeric) || line.contains("────────") || line.starts_with("::")
}

/// Stars within code, as in a glob, stay.
fn without_bold(text: &str) -> String {
    let is_markup = !text.contains("/**")
        && !text.contains("**/")
        && text.matches("**").count().is_multiple_of(2);
    let plain = |(place, piece): (usize, &str)| match is_markup && place % 2 == 0 {
        true => piece.replace("**", ""),
        false => piece.to_owned(),
    };
    Vec::from_iter(text.split('`').enumerate().map(plain)).join("`")
}

fn is_bold(text: &str) -> bool {
    text.starts_with("**") && text.ends_with("**")
}

fn ends_in_colon(text: &str) -> bool {
    text.trim_end_matches(['*', ' ']).ends_with([':', '：'])
}

fn weigh_by_place(sentences: &mut [Sentence], voice: Voice) {
    let [from_start, from_end] = match voice {
        Voice::Typed => sentence::TYPED_HALVES,
        Voice::Pasted => sentence::PASTE_HALVES,
        Voice::Agent => sentence::ANSWER_HALVES,
        Voice::Question => sentence::QUESTION_HALVES,
        Voice::Outline => sentence::OUTLINE_HALVES,
        Voice::List => sentence::LIST_HALVES,
    };
    // What is never shown keeps nothing at a distance.
    let length =
        |sentence: &Sentence| sentence.text.chars().count() * usize::from(sentence.worth > 0.0);
    let (mut before, total) = (0, sentences.iter().map(length).sum::<usize>());
    for sentence in sentences {
        let length = length(sentence);
        let fading = |distance: usize, half: f32| half / (half + distance as f32).max(1.0);
        let at_end = fading(total - before - length, from_end);
        sentence.worth *= fading(before, from_start).max(
            at_end
                * if from_end < from_start {
                    sentence::ENDING
                } else {
                    1.0
                },
        );
        before += length;
    }
}

/// A line that leads to nothing that can be shown goes, or loses its colon if it says something itself.
fn tie_leads(sentences: &mut [Sentence]) {
    let mut next_worth = 0.0;
    for sentence in sentences.iter_mut().rev() {
        if sentence.leads_on && next_worth == 0.0 {
            sentence.leads_on = false;
            match sentence.text.rfind([':', '：']).filter(|_| {
                ends_in_colon(&sentence.text)
                    && (sentence.worth > 1.0
                        || sentence.classes & cues::FINDING != 0
                        || sentence.text.contains('`'))
            }) {
                Some(colon) => drop(sentence.text.remove(colon)),
                None => sentence.worth = 0.0,
            }
        }
        next_worth = sentence.worth;
    }
}

fn has_reference(sentence: &str) -> bool {
    let is_hash = |word: &str| {
        (7..=12).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && word.bytes().any(|byte| byte.is_ascii_digit())
    };
    let links = ["/pull/", "/issues/", "/merge_requests/", "PR #"];
    links.iter().any(|link| sentence.contains(link))
        || sentence
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .any(is_hash)
}

/// Some agents link every file that they name to its whole path, and editors link an address to itself.
fn without_local_links(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((before, target)) = rest.split_once("](")
        && let Some((ahead, label)) = before.rsplit_once('[')
        && let Some((target, after)) = target.split_once(')')
    {
        match target.starts_with('/') || target == label {
            true => plain.extend([ahead, label]),
            false => plain.push_str(&rest[..rest.len() - after.len()]),
        }
        rest = after;
    }
    plain + rest
}
