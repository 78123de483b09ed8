//! Takes in what other machines have sent. Every new file of a ref is checked before any is merged.

use std::collections::{BTreeMap, HashMap, HashSet};

use app::{Error, Result, Timestamp};

use super::file::{self, Entry, Flaw};
use super::remote::File;
use super::{Exchange, Step, problems};
use crate::session::Identity;
use crate::store::{Merged, ProjectItem, Replica, Route, SessionRef, Tombstone, Topic, Writer};
use crate::transfer::{Arrival, PathMap, Placer, checks, items, machine};

#[derive(Default)]
pub(super) struct News {
    /// By machine, as the remote has them now.
    pub tips: BTreeMap<String, String>,
    /// The first ref that could not be taken in.
    pub problem: Option<Error>,
    refs: Vec<ChangedRef>,
    survey: Survey,
    has_lost_a_ref: bool,
}

struct ChangedRef {
    machine: String,
    unread: Vec<File>,
    /// The marks of files that were read and are gone.
    dropped: Vec<String>,
}

/// What has to be known of all the new files before any one of them is merged. Sessions go by hash.
#[derive(Default)]
struct Survey {
    deletions: HashMap<String, i64>,
    /// Those that retention would keep for their own sake.
    current: HashSet<String>,
    parents: HashMap<String, String>,
    items: Vec<ProjectItem>,
}

impl Survey {
    fn add(&mut self, entry: &Entry, cutoff: Option<&Timestamp>) {
        let (hash, deleted_at) = match entry {
            Entry::Item(item) => return self.items.push(ProjectItem::clone(item)),
            Entry::Deleted(Tombstone { hash, at }) => (hash.clone(), Some(*at)),
            Entry::Session(replica) => {
                let (hash, session) = (replica.identity().hash(), &replica.session);
                if session.pinned || session.waiting || Some(&session.updated_at) >= cutoff {
                    self.current.insert(hash.clone());
                }
                let parent = replica.parent.as_ref().map(Identity::hash);
                self.parents.extend(parent.map(|it| (hash.clone(), it)));
                (hash, replica.outlived)
            }
        };
        if let Some(at) = deleted_at {
            self.add_deletion(hash, at);
        }
    }

    fn add_deletion(&mut self, hash: String, at: i64) {
        let known = self.deletions.entry(hash).or_insert(at);
        *known = at.max(*known);
    }

    fn join(&mut self, other: Self) {
        for (hash, at) in other.deletions {
            self.add_deletion(hash, at);
        }
        self.current.extend(other.current);
        self.parents.extend(other.parents);
        self.items.extend(other.items);
    }

    /// The current sessions and their ancestors.
    fn kept(&self) -> HashSet<&String> {
        let mut kept = HashSet::new();
        for hash in &self.current {
            let mut next = Some(hash);
            while let Some(hash) = next.filter(|hash| kept.insert(*hash)) {
                next = self.parents.get(hash);
            }
        }
        kept
    }
}

/// What became of a session. Of several versions, the first in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Added,
    Updated,
    Unchanged,
    Ignored,
    Expired,
}

fn mark(machine: &str, file: &File) -> String {
    format!("{machine} {}", file.object)
}

