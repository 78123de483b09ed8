//! Every note, newest first.

use leptos::prelude::*;

use super::{pager, prose};
use crate::api::History;
use crate::session::{Update, summary_label};
use crate::ui::format;
use crate::ui::parts::{all, item, list, paragraph, span};
use crate::ui::state::Ui;
use crate::{Status, Timestamp};

/// One stop on a timeline.
pub fn stop(
    ui: Ui,
    class: &'static str,
    title: &str,
    at: &Timestamp,
    status: Option<Status>,
    text: &str,
) -> AnyView {
    let status = status.map(|status| span("tag", status.label(ui.lang())));
    let head = [span("name", title), span("", &format::moment(ui, at))]
        .into_iter()
        .chain(status);
    item(class, [paragraph("quiet", all(head)), prose(ui, text)])
}

pub fn history(ui: Ui, History { items, page }: &History) -> AnyView {
    let note = |note: &Update| {
        let (number, text) = (
            format!("#{}", note.sequence),
            summary_label(&note.summary, ui.lang()),
        );
        stop(ui, "", &number, &note.created_at, note.status, text)
    };
    let has_pages = page.total > page.limit.into() || page.offset > 0;
    let pager = has_pages.then(|| pager(ui, *page, |ui, page| ui.selection.turn_notes(page)));
    all([list("timeline", items.iter().map(note))]
        .into_iter()
        .chain(pager))
}
