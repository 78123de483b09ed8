//! What can be copied, and the buttons that do it.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::address::Pane;
use super::browser;
use super::icons::{Icon, icon};
use super::parts::{code, live};
use super::state::{Dialog, Notice, Ui, put};
use crate::{AgentKind, Lang, lines, t};

const CONFIRMATION: i32 = 1500;
const APOLOGY: i32 = 4000;

/// Something of the selected session's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Copyable {
    Context,
    Handoff,
    Command,
    Id,
    Resume,
    Pass(AgentKind),
}

impl Copyable {
    pub const LESSER: [Self; 3] = [Self::Command, Self::Id, Self::Resume];

    pub fn name(self, lang: Lang) -> String {
        match self {
            Self::Context => t!(lang, "Session Context", "세션 컨텍스트"),
            Self::Command => t!(lang, "Show Command", "조회 명령"),
            Self::Id => "Agent Session ID".to_owned(),
            Self::Handoff => t!(lang, "Handoff", "인계 문서"),
            Self::Resume => t!(lang, "Resume Command", "다시 여는 명령"),
            Self::Pass(kind) => format!("relay pass {}", kind.agent().alias),
        }
    }

    pub fn text(self, ui: Ui) -> Option<String> {
        let (session, shell) = (ui.selection.session.get()?, ui.shell.get());
        let store = &ui.store.get()?.data_directory;
        Some(match self {
            Self::Context => lines::context_line(&session, store, shell, ui.lang()),
            Self::Command => lines::show_command(&session, store, shell),
            Self::Id => session.provider_session_id,
            Self::Handoff => ui.selection.handoff.get()?.markdown.clone(),
            Self::Resume => lines::resume_command(&session, shell)?,
            Self::Pass(kind) => {
                let verb = format!("pass {}", kind.agent().alias);
                lines::command_on(&verb, &session, &ui.data_dir_flag(), shell)
            }
        })
    }

    /// The handoff may still be on its way.
    pub fn is_possible(self, ui: Ui) -> bool {
        match self {
            Self::Handoff => ui.selection.session.read().is_some(),
            _ => self.text(ui).is_some(),
        }
    }
}

pub fn copy(ui: Ui, what: Copyable) {
    let pane = ui.selection.pane.get();
    let why = match (what.text(ui), &pane) {
        (Some(text), _) => return write(ui, text),
        (None, Pane::Today | Pane::List) => {
            ui.t("Select a session first", "먼저 세션을 선택하세요")
        }
        (None, _) if what == Copyable::Handoff && ui.selection.handoff.is_loading() => {
            return ui.handoff_to_copy.set(Some(pane));
        }
        (None, _) if what == Copyable::Resume && ui.selection.session.read().is_some() => ui.t(
            "This session cannot be resumed here",
            "이 세션은 여기서 다시 열 수 없습니다",
        ),
        (None, _) => ui.t(
            "Nothing was copied: the session could not be read",
            "세션을 읽지 못해 복사하지 않았습니다",
        ),
    };
    refuse(ui, why.to_owned());
}

pub fn refuse(ui: Ui, why: String) {
    tell(ui, Notice::Refused(why), APOLOGY);
}

/// Copies a handoff that was asked for early when it comes, unless the selection has moved on.
pub fn follow_handoff(ui: Ui) {
    Effect::new(move || {
        let Some(asked) = ui.handoff_to_copy.get() else {
            return;
        };
        let is_selected = *ui.selection.pane.read() == asked;
        if !(is_selected && ui.selection.handoff.is_loading()) {
            ui.handoff_to_copy.set(None);
            if is_selected {
                copy(ui, Copyable::Handoff);
            }
        }
    });
}

fn tell(ui: Ui, notice: Notice, millis: i32) {
    ui.notice.set(Some(notice.clone()));
    leptos::task::spawn_local(async move {
        browser::pause(millis).await;
        ui.notice.write().take_if(|shown| *shown == notice);
    });
}

pub fn write(ui: Ui, text: String) {
    put(ui.handoff_to_copy, None);
    let clipboard =
        Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let written = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(&text)));
    leptos::task::spawn_local(async move {
        if let Some(written) = written
            && written.await.is_ok()
        {
            tell(ui, Notice::Copied(text), CONFIRMATION);
        } else {
            ui.dialog.set(Some(Dialog::CopyByHand(text)));
        }
    });
}

/// It confirms in place, without changing its width.
fn confirming(
    ui: Ui,
    class: &'static str,
    label: Option<String>,
    text: Arc<dyn Fn() -> Option<String> + Send + Sync>,
    press: Box<dyn Fn() + Send + Sync>,
    content: AnyView,
) -> AnyView {
    let class = live(move || {
        let is_done = matches!(ui.notice.get(), Some(Notice::Copied(copied)) if Some(&copied) == text().as_ref());
        format!("copy {class}{}", if is_done { " done" } else { "" })
    });
    view! { <button class=class aria-label=label on:click=move |_| press()>{icon(Icon::Copy)}{icon(Icon::Check)}{content}</button> }
        .into_any()
}

pub fn button(ui: Ui, what: Copyable, class: &'static str, content: AnyView) -> AnyView {
    let (text, press) = (move || what.text(ui), move || copy(ui, what));
    confirming(ui, class, None, Arc::new(text), Box::new(press), content)
}

/// A command line that is its own button.
pub fn line(ui: Ui, line: String, label: Option<String>, shown: AnyView) -> AnyView {
    let copied = line.clone();
    let (text, press) = (
        move || Some(line.clone()),
        move || write(ui, copied.clone()),
    );
    confirming(ui, "line", label, Arc::new(text), Box::new(press), shown)
}

/// A [`line`] that shows just what it copies.
pub fn command(ui: Ui, text: String) -> AnyView {
    let shown = code(&text);
    line(ui, text, None, shown)
}
