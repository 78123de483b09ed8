use serde_json::{Value, json};

use super::client::{Server, send};
use crate::support::{Run, Sandbox, fixture_json, normalized, write_file};

const ROOT: &str = "ses_390cbd01-e64e-4bf0-ab37-f6bd10c52440";
const ROOT_AGENT_ID: &str = "01c0ffee-0001-4a5b-8c7d-000000000001";

fn recorded_store() -> (Sandbox, Server) {
    let sandbox = Sandbox::with_store("ts-relay/relay.db");
    let server = Server::start(&sandbox);
    (sandbox, server)
}

/// `actual` without the fields that `recorded` lacks, and without wording that is free to change.
fn cut_to(actual: &Value, recorded: &Value) -> Value {
    match (actual, recorded) {
        (Value::Object(actual), Value::Object(recorded)) => {
            let kept = actual.iter().filter_map(|(key, value)| {
                let recorded = recorded.get(key)?;
                let value = match key.as_str() {
                    "message" | "appVersion" => recorded.clone(),
                    _ => cut_to(value, recorded),
                };
                Some((key.clone(), value))
            });
            Value::Object(kept.collect())
        }
        (Value::Array(actual), Value::Array(recorded)) if actual.len() == recorded.len() => {
            let pairs = actual.iter().zip(recorded);
            pairs
                .map(|(actual, recorded)| cut_to(actual, recorded))
                .collect()
        }
        _ => actual.clone(),
    }
}

#[test]
fn gives_the_typescript_relays_answers() {
    let (sandbox, server) = recorded_store();
    let database = json!(sandbox.data.join("relay.db")).to_string();
    let recording = fixture_json("ts-relay/outputs.json")
        .to_string()
        .replace("\"<data-dir>/relay.db\"", &database)
        .replace("<data-dir>", &normalized(&sandbox.data))
        .replace("<port>", &server.port.to_string())
        .replace("<pid>", &server.process.0.id().to_string())
        .replace("object-src", "img-src 'self' blob:; object-src");
    let recording: Value = serde_json::from_str(&recording).unwrap();
    let entries = |object: &Value| -> Vec<(String, String)> {
        let entries = object.as_object().into_iter().flatten();
        entries
            .map(|(name, value)| (name.clone(), value.as_str().unwrap().to_owned()))
            .collect()
    };
    let cases = recording["http"].as_array().unwrap();
    assert_eq!(cases.len(), 40);
    for case in cases {
        let [method, path] = ["method", "path"].map(|key| case[key].as_str().unwrap());
        let mut head = format!("{method} {path} HTTP/1.1");
        if case["requestHeaders"]["Host"].is_null() {
            head += &format!("\r\nHost: 127.0.0.1:{}", server.port);
        }
        for (name, value) in entries(&case["requestHeaders"]) {
            head += &format!("\r\n{name}: {value}");
        }
        let answer = send(server.port, &head);
        assert_eq!(answer.status, case["status"], "{head}");
        assert_eq!(
            cut_to(&answer.json(), &case["body"]),
            case["body"],
            "{head}"
        );
        for (name, value) in [&recording["commonHeaders"], &case["extraHeaders"]]
            .map(entries)
            .concat()
        {
            assert_eq!(answer.headers.get(&name), Some(&value), "{head}");
        }
    }
}

#[test]
fn guards_every_kind_of_route() {
    let (_sandbox, server) = recorded_store();
    let port = server.port;
    let host = format!("Host: 127.0.0.1:{port}");
    for path in [
        "/",
        "/sessions/x",
        "/api/v1/events",
        "/api/v1/filters",
        "/nothing",
    ] {
        for headers in [
            "Accept: */*".to_owned(),
            format!("{host}\r\nHost: example.test"),
            format!("Host: localhost.example.test:{port}"),
            format!("Host: 127.0.0.1:{}", port + 1),
            format!("{host}\r\nOrigin: https://127.0.0.1:{port}"),
            format!("{host}\r\nSec-Fetch-Site: cross-site"),
        ] {
            let answer = send(port, &format!("GET {path} HTTP/1.1\r\n{headers}"));
            answer.assert_error(403, "FORBIDDEN");
            assert!(
                !answer
                    .headers
                    .keys()
                    .any(|name| name.starts_with("access-control"))
            );
        }
        send(port, &format!("PUT {path} HTTP/1.1\r\n{host}"))
            .assert_error(405, "METHOD_NOT_ALLOWED");
    }
}

