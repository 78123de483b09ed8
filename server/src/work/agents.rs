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

/// For the agents in `installed`, and those whose hooks have run on this machine.
pub fn agent_statuses(view: &View<'_>, installed: &[AgentKind]) -> Result<Vec<AgentStatus>> {
    let mut statuses = Vec::new();
    for agent in &AGENTS {
        let has_run = || view.meta(&format!("hook:{}", agent.alias));
        if installed.contains(&agent.kind) || has_run()?.is_some() {
            statuses.push(status_of(view, agent)?);
        }
    }
    Ok(statuses)
}

fn status_of(view: &View<'_>, agent: &Agent) -> Result<AgentStatus> {
    let mut records = Vec::new();
    for session in view.latest_by(agent, LATEST_SESSIONS)? {
        let record = crate::capture::current_record(view, session)?;
        let at = last_turn_at(&record);
        let outdates_the_rest = record.work.turn == Some(Turn::Finished)
            && *at == record.session.updated_at
            && !at.is_ahead_of(view.now());
        records.push(record);
        if outdates_the_rest {
            break;
        }
    }
    records.sort_by_cached_key(|record| recency(view, last_turn_at(record)));
    let quota = records.iter().find_map(|record| {
        let bookmark = record.progress.transcript.as_ref();
        let path = &bookmark
            .filter(|_| crate::capture::may_read_transcript(view, record))?
            .path;
        agents::of(agent.kind).quota(Path::new(path), view.now())
    });
    let limit = standing_limit(view, &records);
    let quota_reset = quota.as_ref().and_then(|quota| quota.resets_at.clone());
    Ok(AgentStatus {
        alias: agent.alias.to_owned(),
        at_limit: limit.is_some(),
        used_percent: quota.map(|quota| quota.used_percent),
        limit_resets_at: limit.flatten().or(quota_reset),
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
fn standing_limit(view: &View<'_>, records: &[Record]) -> Option<Option<Timestamp>> {
    let ended_turn = |record: &&Record| {
        let turn = &record.work.turn;
        matches!(turn, Some(Turn::Finished | Turn::Limit { .. }))
    };
    let is_limit = |record: &&Record| record.work.turn != Some(Turn::Finished);
    let limits = records.iter().filter(ended_turn).take_while(is_limit);
    let now = view.now();
    let still_holds = |record: &&Record| match &record.session.limit_resets_at {
        Some(reset) => *reset > Timestamp::from(now),
        None => *last_turn_at(record) > Timestamp::from(now - UNTIMED_LIMIT),
    };
    let resets = limits
        .filter(still_holds)
        .map(|record| record.session.limit_resets_at.clone());
    resets.max()
}
