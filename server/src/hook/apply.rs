//! Writes an event into its session.

use std::path::Path;

use app::session::Compaction;
use app::{Result, Timestamp};
use chrono::TimeDelta;

use super::delivery::Decision;
use super::event::{Event, Moment, Source};
use crate::capture::{Fact, Turn};
use crate::git::Place;
use crate::store::{Record, View, Writer};
use crate::transcript;

/// Grok runs both its own hook and Claude Code's, so one compaction can be reported twice.
const SAME_COMPACTION: TimeDelta = TimeDelta::seconds(2);

pub(super) struct Loaded {
    pub record: Record,
    pub is_new: bool,
}

impl Loaded {
    /// The event's session, or a new one: any event but the end can be the first that arrives.
    pub fn of(view: &View<'_>, event: &Event) -> Result<Option<Self>> {
        let agent = event.agent.agent();
        if let Some(record) = view.stored_record(agent.provider, &event.session_id)? {
            let is_ignored = view
                .store()
                .config()
                .ignores(&record.session.working_directory);
            return Ok((!is_ignored).then_some(Self {
                record,
                is_new: false,
            }));
        }
        if matches!(event.moment, Moment::End { .. }) {
            return Ok(None);
        }
        let mut record = Record::automatic(
            agent.provider,
            agent.agent,
            &event.session_id,
            &event.folder,
            event.at.clone(),
        );
        if view.was_deleted(agent.provider, &event.session_id)? {
            // It is still running. What it did before the user deleted it must not come back.
            let written = event
                .transcript_path
                .as_ref()
                .and_then(|path| std::fs::metadata(path).ok());
            record
                .notebook
                .clues
                .transcript_path
                .clone_from(&event.transcript_path);
            record.progress.transcript_offset = written.map_or(0, |file| file.len());
            record.progress.prompted = true;
        }
        Ok(Some(Self {
            record,
            is_new: true,
        }))
    }
}

pub(super) fn apply(
    writer: &Writer<'_>,
    Loaded { mut record, is_new }: Loaded,
    event: &Event,
    decision: &Decision,
) -> Result<()> {
    let is_latest = event.at >= record.progress.last_event_at;
    if writer.store().config().capture {
        follow_transcript(&mut record, event);
        note_git(&mut record, &event.at);
    }
    for fact in event
        .facts
        .iter()
        .filter(|fact| is_latest || !matches!(fact, Fact::Turn(_) | Fact::Answer(_)))
    {
        record.apply(fact.clone());
    }
    if let Moment::Compaction { trigger } = &event.moment {
        count_compaction(&mut record, trigger.clone(), &event.at);
    }
    if is_latest {
        record.progress.last_event_at = event.at.clone();
        move_on(&mut record, event);
    }
    decision.apply(writer, &mut record)?;
    if is_new {
        writer.insert(&mut record)?;
        return writer.adopt_older_rows(&record.worktree);
    }
    if is_latest && matches!(event.moment, Moment::End { .. }) && writer.remove_if_empty(&record)? {
        return Ok(());
    }
    writer.save(&mut record)
}

fn follow_transcript(record: &mut Record, event: &Event) {
    let known_path = &mut record.notebook.clues.transcript_path;
    if let Some(path) = event
        .transcript_path
        .as_ref()
        .filter(|path| known_path.as_ref() != Some(path))
    {
        *known_path = Some(path.clone());
        record.progress.transcript_offset = 0;
        // A session that began before Relay was installed has its first request only there.
        if record.notebook.clues.first_request.is_none()
            && let Some(request) = transcript::first_request(event.agent, Path::new(path))
        {
            record.apply(Fact::Request(request).sanitized());
        }
    }
    record.read_transcript();
    if matches!(event.moment, Moment::TurnEnd | Moment::End { .. })
        && let Some(path) = &record.notebook.clues.transcript_path
        && let Some(title) =
            transcript::title_beside(event.agent, Path::new(path), &event.session_id)
    {
        record.apply(Fact::Title(title).sanitized());
    }
}

/// A reading from `git status` also counts changed paths, so it stays until the head moves.
fn note_git(record: &mut Record, at: &Timestamp) {
    let stored = &mut record.session.git;
    let head = Place::of(&record.worktree).head(at.clone());
    if let Some(head) = head.filter(|head| {
        stored
            .as_ref()
            .is_none_or(|old| (&old.branch, &old.commit) != (&head.branch, &head.commit))
    }) {
        *stored = Some(head);
    }
}

fn count_compaction(record: &mut Record, trigger: Option<String>, at: &Timestamp) {
    let earlier = record.session.compaction.take();
    let since_last = earlier
        .as_ref()
        .and_then(|earlier| Some(at.datetime()? - earlier.last_at.datetime()?));
    let is_repeat = record
        .session
        .known_agent()
        .is_some_and(|agent| agent.kind == app::AgentKind::Grok)
        && since_last.is_some_and(|gap| gap.abs() < SAME_COMPACTION);
    let count = earlier.map_or(0, |earlier| earlier.count) + u32::from(!is_repeat);
    record.session.compaction = Some(Compaction {
        count,
        last_at: at.clone(),
        trigger,
    });
}

/// What the event means for the session's life.
fn move_on(
    Record {
        session,
        notebook,
        progress,
        ..
    }: &mut Record,
    event: &Event,
) {
    match &event.moment {
        Moment::Start(source) => {
            progress.prompted |= matches!(source, Source::Resumed | Source::Compacted);
            if *source == Source::Resumed && notebook.turn == Some(Turn::Open) {
                notebook.turn = Some(Turn::Interrupted);
            }
        }
        Moment::Prompt(_) => progress.prompted = true,
        Moment::End { reason } => {
            (session.ended_at, session.end_reason) = (Some(event.at.clone()), reason.clone())
        }
        _ => {}
    }
    if matches!(
        event.moment,
        Moment::Start(_) | Moment::Prompt(_) | Moment::Work
    ) {
        (session.ended_at, session.end_reason) = (None, None);
    }
    if matches!(
        event.moment,
        Moment::Prompt(_) | Moment::Work | Moment::TurnEnd
    ) {
        session.updated_at = event.at.clone().max(session.updated_at.clone());
    }
}
