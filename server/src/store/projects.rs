//! Finding the sessions of a project that another agent could take up.

mod repositories;

use app::session::AUTOMATIC_SUMMARY;
use app::{Agent, Result, Session, Timestamp};
use chrono::TimeDelta;
use rusqlite::{named_params, params};

pub use self::repositories::Project;
use super::sessions::{IS_RUN, MACHINE, has_work};
use super::{View, Writer};
use crate::system::git::Place;

const MAX_ADOPTED_FOLDERS: u32 = 20;
/// Some plans count by the month.
const LONGEST_LIMIT: TimeDelta = TimeDelta::days(32);
const IN_PROJECT: &str = "coalesce(relay_project, working_directory) = ?1";
/// `?1` is the project and `?2` the automatic summary.
const WORK_IN_PROJECT: &str =
    "WHERE coalesce(relay_project, working_directory) = ?1 AND (relay_worked OR summary <> ?2)";
const NEWEST_FIRST: &str = "ORDER BY updated_at DESC, id DESC";

/// Which of a project's sessions with real work to give.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Latest<'a> {
    /// Another machine's sessions belong to every worktree.
    pub worktree: Option<&'a str>,
    pub agent: Option<&'a Agent>,
    /// Whether those that another agent started count.
    pub with_runs: bool,
    pub limit: u32,
}

/// The condition for one project, which is `?1`, or for all.
fn scope(project: Option<&str>) -> &'static str {
    project.map_or("?1 IS NULL", |_| IN_PROJECT)
}

