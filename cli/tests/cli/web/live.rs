//! The server while others write.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use super::client::Server;
use crate::support::Sandbox;

#[test]
fn every_listener_hears_of_the_first_write_and_of_later_ones() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let mut listeners = [server.listen(), server.listen()];
    for listener in &mut listeners {
        let opening = listener.next();
        assert!(
            opening.contains("content-type: text/event-stream"),
            "{opening}"
        );
        assert!(opening.contains("relay-pid: "), "{opening}");
    }
    for count in 1..=3 {
        sandbox.record(&format!("session-{count}"), "Started");
        for listener in &mut listeners {
            assert!(listener.next().contains("data: {}"));
        }
        assert_eq!(server.api("sessions")["page"]["total"], count);
    }
}

#[test]
fn a_restored_store_is_served_at_once() {
    let sandbox = Sandbox::new();
    sandbox.record("first", "Started");
    sandbox.json(&["backup", "one.db"]);
    sandbox.record("second", "Started");
    let server = Server::start(&sandbox);
    let mut listener = server.listen();
    listener.next();
    assert_eq!(server.api("sessions")["page"]["total"], 2);
    sandbox.json(&["restore", "one.db", "--yes"]);
    assert_eq!(server.api("sessions")["page"]["total"], 1);
    listener.next();
}

/// Windows lets nobody move or delete a file that the change stream has open.
#[cfg(unix)]
#[test]
fn a_store_that_is_replaced_or_deleted_is_noticed_at_once() {
    let (sandbox, other) = (Sandbox::new(), Sandbox::new());
    sandbox.record("ours", "Started");
    other.record("theirs", "Started");
    let server = Server::start(&sandbox);
    let expect_after = |change: &dyn Fn(), id: Option<&str>| {
        let mut listener = server.listen();
        listener.next();
        server.api("sessions");
        change();
        assert_eq!(
            server.api("sessions")["items"][0]["providerSessionId"].as_str(),
            id
        );
        listener.next();
    };
    let remove = || std::fs::remove_dir_all(&sandbox.data).unwrap();
    let swap = || {
        std::fs::rename(&sandbox.data, sandbox.root.join("before")).unwrap();
        std::fs::rename(&other.data, &sandbox.data).unwrap();
    };
    expect_after(&swap, Some("theirs"));
    expect_after(&remove, None);
    expect_after(
        &|| drop(sandbox.record("afresh", "Started")),
        Some("afresh"),
    );
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_cleanly_with_a_stream_open() {
    use rustix::process::Signal;
    let sandbox = Sandbox::new();
    for signal in [Signal::INT, Signal::TERM] {
        let mut server = Server::start(&sandbox);
        let mut listener = server.listen();
        listener.next();
        server.process.signal(signal);
        assert_eq!(server.process.exit_code(), Some(0));
    }
}

#[test]
fn answers_every_request_while_hooks_write_and_none_of_their_events_is_lost() {
    const WRITERS: u64 = 3;
    const SESSIONS_EACH: u64 = 8;
    let sandbox = &Sandbox::new();
    let first = sandbox.record("first", "Started")["id"].take();
    let handoff = format!("sessions/{}/handoff", first.as_str().unwrap());
    let server = Server::start(sandbox);
    let _listeners = [(); 8].map(|()| server.listen());
    let written = AtomicBool::new(false);
    let read = || {
        let mut seen = 0;
        while !written.load(Ordering::Relaxed) {
            let list = server.api("sessions?limit=100");
            let total = list["page"]["total"].as_u64().unwrap();
            assert_eq!(list["items"].as_array().unwrap().len() as u64, total);
            assert!(total >= seen);
            seen = total;
            for path in ["search?q=cart", "filters", &handoff] {
                server.api(path);
            }
        }
    };
    let write = |writer: u64| {
        for number in 0..SESSIONS_EACH {
            let id = format!("session-{writer}-{number}");
            sandbox.hook(
                "claude",
                &id,
                "SessionStart",
                json!({ "source": "startup" }),
            );
            let prompt = json!({ "prompt": "Round the cart total to whole cents" });
            sandbox.hook("claude", &id, "UserPromptSubmit", prompt);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(read);
        }
        let writers: Vec<_> = (0..WRITERS)
            .map(|writer| scope.spawn(move || write(writer)))
            .collect();
        let failed = writers
            .into_iter()
            .filter_map(|writer| writer.join().err())
            .count();
        written.store(true, Ordering::Relaxed);
        assert_eq!(failed, 0);
    });
    // An event that lost the lock waits for the next write.
    sandbox.record("last", "Finished");
    assert_eq!(
        server.api("search?q=cart")["page"]["total"],
        WRITERS * SESSIONS_EACH
    );
}
