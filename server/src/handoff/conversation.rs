//! The sections that quote what is current: the task, the turn under way, the plan and the recap.

use app::story::{EntryKind, Speaker};
use app::{Lang, t};

use super::exchanges::{Ask, Exchanges};
use super::layout::{Passage, Section};
use super::passage::{Sentence, Voice};
use super::work::Work;
use super::{options, quoting};
use crate::session::story::plans;
use crate::text::cues::{self, part};
use crate::text::{clip, paste, prompt, sentences};

/// A request this short leans on what the agent had just said.
const LEANING_CHARS: usize = 80;
/// So does a longer one, if that was a question.
const REPLYING_CHARS: usize = 300;
/// A longer one gives a reason too.
const ANNOUNCEMENT_BYTES: usize = 80;
const MAX_TASK_ENTRIES: usize = 4;
/// What an answer leaves to do stands in this much of its end.
const CLOSING_CHARS: usize = 400;

pub(super) struct Conversation<'a> {
    pub all: Exchanges<'a>,
    pub work: &'a Work,
    pub lang: Lang,
    /// The user's entries that make up the task, oldest first.
    pub task: Vec<usize>,
    /// Where the agent's words since begin.
    pub since: usize,
    /// The plan that is neither finished nor replaced.
    pub plan: Option<usize>,
}

impl<'a> Conversation<'a> {
    pub fn new(all: Exchanges<'a>, work: &'a Work, lang: Lang) -> Self {
        let span = all.spans.last().cloned().unwrap_or_default();
        let mut task = Vec::from_iter(
            span.clone()
                .filter(|index| all.asks[*index].is_some_and(|ask| ask != Ask::Nothing)),
        );
        let request = task
            .iter()
            .copied()
            .rfind(|index| all.asks[*index] == Some(Ask::Request));
        let (first_kept, last) = (
            task.len().saturating_sub(MAX_TASK_ENTRIES),
            task.last().copied(),
        );
        let mut places = 0..;
        task.retain(|index| {
            (places.next() >= Some(first_kept)
                && (all.asks[*index] != Some(Ask::Nod) || Some(*index) == last))
                || Some(*index) == request
        });
        let is_open = |plan: &usize| {
            let answer =
                (plan + 1..all.said.len()).rfind(|index| all.kind(*index) == EntryKind::Answer);
            let first_answer =
                (plan + 1..all.said.len()).find(|index| all.kind(*index) == EntryKind::Answer);
            let is_at_work = span.contains(plan) && answer < last.max(Some(*plan));
            let leaves_work = |answer: usize| {
                let text = all.text(answer);
                // A brief answer may tell of one step only.
                let is_finished = || {
                    cues::has(text, cues::FINISHED)
                        && (cues::has(text, cues::WHOLE)
                            || sentences::of(text)
                                .next()
                                .is_some_and(|first| cues::is_all(first, cues::FINISHED)))
                };
                cues::has(&clip::tail(text, CLOSING_CHARS), cues::UNFINISHED)
                    || (text.chars().count() < CLOSING_CHARS && !is_finished())
            };
            let scraps = |index: usize| {
                all.asks[index].is_some()
                    && cues::has(
                        &prompt::without_refused(&paste::typed(all.text(index))),
                        cues::SCRAPPED,
                    )
            };
            (is_at_work || !work.todos.is_empty() || first_answer.is_none_or(leaves_work))
                && !(plan + 1..all.said.len()).any(scraps)
        };
        Self {
            plan: all.last(EntryKind::Plan).filter(is_open),
            since: last.map_or(span.start, |last| last + 1),
            task,
            all,
            work,
            lang,
        }
    }

    pub fn agent(&self, index: usize) -> String {
        match self.work.has_chain {
            true => quoting::inline(self.all.said[index].session.agent_label(), 30),
            false => Speaker::Agent.label(self.lang).to_owned(),
        }
    }

    pub fn label(&self, index: usize) -> String {
        let (lang, agent) = (self.lang, self.agent(index));
        match self.all.kind(index) {
            EntryKind::Request => t!(lang, "User:", "사용자:"),
            EntryKind::Goal => t!(lang, "User, setting the goal:", "사용자가 정한 목표:"),
            EntryKind::Refusal => t!(lang, "User, refusing a tool:", "사용자가 도구를 거절하며:"),
            EntryKind::Choice => t!(
                lang,
                "{agent}'s question → the user's answer:",
                "{agent}의 질문 → 사용자의 답:"
            ),
            EntryKind::Plan => t!(
                lang,
                "A plan that is finished or replaced:",
                "끝났거나 바뀐 계획:"
            ),
            EntryKind::DeadEnd => t!(
                lang,
                "{agent}, of something it tried and dropped:",
                "{agent}이(가) 시도했다가 접은 것:"
            ),
            EntryKind::Answer | EntryKind::Narration | EntryKind::Recap | EntryKind::Commit => {
                format!("{agent}:")
            }
        }
    }

