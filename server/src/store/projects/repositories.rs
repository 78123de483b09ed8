//! Remembers which repository each project's path held, so that its work is found again after the
//! folder is renamed, or in a clone on another machine.

use std::path::Path;

use app::api::to_json;
use app::session::folder_name;
use app::{Result, Session};

use crate::session::Record;
use crate::store::{View, Writer};
use crate::system::git::{Fingerprint, Identity, Place};
use crate::system::paths;

/// Ahead of a project's path in `relay_meta`. A table of its own would slow every hook.
const KEY: &str = "repository:";
const ALL_KEYS: &str = "key > 'repository:' AND key < 'repository;'";
/// In one write. Reads find the rest where they are.
const MAX_REFILED: u32 = 1000;

/// A place, with the paths that its sessions are filed under.
#[derive(Clone, Debug)]
pub struct Project {
    pub place: Place,
    /// Where the same repository was before, or is on another machine, as `machine:path`.
    former: Vec<String>,
    /// Whether the sessions under its own path belong to a repository that lay there before.
    is_replaced: bool,
}

impl Project {
    pub fn paths(&self) -> Vec<&str> {
        let own = (!self.is_replaced).then_some(self.place.project.as_str());
        own.into_iter()
            .chain(self.former.iter().map(String::as_str))
            .collect()
    }

    /// Gives a session that is filed under a former path its present folders, in memory.
    pub fn relocate(&self, record: &mut Record) {
        if self.former.contains(&record.session.project) {
            move_to(
                &self.place.project,
                &mut record.session,
                &mut record.worktree,
            );
        }
    }
}

fn move_to(project: &str, session: &mut Session, worktree: &mut String) {
    let old = std::mem::replace(&mut session.project, project.to_owned());
    let folder = moved(&session.working_directory, &old, project);
    // A hook names a session after its folder, and the old name would pass for one that was chosen.
    if session.session_name.as_deref() == Some(folder_name(&session.working_directory)) {
        session.session_name = Some(folder_name(&folder).to_owned());
    }
    session.working_directory = folder;
    *worktree = moved(worktree, &old, project);
}

/// `path` as it is after the project `old` has moved to `new`.
fn moved(path: &str, old: &str, new: &str) -> String {
    let on_its_machine = old.split_once(':').map(|(_, path)| path);
    let mut roots = std::iter::once(old).chain(on_its_machine);
    let rest = roots.find_map(|root| paths::below(root, path));
    rest.map_or_else(|| path.to_owned(), |rest| paths::resolve(new, rest))
}

/// The repository whose project is at exactly this path now.
fn place_at(project: &str) -> Option<Place> {
    let place = Path::new(project).is_absolute().then(|| Place::of(project));
    place.filter(|place| place.is_repository() && place.project == project)
}

fn still_holds(project: &str, known: &Fingerprint) -> bool {
    match place_at(project).and_then(|place| place.fingerprint()) {
        Some(now) => !now.contradicts(known),
        // A bare repository is no worktree.
        None => Path::new(project).is_absolute() && Path::new(project).join("HEAD").is_file(),
    }
}

