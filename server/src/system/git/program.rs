//! Runs the user's `git`, and gives up on it in time.

use std::io::Read;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub(super) fn run(worktree: &str, arguments: &[&str], deadline: Duration) -> Option<String> {
    let mut git = Command::new("git");
    git
        // A repository's own config could name a program for the monitor.
        .args([
            "--no-optional-locks",
            "-c",
            "core.fsmonitor=false",
            "-C",
            worktree,
        ])
        .args(arguments)
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    output_within(&mut git, deadline)
}

/// What any program prints, if it succeeds in time.
pub fn output_within(command: &mut Command, deadline: Duration) -> Option<String> {
    let mut child = command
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
    let output = receiver.recv_timeout(deadline);
    let exit = wait_within(&mut child, Duration::from_millis(100));
    if !matches!(exit, Ok(Some(_))) {
        // Either call fails only if the process has already gone.
        let _ = child.kill().and_then(|()| child.wait());
    }
    let bytes = output.ok()?.ok()?;
    exit.ok()??
        .success()
        .then(|| String::from_utf8_lossy(&bytes).into_owned())
}

/// None if it is still running. It polls, because the crates for this wake themselves through a
/// socket, and Codex's sandbox forbids writing to one.
pub(crate) fn wait_within(
    child: &mut Child,
    time: Duration,
) -> std::io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        match child.try_wait()? {
            None if started.elapsed() < time => {
                std::thread::sleep((started.elapsed() / 20).max(Duration::from_micros(100)));
            }
            status => return Ok(status),
        }
    }
}
