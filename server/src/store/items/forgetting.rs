//! Keeps forgotten sentences out of the rows: out of every write, and out of what was there before.

use app::session::Update;
use app::{Result, Timestamp};

use super::{Content, Filed, Site};
use crate::session::{Eraser, Extent, Identity, Record};
use crate::store::{Store, Topic, View, Writer};
use crate::system::git;

/// How far a fork is followed back.
const MAX_FORKS: usize = 20;
/// One read lasts this long, since the WAL cannot be emptied meanwhile.
const SESSIONS_PER_READ: usize = 50;

impl Filed {
    /// Returns the sentences that went. A rule that has no other is dropped.
    pub(crate) fn forget_in_rule(&mut self, forgettings: &[Filed]) -> Vec<String> {
        let (site, mut removed) = (self.site(), Vec::new());
        let Content::Rule(rule) = &mut self.item.content else {
            return removed;
        };
        for forgetting in forgettings {
            if let Content::Forgetting {
                words,
                session: None,
            } = &forgetting.item.content
                && self.item.at <= forgetting.item.at
                && forgetting.is_for(&site)
            {
                removed.extend(words.remove_from(&mut rule.text));
            }
        }
        if rule.text.is_empty() {
            self.item.content = Content::Dropped(rule.id.clone());
        }
        removed
    }
}

impl View<'_> {
    /// For nearly every session it is idle, which one query shows.
    pub(crate) fn eraser(&self, record: &Record) -> Result<Eraser> {
        self.eraser_of(&self.forgettings()?, record, &[])
    }

    /// `sites` are other projects that the session may belong to.
    pub(crate) fn eraser_of(
        &self,
        forgettings: &[Filed],
        record: &Record,
        sites: &[Site],
    ) -> Result<Eraser> {
        let mut eraser = Eraser::default();
        let created_at = &record.session.created_at;
        let began = record
            .story
            .begins_at()
            .unwrap_or(created_at)
            .min(created_at);
        let (origin, title) = (&record.work.origin, &record.work.inherited_title);
        let may_apply = |it: &&Filed| *began <= it.item.at || origin.is_some() || title.is_some();
        let forgettings = Vec::from_iter(forgettings.iter().filter(may_apply));
        if forgettings.is_empty() {
            return Ok(eraser);
        }
        let (own_site, origins) = (self.site(&record.session.project)?, self.origins(record)?);
        let own = Identity::from(&record.session).hash();
        for filed in forgettings {
            let (Content::Forgetting { words, session }, at) =
                (&filed.item.content, &filed.item.at)
            else {
                continue;
            };
            let is_here = filed.is_for(&own_site) || sites.iter().any(|it| filed.is_for(it));
            let is_meant = |hash: &String| session.as_ref().map_or(is_here, |it| it == hash);
            let is_copy = origins
                .iter()
                .any(|(hash, began)| is_meant(hash) && began <= at);
            let extent = match began <= at {
                true if is_meant(&own) || is_copy => Extent::Until(at.clone()),
                true if is_here => Extent::InheritedTitle,
                false if is_copy => Extent::Whole,
                // It took the work over on a machine that had yet to hear of this.
                false if is_here && title.as_ref().is_some_and(|it| words.is_in_text(it)) => {
                    Extent::InheritedTitle
                }
                _ => continue,
            };
            eraser.forgettings.push((words.clone(), extent));
        }
        Ok(eraser)
    }

    /// The sessions that it was forked from, by hash, and when they began, if that is known.
    fn origins(&self, record: &Record) -> Result<Vec<(String, Timestamp)>> {
        let (mut origins, mut next) = (Vec::new(), record.work.origin.clone());
        while let Some(provider_session_id) = next.filter(|_| origins.len() < MAX_FORKS) {
            let provider = record.session.provider.clone();
            let stored = self.stored_record(&provider, &provider_session_id)?;
            let began = stored.as_ref().map(|it| it.session.created_at.clone());
            let identity = Identity {
                provider,
                provider_session_id,
            };
            origins.push((identity.hash(), began.unwrap_or_default()));
            next = stored.and_then(|it| it.work.origin);
        }
        Ok(origins)
    }

    /// In memory. Returns what it has used.
    pub(crate) fn forget_in(&self, record: &mut Record) -> Result<Eraser> {
        let mut eraser = self.eraser(record)?;
        if !eraser.is_idle() {
            self.load_story(record)?;
            record.forget(&mut eraser);
        }
        Ok(eraser)
    }

    /// The Relay IDs of the sessions that any of them may be about, oldest first.
    pub(crate) fn ids_under(&self, forgettings: &[Filed]) -> Result<Vec<String>> {
        const PROJECT: &str = "coalesce(relay_project, working_directory)";
        let is_named = |hash: &str| {
            forgettings.iter().any(|filed| {
                matches!(&filed.item.content, Content::Forgetting { session: Some(it), .. } if it == hash)
            })
        };
        let mut ids = Vec::new();
        for project in
            self.column::<String>(&format!("SELECT DISTINCT {PROJECT} FROM sessions"), [])?
        {
            let site = self.site(&project)?;
            if forgettings.iter().any(|filed| filed.is_for(&site)) {
                let sql =
                    format!("SELECT id FROM sessions WHERE {PROJECT} = ? ORDER BY created_at");
                ids.extend(self.column::<String>(&sql, [project])?);
            }
        }
        // One session is known by its identity, wherever it is filed.
        for it in self.identities(is_named)? {
            let found = self.try_find(&it.provider, &it.provider_session_id)?;
            let new = found.map(|it| it.id).filter(|id| !ids.contains(id));
            ids.extend(new);
        }
        Ok(ids)
    }

    /// Its notes and its message of `pass` that lose something, each with the SQL that stores the rest.
    pub(crate) fn forget_beside(
        &self,
        relay_id: &str,
        eraser: &mut Eraser,
    ) -> Result<Vec<(&'static str, [String; 2])>> {
        let mut changes = Vec::new();
        for mut update in self.whole_history(relay_id)? {
            if eraser.note(&mut update.summary) {
                let sql = "UPDATE session_updates SET summary = ?2 WHERE id = ?1";
                changes.push((sql, [update.id, update.summary]));
            }
        }
        let sql = "SELECT at, subject FROM relay_moves WHERE session_id = ? AND kind = 'message'";
        let messages = self.rows(sql, [relay_id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (at, mut message) in messages {
            let before = eraser.removed.len();
            eraser.said(app::story::EntryKind::Request, &Timestamp(at), &mut message);
            let sql = match message.is_empty() {
                true => {
                    "DELETE FROM relay_moves WHERE session_id = ?1 AND kind = 'message' AND ?2 = ''"
                }
                false => {
                    "UPDATE relay_moves SET subject = ?2 WHERE session_id = ?1 AND kind = 'message'"
                }
            };
            changes.extend(
                (eraser.removed.len() > before).then(|| (sql, [relay_id.to_owned(), message])),
            );
        }
        Ok(changes)
    }

    /// A row of an older format may have words that its conversion leaves out.
    fn needs_sweeping(&self, relay_id: &str, forgettings: &[Filed]) -> Result<bool> {
        let Some(mut record) = self.record_by_id(relay_id)? else {
            return Ok(false);
        };
        self.load_story(&mut record)?;
        let mut eraser = self.eraser_of(forgettings, &record, &[])?;
        let sql = "SELECT count(*) FROM relay_clues WHERE session_id = ? AND notebook_json NOT LIKE '{\"work\":%'";
        Ok(!eraser.is_idle()
            && (record.forget(&mut eraser)
                || !self.forget_beside(relay_id, &mut eraser)?.is_empty()
                || self.count(sql, [relay_id])? > 0))
    }
}

impl Writer<'_> {
    /// Goes ahead of every write of a session.
    pub(in crate::store) fn keep_forgotten_out(&self, record: &mut Record) -> Result<()> {
        let mut eraser = self.forget_in(record)?;
        if !eraser.is_idle() {
            for (sql, values) in self.forget_beside(&record.session.id, &mut eraser)? {
                self.execute(sql, values)?;
            }
        }
        Ok(())
    }

    /// For another store's copy, before it is compared with the `stored` one.
    pub(in crate::store) fn forget_in_arrival(
        &self,
        record: &mut Record,
        history: &mut [Update],
        repository: Option<git::Identity>,
        stored: Option<&Record>,
    ) -> Result<()> {
        let forgettings = self.forgettings()?;
        if forgettings.is_empty() {
            return Ok(());
        }
        let mut sites = Vec::from_iter(repository.map(|identity| Site {
            project: record.session.project.clone(),
            repository: Some(identity.into()),
        }));
        sites.extend(
            stored
                .map(|it| self.site(&it.session.project))
                .transpose()?,
        );
        let mut eraser = self.eraser_of(&forgettings, record, &sites)?;
        record.forget(&mut eraser);
        for update in history {
            eraser.note(&mut update.summary);
        }
        Ok(())
    }

    /// It stamps nothing: every store does the same by itself, and this must outdate no other change.
    fn sweep_session(&self, relay_id: &str) -> Result<()> {
        let Some(mut record) = self.record_by_id(relay_id)? else {
            return Ok(());
        };
        self.load_story(&mut record)?;
        record.settle();
        let mut lineage = self.lineage(&record)?;
        lineage.catch_up(&record, self.now().timestamp_millis());
        self.keep_forgotten_out(&mut record)?;
        lineage.accept(&record);
        self.save_lineage(relay_id, &lineage)?;
        self.update_row(&mut record)
    }
}