impl View<'_> {
    fn known_repositories(&self) -> Result<Vec<(String, Fingerprint)>> {
        let sql = format!("SELECT key, value FROM relay_meta WHERE {ALL_KEYS}");
        self.rows(&sql, [], |row| {
            let project = row.get_ref("key")?.as_str()?[KEY.len()..].to_owned();
            let known = serde_json::from_str(row.get_ref("value")?.as_str()?);
            Ok((project, known.unwrap_or_default()))
        })
    }

    pub(in crate::store) fn known_repository(&self, project: &str) -> Result<Option<Fingerprint>> {
        let stored = self.meta(&format!("{KEY}{project}"))?;
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()))
    }

    /// It asks git only if a first commit would decide a match, and never under the write lock.
    pub fn project(&self, place: &Place) -> Result<Project> {
        let mut project = Project {
            place: place.clone(),
            former: Vec::from_iter(place.git_folder_as_project()),
            is_replaced: false,
        };
        let Some(mut here) = place.fingerprint() else {
            return Ok(project);
        };
        let mut others = self.known_repositories()?;
        for (_, before) in others.extract_if(.., |(path, _)| *path == place.project) {
            project.is_replaced = here.contradicts(&before);
            here = here.completed_by(&before);
        }
        let may_match = |known: &Fingerprint| here.identity.may_be_same(&known.identity);
        others.retain(|(path, known)| {
            (here.is_same(known) || may_match(known)) && !still_holds(path, known)
        });
        if !self.holds_lock && others.iter().any(|(_, known)| !here.is_same(known)) {
            here.identity = place.full_identity().unwrap_or_default();
        }
        let same = others.into_iter().filter(|(_, known)| here.is_same(known));
        project.former.extend(same.map(|(path, _)| path));
        Ok(project)
    }

    /// The session with its present folders, if its repository is the one that `folder` lies in.
    pub fn seen_from(&self, folder: &str, session: Session) -> Result<Session> {
        let place = Place::of(folder);
        if place.project == session.project {
            return Ok(session);
        }
        let mut record = self.record(session)?;
        self.project(&place)?.relocate(&mut record);
        Ok(record.session)
    }

    /// As git tells it, or as it was remembered if the folder is gone.
    pub fn identity(&self, project: &str) -> Result<Option<Identity>> {
        let remembered = self.known_repository(project)?.map(|known| known.identity);
        let present = place_at(project).and_then(|place| place.full_identity());
        Ok(present.or(remembered).filter(|found| !found.is_empty()))
    }

    /// The path of a clone on this machine in which a session has run. It may ask git.
    pub fn local_project(&self, wanted: &Identity) -> Result<Option<String>> {
        let is_clone = |project: &String| {
            let place = place_at(project)?;
            let mut identity = place.identity()?;
            if identity.may_be_same(wanted) {
                identity = place.full_identity()?;
            }
            identity.is_same(wanted).then_some(())
        };
        let mut projects = self.known_repositories()?.into_iter().map(|(path, _)| path);
        Ok(projects.find(|project| is_clone(project).is_some()))
    }
}

impl Writer<'_> {
    pub fn know_project(&self, project: &str, repository: &Fingerprint) -> Result<()> {
        self.set_meta(&format!("{KEY}{project}"), &to_json(repository))
    }

    pub fn forget_empty_projects(&self) -> Result<()> {
        let sql = format!(
            "DELETE FROM relay_meta WHERE {ALL_KEYS} AND NOT EXISTS (SELECT 1 FROM sessions
               WHERE coalesce(relay_project, working_directory) = substr(key, {}))",
            KEY.len() + 1
        );
        self.execute(&sql, []).map(drop)
    }

    /// Follows the insertion of a session. Nearly always the repository is known, and that is all.
    pub(super) fn follow_repository(&self, place: &Place) -> Result<()> {
        let Some(mut here) = place.fingerprint() else {
            return Ok(());
        };
        if let Some(before) = self.known_repository(&place.project)? {
            here = here.completed_by(&before);
            if here == before {
                return Ok(());
            }
            if here.contradicts(&before) {
                self.set_aside(&place.project, &before)?;
            }
        }
        for former in self.project(place)?.former {
            self.refile(&former, &place.project)?;
        }
        self.know_project(&place.project, &here)?;
        self.forget_empty_projects()
    }

    /// Keeps a path's earlier sessions apart until their own repository is seen again.
    fn set_aside(&self, project: &str, repository: &Fingerprint) -> Result<()> {
        let aside = format!("before {}:{project}", self.now().timestamp());
        let sql = format!(
            "UPDATE sessions SET relay_project = ?2 WHERE id IN (SELECT id FROM sessions
               WHERE coalesce(relay_project, working_directory) = ?1 AND id <> ?3
               ORDER BY updated_at DESC LIMIT {MAX_REFILED})"
        );
        self.execute(&sql, [project, &aside, &self.written.borrow()])?;
        self.know_project(&aside, repository)
    }

    fn refile(&self, old: &str, new: &str) -> Result<()> {
        let sql = format!(
            "SELECT id, session_name, working_directory, coalesce(relay_worktree, working_directory) AS worktree
             FROM sessions WHERE coalesce(relay_project, working_directory) = ? ORDER BY updated_at DESC LIMIT {MAX_REFILED}"
        );
        let rows = self.rows(&sql, [old], |row| {
            let session = Session {
                id: row.get("id")?,
                session_name: row.get("session_name")?,
                working_directory: row.get("working_directory")?,
                project: old.to_owned(),
                ..Session::default()
            };
            Ok((session, row.get("worktree")?))
        })?;
        let sql = "UPDATE sessions SET session_name = ?2, working_directory = ?3, relay_project = ?4, relay_worktree = ?5
                   WHERE id = ?1";
        for (mut session, mut worktree) in rows {
            move_to(new, &mut session, &mut worktree);
            let (name, folder) = (session.session_name, session.working_directory);
            self.execute(sql, (session.id, name, folder, new, worktree))?;
        }
        Ok(())
    }
}
