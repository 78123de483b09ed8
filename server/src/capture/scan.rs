//! Records the sessions that agents ran before Relay was installed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use app::api::Paging;
use app::{Agent, Result, Timestamp};
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::transcript::{Transcript, follow};
use super::{may_read_transcript, spool};
use crate::agents::transcripts::{AgentPlaces, Source};
use crate::session::{Identity, Record};
use crate::store::{Filter, View, Writer};
use crate::system::{parallel, paths};
use crate::text::input;
use crate::{Store, agents, session};

/// Each batch is one write, short enough for a hook to wait out.
const BATCH: usize = 40;

/// A transcript on disk.
pub struct Found {
    agent: &'static Agent,
    source: Source,
    profile: app::session::Profile,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub transcripts: usize,
    pub added: usize,
    /// Sessions that were in the store, but lacked a part of what their transcript has.
    pub updated: usize,
    /// Known, deleted, ignored, too old, a subagent's, without any work, or not understood.
    pub skipped: usize,
    /// Files that do not say whose session they are, in any form that Relay knows.
    pub not_understood: usize,
}

/// The transcripts written since `since`, newest first. `settings` gives an agent's folder.
pub fn find(
    agents: impl IntoIterator<Item = &'static Agent>,
    settings: impl Fn(&Agent) -> PathBuf,
    home: Option<&Path>,
    variable: fn(&str) -> Option<String>,
    since: DateTime<Utc>,
) -> Vec<Found> {
    let mut found = Vec::new();
    for agent in agents {
        let (adapter, settings) = (agents::of(agent.kind), settings(agent));
        for folder in adapter.session_folders(&AgentPlaces {
            settings: &settings,
            home,
            variable,
        }) {
            let recent = adapter
                .find(&folder)
                .into_iter()
                .filter(|source| source.modified >= since);
            let profile = agents::profile::of(agent.kind, variable);
            found.extend(recent.map(|source| Found {
                agent,
                source,
                profile: profile.clone(),
            }));
        }
    }
    found.sort_by(|a, b| {
        (b.source.modified, &b.source.path).cmp(&(a.source.modified, &a.source.path))
    });
    found
}

/// About how many sessions a scan would add. It reads only the start of each transcript.
pub fn count_new(store: &Store, transcripts: &[Found]) -> Result<usize> {
    store.read(|view| {
        let mut new = HashSet::new();
        for transcript in transcripts {
            if let Owner::Session { id, folder } = transcript.owner()
                && is_wanted(view, transcript.agent, &id, &folder)?
                && view
                    .stored_record(transcript.agent.provider, &id)?
                    .is_none()
            {
                new.insert((transcript.agent.provider, id));
            }
        }
        Ok(new.len())
    })
}

/// How many of these sessions have done work that no hook has told of.
pub fn count_unheard(store: &Store, transcripts: &[Found]) -> Result<usize> {
    let mut unheard = Vec::new();
    for transcript in transcripts.iter().take(BATCH) {
        if let Owner::Session { id, folder } = transcript.owner() {
            let stored = store.read(|view| view.stored_record(transcript.agent.provider, &id))?;
            if stored.is_none_or(|it| it.progress.last_event_at == Timestamp::default()) {
                unheard.push((transcript, id, folder));
            }
        }
    }
    Ok(news_of(store, unheard)?.len())
}

/// Calls `progress` once for each transcript that has been dealt with.
pub fn run(
    store: &Store,
    transcripts: &[Found],
    since: DateTime<Utc>,
    progress: impl Fn(),
) -> Result<Tally> {
    let mut tally = Tally {
        transcripts: transcripts.len(),
        ..Tally::default()
    };
    spool::drain(store)?;
    let had_sessions = store
        .read(|view| view.list(&Filter::default(), Paging::first(1)))?
        .page
        .total
        > 0;
    let (mut seen, mut forks, mut beginnings) = (HashSet::new(), Vec::new(), HashMap::new());
    for batch in transcripts.chunks(BATCH) {
        let mut sessions = Vec::new();
        for transcript in batch {
            match transcript.owner() {
                // A session's newest file leads to its others.
                Owner::Session { id, folder }
                    if seen.insert((transcript.agent.provider, id.clone())) =>
                {
                    sessions.push((transcript, id, folder))
                }
                Owner::Unknown => tally.not_understood += 1,
                _ => {}
            }
        }
        let mut news = news_of(store, sessions)?;
        batch.iter().for_each(|_| progress());
        news.retain(|news| news.record.session.updated_at >= Timestamp::from(since));
        for News { record, .. } in &news {
            let (session, began) = (&record.session, record.story.begins_at().cloned());
            *beginnings.entry(began.clone()).or_insert(0) += 1;
            if session.parent_session_id.is_none() {
                let id = session.provider_session_id.clone();
                let began = record.work.origin.is_none().then_some(began);
                forks.push((session.provider.clone(), id, began));
            }
        }
        // With nothing new there is no write, so the files stay as they are.
        if !news.is_empty() {
            store.write(|writer| {
                news.into_iter()
                    .try_for_each(|news| news.save(writer, &mut tally))
            })?;
        }
    }
    // A fork that names no origin begins when that did, so the first and largest scan looks up few.
    forks.retain(|(.., began)| had_sessions || began.as_ref().is_none_or(|at| beginnings[at] > 1));
    // Oldest first, so that a title is passed on down a line of them.
    for forks in forks.rchunks(BATCH) {
        let origins = store.read(|view| {
            let mut origins = Vec::new();
            for (provider, id, _) in forks.iter().rev() {
                if let Some(mut record) = view.stored_record(provider, id)? {
                    super::forks::find_origin(view, &mut record)?;
                    origins.extend(record.work.origin.map(|origin| (provider, id, origin)));
                }
            }
            Ok(origins)
        })?;
        store.write_in_slices(origins, |writer, (provider, id, origin)| {
            link(writer, provider, id, origin)
        })?;
    }
    store.index_all()?;
    tally.skipped = tally.transcripts - tally.added - tally.updated;
    Ok(tally)
}

