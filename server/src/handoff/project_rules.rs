//! A project's rules, as an agent is told them.

use crate::store::View;
use app::rules::added_by;
use app::{Lang, Result, Session, t};

use super::quoting;
use crate::store::items::ProjectRule;
use crate::text::rule_prompt::MAX_RULE_CHARS;

/// Room for as many as one machine lets a project have. Two that have not met yet may add more.
const MAX_LISTED_BYTES: usize = 2500;

pub fn listed(rules: &[&ProjectRule], lang: Lang) -> String {
    let line = |rule: &&ProjectRule| {
        let (id, text) = (&rule.id, quoting::inline(&rule.text, MAX_RULE_CHARS));
        let mark = rule.added_by.as_deref().map(|alias| added_by(alias, lang));
        let mark = mark.map_or(String::new(), |mark| format!("; {mark}"));
        format!("\n> [{id}{mark}] {text}")
    };
    let mut room = MAX_LISTED_BYTES;
    let fits = |line: &String| {
        room.checked_sub(line.len())
            .map(|left| room = left)
            .is_some()
    };
    let lines = Vec::from_iter(rules.iter().map(line).filter(fits));
    let mut text = t!(
        lang,
        "The user's rules for this project. Follow them until the user says otherwise:",
        "사용자가 정한 이 프로젝트의 규칙입니다. 사용자가 달리 말할 때까지 따르세요:"
    ) + &lines.concat();
    if let more @ 1.. = rules.len() - lines.len() {
        text += &t!(
            lang,
            "\nRead the other {more} with `relay rules`.",
            "\n나머지 {more}개는 `relay rules`로 읽으세요."
        );
    }
    text
}

/// To follow a handoff of `session`: the rules that none of `callers` has been told by a hook.
pub fn untold(view: &View<'_>, session: &Session, callers: &[&str], lang: Lang) -> Result<String> {
    let rules = view.project_rules(&session.working_directory)?;
    let mut untold = rules.in_force();
    for (id, agent) in callers
        .iter()
        .flat_map(|id| app::AGENTS.iter().map(move |it| (id, it)))
    {
        if !untold.is_empty()
            && let Some(caller) = view.stored_record(agent.provider, id)?
            && let Some(told) = &caller.progress.window.rules_told
        {
            untold.retain(|rule| !told.contains(&rule.id));
        }
    }
    Ok(match untold.is_empty() {
        true => String::new(),
        false => format!("\n{}", listed(&untold, lang)),
    })
}
