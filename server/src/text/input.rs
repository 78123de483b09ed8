//! The rules for values that come from outside. `name` is the flag or parameter to blame.

use app::api::Paging;
use app::{AGENTS, Agent, Error, Result, State, Status, text};

pub const MAX_SLUG: usize = 64;
pub const MAX_SESSION_ID: usize = 256;
pub const MAX_NAME: usize = 200;
pub const MAX_SUMMARY: usize = 4000;
pub const MAX_PATH: usize = 4096;
/// The largest whole number that JavaScript callers can hold.
const MAX_OFFSET: u64 = (1 << 53) - 1;

/// Text of one line, kept as given.
pub fn line(name: &str, value: &str, max_chars: usize) -> Result<String> {
    checked_text(name, value, max_chars, &[])
}

pub fn summary(name: &str, value: &str) -> Result<String> {
    checked_text(name, value, MAX_SUMMARY, &['\t', '\n', '\r'])
}

pub fn session_id(name: &str, value: &str) -> Result<String> {
    line(name, value, MAX_SESSION_ID)
}

/// A session name or a model.
pub fn short_text(name: &str, value: &str) -> Result<String> {
    line(name, value, MAX_NAME)
}

pub fn query(name: &str, value: &str) -> Result<String> {
    line(name, value, MAX_SUMMARY)
}

fn checked_text(name: &str, value: &str, max_chars: usize, allowed: &[char]) -> Result<String> {
    let is_forbidden =
        |character: &char| character.is_ascii_control() && !allowed.contains(character);
    let message = if value.trim().is_empty() {
        text!(
            "{name} must not be empty",
            "{name} 값은 비워 둘 수 없습니다"
        )
    } else if value.chars().nth(max_chars).is_some() {
        text!(
            "{name} is longer than {max_chars} characters",
            "{name} 값이 {max_chars}자를 넘습니다"
        )
    } else if let Some(control) = value.chars().find(is_forbidden).map(u32::from) {
        text!(
            "{name} contains the control character U+{control:04X}",
            "{name} 값에 제어 문자 U+{control:04X}이(가) 있습니다"
        )
    } else {
        return Ok(value.to_owned());
    };
    Err(Error::invalid(message))
}

/// A provider or agent, in lower case.
pub fn slug(name: &str, value: &str) -> Result<String> {
    let slug = line(name, value, MAX_SLUG)?.to_lowercase();
    if !slug.starts_with('-')
        && slug
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        return Ok(slug);
    }
    Err(Error::invalid(text!(
        "{name} takes ASCII letters, digits and inner hyphens, not \"{value}\"",
        "{name}에는 영문자, 숫자와 중간의 하이픈만 쓸 수 있습니다: \"{value}\""
    )))
}

/// Plain digits, with no sign or leading zero.
pub fn number(name: &str, value: &str, min: u64, max: u64) -> Result<u64> {
    let parsed = value.parse::<u64>().ok();
    parsed
        .filter(|number| number.to_string() == value && (min..=max).contains(number))
        .ok_or_else(|| {
            Error::invalid(text!(
                "{name} must be a whole number from {min} to {max}, not \"{value}\"",
                "{name}에는 {min}부터 {max}까지의 정수가 필요합니다: \"{value}\""
            ))
        })
}

/// `prefix` is what stands before the two names: `--` for flags.
pub fn paging(prefix: &str, limit: Option<&str>, offset: Option<&str>) -> Result<Paging> {
    let mut paging = Paging::default();
    if let Some(limit) = limit {
        paging.limit = number(
            &format!("{prefix}limit"),
            limit,
            1,
            Paging::MAX_LIMIT.into(),
        )? as u32;
    }
    if let Some(offset) = offset {
        paging.offset = number(&format!("{prefix}offset"), offset, 0, MAX_OFFSET)?;
    }
    Ok(paging)
}

pub fn status(name: &str, value: &str) -> Result<Status> {
    Status::parse(value).ok_or_else(|| not_one_of(name, value, &Status::ALL.map(Status::as_str)))
}

pub fn state(name: &str, value: &str) -> Result<State> {
    State::parse(value).ok_or_else(|| not_one_of(name, value, &State::ALL.map(State::as_str)))
}

pub fn alias(name: &str, value: &str) -> Result<&'static Agent> {
    Agent::by_alias(value)
        .ok_or_else(|| not_one_of(name, value, &AGENTS.each_ref().map(|agent| agent.alias)))
}

pub fn not_one_of(name: &str, value: &str, choices: &[&str]) -> Error {
    let choices = choices.join(", ");
    Error::invalid(text!(
        "{name} must be one of {choices}, not \"{value}\"",
        "{name}에는 {choices} 중 하나가 필요합니다: \"{value}\""
    ))
}

/// Applies one of the rules above to a value that may be absent.
pub fn optional<T>(
    name: &str,
    value: Option<&str>,
    rule: impl Fn(&str, &str) -> Result<T>,
) -> Result<Option<T>> {
    value.map(|value| rule(name, value)).transpose()
}
