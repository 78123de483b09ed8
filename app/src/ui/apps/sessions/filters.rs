//! The sidebar. Filters combine, and pressing one again lifts it.

use leptos::prelude::*;

use crate::api::Facet;
use crate::session::folder_name;
use crate::ui::icons::{Icon, icon};
use crate::ui::state::{Query, Ui, aria};
use crate::{AGENTS, State, Status};

fn toggle(
    ui: Ui,
    name: &'static str,
    value: String,
    mark: AnyView,
    label: String,
    count: Option<u64>,
) -> AnyView {
    let (wanted, hint) = (value.clone(), (name == "project").then(|| value.clone()));
    let press = move |_| {
        ui.query.update(|query| {
            query.set(
                name,
                if query.value(name) == value {
                    String::new()
                } else {
                    value.clone()
                },
            )
        })
    };
    view! {
        <button class="filter" title=hint aria-pressed=move || aria(ui.query.read().value(name) == wanted) on:click=press>
            {mark}<span class="grow">{label}</span><small>{count}</small>
        </button>
    }
    .into_any()
}

fn menu(
    ui: Ui,
    name: &'static str,
    label: &'static str,
    options: impl Fn() -> Vec<(String, String)> + Send + 'static,
) -> AnyView {
    let option = move |(value, text): (String, String)| {
        let own = value.clone();
        view! { <option value=value prop:selected=move || ui.query.read().value(name) == own>{text}</option> }
    };
    let any = (String::new(), ui.t("Any", "전체").to_owned());
    view! {
        <label class="filter">
            <span class="grow">{label}</span>
            <select on:change=move |event| ui.query.write().set(name, event_target_value(&event))>
                {move || [any.clone()].into_iter().chain(options()).map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

/// By name, since an order that followed the latest work would move under the pointer.
fn sorted(facets: &[Facet], label: impl Fn(&str) -> String) -> Vec<(String, Facet)> {
    let mut labelled: Vec<_> = facets
        .iter()
        .map(|facet| (label(&facet.value), facet.clone()))
        .collect();
    labelled.sort_by_cached_key(|(label, _)| label.to_lowercase());
    labelled
}

pub fn sidebar(ui: Ui) -> AnyView {
    let lang = ui.lang();
    let known = |agent: &str| AGENTS.iter().find(|known| known.agent == agent);
    let agents = move || {
        let rows = sorted(&ui.facets.read().agents, |agent| {
            known(agent).map_or(agent, |known| known.name).to_owned()
        });
        let row = |(label, Facet { value, count }): (String, Facet)| {
            let dot = view! { <span class="dot" data-provider=known(&value).map(|known| known.provider)></span> };
            toggle(ui, "agent", value, dot.into_any(), label, Some(count))
        };
        rows.into_iter().map(row).collect_view()
    };
    let projects = move || {
        let all = ui.facets.read().projects.clone();
        // Namesakes are told apart by the folder above.
        let label = |path: &str| match all
            .iter()
            .filter(|other| folder_name(&other.value) == folder_name(path))
            .count()
        {
            1 => folder_name(path).to_owned(),
            _ => format!(
                "{} · {}",
                folder_name(path),
                path.rsplit('/').nth(1).unwrap_or("")
            ),
        };
        let row = |(label, Facet { value, count })| {
            toggle(ui, "project", value, icon(Icon::Folder), label, Some(count))
        };
        sorted(&all, label).into_iter().map(row).collect_view()
    };
    let choice = |value: &str, label: &str| (value.to_owned(), label.to_owned());
    let total = move || {
        ui.facets
            .read()
            .agents
            .iter()
            .map(|facet| facet.count)
            .sum::<u64>()
    };
    view! {
        <nav class="sidebar" aria-label=ui.t("Filters", "필터")>
            <button class="filter" aria-pressed=move || aria(!ui.query.read().is_narrowed()) on:click=move |_| ui.query.set(Query::default())>
                {icon(Icon::Stack)}<span class="grow">{ui.t("All Sessions", "모든 세션")}</span><small>{total}</small>
            </button>
            {toggle(ui, "state", "limit".to_owned(), icon(Icon::Gauge), ui.t("At a Limit", "한도에 걸림").to_owned(), None)}
            {toggle(ui, "pinned", "true".to_owned(), icon(Icon::Pin), ui.t("Pinned", "고정됨").to_owned(), None)}
            <h3>{ui.t("Agents", "에이전트")}</h3>
            {agents}
            <h3>{ui.t("Narrow by", "조건")}</h3>
            {menu(ui, "state", ui.t("State", "상태"), move || State::ALL.map(|state| choice(state.as_str(), state.label(lang))).into())}
            {menu(ui, "status", ui.t("Status", "진행 표시"), move || Status::ALL.map(|status| choice(status.as_str(), status.label(lang))).into())}
            {menu(ui, "provider", ui.t("Provider", "제공자"), move || sorted(&ui.facets.read().providers, str::to_owned).iter().map(|(name, _)| choice(name, name)).collect())}
            <h3>{ui.t("Projects", "프로젝트")}</h3>
            {projects}
        </nav>
    }
    .into_any()
}
