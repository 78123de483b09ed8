//! Beside the list: Today, or the selected session with its heading, its copies and four tabs.

use leptos::prelude::*;

use super::today::{self, Today};
use super::{history, links, overview, rules, story, unread};
use crate::ui::actions::{COPY_MENU, PASS_MENU};
use crate::ui::address::{Pane, Tab};
use crate::ui::copy::{self, Copyable};
use crate::ui::icons::{Icon, icon};
use crate::ui::menu::Dropdown;
use crate::ui::parts::{self, all, aria, blank, block, drawn, live, maybe, paragraph, span};
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::ui::{browser, focus, format, navigation};
use crate::{Session, State, t};

#[component]
pub fn Detail() -> AnyView {
    let ui = Ui::get();
    let is_today = Memo::new(move |_| *ui.selection.pane.read() == Pane::Today);
    let has_session = Memo::new(move |_| ui.selection.session.read().is_some());
    // Back finds Today as it was left.
    let today_scroll = StoredValue::new(0);
    let on_scroll = move |event| {
        if is_today.get_untracked() {
            today_scroll.set_value(event_target::<web_sys::Element>(&event).scroll_top());
        }
    };
    Effect::new(move || {
        if is_today.get()
            && let top @ 1.. = today_scroll.get_value()
        {
            browser::after_render(move || browser::scroll_to(focus::DETAIL, top));
        }
    });
    let back = move || {
        let label = if is_today.get() {
            ui.t("All Sessions", "모든 세션")
        } else {
            ui.t("Sessions", "세션")
        };
        navigation::link(
            ui,
            Pane::List,
            "back",
            all([icon(Icon::Back), span("", label)]),
        )
    };
    let page = all([
        maybe(move || is_today.get().then(|| view! { <Today /> }.into_any())),
        maybe(move || {
            has_session
                .get()
                .then(|| view! { <SessionPage /> }.into_any())
        }),
        maybe(move || (!is_today.get() && !has_session.get()).then(|| absent(ui))),
    ]);
    view! {
        <div class="detail">
            {drawn(back)}
            <div class="detail-page" tabindex="0" role="group" aria-label=ui.say("Detail", "상세") on:scroll=on_scroll>{page}</div>
        </div>
    }
    .into_any()
}

fn absent(ui: Ui) -> AnyView {
    if ui.selection.is_missing() {
        let advice = ui.t(
            "The address may be mistyped, or the session was deleted or has expired. Choose another from the list.",
            "주소가 틀렸거나 세션이 삭제 또는 만료되었습니다. 목록에서 다른 세션을 선택하세요.",
        );
        return blank(
            ui.t(
                "This session is not in the store",
                "저장소에 없는 세션입니다",
            ),
            advice,
            None,
        );
    }
    if let Pane::Rules(project) = ui.selection.pane.get() {
        return rules::page(ui, &project);
    }
    if *ui.selection.pane.read() != Pane::List {
        return unread(ui, ui.selection.detail.failure());
    }
    let advice = ui.t(
        "A session's task, story and handoff appear here.",
        "세션의 작업, 이야기, 인계 문서가 여기에 표시됩니다.",
    );
    blank(
        ui.t("Nothing selected", "선택한 세션이 없습니다"),
        advice,
        None,
    )
}

#[component]
fn SessionPage() -> AnyView {
    let ui = Ui::get();
    let selection = ui.selection;
    let button = |what, class, en, ko| copy::button(ui, what, class, ui.say(en, ko).into_any());
    let dropdown = |menu| view! { <Dropdown menu in_menubar=false is_first=false /> }.into_any();
    let panel = move |tab: Tab| match tab {
        Tab::Overview => selection
            .detail
            .get()
            .map(|detail| overview::overview(ui, &detail))
            .ok_or_else(|| selection.detail.failure()),
        Tab::Story => Ok(story::story(ui)),
        Tab::History => selection
            .history
            .get()
            .map(|notes| history::history(ui, &notes))
            .ok_or_else(|| selection.history.failure()),
        Tab::Links => selection
            .family
            .get()
            .map(|family| links::links(ui, &family))
            .ok_or_else(|| selection.family.failure()),
    };
    // A card that was clicked may lie far down.
    let linked = Memo::new(move |_| selection.family.get().map(|_| selection.pane.get()));
    Effect::new(move || {
        if linked.read().is_some() {
            browser::after_render(|| browser::reveal(".stage.current"));
        }
    });
    // Without WASM no tab can be pressed, so all of them are shown.
    let panels = Tab::ALL.map(|tab| {
        let is_shown = move || !ui.has_wasm() || selection.tab.get() == tab;
        maybe(move || is_shown().then(|| panel(tab).unwrap_or_else(|failure| unread(ui, failure))))
    });
    view! {
        {maybe(move || Some(heading(ui, &selection.session.get()?)))}
        {maybe(move || why_it_waits(ui, &selection.session.get()?))}
        {maybe(move || {
            let (status, id) = (ui.status.get()?, selection.session.get()?.id);
            let listed = status.waiting.iter().chain(&status.running).find(|it| it.id == id)?;
            today::waiting_code(ui, listed)
        })}
        {block("copies", [
            button(Copyable::Context, "button primary", "Copy Session Context", "세션 컨텍스트 복사"),
            button(Copyable::Handoff, "button", "Copy Handoff", "인계 문서 복사"),
            dropdown(&PASS_MENU),
            dropdown(&COPY_MENU),
        ])}
        <Tabs />
        <div id="panel" role="tabpanel" aria-label=live(move || selection.tab.get().name(ui.lang()))>{all(panels)}</div>
    }
    .into_any()
}

