//! Starts the processes that sync while nobody waits for them.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use server::sync::{self, Occasion};
use server::{DataDir, Store};

const LIMIT_POLL: Duration = Duration::from_secs(10);

/// Starts a process that syncs when that is due, and does not wait for it.
pub fn sync_in_background(store: &Store, occasion: Occasion) {
    if sync::request(store, occasion)
        && let Ok(mut child) = spawn(store.dir(), "--background")
    {
        // A caller that lives on must not collect zombies. One that ends takes this thread along.
        let _ = std::thread::Builder::new().spawn(move || child.wait());
    }
}

/// What that process does. Each try is a process again, which a deadline ends with all that it started.
pub fn sync_when_due(store: &Store) {
    sync::when_due(store, || {
        let _ = spawn(store.dir(), "--once").and_then(|mut child| child.wait());
    });
}

/// For a process that lives as long as its agent. Some agents fire their start hook only with the
/// first prompt, too late to fetch, and none at a usage limit.
pub fn accompany_agent(store: Store) {
    if !store.config().auto_sync || !sync::is_set_up(store.dir()) {
        return;
    }
    sync_in_background(&store, Occasion::Start);
    let _ = std::thread::Builder::new().spawn(move || {
        let mut known = sync::limits_without_hook(&store).unwrap_or_default();
        loop {
            std::thread::sleep(LIMIT_POLL);
            let Ok(limits) = sync::limits_without_hook(&store) else {
                continue;
            };
            if limits.iter().any(|limit| !known.contains(limit)) {
                sync_in_background(&store, Occasion::Limit);
            }
            known = limits;
        }
    });
}

fn spawn(dir: &DataDir, mode: &str) -> io::Result<Child> {
    detached(&["sync", mode, "--data-dir", dir.normalized()])?.spawn()
}

/// This binary again, as a process that outlives its terminal.
pub fn detached(arguments: &[&str]) -> io::Result<Command> {
    let program = std::env::current_exe()?;
    let mut command = Command::new(&program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // Staying in the caller's folder would keep it from being removed or unmounted.
    if let Some(root) = program.ancestors().last() {
        command.current_dir(root);
    }
    detach(&mut command);
    Ok(command)
}

#[cfg(unix)]
fn detach(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let leave_terminal = || rustix::process::setsid().map(drop).map_err(io::Error::from);
    // SAFETY: `setsid` is async-signal-safe, and the closure allocates nothing.
    unsafe { command.pre_exec(leave_terminal) };
}

#[cfg(windows)]
fn detach(command: &mut Command) {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};

    // A child inherits these whatever its own streams are, and a caller that reads our output to
    // its end would wait for as long as the child runs.
    for handle in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: The call only changes a flag, and fails harmlessly on a missing handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
}
