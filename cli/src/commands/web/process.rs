//! Asking the system, rather than the server, whether a process is Relay's web server.

use std::ffi::OsStr;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use listeners::SocketState;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, Signal, System, UpdateKind};

pub struct RelayServer {
    system: System,
    pid: Pid,
}

impl RelayServer {
    pub fn find(pid: u32, port: u16) -> Option<Self> {
        if pid == std::process::id() {
            return None;
        }
        let (mut system, pid) = (System::new().ok()?, Pid::from_u32(pid));
        let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, details);
        let process = system.process(pid)?;
        let words: Vec<&str> = process
            .cmd()
            .iter()
            .filter_map(|word| word.to_str())
            .collect();
        let our_program = std::env::current_exe().unwrap_or_default();
        let our_name = our_program.file_name().and_then(OsStr::to_str);
        is_server(&process.name().to_string_lossy(), &words, our_name, port)
            .then_some(Self { system, pid })
    }

    /// False if the system refused.
    pub fn terminate(&self) -> bool {
        self.system.process(self.pid).is_some_and(|process| {
            // Windows has no SIGTERM.
            let is_told = (process.kill_with(Signal::Term)).unwrap_or_else(|| process.kill());
            // A suspended process would never see it.
            process.kill_with(Signal::Continue);
            is_told
        })
    }
}

/// Goes by how the process was started, since an upgrade may since have replaced or renamed its
/// file. `words` is empty where the system hides the command line.
fn is_server(name: &str, words: &[&str], our_name: Option<&str>, port: u16) -> bool {
    let is_relay = |name: &str| {
        our_name == Some(name)
            || name.to_lowercase().split('.').find(|part| !part.is_empty()) == Some("relay")
    };
    let Some((program, arguments)) = words.split_first() else {
        return is_relay(name);
    };
    let program = Path::new(program).file_name().and_then(OsStr::to_str);
    // The TypeScript Relay may also be a script, run from its own folder.
    let is_script = matches!(name, "bun" | "bun.exe")
        && arguments
            .iter()
            .any(|word| word.split(['/', '\\']).any(is_relay));
    let given_port = words.windows(2).rev().find_map(|pair| match pair {
        ["--port", value] => Some(*value),
        _ => pair[1].strip_prefix("--port="),
    });
    (is_relay(name) || program.is_some_and(is_relay) || is_script)
        && arguments.iter().any(|word| matches!(*word, "web" | "demo"))
        && given_port.is_none_or(|given| given == port.to_string())
}

/// The process that owns the port. Only Windows tells of another account's.
pub fn listening_on(port: u16) -> Option<u32> {
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let mut sockets = listeners::get_all().ok()?.into_iter();
    let listener = sockets.find(|it| it.socket == address && it.state == SocketState::Listen)?;
    Some(listener.process.pid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_relay_server() {
        for (name, command, expected) in [
            ("relay", "/opt/relay web", true),
            ("Relay.exe", "", true),
            ("relay.exe.old", "", true),
            ("old-1234.exe", "bin/relay.exe web --port 7474", true),
            (
                "relay",
                "relay --data-dir /x web --port=1 --port=7474 --open",
                true,
            ),
            ("relay", "relay demo", true),
            ("rl", "rl web", true),
            ("bun", "bun /src/relay/src/cli.ts web", true),
            ("bun", "bun /src/shop/cli.ts web", false),
            ("relay", "relay mcp", false),
            ("relay", "relay web --port 8080", false),
            ("relay", "relay web --port=8080 --open", false),
            ("relay-compiler", "relay-compiler web", false),
            ("vim", "vim relay web", false),
            ("explorer.exe", "", false),
        ] {
            let words: Vec<&str> = command.split_whitespace().collect();
            assert_eq!(
                is_server(name, &words, Some("rl"), 7474),
                expected,
                "{name}: {command}"
            );
        }
    }
}
