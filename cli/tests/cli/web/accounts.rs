//! Who may connect. Only root can act as other accounts, so anyone else runs the tests
//! with `--skip needs_root`.

use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use super::client::{Server, free_port};
use crate::support::{Run, Sandbox};

const OWNER: u32 = 61_001;
const STRANGER: u32 = 61_002;

/// A sandbox whose home belongs to `uid`, with a binary that any account can run.
fn sandbox_of(uid: u32) -> Sandbox {
    let mut sandbox = Sandbox::new();
    std::fs::set_permissions(&sandbox.root, PermissionsExt::from_mode(0o755)).unwrap();
    chown(&sandbox.home, Some(uid), None).expect("this test needs root");
    // By another process, since a file that this one has open for writing cannot be run.
    let copy = sandbox.root.join("relay");
    let copied = Run::of(sandbox.program("cp").arg(&sandbox.binary).arg(&copy));
    assert_eq!(copied.status, 0, "{copied:?}");
    sandbox.binary = copy;
    sandbox
}

fn relay_as(uid: u32, sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(arguments);
    command.uid(uid).gid(uid);
    command
}

fn start(sandbox: &Sandbox) -> Server {
    let port = free_port().to_string();
    Server::spawn(&mut relay_as(OWNER, sandbox, &["web", "--port", &port]))
}

/// The first line of the answer to a shell script. `host` is what its socket connects to.
fn status_line(uid: u32, sandbox: &Sandbox, host: &str, port: u16, path: &str) -> String {
    let script = format!(
        r"exec 3<>/dev/tcp/{host}/{port}; printf 'GET {path} HTTP/1.1\r\nHost: localhost:{port}\r\n\r\n' >&3; head -n 1 <&3"
    );
    let run = Run::of(
        sandbox
            .program("bash")
            .args(["-c", &script])
            .uid(uid)
            .gid(uid),
    );
    run.stdout.trim().to_owned() + &run.stderr
}

#[test]
fn needs_root_only_the_owner_and_root_get_an_answer() {
    let sandbox = sandbox_of(OWNER);
    let server = start(&sandbox);
    for host in ["127.0.0.1", "::ffff:127.0.0.1"] {
        for path in ["/", "/api/v1/sessions", "/api/v1/health", "/api/v1/events"] {
            for (uid, status) in [
                (OWNER, "200 OK"),
                (0, "200 OK"),
                (STRANGER, "403 Forbidden"),
            ] {
                let line = status_line(uid, &sandbox, host, server.port, path);
                assert_eq!(line, format!("HTTP/1.1 {status}"), "{uid} {host} {path}");
            }
        }
    }
}

#[test]
fn needs_root_the_config_lets_other_accounts_in_for_as_long_as_it_says_so() {
    let sandbox = sandbox_of(OWNER);
    sandbox.configure(json!({ "webOtherAccounts": true }));
    let server = start(&sandbox);
    let line = || status_line(STRANGER, &sandbox, "127.0.0.1", server.port, "/");
    assert_eq!(line(), "HTTP/1.1 200 OK");
    sandbox.configure(json!({}));
    assert_eq!(line(), "HTTP/1.1 403 Forbidden");
}

#[test]
fn needs_root_another_account_is_told_whose_port_it_is_and_nothing_more() {
    let (owners, strangers) = (sandbox_of(OWNER), sandbox_of(STRANGER));
    let mut server = start(&owners);
    let port = server.port.to_string();
    for flag in ["--open", "--headless"] {
        let run = Run::of(&mut relay_as(
            STRANGER,
            &strangers,
            &["web", flag, "--port", &port],
        ));
        assert!(
            run.stderr
                .starts_with("PORT_IN_USE: Another account's Relay"),
            "{run:?}"
        );
        assert!(
            !run.stderr.contains(owners.data.to_str().unwrap()),
            "{run:?}"
        );
    }
    assert!(server.process.is_alive());
}
