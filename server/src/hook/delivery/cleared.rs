//! After `/clear` a window has a new session, and "continue" there means the one that it had before.

use app::{Result, Session, Status};
use chrono::TimeDelta;

use crate::capture::current_record;
use crate::session::Record;
use crate::store::View;
use crate::store::projects::Latest;
use crate::system::life_sign::LifeSign;
use crate::work::Choice;

const MAX_WINDOWS: u32 = 20;
const END_REASONS: [&str; 2] = ["clear", "new"];
/// The one session ends as the other starts. The user may also have cleared twice.
const SAME_CLEARING: TimeDelta = TimeDelta::minutes(1);

/// Puts the window's own work in the place of `usual`. Where that was at rest and other work has
/// stopped since, the user may have cleared the window in order to take that over.
pub(super) fn prefer_own_work(view: &View<'_>, own: &Record, usual: Choice) -> Result<Choice> {
    let is_open = |it: &Session| !it.taken_up && it.status != Some(Status::Done);
    let Some(before) = predecessor(view, own)?.filter(is_open) else {
        return Ok(usual);
    };
    let mut rivals = match usual {
        Choice::Take(session) => vec![session],
        Choice::Unclear(sessions) => sessions,
        _ => Vec::new(),
    };
    rivals.retain(|it| it.waiting && !before.waiting && it.updated_at > before.updated_at);
    if rivals.is_empty() {
        return Ok(Choice::Take(before));
    }
    rivals.push(before);
    Ok(Choice::Unclear(rivals))
}

fn predecessor(view: &View<'_>, own: &Record) -> Result<Option<Session>> {
    let Some(agent) = own.session.known_agent() else {
        return Ok(None);
    };
    let was_cleared = own.progress.window.was_cleared;
    if !was_cleared && !crate::agents::of(agent.kind).hides_clearing() {
        return Ok(None);
    }
    let latest = Latest {
        agent: Some(agent),
        limit: MAX_WINDOWS,
        ..Latest::default()
    };
    let process = |record: &Record| {
        let sign = record.progress.window.life_sign.clone();
        sign.filter(|sign| matches!(sign, LifeSign::Process { .. }))
    };
    let mut ranked = Vec::new();
    for session in view.latest_in(&own.session.project, latest)? {
        if session.id == own.session.id || session.machine.is_some() {
            continue;
        }
        let other = current_record(view, session)?;
        let ended_at = other.session.ended_at.as_ref().and_then(|at| at.datetime());
        let gap = ended_at.zip(own.session.created_at.datetime());
        let gap = gap.map(|(ended, began)| (began - ended).abs());
        let reason = other.session.end_reason.as_deref().unwrap_or_default();
        let rank = match (process(own).zip(process(&other)), gap) {
            (Some((one, other)), _) => (one == other).then_some(TimeDelta::zero()),
            _ if !was_cleared => None,
            (None, Some(gap)) => {
                (END_REASONS.contains(&reason) && gap < SAME_CLEARING).then_some(gap)
            }
            // Some agents leave the old session open. Then the latest is the best guess.
            (None, None) => {
                (other.worktree == own.worktree && !other.is_in_mid_turn()).then_some(SAME_CLEARING)
            }
        };
        ranked.extend(rank.map(|rank| (rank, other.session)));
    }
    let first = ranked.into_iter().min_by_key(|(rank, _)| *rank);
    Ok(first.map(|(_, session)| session))
}
