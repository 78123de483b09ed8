//! A checkout's branch, the commits that no remote has, and its uncommitted changes. Taking one
//! writes nothing to the repository.

use app::api::to_json;
use app::code::Withheld;
use app::{Error, Result, text};
use serde::{Deserialize, Serialize};

use super::changes::{self, Change};
use super::git::Git;
use super::secret_files::{has_secret_name, is_secret, keys_among};
use crate::system::git::{Place, is_hash};
use crate::text::short_hash;

pub const MAX_BYTES: u64 = 20 << 20;
const MAX_CHANGES: usize = 10_000;
const FORMAT: u32 = 1;
const FILE_MODES: [&str; 3] = ["100644", "100755", "120000"];

/// A stored format: one line of JSON, then git's pack.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    format: u32,
    /// None before the first commit.
    pub head: Option<String>,
    /// None on a detached head.
    pub branch: Option<String>,
    pub(super) merge_heads: Vec<String>,
    /// The commits that it builds on, and does not bring.
    pub(super) bases: Vec<String>,
    pub commits: u32,
    pub changes: Vec<Change>,
    /// The states of files that came to the sender by `apply`, and that this has gone on from.
    pub former: Vec<String>,
    #[serde(skip)]
    pub(super) pack: Vec<u8>,
}

/// A snapshot whose objects are yet to be packed.
pub struct Capture {
    pub snapshot: Snapshot,
    /// Every path that differs from the commit.
    pub paths: Vec<String>,
    /// Those of them that never travel.
    pub left_out: Vec<String>,
    pub withheld: Option<Withheld>,
    /// Of the commits.
    objects: String,
    git: Git,
    _scratch: tempfile::TempDir,
}

impl Capture {
    pub fn of(place: &Place) -> Result<Self> {
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
        let git = Git::at(place, Some(scratch.path()))?;
        let checkout = changes::status(&git)?;
        let paths = checkout
            .changes
            .iter()
            .map(|it| &it.path)
            .chain(&checkout.others);
        let (paths, mut left_out, mut changes) = (
            Vec::from_iter(paths.cloned()),
            checkout.others,
            checkout.changes,
        );
        let is_too_many = changes.len() > MAX_CHANGES;
        let staged = changes.iter().filter(|_| !is_too_many).flat_map(|change| {
            let new = change
                .staged
                .iter()
                .filter(|it| Some(&it.1) != change.committed.as_ref());
            new.map(|(_, version)| format!("{} {}\n", version.object, change.path))
        });
        let staged_keys = keys_among(&git, &String::from_iter(staged))?;
        let stays = |path: &String| {
            !is_inside(path) || staged_keys.contains(path) || is_secret(&git.worktree, path)
        };
        let staying = changes.extract_if(.., |it| !is_too_many && stays(&it.path));
        left_out.extend(staying.map(|change| change.path));

        let merge_heads = git.merge_heads();
        let tips = Vec::from_iter(checkout.head.iter().chain(&merge_heads).map(String::as_str));
        let unpushed = |flag| {
            git.run(
                &[
                    &["rev-list", flag],
                    &tips[..],
                    &["--not", "--remotes", "--"],
                ]
                .concat(),
            )
        };
        let commits = unpushed("--boundary")?;
        let (bases, commits): (Vec<_>, Vec<_>) =
            commits.lines().partition(|line| line.starts_with('-'));
        let objects = match commits.is_empty() {
            true => String::new(),
            false => unpushed("--objects")? + "\n",
        };
        let pushed_tips = tips.iter().copied().filter(|tip| !commits.contains(tip));
        let bases = bases
            .iter()
            .map(|base| &base[1..])
            .chain(pushed_tips)
            .map(str::to_owned)
            .collect();
        let mut committed = objects
            .lines()
            .filter_map(|line| Some(line.split_once(' ')?.1));
        let secret = match committed.find(|path| has_secret_name(path)) {
            None => keys_among(&git, &objects)?.pop(),
            named => named.map(str::to_owned),
        };
        let withheld = match secret {
            Some(path) => Some(Withheld::CommitHolds(path)),
            // Its branch and the commits that are still to come would be missing.
            None if git.is_rebasing() => Some(Withheld::Rebase),
            None if is_too_many || changes::unread_bytes(&git, &changes) > MAX_BYTES => {
                Some(Withheld::TooLarge)
            }
            None => changes::read_files(&git, &scratch.path().join("index"), &mut changes)
                .map(|()| None)?,
        };
        let snapshot = Snapshot {
            format: FORMAT,
            head: checkout.head,
            branch: checkout.branch,
            merge_heads,
            bases,
            commits: commits.len() as u32,
            changes,
            former: Vec::new(),
            pack: Vec::new(),
        };
        Ok(Self {
            snapshot,
            paths,
            left_out,
            withheld,
            objects,
            git,
            _scratch: scratch,
        })
    }

