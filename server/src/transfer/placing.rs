//! Finds where a session from another store belongs on this machine.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use app::Result;
use app::session::folder_name;

use super::{PathMap, machine};
use crate::Store;
use crate::session::Machine;
use crate::store::{Merged, Replica, Route, Writer};
use crate::system::git::{self, Place};
use crate::system::paths;

/// How many folders within an ignored one are looked at for a repository.
const MAX_IGNORED_FOLDERS: usize = 20_000;

pub(crate) struct Arrival {
    pub replica: Replica,
    moved_from: Option<String>,
}

impl Arrival {
    pub fn merge(self, writer: &Writer<'_>, route: Route<'_>) -> Result<Merged> {
        let (project, repository) = (&self.replica.session.project, &self.replica.repository);
        let homeless = repository
            .clone()
            .filter(|_| path_abroad(project) != project);
        let project = project.clone();
        let merged = writer.merge(self.replica, self.moved_from, route)?;
        if let Some(repository) = homeless.filter(|_| merged == Merged::Added) {
            writer.know_project(&project, &repository.into())?;
        }
        Ok(merged)
    }
}

#[derive(Clone)]
enum Home {
    Clone(String),
    Ignored,
    Unknown,
}

pub(crate) struct Placer<'a> {
    store: &'a Store,
    map: &'a PathMap,
    is_import: bool,
    own_ids: [String; 2],
    /// By repository, and the path that it had where the session came from.
    homes: HashMap<(git::Identity, String), Home>,
    ignored: Option<Vec<git::Identity>>,
}

impl<'a> Placer<'a> {
    pub fn new(store: &'a Store, map: &'a PathMap, route: Route<'_>) -> Self {
        Self {
            store,
            map,
            is_import: matches!(route, Route::Import),
            own_ids: machine::own_ids(store.dir()),
            homes: HashMap::new(),
            ignored: None,
        }
    }

    /// Leaves out those of ignored folders. It may run git, so it is not for the write lock.
    pub fn place_all(&mut self, replicas: Vec<Replica>) -> Result<Vec<Arrival>> {
        let placed = replicas.into_iter().map(|replica| self.place(replica));
        placed.filter_map(Result::transpose).collect()
    }

    pub fn place(&mut self, mut replica: Replica) -> Result<Option<Arrival>> {
        let own_ids = &self.own_ids;
        replica
            .machine
            .take_if(|machine| own_ids.contains(&machine.id));
        if replica.machine.is_some() && !self.is_import {
            replica.work.transcript_path = None;
        }
        let from = replica.session.working_directory.clone();
        let mut is_moved = self.map.apply(&mut replica);
        if self.is_ignored(&replica) {
            return Ok(None);
        }
        if !is_moved && let Some(repository) = replica.repository.clone() {
            match self.home(
                repository,
                &replica.session.project,
                replica.machine.is_none(),
            )? {
                Home::Clone(project) => {
                    let is_there = replica.session.project == project;
                    if !is_there || !Path::new(&replica.worktree).is_dir() {
                        move_into(&mut replica, project);
                    }
                    is_moved = true;
                }
                Home::Ignored => return Ok(None),
                Home::Unknown => file_abroad(&mut replica),
            }
        }
        let session = &mut replica.session;
        // A hook names a session after its folder, and such a name gives way to the title.
        if session.session_name.as_deref() == Some(folder_name(&from)) {
            session.session_name = Some(folder_name(&session.working_directory).to_owned());
        }
        if is_moved && self.is_ignored(&replica) {
            return Ok(None);
        }
        let moved_from = is_moved.then_some(from);
        Ok(Some(Arrival {
            replica,
            moved_from,
        }))
    }

    fn is_ignored(&self, Replica { session, .. }: &Replica) -> bool {
        let config = self.store.config();
        config.ignores(&session.working_directory) || config.ignores(&session.project)
    }

    /// The project's path here, for a rule or a forgetting. None if it is ignored.
    pub fn place_site(&mut self, site: &crate::store::items::Site) -> Result<Option<String>> {
        let mut project = site.project.clone();
        if !self.map.rewrite(&mut project)
            && let Some(repository) = &site.repository
        {
            match self.home(repository.identity.clone(), &project, false)? {
                Home::Clone(path) => project = path,
                Home::Ignored => return Ok(None),
                Home::Unknown => {}
            }
        }
        Ok((!self.store.config().ignores(&project)).then_some(project))
    }

    /// `is_own` is for what this machine recorded itself.
    fn home(&mut self, repository: git::Identity, project: &str, is_own: bool) -> Result<Home> {
        let key = (repository, project.to_owned());
        if let Some(home) = self.homes.get(&key) {
            return Ok(home.clone());
        }
        let (repository, path) = &key;
        let lies_at_its_path = || identity_at(path).is_some_and(|it| it.is_same(repository));
        let home = match self.store.read(|view| view.local_project(repository))? {
            _ if is_own && lies_at_its_path() => Home::Clone(path.clone()),
            Some(project) => Home::Clone(project),
            None if self.ignored().iter().any(|it| it.is_same(repository)) => Home::Ignored,
            None if self.is_import && lies_at_its_path() => Home::Clone(path.clone()),
            None => Home::Unknown,
        };
        self.homes.insert(key, home.clone());
        Ok(home)
    }

    /// No session is recorded in an ignored folder, so the store does not know the clones there.
    fn ignored(&mut self) -> &[git::Identity] {
        let folders = &self.store.config().ignore;
        self.ignored
            .get_or_insert_with(|| folders.iter().flat_map(|it| clones_in(it)).collect())
    }
}

/// The nearest first, and none that lies within another.
fn clones_in(folder: &str) -> Vec<git::Identity> {
    let (mut found, mut next) = (Vec::new(), VecDeque::from([folder.to_owned()]));
    for _ in 0..MAX_IGNORED_FOLDERS {
        let Some(root) = next.pop_front() else { break };
        let identity = identity_at(&root);
        if identity.is_none() || root == folder {
            let entries = std::fs::read_dir(&root).into_iter().flatten().flatten();
            let inner = entries.filter(|it| it.file_name() != ".git" && it.path().is_dir());
            next.extend(inner.filter_map(|entry| paths::from_native(&entry.path())));
        }
        found.extend(identity);
    }
    found
}

/// Of the repository whose root is this very folder.
fn identity_at(root: &str) -> Option<git::Identity> {
    // Looking at a network path would reach out to its host.
    let is_root = !root.starts_with("//") && Path::new(root).join(".git").exists();
    is_root.then(|| Place::of(root).full_identity())?
}

/// Its worktree becomes the project's main one.
fn move_into(replica: &mut Replica, project: String) {
    let session = &mut replica.session;
    let inside = paths::below(&replica.worktree, &session.working_directory);
    session.working_directory = paths::resolve(&project, inside.unwrap_or_default());
    replica.worktree.clone_from(&project);
    session.project = project;
}

/// Until its repository is cloned here, a session's project has a name that no folder can have, so
/// that it never mixes with another repository at the same path.
fn file_abroad(replica: &mut Replica) {
    if let Some(Machine { id, name }) = replica.machine.clone() {
        move_into(replica, replica.session.project.clone());
        for path in [&mut replica.session.project, &mut replica.worktree] {
            *path = format!("{name}-{id:.4}:{path}");
        }
    }
}

/// Undoes [`file_abroad`].
pub(super) fn path_abroad(project: &str) -> &str {
    match project.split_once(':') {
        Some((_, path)) if paths::normalize_any(project).is_none() => path,
        _ => project,
    }
}
