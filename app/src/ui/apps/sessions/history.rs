//! Every note, newest first.

use leptos::prelude::*;

use super::{pager, prose};
use crate::Timestamp;
use crate::api::History;
use crate::session::{Update, summary_label};
use crate::ui::format;
use crate::ui::parts::{all, item, list, paragraph, span};
use crate::ui::state::Ui;

/// One stop on a timeline. `marks` stand beside its title and time.
pub fn stop(
    ui: Ui,
    class: &'static str,
    title: &str,
    at: &Timestamp,
    marks: Vec<AnyView>,
    body: AnyView,
) -> AnyView {
    let head = [span("name", title), span("", &format::moment(ui, at))];
    item(
        class,
        [paragraph("quiet", all(head.into_iter().chain(marks))), body],
    )
}

pub fn note(ui: Ui, class: &'static str, title: &str, note: &Update) -> AnyView {
    let status = note
        .status
        .map(|status| span("tag", status.label(ui.lang())));
    let body = prose(ui, summary_label(&note.summary, ui.lang()));
    stop(
        ui,
        class,
        title,
        &note.created_at,
        Vec::from_iter(status),
        body,
    )
}

pub fn history(ui: Ui, History { items, page }: &History) -> AnyView {
    let note = |it: &Update| note(ui, "", &format!("#{}", it.sequence), it);
    let has_pages = page.total > page.limit.into() || page.offset > 0;
    let pager = has_pages.then(|| pager(ui, *page, |ui, page| ui.selection.turn_notes(page)));
    all([list("timeline", items.iter().map(note))]
        .into_iter()
        .chain(pager))
}