    pub fn plan_title(&self, index: usize, worth: f32) -> Passage {
        Passage::list(
            self.label(index),
            [plans::title(self.all.text(index))],
            worth,
        )
        .with_core(0)
    }

    /// The answer that a short request replies to.
    pub fn question_of(&self, index: usize) -> Option<usize> {
        let answer = self.all.answer_before(index)?;
        let asks = self.all.text(answer).trim_end().ends_with('?');
        let longest = if asks { REPLYING_CHARS } else { LEANING_CHARS };
        let leans = self.all.asks[index] != Some(Ask::Request)
            || self.all.text(index).chars().count() <= longest;
        (leans && self.task.contains(&index)).then_some(answer)
    }

    pub fn task(&self) -> Section {
        let (all, lang, mut passages) = (&self.all, self.lang, Vec::new());
        let goal = all
            .last(EntryKind::Goal)
            .filter(|goal| !self.task.contains(goal));
        for index in goal.into_iter().chain(self.task.iter().copied()) {
            if let Some(answer) = self.question_of(index) {
                let agent = self.agent(answer);
                let label = t!(lang, "{agent} had said:", "그 직전에 {agent}:");
                let mut question =
                    Passage::new(label, all.text(answer), Voice::Question, part::QUESTION);
                if options::favour(&mut question, all.text(index)) {
                    question.worth = part::PICKED;
                }
                passages.push(question);
            }
            for part in paste::parts(all.text(index)) {
                let size = paste::size(part.text);
                passages.push(match part.is_pasted {
                    true => Passage::new(
                        t!(
                            lang,
                            "Pasted by the user ({size}):",
                            "사용자가 붙여 넣은 글 ({size}):"
                        ),
                        part.text,
                        Voice::Pasted,
                        part::TASK_PASTE,
                    )
                    .with_title(),
                    false => Passage::new(
                        self.label(index),
                        &paste::with_short_mentions(part.text),
                        Voice::Typed,
                        part::TASK,
                    ),
                });
            }
        }
        let span = all.spans.last().cloned().unwrap_or_default();
        let finished =
            span.filter(|index| all.kind(*index) == EntryKind::Plan && Some(*index) != self.plan);
        passages.extend(finished.map(|index| self.plan_title(index, part::PLAN_TITLE)));
        Section {
            heading: t!(lang, "Task now", "지금 할 일"),
            passages,
        }
    }

    pub fn since(&self) -> Section {
        let (all, lang) = (&self.all, self.lang);
        // The reply to a goodbye says nothing of the work.
        let closing = (self.since..all.said.len())
            .find(|index| all.asks[*index].is_some() && prompt::is_closing(all.text(*index)));
        let goes_on = |closing: &usize| {
            (closing + 1..all.said.len())
                .any(|index| all.asks[index].is_some() && !prompt::is_closing(all.text(index)))
        };
        let closing = closing.filter(|closing| !goes_on(closing));
        let is_reply = |index: &usize| {
            matches!(
                all.kind(*index),
                EntryKind::Answer | EntryKind::DeadEnd | EntryKind::Narration
            )
        };
        let replies =
            Vec::from_iter((self.since..closing.unwrap_or(all.said.len())).filter(is_reply));
        let is_one_voice = replies
            .windows(2)
            .all(|pair| self.label(pair[0]) == self.label(pair[1]));
        let passage = |(place, index): (usize, &usize)| {
            let back = (replies.len() - 1 - place) as f32;
            let (voice, worth) = match all.kind(*index) {
                EntryKind::Answer => (Voice::Agent, part::SINCE / (1.0 + back)),
                EntryKind::DeadEnd => (Voice::Agent, part::DEAD_END),
                // Its very last words say what it was about to do.
                _ if back == 0.0 => (Voice::Question, part::SINCE),
                _ => (
                    Voice::Agent,
                    part::OLD_NARRATION + part::SINCE / (1.0 + back / 2.0),
                ),
            };
            let label = if is_one_voice && all.kind(*index) != EntryKind::DeadEnd {
                String::new()
            } else {
                self.label(*index)
            };
            let passage = Passage::new(label, all.text(*index), voice, worth);
            match voice {
                Voice::Question => passage.with_core(0).with_ending(),
                _ if back == 0.0 => passage.with_core(0),
                // What it was about to do then, it has done since.
                _ => passage.without(only_announces),
            }
        };
        let mut passages = Vec::from_iter(replies.iter().enumerate().map(passage));
        let commands = self
            .work
            .turn_commands
            .iter()
            .map(|command| format!("$ {}", quoting::inline(command, 200)));
        let label = t!(
            lang,
            "The unfinished turn's last commands that changed anything:",
            "끝나지 않은 턴에서 상태를 바꾼 마지막 명령:"
        );
        passages.push(Passage::list(label, commands, part::TURN_WORK));
        passages.extend(closing.map(|index| {
            Passage::new(
                t!(lang, "User, in closing:", "사용자의 마무리 인사:"),
                all.text(index),
                Voice::Typed,
                part::TASK,
            )
        }));
        Section {
            heading: t!(
                lang,
                "What the agent has said since",
                "그 뒤 에이전트가 한 말"
            ),
            passages,
        }
    }

