//! Running `git` on the bare repository.

use std::fs;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use app::{Error, Result};

use super::{Remote, shown};
use crate::sync::problems;
use crate::system::git::{PROJECT_VARIABLES, wait_within};
use crate::transfer::checks;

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
/// A git that is running. It writes to files: with pipes, a lingering `ssh` would keep us waiting.
pub(super) struct Running {
    pub child: Child,
    stdout: fs::File,
    stderr: fs::File,
}

/// What git printed, or else why it failed.
type Said = std::result::Result<Vec<u8>, String>;

impl Remote<'_> {
    pub(super) fn run(&self, arguments: &[&str]) -> Result<Said> {
        self.finish(self.start(arguments)?, None)
    }

    pub(super) fn start(&self, arguments: &[&str]) -> Result<Running> {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(&self.repository);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        for name in PROJECT_VARIABLES {
            command.env_remove(name);
        }
        if !self.may_prompt {
            forbid_prompts(&mut command);
        }
        // Not in `sync/`, which `leave` empties: on Windows they outlast git by a moment.
        let outputs = || -> io::Result<[fs::File; 4]> {
            let (stdout, stderr) = (
                tempfile::tempfile_in(self.dir.path())?,
                tempfile::tempfile_in(self.dir.path())?,
            );
            Ok([stdout.try_clone()?, stderr.try_clone()?, stdout, stderr])
        };
        let [its_stdout, its_stderr, stdout, stderr] =
            outputs().map_err(|cause| Error::file(self.dir.path(), cause))?;
        let child = command
            .args(arguments)
            .current_dir(self.dir.sync())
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

    pub(super) fn finish(&self, mut git: Running, wait: Option<Duration>) -> Result<Said> {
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
        outcome().map_err(|cause| Error::file(self.dir.path(), cause))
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
