//! Starting, `--headless` and `--close`, also against servers that are not what they say.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use super::client::{Running, Server, free_port, get, is_listening};
use crate::support::{RELAY, Run, Sandbox, normalized};

fn web(sandbox: &Sandbox, port: u16, flags: &[&str]) -> Run {
    Run::of(
        sandbox
            .command(&["web", "--port", &port.to_string()])
            .args(flags),
    )
}

#[track_caller]
fn assert_fails(run: &Run, status: i32, code: &str) {
    assert_eq!((run.status, run.stdout.as_str()), (status, ""), "{run:?}");
    assert!(run.stderr.starts_with(code), "{run:?}");
}

#[track_caller]
fn assert_was_running(run: &Run, pid: &str) {
    let says = |words: &str| run.stderr.contains(words);
    assert_eq!(run.status, 0, "{run:?}");
    assert!(
        says(pid) && says("already running") && !says("background"),
        "{run:?}"
    );
}

/// A server that answers every request with this text.
fn mock(answer: String) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
            lines.find(String::is_empty);
            let _ = stream.write_all(answer.as_bytes());
        }
    });
    port
}

fn claiming(pid: impl std::fmt::Display) -> u16 {
    mock(format!(
        "HTTP/1.1 200 OK\r\nRelay-Pid: {pid}\r\n\r\n{{\"schemaVersion\":1}}"
    ))
}

/// Stops a background server even if the test fails.
struct Closing<'a>(&'a Sandbox, u16);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        web(self.0, self.1, &["--close"]);
    }
}

#[test]
fn refuses_bad_flags() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    web(&sandbox, port, &["--json"]).error(2, "INVALID_ARGUMENT");
    for flags in [
        ["--close", "--open"],
        ["--close", "--headless"],
        ["--port", "0"],
        ["--port", "65536"],
        ["--port", "08080"],
    ] {
        assert_fails(&web(&sandbox, port, &flags), 2, "INVALID_ARGUMENT");
    }
}

#[test]
fn headless_starts_once_on_the_configured_port_and_closes() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _closing = Closing(&sandbox, port);
    sandbox.configure(json!({ "webPort": port }));
    // This reads both streams to their end, so it would hang if the server kept them.
    let started = sandbox.run(&["web", "--headless"]);
    assert_eq!(
        (started.status, started.stdout.as_str()),
        (0, ""),
        "{started:?}"
    );
    let pid = get(port, "/api/v1/health").headers["relay-pid"].clone();
    assert!(started.stderr.contains(&pid) && started.stderr.contains(&normalized(&sandbox.data)));
    #[cfg(unix)]
    {
        let pid = rustix::process::Pid::from_raw(pid.parse().unwrap());
        assert_eq!(
            rustix::process::getsid(pid).ok(),
            pid,
            "it has left the terminal's session"
        );
    }
    let again = sandbox.run(&["web", "--headless"]);
    assert!(started.stderr.contains("in the background"), "{started:?}");
    assert_was_running(&again, &pid);

    let closed = sandbox.run(&["web", "--close"]);
    assert!(
        closed.status == 0 && closed.stderr.contains(&pid),
        "{closed:?}"
    );
    assert!(!is_listening(port));
    assert_eq!(sandbox.run(&["web", "--close"]).status, 0);
}

#[test]
fn headless_starts_at_the_same_moment_share_one_server() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _closing = Closing(&sandbox, port);
    let runs = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(|| web(&sandbox, port, &["--headless"])))
            .map(|start| start.join().unwrap())
    });
    let pid = &get(port, "/api/v1/health").headers["relay-pid"];
    let (started, found): (Vec<&Run>, Vec<&Run>) = runs
        .iter()
        .partition(|run| run.stderr.contains("in the background"));
    assert!(
        started.len() == 1 && started[0].stderr.contains(pid),
        "{runs:?}"
    );
    for run in found {
        assert_was_running(run, pid);
    }
}

#[test]
fn headless_does_not_call_a_foreground_server_a_background_one() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let run = web(&sandbox, server.port, &["--headless"]);
    assert_was_running(&run, &server.process.0.id().to_string());
}

#[test]
fn close_finds_the_configured_port_despite_a_typo() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    sandbox.configure(json!({ "ingore": [], "webPort": server.port }));
    let closed = sandbox.run(&["web", "--close"]);
    assert!(
        closed.status == 0 && closed.stderr.contains("ingore"),
        "{closed:?}"
    );
    assert!(!is_listening(server.port));
}