impl View<'_> {
    /// The project's latest sessions with real work, those of `worktree` first. `except` holds
    /// Agent Session IDs.
    pub fn recent_work(
        &self,
        project: &str,
        worktree: &str,
        except: &[&str],
        limit: usize,
    ) -> Result<Vec<Session>> {
        let mut found = Vec::new();
        for same_worktree in [true, false] {
            let rest = format!(
                "{WORK_IN_PROJECT} AND (coalesce(relay_worktree, working_directory) = ?3) = ?4 {NEWEST_FIRST} LIMIT ?5"
            );
            let wanted = (limit - found.len() + except.len()) as u32;
            let sessions = self.sessions(
                &rest,
                params![project, AUTOMATIC_SUMMARY, worktree, same_worktree, wanted],
            )?;
            found.extend(
                sessions
                    .into_iter()
                    .filter(|session| !except.contains(&session.provider_session_id.as_str())),
            );
            if found.len() >= limit {
                break;
            }
        }
        found.truncate(limit);
        Ok(found)
    }

    /// Newest first.
    pub(crate) fn latest_in(&self, project: &str, wanted: Latest<'_>) -> Result<Vec<Session>> {
        let rest = format!(
            "WHERE coalesce(relay_project, working_directory) = :project AND {} AND agent = coalesce(:agent, agent)
               AND (:worktree IS NULL OR coalesce(relay_worktree, working_directory) = :worktree OR {MACHINE} IS NOT NULL)
               AND (:with_runs OR NOT {IS_RUN}) {NEWEST_FIRST} LIMIT :limit",
            has_work()
        );
        let values = named_params! {
            ":project": project,
            ":worktree": wanted.worktree,
            ":agent": wanted.agent.map(|agent| agent.agent),
            ":with_runs": wanted.with_runs,
            ":limit": wanted.limit,
        };
        self.sessions(&rest, values)
    }

    /// The sessions that may wait, in one project or in all: the latest that are known to, and then
    /// the latest that seem to run. Asked apart, those cannot crowd the first out.
    pub(crate) fn unsettled(&self, project: Option<&str>, limit: u32) -> Result<Vec<Session>> {
        let (scope, is_unsettled) = (scope(project), self.layout.is_unsettled());
        let index = self.unsettled_index()?;
        let index = index.map_or(String::new(), |name| format!("INDEXED BY {name}"));
        let (state, status) = (self.state_given("0"), self.layout.status());
        let rest = format!(
            "{index} WHERE {scope} AND {is_unsettled} AND ({state} <> 'active' OR {status} IS 'handoff') = ?3
               AND {} {NEWEST_FIRST} LIMIT ?2",
            self.may_wait_sql()
        );
        let mut sessions = self.sessions(&rest, params![project, limit, true])?;
        sessions.extend(self.sessions(&rest, params![project, limit, false])?);
        Ok(sessions)
    }

    /// Those that have neither ended nor gone silent, newest first, in one project or in all.
    pub(crate) fn still_open(&self, project: Option<&str>, limit: u32) -> Result<Vec<Session>> {
        let since = self.silent_before();
        let rest = format!(
            "WHERE {} AND updated_at >= ?2 AND ended_at IS NULL AND {} {NEWEST_FIRST} LIMIT ?3",
            scope(project),
            self.may_wait_sql()
        );
        self.sessions(&rest, params![project, since.as_str(), limit])
    }

    pub fn has_sessions_in(&self, project: &str) -> Result<bool> {
        let sql = format!("SELECT EXISTS (SELECT 1 FROM sessions WHERE {IN_PROJECT})");
        Ok(self.count(&sql, [project])? > 0)
    }

    /// An agent's latest sessions that have had a turn, in any project: this machine's, and apart
    /// from those the other machines'.
    pub(crate) fn latest_by(&self, agent: &Agent, limit: u32) -> Result<Vec<Session>> {
        let rest = format!(
            "WHERE provider = ?1 AND agent = ?2 AND (updated_at > created_at OR relay_turn IS NOT NULL OR relay_worked)
               AND ({MACHINE} IS NULL) = ?3 AND updated_at > ?4 {NEWEST_FIRST} LIMIT ?5"
        );
        let latest = |is_here: bool, since: &Timestamp| {
            let values = params![agent.provider, agent.agent, is_here, since.as_str(), limit];
            self.sessions(&rest, values)
        };
        let since = Timestamp::from(self.now() - LONGEST_LIMIT);
        let own = latest(true, &since)?;
        // Anything older is outdated by these, and looking for it could mean reading every session.
        let oldest = own.get(limit as usize - 1).map(|it| &it.updated_at);
        let others = latest(false, oldest.unwrap_or(&since))?;
        Ok([own, others].concat())
    }

    /// The sessions with real work since then, newest first.
    pub(crate) fn worked_since(&self, since: &Timestamp, limit: u32) -> Result<Vec<Session>> {
        let rest = format!(
            "WHERE updated_at >= ? AND {} {NEWEST_FIRST} LIMIT ?",
            has_work()
        );
        self.sessions(&rest, params![since.as_str(), limit])
    }
}

impl Writer<'_> {
    /// Gives the rows that the TypeScript Relay wrote in this worktree their project, and those of a
    /// renamed folder its new path. Other folders are left for later, since one on a disconnected
    /// drive could stall a hook.
    pub fn adopt_older_rows(&self, worktree: &str) -> Result<()> {
        let unplaced = "coalesce(relay_project, working_directory)";
        // `0` follows `/`, so the range holds the worktree's subfolders.
        let sql = format!(
            "SELECT DISTINCT working_directory FROM sessions WHERE {unplaced} > ?1 || '/' AND {unplaced} < ?1 || '0'
             AND relay_project IS NULL LIMIT {MAX_ADOPTED_FOLDERS}"
        );
        let mut folders: Vec<String> = self.column(&sql, [worktree])?;
        let place = Place::of(worktree);
        // A row in the root of the main worktree is already filed rightly.
        folders.extend((place.project != worktree).then(|| worktree.to_owned()));
        for folder in folders {
            let Place {
                project, worktree, ..
            } = Place::of(&folder);
            let sql = format!(
                "UPDATE sessions SET relay_project = ?2, relay_worktree = ?3 WHERE {unplaced} = ?1 AND relay_project IS NULL"
            );
            self.execute(&sql, [folder, project, worktree])?;
        }
        self.follow_repository(&place)
    }
}
