//! What an installer did, as JSON and as lines.

use std::path::Path;

use app::t;
use serde::Serialize;

use super::plan::Purpose;
use super::{Outcome, Status};
use crate::language::{lang, tr};
use crate::render::{harmless, text};

#[derive(Serialize)]
pub struct Change<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<&'a str>,
    path: &'a Path,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Purpose>,
}

pub fn changes<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Vec<Change<'a>> {
    let change = |outcome: &'a Outcome| Change {
        host: outcome.subject.map(|(agent, _)| agent.alias),
        path: &outcome.path,
        status: outcome.status,
        detail: outcome.detail.as_ref().map(|detail| detail.get(lang())),
        kind: outcome.subject.map(|(_, purpose)| purpose),
    };
    outcomes.into_iter().map(change).collect()
}

fn status_label(status: Status) -> &'static str {
    match status {
        Status::Added => tr("added", "추가"),
        Status::Updated => tr("updated", "갱신"),
        Status::Unchanged => tr("unchanged", "그대로"),
        Status::Skipped => tr("skipped", "건너뜀"),
        Status::Removed => tr("undone", "되돌림"),
    }
}

fn subject_label(outcome: &Outcome) -> String {
    let Some((agent, purpose)) = outcome.subject else {
        return String::new();
    };
    let name = agent.name;
    let label = match purpose {
        Purpose::Skill if !super::of(agent).has_own_skills => {
            t!(lang(), "Shared skill", "공용 스킬")
        }
        Purpose::Skill => t!(lang(), "{name} skill", "{name} 스킬"),
        Purpose::Hooks => t!(lang(), "{name} hooks", "{name} 훅"),
        Purpose::Wrapper => t!(lang(), "{name} wrapper", "{name} 래퍼"),
        Purpose::Rules => t!(lang(), "{name} rules", "{name} 규칙"),
        Purpose::Quota => t!(lang(), "{name} status line", "{name} 상태 표시줄"),
        Purpose::Mcp => format!("{name} MCP"),
        Purpose::Permissions => t!(lang(), "{name} permissions", "{name} 권한"),
    };
    text::fit(label, 25).to_string()
}

pub fn lines(outcomes: &[Outcome], dry_run: bool) -> String {
    let mut lines = Vec::new();
    for outcome in outcomes {
        let status = text::fit(status_label(outcome.status), 11);
        lines.push(format!(
            "{status}{}{}",
            subject_label(outcome),
            outcome.path.display()
        ));
        lines.extend(
            outcome
                .detail
                .iter()
                .map(|detail| format!("{:11}{}", "", detail.get(lang()))),
        );
    }
    let mut advice = Vec::from_iter(outcomes.iter().filter_map(advice));
    advice.sort();
    advice.dedup();
    if dry_run {
        advice.push(t!(
            lang(),
            "This was a dry run: nothing was changed.",
            "미리 보기만 했으며 아무것도 바꾸지 않았습니다."
        ));
    }
    lines.extend(advice.into_iter().map(|sentence| format!("\n{sentence}")));
    harmless(&lines.join("\n"))
}

/// What the user has to do next.
fn advice(outcome: &Outcome) -> Option<String> {
    match outcome.subject? {
        (_, Purpose::Skill) if outcome.status == Status::Skipped => Some(t!(
            lang(),
            "To replace an edited skill, run install-skills with --force.",
            "수정된 스킬을 덮어쓰려면 install-skills에 --force를 붙여 실행하세요."
        )),
        (agent, Purpose::Hooks) if outcome.status.is_change() => {
            let review = super::of(agent).connection.hook_list()?.review.as_ref()?;
            let (name, command) = (agent.name, review.command);
            Some(t!(
                lang(),
                "{name} runs no hook until you have reviewed it, once: start {name}, type {command} and trust Relay's entries.",
                "{name}에서는 한 번 검토한 훅만 실행됩니다. {name}의 {command}에서 Relay 항목을 신뢰하세요."
            ))
        }
        _ => None,
    }
}
