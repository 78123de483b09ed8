//! Appends what has changed here to this machine's ref, or squashes the ref into one commit of all
//! that this machine has to tell.

use std::collections::{BTreeMap, BTreeSet};

use app::api::to_json;
use app::{Result, Timestamp};

use super::file::{Draft, Entry};
use super::ledger::Size;
use super::remote::Commit;
use super::{Exchange, Step};
use crate::session::Part;
use crate::store::ProjectItem;
use crate::store::{Replica, Tombstone, Topic, View};
use crate::text::secrets::mask_json;
use crate::text::short_hash;
use crate::transfer::items;
use crate::transfer::{MAX_LINE_BYTES, Packer, checks};

/// One read lasts this long, since the WAL cannot be emptied meanwhile.
const SESSIONS_PER_READ: usize = 50;
const SHORTEST_RETENTION: chrono::TimeDelta = chrono::TimeDelta::days(1);

struct Outgoing {
    at: Timestamp,
    is_squash: bool,
    ids: Vec<String>,
    /// Among `ids`: sent only if they differ from what was sent last.
    unmarked: BTreeSet<String>,
    watched: Vec<String>,
    tombstones: Vec<Tombstone>,
    items: Vec<ProjectItem>,
    escorted: BTreeMap<String, String>,
    unsent: Vec<(String, String)>,
    unsent_deletions: Vec<(String, String)>,
}

impl Exchange<'_> {
    pub(super) fn send(&mut self) -> Result<()> {
        let uncommitted = self.send_code()?;
        let packer = Packer::new(self.store, self.options.asks_git).knowing(uncommitted);
        let outgoing = self.store.read(|view| self.outgoing(view))?;
        let own_tip = self.news.tips.get(&self.here.id).cloned();
        let (parent, first_number) = match outgoing.is_squash {
            true => (None, 0),
            false => (
                own_tip.as_deref(),
                self.ledger.squashed.files + self.ledger.appended.files,
            ),
        };
        let commit = Commit::new(&self.here.id, parent, first_number);
        let (commit, watched) = self.pack(&outgoing, packer, commit)?;
        let size = commit.size();
        if size.files > 0 {
            self.step(Step::Pushing);
            let tip = self.remote.push(commit, own_tip.as_deref())?;
            self.ledger.tips.insert(self.here.id.clone(), tip);
        } else if outgoing.unsent.is_empty() && self.report.added + self.report.updated == 0 {
            return Ok(());
        }
        self.step(Step::Finishing);
        self.report.deletions_sent = outgoing.unsent_deletions.len();
        let ledger = &mut self.ledger;
        if outgoing.is_squash {
            (ledger.squashed, ledger.appended) = (size, Size::default());
        } else {
            ledger.appended.files += size.files;
            ledger.appended.bytes += size.bytes;
        }
        (ledger.needs_squash, ledger.sent_at, ledger.watched) = (false, outgoing.at, watched);
        ledger.escorted = outgoing.escorted;
        let sessions = outgoing.unsent.iter().map(|unsent| (Topic::Unsent, unsent));
        let deletions = outgoing.unsent_deletions.iter();
        let items = outgoing
            .items
            .iter()
            .map(|it| (it.key.clone(), it.at.to_string()));
        let items = Vec::from_iter(items);
        let done = sessions
            .chain(deletions.map(|unsent| (Topic::UnsentDeletion, unsent)))
            .chain(items.iter().map(|unsent| (Topic::UnsentItem, unsent)));
        let steps = std::iter::once(None).chain(done.map(Some));
        self.store
            .write_in_slices(steps, |writer, step| match step {
                None => ledger.save(writer),
                Some((topic, (key, value))) => {
                    writer.remove_exchange_value(topic, key, Some(value))
                }
            })
    }

    fn outgoing(&self, view: &View<'_>) -> Result<Outgoing> {
        let (unsent, unsent_deletions) = (
            view.exchange_values(Topic::Unsent)?,
            view.exchange_values(Topic::UnsentDeletion)?,
        );
        let ledger = &self.ledger;
        let is_squash =
            ledger.needs_squash || ledger.has_outgrown() || !unsent_deletions.is_empty();
        let watched = view.ids_to_watch()?;
        let (mut unmarked, mut escorted) = (BTreeSet::new(), ledger.escorted.clone());
        let (ids, tombstones) = if is_squash {
            (view.ids_to_send(&ledger.round)?, view.tombstones()?)
        } else {
            let mut ids: BTreeSet<String> = unsent.iter().map(|(id, _)| id.clone()).collect();
            ids.extend(view.ids_changed_unmarked(&ledger.sent_at)?);
            ids.extend(old_ancestors(view, &ids, &mut escorted)?);
            unmarked.extend(watched.iter().filter(|id| !ids.contains(*id)).cloned());
            (ids.union(&unmarked).cloned().collect(), Vec::new())
        };
        Ok(Outgoing {
            at: view.now().into(),
            is_squash,
            ids,
            unmarked,
            watched,
            tombstones,
            items: Vec::from_iter(view.items_to_send(is_squash)?.into_iter().map(|it| it.item)),
            escorted,
            unsent,
            unsent_deletions,
        })
    }

    /// Also returns what the watched sessions now are.
    fn pack(
        &mut self,
        outgoing: &Outgoing,
        mut packer: Packer,
        mut commit: Commit,
    ) -> Result<(Commit, BTreeMap<String, String>)> {
        let (mut draft, mut watched) = (Draft::default(), BTreeMap::new());
        // Even with nothing in it, a first file lets the next machine try its key.
        let mut has_content = outgoing.is_squash;
        let (remote, key) = (&self.remote, &self.setup.key);
        let mut add = |line: &str| -> Result<()> {
            if draft.is_full() {
                commit.add(remote, &std::mem::take(&mut draft).seal(key))?;
            }
            draft.add(line);
            has_content = true;
            Ok(())
        };
        for tombstone in &outgoing.tombstones {
            add(&to_json(&Entry::Deleted(tombstone.clone())))?;
        }
        for mut item in outgoing.items.iter().cloned() {
            if items::check(&mut item).is_ok() {
                add(&to_json(&Entry::Item(Box::new(item))))?;
            }
        }
        for (round, ids) in outgoing.ids.chunks(SESSIONS_PER_READ).enumerate() {
            self.step(Step::Packing(round * SESSIONS_PER_READ, outgoing.ids.len()));
            let replicas = self.store.read(|view| {
                let packed = ids.iter().map(|id| packer.pack(view, id).transpose());
                packed.flatten().collect::<Result<Vec<Replica>>>()
            })?;
            for mut replica in replicas {
                let id = replica.session.id.clone();
                if let Some(left) = &mut replica.left_behind
                    && let Some((_, sent)) = self.ledger.code.values().find(|(own, _)| *own == id)
                {
                    left.code = Some(sent.clone());
                }
                if outgoing.watched.contains(&id) {
                    watched.insert(id.clone(), unwritten_state(&replica));
                }
                let is_sent_already = outgoing.unmarked.contains(&id)
                    && watched.get(&id) == self.ledger.watched.get(&id);
                if is_sent_already {
                    continue;
                }
                self.ledger.unsendable.remove(&id);
                if !self.is_for_others(&replica) {
                    continue;
                }
                let is_own = replica.machine.as_ref() == Some(&self.here);
                if let Some(left) = replica.left_behind.as_mut().filter(|_| is_own) {
                    left.at.clone_from(&outgoing.at);
                }
                let session_id = replica.session.provider_session_id.clone();
                match line_of(replica) {
                    Some(line) => add(&line).map(|()| self.report.sent += 1)?,
                    None => {
                        self.report.unsendable.push(session_id);
                        self.ledger.unsendable.insert(id);
                    }
                }
            }
        }
        if has_content {
            commit.add(remote, &draft.seal(key))?;
        }
        Ok((commit, watched))
    }

    /// A session that has only started is removed at its end, and would linger on other machines.
    fn is_for_others(&self, replica: &Replica) -> bool {
        let mut parts = replica.stamps.iter().flat_map(|stamps| stamps.keys());
        let (config, session) = (self.store.config(), &replica.session);
        parts.any(|part| !matches!(part, Part::Git | Part::Model | Part::End))
            && !config.ignores(&session.working_directory)
            && !config.ignores(&session.project)
    }
}

