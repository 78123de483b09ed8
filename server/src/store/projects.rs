//! Finding the sessions of a project that another agent could take up.

use app::session::AUTOMATIC_SUMMARY;
use app::{Error, ErrorCode, Result, Session, Timestamp, text};
use rusqlite::params;

use super::{View, Writer};
use crate::git::Place;

const MAX_ADOPTED_FOLDERS: u32 = 20;
/// `?1` is the project and `?2` the automatic summary.
const WORK_IN_PROJECT: &str =
    "WHERE coalesce(relay_project, working_directory) = ?1 AND (relay_worked OR summary <> ?2)";
const NEWEST_FIRST: &str = "ORDER BY updated_at DESC, id DESC";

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

    /// What `handoff` and `pass` take when no session is named.
    pub fn latest_work(&self, folder: &str, except: &[&str]) -> Result<Session> {
        let Place {
            project, worktree, ..
        } = Place::of(folder);
        let mut latest = self.recent_work(&project, &worktree, except, 1)?;
        if latest.is_empty() {
            // A row that the TypeScript Relay wrote is filed under its bare folder at first.
            latest = self.recent_work(folder, folder, except, 1)?;
        }
        latest.pop().ok_or_else(|| {
            let message = text!(
                "No earlier session has done any work in {project}",
                "{project}에서 작업한 이전 세션이 없습니다"
            );
            Error::new(ErrorCode::SessionNotFound, message).try_command("relay list")
        })
    }

    /// The worktree's latest session with real work since `since`, then those of its others that
    /// may have been cut short. `agent` narrows both.
    pub fn candidates(
        &self,
        project: &str,
        worktree: &str,
        since: &Timestamp,
        agent: Option<&str>,
        except: &str,
    ) -> Result<Vec<Session>> {
        let select = |condition: &str, limit: u32| {
            let rest = format!(
                "{WORK_IN_PROJECT} AND coalesce(relay_worktree, working_directory) = ?3 AND updated_at >= ?4
                 AND agent = coalesce(?5, agent) AND id <> ?6 AND {condition} {NEWEST_FIRST} LIMIT {limit}"
            );
            self.sessions(
                &rest,
                params![
                    project,
                    AUTOMATIC_SUMMARY,
                    worktree,
                    since.as_str(),
                    agent,
                    except
                ],
            )
        };
        let mut found = select("true", 1)?;
        let Some(latest_id) = found.first().map(|latest| latest.id.clone()) else {
            return Ok(found);
        };
        let unfinished = select(
            &format!("relay_turn IS NOT NULL AND NOT {}", super::view::TAKEN_UP),
            8,
        )?;
        found.extend(
            unfinished
                .into_iter()
                .filter(|session| session.id != latest_id),
        );
        Ok(found)
    }
}

impl Writer<'_> {
    /// Gives the rows that the TypeScript Relay wrote in this worktree their project. Other folders
    /// are left for later, since one on a disconnected drive could stall a hook.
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
        Ok(())
    }
}
