//! Takeovers that came from another store. One waits until the session that it names is here.

use app::Result;
use app::api::to_json;

use crate::store::chain::Tie;
use crate::store::{Store, Topic, View, Writer};

impl View<'_> {
    fn is_tied_to_a_stranger(&self, tie: &Tie) -> Result<bool> {
        let (provider, id) = (&tie.provider, &tie.provider_session_id);
        Ok(self.own_row(provider, id)?.is_none() && !self.was_deleted(provider, id)?)
    }
}

impl Writer<'_> {
    /// Says whether any were new.
    pub(super) fn merge_ties(&self, relay_id: &str, mut ties: Vec<Tie>) -> Result<bool> {
        let waiting = self.memo(Topic::LooseTies, relay_id)?;
        ties.extend(waiting.iter().flat_map(|json| parsed(json)));
        if ties.is_empty() {
            return Ok(false);
        }
        ties.sort_by(|one, other| other.cmp(one));
        ties.dedup();
        let before = self.ties(relay_id)?;
        self.join_ties(relay_id, &ties)?;
        let mut loose = Vec::new();
        for tie in ties {
            loose.extend(self.is_tied_to_a_stranger(&tie)?.then_some(tie));
        }
        match loose.is_empty() {
            true => self.forget(Topic::LooseTies, relay_id, None)?,
            false => self.remember(Topic::LooseTies, relay_id, &to_json(&loose))?,
        }
        Ok(self.ties(relay_id)? != before)
    }
}

fn parsed(json: &str) -> Vec<Tie> {
    serde_json::from_str(json).unwrap_or_default()
}

impl Store {
    pub(super) fn fasten_ties(&self) -> Result<()> {
        let ready = self.read(|view| {
            let mut ready = Vec::new();
            for (id, json) in view.memos(Topic::LooseTies)? {
                let is_here = view.count("SELECT count(*) FROM sessions WHERE id = ?", [&id])? > 0;
                let mut must_wait = is_here;
                for tie in parsed(&json) {
                    must_wait &= view.is_tied_to_a_stranger(&tie)?;
                }
                ready.extend((!must_wait).then_some((id, is_here)));
            }
            Ok(ready)
        })?;
        self.write_in_slices(ready, |writer, (id, is_here)| match is_here {
            true => writer.merge_ties(&id, Vec::new()).map(drop),
            false => writer.forget(Topic::LooseTies, &id, None),
        })
    }
}
