//! Which project a folder belongs to, and where its repository stands.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use app::Timestamp;
use app::session::Git;

use crate::paths;

const SHORT_HASH: usize = 7;
const STATUS_DEADLINE: Duration = Duration::from_millis(1500);
/// Branches come first in `packed-refs`, so a hook never has to read far.
const MAX_PACKED_REFS: u64 = 4 << 20;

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
        let folder = paths::real(folder);
        let roots = Path::new(&folder)
            .ancestors()
            .filter(|root| root.is_absolute());
        roots
            .filter_map(Self::at_root)
            .next()
            .unwrap_or_else(|| Self {
                project: folder.clone(),
                worktree: folder.clone(),
                repository: None,
            })
    }

    fn at_root(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let own = if dot_git.is_dir() {
            dot_git
        } else {
            root.join(first_line(&dot_git)?.strip_prefix("gitdir: ")?)
        };
        if !own.join("HEAD").is_file() {
            return None;
        }
        let worktree = paths::from_native(root)?;
        let (project, common) = match first_line(&own.join("commondir")) {
            Some(relative) => {
                let common = dunce::canonicalize(own.join(relative)).ok()?;
                let main_worktree = common.parent().filter(|_| common.ends_with(".git"));
                (
                    paths::from_native(main_worktree.unwrap_or(&common))?,
                    common,
                )
            }
            None => (worktree.clone(), own.clone()),
        };
        Some(Self {
            project,
            worktree,
            repository: Some(Repository { own, common }),
        })
    }

    /// Branch and commit from the files in `.git`.
    pub fn head(&self, at: Timestamp) -> Option<Git> {
        let repository = self.repository.as_ref()?;
        let head = first_line(&repository.own.join("HEAD"))?;
        let (branch, hash) = match head.strip_prefix("ref: ") {
            // A repository in the reftable format keeps this placeholder, and the truth elsewhere.
            Some("refs/heads/.invalid") => return None,
            Some(name) => (name.strip_prefix("refs/heads/"), repository.resolve(name)),
            None => (None, Some(head.clone())),
        };
        Some(Git {
            branch: branch.map(str::to_owned),
            commit: hash.as_deref().and_then(short),
            dirty: None,
            at,
        })
    }

    /// Runs `git status` for the count of changed paths too. Without a git that answers in time,
    /// this is [`Self::head`].
    pub fn status(&self, at: Timestamp) -> Option<Git> {
        self.repository.as_ref()?;
        let Some(output) = run_status(&self.worktree) else {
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
}

impl Repository {
    fn resolve(&self, name: &str) -> Option<String> {
        first_line(&self.common.join(name)).or_else(|| {
            let packed = File::open(self.common.join("packed-refs")).ok()?;
            let mut lines = BufReader::new(packed.take(MAX_PACKED_REFS))
                .lines()
                .map_while(Result::ok);
            lines.find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
        })
    }
}

fn short(hash: &str) -> Option<String> {
    let is_hash = hash.len() >= 40 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| hash[..SHORT_HASH].to_owned())
}

fn first_line(path: &Path) -> Option<String> {
    // Opening a named pipe would wait for ever.
    if !path.is_file() {
        return None;
    }
    let mut line = String::new();
    BufReader::new(File::open(path).ok()?.take(4096))
        .read_line(&mut line)
        .ok()?;
    Some(line.trim_end().to_owned())
}

fn run_status(worktree: &str) -> Option<String> {
    let mut child = Command::new("git")
        // A repository's own config could name a program for the monitor.
        .args([
            "--no-optional-locks",
            "-c",
            "core.fsmonitor=false",
            "-C",
            worktree,
        ])
        .args(["status", "--porcelain=v2", "--branch", "--no-ahead-behind"])
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut stdout = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(stdout.read_to_end(&mut bytes).map(|_| bytes))
    });
    let output = receiver.recv_timeout(STATUS_DEADLINE);
    let exit = wait_timeout::ChildExt::wait_timeout(&mut child, Duration::from_millis(100));
    if !matches!(exit, Ok(Some(_))) {
        // Either call fails only if the process has already gone.
        let _ = child.kill().and_then(|()| child.wait());
    }
    let bytes = output.ok()?.ok()?;
    exit.ok()??
        .success()
        .then(|| String::from_utf8_lossy(&bytes).into_owned())
}
