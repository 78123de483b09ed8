//! Learning that the store may have changed, and that the server has gone or come back.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::browser;
use super::remote::fetch_text;
use super::state::{Ui, put};

const RETRY_PAUSE: i32 = 1000;
/// A state can change with no write: a session goes silent, or its transcript shows a limit.
const TICK: i32 = 10_000;
const PATIENCE: i32 = 4000;

pub fn follow(ui: Ui) {
    spawn_local(listen(ui));
    spawn_local(keep_asking(ui));
    spawn_local(async move {
        loop {
            ui.now_millis.set(js_sys::Date::now() as i64);
            browser::pause(TICK).await;
            if !document().hidden() && ui.is_connected.get_untracked() {
                *ui.server.revision.write() += 1;
            }
        }
    });
}

/// A suspended server keeps its connections open, so only its silence tells.
async fn keep_asking(ui: Ui) {
    let answers = StoredValue::new(0_u32);
    loop {
        browser::pause(TICK / 2).await;
        if document().hidden() || !ui.is_connected.get_untracked() {
            continue;
        }
        let before = answers.get_value();
        spawn_local(async move {
            browser::pause(PATIENCE).await;
            if answers.get_value() == before {
                put(ui.is_connected, false);
            }
        });
        if fetch_text("store", ui.server.lang.get_untracked())
            .await
            .is_ok()
        {
            put(ui.is_connected, true);
        }
        *answers.write_value() += 1;
    }
}

/// Browsers allow six connections to a server, so a hidden tab gives its stream up.
async fn listen(ui: Ui) {
    loop {
        let Ok(stream) = web_sys::EventSource::new("/api/v1/events") else {
            return;
        };
        // The first event comes at once, which covers whatever was missed.
        browser::listen(&stream, "change", move |_| {
            put(ui.is_connected, true);
            *ui.server.revision.write() += 1;
        });
        let ended = js_sys::Promise::new(&mut |done, _| {
            stream.set_onerror(Some(&done));
            document().set_onvisibilitychange(Some(&done));
        });
        let event = JsFuture::from(ended).await;
        stream.close();
        if event.is_ok_and(|event| event.unchecked_into::<web_sys::Event>().type_() == "error") {
            put(ui.is_connected, false);
            browser::pause(RETRY_PAUSE).await;
        }
        if document().hidden() {
            let _ = JsFuture::from(js_sys::Promise::new(&mut |done, _| {
                document().set_onvisibilitychange(Some(&done))
            }))
            .await;
        }
    }
}
