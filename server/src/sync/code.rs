//! Unfinished code follows waiting work. Each session's snapshot has a ref of its own, so that any
//! machine can remove it, and none has to rewrite its sessions for that.

use std::collections::{BTreeMap, HashMap};

use app::api::to_json;
use app::code::Withheld;
use app::{Error, ErrorCode, Result, Session, text};

use super::lock::{Lock, SYNCING};
use super::remote::{CODE, Commit, Remote};
use super::setup::Setup;
use super::{Exchange, Step};
use crate::Store;
use crate::capture::current_record;
use crate::code::{Capture, Snapshot};
use crate::session::{Identity, LeftBehind, Record, SentCode};
use crate::store::{Topic, View};
use crate::system::git::Place;
use crate::text::short_hash;
use crate::transfer::checks::safe_line;
use crate::work;

/// It tells the host nothing, not even that two remotes hold the same session.
fn ref_name(setup: &Setup, identity_hash: &str) -> String {
    short_hash(format!("{} {identity_hash}", setup.key.to_public()).as_bytes())
}

fn ref_of(setup: &Setup, session: &Session) -> String {
    ref_name(setup, &Identity::from(session).hash())
}

/// What applies have left in a worktree.
pub fn applied_states(view: &View<'_>, worktree: &str) -> Result<Vec<String>> {
    let stored = view.exchange_value(Topic::AppliedCode, worktree)?;
    Ok(stored
        .and_then(|json| serde_json::from_str(&json).ok())
        .unwrap_or_default())
}

pub fn was_applied(view: &View<'_>, snapshot: &Snapshot, worktree: &str) -> Result<bool> {
    let applied = view.exchange_value(Topic::AppliedCode, &snapshot.id())?;
    Ok(applied.as_deref() == Some(worktree))
}

pub fn note_applied(store: &Store, snapshot: &Snapshot, worktree: &str) -> Result<()> {
    store.write(|writer| {
        writer.set_exchange_value(Topic::AppliedCode, &snapshot.id(), worktree)?;
        writer.set_exchange_value(Topic::AppliedCode, worktree, &to_json(&snapshot.states()))
    })
}

/// From this machine's copy of the remote, so it needs the network only if that lacks it.
pub fn snapshot_of(store: &Store, session: &Session, may_prompt: bool) -> Result<Snapshot> {
    let (setup, _lock) = (Setup::load(store.dir())?, Lock::wait(store.dir(), SYNCING)?);
    let (remote, name) = (
        Remote::open(store.dir(), &setup.settings.url, may_prompt)?,
        ref_of(&setup, session),
    );
    let sealed = match remote.code(&name)? {
        None => remote.fetch().and_then(|_| remote.code(&name))?,
        sealed => sealed,
    };
    let gone = text!(
        "That code is no longer on the remote",
        "그 코드는 원격 저장소에 더 이상 없습니다"
    );
    let sealed =
        sealed.ok_or_else(|| Error::new(ErrorCode::NotFound, gone).try_command("relay status"))?;
    Snapshot::read(&age::decrypt(&setup.key, &sealed).unwrap_or_default())
}

/// Whether the checkout no longer shows the session's work, because the user has stashed it or has gone
/// to another branch without it.
fn is_put_aside(Record { session, work, .. }: &Record, capture: &Capture) -> bool {
    let (Some(git), Some(head)) = (&session.git, &capture.snapshot.head) else {
        return false;
    };
    let is_same_branch = git.branch == capture.snapshot.branch;
    let is_same_commit = git.commit.as_ref().is_some_and(|it| head.starts_with(it));
    let shows_it = match work.files.is_empty() {
        true => !capture.snapshot.is_empty() && (is_same_branch || is_same_commit),
        false => work.files.iter().any(|file| {
            capture.paths.contains(file) || (!is_same_commit && capture.commits_hold(file))
        }),
    };
    !shows_it && (!is_same_branch || (is_same_commit && capture.has_stash()))
}

