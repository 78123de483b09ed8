//! Records the sessions that agents ran before Relay was installed.

use std::path::{Path, PathBuf};

use app::{Agent, Result, Timestamp};
use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::store::{Record, View};
use crate::{Store, input, paths, transcript};

/// Each batch is one write, short enough for a hook to wait out.
const BATCH: usize = 100;

pub struct Transcript {
    agent: &'static Agent,
    path: PathBuf,
    modified: DateTime<Utc>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub transcripts: usize,
    pub added: usize,
    /// Sessions that were in the store without clues.
    pub updated: usize,
    /// Known, deleted, ignored, too old, a subagent's, or without any work.
    pub skipped: usize,
}

/// The transcripts written since `since`, newest first. `settings` gives an agent's folder.
pub fn find(settings: impl Fn(&Agent) -> PathBuf, since: DateTime<Utc>) -> Vec<Transcript> {
    let mut found = Vec::new();
    for agent in &app::AGENTS {
        found.extend(
            transcript::files(agent.kind, &settings(agent)).filter_map(|path| {
                let modified = path
                    .metadata()
                    .and_then(|file| file.modified())
                    .ok()?
                    .into();
                (modified >= since).then_some(Transcript {
                    agent,
                    path,
                    modified,
                })
            }),
        );
    }
    found.sort_by_key(|transcript| std::cmp::Reverse(transcript.modified));
    found
}

/// Calls `progress` after each transcript.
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
    let since = Timestamp::from(since);
    for batch in transcripts.chunks(BATCH) {
        let read = batch
            .iter()
            .inspect(|_| progress())
            .filter_map(|transcript| record_of(transcript, store.now()));
        let is_wanted = |record: &Record| {
            record.session.updated_at >= since
                && !store.config().ignores(&record.session.working_directory)
        };
        let records: Vec<Record> = read.filter(is_wanted).collect();
        // With nothing new there is no write, so the files stay as they are.
        let has_news = |view: &View<'_>| {
            records.iter().try_fold(false, |found, record| {
                Ok(found || news(view, record)?.is_some())
            })
        };
        if !store.read(has_news)? {
            continue;
        }
        store.write(|writer| {
            for found in &records {
                match news(writer, found)? {
                    Some(mut record) if record.session.id == found.session.id => {
                        writer.insert(&mut record)?;
                        tally.added += 1;
                    }
                    Some(mut record) => {
                        writer.save(&mut record)?;
                        tally.updated += 1;
                    }
                    None => {}
                }
            }
            Ok(())
        })?;
    }
    tally.skipped = tally.transcripts - tally.added - tally.updated;
    Ok(tally)
}

/// What to store for a session found on disk, if it adds anything.
fn news(view: &View<'_>, found: &Record) -> Result<Option<Record>> {
    let (provider, id) = (&found.session.provider, &found.session.provider_session_id);
    if view.was_deleted(provider, id)? {
        return Ok(None);
    }
    let Some(mut stored) = view.stored_record(provider, id)? else {
        return Ok(Some(found.clone()));
    };
    if !stored.notebook.clues.is_empty() {
        return Ok(None);
    }
    stored.notebook = found.notebook.clone();
    (stored.progress.transcript_offset, stored.progress.prompted) =
        (found.progress.transcript_offset, true);
    stored.session.updated_at = stored
        .session
        .updated_at
        .max(found.session.updated_at.clone());
    Ok(Some(stored))
}

fn record_of(
    Transcript {
        agent,
        path,
        modified,
    }: &Transcript,
    now: DateTime<Utc>,
) -> Option<Record> {
    let survey = transcript::survey(agent.kind, path)?;
    let id = input::session_id("ID", &survey.session_id).ok()?;
    let folder = paths::filter("cwd", &survey.folder).ok()?;
    let (first, last) = survey.span.unwrap_or((*modified, *modified));
    let mut record = Record::automatic(
        agent.provider,
        agent.agent,
        &id,
        &folder,
        first.min(now).into(),
    );
    record.session.updated_at = last.min(now).into();
    survey.facts.into_iter().for_each(|fact| record.apply(fact));
    record.notebook.clues.transcript_path = Path::to_str(path).map(str::to_owned);
    (record.progress.transcript_offset, record.progress.prompted) = (survey.next_offset, true);
    record.notebook.shows_work().then_some(record)
}