fn heading(ui: Ui, session: &Session) -> AnyView {
    let tag = |label: &str| span("tag", label);
    let about = [
        Some(parts::agent_name(session.known_agent(), &session.agent)),
        Some(parts::place(
            Icon::Folder,
            &ui.project_label(&session.project),
        )),
        parts::branch(session),
        parts::machine(session),
        Some(parts::state(ui, session)),
        parts::status(ui, session),
        session.taken_up.then(|| tag(ui.t("Taken up", "이어받음"))),
        session.pinned.then(|| tag(ui.t("Pinned", "고정됨"))),
    ];
    let name = view! { <h3>{plain(session.display_name())}</h3> }.into_any();
    block(
        "heading",
        [
            parts::badge_of(session),
            name,
            paragraph("", all(about.into_iter().flatten())),
        ],
    )
}

fn why_it_waits(ui: Ui, session: &Session) -> Option<AnyView> {
    let lang = Some(ui.lang()).filter(|_| session.waiting)?;
    let reset = session
        .limit_resets_at
        .as_ref()
        .map(|at| (format::moment(ui, at), format::countdown(ui, at)));
    let title = match (session.state, reset) {
        (State::Limit, Some((at, Some(left)))) => t!(
            lang,
            "Stopped at its usage limit, which resets in {left} ({at})",
            "사용 한도에 걸려 멈췄습니다. {left} 뒤({at})에 풀립니다"
        ),
        (State::Limit, Some((at, None))) => t!(
            lang,
            "Stopped at a usage limit, which was lifted on {at}",
            "사용 한도에 걸려 멈췄습니다. 한도는 {at}에 풀렸습니다"
        ),
        (State::Limit, None) => t!(
            lang,
            "Stopped at its usage limit",
            "사용 한도에 걸려 멈췄습니다"
        ),
        (State::Interrupted, _) => t!(
            lang,
            "Cut short in the middle of a turn",
            "작업 도중에 끊겼습니다"
        ),
        _ => t!(
            lang,
            "Ready to be handed over",
            "넘겨받을 에이전트를 기다립니다"
        ),
    };
    let advice = match ui
        .selection
        .continuation
        .get()
        .is_some_and(|answer| answer.is_next)
    {
        true => ui.t(
            "Open another agent in the same folder and type “continue”.",
            "같은 폴더에서 다른 에이전트를 열고 “이어서 해줘”라고 입력하세요.",
        ),
        false => ui.t(
            "To carry on with this session, use “Pass to”.",
            "이 세션을 이어 가려면 “넘기기”를 쓰세요.",
        ),
    };
    Some(block(
        "callout",
        [
            icon(Icon::Gauge),
            paragraph("", all([span("why", &title), span("", advice)])),
        ],
    ))
}

#[component]
fn Tabs() -> AnyView {
    let ui = Ui::get();
    let selection = ui.selection;
    let tab = move |tab: Tab| {
        let count = live(move || {
            let count = match tab {
                Tab::History => selection.history.get().map(|notes| notes.page.total),
                Tab::Links => selection
                    .family
                    .get()
                    .map(|family| family.items.len() as u64),
                _ => None,
            };
            count
                .filter(|count| *count > 1)
                .map(|count| count.to_string())
                .unwrap_or_default()
        });
        let is_shown = move || selection.tab.get() == tab;
        view! {
            <button role="tab" aria-controls="panel" aria-selected=aria(is_shown) tabindex=live(move || if is_shown() { "0" } else { "-1" }) on:click=move |_| selection.show_tab(tab)>
                {live(move || tab.name(ui.lang()))}<small>{count}</small>
            </button>
        }
        .into_any()
    };
    let rove = |event| {
        if let Some(tab) = browser::rove("[role=tab]", &event, ["ArrowLeft", "ArrowRight"]) {
            tab.click();
        }
    };
    view! { <div class="tabs" role="tablist" on:keydown=rove>{all(Tab::ALL.map(tab))}</div> }
        .into_any()
}
