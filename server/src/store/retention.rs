//! Which sessions expire, and when.

use app::{Result, Timestamp};
use chrono::TimeDelta;
use rusqlite::params;

use super::clock::Clock;
use super::links::Direction;
use super::removal::CHILDLESS;
use super::sessions::TAKEN_UP;
use super::{Store, View, Writer, connection};
use crate::session::Identity;

/// After a long absence the backlog is worked off over several writes.
const BATCH: usize = 200;
/// All that a batch frees is overwritten, so long sessions make it shorter.
const BATCH_BYTES: u64 = 4 << 20;
/// How long an import that has stopped reporting keeps retention waiting.
const HOLD: TimeDelta = TimeDelta::minutes(2);
const HOLD_KEY: &str = "retention held at";
/// Old sessions that stay may be many, so they are looked through again only after this long.
const REST: TimeDelta = TimeDelta::hours(1);
const SWEPT_KEY: &str = "retention swept to";

const HAS_EDITED: &str = "EXISTS (SELECT 1 FROM relay_clues WHERE session_id = s.id AND iif(json_valid(notebook_json),
    coalesce(notebook_json ->> '$.work.files[0]', notebook_json ->> '$.clues.files[0]'), NULL) IS NOT NULL)";

impl View<'_> {
    /// The work that waits, with its chains. A prompt that was merely left unanswered is none.
    fn waiting_chains_sql(&self) -> String {
        let (layout, is_waiting) = (self.layout, self.waiting_sql());
        format!(
            "WITH RECURSIVE linked(id) AS (
               SELECT id FROM sessions s WHERE {} AND {is_waiting}
                 AND ({} IS 'handoff' OR relay_turn = 'limit' OR {HAS_EDITED})
               {})
             SELECT id FROM linked WHERE id IS NOT NULL",
            layout.is_unsettled(),
            layout.status(),
            Direction::All.steps()
        )
    }

    fn is_near(&self, key: &str, time: &Timestamp, margin: TimeDelta) -> Result<bool> {
        let stored = self.meta(key)?.and_then(|at| Timestamp(at).datetime());
        let times = stored.zip(time.datetime());
        Ok(times.is_some_and(|(stored, time)| (time - stored).abs() < margin))
    }
}

impl Writer<'_> {
    /// Takes childless sessions first, which spares every ancestor of a survivor.
    pub(super) fn remove_expired(&self, clock: Clock) -> Result<()> {
        let (now, days) = (self.now(), self.store.config().retention_days);
        let Some(cutoff) = clock.cutoff(now, days) else {
            return Ok(());
        };
        let pinned = self.layout.pinned();
        let old = |condition: &str, limit: usize| {
            let sql = format!(
                "SELECT id FROM sessions s WHERE updated_at < ?1 AND id <> ?2 AND NOT {pinned} AND {CHILDLESS} {condition} LIMIT ?3"
            );
            let values = params![cutoff.as_str(), *self.written.borrow(), limit as u32];
            self.column::<String>(&sql, values)
        };
        if old("", 1)?.is_empty()
            || !clock.allows_expiry(now, days)
            || self.is_near(HOLD_KEY, &now.into(), HOLD)?
            || self.is_near(SWEPT_KEY, &cutoff, REST)?
        {
            return Ok(());
        }
        let is_not_kept = format!(
            "AND NOT EXISTS (SELECT 1 FROM relay_arrivals WHERE session_id = s.id AND at >= ?1) AND id NOT IN ({})",
            self.waiting_chains_sql()
        );
        let mut ids = old(&is_not_kept, BATCH)?;
        if ids.is_empty() {
            return self.set_meta(SWEPT_KEY, cutoff.as_str());
        }
        let (mut budget, most_free) = (BATCH, self.free_bytes()? + BATCH_BYTES);
        while let Some(id) = ids.pop() {
            self.settle_what_it_took(&id)?;
            self.remove(&id)?;
            budget -= 1;
            if self.free_bytes()? >= most_free {
                break;
            }
            if ids.is_empty() {
                ids = old(&is_not_kept, budget)?;
            }
        }
        Ok(())
    }

    /// Without the session that took it up, that work would wait again, and so never expire.
    fn settle_what_it_took(&self, relay_id: &str) -> Result<()> {
        let sql = format!(
            "UPDATE sessions AS s SET {} = 'done' WHERE {} AND {TAKEN_UP} AND id IN (
               SELECT parent_session_id FROM sessions WHERE id = ?1
               UNION SELECT subject FROM relay_moves WHERE session_id = ?1 AND kind = 'took')",
            self.layout.mark_columns().0,
            self.layout.is_unsettled()
        );
        self.execute(&sql, [relay_id]).map(drop)
    }

    /// The user has asked for this session, or for all, so its time counts from now.
    pub(crate) fn note_arrival(&self, session: Option<&Identity>) -> Result<()> {
        let (sql, now) = (
            "REPLACE INTO relay_arrivals SELECT id, ? FROM sessions",
            Timestamp::from(self.now()),
        );
        match session {
            Some(it) => self.execute(
                &format!("{sql} WHERE provider = ? AND provider_session_id = ?"),
                [now.as_str(), &it.provider, &it.provider_session_id],
            ),
            None => self.execute(sql, [now.as_str()]),
        }
        .map(drop)
    }

    /// While sessions arrive, an old one may be the ancestor of one that is still to come.
    pub(crate) fn hold_retention(&self) -> Result<()> {
        self.read_clock()?;
        self.set_meta(HOLD_KEY, Timestamp::from(self.now()).as_str())
    }
}

impl Store {
    /// Ends [`Writer::hold_retention`], and waits until all that arrived is on the disk.
    pub(crate) fn release_retention(&self) -> Result<()> {
        self.transact(&connection::writer(self)?, |writer| {
            writer.execute("DELETE FROM relay_meta WHERE key = ?", [HOLD_KEY])
        })
        .map(drop)
    }
}
