//! Tells that a process has gone. In any doubt it has not, since that only delays the news.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LifeSign {
    /// `realm` is where the number has its meaning: a sandbox numbers processes in its own way.
    Process { id: u32, realm: String },
    /// The agent keeps `file` locked while it runs, and takes `gate` before it touches that lock.
    Lock { file: PathBuf, gate: PathBuf },
}

impl LifeSign {
    pub fn process(id: u32) -> Option<Self> {
        (id > 0).then_some(Self::Process {
            id,
            realm: realm()?,
        })
    }

    pub fn has_died(&self) -> bool {
        match self {
            Self::Process { id, realm: then } => realm().as_ref() == Some(then) && is_gone(*id),
            Self::Lock { file, gate } => is_released(file, gate),
        }
    }
}

fn realm() -> Option<String> {
    if !cfg!(target_os = "linux") {
        return Some(std::env::consts::OS.to_owned());
    }
    let namespace = std::fs::read_link("/proc/self/ns/pid").ok()?;
    Some(namespace.to_str()?.to_owned())
}

#[cfg(unix)]
fn is_gone(id: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};

    // A process that its parent has not yet collected still takes signals.
    let is_zombie = || {
        let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        let after_name = status.rsplit_once(") ");
        after_name.is_some_and(|(_, fields)| fields.starts_with('Z'))
    };
    let pid = i32::try_from(id).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) == Err(rustix::io::Errno::SRCH) || is_zombie())
}

/// `sysinfo` takes a snapshot of every process to find one, which is too much for a hook, and it
/// reports a snapshot that failed as a process that has gone.
#[cfg(windows)]
fn is_gone(id: u32) -> bool {
    use windows_sys::Win32::Foundation::{
        CloseHandle, ERROR_INVALID_PARAMETER, GetLastError, STILL_ACTIVE,
    };
    use windows_sys::Win32::System::Threading::{
        GetExitCodeProcess, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    };

    // SAFETY: the handle is used only if it was opened, and is closed once.
    unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id);
        if process.is_null() {
            return GetLastError() == ERROR_INVALID_PARAMETER;
        }
        let mut exit_code = 0_u32;
        let is_known = GetExitCodeProcess(process, &mut exit_code) != 0;
        CloseHandle(process);
        is_known && exit_code != STILL_ACTIVE as u32
    }
}

fn is_released(file: &Path, gate: &Path) -> bool {
    let shared = |path: &Path| {
        let opened = path.is_file().then(|| File::open(path))?.ok()?;
        opened.try_lock_shared().is_ok().then_some(opened)
    };
    // While the gate is held, an agent that reopens the session waits, and is not refused.
    let Some(_gate) = shared(gate) else {
        return false;
    };
    matches!(file.try_exists(), Ok(false)) || shared(file).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_process_has_died_once_it_is_gone_from_the_same_realm() {
        let mut child = std::process::Command::new("sleep")
            .arg("60")
            .spawn()
            .unwrap();
        let sign = LifeSign::process(child.id()).unwrap();
        assert!(!sign.has_died());
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(sign.has_died());
        let in_a_sandbox = LifeSign::Process {
            id: child.id(),
            realm: "another".to_owned(),
        };
        assert!(!in_a_sandbox.has_died());
    }

    #[test]
    fn a_lock_shows_a_death_once_it_is_free_or_removed() {
        let folder = tempfile::tempdir().unwrap();
        let (file, gate) = (folder.path().join("thread"), folder.path().join("gate"));
        let (held, gatekeeper) = (File::create(&file).unwrap(), File::create(&gate).unwrap());
        let sign = LifeSign::Lock {
            file: file.clone(),
            gate,
        };
        held.lock().unwrap();
        assert!(!sign.has_died());
        held.unlock().and_then(|()| gatekeeper.lock()).unwrap();
        assert!(!sign.has_died());
        gatekeeper.unlock().unwrap();
        assert!(sign.has_died());
        drop(held);
        std::fs::remove_file(file).unwrap();
        assert!(sign.has_died());
    }
}