/// Each session comes with its ID and folder.
fn news_of(store: &Store, sessions: Vec<(&Found, String, String)>) -> Result<Vec<News>> {
    let wanted = store.read(|view| {
        let mut wanted = Vec::new();
        for (transcript, id, folder) in &sessions {
            let news = News::start(view, transcript, id, folder)?;
            wanted.extend(news.map(|news| (*transcript, news)));
        }
        Ok(wanted)
    })?;
    let now = store.now();
    let news = parallel::map(wanted, |(found, news)| news.read(found, now));
    Ok(news.into_iter().flatten().collect())
}

fn link(writer: &Writer<'_>, provider: &str, id: &str, origin: String) -> Result<()> {
    if let Some(mut record) = writer.stored_record(provider, id)? {
        record.work.origin = Some(origin);
        if writer.link_to_origin(&mut record)? {
            writer.save(&mut record)?;
        }
    }
    Ok(())
}

fn is_wanted(view: &View<'_>, agent: &Agent, id: &str, folder: &str) -> Result<bool> {
    let is_ignored = view.store().config().ignores(folder)
        || super::ignored::is_noted(view.store(), &Identity::new(agent.provider, id));
    Ok(!is_ignored && !view.was_deleted(agent.provider, id)?)
}

enum Owner {
    Session {
        id: String,
        folder: String,
    },
    /// A subagent, or a file in which nothing has happened yet.
    Nobody,
    Unknown,
}

struct News {
    /// What it builds on.
    stored: Option<Record>,
    record: Record,
}

impl News {
    /// None for a session that is not to be read.
    fn start(view: &View<'_>, found: &Found, id: &str, folder: &str) -> Result<Option<Self>> {
        let agent = found.agent;
        let stored = view.stored_record(agent.provider, id)?;
        let is_open = match &stored {
            Some(record) if record.progress.transcript.is_some() => {
                may_read_transcript(view, record)
            }
            _ => is_wanted(view, agent, id, folder)?,
        };
        if !is_open {
            return Ok(None);
        }
        let modified = found.source.modified.min(view.now()).into();
        let new = || Record::new(agent.provider, agent.agent, id, folder, modified);
        let mut record = stored.clone().unwrap_or_else(new);
        view.load_story(&mut record)?;
        Ok(Some(Self { stored, record }))
    }

    /// None if the transcript adds nothing.
    fn read(mut self, found: &Found, now: DateTime<Utc>) -> Option<Self> {
        let record = &mut self.record;
        // Hooks know which of a session's files is in use.
        if Transcript::of(record).is_none() || record.progress.last_event_at == Timestamp::default()
        {
            follow::switch_to(record, found.source.path.to_str()?);
            record.session.profile.clone_from(&found.profile);
        }
        let mut transcript = Transcript::unread_of(record)?;
        transcript.keeps_rules = record.progress.last_event_at == Timestamp::default();
        let span = follow::advance(record, &transcript, u64::MAX, None).span;
        if self
            .stored
            .as_ref()
            .is_some_and(|stored| stored.progress.transcript == record.progress.transcript)
        {
            return None;
        }
        for fact in transcript.facts_beside() {
            record.apply(fact, &session::Source::at(&now.into()));
        }
        let session = &mut record.session;
        if let Some((first, last)) = span {
            let (first, last) = (first.min(now).into(), Timestamp::from(last.min(now)));
            match self.stored {
                None => (session.created_at, session.updated_at) = (first, last),
                Some(_) => session.updated_at = last.max(session.updated_at.clone()),
            }
        }
        record.progress.prompted = true;
        (self.stored.is_some() || record.shows_work()).then_some(self)
    }

    fn save(mut self, writer: &Writer<'_>, tally: &mut Tally) -> Result<()> {
        let session = &self.record.session;
        let (provider, id) = (&session.provider, &session.provider_session_id);
        // A hook or a command has come between, and knows better.
        if writer.stored_record(provider, id)? != self.stored
            || (self.stored.is_none() && writer.was_deleted(provider, id)?)
        {
            return Ok(());
        }
        if self
            .stored
            .as_ref()
            .is_none_or(|it| it.work.origin.is_none())
        {
            super::forks::withhold_if_origin_is_deleted(writer, &mut self.record)?;
        }
        match self.stored {
            None if !self.record.shows_work() => return Ok(()),
            Some(_) => tally.updated += 1,
            None => tally.added += 1,
        }
        writer.save(&mut self.record)
    }
}

impl Found {
    fn owner(&self) -> Owner {
        let Some(found) =
            Transcript::open(self.agent.kind, &self.source.path, &self.source.session_id)
        else {
            return Owner::Unknown;
        };
        let head = found.identify();
        let id = head
            .session_id
            .and_then(|id| input::session_id("ID", &id).ok());
        match (
            id,
            head.folder
                .and_then(|folder| paths::filter("cwd", &folder).ok()),
        ) {
            _ if head.memory.is_subagent || found.end() == Some(0) => Owner::Nobody,
            (Some(id), Some(folder)) => Owner::Session { id, folder },
            _ => Owner::Unknown,
        }
    }
}
