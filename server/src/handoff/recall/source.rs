//! Where a session's words come from, and which of them may be read.

use std::path::{Path, PathBuf};

use app::story::EntryKind;
use app::{Agent, Result, Session, Timestamp};

use super::document::Reach;
use super::ranking::{Ranking, Said};
use crate::Store;
use crate::agents::transcripts::AgentPlaces;
use crate::capture::transcript::Transcript;
use crate::capture::transcript::utterances::{Utterance, utterances};

use crate::session::Record;
use crate::text::private;

/// What the agents' own folders are worked out from.
pub struct Folders<'a> {
    pub settings: &'a dyn Fn(&Agent) -> PathBuf,
    pub home: Option<&'a Path>,
    pub variable: fn(&str) -> Option<String>,
}

impl Folders<'_> {
    /// Whether all its files lie in the agent's folders, wherever links lead.
    fn hold(&self, agent: &Agent, transcript: &Transcript) -> bool {
        let folders = crate::agents::of(agent.kind).session_folders(&AgentPlaces {
            settings: &(self.settings)(agent),
            home: self.home,
            variable: self.variable,
        });
        let folders = Vec::from_iter(folders.iter().flat_map(|folder| folder.canonicalize()));
        transcript.files().all(|file| {
            let real = file.canonicalize();
            real.is_ok_and(|real| folders.iter().any(|folder| real.starts_with(folder)))
        })
    }
}

/// Adds all that was said in one session to the ranking.
pub fn search(
    store: &Store,
    session: &Session,
    session_index: usize,
    folders: &Folders<'_>,
    ranking: &mut Ranking<'_>,
) -> Result<Reach> {
    // The story as it is stored, since catching it up would read a transcript wherever it lies.
    let (record, may_read, mut eraser) = store.read(|view| {
        let record = view.whole_record(session.clone())?;
        let may_read = crate::capture::may_read_transcript(view, &record);
        let eraser = view.eraser(&record)?;
        Ok((record, may_read, eraser))
    })?;
    // Its path is one that a hook or `scan` found on this machine, never an imported one.
    let transcript = may_read.then(|| Transcript::of(&record)).flatten();
    let heard = (session.known_agent().zip(transcript))
        .filter(|(agent, transcript)| folders.hold(agent, transcript))
        .and_then(|(_, transcript)| {
            search_transcript(&record, &transcript, &mut eraser, session_index, ranking)
        });
    // A hook, or another machine, may know of more than the transcript has.
    let is_news = |at: &Timestamp| match &heard {
        Some(heard) => *at > heard.until && !heard.had_to_drop,
        None => true,
    };
    for entry in record
        .story
        .into_entries()
        .into_iter()
        .filter(|entry| is_news(&entry.at))
    {
        ranking.add(Said {
            session_index,
            at: entry.at,
            kind: entry.kind,
            text: entry.text,
        });
    }
    Ok(heard.map_or(Reach::OnlyStory, |_| Reach::Transcripts))
}

struct Heard {
    until: Timestamp,
    /// Whether a turn was taken back that the store does not know of yet, so its story has it.
    had_to_drop: bool,
}

/// None if nothing in it was understood.
fn search_transcript(
    record: &Record,
    transcript: &Transcript,
    eraser: &mut crate::session::Eraser,
    session_index: usize,
    ranking: &mut Ranking<'_>,
) -> Option<Heard> {
    let mut hides_recaps = record.has_kept_something_out();
    let mut add = |ranking: &mut Ranking<'_>, Utterance { kind, at, text, .. }: Utterance| {
        let at = at.map(Timestamp::from).unwrap_or_default();
        let mut text =
            private::strip(&text, kind.speaker() == app::story::Speaker::User).into_owned();
        hides_recaps |= text.contains(private::MARK);
        eraser.said(kind, &at, &mut text);
        if kind != EntryKind::Recap || !hides_recaps {
            ranking.add(Said {
                session_index,
                at,
                kind,
                text,
            });
        }
    };
    let before = ranking.clone();
    let (mut positions, mut latest) = (Vec::new(), None);
    let taken_back = utterances(record, transcript, |utterance| {
        positions.push(utterance.position);
        latest = latest.max(utterance.at);
        add(ranking, utterance);
    });
    let is_taken_back = |position: &u64| taken_back.iter().any(|part| part.contains(position));
    let had_to_drop = positions.iter().any(is_taken_back);
    if had_to_drop {
        // It may have pushed others out of the ranking, so there is no taking it out again.
        *ranking = before;
        utterances(record, transcript, |utterance| {
            if !is_taken_back(&utterance.position) {
                add(ranking, utterance);
            }
        });
    }
    (!positions.is_empty()).then(|| Heard {
        until: latest.map_or_else(|| record.session.updated_at.clone(), Timestamp::from),
        had_to_drop,
    })
}
