//! Makes a `rule:` prompt a rule of the project, and tells a session of the rules that it lacks.

use app::{Lang, Result, t};

use super::{Decision, Planner};
use crate::agents::hooks::Message;
use crate::facts::Fact;
use crate::handoff::project_rules;
use crate::session::progress::RuleReceipt;
use crate::store::items::{Content, MAX_RULE_BYTES, MAX_RULES, ProjectRule};
use crate::text::rule_prompt::{self, MAX_RULE_CHARS};

impl Planner<'_> {
    pub(super) fn add_rule(self, typed: &str, decision: &mut Decision) -> Result<()> {
        let is_run = decision.starter.is_some() || self.view.is_run(&self.record.session.id)?;
        let receipt = match rule_prompt::storable(typed) {
            _ if is_run => RuleReceipt::NotTheUsers,
            None => RuleReceipt::TooLong,
            Some(text) => {
                let rule = ProjectRule::new(text, None);
                let id = rule.id.clone();
                match self.view.project_rules(&self.record.worktree)?.adding(rule) {
                    Ok(item) => {
                        decision.rule = item;
                        RuleReceipt::Added(id)
                    }
                    Err(_) => {
                        let request = Fact::Request(rule_prompt::of(typed));
                        decision.task_rule =
                            self.view.store().config().capture.then(|| request.into());
                        RuleReceipt::NoRoom
                    }
                }
            }
        };
        decision.window(self.record).rule_receipt = Some(receipt);
        Ok(())
    }

    pub(super) fn tell_rules(self, decision: &mut Decision) -> Result<Option<Message>> {
        let lang = self.occasion.invocation.lang;
        let window = (decision.window.as_ref()).unwrap_or(&self.record.progress.window);
        let (known, receipt) = (window.rules_told.clone(), window.rule_receipt.clone());
        let rules = (self.view).project_rules_after(&self.record.worktree, known.as_deref())?;
        let (dropped, mut told): (Vec<_>, Vec<_>) =
            (known.iter().flatten().cloned()).partition(|id| rules.dropped_at(id).is_some());
        let mut new = rules.in_force();
        if let Some(Content::Rule(typed)) = decision.rule.as_ref().map(|item| &item.content) {
            new.retain(|rule| rule.id != typed.id);
            new.push(typed);
        }
        new.retain(|rule| !told.contains(&rule.id));
        told.extend(new.iter().map(|rule| rule.id.clone()));
        let notice = receipt.map(|receipt| notice(&receipt, lang));
        let ids = dropped.join(", ");
        let parts = [
            (!ids.is_empty()).then(|| t!(
                lang,
                "The user has dropped these rules of the project, so they no longer hold: {ids}",
                "사용자가 다음 프로젝트 규칙을 없앴으므로 더는 적용되지 않습니다: {ids}"
            )),
            (!new.is_empty()).then(|| project_rules::listed(&new, lang)),
            notice.as_ref().map(|notice| t!(
                lang,
                "Tell the user in one line: {notice}",
                "사용자에게 한 줄로 알리세요: {notice}"
            )),
        ];
        let body = Vec::from_iter(parts.into_iter().flatten()).join("\n");
        let context = format!("<relay-context>\n{body}\n</relay-context>");
        if known.is_none() || !body.is_empty() {
            let window = decision.window(self.record);
            (window.rules_told, window.rule_receipt) = (Some(told), None);
        }
        Ok((!body.is_empty()).then_some(Message { context, notice }))
    }
}

fn notice(receipt: &RuleReceipt, lang: Lang) -> String {
    match receipt {
        RuleReceipt::Added(id) => t!(
            lang,
            "Relay: that is now a rule of this project, for every agent. `relay rules drop {id}` ends it.",
            "Relay: 이 프로젝트의 규칙으로 저장해 모든 에이전트에 전달합니다. 없애려면 `relay rules drop {id}`를 실행하세요."
        ),
        RuleReceipt::TooLong => t!(
            lang,
            "Relay: no rule was added, since a rule has {MAX_RULE_CHARS} characters at most. An empty line ends it.",
            "Relay: 규칙은 {MAX_RULE_CHARS}자까지여서 추가하지 않았습니다. 빈 줄을 넣으면 거기까지가 규칙이 됩니다."
        ),
        RuleReceipt::NoRoom => t!(
            lang,
            "Relay: no rule was added, since a project has room for {MAX_RULES} rules of {MAX_RULE_BYTES} bytes in all. Drop one of `relay rules` first.",
            "Relay: 프로젝트 규칙은 {MAX_RULES}개, 합계 {MAX_RULE_BYTES}바이트까지여서 추가하지 않았습니다. 먼저 `relay rules`에서 하나를 없애세요."
        ),
        RuleReceipt::NotTheUsers => t!(
            lang,
            "Relay: no rule was added, since another agent started this session. Use `relay rules add`.",
            "Relay: 다른 에이전트가 시작한 세션이라 규칙을 추가하지 않았습니다. `relay rules add`를 쓰세요."
        ),
    }
}
