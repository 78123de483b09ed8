//! The whole screen, and what starts once it is in a browser.

use leptos::prelude::*;

use super::dialogs::Dialogs;
use super::dock::Dock;
use super::layout::App;
use super::menubar::Menubar;
use super::parts::{all, code, maybe, paragraph, span};
use super::remote::Failure;
use super::state::{Notice, Ui};
use super::window::Window;
use super::{FirstPaint, appearance, browser, copy, keyboard, navigation, updates};
use crate::t;

#[component]
pub fn Desktop(boot: FirstPaint) -> AnyView {
    let ui = Ui::new(boot);
    provide_context(ui);
    Effect::new(move || untrack(|| start(ui)));
    let windows = App::ALL.map(|app| {
        let is_open = Memo::new(move |_| ui.layout.read().depth(app).is_some());
        maybe(move || is_open.get().then(|| view! { <Window app /> }.into_any()))
    });
    let toast = maybe(move || {
        Some(match ui.notice.get()? {
            Notice::Copied(_) => span(
                "",
                ui.t("Copied to the clipboard", "클립보드에 복사했습니다"),
            ),
            Notice::Refused(why) => span("limit", &why),
        })
    });
    // The Dock comes before the windows, so that Tab reaches it without passing through them.
    view! {
        <div class="wallpaper"></div>
        <Menubar />
        <Dock />
        <main>
            <h1 class="unseen">"Relay"</h1>
            {all(windows)}
            <div class="banners" role="alert">{maybe(move || banner(ui))}</div>
            <div class="toast" role="status">{toast}</div>
        </main>
        <Dialogs />
    }
    .into_any()
}

fn start(ui: Ui) {
    ui.is_hydrated.set(true);
    appearance::restore(ui);
    navigation::follow(ui);
    keyboard::listen(ui);
    updates::follow(ui);
    copy::follow_handoff(ui);
    browser::after_render(|| {
        drop(browser::find("html").map(|root| root.set_attribute("data-ready", "")))
    });
}

fn banner(ui: Ui) -> Option<AnyView> {
    let (lang, store) = (ui.lang(), ui.data_dir_flag());
    let (text, command) = match ui.trouble() {
        Some(Failure::StoreUnreadable(why)) => (
            t!(
                lang,
                "{why}. To find the cause, run ",
                "{why}. 원인을 찾으려면 실행하세요: "
            ),
            format!("relay doctor{store}"),
        ),
        Some(_) => {
            let port = ui.boot.read_value().port;
            (
                t!(
                    lang,
                    "The server has gone, or is suspended. This page reconnects once you resume it with fg, or run ",
                    "서버가 종료되었거나 일시 정지되었습니다. fg로 재개하거나 다음을 실행하면 다시 연결됩니다: "
                ),
                match ui.store.get().is_some_and(|store| store.is_demo) {
                    true => format!("relay demo --port {port} --no-open"),
                    false => format!("relay web --port {port}{store}"),
                },
            )
        }
        None if ui.has_wasm() => return None,
        None => (
            t!(
                lang,
                "This build shows only the list and the detail. For the whole desktop, install Relay again after running ",
                "이 빌드는 목록과 상세만 보여 줍니다. 데스크톱 전체를 쓰려면 다음을 실행한 뒤 Relay를 다시 설치하세요: "
            ),
            "rustup target add wasm32-unknown-unknown".to_owned(),
        ),
    };
    Some(paragraph("banner", all([span("", &text), code(&command)])))
}
