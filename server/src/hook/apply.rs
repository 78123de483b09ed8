//! Writes an event into its session.

use std::path::Path;

use app::session::Compaction;
use app::{Result, Timestamp};
use chrono::TimeDelta;

use super::event::Event;
use crate::agents::hooks::{Moment, StartedBy};
use crate::capture::{Fact, Turn};
use crate::delivery::Decision;
use crate::git::Place;
use crate::store::{Record, View, Writer};
use crate::transcript::follow::Progressed;
use crate::{agents, transcript};

/// Within this time, an agent that reports everything twice means the same compaction.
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

    /// Reads what the transcript has gained, and takes it in.
    pub fn read_transcript(&mut self, view: &View<'_>, event: &Event) -> Result<Progressed> {
        if !view.store().config().capture {
            return Ok(Progressed::default());
        }
        let record = &mut self.record;
        let is_new_path = point_at_transcript(record, event);
        let mut progressed = Progressed::read(record);
        if let Some(path) = record
            .notebook
            .clues
            .transcript_path
            .as_deref()
            .map(Path::new)
        {
            // A session that began before Relay was installed has its first request only there.
            if is_new_path
                && record.notebook.clues.first_request.is_none()
                && let Some(request) = transcript::first_request(event.agent, path)
            {
                progressed.add(Fact::Request(request));
            }
            if matches!(event.moment, Moment::TurnEnd | Moment::End { .. })
                && let Some(title) = transcript::title_beside(event.agent, path, &event.session_id)
            {
                progressed.add(Fact::Title(title));
            }
        }
        self.take_in(view, event, &progressed)?;
        Ok(progressed)
    }

    pub fn take_in(&mut self, _: &View<'_>, event: &Event, progressed: &Progressed) -> Result<()> {
        point_at_transcript(&mut self.record, event);
        progressed.apply(&mut self.record);
        Ok(())
    }

    /// Changes the session in memory, and says whether the event is its latest.
    pub fn fold(&mut self, view: &View<'_>, event: &Event, decision: &Decision) -> Result<bool> {
        let record = &mut self.record;
        let is_latest = event.at >= record.progress.last_event_at;
        if view.store().config().capture {
            point_at_transcript(record, event);
            note_git(record, &event.at);
        }
        for fact in &event.facts {
            if is_latest || !matches!(**fact, Fact::Turn(_) | Fact::Answer(_)) {
                record.apply(fact.clone());
            }
        }
        if let Moment::Compaction { trigger } = &event.moment {
            count_compaction(record, trigger.clone(), event);
        }
        if is_latest {
            record.progress.last_event_at = event.at.clone();
            move_on(record, event);
        }
        decision.apply(view, record)?;
        Ok(is_latest)
    }
}

pub(super) fn apply(
    writer: &Writer<'_>,
    mut loaded: Loaded,
    event: &Event,
    decision: &Decision,
) -> Result<()> {
    let is_latest = loaded.fold(writer, event, decision)?;
    let Loaded { mut record, is_new } = loaded;
    if is_new {
        writer.insert(&mut record)?;
        writer.adopt_older_rows(&record.worktree)?;
    } else if is_latest
        && matches!(event.moment, Moment::End { .. })
        && writer.remove_if_empty(&record)?
    {
        return Ok(());
    } else {
        writer.save(&mut record)?;
    }
    decision.save(writer, &record)
}

/// Says whether the event names another transcript than the one that was being read.
fn point_at_transcript(record: &mut Record, event: &Event) -> bool {
    let known = &mut record.notebook.clues.transcript_path;
    let is_new = event.transcript_path.is_some() && *known != event.transcript_path;
    if is_new {
        known.clone_from(&event.transcript_path);
        record.progress.transcript_offset = 0;
    }
    is_new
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

fn count_compaction(record: &mut Record, trigger: Option<String>, event: &Event) {
    let at = &event.at;
    let earlier = record.session.compaction.take();
    let since_last = earlier
        .as_ref()
        .and_then(|earlier| Some(at.datetime()? - earlier.last_at.datetime()?));
    let is_repeat = agents::of(event.agent).reports_twice()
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
            progress.prompted |= matches!(source, StartedBy::Resumed | StartedBy::Compacted);
            if *source == StartedBy::Resumed && notebook.turn == Some(Turn::Open) {
                notebook.turn = Some(Turn::Interrupted);
            }
        }
        Moment::Prompt => progress.prompted = true,
        Moment::End { reason } => {
            (session.ended_at, session.end_reason) = (Some(event.at.clone()), reason.clone())
        }
        _ => {}
    }
    if matches!(
        event.moment,
        Moment::Start(_) | Moment::Prompt | Moment::Work
    ) {
        (session.ended_at, session.end_reason) = (None, None);
    }
    if matches!(
        event.moment,
        Moment::Prompt | Moment::Work | Moment::TurnEnd
    ) {
        session.updated_at = event.at.clone().max(session.updated_at.clone());
    }
}
