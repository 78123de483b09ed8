//! The chain as a picture: a lane for each agent, and a row for each session.

use leptos::prelude::*;

use super::blank;
use crate::Agent;
use crate::api::{Chain, ChainItem};
use crate::ui::state::{Ui, aria};
use crate::ui::{format, navigation};

/// The lines' own units, which the style sheet stretches over the grid.
const LANE: usize = 100;
const ROW: usize = 112;
const CARD: usize = 76;

pub fn links(ui: Ui, Chain { items, truncated }: &Chain) -> AnyView {
    if items.len() < 2 {
        let advice = ui.t(
            "When another agent continues this work, the path it took is drawn here.",
            "다른 에이전트가 이 작업을 이어받으면 그 경로가 여기에 그려집니다.",
        );
        return blank(
            ui.t("No linked sessions", "연결된 세션이 없습니다"),
            advice,
            (),
        );
    }
    let agent_of = |item: &ChainItem| (item.brief.provider.clone(), item.brief.agent.clone());
    let mut lanes = Vec::new();
    for agent in items.iter().map(agent_of) {
        if !lanes.contains(&agent) {
            lanes.push(agent);
        }
    }
    let lane_of = |item: &ChainItem| {
        lanes
            .iter()
            .position(|lane| *lane == agent_of(item))
            .unwrap_or(0)
    };
    let line = |(row, item): (usize, &ChainItem)| {
        let parent_row = items
            .iter()
            .position(|other| Some(&other.brief.id) == item.parent_session_id.as_ref())?;
        let [from_x, to_x] = [&items[parent_row], item].map(|end| lane_of(end) * LANE + LANE / 2);
        let (from_y, to_y) = (parent_row * ROW + CARD, row * ROW);
        let (bend, middle) = (
            to_y.saturating_sub(ROW - CARD),
            to_y.saturating_sub((ROW - CARD) / 2),
        );
        let path = format!(
            "M{from_x} {from_y}V{bend}C{from_x} {} {to_x} {} {to_x} {to_y}",
            middle + 10,
            middle.saturating_sub(10)
        );
        Some(view! { <path d=path data-provider=item.brief.provider.clone() /> })
    };
    let row = |item: &ChainItem| view! { <li>{(0..lanes.len()).map(|lane| view! { <div>{(lane == lane_of(item)).then(|| card(ui, item))}</div> }).collect_view()}</li> };
    let lane = |(provider, agent): &(String, String)| {
        view! { <div data-provider=provider.clone()><span class="agent">{Agent::label(provider, agent).to_owned()}</span></div> }
    };
    view! {
        <div class="chain">
            <div class="chart">
                <div class="lanes">{lanes.iter().map(lane).collect_view()}</div>
                <svg viewBox=format!("0 0 {} {}", lanes.len() * LANE, items.len() * ROW) preserveAspectRatio="none" aria-hidden="true">
                    {items.iter().enumerate().filter_map(line).collect_view()}
                </svg>
                <ol>{items.iter().map(row).collect_view()}</ol>
            </div>
        </div>
        {truncated.then(|| view! { <p class="quiet">{ui.t("The chain goes on. Open its first or last session to see further.", "연결이 더 있습니다. 맨 앞이나 맨 뒤 세션을 열어 보세요.")}</p> })}
    }
    .into_any()
}

fn card(
    ui: Ui,
    ChainItem {
        brief,
        created_at,
        current,
        ..
    }: &ChainItem,
) -> AnyView {
    let id = brief.id.clone();
    let open = move |event: web_sys::MouseEvent| {
        event.prevent_default();
        navigation::open(ui, id.clone());
    };
    view! {
        <a class="stage" href=navigation::path_of(&brief.id) data-provider=brief.provider.clone() aria-current=aria(*current) on:click=open>
            <strong>{brief.display_name.clone()}</strong>
            <span class="unseen">{Agent::label(&brief.provider, &brief.agent).to_owned()}</span>
            <time>{format::moment(ui, created_at)}</time>
            {format::state(ui, brief.state)}
        </a>
    }
    .into_any()
}
