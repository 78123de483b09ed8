//! The times that `--since` takes.

use app::{Error, Result, Timestamp, text};
use chrono::{DateTime, Datelike, Local, NaiveDate, NaiveDateTime, TimeDelta, TimeZone, Utc};

use super::Filter;

impl Filter {
    /// Reads `90m`, `3d`, `today`, `2026-09-14`, a local time or one with an offset. `name` is the
    /// flag or parameter to blame.
    pub fn read_since(name: &str, value: &str) -> Result<Timestamp> {
        // Times are compared as text, which holds only for years of four digits.
        let time =
            moment(value.trim(), Local::now()).filter(|time| (0..=9999).contains(&time.year()));
        time.map(Timestamp::from).ok_or_else(|| {
            Error::invalid(text!(
                "{name} takes an age such as 30m, 12h, 3d or 2w, today, yesterday, or a date or time such as 2026-09-14 or 2026-09-14T09:30, not \"{value}\"",
                "{name}에는 30m, 12h, 3d, 2w 같은 기간이나 today, yesterday, 또는 2026-09-14, 2026-09-14T09:30 같은 날짜나 시각이 필요합니다: \"{value}\""
            ))
        })
    }
}

fn moment<Zone: TimeZone>(value: &str, now: DateTime<Zone>) -> Option<DateTime<Utc>> {
    if let Ok(time) = DateTime::parse_from_rfc3339(value) {
        return Some(time.to_utc());
    }
    let value = value.to_lowercase();
    if let Some(age) = age(&value) {
        return now.to_utc().checked_sub_signed(age);
    }
    let local = local_time(&value, now.date_naive())?;
    // Where the clocks skip that time, the next hour is the first that exists.
    [0, 1].into_iter().find_map(|hours| {
        let local = local.checked_add_signed(TimeDelta::hours(hours))?;
        Some(
            now.timezone()
                .from_local_datetime(&local)
                .earliest()?
                .to_utc(),
        )
    })
}

fn age(value: &str) -> Option<TimeDelta> {
    let value = value
        .trim_end_matches("ago")
        .trim_end_matches('전')
        .trim_end();
    let (count, unit) = value.split_at(value.find(|digit: char| !digit.is_ascii_digit())?);
    let seconds: i64 = match unit.trim_start() {
        "s" | "sec" | "second" | "seconds" | "초" => 1,
        "m" | "min" | "minute" | "minutes" | "분" => 60,
        "h" | "hour" | "hours" | "시간" => 3600,
        "d" | "day" | "days" | "일" => 86_400,
        "w" | "week" | "weeks" | "주" => 7 * 86_400,
        _ => return None,
    };
    TimeDelta::try_seconds(count.parse::<i64>().ok()?.checked_mul(seconds)?)
}

fn local_time(value: &str, today: NaiveDate) -> Option<NaiveDateTime> {
    let day = match value {
        "today" | "오늘" => Some(today),
        "yesterday" | "어제" => today.pred_opt(),
        _ => value.parse().ok(),
    };
    let time = || {
        let value = value.replace('t', " ");
        ["%F %R", "%F %T%.f"]
            .into_iter()
            .find_map(|format| NaiveDateTime::parse_from_str(&value, format).ok())
    };
    day.map(NaiveDateTime::from).or_else(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ages_count_from_now_and_dates_are_local() {
        let now = DateTime::parse_from_rfc3339("2026-09-17T08:00:00+09:00").unwrap();
        for (value, expected) in [
            ("90m", "2026-09-16T21:30"),
            ("12H", "2026-09-16T11:00"),
            ("3 days ago", "2026-09-13T23:00"),
            ("2주", "2026-09-02T23:00"),
            ("today", "2026-09-16T15:00"),
            ("어제", "2026-09-15T15:00"),
            ("2026-09-14", "2026-09-13T15:00"),
            ("2026-09-14T09:30", "2026-09-14T00:30"),
            ("2026-09-14 09:30:00", "2026-09-14T00:30"),
            ("2026-09-14T09:30:00.000Z", "2026-09-14T09:30"),
        ] {
            let time = Timestamp::from(moment(value, now).expect(value));
            assert_eq!(time.as_str(), format!("{expected}:00.000Z"), "{value}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for value in [
            "",
            "3",
            "d",
            "-3d",
            "3y",
            "2026-02-30",
            "999999999999999d",
            "9999999w",
        ] {
            assert!(Filter::read_since("--since", value).is_err(), "{value}");
        }
    }
}
