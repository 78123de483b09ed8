//! Colours, marks and times, the same on every screen.

use app::{AGENTS, Agent, Lang, Session, State, Status, Timestamp, t};
use chrono::Local;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::text::{dotted, one_line};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dim();
pub const ACCENT: Style = Style::new().fg(Color::Cyan).bold();
pub const FOUND: Style = Style::new().fg(Color::Yellow).bold().underlined();
pub const BAD: Style = Style::new().fg(Color::Red);
pub const PIN: &str = "★";
const DONE: &str = "✓";
const TAKEN_UP: &str = "→";
const HANDED_OFF: &str = "◇";

pub fn agent(provider: &str, agent: &str) -> Span<'static> {
    let of_provider = || AGENTS.iter().find(|row| row.provider == provider);
    let style = Agent::of(provider, agent)
        .or_else(of_provider)
        .map_or(PLAIN, |row| PLAIN.fg(Color::Indexed(row.colours.terminal)));
    Span::styled(one_line(Agent::label(provider, agent)), style)
}

/// Each state has its own shape, so that colour is never needed.
pub fn mark(state: State) -> Span<'static> {
    match state {
        State::Active => Span::styled("●", PLAIN.fg(Color::Green)),
        State::Limit => Span::styled("▲", BAD),
        State::Interrupted => Span::styled("◆", PLAIN.fg(Color::Yellow)),
        State::Ended => Span::styled("·", QUIET),
        State::Silent => Span::styled("○", QUIET),
    }
}

/// A session's mark in a table, where work that is done or taken up must not look as if it waited.
pub fn row_mark(session: &Session) -> Span<'static> {
    match session.status {
        Some(Status::Done) => Span::styled(DONE, PLAIN.fg(Color::Green)),
        _ if session.taken_up => Span::styled(TAKEN_UP, QUIET),
        _ if session.waiting && !session.state.is_cut_short() => {
            Span::styled(HANDED_OFF, PLAIN.fg(Color::Yellow))
        }
        _ => mark(session.state),
    }
}

pub fn state(state: State, lang: Lang) -> Span<'static> {
    let mark = mark(state);
    Span::styled(format!("{mark} {}", state.label(lang)), mark.style)
}

/// The marks that a row has in place of its state's, with what they mean.
pub fn other_marks(lang: Lang) -> [Span<'static>; 3] {
    [
        Span::styled(
            format!("{HANDED_OFF} {}", Status::Handoff.label(lang)),
            PLAIN.fg(Color::Yellow),
        ),
        Span::styled(
            t!(lang, "{TAKEN_UP} Taken up", "{TAKEN_UP} 이어받음"),
            QUIET,
        ),
        Span::styled(
            format!("{DONE} {}", Status::Done.label(lang)),
            PLAIN.fg(Color::Green),
        ),
    ]
}

/// Local time, as `2026-09-17 18:00`.
pub fn time(at: &Timestamp) -> String {
    match at.datetime() {
        Some(at) => at
            .with_timezone(&Local)
            .format("%Y-%m-%d %H:%M")
            .to_string(),
        None => one_line(at.as_str()),
    }
}

/// Whose session it is and how it stands.
pub fn state_line(session: &Session, lang: Lang) -> Line<'static> {
    let resets = session
        .limit_resets_at
        .as_ref()
        .filter(|_| session.state == State::Limit)
        .map(time);
    let machine = session.machine.as_deref().map(one_line);
    let remarks = [
        resets.map(|at| t!(lang, "resets {at}", "{at} 초기화")),
        session.status.map(|status| status.label(lang).to_owned()),
        (session.waiting && session.status != Some(Status::Handoff))
            .then(|| t!(lang, "Waiting", "대기 중")),
        session.taken_up.then(|| t!(lang, "Taken up", "이어받음")),
        session
            .pinned
            .then(|| t!(lang, "{PIN} Pinned", "{PIN} 고정됨")),
        machine.map(|machine| t!(lang, "on {machine}", "{machine}에서 작업")),
    ];
    let known = [
        agent(&session.provider, &session.agent),
        state(session.state, lang),
    ];
    dotted(
        known
            .into_iter()
            .chain(remarks.into_iter().flatten().map(Span::raw)),
    )
}