impl Exchange<'_> {
    pub(super) fn look(&mut self) -> Result<()> {
        let mut own_id = self.here.id.clone();
        self.ledger.belong_to(&own_id);
        let [mut tips, code_refs] = self.remote.tips()?;
        let has_other_code =
            std::mem::replace(&mut self.ledger.code_refs, code_refs) != self.ledger.code_refs;
        self.remote.match_hash(tips.values().next())?;
        let known = self.ledger.tips.clone();
        if self.ledger.starts_over {
            self.ledger.tips.retain(|machine, _| *machine == own_id);
        }
        if tips != self.ledger.tips || has_other_code || !self.remote.is_in_step() {
            tips = self.remote.fetch()?;
        }
        if has_other_code {
            self.remote.needs_tidying()?;
        }
        self.news.has_lost_a_ref = known.keys().any(|machine| !tips.contains_key(machine));
        if self.news.has_lost_a_ref {
            self.ledger
                .tips
                .retain(|machine, _| tips.contains_key(machine));
            self.ledger.start_round();
        }
        // A kill after a push, a restored store or remote, or somebody else's commit.
        self.ledger.needs_squash |= tips.get(&own_id) != self.ledger.tips.get(&own_id);
        let mut opens_something = !self.ledger.is_new;
        for (machine, tip) in &tips {
            if self.ledger.tips.get(machine) == Some(tip) {
                continue;
            }
            match self.check_ref(machine, tip)? {
                Ok(()) => {
                    opens_something = true;
                    if *machine == own_id && self.remote.is_foreign(tip) {
                        own_id = self.part_from_twin()?;
                    }
                }
                // The squash that is due repairs it.
                Err(Flaw::Damaged(_) | Flaw::TooLarge | Flaw::WrongKey)
                    if *machine == own_id && !self.ledger.is_new => {}
                Err(flaw @ Flaw::Newer(_)) if *machine == own_id => {
                    return Err(problems::flawed(machine, &flaw));
                }
                Err(flaw) => {
                    let problem = problems::flawed(machine, &flaw);
                    self.news.problem.get_or_insert(problem);
                }
            }
        }
        self.report.other_machines = tips.keys().filter(|machine| **machine != own_id).count();
        self.news.tips = tips;
        // Sending with a key that may be wrong would only add files that nobody can read.
        let problem = self.news.problem.take_if(|_| !opens_something);
        problem.map_or(Ok(()), Err)
    }

    /// Leaves the ref to the copy of this machine that wrote it last. Returns the new ID.
    fn part_from_twin(&mut self) -> Result<String> {
        let dir = self.store.dir();
        self.here = machine::part_from_twin(dir).map_err(|it| Error::file(&dir.sync(), it))?;
        self.report.machine.clone_from(&self.here.name);
        self.ledger.belong_to(&self.here.id);
        Ok(self.here.id.clone())
    }

    fn check_ref(&mut self, machine: &str, tip: &str) -> Result<std::result::Result<(), Flaw>> {
        let Some(files) = self.remote.files(tip)? else {
            return Ok(Err(Flaw::Damaged("not a commit of files".to_owned())));
        };
        let marks = match self.ledger.starts_over {
            true => Vec::new(),
            false => self.store.read(|view| view.exchange_values(Topic::Read))?,
        };
        let marks = marks.into_iter().map(|(mark, _)| mark);
        let mut read: HashSet<String> = marks.filter(|it| it.starts_with(machine)).collect();
        let is_unread = |file: &File| !read.remove(&mark(machine, file));
        let unread: Vec<File> = files.into_iter().filter(is_unread).collect();
        let mut survey = Survey::default();
        for (done, file) in unread.iter().enumerate() {
            self.step(Step::Checking(done, unread.len()));
            match self.entries(file)? {
                Ok(entries) => entries
                    .iter()
                    .for_each(|entry| survey.add(entry, self.ledger.cutoff.as_ref())),
                Err(flaw) => return Ok(Err(flaw)),
            }
        }
        self.news.survey.join(survey);
        self.news.refs.push(ChangedRef {
            machine: machine.to_owned(),
            unread,
            dropped: read.into_iter().collect(),
        });
        Ok(Ok(()))
    }

    fn entries(&self, file: &File) -> Result<std::result::Result<Vec<Entry>, Flaw>> {
        if file.bytes > file::MAX_BYTES {
            return Ok(Err(Flaw::TooLarge));
        }
        Ok(file::open(&self.remote.content(file)?, &self.setup.key))
    }

    pub(super) fn take_in(&mut self) -> Result<()> {
        let refs = std::mem::take(&mut self.news.refs);
        let is_rewritten = refs.iter().any(|changed| !changed.dropped.is_empty());
        if is_rewritten || self.news.has_lost_a_ref || self.ledger.starts_over {
            self.remote.needs_tidying()?;
        }
        if refs.is_empty() && !self.ledger.starts_over {
            return Ok(());
        }
        self.store.write_in_slices([()], |writer, ()| {
            if self.ledger.starts_over {
                writer.remove_exchange_values(Topic::Read)?;
            }
            self.ledger.save(writer)
        })?;
        self.take_deletions()?;
        self.take_sessions(&refs)?;
        self.store.link_orphans(Route::Sync { round: None })?;
        self.store.index_all()?;
        for ChangedRef { machine, .. } in &refs {
            let tip = self.news.tips[machine].clone();
            self.ledger.tips.insert(machine.clone(), tip);
        }
        self.store.write_in_slices([()], |writer, ()| {
            for mark in refs.iter().flat_map(|changed| &changed.dropped) {
                writer.remove_exchange_value(Topic::Read, mark, None)?;
            }
            self.ledger.save(writer)
        })?;
        self.store.release_retention()
    }

    fn take_deletions(&mut self) -> Result<()> {
        let (tombstones, identities, revived) = self.store.read(|view| {
            let mut new = HashMap::new();
            for (hash, at) in &self.news.survey.deletions {
                if view.deleted_at(hash)? < Some(*at) {
                    new.insert(hash.clone(), *at);
                }
            }
            let identities = match new.is_empty() {
                true => Vec::new(),
                false => view.identities(|hash| new.contains_key(hash))?,
            };
            let mut revived = HashSet::new();
            for identity in &identities {
                let hash = identity.hash();
                revived.extend(
                    view.was_revived_after(identity, new[&hash])?
                        .then_some(hash),
                );
            }
            Ok((new, identities, revived))
        })?;
        for identity in identities.iter().filter(|it| !revived.contains(&it.hash())) {
            let target = SessionRef {
                id: identity.provider_session_id.clone(),
                provider: Some(identity.provider.clone()),
            };
            crate::transfer::backup::delete_in_copies(self.store, &target);
        }
        let by_hash: HashMap<String, &Identity> =
            identities.iter().map(|it| (it.hash(), it)).collect();
        self.store
            .write_in_slices(tombstones, |writer, (hash, at)| {
                let identity = by_hash.get(&hash).copied();
                let tombstone = Tombstone { hash, at };
                if let Some(identity) = identity.filter(|_| revived.contains(&tombstone.hash)) {
                    return writer.outlive(&tombstone, identity);
                }
                let was_here = writer.take_deletion(&tombstone, identity)?;
                self.report.deleted += usize::from(was_here);
                Ok(())
            })?;
        // What a reader prevents, a later write finishes.
        let _ = self.store.finish_wipe();
        Ok(())
    }

    fn take_sessions(&mut self, refs: &[ChangedRef]) -> Result<()> {
        let map = PathMap::parse("--map", &self.setup.settings.map)?;
        let mut placer = Placer::new(self.store, &map, Route::Sync { round: None });
        let new_items = std::mem::take(&mut self.news.survey.items);
        items::merge(
            self.store,
            &mut placer,
            new_items,
            Route::Sync { round: None },
        )?;
        // A session that is here keeps its ancestors, however old they all are.
        let survey = &self.news.survey;
        let is_old_child =
            |hash: &str| survey.parents.contains_key(hash) && !survey.current.contains(hash);
        if survey.parents.keys().any(|hash| is_old_child(hash)) {
            let here = self.store.read(|view| view.identities(is_old_child))?;
            (self.news.survey.current).extend(here.iter().map(Identity::hash));
        }
        let kept = self.news.survey.kept();
        let files = refs.iter().flat_map(|changed| {
            let with_machine = move |file| (changed.machine.as_str(), file);
            changed.unread.iter().map(with_machine)
        });
        let files: Vec<(&str, &File)> = files.collect();
        let mut outcomes: HashMap<String, Outcome> = HashMap::new();
        let mut count = |hash: String, outcome: Outcome| {
            let known = outcomes.entry(hash).or_insert(outcome);
            *known = outcome.min(*known);
        };
        for (done, (machine, file)) in files.iter().enumerate() {
            self.step(Step::Merging(done, files.len()));
            let entries = self.entries(file)?;
            let mut arrivals = Vec::new();
            for entry in entries.map_err(|flaw| problems::flawed(machine, &flaw))? {
                if let Entry::Session(mut replica) = entry {
                    checks::mask(&mut replica);
                    let hash = replica.identity().hash();
                    match placer.place(*replica)? {
                        Some(arrival) => arrivals.push(Some((hash, arrival))),
                        None => count(hash, Outcome::Ignored),
                    }
                }
            }
            let round = (*machine != self.here.id).then_some(self.ledger.round.as_str());
            // The last step marks the file as read.
            let steps = arrivals.into_iter().chain([None]).enumerate();
            self.store.write_in_slices(steps, |writer, (index, step)| {
                if index == 0 {
                    writer.hold_retention()?;
                }
                let Some((hash, arrival)) = step else {
                    return writer.set_exchange_value(Topic::Read, &mark(machine, file), "");
                };
                let outcome = take(writer, arrival, kept.contains(&hash), round)?;
                count(hash, outcome);
                Ok(())
            })?;
        }
        let total = |wanted: Outcome| outcomes.values().filter(|it| **it == wanted).count();
        let report = &mut self.report;
        (report.added, report.updated) = (total(Outcome::Added), total(Outcome::Updated));
        (report.ignored, report.expired) = (total(Outcome::Ignored), total(Outcome::Expired));
        Ok(())
    }
}

fn take(
    writer: &Writer<'_>,
    arrival: Arrival,
    is_kept: bool,
    round: Option<&str>,
) -> Result<Outcome> {
    let Replica {
        session, outlived, ..
    } = &arrival.replica;
    if *outlived < writer.deleted_at(&Identity::from(session).hash())? {
        return Ok(Outcome::Unchanged);
    }
    let (provider, id) = (&session.provider, &session.provider_session_id);
    if !is_kept && writer.try_find(provider, id)?.is_none() {
        return Ok(Outcome::Expired);
    }
    Ok(match arrival.merge(writer, Route::Sync { round })? {
        Merged::Added => Outcome::Added,
        Merged::Updated => Outcome::Updated,
        Merged::Unchanged => Outcome::Unchanged,
    })
}
