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
    let limit = limit_in_force(view, &records, is_spent);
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
    is_spent: bool,
) -> Option<Option<Timestamp>> {
    let is_lifted = |limit: &Record| {
        // Another machine may be signed in to another account, so it cannot refute a known reset.
        let is_certain = limit.session.machine.is_none() && limit.session.limit_resets_at.is_some();
        let mut later = records.iter().take_while(|it| !std::ptr::eq(*it, limit));
        later.any(|it| {
            it.work.turn == Some(Turn::Finished) && (it.session.machine.is_none() || !is_certain)
        })
    };
    let is_limit =
        |it: &&Record| matches!(it.work.turn, Some(Turn::Limit { .. })) && !is_lifted(it);
    let limits = records.iter().filter(is_limit);
    let now = view.now();
    let still_holds = |record: &&Record| match &record.session.limit_resets_at {
        Some(reset) => *reset > Timestamp::from(now),
        None => is_spent || *last_turn_at(record) > Timestamp::from(now - UNTIMED_LIMIT),
    };
    let resets = limits
        .filter(still_holds)
        .map(|record| record.session.limit_resets_at.clone());
    resets.max()
}
