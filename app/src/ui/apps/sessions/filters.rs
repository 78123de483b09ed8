//! The sidebar. Filters combine, and pressing one again lifts it.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::FILTERS_BUTTON;
use crate::api::{Facet, Facets};
use crate::ui::address::{Pane, Query};
use crate::ui::icons::{Icon, icon};
use crate::ui::parts::{Live, all, aria, colour_of, drawn, keyed, live, maybe};
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::ui::{browser, menu, navigation};
use crate::{AGENTS, Agent, State, Status};

struct Button {
    mark: AnyView,
    label: Live<String>,
    hint: Option<String>,
    count: Live<Option<u64>>,
    is_on: Live<bool>,
    press: Box<dyn Fn() + Send + Sync>,
}

impl Button {
    /// It sets all of these filters, or lifts them if they are set.
    fn toggling(
        ui: Ui,
        filters: Vec<(&'static str, String)>,
        mark: AnyView,
        label: Live<String>,
    ) -> Self {
        let wanted = filters.clone();
        let is_on = move || {
            wanted
                .iter()
                .all(|(name, value)| ui.selection.query.read().value(name) == value)
        };
        let was_on = is_on.clone();
        let press = move || {
            let lifts = was_on();
            ui.selection.ask(&|query| {
                for (name, value) in &filters {
                    query.set(name, if lifts { "" } else { value });
                }
            });
        };
        Self {
            mark,
            label,
            hint: None,
            count: live(|| None),
            is_on: live(is_on),
            press: Box::new(press),
        }
    }

    /// Tab stops at the first, and the arrows reach the rest.
    fn view(self, is_first: bool) -> AnyView {
        let count = live(move || {
            (self.count)()
                .map(|count| count.to_string())
                .unwrap_or_default()
        });
        view! {
            <button class="filter" title=self.hint tabindex=if is_first { "0" } else { "-1" } aria-pressed=aria(self.is_on) on:click=move |_| (self.press)()>
                {self.mark}<span class="grow">{self.label}</span><small>{count}</small>
            </button>
        }
        .into_any()
    }
}

#[component]
pub fn Sidebar() -> AnyView {
    let ui = Ui::get();
    let heading = |en, ko| view! { <h3>{ui.say(en, ko)}</h3> }.into_any();
    let agent_label = |_: Ui, agent: &str| plain(known(agent).map_or(agent, |known| known.name));
    let dot = |agent: &str| {
        view! { <span class="dot" data-agent=colour_of(known(agent))></span> }.into_any()
    };
    let content = all([
        shortcuts(ui),
        heading("Agents", "에이전트"),
        facet_buttons(ui, "agent", |facets| &facets.agents, agent_label, dot),
        heading("Narrow by", "조건"),
        choice(ui, "state", ("State", "상태"), |ui| {
            State::ALL
                .map(|state| [state.as_str(), state.label(ui.lang())].map(str::to_owned))
                .into()
        }),
        choice(ui, "status", ("Status", "진행 표시"), |ui| {
            Status::ALL
                .map(|status| [status.as_str(), status.label(ui.lang())].map(str::to_owned))
                .into()
        }),
        choice(ui, "provider", ("Provider", "제공자"), |ui| {
            let names = sorted(ui, |facets| &facets.providers, |_, name| name.to_owned());
            names.into_iter().map(|name| [name.clone(), name]).collect()
        }),
        heading("Projects", "프로젝트"),
        facet_buttons(
            ui,
            "project",
            |facets| &facets.projects,
            Ui::project_label,
            |_| icon(Icon::Folder),
        ),
    ]);
    let rove = |event: KeyboardEvent| {
        if !browser::is_within(&event, "select") {
            browser::rove("button.filter", &event, ["ArrowUp", "ArrowDown"]);
        }
    };
    view! {
        {maybe(move || (ui.popover.get() == Some(FILTERS_BUTTON)).then(|| menu::shield(ui)))}
        <nav class="sidebar" aria-label=ui.say("Filters", "필터") on:keydown=rove>{content}</nav>
    }
    .into_any()
}

fn known(agent: &str) -> Option<&'static Agent> {
    AGENTS.iter().find(|known| known.agent == agent)
}

