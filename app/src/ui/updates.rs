//! Learning that the store may have changed, and that the server has gone or come back.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::browser;
use super::state::{Ui, put};

const RETRY_PAUSE: i32 = 1000;
/// A state can change with no write: a session goes silent, or its transcript shows a limit.
const TICK: i32 = 10_000;

pub fn follow(ui: Ui) {
    spawn_local(listen(ui));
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
