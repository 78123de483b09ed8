//! Times, agents and states as the desktop shows them.

use chrono::{DateTime, Datelike, Timelike, Utc};
use leptos::prelude::*;

use super::state::Ui;
use crate::{Agent, Lang, State, Timestamp, t};

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
const WEEKDAYS: [(&str, &str); 7] = [
    ("Mon", "월"),
    ("Tue", "화"),
    ("Wed", "수"),
    ("Thu", "목"),
    ("Fri", "금"),
    ("Sat", "토"),
    ("Sun", "일"),
];

pub fn utc_offset_minutes(ui: Ui, millis: i64) -> i32 {
    match super::browser::IS_HERE {
        true => -js_sys::Date::new(&(millis as f64).into()).get_timezone_offset() as i32,
        false => ui.boot.with_value(|boot| boot.utc_offset_minutes),
    }
}

/// Shifted, so that its fields read as the local ones.
fn local(ui: Ui, millis: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(millis + i64::from(utc_offset_minutes(ui, millis)) * 60_000)
        .unwrap_or_default()
}

fn day(at: DateTime<Utc>, lang: Lang) -> String {
    let (name, month, day) = (MONTHS[at.month0() as usize], at.month(), at.day());
    t!(lang, "{name} {day}", "{month}월 {day}일")
}

fn time_of_day(at: DateTime<Utc>) -> String {
    format!("{:02}:{:02}", at.hour(), at.minute())
}

pub fn clock(ui: Ui) -> String {
    let now = local(ui, ui.now_millis.get());
    let (date, time, (en, ko)) = (
        day(now, ui.lang()),
        time_of_day(now),
        WEEKDAYS[now.weekday().num_days_from_monday() as usize],
    );
    t!(ui.lang(), "{en} {date}  {time}", "{date} ({ko})  {time}")
}

pub fn moment(ui: Ui, at: &Timestamp) -> String {
    let Some(at) = at.datetime().map(|at| local(ui, at.timestamp_millis())) else {
        return at.to_string();
    };
    let (year, date, time) = (at.year(), day(at, ui.lang()), time_of_day(at));
    match year == local(ui, ui.now_millis.get_untracked()).year() {
        true => t!(ui.lang(), "{date}, {time}", "{date} {time}"),
        false => t!(
            ui.lang(),
            "{date}, {year}, {time}",
            "{year}년 {date} {time}"
        ),
    }
}

pub fn age(ui: Ui, at: &Timestamp) -> String {
    let seconds = |at: DateTime<Utc>| (ui.now_millis.get() - at.timestamp_millis()) / 1000;
    at.datetime()
        .map(|at| crate::time::ago(seconds(at), ui.lang()))
        .unwrap_or_default()
}

/// A tile in the provider's colour. The agent's name always stands beside it.
pub fn badge(provider: &str, agent: &str) -> AnyView {
    let letters = match Agent::of(provider, agent).map(|known| known.alias) {
        Some("codex") => "Cx",
        Some("grok") => "Gk",
        Some("claude") => "CC",
        Some("gemini") => "Gm",
        Some("cursor") => "Cu",
        _ => agent.get(..2).unwrap_or("?"),
    };
    view! { <span class="badge" data-provider=provider.to_owned() data-letters=letters.to_owned() aria-hidden="true"></span> }.into_any()
}

pub fn state(ui: Ui, state: State) -> AnyView {
    view! { <span class="state" data-state=state.as_str()>{state.label(ui.lang())}</span> }
        .into_any()
}
