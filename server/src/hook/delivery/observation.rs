//! What a hook can see of its agent, apart from the event: its process, who started it, its quota.

use std::path::Path;

use app::api::{AgentStatus, Limit};
use app::{AGENTS, Agent, Result, Session, State, Status, Timestamp};
use chrono::TimeDelta;

use super::{Decision, Planner};
use crate::agents;
use crate::agents::hooks::Moment;
use crate::agents::presence::Sighting;
use crate::capture::all_current;
use crate::capture::decision::is_set_aside;
use crate::facts::Turn;
use crate::session::progress::PendingMessage;
use crate::store::projects::Latest;
use crate::text::prompt;

/// How long one warning lasts for a quota that names no reset.
const UNTIMED_QUOTA: TimeDelta = TimeDelta::hours(5);

impl<'a> Planner<'a> {
    pub(super) fn observe(self, decision: &mut Decision, edits: bool) -> Result<()> {
        let (record, moment) = (self.record, self.occasion.moment);
        let window = &record.progress.window;
        let may_have_restarted = matches!(moment, Moment::Start(_) | Moment::Prompt);
        if may_have_restarted || (*moment == Moment::Work && window.life_sign.is_none()) {
            let life_sign = agents::of(self.occasion.agent).life_sign(&self.sighting());
            decision.window(record).life_sign = life_sign;
        }
        let begins_work = matches!(moment, Moment::Prompt | Moment::Work | Moment::TurnEnd);
        if begins_work && (record.work.turn.is_none() || self.is_first_prompt()) {
            decision.starter = self.starter()?.map(|starter| starter.id);
        }
        if matches!(moment, Moment::Prompt | Moment::Work)
            && let Some(Turn::Limit { resets_at }) = &record.work.turn
        {
            decision.limits.push(Limit {
                session_id: record.session.id.clone(),
                at: record.session.updated_at.clone(),
                resets_at: resets_at.clone(),
            });
        }
        if *moment == Moment::Prompt {
            decision.window(record).resumes_on_edit =
                is_set_aside(&record.session) || window.was_done;
            let words = self.occasion.prompt.and_then(|it| it.words.as_deref());
            decision.reopens = record.session.status == Some(Status::Done)
                && words.is_some_and(|words| !prompt::is_no_task(words));
        } else if edits && (window.resumes_on_edit || !window.takes_on_edit.is_empty()) {
            let window = decision.window(record);
            let resumes = std::mem::take(&mut window.resumes_on_edit);
            decision.takeovers = std::mem::take(&mut window.takes_on_edit);
            decision.resumes = resumes;
        }
        Ok(())
    }

    fn is_first_prompt(self) -> bool {
        *self.occasion.moment == Moment::Prompt && !self.record.progress.prompted
    }

    fn transcript(self) -> Option<&'a Path> {
        let bookmark = self.record.progress.transcript.as_ref();
        bookmark.map(|bookmark| Path::new(&bookmark.path))
    }

    fn sighting(self) -> Sighting<'a> {
        Sighting {
            session_id: &self.record.session.provider_session_id,
            transcript: self.transcript(),
            variable: self.occasion.invocation.variable,
        }
    }

    /// The open session whose variables this one has inherited. With several, the latest is nearest.
    fn starter(self) -> Result<Option<Session>> {
        let (own, invocation) = (&self.record.session, self.occasion.invocation);
        let mut found = Vec::new();
        for (kind, id) in &invocation.id_variables {
            if *id != own.provider_session_id {
                found.extend(self.view.try_find(kind.agent().provider, id)?);
            }
        }
        let (adapter, sighting) = (agents::of(self.occasion.agent), self.sighting());
        for agent in &AGENTS {
            let marker = agents::of(agent.kind).shell_marker();
            let is_in_its_shell = match agent.kind == self.occasion.agent {
                true => adapter.was_started_by_own_kind(&sighting),
                false => marker.and_then(invocation.variable).is_some(),
            };
            if is_in_its_shell {
                found.extend(self.active_session_of(agent)?);
            }
        }
        found.retain(|session| session.ended_at.is_none());
        let starter = found.into_iter().max_by_key(|it| it.created_at.clone());
        Ok(starter.filter(|_| !adapter.was_opened_by_user(&sighting)))
    }

    fn active_session_of(self, agent: &Agent) -> Result<Option<Session>> {
        let latest = Latest {
            agent: Some(agent),
            limit: 2,
            ..Latest::default()
        };
        let own = &self.record.session;
        let mut found =
            all_current(self.view, self.view.latest_in(&own.project, latest)?)?.into_iter();
        Ok(found.find(|session| session.id != own.id && session.state == State::Active))
    }

    /// Warns once until the quota starts anew.
    pub(super) fn watch_quota(self, decision: &mut Decision) {
        let now = self.view.now();
        let is_due = matches!(self.occasion.moment, Moment::Prompt | Moment::Work)
            && crate::capture::may_read_transcript(self.view, self.record)
            && self.record.progress.window.quota_warned_until < Timestamp::from(now);
        let transcript = self.transcript().filter(|_| is_due);
        let quota = transcript.and_then(|path| {
            agents::of(self.occasion.agent).quota(self.view.store().dir(), path, now)
        });
        if let Some(quota) = quota.filter(|it| it.used_percent >= AgentStatus::NEARLY_SPENT_PERCENT)
        {
            let until = quota
                .resets_at
                .unwrap_or_else(|| (now + UNTIMED_QUOTA).into());
            decision.window(self.record).quota_warned_until = until;
            decision.queue(PendingMessage::QuotaWarning(quota.used_percent));
        }
    }
}
