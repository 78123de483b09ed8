//! When a limit lifts, from the words of its error.

use std::sync::LazyLock;

use chrono::{
    DateTime, Datelike, Local, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone,
    Utc, Weekday,
};
use regex_lite::{Captures, Regex};

const MAX_TEXT: usize = 4000;
/// What a time may be spread over, after the words that announce it.
const MAX_PHRASE: usize = 90;
const LONGEST_WAIT: TimeDelta = TimeDelta::days(400);
/// In hours from UTC. Those that stand for several zones, such as CST and IST, are not here.
const ABBREVIATIONS: [(&str, i32); 14] = [
    ("pst", -8),
    ("pdt", -7),
    ("mst", -7),
    ("mdt", -6),
    ("cdt", -5),
    ("est", -5),
    ("edt", -4),
    ("cet", 1),
    ("cest", 2),
    ("eet", 2),
    ("eest", 3),
    ("kst", 9),
    ("jst", 9),
    ("aest", 10),
];

/// Those that name a zone with its summer time, by their hours behind UTC in winter.
const AMERICAN: [(&str, &str, u8); 3] = [
    ("pt", "pacific", 8),
    ("mt", "mountain", 7),
    ("et", "eastern", 5),
];
const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {$(
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(concat!("(?i)", $pattern)).expect("it is fixed"));
    )*};
}

patterns! {
    CUE = r#"(?:(?:reset|renew|refresh)(?:s|es|ed)?|try again|retry|retrying|regain access|available(?: again)?|cycle ends|please wait|until|将在|将于|reached\|)(?:[ _-]?(?:in_seconds|in|after|at|on|delay|time|for)\b)?[\\"':= ]*(?:about |approximately |~ ?)?"#;
    SPAN = r"^(?:,? ?(?:and )?)(\d+(?:\.\d+)?|[a-z]{1,6} ) ?(months?|ms|milliseconds?|seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?)(?:\b|(\d))";
    NUMBER = r#"^(\d+)(?:$|[,}"\\\n]|\.(?:\s|$))"#;
    TIME_FIRST = r"^((?:\d\d?(?::\d\d| ?[ap]\.?m\b)|noon|midnight)[^,;]{0,30}?),? (?:on |(tomorrow))";
    MOMENT = r"(?x)^
        (?:next\ )?(?:(?<near>today|tomorrow|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*),?\ ?)?
        (?: (?:(?<y>\d{4})[-/])?(?<m>\d\d?)[-/](?<d>\d\d?)(?:/(?<y2>\d{4}))?
          | (?<m2>[a-z]{3,9})\.?\ (?<d2>\d\d?)(?:st|nd|rd|th)?\b(?:,?\ (?<y3>\d{4}))?
          | (?<d3>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?<m3>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?:,?\ (?<y4>\d{4}))? )?
        (?:,?\ ?(?:at\ |t)?
          (?: (?<h>\d\d?)(?::(?<min>\d\d)(?::(?<s>\d\d)(?:\.\d+)?)?)?\ ?(?<half>[ap])\.?m\b\.?
            | (?<h2>\d\d?):(?<min2>\d\d)(?::(?<s2>\d\d)(?:\.\d+)?)?
            | (?<word>midnight|noon) ))?
        \ ?\(?
        (?: (?<place>[a-z]+(?:/[a-z0-9_+-]+)+)
          | (?:utc|gmt)?\ ?(?<sign>[+-])(?<oh>\d\d?):?(?<om>\d\d)?\b
          | (?<zone>[a-z]{1,8})\b )?";
}

/// The first time that `text` gives for trying again. One without a zone is this machine's.
pub fn time_in(text: &str, said_at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let text = text[..text.floor_char_boundary(MAX_TEXT)].replace(['\u{202f}', '\u{a0}'], " ");
    CUE.find_iter(&text).find_map(|cue| {
        let rest = &text[cue.end()..];
        let phrase = &rest[..rest.floor_char_boundary(MAX_PHRASE)];
        let time = wait(phrase)
            .and_then(|wait| said_at.checked_add_signed(wait))
            .or_else(|| counted(phrase, said_at))
            .or_else(|| named(&moment(phrase)?, said_at))?;
        (TimeDelta::zero()..LONGEST_WAIT)
            .contains(&(time - said_at))
            .then_some(time)
    })
}

/// Such as "2 days and 3 hours" or "2h5m10s".
fn wait(mut phrase: &str) -> Option<TimeDelta> {
    let mut seconds = None;
    while let Some(part) = SPAN.captures(phrase) {
        let number = part[1].trim().to_lowercase();
        let count = match (&*number, NUMBERS.iter().position(|word| *word == number)) {
            ("a" | "an", _) => 1.0,
            (_, Some(count)) => count as f64,
            (digits, None) => digits.parse().ok()?,
        };
        let unit = match part[2].to_lowercase().as_bytes() {
            [b'm', b's'] | [b'm', b'i', b'l', ..] => 0.001,
            [b'm', b'o', ..] => 30.0 * 86_400.0,
            [b's', ..] => 1.0,
            [b'm', ..] => 60.0,
            [b'h', ..] => 3600.0,
            [b'd', ..] => 86_400.0,
            _ => 604_800.0,
        };
        *seconds.get_or_insert(0.0) += count * unit;
        phrase = &phrase[part.get(2)?.end()..];
    }
    TimeDelta::try_seconds(f64::ceil(seconds?) as i64)
}

/// A bare number, as in JSON or a header: Unix time, or else seconds to wait.
fn counted(phrase: &str, said_at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    match NUMBER.captures(phrase)?[1].parse().ok()? {
        millis @ 1_000_000_000_000.. => DateTime::from_timestamp_millis(millis),
        seconds @ 1_000_000_000.. => DateTime::from_timestamp(seconds, 0),
        seconds => said_at.checked_add_signed(TimeDelta::seconds(seconds)),
    }
}

/// One match, or two where the time stands ahead of the day: "9am PT on Jan 4".
fn moment(phrase: &str) -> Option<Vec<Captures<'_>>> {
    let Some(split) = TIME_FIRST.captures(phrase) else {
        return Some(vec![MOMENT.captures(phrase)?]);
    };
    let day = split.get(2).map_or(split[0].len(), |it| it.start());
    [split.get(1)?.as_str(), &phrase[day..]]
        .map(|part| MOMENT.captures(part))
        .into_iter()
        .collect()
}

