//! The remote, through the user's own `git` and a bare repository in the data folder. That repository
//! is only a cache: whenever git fails on it, it is made afresh.

mod commit;
mod git;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use app::{Error, Result};
use percent_encoding::percent_decode_str;

pub(super) use self::commit::Commit;
use super::problems;
use crate::DataDir;
use crate::system::{data_dir, paths};
use crate::text::secrets;
use crate::transfer::machine;

/// Outside `refs/heads/`, so that no host shows them as branches or builds them.
pub(super) const REFS: &str = "refs/relay/";
/// Under [`REFS`], ahead of the name of a snapshot.
pub(super) const CODE: &str = "code/";
pub(super) const FOLDER: &str = "repository.git";
/// Exists while the repository's refs may differ from the remote's.
const UNSETTLED: &str = "relay-unsettled";
/// Exists while it may hold files that the remote has dropped.
const UNTIDY: &str = "relay-untidy";
/// In `sync/`: the latest commits that this machine has made, one a line.
const MADE: &str = "commits";
const MAX_MADE: usize = 200;
/// No git that is alive holds the lock on all of a remote's refs for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);
/// For the remote's first answer, which may include typing a password.
const ANSWER_WAIT: Duration = Duration::from_secs(30);
const ANSWER_WAIT_WITH_PROMPT: Duration = Duration::from_secs(120);
/// A URL without the account and password in it.
pub(super) fn shown(url: &str) -> String {
    let without_account = url.split_once("://").and_then(|(scheme, rest)| {
        let host_end = rest.find('/').unwrap_or(rest.len());
        let at = rest[..host_end].rfind('@').filter(|_| scheme != "ssh")?;
        Some(format!("{scheme}://{}", &rest[at + 1..]))
    });
    secrets::mask(without_account.as_deref().unwrap_or(url)).into_owned()
}

pub(super) struct File {
    pub object: String,
    pub bytes: u64,
}

pub(super) struct Remote<'a> {
    url: &'a str,
    dir: DataDir,
    repository: PathBuf,
    may_prompt: bool,
}

impl<'a> Remote<'a> {
    pub fn at(dir: &DataDir, url: &'a str, may_prompt: bool) -> Self {
        Self {
            url,
            dir: dir.clone(),
            repository: dir.sync().join(FOLDER),
            may_prompt,
        }
    }

    /// The caller holds the lock.
    pub fn open(dir: &DataDir, url: &'a str, may_prompt: bool) -> Result<Self> {
        let remote = Self::at(dir, url, may_prompt);
        if !remote.repository.join("objects/pack").is_dir() {
            remote.make_afresh("sha1")?;
        }
        if !remote.is_in_step() {
            remote.clear_leftovers();
        }
        Ok(remote)
    }

    pub fn make_afresh(&self, hash: &str) -> Result<()> {
        self.discard();
        // A git too old for the flag knows only SHA-1.
        let (init, format) = (
            ["init", "--quiet", "--bare", "--template="],
            format!("--object-format={hash}"),
        );
        if self.run(&[&init[..], &[&format]].concat())?.is_err() {
            self.locally(&init)?;
        }
        self.set(UNSETTLED)
    }

