//! What can be copied, and the buttons that do it.

use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::icons::{Icon, icon};
use super::state::{Dialog, Ui};
use super::{apps, browser};
use crate::{AGENTS, AgentKind, Lang, lines, t};

const CONFIRMATION: i32 = 1500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Copyable {
    Context,
    Command,
    Id,
    Handoff,
    Resume,
    Pass(AgentKind),
    /// A line of the Commands app.
    Example(&'static str),
}

impl Copyable {
    pub const OF_SESSION: [Self; 5] = [
        Self::Context,
        Self::Handoff,
        Self::Command,
        Self::Id,
        Self::Resume,
    ];

    pub fn passes() -> impl Iterator<Item = Self> {
        AGENTS.iter().map(|agent| Self::Pass(agent.kind))
    }

    pub fn name(self, lang: Lang) -> String {
        match self {
            Self::Context => t!(lang, "Session Context", "세션 컨텍스트"),
            Self::Command => t!(lang, "Show Command", "조회 명령"),
            Self::Id => "Agent Session ID".to_owned(),
            Self::Handoff => t!(lang, "Handoff", "인계 문서"),
            Self::Resume => t!(lang, "Resume Command", "다시 여는 명령"),
            Self::Pass(kind) => format!("relay pass {}", kind.agent().alias),
            Self::Example(line) => line.replace(['{', '}'], ""),
        }
    }

    pub fn text(self, ui: Ui) -> Option<String> {
        let (shell, store) = (
            ui.shell(),
            ui.boot.with_value(|boot| boot.data_directory.clone()),
        );
        Some(match (self, ui.session()) {
            (Self::Example(line), session) => apps::commands::filled(line, session.as_ref(), shell),
            (_, None) => return None,
            (Self::Context, Some(session)) => {
                lines::context_line(&session, &store, shell, ui.lang())
            }
            (Self::Command, Some(session)) => lines::show_command(&session, &store, shell),
            (Self::Id, Some(session)) => session.provider_session_id,
            (Self::Handoff, _) => ui.handoff.get()?,
            (Self::Resume, Some(session)) => lines::resume_command(&session, shell)?,
            (Self::Pass(kind), Some(session)) => lines::pass_command(kind.agent(), &session, shell),
        })
    }
}

pub fn copy(ui: Ui, what: Copyable) {
    let Some(text) = untrack(|| what.text(ui)) else {
        return;
    };
    let clipboard =
        Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let written = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(&text)));
    leptos::task::spawn_local(async move {
        if !match written {
            Some(written) => written.await.is_ok(),
            None => false,
        } {
            return ui.dialog.set(Some(Dialog::CopyByHand(text)));
        }
        ui.copied.set(Some(what));
        browser::pause(CONFIRMATION).await;
        ui.copied.write().take_if(|copied| *copied == what);
    });
}

/// It confirms in place, without changing its width.
pub fn button(ui: Ui, what: Copyable, class: &'static str, content: impl IntoAny) -> AnyView {
    view! {
        <button
            class=move || format!("copy {class}{}", if ui.copied.get() == Some(what) { " done" } else { "" })
            aria-label=super::actions::Action::Copy(what).label(ui)
            title=move || what.text(ui).filter(|_| what != Copyable::Handoff)
            disabled=move || what.text(ui).is_none()
            on:click=move |_| copy(ui, what)
        >
            {icon(Icon::Copy)}
            {icon(Icon::Check)}
            {content.into_any()}
        </button>
    }
    .into_any()
}
