//! Makes a checkout what a snapshot's was, or changes nothing. Git writes every file, and so none
//! outside the worktree or through a symlink.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use app::{Error, ErrorCode, Result, Text, text};

use super::changes::{self, Change, Checkout, Version};
use super::git::{Git, failed};
use super::snapshot::{MAX_BYTES, Snapshot};
use crate::system::git::Place;
use crate::system::paths;

const MAX_NAMED: usize = 5;
const UNFINISHED: [&str; 2] = ["CHERRY_PICK_HEAD", "REVERT_HEAD"];

/// What an apply does to a checkout. Making it changes nothing.
pub struct Plan<'a> {
    snapshot: &'a Snapshot,
    known: &'a [String],
    git: Git,
    here: Checkout,
    /// The local changes that the snapshot has too, or has gone on from.
    replaced: Vec<Change>,
    /// Git's letter for what happens to each file.
    pub files: Vec<(char, String)>,
    /// The trees of the files on disk, before and after.
    trees: [String; 2],
    /// None leaves the head detached.
    pub branch: Option<String>,
    /// The branch's commit before.
    tip: Option<String>,
    scratch: tempfile::TempDir,
}

pub struct Applied {
    pub worktree: String,
    pub branch: Option<String>,
    pub files: Vec<(char, String)>,
}

fn refusal(Text { en, ko }: Text, hint: Text) -> Error {
    let message = text!(
        "{en}, so nothing was changed",
        "{ko}. 아무것도 바꾸지 않았습니다"
    );
    Error::new(ErrorCode::ApplyConflict, message).with_hint(hint)
}

fn in_the_way(what: Text) -> Error {
    refusal(
        what,
        text!(
            "Put that aside (git stash -u, or another branch) and run this again, or use: relay apply --worktree DIR",
            "git stash -u나 다른 브랜치로 옮겨 둔 뒤 다시 실행하거나 다음을 쓰세요: relay apply --worktree DIR"
        ),
    )
}

impl<'a> Plan<'a> {
    /// `known` are the states of files that earlier applies have left here.
    pub fn of(snapshot: &'a Snapshot, place: &Place, known: &'a [String]) -> Result<Self> {
        Self::on_branch(snapshot, place, known, snapshot.branch.clone())
    }

    fn on_branch(
        snapshot: &'a Snapshot,
        place: &Place,
        known: &'a [String],
        branch: Option<String>,
    ) -> Result<Self> {
        let scratch = tempfile::tempdir().map_err(failed)?;
        let git = Git::at(place, Some(scratch.path()))?;
        unpack(snapshot, &git)?;
        let mut here = changes::status(&git)?;
        changes::read_files(&git, &scratch.path().join("local"), &mut here.changes)?;
        let mut plan = Self {
            snapshot,
            known,
            git,
            here,
            replaced: Vec::new(),
            files: Vec::new(),
            trees: Default::default(),
            branch,
            tip: None,
            scratch,
        };
        plan.check_commits()?;
        plan.compare_files()?;
        if plan
            .git
            .run(&["config", "--bool", "core.sparseCheckout"])
            .is_ok_and(|it| it == "true")
            && !plan.covers_all_files()
        {
            return Err(refusal(
                text!(
                    "This sparse checkout leaves out files that arrive",
                    "이 sparse checkout에는 도착한 파일이 빠져 있습니다"
                ),
                text!(
                    "Run git sparse-checkout add or disable, and then this again.",
                    "git sparse-checkout add나 disable을 실행한 뒤 다시 시도하세요."
                ),
            ));
        }
        Ok(plan)
    }

    pub fn changes_nothing(&self) -> bool {
        let Self { here, snapshot, .. } = self;
        let staged = |changes: &[Change]| {
            BTreeMap::from_iter(
                changes
                    .iter()
                    .map(|it| (it.path.clone(), it.staged.clone())),
            )
        };
        self.files.is_empty()
            && (&here.head, &here.branch) == (&snapshot.head, &self.branch)
            && staged(&self.replaced) == staged(&snapshot.changes)
    }

    /// Git would pass over the others without a word. One older than 2.41 cannot tell.
    fn covers_all_files(&self) -> bool {
        let paths = String::from_iter(
            self.snapshot
                .changes
                .iter()
                .map(|it| format!("{}\0", it.path)),
        );
        let covered = self
            .git
            .feed(&["sparse-checkout", "check-rules", "-z"], &paths);
        covered.is_ok_and(|covered| covered == paths)
    }

    fn is_superseded(&self, state: &String) -> bool {
        self.known.contains(state) || self.snapshot.former.contains(state)
    }