    pub fn hash(&self) -> &'static str {
        let config = fs::read_to_string(self.repository.join("config"));
        match config.is_ok_and(|config| config.contains("sha256")) {
            true => "sha256",
            false => "sha1",
        }
    }

    /// Git exchanges objects only between repositories with the same hash. Where there is no `tip`
    /// to show the remote's, a push that sends nothing finds it out.
    pub fn match_hash(&self, tip: Option<&String>) -> Result<()> {
        let own = self.hash();
        let other = if own == "sha1" { "sha256" } else { "sha1" };
        let fits = || match tip {
            Some(tip) => Ok((tip.len() == 64) == (self.hash() == "sha256")),
            None => {
                let probe = [
                    "push",
                    "--dry-run",
                    "--",
                    self.url,
                    &format!(":{REFS}probe"),
                ];
                self.run(&probe).map(|said| said.is_ok())
            }
        };
        for next in [other, own] {
            if fits()? {
                break;
            }
            self.make_afresh(next)?;
        }
        Ok(())
    }

    fn made(&self) -> String {
        fs::read_to_string(self.dir.sync().join(MADE)).unwrap_or_default()
    }

    /// Whether this machine has made commits, and not this one.
    pub fn is_foreign(&self, tip: &str) -> bool {
        let made = self.made();
        !made.is_empty() && !made.contains(tip)
    }

    /// `on_remote` stays, however many pushes fail.
    fn note_made(&self, tip: &str, on_remote: Option<&str>) -> Result<()> {
        let (path, earlier) = (self.dir.sync().join(MADE), self.made());
        let earlier = earlier.lines().filter(|it| Some(*it) != on_remote);
        let made = [tip]
            .into_iter()
            .chain(on_remote)
            .chain(earlier)
            .take(MAX_MADE);
        data_dir::replace_private_file(&path, Vec::from_iter(made).join("\n").as_bytes())
            .map_err(|cause| Error::file(&path, cause))
    }

    /// A push that was killed leaves its lock in a remote that is a folder. Only this machine writes
    /// that ref, one sync at a time. Says whether there was one.
    fn unlock_folder(&self, name: &str) -> bool {
        let url = self.url.strip_prefix("file://").map(percent_decode_str);
        let folder = url.map_or(self.url.into(), |path| path.decode_utf8_lossy());
        // On Windows, the path of a URL has a slash before its drive.
        let folder = paths::normalize(&folder).or_else(|| paths::normalize(folder.get(1..)?));
        let is_abandoned = |lock: &String| {
            let written = fs::metadata(lock).and_then(|found| found.modified());
            written.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
        };
        let locks = folder.iter().flat_map(|folder| {
            ["", "/.git", ".git"].into_iter().flat_map(move |end| {
                let shared = ["reftable/tables.list", "packed-refs"];
                let shared = shared.map(|file| format!("{folder}{end}/{file}.lock"));
                let own = format!("{folder}{end}/{name}.lock");
                shared.into_iter().filter(is_abandoned).chain([own])
            })
        });
        locks.filter(|lock| fs::remove_file(lock).is_ok()).count() > 0
    }

    pub fn is_in_step(&self) -> bool {
        !self.repository.join(UNSETTLED).exists()
    }

    /// A git that was killed leaves locks, which would block the next, and half-written packs.
    fn clear_leftovers(&self) {
        for entry in walkdir::WalkDir::new(&self.repository)
            .into_iter()
            .flatten()
        {
            let name = entry.file_name().to_string_lossy();
            if name.ends_with(".lock") || name.starts_with("tmp_") || name.ends_with(".keep") {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// By machine, and those of snapshots by name.
    pub fn tips(&self) -> Result<[BTreeMap<String, String>; 2]> {
        let wait = match self.may_prompt {
            true => ANSWER_WAIT_WITH_PROMPT,
            false => ANSWER_WAIT,
        };
        let listing = self.start(&["ls-remote", "--", self.url, &format!("{REFS}*")])?;
        let listed = self.finish(listing, Some(wait))?;
        let listed = listed.map_err(|said| problems::unreachable(self.url, &said))?;
        Ok(["", CODE].map(|folder| tips_in(&listed, folder)))
    }

    /// Brings the repository into step, and returns the tips that it then has.
    pub fn fetch(&self) -> Result<BTreeMap<String, String>> {
        let was_interrupted = !self.is_in_step();
        self.set(UNSETTLED)?;
        let refs = format!("+{REFS}*:{REFS}*");
        let options = [
            "fetch",
            "--quiet",
            "--prune",
            "--no-tags",
            "--no-recurse-submodules",
        ];
        self.run(&[&options[..], &["--", self.url, &refs]].concat())?
            .map_err(|said| {
                self.discard();
                problems::unreachable(self.url, &said)
            })?;
        self.clear(UNSETTLED);
        if was_interrupted {
            self.tidy()?;
        }
        let listed = self.locally(&["for-each-ref", "--format=%(objectname) %(refname)", REFS])?;
        Ok(tips_in(&listed, ""))
    }

    /// In the order in which they were sent. None if the commit is not as Relay makes them.
    pub fn files(&self, tip: &str) -> Result<Option<Vec<File>>> {
        let Ok(listed) = self.run(&["ls-tree", "-l", &format!("{tip}^{{commit}}")])? else {
            return Ok(None);
        };
        let file = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "blob", object, bytes, ..] => Some(File {
                object: object.to_owned(),
                bytes: bytes.parse().ok()?,
            }),
            _ => None,
        };
        let files: Option<Vec<File>> = String::from_utf8_lossy(&listed).lines().map(file).collect();
        Ok(files.filter(|files| !files.is_empty()))
    }

    pub fn content(&self, file: &File) -> Result<Vec<u8>> {
        self.locally(&["cat-file", "blob", &file.object])
    }

    /// Replaces the machine's ref if it is still at `expected`, and returns the new tip.
    pub fn push(&self, commit: Commit, expected: Option<&str>) -> Result<String> {
        let name = commit.name.clone();
        let tip = commit.finish(self)?;
        let lease = format!("--force-with-lease={name}:{}", expected.unwrap_or_default());
        let options = [
            "push",
            "--quiet",
            "--no-verify",
            "--recurse-submodules=no",
            &lease,
        ];
        self.note_made(&tip, expected)?;
        let push =
            || self.run(&[&options[..], &["--", self.url, &format!("{tip}:{name}")]].concat());
        let mut pushed = push()?;
        if pushed.is_err() && self.unlock_folder(&name) {
            pushed = push()?;
        }
        pushed.map_err(|said| problems::refused(self.url, &said))?;
        self.clear(UNSETTLED);
        Ok(tip)
    }

    /// A snapshot, still encrypted, if the repository has it.
    pub fn code(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self
            .run(&[
                "cat-file",
                "blob",
                &format!("{REFS}{CODE}{name}:000000.age"),
            ])?
            .ok())
    }

    pub fn remove_code(&self, name: &str) -> Result<()> {
        let name = format!("{REFS}{CODE}{name}");
        self.unlock_folder(&name);
        self.run(&[
            "push",
            "--quiet",
            "--no-verify",
            "--",
            self.url,
            &format!(":{name}"),
        ])?
        .map_err(|said| problems::refused(self.url, &said))?;
        self.locally(&["update-ref", "-d", &name])?;
        self.needs_tidying()
    }

    pub fn needs_tidying(&self) -> Result<()> {
        self.set(UNTIDY)
    }

    /// Removes the files that no ref has any more. They may hold a deleted session.
    pub fn tidy(&self) -> Result<()> {
        if self.repository.join(UNTIDY).exists() {
            self.set(UNSETTLED)?;
            self.locally(&["repack", "-a", "-d", "-q", "-n"])?;
            self.locally(&["prune", "--expire=now"])?;
            self.clear(UNTIDY);
            self.clear(UNSETTLED);
        }
        Ok(())
    }

    fn set(&self, flag: &str) -> Result<()> {
        let path = self.repository.join(flag);
        fs::write(&path, "").map_err(|cause| Error::file(&path, cause))
    }

    fn clear(&self, flag: &str) {
        // One that stays only costs a fetch.
        let _ = fs::remove_file(self.repository.join(flag));
    }

    fn discard(&self) {
        let _ = data_dir::remove_all(&self.repository);
    }

    fn broken(&self, said: &str) -> Error {
        self.discard();
        problems::local_copy(said)
    }

    fn locally(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.run(arguments)?.map_err(|said| self.broken(&said))
    }
}

/// Reads lines of an object's name and a ref's. Other refs are none of Relay's business.
fn tips_in(listing: &[u8], folder: &str) -> BTreeMap<String, String> {
    let tip = |line: &str| {
        let (object, name) = line.split_once([' ', '\t'])?;
        let machine = name
            .strip_prefix(REFS)?
            .strip_prefix(folder)
            .filter(|id| machine::is_id(id))?;
        Some((machine.to_owned(), object.to_owned()))
    };
    String::from_utf8_lossy(listing)
        .lines()
        .filter_map(tip)
        .collect()
}
