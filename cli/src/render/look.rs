//! Colours, marks and times, the same on every screen.

use app::{Agent, Lang, Session, State, Timestamp, t};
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

/// Middle tones, which can be read on a dark and on a light background.
pub fn provider_style(provider: &str) -> Style {
    let index = match provider {
        "anthropic" => 173,
        "openai" => 36,
        "xai" => 135,
        "google" => 33,
        "cursor" => 168,
        _ => return PLAIN,
    };
    PLAIN.fg(Color::Indexed(index))
}

pub fn agent(provider: &str, agent: &str) -> Span<'static> {
    let name = one_line(Agent::label(provider, agent));
    Span::styled(name, provider_style(provider))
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

pub fn state(state: State, lang: Lang) -> Span<'static> {
    let mark = mark(state);
    Span::styled(format!("{mark} {}", state.label(lang)), mark.style)
}

/// Local time, as `26.09.17 18:00`.
pub fn time(at: &Timestamp) -> String {
    match at.datetime() {
        Some(at) => at
            .with_timezone(&Local)
            .format("%y.%m.%d %H:%M")
            .to_string(),
        None => one_line(at.as_str()),
    }
}

/// Whose session it is and how it stands.
pub fn standing(session: &Session, lang: Lang) -> Line<'static> {
    let resets = session
        .limit_resets_at
        .as_ref()
        .filter(|_| session.state == State::Limit)
        .map(time);
    let remarks = [
        resets.map(|at| t!(lang, "resets {at}", "{at} 초기화")),
        session.status.map(|status| status.label(lang).to_owned()),
        session.taken_up.then(|| t!(lang, "Taken up", "이어받음")),
        session
            .pinned
            .then(|| t!(lang, "{PIN} Pinned", "{PIN} 고정됨")),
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