    fn check_commits(&mut self) -> Result<()> {
        let (git, snapshot) = (&self.git, self.snapshot);
        let is_own_merge =
            |id: &String| !snapshot.merge_heads.contains(id) && !self.is_superseded(id);
        if git.merge_heads().iter().any(is_own_merge)
            || git.is_rebasing()
            || UNFINISHED.iter().any(|it| git.folder.join(it).exists())
        {
            return Err(in_the_way(text!(
                "A merge or a rebase is under way here",
                "여기서 병합이나 리베이스가 진행 중입니다"
            )));
        }
        let is_kept = |commit: &String| {
            let head = snapshot.head.as_deref();
            head.is_some_and(|head| {
                git.run(&["merge-base", "--is-ancestor", commit, head])
                    .is_ok()
            })
        };
        if let (None, Some(head)) = (&self.here.branch, &self.here.head)
            && !is_kept(head)
            && git
                .run(&["for-each-ref", "--count=1", "--contains", head])?
                .is_empty()
        {
            return Err(in_the_way(text!(
                "The commit {head:.7} is on no branch, and would be lost",
                "커밋 {head:.7}은(는) 어느 브랜치에도 없어 잃게 됩니다"
            )));
        }
        let Some(branch) = &self.branch else {
            return Ok(());
        };
        let name = format!("refs/heads/{branch}");
        git.run(&["check-ref-format", &name])?;
        let tip = git.run(&["rev-parse", "--verify", "--quiet", &name]).ok();
        if tip.as_ref().is_some_and(|tip| !is_kept(tip)) {
            return Err(refusal(
                text!(
                    "The branch {branch} has commits here that the other machine lacks",
                    "이 컴퓨터의 {branch} 브랜치에 다른 컴퓨터에는 없는 커밋이 있습니다"
                ),
                text!(
                    "Rename it (git branch -m) and run this again, or use: relay apply --worktree DIR",
                    "브랜치 이름을 바꾼 뒤(git branch -m) 다시 실행하거나 다음을 쓰세요: relay apply --worktree DIR"
                ),
            ));
        }
        let worktrees = git.run(&["worktree", "list", "--porcelain"])?;
        if self.here.branch != self.branch
            && worktrees
                .lines()
                .any(|line| line == format!("branch {name}"))
        {
            return Err(refusal(
                text!(
                    "The branch {branch} is checked out in another worktree",
                    "{branch} 브랜치가 다른 워크트리에 체크아웃되어 있습니다"
                ),
                text!(
                    "Run this there. To find it: git worktree list",
                    "그곳에서 실행하세요. 찾으려면: git worktree list"
                ),
            ));
        }
        self.tip = tip;
        Ok(())
    }

    /// Of a commit with these changes to its files. `name` is for its scratch index.
    fn tree(&self, name: &str, commit: &Option<String>, changes: &[Change]) -> Result<String> {
        let git = self.git.with_index(&self.scratch.path().join(name));
        git.run(&["read-tree", commit.as_deref().unwrap_or("--empty")])?;
        changes::set_entries(&git, changes.iter().map(Change::disk_entry))?;
        git.run(&["write-tree"])
    }

    /// Git's letter and the new version, by path.
    fn difference(
        &self,
        from: &str,
        to: &str,
    ) -> Result<BTreeMap<String, (char, Option<Version>)>> {
        let listing = self
            .git
            .run(&["diff-tree", "-r", "-z", "--no-renames", from, to])?;
        let fields = Vec::from_iter(listing.split('\0'));
        let entry = |pair: &[&str]| {
            let [_, mode, _, object, letter] = Vec::from_iter(pair[0].split(' '))[..] else {
                return None;
            };
            Some((
                pair[1].to_owned(),
                (letter.chars().next()?, Version::of(mode, object)),
            ))
        };
        Ok(fields.chunks_exact(2).filter_map(entry).collect())
    }

