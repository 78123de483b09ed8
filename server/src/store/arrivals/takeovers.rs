//! Takeovers that came from another store. One waits until the session that it names is here.

use app::Result;
use app::api::to_json;

use crate::store::links::Link;
use crate::store::{Store, Topic, View, Writer};

impl View<'_> {
    fn names_one_here(&self, link: &Link) -> Result<bool> {
        let found = self.own_row(&link.provider, &link.provider_session_id)?;
        Ok(found.is_some())
    }

    fn names_one_deleted(&self, link: &Link) -> Result<bool> {
        self.was_deleted(&link.provider, &link.provider_session_id)
    }
}

impl Writer<'_> {
    /// Says whether any were new. A deleted session may come back for as long as `more_may_come`.
    pub(super) fn merge_links(
        &self,
        relay_id: &str,
        mut links: Vec<Link>,
        more_may_come: bool,
    ) -> Result<bool> {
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
            if !self.names_one_here(&link)? && (more_may_come || !self.names_one_deleted(&link)?) {
                loose.push(link);
            }
        }
        match loose.is_empty() {
            true => self.remove_exchange_value(Topic::LooseLinks, relay_id, None)?,
            false => self.set_exchange_value(Topic::LooseLinks, relay_id, &to_json(&loose))?,
        }
        let after = self.links(relay_id)?;
        for link in after.iter().filter(|link| !before.contains(link)) {
            // The machine that it came from loses it once it learns of that deletion.
            if self.names_one_deleted(link)? {
                self.send_as_own(relay_id)?;
            }
        }
        Ok(after != before)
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
                    must_wait &= !view.names_one_here(&link)? && !view.names_one_deleted(&link)?;
                }
                ready.extend((!must_wait).then_some((id, is_here)));
            }
            Ok(ready)
        })?;
        self.write_in_slices(ready, |writer, (id, is_here)| match is_here {
            true => writer.merge_links(&id, Vec::new(), false).map(drop),
            false => writer.remove_exchange_value(Topic::LooseLinks, &id, None),
        })
    }
}
