//! What waits and what runs in each project, each agent's quota, and the past week.

use std::sync::Arc;

use leptos::prelude::*;

use super::{unread, week};
use crate::api::AgentStatus;
use crate::ui::address::Pane;
use crate::ui::icons::Icon;
use crate::ui::parts::{
    self, all, block, drawn, item, keyed, list, live, maybe, paragraph, section, span, titled,
    with_code,
};
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::ui::{copy, format, navigation};
use crate::{Session, lines, t};

#[component]
pub fn Today() -> AnyView {
    let ui = Ui::get();
    let waiting = Memo::new(move |_| ui.status.get().unwrap_or_default().waiting.clone());
    let running = Memo::new(move |_| {
        let mut running = ui.status.get().unwrap_or_default().running.clone();
        running.sort_by_key(|session| !session.is_blocked());
        running
    });
    let title = view! { <h3 class="today-title">{ui.say("Today", "오늘")}</h3> }.into_any();
    let timeline = drawn(move || match ui.week.get() {
        Some(week) => week::timeline(ui, &week),
        None => unread(ui, ui.week.failure()),
    });
    block(
        "today",
        [
            title,
            drawn(move || summary(ui)),
            drawn(move || {
                list(
                    "quotas",
                    ui.installed_agents()
                        .iter()
                        .filter_map(|status| quota(ui, status)),
                )
            }),
            by_project(ui, waiting),
            by_project(ui, running),
            section(ui, "The past week", "지난 일주일", timeline),
        ],
    )
}

fn summary(ui: Ui) -> AnyView {
    let (lang, status) = (ui.lang(), ui.status.get().unwrap_or_default());
    let waiting = status.waiting_total;
    let words = match status.running_total {
        _ if ui.status.get().is_none() => return unread(ui, ui.status.failure()),
        _ if ui
            .facets
            .get()
            .is_some_and(|facets| facets.agents.is_empty()) =>
        {
            let store = plain(&ui.data_dir_flag());
            t!(
                lang,
                "Work appears here once `relay install{store}` has connected your agents.",
                "`relay install{store}` 명령으로 에이전트를 연결하면 작업이 여기에 나타납니다."
            )
        }
        0 if waiting == 0 => t!(
            lang,
            "Nothing is waiting, and nothing is running.",
            "대기 중이거나 진행 중인 작업이 없습니다."
        ),
        running => t!(
            lang,
            "{waiting} waiting, {running} running. Click a command to copy it.",
            "대기 {waiting}개, 진행 {running}개. 명령을 누르면 복사됩니다."
        ),
    };
    paragraph("quiet", with_code(&words))
}

fn quota(ui: Ui, status: &AgentStatus) -> Option<AnyView> {
    let (agent, (words, level)) = (status.agent()?, format::quota(ui, status));
    Some(item(
        level,
        [
            parts::badge(Some(agent), ""),
            span("name", agent.name),
            span(level, &words),
        ],
    ))
}

fn by_project(ui: Ui, work: Memo<Vec<Session>>) -> AnyView {
    let projects = live(move || {
        let mut paths = Vec::new();
        for session in work.read().iter() {
            if !paths.contains(&session.project) {
                paths.push(session.project.clone());
            }
        }
        paths
    });
    keyed(projects, Arc::new(move |path| project(ui, path, work)))
}

fn project(ui: Ui, path: String, work: Memo<Vec<Session>>) -> AnyView {
    let named = path.clone();
    let ids = live(move || {
        work.read()
            .iter()
            .filter(|session| session.project == path)
            .map(|session| session.id.clone())
            .collect()
    });
    let entry = move |id: String| {
        maybe(move || {
            Some(task(
                ui,
                work.read().iter().find(|session| session.id == id)?,
            ))
        })
    };
    titled(
        drawn(move || parts::place(Icon::Folder, &ui.project_label(&named))),
        list("tasks", [keyed(ids, Arc::new(entry))]),
    )
}

fn task(ui: Ui, session: &Session) -> AnyView {
    let about = [
        Some(parts::state(ui, session)),
        Some(parts::agent_name(session.known_agent(), &session.agent)),
        parts::branch(session),
        parts::machine(session),
        Some(span("", &format::age(ui, &session.updated_at))),
    ];
    let command = lines::carry_on(
        session,
        &ui.installed_agents(),
        ui.data_dir().as_deref(),
        ui.shell.get(),
    );
    item(
        match (session.waiting, session.is_blocked()) {
            (true, _) => "task waiting",
            (false, true) => "task blocked",
            (false, false) => "task",
        },
        [
            parts::badge_of(session),
            navigation::link(
                ui,
                Pane::Session(session.id.clone()),
                "name",
                span("", session.display_name()),
            ),
            paragraph("about", all(about.into_iter().flatten())),
            waiting_code(ui, session).into_any(),
            copy::command(ui, command),
        ],
    )
}

/// What a session of the status has left on another machine.
pub fn waiting_code(ui: Ui, session: &Session) -> Option<AnyView> {
    let left = session.code.as_ref()?;
    let apply = |id: &String| {
        let command = lines::command("apply", id, &ui.data_dir_flag(), ui.shell.get());
        copy::command(ui, command)
    };
    let words = paragraph("low", plain(&left.line(ui.lang())));
    Some(block(
        "waiting-code",
        [words].into_iter().chain(left.apply_id.iter().map(apply)),
    ))
}