    fn compare_files(&mut self) -> Result<()> {
        let snapshot = self.snapshot;
        let after = self.tree("after", &snapshot.head, &snapshot.changes)?;
        let moved = self.difference(&self.tree("before", &self.here.head, &[])?, &after)?;
        let arriving = HashSet::<&String>::from_iter(snapshot.changes.iter().map(|it| &it.path));
        let mut safe = HashSet::<String>::from_iter(
            snapshot
                .states()
                .into_iter()
                .chain(self.known.iter().cloned()),
        );
        safe.extend(
            moved
                .iter()
                .map(|(path, (_, version))| changes::state(path, version.as_ref())),
        );
        let mut lost = Vec::new();
        for change in std::mem::take(&mut self.here.changes) {
            if change.states().all(|state| safe.contains(&state)) {
                self.replaced.push(change);
            } else if moved.contains_key(&change.path) || arriving.contains(&change.path) {
                lost.push(change.path);
            }
        }
        let before = self.tree("before", &self.here.head, &self.replaced)?;
        let files = self.difference(&before, &after)?.into_iter();
        self.files = files.map(|(path, (letter, _))| (letter, path)).collect();
        self.trees = [before, after];
        lost.extend(self.untracked_in_the_way());
        lost.sort();
        lost.dedup();
        if lost.is_empty() {
            return Ok(());
        }
        let more = if lost.len() > MAX_NAMED { ", …" } else { "" };
        let names = lost[..lost.len().min(MAX_NAMED)].join(", ") + more;
        Err(in_the_way(text!(
            "It would overwrite local changes to {names}",
            "이 컴퓨터에서 바꾼 파일을 덮어쓰게 됩니다: {names}"
        ))
        .with_details(serde_json::json!({ "paths": lost })))
    }

    /// Git would replace an ignored file without a word, also one that lies where a folder has to be.
    fn untracked_in_the_way(&self) -> Vec<String> {
        let paths_with = |letter| {
            self.files
                .iter()
                .filter(move |it| it.0 == letter)
                .map(|it| Path::new(&it.1))
        };
        let (root, leaving) = (
            Path::new(&self.git.worktree),
            HashSet::<&Path>::from_iter(paths_with('D')),
        );
        let mut found = Vec::new();
        for added in paths_with('A') {
            let is_no_folder = |it: &&Path| {
                root.join(it)
                    .symlink_metadata()
                    .is_ok_and(|it| !it.is_dir())
            };
            let above = added
                .ancestors()
                .skip(1)
                .filter(|it| *it != "")
                .filter(is_no_folder)
                .last();
            let walk =
                walkdir::WalkDir::new(root.join(above.unwrap_or(added))).follow_root_links(false);
            let files = walk
                .into_iter()
                .flatten()
                .filter(|entry| !entry.file_type().is_dir());
            let files =
                files.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()));
            found.extend(
                files
                    .filter(|file| !leaving.contains(&**file))
                    .take(MAX_NAMED),
            );
        }
        found
            .iter()
            .map(|path| path.to_string_lossy().replace('\\', "/"))
            .collect()
    }

    pub fn carry_out(self, place: &Place) -> Result<Applied> {
        let git = Git::at(place, None)?;
        let lock = IndexLock::take(&git.folder)?;
        // The checkout may have changed while the user was being asked.
        let mut plan = Self::on_branch(self.snapshot, place, self.known, self.branch)?;
        if plan.trees != self.trees {
            return Err(in_the_way(text!(
                "The files changed just now",
                "방금 파일이 바뀌었습니다"
            )));
        }
        unpack(plan.snapshot, &git)?;
        // The trees lie in the scratch folder, and the new index must not name them.
        let (staging, [before, after]) = (plan.git.with_index(&lock.draft), plan.trees.clone());
        changes::set_entries(&staging, plan.replaced.iter().map(Change::disk_entry))?;
        let _ = staging.run(&["update-index", "-q", "--refresh"]);
        staging.run(&["read-tree", "--dry-run", "-m", "-u", &before, &after])?;
        let finish = || {
            staging.run(&["read-tree", "-m", "-u", &before, &after])?;
            plan.stage(&git.with_index(&lock.draft))?;
            plan.move_head(&git)?;
            std::fs::rename(&lock.draft, git.folder.join("index")).map_err(failed)
        };
        finish().inspect_err(|_| plan.put_back(&git))?;
        let heads = &plan.snapshot.merge_heads;
        let message = format!("Merge {}", heads.join(" "));
        for (name, content) in [("MERGE_HEAD", heads.join("\n")), ("MERGE_MSG", message)] {
            let _ = match heads.is_empty() {
                true => std::fs::remove_file(git.folder.join(name)),
                false => std::fs::write(git.folder.join(name), content + "\n"),
            };
        }
        if let (Some(new), None) = (&plan.branch, &plan.tip) {
            // It fails for a branch that was never pushed.
            let _ = git.run(&["branch", &format!("--set-upstream-to=origin/{new}"), new]);
        }
        Ok(Applied {
            worktree: git.worktree,
            branch: plan.branch.take(),
            files: std::mem::take(&mut plan.files),
        })
    }

    fn stage(&self, git: &Git) -> Result<()> {
        let arriving = self.snapshot.changes.iter();
        changes::set_entries(git, arriving.map(|it| (&*it.path, it.staged.clone())))
    }

    fn move_head(&self, git: &Git) -> Result<()> {
        let name = self
            .branch
            .as_ref()
            .map(|branch| format!("refs/heads/{branch}"));
        if let Some(head) = &self.snapshot.head {
            let (moved, expected) = (name.as_deref().unwrap_or("HEAD"), self.tip.as_deref());
            let update = ["update-ref", "-m", "relay apply", "--no-deref", moved, head];
            git.run(&[&update[..], expected.as_slice()].concat())?;
        }
        name.map_or(Ok(()), |name| {
            git.run(&["symbolic-ref", "-m", "relay apply", "HEAD", &name])
                .map(drop)
        })
    }

    /// After a failure half-way, such as a full disk or a file that another program holds.
    fn put_back(&self, git: &Git) {
        let (added, others): (Vec<_>, Vec<_>) = self.files.iter().partition(|it| it.0 == 'A');
        let listed = |files: Vec<&(char, String)>| {
            String::from_iter(files.iter().map(|it| format!("{}\0", it.1)))
        };
        let index = |name| self.git.with_index(&self.scratch.path().join(name));
        let remove = [
            "--literal-pathspecs",
            "rm",
            "-fq",
            "--ignore-unmatch",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        let _ = index("after").feed(&remove, &listed(added));
        let _ = index("before").feed(&["checkout-index", "-f", "-z", "--stdin"], &listed(others));
        if let Some((branch, tip)) = self.branch.as_ref().zip(self.tip.as_ref()) {
            let _ = git.run(&["update-ref", &format!("refs/heads/{branch}"), tip]);
        }
    }
}

