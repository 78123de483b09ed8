//! The sections that quote what was said: the task, the turn under way, the plan and all before.

use std::collections::HashSet;

use app::story::{Entry, EntryKind, Speaker};
use app::{Lang, t};

use super::layout::{Passage, Section};
use super::options;
use super::passage::{self, Voice};
use crate::text::prompt;

/// A request this short leans on what the agent had just said.
const LEANING_CHARS: usize = 80;
/// So does a longer one, if that was a question.
const REPLYING_CHARS: usize = 300;
/// Older answers could not win a place, and are not worth weighing.
const WEIGHED_ANSWERS: usize = 24;

/// A request made of these alone was done with in its own turn.
const CHORES: &str = "commit push run rerun test tests lint build it this that these them the and then now please pls can you \
    ok yes lets let s changes all everything again too also 커밋 커밋해 커밋해줘 커밋하고 푸시 푸시해 푸시해줘 테스트 돌려 돌려줘 해줘";

const QUESTION_WORDS: [&str; 12] = [
    "why",
    "what",
    "how",
    "where",
    "when",
    "which",
    "explain",
    "왜",
    "뭐야",
    "어떻게",
    "어디",
    "무슨",
];

/// An entry, and the agent in whose session it was said.
pub(super) struct Said {
    pub entry: Entry,
    pub agent: String,
    /// Whether no answer came between it and what was said before, as with a queued prompt.
    pub is_in_mid_turn: bool,
}

pub(super) struct Conversation {
    pub task: Section,
    pub turn: Section,
    pub plan: Section,
    /// Whether the user has asked for nothing since approving it.
    pub plan_is_task: bool,
    pub recap: Section,
    pub earlier: Section,
}

