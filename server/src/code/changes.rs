//! How a checkout differs from its commit. Only `git status` looks at every file.

use std::collections::HashMap;
use std::path::Path;

use app::Result;
use serde::{Deserialize, Serialize};

use super::git::Git;

const NO_FILE: &str = "000000";
const SUBMODULE: &str = "160000";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub mode: String,
    pub object: String,
}

impl Version {
    pub(super) fn of(mode: &str, object: &str) -> Option<Self> {
        let (mode, object) = (mode.to_owned(), object.to_owned());
        (mode != NO_FILE).then_some(Self { mode, object })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub path: String,
    /// By stage: 0 as a rule, and 1 to 3 in a conflict.
    pub staged: Vec<(u8, Version)>,
    /// None where it is deleted.
    pub on_disk: Option<Version>,
    #[serde(skip)]
    pub(super) committed: Option<Version>,
    /// Whether there is a file that differs from what is staged.
    #[serde(skip)]
    is_unread: bool,
}

#[derive(Default)]
pub(super) struct Checkout {
    /// None before the first commit.
    pub head: Option<String>,
    pub branch: Option<String>,
    /// Until [`read_files`], without the versions on disk.
    pub changes: Vec<Change>,
    /// Submodules, other repositories, and names that are not Unicode.
    pub others: Vec<String>,
}

pub(super) fn status(git: &Git) -> Result<Checkout> {
    let listing = git.run(&[
        "status",
        "--porcelain=v2",
        "-z",
        "--branch",
        "--no-ahead-behind",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=dirty",
    ])?;
    let (mut checkout, mut places) = (Checkout::default(), HashMap::new());
    for line in listing.split('\0') {
        let fields = |count: usize| Vec::from_iter(line.splitn(count, ' '));
        let (path, stages, committed, on_disk) = match line.get(..2) {
            Some("# ") => {
                match fields(3)[..] {
                    [_, "branch.oid", id] if id != "(initial)" => {
                        checkout.head = Some(id.to_owned())
                    }
                    [_, "branch.head", name] if name != "(detached)" => {
                        checkout.branch = Some(name.to_owned())
                    }
                    _ => {}
                }
                continue;
            }
            Some("1 ")
                if let [_, state, _, in_head, in_index, mode, head, index, path] =
                    fields(9)[..] =>
            {
                let staged = Version::of(in_index, index);
                let differs = !state.ends_with('.');
                (
                    path,
                    vec![staged],
                    Version::of(in_head, head),
                    (mode, differs),
                )
            }
            Some("u ")
                if let [_, _, _, m1, m2, m3, mode, base, ours, theirs, path] = fields(11)[..] =>
            {
                let stages = vec![
                    None,
                    Version::of(m1, base),
                    Version::of(m2, ours),
                    Version::of(m3, theirs),
                ];
                (path, stages, Version::of(m2, ours), (mode, true))
            }
            Some("? ") => (&line[2..], Vec::new(), None, ("", true)),
            _ => continue,
        };
        let versions = stages.iter().chain([&committed]).flatten();
        let is_submodule = versions
            .map(|it| &*it.mode)
            .chain([on_disk.0])
            .any(|mode| mode == SUBMODULE);
        if is_submodule || path.ends_with('/') || path.contains(char::REPLACEMENT_CHARACTER) {
            checkout.others.push(path.to_owned());
            continue;
        }
        // A file that was taken out of the index alone is listed twice.
        let place = *places.entry(path).or_insert(checkout.changes.len());
        if place == checkout.changes.len() {
            checkout.changes.push(Change {
                path: path.to_owned(),
                on_disk: stages.first().cloned().flatten().filter(|_| !on_disk.1),
                staged: (0..)
                    .zip(stages)
                    .filter_map(|(stage, it)| Some((stage, it?)))
                    .collect(),
                committed,
                is_unread: false,
            });
        }
        checkout.changes[place].is_unread = on_disk.1 && on_disk.0 != NO_FILE;
    }
    Ok(checkout)
}

/// Of the files that [`read_files`] would read.
pub(super) fn unread_bytes(git: &Git, changes: &[Change]) -> u64 {
    let unread = changes.iter().filter(|change| change.is_unread);
    let found = unread.filter_map(|it| {
        Path::new(&git.worktree)
            .join(&it.path)
            .symlink_metadata()
            .ok()
    });
    found.map(|file| file.len()).sum()
}

/// Stores each file as `git add` would. What is staged decides its line ends and, where the disk has
/// none, its mode, so the scratch `index` begins with that.
pub(super) fn read_files(git: &Git, index: &Path, changes: &mut [Change]) -> Result<()> {
    let git = git.with_index(index);
    let mut unread = Vec::from_iter(changes.iter_mut().filter(|change| change.is_unread));
    if unread.is_empty() {
        return Ok(());
    }
    let known = unread
        .iter()
        .filter_map(|it| Some((&*it.path, vec![(0, it.staged.last()?.1.clone())])));
    set_entries(&git, known)?;
    let paths = String::from_iter(unread.iter().map(|change| format!("{}\0", change.path)));
    git.feed(
        &[
            "update-index",
            "--add",
            "--replace",
            "--remove",
            "-z",
            "--stdin",
        ],
        &paths,
    )?;
    let listing = git.run(&["ls-files", "--stage", "-z"])?;
    let entry = |line| {
        let (about, path) = str::split_once(line, '\t')?;
        let mut about = about.split(' ');
        Some((path, Version::of(about.next()?, about.next()?)?))
    };
    let mut found = HashMap::<&str, Version>::from_iter(listing.split('\0').filter_map(entry));
    for change in &mut unread {
        change.on_disk = found.remove(&*change.path);
    }
    Ok(())
}

/// Gives each path of the index exactly these stages.
pub(super) fn set_entries<'a>(
    git: &Git,
    entries: impl Iterator<Item = (&'a str, Vec<(u8, Version)>)>,
) -> Result<()> {
    let (mut removals, mut additions) = (String::new(), String::new());
    for (path, stages) in entries {
        removals.extend([path, "\0"]);
        for (stage, Version { mode, object }) in stages {
            additions += &format!("{mode} {object} {stage}\t{path}\0");
        }
    }
    for (action, input) in [
        (&["--force-remove", "--stdin"][..], removals),
        (&["--index-info"], additions),
    ] {
        if !input.is_empty() {
            git.feed(
                &[&["update-index", "--add", "--replace", "-z"], action].concat(),
                &input,
            )?;
        }
    }
    Ok(())
}

impl Change {
    /// As the only stage of an index.
    pub(super) fn disk_entry(&self) -> (&str, Vec<(u8, Version)>) {
        (
            &self.path,
            self.on_disk.iter().map(|it| (0, it.clone())).collect(),
        )
    }

    /// What would be lost with it: each version that no commit has, by a name that does not tell the path.
    pub(super) fn states(&self) -> impl Iterator<Item = String> {
        let staged = self.staged.iter().map(|(_, version)| Some(version));
        let versions = staged.chain([self.on_disk.as_ref()]);
        let own = versions.filter(|it| it.is_none() || *it != self.committed.as_ref());
        own.map(|version| state(&self.path, version))
    }
}

/// Without the mode, which Windows does not keep.
pub(super) fn state(path: &str, version: Option<&Version>) -> String {
    crate::text::short_hash(format!("{path}\0{}", version.map_or("", |it| &it.object)).as_bytes())
}
