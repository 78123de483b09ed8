//! The rules that hold in a project: its own, and those found in its work.

use std::time::Instant;

use app::rules::{Rule, Rules, Scope};
use app::{Result, Session};

use super::sessions::READING_TIME;
use super::{Line, Said, latest_work};
use crate::session::rules as found;
use crate::store::View;
use crate::store::items::ProjectRules;
use crate::system::git::Place;

/// Without a `session`, rules are found in the latest work and in that which "continue" would take.
pub fn rules(view: &View<'_>, folder: &str, session: Option<Session>) -> Result<Rules> {
    let mut sessions = Vec::from_iter(session);
    if sessions.is_empty() {
        let place = Place::of(folder);
        sessions = view.recent_work(&place.project, &place.worktree, &[], 1)?;
        sessions.extend(latest_work(view, folder, &[]).ok());
        sessions.dedup_by(|one, other| one.id == other.id);
    }
    let of_project = view.project_rules(folder)?;
    let mut rules = Vec::from_iter(of_project.in_force().into_iter().map(|rule| Rule {
        id: rule.id.clone(),
        text: rule.text.clone(),
        scope: Scope::Project,
        added_by: rule.added_by.clone(),
        later: Vec::new(),
        session: sessions.first().map(|it| it.handle().to_owned()),
        entry: None,
        said_at: None,
    }));
    for session in sessions {
        let handle = session.handle().to_owned();
        let line = Line::of(view, view.record(session)?, Instant::now() + READING_TIME)?;
        for found in found_rules(&line.said(), &of_project).0 {
            if rules.iter().all(|known| known.id != found.id) {
                rules.push(Rule {
                    id: found.id,
                    text: found.text,
                    scope: Scope::Task,
                    added_by: None,
                    later: found.later.into_iter().map(|later| later.text).collect(),
                    session: Some(handle.clone()),
                    entry: Some(found.entry),
                    said_at: Some(found.at),
                });
            }
        }
    }
    Ok(Rules { rules })
}

/// The rules in what the user typed, oldest first: those that are still the task's, and those that the
/// user has since dropped or made the project's.
pub fn found_rules(
    said: &[Said<'_>],
    of_project: &ProjectRules,
) -> (Vec<found::Rule>, Vec<found::Rule>) {
    let all = found::find(said.iter().map(|said| &said.entry));
    all.into_iter().partition(|rule| {
        of_project.get(&rule.id).is_none() && of_project.dropped_at(&rule.id) < Some(&rule.at)
    })
}
