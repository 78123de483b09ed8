//! How far the store believes the system's clock. Expiry cannot be undone, so it goes by a time
//! that follows a leap forward only once the clock has kept to it for a day.

use app::api::to_json;
use app::{Result, Timestamp};
use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{View, Writer};
use app::time::CLOCK_SKEW;

const KEY: &str = "clock";
const DAY: i64 = 86_400;
/// Smaller steps are not worth a write.
const SMALLEST_STEP: i64 = 3600;
const CORRECTION_BATCH: u32 = 50;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Clock {
    believed: i64,
    /// The first reading after a leap forward: a long absence, or a wrong clock.
    leapt_to: Option<i64>,
    /// What was believed when the clock last went back.
    fell_from: Option<i64>,
}

impl Clock {
    fn after_reading(mut self, now: i64) -> Self {
        if let Some(leap) = self.leapt_to.filter(|leap| now >= leap + DAY) {
            (self.believed, self.leapt_to) = (leap, None);
        }
        if now > self.believed + DAY {
            self.leapt_to = Some(self.leapt_to.map_or(now, |leap| leap.min(now)));
            return self;
        }
        self.leapt_to = None;
        if now < self.believed - DAY {
            self.fell_from = self.fell_from.max(Some(self.believed));
        }
        if (now - self.believed).abs() >= SMALLEST_STEP {
            self.believed = now;
        }
        self
    }

    fn is_behind(self, now: i64) -> bool {
        self.fell_from.is_some_and(|earlier| now < earlier)
    }

    /// Sessions last updated before this time are past keeping.
    pub fn cutoff(self, now: DateTime<Utc>, days: u32) -> Option<Timestamp> {
        let believed = DateTime::from_timestamp(self.believed, 0)?.min(now);
        (days > 0).then(|| (believed - TimeDelta::days(days.into())).into())
    }

    /// Sessions written while the clock was behind look old once it is right again, so expiry rests
    /// until they would be due.
    pub fn allows_expiry(self, now: DateTime<Utc>, days: u32) -> bool {
        let rests_until = |fall: i64| fall + i64::from(days) * DAY;
        self.is_behind(now.timestamp())
            || self
                .fell_from
                .is_none_or(|fall| self.believed >= rests_until(fall))
    }
}

impl View<'_> {
    /// The clock as stored, and as it stands with the present reading. Without a stored one, the
    /// sessions other than `except` tell what time it last was.
    fn clock(&self, except: &str) -> Result<(Option<Clock>, Clock)> {
        let stored = self.meta(KEY)?;
        let stored = stored.and_then(|json| serde_json::from_str::<Clock>(&json).ok());
        let earlier = match stored {
            Some(clock) => clock,
            None => {
                let sql = "SELECT updated_at FROM sessions WHERE id <> ? ORDER BY updated_at DESC LIMIT 1";
                let latest = self.column(sql, [except])?.pop().map(Timestamp);
                let latest = latest.and_then(|at| at.datetime()).unwrap_or(self.now());
                Clock {
                    believed: latest.timestamp(),
                    ..Clock::default()
                }
            }
        };
        Ok((stored, earlier.after_reading(self.now().timestamp())))
    }

    /// [`Self::retention_cutoff`] by the time that the store believes.
    pub fn believed_cutoff(&self) -> Result<Option<Timestamp>> {
        let (_, clock) = self.clock("")?;
        Ok(clock.cutoff(self.now(), self.store.config().retention_days))
    }
}

impl Writer<'_> {
    pub(super) fn read_clock(&self) -> Result<Clock> {
        let (stored, clock) = self.clock(&self.written.borrow())?;
        if stored != Some(clock) {
            self.set_meta(KEY, &to_json(&clock))?;
        }
        Ok(clock)
    }

    /// Moves sessions that are dated in the future to just before the present, in their order, so
    /// that they do not outrank newer work.
    pub(super) fn correct_future_times(&self, clock: Clock) -> Result<()> {
        let sql = "SELECT id FROM sessions WHERE updated_at > ? ORDER BY updated_at LIMIT ?";
        let limit = Timestamp::from(self.now() + CLOCK_SKEW);
        let ahead: Vec<String> = self.column(sql, params![limit.as_str(), CORRECTION_BATCH])?;
        // Where several sessions contradict a clock that went back, it is the clock that is wrong.
        if ahead.len() > 1 && clock.is_behind(self.now().timestamp()) {
            return Ok(());
        }
        for (id, rank) in ahead.iter().rev().zip(0..) {
            // A hook's event is a moment older than its housekeeping, and has to stay the newest.
            let at = self.now() - TimeDelta::seconds(3) - TimeDelta::milliseconds(rank);
            self.execute(
                "UPDATE sessions SET updated_at = ?1, created_at = min(created_at, ?1) WHERE id = ?2",
                [Timestamp::from(at).as_str(), id],
            )?;
        }
        Ok(())
    }
}
