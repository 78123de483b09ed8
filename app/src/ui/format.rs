//! Times, quota and end reasons as the desktop shows them.

use chrono::{DateTime, Datelike, Timelike, Utc};
use leptos::prelude::*;

use super::state::Ui;
use crate::api::AgentStatus;
use crate::{Lang, Timestamp, t};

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

pub fn millis(at: &Timestamp) -> Option<i64> {
    Some(at.datetime()?.timestamp_millis())
}

/// The server's until the page is hydrated, so that both draw the same.
pub fn utc_offset_minutes(ui: Ui, millis: i64) -> i32 {
    match ui.is_hydrated.get() {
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
    let (date, time) = (day(now, ui.lang()), time_of_day(now));
    let name = weekday(ui, ui.now_millis.get());
    t!(
        ui.lang(),
        "{name} {date}  {time}",
        "{date} ({name})  {time}"
    )
}

pub fn weekday(ui: Ui, millis: i64) -> &'static str {
    let (en, ko) = WEEKDAYS[local(ui, millis).weekday().num_days_from_monday() as usize];
    ui.t(en, ko)
}

pub fn moment(ui: Ui, at: &Timestamp) -> String {
    let Some(at) = millis(at).map(|at| local(ui, at)) else {
        return super::text::plain(at.as_str());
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

/// The time that is left until then, or None once it has passed.
pub fn countdown(ui: Ui, until: &Timestamp) -> Option<String> {
    let left = millis(until)? - ui.now_millis.get();
    let total = (left > 0).then(|| (left - 1) / 60_000 + 1)?;
    let (days, hours, minutes) = (total / 1440, total / 60 % 24, total % 60);
    Some(match (days, hours) {
        (0, 0) => t!(ui.lang(), "{minutes} min", "{minutes}분"),
        (0, _) => t!(
            ui.lang(),
            "{hours} h {minutes} min",
            "{hours}시간 {minutes}분"
        ),
        _ => t!(ui.lang(), "{days} d {hours} h", "{days}일 {hours}시간"),
    })
}

/// An agent's quota in a few words, and how grave that is, for the style sheet.
pub fn quota(ui: Ui, status: &AgentStatus) -> (String, &'static str) {
    let (lang, resets_at) = (ui.lang(), status.limit_resets_at.as_ref());
    let left = resets_at.and_then(|at| countdown(ui, at));
    let is_past = resets_at.is_some() && left.is_none();
    let used = status.used_percent.filter(|_| !is_past);
    let (words, level) = match used {
        _ if status.at_limit && !is_past => (t!(lang, "At its limit", "한도에 걸림"), "limit"),
        Some(used) => (
            t!(lang, "{used}% used", "{used}% 사용"),
            if status.is_nearly_spent() {
                "low"
            } else {
                "free"
            },
        ),
        None if !status.can_start => (t!(lang, "Not on PATH", "PATH에 없음"), "low"),
        None => (t!(lang, "Free", "사용 가능"), "free"),
    };
    match left {
        Some(left) => (
            t!(
                lang,
                "{words} · resets in {left}",
                "{words} · {left} 뒤 초기화"
            ),
            level,
        ),
        None => (words, level),
    }
}

/// Agents each have their own words for these. One that is not known is shown as it came.
pub fn end_reason(reason: &str, lang: Lang) -> &str {
    match reason {
        "prompt_input_exit" | "exit" | "user_exit" | "user_close" | "window_close" | "quit" => {
            lang.pick("The user quit", "사용자가 종료함")
        }
        "shutdown" => lang.pick("The agent shut down", "에이전트가 종료됨"),
        "clear" | "new" => lang.pick("A new conversation began", "새 대화를 시작함"),
        "resume" | "fork" => lang.pick("Another conversation was opened", "다른 대화를 엶"),
        "logout" => lang.pick("The user logged out", "사용자가 로그아웃함"),
        "complete" | "completed" => lang.pick("It finished", "작업을 마침"),
        "abort" | "aborted" => lang.pick("It was cancelled", "취소됨"),
        "timeout" => lang.pick("It ran out of time", "시간 초과"),
        "error" => lang.pick("An error", "오류"),
        "other" => lang.pick("Other", "기타"),
        unknown => unknown,
    }
}
