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
use crate::store::limits::KeptTurn;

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
    let limit = limit_in_force(view, &records, view.kept_turns(agent)?, is_spent);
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
    kept: Vec<KeptTurn>,
    is_spent: bool,
) -> Option<Option<Timestamp>> {
    // Each with whether it was on this machine.
    let mut turns = Vec::from_iter(kept.into_iter().map(|turn| (turn, true)));
    for record in records {
        let (session, work) = (&record.session, &record.work);
        let is_limit = matches!(work.turn, Some(Turn::Limit { .. }));
        if is_limit || work.turn == Some(Turn::Finished) {
            turns.push((
                KeptTurn::of(session, last_turn_at(record), is_limit),
                session.machine.is_none(),
            ));
        }
    }
    let now = view.now();
    let holds = |(limit, is_here): &&(KeptTurn, bool)| {
        let lifts = |(later, was_here): &(KeptTurn, bool)| {
            // Another machine or profile may be another account. The default one is what `pass` starts.
            let is_telling = match was_here {
                true => later.profile.is_empty() || later.profile == limit.profile,
                false => limit.resets_at.is_none(),
            };
            (is_telling || !is_here)
                && !later.is_limit
                && recency(view, &later.at) < recency(view, &limit.at)
        };
        let has_passed = match &limit.resets_at {
            Some(reset) => *reset <= Timestamp::from(now),
            None => !is_spent && limit.at <= Timestamp::from(now - UNTIMED_LIMIT),
        };
        limit.is_limit && !has_passed && !turns.iter().any(lifts)
    };
    turns
        .iter()
        .filter(holds)
        .map(|(limit, _)| limit.resets_at.clone())
        .max()
}
