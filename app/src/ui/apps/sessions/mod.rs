//! The Sessions app: filters, the list and the detail, which fold as the window narrows.

mod detail;
mod filters;
mod history;
mod links;
mod list;
mod overview;

use leptos::prelude::*;

use crate::api::Page;
use crate::t;
use crate::ui::icons::{Icon, icon};
use crate::ui::state::Ui;

pub fn sessions(ui: Ui) -> AnyView {
    let shows_filters = RwSignal::new(false);
    view! {
        <div class="sessions" class:opened=move || ui.is_opened.get() class:filtering=move || shows_filters.get()>
            {filters::sidebar(ui)}
            <div class="pane">{list::list(ui, shows_filters)}{detail::detail(ui)}</div>
        </div>
    }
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
    turn_to: fn(Ui, u64),
) -> AnyView {
    let (first, last) = (offset + 1, total.min(offset + u64::from(limit)));
    let button = |label: &'static str, glyph: Icon, target: Option<u64>| {
        let turn = move |_| target.into_iter().for_each(|offset| turn_to(ui, offset));
        view! { <button class="bare" aria-label=label disabled=target.is_none() on:click=turn>{icon(glyph)}</button> }
    };
    view! {
        <div class="pager" hidden=total == 0>
            <span class="grow">{t!(ui.lang(), "{first}–{last} of {total}", "{total}개 중 {first}–{last}")}</span>
            {button(ui.t("Newer", "이전 쪽"), Icon::Back, (offset > 0).then(|| offset.saturating_sub(limit.into())))}
            {button(ui.t("Older", "다음 쪽"), Icon::Chevron, (last < total).then_some(last))}
        </div>
    }
    .into_any()
}

/// A sentence where there is nothing to show, and the way on.
fn blank(title: &'static str, advice: &'static str, next: impl IntoAny) -> AnyView {
    view! { <div class="blank"><strong>{title}</strong><p>{advice}</p>{next.into_any()}</div> }
        .into_any()
}
