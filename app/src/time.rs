//! Times as the store and the JSON hold them.

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

/// UTC with milliseconds, `2026-09-14T01:00:00.000Z`. It stays text because that is how the store
/// compares it, and so that a row with an odd time can still be listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timestamp(pub String);

/// The clocks of two machines are this far apart without either being wrong.
pub const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(5);

impl Timestamp {
    /// Whether a wrong clock wrote it. It then says nothing about the order of events.
    pub fn is_ahead_of(&self, now: DateTime<Utc>) -> bool {
        *self > Self::from(now + CLOCK_SKEW)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn datetime(&self) -> Option<DateTime<Utc>> {
        Some(DateTime::parse_from_rfc3339(&self.0).ok()?.to_utc())
    }
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(time: DateTime<Utc>) -> Self {
        Self(time.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl std::fmt::Display for Timestamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// How long ago something was, in the largest unit that fits.
pub fn ago(seconds: i64, lang: crate::Lang) -> String {
    let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86_400);
    if minutes < 1 {
        lang.pick("just now", "방금").to_owned()
    } else if hours < 1 {
        crate::t!(lang, "{minutes} min ago", "{minutes}분 전")
    } else if days < 1 {
        crate::t!(lang, "{hours} h ago", "{hours}시간 전")
    } else {
        crate::t!(lang, "{days} d ago", "{days}일 전")
    }
}
