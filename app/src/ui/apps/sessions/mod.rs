//! The Sessions app: filters, the list, and Today or a detail, which fold as the window narrows.

mod detail;
mod filters;
mod handoff;
mod history;
mod links;
mod list;
mod overview;
mod rules;
mod story;
mod today;
mod week;

use leptos::prelude::*;

use self::detail::Detail;
use self::filters::Sidebar;
use self::list::SessionList;
use crate::api::Page;
use crate::t;
use crate::ui::address::Pane;
use crate::ui::icons::{Icon, icon};
use crate::ui::parts::{all, blank, code, live, marked, paragraph, span};
use crate::ui::remote::Failure;
use crate::ui::state::Ui;

/// The button that shows the sidebar where there is no room for it.
const FILTERS_BUTTON: &str = "show-filters";

#[component]
pub fn Sessions() -> AnyView {
    let ui = Ui::get();
    let class = live(move || match (ui.selection.pane.get(), ui.popover.get()) {
        (Pane::List, Some(FILTERS_BUTTON)) => "sessions filtering",
        (Pane::List, _) => "sessions",
        (_, Some(FILTERS_BUTTON)) => "sessions opened filtering",
        _ => "sessions opened",
    });
    view! { <div class=class><Sidebar /><div class="pane"><SessionList /><Detail /></div></div> }
        .into_any()
}

/// Where a page lies in its list, with the buttons that turn it.
fn pager(
    ui: Ui,
    Page {
        limit,
        offset,
        total,
    }: Page,
    turn_to: fn(Ui, u32),
) -> AnyView {
    let (first, last) = (offset + 1, total.min(offset + u64::from(limit)));
    let number = (offset / u64::from(limit.max(1))) as u32;
    let button = |label: &'static str, glyph: Icon, target: Option<u32>| {
        let turn = move |_| target.into_iter().for_each(|page| turn_to(ui, page));
        view! { <button class="bare" aria-label=label disabled=target.is_none() on:click=turn>{icon(glyph)}</button> }.into_any()
    };
    let content = all([
        span(
            "grow",
            &t!(
                ui.lang(),
                "{first}–{last} of {total}",
                "{total}개 중 {first}–{last}"
            ),
        ),
        button(ui.t("Newer", "이전 쪽"), Icon::Back, number.checked_sub(1)),
        button(
            ui.t("Older", "다음 쪽"),
            Icon::Chevron,
            (last < total).then_some(number + 1),
        ),
    ]);
    view! { <div class="pager" hidden={first > last}>{content}</div> }.into_any()
}

/// Stored text, with the search's words marked.
fn prose(ui: Ui, text: &str) -> AnyView {
    paragraph("prose", marked(text, &ui.selection.query.read().words))
}

/// In the place of what has not come.
fn unread(ui: Ui, failure: Option<Failure>) -> AnyView {
    let why = match failure {
        None | Some(Failure::NotFound) => {
            return paragraph("loading", ui.t("Loading…", "불러오는 중…"));
        }
        Some(Failure::StoreUnreadable(why)) => why,
        Some(Failure::ServerGone) => t!(
            ui.lang(),
            "The server did not answer. The page will try again.",
            "서버가 응답하지 않았습니다. 잠시 뒤 다시 시도합니다."
        ),
    };
    blank(
        ui.t("This could not be read", "읽지 못했습니다"),
        &why,
        None,
    )
}

fn no_sessions_yet(ui: Ui) -> AnyView {
    let store = ui.data_dir_flag();
    blank(
        ui.t("No sessions yet", "아직 세션이 없습니다"),
        ui.t("Connect your agents and add your earlier work. New sessions then appear here as they happen.", "에이전트를 연결하고 이전 작업을 가져오세요. 그 뒤로는 새 세션이 바로 여기에 나타납니다."),
        Some(all(["install", "scan"].map(|verb| code(&format!("relay {verb}{store}"))))),
    )
}