impl Exchange<'_> {
    /// Sends the code of the work that waits here, and removes what nobody needs any more. Returns what
    /// it has found uncommitted, by worktree.
    pub(super) fn send_code(&mut self) -> Result<HashMap<String, Option<LeftBehind>>> {
        let config = self.store.config();
        let sends = config.sync_code && self.options.asks_git;
        let mut found = HashMap::new();
        if !sends && self.ledger.code_refs.is_empty() && self.ledger.code.is_empty() {
            return Ok(found);
        }
        let before = self.ledger.clone();
        let (waiting, needless) = self.store.read(|view| {
            let mut waiting = BTreeMap::new();
            for id in view.ids_to_watch()?.into_iter().filter(|_| sends) {
                let record = current_record(view, view.get(&id)?)?;
                if record.session.waiting && !config.ignores(&record.session.working_directory) {
                    let former = applied_states(view, &record.worktree)?;
                    // The machine that this came from still holds the older state, also if all is pushed.
                    let goes_back =
                        !former.is_empty() && work::code_holder(view, &record.session)?.is_some();
                    waiting.insert(
                        ref_of(self.setup, &record.session),
                        (record, former, goes_back),
                    );
                }
            }
            Ok((waiting, self.needless_code(view)?))
        })?;
        for name in needless.iter().filter(|name| !waiting.contains_key(*name)) {
            self.remove_code(name)?;
            self.ledger.code.remove(name);
        }
        for (name, (record, former, goes_back)) in waiting {
            let place = Place::of(&record.worktree);
            if !place.is_repository() {
                continue;
            }
            let sent = match Capture::of(&place) {
                Ok(capture) => {
                    let commit = capture
                        .snapshot
                        .head
                        .as_ref()
                        .map(|head| format!("{head:.7}"));
                    found.insert(
                        record.worktree.clone(),
                        Some(LeftBehind::of(
                            commit,
                            capture.paths.iter().map(|it| safe_line(it)),
                        )),
                    );
                    if self.ledger.code_refs.contains_key(&name) && is_put_aside(&record, &capture)
                    {
                        continue;
                    }
                    let has_news = goes_back || !capture.snapshot.is_empty();
                    has_news
                        .then(|| self.push_code(&name, capture, former))
                        .transpose()?
                }
                Err(error) => Some(SentCode {
                    withheld: Some(Withheld::Failed(error.message.en.clone())),
                    ..SentCode::default()
                }),
            };
            if sent.as_ref().is_none_or(|sent| sent.withheld.is_some()) {
                self.remove_code(&name)?;
            }
            self.report.code.extend(sent.clone());
            match sent {
                Some(sent) => self.ledger.code.insert(name, (record.session.id, sent)),
                None => self.ledger.code.remove(&name),
            };
        }
        let has_changed = self.ledger != before;
        self.store
            .write_in_slices(has_changed.then_some(()), |writer, ()| {
                self.ledger.save(writer)
            })?;
        Ok(found)
    }

    fn push_code(&mut self, name: &str, capture: Capture, former: Vec<String>) -> Result<SentCode> {
        let mut sent = SentCode {
            id: capture.snapshot.id(),
            files: capture.snapshot.changes.len() as u32,
            commits: capture.snapshot.commits,
            left_out: capture
                .left_out
                .iter()
                .take(LeftBehind::MAX_PATHS)
                .map(|it| safe_line(it))
                .collect(),
            withheld: capture.withheld.clone(),
        };
        let earlier = self
            .ledger
            .code
            .get(name)
            .map(|(_, earlier)| earlier)
            .filter(|it| it.id == sent.id);
        let on_remote = self.ledger.code_refs.get(name).cloned();
        if let Some(earlier) = earlier.filter(|it| it.withheld.is_some() || on_remote.is_some()) {
            sent.withheld = sent.withheld.or(earlier.withheld.clone());
        } else if sent.withheld.is_none() {
            match capture.pack(former) {
                Ok(Some(bytes)) => {
                    self.step(Step::Pushing);
                    let sealed = age::encrypt(&self.setup.key.to_public(), &bytes)
                        .expect("one recipient is always enough");
                    let mut commit = Commit::new(&format!("{CODE}{name}"), None, 0);
                    commit.add(&self.remote, &sealed)?;
                    let tip = self.remote.push(commit, on_remote.as_deref())?;
                    self.ledger.code_refs.insert(name.to_owned(), tip);
                }
                Ok(None) => sent.withheld = Some(Withheld::TooLarge),
                Err(error) => sent.withheld = Some(Withheld::Failed(error.message.en.clone())),
            }
        }
        Ok(sent)
    }

    fn remove_code(&mut self, name: &str) -> Result<()> {
        match self.ledger.code_refs.remove(name) {
            Some(_) => self.remote.remove_code(name),
            None => Ok(()),
        }
    }

    /// The names of its refs. Only the machine that sent one knows that the work has expired or gone on there.
    fn needless_code(&self, view: &View<'_>) -> Result<Vec<String>> {
        let (mut names, config) = (Vec::new(), self.store.config());
        for (name, (id, _)) in &self.ledger.code {
            let session = view
                .try_get(id)?
                .map(|it| crate::capture::current(view, it))
                .transpose()?;
            let went_abroad = view
                .takers(id)?
                .first()
                .is_some_and(|taker| taker.machine.is_some());
            let is_needed = |it: &Session| {
                (it.waiting || (it.taken_up && went_abroad))
                    && !config.ignores(&it.working_directory)
            };
            names.extend(
                (!config.sync_code || !session.as_ref().is_some_and(is_needed))
                    .then(|| name.clone()),
            );
        }
        if self.ledger.code_refs.is_empty() {
            return Ok(names);
        }
        let is_on_remote = |hash: &str| {
            self.ledger
                .code_refs
                .contains_key(&ref_name(self.setup, hash))
        };
        let mut alive = Vec::new();
        for Identity {
            provider,
            provider_session_id,
        } in view.identities_with_code(self.ledger.code.values().map(|it| &it.0))?
        {
            if let Some(session) = view.try_find(&provider, &provider_session_id)? {
                let list = if work::is_done(view, &session)? {
                    &mut names
                } else {
                    &mut alive
                };
                list.push(ref_of(self.setup, &session));
            }
        }
        let deleted = view
            .tombstones()?
            .into_iter()
            .filter(|it| is_on_remote(&it.hash));
        names.extend(
            deleted
                .map(|it| ref_name(self.setup, &it.hash))
                .filter(|name| !alive.contains(name)),
        );
        Ok(names)
    }
}
