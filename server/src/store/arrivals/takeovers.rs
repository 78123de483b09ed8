//! Takeovers that came from another store. One waits until the session that it names is here.

use app::Result;
use app::api::to_json;

use crate::store::links::Link;
use crate::store::{Store, Topic, View, Writer};

impl View<'_> {
    fn awaits_its_session(&self, link: &Link) -> Result<bool> {
        let (provider, id) = (&link.provider, &link.provider_session_id);
        Ok(self.own_row(provider, id)?.is_none() && !self.was_deleted(provider, id)?)
    }
}

impl Writer<'_> {
    /// Says whether any were new.
    pub(super) fn merge_links(&self, relay_id: &str, mut links: Vec<Link>) -> Result<bool> {
        let waiting = self.exchange_value(Topic::LooseLinks, relay_id)?;
        links.extend(waiting.iter().flat_map(|json| parsed(json)));
        if links.is_empty() {
            return Ok(false);
        }
        links.sort_by(|one, other| other.cmp(one));
        links.dedup();
        let before = self.links(relay_id)?;
        self.join_links(relay_id, &links)?;
        let mut loose = Vec::new();
        for link in links {
            loose.extend(self.awaits_its_session(&link)?.then_some(link));
        }
        match loose.is_empty() {
            true => self.remove_exchange_value(Topic::LooseLinks, relay_id, None)?,
            false => self.set_exchange_value(Topic::LooseLinks, relay_id, &to_json(&loose))?,
        }
        Ok(self.links(relay_id)? != before)
    }
}

fn parsed(json: &str) -> Vec<Link> {
    serde_json::from_str(json).unwrap_or_default()
}

impl Store {
    pub(super) fn fasten_links(&self) -> Result<()> {
        let ready = self.read(|view| {
            let mut ready = Vec::new();
            for (id, json) in view.exchange_values(Topic::LooseLinks)? {
                let is_here = view.count("SELECT count(*) FROM sessions WHERE id = ?", [&id])? > 0;
                let mut must_wait = is_here;
                for link in parsed(&json) {
                    must_wait &= view.awaits_its_session(&link)?;
                }
                ready.extend((!must_wait).then_some((id, is_here)));
            }
            Ok(ready)
        })?;
        self.write_in_slices(ready, |writer, (id, is_here)| match is_here {
            true => writer.merge_links(&id, Vec::new()).map(drop),
            false => writer.remove_exchange_value(Topic::LooseLinks, &id, None),
        })
    }
}