#[test]
fn refuses_bad_urls() {
    let (_sandbox, server) = recorded_store();
    for path in [
        "sessions?q",
        "sessions?q=%zz",
        "sessions?q=%FF",
        "sessions?q=a%00",
        "sessions?pinned=1",
        "sessions?state=asleep",
        "sessions?status=",
        "sessions?project=shop",
        "sessions/%zz",
        "sessions/x%/chain",
        "sessions/x/chain?limit=1",
        "sessions/x/handoff?lang=fr",
        "sessions/x/handoff?shell=cmd",
        "search",
        "search?q=+",
        "filters?q=a",
        "events?since=1",
        "status?all=true",
        "week?limit=1",
        "store?q=a",
        "sessions?waiting=no",
        "sessions?since=soon",
        "sessions/x/story?limit=1",
        &format!("search?q={}", "a".repeat(4001)),
    ] {
        server
            .get(&format!("/api/v1/{path}"))
            .assert_error(400, "INVALID_ARGUMENT");
    }
    for path in ["health/", "sessions/x/", "sessions/x/chain/", "events/"] {
        server
            .get(&format!("/api/v1/{path}"))
            .assert_error(404, "NOT_FOUND");
    }
    for path in [
        "x/chain",
        "x/handoff",
        "x/children",
        "x/story",
        "x/family",
        "x/continuation",
        "%27%20OR%201=1--",
    ] {
        server
            .get(&format!("/api/v1/sessions/{path}"))
            .assert_error(404, "SESSION_NOT_FOUND");
    }
}

#[test]
fn lists_and_searches_as_the_cli_does() {
    let (sandbox, server) = recorded_store();
    sandbox.json(&["pin", ROOT_AGENT_ID]);
    sandbox.json(&[
        "update",
        "--session-id",
        ROOT_AGENT_ID,
        "--status",
        "blocked",
    ]);
    let all = server.api("sessions")["page"]["total"].as_u64().unwrap();
    for (path, command) in [
        ("sessions?pinned=true", "list --pinned"),
        ("sessions?status=blocked", "list --status blocked"),
        ("sessions?state=ended", "list --state ended"),
        (
            "sessions?project=C:/workspace/shop-web",
            "list --project C:/workspace/shop-web",
        ),
        (
            "sessions?cwd=C:%5Cworkspace%5Cshop-web",
            "list --cwd C:/workspace/shop-web",
        ),
        ("search?q=cookie+SAFARI", "search cookie SAFARI"),
        (
            "search?q=%EC%88%98%EC%A0%95&agent=grok",
            "search 수정 --agent grok",
        ),
    ] {
        let body = server.api(path);
        assert_eq!(body, sandbox.json(&command.split(' ').collect::<Vec<_>>()));
        assert!(
            (1..all).contains(&body["page"]["total"].as_u64().unwrap()),
            "{path}"
        );
    }
    assert_eq!(
        server.api("sessions?pinned=false")["page"]["total"],
        all - 1
    );
}

#[test]
fn each_filter_value_finds_as_many_sessions_as_it_says() {
    let (_sandbox, server) = recorded_store();
    let filters = server.api("filters");
    for name in ["provider", "agent", "project"] {
        let values = filters[format!("{name}s")].as_array().unwrap();
        assert!(values.len() > 2);
        for facet in values {
            let bytes = facet["value"].as_str().unwrap().bytes();
            let value: String = bytes.map(|byte| format!("%{byte:02X}")).collect();
            let list = server.api(&format!("sessions?{name}={value}"));
            assert_eq!(list["page"]["total"], facet["count"], "{facet}");
        }
    }
}

#[test]
fn gives_the_chain() {
    let (sandbox, server) = recorded_store();
    let items = sandbox.json(&["chain", ROOT_AGENT_ID])["items"].take();
    assert!(items.as_array().unwrap().len() > 3);
    assert_eq!(
        server.api(&format!("sessions/{ROOT}/chain")),
        json!({ "schemaVersion": 1, "sessionId": ROOT, "items": items, "truncated": false })
    );
}

