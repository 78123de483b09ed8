//! The family as a picture: a lane for each agent, and a row for each session.
//!
//! An only child hangs below its parent. Several children share a trunk in the left margin instead,
//! so that no line crosses a card and siblings never look like a chain.

use leptos::prelude::*;

use crate::ui::address::Pane;
use crate::ui::bodies::{Family, Member};
use crate::ui::parts::{self, all, blank, block, colour_of, item, list, paragraph, span};
use crate::ui::state::Ui;
use crate::ui::{format, navigation};
use crate::{Agent, Session, t};

/// The lines' own units, which `style/5-links.css` repeats and stretches over the grid.
const LANE: usize = 100;
const TRACK: usize = 10;
const INSET: usize = 6;
const ROW: usize = 132;
const CARD: usize = 100;

/// Where each session lies, by its row.
struct Chart {
    parents: Vec<Option<usize>>,
    lanes: Vec<usize>,
}

impl Chart {
    fn forks(&self, row: usize) -> bool {
        self.parents
            .iter()
            .filter(|parent| **parent == Some(row))
            .count()
            > 1
    }

    /// Counted from the left. A trunk lies to the right of those that it branches from.
    fn track(&self, row: usize) -> usize {
        let ancestors = std::iter::successors(self.parents[row], |above| self.parents[*above]);
        ancestors.filter(|above| self.forks(*above)).count()
    }

    fn tracks(&self) -> usize {
        let forks = (0..self.parents.len()).filter(|row| self.forks(*row));
        forks.map(|row| self.track(row) + 1).max().unwrap_or(0)
    }

    /// The SVG path from a session's parent to it.
    fn line(&self, row: usize, tracks: usize) -> Option<String> {
        let parent = self.parents[row]?;
        let [from, to] = [parent, row].map(|row| tracks * TRACK + self.lanes[row] * LANE);
        let (bottom, top) = (parent * ROW + CARD, row * ROW);
        Some(if self.forks(parent) {
            let trunk = self.track(parent) * TRACK + TRACK / 2;
            let (from, to, leaves, arrives) =
                (from + INSET, to + INSET, bottom - CARD / 4, top + CARD / 3);
            format!("M{from} {leaves}H{trunk}V{arrives}H{to}")
        } else {
            let (from, to) = (from + LANE / 2, to + LANE / 2);
            format!(
                "M{from} {bottom}C{from} {} {to} {} {to} {top}",
                top - 4,
                bottom + 4
            )
        })
    }
}

pub fn links(ui: Ui, Family { items, truncated }: &Family) -> AnyView {
    if items.len() < 2 {
        let advice = ui.t(
            "When another agent continues this work, the path it took is drawn here.",
            "다른 에이전트가 이 작업을 이어받으면 그 경로가 여기에 그려집니다.",
        );
        return blank(
            ui.t("No linked sessions", "연결된 세션이 없습니다"),
            advice,
            None,
        );
    }
    let (mut agents, mut chart) = (
        Vec::<&Session>::new(),
        Chart {
            parents: Vec::new(),
            lanes: Vec::new(),
        },
    );
    for (row, Member { session, .. }) in items.iter().enumerate() {
        let is_parent =
            |above: &Member| Some(&above.session.id) == session.parent_session_id.as_ref();
        chart.parents.push(items[..row].iter().position(is_parent));
        let lane = agents
            .iter()
            .position(|first| first.provider == session.provider && first.agent == session.agent);
        chart.lanes.push(lane.unwrap_or(agents.len()));
        agents.extend(lane.is_none().then_some(session));
    }
    let tracks = chart.tracks();
    let margin = || (0..tracks).map(|_| span("track", ""));
    let line = |(row, member): (usize, &Member)| {
        Some(view! { <path d=chart.line(row, tracks)? data-agent=colour_of(member.session.known_agent()) /> }.into_any())
    };
    let row = |(row, member): (usize, &Member)| {
        let cell = |lane: usize| {
            let is_here = lane == chart.lanes[row];
            tinted(
                member.session.known_agent(),
                is_here.then(|| card(ui, member, items)),
            )
        };
        let class = match chart.parents[row] {
            Some(parent) if chart.forks(parent) => "from-trunk",
            Some(_) => "from-above",
            None => "",
        };
        item(class, margin().chain((0..agents.len()).map(cell)))
    };
    let lane = |first: &&Session| {
        tinted(
            first.known_agent(),
            Some(parts::agent_name(first.known_agent(), &first.agent)),
        )
    };
    let size = format!(
        "0 0 {} {}",
        tracks * TRACK + agents.len() * LANE,
        items.len() * ROW
    );
    let lines = view! { <svg viewBox=size preserveAspectRatio="none" aria-hidden="true">{all(items.iter().enumerate().filter_map(line))}</svg> };
    let picture = block(
        "chart",
        [
            block("lanes", margin().chain(agents.iter().map(lane))),
            lines.into_any(),
            list("", items.iter().enumerate().map(row)),
        ],
    );
    let more = ui.t(
        "The family goes on. Open its first or last session to see further.",
        "연결이 더 있습니다. 맨 앞이나 맨 뒤 세션을 열어 보세요.",
    );
    all([block("chain", [picture])]
        .into_iter()
        .chain(truncated.then(|| paragraph("quiet", more))))
}