/// The next moment that fits all that is given of its day and time.
fn named(parts: &[Captures<'_>], said_at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let text = |names: &[&str]| {
        let part = parts
            .iter()
            .find_map(|it| names.iter().find_map(|name| it.name(name)))?;
        Some(part.as_str().to_lowercase())
    };
    let number = |names: &[&str]| text(names)?.parse::<u32>().ok();
    let hour = match (text(&["word"]), text(&["half"])) {
        (Some(word), _) => Some(if word == "noon" { 12 } else { 0 }),
        (_, Some(half)) => number(&["h"]).map(|hour| hour % 12 + 12 * u32::from(half == "p")),
        _ => number(&["h2"]),
    };
    let month = match text(&["m2", "m3"]) {
        Some(name) => Some(name[..3].parse::<Month>().ok()?.number_from_month()),
        None => number(&["m"]),
    };
    let (day, near) = (number(&["d", "d2", "d3"]), text(&["near"]));
    if hour.is_none() && day.is_none() && near.is_none() {
        return None;
    }
    let [minute, second] = [["min", "min2"], ["s", "s2"]].map(|names| number(&names).unwrap_or(0));
    let time = NaiveTime::from_hms_opt(hour.unwrap_or(0), minute, second)?;
    let year = number(&["y", "y2", "y3", "y4"]);
    let zone = parts
        .iter()
        .map(Zone::of)
        .find(|it| !matches!(it, Zone::Local))
        .unwrap_or(Zone::Local);
    let today = (said_at + zone.offset_at(said_at)).date_naive();
    let fits = |date: &NaiveDate| match (month.zip(day), near.as_deref()) {
        (Some(wanted), _) => {
            (date.month(), date.day()) == wanted
                && year.is_none_or(|year| date.year() == year as i32)
        }
        (_, None | Some("today")) => true,
        (_, Some("tomorrow")) => *date > today,
        (_, Some(name)) => name[..3].parse::<Weekday>() == Ok(date.weekday()),
    };
    let days = today.iter_days().take(LONGEST_WAIT.num_days() as usize);
    let mut times = days.filter(fits).map(|date| zone.utc(date.and_time(time)));
    // A time is given without its seconds, so it may have only just passed.
    let time = times.find(|time| *time > said_at - TimeDelta::minutes(1))?;
    Some(time.max(said_at))
}

enum Zone {
    Fixed(i32),
    Named(tz::TimeZone),
    /// Also for a name where the system has no table of zones. Agents name the machine's own.
    Local,
}

impl Zone {
    fn of(parts: &Captures<'_>) -> Self {
        let text = |name| parts.name(name).map_or("", |part| part.as_str());
        let number = |name| text(name).parse::<i32>().unwrap_or(0);
        let offset = number("oh") * 3600 + number("om") * 60;
        match (text("sign"), text("place"), &*text("zone").to_lowercase()) {
            ("+", ..) => Self::Fixed(offset),
            ("-", ..) => Self::Fixed(-offset),
            (_, _, "utc" | "gmt" | "z") => Self::Fixed(0),
            (_, "", word)
                if let Some((.., hours)) =
                    AMERICAN.iter().find(|it| word == it.0 || word == it.1) =>
            {
                let rule = format!("STD{hours}DST,M3.2.0,M11.1.0");
                tz::TimeZone::from_posix_tz(&rule).map_or(Self::Local, Self::Named)
            }
            (_, "", word) => {
                let known = ABBREVIATIONS.iter().find(|(name, _)| *name == word);
                known.map_or(Self::Local, |(_, hours)| Self::Fixed(hours * 3600))
            }
            (_, place, _) => tz::TimeZone::from_posix_tz(place).map_or(Self::Local, Self::Named),
        }
    }