impl Snapshot {
    /// In a new worktree of the repository at `place`. Where the branch cannot be had there, the head is
    /// detached, so nothing local can be in the way.
    pub fn apply_in_new_worktree(&self, place: &Place, folder: &str) -> Result<Applied> {
        let git = Git::at(place, None)?;
        unpack(self, &git)?;
        git.run(&[
            "worktree",
            "add",
            "--detach",
            "--",
            folder,
            self.head.as_deref().unwrap_or("HEAD"),
        ])?;
        let new = Place::of(&paths::real(folder));
        let plan = Plan::of(self, &new, &[]).or_else(|_| Plan::on_branch(self, &new, &[], None));
        let applied = plan.and_then(|plan| plan.carry_out(&new));
        applied.inspect_err(|_| drop(git.run(&["worktree", "remove", "--force", "--", folder])))
    }
}

/// `--strict` refuses a tree that names `.git` or `..`.
fn unpack(snapshot: &Snapshot, git: &Git) -> Result<()> {
    for base in &snapshot.bases {
        if git
            .run(&["cat-file", "-e", &format!("{base}^{{commit}}")])
            .is_err()
        {
            return Err(refusal(
                text!(
                    "The code builds on the commit {base:.7}, which is not here",
                    "이 코드의 바탕인 커밋 {base:.7}이(가) 여기에 없습니다"
                ),
                text!(
                    "Run git fetch --all, and then this again.",
                    "git fetch --all을 실행한 뒤 다시 시도하세요."
                ),
            ));
        }
    }
    git.bytes(
        &["index-pack", "--stdin", "--strict"],
        &snapshot.pack,
        MAX_BYTES,
    )
    .map(drop)
}

/// Keeps other gits out, as their own lock would, beside a copy of the index to work on.
struct IndexLock {
    lock: PathBuf,
    draft: PathBuf,
}

impl IndexLock {
    fn take(folder: &Path) -> Result<Self> {
        let [index, lock, draft] =
            ["index", "index.lock", "index.relay"].map(|name| folder.join(name));
        std::fs::File::create_new(&lock).map_err(|cause| Error::file(&lock, cause))?;
        let taken = Self { lock, draft };
        let _ = std::fs::remove_file(&taken.draft);
        if let Ok(modified) = index.metadata().and_then(|found| found.modified()) {
            // Git trusts the time of a file only if the index is younger.
            std::fs::copy(&index, &taken.draft)
                .and_then(|_| {
                    std::fs::File::options()
                        .write(true)
                        .open(&taken.draft)?
                        .set_modified(modified)
                })
                .map_err(|cause| Error::file(&index, cause))?;
        }
        Ok(taken)
    }
}

impl Drop for IndexLock {
    fn drop(&mut self) {
        for path in [&self.draft, &self.lock] {
            let _ = std::fs::remove_file(path);
        }
    }
}
