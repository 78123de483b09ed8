//! The modal layer. A native `<dialog>` traps the focus and gives it back.

use leptos::prelude::*;

use super::state::{Dialog, Ui};
use super::{actions, browser, palette};

/// Closes it at once, so that the focus is back before an action moves it on.
pub fn close(ui: Ui) {
    if let Some(dialog) = browser::find("dialog") {
        wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlDialogElement>(dialog).close();
    }
    ui.dialog.set(None);
}

pub fn dialogs(ui: Ui) -> AnyView {
    let dialog = Memo::new(move |_| ui.dialog.get());
    (move || match dialog.get() {
        Some(dialog) if browser::IS_HERE => Some(untrack(|| modal(ui, dialog))),
        _ => None,
    })
    .into_any()
}

fn modal(ui: Ui, dialog: Dialog) -> AnyView {
    let node = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || {
        let _ = node.get().map(|element| element.show_modal());
        browser::focus("dialog :is(input, textarea)");
    });
    let sheet = |title: &'static str, body: AnyView| {
        let done = view! { <button class="button" on:click=move |_| close(ui)>{ui.t("Done", "닫기")}</button> };
        (
            title,
            view! { <div class="sheet"><h2>{title}</h2>{body}{done}</div> }.into_any(),
        )
    };
    let (label, content) = match dialog {
        Dialog::Palette => (ui.t("Command palette", "명령 팔레트"), palette::palette(ui)),
        Dialog::Keys => sheet(ui.t("Keyboard Shortcuts", "키보드 단축키"), keys(ui)),
        Dialog::CopyByHand(text) => {
            let title = ui.t(
                "The browser refused to copy. Press Ctrl+C or ⌘C.",
                "브라우저가 복사를 막았습니다. Ctrl+C 또는 ⌘C를 누르세요.",
            );
            let select = |event: web_sys::FocusEvent| {
                event_target::<web_sys::HtmlTextAreaElement>(&event).select()
            };
            sheet(title, view! { <textarea readonly rows="8" aria-label=title prop:value=text on:focus=select></textarea> }.into_any())
        }
    };
    view! {
        <dialog node_ref=node aria-label=label on:cancel=move |_: web_sys::Event| close(ui) on:click=move |event| if !browser::is_within(&event, "dialog > *") { close(ui) }>
            {content}
        </dialog>
    }
    .into_any()
}

fn keys(ui: Ui) -> AnyView {
    let moving = [
        ("↑ ↓ J K", ui.t("Move through the list", "목록에서 이동")),
        ("Enter", ui.t("Open the session", "세션 열기")),
        ("Esc", ui.t("Back, or close", "뒤로 또는 닫기")),
    ];
    let rows = moving
        .map(|(key, meaning)| (key, meaning.to_owned()))
        .into_iter();
    let rows = rows.chain(
        actions::all(ui)
            .into_iter()
            .filter_map(|action| Some((action.key()?, action.label(ui)))),
    );
    view! { <dl class="keys">{rows.map(|(key, meaning)| view! { <div><dt>{meaning}</dt><dd><kbd>{key}</kbd></dd></div> }).collect_view()}</dl> }.into_any()
}
