//! Where the system cannot tell a connection's account, as under WSL, it has to show a key.

use super::client::{Server, free_port, send};
use crate::support::{Run, Sandbox};

fn in_wsl(sandbox: &Sandbox, port: u16, flags: &[&str]) -> std::process::Command {
    let mut command = sandbox.command(&["web", "--port", &port.to_string()]);
    command.args(flags).env("WSL_DISTRO_NAME", "Debian");
    command
}

#[test]
fn the_link_or_the_file_lets_a_client_in_and_nothing_else_does() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let server = Server::spawn(&mut in_wsl(&sandbox, port, &[]));
    let (key, file) = (server.key(), sandbox.data.join(format!("web/{port}.key")));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), key);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o77,
        0
    );
    let ask = |path: &str, bearer: &str, cookie: &str| {
        let head = format!(
            "GET {path} HTTP/1.1\r\nHost: localhost:{port}\r\nAuthorization: Bearer {bearer}"
        );
        send(port, &format!("{head}\r\nCookie: other=1; {cookie}"))
    };
    let signed_in = ask(&format!("/?key={key}"), "", "");
    assert_eq!(
        (signed_in.status, &*signed_in.headers["location"]),
        (303, "/")
    );
    let (cookie, flags) = signed_in.headers["set-cookie"].split_once(';').unwrap();
    assert!(flags.contains("HttpOnly") && flags.contains("SameSite=Strict"));
    for path in ["/", "/api/v1/sessions", "/api/v1/health"] {
        assert_eq!(ask(path, &key, "").status, 200);
        assert_eq!(ask(path, "", cookie).status, 200);
    }
    for path in [
        "/",
        "/?key=",
        "/?key=0",
        "/api/v1/sessions",
        "/api/v1/events",
    ] {
        for wrong in ["", &key[1..], &"0".repeat(key.len())] {
            let refused = ask(path, wrong, &format!("relay-key-{port}={wrong}"));
            refused.assert_error(403, "FORBIDDEN");
            assert!(!format!("{refused:?}").contains(&key));
        }
    }
}

#[test]
fn a_server_in_the_background_is_found_again_and_each_start_has_its_own_key() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let mut links = Vec::new();
    for flag in [
        "--headless",
        "--headless",
        "--close",
        "--headless",
        "--close",
    ] {
        let run = Run::of(&mut in_wsl(&sandbox, port, &[flag]));
        assert_eq!(run.status, 0, "{run:?}");
        let link = run.stderr.lines().find(|line| line.contains("/?key="));
        links.extend(link.map(str::to_owned));
    }
    assert!(links[0] == links[1] && links[1] != links[2], "{links:?}");
}

#[test]
fn a_key_is_replaced_while_a_client_reads_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("7474.key");
    std::fs::write(&file, "old").unwrap();
    let reader = std::fs::File::open(&file).unwrap();
    let draft = server::system::draft::Draft::of(&file).unwrap();
    std::io::Write::write_all(&mut draft.file(), b"new").unwrap();
    let commit = std::thread::spawn(|| draft.commit());
    std::thread::sleep(std::time::Duration::from_millis(30));
    drop(reader);
    commit.join().unwrap().unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "new");
}