/// Another machine may have passed an ancestor over as expired, and need it for a session that it
/// keeps. So ancestors go along once a day, and when a session is linked, pinned or left waiting.
fn old_ancestors(
    view: &View<'_>,
    ids: &BTreeSet<String>,
    escorted: &mut BTreeMap<String, String>,
) -> Result<Vec<String>> {
    let today = view.now().date_naive().to_string();
    escorted.retain(|_, state| state.starts_with(&today));
    let mut children = Vec::new();
    for id in ids {
        if let Some(session) = view.try_get(id)?
            && let Some(parent) = &session.parent_session_id
        {
            let state = format!("{today} {parent} {} {}", session.pinned, session.waiting);
            let before = escorted.insert(id.clone(), state.clone());
            children.extend((before != Some(state)).then_some(id));
        }
    }
    view.ids_above(&children, &(view.now() - SHORTEST_RETENTION).into())
}

/// None for a session that would make the other machines refuse the whole file.
fn line_of(mut replica: Replica) -> Option<String> {
    checks::check(&mut replica).ok()?;
    let line = mask_json(&to_json(&Entry::Session(Box::new(replica))));
    (line.len() <= MAX_LINE_BYTES).then_some(line)
}

/// Stands for what the transcript and the worktree add to a session.
fn unwritten_state(replica: &Replica) -> String {
    let left = replica.left_behind.as_ref();
    let left = left.map(|left| (&left.commit, &left.paths, left.more, &left.code));
    let unwritten = replica
        .is_ahead_of_store
        .then_some((&replica.work, &replica.story));
    short_hash(to_json(&(unwritten, left)).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_secret_is_masked_before_it_is_sent() {
        let export = include_str!("../../../fixtures/formats/export-2.jsonl");
        let mut replica: Replica = serde_json::from_str(export.lines().next().unwrap()).unwrap();
        replica.session.summary = "DB_PASSWORD=hunter22".to_owned();
        replica.session.title = Some(replica.session.summary.clone());
        let line = line_of(replica).unwrap();
        assert!(line.contains("DB_PASSWORD=[masked]") && !line.contains("hunter22"));
    }
}