/// `said` is oldest first.
pub(super) fn sections(said: &[Said], lang: Lang) -> Conversation {
    let last_of = |kind: EntryKind| said.iter().rposition(|said| said.entry.kind == kind);
    let (plan, recap, goal) = (
        last_of(EntryKind::Plan),
        last_of(EntryKind::Recap),
        last_of(EntryKind::Goal),
    );
    let task = task(said);
    let task_end = task.last().map_or(0, |last| last + 1);
    let speaker = |index: usize| label(&said[index], lang);
    let quote = |index: usize, voice: Voice, worth: f32| {
        Passage::new(speaker(index), &said[index].entry.text, voice, worth)
    };
    let is_reply = |index: &usize| {
        matches!(
            said[*index].entry.kind,
            EntryKind::Answer | EntryKind::Narration
        )
    };

    let (mut in_task, mut task_passages) = (Vec::new(), Vec::new());
    for index in goal
        .filter(|goal| !task.contains(goal))
        .into_iter()
        .chain(task.iter().copied())
    {
        in_task.push(index);
        task_passages.push(quote(index, Voice::User, 14.0));
        if let Some(answer) = answered_by(said, index) {
            let Said { entry, agent, .. } = &said[answer];
            let label = t!(lang, "{agent}, just before that:", "그 직전에 {agent}:");
            in_task.push(answer);
            let question = Passage::new(label, &entry.text, Voice::Question, 3.5);
            task_passages.push(question.replied_to_with(&said[index].entry.text));
        }
    }

    let since: Vec<usize> = (task_end..said.len()).filter(is_reply).collect();
    let turn_passage = |(index, back): (&usize, usize)| match said[*index].entry.kind {
        EntryKind::Answer => quote(*index, Voice::Agent, 7.0 / (1.0 + back as f32)),
        // Its very last words say what it was about to do.
        _ if back == 0 => quote(*index, Voice::Question, 7.0),
        _ => quote(*index, Voice::Agent, 1.2 + 7.0 / (1.0 + back as f32 / 2.0)),
    };
    let mut turn: Vec<Passage> = since.iter().rev().zip(0..).map(turn_passage).collect();
    turn.reverse();

    let turns_since = |index: usize| {
        said[index..]
            .iter()
            .filter(|said| said.entry.kind == EntryKind::Request)
            .count() as f32
    };
    let plan_passage = plan.map(|index| {
        Passage::new(
            "",
            &said[index].entry.text,
            Voice::Outline,
            1.2 + 3.5 / (1.0 + turns_since(index) / 2.0),
        )
    });
    let recap_passage = recap.map(|index| {
        Passage::new(
            "",
            &said[index].entry.text,
            Voice::Outline,
            0.8 + 3.5 / (1.0 + turns_since(index) / 2.0),
        )
    });

    let is_elsewhere = |index: &usize| {
        in_task.contains(index) || since.contains(index) || [plan, recap].contains(&Some(*index))
    };
    let earlier = earlier_worths(said, &in_task)
        .into_iter()
        .filter(|(index, _)| !is_elsewhere(index));
    let earlier_passage = |(index, worth): (usize, f32)| match said[index].entry.kind {
        EntryKind::Plan => quote(index, Voice::Outline, worth),
        kind if kind.speaker() == Speaker::User => quote(index, Voice::User, worth),
        _ => {
            let reply = said[index + 1..]
                .iter()
                .find(|next| next.entry.kind != EntryKind::Recap)
                .filter(|next| next.entry.kind == EntryKind::Request);
            let reply = reply.map_or("", |reply| &reply.entry.text);
            quote(index, Voice::Agent, worth).replied_to_with(reply)
        }
    };

    let section = |heading: String, passages: Vec<Passage>| Section { heading, passages };
    let plan_is_task = plan > task.first().copied();
    let plan_heading = match plan_is_task {
        true => t!(
            lang,
            "Plan under way (the agent's, approved by the user)",
            "진행 중인 계획 (에이전트가 쓰고 사용자가 승인)"
        ),
        false => t!(
            lang,
            "Plan (the agent's, approved by the user earlier)",
            "계획 (에이전트가 쓰고 사용자가 앞서 승인)"
        ),
    };
    Conversation {
        plan_is_task,
        task: section(t!(lang, "Task now", "지금 할 일"), task_passages),
        turn: section(
            t!(
                lang,
                "What the agent has said since",
                "그 뒤 에이전트가 한 말"
            ),
            Passage::without_repeated_labels(turn),
        ),
        plan: section(plan_heading, Vec::from_iter(plan_passage)),
        recap: section(
            t!(
                lang,
                "The agent's own last recap",
                "에이전트가 마지막으로 쓴 요약"
            ),
            Vec::from_iter(recap_passage),
        ),
        earlier: section(
            t!(lang, "Earlier, oldest first", "그 전의 대화 (오래된 순)"),
            earlier.map(earlier_passage).collect(),
        ),
    }
}

/// The user's latest request that asks for something, and all that they have said after it.
fn task(said: &[Said]) -> Vec<usize> {
    let mut task = Vec::new();
    for (index, Said { entry, .. }) in said.iter().enumerate().rev() {
        if entry.kind.speaker() != Speaker::User {
            continue;
        }
        let asked = (entry.kind == EntryKind::Request).then(|| prompt::task_in(&entry.text, true));
        // "Go ahead" can also be the answer to a question.
        let only_goes_on =
            matches!(asked, Some(None)) && !(task.is_empty() && follows_question(said, index));
        if !only_goes_on {
            task.push(index);
        }
        let stands_alone =
            entry.kind == EntryKind::Goal || asked.flatten().is_some_and(|task| !task.goes_on);
        // A prompt that was queued in mid-turn adds to the one that began the turn.
        let is_queued = entry.kind == EntryKind::Request && said[index].is_in_mid_turn;
        if (stands_alone && !is_queued) || task.len() == 4 {
            break;
        }
    }
    task.reverse();
    task
}

fn follows_question(said: &[Said], index: usize) -> bool {
    answered_by(said, index).is_some_and(|answer| said[answer].entry.text.trim_end().ends_with('?'))
}

