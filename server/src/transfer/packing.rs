//! Adds to a session what another machine cannot find out: whose it is, which repository it belongs
//! to, and what stayed uncommitted.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use app::Result;
use app::api::to_ascii_json;
use chrono::TimeDelta;

use super::{Line, machine};
use crate::Store;
use crate::capture::{Budget, catch_up};
use crate::facts::Turn;
use crate::session::{LeftBehind, Machine};
use crate::store::{Filter, Replica, View};
use crate::system::git::{self, Place};
use crate::system::paths;
use crate::text::secrets::mask_json;

/// An older session has little to do with how its worktree stands today.
const RECENT: TimeDelta = TimeDelta::days(7);
/// For the transcript of one unfinished turn.
const CATCH_UP: Duration = Duration::from_millis(500);
/// Each costs a run of git.
const MAX_WORKTREES: usize = 40;

pub struct Packer {
    asks_git: bool,
    here: Machine,
    repositories: HashMap<String, Option<git::Identity>>,
    worktrees: HashMap<String, Option<LeftBehind>>,
}

impl Packer {
    /// Without `asks_git`, it does not look for uncommitted changes.
    pub fn new(store: &Store, asks_git: bool) -> Self {
        Self {
            asks_git,
            here: machine::here(store.dir()),
            repositories: HashMap::new(),
            worktrees: HashMap::new(),
        }
    }

    /// With what has just been found uncommitted in these worktrees.
    pub(crate) fn knowing(self, worktrees: HashMap<String, Option<LeftBehind>>) -> Self {
        Self { worktrees, ..self }
    }

    /// Gives `write` a line for each session, oldest first, and returns how many.
    pub fn export(
        mut self,
        view: &View<'_>,
        filter: &Filter,
        mut write: impl FnMut(&str) -> Result<()>,
    ) -> Result<usize> {
        let ids = view.ids(filter)?;
        for line in super::items::lines(view, filter, &ids)? {
            write(&line)?;
        }
        for id in ids.iter().rev() {
            if let Some(replica) = self.pack(view, id)? {
                write(&mask_json(&to_ascii_json(&Line::from(replica))))?;
            }
        }
        Ok(ids.len())
    }

    pub(crate) fn pack(&mut self, view: &View<'_>, relay_id: &str) -> Result<Option<Replica>> {
        let Some(stored) = view.record_by_id(relay_id)? else {
            return Ok(None);
        };
        let mut record = stored.clone();
        view.load_story(&mut record)?;
        if !matches!(record.work.turn, None | Some(Turn::Finished)) {
            catch_up(view, &mut record, Budget::Until(Instant::now() + CATCH_UP))?;
        }
        let mut replica = view.replica(&stored, record)?;
        let project = &replica.session.project;
        if !self.repositories.contains_key(project) {
            let identity = view.identity(project)?;
            self.repositories.insert(project.clone(), identity);
        }
        replica.repository.clone_from(&self.repositories[project]);
        if replica.machine.is_none() {
            replica.left_behind = self.left_behind(view, &replica);
            replica.machine = Some(self.here.clone());
        }
        for path in [&mut replica.session.project, &mut replica.worktree] {
            *path = super::placing::path_abroad(path).to_owned();
        }
        Ok(Some(replica))
    }

    fn left_behind(&mut self, view: &View<'_>, replica: &Replica) -> Option<LeftBehind> {
        let (session, worktree) = (&replica.session, &replica.worktree);
        let is_recent = view.now() - session.updated_at.datetime()? < RECENT;
        let may_look = self.asks_git && view.store().config().capture;
        if !is_recent || !may_look || paths::normalize(worktree).is_none() {
            return None;
        }
        if !self.worktrees.contains_key(worktree) && self.worktrees.len() < MAX_WORKTREES {
            self.worktrees
                .insert(worktree.clone(), uncommitted(worktree));
        }
        let found = self.worktrees.get(worktree)?.clone()?;
        // Not the present, so that exporting an unchanged store gives the same file again.
        Some(LeftBehind {
            at: session.updated_at.clone(),
            ..found
        })
    }
}

fn uncommitted(worktree: &str) -> Option<LeftBehind> {
    let place = Place::of(worktree);
    let head = place.head(app::Timestamp::default())?;
    let status = ["status", "--porcelain=v1", "-z", "--no-renames"];
    let output = place.git(&status, git::DEADLINE)?;
    // Two letters of status and a space come first.
    let changed = output.split('\0').filter_map(|entry| entry.get(3..));
    Some(LeftBehind::of(
        head.commit,
        changed.map(super::checks::safe_line),
    ))
}
