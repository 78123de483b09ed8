//! What git knows of the work, which includes what shell commands and subagents have changed.

use std::time::Duration;

use app::Timestamp;
use app::session::Git;

use crate::system::git::Place;
use crate::text::{clip, secrets};

const MAX_COMMITS: usize = 30;
const MAX_PATHS: usize = 60;
const MAX_LINE: usize = 160;

pub(super) struct Commit {
    pub at: Timestamp,
    /// The short hash and the subject, masked.
    pub text: String,
}

#[derive(Default)]
pub(super) struct Worktree {
    pub head: Option<Git>,
    /// Newest first.
    pub commits: Vec<Commit>,
    /// Masked, each with whether it is deleted.
    pub changes: Vec<(String, bool)>,
}

/// Where the work began.
pub(super) struct Start<'a> {
    pub at: &'a Timestamp,
    pub commit: Option<&'a str>,
}

impl Worktree {
    /// Without a git that answers in time, it has only what `.git` says.
    pub fn read(place: &Place, start: &Start<'_>, now: Timestamp, patience: Duration) -> Self {
        let status = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=normal",
        ];
        let (status, commits) = std::thread::scope(|scope| {
            let log = scope.spawn(|| commits(place, start, patience));
            (place.git(&status, patience), log.join().unwrap_or_default())
        });
        let entries = || {
            status
                .iter()
                .flat_map(|status| status.split_terminator('\0'))
        };
        let change = |entry: &str| Some((safe(entry.get(3..)?), entry.get(..2)?.contains('D')));
        let dirty = status.is_some().then(|| entries().count() as u32);
        Self {
            head: place.head(now).map(|head| Git { dirty, ..head }),
            changes: entries().take(MAX_PATHS).filter_map(change).collect(),
            commits,
        }
    }
}

pub(super) fn commits(place: &Place, start: &Start<'_>, patience: Duration) -> Vec<Commit> {
    let Some(since) = start.at.datetime().filter(|_| place.is_repository()) else {
        return Vec::new();
    };
    let (since, count) = (
        format!("--since=@{} +0000", since.timestamp()),
        format!("--max-count={MAX_COMMITS}"),
    );
    // Git's times are whole seconds, so the commit that the work began on could pass for new.
    let known = start.commit.map(|commit| format!("^{commit}"));
    let mut arguments = vec![
        "log",
        "--no-show-signature",
        "--ignore-missing",
        "--format=%ct %h %s",
        &since,
        &count,
        "HEAD",
    ];
    arguments.extend(known.as_deref().into_iter().chain(["--"]));
    let commit = |line: &str| {
        let (seconds, text) = line.split_once(' ')?;
        let at = chrono::DateTime::from_timestamp(seconds.parse().ok()?, 999_000_000)?;
        Some(Commit {
            at: at.into(),
            text: safe(text),
        })
    };
    place
        .git(&arguments, patience)
        .unwrap_or_default()
        .lines()
        .filter_map(commit)
        .collect()
}

fn safe(text: &str) -> String {
    clip::one_line(&secrets::mask(text), MAX_LINE)
}