    /// Whether the user has asked for nothing else since approving it.
    pub fn is_plan_under_way(&self) -> bool {
        self.plan.is_some_and(|plan| {
            self.all
                .spans
                .last()
                .is_some_and(|span| span.contains(&plan))
        })
    }

    pub fn plan(&self) -> Section {
        let (lang, count) = (
            self.lang,
            self.plan.map_or(0, |plan| self.all.requests_after(plan)),
        );
        let (heading, worth) = match self.is_plan_under_way() {
            true => (
                t!(
                    lang,
                    "Plan under way (the agent's, approved by the user)",
                    "진행 중인 계획 (에이전트가 쓰고 사용자가 승인)"
                ),
                part::PLAN_UNDER_WAY,
            ),
            false => (
                t!(
                    lang,
                    "Plan (approved earlier, and done in part or in full; requests since: {count})",
                    "계획 (앞서 승인되어 일부 또는 전부 진행됨, 그 뒤 요청 {count}개)"
                ),
                part::PLAN_UNFINISHED,
            ),
        };
        let quote = |plan: usize| {
            let plan = Passage::new("", plans::body(self.all.text(plan)), Voice::Outline, worth);
            plan.without(|it| it.classes & cues::OFFER != 0)
                .with_title()
        };
        Section {
            heading,
            passages: Vec::from_iter(self.plan.map(quote)),
        }
    }

    pub fn recap(&self) -> Section {
        let (lang, recap) = (self.lang, self.all.last(EntryKind::Recap));
        let count = recap.map_or(0, |recap| self.all.requests_after(recap));
        let quote = |recap: usize| {
            let worth = part::OLD_RECAP + part::RECAP / (1.0 + count as f32 / 2.0);
            let mut passage = Passage::new("", self.all.text(recap), Voice::Outline, worth);
            let mut is_overtaken = false;
            for sentence in passage.sentences.iter_mut().filter(|_| count > 0) {
                if sentence.starts_line && sentence.leads_on && !sentence.text.starts_with('-') {
                    is_overtaken = sentence.classes & cues::THEN_CURRENT != 0;
                }
                sentence.classes |= if is_overtaken { cues::THEN_CURRENT } else { 0 };
            }
            passage.without(|it| count > 0 && it.classes & cues::THEN_CURRENT != 0)
        };
        Section {
            heading: match count {
                0 => t!(
                    lang,
                    "The agent's own last recap",
                    "에이전트가 마지막으로 쓴 요약"
                ),
                1 => t!(
                    lang,
                    "The agent's own last recap (1 request came after it)",
                    "에이전트가 마지막으로 쓴 요약 (그 뒤 요청 1개)"
                ),
                _ => t!(
                    lang,
                    "The agent's own last recap ({count} requests came after it)",
                    "에이전트가 마지막으로 쓴 요약 (그 뒤 요청 {count}개)"
                ),
            },
            passages: Vec::from_iter(recap.map(quote)),
        }
    }
}

fn only_announces(sentence: &Sentence) -> bool {
    let announces = |word: &cues::Word<'_>| word.opens_as(cues::ANNOUNCEMENT);
    sentence.classes & cues::ANNOUNCEMENT != 0
        && sentence.text.len() < ANNOUNCEMENT_BYTES
        && !sentence.text.contains('`')
        && cues::words(&sentence.text).iter().take(2).any(announces)
}
