//! The whole screen, and what starts once it is in a browser.

use leptos::prelude::*;

use super::layout::App;
use super::state::{Connection, Ui};
use super::{
    Boot, browser, client, dialogs, dock, format, keyboard, menubar, navigation, photos,
    preferences, window,
};
use crate::t;

pub fn desktop(boot: Boot) -> impl IntoView {
    let ui = Ui::new(boot);
    let has_other_zone = RwSignal::new(false);
    Effect::new(move || {
        untrack(|| {
            has_other_zone.set(ui.boot.with_value(|boot| {
                format::utc_offset_minutes(ui, boot.now_millis) != boot.utc_offset_minutes
            }));
            preferences::restore(ui);
            navigation::follow_address(ui);
            keyboard::listen(ui);
            client::connect(ui);
            leptos::task::spawn_local(photos::restore(ui));
            browser::after_render(|| {
                drop(browser::find("html").map(|root| root.set_attribute("data-ready", "")))
            });
        });
    });
    // Words and times are plain text in the views, so a change of either draws it all again.
    let wording = Memo::new(move |_| {
        ui.preferences.track();
        (ui.lang(), has_other_zone.get())
    });
    move || {
        let _ = wording.get();
        untrack(|| screen(ui))
    }
}

fn screen(ui: Ui) -> AnyView {
    let windows = App::ALL.map(|app| {
        let is_open = Memo::new(move |_| ui.layout.read().depth(app).is_some());
        move || is_open.get().then(|| untrack(|| window::window(ui, app)))
    });
    let announcement = move || {
        ui.copied.get().map(
            |_| view! { <span>{ui.t("Copied to the clipboard", "클립보드에 복사했습니다")}</span> },
        )
    };
    view! {
        <div class="wallpaper"></div>
        {menubar::menubar(ui)}
        <main>
            <h1 class="unseen">"Relay"</h1>
            {windows}
            <div class="banners" role="alert">{move || banner(ui)}</div>
            <div class="toast" role="status">{announcement}</div>
        </main>
        {dock::dock(ui)}
        {dialogs::dialogs(ui)}
    }
    .into_any()
}

fn banner(ui: Ui) -> Option<impl IntoView> {
    let (text, command) = match ui.connection.get() {
        Connection::StoreUnreadable(why) => (
            t!(
                ui.lang(),
                "{why}. To find the cause, run",
                "{why}. 원인을 찾으려면 실행하세요:"
            ),
            "relay doctor",
        ),
        Connection::ServerGone => (
            t!(
                ui.lang(),
                "The server has gone. This page reconnects by itself once you run",
                "서버 연결이 끊겼습니다. 다음을 실행하면 자동으로 다시 연결됩니다:"
            ),
            "relay web",
        ),
        Connection::Live if ui.has_wasm() => return None,
        Connection::Live => (
            t!(
                ui.lang(),
                "This build shows only the list and the detail. For the whole desktop, install Relay again after running",
                "이 빌드는 목록과 상세만 보여 줍니다. 데스크톱 전체를 쓰려면 다음을 실행한 뒤 Relay를 다시 설치하세요:"
            ),
            "rustup target add wasm32-unknown-unknown",
        ),
    };
    Some(view! { <p class="banner">{text}" "<code>{command}</code></p> })
}
