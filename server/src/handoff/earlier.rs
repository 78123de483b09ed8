//! The exchanges before the task. A request is shown with its outcome, or not at all.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use app::story::EntryKind;
use app::t;

use super::conversation::Conversation;
use super::exchanges::Ask;
use super::layout::{MAX_BYTES, Passage, Section};
use super::passage::{Sentence, Voice};
use super::worktree::Commit;
use super::{options, quoting};
use crate::session::rules::{Rule, id_of};
use crate::text::cues::{self, part};
use crate::text::{paste, prompt};

/// Once this many, or enough to fill this section's share, have been weighed, an older one could not win a place.
const WEIGHED_EXCHANGES: usize = 40;
const WEIGHED_BYTES: usize = MAX_BYTES * 3 / 4;
const REQUEST_CORE_BYTES: usize = 220;
const OUTCOME_BYTES: usize = 190;
const MAX_FILES: usize = 3;

struct Earlier<'a> {
    said: &'a Conversation<'a>,
    /// Those that the rules in force had no room for.
    rules: &'a [&'a Rule],
    commits: &'a [Commit],
    passages: Vec<Passage>,
}

/// What an exchange's requests and answers are worth.
#[derive(Clone, Copy)]
struct Worth {
    request: f32,
    answer: f32,
}

pub(super) fn section(said: &Conversation<'_>, rules: &[&Rule], commits: &[Commit]) -> Section {
    let (all, lang) = (&said.all, said.lang);
    let mut earlier = Earlier {
        said,
        rules,
        commits,
        passages: Vec::new(),
    };
    if all.said.iter().any(|said| said.entry.follows_gap) {
        earlier.passages.push(Passage::remark(t!(
            lang,
            "The story was full, so some exchanges are gone from it.",
            "기록이 가득 차서 일부 대화는 빠졌습니다."
        )));
    }
    let first_ask = |span: &Range<usize>| {
        span.clone().find(|index| {
            all.asks[*index] == Some(Ask::Request) || all.kind(*index) == EntryKind::Plan
        })
    };
    let (task, past) = all.spans.split_last().unwrap_or((&(0..0), &[]));
    let opening = past
        .iter()
        .position(|span| first_ask(span).is_some_and(|ask| !prompt::is_no_task(all.text(ask))));
    let (mut chosen, mut times, mut count) = (Vec::new(), HashMap::<String, usize>::new(), 0.0);
    let (mut forms, mut least_bytes) = (HashSet::new(), 0);
    for (number, span) in past.iter().enumerate().rev() {
        let is_opening = Some(number) == opening;
        let has_a_chance = chosen.len() < WEIGHED_EXCHANGES && least_bytes < WEIGHED_BYTES;
        let Some(ask) = first_ask(span).filter(|_| is_opening || has_a_chance) else {
            continue;
        };
        let typed = paste::typed(all.text(ask));
        let key = id_of(if typed.is_empty() {
            all.text(ask)
        } else {
            &typed
        });
        let repeats = times.entry(key.clone()).or_default();
        *repeats += 1;
        if *repeats > 1 && !is_opening {
            continue;
        }
        // One of a series, which differs from a later one only in a number.
        let is_routine = !forms.insert(typed.replace(|it: char| it.is_ascii_digit(), ""));
        let share = if all.kind(ask) != EntryKind::Plan && (is_routine || is_spent(&typed)) {
            part::SPENT
        } else {
            1.0
        };
        let fading = |half: f32| share / (1.0 + count / half);
        let request = part::REQUEST * fading(part::REQUESTS_HALVE);
        let worth = Worth {
            request: if is_opening {
                request.max(part::OPENING)
            } else {
                request
            },
            answer: part::ANSWER * fading(part::ANSWERS_HALVE),
        };
        count += share;
        if share == 1.0 {
            least_bytes += typed.len().min(REQUEST_CORE_BYTES)
                + all.text(span.end - 1).len().min(OUTCOME_BYTES);
        }
        chosen.push((span.clone(), worth, key));
    }
    for (span, worth, key) in chosen.into_iter().rev() {
        earlier.add_exchange(span, worth, times[&key]);
    }
    earlier.add_before_task(task.start..said.since);
    Section {
        heading: t!(
            lang,
            "Earlier, oldest first (past; later words override)",
            "그 전의 대화 (오래된 순, 뒤의 말이 우선)"
        ),
        passages: earlier.passages,
    }
}

