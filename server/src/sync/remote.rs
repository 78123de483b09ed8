//! The remote, through the user's own `git` and a bare repository in the data folder. That repository
//! is only a cache: whenever git fails on it, it is made afresh.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use app::{Error, Result};
use percent_encoding::percent_decode_str;

use super::ledger::Size;
use super::problems;
use crate::DataDir;
use crate::system::git::{PROJECT_VARIABLES, wait_within};
use crate::system::{data_dir, paths};
use crate::text::secrets;
use crate::transfer::{checks, machine};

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
const MAX_OUTPUT_BYTES: u64 = 32 << 20;

const SETTINGS: [&str; 15] = [
    "core.hooksPath=/dev/null",
    "core.logAllRefUpdates=false",
    "core.fsmonitor=false",
    "core.fsync=none",
    "gc.auto=0",
    "maintenance.auto=false",
    "push.gpgSign=false",
    // Encrypted files neither shrink nor resemble each other, and need not stay in memory.
    "core.compression=0",
    "pack.window=0",
    "core.bigFileThreshold=16m",
    "core.packedGitWindowSize=4m",
    "core.packedGitLimit=16m",
    "fetch.writeCommitGraph=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];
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
    folder: PathBuf,
    repository: PathBuf,
    may_prompt: bool,
}

/// A git that is running. It writes to files: with pipes, a lingering `ssh` would keep us waiting.
struct Running {
    child: Child,
    stdout: fs::File,
    stderr: fs::File,
}

/// What git printed, or else why it failed.
type Said = std::result::Result<Vec<u8>, String>;

impl<'a> Remote<'a> {
    pub fn at(dir: &DataDir, url: &'a str, may_prompt: bool) -> Self {
        Self {
            url,
            folder: dir.sync(),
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
        fs::read_to_string(self.folder.join(MADE)).unwrap_or_default()
    }

    /// Whether this machine has made commits, and not this one.
    pub fn is_foreign(&self, tip: &str) -> bool {
        let made = self.made();
        !made.is_empty() && !made.contains(tip)
    }

    /// `on_remote` stays, however many pushes fail.
    fn note_made(&self, tip: &str, on_remote: Option<&str>) -> Result<()> {
        let (path, earlier) = (self.folder.join(MADE), self.made());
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
        let _ = crate::system::data_dir::remove_folder(&self.repository);
    }

    fn broken(&self, said: &str) -> Error {
        self.discard();
        problems::local_copy(said)
    }

    fn locally(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.run(arguments)?.map_err(|said| self.broken(&said))
    }

    fn run(&self, arguments: &[&str]) -> Result<Said> {
        self.finish(self.start(arguments)?, None)
    }

    fn start(&self, arguments: &[&str]) -> Result<Running> {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(&self.repository);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        for name in PROJECT_VARIABLES {
            command.env_remove(name);
        }
        if !self.may_prompt {
            forbid_prompts(&mut command);
        }
        let outputs = || -> io::Result<[fs::File; 4]> {
            let (stdout, stderr) = (
                tempfile::tempfile_in(&self.folder)?,
                tempfile::tempfile_in(&self.folder)?,
            );
            Ok([stdout.try_clone()?, stderr.try_clone()?, stdout, stderr])
        };
        let [its_stdout, its_stderr, stdout, stderr] =
            outputs().map_err(|cause| Error::file(&self.folder, cause))?;
        let child = command
            .args(arguments)
            .current_dir(&self.folder)
            .stdin(Stdio::piped())
            .stdout(its_stdout)
            .stderr(its_stderr)
            .spawn()
            .map_err(|cause| problems::no_git(&cause))?;
        Ok(Running {
            child,
            stdout,
            stderr,
        })
    }

    fn finish(&self, mut git: Running, wait: Option<Duration>) -> Result<Said> {
        drop(git.child.stdin.take());
        let mut outcome = || -> io::Result<Said> {
            let status = match wait {
                Some(wait) => wait_within(&mut git.child, wait)?,
                None => Some(git.child.wait()?),
            };
            let Some(status) = status else {
                git.child.kill().and_then(|()| git.child.wait())?;
                return Ok(Err(format!("no answer in {:?}", wait.unwrap_or_default())));
            };
            let output = if status.success() {
                &mut git.stdout
            } else {
                &mut git.stderr
            };
            let mut bytes = Vec::new();
            output.rewind()?;
            output.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
            if status.success() {
                return Ok(Ok(bytes));
            }
            let said = String::from_utf8_lossy(&bytes).replace(self.url, &shown(self.url));
            Ok(Err(checks::safe_line(&said)))
        };
        outcome().map_err(|cause| Error::file(&self.folder, cause))
    }
}

fn forbid_prompts(command: &mut Command) {
    command
        .args(["-c", "core.askPass=", "-c", "credential.interactive=false"])
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GCM_INTERACTIVE", "never")
        .env("SSH_ASKPASS_REQUIRE", "never")
        .env_remove("GIT_ASKPASS")
        .env_remove("SSH_ASKPASS");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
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

/// A commit that `git fast-import` builds as its files come.
pub(super) struct Commit {
    name: String,
    parent: Option<String>,
    first_number: usize,
    size: Size,
    importer: Option<Running>,
}

impl Commit {
    /// Without a `parent`, it is the ref's only commit. Its files are numbered from `first_number`.
    pub fn new(machine: &str, parent: Option<&str>, first_number: usize) -> Self {
        Self {
            name: format!("{REFS}{machine}"),
            parent: parent.map(str::to_owned),
            first_number,
            size: Size::default(),
            importer: None,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn add(&mut self, remote: &Remote<'_>, content: &[u8]) -> Result<()> {
        if self.importer.is_none() {
            self.begin(remote)?;
        }
        let (number, bytes) = (self.first_number + self.size.files, content.len());
        self.write(format!("M 100644 inline {number:06}.age\ndata {bytes}\n").as_bytes());
        self.write(content);
        self.write(b"\n");
        self.size.files += 1;
        self.size.bytes += bytes as u64;
        Ok(())
    }

    fn begin(&mut self, remote: &Remote<'_>) -> Result<()> {
        remote.set(UNSETTLED)?;
        if self.parent.is_none() {
            remote.needs_tidying()?;
        }
        let import = ["fast-import", "--quiet", "--force", "--done", "--depth=0"];
        self.importer = Some(remote.start(&import)?);
        let (name, now) = (&self.name, chrono::Utc::now().timestamp().max(0));
        let from = self
            .parent
            .as_ref()
            .map(|parent| format!("from {parent}\n"));
        let header = format!(
            "commit {name}\nmark :1\ncommitter Relay <relay@localhost> {now} +0000\ndata 5\nSync\n{}",
            from.unwrap_or_default()
        );
        self.write(header.as_bytes());
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) {
        if let Some(input) = self
            .importer
            .as_mut()
            .and_then(|git| git.child.stdin.as_mut())
        {
            // A git that has stopped reading says why when it is waited for.
            let _ = input.write_all(bytes);
        }
    }

    fn finish(mut self, remote: &Remote<'_>) -> Result<String> {
        self.write(b"\nget-mark :1\ndone\n");
        let importer = self.importer.expect("only a commit with files is pushed");
        let tip = remote.finish(importer, None)?;
        let tip = tip.map_err(|said| remote.broken(&said))?;
        Ok(String::from_utf8_lossy(&tip).trim().to_owned())
    }
}
