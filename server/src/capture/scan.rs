//! Records the sessions that agents ran before Relay was installed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use app::{Agent, Result, Timestamp};
use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::agents::transcripts::{AgentPlaces, Source};
use crate::capture::transcript;
use crate::capture::transcript::follow::{Follower, is_behind, transcript_of};
use crate::session::story::Story;
use crate::store::{Record, View, Writer};
use crate::system::{parallel, paths};
use crate::text::input;
use crate::{Store, agents};

/// Each batch is one write, short enough for a hook to wait out.
const BATCH: usize = 40;

pub struct Transcript {
    agent: &'static Agent,
    source: Source,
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
pub fn find(settings: impl Fn(&Agent) -> PathBuf, since: DateTime<Utc>) -> Vec<Transcript> {
    find_in(settings, None, |_| None, since)
}

/// Also for the agents that keep their sessions apart from their settings.
pub fn find_in(
    settings: impl Fn(&Agent) -> PathBuf,
    home: Option<&Path>,
    variable: fn(&str) -> Option<String>,
    since: DateTime<Utc>,
) -> Vec<Transcript> {
    let mut found = Vec::new();
    for agent in &app::AGENTS {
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
            found.extend(recent.map(|source| Transcript { agent, source }));
        }
    }
    found.sort_by(|a, b| {
        (b.source.modified, &b.source.path).cmp(&(a.source.modified, &a.source.path))
    });
    found
}

/// About how many sessions a scan would add. It reads only the start of each transcript.
pub fn count_new(store: &Store, transcripts: &[Transcript]) -> Result<usize> {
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

/// Calls `progress` once for each transcript that has been dealt with.
pub fn run(
    store: &Store,
    transcripts: &[Transcript],
    since: DateTime<Utc>,
    progress: impl Fn(),
) -> Result<Tally> {
    let mut tally = Tally {
        transcripts: transcripts.len(),
        ..Tally::default()
    };
    let (mut seen, mut forks) = (HashSet::new(), Vec::new());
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
        news.retain(|news| news.read.record.session.updated_at >= Timestamp::from(since));
        let unlinked = news
            .iter()
            .map(|news| &news.read.record)
            .filter(|record| record.notebook.origin.is_some());
        forks.extend(unlinked.map(|record| {
            (
                record.session.provider.clone(),
                record.session.provider_session_id.clone(),
            )
        }));
        // With nothing new there is no write, so the files stay as they are.
        if !news.is_empty() {
            store.write(|writer| {
                news.into_iter()
                    .try_for_each(|news| news.save(writer, &mut tally))
            })?;
        }
    }
    // Oldest first, so that a title is passed on down a line of them.
    for forks in forks.rchunks(BATCH) {
        store.write(|writer| {
            forks
                .iter()
                .rev()
                .try_for_each(|(provider, id)| link(writer, provider, id))
        })?;
    }
    store.index_all()?;
    tally.skipped = tally.transcripts - tally.added - tally.updated;
    Ok(tally)
}

/// Each session comes with its ID and folder.
fn news_of(store: &Store, sessions: Vec<(&Transcript, String, String)>) -> Result<Vec<News>> {
    let wanted = store.read(|view| {
        let mut wanted = Vec::new();
        for (transcript, id, folder) in &sessions {
            let known = Known::of(view, transcript.agent, id, folder)?;
            wanted.extend(known.map(|known| (transcript, known, id, folder)));
        }
        Ok(wanted)
    })?;
    let now = store.now();
    let news = parallel::map(wanted, |(transcript, known, id, folder)| {
        transcript.news(known, id, folder, now)
    });
    Ok(news.into_iter().flatten().collect())
}

fn link(writer: &Writer<'_>, provider: &str, id: &str) -> Result<()> {
    if let Some(mut record) = writer.stored_record(provider, id)?
        && writer.link_to_origin(&mut record)?
    {
        writer.save(&mut record)?;
    }
    Ok(())
}

fn is_wanted(view: &View<'_>, agent: &Agent, id: &str, folder: &str) -> Result<bool> {
    Ok(!view.store().config().ignores(folder) && !view.was_deleted(agent.provider, id)?)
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

/// What the store has of a session.
struct Known {
    record: Option<Record>,
    story: Story,
}

impl Known {
    /// None for a session that is not to be read.
    fn of(view: &View<'_>, agent: &Agent, id: &str, folder: &str) -> Result<Option<Self>> {
        let record = view.stored_record(agent.provider, id)?;
        let is_open = match &record {
            Some(record) if record.progress.transcript.is_some() => {
                view.may_read_transcript(record)
            }
            _ => is_wanted(view, agent, id, folder)?,
        };
        let story = record
            .as_ref()
            .map(|record| view.story_so_far(record))
            .transpose()?;
        Ok(is_open.then(|| Self {
            record,
            story: story.unwrap_or_default(),
        }))
    }
}

struct News {
    /// What it builds on.
    stored: Option<Record>,
    read: Follower,
}

impl News {
    fn save(self, writer: &Writer<'_>, tally: &mut Tally) -> Result<()> {
        let Follower {
            mut record,
            mut story,
            ..
        } = self.read;
        let (provider, id) = (
            &record.session.provider,
            &record.session.provider_session_id,
        );
        // A hook or a command has come between, and knows better.
        if writer.stored_record(provider, id)? != self.stored
            || (self.stored.is_none() && writer.was_deleted(provider, id)?)
        {
            return Ok(());
        }
        if self.stored.is_some() {
            writer.save(&mut record)?;
            tally.updated += 1;
        } else {
            writer.insert(&mut record)?;
            tally.added += 1;
        }
        writer.save_story(&record.session.id, &mut story)
    }
}

impl Transcript {
    fn owner(&self) -> Owner {
        let Some(found) = transcript::Transcript::open(
            self.agent.kind,
            &self.source.path,
            &self.source.session_id,
        ) else {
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

    /// None if the transcript adds nothing.
    fn news(&self, known: Known, id: &str, folder: &str, now: DateTime<Utc>) -> Option<News> {
        let (agent, modified) = (self.agent, self.source.modified.min(now));
        let new = || Record::automatic(agent.provider, agent.agent, id, folder, modified.into());
        let mut read = Follower::new(known.record.clone().unwrap_or_else(new), known.story);
        // Hooks know which of a session's files is in use.
        if transcript_of(&read.record).is_none()
            || read.record.progress.last_event_at == Timestamp::default()
        {
            read.switch_to(self.source.path.to_str()?);
        }
        let found = transcript_of(&read.record).filter(|found| is_behind(&read.record, found))?;
        read.advance(&found, u64::MAX, None);
        let record = &mut read.record;
        if known
            .record
            .as_ref()
            .is_some_and(|stored| stored.progress.transcript == record.progress.transcript)
        {
            return None;
        }
        found
            .facts_beside()
            .into_iter()
            .for_each(|fact| record.apply(fact));
        let (first, last) = read.span.unwrap_or((modified, modified));
        let (session, last) = (&mut record.session, Timestamp::from(last.min(now)));
        match known.record {
            None => (session.created_at, session.updated_at) = (first.min(now).into(), last),
            Some(_) if read.span.is_some() => {
                session.updated_at = last.max(session.updated_at.clone())
            }
            Some(_) => {}
        }
        record.progress.prompted = true;
        (known.record.is_some() || record.notebook.shows_work()).then_some(News {
            stored: known.record,
            read,
        })
    }
}
