//! What was said and done, in order, beside the handoff that is made from it.

use leptos::prelude::*;

use super::history::{self, stop};
use super::{handoff, prose, unread};
use crate::Session;
use crate::session::{AUTOMATIC_SUMMARY, Update};
use crate::story::{Entry, EntryKind, Speaker};
use crate::ui::bodies::Story;
use crate::ui::parts::{all, blank, block, drawn, item, list, paragraph, section, span};
use crate::ui::state::Ui;
use crate::ui::{browser, copy};

pub fn story(ui: Ui) -> AnyView {
    let selection = ui.selection;
    // Once for each session and search, and not for a write.
    let shown = Memo::new(move |_| {
        let words = selection.query.get().words;
        selection.story.get().map(|_| (selection.pane.get(), words))
    });
    Effect::new(move || {
        if shown.read().is_some() {
            browser::after_render(|| browser::reveal(".story mark"));
        }
    });
    let preview = handoff::preview(ui);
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
    let (Some(story), Some(session)) = (ui.selection.story.get(), ui.selection.session.get())
    else {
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
    let note = |note: &Update| history::note(ui, "note", ui.t("Note", "메모"), note);
    let mut stops = Vec::new();
    for entry in &story.items {
        while let Some(earlier) = notes.next_if(|note| note.created_at < entry.at) {
            stops.push(note(earlier));
        }
        stops.extend(entry.follows_gap.then(|| gap(ui, &session)));
        stops.push(said(ui, entry, &story, &session));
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

/// `relay <verb> --session <ID>`.
fn command(ui: Ui, verb: &str, session: &Session) -> String {
    let id = ui.shell.get().quote(session.handle());
    format!("relay {verb} --session={id}{}", ui.data_dir_flag())
}

fn gap(ui: Ui, session: &Session) -> AnyView {
    let words = ui.t(
        "The story was full, so it dropped entries here. Add words to this command to find them in the transcript.",
        "이야기가 가득 차서 여기 있던 항목을 뺐습니다. 이 명령 뒤에 단어를 붙이면 대화 기록에서 찾습니다.",
    );
    let line = command(ui, "recall", session);
    item("gap", [paragraph("quiet", words), copy::command(ui, line)])
}

fn said(ui: Ui, entry: &Entry, story: &Story, session: &Session) -> AnyView {
    let rules = ui.selection.rules.get().unwrap_or_default();
    let has_rule = rules
        .rules
        .iter()
        .any(|rule| rule.entry.as_ref() == Some(&entry.id));
    let mut marks = Vec::from_iter(has_rule.then(|| span("tag rule", ui.t("Rule", "규칙"))));
    // A commit is git's to forget. The command names the entry by ID, to keep its words out of the shell's history.
    if entry.kind != EntryKind::Commit {
        let verb = format!("forget {}", ui.shell.get().quote(&entry.id));
        let label = ui.t(
            "Copy the command to forget this",
            "이 항목을 잊는 명령 복사",
        );
        let shown = span("", ui.t("Forget", "잊기"));
        marks.push(copy::line(
            ui,
            command(ui, &verb, session),
            Some(label.to_owned()),
            shown,
        ));
    }
    let part = |(text, is_pasted): &(String, bool)| match is_pasted {
        true => block(
            "pasted",
            [span("tag", ui.t("Pasted", "붙여 넣음")), prose(ui, text)],
        ),
        false => prose(ui, text),
    };
    let body = match story.pastes.get(&entry.id) {
        Some(parts) => all(parts.iter().map(part)),
        None => prose(ui, &entry.text),
    };
    stop(
        ui,
        class_of(entry),
        entry.kind.label(ui.lang()),
        &entry.at,
        marks,
        body,
    )
}

fn class_of(entry: &Entry) -> &'static str {
    match (entry.kind, entry.kind.speaker()) {
        (EntryKind::Commit, _) => "commit",
        (EntryKind::Plan | EntryKind::Goal, _) => "plan",
        (_, Speaker::User) => "user",
        _ => "",
    }
}
