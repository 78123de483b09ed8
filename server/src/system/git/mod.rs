//! Which project a folder belongs to, and where its repository stands.
//!
//! The config and the refs are read here, as a hook has no time to start `git`. The library for
//! this, gitoxide, cannot read a reftable, and `gix-config` and `gix-ref` add 26 crates to the build.

mod config;
mod identity;
mod program;
mod refs;
mod reftable;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use app::Timestamp;
use app::session::Git;

use self::config::Config;
pub use self::identity::{Fingerprint, Identity};
pub use self::program::output_within;
pub(crate) use self::program::{PROJECT_VARIABLES, command, wait_within};
use self::refs::Target;
use crate::system::paths;

const SHORT_HASH: usize = 7;
/// How long a command waits for git.
pub const DEADLINE: Duration = Duration::from_millis(1500);

/// Where a folder lies. Outside a repository, both paths are the folder itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The same for every worktree and subfolder of a repository.
    pub project: String,
    pub worktree: String,
    repository: Option<Repository>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Repository {
    /// Holds this worktree's `HEAD`.
    own: PathBuf,
    /// Holds the branches.
    common: PathBuf,
}

impl Place {
    /// Reads only `.git`, with no subprocess. The folder need not exist.
    pub fn of(folder: &str) -> Self {
        Self::for_user(folder, std::env::home_dir().as_deref())
    }

    /// A repository at or above `home` keeps dotfiles, so the folders below are no part of it.
    fn for_user(folder: &str, home: Option<&Path>) -> Self {
        let folder = paths::real(folder);
        let holds_home = |root: &str| {
            let home = home.and_then(paths::from_native);
            home.is_some_and(|home| paths::below(root, &paths::real(&home)).is_some())
        };
        Path::new(&folder)
            .ancestors()
            .filter(|root| root.is_absolute())
            .find_map(Self::at_root)
            .filter(|place| place.worktree == folder || !holds_home(&place.worktree))
            .unwrap_or_else(|| Self {
                project: folder.clone(),
                worktree: folder.clone(),
                repository: None,
            })
    }

    fn at_root(root: &Path) -> Option<Self> {
        let own = git_folder(root)?;
        if !own.join("HEAD").is_file() {
            return None;
        }
        let worktree = paths::from_native(root)?;
        let (project, common) = match first_line(&own.join("commondir")) {
            Some(relative) => {
                let common = dunce::canonicalize(own.join(relative)).ok()?;
                (paths::from_native(&main_worktree(&common))?, common)
            }
            None if own.starts_with(root) => (worktree.clone(), own.clone()),
            None => {
                let main = submodule_in_main_worktree(&own);
                let project = main.and_then(|folder| paths::from_native(&folder));
                (project.unwrap_or_else(|| worktree.clone()), own.clone())
            }
        };
        Some(Self {
            project,
            worktree,
            repository: Some(Repository { own, common }),
        })
    }

    pub fn is_repository(&self) -> bool {
        self.repository.is_some()
    }

    /// The worktree's own folder in the repository, and the one that all worktrees share.
    pub(crate) fn git_folders(&self) -> Option<(&Path, &Path)> {
        let Repository { own, common } = self.repository.as_ref()?;
        Some((own, common))
    }

    /// The path that store format 1 has for this project, where that is git's own folder.
    pub(crate) fn git_folder_as_project(&self) -> Option<String> {
        let common = &self.repository.as_ref()?.common;
        let is_apart = !common.ends_with(".git");
        let folder = is_apart.then(|| paths::from_native(common))??;
        (folder != self.project).then_some(folder)
    }

    /// Branch and commit from the files in `.git`.
    pub fn head(&self, at: Timestamp) -> Option<Git> {
        let repository = self.repository.as_ref()?;
        let (branch, hash) = match refs::read(&repository.own, "HEAD")? {
            Target::Commit(hash) => (None, Some(hash)),
            Target::Ref(name) => {
                let hash = match refs::read(&repository.common, &name) {
                    Some(Target::Commit(hash)) => Some(hash),
                    _ => None,
                };
                (name.strip_prefix("refs/heads/").map(str::to_owned), hash)
            }
        };
        Some(Git {
            branch,
            commit: hash.as_deref().and_then(short),
            dirty: None,
            at,
        })
    }

    /// Runs `git status` for the count of changed paths too. Without a git that answers in time,
    /// this is [`Self::head`].
    pub fn status(&self, at: Timestamp) -> Option<Git> {
        let arguments = ["status", "--porcelain=v2", "--branch", "--no-ahead-behind"];
        let Some(output) = self.git(&arguments, DEADLINE) else {
            return self.head(at);
        };
        let header = |name: &str| output.lines().find_map(|line| line.strip_prefix(name));
        Some(Git {
            branch: header("# branch.head ")
                .filter(|name| *name != "(detached)")
                .map(str::to_owned),
            commit: header("# branch.oid ").and_then(short),
            dirty: Some(output.lines().filter(|line| !line.starts_with('#')).count() as u32),
            at,
        })
    }

    /// What a git command that only reads prints in this worktree, if it succeeds in time.
    pub fn git(&self, arguments: &[&str], deadline: Duration) -> Option<String> {
        self.repository.as_ref()?;
        program::run(&self.worktree, arguments, deadline)
    }
}

/// `.git` itself, or the folder that a file of that name points to.
fn git_folder(root: &Path) -> Option<PathBuf> {
    let dot_git = root.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    dunce::canonicalize(root.join(first_line(&dot_git)?.strip_prefix("gitdir: ")?)).ok()
}

/// The folder that stands for all the worktrees of the repository kept in `common`.
fn main_worktree(common: &Path) -> PathBuf {
    let holder = common.parent().filter(|parent| {
        common.ends_with(".git")
            || common.ends_with(".bare")
            || git_folder(parent).is_some_and(|folder| folder == common)
    });
    holder
        .map(Path::to_owned)
        .or_else(|| submodule_in_main_worktree(common))
        .or_else(|| checkout(common))
        .unwrap_or_else(|| common.to_owned())
}

/// A submodule's folder in git's own names the place where it is checked out.
fn checkout(common: &Path) -> Option<PathBuf> {
    dunce::canonicalize(common.join(Config::of(common).worktree?)).ok()
}

/// Each worktree of a superproject clones a submodule anew, into `worktrees/NAME/modules/`.
fn submodule_in_main_worktree(common: &Path) -> Option<PathBuf> {
    let modules = common.ancestors().find(|folder| {
        let worktrees = folder.ancestors().nth(2);
        folder.ends_with("modules") && worktrees.is_some_and(|name| name.ends_with("worktrees"))
    })?;
    let superproject = modules.ancestors().nth(3)?;
    let name = common.strip_prefix(modules).ok()?;
    checkout(&superproject.join("modules").join(name))
}

pub(crate) fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn short(hash: &str) -> Option<String> {
    is_hash(hash).then(|| hash[..SHORT_HASH].to_owned())
}

/// At most the first `limit` bytes of a file.
fn open(path: &Path, limit: u64) -> Option<BufReader<impl Read + use<>>> {
    // Opening a named pipe would wait for ever.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    Some(BufReader::new(file.take(limit)))
}

fn first_bytes(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, limit)?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn first_line(path: &Path) -> Option<String> {
    let mut line = Vec::new();
    open(path, 4096)?.read_until(b'\n', &mut line).ok()?;
    Some(String::from_utf8_lossy(&line).trim_end().to_owned())
}