/// The answer that a short request replies to.
fn answered_by(said: &[Said], index: usize) -> Option<usize> {
    let entry = &said[index].entry;
    let before = said[..index]
        .iter()
        .rposition(|said| said.entry.kind != EntryKind::Recap)?;
    let answer = &said[before].entry;
    let longest = match answer.text.trim_end().ends_with('?') {
        true => REPLYING_CHARS,
        false => LEANING_CHARS,
    };
    let leans = entry.kind == EntryKind::Request && entry.text.chars().count() <= longest;
    (leans && answer.kind == EntryKind::Answer).then_some(before)
}

/// The user's words hardly fade, since a rule holds until it is lifted. The agent's do.
fn earlier_worths(said: &[Said], in_task: &[usize]) -> Vec<(usize, f32)> {
    let is_opening = |said: &Said| {
        said.entry.kind.speaker() == Speaker::User && !prompt::is_filler(&said.entry.text)
    };
    let opening = said.iter().position(is_opening);
    let mut seen: HashSet<&str> = in_task
        .iter()
        .map(|index| said[*index].entry.text.as_str())
        .collect();
    let (mut worths, mut answers, mut narrations, mut requests, mut was_agreed) =
        (Vec::new(), 0, 0, 0, false);
    for (index, Said { entry, .. }) in said.iter().enumerate().rev() {
        let is_users = entry.kind.speaker() == Speaker::User;
        let is_nod = is_users
            && (prompt::is_no_task(&entry.text)
                || (entry.text.len() < 80 && prompt::only_says_go_on(&entry.text)));
        let fading = |count: &mut usize, half: f32| {
            1.0 / (1.0 + std::mem::replace(count, *count + 1) as f32 / half)
        };
        let worth = match entry.kind {
            EntryKind::Recap | EntryKind::Commit => None,
            _ if is_nod || (!seen.insert(&entry.text) && Some(index) != opening) => None,
            _ if Some(index) == opening => Some(5.0),
            _ if is_users && is_chore(&entry.text) => Some(1.0),
            EntryKind::Request if is_spent(&entry.text) => {
                Some(1.6 + 3.0 * fading(&mut requests, 5.0))
            }
            _ if is_users => Some(2.2 + 2.3 * fading(&mut requests, 5.0)),
            EntryKind::Plan => Some(1.0),
            EntryKind::Narration => Some(2.5 * fading(&mut narrations, 2.0)),
            _ if answers >= WEIGHED_ANSWERS => None,
            _ => Some((0.7 + 2.8 * fading(&mut answers, 3.0)) * if was_agreed { 1.2 } else { 1.0 }),
        };
        worths.extend(worth.map(|worth| (index, worth)));
        was_agreed = is_nod;
    }
    worths.reverse();
    worths
}

/// A question was answered in its own turn, and a bare "do 2" means nothing without that turn.
fn is_spent(request: &str) -> bool {
    let request = request.trim().to_lowercase();
    let mut words = request.split(|character: char| !character.is_alphanumeric());
    let asks = request.ends_with('?') && words.any(|word| QUESTION_WORDS.contains(&word));
    let picks = request.len() < 20 && !options::picked_in(&request).is_empty();
    picks || (asks && !passage::has_rule(&request))
}

fn is_chore(request: &str) -> bool {
    let mut words = request
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.all(|word| {
        CHORES
            .split_ascii_whitespace()
            .any(|chore| chore.eq_ignore_ascii_case(word))
    })
}

fn label(Said { entry, agent, .. }: &Said, lang: Lang) -> String {
    match entry.kind {
        EntryKind::Request => t!(lang, "User:", "사용자:"),
        EntryKind::Goal => t!(lang, "User, setting the goal:", "사용자가 정한 목표:"),
        EntryKind::Refusal => t!(lang, "User, refusing a tool:", "사용자가 도구를 거절하며:"),
        EntryKind::Choice => t!(
            lang,
            "{agent}'s question → the user's answer:",
            "{agent}의 질문 → 사용자의 답:"
        ),
        EntryKind::Plan => t!(lang, "{agent}, in an earlier plan:", "{agent}의 이전 계획:"),
        _ => format!("{agent}:"),
    }
}