    fn offset_at(&self, time: DateTime<Utc>) -> TimeDelta {
        let seconds = match self {
            Self::Fixed(seconds) => *seconds,
            Self::Named(zone) => zone
                .find_local_time_type(time.timestamp())
                .map_or(0, |kind| kind.ut_offset()),
            Self::Local => Local
                .offset_from_utc_datetime(&time.naive_utc())
                .local_minus_utc(),
        };
        TimeDelta::seconds(seconds.into())
    }

    /// The second step is for a change of clocks between the two times.
    fn utc(&self, local: NaiveDateTime) -> DateTime<Utc> {
        let local = local.and_utc();
        local - self.offset_at(local - self.offset_at(local))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Thursday.
    const SAID_AT: &str = "2026-12-31T10:00:00Z";

    fn read(text: &str) -> Option<DateTime<Utc>> {
        time_in(text, SAID_AT.parse().unwrap())
    }

    #[test]
    fn reads_a_wait_a_time_or_a_date() {
        for (text, time) in [
            ("Please try again in 40 hours.", "2027-01-02T02:00"),
            ("Try again in ~120 min.", "2026-12-31T12:00"),
            ("It will reset in one hour.", "2026-12-31T11:00"),
            (
                "Try again in 1 day, 2 hours and 3 minutes",
                "2027-01-01T12:03",
            ),
            ("Your quota will reset after 2h5m0s.", "2026-12-31T12:05"),
            (
                "retry wait time: 5.5 seconds. Resets in 2 weeks",
                "2027-01-14T10:00",
            ),
            (r#"{"resets_in_seconds":7200}"#, "2026-12-31T12:00"),
            (r#"{\"retryDelay\": \"600s\"}"#, "2026-12-31T10:10"),
            (
                "Claude AI usage limit reached|1798718400",
                "2026-12-31T12:00",
            ),
            ("5-hour limit · resets 6:11pm (UTC)", "2026-12-31T18:11"),
            ("Resets at 9am UTC on Jan 4.", "2027-01-04T09:00"),
            ("Resets at 14:00 on 4th of January UTC", "2027-01-04T14:00"),
            ("Resets at 2:00 PM ET on Monday.", "2027-01-04T19:00"),
            ("Resets at 11am UTC tomorrow", "2027-01-01T11:00"),
            ("Resets July 1 at noon Pacific Time", "2027-07-01T19:00"),
            ("It will be reset next Monday UTC", "2027-01-04T00:00"),
            ("Try again in ten hours.", "2026-12-31T20:00"),
            ("Try again in 1 month.", "2027-01-30T10:00"),
            ("resets 3am (UTC)", "2027-01-01T03:00"),
            ("resets Jan 4, 9am (UTC)", "2027-01-04T09:00"),
            ("resets Mon 12:00am (UTC)", "2027-01-04T00:00"),
            ("resets tomorrow at noon UTC", "2027-01-01T12:00"),
            ("Access resets at 4:00 PM PST.", "2027-01-01T00:00"),
            (
                "Access resets at 9:30\u{202f}PM GMT+5:30.",
                "2026-12-31T16:00",
            ),
            (
                "You will regain access on 2027-02-01 at 00:00 UTC.",
                "2027-02-01T00:00",
            ),
            ("It will reset at 01-03 09:25:00 UTC.", "2027-01-03T09:25"),
            (
                "reset_at: 2027-01-01T09:00:00.000+09:00",
                "2027-01-01T00:00",
            ),
            (
                "to reset on January 5, 2027 at 9:00 AM UTC",
                "2027-01-05T09:00",
            ),
            (
                "Retry-After: Fri, 01 Jan 2027 08:00:00 GMT",
                "2027-01-01T08:00",
            ),
            #[cfg(unix)]
            ("resets 11pm (Asia/Seoul)", "2026-12-31T14:00"),
            #[cfg(unix)]
            (
                "resets Mar 20 at 9am (America/New_York)",
                "2027-03-20T13:00",
            ),
        ] {
            assert_eq!(read(text), format!("{time}:00Z").parse().ok(), "{text}");
        }
    }

    #[test]
    fn a_time_without_a_zone_is_local() {
        let local = Local.with_ymd_and_hms(2027, 1, 2, 12, 5, 0).unwrap();
        let time = read("or try again at Jan 2nd, 2027 12:05 PM.");
        assert_eq!(time, Some(local.to_utc()));
    }

    #[test]
    fn other_numbers_are_no_reset() {
        for text in [
            "Try again later.",
            "Usage limit reached for 5 hour.",
            "exceeded retry limit, last status: 429",
            "It was reset on 2020-01-01.",
            "Retry in 99999999999999999999999 days",
            "Try again with 2 models",
            "Try again in a moment",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
