//! The modal layer. A native `<dialog>` traps the focus and gives it back.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlTextAreaElement};

use super::palette::Palette;
use super::parts::{drawn, facts, maybe};
use super::state::{Dialog, Ui};
use super::{actions, browser, focus};

#[component]
pub fn Dialogs() -> AnyView {
    let ui = Ui::get();
    let dialog = Memo::new(move |_| ui.dialog.get());
    maybe(move || {
        let dialog = dialog.get().filter(|_| browser::IS_HERE)?;
        Some(untrack(|| modal(ui, dialog)))
    })
}

fn modal(ui: Ui, dialog: Dialog) -> AnyView {
    // At once, so that the focus is back before an action moves it on.
    let close = move || {
        if let Some(dialog) = browser::find("dialog") {
            dialog.unchecked_into::<HtmlDialogElement>().close();
        }
        ui.dialog.set(None);
        focus::front_if_lost(ui);
    };
    let (node, shown) = (NodeRef::<leptos::html::Dialog>::new(), dialog.clone());
    Effect::new(move || {
        let _ = node.get().map(|element| element.show_modal());
        browser::focus("dialog :is(input, textarea)");
        // Its button has taken the focus, at the very end.
        ["dialog", ".sheet"]
            .into_iter()
            .for_each(|it| browser::scroll_to(it, 0));
        // Leptos would set a `prop:value` later than this, which undoes the selection.
        if let (Dialog::CopyByHand(text), Some(field)) = (&shown, browser::find("dialog textarea"))
        {
            let field: HtmlTextAreaElement = field.unchecked_into();
            field.set_value(text);
            field.select();
        }
    });
    let (en, ko) = match dialog {
        Dialog::Palette => ("Command palette", "명령 팔레트"),
        Dialog::Keys => ("Keyboard Shortcuts", "키보드 단축키"),
        Dialog::CopyByHand(_) => (
            "The browser refused to copy. Press Ctrl+C or ⌘C.",
            "브라우저가 복사를 막았습니다. Ctrl+C 또는 ⌘C를 누르세요.",
        ),
    };
    let label = ui.say(en, ko);
    let sheet = |body: AnyView| {
        let done = view! { <button class="button" on:click=move |_| close()>{ui.say("Done", "닫기")}</button> };
        view! { <div class="sheet"><h2>{label}</h2>{body}{done}</div> }.into_any()
    };
    let content = match dialog {
        Dialog::Palette => view! { <Palette close=Callback::new(move |()| close()) /> }.into_any(),
        Dialog::Keys => sheet(drawn(move || keys(ui))),
        Dialog::CopyByHand(_) => {
            sheet(view! { <textarea readonly rows="8" aria-label=label></textarea> }.into_any())
        }
    };
    view! {
        <dialog node_ref=node aria-label=label on:cancel=move |_: web_sys::Event| close() on:click=move |event| if !browser::is_within(&event, "dialog > *") { close() }>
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
    let moving = moving.map(|(key, meaning)| (key, meaning.to_owned()));
    let acting = actions::all(ui)
        .into_iter()
        .filter_map(|action| Some((action.key()?, action.label(ui))));
    let row =
        |(key, meaning): (&'static str, String)| (meaning, view! { <kbd>{key}</kbd> }.into_any());
    facts("keys", moving.into_iter().chain(acting).map(row).collect())
}
