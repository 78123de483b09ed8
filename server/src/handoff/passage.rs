//! A text cut into sentences, each with what it is worth to the next agent.

use super::quoting;

/// A longer sentence is cut at a clause or a word.
const MAX_SENTENCE: usize = 320;
/// What marks a rule or a correction in the user's words.
const RULES: [&str; 34] = [
    "never",
    "always",
    "don't",
    "don’t",
    "do not",
    "dont",
    "must",
    "only",
    "instead",
    "avoid",
    "make sure",
    "should",
    "from now",
    "no need",
    "keep ",
    "without",
    "prefer",
    "rather",
    "actually",
    "forget",
    "절대",
    "항상",
    "반드시",
    "지 마",
    "지마",
    "말고",
    "말 것",
    "말아",
    "대신",
    "금지",
    "앞으로",
    "꼭",
    "안 돼",
    "유지",
];
/// What marks a decision, a dead end, a result or a next step in the agent's.
const FINDINGS: [&str; 44] = [
    "because",
    "instead",
    "root cause",
    "the fix",
    "the issue",
    "the problem",
    "revert",
    "doesn't",
    "didn't",
    "did not",
    "does not",
    "can't",
    "cannot",
    "won't",
    "rather than",
    "decid",
    "recommend",
    "next",
    "remain",
    "still",
    "not yet",
    "fail",
    "commit",
    "pushed",
    "pr #",
    "/pull/",
    "left ",
    "want me",
    "turns out",
    "found",
    "때문",
    "원인",
    "대신",
    "되돌",
    "실패",
    "다음",
    "남은",
    "남았",
    "아직",
    "커밋",
    "결정",
    "완료",
    "않았",
    "않습",
];

/// How the agent says what it is about to look at.
const ANNOUNCEMENTS: [&str; 6] = [
    "let me ",
    "now let me ",
    "i'll check",
    "i’m checking",
    "확인해 보겠",
    "살펴보겠",
];

/// How the worth of a text is spread over its sentences.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    /// Any sentence may be a rule, and pasted output is not.
    User,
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
    /// Relative to its passage's.
    pub worth: f32,
}

pub(super) fn sentences(text: &str, voice: Voice) -> Vec<Sentence> {
    let (mut found, text) = (Vec::new(), quoting::inert(text));
    if voice == Voice::List {
        let lines = text
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty());
        found.extend(lines.map(|line| Sentence {
            text: line.to_owned(),
            starts_line: true,
            worth: 1.0,
        }));
    }
    let is_long = text.lines().nth(12).is_some();
    let mut lines = text.lines().map(str::trim).filter(|_| voice != Voice::List);
    while let Some(line) = lines.next() {
        let is_fence = |line: &str| line.starts_with("```") && !line[3..].contains("```");
        if is_fence(line) {
            let code: Vec<&str> = lines
                .by_ref()
                .take_while(|line| !is_fence(line))
                .filter(|line| !line.is_empty())
                .collect();
            // A command or an error is short. More than that is code, which the project has.
            let worth = match (code.len(), voice) {
                (..=3, _) => 0.6,
                (_, Voice::User) => 0.3,
                _ => 0.0,
            };
            code.into_iter()
                .for_each(|line| add_line(&mut found, line, |_, _| worth));
        } else if line.contains(char::is_alphanumeric) || (voice == Voice::User && !line.is_empty())
        {
            add_line(
                &mut found,
                &without_local_links(line),
                |text, starts_line| content_worth(text, starts_line, starts_line && is_long, voice),
            );
        }
    }
    weigh_by_place(&mut found, voice);
    if !matches!(voice, Voice::User | Voice::List) {
        tie_headings(&mut found);
    }
    found
}

fn add_line(found: &mut Vec<Sentence>, line: &str, worth: impl Fn(&str, bool) -> f32) {
    for (index, text) in split(line).enumerate() {
        let starts_line = index == 0;
        found.push(Sentence {
            text: text.to_owned(),
            starts_line,
            worth: worth(text, starts_line),
        });
    }
}

fn weigh_by_place(sentences: &mut [Sentence], voice: Voice) {
    // What is never shown keeps nothing at a distance.
    let length = |sentence: &Sentence| {
        if sentence.worth > 0.0 {
            sentence.text.chars().count()
        } else {
            0
        }
    };
    let (mut before, total) = (0, sentences.iter().map(length).sum::<usize>());
    for sentence in sentences {
        let length = length(sentence);
        let fading = |distance: usize, half: f32| 1.0 / (1.0 + distance as f32 / half);
        let after = total - before - length;
        sentence.worth *= match voice {
            Voice::User => fading(before, 500.0).max(fading(after, 150.0) * 0.9),
            Voice::Agent => fading(before, 180.0).max(fading(after, 150.0) * 0.8),
            Voice::Question => (fading(before, 300.0) * 0.8).max(fading(after, 400.0)),
            Voice::Outline => fading(before, 1200.0),
            Voice::List => fading(before, 150.0),
        };
        before += length;
    }
}

