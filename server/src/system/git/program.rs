//! Runs the user's `git`, and gives up on it in time.

use std::io::Read;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub(super) fn run(worktree: &str, arguments: &[&str], deadline: Duration) -> Option<String> {
    output_within(command(worktree).args(arguments), deadline)
}

/// An agent or a git hook may have set these for another repository.
pub(crate) const PROJECT_VARIABLES: [&str; 9] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
    "GIT_SHALLOW_FILE",
];

pub(crate) fn command(worktree: &str) -> Command {
    let mut git = Command::new("git");
    git
        // A repository's own config could name a program for the monitor.
        .args([
            "--no-optional-locks",
            "-c",
            "core.fsmonitor=false",
            "-C",
            worktree,
        ]);
    for name in PROJECT_VARIABLES {
        git.env_remove(name);
    }
    // From a background sync, which has no console, it would open a window.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut git,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    git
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