fn tinted(agent: Option<&Agent>, content: Option<AnyView>) -> AnyView {
    view! { <div data-agent=colour_of(agent)>{content}</div> }.into_any()
}

fn card(ui: Ui, member: &Member, family: &[Member]) -> AnyView {
    let session = &member.session;
    // No line leads to one that has another parent.
    let is_unjoined = |other: &&Session| {
        member.taken_by.contains(&other.id) && other.parent_session_id.as_ref() != Some(&session.id)
    };
    let taker = family
        .iter()
        .map(|it| &it.session)
        .find(is_unjoined)
        .map(|taker| {
            let (agent, name) = (taker.agent_label(), taker.display_name());
            t!(
                ui.lang(),
                "Taken up by {agent}, in “{name}”",
                "{agent}의 “{name}” 세션이 이어받음"
            )
        });
    let is_current = ui.selection.is_on(&session.id);
    let spoken = [
        session.agent_label(),
        if is_current {
            ui.t("this session", "현재 세션")
        } else {
            ""
        },
    ];
    let content = all([
        span("name", session.display_name()),
        span("unseen", &spoken.join(" ")),
        span(
            "request",
            (taker.as_deref())
                .or(member.last_request.as_deref())
                .unwrap_or(session.headline(ui.lang())),
        ),
        paragraph(
            "",
            all([
                span("grow", &format::moment(ui, &session.created_at)),
                parts::machine(session).into_any(),
                parts::state(ui, session),
            ]),
        ),
    ]);
    navigation::link(
        ui,
        Pane::Session(session.id.clone()),
        if is_current { "stage current" } else { "stage" },
        content,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_child_is_joined_to_its_own_parent() {
        // A→B→C and A→D, all of one agent.
        let chart = Chart {
            parents: vec![None, Some(0), Some(1), Some(0)],
            lanes: vec![0; 4],
        };
        assert_eq!(chart.tracks(), 1);
        assert_eq!(
            [0, 1, 2, 3].map(|row| chart.line(row, 1).unwrap_or_default()),
            [
                "",
                "M16 75H5V165H16",
                "M60 232C60 260 60 236 60 264",
                "M16 75H5V429H16"
            ]
        );
    }

    #[test]
    fn a_fork_within_a_fork_has_its_own_track() {
        let parents = vec![None, Some(0), Some(1), Some(1), Some(0)];
        let chart = Chart {
            parents,
            lanes: vec![0; 5],
        };
        assert_eq!((chart.track(0), chart.track(1), chart.tracks()), (0, 1, 2));
    }
}
