//! The page and its static files.

use super::client::Server;
use crate::support::Sandbox;

#[test]
fn the_page_holds_its_sessions_and_allows_only_its_own_scripts() {
    let sandbox = Sandbox::new();
    let older = sandbox.record("a", "The <older> note");
    sandbox.json(&["update", "--session-id=a", "--summary=Replaced"]);
    sandbox.record("b", "The newer note");
    let server = Server::start(&sandbox);
    let page = server.get(&format!("/sessions/{}", older["id"].as_str().unwrap()));
    assert!(
        page.body.contains("The newer note")
            && page.body.contains("Replaced")
            && !page.body.contains("<older>")
    );
    let policy = &page.headers["content-security-policy"];
    let nonce = policy
        .split("'nonce-")
        .nth(1)
        .unwrap()
        .split('\'')
        .next()
        .unwrap();
    assert!(
        page.body.contains(nonce)
            && !policy.contains("unsafe-inline")
            && !policy.contains("'unsafe-eval")
    );
    assert_ne!(&server.get("/").headers["content-security-policy"], policy);
    assert_eq!(page.headers["cache-control"], "no-store");
    // A build has either the bundle or the line on how to get it.
    assert_ne!(
        page.body.contains("app_bg.wasm"),
        page.body.contains("rustup target add")
    );

    let hash = page
        .body
        .split("/assets/")
        .nth(1)
        .unwrap()
        .split(['/', '&'])
        .next()
        .unwrap();
    let sheet = server.get(&format!("/assets/{hash}/app.css"));
    assert!(sheet.body.contains(".dock") && sheet.headers["cache-control"].contains("immutable"));
    for path in [
        format!("/assets/{hash}/../../relay.db"),
        "/assets/0/app.css".to_owned(),
    ] {
        server.get(&path).assert_error(404, "NOT_FOUND");
    }
}

#[test]
fn an_untidy_address_is_sent_on_to_the_one_that_it_means() {
    let sandbox = Sandbox::new();
    let id = sandbox.record("a b", "A note")["id"].take();
    let path = format!("/sessions/{}", id.as_str().unwrap());
    sandbox.record("twice", "One");
    sandbox.json(&[
        "record",
        "--provider=p",
        "--agent=a",
        "--session-id=twice",
        "--summary=Another",
    ]);
    let server = Server::start(&sandbox);
    for (asked, meant) in [
        ("/sessions/".to_owned(), "/sessions".to_owned()),
        (format!("{path}/?tab=story"), format!("{path}?tab=story")),
        (
            "/sessions/a%20b?q=note".to_owned(),
            format!("{path}?q=note"),
        ),
        ("/sessions/twice".to_owned(), "/sessions?q=twice".to_owned()),
        (
            "/sessions?project=relative".to_owned(),
            "/sessions".to_owned(),
        ),
    ] {
        let answer = server.get(&asked);
        assert_eq!((answer.status, &answer.headers["location"]), (307, &meant));
        assert_eq!(server.get(&meant).status, 200);
    }
}

#[test]
fn every_agent_has_its_colours() {
    let sandbox = Sandbox::new();
    let sheet = Server::start(&sandbox).get("/agents.css").body;
    for agent in &app::AGENTS {
        let rule = format!(
            "[data-agent=\"{}\"] {{ --agent: {};",
            agent.alias, agent.colours.on_dark
        );
        assert!(sheet.contains(&rule), "{sheet}");
    }
}
