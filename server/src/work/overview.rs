//! The work of one project or of all: how it stands now, and how the week went.

use std::collections::HashSet;

use app::api::{Handover, Limit, Overview, Paging, Span, Week};
use app::{AgentKind, Result, Session, State, Timestamp};
use chrono::TimeDelta;

use super::{agent_statuses, list, recency};
use crate::capture::all_current;
use crate::store::{Filter, View};
use crate::system::git::Place;

const MAX_LISTED: u32 = 50;
/// Sessions that have worked in the past hours are never this many.
const MAX_OPEN: u32 = 1000;
const MAX_IN_WEEK: u32 = 500;

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// None for all projects.
    pub place: Option<Place>,
    /// Those whose program is on `PATH`.
    pub installed: Vec<AgentKind>,
}

pub fn status(view: &View<'_>, scope: &Scope) -> Result<Overview> {
    Ok(Overview {
        agents: agent_statuses(view, &scope.installed)?,
        ..work_in(view, scope.place.as_ref())?
    })
}

/// [`status`] without the agents.
pub fn work_in(view: &View<'_>, place: Option<&Place>) -> Result<Overview> {
    let project = place.map(|place| view.project(place)).transpose()?;
    let paths = match &project {
        Some(project) => project.paths().into_iter().map(Some).collect(),
        None => vec![None],
    };
    let mut sessions = Vec::new();
    for path in paths {
        let stopped = all_current(view, view.unsettled(path, MAX_LISTED)?)?;
        sessions.extend(stopped.into_iter().filter(|session| session.waiting));
        let open = all_current(view, view.still_open(path, MAX_OPEN)?)?;
        let runs = |session: &Session| session.state == State::Active && !session.waiting;
        sessions.extend(open.into_iter().filter(runs));
    }
    sessions.sort_by_cached_key(|session| recency(view, &session.updated_at));
    let mut overview = Overview::default();
    for session in sessions {
        if !session.waiting && overview.running.len() >= MAX_LISTED as usize {
            // It is only counted.
            overview.running.push(session);
            continue;
        }
        let mut record = view.record(session)?;
        if let Some(project) = &project {
            project.relocate(&mut record);
        }
        record.session.code = super::waiting_code(view, &record.session)?;
        if record.session.waiting {
            overview.waiting.push(record.session);
        } else if !record.has_died() {
            overview.running.push(record.session);
        }
    }
    overview.running_total = overview.running.len() as u64;
    overview.waiting_total = overview.waiting.len() as u64;
    if overview.waiting_total >= MAX_LISTED.into() {
        let filter = Filter {
            waiting: true,
            project: place.map(|place| place.project.clone()),
            ..Filter::default()
        };
        overview.waiting_total = list(view, &filter, Paging::first(1))?.page.total;
    }
    overview.running.truncate(MAX_LISTED as usize);
    overview.waiting.truncate(MAX_LISTED as usize);
    Ok(overview)
}

pub fn week(view: &View<'_>) -> Result<Week> {
    let since = Timestamp::from(view.now() - TimeDelta::weeks(1));
    let mut sessions = all_current(view, view.worked_since(&since, MAX_IN_WEEK + 1)?)?;
    let truncated = sessions.len() > MAX_IN_WEEK as usize;
    sessions.truncate(MAX_IN_WEEK as usize);
    let ids: Vec<&str> = sessions.iter().map(|session| session.id.as_str()).collect();
    let (mut limits, mut handovers) = view.moves_of(&ids)?;
    limits.extend(sessions.iter().filter_map(Limit::of));
    limits.retain(|limit| limit.at >= since);
    limits.sort_by(|one, other| (&one.at, &one.session_id).cmp(&(&other.at, &other.session_id)));
    limits.dedup_by(|one, other| one.at == other.at && one.session_id == other.session_id);
    handovers.extend(untimed_links(&sessions, &handovers));
    let ids: HashSet<&str> = ids.into_iter().collect();
    let is_shown = |id: &String| ids.contains(id.as_str());
    handovers.retain(|it| it.at >= since && is_shown(&it.from) && is_shown(&it.to));
    handovers.sort_by(|one, other| one.at.cmp(&other.at));
    Ok(Week {
        since,
        until: view.now().into(),
        sessions: sessions.iter().map(span).collect(),
        limits,
        handovers,
        truncated,
    })
}

/// A parent link with no takeover on record is as old as the child.
fn untimed_links(sessions: &[Session], known: &[Handover]) -> Vec<Handover> {
    let known: HashSet<(&String, &String)> = known.iter().map(|it| (&it.from, &it.to)).collect();
    let link = |child: &Session| {
        let parent = child.parent_session_id.as_ref()?;
        (!known.contains(&(parent, &child.id))).then(|| Handover {
            from: parent.clone(),
            to: child.id.clone(),
            at: child.created_at.clone(),
        })
    };
    sessions.iter().filter_map(link).collect()
}

fn span(session: &Session) -> Span {
    Span {
        id: session.id.clone(),
        provider: session.provider.clone(),
        agent: session.agent.clone(),
        display_name: session.display_name().to_owned(),
        state: session.state,
        created_at: session.created_at.clone(),
        updated_at: session.updated_at.clone(),
        limit_resets_at: session.limit_resets_at.clone(),
    }
}
