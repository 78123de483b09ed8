//! What happened between sessions beyond their parent links: takeovers, runs that another agent
//! started, limits that have passed, and the message of a `pass`.

use app::api::{Handover, Limit, to_json};
use app::{Result, Session, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::store::{NewSession, SessionRef, View, Writer};
use crate::text::secrets;

/// A message that no agent has fetched by then was for a `pass` that did not happen.
const MESSAGE_LASTS: TimeDelta = TimeDelta::days(1);
const MAX_LINKS: u32 = 100;

/// A session's relation to another, named as on any machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub at: Timestamp,
    pub kind: LinkKind,
    pub provider: String,
    pub provider_session_id: String,
    /// Whether it was taken back. That outdates the same link on every other copy.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_undone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LinkKind {
    Took,
    StartedBy,
}

/// Follows the kind of a move that was taken back.
const UNDONE: &str = " undone";

impl View<'_> {
    /// The sessions that have taken over its work, the latest first.
    pub fn takers(&self, relay_id: &str) -> Result<Vec<Session>> {
        let rest = "WHERE id IN (SELECT id FROM sessions WHERE parent_session_id = ?1
                      UNION SELECT subject FROM relay_moves WHERE session_id = ?1 AND kind = 'taken')
                    ORDER BY +updated_at DESC LIMIT 10";
        self.sessions(rest, [relay_id])
    }

    /// Whether another agent started it.
    pub fn is_run(&self, relay_id: &str) -> Result<bool> {
        let sql = "SELECT count(*) FROM relay_moves WHERE session_id = ? AND kind = 'run'";
        Ok(self.count(sql, [relay_id])? > 0)
    }

    /// When it last took over any work.
    pub fn last_takeover(&self, relay_id: &str) -> Result<Option<Timestamp>> {
        let sql = "SELECT at FROM relay_moves WHERE session_id = ? AND kind = 'took' ORDER BY at DESC LIMIT 1";
        Ok(self.column(sql, [relay_id])?.pop().map(Timestamp))
    }

    /// The instruction that `relay pass --message` left for whoever takes this session.
    pub fn pass_message(&self, relay_id: &str) -> Result<Option<String>> {
        let since = Timestamp::from(self.now() - MESSAGE_LASTS);
        let sql =
            "SELECT subject FROM relay_moves WHERE session_id = ? AND kind = 'message' AND at > ?";
        Ok(self.column(sql, [relay_id, since.as_str()])?.pop())
    }

    /// The limits that these sessions have got past, and the takeovers of their work.
    pub(crate) fn moves_of(&self, relay_ids: &[&str]) -> Result<(Vec<Limit>, Vec<Handover>)> {
        let sql = "SELECT session_id, at, subject FROM relay_moves
                   WHERE session_id IN (SELECT value FROM json_each(?)) AND kind = ?";
        let ids = to_json(&relay_ids);
        let limits = self.rows(sql, [ids.as_str(), "limit"], |row| {
            let reset: String = row.get("subject")?;
            Ok(Limit {
                session_id: row.get("session_id")?,
                at: Timestamp(row.get("at")?),
                resets_at: (!reset.is_empty()).then_some(Timestamp(reset)),
            })
        })?;
        let handovers = self.rows(sql, [ids.as_str(), "taken"], |row| {
            Ok(Handover {
                from: row.get("session_id")?,
                to: row.get("subject")?,
                at: Timestamp(row.get("at")?),
            })
        })?;
        Ok((limits, handovers))
    }

    /// Its latest links, newest first, for another store.
    pub fn links(&self, relay_id: &str) -> Result<Vec<Link>> {
        let sql = format!(
            "SELECT at, kind, provider, provider_session_id FROM relay_moves JOIN sessions ON id = subject
             WHERE session_id = ? AND kind IN ('took', 'run', 'took{UNDONE}', 'run{UNDONE}')
             ORDER BY at DESC, kind, provider, provider_session_id LIMIT {MAX_LINKS}"
        );
        self.rows(&sql, [relay_id], |row| {
            let kind: String = row.get("kind")?;
            Ok(Link {
                at: Timestamp(row.get("at")?),
                kind: match kind.starts_with("took") {
                    true => LinkKind::Took,
                    false => LinkKind::StartedBy,
                },
                is_undone: kind.ends_with(UNDONE),
                provider: row.get("provider")?,
                provider_session_id: row.get("provider_session_id")?,
            })
        })
    }
}