impl Earlier<'_> {
    fn push(&mut self, passage: Passage) -> usize {
        self.passages.push(passage);
        self.passages.len() - 1
    }

    fn add_exchange(&mut self, span: Range<usize>, worth: Worth, times: usize) {
        let (said, all, lang) = (self.said, &self.said.all, self.said.lang);
        if !span
            .clone()
            .any(|index| all.kind(index) == EntryKind::Answer)
        {
            return;
        }
        let start = self.passages.len();
        let (mut request, mut outcome) = (None, Vec::<usize>::new());
        for index in span.clone() {
            match (all.kind(index), all.asks[index]) {
                (_, Some(ask @ (Ask::Request | Ask::Addition))) => {
                    let mut passage = self.request(index, worth.request);
                    if times > 1 && request.is_none() {
                        passage.label = t!(
                            lang,
                            "User, the last of {times} times:",
                            "사용자 ({times}번 중 마지막):"
                        );
                    }
                    let number = self.push(passage);
                    if ask == Ask::Request && outcome.is_empty() {
                        request = Some(number);
                    }
                    self.add_picked(index, number);
                }
                (EntryKind::Plan, _) => {
                    let mut title = said.plan_title(index, worth.request);
                    if Some(index) == said.plan {
                        title.label = t!(
                            lang,
                            "The plan above was approved here:",
                            "위의 계획이 승인됨:"
                        );
                    }
                    let number = self.push(title);
                    request.get_or_insert(number);
                }
                (EntryKind::Answer, _) => {
                    // Of several, the first answers the request and the last says how it ended.
                    if let Some(interim) = outcome.get(1).copied() {
                        self.passages[interim].worth *= part::INTERIM;
                    }
                    outcome.truncate(1);
                    outcome.push(self.answer(index, worth.answer));
                }
                (EntryKind::DeadEnd, _) => self.add_dead_end(index, worth.request / part::REQUEST),
                _ => {}
            }
        }
        outcome.extend(self.add_results(span));
        let is_shown = |number: &usize| !self.passages[*number].core.is_empty();
        let Some(request) = request.filter(is_shown) else {
            return self.passages.truncate(start);
        };
        for passage in &mut self.passages[start..] {
            passage.needs.extend(outcome.iter().chain([&request]));
        }
    }

    /// What the task's own turns held, and its section has no room for.
    fn add_before_task(&mut self, span: Range<usize>) {
        let (said, all) = (self.said, &self.said.all);
        let shown = Vec::from_iter(
            said.task
                .iter()
                .filter_map(|index| said.question_of(*index)),
        );
        for index in span
            .clone()
            .filter(|index| !said.task.contains(index) && !shown.contains(index))
        {
            let fading = 1.0 / (1.0 + (span.end - index) as f32 / part::REQUESTS_HALVE);
            match (all.kind(index), all.asks[index]) {
                (_, Some(Ask::Request | Ask::Addition)) => {
                    let mut passage = self.request(index, part::REQUEST * fading);
                    if all.kind(index) == EntryKind::Request
                        && !(index..span.end).any(|later| all.kind(later) == EntryKind::Answer)
                    {
                        passage.label = t!(
                            said.lang,
                            "User, with no answer before the next:",
                            "사용자 (답을 받기 전에 다음 요청):"
                        );
                    }
                    let number = self.push(passage);
                    self.add_picked(index, number);
                }
                (EntryKind::Answer, _) => drop(self.answer(index, part::ANSWER * fading)),
                (EntryKind::Narration, _) => drop(self.push(Passage::new(
                    said.label(index),
                    all.text(index),
                    Voice::Agent,
                    part::BEFORE_TASK * fading,
                ))),
                (EntryKind::DeadEnd, _) => self.add_dead_end(index, fading),
                _ => {}
            }
        }
    }

    fn request(&self, index: usize, worth: f32) -> Passage {
        // Without what changed it, it would read as in force.
        let is_changed_rule = |sentence: &Sentence| {
            let mut changed = self.rules.iter().filter(|rule| !rule.later.is_empty());
            changed.any(|rule| {
                sentence.text.contains(&rule.text) || rule.text.ends_with(sentence.text.trim())
            })
        };
        let text = paste::shrunk(self.said.all.text(index));
        Passage::new(self.said.label(index), &text, Voice::Typed, worth)
            .without(is_changed_rule)
            .with_core(REQUEST_CORE_BYTES)
    }

    /// The option that a request picks is shown with it.
    fn add_picked(&mut self, index: usize, request: usize) {
        let all = &self.said.all;
        let answer = all.answer_before(index);
        let Some(answer) = answer.filter(|_| options::may_pick(all.text(index))) else {
            return;
        };
        let label = t!(
            self.said.lang,
            "The option that this picks:",
            "여기서 고른 선택지:"
        );
        let mut option = Passage::new(label, all.text(answer), Voice::Agent, 0.0);
        if options::favour(&mut option, all.text(index)) {
            let lines = option.core.iter().map(|place| {
                option.sentences[*place]
                    .text
                    .trim()
                    .trim_end_matches(':')
                    .to_owned()
            });
            let number =
                self.push(Passage::list(option.label.clone(), lines, 0.0).with_core(usize::MAX));
            self.passages[request].needs.push(number);
        }
    }

    fn answer(&mut self, index: usize, worth: f32) -> usize {
        let (said, all) = (self.said, &self.said.all);
        let mut passage = Passage::new(said.label(index), all.text(index), Voice::Agent, worth);
        let reply = (index + 1..all.said.len())
            .find(|next| all.answer_before(*next) == Some(index) && all.asks[*next].is_some());
        if let Some(reply) = reply {
            options::drop_if_picked(&mut passage, all.text(reply));
        }
        // The user has spoken since, so it no longer waits for them.
        let waits = |it: &Sentence| it.classes & cues::OFFER != 0 || it.text.ends_with('?');
        let has_more = passage
            .sentences
            .iter()
            .any(|it| it.worth > 0.0 && !waits(it));
        self.push(
            passage
                .without(|it| has_more && waits(it))
                .with_core(OUTCOME_BYTES),
        )
    }

    fn add_dead_end(&mut self, index: usize, fading: f32) {
        let passage = Passage::new(
            self.said.label(index),
            self.said.all.text(index),
            Voice::Agent,
            part::DEAD_END * fading,
        );
        self.push(passage.with_core(0));
    }

    /// The files that an exchange edited, and the commit that was made meanwhile.
    fn add_results(&mut self, span: Range<usize>) -> Vec<usize> {
        let (said, lang) = (&self.said.all.said[span], self.said.lang);
        let mut names = Vec::new();
        for file in said.iter().flat_map(|said| &said.entry.files) {
            let name = quoting::inline(file.rsplit(['/', '\\']).next().unwrap_or(file), 60);
            if !names.contains(&name) {
                names.push(name);
            }
        }
        if names.len() > MAX_FILES {
            names.splice(MAX_FILES.., [format!("+{}", names.len() - MAX_FILES)]);
        }
        // Git's times are whole seconds.
        let second = |at: &app::Timestamp| at.datetime().map(|at| at.timestamp());
        let time = second(&said[0].entry.at)..=second(&said[said.len() - 1].entry.at);
        let commit = self
            .commits
            .iter()
            .find(|commit| time.contains(&second(&commit.at)));
        let files = Passage::list(t!(lang, "Edited:", "수정:"), [names.join(", ")], 0.0);
        let commit = Passage::list(
            t!(lang, "Committed meanwhile:", "그사이 커밋:"),
            commit.map(|it| it.text.clone()),
            0.0,
        );
        [files, commit]
            .map(|passage| self.push(passage.with_core(0)))
            .into()
    }
}

/// A question was answered in its own turn, a chore was done in it, and a paste alone asks nothing new.
fn is_spent(typed: &str) -> bool {
    let opens_question = cues::words(typed)
        .first()
        .is_some_and(|it| it.is(cues::QUESTION));
    let asks = (opens_question && !typed.contains(". "))
        || (typed.trim_end().ends_with('?') && cues::has(typed, cues::QUESTION));
    asks || prompt::is_no_task(typed) || cues::is_all(typed, cues::CHORE | cues::NOD | cues::YES)
}
