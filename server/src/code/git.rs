//! The user's `git` in one worktree, with no hook, and with a scratch folder to write to in place of
//! the repository.

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use app::{Error, ErrorCode, Result, text};

use crate::system::git::{self, Place};
use crate::text::{clip, secrets};

/// Past this, a command is stopped.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const SETTINGS: [&str; 8] = [
    "core.hooksPath=/dev/null",
    "core.protectNTFS=true",
    "core.protectHFS=true",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.quotePath=false",
    "gc.auto=0",
    "submodule.recurse=false",
];

#[derive(Clone)]
pub(super) struct Git {
    pub worktree: String,
    /// The worktree's own folder in the repository.
    pub folder: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

pub(super) fn failed(cause: impl ToString) -> Error {
    let cause = clip::one_line(&secrets::mask(&cause.to_string()), 300);
    Error::new(
        ErrorCode::SyncFailed,
        text!("git failed: {cause}", "git 실행에 실패했습니다: {cause}"),
    )
}

impl Git {
    /// New objects go to `scratch`, if that is given.
    pub fn at(place: &Place, scratch: Option<&Path>) -> Result<Self> {
        let worktree = place.worktree.clone();
        let Some((own, common)) = place.git_folders() else {
            return Err(Error::invalid(text!(
                "{worktree} is no git repository",
                "{worktree}은(는) git 저장소가 아닙니다"
            )));
        };
        let mut variables = Vec::new();
        if let Some(scratch) = scratch {
            let objects = scratch.join("objects");
            let alternate = common.join("objects").to_string_lossy().replace('\\', "/");
            std::fs::create_dir_all(objects.join("info"))
                .and_then(|()| std::fs::write(objects.join("info/alternates"), alternate))
                .map_err(|cause| Error::file(scratch, cause))?;
            variables.push(("GIT_OBJECT_DIRECTORY", objects.into()));
        }
        Ok(Self {
            worktree,
            folder: own.to_owned(),
            variables,
        })
    }

    pub fn with_index(&self, index: &Path) -> Self {
        let mut git = self.clone();
        git.variables.push(("GIT_INDEX_FILE", index.into()));
        git
    }

    /// Prints one byte more than `limit` if there is more.
    pub fn bytes(&self, arguments: &[&str], input: &[u8], limit: u64) -> Result<Vec<u8>> {
        let run = || -> std::io::Result<Result<Vec<u8>>> {
            // Files, since with three pipes either side could wait for the other.
            let (mut stdin, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
            stdin.write_all(input).and_then(|()| stdin.rewind())?;
            let mut child = git::command(&self.worktree)
                .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
                .args(arguments)
                .envs(self.variables.iter().cloned())
                // A partial clone would fetch what it lacks.
                .env("GIT_NO_LAZY_FETCH", "1")
                .stdin(stdin)
                .stdout(Stdio::piped())
                .stderr(stderr.try_clone()?)
                .spawn()?;
            let (mut output, mut said) = (Vec::new(), Vec::new());
            if let Some(stdout) = child.stdout.take() {
                stdout.take(limit + 1).read_to_end(&mut output)?;
            }
            if child.wait()?.success() || output.len() as u64 > limit {
                return Ok(Ok(output));
            }
            stderr
                .rewind()
                .and_then(|()| stderr.read_to_end(&mut said))?;
            Ok(Err(failed(String::from_utf8_lossy(&said))))
        };
        run().map_err(failed)?
    }

    pub fn feed(&self, arguments: &[&str], input: &str) -> Result<String> {
        let output = self.bytes(arguments, input.as_bytes(), MAX_OUTPUT_BYTES)?;
        Ok(String::from_utf8_lossy(&output)
            .trim_end_matches('\n')
            .to_owned())
    }

    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        self.feed(arguments, "")
    }

    pub fn is_rebasing(&self) -> bool {
        ["rebase-merge", "rebase-apply"]
            .iter()
            .any(|it| self.folder.join(it).exists())
    }

    /// The commits that a merge in progress brings in.
    pub fn merge_heads(&self) -> Vec<String> {
        let heads = std::fs::read_to_string(self.folder.join("MERGE_HEAD")).unwrap_or_default();
        heads.lines().map(str::to_owned).collect()
    }
}