impl Store {
    /// Takes what has been forgotten since the last time out of the rows, and begins a wipe. It goes in
    /// short writes, and the next call finishes what a kill interrupted. `elsewhere` does the same outside
    /// the store. Says whether there was anything to do.
    pub(crate) fn sweep(&self, elsewhere: impl FnOnce(&[Filed]) -> Result<()>) -> Result<bool> {
        let new = self.read(|view| {
            let (unswept, mut new) = (view.exchange_values(Topic::Unswept)?, view.forgettings()?);
            new.retain(|filed| unswept.iter().any(|(key, _)| *key == filed.item.key));
            Ok(new)
        })?;
        if new.is_empty() {
            return Ok(false);
        }
        elsewhere(&new)?;
        for ids in self
            .read(|view| view.ids_under(&new))?
            .chunks(SESSIONS_PER_READ)
        {
            let affected = self.read(|view| {
                let wanted = |id| Ok(view.needs_sweeping(id, &new)?.then_some(id));
                let ids = ids.iter().map(String::as_str).map(wanted);
                ids.filter_map(Result::transpose)
                    .collect::<Result<Vec<&str>>>()
            })?;
            self.write_in_slices(affected, |writer, id| writer.sweep_session(id))?;
        }
        self.index_all()?;
        self.write_in_slices([()], |writer, ()| {
            for mut filed in writer.rules_and_drops()? {
                if !filed.forget_in_rule(&new).is_empty() {
                    writer.write_item(&filed)?;
                }
            }
            for Filed { item, .. } in &new {
                writer.remove_exchange_value(Topic::Unswept, &item.key, None)?;
                // This machine's files on the remote may have the words, so they are written afresh.
                writer.set_exchange_value(Topic::UnsentDeletion, &item.key, "")?;
            }
            writer.begin_wipe()
        })?;
        Ok(true)
    }
}
