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
