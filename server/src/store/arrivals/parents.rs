//! Links that came from another store. The parent may be yet to come, deleted, or a descendant.

use app::Result;

use super::Route;
use crate::session::{Lineage, Part, Record, Stamped};
use crate::store::{Store, Topic, Writer};

/// Marks a store in which the orphans that were imported under format 1 are listed.
const ORPHANS_LISTED: &str = "orphans listed";

impl Store {
    /// Links the sessions whose parent, or whose taken-over work, has come since they did.
    pub(crate) fn link_orphans(&self, route: Route<'_>) -> Result<()> {
        let (ids, is_listed) = self.read(|view| {
            if view.exchange_value(Topic::State, ORPHANS_LISTED)?.is_none() {
                let sql = "SELECT session_id FROM relay_clues WHERE progress_json ->> 'awaitedParent' IS NOT NULL";
                return Ok((view.column(sql, [])?, false));
            }
            let mut ids = Vec::new();
            for (id, parent) in view.exchange_values(Topic::Orphan)? {
                let sql = "SELECT NOT EXISTS (SELECT 1 FROM sessions WHERE id = ?1)
                    OR EXISTS (SELECT 1 FROM sessions WHERE provider = ?2 AND provider_session_id = ?3)";
                let (provider, session_id) = parent.split_once('/').unwrap_or_default();
                if view.count(sql, [&id, provider, session_id])? > 0
                    || view.was_deleted(provider, session_id)?
                {
                    ids.push(id);
                }
            }
            Ok((ids, true))
        })?;
        self.write_in_slices(ids, |writer, id| {
            writer.remove_exchange_value(Topic::Orphan, &id, None)?;
            let Some(mut record) = writer.record_by_id(&id)? else {
                return Ok(());
            };
            let mut lineage = writer.lineage(&record)?;
            lineage.catch_up(&record, writer.now().timestamp_millis());
            writer.resolve_link(&mut record, &mut lineage, matches!(route, Route::Import))?;
            record.settle();
            writer.update_row(&mut record)?;
            writer.save_lineage(&id, &lineage)
        })?;
        self.fasten_links()?;
        self.write_in_slices((!is_listed).then_some(()), |writer, ()| {
            writer.set_exchange_value(Topic::State, ORPHANS_LISTED, "")
        })
    }
}

impl Writer<'_> {
    /// Turns an awaited parent into a link if it can. The caller writes the record. With
    /// `awaits_deleted`, a parent that was deleted may yet come back.
    pub(super) fn resolve_link(
        &self,
        record: &mut Record,
        lineage: &mut Lineage,
        awaits_deleted: bool,
    ) -> Result<()> {
        let awaited = record.progress.awaited_parent.take();
        let Some(awaited) = awaited.filter(|_| record.session.parent_session_id.is_none()) else {
            return Ok(());
        };
        let (provider, session_id) = (&awaited.provider, &awaited.provider_session_id);
        let is_cut = match self.stored_record(provider, session_id)? {
            Some(parent) => {
                let parent_id = parent.session.id.clone();
                let may_link = self.open_loop(record, lineage, parent)?;
                record.session.parent_session_id = may_link.then_some(parent_id);
                !may_link
            }
            None if !awaits_deleted && self.was_deleted(provider, session_id)? => true,
            None => {
                let parent = format!("{provider}/{session_id}");
                self.set_exchange_value(Topic::Orphan, &record.session.id, &parent)?;
                record.progress.awaited_parent = Some(awaited);
                false
            }
        };
        lineage.accept(record);
        if is_cut {
            self.stamp_cut(record, lineage)?;
        }
        Ok(())
    }

    /// Where linking `child` to `parent` would close a loop, the oldest link in it gives way. Says
    /// whether the new link may be made.
    fn open_loop(&self, child: &Record, lineage: &Lineage, parent: Record) -> Result<bool> {
        if !self.descends_from(&parent.session.id, &child.session.id)? {
            return Ok(true);
        }
        let age = |record: &Record, lineage: &Lineage| {
            let stamp = lineage.stamps.get(&Part::Link).copied();
            (stamp, record.session.provider_session_id.clone())
        };
        let (mut oldest_age, mut oldest) = (age(child, lineage), None);
        let mut next = Some(parent);
        while let Some(member) = next.filter(|member| member.session.id != child.session.id) {
            let above = member.session.parent_session_id.as_deref();
            next = self.record_by_id(above.unwrap_or_default())?;
            let member_age = age(&member, &self.lineage(&member)?);
            if member_age < oldest_age {
                (oldest_age, oldest) = (member_age, Some(member));
            }
        }
        oldest.map_or(Ok(false), |member| self.unlink(member).map(|()| true))
    }

    /// Takes a session's link away, on every machine that has no newer one.
    pub(in crate::store) fn unlink(&self, mut record: Record) -> Result<()> {
        let mut lineage = self.lineage(&record)?;
        lineage.catch_up(&record, self.now().timestamp_millis());
        (
            record.session.parent_session_id,
            record.progress.awaited_parent,
        ) = (None, None);
        record.settle();
        self.update_row(&mut record)?;
        lineage.accept(&record);
        self.stamp_cut(&record, &mut lineage)?;
        self.save_lineage(&record.session.id, &lineage)
    }

    fn stamp_cut(&self, record: &Record, lineage: &mut Lineage) -> Result<()> {
        lineage.stamp(Part::Link, 0, 0);
        lineage.fetched_in = None;
        self.mark_unsent(&record.session.id)
    }

    /// An import that brings back a deleted session also brings back the links to it.
    pub(super) fn revive_link(
        &self,
        Stamped {
            record: own,
            lineage,
        }: &Stamped,
        Stamped {
            record: other,
            lineage: other_lineage,
        }: &mut Stamped,
    ) -> Result<()> {
        if let Some(parent) = &other.progress.awaited_parent
            && let Some(cut) = lineage.stamps.get(&Part::Link)
            && self.parent_identity(own)?.is_none()
            && self.was_deleted(&parent.provider, &parent.provider_session_id)?
        {
            other_lineage.stamps.insert(Part::Link, *cut);
            other_lineage.stamp(Part::Link, 0, self.now().timestamp_millis());
        }
        Ok(())
    }
}
