//! What was said and done, in order, beside the handoff that is made from it.

use leptos::prelude::*;

use super::history::stop;
use super::unread;
use crate::session::{AUTOMATIC_SUMMARY, Update};
use crate::story::{Entry, EntryKind, Speaker};
use crate::ui::browser;
use crate::ui::parts::{blank, block, code, drawn, list, paragraph, section};
use crate::ui::state::Ui;

pub fn story(ui: Ui) -> AnyView {
    let selection = ui.selection;
    // Once for each session and search, and not for a write.
    let shown = Memo::new(move |_| selection.story.get().map(|_| selection.url()));
    Effect::new(move || {
        shown.track();
        browser::after_render(|| browser::reveal(".story mark"));
    });
    let preview = drawn(move || match selection.handoff.get() {
        Some(handoff) => paragraph("preview", code(&handoff.markdown)),
        None => unread(ui, selection.handoff.failure()),
    });
    block(
        "story",
        [
            section(ui, "What happened", "있었던 일", drawn(move || events(ui))),
            section(
                ui,
                "What the next agent gets",
                "다음 에이전트가 받을 내용",
                preview,
            ),
        ],
    )
}

fn events(ui: Ui) -> AnyView {
    let Some(story) = ui.selection.story.get() else {
        return unread(ui, ui.selection.story.failure());
    };
    let notes = ui
        .selection
        .story_notes
        .get()
        .or_else(|| ui.selection.history.get());
    let notes = notes.iter().flat_map(|notes| notes.items.iter().rev());
    let mut notes = notes
        .filter(|note| note.summary != AUTOMATIC_SUMMARY)
        .peekable();
    let note = |note: &Update| {
        stop(
            ui,
            "note",
            ui.t("Note", "메모"),
            &note.created_at,
            note.status,
            &note.summary,
        )
    };
    let mut stops = Vec::new();
    for entry in &story.items {
        while let Some(earlier) = notes.next_if(|note| note.created_at < entry.at) {
            stops.push(note(earlier));
        }
        stops.push(stop(
            ui,
            class_of(entry),
            entry.kind.label(ui.lang()),
            &entry.at,
            None,
            &entry.text,
        ));
    }
    stops.extend(notes.map(note));
    if stops.is_empty() {
        let advice = ui.t(
            "Requests and answers appear here as hooks see them.",
            "훅이 본 요청과 답변이 여기에 나타납니다.",
        );
        return blank(ui.t("No story yet", "아직 이야기가 없습니다"), advice, None);
    }
    list("timeline", stops)
}

fn class_of(entry: &Entry) -> &'static str {
    match (entry.kind, entry.kind.speaker()) {
        (EntryKind::Commit, _) => "commit",
        (EntryKind::Plan | EntryKind::Goal, _) => "plan",
        (_, Speaker::User) => "user",
        _ => "",
    }
}
