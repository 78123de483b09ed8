//! `--map OLD=NEW`, for a project that lies elsewhere on this machine.

use app::{Error, Result, text};

use crate::store::Replica;
use crate::system::git::Place;
use crate::system::paths;

#[derive(Debug, Default)]
pub struct PathMap(Vec<(String, String)>);

impl PathMap {
    pub fn parse(name: &str, rules: &[String]) -> Result<Self> {
        let pair = |rule: &String| {
            // A folder's name may hold `=` too, so the cut is where an absolute path follows.
            let halves = |(at, _): (usize, &str)| {
                Some((
                    paths::normalize_any(&rule[..at])?,
                    paths::normalize_any(&rule[at + 1..])?,
                ))
            };
            rule.match_indices('=').find_map(halves).ok_or_else(|| {
                Error::invalid(text!(
                    "{name} takes OLD=NEW with two absolute paths, not \"{rule}\"",
                    "{name}에는 절대 경로 두 개로 된 OLD=NEW가 필요합니다: \"{rule}\""
                ))
                .try_command("relay import sessions.jsonl --map 'C:/work=/mnt/c/work'")
            })
        };
        let mut pairs = rules.iter().map(pair).collect::<Result<Vec<_>>>()?;
        // Of two rules for one path, the later holds.
        pairs.reverse();
        pairs.sort_by(|one, other| one.0.cmp(&other.0));
        pairs.dedup_by(|one, other| one.0 == other.0);
        pairs.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
        Ok(Self(pairs))
    }

    /// As [`Self::parse`] takes them.
    pub(crate) fn rules(&self) -> Vec<String> {
        let rule = |(old, new): &(String, String)| format!("{old}={new}");
        self.0.iter().map(rule).collect()
    }

    pub(super) fn rewrite(&self, path: &mut String) -> bool {
        let moved = paths::normalize_any(path).and_then(|path| {
            let under = |(old, new): &(String, String)| {
                paths::normalize_any(&format!(
                    "{}/{}",
                    new.trim_end_matches('/'),
                    paths::below(old, &path)?
                ))
            };
            self.0.iter().find_map(under)
        });
        moved.map(|moved| *path = moved).is_some()
    }

    /// Says whether a rule moved the session's folder.
    pub(super) fn apply(
        &self,
        Replica {
            session,
            worktree,
            work,
            ..
        }: &mut Replica,
    ) -> bool {
        let others = work.files.iter_mut().chain(&mut work.transcript_path);
        for path in others.chain([&mut session.project, &mut *worktree]) {
            self.rewrite(path);
        }
        let folder = &mut session.working_directory;
        // The repository's root may lie above the folder that was mapped.
        let is_moved = self.rewrite(folder);
        if is_moved && std::path::Path::new(folder).is_dir() {
            let place = Place::of(folder);
            (session.project, *worktree) = (place.project, place.worktree);
        }
        is_moved
    }
}
