//! The past week as a timeline: a lane for each agent, with its sessions, limits and handovers.

use leptos::prelude::*;

use crate::api::{Span, Week};
use crate::ui::address::Pane;
use crate::ui::parts::{agent_name, all, block, colour_of, paragraph, span};
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::ui::{format, navigation};
use crate::{Agent, Timestamp, t};

/// In pixels, as in `style/5-today.css`.
const LANE: usize = 28;
const AXIS: usize = 22;
const DAY: i64 = 24 * 60 * 60 * 1000;

struct Timeline<'a> {
    ui: Ui,
    week: &'a Week,
    since: i64,
    until: i64,
    /// A session of each agent, from the top lane down.
    lanes: Vec<&'a Span>,
}

/// One line of the picture, between two times and two heights.
struct Stroke {
    class: &'static str,
    times: [i64; 2],
    heights: [usize; 2],
    agent: Option<&'static Agent>,
    hint: String,
    /// A click opens it.
    session: Option<String>,
}

fn agent_of(session: &Span) -> Option<&'static Agent> {
    Agent::of(&session.provider, &session.agent)
}

fn millis(at: &Timestamp) -> i64 {
    format::millis(at).unwrap_or(0)
}

pub fn timeline(ui: Ui, week: &Week) -> AnyView {
    if week.sessions.is_empty() {
        return paragraph(
            "quiet",
            ui.t(
                "No agent has worked in the past seven days.",
                "지난 7일 동안 작업한 에이전트가 없습니다.",
            ),
        );
    }
    let timeline = Timeline::of(ui, week);
    let (sessions, limits, handovers) =
        (week.sessions.len(), week.limits.len(), week.handovers.len());
    let label = t!(
        ui.lang(),
        "Sessions: {sessions}. Limits: {limits}. Handovers: {handovers}.",
        "세션 {sessions}개, 한도 {limits}회, 인계 {handovers}회"
    );
    let strokes = timeline
        .limits()
        .chain(timeline.handovers())
        .chain(timeline.sessions());
    let content = all(timeline
        .days()
        .chain(strokes.map(|stroke| timeline.draw(stroke))));
    let picture = view! { <svg role="img" aria-label=label height=timeline.bottom().to_string()>{content}</svg> }.into_any();
    let names = timeline
        .lanes
        .iter()
        .map(|session| agent_name(agent_of(session), &session.agent));
    let legend = [
        Some(span("key-session", ui.t("Session", "세션"))),
        Some(span("key-limit", ui.t("Usage limit", "사용 한도"))),
        Some(span("key-handover", ui.t("Handover", "인계"))),
        week.truncated.then(|| {
            span(
                "",
                &t!(
                    ui.lang(),
                    "Only the latest {sessions} sessions are drawn.",
                    "최근 {sessions}개 세션만 그렸습니다."
                ),
            )
        }),
    ];
    all([
        block("week", [block("names", names), picture]),
        paragraph("legend", all(legend.into_iter().flatten())),
    ])
}

impl<'a> Timeline<'a> {
    fn of(ui: Ui, week: &'a Week) -> Self {
        let mut lanes: Vec<&Span> = Vec::new();
        for session in &week.sessions {
            let key = |session: &'a Span| (&session.agent, &session.provider);
            if let Err(place) = lanes.binary_search_by_key(&key(session), |lane| key(lane)) {
                lanes.insert(place, session);
            }
        }
        Self {
            ui,
            week,
            since: millis(&week.since),
            until: millis(&week.until),
            lanes,
        }
    }

    fn bottom(&self) -> usize {
        AXIS + self.lanes.len() * LANE
    }

    fn height_of(&self, session: &Span) -> usize {
        let is_its =
            |lane: &&Span| lane.provider == session.provider && lane.agent == session.agent;
        AXIS + self.lanes.iter().position(is_its).unwrap_or(0) * LANE + LANE / 2
    }

    fn across(&self, at: i64) -> String {
        let length = (self.until - self.since).max(1);
        let share = (at - self.since).clamp(0, length) * 10_000 / length;
        format!("{}.{:02}%", share / 100, share % 100)
    }

    fn session(&self, id: &str) -> Option<&'a Span> {
        self.week.sessions.iter().find(|session| session.id == id)
    }

    fn along(&self, class: &'static str, session: &Span, times: [i64; 2], hint: String) -> Stroke {
        let (heights, agent) = ([self.height_of(session); 2], agent_of(session));
        Stroke {
            class,
            times,
            heights,
            agent,
            hint,
            session: Some(session.id.clone()),
        }
    }

    fn sessions(&self) -> impl Iterator<Item = Stroke> {
        self.week.sessions.iter().rev().map(|session| {
            let hint = format!(
                "{} · {}",
                session.display_name,
                format::moment(self.ui, &session.created_at)
            );
            self.along(
                "session",
                session,
                [&session.created_at, &session.updated_at].map(millis),
                hint,
            )
        })
    }

    fn limits(&self) -> impl Iterator<Item = Stroke> {
        self.week.limits.iter().filter_map(|limit| {
            let at = format::moment(self.ui, &limit.at);
            let hint = t!(self.ui.lang(), "Usage limit · {at}", "사용 한도 · {at}");
            let times = [&limit.at, limit.resets_at.as_ref().unwrap_or(&limit.at)].map(millis);
            Some(self.along("at-limit", self.session(&limit.session_id)?, times, hint))
        })
    }

    fn handovers(&self) -> impl Iterator<Item = Stroke> {
        self.week.handovers.iter().filter_map(|handover| {
            let (from, to, at) = (
                self.session(&handover.from)?,
                self.session(&handover.to)?,
                millis(&handover.at),
            );
            let [giver, taker] =
                [from, to].map(|session| Agent::label(&session.provider, &session.agent));
            let hint = format!(
                "{giver} → {taker} · {}",
                format::moment(self.ui, &handover.at)
            );
            Some(Stroke {
                heights: [from, to].map(|session| self.height_of(session)),
                ..self.along("handover", to, [millis(&from.updated_at).min(at), at], hint)
            })
        })
    }

    /// A line at each local midnight, and the day's name after it.
    fn days(&self) -> impl Iterator<Item = AnyView> {
        let offset = i64::from(format::utc_offset_minutes(self.ui, self.until)) * 60_000;
        let first = self.since + DAY - (self.since + offset).rem_euclid(DAY);
        (first..self.until).step_by(DAY as usize).map(|midnight| {
            let (x, name) = (
                self.across(midnight),
                format::weekday(self.ui, midnight + DAY / 2),
            );
            let line = self.draw(Stroke {
                class: "midnight",
                times: [midnight; 2],
                heights: [4, self.bottom()],
                agent: None,
                hint: String::new(),
                session: None,
            });
            all([
                line,
                view! { <text x=x dx="4" y="13">{name}</text> }.into_any(),
            ])
        })
    }

    fn draw(&self, stroke: Stroke) -> AnyView {
        let ([x1, x2], [y1, y2]) = (
            stroke.times.map(|at| self.across(at)),
            stroke.heights.map(|y| y.to_string()),
        );
        let (ui, session) = (self.ui, stroke.session);
        let open = move |_| {
            session
                .iter()
                .for_each(|id| navigation::open(ui, Pane::Session(id.clone())))
        };
        view! {
            <line class=stroke.class data-agent=colour_of(stroke.agent) x1=x1 x2=x2 y1=y1 y2=y2 on:click=open><title>{plain(&stroke.hint)}</title></line>
        }
        .into_any()
    }
}
