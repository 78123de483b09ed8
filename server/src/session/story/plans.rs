//! Plans that were approved in plain words, with no button to say so.

use app::story::{Entry, EntryKind};

use crate::text::{clip, cues, paste, prompt};

const MAX_LEAD_BYTES: usize = 80;
const MAX_TITLE_CHARS: usize = 120;
const MIN_STEPS: usize = 2;
/// A plan says what it is near its start.
const OPENING_LINES: usize = 4;
/// Its title may follow a few words on what has changed.
const TITLE_LINES: usize = 20;

/// The kind of each entry, with a plan that got a go-ahead, before or after it, as [`EntryKind::Plan`].
pub fn kinds(entries: &[&Entry]) -> Vec<EntryKind> {
    let mut kinds = Vec::from_iter(entries.iter().map(|entry| entry.kind));
    let (mut asked, mut proposal) = ("", None);
    for (index, entry) in entries.iter().enumerate() {
        match entry.kind {
            EntryKind::Answer if has_steps(&entry.text) => proposal = Some(index),
            EntryKind::Request if body(&entry.text).len() < entry.text.len() => {
                (kinds[index], proposal) = (EntryKind::Plan, None)
            }
            EntryKind::Request => {
                let is_plan = |plan: &usize| {
                    cues::has(&entry.text, cues::PLAN)
                        || is_asked_for(asked)
                        || calls_itself_plan(&entries[*plan].text)
                };
                if let Some(plan) = proposal
                    .take()
                    .filter(|_| prompt::gives_go_ahead(&entry.text))
                    .filter(is_plan)
                {
                    kinds[plan] = EntryKind::Plan;
                }
                asked = &entry.text;
            }
            EntryKind::Plan => (asked, proposal) = ("", None),
            _ => {}
        }
    }
    kinds
}

/// Without a first line such as "Implement this plan:".
pub fn body(text: &str) -> &str {
    let approves = |lead: &str| {
        lead.len() < MAX_LEAD_BYTES
            && lead.trim_end().ends_with(':')
            && cues::has(lead, cues::GO_AHEAD)
            && cues::has(lead, cues::PLAN)
    };
    match text.split_once('\n') {
        Some((lead, plan)) if approves(lead) => plan.trim_start(),
        _ => text,
    }
}

pub fn title(plan: &str) -> String {
    let plan = body(plan);
    let heading = plan
        .lines()
        .zip(0..TITLE_LINES)
        .find(|(line, number)| line.starts_with(if *number < OPENING_LINES { "#" } else { "# " }))
        .map(|(line, _)| line);
    let line = paste::first_words(heading.unwrap_or(plan)).trim_end_matches([':', '*']);
    clip::one_line(line, MAX_TITLE_CHARS)
}

fn has_steps(answer: &str) -> bool {
    let is_step = |line: &&str| paste::is_item(line) || line.starts_with("##");
    answer.lines().filter(is_step).nth(MIN_STEPS - 1).is_some()
}

fn is_asked_for(request: &str) -> bool {
    cues::has(&paste::typed(request), cues::PLAN) && !prompt::gives_go_ahead(request)
}

fn calls_itself_plan(answer: &str) -> bool {
    let lines = || {
        answer
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
    };
    let is_title = |line: &&str| line.starts_with('#') || line.trim_end_matches('*').ends_with(':');
    let mut names = lines()
        .take(OPENING_LINES)
        .filter(is_title)
        .chain(lines().next_back().filter(|line| line.ends_with('?')));
    names.any(|line| {
        cues::words(line)
            .iter()
            .any(|word| word.is(cues::PLAN) && !word.is(cues::THEN_CURRENT))
    })
}
