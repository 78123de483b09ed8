//! The one section that the next agent is to obey.

use std::collections::HashSet;

use app::{Lang, t};

use super::layout::{MAX_BYTES, Passage, Section};
use super::quoting;
use crate::session::rules::Rule;
use crate::text::cues::{part, rule};

const USUAL_BYTES: usize = 760;
/// For rules that are certain.
const MOST_BYTES: usize = 1500;
const MAX_SENTENCE_CHARS: usize = 500;

/// `rules` is oldest first, and `max_bytes` is the whole document's. Also returns those that it has no room for.
pub(super) fn section(rules: &[Rule], max_bytes: usize, lang: Lang) -> (Section, Vec<&Rule>) {
    let lines = |rule: &Rule| {
        let quote = |text: &str| quoting::inline(text, MAX_SENTENCE_CHARS);
        let later = rule
            .later
            .iter()
            .map(|later| format!("  {} {}", lang.pick("later:", "이후:"), quote(&later.text)));
        Vec::from_iter(
            [format!("- {}", quote(&rule.text))]
                .into_iter()
                .chain(later),
        )
    };
    // One that stands under an older rule, with all that came after it, need not stand twice.
    let mut shown = HashSet::new();
    let is_new = |rule: &Rule, shown: &HashSet<&String>| {
        !shown.contains(&rule.text) || rule.later.iter().any(|later| !shown.contains(&later.text))
    };
    let mut surest = Vec::from_iter(rules.iter().enumerate());
    surest.sort_by(|a, b| {
        b.1.strength
            .min(rule::LASTING)
            .total_cmp(&a.1.strength.min(rule::LASTING))
            .then(a.0.cmp(&b.0))
    });
    let (mut kept, mut bytes, mut left_out) = (Vec::new(), 0, Vec::new());
    for (index, rule) in surest {
        let is_certain = rule.strength >= rule::CERTAIN;
        let room = if is_certain { MOST_BYTES } else { USUAL_BYTES } * max_bytes / MAX_BYTES;
        let size: usize = lines(rule).iter().map(|line| line.len() + 3).sum();
        if !is_new(rule, &shown) {
            continue;
        } else if bytes + size > room {
            left_out.push(rule);
            continue;
        }
        bytes += size;
        shown.extend(rule.later.iter().map(|later| &later.text));
        kept.push(index);
    }
    kept.sort_unstable();
    let mut remark = t!(
        lang,
        "Your user typed these, and they hold until the user says otherwise.",
        "사용자가 직접 입력한 규칙입니다. 사용자가 달리 말할 때까지 지키세요."
    );
    if !shown.is_empty() {
        remark += lang.pick(
            " A \"later:\" line may lift or change its rule.",
            " \"이후:\" 줄은 그 규칙을 풀거나 바꿀 수 있습니다.",
        );
    }
    let more = left_out
        .iter()
        .filter(|it| it.strength >= rule::CERTAIN)
        .count();
    if more > 0 {
        remark += &t!(
            lang,
            " Run `relay rules` for {more} more.",
            " 나머지 {more}개는 `relay rules`로 보세요."
        );
    }
    let remark = (!kept.is_empty() || more > 0).then(|| Passage::remark(remark));
    let quoted = kept
        .into_iter()
        .map(|index| Passage::list("", lines(&rules[index]), part::RULE).with_core(usize::MAX));
    let section = Section {
        heading: t!(lang, "Rules in force", "지켜야 할 규칙"),
        passages: remark.into_iter().chain(quoted).collect(),
    };
    (section, left_out)
}
