//! Every note, newest first.

use leptos::prelude::*;

use super::overview::prose;
use super::pager;
use crate::api::History;
use crate::session::{Update, summary_label};
use crate::ui::format;
use crate::ui::state::Ui;

pub fn history(ui: Ui, History { items, page }: &History) -> AnyView {
    let entry = |update: &Update| {
        view! {
            <li>
                <p class="quiet">
                    <strong>{format!("#{}", update.sequence)}</strong>
                    <time>{format::moment(ui, &update.created_at)}</time>
                    {update.status.map(|status| view! { <span class="tag">{status.label(ui.lang())}</span> })}
                </p>
                {prose(summary_label(&update.summary, ui.lang()))}
            </li>
        }
    };
    view! {
        <ol class="timeline">{items.iter().map(entry).collect_view()}</ol>
        {(page.total > page.limit.into()).then(|| pager(ui, *page, |ui, offset| ui.history_offset.set(offset)))}
    }
    .into_any()
}