impl Writer<'_> {
    /// Does nothing if the session has gone.
    fn add_move(&self, relay_id: &str, kind: &str, at: &Timestamp, subject: &str) -> Result<()> {
        let sql =
            "INSERT OR IGNORE INTO relay_moves SELECT id, ?2, ?3, ?4 FROM sessions WHERE id = ?1";
        self.execute(sql, [relay_id, kind, at.as_str(), subject])
            .map(drop)
    }

    /// The work that `taken` had done by `at` is now `taker`'s. All are Relay IDs.
    pub fn add_takeover(&self, taken: &str, taker: &str, at: &Timestamp) -> Result<()> {
        self.add_link(taker, "took", at, taken)
    }

    fn is_undone(&self, relay_id: &str, kind: &str, at: &Timestamp, other: &str) -> Result<bool> {
        let sql = "SELECT count(*) FROM relay_moves WHERE session_id = ? AND kind = ? AND at = ? AND subject = ?";
        Ok(self.count(
            sql,
            [relay_id, &format!("{kind}{UNDONE}"), at.as_str(), other],
        )? > 0)
    }

    /// A link is known by its time, so one that is made again gets another.
    fn add_link(&self, relay_id: &str, kind: &str, at: &Timestamp, other: &str) -> Result<()> {
        let mut at = at.clone();
        while self.is_undone(relay_id, kind, &at, other)? {
            at = (at.datetime().unwrap_or_default() + TimeDelta::milliseconds(1)).into();
        }
        if kind == "took" {
            self.add_move(other, "taken", &at, relay_id)?;
        }
        self.add_move(relay_id, kind, &at, other)
    }

    fn undo_link(&self, relay_id: &str, kind: &str, at: &Timestamp, other: &str) -> Result<()> {
        let sql =
            "DELETE FROM relay_moves WHERE session_id = ? AND kind = ? AND at = ? AND subject = ?";
        if kind == "took" {
            self.execute(sql, [other, "taken", at.as_str(), relay_id])?;
        }
        self.execute(sql, [relay_id, kind, at.as_str(), other])?;
        self.add_move(relay_id, &format!("{kind}{UNDONE}"), at, other)
    }

    /// Takes back a session's links of one kind to the sessions that `is_meant` picks.
    fn undo_links(
        &self,
        relay_id: &str,
        kind: &str,
        is_meant: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let sql = "SELECT at, subject FROM relay_moves WHERE session_id = ? AND kind = ?";
        let links: Vec<(String, String)> =
            self.rows(sql, [relay_id, kind], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut meant = links.into_iter().filter(|(_, other)| is_meant(other));
        meant.try_for_each(|(at, other)| self.undo_link(relay_id, kind, &Timestamp(at), &other))
    }

    /// [`Self::continue_session`], with its time on record. Work that a hook had linked by mistake
    /// waits again.
    pub fn take_over(
        &self,
        parent: &SessionRef,
        child: NewSession,
        folder: Option<&str>,
    ) -> Result<(Session, Session)> {
        let before = self.own_row(&child.provider, &child.session_id)?;
        let before = before.and_then(|child| child.parent_session_id);
        let (child, parent) = self.continue_session(parent, child, folder)?;
        if before.as_ref() == Some(&parent.id) && parent.taken_up {
            return Ok((child, parent));
        }
        if let Some(mistaken) = before.filter(|id| *id != parent.id) {
            self.remove_takeover(&mistaken, &child.id)?;
        }
        let at = Timestamp::from(self.now()).max(parent.updated_at);
        self.add_takeover(&parent.id, &child.id, &at)?;
        self.set_starter(&child, None)?;
        Ok((self.get(&child.id)?, self.get(&parent.id)?))
    }

    pub(crate) fn remove_takeover(&self, taken: &str, taker: &str) -> Result<()> {
        self.undo_links(taker, "took", |other| other == taken)
    }

    /// Says whose shell started a session, or that it is nobody's run after all.
    pub(crate) fn set_starter(&self, run: &Session, starter: Option<&str>) -> Result<()> {
        self.undo_links(&run.id, "run", |other| Some(other) != starter)?;
        starter.map_or(Ok(()), |starter| {
            self.add_link(&run.id, "run", &run.created_at, starter)
        })
    }

    pub fn add_past_limit(&self, limit: &Limit) -> Result<()> {
        let reset = limit.resets_at.as_ref().map_or("", Timestamp::as_str);
        self.add_move(&limit.session_id, "limit", &limit.at, reset)
    }

    /// False if another `pass --wait` has done so `since` this one began.
    pub fn claim_pass(&self, relay_id: &str, since: &Timestamp) -> Result<bool> {
        let sql =
            "SELECT count(*) FROM relay_moves WHERE session_id = ? AND kind = 'claim' AND at >= ?";
        if self.count(sql, [relay_id, since.as_str()])? > 0 {
            return Ok(false);
        }
        self.remove_moves(relay_id, "claim")?;
        self.add_move(relay_id, "claim", &self.now().into(), "")
            .map(|()| true)
    }

    /// Replaces any earlier one.
    pub fn set_pass_message(&self, relay_id: &str, message: Option<&str>) -> Result<()> {
        self.remove_moves(relay_id, "message")?;
        message.map_or(Ok(()), |message| {
            let now = self.now().into();
            self.add_move(relay_id, "message", &now, &secrets::mask(message))
        })
    }

    fn remove_moves(&self, relay_id: &str, kind: &str) -> Result<()> {
        let sql = "DELETE FROM relay_moves WHERE session_id = ? AND kind = ?";
        self.execute(sql, [relay_id, kind]).map(drop)
    }

    /// Adds another store's links. One to a session that is not here, or with no real time, is left out.
    pub fn join_links(&self, relay_id: &str, links: &[Link]) -> Result<()> {
        let sql =
            "SELECT id FROM sessions WHERE provider = ? AND provider_session_id = ? AND id <> ?";
        for link in links.iter().take(MAX_LINKS as usize) {
            let names = [link.provider.as_str(), &link.provider_session_id, relay_id];
            let other = self.column::<String>(sql, names)?.pop();
            let Some((other, at)) = other.zip(link.at.datetime().map(Timestamp::from)) else {
                continue;
            };
            let kind = match link.kind {
                LinkKind::Took => "took",
                LinkKind::StartedBy => "run",
            };
            if link.is_undone {
                self.undo_link(relay_id, kind, &at, &other)?;
            } else if !self.is_undone(relay_id, kind, &at, &other)? {
                self.add_link(relay_id, kind, &at, &other)?;
            }
        }
        Ok(())
    }
}