#[test]
fn gives_the_handoff_in_the_language_and_shell_asked_for() {
    let sandbox = Sandbox::new();
    let id = sandbox.record("it's-1", "Cart totals are fixed")["id"].take();
    let server = Server::start(&sandbox);
    let handoff = |query: &str| {
        let body = server.api(&format!(
            "sessions/{}/handoff?{query}",
            id.as_str().unwrap()
        ));
        assert_eq!(body["sessionId"], id);
        body["markdown"].as_str().unwrap().to_owned()
    };
    let (english, korean) = (handoff("shell=bash"), handoff("lang=ko&shell=powershell"));
    let has_hangul = |text: &str| text.contains(|letter| ('가'..='힣').contains(&letter));
    assert!(english.contains("Cart totals are fixed") && korean.contains("Cart totals are fixed"));
    assert!(english.contains(r#"'it'"'"'s-1'"#), "{english}");
    assert!(
        korean.contains("'it''s-1'") && has_hangul(&korean),
        "{korean}"
    );
    assert_eq!(handoff("lang=en&shell=bash"), english);
}

/// A Claude Code session that edits a file and then stops at its limit. Returns its Relay ID.
fn hit_limit(sandbox: &Sandbox, id: &str, prompt: &str) -> String {
    sandbox.prompt("claude", id, prompt);
    let edit = json!({ "tool_name": "Edit", "tool_input": { "file_path": "cart.ts" } });
    sandbox.hook("claude", id, "PostToolUse", edit);
    sandbox.hook(
        "claude",
        id,
        "StopFailure",
        json!({ "error": "rate_limit" }),
    );
    sandbox.session(id)["id"].as_str().unwrap().to_owned()
}

fn take_up(sandbox: &Sandbox, parent: &str, id: &str) -> String {
    let identity = [
        "--provider=openai",
        "--agent=codex",
        "--summary=Taken up",
        "--session-id",
        id,
    ];
    let body = sandbox.json(&[&["continue", parent], &identity[..]].concat());
    body["session"]["id"].as_str().unwrap().to_owned()
}

#[test]
fn gives_the_status_and_the_story_as_the_cli_does() {
    let sandbox = Sandbox::new();
    let id = hit_limit(&sandbox, "a", "Add a cart");
    let server = Server::start(&sandbox);
    let status = server.api("status");
    assert_eq!(status, sandbox.json(&["status", "--all"]));
    assert_eq!(status["waiting"][0]["id"], id);
    assert_eq!(status["agents"][0]["atLimit"], true);
    let items = sandbox.json(&["show", "a", "--story"])["story"].take();
    assert_eq!(items[0]["text"], "Add a cart");
    assert_eq!(
        server.api(&format!("sessions/{id}/story")),
        json!({ "schemaVersion": 1, "sessionId": id, "items": items })
    );
}

#[test]
fn the_story_has_the_commits_that_were_made_meanwhile() {
    let sandbox = Sandbox::new();
    let git = |args: &[&str]| {
        let author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let run = Run::of(sandbox.program("git").args(author).args(args));
        assert_eq!(run.status, 0, "{run:?}");
    };
    git(&["init"]);
    git(&["commit", "--allow-empty", "-m", "Before the session"]);
    sandbox.prompt("claude", "a", "Add a cart");
    git(&["commit", "--allow-empty", "-m", "Add the cart's table"]);
    let id = hit_limit(&sandbox, "a", "Now show its total");
    let story = Server::start(&sandbox).api(&format!("sessions/{id}/story"));
    let entries = story["items"].as_array().unwrap().iter();
    let commits = Vec::from_iter(entries.filter(|entry| entry["kind"] == "commit"));
    assert!(
        matches!(commits[..], [only] if only["text"].as_str().unwrap().ends_with(" Add the cart's table")),
        "{story}"
    );
}

#[test]
fn follows_work_from_its_limit_to_its_takers() {
    let sandbox = Sandbox::new();
    let first = hit_limit(&sandbox, "a", "Add a cart");
    let server = Server::start(&sandbox);
    let is_next = || server.api(&format!("sessions/{first}/continuation"))["isNext"].take();
    let waiting = || server.api("sessions?state=limit&waiting=true")["page"]["total"].take();
    assert_eq!((is_next(), waiting()), (json!(true), json!(1)));

    let [second, third, sibling] =
        [("a", "b"), ("b", "c"), ("a", "d")].map(|(parent, id)| take_up(&sandbox, parent, id));
    assert_eq!((is_next(), waiting()), (json!(false), json!(0)));
    let each = |list: &Value, pointer: &str| {
        Value::from_iter(
            list.as_array()
                .unwrap()
                .iter()
                .map(|item| item.pointer(pointer).cloned()),
        )
    };
    let family = server.api(&format!("sessions/{third}/family"))["items"].take();
    assert_eq!(
        each(&family, "/session/id"),
        json!([first, second, third, sibling])
    );
    assert_eq!(
        each(&family, "/lastRequest"),
        json!(["Add a cart", null, null, null])
    );
    let week = server.api("week");
    assert_eq!(each(&week["limits"], "/sessionId"), json!([first]));
    assert_eq!(
        each(&week["handovers"], "/from"),
        json!([first, second, first])
    );
    assert_eq!(
        each(&week["handovers"], "/to"),
        json!([second, third, sibling])
    );
}

#[test]
fn an_error_is_in_the_language_that_the_request_prefers() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let port = server.port;
    let message = |path: &str, languages: &str| {
        let head = format!(
            "GET /api/v1/{path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAccept-Language: {languages}"
        );
        send(port, &head).json()["error"]["message"].take()
    };
    assert_eq!(
        message("sessions/x", "fr, ko-KR;q=0.8, en;q=0.5"),
        "ID가 x인 세션이 없습니다"
    );
    assert_eq!(message("sessions/x", "*"), "No session has the ID x");
    assert_eq!(message("nothing", "ko"), "요청한 경로가 없습니다");
}

#[test]
fn a_missing_store_is_empty_and_a_damaged_one_is_503() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    assert_eq!(server.api("sessions")["items"], json!([]));
    assert!(!sandbox.data.exists());
    let garbage = "not a database".repeat(100);
    write_file(&sandbox.data.join("relay.db"), &garbage);
    for path in ["/api/v1/health", "/api/v1/sessions"] {
        server.get(path).assert_error(503, "STORAGE_ERROR");
    }
    let start = sandbox.run(&["web", "--port", &server.port.to_string()]);
    assert!(start.stderr.starts_with("STORAGE_ERROR"), "{start:?}");
    assert_eq!(
        std::fs::read_to_string(sandbox.data.join("relay.db")).unwrap(),
        garbage
    );
}
