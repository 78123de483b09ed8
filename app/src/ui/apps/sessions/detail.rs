//! The selected session: its heading, the copy buttons and three tabs.

use leptos::prelude::*;

use super::{blank, history, links, overview};
use crate::ui::copy::{self, Copyable};
use crate::ui::icons::{Icon, icon};
use crate::ui::state::{Tab, Ui, aria};
use crate::ui::{browser, format, navigation};
use crate::{AGENTS, Session, t};

const TABS: [Tab; 3] = [Tab::Overview, Tab::History, Tab::Links];

pub fn detail(ui: Ui) -> AnyView {
    let has_session = Memo::new(move |_| ui.dossier.read().is_some());
    let back = move |event: web_sys::MouseEvent| {
        event.prevent_default();
        navigation::back_to_list(ui);
    };
    let missing = move || match ui.selected.read().is_some() {
        true => blank(
            ui.t(
                "This session is not in the store",
                "저장소에 없는 세션입니다",
            ),
            ui.t(
                "It was deleted or has expired. Choose another from the list.",
                "삭제되었거나 만료되었습니다. 목록에서 다른 세션을 선택하세요.",
            ),
            (),
        ),
        false => blank(
            ui.t("Nothing selected", "선택한 세션이 없습니다"),
            ui.t(
                "A session's task, clues and handoff appear here.",
                "세션의 작업, 단서, 인계 문서가 여기에 표시됩니다.",
            ),
            (),
        ),
    };
    view! {
        <div class="detail">
            <a class="back" href="/" on:click=back>{icon(Icon::Back)}{ui.t("Sessions", "세션")}</a>
            <div class="detail-page" tabindex="0" role="group" aria-label=ui.t("Detail", "상세")>
                {move || if has_session.get() { untrack(|| page(ui)) } else { missing() }}
            </div>
        </div>
    }
    .into_any()
}

fn page(ui: Ui) -> AnyView {
    let panel = move || {
        let dossier = ui.dossier.get()?;
        let draw = |tab: Tab| match tab {
            Tab::Overview => overview::overview(ui, &dossier.detail),
            Tab::History => history::history(ui, &dossier.history),
            Tab::Links => links::links(ui, &dossier.chain),
        };
        // Without WASM no tab can be pressed, so all three are shown.
        Some(
            TABS.into_iter()
                .filter(|tab| !ui.has_wasm() || ui.tab.get() == *tab)
                .map(draw)
                .collect_view(),
        )
    };
    let lang = ui.lang();
    let minor = [Copyable::Command, Copyable::Id, Copyable::Resume]
        .map(|what| copy::button(ui, what, "chip", what.name(lang)));
    let passes = AGENTS
        .iter()
        .map(|agent| copy::button(ui, Copyable::Pass(agent.kind), "chip", agent.alias));
    view! {
        {move || ui.session().map(|session| heading(ui, &session))}
        <div class="copies">
            <div>
                {copy::button(ui, Copyable::Context, "button primary", ui.t("Copy Session Context", "세션 컨텍스트 복사"))}
                {copy::button(ui, Copyable::Handoff, "button", ui.t("Copy Handoff", "인계 문서 복사"))}
            </div>
            <div>{minor}</div>
            <div><code>"relay pass"</code>{passes.collect_view()}</div>
        </div>
        {tabs(ui)}
        <div id="panel" role="tabpanel" aria-label=move || ui.tab.get().name(lang)>{panel}</div>
    }
    .into_any()
}

fn heading(ui: Ui, session: &Session) -> AnyView {
    let lang = ui.lang();
    let tags = [
        session.status.map(|status| status.label(lang)),
        session.taken_up.then(|| ui.t("Taken up", "이어받음")),
        session.pinned.then(|| ui.t("Pinned", "고정됨")),
    ];
    let callout = session.is_waiting().then(|| {
        let reset = session.limit_resets_at.as_ref().map(|at| format::moment(ui, at));
        let title = match reset {
            Some(at) => t!(lang, "Stopped at its usage limit, which resets {at}", "사용 한도에 걸려 멈췄습니다. {at}에 풀립니다"),
            None => t!(lang, "Stopped at its usage limit", "사용 한도에 걸려 멈췄습니다"),
        };
        let advice = ui.t("Open another agent in the same folder and type “continue”.", "같은 폴더에서 다른 에이전트를 열고 “이어서 해줘”라고 입력하세요.");
        view! { <div class="callout">{icon(Icon::Gauge)}<p><strong>{title}</strong>{advice}</p></div> }
    });
    view! {
        <div class="heading">
            {format::badge(&session.provider, &session.agent)}
            <h3>{session.display_name().to_owned()}</h3>
            <p>
                <span class="agent" data-provider=session.provider.clone()>{session.agent_label().to_owned()}</span>
                <span>{icon(Icon::Folder)}{session.project_name().to_owned()}</span>
                {session.git.as_ref().and_then(|git| git.branch.clone()).map(|branch| view! { <span>{icon(Icon::Branch)}{branch}</span> })}
                {format::state(ui, session.state)}
                {tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> }).collect_view()}
            </p>
        </div>
        {callout}
    }
    .into_any()
}

fn tabs(ui: Ui) -> AnyView {
    let tab = move |tab: Tab| {
        let count = move || {
            let dossier = ui.dossier.read();
            let dossier = dossier.as_ref()?;
            Some(
                [
                    0,
                    dossier.history.page.total,
                    dossier.chain.items.len() as u64,
                ][tab as usize],
            )
            .filter(|count| *count > 1)
        };
        view! {
            <button role="tab" aria-controls="panel" aria-selected=move || aria(ui.tab.get() == tab) tabindex=move || if ui.tab.get() == tab { "0" } else { "-1" } on:click=move |_| ui.tab.set(tab)>
                {tab.name(ui.lang())}<small>{count}</small>
            </button>
        }
    };
    let rove = |event| {
        browser::rove("[role=tab]", &event, ["ArrowLeft", "ArrowRight"])
            .iter()
            .for_each(web_sys::HtmlElement::click)
    };
    view! { <div class="tabs" role="tablist" on:keydown=rove>{TABS.map(tab)}</div> }.into_any()
}