fn shortcuts(ui: Ui) -> AnyView {
    let label = |en, ko| live(move || ui.t(en, ko).to_owned());
    let is_today = move || *ui.selection.pane.read() == Pane::Today;
    let today = Button {
        mark: icon(Icon::Today),
        label: label("Today", "오늘"),
        hint: None,
        count: live(move || Some(ui.status.get()?.waiting_total).filter(|count| *count > 0)),
        is_on: live(is_today),
        press: Box::new(move || {
            menu::close(ui);
            navigation::open(ui, Pane::Today);
        }),
    };
    let everything = Button {
        mark: icon(Icon::Stack),
        label: label("All Sessions", "모든 세션"),
        hint: None,
        count: live(move || {
            Some(
                ui.facets
                    .get()?
                    .agents
                    .iter()
                    .map(|facet| facet.count)
                    .sum(),
            )
        }),
        is_on: live(move || !is_today() && !ui.selection.query.read().is_narrowed()),
        press: Box::new(move || navigation::show_list(ui, &[])),
    };
    let toggle = |filters: &[(&'static str, &str)], glyph: Icon, label: Live<String>| {
        let filters = filters
            .iter()
            .map(|(name, value)| (*name, (*value).to_owned()));
        Button::toggling(ui, filters.collect(), icon(glyph), label).view(false)
    };
    all([
        today.view(true),
        everything.view(false),
        toggle(
            Query::AT_A_LIMIT,
            Icon::Gauge,
            label("At a Limit", "한도에 걸림"),
        ),
        toggle(&[("pinned", "true")], Icon::Pin, label("Pinned", "고정됨")),
    ])
}

type Pick = fn(&Facets) -> &Vec<Facet>;
type Label = fn(Ui, &str) -> String;

/// By label, since an order that followed the latest work would move under the pointer.
fn sorted(ui: Ui, pick: Pick, label: Label) -> Vec<String> {
    let facets = ui.facets.get().unwrap_or_default();
    let mut values: Vec<String> = pick(&facets)
        .iter()
        .map(|facet| facet.value.clone())
        .collect();
    values.sort_by_cached_key(|value| label(ui, value).to_lowercase());
    values
}

fn facet_buttons(
    ui: Ui,
    name: &'static str,
    pick: Pick,
    label: Label,
    mark: fn(&str) -> AnyView,
) -> AnyView {
    let button = move |value: String| {
        let (named, counted) = (value.clone(), value.clone());
        let count = move || {
            Some(
                pick(&*ui.facets.get()?)
                    .iter()
                    .find(|facet| facet.value == counted)?
                    .count,
            )
        };
        Button {
            hint: (name == "project").then(|| plain(&value)),
            count: live(count),
            ..Button::toggling(
                ui,
                vec![(name, value.clone())],
                mark(&value),
                live(move || label(ui, &named)),
            )
        }
        .view(false)
    };
    keyed(live(move || sorted(ui, pick, label)), Arc::new(button))
}

/// `options` gives each value with its label.
fn choice(
    ui: Ui,
    name: &'static str,
    (en, ko): (&'static str, &'static str),
    options: fn(Ui) -> Vec<[String; 2]>,
) -> AnyView {
    let option = move |[value, text]: [String; 2]| {
        let is_chosen = ui.selection.query.read().value(name) == value;
        view! { <option value=value selected=is_chosen prop:selected=is_chosen>{text}</option> }
            .into_any()
    };
    let options = drawn(move || {
        let any = [String::new(), ui.t("Any", "전체").to_owned()];
        all([any].into_iter().chain(options(ui)).map(option))
    });
    let change = move |event| {
        let value = event_target_value(&event);
        ui.selection.ask(&|query| {
            query.set(name, &value);
            // It belongs to “At a Limit”, and would otherwise stay on unseen.
            if name == "state" {
                query.set("waiting", "");
            }
        });
    };
    view! { <label class="filter"><span class="grow">{ui.say(en, ko)}</span><select on:change=change>{options}</select></label> }.into_any()
}
