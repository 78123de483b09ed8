//! `relay demo`.

use crate::support::Sandbox;
use crate::web::client::Server;

#[test]
fn serves_a_week_of_work_and_touches_nothing_real() {
    let sandbox = Sandbox::new();
    let variables = ["TMPDIR", "TMP"].map(|name| (name, &sandbox.project));
    let server = Server::spawn(sandbox.command(&["demo", "--no-open"]).envs(variables));
    let newest = server.api("sessions")["items"][0].take();
    assert!(
        newest["state"] == "limit" && newest["takenUp"] == false,
        "{newest}"
    );
    let chain = server.api(&format!(
        "sessions/{}/chain",
        newest["id"].as_str().unwrap()
    ));
    let agents = Vec::from_iter(
        chain["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["agent"].clone()),
    );
    assert_eq!(agents, ["codex", "grok", "claude-code"]);
    for state in app::State::ALL {
        assert_ne!(
            server.api(&format!("sessions?state={}", state.as_str()))["page"]["total"],
            0,
            "{state:?}"
        );
    }
    let status = server.api("status");
    assert!(
        status["waiting"][0]["id"] == newest["id"] && status["running"][0].is_object(),
        "{status}"
    );
    let store = server.api("store");
    assert!(store["isDemo"] == true && store["isDefault"] == false);
    assert!(server.get("/").body.contains("Sign in with a passkey"));
    assert_eq!(std::fs::read_dir(&sandbox.home).unwrap().count(), 0);
    #[cfg(unix)]
    {
        let mut process = server.process;
        process.signal(rustix::process::Signal::INT);
        assert_eq!(
            (
                process.exit_code(),
                std::fs::read_dir(&sandbox.project).unwrap().count()
            ),
            (Some(0), 0)
        );
    }
}