    pub fn commits_hold(&self, path: &str) -> bool {
        self.objects.contains(&format!(" {path}\n"))
    }

    pub fn has_stash(&self) -> bool {
        self.git
            .run(&["rev-parse", "--verify", "--quiet", "refs/stash"])
            .is_ok()
    }

    /// None if it is too large.
    pub fn pack(mut self, former: Vec<String>) -> Result<Option<Vec<u8>>> {
        for change in &self.snapshot.changes {
            let versions = change
                .staged
                .iter()
                .map(|(_, version)| version)
                .chain(&change.on_disk);
            let new = versions.filter(|version| Some(*version) != change.committed.as_ref());
            self.objects
                .extend(new.map(|version| format!("{}\n", version.object)));
        }
        let pack = self.git.bytes(
            &["pack-objects", "--stdout", "--quiet"],
            self.objects.as_bytes(),
            MAX_BYTES,
        )?;
        self.snapshot.former = former;
        Ok((pack.len() as u64 <= MAX_BYTES)
            .then(|| [to_json(&self.snapshot).as_bytes(), b"\n", &pack].concat()))
    }
}

impl Snapshot {
    /// The same for the same state of a checkout.
    pub fn id(&self) -> String {
        short_hash(
            to_json(&(&self.head, &self.branch, &self.merge_heads, &self.changes)).as_bytes(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.commits == 0 && self.changes.is_empty()
    }

    /// What a later snapshot may replace, once this one has been applied.
    pub fn states(&self) -> Vec<String> {
        let own = self
            .changes
            .iter()
            .flat_map(Change::states)
            .chain(self.merge_heads.iter().cloned());
        let mut seen = std::collections::HashSet::new();
        let distinct = own
            .chain(self.former.iter().cloned())
            .filter(|it| seen.insert(it.clone()));
        distinct.take(4 * MAX_CHANGES).collect()
    }

    /// Whoever has the key can write one, so every name in it is checked.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let refused = |cause: &dyn std::fmt::Display| {
            let cause = crate::text::clip::one_line(&cause.to_string(), 200);
            Error::new(
                app::ErrorCode::SyncFailed,
                text!(
                    "The code that arrived is damaged, unsafe or from a newer Relay ({cause}), so nothing was changed",
                    "도착한 코드가 손상되었거나 안전하지 않거나 더 새로운 Relay의 것이라({cause}) 아무것도 바꾸지 않았습니다"
                ),
            )
        };
        let (header, pack) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(0, |end| end + 1));
        let snapshot: Self = serde_json::from_slice(header).map_err(|cause| refused(&cause))?;
        let mut commits = snapshot
            .head
            .iter()
            .chain(&snapshot.merge_heads)
            .chain(&snapshot.bases);
        let is_option = |name: &String| name.starts_with('-') || name == "HEAD";
        if snapshot.format > FORMAT
            || !commits.all(|id| is_hash(id))
            || snapshot.branch.as_ref().is_some_and(is_option)
        {
            return Err(refused(&"HEAD"));
        }
        for Change {
            path,
            staged,
            on_disk,
            ..
        } in &snapshot.changes
        {
            let mut versions = staged.iter().map(|(_, version)| version).chain(on_disk);
            let are_files =
                versions.all(|it| FILE_MODES.contains(&&*it.mode) && is_hash(&it.object));
            if !are_files || !is_inside(path) || staged.iter().any(|(stage, _)| *stage > 3) {
                return Err(refused(path));
            }
        }
        Ok(Self {
            pack: pack.to_vec(),
            ..snapshot
        })
    }
}

/// Git checks this too, but passes over a path that fails where we have to stop.
fn is_inside(path: &str) -> bool {
    let is_plain = |part: &str| {
        // Windows drops dots and spaces at the end, and has short names and streams.
        let name = part
            .split(':')
            .next()
            .unwrap_or(part)
            .trim_end_matches(['.', ' ']);
        let name = crate::text::invisible::removed(name, "").to_lowercase();
        !matches!(&*name, "" | ".git" | "git~1")
    };
    let is_odd = path.contains('\0') || (cfg!(windows) && path.contains(':'));
    !is_odd && path.split(['/', '\\']).all(is_plain)
}