#[cfg(unix)]
#[test]
fn a_suspended_server_is_named_and_closed() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let pid = get(server.port, "/api/v1/health").headers["relay-pid"].clone();
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::STOP).unwrap();
    let run = web(&sandbox, server.port, &[]);
    assert_fails(&run, 6, "PORT_IN_USE");
    assert!(
        run.stderr.contains(&pid) && run.stderr.contains("run fg"),
        "{run:?}"
    );
    assert_eq!(web(&sandbox, server.port, &["--close"]).status, 0);
    assert!(!is_listening(server.port));
}

#[test]
fn names_the_other_store_that_holds_the_port() {
    let (ours, theirs) = (Sandbox::new(), Sandbox::new());
    let mut server = Server::start(&theirs);
    for flags in [&["--headless"][..], &["--open"], &[]] {
        let run = web(&ours, server.port, flags);
        assert_fails(&run, 6, "PORT_IN_USE");
        assert!(run.stderr.contains(&normalized(&theirs.data)), "{run:?}");
    }
    assert!(server.process.is_alive());
}

#[test]
fn leaves_foreign_and_old_servers_alone() {
    let sandbox = Sandbox::new();
    let answering = |answer: &str| mock(answer.to_owned());
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for (port, code) in [
        (answering("HTTP/1.1 200 OK\r\n\r\n<html>"), "SERVER_FOREIGN"),
        (
            answering("HTTP/1.1 302 Found\r\nLocation: /login\r\n\r\n"),
            "SERVER_FOREIGN",
        ),
        (answering("SSH-2.0-mock\r\n"), "SERVER_FOREIGN"),
        (silent.local_addr().unwrap().port(), "SERVER_FOREIGN"),
        (
            answering("HTTP/1.1 200 OK\r\n\r\n{\"schemaVersion\":1}"),
            "SERVER_LEGACY",
        ),
    ] {
        assert_fails(&web(&sandbox, port, &["--close"]), 6, code);
        assert_fails(&web(&sandbox, port, &["--headless"]), 6, "PORT_IN_USE");
    }
}

#[test]
fn close_does_not_believe_the_process_id_in_a_header() {
    let sandbox = Sandbox::new();
    // It waits on its input.
    let mut shell = sandbox.program(if cfg!(windows) { "cmd" } else { "sh" });
    let mut bystander = Running(
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let mut elsewhere = Server::start(&sandbox);
    for port in [
        claiming(bystander.0.id()),
        claiming(elsewhere.process.0.id()),
        claiming("nobody"),
        claiming(u64::MAX),
    ] {
        assert_fails(&web(&sandbox, port, &["--close"]), 6, "SERVER_FOREIGN");
    }
    assert!(bystander.is_alive() && elsewhere.process.is_alive());
}

#[test]
fn close_knows_a_server_whose_file_an_upgrade_replaced() {
    let sandbox = Sandbox::new();
    // On the binary's own disk, since a link cannot cross disks and a fresh copy may be "busy".
    let folder = tempfile::tempdir_in(std::path::Path::new(RELAY).parent().unwrap()).unwrap();
    let installed = folder
        .path()
        .join(format!("relay{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(RELAY, &installed).unwrap();
    let port = free_port().to_string();
    let mut server = Server::spawn(sandbox.program(&installed).args(["web", "--port", &port]));
    let set_aside = folder.path().join("previous");
    std::fs::rename(&installed, &set_aside).unwrap();
    std::fs::write(&installed, "the next version").unwrap();
    #[cfg(unix)]
    std::fs::remove_file(&set_aside).unwrap();

    let closed = web(&sandbox, server.port, &["--close"]);
    assert_eq!(closed.status, 0, "{closed:?}");
    let code = server.process.exit_code();
    assert!(cfg!(windows) || code == Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_address_to_the_browser_also_when_the_server_is_running() {
    let (sandbox, port) = (Sandbox::new(), free_port().to_string());
    let script = sandbox.root.join("browser.sh");
    crate::support::write_file(&script, "echo \"$1\" >> opened");
    let mut command = sandbox.command(&["web", "--open", "--port", &port]);
    command.env("BROWSER", format!("sh {} %s", script.display()));
    let times_opened = || {
        let urls = std::fs::read_to_string(sandbox.project.join("opened")).unwrap_or_default();
        urls.matches(&format!("http://127.0.0.1:{port}")).count()
    };
    let server = Server::spawn(&mut command);
    super::client::wait_until(|| times_opened() == 1);
    assert_was_running(&Run::of(&mut command), &server.process.0.id().to_string());
    super::client::wait_until(|| times_opened() == 2);
}
