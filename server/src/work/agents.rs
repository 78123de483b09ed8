//! Whether each agent is free, from what its latest sessions ran into.

use std::path::Path;

use app::api::AgentStatus;
use app::{AGENTS, Agent, AgentKind, Result, Timestamp};
use chrono::TimeDelta;

use super::recency;
use crate::agents;
use crate::facts::Turn;
use crate::session::Record;
use crate::store::View;
use crate::store::limits::KeptLimit;

/// A limit that names no time is taken to last as long as the agents' shortest windows.
const UNTIMED_LIMIT: TimeDelta = TimeDelta::hours(5);
const LATEST_SESSIONS: u32 = 6;

/// For the agents in `installed`, whose program is on `PATH`, and those that have run on this machine.
pub fn agent_statuses(view: &View<'_>, installed: &[AgentKind]) -> Result<Vec<AgentStatus>> {
    let mut statuses = Vec::new();
    for agent in &AGENTS {
        let (sessions, can_start) = (
            view.latest_by(agent, LATEST_SESSIONS)?,
            installed.contains(&agent.kind),
        );
        let has_run = sessions.iter().any(|it| it.machine.is_none());
        if can_start || has_run || view.meta(&format!("hook:{}", agent.alias))?.is_some() {
            statuses.push(status_of(view, agent, sessions, can_start)?);
        }
    }
    Ok(statuses)
}

fn status_of(
    view: &View<'_>,
    agent: &Agent,
    sessions: Vec<app::Session>,
    can_start: bool,
) -> Result<AgentStatus> {
    let records = sessions
        .into_iter()
        .map(|session| crate::capture::current_record(view, session));
    let mut records: Vec<Record> = records.collect::<Result<_>>()?;
    records.sort_by_cached_key(|record| recency(view, last_turn_at(record)));
    let quota = records.iter().find_map(|record| {
        let bookmark = record.progress.transcript.as_ref();
        let path = &bookmark
            .filter(|_| crate::capture::may_read_transcript(view, record))?
            .path;
        agents::of(agent.kind).quota(view.store().dir(), Path::new(path), view.now())
    });
    // A quota that is spent says when a limit lifts that named no time.
    let is_spent = quota
        .as_ref()
        .is_some_and(|it| it.used_percent >= 100 && it.resets_at.is_some());
    let limit = limit_in_force(view, &records, view.kept_limits(agent)?, is_spent);
    let quota_reset = quota.as_ref().and_then(|quota| quota.resets_at.clone());
    Ok(AgentStatus {
        alias: agent.alias.to_owned(),
        at_limit: limit.is_some(),
        used_percent: quota.map(|quota| quota.used_percent),
        limit_resets_at: limit.flatten().or(quota_reset),
        can_start,
    })
}

/// A note or a status moves `updated_at` too, and shows nothing about the agent.
fn last_turn_at(record: &Record) -> &Timestamp {
    let (event, update) = (&record.progress.last_event_at, &record.session.updated_at);
    match event.as_str() {
        "" => update,
        _ => event.min(update),
    }
}

/// The limit, with its reset if that is known, unless it has passed or a later turn got through.
fn limit_in_force(
    view: &View<'_>,
    records: &[Record],
    kept: Vec<KeptLimit>,
    is_spent: bool,
) -> Option<Option<Timestamp>> {
    let at_limit = records
        .iter()
        .filter(|it| matches!(it.work.turn, Some(Turn::Limit { .. })));
    let limits = at_limit.map(|record| {
        let session = &record.session;
        let limit = KeptLimit {
            at: last_turn_at(record).clone(),
            resets_at: session.limit_resets_at.clone(),
            profile: session.profile.clone(),
        };
        (limit, session.machine.is_none())
    });
    let is_lifted = |(limit, is_here): &(KeptLimit, bool)| {
        records.iter().any(|later| {
            // Another machine or profile may be signed in to another account.
            let is_same_account = match later.session.machine {
                None => !is_here || later.session.profile == limit.profile,
                Some(_) => !is_here || limit.resets_at.is_none(),
            };
            is_same_account
                && later.work.turn == Some(Turn::Finished)
                && recency(view, last_turn_at(later)) < recency(view, &limit.at)
        })
    };
    let now = view.now();
    let still_holds = |limit: &KeptLimit| match &limit.resets_at {
        Some(reset) => *reset > Timestamp::from(now),
        None => is_spent || limit.at > Timestamp::from(now - UNTIMED_LIMIT),
    };
    let limits = limits.chain(kept.into_iter().map(|limit| (limit, true)));
    let holding = limits.filter(|it| still_holds(&it.0) && !is_lifted(it));
    holding.map(|(limit, _)| limit.resets_at).max()
}