/// A heading says nothing without what stands under it.
fn tie_headings(sentences: &mut [Sentence]) {
    for place in (1..sentences.len()).rev() {
        let [heading, first] = &mut sentences[place - 1..=place] else {
            continue;
        };
        if only_announces(heading) && first.starts_line {
            heading.worth = heading.worth.min(first.worth * 0.5);
        }
    }
}

fn only_announces(
    Sentence {
        text, starts_line, ..
    }: &Sentence,
) -> bool {
    let is_marked = text.starts_with('#') || text.trim_end_matches('*').ends_with(':');
    *starts_line && is_marked && text.split_whitespace().nth(5).is_none()
}

fn content_worth(sentence: &str, starts_line: bool, is_in_paste: bool, voice: Voice) -> f32 {
    let lower = sentence.to_ascii_lowercase();
    let has = |cues: &[&str]| cues.iter().any(|cue| lower.contains(cue));
    let is_heading = starts_line && sentence.starts_with('#');
    let is_step = starts_line && sentence.starts_with(|first: char| first.is_ascii_digit());
    let worth = match voice {
        Voice::User if is_in_paste && starts_with_time(sentence) => 0.4,
        Voice::User if has_rule(&lower) => 1.8,
        // A word or two on a line of their own, in the middle of a paste.
        Voice::User if is_in_paste && sentence.split_whitespace().nth(3).is_none() => 0.5,
        Voice::User => 1.0,
        Voice::Outline if is_heading || is_step => 1.4,
        Voice::Agent if has(&ANNOUNCEMENTS) && !has(&FINDINGS) => 0.45,
        // It names a result that the next agent can look up.
        _ if has_hash(sentence) || has_link(sentence) => 2.2,
        _ if has(&FINDINGS) => 1.35,
        // It only announces what follows.
        _ if (is_heading || sentence.ends_with(':')) && sentence.len() < 50 => 0.5,
        _ => 1.0,
    };
    if is_prose(sentence) {
        worth
    } else {
        worth * 0.45
    }
}

/// `lower` is in lower case.
pub(super) fn has_rule(lower: &str) -> bool {
    RULES.iter().any(|cue| lower.contains(cue))
}

/// As opposed to a line of a log, a table or a program.
fn is_prose(sentence: &str) -> bool {
    let is_wordy = |character: &char| {
        character.is_alphabetic() || matches!(character, ' ' | ',' | '.' | '\'' | '`' | '*')
    };
    let (wordy, all) = (
        sentence.chars().filter(is_wordy).count(),
        sentence.chars().count(),
    );
    !sentence.starts_with('|')
        && (wordy * 100 >= all * 80 || (all < 50 && wordy * 2 >= all) || has_link(sentence))
}

/// As a line of a log does.
fn starts_with_time(line: &str) -> bool {
    let opening = line.trim_start_matches('[').bytes().take(8);
    opening
        .filter(|byte| byte.is_ascii_digit() || b"-:/".contains(byte))
        .count()
        == 8
}

fn has_link(sentence: &str) -> bool {
    ["/pull/", "/issues/", "/merge_requests/"]
        .iter()
        .any(|path| sentence.contains(path))
}

fn has_hash(sentence: &str) -> bool {
    let is_hash = |word: &str| {
        (7..=12).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && word.bytes().any(|byte| byte.is_ascii_digit())
    };
    sentence
        .split(|character: char| !character.is_ascii_alphanumeric())
        .any(is_hash)
}

/// Some agents link every file that they name to its whole path.
fn without_local_links(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((before, target)) = rest.split_once("](/")
        && let Some((ahead, label)) = before.rsplit_once('[')
        && let Some((_, after)) = target.split_once(')')
    {
        plain.extend([ahead, label]);
        rest = after;
    }
    plain + rest
}

fn split(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let window = &rest[..rest.floor_char_boundary(MAX_SENTENCE)];
        let ends_sentence = |(at, _): &(usize, &str)| {
            let before = window[..*at].trim_end_matches(['*', '`', ')', '"']);
            // "1.", "e.g." and their like end nothing.
            *at >= 16
                // The user's answer stays with its question.
                && !window[*at..].starts_with(" →")
                && before.ends_with(['.', '?', '!', '。'])
                && !["e.g.", "i.e.", " vs."]
                    .iter()
                    .any(|short| before.ends_with(short))
        };
        let sentence_end = window
            .match_indices(' ')
            .find(ends_sentence)
            .map(|(at, _)| at);
        let end = sentence_end
            .or((window.len() == rest.len()).then_some(rest.len()))
            .unwrap_or_else(|| {
                let breaks = ["; ", ": ", ", ", " "]
                    .into_iter()
                    .filter_map(|mark| Some(window.rfind(mark)? + mark.len()));
                breaks
                    .into_iter()
                    .find(|end| *end > MAX_SENTENCE / 2)
                    .unwrap_or(window.len())
            });
        let (sentence, after) = rest.split_at(end);
        rest = after;
        (!sentence.is_empty()).then_some(sentence)
    })
}
